// Mistakes in the host's code.
#include <assert.h>

#include "scenario.h"

__global__ void fill(int *out, int value) {
    out[global_index()] = value;
}
__global__ void copy_twice(const int *in, int *out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

SCENARIO(device_pointer_read) {
    Array<int> values(4, 1);
    printf("%d\n", values.at[2]); // <- host-access
}

SCENARIO(device_pointer_in_memcpy) {
    Array<int> values(64, 1);
    static int host[64];
    memcpy(host, values, sizeof host); // <- host-access
    EXPECT(host[1] == 1);
}

struct Holder {
    int *values;
};
SCENARIO(allocating_into_device_memory) {
    Array<Holder> holder(1);
    cudaMalloc(&holder.at->values, 16); // <- host-access
}

__device__ int counter;
SCENARIO(device_variable_written) {
    counter = 3; // <- host-access
    CHECK(cudaDeviceSynchronize());
}

SCENARIO(managed_read_too_soon) {
    int *values;
    CHECK(cudaMallocManaged(&values, 128));
    fill<<<1, 32>>>(values, 1);
    EXPECT(values[5] == 1); // <- missing-sync
    CHECK(cudaFree(values));
}

__managed__ int managed_result;
SCENARIO(managed_variable_read_too_soon) {
    fill<<<1, 1>>>(&managed_result, 1);
    EXPECT(managed_result == 1); // <- missing-sync
}

__global__ void count(int *total) {
    atomicAdd(total, 1);
}
SCENARIO(atomic_total_read_too_soon) {
    int *total;
    CHECK(cudaMallocManaged(&total, sizeof(int)));
    *total = 0;
    count<<<1, 32>>>(total);
    EXPECT(*total == 32); // <- missing-sync
    CHECK(cudaFree(total));
}

SCENARIO(staging_buffer_rewritten) {
    Array<int> device(8);
    Stream stream;
    int *pinned;
    CHECK(cudaMallocHost(&pinned, 16));
    for (int chunk = 0; chunk < 2; chunk++) {
        pinned[0] = chunk; // <- missing-sync
        CHECK(cudaMemcpyAsync(device + chunk, pinned, 4, cudaMemcpyHostToDevice, stream));
    }
    CHECK(cudaFreeHost(pinned));
}

SCENARIO(waiting_for_the_wrong_stream) {
    Array<int> device(8, 1);
    Stream used, other;
    int *pinned;
    CHECK(cudaMallocHost(&pinned, 32));
    CHECK(cudaMemcpyAsync(pinned, device, 32, cudaMemcpyDeviceToHost, used));
    CHECK(cudaStreamSynchronize(other));
    EXPECT(pinned[7] == 1); // <- missing-sync
    CHECK(cudaFreeHost(pinned));
}

SCENARIO(query_is_no_wait) {
    int *values;
    CHECK(cudaMallocManaged(&values, 128));
    fill<<<1, 32>>>(values, 1);
    cudaStreamQuery(0);
    EXPECT(values[5] == 1); // <- missing-sync
    CHECK(cudaFree(values));
}

SCENARIO(time_read_too_soon) {
    Array<int> values(32);
    cudaEvent_t start, end;
    float milliseconds;
    cudaEventCreate(&start), cudaEventCreate(&end);
    cudaEventRecord(start);
    fill<<<1, 32>>>(values, 1);
    cudaEventRecord(end);
    cudaEventElapsedTime(&milliseconds, start, end); // <- missing-sync
}

__global__ void greet() {
    printf("hello\n");
}
SCENARIO(output_pending_at_exit) {
    greet<<<1, 1>>>(); // <- missing-sync
}

SCENARIO(pinned_used_after_free) {
    int *pinned;
    CHECK(cudaMallocHost(&pinned, 16));
    pinned[0] = 1;
    CHECK(cudaFreeHost(pinned));
    EXPECT(pinned[0] == 1); // <- use-after-free
}

SCENARIO(host_overruns_managed) {
    int *values;
    CHECK(cudaMallocManaged(&values, 10));
    for (int i = 0; i < 10; i++) {
        values[i] = i; // <- out-of-bounds
    }
}

SCENARIO(leak_in_a_loop) {
    // says: scratch is 64 bytes
    int *scratch;
    for (int round = 0; round < 3; round++) {
        CHECK(cudaMalloc(&scratch, 64)); // <- leak
    }
    CHECK(cudaFree(scratch));
}

SCENARIO(pinned_leak) {
    int *pinned;
    CHECK(cudaMallocHost(&pinned, 64)); // <- leak
}

SCENARIO(pinned_given_to_free) {
    int *pinned;
    CHECK(cudaMallocHost(&pinned, 64));
    free(pinned); // <- api-misuse
}

SCENARIO(device_memory_given_to_delete) {
    int *values;
    CHECK(cudaMalloc(&values, 64));
    delete[] values; // <- api-misuse
}

SCENARIO(pinned_given_to_cuda_free) {
    int *pinned;
    CHECK(cudaMallocHost(&pinned, 64));
    cudaFree(pinned); // <- api-misuse
}

SCENARIO(launch_ignored) {
    Array<int> values(2048);
    fill<<<1, 2048>>>(values, 1); // <- launch-config
    CHECK(cudaDeviceSynchronize());
    EXPECT(values.get(0) == 1);
}

SCENARIO(launch_checked_and_given_up) {
    Array<int> values(32);
    fill<<<10 / 32, 32>>>(values, 1); // <- launch-config
    CHECK(cudaGetLastError());
}

SCENARIO(launch_error_only_printed) {
    Array<int> values(32, 0);
    fill<<<1, 32, 1 << 20>>>(values, 1); // <- launch-config
    puts(cudaGetErrorString(cudaGetLastError()));
    EXPECT(values.get(0) == 1);
}

SCENARIO(launch_error_thrown_away) {
    Array<int> values(32, 0);
    fill<<<dim3(1, 70000), 32>>>(values, 1); // <- launch-config
    cudaGetLastError();
}

SCENARIO(failed_copy_surfaces_at_a_launch) {
    Array<int> in(32), out(32);
    int host[32] = {};
    cudaMemcpy(host, in, sizeof host, cudaMemcpyHostToDevice); // <- api-misuse
    copy_twice<<<1, 32>>>(in, out);
    CHECK(cudaGetLastError());
}

SCENARIO(result_kept_but_never_read) {
    Array<int> in(32), out(32);
    int host[64] = {};
    cudaError_t error = cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice); // <- api-misuse
    copy_twice<<<1, 32>>>(in, out);
    error = cudaDeviceSynchronize();
    CHECK(error);
}

SCENARIO(result_overwritten) {
    Array<int> values(4);
    cudaError_t error = cudaMemset(values, 0, 17); // <- api-misuse
    error = cudaDeviceSynchronize();
    CHECK(error);
}

SCENARIO(wrong_direction_that_a_card_forgives) {
    Array<int> values(4, 1);
    int *pinned;
    CHECK(cudaMallocHost(&pinned, 16));
    CHECK(cudaMemcpy(pinned, values, 16, cudaMemcpyHostToDevice)); // <- api-misuse
    CHECK(cudaFreeHost(pinned));
}

SCENARIO(result_cast_to_void) {
    Array<int> values(4);
    (void)cudaMemset(values, 0, 17); // <- api-misuse
}

SCENARIO(failed_allocation_ignored) {
    int *values = nullptr, count = -1;
    cudaMalloc(&values, count * sizeof(int)); // <- api-misuse
    fill<<<1, 32>>>(values, 1);
    cudaDeviceSynchronize();
}

SCENARIO(destroyed_stream) {
    Array<int> values(32);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    fill<<<1, 32, 0, stream>>>(values, 1); // <- api-misuse
}

SCENARIO(waiting_during_a_capture) {
    Stream stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaStreamSynchronize(stream); // <- api-misuse
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&runnable, graph);
    cudaGraphLaunch(runnable, stream);
}

__global__ void fill_one(int *to) {
    *to = 1;
}

SCENARIO(pooled_memory_freed_while_in_use) {
    int *pooled;
    CHECK(cudaMallocAsync(&pooled, sizeof *pooled, 0));
    fill_one<<<1, 1>>>(pooled);
    cudaFree(pooled); // <- missing-sync
}

SCENARIO(a_callback_that_tells_nobody) {
    int *pinned;
    CHECK(cudaMallocHost(&pinned, sizeof *pinned));
    fill_one<<<1, 1>>>(pinned);
    CHECK(cudaLaunchHostFunc(
        0, [](void *) {}, nullptr));
    EXPECT(*pinned == 1); // <- missing-sync
    CHECK(cudaFreeHost(pinned));
}

SCENARIO(used_after_a_reset) {
    int *values;
    cudaMalloc(&values, 16);
    cudaDeviceReset();
    cudaMemset(values, 0, 16); // <- use-after-free
}

__global__ void insist(int value) {
    assert(value > 0); // <- api-misuse
}
SCENARIO(assertion_nobody_checks) {
    insist<<<1, 1>>>(0);
    cudaDeviceSynchronize();
}

// The compiler cannot unroll a loop to this, and a loop's accesses are checked by other code.
static volatile int trips = 32;

SCENARIO(loop_reads_registered_memory_too_soon) {
    static int values[32];
    int *mapped, sum = 0, count = trips;
    CHECK(cudaHostRegister(values, sizeof values, cudaHostRegisterMapped));
    CHECK(cudaHostGetDevicePointer(&mapped, values, 0));
    fill<<<1, 32>>>(mapped, 1);
    for (int i = 0; i < count; i++) {
        sum += values[i]; // <- missing-sync
    }
    EXPECT(sum == 32);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaHostUnregister(values));
}

SCENARIO(loop_adds_up_unwritten_bytes_from_an_odd_address) {
    Array<char> device(32);
    alignas(4) char bytes[40] = {0};
    int sum = 0, count = trips;
    CHECK(cudaMemcpy(bytes + 1, device, 32, cudaMemcpyDeviceToHost));
    for (int i = 0; i < count; i++) {
        sum += bytes[i]; // <- uninitialised
    }
    // says: the host reads its copy of
    printf("%d\n", sum);
}

SCENARIO(loop_only_copies_unwritten_values) {
    Array<int> device(32);
    static int values[32], spread[64];
    int count = trips;
    CHECK(cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost));
    for (int i = 0; i < count; i++) {
        spread[2 * i] = values[i];
    }
    EXPECT(spread[trips - 1] == 0);
}

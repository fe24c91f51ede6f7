// Hazards, which get warnings, and mistakes whose cause lies behind their kind.
#include <mma.h>

#include "../scenario.h"

__global__ void sum_active(int *out) {
    int value = 1;
    unsigned mask = __activemask();
    for (int step = 16; step > 0; step /= 2) {
        value += __shfl_xor_sync(mask, value, step); // <- warning: barrier
    }
    out[threadIdx.x] = value;
}
SCENARIO(activemask_as_a_member_mask) {
    Array<int> out(32);
    sum_active<<<1, 32>>>(out);
}

__global__ void count_together(int *count, int *out) {
    unsigned mask = __activemask();
    int leader = __ffs(mask) - 1, start = 0;
    if (threadIdx.x % 32 == leader) {
        start = atomicAdd(count, __popc(mask));
    }
    out[threadIdx.x] = __shfl_sync(mask, start, leader);
}
SCENARIO(activemask_to_share_an_atomic) {
    Array<int> count(1, 0), out(32);
    count_together<<<1, 32>>>(count, out);
}

__global__ void increase(int *values) {
    values[threadIdx.x]++;
}
static void time_in(cudaStream_t events, cudaStream_t work, int *values) {
    cudaEvent_t start, end;
    float milliseconds;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaEventRecord(start, events));
    increase<<<1, 32, 0, work>>>(values);
    CHECK(cudaEventRecord(end, events));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaEventElapsedTime(&milliseconds, start, end)); // <- warning: missing-sync
}
SCENARIO(events_in_another_stream) {
    Array<int> values(32, 0);
    time_in(nullptr, Stream(cudaStreamNonBlocking), values);
}
SCENARIO(events_that_enclose_the_work) {
    Array<int> values(32, 0);
    Stream blocking, free_running(cudaStreamNonBlocking);
    time_in(nullptr, blocking, values);
    time_in(free_running, free_running, values);
}

SCENARIO(tail_of_a_pageable_copy) {
    Stream stream(cudaStreamNonBlocking);
    Array<int> values(32, 0);
    increase<<<1, 32, 0, stream>>>(values); // <- warning: race
    CHECK(cudaStreamSynchronize(stream));
}
SCENARIO(pageable_copy_that_is_waited_for) {
    Stream blocking, free_running(cudaStreamNonBlocking);
    Array<int> first(32, 0);
    increase<<<1, 32, 0, blocking>>>(first);
    Array<int> second(32, 0);
    CHECK(cudaStreamSynchronize(nullptr));
    increase<<<1, 32, 0, free_running>>>(second);
    CHECK(cudaDeviceSynchronize());
}

__global__ void __launch_bounds__(64) bounded() {}
SCENARIO(past_the_launch_bounds) {
    // says: __launch_bounds__(64)
    bounded<<<1, 128>>>(); // <- launch-config
}

__global__ void take_too_much() {
    int *scratch = new int[3 << 20];
    scratch[0] = 1; // <- out-of-bounds
    delete[] scratch;
}
SCENARIO(heap_is_exhausted) {
    // says: cudaLimitMallocHeapSize
    take_too_much<<<1, 1>>>();
}

template <class Body> __global__ void run_body(Body body) {
    body();
}
struct Filler {
    int *out;
    void fill() {
        run_body<<<1, 1>>>([=] __device__() { *out = 1; }); // <- host-access
    }
};
SCENARIO(lambda_captures_this) {
    // says: [*this]
    Array<int> out(1);
    Filler{out}.fill();
}

__global__ void brighten(float *image, int width) {
    image[blockIdx.x * width + threadIdx.x] += 1; // <- uninitialised
}
SCENARIO(pitch_is_ignored) {
    // says: their pitch is 512 bytes
    float *image;
    size_t pitch;
    CHECK(cudaMallocPitch(&image, &pitch, 10 * sizeof(float), 4));
    CHECK(cudaMemset2D(image, pitch, 0, 10 * sizeof(float), 4));
    brighten<<<4, 10>>>(image, 10);
    CHECK(cudaFree(image));
}

__global__ void copy_tile(float *out, int stride) {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) float tile[16][24];
    for (int i = threadIdx.x; i < 256; i += 32) {
        tile[i / 16][i % 16] = 1;
    }
    __syncwarp();
    fragment<accumulator, 16, 16, 16, float> part;
    load_matrix_sync(part, &tile[0][0], stride, mem_row_major); // <- uninitialised
    for (int i = 0; i < part.num_elements; i++) {
        part.x[i] *= 2;
    }
    store_matrix_sync(out, part, 16, mem_row_major);
}
SCENARIO(stride_leaves_out_the_padding) {
    // says: passes 16, and the array's rows have 24
    Array<float> out(256);
    copy_tile<<<1, 32>>>(out, 16);
}

// Queues 100 chunks of one buffer in rising order, and then one early chunk in another stream.
static void meet_an_early_chunk(bool is_filled_again) {
    Array<int> chunks(101);
    cudaStream_t first, second;
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));
    for (int i = 1; i <= 100; i++) {
        CHECK(cudaMemsetAsync(chunks.at + i, 0, sizeof(int), first));
    }
    CHECK(cudaMemsetAsync(chunks.at, 0, sizeof(int), second));
    int *again = chunks.at + (is_filled_again ? 37 : 0);
    CHECK(cudaMemsetAsync(again, 1, sizeof(int), second)); // <- race
    CHECK(cudaStreamDestroy(first));
    CHECK(cudaStreamDestroy(second));
}

SCENARIO(one_of_many_queued_chunks_is_written_in_another_stream) {
    meet_an_early_chunk(true);
}

SCENARIO(a_chunk_beside_many_queued_ones_is_written_in_another_stream) {
    meet_an_early_chunk(false);
}

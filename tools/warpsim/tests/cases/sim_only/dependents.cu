// Programmatic dependent launch, right and wrong. Build for sm_90.
#include "../scenario.h"

#define TRIGGER cudaTriggerProgrammaticLaunchCompletion
#define WAIT cudaGridDependencySynchronize

enum { N = 128 };

using Kernel = void (*)(int *, const int *);

static void launch_early(Kernel kernel, int *out, const int *in, cudaStream_t stream = 0) {
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {dim3(2), dim3(N / 2), 0, stream, &attribute, 1};
    CHECK(cudaLaunchKernelEx(&config, kernel, out, in));
}

__global__ void add_one(int *out, const int *in) {
    TRIGGER();
    WAIT();
    out[global_index()] = in[N - 1 - global_index()] + 1;
}

__global__ void add_one_then_trigger(int *out, const int *in) {
    WAIT();
    TRIGGER();
    out[global_index()] = in[global_index()] + 1;
}

__global__ void add_early(int *out, const int *in) {
    int early = in[global_index()];
    WAIT();
    out[global_index()] += early;
}

SCENARIO(chain) {
    Array<int> a(N, 0), b(N), weights(N, 10);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(add_one, a, b);
    launch_early(add_one, b, a);
    launch_early(add_early, b, weights);
    EXPECT(b.get(5) == 13);
}

__global__ void wait_for_block(int *out, const int *in) {
    if (threadIdx.x == 0) {
        WAIT();
    }
    __syncthreads();
    out[global_index()] = in[global_index()];
}
SCENARIO(one_thread_waits_for_its_block) {
    Array<int> a(N, 0), b(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(wait_for_block, a, b);
    EXPECT(a.get(70) == 1);
}

SCENARIO(a_late_trigger_settles_the_kernel_before) {
    Array<int> a(N, 0), b(N), c(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(add_one_then_trigger, c, b);
    launch_early(add_early, c, b);
    EXPECT(c.get(0) == 3);
}

SCENARIO(only_a_running_kernel_is_overlapped) {
    Array<int> a(N, 0), b(N), c(N, 0);
    add_one<<<2, N / 2>>>(b, a);
    CHECK(cudaDeviceSynchronize());
    launch_early(add_early, c, b);
    CHECK(cudaMemcpyAsync(a, c, N * sizeof(int), cudaMemcpyDeviceToDevice));
    launch_early(add_early, b, a);
    add_early<<<2, N / 2>>>(c, b);
    EXPECT(c.get(0) == 3);
}

static void replay_twice(Kernel first, Kernel second, int *a, int *b) {
    Stream stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_early(first, b, a, stream);
    launch_early(second, a, b, stream);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph));
    CHECK(cudaGraphLaunch(executable, stream));
    CHECK(cudaGraphLaunch(executable, stream));
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
}
SCENARIO(launches_of_a_graph_do_not_overlap) {
    Array<int> a(N, 1), b(N, 0);
    replay_twice(add_early, add_one, a, b);
    EXPECT(a.get(0) == 4);
}

static float time_chain(Kernel first, Kernel second) {
    Array<int> a(N, 0), b(N), weights(N, 1);
    Stream stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaEvent_t start, stop;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_early(first, b, a, stream);
    launch_early(second, b, weights, stream);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start, stream));
    CHECK(cudaGraphLaunch(executable, stream));
    CHECK(cudaEventRecord(stop, stream));
    CHECK(cudaEventSynchronize(stop));
    float milliseconds;
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
    return milliseconds;
}

template <bool TRIGGERS> __global__ void copy(int *out, const int *in) {
    if (TRIGGERS) {
        TRIGGER();
    }
    out[global_index()] = in[in[global_index()]];
}
SCENARIO(early_loads_are_estimated_to_overlap) {
    // with: --estimate=h100
    EXPECT(time_chain(copy<true>, add_early) < time_chain(copy<false>, add_early) - 1e-4f);
}

__global__ void read_early(int *out, const int *in) {
    int early = in[global_index()]; // <- race
    WAIT();
    out[global_index()] = early;
}
SCENARIO(a_read_before_the_wait) {
    // says: may start while the kernel before it runs
    Array<int> a(N, 0), b(N), c(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(read_early, c, b);
}

__global__ void write_early(int *out, const int *) {
    out[global_index()] = 7; // <- race
    WAIT();
}
SCENARIO(a_write_to_what_the_kernel_before_reads) {
    Array<int> a(N, 0), b(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(write_early, a, nullptr);
}

__global__ void read_far_back(int *out, const int *in) {
    int early = in[global_index()]; // <- race
    WAIT();
    out[global_index()] = early;
}
SCENARIO(an_early_trigger_leaves_the_kernel_before_running) {
    // says: while several kernels before it run
    Array<int> a(N, 0), b(N), c(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(add_one, c, b);
    launch_early(read_far_back, c, b);
}

__global__ void wait_in_one_thread(int *out, const int *in) {
    if (threadIdx.x == 0) {
        WAIT();
    }
    out[global_index()] = in[global_index()]; // <- race
}
SCENARIO(a_wait_is_the_threads_own) {
    Array<int> a(N, 0), b(N), c(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(wait_in_one_thread, c, b);
}

__global__ void never_wait(int *out, const int *in) {
    int value = in[global_index()]; // <- race
    if (value < 0) {
        out[global_index()] = value;
    }
}
SCENARIO(a_graph_keeps_the_early_start) {
    Array<int> a(N, 0), b(N);
    replay_twice(add_one, never_wait, a, b);
}

static void follow_a_writer(Kernel kernel) {
    Array<int> a(N, 0), b(N), c(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(kernel, c, b);
}

__global__ void read_restricted(int *out, const int *__restrict__ in) {
    WAIT();
    out[global_index()] = in[global_index()]; // <- race
}
SCENARIO(a_restricted_read_may_move_above_the_wait) {
    // says: __restrict__ lets this read move above the wait
    follow_a_writer(read_restricted);
}

SCENARIO(what_has_ended_or_is_only_read_may_be_restricted) {
    Array<int> a(N, 0), b(N), c(N), d(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(read_restricted, c, a);
    launch_early(add_one_then_trigger, d, c);
    launch_early(read_restricted, a, c);
    read_restricted<<<2, N / 2>>>(d, a);
    EXPECT(d.get(3) == 0);
}

__device__ int own_element(const int *__restrict__ values) {
    return values[global_index()]; // <- race
}
__global__ void read_in_function(int *out, const int *in) {
    WAIT();
    out[global_index()] = own_element(in);
}
SCENARIO(so_may_one_in_a_function) {
    follow_a_writer(read_in_function);
}

__global__ void read_with_ldg(int *out, const int *in) {
    WAIT();
    out[global_index()] = __ldg(in + global_index()); // <- race
}
SCENARIO(so_may_an_ldg) {
    // says: __ldg lets this read move above the wait
    follow_a_writer(read_with_ldg);
}

__global__ void update_restricted(int *__restrict__ out, const int *) {
    WAIT();
    out[global_index()] += 1; // <- warning: race
}
SCENARIO(a_restricted_update_mostly_works) {
    Array<int> a(N, 0), b(N);
    add_one<<<2, N / 2>>>(b, a);
    launch_early(update_restricted, b, nullptr);
    EXPECT(b.get(0) == 2);
}

// What nvcc accepts, at most with a warning, and clang refuses until warpsim has rewritten it.
#include "../scenario.h"
#include "tolerated.h"

// clang-format off
__host__ __device__ int triple(int x) { return 3 * x; }

__host__ __device__ int parse(const char *text) { return atoi(text) + atoi("1"); }

__global__ void count(int *out) {
#pragma unroll
    Counter<int> counter(lane());
#pragma unroll 0
    for (int i = 0; i < 2; i++) { counter.next(); }
    counter += triple(1);
    out[threadIdx.x] = counter.peek() + counter.twice();
}

SCENARIO(declarations_that_differ_in_their_execution_space) {
    Array<int> out(32);
    count<<<{1, 1}, {32, 1}>>>(out);
    int length = out.get(0);
    int totals[length][2] = {0};
    EXPECT(length == 15 && out.get(4) == 27 && totals[14][1] == 0 && triple(2) == parse("5"));
}

struct Point {
    int x = 7;
};

__global__ void reverse(int *out, bool writes) {
    __shared__ Point points[32], last;
    static __shared__ dim3 shape;
    if (writes) { points[threadIdx.x].x = threadIdx.x; }
    if (threadIdx.x == 0) { last.x = 100, shape = blockDim; }
    __syncthreads();
    out[threadIdx.x] = last.x + points[shape.x - 1 - threadIdx.x].x; // <- uninitialised
}

SCENARIO(a_shared_variable_is_not_constructed) {
    // says: reads points before
    Array<int> out(32);
    reverse<<<1, 32>>>(out, false);
}

SCENARIO(shared_variables_of_a_class) {
    Array<int> out(32);
    reverse<<<1, 32>>>(out, true);
    EXPECT(out.get(1) == 130);
}

// The frame round the random kernels of lockstep_test.c, which defines KERNELS before main.
// Arguments: the kernel's number, the shape of its blocks, and what the host does round the launch.
#pragma once

#include <stdio.h>
#include <stdlib.h>

constexpr int INPUTS = 1024, BINS = 16;

struct Mixed {
    short small;
    unsigned char bytes[2];
    float real;
    long long large;
};

static __device__ int fold(Mixed mixed, int by) {
    if (by & 2) {
        return mixed.small + mixed.bytes[by & 1];
    }
    return (int)(mixed.large >> 29) ^ __float_as_int(mixed.real);
}

static __device__ void bump(int *place, int by) {
    for (int i = 0; i < (by & 3); i++) {
        *place += i + 1;
    }
}

#define BEGIN(name)                                                                                \
    __global__ void name(int *out, const int *in, int *own, int *bins, int n) {                    \
        __shared__ int tile[256];                                                                  \
        int x = threadIdx.x, y = threadIdx.y, size = blockDim.x * blockDim.y * blockDim.z;         \
        int t = (threadIdx.z * blockDim.y + y) * blockDim.x + x, g = blockIdx.x * size + t;        \
        int a = x, b = blockIdx.x, c = n, late, few[4] = {1, t, 3, g};                             \
        unsigned u = y, half = t & 16 ? 0xffff0000 : 0xffff;                                       \
        long long w = g;                                                                           \
        float f = 0.5F * x;                                                                        \
        short s = 3;                                                                               \
        Mixed m = {1, {2, 3}, 4, 5};                                                               \
        tile[t] = g;                                                                               \
        __syncthreads();

#define END                                                                                        \
    out[g] = a + 3 * b + 5 * c + 7 * u + (int)w + (int)(w >> 32) + __float_as_int(f) + s +         \
             few[0] + few[1] + few[2] + few[3] + fold(m, 0) + fold(m, 2) + fold(m, 3);             \
    }

using Kernel = void (*)(int *, const int *, int *, int *, int);

static void print_hash(const int *data, int count) {
    int *host = (int *)malloc(count * sizeof *host);
    unsigned hash = 0;
    cudaMemcpy(host, data, count * sizeof *host, cudaMemcpyDefault);
    for (int i = 0; i < count; i++) {
        hash = hash * 31 + host[i];
    }
    printf("%08x\n", hash);
    free(host);
}

enum Ending { WAITS, REPEATS, HOST_IS_EARLY, COPY_IS_EARLY, LAUNCH_IS_EARLY };

static int run(const Kernel *kernels, char **words) {
    const dim3 SHAPES[] = {{64}, {16, 16}, {40}, {8, 4, 3}, {1}, {5, 7}, {256}, {32, 2}};
    Kernel kernel = kernels[atoi(words[1])];
    dim3 block = SHAPES[atoi(words[2]) % 8];
    int ending = atoi(words[3]), blocks = atoi(words[4]);
    int threads = blocks * block.x * block.y * block.z, *out, *in, *own, *bins, host[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
        host[i] = i * 40503 % 1021 - 300;
    }
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, threads * sizeof(int));
    cudaMalloc(&bins, BINS * sizeof(int));
    cudaMallocManaged(&own, threads * sizeof(int));
    for (int i = 0; i < threads; i++) {
        own[i] = i;
    }
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(bins, 0, BINS * sizeof(int));
    cudaMemset(out, 0, threads * sizeof(int));
    for (int i = 0; i < (ending == REPEATS ? 5 : 1); i++) {
        kernel<<<blocks, block>>>(out, in, own, bins, 37);
        if (i == 3) {
            cudaDeviceSynchronize();
            own[0] = -1;
        }
    }
    // What has steered the kernel is gone by the time that its records are needed.
    if (ending >= COPY_IS_EARLY) {
        cudaMemsetAsync(in, 0, sizeof host);
    }
    cudaStream_t beside;
    cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking);
    if (ending == HOST_IS_EARLY) {
        own[threads / 2] = 0;
    } else if (ending == COPY_IS_EARLY) {
        cudaMemsetAsync(own + threads / 2, 0, sizeof(int), beside);
    } else if (ending == LAUNCH_IS_EARLY) {
        kernel<<<1, block, 0, beside>>>(own, in, out, bins, 37);
    }
    cudaDeviceSynchronize();
    print_hash(out, threads);
    print_hash(own, threads);
    print_hash(bins, BINS);
    cudaFree(in);
    cudaFree(out);
    cudaFree(own);
    cudaFree(bins);
    return 0;
}

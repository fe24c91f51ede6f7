// Each thread makes 1, 2, 4 and 8 additions: before, among and after two batches of wgmma.
#include "hopper.h"

template <int COUNT> __device__ void add(float &x) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
        asm volatile("add.f32 %0, %0, %0;" : "+f"(x));
    }
}

__global__ void add_among_batches() {
    __shared__ __align__(128) __half ones[128];
    ones[threadIdx.x] = 1;
    PROXY_FENCE();
    __syncthreads();
    uint64_t all = descriptor(ones, 0, 0, 0);
    float first[8] = {}, second[8] = {}, x = 1;
    add<1>(x);
    WGMMA_FENCE();
    WGMMA(first, all, all, "1, 1, 1, 0, 0");
    WGMMA_COMMIT();
    WGMMA(second, all, all, "1, 1, 1, 0, 0");
    WGMMA_COMMIT();
    add<2>(x);
    WGMMA_WAIT(1);
    add<4>(x);
    WGMMA_WAIT(0);
    WGMMA_COMMIT(); // An empty batch hides nothing.
    add<8>(x);
}

SCENARIO(additions_among_batches) {
    add_among_batches<<<1, 128>>>();
    CHECK(cudaDeviceSynchronize());
}

// wgmma multiplies FP8 at twice the rate of bfloat16, but keeps only 14 bits of its sums. So the
// tensor cores add up one stage at a time, and the threads promote each result to totals in floats.
#include "cuda_check.h"
#include "fp8_boxes.cuh"
#include "fp8_gemm.h"

// The producer is one thread of an extra warpgroup, which gives its registers to the consumers.
constexpr int PRODUCER = MULTIPLYING_WARPS * WARP_SIZE;
constexpr int BLOCK_SIZE = PRODUCER + WARPGROUP_SIZE;

struct Shared {
    Stage stages[STAGES];
    Outbox outboxes[MULTIPLYING_WARPS];
    Barrier full[STAGES];  // A phase ends each time that the stage has been filled,
    Barrier empty[STAGES]; // and each time that every consumer warp has finished with it.
};

// The tiles of C, numbered row after row.
struct Tiles {
    int count, across;

    // The tile's first column in x, and its first row in y.
    __device__ int2 corner(int tile) const {
        return make_int2(tile % across * TILE_COLS, tile / across * TILE_ROWS);
    }
};

// TODO: Write the producer and the consumers.

__global__ void __launch_bounds__(BLOCK_SIZE, 1)
    multiply(Output out, const __grid_constant__ CUtensorMap a,
             const __grid_constant__ CUtensorMap b, Tiles tiles, int k) {
    extern __shared__ Shared memory[];
    Shared &shared = memory[0];
    if (threadIdx.x < STAGES) {
        barrier_init(shared.full[threadIdx.x], 1);
        barrier_init(shared.empty[threadIdx.x], MULTIPLYING_WARPS);
    }
    __syncthreads(); // The barriers are ready before anyone uses them.
    // TODO: Give each warpgroup its registers and its job.
}

void fp8_gemm(Bfloat16 *c, const Fp8 *a, const Fp8 *b, const float *a_scales, const float *b_scales,
              int m, int n, int k) {
    int down = (m + TILE_ROWS - 1) / TILE_ROWS, across = (n + TILE_COLS - 1) / TILE_COLS;
    Tiles tiles = {down * across, across};
    CUDA_CHECK(cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(Shared)));
    multiply<<<persistent_blocks(tiles.count), BLOCK_SIZE, sizeof(Shared)>>>(
        Output{c, a_scales, b_scales, m, n}, tma_describe_fp8(a, m, k, TILE_ROWS),
        tma_describe_fp8(b, n, k, TILE_COLS), tiles, k);
    CUDA_CHECK(cudaGetLastError());
}

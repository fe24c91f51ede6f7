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

// BEGIN TASK
// | // TODO: Write the producer and the consumers.
// Both sides count iterations across all the block's tiles, so the ring never stops.
__device__ void produce(Shared &shared, const CUtensorMap &a, const CUtensorMap &b, Tiles tiles,
                        int k) {
    unsigned iteration = 0;
    for (int tile = blockIdx.x; tile < tiles.count; tile += gridDim.x) {
        auto [left, top] = tiles.corner(tile);
        for (int start = 0; start < k; start += TILE_DEPTH, iteration++) {
            int slot = iteration % STAGES, lap = iteration / STAGES;
            if (lap > 0) {
                barrier_wait(shared.empty[slot], lap - 1);
            }
            barrier_arrive_expecting(shared.full[slot], sizeof(Stage));
            tma_load_fp8(shared.stages[slot].a, a, top, start, shared.full[slot]);
            tma_load_fp8(shared.stages[slot].b, b, left, start, shared.full[slot]);
        }
    }
}

// There are registers for the tensor cores' sums of only half the tile, so the halves take turns.
// While this warpgroup promotes, the other has the tensor cores.
__device__ __forceinline__ void add_products(Totals &totals, const Stage &stage, int row,
                                             Barrier &empty) {
#pragma unroll
    for (int col = 0; col < TILE_COLS; col += FP8_WGMMA_COLS) {
        float sums[FP8_WGMMA_COLS / MMA_COLS][4];
        wgmma_begin();
#pragma unroll
        for (int i = 0; i < TILE_DEPTH; i += FP8_WGMMA_DEPTH) {
            wgmma_e4m3(sums, &stage.a[row][i], &stage.b[col][i], i > 0);
        }
        wgmma_commit();
        wgmma_finish(sums);
        if (col + FP8_WGMMA_COLS == TILE_COLS && threadIdx.x % WARP_SIZE == 0) {
            barrier_arrive(empty); // The last promotion does not need the stage.
        }
#pragma unroll
        for (int x = 0; x < FP8_WGMMA_COLS / MMA_COLS; x++) {
#pragma unroll
            for (int s = 0; s < 4; s++) {
                totals[col / MMA_COLS + x][s] += sums[x][s];
            }
        }
    }
}

__device__ __forceinline__ void consume(Shared &shared, Output out, Tiles tiles, int k) {
    int row = warpgroup_index() * WGMMA_ROWS;
    unsigned iteration = 0;
    for (int tile = blockIdx.x; tile < tiles.count; tile += gridDim.x) {
        auto [left, top] = tiles.corner(tile);
        Scales scales = load_scales(out, top, left);
        Totals totals = {};
        for (int start = 0; start < k; start += TILE_DEPTH, iteration++) {
            int slot = iteration % STAGES, lap = iteration / STAGES;
            barrier_wait(shared.full[slot], lap);
            add_products(totals, shared.stages[slot], row, shared.empty[slot]);
        }
        store_scaled(out, top, left, totals, scales, shared.outboxes);
    }
}
// END TASK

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
    // BEGIN TASK
    // | // TODO: Give each warpgroup its registers and its job.
    if (threadIdx.x < PRODUCER) {
        registers_grow_to<232>();
        consume(shared, out, tiles, k);
    } else {
        registers_shrink_to<40>();
        if (threadIdx.x == PRODUCER) {
            produce(shared, a, b, tiles, k);
        }
    }
    // END TASK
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

// The shared memory of step 9, and its epilogue. Counted in bytes, they are those of boxes.cuh in
// tutorial 13, but the sums are scaled on their way out.
#pragma once

#include "fp8_wgmma.cuh"

constexpr int WARP_SIZE = 32;

// Two warpgroups multiply, one above the other. They are the first 256 threads of the block.
constexpr int WARPGROUPS = 2;
constexpr int MULTIPLYING_WARPS = WARPGROUPS * WARPGROUP_SIZE / WARP_SIZE;
constexpr int TILE_ROWS = WARPGROUPS * WGMMA_ROWS, TILE_COLS = 256, TILE_DEPTH = 128;

// A thread's 128 totals. totals[x] is laid out as the sums of an mma_e4m3, from column 8 * x.
using Totals = float[TILE_COLS / MMA_COLS][4];

struct __align__(BOX_ALIGNMENT) Stage {
    Fp8 a[TILE_ROWS][TILE_DEPTH];
    Fp8 b[TILE_COLS][TILE_DEPTH];
};

constexpr int STAGES = 4;

constexpr int SQUARE = 8; // The side of a square of sums, and the bfloats in a chunk of 16 bytes.
constexpr int CHUNKS_ACROSS = 8; // So many chunks make a cache line, and cover the 32 banks.

// Here a warp gathers whole lines of C, swizzled, and its lanes share the scales of B.
struct __align__(16) Outbox {
    __nv_bfloat162 pairs[MMA_ROWS][CHUNKS_ACROSS][SQUARE / 2];
    float b_scales[TILE_COLS];

    __device__ __nv_bfloat162 *at(int row, int chunk) {
        return pairs[row][chunk ^ (row % SQUARE)];
    }
};

struct Output {
    Bfloat16 *c;
    const float *a_scales, *b_scales;
    int m, n;
};

// A lane has the scales of its own two rows, and of every 32nd column of the tile.
struct Scales {
    float upper, lower, of_cols[TILE_COLS / WARP_SIZE];
};

// Each multiplying warp calls this before it starts on a tile, so that the loads have arrived when
// the epilogue needs them. Beyond the edges of C any scale will do.
__device__ __forceinline__ Scales load_scales(Output out, int top, int left) {
    int lane = threadIdx.x % WARP_SIZE, row = top + threadIdx.x / WARP_SIZE * MMA_ROWS + lane / 4;
    Scales scales = {out.a_scales[min(row, out.m - 1)], out.a_scales[min(row + SQUARE, out.m - 1)]};
#pragma unroll
    for (int i = 0; i < TILE_COLS / WARP_SIZE; i++) {
        scales.of_cols[i] = out.b_scales[min(left + i * WARP_SIZE + lane, out.n - 1)];
    }
    return scales;
}

// Each multiplying warp calls this, to store its 16 rows of the tile at `top` and `left`.
__device__ __forceinline__ void store_scaled(Output out, int top, int left, const Totals &totals,
                                             const Scales &scales, Outbox *outboxes) {
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    Outbox &outbox = outboxes[warp];
#pragma unroll
    for (int i = 0; i < TILE_COLS / WARP_SIZE; i++) {
        outbox.b_scales[i * WARP_SIZE + lane] = scales.of_cols[i];
    }
    __syncwarp(); // Every scale is in place before any lane reads it.
#pragma unroll
    for (int first = 0; first < TILE_COLS / SQUARE; first += CHUNKS_ACROSS) {
#pragma unroll
        for (int chunk = 0; chunk < CHUNKS_ACROSS; chunk++) {
            const float *four = totals[first + chunk];
            float2 of_b =
                reinterpret_cast<float2 *>(&outbox.b_scales[(first + chunk) * SQUARE])[lane % 4];
            outbox.at(lane / 4, chunk)[lane % 4] = __floats2bfloat162_rn(
                four[0] * scales.upper * of_b.x, four[1] * scales.upper * of_b.y);
            outbox.at(lane / 4 + SQUARE, chunk)[lane % 4] = __floats2bfloat162_rn(
                four[2] * scales.lower * of_b.x, four[3] * scales.lower * of_b.y);
        }
        __syncwarp(); // The lines are whole before any lane reads them.
#pragma unroll
        for (int down = 0; down < MMA_ROWS; down += WARP_SIZE / CHUNKS_ACROSS) {
            int y = down + lane / CHUNKS_ACROSS, chunk = lane % CHUNKS_ACROSS;
            int row = top + warp * MMA_ROWS + y, col = left + (first + chunk) * SQUARE;
            uint4 eight = *reinterpret_cast<uint4 *>(outbox.at(y, chunk));
            if (row < out.m && col < out.n) {
                *reinterpret_cast<uint4 *>(&out.c[row * out.n + col]) = eight;
            }
        }
        __syncwarp(); // Every lane has read the outbox before any overwrites it.
    }
}

// An SM has room for one block. This gives the fewest blocks that get through the tiles in as few
// rounds as one on every SM would. More would finish no sooner, and would compete for memory.
static inline int persistent_blocks(int tiles) {
    int device, multiprocessors;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    int rounds = (tiles + multiprocessors - 1) / multiprocessors;
    return (tiles + rounds - 1) / rounds;
}

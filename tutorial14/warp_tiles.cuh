// What the steps on tensor cores share: a block's tiles, and a warp's scores and sums in registers.
// Every loop over those is unrolled and every function inlined, so that they stay there.
#pragma once

#include <cuda_pipeline.h>

#include "attention.h"
#include "reduce.cuh"
#include "tensor_core.cuh"
#include "weights.cuh"

// A warp owns whole rows of the scores, so the softmax needs nothing from other warps. It takes two
// slabs of 16 rows, which uses each fragment of K and V twice. Their output fills 128 of a lane's
// 255 registers, and the scores of 64 keys another 64.
constexpr int SLABS = 2, WARP_QUERIES = SLABS * MMA_ROWS, TILE_KEYS = 64;
// At that rate an SM has registers for 8 warps. As two blocks they drift apart, and one
// can multiply while the other is at its softmax.
constexpr int WARPS = 4, RESIDENT_BLOCKS = 2;
constexpr int BLOCK_SIZE = WARPS * WARP_SIZE, TILE_QUERIES = WARPS * WARP_QUERIES;

constexpr int SQUARE = 8; // The side of ldmatrix's squares. So many bfloats are 16 bytes.
using Row = Bfloat16[HEAD_SIZE + SQUARE]; // The padding puts a square's rows in different banks.

struct alignas(16) Tiles {
    Row queries[TILE_QUERIES], keys[TILE_KEYS], values[TILE_KEYS];
};

// Rows past the end of the sequence repeat the last one. They are masked, but must be finite.
template <int ROWS>
__device__ __forceinline__ void start_loading(Row (&tile)[ROWS], const Bfloat16 *from, int first,
                                              int length) {
    constexpr int ACROSS = HEAD_SIZE / SQUARE, DOWN = BLOCK_SIZE / ACROSS;
    int first_row = threadIdx.x / ACROSS, col = threadIdx.x % ACROSS * SQUARE;
#pragma unroll
    for (int i = 0; i < ROWS / DOWN; i++) {
        int row = first_row + i * DOWN;
        __pipeline_memcpy_async(&tile[row][col],
                                from + min(first + row, length - 1) * HEAD_SIZE + col,
                                SQUARE * sizeof(Bfloat16));
    }
    __pipeline_commit();
}

// In each fragment of sums, a lane has a pair in the top square and a pair in the bottom one. So it
// has a part in two rows of each slab. Its pair in row r starts at [r / 2][fragment][r % 2 * 2].
constexpr int LANE_ROWS = 2 * SLABS, LANES_IN_ROW = 4;
using Scores = float[SLABS][TILE_KEYS / MMA_COLS][4];

// Which of the block's queries that row is, and where the lane's pair starts in a fragment.
__device__ __forceinline__ int query_of(int row) {
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    return warp * WARP_QUERIES + row * SQUARE + lane / LANES_IN_ROW;
}

__device__ __forceinline__ int col_of(int fragment) {
    int lane = threadIdx.x % WARP_SIZE;
    return fragment * MMA_COLS + lane % LANES_IN_ROW * 2;
}

// scores += this warp's queries times the transpose of the keys.
__device__ __forceinline__ void add_scores(Scores &scores, const Tiles &tiles) {
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    const Row *queries = &tiles.queries[warp * WARP_QUERIES];
    int square = lane / SQUARE, line = lane % SQUARE; // The row that this lane names to ldmatrix.
#pragma unroll
    for (int depth = 0; depth < HEAD_SIZE; depth += MMA_DEPTH) {
        uint32_t a[SLABS][4];
#pragma unroll
        for (int slab = 0; slab < SLABS; slab++) {
            ldmatrix(a[slab],
                     &queries[slab * MMA_ROWS + lane % MMA_ROWS][depth + square / 2 * SQUARE]);
        }
#pragma unroll
        for (int x = 0; x < TILE_KEYS / MMA_COLS; x += 2) {
            uint32_t b[4];
            ldmatrix(b,
                     &tiles.keys[(x + square / 2) * MMA_COLS + line][depth + square % 2 * SQUARE]);
#pragma unroll
            for (int slab = 0; slab < SLABS; slab++) {
                mma_sync(scores[slab][x], a[slab], &b[0]);
                mma_sync(scores[slab][x + 1], a[slab], &b[2]);
            }
        }
    }
}

__device__ __forceinline__ void mask(Scores &scores, int first_query, int first_key, int length,
                                     bool causal) {
    if (first_key + TILE_KEYS <= (causal ? first_query : length)) {
        return; // Only the last one or two tiles have anything to hide.
    }
#pragma unroll
    for (int row = 0; row < LANE_ROWS; row++) {
        int visible = (causal ? first_query + query_of(row) + 1 : length) - first_key;
#pragma unroll
        for (int x = 0; x < TILE_KEYS / MMA_COLS; x++) {
            float *pair = &scores[row / 2][x][row % 2 * 2];
            pair[0] = col_of(x) < visible ? pair[0] : -INFINITY;
            pair[1] = col_of(x) + 1 < visible ? pair[1] : -INFINITY;
        }
    }
}

// What a lane knows of its rows, after the keys so far.
struct Running {
    float largest[LANE_ROWS]; // Of score * SCALE. The lanes of a row agree on it.
    float sum[LANE_ROWS];     // Of this lane's weights alone, until the end.
    float mixed[SLABS][HEAD_SIZE / MMA_COLS][4]; // Of weight * value.
};

__device__ __forceinline__ Running no_keys_yet() {
    Running running = {};
#pragma unroll
    for (int row = 0; row < LANE_ROWS; row++) {
        running.largest[row] = -INFINITY; // Every query sees key 0, so one tile makes it finite.
    }
    return running;
}

// The largest score * SCALE in this lane's part of a row.
__device__ __forceinline__ float lane_largest(const Scores &scores, int row) {
    float largest = -INFINITY;
#pragma unroll
    for (int x = 0; x < TILE_KEYS / MMA_COLS; x++) {
        const float *pair = &scores[row / 2][x][row % 2 * 2];
        largest = fmaxf(largest, fmaxf(pair[0], pair[1]));
    }
    return largest * SCALE;
}

// Raises a row's largest to `candidate`, if that is larger, and rescales its sums to match.
__device__ __forceinline__ void rescale_row(Running &running, int row, float candidate) {
    float largest = fmaxf(running.largest[row], candidate);
    float rescale = fast_exp2(running.largest[row] - largest);
    running.largest[row] = largest;
    running.sum[row] *= rescale;
#pragma unroll
    for (int x = 0; x < HEAD_SIZE / MMA_COLS; x++) {
        float *pair = &running.mixed[row / 2][x][row % 2 * 2];
        pair[0] *= rescale;
        pair[1] *= rescale;
    }
}

__device__ __forceinline__ void turn_into_weights(Scores &scores, Running &running) {
#pragma unroll
    for (int x = 0; x < TILE_KEYS / MMA_COLS; x++) {
#pragma unroll
        for (int row = 0; row < LANE_ROWS; row++) {
            float *pair = &scores[row / 2][x][row % 2 * 2];
            pair[0] = fast_exp2(pair[0] * SCALE - running.largest[row]);
            pair[1] = fast_exp2(pair[1] * SCALE - running.largest[row]);
            running.sum[row] += pair[0] + pair[1];
        }
    }
}

__device__ __forceinline__ void store_rows(Bfloat16 *out, const Running &running, int first_query,
                                           int length) {
#pragma unroll
    for (int row = 0; row < LANE_ROWS; row++) {
        float share = 1 / warp_sum(running.sum[row], LANES_IN_ROW);
        int query = first_query + query_of(row);
        if (query < length) {
#pragma unroll
            for (int x = 0; x < HEAD_SIZE / MMA_COLS; x++) {
                const float *pair = &running.mixed[row / 2][x][row % 2 * 2];
                *reinterpret_cast<uint32_t *>(&out[query * HEAD_SIZE + col_of(x)]) =
                    pack(pair[0] * share, pair[1] * share);
            }
        }
    }
}

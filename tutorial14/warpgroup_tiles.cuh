// What a consumer of the Hopper steps keeps in registers, and its softmax. This is warp_tiles.cuh
// again, for a warp that has one slab of 16 queries and takes 128 keys at a time.
#pragma once

#include "tile_ring.cuh"
#include "weights.cuh"

// A lane has a pair in each of two rows of a fragment. That in row r starts at [fragment][r * 2].
constexpr int LANE_ROWS = 2, LANES_IN_ROW = 4;
constexpr int SQUARE = 8; // The side of a square of sums, and the bfloats in a chunk of 16 bytes.

// A warp's 16 x 128 floats, and as many bfloats as the first operands of 8 wgmma.
static_assert(TILE_ROWS == WGMMA_NARROW_COLS && HEAD_SIZE == WGMMA_NARROW_COLS, "All are square");
constexpr int FRAGMENTS = WGMMA_NARROW_COLS / MMA_COLS, SLICES = WGMMA_NARROW_COLS / WGMMA_DEPTH;
using Sums = float[FRAGMENTS][4];
using Operand = uint32_t[SLICES][4];

// Straight from the registers, a store would fill only half of each sector that it touched. So each
// warp gathers its rows of the output in one of these, swizzled as the boxes are.
struct Outbox {
    uint4 chunks[MMA_ROWS][HEAD_SIZE / SQUARE];

    __device__ uint4 &at(int row, int chunk) {
        return chunks[row][chunk ^ (row % SQUARE)];
    }
};

struct Shared {
    Stages<QUERY_STAGES> queries;
    Stages<KEY_STAGES> keys_and_values;
    Outbox outboxes[CONSUMER_WARPS];
};

// For a job's first tile of scores, which is on the diagonal or at the end of the sequence.
__device__ __forceinline__ void mask(Sums &scores, Job job, Jobs jobs) {
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    int first_key = (job.key_tiles - 1) * TILE_ROWS;
#pragma unroll
    for (int row = 0; row < LANE_ROWS; row++) {
        int query = job.first_query + warp * MMA_ROWS + row * SQUARE + lane / LANES_IN_ROW;
        int visible = (jobs.causal ? query + 1 : jobs.length) - first_key - lane % LANES_IN_ROW * 2;
#pragma unroll
        for (int x = 0; x < FRAGMENTS; x++) {
            float *pair = &scores[x][row * 2];
            pair[0] = x * MMA_COLS < visible ? pair[0] : -INFINITY;
            pair[1] = x * MMA_COLS + 1 < visible ? pair[1] : -INFINITY;
        }
    }
}

// What a lane knows of its rows, after the keys so far.
struct Running {
    // Of score * SCALE. Every query sees a key of the first tile, which makes it finite.
    float largest[LANE_ROWS] = {-INFINITY, -INFINITY};
    float sum[LANE_ROWS] = {}; // Of this lane's weights alone, until the end.
};

// What the output so far must be multiplied by, before a tile's values are added to it.
struct Rescale {
    bool is_due;
    float factor[LANE_ROWS];
};

constexpr float HEADROOM = 8; // A weight may reach 2^8 before anything is rescaled.

// The softmax of one tile, in place. It leaves the output alone, which a wgmma may be writing.
__device__ __forceinline__ Rescale turn_into_weights(Sums &scores, Running &running) {
    float largest[LANE_ROWS];
#pragma unroll
    for (int row = 0; row < LANE_ROWS; row++) {
        float even = scores[0][row * 2], odd = scores[0][row * 2 + 1]; // Two chains, side by side.
#pragma unroll
        for (int x = 1; x < FRAGMENTS; x++) {
            even = fmaxf(even, scores[x][row * 2]);
            odd = fmaxf(odd, scores[x][row * 2 + 1]);
        }
        largest[row] = fmaxf(even, odd) * SCALE;
    }
    Rescale rescale = {true};
    // BEGIN ANSWER attention_lazy
    rescale.is_due = __any_sync(ALL_LANES, largest[0] > running.largest[0] + HEADROOM ||
                                               largest[1] > running.largest[1] + HEADROOM);
    // END ANSWER
    if (rescale.is_due) {
#pragma unroll
        for (int row = 0; row < LANE_ROWS; row++) {
            float raised = fmaxf(running.largest[row], warp_max(largest[row], LANES_IN_ROW));
            rescale.factor[row] = fast_exp2(running.largest[row] - raised);
            running.largest[row] = raised;
            running.sum[row] *= rescale.factor[row];
        }
    }
#pragma unroll
    for (int x = 0; x < FRAGMENTS; x++) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            scores[x][i] = fast_exp2(scores[x][i] * SCALE - running.largest[i / 2]);
            running.sum[i / 2] += scores[x][i];
        }
    }
    wgmma_pin(scores); // Or the compiler may put the exponentials off until after the next wait.
    return rescale;
}

// Readies the registers of the product with the values: the output is rescaled, and the weights are
// rounded to bfloats and packed. No batch may still be using either.
__device__ __forceinline__ void rescale_and_pack(Sums &mixed, Rescale rescale, Operand &packed,
                                                 const Sums &weights) {
    if (rescale.is_due) {
#pragma unroll
        for (int x = 0; x < FRAGMENTS; x++) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
                mixed[x][i] *= rescale.factor[i / 2];
            }
        }
    }
    // BEGIN ANSWER attention_mma
#pragma unroll
    for (int slice = 0; slice < SLICES; slice++) {
        const float *left = weights[slice * 2], *right = weights[slice * 2 + 1];
        packed[slice][0] = pack(left[0], left[1]);
        packed[slice][1] = pack(left[2], left[3]);
        packed[slice][2] = pack(right[0], right[1]);
        packed[slice][3] = pack(right[2], right[3]);
    }
    // END ANSWER
}

// Divides this warp's rows of the output by their sums, and stores those that exist.
__device__ __forceinline__ void store_rows(Bfloat16 *out, const Sums &mixed, Running running,
                                           Job job, int length, Outbox *outboxes) {
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    Outbox &outbox = outboxes[warp];
#pragma unroll
    for (int row = 0; row < LANE_ROWS; row++) {
        float share = __fdividef(1, warp_sum(running.sum[row], LANES_IN_ROW));
#pragma unroll
        for (int x = 0; x < FRAGMENTS; x++) {
            uint4 &chunk = outbox.at(row * SQUARE + lane / LANES_IN_ROW, x);
            reinterpret_cast<uint32_t *>(&chunk)[lane % LANES_IN_ROW] =
                pack(mixed[x][row * 2] * share, mixed[x][row * 2 + 1] * share);
        }
    }
    __syncwarp(); // The outbox is whole before any lane reads it.
#pragma unroll
    for (int down = 0; down < MMA_ROWS; down += WARP_SIZE / FRAGMENTS) {
        int y = down + lane / FRAGMENTS, x = lane % FRAGMENTS;
        int query = job.first_query + warp * MMA_ROWS + y;
        uint4 chunk = outbox.at(y, x);
        if (query < length) {
            reinterpret_cast<uint4 *>(&out[(job.head_start + query) * HEAD_SIZE])[x] = chunk;
        }
    }
    __syncwarp(); // Every lane has read the outbox before any overwrites it.
}

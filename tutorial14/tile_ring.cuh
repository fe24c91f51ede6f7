// How the Hopper steps share out the work, and the rings through which their tiles arrive.
#pragma once

#include "attention.h"
#include "hopper.cuh"
#include "reduce.cuh"

// Two warpgroups are consumers, with 64 queries each. A third is the producer.
constexpr int CONSUMERS = 2, CONSUMER_THREADS = CONSUMERS * WARPGROUP_SIZE;
constexpr int CONSUMER_WARPS = CONSUMER_THREADS / WARP_SIZE;
constexpr int BLOCK_SIZE = CONSUMER_THREADS + WARPGROUP_SIZE;

// Queries, keys and values all come in tiles of 128 rows, which are two boxes side by side.
constexpr int TILE_ROWS = CONSUMERS * WGMMA_ROWS;
constexpr int BOXES = HEAD_SIZE / BOX_COLS;

struct __align__(BOX_ALIGNMENT) Tile {
    Bfloat16 boxes[BOXES][TILE_ROWS][BOX_COLS];

    // Where an element would lie if there were no swizzle, which is what wgmma wants to be told.
    __device__ const Bfloat16 *at(int row, int col) const {
        return &boxes[col / BOX_COLS][row][col % BOX_COLS];
    }
};

// -- Jobs

// One tile of queries, and all the keys that it sees.
struct Job {
    int head_start; // The head's first row, when all the heads are seen as one tall matrix.
    int first_query, key_tiles;
};

// The blocks are persistent, and take one job in each round. Jobs are numbered head after head, so
// those in progress share a few heads' keys and values in the L2 cache. Causal jobs differ in
// length, so they are dealt in pairs of equal work: the longest with the shortest, and so on.
struct Jobs {
    int heads, length;
    bool causal;

    __host__ __device__ int tiles() const {
        return (length + TILE_ROWS - 1) / TILE_ROWS;
    }

    __device__ int number(int round) const {
        return causal ? (round / 2 * gridDim.x + blockIdx.x) * 2 + round % 2
                      : round * gridDim.x + blockIdx.x;
    }

    __device__ bool has(int round) const {
        return number(round) < heads * tiles();
    }

    __device__ Job at(int round) const {
        int head = number(round) / tiles(), place = number(round) % tiles();
        int tile = place % 2 == 0 ? tiles() - 1 - place / 2 : place / 2;
        return {head * length, tile * TILE_ROWS, causal ? tile + 1 : tiles()};
    }

    // An SM has room for one block. These are the fewest that need no more rounds than that allows.
    int blocks() const {
        int device, most, deals = causal ? (heads * tiles() + 1) / 2 : heads * tiles();
        CUDA_CHECK(cudaGetDevice(&device));
        CUDA_CHECK(cudaDeviceGetAttribute(&most, cudaDevAttrMultiProcessorCount, device));
        int each = (deals + most - 1) / most;
        return (deals + each - 1) / each;
    }
};

// -- Rings

template <int STAGES> struct Stages {
    Tile tiles[STAGES];
    Barrier full[STAGES];  // A phase ends each time that the stage has been filled,
    Barrier empty[STAGES]; // and each time that all the consumers have finished with it.

    // The whole block calls this first.
    __device__ void init() {
        if (threadIdx.x < STAGES) {
            barrier_init(full[threadIdx.x], 1);
            barrier_init(empty[threadIdx.x], CONSUMER_WARPS);
        }
        __syncthreads(); // The barriers are ready before anyone uses them.
    }
};

// A thread's own place in a ring. Tiles are taken in the order in which they were loaded.
template <int STAGES> struct Ring {
    Stages<STAGES> &stages;
    int slot = 0, lap = 0;

    // The producer starts to load 128 rows into the next stage, once that is free.
    __device__ void load(const CUtensorMap &map, int first_row) {
        if (lap > 0) {
            barrier_wait(stages.empty[slot], lap - 1);
        }
        barrier_arrive_expecting(stages.full[slot], sizeof(Tile));
        for (int box = 0; box < BOXES; box++) {
            tma_load(stages.tiles[slot].boxes[box], map, first_row, box * BOX_COLS,
                     stages.full[slot]);
        }
        advance();
    }

    // A consumer waits for the next tile.
    __device__ const Tile *take() {
        const Tile *tile = &stages.tiles[slot];
        barrier_wait(stages.full[slot], lap);
        advance();
        return tile;
    }

    // Each consumer warp calls this once for each tile, when nothing reads that any more.
    __device__ void hand_back(const Tile *tile) {
        if (threadIdx.x % WARP_SIZE == 0) {
            barrier_arrive(stages.empty[unsigned(tile - stages.tiles)]);
        }
    }

    __device__ void advance() {
        if (++slot == STAGES) {
            slot = 0;
            lap++;
        }
    }
};

// A job keeps its queries to the end, so they have a ring of their own, with room for the next
// job's. Keys and values share the other. Together they take 192 of the 227 KB that a block may
// have.
constexpr int QUERY_STAGES = 2, KEY_STAGES = 4;
using QueryRing = Ring<QUERY_STAGES>;
using KeyRing = Ring<KEY_STAGES>;

// A tile that reaches past the end of its head holds rows of the next head, or zeros. They are
// finite, so it is enough to mask those keys and not to store those queries.
struct Maps {
    CUtensorMap q, k, v;
};

static inline Maps describe(const Bfloat16 *q, const Bfloat16 *k, const Bfloat16 *v, int rows) {
    return {tma_describe(q, rows, HEAD_SIZE, TILE_ROWS),
            tma_describe(k, rows, HEAD_SIZE, TILE_ROWS),
            tma_describe(v, rows, HEAD_SIZE, TILE_ROWS)};
}

// Attention on Hopper. A producer has the TMA load the tiles, and two warpgroups multiply them
// where they lie. The weights go from the first product to the second without leaving their
// registers.
#include "attention.h"
#include "cuda_check.h"
#include "warpgroup_tiles.cuh"

// All 384 threads start with 168 registers. These counts add up to the same.
constexpr int PRODUCER_REGISTERS = 24, CONSUMER_REGISTERS = 240;

// One thread calls this. The keys go from the last tile to the first, so the only tile that needs a
// mask is the first to arrive.
__device__ __forceinline__ void produce(Shared &shared, const Maps &maps, Jobs jobs) {
    QueryRing query_ring = {shared.queries};
    KeyRing ring = {shared.keys_and_values};
    for (int round = 0; jobs.has(round); round++) {
        Job job = jobs.at(round);
        query_ring.load(maps.q, job.head_start + job.first_query);
        for (int tile = job.key_tiles - 1; tile >= 0; tile--) {
            ring.load(maps.k, job.head_start + tile * TILE_ROWS);
            ring.load(maps.v, job.head_start + tile * TILE_ROWS);
        }
    }
}

// Starts scores = this warpgroup's queries times the transpose of the keys, as one batch.
__device__ __forceinline__ void start_scores(Sums &scores, const Tile *queries, const Tile *keys,
                                             int warpgroup) {
    // TODO: A slice is 16 columns of the queries and of the keys.
}

// Starts mixed += weights times values, as one batch.
__device__ __forceinline__ void start_mixing(Sums &mixed, const Operand &weights,
                                             const Tile *values) {
    // TODO: A slice is 16 columns of the weights, and 16 rows of the values.
}

__device__ __forceinline__ void consume(Bfloat16 *out, Shared &shared, Jobs jobs, int warpgroup) {
    QueryRing query_ring = {shared.queries};
    KeyRing ring = {shared.keys_and_values};
    for (int round = 0; jobs.has(round); round++) {
        Job job = jobs.at(round);
        const Tile *queries = query_ring.take();
        Operand weights;
        Sums scores = {}, mixed = {};
        Running running;
        for (int tile = 0; tile < job.key_tiles; tile++) {
            // TODO: Take the keys, and find the scores. Turn those into weights. Take the values,
            // and add them to the output. Hand each tile back once its product is finished.
            ring.hand_back(ring.take());
            ring.hand_back(ring.take());
        }
        query_ring.hand_back(queries);
        store_rows(out, mixed, running, job, jobs.length, shared.outboxes);
    }
}

__global__ void __launch_bounds__(BLOCK_SIZE, 1)
    attend(Bfloat16 *out, const __grid_constant__ Maps maps, Jobs jobs) {
    extern __shared__ Shared memory[];
    Shared &shared = memory[0];
    shared.queries.init();
    shared.keys_and_values.init();
    // The shuffle changes nothing, but shows the compiler that all the lanes of a warp agree.
    int warpgroup = __shfl_sync(ALL_LANES, threadIdx.x / WARPGROUP_SIZE, 0);
    if (warpgroup < CONSUMERS) {
        registers_grow_to<CONSUMER_REGISTERS>();
        consume(out, shared, jobs, warpgroup);
    } else {
        registers_shrink_to<PRODUCER_REGISTERS>();
        if (threadIdx.x == CONSUMER_THREADS) {
            produce(shared, maps, jobs);
        }
    }
}

void attention(Bfloat16 *out, const Bfloat16 *q, const Bfloat16 *k, const Bfloat16 *v, int heads,
               int length, bool causal) {
    Jobs jobs = {heads, length, causal};
    CUDA_CHECK(
        cudaFuncSetAttribute(attend, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
    attend<<<jobs.blocks(), BLOCK_SIZE, sizeof(Shared)>>>(out, describe(q, k, v, heads * length),
                                                          jobs);
    CUDA_CHECK(cudaGetLastError());
}

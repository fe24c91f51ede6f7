// The tensor cores should never wait for a softmax. A warpgroup starts a tile's softmax while the
// values of the tile before are being added, and the two warpgroups take turns at their products.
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
    int row = warpgroup * WGMMA_ROWS;
    wgmma_begin();
#pragma unroll
    for (int slice = 0; slice < SLICES; slice++) {
        int col = slice * WGMMA_DEPTH;
        wgmma_a_bt(scores, queries->at(row, col), keys->at(0, col), slice > 0);
    }
    wgmma_commit();
}

// Starts mixed += weights times values, as one batch.
__device__ __forceinline__ void start_mixing(Sums &mixed, const Operand &weights,
                                             const Tile *values) {
    wgmma_begin();
#pragma unroll
    for (int slice = 0; slice < SLICES; slice++) {
        int key = slice * WGMMA_DEPTH;
        wgmma_a_b(mixed, weights[slice], values->at(key, 0), values->at(key, BOX_COLS));
    }
    wgmma_commit();
}

// Each consumer has a named barrier. It opens when that one waits and the other has arrived.
__device__ __forceinline__ void wait_for_turn(int warpgroup) {
    named_barrier_sync(1 + warpgroup, CONSUMER_THREADS);
}

__device__ __forceinline__ void pass_turn(int warpgroup) {
    named_barrier_arrive(1 + (warpgroup + 1) % CONSUMERS, CONSUMER_THREADS);
}

__device__ __forceinline__ void consume(Bfloat16 *out, Shared &shared, Jobs jobs, int warpgroup) {
    QueryRing query_ring = {shared.queries};
    KeyRing ring = {shared.keys_and_values};
    if (warpgroup == 1) {
        pass_turn(warpgroup); // Warpgroup 0 goes first.
    }
    for (int round = 0; jobs.has(round); round++) {
        Job job = jobs.at(round);
        const Tile *queries = query_ring.take();
        Operand weights;
        Sums scores = {}, mixed = {};
        Running running;
        // TODO: Have a batch running during each softmax but the first, and take turns.
        for (int tile = 0; tile < job.key_tiles; tile++) {
            const Tile *keys = ring.take();
            start_scores(scores, queries, keys, warpgroup);
            wgmma_finish(scores);
            ring.hand_back(keys);

            if (tile == 0) {
                mask(scores, job, jobs);
            }
            Rescale rescale = turn_into_weights(scores, running);
            rescale_and_pack(mixed, rescale, weights, scores);

            const Tile *values = ring.take();
            start_mixing(mixed, weights, values);
            wgmma_finish(mixed);
            ring.hand_back(values);
        }
        query_ring.hand_back(queries);
        store_rows(out, mixed, running, job, jobs.length, shared.outboxes);
    }
    if (warpgroup == 0) {
        wait_for_turn(warpgroup); // The last pass needs a wait to match it.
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

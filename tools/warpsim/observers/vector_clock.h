// A vector clock is a map from threads, warps and blocks to times: their accesses before that time
// have happened. Maps never change and share their parts (they are Patricia trees), so passing one
// along a chain of a thousand blocks costs a few nodes at each link and not a copy.
#pragma once

#include "warpsim/core/machine/launch.h"

typedef const struct VectorClockNode *VectorClock;

// Besides a lane's number, a key may name the whole warp, or the block that starts with it.
// The next four count asynchronous work that has finished: a warpgroup's batches, an mbarrier's
// phases, and each lane's bulk groups. With PROXY_FENCED, a thread's accesses have also been
// fenced. GRID_WAIT, with a launch's first warp, says that the kernels before that launch have
// ended.
enum {
    WHOLE_WARP = WARP_SIZE,
    WHOLE_BLOCK,
    PRODUCT_BATCHES,
    MBARRIER_PHASES,
    GRID_WAIT,
    BULK_READS = 2 * WARP_SIZE,
    BULK_WRITES = 3 * WARP_SIZE,
    PROXY_FENCED = 4 * WARP_SIZE
};

VectorClock vector_clock_add(Arena *arena, VectorClock known, uint32_t serial, unsigned who,
                             uint32_t time);
VectorClock vector_clock_merge(Arena *arena, VectorClock a, VectorClock b);

// A copy that shares nothing with it, to outlast its arena.
VectorClock vector_clock_copy(Arena *arena, VectorClock known);

// Adds to `known` that every thread's accesses in `past` have been fenced.
VectorClock vector_clock_fence(Arena *arena, VectorClock known, VectorClock past);

// 0 if nothing is known.
uint32_t vector_clock_time(VectorClock known, uint32_t serial, unsigned who);

// Where each of a warp's values came from, for two rules of Hopper that depend on it: late_loads.c
// and product_fences.c. provenance.c follows the values, and calls them.
#pragma once

#include "warpsim/core/machine/asynchronous.h"

typedef enum { SOURCE_CONSTANT, SOURCE_COMPUTED, SOURCE_SHARED_LOAD, SOURCE_PRODUCT } SourceKind;

// What made a value, and when on its warp's own count of steps. A copy keeps its source.
typedef struct {
    uint64_t step : 62, kind : 2;
} Source;

// A load from shared memory whose value may still be on its way.
typedef struct {
    uint64_t step; // 0 for an empty slot.
    Object *object;
    LaneMask lanes;
    uint32_t bytes, offsets[WARP_SIZE];
    uint32_t issued_at, landed_at; // On the block's clock. The second is 0 until it has landed.
    bool is_used;
    Place place, handed_over_at;

    // The copy that may have overwritten its bytes first.
    bool is_overtaken;
    Place copy_place;
    uint32_t copy_serial, copy_lane, lane;
} SharedLoad;

enum { KEPT_LOADS = 32 };

// The latest loads. A new one takes the place of the oldest.
typedef struct {
    SharedLoad at[KEPT_LOADS];
    uint32_t first, end; // These only rise.
} LoadRing;

typedef struct {
    uint64_t step;

    LoadRing pending; // Those that have not landed.
    LoadRing late;    // Those that were pending when the warp handed over.

    uint64_t fence_step, product_step; // Of the last wgmma.fence, and of the last wgmma.
    uint64_t oldest_read, newest_read; // The products whose sums have been read since that fence.
    bool has_waited;                   // For a batch, since that fence.
} WarpSources;

static inline WarpSources *warp_sources(const Warp *warp) {
    return SLOT(warp, provenance);
}

// late_loads.c
void late_loads_add(Warp *warp, const Access *access);
void late_loads_use(Warp *warp, uint64_t step);
void late_loads_land(Warp *warp, uint64_t last_step);

// product_fences.c
void product_fences_note_read(Warp *warp, uint64_t step);
void product_fences_check(Warp *warp, const Instruction *instruction, Source source, bool is_sum);
void product_fences_note(Warp *warp, const Instruction *instruction);

#include "warpsim/observers/dependents.h"

#include "warpsim/core/machine/events.h"

typedef struct {
    LaneMask waited[WARP_SIZE]; // For each warp.
    bool has_wait, triggers_first;
    double early_load_bytes;
} BlockDependents;

static BlockDependents *block_dependents(const Block *block) {
    return SLOT(block, dependents);
}

static Dependents *launch_dependents(const Launch *launch) {
    return SLOT(launch, dependents);
}

static bool is_counted(const Launch *launch) {
    return launch->mode != MODE_CHECK && (launch->machine->settings.counts || launch->is_timed);
}

bool dependents_wants(const Launch *launch) {
    return function_needs(launch->kernel).controls_dependents &&
           (is_counted(launch) || (launch->mode == MODE_CHECK && launch->operation->starts_early));
}

void dependents_on_launch_start(Launch *launch) {
    slot_reset(launch, &SLOT(launch, dependents), sizeof(Dependents));
}

// A sample's bytes stand for the whole grid.
void dependents_on_launch_end(Launch *launch) {
    if (!is_counted(launch)) {
        return;
    }
    Dependents *kept = slot_ensure(&SLOT(launch->operation, dependents), sizeof *kept);
    *kept = *launch_dependents(launch);
    if (launch->sample.is_partial && launch->sample.blocks_run) {
        kept->early_load_bytes *= (double)extent_size(launch->operation->geometry.grid) /
                                  (double)launch->sample.blocks_run;
    }
}

void dependents_on_block_start(Launch *launch, Block *block) {
    slot_reset(launch, &SLOT(block, dependents), sizeof(BlockDependents));
}

// The next kernel needs a trigger from every block, and the first thread to give one speaks for its
// block. So one block in which none triggers before the wait is enough to hold that kernel back.
void dependents_on_block_end(Launch *launch, Block *block) {
    const BlockDependents *own = block_dependents(block);
    launch->operation->triggers_after_wait |= own->has_wait && !own->triggers_first;
    launch_dependents(launch)->early_load_bytes += own->has_wait ? own->early_load_bytes : 0;
}

void dependents_on_grid_wait(Warp *warp, LaneMask lanes) {
    block_dependents(warp->block)->waited[warp->index] |= lanes;
    block_dependents(warp->block)->has_wait = true;
}

static LaneMask yet_to_wait(const Warp *warp, LaneMask lanes) {
    return lanes & ~block_dependents(warp->block)->waited[warp->index];
}

void dependents_on_grid_trigger(Warp *warp, LaneMask lanes) {
    launch_dependents(warp->launch)->triggers = true;
    block_dependents(warp->block)->triggers_first |= yet_to_wait(warp, lanes) != 0;
}

// One thread may wait for its whole block.
void dependents_on_barrier(Launch *launch, Block *block) {
    (void)launch;
    BlockDependents *own = block_dependents(block);
    if (own->has_wait) {
        memset(own->waited, 0xff, sizeof own->waited);
    }
}

void dependents_on_access(Warp *warp, const Access *access) {
    if (access->direction == ACCESS_LOAD && access->object->kind != OBJECT_SHARED) {
        block_dependents(warp->block)->early_load_bytes +=
            (double)warp->weight * access->bytes * lane_count(yet_to_wait(warp, access->lanes));
    }
}

void dependents_on_bulk_copy(Warp *warp, const BulkCopy *copy) {
    bool is_early = copy->instruction->mode == BULK_LOADS && !copy->is_repeat &&
                    yet_to_wait(warp, lane_bit(copy->lane));
    VECTOR_EACH (move, copy->moves) {
        block_dependents(warp->block)->early_load_bytes += is_early ? move->bytes : 0;
    }
}

// How order is decided. Each block has a clock that ticks at every synchronisation. A barrier
// orders the whole block and a __syncwarp usually the whole warp, so each needs one number:
// whatever has an earlier time has happened. A __syncwarp of some lanes needs a time for each pair
// of them.
//
// Vector clocks come in only when threads use fences, atomics or named barriers. A fence takes a
// snapshot of the thread's past. Its later atomic writes leave that at their address, as a release
// sequence. A thread that reads there has observed the snapshot, and acquires it at its own next
// fence, or at once if the read acquires. Each has a copy for the block and one for the device,
// since a fence of block scope tells other blocks nothing.
#include "warpsim/observers/happens_before.h"

#include <string.h>

#include "warpsim/core/machine/events.h"
#include "warpsim/observers/vector_clock.h"

// Indices into an Ordering's pairs.
enum { FOR_BLOCK, FOR_DEVICE };

// What the atomics on one location pass on to those who read it.
typedef struct {
    VectorClock released[2];
    uint32_t block; // The only one that may use released[FOR_BLOCK].
} ReleaseSequence;

static Ordering *lane_orderings(Warp *warp) {
    if (!warp_clocks(warp)->has_ordering) {
        warp_clocks(warp)->has_ordering = true;
        warp_clocks(warp)->ordering = alloc_resize(warp_clocks(warp)->ordering, WARP_SIZE,
                                                   sizeof *warp_clocks(warp)->ordering);
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            warp_clocks(warp)->ordering[lane] = block_clocks(warp->block)->ordering;
        }
    }
    return warp_clocks(warp)->ordering;
}

static void join_into(Arena *arena, VectorClock *known, VectorClock more) {
    *known = vector_clock_merge(arena, *known, more);
}

// Threads that meet share all of it. PTX asks each to fence for itself, but the hardware does not,
// and "fence, barrier, then one thread sets the flag" is everywhere.
static void join_lanes(Arena *arena, Ordering *into, const Warp *warp, LaneMask lanes) {
    const Ordering *previous = NULL;
    FOR_EACH_LANE (lane, lanes) {
        const Ordering *from = &warp_clocks(warp)->ordering[lane];
        if (previous && memcmp(previous, from, sizeof *from) == 0) {
            continue;
        }
        previous = from;
        join_into(arena, &into->acquired, from->acquired);
        for (int level = FOR_BLOCK; level <= FOR_DEVICE; level++) {
            join_into(arena, &into->observed[level], from->observed[level]);
            join_into(arena, &into->released[level], from->released[level]);
        }
    }
}

// Without that allowance, an atomic passes on only what its own thread has fenced.
static void keep_own_releases(Warp *warp, const Ordering *shared, LaneMask lanes) {
    FOR_EACH_LANE (lane, lanes) {
        Ordering *own = &warp_clocks(warp)->ordering[lane];
        own->acquired = shared->acquired;
        memcpy(own->observed, shared->observed, sizeof own->observed);
    }
}

static void part_after_barrier(Launch *launch, Block *block) {
    Ordering *shared = &block_clocks(block)->ordering;
    bool lends_fences = machine_tolerates(launch->machine, PRACTICE_BORROWED_FENCE);
    if (!lends_fences) {
        memset(shared->released, 0, sizeof shared->released);
    }
    FOR_EACH_WARP(warp, launch, block) {
        warp_clocks(warp)->partly_synced = false;
        warp_clocks(warp)->has_ordering &= !lends_fences;
        keep_own_releases(warp, shared, warp_clocks(warp)->has_ordering ? ALL_LANES : 0);
    }
}

void races_on_barrier(Launch *launch, Block *block) {
    block_clocks(block)->barrier_time = ++block_clocks(block)->clock;
    for (uint32_t i = 0; i < launch->operation->warps_per_block; i++) {
        Warp *warp = &block->warps[i];
        if (warp_clocks(warp)->has_ordering) {
            join_lanes(&launch->arena, &block_clocks(block)->ordering, warp, warp->present);
        }
    }
    part_after_barrier(launch, block);
}

void races_on_grid_barrier(Launch *launch, Block *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        launch_clocks(launch)->grid_barrier_time =
            GREATER(launch_clocks(launch)->grid_barrier_time, block_clocks(blocks[i])->clock + 1);
    }
    for (size_t i = 0; i < count; i++) {
        block_clocks(blocks[i])->clock = launch_clocks(launch)->grid_barrier_time;
    }
    // Asynchronous work and earlier kernels have no time on any block's clock, so what is known of
    // them is pooled.
    VectorClock known = NULL;
    bool pools = launch_clocks(launch)->work.count || launch->operation->starts_early;
    for (size_t i = 0; pools && i < count; i++) {
        join_into(&launch->arena, &known, block_clocks(blocks[i])->ordering.acquired);
    }
    for (size_t i = 0; known && i < count; i++) {
        FOR_EACH_WARP(warp, launch, blocks[i]) {
            happens_before_learn(warp, warp->live, known, false);
        }
    }
}

void happens_before_sync_warp(Warp *warp, LaneMask lanes) {
    uint32_t now = ++block_clocks(warp->block)->clock;
    if (warp_clocks(warp)->has_ordering) {
        Ordering pooled = {0};
        join_lanes(&warp->launch->arena, &pooled, warp, lanes);
        bool lends_fences = machine_tolerates(warp->launch->machine, PRACTICE_BORROWED_FENCE);
        keep_own_releases(warp, &pooled, lanes);
        FOR_EACH_LANE (lane, lends_fences ? lanes : 0) {
            warp_clocks(warp)->ordering[lane] = pooled;
        }
    }
    if (lanes == warp->live) {
        warp_clocks(warp)->synced_at = now;
        warp_clocks(warp)->partly_synced = false;
        return;
    }
    if (!warp_clocks(warp)->partly_synced) {
        warp_clocks(warp)->partly_synced = true;
        free(warp_clocks(warp)->synced_with);
        warp_clocks(warp)->synced_with =
            alloc_zeroed(WARP_SIZE, sizeof *warp_clocks(warp)->synced_with);
    }
    uint32_t pooled[WARP_SIZE] = {0};
    FOR_EACH_LANE (lane, lanes) {
        for (int other = 0; other < WARP_SIZE; other++) {
            pooled[other] = GREATER(pooled[other], warp_clocks(warp)->synced_with[lane][other]);
        }
        pooled[lane] = now;
    }
    FOR_EACH_LANE (lane, lanes) {
        memcpy(warp_clocks(warp)->synced_with[lane], pooled, sizeof pooled);
    }
}

VectorClock happens_before_past(Warp *warp, LaneMask lanes) {
    Arena *arena = &warp->launch->arena;
    Block *block = warp->block;
    uint32_t now = ++block_clocks(block)->clock;
    bool whole = lanes == warp->live;
    VectorClock past = vector_clock_add(arena, NULL, block->first_serial, WHOLE_BLOCK,
                                        block_clocks(block)->barrier_time);
    past = vector_clock_add(arena, past, warp->serial, WHOLE_WARP,
                            whole ? now : warp_clocks(warp)->synced_at);
    FOR_EACH_LANE (lane, whole ? 0 : lanes) {
        past = vector_clock_add(arena, past, warp->serial, lane, now);
        for (unsigned other = 0; warp_clocks(warp)->partly_synced && other < WARP_SIZE; other++) {
            past = vector_clock_add(arena, past, warp->serial, other,
                                    warp_clocks(warp)->synced_with[lane][other]);
        }
    }
    VectorClock previous = NULL;
    FOR_EACH_LANE (lane, lanes) {
        VectorClock acquired = lane_orderings(warp)[lane].acquired;
        join_into(arena, &past, acquired == previous ? NULL : acquired);
        previous = acquired;
    }
    return past;
}

// A child comes after the past of the thread that launches it, and after what its parent came
// after.
void races_on_child(Warp *warp, unsigned lane, Child *child) {
    Arena *lasting = &warp->launch->machine->words;
    SLOT(child, races) = (void *)vector_clock_merge(
        lasting, vector_clock_copy(lasting, happens_before_past(warp, lane_bit(lane))),
        SLOT(warp->launch->operation, races));
}

void races_on_named_arrive(Warp *warp, uint32_t number) {
    VectorClock *released = &block_clocks(warp->block)->named[number];
    happens_before_sync_warp(warp, warp->live);
    join_into(&warp->launch->arena, released, happens_before_past(warp, warp->live));
}

// The lanes have just met, so they all know the same.
static void acquire(Warp *warp, VectorClock released) {
    Ordering *orderings = lane_orderings(warp);
    join_into(&warp->launch->arena, &released, orderings[first_lane(warp->live)].acquired);
    FOR_EACH_LANE (lane, warp->live) {
        orderings[lane].acquired = released;
    }
}

void happens_before_learn(Warp *warp, LaneMask lanes, VectorClock released, bool needs_fence) {
    Ordering *orderings = lane_orderings(warp);
    VectorClock before = NULL, after = released;
    FOR_EACH_LANE (lane, lanes) {
        VectorClock *known =
            needs_fence ? &orderings[lane].observed[FOR_BLOCK] : &orderings[lane].acquired;
        if (*known != before) {
            before = *known;
            after = vector_clock_merge(&warp->launch->arena, before, released);
        }
        *known = after;
    }
}

// Like anything else that a thread has acquired, the wait passes to those that synchronise with it.
void races_on_grid_wait(Warp *warp, LaneMask lanes) {
    const Operation *operation = warp->launch->operation;
    if (operation->starts_early) {
        happens_before_learn(
            warp, lanes,
            vector_clock_add(&warp->launch->arena, NULL, operation->first_serial, GRID_WAIT, 1),
            false);
    }
}

void races_on_named_complete(Launch *launch, Block *block, uint32_t number) {
    (void)launch;
    FOR_EACH_LANE (index, block->named[number].waiting_warps) {
        acquire(&block->warps[index], block_clocks(block)->named[number]);
    }
    block_clocks(block)->named[number] = NULL;
}

void races_on_collective(Warp *warp, const Rendezvous *rendezvous, LaneMask group,
                         LaneMask absent) {
    (void)absent;
    if (rendezvous->instructions[first_lane(group)]->mode == SYNC_WARP) {
        happens_before_sync_warp(warp, group);
    }
}

static int level_of(Scope scope) {
    return scope == SCOPE_BLOCK ? FOR_BLOCK : FOR_DEVICE;
}

void races_on_fence(Warp *warp, LaneMask lanes, Scope scope) {
    Ordering *orderings = lane_orderings(warp), before = {0}, after = {0};
    FOR_EACH_LANE (lane, lanes) {
        // Neighbouring lanes mostly know the same, and then need no merge of their own.
        if (memcmp(&orderings[lane], &before, sizeof before) != 0) {
            before = after = orderings[lane];
            for (int level = FOR_BLOCK; level <= level_of(scope); level++) {
                join_into(&warp->launch->arena, &after.acquired, after.observed[level]);
            }
        }
        orderings[lane] = after;
    }
    VectorClock past = happens_before_past(warp, lanes);
    FOR_EACH_LANE (lane, lanes) {
        for (int level = FOR_BLOCK; level <= level_of(scope); level++) {
            orderings[lane].released[level] = past;
        }
    }
}

static void observe(Warp *warp, const Instruction *instruction, unsigned lane,
                    const ReleaseSequence *found, bool is_ticket) {
    Arena *arena = &warp->launch->arena;
    Ordering *own = &lane_orderings(warp)[lane];
    bool same_block = found->block == warp->block->first_serial;
    for (int level = same_block ? FOR_BLOCK : FOR_DEVICE; level <= FOR_DEVICE; level++) {
        bool acquires =
            (instruction->acquires || is_ticket) && level <= level_of(instruction->scope);
        join_into(arena, acquires ? &own->acquired : &own->observed[level], found->released[level]);
    }
}

void happens_before_atomic(Warp *warp, const Access *access, unsigned lane, unsigned does) {
    bool reads = does & ATOMIC_READS, writes = does & ATOMIC_WRITES;
    Launch *launch = warp->launch;
    const Instruction *instruction = access->instruction;
    const Ordering *own = lane_ordering(warp, lane);
    bool releases = writes && (instruction->releases || own->released[FOR_BLOCK]);
    if (!releases && !launch_clocks(launch)->published.count) {
        return;
    }
    uint64_t location = (uintptr_t)access->object->data + access->offsets[lane];
    ReleaseSequence *found = table_get(&launch_clocks(launch)->published, NULL, location);
    if (found && is_blocks_own(warp, access->object) && found->block != warp->block->first_serial) {
        *found = (ReleaseSequence){0};
    }
    if (found && reads) {
        observe(warp, instruction, lane, found, does & ATOMIC_TAKES_TICKET);
        own = &warp_clocks(warp)->ordering[lane];
    }
    if (!writes || (!found && !releases)) {
        return;
    }
    if (!found) {
        found = arena_take(&launch->arena, 1, sizeof *found);
        table_put(&launch_clocks(launch)->published, NULL, location, found);
    }
    // A read-modify-write continues what others released. A store starts afresh.
    if (!reads) {
        *found = (ReleaseSequence){0};
    } else if (releases && found->block != warp->block->first_serial) {
        found->released[FOR_BLOCK] = NULL;
    }
    if (releases) {
        VectorClock released[2] = {own->released[FOR_BLOCK], own->released[FOR_DEVICE]};
        VectorClock past = instruction->releases ? happens_before_past(warp, lane_bit(lane)) : NULL;
        found->block = warp->block->first_serial;
        for (int level = FOR_BLOCK; level <= FOR_DEVICE; level++) {
            bool reaches = past && level <= level_of(instruction->scope);
            join_into(&launch->arena, &found->released[level], reaches ? past : released[level]);
        }
    }
}

// `operation` is the launch that made the access.
static bool is_known(const Operation *operation, VectorClock known, Epoch epoch, unsigned fenced) {
    uint32_t block =
        epoch.serial - (epoch.serial - operation->first_serial) % operation->warps_per_block;
    return epoch.time < vector_clock_time(known, block, WHOLE_BLOCK | fenced) ||
           epoch.time < vector_clock_time(known, epoch.serial, WHOLE_WARP | fenced) ||
           epoch.time < vector_clock_time(known, epoch.serial, epoch.lane | fenced);
}

bool happens_before_precedes_slowly(const Warp *warp, unsigned lane, Epoch epoch) {
    const Launch *launch = warp->launch;
    const Operation *operation = launch->operation;
    if (epoch.serial < operation->first_serial) {
        const Operation *earlier = timeline_launch_of(&launch->machine->timeline, epoch.serial);
        return clock_covers(launch->view.clock, earlier) ||
               (earlier->track == operation->track &&
                vector_clock_time(lane_ordering(warp, lane)->acquired, operation->first_serial,
                                  GRID_WAIT)) ||
               is_known(earlier, SLOT(operation, races), epoch, 0);
    }
    if (epoch.time < launch_clocks(launch)->grid_barrier_time) {
        return true;
    }
    if (epoch.serial == warp->serial && epoch.time < FIRST_ASYNC_TIME &&
        (epoch.lane == lane || epoch.time < warp_clocks(warp)->synced_at ||
         (warp_clocks(warp)->partly_synced &&
          epoch.time < warp_clocks(warp)->synced_with[lane][epoch.lane]))) {
        return true;
    }
    VectorClock known = lane_ordering(warp, lane)->acquired;
    const AsyncWork *work = epoch_work(launch, epoch);
    return work ? work->count < vector_clock_time(known, work->serial, work->who)
                : known && is_known(operation, known, epoch, 0);
}

bool happens_before_is_fenced(const Warp *warp, unsigned lane, Epoch epoch) {
    return epoch.time < launch_clocks(warp->launch)->grid_barrier_time ||
           is_known(warp->launch->operation, lane_ordering(warp, lane)->acquired, epoch,
                    PROXY_FENCED);
}

// How the race check works. Each object has a history: for each cell and each kind of access, the
// epochs of up to two earlier accesses. An epoch is a thread and a time on its block's clock, as in
// FastTrack. A new access races with an epoch if one of the two writes, they are not atomics in
// each other's scope, and the epoch does not happen before it. happens_before.c decides that, so
// the verdict does not depend on which thread ran first.
//
// Most accesses need no search. A kind whose latest epoch lies before the last barrier, or in a
// finished launch, is settled and skipped. Reads of shared memory wait in a list, and are entered
// by cell only if a write comes before the next barrier.
#include "warpsim/observers/races.h"

#include <string.h>

#include "warpsim/core/machine/events.h"
#include "warpsim/observers/happens_before.h"
#include "warpsim/observers/race_deferred.h"
#include "warpsim/observers/race_parts.h"

enum { MAX_LISTED_READS = 8192, MAX_DENSE_PLANE_BYTES = 256 << 20 };

static uint64_t cell_count(const Object *object) {
    return (object->bytes >> history_of(object)->cell_bits) + 1;
}

static Epoch *new_plane(const Object *object) {
    Epoch *plane = alloc_sparse(object_plane_bytes(object));
    if (object_plane_bytes(object) <= MAX_DENSE_PLANE_BYTES) {
        alloc_prefer_huge_pages(plane, object_plane_bytes(object));
    }
    return plane;
}

// Cells are as large as the smallest access so far, which keeps the history small and exact.
static void fit_cells(Object *object, uint32_t bytes) {
    History *history = history_of(object);
    unsigned bits = (unsigned)__builtin_ctz(bytes), old_bits = history->cell_bits;
    if (history->started && bits >= old_bits) {
        return;
    }
    uint64_t coarse_bytes = object_plane_bytes(object);
    history->started = true;
    history->cell_bits = (uint8_t)bits;
    for (int plane = 0; plane < 2 * ACCESS_KIND_COUNT; plane++) {
        Epoch *coarse = history->planes[plane / 2][plane % 2];
        if (!coarse) {
            continue;
        }
        Epoch *fine = new_plane(object);
        for (uint64_t cell = 0; cell < cell_count(object); cell++) {
            if (coarse[cell >> (old_bits - bits)].serial) {
                fine[cell] = coarse[cell >> (old_bits - bits)];
            }
        }
        alloc_free_sparse(coarse, coarse_bytes);
        history->planes[plane / 2][plane % 2] = fine;
    }
}

// Whether each of two atomics has the other's thread in its scope. A volatile access has no limit.
static bool scopes_meet(const Warp *warp, Scope scope, Epoch epoch) {
    const Launch *launch = warp->launch;
    if (scope == SCOPE_BLOCK || epoch.scope == SCOPE_BLOCK) {
        return distance_to(warp, epoch) <= SAME_BLOCK;
    }
    return launch->machine->settings.devices == 1 || !epoch.serial ||
           (scope != SCOPE_DEVICE && epoch.scope != SCOPE_DEVICE) ||
           timeline_launch_of(&launch->machine->timeline, epoch.serial)->device ==
               launch->operation->device;
}

static void check_plane(Warp *warp, const Access *access, LaneMask lanes, AccessKind kind,
                        const Epoch *plane, AccessKind plane_kind) {
    bool is_shared = is_blocks_own(warp, access->object);
    bool both_atomic = kind >= ATOMIC_READ && plane_kind >= ATOMIC_READ;
    FOR_EACH_LANE (lane, lanes) {
        FOR_EACH_CELL (cell, access->object, access->offsets[lane], access->bytes) {
            Epoch epoch = plane[cell];
            if (both_atomic && scopes_meet(warp, access->instruction->scope, epoch)) {
                continue;
            }
            if (!happens_before_precedes(warp, lane, epoch, is_shared)) {
                (epoch_work(warp->launch, epoch) ? races_report_with_work : races_report)(
                    warp, access, lane, kind_writes(kind), epoch, kind_writes(plane_kind));
                break;
            }
        }
    }
}

static Epoch epoch_of(const Warp *warp, const Access *access, AccessKind kind) {
    bool in_flight = access->agent == AGENT_COPY_ENGINE && kind == PLAIN_WRITE;
    return (Epoch){.serial = warp->serial,
                   .time = in_flight ? IN_FLIGHT : block_clocks(warp->block)->clock,
                   .instruction = access->instruction->id,
                   .scope = access->instruction->scope};
}

// Whether a barrier, or the end of a launch, has come after every access of this kind.
static bool is_settled(const Warp *warp, const Object *object, AccessKind kind) {
    uint32_t settled_before = is_blocks_own(warp, object) ? block_clocks(warp->block)->barrier_time
                                                          : warp->launch->view.horizon;
    return history_of(object)->latest[kind] < GREATER(settled_before, 1U);
}

// A deferred launch is known to have no race, and is run again only for its records.
static bool is_replay(const Warp *warp) {
    return warp->launch->mode == MODE_DRY_RUN;
}

// A replay may find the records of later launches, which would have replaced its own.
static bool is_later(const Warp *warp, Epoch epoch) {
    const Operation *launch = warp->launch->operation;
    return is_replay(warp) &&
           epoch.serial >=
               launch->first_serial + extent_size(launch->geometry.grid) * launch->warps_per_block;
}

// Two records suffice for barriers if they are the unordered pair that lies furthest apart:
// whatever is ordered after both is then ordered after those in between.
static void remember(const Warp *warp, const Access *access, LaneMask lanes, AccessKind kind,
                     Epoch now) {
    Object *object = access->object;
    Epoch **planes = history_of(object)->planes[kind];
    bool is_shared = is_blocks_own(warp, object);
    history_of(object)->latest[kind] =
        GREATER(history_of(object)->latest[kind], is_shared ? now.time : now.serial);
    if (!planes[0]) {
        planes[0] = new_plane(object);
    }
    FOR_EACH_LANE (lane, lanes) {
        FOR_EACH_CELL (cell, object, access->offsets[lane], access->bytes) {
            Epoch *slot = &planes[0][cell];
            if (!happens_before_precedes(warp, lane, *slot, is_shared)) {
                planes[1] = planes[1] ? planes[1] : new_plane(object);
                Epoch *second = &planes[1][cell];
                // If the second is as far from this thread as the first, the two may be neighbours.
                if (distance_to(warp, *second) <= distance_to(warp, *slot) ||
                    happens_before_precedes(warp, lane, *second, is_shared)) {
                    slot = second;
                }
                if (is_later(warp, *slot)) {
                    continue;
                }
            }
            *slot = (Epoch){now.serial, now.time, now.instruction, lane, now.scope};
        }
    }
}

// Of a run of lanes that read the same address, the first and the last stand for the rest.
static LaneMask representative_lanes(const Warp *warp, const Access *access) {
    uint64_t differences = 0;
    for (uint64_t lane = 0; lane + 1 < WARP_SIZE; lane++) {
        differences |= (uint64_t)(access->offsets[lane] != access->offsets[lane + 1]) << lane;
    }
    LaneMask same_as_next = ~(LaneMask)differences & access->lanes & access->lanes >> 1;
    bool lanes_differ = warp_clocks(warp)->partly_synced || warp_clocks(warp)->has_ordering;
    return lanes_differ ? access->lanes : access->lanes & ~(same_as_next & same_as_next << 1);
}

static void drop_settled_reads(const Warp *warp, History *history) {
    if (history->reads.count &&
        history->reads.at[0].time < block_clocks(warp->block)->barrier_time) {
        history->reads.count = 0;
    }
}

VECTORISED static void enter_listed_reads(const Warp *warp, Object *object) {
    drop_settled_reads(warp, history_of(object));
    VECTOR_EACH (read, history_of(object)->reads) {
        Access access = {read->instruction, object, read->lanes, read->bytes};
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            access.offsets[lane] = read->offsets[lane];
        }
        Epoch epoch = epoch_of(read->warp, &access, PLAIN_READ);
        epoch.time = read->time;
        remember(read->warp, &access, representative_lanes(read->warp, &access), PLAIN_READ, epoch);
    }
    history_of(object)->reads.count = 0;
}

static void list_read(Warp *warp, const Access *access) {
    History *history = history_of(access->object);
    drop_settled_reads(warp, history);
    if (history->reads.count == MAX_LISTED_READS) {
        enter_listed_reads(warp, access->object);
    }
    if (history->reads.count == history->reads.capacity) {
        history->reads.capacity = 2 * history->reads.count + 8;
        history->reads.at =
            alloc_resize(history->reads.at, history->reads.capacity, sizeof(ListedRead));
    }
    ListedRead *read = &history->reads.at[history->reads.count++];
    read->warp = warp;
    read->instruction = access->instruction;
    read->time = block_clocks(warp->block)->clock;
    read->bytes = access->bytes;
    read->lanes = access->lanes;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        read->offsets[lane] = (uint32_t)access->offsets[lane];
    }
}

static void check_history(Warp *warp, const Access *access, LaneMask lanes, AccessKind kind,
                          LaneMask unchanged) {
    for (AccessKind other = 0; other < ACCESS_KIND_COUNT && !is_replay(warp); other++) {
        if ((!kind_writes(kind) && !kind_writes(other)) ||
            is_settled(warp, access->object, other)) {
            continue;
        }
        LaneMask exposed = kind == PLAIN_WRITE && kind_writes(other) ? lanes & ~unchanged : lanes;
        for (int slot = 0; slot < 2; slot++) {
            const Epoch *plane = history_of(access->object)->planes[other][slot];
            if (plane) {
                check_plane(warp, access, exposed, kind, plane, other);
            }
        }
    }
}

static bool offsets_rise(const Access *access) {
    uint64_t least = 0;
    FOR_EACH_LANE (lane, access->lanes) {
        if (access->offsets[lane] < least) {
            return false;
        }
        least = access->offsets[lane] + 1;
    }
    return true;
}

// Checks an access against the object's history, and adds it. A plain store of the value that is
// there already does not race with another store, so `unchanged` lists the lanes that do that.
VECTORISED void races_check(Warp *warp, const Access *access, AccessKind kind, LaneMask unchanged) {
    if (!warp->launch->view.sees_all && !is_replay(warp)) {
        races_catch_up(warp->launch->machine, access->object, NULL, kind_writes(kind),
                       warp->launch->view);
        races_check_transfers(warp, access, kind_writes(kind));
    }
    fit_cells(access->object, access->bytes);
    // After a __syncwarp or a fence, what a read supersedes depends on when it is entered.
    if (kind == PLAIN_READ && is_blocks_own(warp, access->object) &&
        block_clocks(warp->block)->clock <=
            block_clocks(warp->block)->barrier_time + !block_clocks(warp->block)->barrier_time) {
        check_history(warp, access, access->lanes, kind, 0);
        list_read(warp, access);
        return;
    }
    if (history_of(access->object)->reads.count) {
        enter_listed_reads(warp, access->object);
    }
    // Lanes of one store have no order among themselves, so each must see the others' records.
    bool goes_by_lane = kind == PLAIN_WRITE && !offsets_rise(access);
    LaneMask left = kind == PLAIN_READ ? representative_lanes(warp, access) : access->lanes;
    for (LaneMask lanes; left; left &= ~lanes) {
        lanes = goes_by_lane ? lane_bit(first_lane(left)) : left;
        check_history(warp, access, lanes, kind, unchanged);
        remember(warp, access, lanes, kind, epoch_of(warp, access, kind));
    }
}

// The lane's read-modify-write takes effect now. If it uses the result, it has seen all the
// atomics on that place so far, and stands for them from here on.
void races_note_update(Warp *warp, const Access *access, unsigned lane) {
    const Instruction *instruction = access->instruction;
    bool reaches_all = instruction->scope != SCOPE_BLOCK || is_blocks_own(warp, access->object);
    if (!instruction->result_is_used || !reaches_all || !warp->launch->view.sees_all) {
        return;
    }
    // Threads that fence, or that count blocks, are handing over. In a list or a histogram a thread
    // is only last by luck, which orders nothing.
    bool has_fenced =
        warp_clocks(warp)->has_ordering || block_clocks(warp->block)->ordering.released[0];
    if (!has_fenced && (access->object->kind == OBJECT_SHARED || lane_count(access->lanes) > 1)) {
        return;
    }
    Epoch **planes = history_of(access->object)->planes[ATOMIC_WRITE];
    Epoch now = epoch_of(warp, access, ATOMIC_WRITE);
    now.lane = lane;
    FOR_EACH_CELL (cell, access->object, access->offsets[lane], access->bytes) {
        planes[0][cell] = now;
        if (planes[1]) {
            planes[1][cell] = (Epoch){0};
        }
    }
}

History *races_prepare(Warp *warp, const Access *access, uint32_t cell_bytes) {
    Object *object = access->object;
    History *history = slot_ensure(&SLOT(object, races), sizeof *history);
    bool writes = access->direction == ACCESS_STORE;
    if (!warp->launch->view.sees_all) {
        races_catch_up(warp->launch->machine, object, NULL, writes, warp->launch->view);
        races_check_transfers(warp, access, writes);
    }
    fit_cells(object, cell_bytes);
    if (history->reads.count) {
        enter_listed_reads(warp, object);
    }
    for (int slot = 0; slot < 2; slot++) {
        Epoch **plane = &history->planes[writes ? PLAIN_WRITE : PLAIN_READ][slot];
        *plane = *plane ? *plane : new_plane(object);
    }
    return history;
}

// The thread has waited for this cp.async, or handed it to an mbarrier. Its write gets a time.
void races_land_copy(Warp *warp, const PendingCopy *copy, uint32_t time) {
    for (int slot = 0; slot < 2; slot++) {
        Epoch *plane = history_of(copy->object)->planes[PLAIN_WRITE][slot];
        FOR_EACH_CELL (cell, copy->object, copy->offset, copy->bytes) {
            if (plane && plane[cell].time == IN_FLIGHT && plane[cell].serial == warp->serial &&
                plane[cell].lane == copy->lane) {
                plane[cell].time = time;
            }
        }
    }
}

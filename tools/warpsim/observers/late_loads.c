// Finds a bulk copy that overwrites shared memory which a load is still reading.
//
// A warp goes on after a load, and waits for it only at the first instruction that uses the value.
// An arrival at an mbarrier does not wait. It orders the load before other threads' stores, but a
// copy writes through the async proxy, and PTX orders two proxies only at a proxy fence. Nearly all
// kernels leave that fence out, and work because they have used their values by then.
//
// So a load is pending until it lands: until the warp uses it or a later load, or comes to a fence
// or a barrier. One that is pending when the warp arrives at an mbarrier, or starts a copy itself,
// is late. A copy overtakes a late load of the same bytes unless the landing, or a proxy fence,
// happens before the copy. That is reported once the value is used, whichever of the two ran first,
// since a value that nothing uses may as well be wrong.
#include "warpsim/core/machine/describe_start.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"
#include "warpsim/observers/happens_before.h"
#include "warpsim/observers/provenance.h"

static SharedLoad *ring_at(LoadRing *ring, uint32_t index) {
    return &ring->at[index % KEPT_LOADS];
}

static SharedLoad *ring_add(LoadRing *ring) {
    ring->first += ring->end - ring->first == KEPT_LOADS;
    return ring_at(ring, ring->end++);
}

// Forgets the oldest loads, as far as they have been judged.
static void ring_trim(LoadRing *ring) {
    while (ring->first != ring->end && !ring_at(ring, ring->first)->step) {
        ring->first++;
    }
}

static void report(Warp *reader, SharedLoad *load) {
    Machine *machine = reader->launch->machine;
    Cause cause = {.kind = FINDING_RACE,
                   .place = load->handed_over_at,
                   .subject = object_subject(load->object)};
    Finding *finding = report_lanes(reader, load->lanes, cause);
    load->step = 0;
    if (!finding) {
        return;
    }
    finding->other = load->place;
    finding->message = describe(
        machine, "this lets a copy refill shared memory that the load on %s may still read",
        describe_place(machine, load->place, cause.place));
    finding->evidence =
        describe(machine, "%s loads %s and uses it only later; the copy of %s on %s overwrites it",
                 report_thread(reader, load->lane),
                 describe_start(machine, load->object, load->offsets[load->lane], load->bytes),
                 describe_thread(machine, load->copy_serial, load->copy_lane),
                 describe_place(machine, load->copy_place, cause.place));
    finding->advice = "A warp waits for a load only when it uses the value, and a bulk copy writes "
                      "by a path of its own, which an mbarrier does not order after the load. Run "
                      "fence.proxy.async after the loads and before this line, or hand the stage "
                      "back only after computing with them.";
}

void late_loads_add(Warp *warp, const Access *access) {
    WarpSources *own = warp_sources(warp);
    SharedLoad *load = ring_add(&own->pending);
    *load = (SharedLoad){.step = own->step,
                         .object = access->object,
                         .lanes = access->lanes,
                         .bytes = access->bytes,
                         .issued_at = block_clocks(warp->block)->clock,
                         .place = report_place(warp->frame, access->instruction)};
    FOR_EACH_LANE (lane, access->lanes) {
        load->offsets[lane] = (uint32_t)access->offsets[lane];
    }
}

void late_loads_land(Warp *warp, uint64_t last_step) {
    LoadRing *pending = &warp_sources(warp)->pending, *late = &warp_sources(warp)->late;
    while (pending->first != pending->end && ring_at(pending, pending->first)->step <= last_step) {
        pending->first++;
    }
    for (uint32_t i = late->first; i != late->end; i++) {
        SharedLoad *load = ring_at(late, i);
        if (load->step <= last_step && !load->landed_at) {
            load->landed_at = block_clocks(warp->block)->clock;
        }
    }
}

void late_loads_use(Warp *warp, uint64_t step) {
    LoadRing *late = &warp_sources(warp)->late;
    late_loads_land(warp, step);
    for (uint32_t i = late->first; i != late->end; i++) {
        SharedLoad *load = ring_at(late, i);
        load->is_used |= load->step == step;
        if (load->step == step && load->is_overtaken) {
            report(warp, load);
        }
    }
}

static void hand_over(Warp *warp, const Instruction *instruction) {
    WarpSources *own = warp_sources(warp);
    for (; own->pending.first != own->pending.end; own->pending.first++) {
        SharedLoad *load = ring_add(&own->late);
        *load = *ring_at(&own->pending, own->pending.first);
        load->handed_over_at = report_place(warp->frame, instruction);
    }
}

void provenance_on_mbarrier_arrive(Warp *warp, const Instruction *instruction, LaneMask lanes,
                                   Mbarrier *barrier) {
    (void)lanes;
    (void)barrier;
    hand_over(warp, instruction);
}

// The first lane whose bytes the copy writes, if any. All its moves lie from `start` to `end`.
static LaneMask overwritten_lane(const SharedLoad *load, const BulkCopy *copy, uint64_t start,
                                 uint64_t end) {
    FOR_EACH_LANE (lane, load->lanes) {
        uint64_t offset = load->offsets[lane];
        for (size_t i = 0; offset < end && start < offset + load->bytes && i < copy->moves.count;
             i++) {
            const Move *move = &copy->moves.at[i];
            if (offset < move->to + move->bytes && move->to < offset + load->bytes) {
                return lane_bit(lane);
            }
        }
    }
    return 0;
}

// A load that does not even start before the copy is an ordinary race, which races.c reports.
static bool overtakes(const Warp *warp, const BulkCopy *copy, const Warp *reader,
                      const SharedLoad *load) {
    bool is_own = is_blocks_own(warp, load->object);
    Epoch issue = {.serial = reader->serial, .time = load->issued_at, .lane = load->lane};
    if (!happens_before_precedes(warp, copy->lane, issue, is_own) ||
        happens_before_is_fenced(warp, copy->lane, issue)) {
        return false;
    }
    // The whole warp waits for a value, so any lane may pass on the news.
    FOR_EACH_LANE (lane, load->landed_at ? reader->present : 0) {
        Epoch landing = {.serial = reader->serial, .time = load->landed_at, .lane = lane};
        if (happens_before_precedes(warp, copy->lane, landing, is_own)) {
            return false;
        }
    }
    return true;
}

static void judge(Warp *warp, const BulkCopy *copy, Warp *reader, SharedLoad *load) {
    if (!overtakes(warp, copy, reader, load)) {
        load->step = 0;
        return;
    }
    load->is_overtaken = true;
    load->copy_place = report_place(warp->frame, copy->instruction);
    load->copy_serial = warp->serial;
    load->copy_lane = copy->lane;
    if (load->is_used) {
        report(reader, load);
    }
}

void provenance_on_bulk_copy(Warp *warp, const BulkCopy *copy) {
    if (!copy->barrier) {
        return;
    }
    hand_over(warp, copy->instruction);
    uint64_t start = UINT64_MAX, end = 0;
    VECTOR_EACH (move, copy->moves) {
        start = LESSER(start, move->to);
        end = GREATER(end, move->to + move->bytes);
    }
    FOR_EACH_WARP(reader, warp->launch, copy->barrier->location.block) {
        LoadRing *late = &warp_sources(reader)->late;
        for (uint32_t i = late->first; i != late->end; i++) {
            SharedLoad *load = ring_at(late, i);
            bool is_open = load->step && !load->is_overtaken && load->object == copy->to;
            LaneMask lanes = is_open ? overwritten_lane(load, copy, start, end) : 0;
            if (lanes) {
                load->lane = first_lane(lanes);
                judge(warp, copy, reader, load);
            }
        }
        ring_trim(late);
    }
}

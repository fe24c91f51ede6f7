// Warns of a block that ends while a bulk store may still read its shared memory, which then goes
// to another block. Only the thread that started a store can wait for it.
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"

// Each lane's last store.
typedef struct {
    LaneMask reading;
    uint32_t groups[WARP_SIZE];
    Place places[WARP_SIZE];
} LastStores;

bool bulk_stores_wants(const Launch *launch) {
    return launch->mode == MODE_CHECK && function_needs(launch->kernel).is_asynchronous;
}

void bulk_stores_on_block_start(Launch *launch, Block *block) {
    FOR_EACH_WARP(warp, launch, block) {
        slot_reset(launch, &SLOT(warp, bulk_stores), sizeof(LastStores));
    }
}

void bulk_stores_on_bulk_copy(Warp *warp, const BulkCopy *copy) {
    LastStores *last = SLOT(warp, bulk_stores);
    if (copy->instruction->mode == BULK_STORES && copy->moves.count) {
        last->reading |= lane_bit(copy->lane);
        last->groups[copy->lane] = warp->notes.bulk_groups[copy->lane];
        last->places[copy->lane] = report_place(warp->frame, copy->instruction);
    }
}

void bulk_stores_on_bulk_wait(Warp *warp, LaneMask lanes, uint32_t pending, bool only_reads) {
    (void)only_reads;
    LastStores *last = SLOT(warp, bulk_stores);
    FOR_EACH_LANE (lane, lanes) {
        if ((uint64_t)last->groups[lane] + pending < warp->notes.bulk_groups[lane]) {
            last->reading &= ~lane_bit(lane);
        }
    }
}

static void report(Warp *warp, unsigned lane) {
    const LastStores *last = SLOT(warp, bulk_stores);
    Cause cause = {.kind = FINDING_RACE, .place = last->places[lane], .is_hazard = true};
    Finding *finding = report_lanes(warp, lane_bit(lane), cause);
    if (finding) {
        bool is_committed = last->groups[lane] < warp->notes.bulk_groups[lane];
        finding->message = "the block ends while this copy may still read its shared memory";
        finding->evidence =
            describe(warp->launch->machine, "%s starts it, and never %s", report_thread(warp, lane),
                     is_committed ? "waits for its bulk group" : "commits it to a bulk group");
        finding->advice = "Another block may then be given that memory. Have the thread run "
                          "cp.async.bulk.commit_group and cp.async.bulk.wait_group.read 0 before "
                          "it returns.";
    }
}

void bulk_stores_on_block_end(Launch *launch, Block *block) {
    FOR_EACH_WARP(warp, launch, block) {
        const LastStores *last = SLOT(warp, bulk_stores);
        FOR_EACH_LANE (lane, launch->stopped ? 0 : last->reading) {
            report(warp, lane);
        }
    }
}

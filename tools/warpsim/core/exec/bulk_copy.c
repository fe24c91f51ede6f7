// cp.async.bulk, with or without a tensor map, and the groups and the fence that go with it.
#include <inttypes.h>

#include "warpsim/core/exec/handlers.h"
#include "warpsim/core/exec/mbarrier.h"
#include "warpsim/core/exec/polling.h"
#include "warpsim/core/exec/tensor_box.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"

enum { BOX_ALIGNMENT = 128 };

// Repeated, these are a NaN in every floating type.
static const uint8_t NAN_BYTES[] = {0xf7, 0x7f};

// The two ends of a copy, and what it does between them.
typedef struct {
    Location from, to;
    BulkCopy copy;
    bool fills_with_nan;
} Plan;

static uint64_t input(Issuer issuer, BulkInput index) {
    return lane_input(issuer.warp, issuer.instruction, index, issuer.lane);
}

static bool plan_run(Issuer issuer, Plan *plan) {
    BulkMode mode = issuer.instruction->mode;
    uint32_t bytes = (uint32_t)input(issuer, BULK_SIZE);
    if (bytes % CHUNK_BYTES) {
        Finding *finding = issuer_report(issuer, FINDING_MISALIGNED);
        if (finding) {
            finding->message =
                describe(issuer.warp->launch->machine,
                         "a bulk copy moves a multiple of 16 bytes, and not %" PRIu32, bytes);
        }
        return false;
    }
    if (!location_find(issuer, input(issuer, BULK_FROM),
                       mode == BULK_LOADS ? SPACE_GLOBAL : SPACE_SHARED, false, &plan->from) ||
        !location_find(issuer, input(issuer, BULK_TO),
                       mode == BULK_STORES ? SPACE_GLOBAL : SPACE_SHARED, true, &plan->to)) {
        return false;
    }
    if (bytes) {
        VECTOR_PUSH(plan->copy.moves, {plan->from.offset, plan->to.offset, bytes});
    }
    return location_is_aligned(issuer, plan->from, CHUNK_BYTES, "a bulk copy's source") &&
           location_is_aligned(issuer, plan->to, CHUNK_BYTES, "a bulk copy's destination");
}

static bool plan_box(Issuer issuer, Plan *plan) {
    bool stores = issuer.instruction->mode == BULK_STORES;
    Location *global = stores ? &plan->to : &plan->from, *shared = stores ? &plan->from : &plan->to;
    unsigned rank = issuer.instruction->target;
    int32_t corner[MAX_TENSOR_RANK] = {0};
    for (unsigned i = 0; i < rank; i++) {
        corner[i] = (int32_t)input(issuer, BULK_SIZE + i);
    }
    TensorMap map;
    if (!tensor_box_read_map(issuer, input(issuer, stores ? BULK_TO : BULK_FROM), rank, &map)) {
        return false;
    }
    plan->fills_with_nan = map.fills_with_nan;
    return location_find(issuer, map.address, SPACE_GLOBAL, stores, global) &&
           location_find(issuer, input(issuer, stores ? BULK_FROM : BULK_TO), SPACE_SHARED, !stores,
                         shared) &&
           location_is_aligned(issuer, *shared, BOX_ALIGNMENT, "a box in shared memory") &&
           tensor_box_list_moves(issuer, &map, corner, global->offset, shared->offset, stores,
                                 &plan->copy);
}

static bool is_in_bounds(Issuer issuer, const Plan *plan) {
    VECTOR_EACH (move, plan->copy.moves) {
        if ((move->from != NO_SOURCE &&
             !location_holds(issuer, plan->from.object, move->from, move->bytes, false)) ||
            !location_holds(issuer, plan->to.object, move->to, move->bytes, true)) {
            return false;
        }
    }
    return true;
}

// A dry run saves whole pages, so it names each of them once.
static void save_pages(Launch *launch, Object *object, const Move *move) {
    for (uint64_t page = move->to / SAVED_PAGE_BYTES;
         page * SAVED_PAGE_BYTES < move->to + move->bytes; page++) {
        memory_save(&launch->machine->memory, object, page * SAVED_PAGE_BYTES);
    }
}

static void deliver(Warp *warp, Plan *plan) {
    Launch *launch = warp->launch;
    BulkCopy *copy = &plan->copy;
    copy->from = plan->from.object;
    copy->to = plan->to.object;
    uint64_t bytes = 0;
    VECTOR_EACH (move, copy->moves) {
        if (launch->mode == MODE_DRY_RUN && !plan->to.block) {
            save_pages(launch, copy->to, move);
        }
        if (move->from == NO_SOURCE) {
            for (uint64_t i = 0; i < move->bytes; i++) {
                copy->to->data[move->to + i] = plan->fills_with_nan ? NAN_BYTES[i % 2] : 0;
            }
        } else {
            memmove(copy->to->data + move->to, copy->from->data + move->from, move->bytes);
        }
        bytes += move->bytes;
    }
    launch->steps += bytes / CHUNK_BYTES;
    emit_bulk_copy(warp, copy);
    if (copy->barrier) {
        mbarrier_land(launch, copy->barrier, bytes);
    }
    polling_note_progress(launch);
}

static void deliver_to_barrier(Issuer issuer, Plan *plan, Location barrier) {
    if (barrier.block != plan->to.block) {
        Finding *finding = issuer_report(issuer, FINDING_BARRIER);
        if (finding) {
            finding->message = "this copy's mbarrier is not in the block that it copies to";
        }
    } else if ((plan->copy.barrier = mbarrier_at(issuer, barrier))) {
        deliver(issuer.warp, plan);
    }
}

static void issue(Issuer issuer, Plan *plan) {
    const Instruction *instruction = issuer.instruction;
    if (!(instruction->target ? plan_box(issuer, plan) : plan_run(issuer, plan)) ||
        !is_in_bounds(issuer, plan)) {
        return;
    }
    if (instruction->mode == BULK_STORES) {
        deliver(issuer.warp, plan);
        return;
    }
    Location barrier;
    if (!location_find(issuer, input(issuer, BULK_BARRIER), SPACE_SHARED, true, &barrier)) {
        return;
    }
    if (instruction->in[BULK_RANKS] == NO_OPERAND) {
        deliver_to_barrier(issuer, plan, barrier);
        return;
    }
    FOR_EACH_LANE (rank, (uint16_t)input(issuer, BULK_RANKS)) {
        if (!location_in_block(issuer, rank, &plan->to) ||
            !location_in_block(issuer, rank, &barrier)) {
            return;
        }
        deliver_to_barrier(issuer, plan, barrier);
        plan->copy.is_repeat = true;
    }
}

void run_bulk_copy(Warp *warp, const Instruction *instruction, LaneMask active) {
    FOR_EACH_LANE (lane, marks_use_inputs(warp, instruction, active)) {
        Plan plan = {.copy = {.instruction = instruction, .lane = lane}};
        issue((Issuer){warp, instruction, lane}, &plan);
        free(plan.copy.moves.at);
    }
}

void run_bulk_commit(Warp *warp, const Instruction *instruction, LaneMask active) {
    (void)instruction;
    FOR_EACH_LANE (lane, active) {
        warp->notes.bulk_groups[lane]++;
    }
}

void run_bulk_wait(Warp *warp, const Instruction *instruction, LaneMask active) {
    emit_bulk_wait(warp, active, instruction->target, instruction->mode);
}

void run_proxy_fence(Warp *warp, const Instruction *instruction, LaneMask active) {
    (void)instruction;
    emit_proxy_fence(warp, active);
}

#include "warpsim/core/exec/whole_warp.h"

#include "warpsim/core/exec/handlers.h"
#include "warpsim/core/exec/paths.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"

static void (*const RUN[OPCODE_COUNT])(Warp *, const Instruction *) = {
    [OP_MULTIPLY_MATRIX] = matrix_multiply,   [OP_LOAD_MATRIX] = matrix_load,
    [OP_TRANSPOSE_MATRIX] = matrix_transpose, [OP_LOCATE_TILE] = tile_locate,
    [OP_GATHER_ROWS] = matrix_gather,         [OP_WARPGROUP] = warpgroup_run,
};

// An instruction in a function is a different one for each call of that function.
static bool wait_together(const Path *a, const Path *b) {
    if (a->state != b->state || path_instruction(a) != path_instruction(b)) {
        return false;
    }
    const Frame *x = a->frame, *y = b->frame;
    while (x != y && x->caller && y->caller && x->return_to == y->return_to &&
           x->caller->function == y->caller->function) {
        x = x->caller;
        y = y->caller;
    }
    return x == y;
}

static LaneMask lanes_with(const Warp *warp, const Path *waiting) {
    LaneMask lanes = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        lanes |= wait_together(path, waiting) ? path->lanes : 0;
    }
    return lanes;
}

static void copy_lanes(Warp *warp, Frame *to, const Frame *from, const Operand *operands,
                       unsigned count, LaneMask lanes) {
    for (unsigned i = 0; i < count; i++) {
        Operand operand = operands[i];
        if (operand <= 0) {
            continue;
        }
        FOR_EACH_LANE (lane, lanes) {
            to->registers[operand].lane[lane] = from->registers[operand].lane[lane];
        }
        LaneMask marked = from->marked[operand] & lanes;
        to->marked[operand] &= ~lanes | marked;
        if (marked) {
            emit_register_copy(warp, to, from, operand, marked);
        }
    }
}

// Lanes that have come by different ways may have frames of their own. They borrow the last one's.
static void run_for_all_paths(Warp *warp, const Instruction *instruction) {
    const Path *end = warp->paths + warp->path_count;
    for (const Path *path = warp->paths; path < end; path++) {
        copy_lanes(warp, warp->frame, path->frame, instruction->in, instruction->input_count,
                   path->lanes);
    }
    RUN[instruction->opcode](warp, instruction);
    for (const Path *path = warp->paths; path < end; path++) {
        copy_lanes(warp, path->frame, warp->frame, instruction->out, instruction->output_count,
                   path->lanes);
    }
    paths_wake(warp, ALL_LANES);
}

void run_whole_warp(Warp *warp, const Instruction *instruction, LaneMask active) {
    if (active == ALL_LANES) {
        RUN[instruction->opcode](warp, instruction);
        return;
    }
    warp->path->state = PATH_AT_MATRIX;
    warp->interrupted = true;
    if (lanes_with(warp, warp->path) == ALL_LANES) {
        run_for_all_paths(warp, instruction);
    }
}

static void report_missing_lanes(Warp *warp, const Path *path) {
    Machine *machine = warp->launch->machine;
    LaneMask lanes = lanes_with(warp, path);
    unsigned absent = first_lane(~lanes);
    warp->frame = path->frame;
    Finding *finding = report_and_stop(warp, path_instruction(path), lanes, FINDING_BARRIER);
    if (!finding) {
        return;
    }
    const Instruction *instruction = path_instruction(path);
    bool is_for_warpgroup = instruction->opcode == OP_WARPGROUP;
    bool sets_registers = is_for_warpgroup && instruction->mode == WARPGROUP_SETS_REGISTERS;
    finding->message =
        describe(machine, "only %u of the warp's 32 lanes reach this %s", lane_count(lanes),
                 sets_registers ? "setmaxnreg" : "matrix operation");
    bool exists = warp->present & lane_bit(absent);
    finding->evidence =
        describe(machine, "%s is here, but %s %s", report_thread(warp, first_lane(lanes)),
                 exists ? report_thread(warp, absent) : "the block",
                 !exists                         ? "ends within its warp"
                 : warp->live & lane_bit(absent) ? "goes elsewhere"
                                                 : "has finished");
    finding->advice =
        sets_registers ? "Registers belong to whole warps, so all 128 threads of the warpgroup "
                         "must run it. Do so before you pick out one thread."
        : is_for_warpgroup
            ? "All 128 threads of a warpgroup must run each wgmma, and its fence, commit and wait. "
              "Branch only on values that they all share."
            : "Each lane holds a part of the matrices, so all 32 must run it together. "
              "Branch only on values that the whole warp shares, and give the block a "
              "multiple of 32 threads.";
}

bool whole_warp_is_stuck(Warp *warp) {
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path->state == PATH_AT_MATRIX) {
            report_missing_lanes(warp, path);
            return true;
        }
    }
    return false;
}

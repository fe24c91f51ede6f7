#include "warpsim/core/exec/warp.h"

#include "warpsim/core/exec/collective.h"
#include "warpsim/core/exec/handlers.h"
#include "warpsim/core/exec/livelock.h"
#include "warpsim/core/exec/named_barrier.h"
#include "warpsim/core/exec/paths.h"
#include "warpsim/core/exec/shortcut.h"
#include "warpsim/core/exec/whole_warp.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"

enum { TURN_STEPS = 50000, STEPS_BETWEEN_PAUSES = 32 };

// After this many, a path is taken to be waiting for lanes that are waiting for it.
enum { PATIENCE_POLLS = 4, PATIENCE_TURNS = 40 };

static void run_branch(Warp *warp, const Instruction *branch, LaneMask taken) {
    Path *path = warp->path;
    if (branch->target < path->next) {
        livelock_note(warp, branch, taken);
        const Launch *launch = warp->launch;
        if (launch->is_timed && launch->steps - warp->paused_at > STEPS_BETWEEN_PAUSES &&
            launch->operation->warps_per_block > 1 && !warp->yielded) {
            warp->is_paused = warp->yielded = warp->interrupted = true;
        }
    }
    if (taken == path->lanes) {
        path->next = branch->target;
        return;
    }

    paths_diverge(warp, taken, branch->target, branch->join,
                  branch->joins_at_return && path->frame->is_last);
}

static void run_unsupported(Warp *warp, const Instruction *instruction, LaneMask active) {
    (void)active;
    report_unsupported(warp, instruction, instruction->text);
}

static void run_overrun(Warp *warp, const Instruction *instruction, LaneMask active) {
    Machine *machine = warp->launch->machine;
    const FrameObject *array = &warp->frame->function->objects.at[instruction->target];
    Finding *finding = report_lanes(
        warp, active, (Cause){.kind = FINDING_OUT_OF_BOUNDS, .place = instruction->place});
    if (finding) {
        finding->message = describe(machine, "the index %lld is outside %s",
                                    (long long)instruction->offset, array->name);
        finding->evidence =
            describe(machine, "%s uses it", report_thread(warp, first_lane(active)));
    }
}

// The kernel before has run already, and the next has not begun. Observers judge what was promised.
static void run_grid_dependency(Warp *warp, const Instruction *instruction, LaneMask active) {
    if (instruction->mode) {
        emit_grid_wait(warp, active);
    } else {
        emit_grid_trigger(warp, active);
    }
}

// clang passes any inline PTX, where ptxas would refuse what the chosen GPU lacks.
static void run_if_capable(Warp *warp, const Instruction *instruction, LaneMask active) {
    static Handler *const RUN[OPCODE_COUNT] = {
        [OP_MULTIPLY_MATRIX] = run_whole_warp,  [OP_GATHER_ROWS] = run_whole_warp,
        [OP_WARPGROUP] = run_whole_warp,        [OP_AWAIT_WARPGROUP] = run_await_warpgroup,
        [OP_MBARRIER] = run_mbarrier,           [OP_BULK_COPY] = run_bulk_copy,
        [OP_BULK_COMMIT] = run_bulk_commit,     [OP_BULK_WAIT] = run_bulk_wait,
        [OP_PROXY_FENCE] = run_proxy_fence,     [OP_CLUSTER_BARRIER] = run_cluster_barrier,
        [OP_CLUSTER_VALUE] = run_cluster_value, [OP_GRID_DEPENDENCY] = run_grid_dependency,
    };
    Machine *machine = warp->launch->machine;
    uint32_t has = machine->settings.capability, needs = instruction->capability;
    bool is_for_one_chip = instruction->opcode == OP_WARPGROUP;
    if (is_for_one_chip ? has == needs : has >= needs) {
        RUN[instruction->opcode](warp, instruction, active);
    } else {
        report_unsupported(warp, instruction,
                           describe(machine, "%s on sm_%u, which lacks it; use -arch=sm_%u%s",
                                    instruction->mnemonic, has, needs, is_for_one_chip ? "a" : ""));
    }
}

// `moves_path` marks those that work on a whole path, so that a guard has to split it first.
// `has_effect` marks those after which the thread may load something new.
static const struct {
    Handler *run;
    bool moves_path, has_effect;
} OPCODES[OPCODE_COUNT] = {
    [OP_UNSUPPORTED] = {run_unsupported},
    [OP_OVERRUN] = {run_overrun},
    [OP_ALU] = {run_alu},
    [OP_MOVE] = {run_move},
    [OP_READ_VARIABLE] = {run_read_variable},
    [OP_PACK] = {run_pack},
    [OP_UNPACK] = {run_unpack},
    [OP_SPECIAL] = {run_special},
    [OP_LOCAL_ADDRESS] = {run_local_address},
    [OP_WIDEN_SHARED] = {run_widen_shared},
    [OP_IS_SPACE] = {run_is_space},
    [OP_LOAD] = {run_load},
    [OP_STORE] = {run_store, .has_effect = true},
    [OP_LOAD_FRAME] = {run_load_frame},
    [OP_STORE_FRAME] = {run_store_frame, .has_effect = true},
    [OP_LOAD_PARAMETER] = {run_load_parameter},
    [OP_ATOMIC] = {run_atomic, .has_effect = true},
    [OP_FENCE] = {run_fence},
    [OP_GRID_DEPENDENCY] = {run_if_capable},
    [OP_FETCH_TEXTURE] = {run_fetch_texture},
    [OP_LOCATE_TEXEL] = {run_locate_texel},
    [OP_COPY_ASYNC] = {run_copy_async, .has_effect = true},
    [OP_COPY_COMMIT] = {run_copy_commit},
    [OP_COPY_WAIT] = {run_copy_wait},
    [OP_BRANCH] = {run_branch},
    [OP_CALL] = {run_call, true, true},
    [OP_RETURN] = {run_return, true},
    [OP_EXIT] = {run_exit, true},
    [OP_TRAP] = {run_trap},
    [OP_BARRIER] = {run_barrier, true, true},
    [OP_COLLECTIVE] = {run_collective, true, true},
    [OP_BUILTIN] = {run_builtin},
    [OP_NAMED_BARRIER] = {run_named_barrier, true, true},
    [OP_MULTIPLY_MATRIX] = {run_if_capable, true},
    [OP_LOAD_MATRIX] = {run_whole_warp, true},
    [OP_TRANSPOSE_MATRIX] = {run_whole_warp, true},
    [OP_LOCATE_TILE] = {run_whole_warp, true},
    [OP_GATHER_ROWS] = {run_if_capable, true},
    [OP_WARPGROUP] = {run_if_capable, true},
    [OP_AWAIT_WARPGROUP] = {run_if_capable, true},
    [OP_MBARRIER] = {run_if_capable, .has_effect = true},
    [OP_BULK_COPY] = {run_if_capable, .has_effect = true},
    [OP_BULK_COMMIT] = {run_if_capable},
    [OP_BULK_WAIT] = {run_if_capable},
    [OP_PROXY_FENCE] = {run_if_capable},
    [OP_CLUSTER_BARRIER] = {run_if_capable, true, true},
    [OP_CLUSTER_VALUE] = {run_if_capable},
    [OP_NARROW_SHARED] = {run_narrow_shared},
};

static LaneMask guarded_lanes(Warp *warp, const Instruction *instruction) {
    Path *path = warp->path;
    marks_use(warp, instruction, instruction->guard, 1, path->lanes, USE_AS_BRANCH);
    LaneMask holds = lanes_where(frame_operand(path->frame, instruction->guard));
    LaneMask active = path->lanes & (instruction->guard_negated ? ~holds : holds);
    if (warp->launch->is_sampled && instruction->opcode == OP_BRANCH) {
        active = shortcut_steer(warp, instruction, active);
    }
    emit_branch(warp, instruction, path->lanes, active);
    if (active && active != path->lanes && OPCODES[instruction->opcode].moves_path) {
        paths_diverge(warp, active, path->next - 1, path->next, false);
        return 0;
    }
    return active;
}

VECTORISED static void run_path(Warp *warp, Path *path) {
    Launch *launch = warp->launch;
    const Instruction *code = path->frame->function->code.at;
    uint32_t join = path->join && path->join->frame == path->frame ? path->join->at : UINT32_MAX;
    warp->path = path;
    warp->frame = path->frame;
    for (warp->interrupted = false; !warp->interrupted; launch->steps++) {
        if (path->next == join) {
            paths_arrive(warp);
            return;
        }
        const Instruction *instruction = &code[path->next++];
        emit_instruction(warp, instruction, path->lanes);
        LaneMask active = instruction->guard ? guarded_lanes(warp, instruction) : path->lanes;
        if (active) {
            warp->notes.effects += OPCODES[instruction->opcode].has_effect;
            OPCODES[instruction->opcode].run(warp, instruction, active);
        }
    }
}

static Path *ready_path(Warp *warp) {
    for (uint32_t i = 0; i < warp->path_count; i++) {
        uint32_t index = (warp->turn + i) % warp->path_count;
        if (warp->paths[index].state == PATH_READY) {
            warp->turn = index;
            return &warp->paths[index];
        }
    }
    return NULL;
}

static bool waits_at_collective(const Warp *warp) {
    for (uint32_t i = 0; i < warp->path_count; i++) {
        if (warp->paths[i].state == PATH_AT_COLLECTIVE) {
            return true;
        }
    }
    return false;
}

// No path is ready. The lanes that the others wait for may have exited, or be held at a join.
static bool unblock(Warp *warp) {
    bool at_return, at_collective = waits_at_collective(warp);
    if (at_collective) {
        collectives_complete(warp, false);
        if (ready_path(warp)) {
            return true;
        }
    }
    if (whole_warp_is_stuck(warp) || named_barrier_arrive(warp)) {
        return true;
    }
    LaneMask released = paths_release(warp, &at_return);
    if (released && at_collective && !at_return) {
        warp->notes.bypassed |= released;
    } else if (!released && at_collective) {
        collectives_complete(warp, true);
    }
    return released || at_collective;
}

void warp_run(Warp *warp) {
    if (warp->notes.backoff_turns && !warp->launch->is_idle) {
        warp->notes.backoff_turns--;
        return;
    }
    warp->turn_ends =
        warp->launch->steps + (warp->is_paused ? warp->turn_ends - warp->paused_at : TURN_STEPS);
    warp->paused_at = warp->launch->steps;
    warp->is_paused = false;
    for (warp->yielded = false; !warp->yielded && !warp->launch->stopped;) {
        Path *path = ready_path(warp);
        if (path) {
            run_path(warp, path);
        } else if (!unblock(warp)) {
            return;
        }
    }
    if (warp->is_paused) {
        warp->paused_at = LESSER(warp->launch->steps, warp->turn_ends);
        return;
    }
    warp->turn++;
    if (warp->notes.repeated_polls >= PATIENCE_POLLS || warp->notes.long_turns >= PATIENCE_TURNS) {
        bool at_return;
        paths_release(warp, &at_return);
        warp->notes.repeated_polls = warp->notes.long_turns = 0;
    }
}

// Finds bytes that one launch both writes and reads with __ldg, whose cache does not see writes. It
// asks the race check's history. To read them after the write is an error. To write them after
// the read is undefined too but mostly works, and gets a warning. Textures and surfaces are read
// through that cache too, but may be written after the read.
//
// A launch that starts early also runs while those before it write, even if it waits before it
// reads: nothing ties a load of data that is said not to change to its place after the wait.
#include "warpsim/observers/read_only.h"

#include "warpsim/core/machine/report.h"
#include "warpsim/observers/race_parts.h"

bool read_only_wants(const Launch *launch) {
    return launch->mode == MODE_CHECK;
}

static void report(Warp *warp, const Access *access, unsigned lane, Epoch earlier) {
    Machine *machine = warp->launch->machine;
    bool writes = access->direction != ACCESS_LOAD;
    bool is_texel = access->instruction->risk == RISK_TEXTURE_CACHE;
    bool is_surface = is_texel && access->instruction->opcode == OP_LOAD;
    const char *reader = is_surface ? "surface read" : is_texel ? "texture fetch" : "__ldg";
    Cause cause = {.kind = FINDING_API_MISUSE,
                   .place = report_place(warp->frame, access->instruction),
                   .subject = object_subject(access->object),
                   .is_hazard = writes || is_surface};
    Finding *finding = report_lanes(warp, lane_bit(lane), cause);
    if (!finding) {
        return;
    }
    finding->other = machine->checked.instructions.at[earlier.instruction]->place;
    finding->message = describe(machine,
                                writes ? "this writes what the same launch has read with %s, on %s"
                                       : "this %s reads what the same launch has written, on %s",
                                reader, describe_place(machine, finding->other, cause.place));
    finding->evidence = describe(
        machine, "%s %s %s, after %s", report_thread(warp, lane), writes ? "writes" : "reads",
        describe_part(machine, access->object, (int64_t)access->offsets[lane], access->bytes),
        describe_thread(machine, earlier.serial, earlier.lane));
    finding->advice =
        is_texel ? "The texture cache need not see a launch's own writes, even after a barrier. "
                   "Write to other memory, or read in the next launch."
                 : "__ldg promises that the data does not change while the kernel runs, and may "
                   "return the old "
                   "value even after a barrier. Use a plain load.";
}

static void search(Warp *warp, const Access *access, AccessKind kind) {
    const History *history = history_of(access->object);
    const Launch *launch = warp->launch;
    const Epoch *plane = history->planes[kind][0];
    if (!plane || history->latest[kind] < launch->operation->first_serial) {
        return;
    }
    FOR_EACH_LANE (lane, access->lanes) {
        FOR_EACH_CELL (cell, access->object, access->offsets[lane], access->bytes) {
            Epoch epoch = plane[cell];
            if (epoch.serial >= launch->operation->first_serial &&
                (kind_writes(kind) ||
                 launch->program->instructions.at[epoch.instruction]->risk == RISK_READ_ONLY)) {
                report(warp, access, lane, epoch);
            }
        }
    }
}

static void report_overlap(Warp *warp, const Access *access, unsigned lane, Epoch write,
                           const char *promise, bool is_hazard) {
    Machine *machine = warp->launch->machine;
    Cause cause = {.kind = FINDING_RACE,
                   .place = report_place(warp->frame, access->instruction),
                   .is_hazard = is_hazard};
    Finding *finding = report_lanes(warp, lane_bit(lane), cause);
    if (!finding) {
        return;
    }
    finding->other = machine->checked.instructions.at[write.instruction]->place;
    finding->message =
        describe(machine, "%s lets this read move above the wait for the write on %s", promise,
                 describe_place(machine, finding->other, cause.place));
    finding->evidence = describe(
        machine, "%s reads %s, which %s writes", report_thread(warp, lane),
        describe_part(machine, access->object, (int64_t)access->offsets[lane], access->bytes),
        describe_thread(machine, write.serial, write.lane));
    finding->detail =
        describe(machine, "This kernel may start before %s has ended.",
                 describe_operation(machine, timeline_launch_of(&machine->timeline, write.serial),
                                    cause.place));
    finding->advice = describe(
        machine,
        "%s promises that nothing else writes the data while this kernel runs, so the compiler may "
        "load it before cudaGridDependencySynchronize(). Use a plain load, through a plain "
        "pointer.",
        promise);
}

// A write that does not precede the read at all is the race check's to report.
static bool is_only_waited_for(const Warp *warp, unsigned lane, Epoch write) {
    const Launch *launch = warp->launch;
    return write.serial && write.serial >= launch->view.horizon &&
           distance_to(warp, write) == OTHER_LAUNCH &&
           !clock_covers(&launch->operation->early_clock,
                         timeline_launch_of(&launch->machine->timeline, write.serial)) &&
           happens_before_precedes(warp, lane, write, false);
}

void read_only_check_overlap(Warp *warp, const Access *access, const char *promise,
                             bool is_hazard) {
    const History *history = history_of(access->object);
    if (!history || access->object->kind == OBJECT_SHARED) {
        return;
    }
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        const Epoch *plane = kind_writes(kind) ? history->planes[kind][0] : NULL;
        FOR_EACH_LANE (lane, plane ? access->lanes : 0) {
            FOR_EACH_CELL (cell, access->object, access->offsets[lane], access->bytes) {
                if (is_only_waited_for(warp, lane, plane[cell])) {
                    report_overlap(warp, access, lane, plane[cell], promise, is_hazard);
                }
            }
        }
    }
}

// An object's slot holds the last launch that read it with __ldg.
void read_only_on_access(Warp *warp, const Access *access) {
    if (access->instruction->risk == RISK_READ_ONLY) {
        SLOT(access->object, read_only) = warp->launch->operation;
        search(warp, access, PLAIN_WRITE);
        search(warp, access, ATOMIC_WRITE);
        if (warp->launch->operation->starts_early) {
            read_only_check_overlap(warp, access, "__ldg", false);
        }
    } else if (access->instruction->risk == RISK_TEXTURE_CACHE) {
        search(warp, access, PLAIN_WRITE);
        search(warp, access, ATOMIC_WRITE);
    } else if (access->direction != ACCESS_LOAD &&
               SLOT(access->object, read_only) == warp->launch->operation) {
        search(warp, access, PLAIN_READ);
    }
}

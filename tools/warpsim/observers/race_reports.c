// Puts a race between two threads into words.
#include "warpsim/core/machine/advice.h"
#include "warpsim/core/machine/report.h"
#include "warpsim/observers/happens_before.h"
#include "warpsim/observers/race_parts.h"

const char *races_stream_advice(const Operation *a, const Operation *b) {
    for (const Operation *ancestor = a->parent; ancestor; ancestor = ancestor->parent) {
        if (ancestor == b) {
            return "A child grid comes only after what its launching thread did, or waited for at "
                   "a "
                   "barrier, before the launch. Its parent cannot wait for it: launch what needs "
                   "its results into cudaStreamTailLaunch.";
        }
    }
    if (a->starts_early && a->track == b->track) {
        return b->next_on_track == a
                   ? "A programmatic dependent launch may start while the kernel before it runs. "
                     "Call cudaGridDependencySynchronize() before this access."
                   : "A programmatic dependent launch may start while several kernels before it "
                     "run, unless the last of them waits before it triggers. Call "
                     "cudaGridDependencySynchronize() before this access.";
    }
    if (a->parent && b->parent) {
        return "Child grids may overlap unless they are in one stream, and stream 0 is a different "
               "one in each block. What goes into cudaStreamTailLaunch runs after them all.";
    }
    return a->device == b->device
               ? "Work in different streams may overlap. Use one stream, or order the two with "
                 "cudaEventRecord and cudaStreamWaitEvent."
               : "Each device has its own default stream, and cudaDeviceSynchronize waits for one "
                 "device only. Wait for each device, or order the two with cudaEventRecord and "
                 "cudaStreamWaitEvent.";
}

static const char *advice_for(const Launch *launch, const Access *access, Distance distance,
                              Epoch earlier, bool same_line) {
    bool synchronises = function_needs(launch->kernel).communicates;
    const Instruction *instruction = access->instruction;
    if (earlier.time == IN_FLIGHT) {
        return "An asynchronous copy has landed only once its thread has waited for it; other "
               "threads then need a barrier as well.";
    }
    if (distance == OTHER_LAUNCH) {
        const Operation *other = timeline_launch_of(&launch->machine->timeline, earlier.serial);
        return earlier.scope && instruction->scope && other->device != launch->operation->device
                   ? "An atomic is atomic for other devices only with system scope, as in "
                     "atomicAdd_system."
                   : races_stream_advice(launch->operation, other);
    }
    if (earlier.scope && instruction->scope) {
        return "An atomic of block scope is not atomic for threads of other blocks.";
    }
    if (instruction->is_volatile && access->object->kind != OBJECT_SHARED &&
        !machine_tolerates(launch->machine, PRACTICE_VOLATILE)) {
        return "volatile does not make an access atomic. Use cuda::atomic_ref.";
    }
    if (instruction->is_guess) {
        return "Read the first guess with an atomic load, or take it from the atomicCAS.";
    }
    if (distance == SAME_LAUNCH && access->object->kind == OBJECT_SHARED) {
        return "Nothing orders the two, and __syncthreads() does not reach across blocks. "
               "Synchronising the cluster between them would.";
    }
    if (synchronises && distance == SAME_LAUNCH) {
        return "Nothing orders the two. A lock, a flag or a count does so only with "
               "__threadfence() before "
               "the writer sets it, and after the reader has seen it.";
    }
    if (same_line && access->object->kind != OBJECT_SHARED) {
        return "Nothing orders the two. Give each thread elements of its own, or update the value "
               "with an atomic such as atomicAdd.";
    }
    if (distance == SAME_LAUNCH) {
        return "Blocks run in any order, and __syncthreads() does not reach across them. Use two "
               "kernels, or an atomic flag with __threadfence() in both the writer and the reader.";
    }
    if (distance == SAME_WARP && instruction->is_volatile) {
        return "A warp's threads need not run in step, and volatile does not make them. A "
               "__syncwarp() between the two would.";
    }
    if (distance == SAME_WARP && !same_line) {
        return "Nothing orders the two. A __syncthreads() between them would. If each warp shares "
               "data only with itself, __syncwarp() is enough.";
    }
    return same_line
               ? "Nothing orders the two. Read, __syncthreads(), then write; or use an atomic "
                 "if threads update the same element."
               : "Nothing orders the two. A __syncthreads() between them would.";
}

Finding *races_note(Warp *warp, const Access *access, unsigned lane, Place place) {
    // In shared memory, all the races between the same two barriers have one cause.
    const void *interval =
        warp->block->last_barrier ? (const void *)warp->block->last_barrier : warp->launch->kernel;
    Cause cause = {.kind = FINDING_RACE,
                   .place = place,
                   .subject = object_subject(access->object),
                   .key = access->object->kind == OBJECT_SHARED ? (uintptr_t)interval : 0};
    return report_lanes(warp, lane_bit(lane), cause);
}

// Keeps a racy loop from costing a report on every trip.
static bool has_raced_here(Warp *warp, const Instruction *instruction, unsigned lane) {
    __typeof__(*warp_clocks(warp)->raced) *raced =
        &warp_clocks(warp)->raced[instruction->id % RECENT_RACES];
    LaneMask before = raced->instruction == instruction ? raced->lanes : 0;
    raced->instruction = instruction;
    raced->lanes = before | lane_bit(lane);
    return before & lane_bit(lane);
}

void races_report(Warp *warp, const Access *access, unsigned lane, bool writes, Epoch earlier,
                  bool earlier_writes) {
    if (has_raced_here(warp, access->instruction, lane)) {
        return;
    }
    Machine *machine = warp->launch->machine;
    struct {
        Place place;
        uint32_t serial, lane;
        bool writes;
    } now = {report_place(warp->frame, access->instruction), warp->serial, lane, writes},
      then = {machine->checked.instructions.at[earlier.instruction]->place, earlier.serial,
              earlier.lane, earlier_writes};
    then.place = place_is_users(then.place) ? then.place : (Place){0};
    // The report stands at the later line, whichever thread happened to run first.
    Distance distance = distance_to(warp, earlier);
    bool swap = distance != OTHER_LAUNCH && text_equal(then.place.file, now.place.file) &&
                then.place.line > now.place.line;
    __typeof__(now) *here = swap ? &then : &now, *there = swap ? &now : &then;
    Finding *finding = races_note(warp, access, lane, here->place);
    if (!finding) {
        return;
    }
    const char *does = here->writes ? "write" : "read",
               *other_does = there->writes ? "write" : "read";
    bool same_line = place_equal(here->place, there->place);
    finding->other = there->place;
    finding->message =
        same_line ? describe(machine, "this %s races with another thread's %s on the same line",
                             does, other_does)
                  : describe(machine, "this %s races with the %s on %s", does, other_does,
                             describe_place(machine, there->place, here->place));
    finding->evidence = describe(
        machine, "%s %ss %s, which %s %ss", describe_thread(machine, here->serial, here->lane),
        does, describe_part(machine, access->object, (int64_t)access->offsets[lane], access->bytes),
        describe_thread(machine, there->serial, there->lane), other_does);
    finding->detail = describe_object(machine, access->object, here->place);
    if (distance == OTHER_LAUNCH) {
        const Operation *other = timeline_launch_of(&machine->timeline, earlier.serial);
        finding->detail =
            describe(machine, "%s Nothing makes %s wait for %s.", finding->detail,
                     describe_operation(machine, warp->launch->operation, here->place),
                     describe_operation(machine, other, here->place));
    }
    finding->advice = advice_for(warp->launch, access, distance, earlier, same_line);
    if (same_line && distance != OTHER_LAUNCH) {
        finding->advice = advice_on_layout(
            machine, here->place, NULL,
            access->object->variable ? &access->object->variable->shape : NULL, finding->advice);
    }
}

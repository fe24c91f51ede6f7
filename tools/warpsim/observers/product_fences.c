// PTX wants a wgmma.fence between a thread's access to a register and a wgmma that takes it as sums
// or as A. Only sums that pass from one wgmma to the next need none. ptxas adds a fence where it
// sees that one is missing, so this is a warning. core/exec/warpgroup.c demands the very first.
#include "warpsim/core/machine/report.h"
#include "warpsim/observers/provenance.h"

void product_fences_note(Warp *warp, const Instruction *instruction) {
    WarpSources *own = warp_sources(warp);
    if (instruction->mode == WARPGROUP_FENCES) {
        own->fence_step = own->step;
        own->oldest_read = own->newest_read = 0;
        own->has_waited = false;
    } else if (instruction->mode == WARPGROUP_FETCHES) {
        own->product_step = own->step;
    } else if (instruction->mode == WARPGROUP_WAITS) {
        own->has_waited = true;
    }
}

void product_fences_note_read(Warp *warp, uint64_t step) {
    WarpSources *own = warp_sources(warp);
    own->oldest_read = own->oldest_read ? LESSER(own->oldest_read, step) : step;
    own->newest_read = GREATER(own->newest_read, step);
}

// Unoptimised code loads a constant just before its use, and the compiler is free to do it earlier.
// It cannot if the registers held an earlier batch's sums.
static bool is_touched(const WarpSources *own, Source source, bool is_sum) {
    if (source.kind == SOURCE_PRODUCT) {
        return source.step == own->oldest_read || source.step == own->newest_read;
    }
    return source.step > own->fence_step &&
           (source.kind != SOURCE_CONSTANT || (is_sum && own->has_waited));
}

void product_fences_check(Warp *warp, const Instruction *instruction, Source source, bool is_sum) {
    const WarpSources *own = warp_sources(warp);
    if (!own->fence_step || !is_touched(own, source, is_sum)) {
        return;
    }
    Cause cause = {
        .kind = FINDING_RACE, .place = report_place(warp->frame, instruction), .is_hazard = true};
    Finding *finding = report_lanes(warp, warp->live, cause);
    if (finding) {
        Machine *machine = warp->launch->machine;
        finding->message = describe(
            machine, "no wgmma.fence lies between this wgmma and the last %s of its %s",
            source.kind == SOURCE_PRODUCT ? "read" : "write", is_sum ? "sums" : "A registers");
        finding->evidence = describe(machine, "%s has used those registers since its last fence",
                                     report_thread(warp, first_lane(warp->live)));
        finding->advice = "Start each batch with a wgmma.fence, after everything that the threads "
                          "do to its registers.";
    }
}

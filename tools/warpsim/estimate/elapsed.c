// The host has a clock, which each call moves on a little, and a wait moves to the end of the work
// that it waits for. Its own code takes no time. An operation starts once it has been submitted,
// those that it comes after have ended, and its engine has a gap for it.
//
// Each device has an engine for kernels and one for each direction of copying. Work holds an engine
// for the share of its time that it needs, so small kernels overlap and large ones take turns. The
// two directions share a link, which slows both when both are busy.
//
// A kernel that starts early is shortened by the loads before its wait, as far as the kernel before
// it leaves device memory idle.
#include "warpsim/estimate/elapsed.h"

#include <string.h>

typedef enum { ENGINE_KERNELS, ENGINE_TO_DEVICE, ENGINE_TO_HOST, ENGINE_COUNT } Engine;

// Older gaps than among the last so many bookings are not used.
enum { BOOKINGS = 64 };

typedef struct {
    struct {
        double start, end;
    } booked[BOOKINGS]; // In order of time.
    size_t count;
    double open_from;
} Calendar;

struct Elapsed {
    double host_us;
    uint64_t graph_call;
    VECTOR(Interval) intervals; // For each operation.
    VECTOR(double) track_ends;
    double link_ends[MAX_DEVICES];
    Calendar calendars[MAX_DEVICES][ENGINE_COUNT];
};

// What an operation asks for.
typedef struct {
    double us, queued_us; // By itself, and in a full stream.
    double held_us[ENGINE_COUNT];
    double link_us;
} Claim;

Elapsed *elapsed_new(void) {
    return NEW(Elapsed);
}

const Interval *elapsed_of(const Elapsed *elapsed, const Operation *operation) {
    return &elapsed->intervals.at[operation->number - 1];
}

static double first_gap(const Calendar *calendar, double from, double length) {
    from = length ? GREATER(from, calendar->open_from) : from;
    for (size_t i = 0; i < calendar->count && length; i++) {
        if (calendar->booked[i].end > from && calendar->booked[i].start < from + length) {
            from = calendar->booked[i].end;
        }
    }
    return from;
}

static void book(Calendar *calendar, double start, double length) {
    if (!length) {
        return;
    }
    if (calendar->count == BOOKINGS) {
        calendar->open_from = GREATER(calendar->open_from, calendar->booked[0].end);
        memmove(calendar->booked, calendar->booked + 1,
                --calendar->count * sizeof *calendar->booked);
    }
    size_t at = calendar->count++;
    for (; at && calendar->booked[at - 1].start > start; at--) {
        calendar->booked[at] = calendar->booked[at - 1];
    }
    calendar->booked[at].start = start;
    calendar->booked[at].end = start + length;
}

static double take_engines(Calendar *calendars, const double *held_us, double ready) {
    for (double tried = -1; tried != ready;) {
        tried = ready;
        for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
            ready = first_gap(&calendars[engine], ready, held_us[engine]);
        }
    }
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
        book(&calendars[engine], ready, held_us[engine]);
    }
    return ready;
}

static Claim transfer_claim(const Gpu *gpu, const Operation *operation, double scale) {
    double kilobytes = (double)operation->bytes * scale / 1e3;
    Claim claim = {0};
    if (operation->kind == OPERATION_SET || text_equal(operation->direction, "device-to-device")) {
        double us = operation->kind == OPERATION_SET ? kilobytes / gpu->dram_write_gbs
                                                     : 2 * kilobytes / gpu->dram_copy_gbs;
        return (Claim){gpu->kernel_us + us, gpu->kernel_gap_us + us, {[ENGINE_KERNELS] = us}};
    }
    bool is_out = text_equal(operation->direction, "device-to-host");
    double pinned = is_out ? gpu->pinned_to_host_gbs : gpu->pinned_to_device_gbs;
    double pageable = is_out ? gpu->pageable_to_host_gbs : gpu->pageable_to_device_gbs;
    claim.us = claim.queued_us =
        gpu->copy_us + kilobytes / (operation->is_pageable ? pageable : pinned);
    claim.held_us[is_out && gpu->copy_engines > 1 ? ENGINE_TO_HOST : ENGINE_TO_DEVICE] = claim.us;
    claim.link_us = kilobytes / gpu->pinned_both_gbs;
    return claim;
}

static Claim claim_of(const Settings *settings, const Operation *operation, Submission submission,
                      double hidden_us) {
    const Gpu *gpu = settings->gpu;
    if (operation->kind == OPERATION_OTHER) {
        return (Claim){0};
    }
    if (operation->kind != OPERATION_KERNEL) {
        return transfer_claim(gpu, operation, settings->scale);
    }
    double body = GREATER(submission.launch_us - gpu->kernel_us - hidden_us, 0);
    return (Claim){submission.launch_us,
                   body + (submission.graph_call ? gpu->graph_node_us : gpu->kernel_gap_us),
                   {[ENGINE_KERNELS] = body * submission.fill}};
}

static double end_of(const Elapsed *elapsed, const uint32_t *numbers, size_t count) {
    double end = 0;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] && numbers[i] <= elapsed->intervals.count) {
            end = GREATER(end, elapsed->intervals.at[numbers[i] - 1].end_us);
        }
    }
    return end;
}

// Moves the host's clock past what it has waited for.
static void catch_up(Elapsed *elapsed, const Machine *machine) {
    const Gpu *gpu = machine->settings.gpu;
    double awaited = end_of(elapsed, machine->timeline.host.at, machine->timeline.host.count);
    double waking = GREATER(gpu->sync_us - gpu->launch_call_us - gpu->kernel_gap_us, 0);
    elapsed->host_us = awaited ? GREATER(elapsed->host_us, awaited + waking) : elapsed->host_us;
}

static uint32_t last_unjudged(const Elapsed *elapsed) {
    return elapsed->intervals.count ? elapsed->intervals.at[elapsed->intervals.count - 1].unjudged
                                    : 0;
}

void elapsed_add(Elapsed *elapsed, const Machine *machine, const Operation *operation,
                 Submission submission) {
    const Gpu *gpu = machine->settings.gpu;
    catch_up(elapsed, machine);
    if (!submission.graph_call) {
        elapsed->host_us += operation->kind == OPERATION_OTHER ? 0 : gpu->launch_call_us;
    } else if (submission.graph_call != elapsed->graph_call) {
        elapsed->host_us += gpu->graph_launch_us;
        elapsed->graph_call = submission.graph_call;
    }
    while (elapsed->track_ends.count <= operation->track) {
        VECTOR_PUSH(elapsed->track_ends, 0);
    }
    double *track_end = &elapsed->track_ends.at[operation->track];
    double after = end_of(elapsed, operation->after.at, operation->after.count);
    double spare =
        operation->starts_early ? elapsed->intervals.at[operation->after.at[0] - 1].spare_us : 0;
    double hidden = LESSER(submission.early_us, spare);
    Claim claim = claim_of(&machine->settings, operation, submission, hidden);
    double start = take_engines(elapsed->calendars[operation->device], claim.held_us,
                                GREATER(elapsed->host_us, GREATER(after, *track_end)));
    *track_end = start + claim.queued_us;
    if (claim.link_us) {
        double *link_end = &elapsed->link_ends[operation->device];
        *link_end = GREATER(*link_end, start) + claim.link_us;
        *track_end = GREATER(*track_end, *link_end);
    }
    // The host itself moves pageable memory through a pinned buffer.
    elapsed->host_us = operation->is_pageable ? *track_end : elapsed->host_us;
    VECTOR_PUSH(
        elapsed->intervals,
        {claim.us, start, *track_end, submission.section,
         submission.launch_us < 0 ? operation->number : last_unjudged(elapsed),
         submission.triggers ? GREATER(claim.queued_us - (submission.dram_us - hidden), 0) : 0});
}

Instant elapsed_record(Elapsed *elapsed, const Machine *machine, const Clock *clock) {
    // So that two events are never at the same time.
    enum { RECORDS_IN_A_CALL = 4 };
    catch_up(elapsed, machine);
    elapsed->host_us += machine->settings.gpu->launch_call_us / RECORDS_IN_A_CALL;
    double end = end_of(elapsed, clock->at, clock->count);
    return (Instant){GREATER(end, elapsed->host_us), last_unjudged(elapsed)};
}

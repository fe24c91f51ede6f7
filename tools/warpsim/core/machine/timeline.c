#include "warpsim/core/machine/timeline.h"

static void clock_reach(Clock *clock, size_t tracks) {
    while (clock->count < tracks) {
        VECTOR_PUSH(*clock, 0);
    }
}

static uint32_t clock_read(const Clock *clock, size_t track) {
    return track < clock->count ? clock->at[track] : 0;
}

void clock_merge(Clock *into, const Clock *from) {
    clock_reach(into, from->count);
    for (size_t track = 0; track < from->count; track++) {
        into->at[track] = GREATER(into->at[track], from->at[track]);
    }
}

bool clock_covers(const Clock *clock, const Operation *operation) {
    return clock_read(clock, operation->track) >= operation->number;
}

uint32_t timeline_add_track(Timeline *timeline) {
    VECTOR_PUSH(timeline->tracks, {0});
    return (uint32_t)timeline->tracks.count - 1;
}

// Kernels that each trigger before they wait can all be running at once, so what has ended may lie
// far back. Any other wait, such as for an event, is a wait for all that came before.
static void start_early(const Timeline *timeline, Operation *kernel, const Operation *before,
                        const Clock *clock) {
    kernel->starts_early = before && before->kernel && !before->parent &&
                           kernel->after.count == 1 && !clock_covers(&timeline->host, before);
    if (!kernel->starts_early) {
        return;
    }
    uint32_t finished = before->starts_early && before->triggers_after_wait
                            ? before->after.at[0]
                            : before->finished_before;
    kernel->finished_before = GREATER(finished, clock_read(&timeline->host, kernel->track));
    clock_merge(&kernel->early_clock, clock);
    kernel->early_clock.at[kernel->track] = kernel->finished_before;
}

Operation *timeline_queue(Timeline *timeline, uint32_t track_number, Operation operation,
                          uint32_t warps) {
    Track *track = &timeline->tracks.at[track_number];
    Operation *queued = NEW(Operation);
    *queued = operation;
    VECTOR_PUSH(timeline->operations, queued);
    queued->number = (uint32_t)timeline->operations.count;
    queued->track = track_number;
    queued->first_serial = timeline->serials_used + 1;
    timeline->serials_used += warps;
    const Operation *before = track->last;
    queued->finished_before = before ? before->number : 0;
    *(track->last ? &track->last->next_on_track : &track->first) = queued;
    track->last = queued;
    clock_merge(&track->clock, &timeline->host);
    for (size_t other = 0; other < track->clock.count; other++) {
        if (track->clock.at[other] > clock_read(&track->awaited, other)) {
            VECTOR_PUSH(queued->after, track->clock.at[other]);
        }
    }
    clock_merge(&track->awaited, &track->clock);
    clock_reach(&track->clock, track_number + 1);
    track->clock.at[track_number] = queued->number;
    queued->overlaps = !timeline_view(timeline, &track->clock).sees_all;
    if (queued->starts_early) {
        start_early(timeline, queued, before, &track->clock);
    }
    return queued;
}

View timeline_view(const Timeline *timeline, const Clock *clock) {
    View view = {clock, UINT32_MAX, true};
    for (size_t track = 0; track < timeline->tracks.count; track++) {
        uint32_t seen = clock_read(clock, track);
        const Operation *unseen = seen ? timeline->operations.at[seen - 1]->next_on_track
                                       : timeline->tracks.at[track].first;
        if (unseen) {
            view.horizon = LESSER(view.horizon, unseen->first_serial);
            view.sees_all = false;
        }
    }
    return view;
}

View timeline_view_from(const Timeline *timeline, const Operation *newest) {
    View view =
        timeline_view(timeline, newest->starts_early ? &newest->early_clock
                                                     : &timeline->tracks.at[newest->track].clock);
    view.horizon = LESSER(view.horizon, newest->first_serial);
    return view;
}

const Operation *timeline_launch_of(const Timeline *timeline, uint32_t serial) {
    size_t low = 0, high = timeline->operations.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(timeline->operations.at[middle]->first_serial <= serial ? &low : &high) = middle;
    }
    return timeline->operations.at[low];
}

bool timeline_may_have_written(const Timeline *timeline, uint32_t number) {
    for (size_t i = number; i + 1 < timeline->operations.count; i++) {
        const Operation *between = timeline->operations.at[i];
        if (between->kind != OPERATION_OTHER && !text_equal(between->direction, "device-to-host")) {
            return true;
        }
    }
    return false;
}

uint64_t extent_size(const uint32_t extent[3]) {
    return (uint64_t)extent[0] * extent[1] * extent[2];
}

uint32_t extent_coordinate(const uint32_t extent[3], uint64_t position, unsigned axis) {
    for (unsigned faster = 0; faster < axis; faster++) {
        position /= extent[faster];
    }
    return (uint32_t)(position % extent[axis]);
}

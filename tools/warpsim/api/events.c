#include "warpsim/api/events.h"

#include <math.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/capture.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/estimating.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/handles.h"
#include "warpsim/api/streams.h"
#include "warpsim/estimate/elapsed.h"

#define MILLISECONDS_PER_STEP 1e-6

typedef struct {
    Clock clock;
    uint64_t steps;
    Instant instant; // With --estimate.
    uint32_t device;
    size_t operations; // How many had been queued when it was recorded.
    bool is_recorded, has_timing;
    Graph *capture;
    NodeList dependencies;
} Event;

cudaError_t call_create_event(Device *device, const uint64_t *argument) {
    TRY(argument_check_flags(
        device, argument[1],
        cudaEventBlockingSync | cudaEventDisableTiming |
            (argument[1] & cudaEventDisableTiming ? cudaEventInterprocess : 0)));
    Event *event = arena_take(&device->machine.words, 1, sizeof *event);
    event->device = device->current;
    event->has_timing = !(argument[1] & cudaEventDisableTiming);
    return handle_give(device, argument[0], HANDLE_EVENT, event);
}

cudaError_t call_destroy_event(Device *device, const uint64_t *argument) {
    Event *event = handle_find(device, argument[0], HANDLE_EVENT);
    if (!event) {
        return cudaErrorInvalidResourceHandle;
    }
    free(event->clock.at);
    free(event->dependencies.at);
    handle_destroy(device, argument[0]);
    return cudaSuccess;
}

static void record(Device *device, Event *event, const Clock *clock) {
    estimating_place_work(device);
    event->capture = NULL;
    event->clock.count = 0;
    clock_merge(&event->clock, clock);
    event->steps = ++device->machine.steps;
    if (device->elapsed) {
        event->instant = elapsed_record(device->elapsed, &device->machine, &event->clock);
    }
    event->is_recorded = true;
    event->operations = device->machine.timeline.operations.count;
}

static cudaError_t run_node(Device *device, const Work *work, uint32_t track) {
    Event *event = handle_find(device, work->event, HANDLE_EVENT);
    Clock *clock = &device->machine.timeline.tracks.at[track].clock;
    if (event && work->node_type == cudaGraphNodeTypeEventRecord) {
        record(device, event, clock);
    } else if (event) {
        clock_merge(clock, &event->clock);
    }
    return event ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t event_describe_node(Device *device, uint64_t handle, enum cudaGraphNodeType type,
                                Work *work) {
    *work = work_begin(device, run_node);
    work->event = handle;
    work->node_type = type;
    if (!handle) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "the event is null");
    }
    return handle_find(device, handle, HANDLE_EVENT) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

// An external record or wait becomes a node, where a plain one only shapes the graph.
static cudaError_t capture_external(Device *device, Stream *stream, uint64_t handle,
                                    enum cudaGraphNodeType type) {
    if (!stream->capture) {
        return call_fail(device, cudaErrorIllegalState, NULL,
                         "its flag is only for a stream that is being captured");
    }
    Work work;
    TRY(event_describe_node(device, handle, type, &work));
    return capture_add(device, stream, &work);
}

// An event that only shaped a graph marks no moment.
static cudaError_t check_uncaptured(Device *device, const Event *event) {
    if (!event->capture) {
        return cudaSuccess;
    }
    const char *reason = "the event was last recorded in a capture";
    return event->capture->origin
               ? capture_fail(device, event->capture, cudaErrorCapturedEvent, reason)
               : call_fail(device, cudaErrorInvalidValue,
                           "To time a graph from within, use cudaEventRecordWithFlags and "
                           "cudaEventRecordExternal.",
                           "%s", reason);
}

cudaError_t call_record_event(Device *device, const uint64_t *argument) {
    Event *event = handle_find(device, argument[0], HANDLE_EVENT);
    Stream *stream = event ? stream_find(device, argument[1]) : NULL;
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    TRY(devices_check_same(device, "the event", event->device, "the stream", stream->device));
    TRY(argument_check_flags(device, argument[2], cudaEventRecordExternal));
    if (argument[2]) {
        return capture_external(device, stream, argument[0], cudaGraphNodeTypeEventRecord);
    }
    if (stream->capture) {
        event->capture = stream->capture;
        event->clock.count = event->dependencies.count = 0;
        nodes_merge(&event->dependencies, &stream->dependencies);
        return cudaSuccess;
    }
    TRY(stream_prepare(device, stream));
    record(device, event, stream_clock(device, stream));
    return cudaSuccess;
}

cudaError_t call_wait_event(Device *device, const uint64_t *argument) {
    Stream *stream = stream_find(device, argument[0]);
    const Event *event = stream ? handle_find(device, argument[1], HANDLE_EVENT) : NULL;
    if (!event) {
        return cudaErrorInvalidResourceHandle;
    }
    TRY(argument_check_flags(device, argument[2], cudaEventWaitExternal));
    if (argument[2]) {
        return capture_external(device, stream, argument[1], cudaGraphNodeTypeWaitEvent);
    }
    bool is_captured = event->capture && event->capture->origin;
    if (is_captured && stream->capture && stream->capture != event->capture) {
        return capture_fail(device, stream->capture, cudaErrorStreamCaptureMerge,
                            "the stream and the event belong to different captures");
    }
    if (is_captured) {
        stream->dependencies.count = stream->capture ? stream->dependencies.count : 0;
        stream->capture = event->capture;
        nodes_merge(&stream->dependencies, &event->dependencies);
    } else if (stream->capture && event->is_recorded) {
        return capture_fail(
            device, stream->capture, cudaErrorStreamCaptureIsolation,
            "the stream is being captured and the event was recorded outside the capture");
    } else if (!stream->capture) {
        TRY(stream_prepare(device, stream));
        clock_merge(stream_clock(device, stream), &event->clock);
        device->machine.copy_tail.copy = NULL; // The event may come after that copy.
    }
    return cudaSuccess;
}

cudaError_t call_synchronise_event(Device *device, const uint64_t *argument) {
    const Event *event = handle_find(device, argument[0], HANDLE_EVENT);
    if (!event) {
        return cudaErrorInvalidResourceHandle;
    }
    TRY(check_uncaptured(device, event));
    TRY(capture_check_unsafe_call(device));
    bool only_asks = argument[1];
    return (only_asks ? host_query : host_wait_for)(device, &event->clock);
}

static bool has_happened(const Device *device, const Event *event) {
    const Timeline *timeline = &device->machine.timeline;
    VECTOR_EACH (number, event->clock) {
        if (*number && !clock_covers(&timeline->host, timeline->operations.at[*number - 1])) {
            return false;
        }
    }
    return true;
}

static double milliseconds_between(Device *device, const Event *start, const Event *end) {
    const Gpu *gpu = device->machine.settings.gpu;
    if (!device->noted_timing && gpu) {
        fprintf(stderr, "warpsim: note: event times are estimates for the %s\n", gpu->name);
    } else if (!device->noted_timing) {
        fputs("warpsim: note: event times count simulated work; they are not a GPU's times, and "
              "do not tell which kernel is faster. Those of make profile, or of warpsim --estimate "
              "h100, do.\n",
              stderr);
    }
    device->noted_timing = true;
    if (!gpu) {
        return ((double)end->steps - (double)start->steps) * MILLISECONDS_PER_STEP;
    }
    // A launch between the two could not be judged.
    return start->instant.unjudged != end->instant.unjudged
               ? NAN
               : (end->instant.us - start->instant.us) / 1e3;
}

// Events that enclose some of the work between them are timing one stream among several.
static void check_enclosure(Device *device, const Event *start, const Event *end) {
    Machine *machine = &device->machine;
    const Operation *missed = NULL;
    for (size_t i = start->operations; i < end->operations; i++) {
        const Operation *operation = machine->timeline.operations.at[i];
        if (clock_covers(&end->clock, operation)) {
            return;
        }
        missed = operation->kind == OPERATION_OTHER ? missed : operation;
    }
    Finding *finding =
        missed && machine->settings.checks ? call_warning(device, FINDING_MISSING_SYNC) : NULL;
    if (finding) {
        finding->other = describe_call_site(machine, missed->call_site);
        finding->message = "these events time none of the work that was queued between them";
        finding->evidence =
            describe(machine, "The later event does not wait for %s, which is in another stream.",
                     describe_operation(machine, missed, finding->cause.place));
        finding->advice =
            "Record both events in the stream that does the work: cudaEventRecord(event, stream).";
    }
}

cudaError_t call_elapsed_time(Device *device, const uint64_t *argument) {
    const Event *start = handle_find(device, argument[1], HANDLE_EVENT);
    const Event *end = start ? handle_find(device, argument[2], HANDLE_EVENT) : NULL;
    if (!end) {
        return cudaErrorInvalidResourceHandle;
    }
    TRY(devices_check_same(device, "one event", start->device, "the other", end->device));
    TRY(check_uncaptured(device, start));
    TRY(check_uncaptured(device, end));
    if (!start->is_recorded || !end->is_recorded || !start->has_timing || !end->has_timing) {
        return call_fail(device, cudaErrorInvalidResourceHandle, NULL, "one of the events %s",
                         start->is_recorded && end->is_recorded ? "was created without timing"
                                                                : "has not been recorded");
    }
    check_enclosure(device, start, end);
    Finding *finding = has_happened(device, start) && has_happened(device, end)
                           ? NULL
                           : call_finding(device, FINDING_MISSING_SYNC);
    if (finding) {
        finding->message = "this asks for the time of an event that may not have happened yet";
        finding->advice = "Call cudaEventSynchronize on the later event first.";
    }
    device->last_elapsed = (float)milliseconds_between(device, start, end);
    return argument_store(device, argument[0], &device->last_elapsed, sizeof(float));
}

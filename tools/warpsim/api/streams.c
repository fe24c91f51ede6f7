// Each stream has a vector clock: for every track of the timeline, the last operation that its next
// work is certain to come after. The host has one too. Queueing merges the host's clock into the
// stream's, and waiting merges the stream's into the host's. Two operations race if neither clock
// covers the other, whichever of them happened to run first here.
#include "warpsim/api/streams.h"

#include "warpsim/api/arguments.h"
#include "warpsim/api/capture.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/estimating.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/handles.h"
#include "warpsim/api/host.h"

Clock *stream_clock(Device *device, const Stream *stream) {
    return &device->machine.timeline.tracks.at[stream->track].clock;
}

// A finished stream's track serves again, which keeps the clocks short.
static Stream *add_stream(Device *device, Stream stream) {
    Timeline *timeline = &device->machine.timeline;
    stream.id = ++device->streams_made;
    stream.policy = (enum cudaSynchronizationPolicy)UINT32_MAX; // A GPU says this until it is set.
    VECTOR_EACH (old, device->streams) {
        const Operation *last = timeline->tracks.at[(*old)->track].last;
        if ((*old)->destroyed && (*old)->device == stream.device &&
            (!last || clock_covers(&timeline->host, last))) {
            stream.track = (*old)->track;
            stream.dependencies = (*old)->dependencies;
            stream.dependencies.count = 0;
            **old = stream;
            return *old;
        }
    }
    stream.track = timeline_add_track(timeline);
    Stream *added = arena_copy(&device->machine.words, &stream, 1, sizeof stream);
    VECTOR_PUSH(device->streams, added);
    return added;
}

// Each device's legacy stream is followed by the first thread's own.
void streams_start(Device *device) {
    for (uint32_t number = 0; number < device->machine.settings.devices; number++) {
        add_stream(device, (Stream){.device = number});
        device->thread->streams[number] = add_stream(device, (Stream){.device = number});
    }
}

static Stream *legacy_stream(const Device *device, uint32_t number) {
    return device->streams.at[2 * (size_t)number];
}

bool stream_is_legacy(const Device *device, const Stream *stream) {
    return stream == legacy_stream(device, stream->device);
}

Stream *stream_find(Device *device, uint64_t handle) {
    if (handle == (uintptr_t)cudaStreamPerThread ||
        (!handle && device->default_stream_is_per_thread)) {
        Stream **own = &device->thread->streams[device->current];
        return *own ? *own : (*own = add_stream(device, (Stream){.device = device->current}));
    }
    return handle <= (uintptr_t)cudaStreamLegacy ? legacy_stream(device, device->current)
                                                 : handle_find(device, handle, HANDLE_STREAM);
}

// The legacy stream waits for its device's blocking streams, and each of them waits for it.
cudaError_t stream_prepare(Device *device, Stream *stream) {
    const Stream *legacy = legacy_stream(device, stream->device);
    clock_merge(stream_clock(device, stream), &device->device_barriers[stream->device]);
    clock_merge(stream_clock(device, stream), &device->machine.timeline.host);
    device->machine.copy_tail.is_exposed = stream->flags & cudaStreamNonBlocking;
    if (stream != legacy) {
        if (!(stream->flags & cudaStreamNonBlocking)) {
            clock_merge(stream_clock(device, stream), stream_clock(device, legacy));
        }
        return cudaSuccess;
    }
    VECTOR_EACH (other, device->streams) {
        if ((*other)->flags & cudaStreamNonBlocking || (*other)->device != stream->device) {
            continue;
        }
        if ((*other)->capture) {
            return capture_fail(
                device, (*other)->capture, cudaErrorStreamCaptureImplicit,
                "it uses the default stream while another stream is being captured");
        }
        clock_merge(stream_clock(device, legacy), stream_clock(device, *other));
    }
    return cudaSuccess;
}

cudaError_t stream_submit(Device *device, uint64_t handle, const Work *work, bool waits) {
    Stream *stream = stream_find(device, handle);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    if (work->kernel) {
        TRY(devices_check_same(device, "the launch", device->current, "its stream",
                               stream->device));
    }
    Work placed = *work;
    placed.device = stream->device;
    if (stream->capture) {
        bool moves_nothing = work->rows && !work_bytes(work);
        return moves_nothing ? cudaSuccess : capture_add(device, stream, &placed);
    }
    TRY(stream_prepare(device, stream));
    if (!device->sticky_error) {
        TRY(work->run(device, &placed, stream->track));
        failures_note_success(device);
        estimating_place_work(device);
    }
    return waits ? host_wait_for(device, stream_clock(device, stream)) : cudaSuccess;
}

static void gather_devices(Device *device, DeviceSet devices, Clock *into) {
    VECTOR_EACH (stream, device->streams) {
        if (devices & device_set((*stream)->device)) {
            clock_merge(into, stream_clock(device, *stream));
            clock_merge(into, &device->device_barriers[(*stream)->device]);
        }
    }
}

cudaError_t stream_submit_alone(Device *device, DeviceSet devices, const Work *work) {
    Clock *clock = stream_clock(device, stream_find(device, 0));
    gather_devices(device, devices, clock);
    TRY(stream_submit(device, 0, work, false));
    for (uint32_t i = 0; i < MAX_DEVICES; i++) {
        if (devices & device_set(i)) {
            clock_merge(&device->device_barriers[i], clock);
        }
    }
    return cudaSuccess;
}

static void note_lost_prints(const Operation *kernel) {
    if (kernel->lost_prints) {
        Place place = kernel->output_place;
        fprintf(stderr,
                "%s:%u: note: the output of %s is cut after %d MiB; %llu more calls of printf "
                "printed nothing\n",
                place.file ? place.file : "warpsim", place.line, kernel->kernel->name,
                PRINTF_BUFFER_BYTES >> 20, (unsigned long long)kernel->lost_prints);
    }
}

void streams_print_last_output(Device *device) {
    VECTOR_EACH (kernel, device->printing) {
        fwrite((*kernel)->output.at, 1, (*kernel)->output.length, stdout);
        fflush(stdout);
        note_lost_prints(*kernel);
    }
}

void streams_print_output(Device *device, const Clock *clock) {
    size_t kept = 0;
    VECTOR_EACH (kernel, device->printing) {
        if (clock_covers(clock, *kernel)) {
            size_t length = (*kernel)->output.length;
            OWNED char *output = text_take(&(*kernel)->output);
            host_print(device, output, length);
            note_lost_prints(*kernel);
        } else {
            device->printing.at[kept++] = *kernel;
        }
    }
    device->printing.count = kept;
}

cudaError_t host_wait_for(Device *device, const Clock *clock) {
    device->machine.copy_tail.copy = NULL;
    clock_merge(&device->machine.timeline.host, clock);
    streams_print_output(device, &device->machine.timeline.host);
    if (device->sticky_error) {
        device->thread->last_error = device->sticky_error;
        device->has_returned_sticky_error = true;
    }
    return device->sticky_error;
}

cudaError_t host_query(Device *device, const Clock *clock) {
    return call_is_ignored(device) ? cudaSuccess : host_wait_for(device, clock);
}

cudaError_t host_wait_for_queued(Device *device, DeviceSet devices) {
    Clock *host = &device->machine.timeline.host;
    gather_devices(device, devices, host);
    return host_wait_for(device, host);
}

cudaError_t host_wait_for_devices(Device *device, DeviceSet devices) {
    VECTOR_EACH (stream, device->streams) {
        if ((*stream)->capture && devices & device_set((*stream)->device)) {
            return capture_fail(device, (*stream)->capture, cudaErrorStreamCaptureUnsupported,
                                "it waits for the device while a stream is being captured");
        }
    }
    return host_wait_for_queued(device, devices);
}

cudaError_t call_synchronise_device(Device *device, const uint64_t *argument) {
    (void)argument;
    return host_wait_for_devices(device, device_set(device->current));
}

cudaError_t call_synchronise_stream(Device *device, const uint64_t *argument) {
    Stream *stream = stream_find(device, argument[0]);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    if (stream->capture) {
        return capture_fail(device, stream->capture, cudaErrorStreamCaptureUnsupported,
                            "the stream is being captured");
    }
    if (stream_is_legacy(device, stream)) {
        TRY(stream_prepare(device, stream));
    }
    TRY(capture_check_unsafe_call(device));
    bool only_asks = argument[1];
    return (only_asks ? host_query : host_wait_for)(device, stream_clock(device, stream));
}

cudaError_t call_create_stream(Device *device, const uint64_t *argument) {
    if (argument[1] > cudaStreamNonBlocking) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "the flags are not a stream's");
    }
    Stream stream = {.device = device->current,
                     .flags = (unsigned)argument[1],
                     .priority = LESSER(GREATER((int)argument[2], HIGHEST_PRIORITY), 0)};
    return handle_give(device, argument[0], HANDLE_STREAM, add_stream(device, stream));
}

cudaError_t call_destroy_stream(Device *device, const uint64_t *argument) {
    Stream *stream = handle_find(device, argument[0], HANDLE_STREAM);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    stream->destroyed = true;
    stream->capture = NULL;
    handle_destroy(device, argument[0]);
    return cudaSuccess;
}

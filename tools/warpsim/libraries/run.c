#include "warpsim/libraries/run.h"

#include "warpsim/api/capture.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/host_extents.h"
#include "warpsim/api/regions.h"
#include "warpsim/api/streams.h"
#include "warpsim/libraries/repeat.h"
#include "warpsim/observers/gaps.h"

OpenArray *run_array(Run *run, const char *name) {
    for (size_t i = 0; i < run->job->array_count; i++) {
        if (text_equal(run->job->arrays[i].name, name)) {
            return &run->arrays[i];
        }
    }
    return NULL;
}

double *run_values(Run *run, const char *name) {
    OpenArray *open = run_array(run, name);
    return open ? open->values : NULL;
}

static bool is_read(Run *run, const JobArray *array) {
    const double *factor = array->factor ? run_values(run, array->factor) : NULL;
    return array->use & READS && (!factor || factor[0] != 0 || factor[1] != 0);
}

static bool is_single(const JobArray *array) {
    return array->extents[0] == 1 && array->extents[1] == 1 && array->extents[2] == 1;
}

// Scalars and pointers are loaded first, since they decide what else is used. Room is made for the
// rest only once all of them are known to fit, so a wild size costs no memory.
static bool load_item(Run *run) {
    size_t count = run->job->array_count;
    double previous = 0; // The last scalar or pointer to be loaded.
    for (size_t i = 0; i < count; i++) {
        OpenArray *open = &run->arrays[i];
        const JobArray *array = open->array;
        bool is_empty = !array->extents[0] || !array->extents[1] || !array->extents[2];
        bool is_used = !is_empty && (array->use & WRITES || is_read(run, array));
        open->object = NULL;
        if (is_used && !array->is_on_host &&
            !array_locate(run, open, array->is_listed ? (uint64_t)previous : array->address)) {
            return false;
        }
        if (is_single(array)) {
            array_load(run, open, is_read(run, array));
            previous = open->values[0];
        }
    }
    for (OpenArray *open = run->arrays; open < run->arrays + count; open++) {
        if (!is_single(open->array)) {
            array_load(run, open, is_read(run, open->array));
        }
    }
    return true;
}

// What --sample left incomplete makes the outputs so too.
static void store_item(Run *run) {
    const Object *incomplete = NULL;
    for (OpenArray *open = run->arrays; open < run->arrays + run->job->array_count; open++) {
        bool has_gaps = open->object && is_read(run, open->array) && gaps_cause(open->object);
        incomplete = has_gaps ? open->object : incomplete;
    }
    for (OpenArray *open = run->arrays; open < run->arrays + run->job->array_count; open++) {
        run->device->machine.steps += (uint64_t)job_array_count(open->array) / WARP_SIZE;
        if (!(open->array->use & WRITES)) {
            continue;
        }
        array_store(run, open);
        if (open->object && (incomplete || 2 * open->bytes >= open->object->bytes)) {
            gaps_inherit(open->object, incomplete);
        }
    }
}

static void check_overlap(Run *run, const OpenArray *output, const OpenArray *other) {
    Machine *machine = &run->device->machine;
    bool is_in_place = output->array->address == other->array->address &&
                       (other->array->may_be_output || output->array->may_be_output);
    const Object *object =
        is_in_place ? NULL : footprint_shared(&output->footprint, &other->footprint);
    Finding *finding = object ? run_finding(run, FINDING_RACE) : NULL;
    if (finding) {
        finding->message = describe(machine, "this %s writes %s, which overlaps its %s",
                                    run->work->call, output->array->name, other->array->name);
        finding->detail = describe_object(machine, object, finding->cause.place);
        finding->advice = "A GPU may write one part before it has read another. Give the result "
                          "memory of its own.";
    }
}

static void check_order(Run *run, const Operation *operation) {
    Machine *machine = &run->device->machine;
    OpenArray *end = run->arrays + run->job->array_count;
    for (OpenArray *open = run->arrays; open < end; open++) {
        bool writes = open->array->use & WRITES;
        footprint_record(machine, &open->footprint, operation, writes);
        for (OpenArray *other = run->arrays; writes && machine->settings.checks && other < end;
             other++) {
            if (other != open) {
                check_overlap(run, open, other);
            }
        }
    }
}

// `operation` is NULL for work that the host does.
static void run_items(Device *device, const Work *work, const Operation *operation) {
    const Job *job = work->job;
    Run run = {device, job, work, device->machine.steps};
    for (size_t i = 0; i < job->array_count; i++) {
        run.arrays[i].array = &job->arrays[i];
    }
    bool is_repeat = library_repeat_skip(&run);
    for (;
         !is_repeat && run.item < job->items && !device->machine.is_interrupted && load_item(&run);
         run.item++) {
        job->compute(&run);
        if (device->must_stop) {
            break;
        }
        store_item(&run);
    }
    if (operation) {
        check_order(&run, operation);
    }
    if (!is_repeat) {
        library_repeat_remember(&run);
    }
    for (size_t i = 0; i < job->array_count; i++) {
        free(run.arrays[i].values);
        free(run.arrays[i].footprint.at);
    }
    if (run.kept) {
        run.release(run.kept);
    }
}

static const JobArray *result_for_host(const Job *job) {
    for (size_t i = 0; i < job->array_count; i++) {
        if (job->arrays[i].is_on_host && job->arrays[i].use & WRITES) {
            return &job->arrays[i];
        }
    }
    return NULL;
}

static cudaError_t run_job(Device *device, const Work *work, uint32_t track) {
    Operation kernel = {.kind = OPERATION_KERNEL, .library = work->job->library->name};
    run_items(device, work, work_queue(device, work, track, kernel, 0));
    const JobArray *result = result_for_host(work->job);
    if (result) {
        Operation copy = {.kind = OPERATION_COPY,
                          .bytes = (uint64_t)element_bytes(result->element),
                          .direction = "device-to-host"};
        work_queue(device, work, track, copy, 0);
    }
    return cudaSuccess;
}

cudaError_t run_submit(Job *job) {
    Device *device = job->device;
    Work work = work_begin(device, run_job);
    work.job = job;
    if (job->is_for_host) {
        run_items(device, &work, NULL);
        return cudaSuccess;
    }
    const Stream *stream = stream_find(device, job->stream);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    if (stream->capture && result_for_host(job)) {
        return capture_fail(device, stream->capture, cudaErrorStreamCaptureUnsupported,
                            "it waits for its result while its stream is being captured");
    }
    if (stream->capture) {
        work.job = arena_copy(&device->machine.words, job, 1, sizeof *job);
    }
    return stream_submit(device, job->stream, &work, result_for_host(job));
}

static void report_on_device(Job *job, const JobArray *array, const Object *object,
                             const char *advice) {
    Device *device = job->device;
    Finding *finding = call_finding(device, FINDING_HOST_ACCESS);
    if (finding) {
        finding->message = describe(
            &device->machine, "this %s %s %s on the host, but that is in the device's memory",
            device->call, array->use & WRITES ? "writes" : "reads", array->name);
        finding->detail = describe_object(&device->machine, object, finding->cause.place);
        finding->advice = advice;
    }
    device->must_stop = true;
}

void run_place_on_host(Job *job, JobArray *array, const char *advice) {
    Device *device = job->device;
    const Object *object = region_object(device, array->address);
    uint64_t bytes = (uint64_t)(job_array_count(array) * element_bytes(array->element));
    array->is_on_host = true;
    if (!array->address) {
        job_reject(job, NULL, "%s is null", array->name);
    }
    if (job->error) {
        return;
    }
    if (!region_host_can_reach(object)) {
        report_on_device(job, array, object, advice);
    } else if (array->use & WRITES) {
        Work as_copy = work_begin(device, NULL);
        work_set_extent(&as_copy, (Region){array->address, bytes}, make_cudaExtent(bytes, 1, 1));
        job->error = object ? region_check_set(device, &as_copy) : cudaSuccess;
        host_extents_check_copy(device, &as_copy);
    } else {
        uint8_t fetched[sizeof array->constant] = {0};
        job_fetch(job, array->name, fetched, bytes);
        elements_widen(array->element, array->constant, fetched, 1);
    }
    job->error = device->must_stop ? cudaErrorInvalidValue : job->error;
}

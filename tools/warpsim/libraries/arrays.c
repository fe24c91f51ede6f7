#include "warpsim/libraries/arrays.h"

#include <inttypes.h>

#include "warpsim/api/host.h"
#include "warpsim/api/regions.h"
#include "warpsim/core/machine/lazy_poison.h"
#include "warpsim/observers/shadow.h"

static Place place_of(Run *run) {
    return describe_call_site(&run->device->machine, run->work->site);
}

Finding *run_finding(Run *run, FindingKind kind) {
    Cause cause = {.kind = kind, .place = place_of(run)};
    Finding *finding = findings_note(&run->device->machine.findings, cause);
    return finding->message ? NULL : finding;
}

static const char *name_of(Run *run, const JobArray *array) {
    return run->job->items > 1 && (array->item_step || array->is_listed)
               ? describe(&run->device->machine, "%s (item %" PRId64 " of the batch)", array->name,
                          run->item)
               : array->name;
}

// "A is 5 x 3 with lda = 8". cuBLAS names the fastest axis first, and cuFFT last.
static const char *shape_of(Run *run, const JobArray *array) {
    Machine *machine = &run->device->machine;
    array = array->whole ? array->whole : array;
    const int64_t *extents = array->extents;
    if (!array->step_name) {
        return describe(machine, "It takes %s to have %" PRId64 " elements of type %s", array->name,
                        job_array_count(array), array->element->spelling);
    }
    bool is_matrix = text_starts_with(array->step_name, "ld");
    const char *size = is_matrix ? describe(machine, "%" PRId64 " rows and %" PRId64 " columns",
                                            extents[0], extents[1])
                                 : describe(machine, "%" PRId64 " elements", extents[0]);
    return describe(machine, "It takes %s to have %s, with %s = %" PRId64, array->name, size,
                    array->step_name,
                    is_matrix ? array->steps[1] : job_number(run->job, array->step_name));
}

static PRINTF_LIKE(6) Finding *fault(Run *run, const OpenArray *open, FindingKind kind,
                                     const Object *object, const char *advice, const char *format,
                                     ...) {
    Machine *machine = &run->device->machine;
    run->device->sticky_error =
        kind == FINDING_MISALIGNED ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress;
    Finding *finding = run_finding(run, kind);
    if (finding) {
        va_list arguments;
        va_start(arguments, format);
        OWNED char *words = text_formatv(format, arguments);
        va_end(arguments);
        finding->message =
            describe(machine, "this %s's %s %s", run->work->call, name_of(run, open->array), words);
        finding->detail = object ? describe_object(machine, object, place_of(run)) : NULL;
        finding->advice = advice;
    }
    return finding;
}

static bool check_object(Run *run, const OpenArray *open, const Object *object, uint64_t address) {
    Machine *machine = &run->device->machine;
    const JobArray *array = open->array;
    if (!object && (!address || address_is_global(address))) {
        fault(run, open, FINDING_OUT_OF_BOUNDS, NULL, NULL, "is %s",
              address ? "in no allocation" : "null");
    } else if (!object) {
        fault(run, open, FINDING_HOST_ACCESS, NULL,
              array->place_advice ? array->place_advice
                                  : "The library works on the device. Give it memory from "
                                    "cudaMalloc, and copy the data with cudaMemcpy.",
              "is in ordinary host memory");
    } else if (object->freed) {
        fault(
            run, open, FINDING_USE_AFTER_FREE, object, NULL, "was freed on %s",
            describe_place(machine, describe_call_site(machine, object->freed_at), place_of(run)));
    } else if (!machine_reaches(machine, run->work->device, object)) {
        fault(run, open, FINDING_OUT_OF_BOUNDS, object,
              "Pass this device's own array. To use another's, copy it, or call "
              "cudaDeviceEnablePeerAccess.",
              "is on another device");
    } else if (address % (uint64_t)element_bytes(array->element)) {
        fault(run, open, FINDING_MISALIGNED, object, NULL,
              "does not start at a multiple of %" PRId64 " bytes, as a %s must",
              element_bytes(array->element), array->element->spelling);
    } else {
        return true;
    }
    return false;
}

// The sums are in floating point, which cannot overflow and is exact for any array that fits.
bool array_locate(Run *run, OpenArray *open, uint64_t address) {
    const JobArray *array = open->array;
    Object *object = region_object(run->device, address);
    if (!check_object(run, open, object, address)) {
        return false;
    }
    double size = (double)element_bytes(array->element), reach = 1;
    for (int axis = 0; axis < ARRAY_AXES; axis++) {
        reach += (double)(array->extents[axis] - 1) * (double)array->steps[axis];
    }
    double start = (double)(int64_t)(address - object->address) +
                   (double)run->item * (double)array->item_step * size;
    double margin = (double)object->margin;
    if (start >= margin && start + reach * size <= (double)object->bytes) {
        open->object = object;
        open->offset = (uint64_t)start;
        open->bytes = (uint64_t)(reach * size);
        return true;
    }
    Machine *machine = &run->device->machine;
    const char *name = describe_noun(machine, object);
    Finding *finding =
        fault(run, open, FINDING_OUT_OF_BOUNDS, object, run->job->layout_advice, "%s of %s",
              start < margin ? "begins before the start" : "reaches past the end", name);
    if (finding) {
        finding->evidence =
            describe(machine, "%s. That is elements %.0f to %.0f, and there are %.0f.",
                     shape_of(run, array), (start - margin) / size,
                     (start - margin) / size + reach - 1, ((double)object->bytes - margin) / size);
    }
    return false;
}

// `count` elements lie side by side from this byte of the object, and from `values` on.
typedef void Visitor(Run *run, OpenArray *open, uint64_t offset, double *values, int64_t count);

static void visit_line(Run *run, OpenArray *open, Visitor *visit, int64_t column, int64_t layer) {
    const JobArray *array = open->array;
    int64_t rows = array->extents[0], size = element_bytes(array->element);
    int64_t first = array->part == LOWER_TRIANGLE ? column + array->skips_diagonal : 0;
    int64_t end = array->part == UPPER_TRIANGLE ? column + !array->skips_diagonal : rows;
    int64_t count = array->steps[0] == 1 && !array->is_reversed ? end - first : 1;
    for (int64_t row = first; row < end; row += count) {
        int64_t at = row * array->steps[0] + column * array->steps[1] + layer * array->steps[2];
        int64_t index = (layer * array->extents[1] + column) * rows +
                        (array->is_reversed ? rows - 1 - row : row);
        visit(run, open, open->offset + (uint64_t)(at * size),
              open->values + index * array->element->parts, count);
    }
}

static void visit_all(Run *run, OpenArray *open, Visitor *visit) {
    if (open->object->lazy) {
        lazy_poison_touch(open->object, open->offset, open->bytes);
    }
    for (int64_t layer = 0; layer < open->array->extents[2]; layer++) {
        for (int64_t column = 0; column < open->array->extents[1]; column++) {
            visit_line(run, open, visit, column, layer);
        }
    }
}

static void report_unwritten(Run *run, const OpenArray *open, uint64_t offset) {
    Machine *machine = &run->device->machine;
    const JobArray *array = open->array;
    Finding *finding = run_finding(run, FINDING_UNINITIALISED);
    if (!finding) {
        return;
    }
    uint64_t size = (uint64_t)element_bytes(array->element);
    finding->message =
        describe(machine, "this %s reads %s before anything has been stored there", run->work->call,
                 describe_part(machine, open->object, (int64_t)(offset / size * size), size));
    finding->evidence = describe(machine, "%s.", shape_of(run, array));
    finding->detail = describe_object(machine, open->object, place_of(run));
    finding->advice =
        array->use == UPDATES && array->factor
            ? describe(machine, "It reads %s unless %s is 0. Allocating does not clear memory.",
                       array->name, array->factor)
            : describe(machine, "Fill all of it first. %s",
                       run->job->layout_advice ? run->job->layout_advice : "");
}

static void load_piece(Run *run, OpenArray *open, uint64_t offset, double *values, int64_t count) {
    Object *object = open->object;
    uint64_t bytes = (uint64_t)(count * element_bytes(open->array->element));
    elements_widen(open->array->element, values, object->data + offset, count);
    if (!(open->array->use & WRITES)) {
        footprint_add(&open->footprint, object, offset, bytes);
    }
    if (!run->device->machine.settings.checks || !shadow_is_tracked(object)) {
        return;
    }
    shadow_refresh(object, offset, bytes);
    const uint8_t *shadow = shadow_bytes(object);
    for (uint64_t at = offset; at < offset + bytes; at++) {
        if (shadow[at]) {
            report_unwritten(run, open, at);
            return;
        }
    }
}

// Registered memory and __managed__ variables live in the program, and the object is a copy.
static void refresh_mirror(Run *run, const OpenArray *open) {
    if (open->object->kind == OBJECT_MIRROR) {
        host_read(run->device, open->object->address + open->offset,
                  open->object->data + open->offset, open->bytes);
    }
}

void array_load(Run *run, OpenArray *open, bool is_read) {
    const JobArray *array = open->array;
    // Two more let a real scalar serve as a complex one, and give an empty array an address.
    size_t count = (size_t)(job_array_count(array) * array->element->parts) + 2;
    if (open->values) {
        memset(open->values, 0, count * sizeof(double));
    } else {
        open->values = alloc_zeroed(count, sizeof(double));
    }
    if (array->is_on_host) {
        memcpy(open->values, array->constant, sizeof array->constant);
    } else if (is_read && open->object) {
        open->was_read = true;
        refresh_mirror(run, open);
        visit_all(run, open, load_piece);
    }
}

static void report_written_twice(Run *run, const OpenArray *open) {
    Machine *machine = &run->device->machine;
    Finding *finding = machine->settings.checks ? run_finding(run, FINDING_RACE) : NULL;
    if (finding) {
        finding->message = describe(machine, "this %s writes some elements of %s more than once",
                                    run->work->call, open->array->name);
        finding->evidence = describe(machine, "%s.", shape_of(run, open->array));
        finding->advice = "A GPU writes them in any order. Give each element, and each item of a "
                          "batch, a place of its own.";
    }
}

static void store_piece(Run *run, OpenArray *open, uint64_t offset, double *values, int64_t count) {
    const JobArray *array = open->array;
    uint64_t bytes = (uint64_t)(count * element_bytes(array->element));
    if (array->use != SPOILS) {
        elements_narrow(array->element, open->object->data + offset, values, count);
    }
    if (open->object->kind != OBJECT_MIRROR) {
        shadow_fill(open->object, offset, bytes, array->use == SPOILS ? SHADOW_NEVER_WRITTEN : 0);
    }
    if (footprint_add(&open->footprint, open->object, offset, bytes)) {
        report_written_twice(run, open);
    }
}

void array_store(Run *run, OpenArray *open) {
    const JobArray *array = open->array;
    if (array->is_on_host) {
        uint64_t bytes = (uint64_t)(job_array_count(array) * element_bytes(array->element));
        uint8_t *narrowed = alloc_zeroed(bytes, 1);
        elements_narrow(array->element, narrowed, open->values, job_array_count(array));
        if (!host_write(run->device, array->address, narrowed, bytes)) {
            fault(run, open, FINDING_OUT_OF_BOUNDS, NULL, NULL,
                  "is not %" PRIu64 " bytes of valid host memory", bytes);
        }
        free(narrowed);
    } else if (open->object) {
        refresh_mirror(run, open);
        visit_all(run, open, store_piece);
        if (open->object->kind == OBJECT_MIRROR) {
            host_write(run->device, open->object->address + open->offset,
                       open->object->data + open->offset, open->bytes);
        }
    }
}

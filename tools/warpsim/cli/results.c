#include "warpsim/cli/results.h"

#include <csv.h>
#include <inttypes.h>
#include <string.h>

#include "common/json.h"
#include "warpsim/cli/estimates.h"
#include "warpsim/cli/summary.h"
#include "warpsim/observers/counters.h"
#include "warpsim/observers/dependents.h"
#include "warpsim/observers/footprints.h"
#include "warpsim/observers/handoffs.h"
#include "warpsim/observers/timing.h"
#include "warpsim/observers/writers.h"

enum { JSON_FORMAT_VERSION = 1, MAX_UNPRINTED_BYTES = 1 << 20 };

// Scripts may count columns, so counters that the first format lacked come after all of its own.
static bool is_later_column(Counter counter) {
    return counter > COUNTER_ASYNC_OVERLAPPED_FLOPS && counter < COUNTER_STORING_THREADS;
}

// With no launch, it writes their names.
static void write_columns(FILE *file, const Operation *launch, bool later) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        if (is_later_column(counter) != later) {
            continue;
        }
        fprintf(file, ",%s", launch ? "" : COUNTER_NAMES[counter]);
        if (launch && counters_of(launch)) {
            fprintf(file, "%" PRIu64, counters_of(launch)->of[counter]);
        }
    }
}

static void write_estimate(FILE *file, const Estimate *estimate) {
    if (!estimate) {
        fputs(",,,\n", file);
    } else if (estimate->cannot_judge) {
        fprintf(file, ",,%" PRIu32 ",cannot_judge\n", estimate->resources.registers);
    } else {
        fprintf(file, ",%.3f,%" PRIu32 ",%s\n", estimate->us, estimate->resources.registers,
                LIMITS[estimate->limit].key);
    }
}

bool results_write_counters(const Machine *machine, const char *path) {
    FILE *file = fopen(path, "we");
    if (!file) {
        return false;
    }
    fputs("kernel", file);
    write_columns(file, NULL, false);
    fputs(",blocks,threads_per_block", file);
    write_columns(file, NULL, true);
    fputs(",estimated_us,registers,limit\n", file);
    VECTOR_EACH (each, machine->timeline.operations) {
        const Operation *launch = *each;
        if (!launch->kernel) {
            continue;
        }
        const char *name = launch->kernel->name;
        if (strpbrk(name, ",\"")) {
            csv_fwrite(file, name, strlen(name));
        } else {
            fputs(name, file);
        }
        write_columns(file, launch, false);
        fprintf(file, ",%" PRIu64 ",%" PRIu64, extent_size(launch->geometry.grid),
                extent_size(launch->geometry.block));
        write_columns(file, launch, true);
        write_estimate(file, timing_of(launch));
    }
    return fclose(file) == 0;
}

typedef struct {
    Place place;
    Counters counters;
} LineCost;

typedef VECTOR(LineCost) LineCosts;

static int compare_lines(const void *a, const void *b) {
    Place left = ((const LineCost *)a)->place, right = ((const LineCost *)b)->place;
    int order = strcmp(left.file, right.file);
    return order ? order : (left.line > right.line) - (left.line < right.line);
}

static LineCosts costs_by_line(const Machine *machine, const Profile *profile) {
    LineCosts lines = {0};
    for (size_t id = 1; id < profile->by_instruction.count; id++) {
        const Counters *counters = &profile->by_instruction.at[id];
        Place place = machine->counted.instructions.at[id]->place;
        if (!place.file || !counters->of[COUNTER_INSTRUCTIONS]) {
            continue;
        }
        size_t index = lines.count;
        while (index && !place_equal(lines.at[index - 1].place, place)) {
            index--;
        }
        if (!index) {
            VECTOR_PUSH(lines, {.place = place});
            index = lines.count;
        }
        for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
            lines.at[index - 1].counters.of[counter] += counters->of[counter];
        }
    }
    if (lines.count) {
        qsort(lines.at, lines.count, sizeof *lines.at, compare_lines);
    }
    return lines;
}

static json_t *counters_json(const Counters *counters, Counter end) {
    json_t *object = json_object();
    for (Counter counter = 0; counter < end; counter++) {
        json_object_set_new(object, COUNTER_NAMES[counter],
                            json_integer((json_int_t)counters->of[counter]));
    }
    return object;
}

static json_t *extent_json(const uint32_t extent[3]) {
    return json_pack("[III]", (json_int_t)extent[0], (json_int_t)extent[1], (json_int_t)extent[2]);
}

// Ends at the last block that touched anything.
static json_t *ranges_json(const ByteRange *ranges, uint32_t count) {
    json_t *list = json_array();
    while (count && !ranges[count - 1].end) {
        count--;
    }
    for (const ByteRange *range = ranges; range < ranges + count; range++) {
        json_array_append_new(list, range->end ? json_pack("[II]", (json_int_t)range->start,
                                                           (json_int_t)range->end - 1)
                                               : json_null());
    }
    return list;
}

static void add_behaviour(json_t *object, const Operation *launch) {
    const Handoffs *handoffs = handoffs_of(launch);
    if (handoffs && handoffs->polling) {
        json_object_set_new(object, "handoffs",
                            json_pack("{sI sI sI}", "polling", (json_int_t)handoffs->polling,
                                      "publishing_first", (json_int_t)handoffs->publishing_first,
                                      "reading_several", (json_int_t)handoffs->reading_several));
    }
    Dependents dependents = dependents_of(launch);
    if (launch->starts_early || dependents.triggers) {
        json_object_set_new(
            object, "dependent_launch",
            json_pack("{sb sb sI}", "starts_early", launch->starts_early, "triggers",
                      dependents.triggers, "early_load_bytes",
                      (json_int_t)(launch->starts_early ? dependents.early_load_bytes : 0)));
    }
    if (!footprints_of(launch)) {
        return;
    }
    json_t *touched = json_array();
    VECTOR_EACH (footprint, *footprints_of(launch)) {
        json_array_append_new(touched,
                              json_pack("{so so so}", "name", json_text(footprint->name), "loaded",
                                        ranges_json(footprint->loaded, footprint->blocks), "stored",
                                        ranges_json(footprint->stored, footprint->blocks)));
    }
    json_object_set_new(object, "touched", touched);
}

static json_t *operation_json(const Device *device, const Operation *operation) {
    static const char *const KINDS[] = {"kernel", "copy", "set", "other"};
    json_t *object = json_pack("{ss si si sb sI ss*}", "kind", KINDS[operation->kind], "device",
                               (int)operation->device, "stream", (int)operation->track, "overlaps",
                               operation->overlaps, "bytes", (json_int_t)operation->bytes,
                               "direction", operation->direction);
    json_t *after = json_array();
    VECTOR_EACH (number, operation->after) {
        json_array_append_new(after, json_integer(*number));
    }
    json_object_update_new(object,
                           json_pack("{sI so sb ss*}", "number", (json_int_t)operation->number,
                                     "after", after, "pageable", operation->is_pageable,
                                     "host_memory", operation->host_memory));
    json_object_update_new(
        object, json_pack("{so*}", "estimate", estimates_operation_json(device, operation)));
    json_object_update_new(object, json_pack("{ss*}", "library", operation->library));
    if (operation->from_device != operation->to_device) {
        json_object_update_new(object,
                               json_pack("{si si}", "from_device", (int)operation->from_device,
                                         "to_device", (int)operation->to_device));
    }
    if (operation->kernel) {
        const Geometry *geometry = &operation->geometry;
        add_behaviour(object, operation);
        if (operation->parent) {
            json_object_set_new(object, "parent", json_integer(operation->parent->number));
        }
        json_object_update_new(
            object,
            json_pack("{so so so sI so*}", "kernel", json_text(operation->kernel->name), "grid",
                      extent_json(geometry->grid), "block", extent_json(geometry->block),
                      "dynamic_shared_bytes", (json_int_t)geometry->dynamic_shared_bytes,
                      "counters",
                      counters_of(operation) ? counters_json(counters_of(operation), COUNTER_COUNT)
                                             : NULL));
        if (geometry->cluster[0]) {
            json_object_set_new(object, "cluster", extent_json(geometry->cluster));
        }
        const Resources *resources = &operation->kernel->resources;
        json_t *counters = json_object_get(object, "counters");
        json_object_set_new(counters, "registers", json_integer(resources->registers));
        json_object_set_new(counters, "spilled_bytes", json_integer(4 * resources->spilled));
        json_object_set_new(object, "lockstep", json_boolean(operation->ran_in_lockstep));
        json_object_set_new(object, "repeated", json_boolean(operation->was_repeated));
        json_object_set_new(object, "static_shared_bytes",
                            json_integer((json_int_t)operation->static_shared_bytes));
    }
    return object;
}

static json_t *calls_json(const Device *device) {
    json_t *calls = json_array();
    VECTOR_EACH (call, device->calls) {
        json_t *operations = json_array();
        for (size_t i = 0; i < call->operation_count; i++) {
            json_array_append_new(
                operations,
                operation_json(device,
                               device->machine.timeline.operations.at[call->first_operation + i]));
        }
        json_array_append_new(
            calls,
            json_pack("{ss si ss so so* so*}", "name", call->name, "section", call->section,
                      "result", cudaGetErrorName(call->result), "operations", operations,
                      "milliseconds", call->milliseconds ? json_real(call->milliseconds) : NULL,
                      "release_threshold",
                      call->threshold ? json_real((double)call->threshold) : NULL));
    }
    return calls;
}

// Work that a section queued may be found at fault only when the host waits for it, after the end.
static int section_of_finding(const Device *device, size_t index) {
    int section = 0;
    VECTOR_EACH (start, device->sections) {
        section = start->findings <= index ? start->number : section;
    }
    return section;
}

static json_t *findings_json(const Device *device, Severity severity) {
    const Findings *findings = &device->machine.findings;
    json_t *list = json_array();
    bool are_errors = severity == SEVERITY_ERROR;
    for (size_t i = 0; i < (are_errors ? findings->all.count : findings->remarks.count); i++) {
        const Finding *finding = are_errors ? findings->all.at[i] : findings->remarks.at[i];
        OWNED char *report = finding_report(finding);
        if (!finding->is_consequence && finding->severity == severity) {
            json_array_append_new(
                list, json_pack("{ss so* so sI so so}", "kind",
                                finding_kind_name(finding->cause.kind), "section",
                                are_errors ? json_integer(section_of_finding(device, i)) : NULL,
                                "file", json_text(finding->cause.place.file), "line",
                                (json_int_t)finding->cause.place.line, "message",
                                json_text(finding->message), "report", json_text(report)));
        }
    }
    return list;
}

static json_t *lines_json(const Machine *machine) {
    json_t *list = json_array();
    VECTOR_EACH (profile, *counters_profiles(machine)) {
        LineCosts lines = costs_by_line(machine, *profile);
        VECTOR_EACH (line, lines) {
            json_array_append_new(
                list,
                json_pack("{so so sI so}", "kernel", json_text((*profile)->kernel->name), "file",
                          json_text(line->place.file), "line", (json_int_t)line->place.line,
                          "counters", counters_json(&line->counters, COUNTER_STORING_THREADS)));
        }
        free(lines.at);
    }
    return list;
}

static json_int_t managed_variable_bytes(const Device *device) {
    uint64_t bytes = 0;
    VECTOR_EACH (symbol, device->symbols) {
        bytes += symbol->object->kind == OBJECT_MIRROR ? symbol->object->bytes : 0;
    }
    return (json_int_t)bytes;
}

// What kernels have printed and the host never waited for, as when one does not end.
static json_t *unprinted_json(const Device *device) {
    Text text = {0};
    VECTOR_EACH (kernel, device->printing) {
        text_add(&text, (*kernel)->output.at,
                 LESSER((*kernel)->output.length, MAX_UNPRINTED_BYTES - text.length));
    }
    if (text.length == MAX_UNPRINTED_BYTES) {
        text_addf(&text, "\n[cut after %d MiB]\n", MAX_UNPRINTED_BYTES >> 20);
    }
    OWNED char *unprinted = text_take(&text);
    return *unprinted ? json_text(unprinted) : NULL;
}

// NULL unless the program has given memory that name.
static json_t *last_writer_json(Device *device) {
    Machine *machine = &device->machine;
    const Object *named = NULL;
    VECTOR_EACH (object, machine->memory.objects) {
        named = (*object)->name && text_equal((*object)->name, device->asked_writer.name) ? *object
                                                                                          : named;
    }
    if (!named) {
        return NULL;
    }
    Writer writer = writers_find(machine, named, named->margin + device->asked_writer.offset);
    return writer.operation
               ? json_pack("{so so sI}", "words", json_text(writers_describe(machine, writer)),
                           "file", json_text(writer.place.file), "line",
                           (json_int_t)writer.place.line)
               : json_null();
}

json_t *results_json(Device *device, int status) {
    const Machine *machine = &device->machine;
    json_t *results =
        json_pack("{si si sI sI so so so}", "version", JSON_FORMAT_VERSION, "status", status,
                  "call_count", (json_int_t)device->call_count, "managed_variable_bytes",
                  managed_variable_bytes(device), "findings", findings_json(device, SEVERITY_ERROR),
                  "calls", calls_json(device), "lines", lines_json(machine));
    json_object_update_new(results, json_pack("{so* so*}", "unprinted", unprinted_json(device),
                                              "last_writer", last_writer_json(device)));
    json_object_update_new(results, json_pack("{so*}", "estimate", estimates_run_json(device)));
    json_object_set_new(results, "warnings", findings_json(device, SEVERITY_WARNING));
    json_object_set_new(results, "notes", findings_json(device, SEVERITY_NOTE));
    return results;
}

bool results_write_json(Device *device, int status, FILE *file) {
    json_t *results = results_json(device, status);
    bool written = file && json_dumpf(results, file, JSON_COMPACT) == 0;
    json_decref(results);
    return file && fclose(file) == 0 && written;
}

static void print_count(FILE *stream, uint64_t count) {
    if (count) {
        fprintf(stream, " %9" PRIu64, count);
    } else {
        fprintf(stream, " %9s", "");
    }
}

static void print_line(FILE *stream, Place place, const uint64_t *of) {
    uint64_t requests = of[COUNTER_GLOBAL_LOAD_REQUESTS] + of[COUNTER_GLOBAL_STORE_REQUESTS];
    print_count(stream, requests);
    if (requests) {
        fprintf(stream, " %8.1f",
                (double)(of[COUNTER_GLOBAL_LOAD_SECTORS] + of[COUNTER_GLOBAL_STORE_SECTORS]) /
                    (double)requests);
    } else {
        fprintf(stream, " %8s", "");
    }
    print_count(stream, of[COUNTER_SHARED_LOAD_WAVEFRONTS] + of[COUNTER_SHARED_STORE_WAVEFRONTS]);
    print_count(stream, of[COUNTER_BANK_CONFLICTS]);
    print_count(stream, of[COUNTER_GLOBAL_ATOMICS] + of[COUNTER_SHARED_ATOMICS]);
    print_count(stream, of[COUNTER_DIVERGENT_BRANCHES]);
    if (of[COUNTER_INSTRUCTIONS]) {
        fprintf(stream, " %6.1f",
                (double)of[COUNTER_ACTIVE_LANES] / (double)of[COUNTER_INSTRUCTIONS]);
    } else {
        fprintf(stream, " %6s", "");
    }
    OWNED char *source = source_line(place);
    fprintf(stream, " %4" PRIu32 " | %s\n", place.line, source ? source : "");
}

static void print_kernel(const Machine *machine, const Profile *profile, FILE *stream) {
    enum { LONGEST_GAP_SHOWN = 6 };
    static const Counters NOTHING;
    fprintf(stream, "\n%s, counted in the simulator over all its launches\n",
            profile->kernel->name);
    fprintf(stream, "%10s %8s %9s %9s %9s %9s %6s\n", "global", "sectors/", "shared", "bank", "",
            "divergent", "active");
    fprintf(stream, "%10s %8s %9s %9s %9s %9s %6s\n", "requests", "request", "passes", "conflicts",
            "atomics", "branches", "lanes");
    LineCosts lines = costs_by_line(machine, profile);
    Place previous = {0};
    VECTOR_EACH (line, lines) {
        if (!text_equal(previous.file, line->place.file) ||
            line->place.line - previous.line > LONGEST_GAP_SHOWN) {
            fprintf(stream, "%71s | %s\n", "",
                    text_equal(previous.file, line->place.file) ? "..." : line->place.file);
        } else {
            while (++previous.line < line->place.line) {
                print_line(stream, previous, NOTHING.of);
            }
        }
        print_line(stream, line->place, line->counters.of);
        previous = line->place;
    }
    free(lines.at);
}

void results_print_profile(const Machine *machine, FILE *stream) {
    VECTOR_EACH (profile, *counters_profiles(machine)) {
        summary_print_kernel(machine, (*profile)->kernel, stream);
        print_kernel(machine, *profile, stream);
    }
}

bool results_write_summary(const Machine *machine, const char *path) {
    FILE *file = fopen(path, "we");
    if (!file) {
        return false;
    }
    VECTOR_EACH (profile, *counters_profiles(machine)) {
        summary_print_kernel(machine, (*profile)->kernel, file);
    }
    return fclose(file) == 0;
}

#include "warpsim/api/host_checks.h"

#include <inttypes.h>
#include <string.h>

#include "warpsim/api/host.h"
#include "warpsim/core/machine/lazy_poison.h"
#include "warpsim/observers/races.h"

static Order safe_between(uint64_t start, uint64_t end) {
    return (Order){ORDER_DONE, {0, start, end}};
}

static Finding *note(Device *device, FindingKind kind, const Object *object) {
    Cause cause = {.kind = kind, .place = host_place(device, device->site), .subject = object};
    Finding *finding = findings_note(&device->machine.findings, cause);
    if (finding->message) {
        return NULL;
    }
    finding->detail = describe_object(&device->machine, object, cause.place);
    return finding;
}

static void report_unreachable(Device *device, const Object *object, const char *does) {
    Machine *machine = &device->machine;
    bool is_mapped = object_is_mapped(object);
    Finding *finding = note(device,
                            !is_mapped      ? FINDING_HOST_ACCESS
                            : object->freed ? FINDING_USE_AFTER_FREE
                                            : FINDING_OUT_OF_BOUNDS,
                            object);
    if (!finding) {
        return;
    }
    const char *name = describe_noun(machine, object);
    if (!is_mapped) {
        finding->message =
            describe(machine, "the host %s %s, which is in the device's memory", does, name);
        finding->advice =
            object->variable
                ? "Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare it __managed__."
                : "Only kernels can follow a device pointer. Copy the data with cudaMemcpy.";
    } else if (object->freed) {
        finding->other = describe_call_site(machine, object->freed_at);
        finding->message = describe(machine, "the host %s %s, which was freed on %s", does, name,
                                    describe_place(machine, finding->other, finding->cause.place));
    } else {
        finding->message = describe(machine, "the host %s outside %s", does, name);
    }
}

static const char *advise_waiting(Machine *machine, const char *advice) {
    return machine->settings.devices == 1
               ? advice
               : describe(machine, "%s cudaDeviceSynchronize waits for the current device only.",
                          advice);
}

static void report_unfinished(Device *device, const Object *object, Span span, bool writes,
                              Conflict conflict) {
    Machine *machine = &device->machine;
    Finding *finding = note(device, FINDING_MISSING_SYNC, object);
    if (!finding) {
        return;
    }
    finding->other = describe_call_site(machine, conflict.operation->call_site);
    finding->message = describe(
        machine, "the host %s %s, but %s may still be %s it", writes ? "writes" : "reads",
        describe_part(machine, object, (int64_t)span.start, span.width <= 16 ? span.width : 1),
        describe_operation(machine, conflict.operation, finding->cause.place),
        conflict.writes ? "writing" : "reading");
    finding->advice = advise_waiting(
        machine, "Launches and asynchronous copies return before they finish. Wait first, with "
                 "cudaDeviceSynchronize, cudaStreamSynchronize or cudaEventSynchronize.");
}

// The widest aligned range round the access, by doubling, in which nothing conflictes.
static Order widen(Device *device, const Object *object, Span span, bool writes, View view) {
    Order safe =
        safe_between(object->address + span.start, object->address + span.start + span.width);
    for (uint64_t size = 64; size < 2 * object->bytes + 64; size *= 2) {
        uint64_t start = span.start / size * size, end = LESSER(start + size, object->bytes);
        if (races_find_conflict(&device->machine, object,
                                &(Span){start, end - start, end - start, 1}, writes, view)
                .operation) {
            break;
        }
        safe = safe_between(object->address + start, object->address + end);
    }
    return safe;
}

static Order check_shared_with_device(Device *device, const Object *object, Span span,
                                      bool writes) {
    Timeline *timeline = &device->machine.timeline;
    View view =
        timeline_view(timeline, device->callback_clock ? device->callback_clock : &timeline->host);
    Conflict conflict = races_find_conflict(&device->machine, object, &span, writes, view);
    if (!conflict.operation && !view.sees_all) {
        return widen(device, object, span, writes, view);
    }
    if (conflict.operation && conflict.sets_flag) {
        // The host polls a flag that the kernel sets, and has now seen it set.
        clock_merge(&timeline->host, &timeline->tracks.at[conflict.operation->track].clock);
    } else if (conflict.operation && conflict.is_shared_with_host) {
        // The host's atomics look like plain accesses here, and its loop may start from one.
        return safe_between(object->address + span.start,
                            object->address + span.start + span.width);
    } else if (conflict.operation) {
        report_unfinished(device, object, span, writes, conflict);
    }
    return safe_between(object->address, object->address + object->bytes);
}

static void narrow(Order *safe, uint64_t address, uint64_t start, uint64_t bytes) {
    if (start > address) {
        safe->arguments[2] = LESSER(safe->arguments[2], start);
    } else {
        safe->arguments[1] = GREATER(safe->arguments[1], start + bytes);
    }
}

static Order check_own_memory(Device *device, uint64_t address, bool writes) {
    Order safe = safe_between(0, UINT64_MAX);
    narrow(&safe, address, WIDE_SLOTS_START, GLOBAL_SLOTS_END - WIDE_SLOTS_START);
    VECTOR_EACH (symbol, device->symbols) {
        if (address - symbol->address < symbol->object->bytes) {
            report_unreachable(device, symbol->object, writes ? "writes" : "reads");
            return safe_between(symbol->address, symbol->address + symbol->object->bytes);
        }
        narrow(&safe, address, symbol->address, symbol->object->bytes);
    }
    VECTOR_EACH (mirror, device->machine.memory.mirrors) {
        narrow(&safe, address, (*mirror)->address, (*mirror)->bytes);
    }
    return safe;
}

Order host_check_access(Device *device, const uint64_t *argument) {
    uint64_t address = argument[0], bytes = argument[1];
    bool writes = argument[2];
    const Object *object = memory_find(&device->machine.memory, address);
    if (!object) {
        return address_is_global(address) ? safe_between(0, 0)
                                          : check_own_memory(device, address, writes);
    }
    if (object->kind == OBJECT_MIRROR) {
        bytes = LESSER(bytes, object->address + object->bytes - address);
    } else if (!object_is_mapped(object) || object->freed ||
               !object_holds(object, address, bytes)) {
        report_unreachable(device, object, writes ? "writes" : "reads");
        device->must_stop = true;
        return safe_between(0, 0);
    }
    uint64_t start = address - object->address, end = start + bytes;
    Order safe = check_shared_with_device(device, object, (Span){start, bytes, bytes, 1}, writes);
    if (object->lazy) {
        lazy_poison_grant(object, &start, &end);
        safe = safe_between(GREATER(safe.arguments[1], object->address + start),
                            LESSER(safe.arguments[2], object->address + end));
    }
    return safe;
}

Order host_check_crash(Device *device, const uint64_t *argument) {
    const Object *object = memory_find(&device->machine.memory, argument[0]);
    if (object && object->kind != OBJECT_MIRROR) {
        report_unreachable(device, object, "uses");
        device->must_stop = true;
    } else {
        Place place = host_place(device, 0);
        fprintf(stderr, "%s:%" PRIu32 ": note: the host code crashed here: %s\n",
                place.file ? place.file : "warpsim", place.line, strsignal((int)argument[1]));
    }
    return (Order){ORDER_DONE, {0}};
}

Order host_check_free(Device *device, const uint64_t *argument) {
    const Object *object = memory_find(&device->machine.memory, argument[0]);
    Finding *finding = object ? note(device, FINDING_API_MISUSE, object) : NULL;
    if (finding) {
        finding->message =
            describe(&device->machine, "this gives %s to free or delete, but CUDA allocated it",
                     describe_noun(&device->machine, object));
        finding->advice = object->kind == OBJECT_PINNED ? "Use cudaFreeHost." : "Use cudaFree.";
    }
    device->must_stop |= object != NULL;
    return (Order){ORDER_DONE, {0}};
}

void host_check_stray_result(Device *device, const Object *object) {
    report_unreachable(device, object, describe(&device->machine, "has %s write to", device->call));
    device->must_stop = true;
}

static void report_lost_output(Device *device, const Operation *kernel) {
    Machine *machine = &device->machine;
    Cause cause = {.kind = FINDING_MISSING_SYNC,
                   .place = describe_call_site(machine, kernel->call_site)};
    Finding *finding = findings_note(&machine->findings, cause);
    finding->other = kernel->output_place;
    finding->message =
        describe(machine, "the program ends without waiting for %s, so what it prints is lost",
                 kernel->kernel->name);
    finding->advice = advise_waiting(
        machine, "A launch returns at once. Call cudaDeviceSynchronize() before the program ends.");
}

static const char *releaser_of(const Device *device, const Object *object) {
    static const char *const NAMES[2][2] = {{"cuMemFree", "cuMemFreeHost"},
                                            {"cudaFree", "cudaFreeHost"}};
    return object->is_array ? "cudaFreeArray"
           : object->reservation
               ? "cuMemAddressFree"
               : NAMES[device->driver.has_called_runtime][object->kind == OBJECT_PINNED];
}

void host_check_exit(Device *device) {
    Machine *machine = &device->machine;
    if (device->printing.count) {
        report_lost_output(device, device->printing.at[0]);
    }
    // After a sticky error nothing can be freed.
    VECTOR_EACH (each, machine->memory.objects) {
        const Object *object = *each;
        bool is_heap = object->kind == OBJECT_HEAP;
        if (object->freed || object->is_freed_by_graph || (!object->allocated_at && !is_heap) ||
            object->kind == OBJECT_MIRROR || device->sticky_error) {
            continue;
        }
        Cause cause = {.kind = FINDING_LEAK,
                       .place = is_heap ? object->heap_place
                                        : describe_call_site(machine, object->allocated_at)};
        Finding *finding = findings_note(&machine->findings, cause);
        if (!finding->message) {
            finding->message = "this memory is never freed";
            finding->detail = describe_object(machine, object, cause.place);
            finding->advice = is_heap
                                  ? "Have a kernel free it when it is no longer needed."
                                  : describe(machine, "Give it to %s when it is no longer needed.",
                                             releaser_of(device, object));
        }
    }
}

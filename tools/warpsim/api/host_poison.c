#include "warpsim/api/host_poison.h"

#include "warpsim/api/host.h"
#include "warpsim/core/machine/advice.h"
#include "warpsim/observers/initialisation.h"

enum { MAX_POISONED_RANGES = 1024 };

void host_poison_remember(Device *device, PoisonedRange range) {
    device->poisoned_ranges.count %= MAX_POISONED_RANGES;
    VECTOR_PUSH(device->poisoned_ranges, range);
}

// Where the poison at this address came from. The range has no source if that is not known.
static PoisonedRange trace(Device *device, uint64_t address) {
    for (size_t i = device->poisoned_ranges.count; i-- > 0;) {
        if (address >= device->poisoned_ranges.at[i].start &&
            address < device->poisoned_ranges.at[i].end) {
            return device->poisoned_ranges.at[i];
        }
    }
    Object *object = memory_find(&device->machine.memory, address);
    bool is_tracked = device->machine.settings.checks && object && object_is_mapped(object) &&
                      !object->freed && object_holds(object, address, 1);
    uint8_t label = is_tracked ? shadow_bytes(object)[address - object->address] : 0;
    return label ? (PoisonedRange){object->address, object->address + object->bytes, object,
                                   .label = label}
                 : (PoisonedRange){0};
}

static void report_unwritten(Device *device, const PoisonedRange *range, uint64_t address,
                             uint64_t bytes) {
    Machine *machine = &device->machine;
    const Origin *origin = initialisation_origin(machine, range->label);
    Place use = host_place(device, device->site);
    Cause cause = {.kind = FINDING_UNINITIALISED,
                   .place = origin ? origin->place : use,
                   .subject = origin ? origin->subject : object_subject(range->source)};
    Finding *finding = findings_note(&machine->findings, cause);
    if (finding->message) {
        return;
    }
    if (origin) {
        initialisation_explain(machine, finding, origin, 0);
        finding->other = use;
        finding->detail =
            describe(machine, "The value is copied into the result, and the host reads it on %s.",
                     describe_place(machine, use, cause.place));
        return;
    }
    int64_t offset = (int64_t)(range->source_offset + address - range->start);
    finding->message = describe(machine, "the host reads %s%s, which nothing has written",
                                object_holds(range->source, address, 1) ? "" : "its copy of ",
                                describe_part(machine, range->source, offset, bytes));
    finding->other = range->copy ? describe_call_site(machine, range->copy->call_site) : (Place){0};
    finding->detail = describe_object(machine, range->source, use);
    finding->advice = advice_on_layout(
        machine, use, range->source, NULL,
        "Check that the grid covers every element, and that each thread stores its own.");
    if (machine->tile_strides.count) {
        finding->advice = describe(
            machine,
            "%s If store_matrix_sync writes it, check that call's leading dimension (stride).",
            finding->advice);
    }
}

// The answer says whether the program can stop asking.
Order host_poison_check(Device *device, const uint64_t *argument) {
    PoisonedRange range = trace(device, argument[0]);
    if (range.source) {
        report_unwritten(device, &range, argument[0], argument[1]);
    }
    return (Order){ORDER_DONE, {range.source || !device->machine.settings.checks}};
}

// The answer is how many bytes have been dealt with. A range with no source hides what earlier
// copies left there.
Order host_poison_follow_copy(Device *device, const uint64_t *argument) {
    uint64_t to = argument[0], from = argument[1], bytes = argument[2];
    PoisonedRange range = trace(device, from);
    if (range.source) {
        bytes = LESSER(bytes, range.end - from);
        VECTOR_EACH (other, device->poisoned_ranges) {
            bytes = other->start > from ? LESSER(bytes, other->start - from) : bytes;
        }
        range.source_offset += from - range.start;
    }
    range.start = to;
    range.end = to + bytes;
    host_poison_remember(device, range);
    return (Order){ORDER_DONE, {bytes}};
}

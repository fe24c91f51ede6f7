// printf, assert, malloc and free in a kernel.
#include <inttypes.h>

#include "warpsim/core/exec/addressing.h"
#include "warpsim/core/exec/handlers.h"
#include "warpsim/core/exec/nested.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/platform.h"
#include "warpsim/core/machine/report.h"

enum { MAX_STRING_BYTES = 1 << 16, MAX_FIELD_WIDTH = 4096 };

// One thread's call.
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    unsigned lane;
    uint64_t next_argument; // For printf: the address in its packed arguments.
} Caller;

static uint64_t argument(const Caller *caller, unsigned index) {
    return lane_input(caller->warp, caller->instruction, index, caller->lane);
}

static uint64_t peek(const Caller *caller, uint64_t address, unsigned bytes) {
    uint64_t value;
    addressing_peek(caller->warp, caller->instruction, caller->lane, address, bytes, &value);
    return value;
}

static char *read_string(const Caller *caller, uint64_t address, size_t limit) {
    Text text = {0};
    for (char c; text.length < limit && (c = (char)peek(caller, address + text.length, 1));) {
        text_add(&text, &c, 1);
    }
    return text_take(&text);
}

static uint64_t take_argument(Caller *caller, unsigned bytes) {
    uint64_t address = (caller->next_argument + bytes - 1) / bytes * bytes;
    caller->next_argument = address + bytes;
    return peek(caller, address, bytes);
}

static int take_number(Caller *caller, const char **format) {
    char *end = (char *)*format + 1;
    long number = **format == '*' ? (int32_t)take_argument(caller, 4) : strtol(*format, &end, 10);
    *format = end;
    return (int)GREATER(LESSER(number, MAX_FIELD_WIDTH), -MAX_FIELD_WIDTH);
}

// Prints one conversion through the host's printf, and returns what follows it in the format.
static const char *convert(Caller *caller, const char *format, Text *output) {
    const char *start = format++, *flags = format;
    format += strspn(format, "#0- +");
    int flag_count = (int)(format - flags), width = take_number(caller, &format), precision = -1;
    if (*format == '.') {
        format++;
        precision = take_number(caller, &format);
    }
    size_t size_length = strspn(format, "hlzjt");
    unsigned bytes = !size_length ? 4 : *format != 'h' ? 8 : size_length == 1 ? 2 : 1;
    format += size_length;
    char type = *format;
    bool is_integer = type && strchr("diouxX", type);
    OWNED char *host =
        text_format("%%%.*s*.*%s%c", flag_count, flags, is_integer ? "ll" : "", type);
    if (is_integer) {
        ValueType as = {type == 'd' || type == 'i' ? CLASS_SIGNED : CLASS_UNSIGNED, (uint8_t)bytes};
        text_addf(output, host, width, precision,
                  (long long)extend(take_argument(caller, GREATER(bytes, 4U)), as));
    } else if (type && strchr("eEfFgGaA", type)) {
        uint64_t bits = take_argument(caller, 8);
        double number;
        memcpy(&number, &bits, sizeof number);
        text_addf(output, host, width, precision, number);
    } else if (type == 'c') {
        text_addf(output, host, width, -1, (int)take_argument(caller, 4));
    } else if (type == 's') {
        uint64_t address = take_argument(caller, 8);
        OWNED char *text =
            address
                ? read_string(caller, address, precision < 0 ? MAX_STRING_BYTES : (size_t)precision)
                : text_copy("(null)");
        text_addf(output, host, width, precision, text);
    } else if (type == 'p') {
        uint64_t address = take_argument(caller, 8);
        OWNED char *text = address ? text_format("%#" PRIx64, address) : text_copy("(nil)");
        text_addf(output, "%*s", width, text);
    } else {
        text_add(output, start, type == '%' ? 1 : (size_t)(format - start) + (type != 0));
    }
    return format + (type != 0);
}

// Like CUDA's, it returns the number of conversions.
static uint64_t print(Caller *caller) {
    Launch *launch = caller->warp->launch;
    Operation *operation = launch->operation;
    if (launch->mode == MODE_DRY_RUN) {
        return 0;
    }
    launch->steps += 100;
    if (operation->output.length > PRINTF_BUFFER_BYTES) {
        operation->lost_prints++;
        return 0;
    }
    if (!operation->output.length) {
        operation->output_place = report_place(caller->warp->frame, caller->instruction);
    }
    OWNED char *format = read_string(caller, argument(caller, 0), MAX_STRING_BYTES);
    caller->next_argument = argument(caller, 1);
    uint64_t conversions = 0;
    for (const char *at = format; *at;) {
        size_t plain = strcspn(at, "%");
        text_add(&operation->output, at, plain);
        at += plain;
        conversions += at[0] && at[1] != '%';
        at = *at ? convert(caller, at, &operation->output) : at;
    }
    return conversions;
}

static void stop(Warp *warp, const Instruction *instruction, Fault fault) {
    Launch *launch = warp->launch;
    launch->fault = fault;
    launch->fault_place = report_place(warp->frame, instruction);
    launch->stopped = warp->interrupted = true;
}

static uint64_t fail_assertion(Caller *caller) {
    Warp *warp = caller->warp;
    if (warp->launch->mode != MODE_DRY_RUN) {
        OWNED char *condition = read_string(caller, argument(caller, 0), MAX_STRING_BYTES);
        OWNED char *file = read_string(caller, argument(caller, 1), MAX_STRING_BYTES);
        OWNED char *function = read_string(caller, argument(caller, 3), MAX_STRING_BYTES);
        OWNED char *message = text_format("%s:%" PRIu32 ": %s: %s: Assertion `%s` failed.\n", file,
                                          (uint32_t)argument(caller, 2), function,
                                          report_thread(warp, caller->lane), condition);
        platform_print_error(message);
    }
    stop(warp, caller->instruction, FAULT_ASSERT);
    return 0;
}

static uint64_t allocate(Caller *caller) {
    Launch *launch = caller->warp->launch;
    Machine *machine = launch->machine;
    uint64_t bytes = argument(caller, 0);
    uint32_t device = launch->operation->device;
    uint64_t limit = machine->heap_limit[device];
    Object *object = bytes <= limit - LESSER(limit, machine->memory.heap_bytes[device])
                         ? memory_allocate_minor(&machine->memory, device, OBJECT_HEAP, bytes)
                         : NULL;
    if (!object) {
        machine->refused_malloc = report_place(caller->warp->frame, caller->instruction);
        return 0;
    }
    object->heap_place = report_place(caller->warp->frame, caller->instruction);
    if (launch->mode == MODE_DRY_RUN) {
        VECTOR_PUSH(launch->heap, object);
    }
    return object->address;
}

static uint64_t release(Caller *caller) {
    Warp *warp = caller->warp;
    Memory *memory = &warp->launch->machine->memory;
    uint64_t address = argument(caller, 0);
    Object *object = memory_find(memory, address);
    if (!address || warp->launch->mode == MODE_DRY_RUN) {
        return 0;
    }
    if (object && object->kind == OBJECT_HEAP && object->address == address && !object->freed) {
        memory_release(memory, object);
        return 0;
    }
    Cause cause = {.kind = FINDING_API_MISUSE,
                   .place = report_place(warp->frame, caller->instruction)};
    Finding *finding = report_lanes(warp, lane_bit(caller->lane), cause);
    if (finding) {
        finding->message = object && object->freed
                               ? "this frees memory that is already free"
                               : "this frees a pointer that no malloc in a kernel returned";
        finding->evidence =
            describe(warp->launch->machine, "%s frees it", report_thread(warp, caller->lane));
    }
    return 0;
}

// The first argument describes the check. Its second pointer leads to the array's type.
static uint64_t note_stray_index(Caller *caller) {
    enum { TYPE_POINTER_OFFSET = 16, TYPE_NAME_OFFSET = 4 };
    const Object *type = memory_find(&caller->warp->launch->machine->memory,
                                     peek(caller, argument(caller, 0) + TYPE_POINTER_OFFSET, 8));
    uint64_t index = argument(caller, 1);
    if (type && type->kind == OBJECT_VARIABLE && type->bytes > TYPE_NAME_OFFSET) {
        emit_stray_index(caller->warp, caller->instruction, caller->lane,
                         (const char *)type->data + TYPE_NAME_OFFSET,
                         index >> 32 ? (int64_t)index : (int32_t)index);
    }
    return 0;
}

static void run_nested(Warp *warp, const Instruction *instruction, LaneMask active) {
    for (int i = 0; i < instruction->input_count; i++) {
        marks_use(warp, instruction, instruction->in[i], 4, active, USE_AS_ARGUMENT);
    }
    FOR_EACH_LANE (lane, active) {
        write_lane(warp->frame, instruction->out[0], lane,
                   (instruction->mode == BUILTIN_CONFIGURE ? nested_configure
                    : instruction->mode == BUILTIN_LAUNCH  ? nested_launch
                                                           : nested_call)(warp, instruction, lane));
    }
}

void run_builtin(Warp *warp, const Instruction *instruction, LaneMask active) {
    if (instruction->mode == BUILTIN_CONFIGURE || instruction->mode == BUILTIN_LAUNCH ||
        instruction->mode == BUILTIN_DEVICE_CALL) {
        run_nested(warp, instruction, active);
        return;
    }
    static uint64_t (*const BUILTINS[])(Caller *) = {[BUILTIN_PRINTF] = print,
                                                     [BUILTIN_ASSERT] = fail_assertion,
                                                     [BUILTIN_MALLOC] = allocate,
                                                     [BUILTIN_FREE] = release,
                                                     [BUILTIN_STRAY_INDEX] = note_stray_index};
    if (instruction->risk) {
        emit_risk(warp, instruction, active);
    }
    marks_use(warp, instruction, instruction->in[0], 8, active, USE_AS_ARGUMENT);
    FOR_EACH_LANE (lane, active) {
        Caller caller = {warp, instruction, lane, 0};
        write_lane(warp->frame, instruction->out[0], lane, BUILTINS[instruction->mode](&caller));
    }
}

void run_trap(Warp *warp, const Instruction *instruction, LaneMask active) {
    (void)active;
    stop(warp, instruction, FAULT_TRAP);
}

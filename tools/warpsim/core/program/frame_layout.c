// Lays out a function's frame: its parameters, its local variables and its calls' arguments.
#include <string.h>

#include "common/text.h"
#include "warpsim/core/program/address.h"
#include "warpsim/core/program/decoder.h"

bool sets_stack_pointer(const PtxStatement *statement) {
    return statement->operands.count && statement->operands.at[0].kind == OPERAND_NAME &&
           is_stack_pointer(statement->operands.at[0].name);
}

static FrameRange reserve(Decoder *d, uint32_t *end, const PtxVariable *variable) {
    uint32_t alignment = GREATER(variable->alignment, 4U); // Calls copy whole words.
    uint32_t offset = (*end + alignment - 1) / alignment * alignment;
    if (offset + variable->bytes > MAX_FRAME_BYTES) {
        decoder_refuse(d, "a function with more than 512 KiB of local memory for each thread");
        return (FrameRange){0};
    }
    *end = offset + (uint32_t)variable->bytes;
    d->function->frame_bytes = GREATER(d->function->frame_bytes, (*end + 15) / 16 * 16);
    return (FrameRange){offset, (uint32_t)variable->bytes};
}

static FrameRange declare_object(Decoder *d, uint32_t *end, const PtxVariable *variable) {
    FrameRange range = reserve(d, end, variable);
    uint32_t object = (uint32_t)d->function->objects.count;
    decoder_declare(d, variable->name, variable->scope,
                    (Name){.kind = NAME_FRAME, .range = range, .object = object});
    VECTOR_PUSH(d->function->objects, {.range = range});
    return range;
}

// A whole comes before a part of it that starts at the same place.
static int compare_offsets(const void *a, const void *b) {
    const DebugVariable *left = a, *right = b;
    if (left->offset != right->offset) {
        return left->offset > right->offset ? 1 : -1;
    }
    uint64_t left_bytes = shape_bytes(&left->shape), right_bytes = shape_bytes(&right->shape);
    return (left_bytes < right_bytes) - (left_bytes > right_bytes);
}

static void add_stack_object(Decoder *d, uint64_t from, uint64_t to, const DebugVariable *debug) {
    FrameObject object = {.range = {d->stack.offset + (uint32_t)from, (uint32_t)(to - from)}};
    if (debug) {
        object.name = debug->name;
        object.parameter = debug->parameter;
        object.shape = debug->shape;
    }
    if (to > from) {
        VECTOR_PUSH(d->function->objects, object);
    }
}

// Each variable that the debug information knows is an object, and so is each gap between them.
static void split_stack(Decoder *d, const char *symbol) {
    DebugVariables known = {0};
    VECTOR_EACH (debug, d->function->module->debug) {
        if (text_equal(debug->symbol, symbol)) {
            VECTOR_PUSH(known, *debug);
        }
    }
    if (known.count) {
        qsort(known.at, known.count, sizeof *known.at, compare_offsets);
    }
    uint64_t end = 0;
    VECTOR_EACH (debug, known) {
        uint64_t bytes = shape_bytes(&debug->shape);
        if (debug->offset >= end && debug->offset < d->stack.bytes &&
            bytes <= d->stack.bytes - debug->offset &&
            d->function->objects.count + 3 < MAX_FRAME_OBJECTS) {
            add_stack_object(d, end, debug->offset, NULL);
            end = debug->offset + bytes;
            add_stack_object(d, debug->offset, end, debug);
        }
    }
    add_stack_object(d, end, d->stack.bytes, NULL);
    free(known.at);
}

// How each byte of the stack is used: as part of one scalar, or in a way that needs memory.
typedef struct {
    uint32_t start;
    uint8_t bytes;
    bool needs_memory;
} Use;

static void note_scalar(Use *uses, uint32_t start, uint8_t bytes) {
    for (Use *use = &uses[start]; use < &uses[start + bytes]; use++) {
        if (use->bytes && (use->start != start || use->bytes != bytes)) {
            uses[use->start].needs_memory = uses[start].needs_memory = true;
        }
        use->start = start;
        use->bytes = bytes;
    }
}

static void note_memory(const Decoder *d, Use *uses, uint64_t start, uint64_t bytes) {
    for (uint64_t at = start; at < d->stack.bytes && at - start < bytes; at++) {
        uses[at].needs_memory = true;
    }
}

static void note_uses(const Decoder *d, Use *uses, const PtxStatement *statement) {
    const PtxOperand *operands = statement->operands.at;
    if (sets_stack_pointer(statement)) {
        return;
    }
    for (size_t i = 0; i < statement->operands.count; i++) {
        if (!is_stack_pointer(operands[i].name)) {
            continue;
        }
        const char *type_name = strrchr(statement->opcode, '.');
        ValueType type = {0};
        if (operands[i].kind == OPERAND_ADDRESS && type_name &&
            ptx_type(type_name + 1, strlen(type_name + 1), &type)) {
            unsigned width = strstr(statement->opcode, ".v4")   ? 4
                             : strstr(statement->opcode, ".v2") ? 2
                                                                : 1;
            bool is_plain = text_starts_with(statement->opcode, "ld.") ||
                            text_starts_with(statement->opcode, "st.");
            if (is_plain && width == 1 && operands[i].value < d->stack.bytes &&
                operands[i].value + type.bytes <= d->stack.bytes) {
                note_scalar(uses, (uint32_t)operands[i].value, type.bytes);
            } else {
                note_memory(d, uses, operands[i].value, (uint64_t)width * type.bytes);
            }
        } else if (i == 1 && statement->operands.count == 3 &&
                   operands[2].kind == OPERAND_INTEGER && operands[2].value < d->stack.bytes) {
            uint32_t offset = d->stack.offset + (uint32_t)operands[2].value;
            FrameRange taken = frame_object_holding(d->function, offset)->range;
            note_memory(d, uses, taken.offset - d->stack.offset, taken.bytes);
        } else {
            note_memory(d, uses, 0, d->stack.bytes);
        }
    }
}

static void keep_scalars_in_registers(Decoder *d) {
    Use *uses = alloc_zeroed(d->stack.bytes, sizeof *uses);
    d->stack_registers = alloc_zeroed(d->stack.bytes, sizeof *d->stack_registers);
    VECTOR_EACH (statement, d->function->ptx->statements) {
        note_uses(d, uses, statement);
    }
    for (uint32_t start = 0; start < d->stack.bytes; start++) {
        bool fits_register = uses[start].bytes && uses[start].start == start;
        for (uint32_t i = 0; fits_register && i < uses[start].bytes; i++) {
            fits_register = !uses[start + i].needs_memory;
        }
        if (fits_register) {
            d->stack_registers[start] = decoder_new_register(d, uses[start].bytes);
            VECTOR_PUSH(d->function->variable_registers, d->stack_registers[start]);
            VECTOR_PUSH(d->function->variable_ranges, {d->stack.offset + start, uses[start].bytes});
        }
    }
    free(uses);
}

void frame_lay_out(Decoder *d) {
    Function *function = d->function;
    uint32_t end = 0;
    VECTOR_EACH (parameter, function->ptx->parameters) {
        VECTOR_PUSH(function->parameters, declare_object(d, &end, parameter));
    }
    VECTOR_EACH (result, function->ptx->results) {
        function->result = declare_object(d, &end, result);
    }
    VECTOR_EACH (variable, function->ptx->variables) {
        if (variable->space == SPACE_REGISTER) {
            decoder_declare(d, variable->name, variable->scope,
                            (Name){.kind = NAME_REGISTERS, .declaration = variable});
        } else if (text_starts_with(variable->name, "__local_depot") && !d->stack.bytes) {
            d->stack = function->stack = reserve(d, &end, variable);
            split_stack(d, variable->name);
        } else if (variable->space == SPACE_LOCAL) {
            declare_object(d, &end, variable);
        }
    }
    // Each call declares its arguments in braces of its own, so all can use the same bytes.
    uint32_t call_end = end, call_scope = 0;
    VECTOR_EACH (variable, function->ptx->variables) {
        if (variable->space == SPACE_PARAMETER) {
            call_end = variable->scope == call_scope ? call_end : end;
            call_scope = variable->scope;
            FrameRange range = reserve(d, &call_end, variable);
            decoder_declare(d, variable->name, variable->scope,
                            (Name){.kind = NAME_FRAME, .range = range, .object = UINT32_MAX});
        }
    }
    if (function->objects.count > MAX_FRAME_OBJECTS) {
        decoder_refuse(d, "a function with so many parameters");
    }
    keep_scalars_in_registers(d);
}

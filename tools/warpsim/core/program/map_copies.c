#include "warpsim/core/program/map_copies.h"

#include <stdlib.h>

// A parameter that holds a tensor map has at least its size and its alignment.
enum { MAP_BYTES = 128, MAP_ALIGNMENT = 64 };

// What is known of a register: it holds the frame's bytes from this offset on, or their address.
typedef struct {
    enum { HOLDS_OTHER, HOLDS_BYTES, HOLDS_ADDRESS } kind;
    uint64_t offset;
} Holding;

static Holding holding_of(const Holding *registers, Operand operand) {
    return operand > 0 ? registers[operand] : (Holding){0};
}

static void follow(Holding *registers, const Instruction *instruction) {
    Holding result = {0};
    if (instruction->opcode == OP_LOAD_FRAME || instruction->opcode == OP_LOAD_PARAMETER) {
        result = (Holding){HOLDS_BYTES, instruction->offset};
    } else if (instruction->opcode == OP_LOCAL_ADDRESS) {
        result = (Holding){HOLDS_ADDRESS, instruction->offset};
    } else if (instruction->opcode == OP_MOVE) {
        result = holding_of(registers, instruction->in[0]);
    }
    for (unsigned i = 0; i < instruction->output_count; i++) {
        registers[instruction->out[i]] = result;
        result.offset += instruction->type.bytes;
    }
}

// If the instruction stores bytes of the parameter, says where that would put the whole of it.
static bool copies_part(const Holding *registers, const Instruction *store, FrameRange parameter,
                        uint64_t *start) {
    Holding address = store->opcode == OP_STORE_FRAME ? (Holding){HOLDS_ADDRESS, 0}
                      : store->opcode == OP_STORE     ? holding_of(registers, store->in[0])
                                                      : (Holding){0};
    if (address.kind != HOLDS_ADDRESS) {
        return false;
    }
    Holding value = holding_of(registers, store->in[1]);
    *start = address.offset + store->offset - (value.offset - parameter.offset);
    return value.kind == HOLDS_BYTES && value.offset - parameter.offset < parameter.bytes;
}

// The copy is made before the first branch. Storing a few members in an array is no such copy.
static void find_copy(Function *kernel, FrameRange parameter) {
    Holding *registers = alloc_zeroed(kernel->register_count, sizeof *registers);
    uint64_t start = 0, copied = 0, found;
    for (const Instruction *at = kernel->code.at;
         copied < MAP_BYTES && at->opcode != OP_BRANCH && at->opcode != OP_RETURN; at++) {
        if (copies_part(registers, at, parameter, &found)) {
            copied = (found == start ? copied : 0) + (uint64_t)at->type.bytes * at->width;
            start = found;
        }
        follow(registers, at);
    }
    if (copied >= MAP_BYTES) {
        VECTOR_PUSH(kernel->map_copies, {(uint32_t)start, parameter.bytes});
    }
    free(registers);
}

void map_copies_find(Function *kernel) {
    for (size_t i = 0; kernel->ptx->is_kernel && i < kernel->parameters.count; i++) {
        if (kernel->ptx->parameters.at[i].alignment >= MAP_ALIGNMENT &&
            function_needs(kernel).is_asynchronous) {
            find_copy(kernel, kernel->parameters.at[i]);
        }
    }
}

bool map_copies_hold(const Function *kernel, uint64_t offset) {
    VECTOR_EACH (copy, kernel->map_copies) {
        if (offset - copy->offset < copy->bytes) {
            return true;
        }
    }
    return false;
}

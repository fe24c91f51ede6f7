// The decoder's state, shared by the files that decode each family of instructions.
#pragma once

#include "warpsim/core/program/program.h"

enum { MAX_OPCODE_PARTS = 12, MAX_FRAME_BYTES = 512 * 1024 };

typedef struct {
    Function *function;
    Arena *arena;
    Table names; // By name and scope.
    VECTOR(uint64_t) constants;
    Table constant_numbers;
    VECTOR(uint8_t) register_bytes;
    Operand carry;

    // The block of the frame that clang calls %SP. A scalar there whose address is never taken
    // lives in a register.
    FrameRange stack;
    Operand *stack_registers; // By offset.

    const PtxStatement *statement;
    Instruction blank; // The statement's guard and place.
    struct {
        const char *text;
        size_t length;
        bool taken;
    } parts[MAX_OPCODE_PARTS];
    size_t part_count;
    const char *refusal; // Set once the statement turns out to be beyond the simulator.
} Decoder;

typedef enum { NAME_REGISTERS, NAME_FRAME, NAME_LABEL } NameKind;

typedef struct {
    NameKind kind;
    const PtxVariable *declaration;
    FrameRange range;
    uint32_t object;
    uint32_t position; // A label's statement.
} Name;

// operands.c
bool is_stack_pointer(const char *name);
Name *decoder_declare(Decoder *d, const char *name, uint32_t scope, Name meaning);
const Name *decoder_lookup(const Decoder *d, const char *name);
void decoder_refuse(Decoder *d, const char *what);
void decoder_refuse_statement(Decoder *d);
Operand decoder_new_register(Decoder *d, unsigned bytes);
Operand decoder_constant(Decoder *d, uint64_t value);
const PtxOperand *decoder_operand(Decoder *d, size_t index);
Operand decoder_input(Decoder *d, const PtxOperand *operand, ValueType type);
Operand decoder_output(Decoder *d, const PtxOperand *operand);
void decoder_add_input(Decoder *d, Instruction *to, Operand operand);
void decoder_add_outputs(Decoder *d, Instruction *to, const PtxOperand *operand);
Instruction decoder_begin(const Decoder *d, Opcode opcode);
void decoder_emit(Decoder *d, const Instruction *instruction);
void decoder_emit_move(Decoder *d, Operand to, Operand from);
// Emits arithmetic, whatever the statement's guard, and returns the new register with its result.
Operand decoder_compute(Decoder *d, const char *opcode, Operand a, Operand b);

// Each of these consumes a part of the opcode. A part that nothing consumes refuses the statement.
bool decoder_take(Decoder *d, const char *part);
void decoder_take_prefixed(Decoder *d, const char *prefix);
int decoder_take_one_of(Decoder *d, const char *const *parts); // The index in the list, or -1.
ValueType decoder_take_type(Decoder *d, const char **name);

// frame_layout.c
bool sets_stack_pointer(const PtxStatement *statement);
void frame_lay_out(Decoder *d);

// decode_memory.c
Space decoder_take_space(Decoder *d);
void decoder_add_address(Decoder *d, Instruction *access, const PtxOperand *address);
void decode_load(Decoder *d);
void decode_store(Decoder *d);
void decode_atomic(Decoder *d);
void decode_fence(Decoder *d);
void decode_address_conversion(Decoder *d);
void decode_space_test(Decoder *d);
void decode_copy_async(Decoder *d);
void decode_cache_policy(Decoder *d);

// decode_texture.c
void decode_texture_fetch(Decoder *d);
void decode_surface_access(Decoder *d);

// decode_matrix.c and decode_wmma.c
void decoder_require(Decoder *d, const char *const *parts);
size_t decoder_take_matrix_types(Decoder *d, const char *types[4]); // In order; the rest are "".
// Reads an operand that is `count` inputs of a type in braces, or with no type, outputs.
void decoder_group(Decoder *d, size_t index, size_t count, const ValueType *type, Operand *group);
Instruction decoder_begin_matrix_load(const Decoder *d, Space space, bool transposes);
void decoder_emit_transpose(Decoder *d, Operand to, Operand from);
void decode_multiply(Decoder *d);
void decode_matrix_load(Decoder *d);
void decode_matrix_move(Decoder *d);
void decode_wmma(Decoder *d);

// decode_asynchronous.c and decode_warpgroup.c
void decode_mbarrier(Decoder *d);
void decode_copy_arrival(Decoder *d);
void decode_bulk(Decoder *d);
void decode_cluster_barrier(Decoder *d);
void decode_cluster_address(Decoder *d);
void decode_warpgroup(Decoder *d);
void decode_register_limit(Decoder *d);
void decode_matrix_store(Decoder *d);
void decode_election(Decoder *d);

// decode_control.c
void decode_branch(Decoder *d);
void decode_call(Decoder *d);
void decode_barrier(Decoder *d);
void decode_grid_dependency(Decoder *d);
void decode_collective(Decoder *d);

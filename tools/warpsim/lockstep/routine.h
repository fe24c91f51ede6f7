// A function as the engine runs it: one operation for each instruction, and what is alive where.
#pragma once

#include "warpsim/core/machine/launch.h"

// clang-format off
typedef enum {
    DO_GIVE_UP, DO_GUARDED, DO_RISKY, DO_NOTHING,
    DO_JUMP, DO_BRANCH, DO_CALL, DO_BARRIER, DO_COLLECTIVE,
    DO_COPY, DO_EXTEND, DO_SPECIAL, DO_PARAMETER, DO_LOCAL_ADDRESS, DO_WIDEN_SHARED, DO_PACK,
    DO_UNPACK, DO_LOAD, DO_STORE, DO_ATOMIC, DO_LOAD_LOCAL, DO_STORE_LOCAL, DO_FETCH,
    DO_EXTEND_PARTLY, // Of a narrow variable that is only copied on, and so may be unset.

    // Arithmetic. Each falls back on the first, which uses the interpreter's own loop.
    DO_ANY, DO_ADD, DO_SUBTRACT, DO_MULTIPLY, DO_MULTIPLY_ADD, DO_SHIFT_LEFT, DO_SHIFT_RIGHT,
    DO_DIVIDE, DO_REMAINDER, DO_AND, DO_OR, DO_XOR, DO_NOT_PREDICATE, DO_MINIMUM, DO_MAXIMUM,
    DO_COMPARE, DO_SELECT, DO_ADD_FLOATS, DO_SUBTRACT_FLOATS, DO_MULTIPLY_FLOATS, DO_DIVIDE_FLOATS,
    DO_FUSE_FLOATS, DO_COMPARE_FLOATS, DO_FLOAT_FROM_SIGNED, DO_FLOAT_FROM_UNSIGNED,
    DO_FUSE_DOUBLES
} Kind;
// clang-format on

// What run_path tries before an operation's general form.
typedef enum {
    NO_SHORTCUT,
    QUICK_NOTHING,
    QUICK_BRANCH,
    QUICK_COPY,
    QUICK_ADD,
    QUICK_MULTIPLY,
    QUICK_EXTEND,
    QUICK_SUBSCRIPT, // It and the next two widen an index, scale it, and add it to a pointer.
    QUICK_TEST       // It and the next compare and branch.
} Shortcut;

// The next operation that does anything.
typedef struct {
    const struct Op *to;
    uint64_t steps; // The instructions on the way, with the one that it leaves.
} Edge;

typedef struct Op {
    uint8_t kind;    // Kind
    uint8_t guarded; // What DO_GUARDED goes on to,
    uint8_t checked; // and what DO_RISKY does.
    bool is_wide;    // Its result goes to a register of 64 bits.
    ValueType type;  // Of an access, or of the first input.
    uint8_t relation;
    uint8_t shortcut; // Shortcut
    bool only_copies; // What it loads is only moved and stored, so bytes of it may be unset.
    Operand out, in[3];
    uint32_t offset; // In the frame, or where a branch goes.
    const Instruction *instruction;
    Edge edges[2]; // By whether a branch is taken.
} Op;

// The first inputs may differ from the instruction's.
static inline Operand op_input(const Op *op, unsigned i) {
    return i < COUNT_OF(op->in) ? op->in[i] : op->instruction->in[i];
}

// A bit for each register.
typedef uint64_t RegisterWord;

static inline bool registers_hold(const RegisterWord *set, Operand operand) {
    return set[operand / 64] >> operand % 64 & 1;
}

typedef struct Routine {
    Function *function;
    uint32_t number; // Its frame's number in a local address.
    Op *code;
    struct Routine **callees; // By instruction.
    uint32_t constant_count, set_words;
    RegisterWord **live;   // Before each instruction that starts a straight run; otherwise NULL.
    RegisterWord *lasting; // The others serve many values, each within one straight run.
    VECTOR(Operand) undefined; // The compiler's own registers that may be read before any write.
    VECTOR(Op) presets;        // They set the last constants. A worker runs them only once.
    bool has_promises;         // Some parameter is __restrict__.
    bool has_atomics;          // It or something that it calls.
    bool is_refused;
} Routine;

// A zeroed one is empty. It lasts as long as the machine.
typedef struct {
    Table by_function, kinds;
    VECTOR(Routine *) all;
} Routines;

// Translates the function and all that it may call, the first time.
Routine *routine_of(Routines *routines, Machine *machine, Function *function);

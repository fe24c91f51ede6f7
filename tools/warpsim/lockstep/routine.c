#include "warpsim/lockstep/routine.h"

#include <string.h>

#include "warpsim/core/isa/opcode.h"
#include "warpsim/core/program/bases.h"
#include "warpsim/core/program/decode.h"
#include "warpsim/core/program/flow.h"
#include "warpsim/lockstep/shortcuts.h"
#include "warpsim/observers/restricted.h"

enum { MOST_FRAME_BYTES = 1 << 15, MOST_REGISTERS = 1 << 13, MOST_CALL_DEPTH = 64 };

// An instruction is known by the loop that the interpreter runs for it, which often serves several
// widths. `bytes` has a bit for each size of result that the quick form can take.
static const struct QuickForm {
    const char *opcode;
    Kind kind;
    unsigned bytes;
} QUICK_FORMS[] = {
    {"add.s32", DO_ADD, 2 | 4 | 8},
    {"sub.s32", DO_SUBTRACT, 2 | 4 | 8},
    {"mul.lo.s32", DO_MULTIPLY, 4 | 8},
    {"mul.wide.s32", DO_MULTIPLY, 8},
    {"mul.lo.s64", DO_MULTIPLY, 8},
    {"mad.lo.s32", DO_MULTIPLY_ADD, 4},
    {"shl.b32", DO_SHIFT_LEFT, 4 | 8},
    {"shr.u32", DO_SHIFT_RIGHT, 4},
    {"div.s32", DO_DIVIDE, 4},
    {"div.u32", DO_DIVIDE, 4},
    {"rem.s32", DO_REMAINDER, 4},
    {"rem.u32", DO_REMAINDER, 4},
    {"and.b32", DO_AND, 2 | 4},
    {"or.b32", DO_OR, 2 | 4},
    {"xor.b32", DO_XOR, 2 | 4},
    {"and.pred", DO_AND, 1},
    {"or.pred", DO_OR, 1},
    {"xor.pred", DO_XOR, 1},
    {"not.pred", DO_NOT_PREDICATE, 1},
    {"min.s32", DO_MINIMUM, 4},
    {"max.s32", DO_MAXIMUM, 4},
    {"setp.eq.s32", DO_COMPARE, 1},
    {"setp.eq.u32", DO_COMPARE, 1},
    {"setp.eq.s64", DO_COMPARE, 1},
    {"setp.eq.u64", DO_COMPARE, 1},
    {"selp.b32", DO_SELECT, 2 | 4 | 8},
    {"cvt.s64.s32", DO_EXTEND, 8},
    {"cvt.u64.u32", DO_EXTEND, 4 | 8},
    {"add.f32", DO_ADD_FLOATS, 4},
    {"sub.f32", DO_SUBTRACT_FLOATS, 4},
    {"mul.f32", DO_MULTIPLY_FLOATS, 4},
    {"div.rn.f32", DO_DIVIDE_FLOATS, 4},
    {"fma.rn.f32", DO_FUSE_FLOATS, 4},
    {"fma.rn.f64", DO_FUSE_DOUBLES, 8},
    {"setp.eq.f32", DO_COMPARE_FLOATS, 1},
    {"cvt.rn.f32.s32", DO_FLOAT_FROM_SIGNED, 4},
    {"cvt.rn.f32.u32", DO_FLOAT_FROM_UNSIGNED, 4},
};

// The rest give up.
static const Kind KINDS[OPCODE_COUNT] = {
    [OP_ALU] = DO_ANY,
    [OP_MOVE] = DO_COPY,
    [OP_READ_VARIABLE] = DO_EXTEND,
    [OP_PACK] = DO_PACK,
    [OP_UNPACK] = DO_UNPACK,
    [OP_SPECIAL] = DO_SPECIAL,
    [OP_LOCAL_ADDRESS] = DO_LOCAL_ADDRESS,
    [OP_WIDEN_SHARED] = DO_WIDEN_SHARED,
    [OP_LOAD] = DO_LOAD,
    [OP_STORE] = DO_STORE,
    [OP_LOAD_FRAME] = DO_LOAD_LOCAL,
    [OP_STORE_FRAME] = DO_STORE_LOCAL,
    [OP_LOAD_PARAMETER] = DO_PARAMETER,
    [OP_ATOMIC] = DO_ATOMIC,
    [OP_FETCH_TEXTURE] = DO_FETCH,
    [OP_GRID_DEPENDENCY] = DO_NOTHING, // A launch that starts early is not checked here.
    [OP_BRANCH] = DO_JUMP,
    [OP_CALL] = DO_CALL,
    [OP_BARRIER] = DO_BARRIER,
    [OP_COLLECTIVE] = DO_COLLECTIVE,
};

static const struct QuickForm *quick_form(Routines *routines, const AluOp *alu) {
    for (size_t i = routines->kinds.count ? COUNT_OF(QUICK_FORMS) : 0; i < COUNT_OF(QUICK_FORMS);
         i++) {
        AluOp example;
        if (alu_find(QUICK_FORMS[i].opcode, &example)) {
            table_put(&routines->kinds, NULL, (uintptr_t)example.run, (void *)&QUICK_FORMS[i]);
        }
    }
    return table_get(&routines->kinds, NULL, (uintptr_t)alu->run);
}

static void sort_arithmetic(Routines *routines, Op *op) {
    const AluOp *alu = &op->instruction->alu;
    const struct QuickForm *form = quick_form(routines, alu);
    op->is_wide = alu->result.bytes == 8 || (op->is_wide && !alu->is_library);
    op->type = alu->input[0];
    op->relation = (Mode){.bits = alu->mode}.relation;
    if (form && form->bytes & alu->result.bytes && op->is_wide == (alu->result.bytes == 8)) {
        op->kind = form->kind;
    }
    op->type.bytes = op->kind == DO_EXTEND ? 4 : op->type.bytes;
}

// Whether the instruction lets threads hand things to each other, which only the interpreter
// judges. A volatile load or store does so only in global memory, where access.c gives it up.
static bool communicates(const Instruction *instruction) {
    if (instruction->opcode != OP_ATOMIC) {
        bool is_access = instruction->opcode == OP_LOAD || instruction->opcode == OP_STORE;
        return instruction->scope || (instruction->is_volatile && !is_access);
    }
    return instruction->acquires || instruction->releases || instruction->mode == ATOMIC_COMPARES ||
           instruction->mode == ATOMIC_REPLACES;
}

static bool has_known_risk(const Instruction *instruction) {
    return instruction->risk == RISK_READ_ONLY || instruction->risk == RISK_TEXTURE_CACHE ||
           (instruction->opcode == OP_ALU && instruction->risk <= RISK_INDEX_SUM);
}

static Op translate(Routines *routines, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    Op op = {.kind = KINDS[opcode],
             .is_wide = instruction->has_wide_result,
             .type = instruction->type,
             .out = instruction->out[0],
             .in = {instruction->in[0], instruction->in[1], instruction->in[2]},
             .offset = opcode == OP_BRANCH ? instruction->target : (uint32_t)instruction->offset,
             .instruction = instruction};
    if (opcode == OP_ALU) {
        sort_arithmetic(routines, &op);
    } else if (opcode == OP_BRANCH && instruction->guard) {
        op.kind = DO_BRANCH;
        op.in[0] = instruction->guard;
        op.relation = instruction->guard_negated;
    }
    if (op.kind == DO_EXTEND && (op.type.bytes == 8 || (op.type.bytes == 4 && !op.is_wide))) {
        op.kind = DO_COPY;
    }
    if (communicates(instruction) || (instruction->risk && !has_known_risk(instruction))) {
        op.kind = DO_GIVE_UP;
    } else if (instruction->risk && opcode == OP_ALU) {
        op.checked = op.kind;
        op.kind = DO_RISKY;
    }
    if (instruction->guard && opcode != OP_BRANCH) {
        op.guarded = op.kind;
        op.kind = DO_GUARDED;
    }
    return op;
}

static void mark_live(RegisterWord *set, Operand operand) {
    if (operand > 0) {
        set[operand / 64] |= BIT(operand % 64);
    }
}

// Turns what is alive at the start of the next instruction into what is at the start of this one.
static void step_back(const Routine *routine, uint32_t at, RegisterWord *set) {
    const Instruction *instruction = &routine->function->code.at[at];
    uint32_t next[2];
    int count = flow_successors(routine->function, at, next);
    bool falls_through = (count > 0 && next[0] == at + 1) || (count > 1 && next[1] == at + 1);
    for (uint32_t i = 0;
         i < routine->set_words && (!falls_through || instruction->opcode == OP_BRANCH); i++) {
        set[i] = (falls_through ? set[i] : 0) |
                 (instruction->opcode == OP_BRANCH ? routine->live[instruction->target][i] : 0);
    }
    for (int i = 0; i < instruction->output_count && !instruction->guard; i++) {
        set[instruction->out[i] / 64] &= ~BIT(instruction->out[i] % 64);
    }
    for (int i = 0; i < instruction->input_count; i++) {
        mark_live(set, instruction->in[i]);
    }
    mark_live(set, instruction->guard);
}

static void find_live(Routine *routine, Arena *arena) {
    const Function *function = routine->function;
    size_t set_bytes = routine->set_words * sizeof(RegisterWord);
    routine->live = arena_take(arena, function->code.count + 1, sizeof *routine->live);
    for (uint32_t at = 0; at < function->code.count; at++) {
        const Instruction *branch = &function->code.at[at];
        uint32_t starts[] = {0, at + 1, branch->target, branch->join};
        for (size_t i = 0; i < (branch->opcode == OP_BRANCH ? COUNT_OF(starts) : 1); i++) {
            RegisterWord **live = &routine->live[starts[i]];
            *live = *live ? *live : arena_take(arena, 1, set_bytes);
        }
    }
    RegisterWord *set = arena_take(arena, 1, set_bytes);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t at = (uint32_t)function->code.count; at-- > 0;) {
            step_back(routine, at, set);
            if (routine->live[at] && memcmp(routine->live[at], set, set_bytes) != 0) {
                memcpy(routine->live[at], set, set_bytes);
                changed = true;
            }
        }
    }
}

// A variable that may be read before it is set goes back to the frame, where that is followed.
static void move_to_frame(Routine *routine, Operand variable, FrameRange range) {
    for (Op *op = routine->code; op < routine->code + routine->function->code.count; op++) {
        const Instruction *instruction = op->instruction;
        bool is_read = instruction->input_count && op->in[0] == variable;
        if (!is_read && !(instruction->output_count && op->out == variable)) {
            continue;
        }
        routine->is_refused |=
            instruction->guard || instruction->opcode != (is_read ? OP_READ_VARIABLE : OP_MOVE);
        op->kind = is_read ? DO_LOAD_LOCAL : DO_STORE_LOCAL;
        op->type = is_read ? op->type : (ValueType){CLASS_BITS, (uint8_t)range.bytes};
        op->in[1] = op->in[0];
        op->offset = range.offset;
    }
    const Bases *bases = bases_of(routine->function);
    for (unsigned i = 0; i < bases->count; i++) {
        routine->is_refused |= bases->at[i].operand == variable;
    }
}

static void find_undefined(Routine *routine) {
    const Function *function = routine->function;
    for (Operand operand = 1; operand < (Operand)function->register_count; operand++) {
        if (registers_hold(routine->live[0], operand)) {
            VECTOR_PUSH(routine->undefined, operand);
        }
    }
    for (size_t i = 0; i < function->variable_registers.count; i++) {
        Operand variable = function->variable_registers.at[i];
        if (variable && registers_hold(routine->live[0], variable)) {
            move_to_frame(routine, variable, function->variable_ranges.at[i]);
        }
    }
}

static bool reads_narrow_variable(const Op *op) {
    return op->kind == DO_EXTEND && op->instruction->opcode == OP_READ_VARIABLE &&
           op->type.bytes < 4;
}

static void find_lasting(Routine *routine, Arena *arena) {
    const Function *function = routine->function;
    routine->lasting = arena_take(arena, routine->set_words, sizeof(RegisterWord));
    for (size_t at = 0; at < function->code.count; at++) {
        for (uint32_t i = 0; routine->live[at] && i < routine->set_words; i++) {
            routine->lasting[i] |= routine->live[at][i];
        }
    }
    VECTOR_EACH (variable, function->variable_registers) {
        mark_live(routine->lasting, *variable);
    }
}

// Whether the operation only stores this input, or moves it to where it is only copied on.
static bool passes_on(const Op *op, int input) {
    if (op->kind == DO_COPY || reads_narrow_variable(op)) {
        return op->only_copies;
    }
    return (op->kind == DO_STORE || op->kind == DO_STORE_LOCAL) &&
           (op->instruction->opcode == OP_MOVE || input > 0);
}

// Turns the registers whose values are used after the operation into those before it. True if that
// adds a lasting one.
static bool step_back_uses(const Routine *routine, Op *op, RegisterWord *used) {
    const Instruction *instruction = op->instruction;
    op->only_copies = true;
    for (int i = 0; i < instruction->output_count; i++) {
        Operand out = instruction->out[i];
        op->only_copies &= !registers_hold(used, out);
        used[out / 64] &=
            instruction->guard ? UINT64_MAX : routine->lasting[out / 64] | ~BIT(out % 64);
    }
    bool has_grown = false;
    for (int i = -1; i < instruction->input_count; i++) {
        Operand in = i < 0 ? instruction->guard : instruction->in[i];
        if (in > 0 && (i < 0 || !passes_on(op, i))) {
            has_grown |= !registers_hold(used, in) && registers_hold(routine->lasting, in);
            mark_live(used, in);
        }
    }
    return has_grown;
}

// C++ copies a struct's padding, and the one byte of an empty struct, along with the rest.
static void find_plain_copies(Routine *routine, Arena *arena) {
    RegisterWord *used = arena_take(arena, routine->set_words, sizeof *used);
    Op *code = routine->code, *end = code + routine->function->code.count;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (Op *op = end; op > code; op--) {
            has_grown |= step_back_uses(routine, op - 1, used);
        }
    }
    for (Op *op = code; op < end; op++) {
        op->kind = op->only_copies && reads_narrow_variable(op) ? DO_EXTEND_PARTLY : op->kind;
    }
}

static Routine *find_routine(Routines *routines, Machine *machine, Function *function,
                             unsigned depth) {
    Routine *routine = table_get(&routines->by_function, NULL, (uintptr_t)function);
    if (routine) {
        return routine;
    }
    decode_function(function);
    Arena *arena = &machine->words;
    routine = arena_take(arena, 1, sizeof *routine);
    *routine = (Routine){.function = function,
                         .number = (uint32_t)routines->all.count,
                         .set_words = function->register_count / 64 + 1};
    table_put(&routines->by_function, NULL, (uintptr_t)function, routine);
    VECTOR_PUSH(routines->all, routine);
    routine->is_refused = routine->number >= FOREIGN_FRAME || depth > MOST_CALL_DEPTH ||
                          function->frame_bytes > MOST_FRAME_BYTES ||
                          function->register_count > MOST_REGISTERS;
    if (routine->is_refused) {
        return routine;
    }
    routine->code = arena_take(arena, function->code.count, sizeof(Op));
    routine->callees = arena_take(arena, function->code.count, sizeof(Routine *));
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *instruction = &function->code.at[at];
        routine->code[at] = translate(routines, instruction);
        routine->is_refused |= instruction->opcode == OP_GRID_DEPENDENCY &&
                               instruction->capability > machine->settings.capability;
        routine->has_atomics |= instruction->opcode == OP_ATOMIC;
        for (int i = 0; i < instruction->input_count; i++) {
            routine->constant_count =
                GREATER(routine->constant_count, (uint32_t)-LESSER(instruction->in[i], 0));
        }
        // An operand that is not there reads as register 0, which must stay the same in all
        // threads.
        for (int i = 0; i < instruction->output_count; i++) {
            routine->is_refused |= instruction->out[i] == NO_OPERAND;
        }
        if (instruction->opcode == OP_CALL && instruction->call->callee) {
            routine->callees[at] =
                find_routine(routines, machine, instruction->call->callee, depth + 1);
            routine->has_atomics |= routine->callees[at]->has_atomics;
        }
    }
    find_live(routine, arena);
    find_undefined(routine);
    VECTOR_SETTLE(routine->undefined, arena);
    find_lasting(routine, arena);
    find_plain_copies(routine, arena);
    shortcuts_plan(routine, arena);
    routine->has_promises = function->module->program == &machine->checked &&
                            restricted_has_promises(machine, function);
    return routine;
}

Routine *routine_of(Routines *routines, Machine *machine, Function *function) {
    return find_routine(routines, machine, function, 0);
}

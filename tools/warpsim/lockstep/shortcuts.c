// Unoptimised code spends most of its instructions on copies, jumps and index arithmetic, and in
// lockstep each of those costs as much as a real one. So, in this order:
//
//   - What is the same in every block, such as a parameter, is set once for each worker.
//   - A copy into a temporary goes, and its readers read the source.
//   - A result that is only copied on is written straight to where it is going.
//   - Each operation learns the next one that does anything, and how many instructions lie between.
//   - The commonest operations, and two common sequences, are marked for run_path's shortcuts.
//
// An operation that goes becomes DO_NOTHING, so all keep their numbers. Every instruction still
// counts as a step. Nothing moves out of its straight run, so what is alive at a branch stays true.
#include "warpsim/lockstep/shortcuts.h"

#include <stdlib.h>

enum { FARTHEST_READER = 32, MOST_CONSTANTS = 1 << 13 };

typedef struct {
    Routine *routine;
    uint32_t count;
    bool *is_join; // A path may be told to stop there, so no edge leads past it.
} Plan;

static bool is_arithmetic(const Op *op) {
    return op->kind >= DO_ANY || op->kind == DO_RISKY || op->kind == DO_COPY ||
           op->kind == DO_EXTEND;
}

// The others find their operands in the instruction.
static unsigned own_inputs(const Op *op) {
    bool has_own = is_arithmetic(op) || op->kind == DO_LOAD || op->kind == DO_STORE ||
                   op->kind == DO_ATOMIC || op->instruction->opcode == OP_STORE_FRAME;
    return op->kind == DO_BRANCH ? 1
           : has_own             ? LESSER(op->instruction->input_count, COUNT_OF(op->in))
                                 : 0;
}

static bool writes_to(const Op *op, Operand operand) {
    for (int i = 0; i < op->instruction->output_count && op->kind != DO_NOTHING; i++) {
        if ((i ? op->instruction->out[i] : op->out) == operand) {
            return true;
        }
    }
    return false;
}

static uint32_t reads_of(const Op *op, Operand operand) {
    if (op->kind == DO_NOTHING || op->kind == DO_BRANCH) {
        return op->kind == DO_BRANCH && op->in[0] == operand;
    }
    uint32_t reads = op->instruction->guard == operand;
    for (unsigned i = 0; i < op->instruction->input_count; i++) {
        reads += op_input(op, i) == operand;
    }
    return reads;
}

static bool continues_run(const Plan *plan, const Op *op) {
    uint32_t at = (uint32_t)(op - plan->routine->code);
    return at < plan->count && !plan->routine->live[at];
}

// How often the operation's result is read, or UINT32_MAX if it may outlast its straight run.
static uint32_t count_readers(const Plan *plan, const Op *maker) {
    if (maker->instruction->output_count != 1 ||
        registers_hold(plan->routine->lasting, maker->out)) {
        return UINT32_MAX;
    }
    uint32_t reads = 0;
    for (const Op *op = maker + 1; continues_run(plan, op); op++) {
        reads += reads_of(op, maker->out);
        if (writes_to(op, maker->out) && !op->instruction->guard) {
            break;
        }
    }
    return reads;
}

// The operation becomes a copy of a new constant.
static void make_preset(const Plan *plan, Op *op) {
    Special special = op->instruction->mode;
    if (op->instruction->output_count == 1 && plan->routine->constant_count < MOST_CONSTANTS &&
        (op->kind == DO_PARAMETER || op->kind == DO_LOCAL_ADDRESS ||
         (op->kind == DO_SPECIAL && special <= SPECIAL_GRID_SIZE && special != SPECIAL_BLOCK))) {
        Op preset = *op;
        preset.out = ~(Operand)plan->routine->constant_count++;
        VECTOR_PUSH(plan->routine->presets, preset);
        op->kind = DO_COPY;
        op->in[0] = preset.out;
    }
}

// Counts the reads of a copy's result that could go to its source, and with `redirects` sends them.
static uint32_t visit_readers(const Plan *plan, Op *copy, bool redirects) {
    uint32_t reads = 0;
    for (Op *op = copy + 1; continues_run(plan, op) && op - copy <= FARTHEST_READER; op++) {
        bool changes_source = writes_to(op, copy->in[0]);
        for (unsigned i = 0; i < own_inputs(op) && (!changes_source || is_arithmetic(op)); i++) {
            reads += op->in[i] == copy->out;
            op->in[i] = redirects && op->in[i] == copy->out ? copy->in[0] : op->in[i];
        }
        if (changes_source || writes_to(op, copy->out)) {
            break;
        }
    }
    return reads;
}

static void drop_copy(const Plan *plan, Op *op) {
    if (op->kind == DO_COPY && visit_readers(plan, op, false) == count_readers(plan, op)) {
        visit_readers(plan, op, true);
        op->kind = DO_NOTHING;
    }
}

// The next operation of the straight run, if nothing else reads this one's result; otherwise NULL.
static Op *only_reader(const Plan *plan, Op *op) {
    Op *next = op + 1;
    while (continues_run(plan, next) && next->kind == DO_NOTHING) {
        next++;
    }
    if (!continues_run(plan, next) || next - op > FARTHEST_READER || count_readers(plan, op) != 1) {
        return NULL;
    }
    for (unsigned i = 0; i < own_inputs(next); i++) {
        if (next->in[i] == op->out) {
            return next;
        }
    }
    return NULL;
}

static void forward_result(const Plan *plan, Op *op) {
    Op *copy = is_arithmetic(op) ? only_reader(plan, op) : NULL;
    if (copy && copy->kind == DO_COPY && copy->is_wide == op->is_wide) {
        op->out = copy->out;
        copy->kind = DO_NOTHING;
    }
}

static Edge edge_to(const Plan *plan, uint32_t at) {
    const Op *code = plan->routine->code;
    uint32_t steps = 1;
    for (; at < plan->count && !plan->is_join[at] && steps <= FARTHEST_READER; steps++) {
        if (code[at].kind == DO_NOTHING) {
            at++;
        } else if (code[at].kind == DO_JUMP && code[at].offset > at) {
            at = code[at].offset;
        } else {
            break;
        }
    }
    return (Edge){code + at, steps};
}

static bool branches_forward(const Plan *plan, const Op *op) {
    return op && op->kind == DO_BRANCH && plan->routine->code + op->offset > op;
}

// Widening an index, scaling it and adding it to a pointer.
static bool starts_subscript(const Plan *plan, Op *op) {
    Op *scaling = op->type.bytes == 4 && op->is_wide ? only_reader(plan, op) : NULL;
    if (!scaling || !scaling->is_wide || scaling->type.bytes != 8 || scaling->in[1] >= 0 ||
        (scaling->kind != DO_SHIFT_LEFT && scaling->kind != DO_MULTIPLY)) {
        return false;
    }
    const Op *sum = only_reader(plan, scaling);
    return sum && sum->kind == DO_ADD && sum->is_wide && sum->in[1] == scaling->out;
}

static Shortcut shortcut_for(const Plan *plan, Op *op) {
    switch (op->kind) {
    case DO_NOTHING:
        return QUICK_NOTHING;
    case DO_JUMP:
        return plan->routine->code + op->offset > op ? QUICK_NOTHING : NO_SHORTCUT;
    case DO_BRANCH:
        return branches_forward(plan, op) ? QUICK_BRANCH : NO_SHORTCUT;
    case DO_COPY:
        return QUICK_COPY;
    case DO_ADD:
        return QUICK_ADD;
    case DO_MULTIPLY:
        return op->is_wide ? NO_SHORTCUT : QUICK_MULTIPLY;
    case DO_RISKY:
        return op->checked == DO_MULTIPLY && !op->is_wide ? QUICK_MULTIPLY : NO_SHORTCUT;
    case DO_EXTEND:
        return starts_subscript(plan, op) ? QUICK_SUBSCRIPT : QUICK_EXTEND;
    case DO_COMPARE:
        return branches_forward(plan, only_reader(plan, op)) ? QUICK_TEST : NO_SHORTCUT;
    default:
        return NO_SHORTCUT;
    }
}

void shortcuts_plan(Routine *routine, Arena *arena) {
    uint32_t count = (uint32_t)routine->function->code.count;
    Plan plan = {routine, count, alloc_zeroed(count + 1, sizeof(bool))};
    Op *code = routine->code;
    VECTOR_EACH (instruction, routine->function->code) {
        plan.is_join[instruction->opcode == OP_BRANCH ? instruction->join : count - 1] = true;
    }
    for (Op *op = code; op < code + count; op++) {
        make_preset(&plan, op);
        drop_copy(&plan, op);
    }
    VECTOR_SETTLE(routine->presets, arena);
    for (Op *op = code; op < code + count; op++) {
        forward_result(&plan, op);
    }
    for (uint32_t at = 0; at < count; at++) {
        Op *op = &code[at];
        op->edges[false] = edge_to(&plan, op->kind == DO_JUMP ? op->offset : at + 1);
        op->edges[true] = op->kind == DO_BRANCH ? edge_to(&plan, op->offset) : op->edges[false];
        op->shortcut = shortcut_for(&plan, op);
    }
    free(plan.is_join);
}

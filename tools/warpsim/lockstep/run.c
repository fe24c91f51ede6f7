// Runs one block. Where its threads disagree at a branch, each side runs in turn up to the branch's
// join, by a call of run_path. Only the registers that the waiting side still needs are written
// thread by thread, so a counter or an index stays a formula inside an `if`.
#include <string.h>

#include "warpsim/core/isa/opcode.h"
#include "warpsim/core/machine/bytes.h"
#include "warpsim/lockstep/formula.h"
#include "warpsim/lockstep/quick.h"

// A loop that goes on for longer may never end, which is for the interpreter to say.
enum { MOST_TRIPS = 1 << 21, TRIPS_BETWEEN_LOOKS = 1 << 10 };

static void run_path(Worker *worker, const Op *op, const Op *join);
static void run_other(Worker *worker, const Op *op, Kind kind);

static void run_presets(Worker *worker, Activation *frame) {
    Activation *caller = worker->frame;
    const RegisterWord *kept = worker->kept;
    worker->frame = frame;
    worker->kept = NULL;
    VECTOR_EACH (op, frame->routine->presets) {
        run_other(worker, op, op->kind);
    }
    worker->frame = caller;
    worker->kept = kept;
}

static Activation *open_frame(Worker *worker, const Routine *routine) {
    if (!routine || routine->is_refused) {
        worker_stop(worker, GIVEN_UP);
    }
    Activation *frame = &worker->activations[routine->number];
    const Function *function = routine->function;
    if (!frame->routine) {
        Value *all = arena_take(&worker->arena, routine->constant_count + function->register_count,
                                sizeof(Value));
        *frame = (Activation){routine, all + routine->constant_count,
                              arena_take(&worker->arena, function->frame_bytes, sizeof(Cell)),
                              arena_take(&worker->arena, function->frame_bytes + 1, 1)};
        for (Operand i = 0; i < (Operand)(routine->constant_count - routine->presets.count); i++) {
            frame->registers[~i] = value_uniform(function->constants[i].lane[0]);
        }
        run_presets(worker, frame);
    }
    worker_require(worker, !frame->is_open);
    frame->is_open = true;
    memset(frame->widths, 0, function->frame_bytes);
    VECTOR_EACH (operand, routine->undefined) {
        value_release(&worker->values, &frame->registers[*operand]);
        frame->registers[*operand] = value_uniform(0);
    }
    return frame;
}

static void run_frame(Worker *worker, Activation *frame) {
    Activation *caller = worker->frame;
    const RegisterWord *kept = worker->kept;
    worker->frame = frame;
    worker->kept = NULL;
    run_path(worker, frame->routine->code,
             frame->routine->code + frame->routine->function->code.count - 1);
    worker->steps += worker->values.mask->warps;
    frame->is_open = false;
    worker->frame = caller;
    worker->kept = kept;
}

// A __restrict__ promise can be broken only if two parameters point into one object.
static void check_promises(Worker *worker, Activation *frame) {
    const Function *function = frame->routine->function;
    const Launch *launch = worker->job->launch;
    uint64_t objects[MAX_BASES];
    size_t count = 0;
    VECTOR_EACH (parameter, function->parameters) {
        if (parameter->bytes != sizeof(uint64_t)) {
            continue;
        }
        Value value = function->ptx->is_kernel
                          ? value_uniform(read_bytes(launch->parameters + parameter->offset, 8))
                          : locals_load(worker, frame, parameter->offset, 8);
        uint64_t address = value_at(&worker->values, &value, worker->values.mask->first);
        uint64_t object = address_is_shared(address)
                              ? shared_index(address)
                              : (uintptr_t)memory_find(&launch->machine->memory, address);
        value_release(&worker->values, &value);
        worker_require(worker, count < COUNT_OF(objects) && !(object && value.flags & IS_WIDE));
        for (size_t i = 0; i < count; i++) {
            worker_require(worker, !object || objects[i] != object);
        }
        objects[count++] = object;
    }
}

static void run_call(Worker *worker, const Op *op) {
    Activation *caller = worker->frame;
    const Call *call = op->instruction->call;
    Activation *frame = open_frame(worker, caller->routine->callees[op - caller->routine->code]);
    const Function *callee = frame->routine->function;
    for (size_t i = 0; i < LESSER(call->arguments.count, callee->parameters.count); i++) {
        locals_copy(worker, frame, callee->parameters.at[i], caller, call->arguments.at[i]);
    }
    if (frame->routine->has_promises) {
        check_promises(worker, frame);
    }
    run_frame(worker, frame);
    locals_copy(worker, caller, call->result, frame, callee->result);
}

// The other side waits at `waiting`.
static void run_side(Worker *worker, const LaneMask *bits, uint32_t start, uint32_t join,
                     uint32_t waiting) {
    const Routine *routine = worker->frame->routine;
    const RegisterWord *outer_kept = worker->kept;
    Mask *outer_mask = worker->values.mask;
    if (start == join) {
        return;
    }
    RegisterWord kept[routine->set_words];
    for (uint32_t i = 0; i < routine->set_words; i++) {
        kept[i] = routine->live[waiting][i] | (outer_kept ? outer_kept[i] : 0);
    }
    worker->kept = kept;
    worker->values.mask = mask_make(&worker->values.masks, bits);
    run_path(worker, routine->code + start, routine->code + join);
    mask_release(&worker->values.masks, worker->values.mask);
    worker->values.mask = outer_mask;
    worker->kept = outer_kept;
}

static bool only_jumps_to(const Routine *routine, uint32_t at, uint32_t join) {
    while (at != join && routine->code[at].kind == DO_JUMP && routine->code[at].offset > at) {
        at = routine->code[at].offset;
    }
    return at == join;
}

// Whether the threads that go to `start` leave the kernel by a `return`, so that no barrier waits
// for them. Those that an `if` or a loop leads to its end are not excused, and its mode says so.
static bool returns_early(const Worker *worker, const Instruction *branch, uint32_t start) {
    return branch->encloses_barrier && branch->joins_at_return && branch->mode == BRANCH_PLAIN &&
           worker->frame->routine == worker->job->kernel &&
           only_jumps_to(worker->job->kernel, start, branch->join);
}

// Returns where the running threads go on together.
static uint32_t run_varying_branch(Worker *worker, const Op *op) {
    const Mask *mask = worker->values.mask;
    uint32_t next = (uint32_t)(op - worker->frame->routine->code) + 1, join = op->instruction->join;
    uint32_t if_set = op->relation ? next : op->offset, if_clear = op->relation ? op->offset : next;
    LaneMask bits[MOST_WARPS];
    uint32_t count = value_where(&worker->values, &worker->frame->registers[op->in[0]], bits);
    if (!count || count == mask->count) {
        return count ? if_set : if_clear;
    }
    uint32_t awaited = worker->awaited;
    worker->awaited -= returns_early(worker, op->instruction, if_clear) ? mask->count - count : 0;
    run_side(worker, bits, if_set, join, if_clear);
    for (uint32_t warp = 0; warp < worker->values.masks.warps; warp++) {
        bits[warp] ^= mask->bits[warp];
    }
    worker->awaited = awaited - (returns_early(worker, op->instruction, if_set) ? count : 0);
    run_side(worker, bits, if_clear, join, join);
    worker->awaited = awaited;
    return join;
}

static void note_trip(Worker *worker) {
    if (++worker->trips % TRIPS_BETWEEN_LOOKS == 0) {
        worker_require(worker, worker->trips < MOST_TRIPS &&
                                   worker->steps - worker->block_start < worker->job->block_steps);
        worker_look_up(worker);
    }
}

// With all that are awaited here at once, none has skipped the barrier or come to it by another
// call.
static void run_barrier(Worker *worker, const Op *op) {
    const Mask *mask = worker->values.mask;
    BarrierMode mode = op->instruction->mode;
    worker_require(worker, mask->count == worker->awaited && mode <= BARRIER_OR);
    shared_end_interval(worker);
    worker->barriers++;
    if (mode != BARRIER_PLAIN) {
        const Value *vote = &worker->frame->registers[op->in[0]];
        LaneMask bits[MOST_WARPS];
        uint32_t votes = value_where(&worker->values, vote, bits);
        votes = mode == BARRIER_AND ? votes == mask->count : mode == BARRIER_OR ? votes > 0 : votes;
        worker_set(worker, op->out, (Value){votes, .flags = vote->flags & IS_LOADED}, false);
    }
}

static Value read_special(Worker *worker, const Instruction *instruction) {
    const Geometry *geometry = &worker->job->launch->operation->geometry;
    uint32_t axis = instruction->target;
    Value value = {0};
    switch (instruction->mode) {
    case SPECIAL_THREAD:
        value.step[axis] = geometry->block[axis] > 1;
        value.flags = geometry->block[axis] > 1 ? HAS_STEPS : 0;
        return value;
    case SPECIAL_BLOCK_SIZE:
        return value_uniform(geometry->block[axis]);
    case SPECIAL_BLOCK:
        return value_uniform(extent_coordinate(geometry->grid, worker->position, axis));
    case SPECIAL_GRID_SIZE:
        return value_uniform(geometry->grid[axis]);
    case SPECIAL_LANE:
        value = value_new(&worker->values, false);
        FOR_ALL_LANES (t, worker->values.mask) {
            value.vector->words[t] = t % WARP_SIZE;
        }
        return value;
    default:
        worker_stop(worker, GIVEN_UP);
    }
}

static void load_parameter(Worker *worker, const Op *op) {
    const uint8_t *at = worker->job->launch->parameters + op->offset;
    for (unsigned element = 0; element < op->instruction->width; element++, at += op->type.bytes) {
        worker_set(worker, element ? op->instruction->out[element] : op->out,
                   value_uniform(value_extend(read_bytes(at, op->type.bytes), op->type)),
                   op->is_wide);
    }
}

static Value pack(Worker *worker, const Operand *pieces, unsigned count, unsigned bytes) {
    if (count == 1) {
        return value_hold(&worker->frame->registers[*pieces]);
    }
    Value low = pack(worker, pieces, count / 2, bytes);
    Value high = pack(worker, pieces + count / 2, count / 2, bytes);
    Value both = value_joined(&worker->values, &low, &high, count / 2 * bytes);
    value_release(&worker->values, &low);
    value_release(&worker->values, &high);
    return both;
}

static void unpack(Worker *worker, const Op *op) {
    Value whole = value_hold(&worker->frame->registers[op->in[0]]);
    for (unsigned i = 0; i < op->instruction->output_count; i++) {
        worker_set(worker, op->instruction->out[i],
                   i ? value_upper_part(&worker->values, &whole, i * op->type.bytes)
                     : value_hold(&whole),
                   op->is_wide);
    }
    value_release(&worker->values, &whole);
}

// All but branches, and what run_path can do without a call.
static void run_other(Worker *worker, const Op *op, Kind kind) {
    const Instruction *instruction = op->instruction;
    const Value *in = &worker->frame->registers[op->in[0]];
    Value result;
    switch (kind) {
    case DO_GUARDED:
        in = &worker->frame->registers[instruction->guard];
        worker_require(worker, !(in->flags & VARIES));
        worker->flags_used |= in->flags;
        if ((in->base & 1) != instruction->guard_negated) {
            run_other(worker, op, op->guarded);
        }
        return;
    case DO_RISKY:
        arithmetic_check_risk(worker, op);
        run_other(worker, op, op->checked);
        return;
    case DO_CALL:
        run_call(worker, op);
        return;
    case DO_BARRIER:
        run_barrier(worker, op);
        return;
    case DO_COLLECTIVE:
        collectives_run(worker, op);
        return;
    case DO_PARAMETER:
        load_parameter(worker, op);
        return;
    case DO_UNPACK:
        unpack(worker, op);
        return;
    case DO_LOAD:
    case DO_STORE:
    case DO_ATOMIC:
        access_run(worker, op);
        return;
    case DO_FETCH:
        textures_fetch(worker, op);
        return;
    case DO_LOAD_LOCAL:
    case DO_STORE_LOCAL:
        locals_access(worker, op, worker->frame, op->offset);
        return;
    case DO_NOTHING:
        return;
    case DO_COPY:
        result = value_hold(in);
        break;
    case DO_EXTEND:
        result = value_extended(&worker->values, in, op->type);
        break;
    case DO_EXTEND_PARTLY:
        result = value_extended_partly(&worker->values, in, op->type);
        break;
    case DO_SPECIAL:
        result = read_special(worker, instruction);
        break;
    case DO_LOCAL_ADDRESS:
        result = value_uniform(local_address(worker->frame->routine->number, instruction->target,
                                             instruction->offset));
        break;
    case DO_WIDEN_SHARED:
        result = access_widen_shared(worker, in);
        break;
    case DO_PACK:
        result = pack(worker, instruction->in, instruction->input_count, op->type.bytes);
        break;
    default:
        worker_require(worker, kind >= DO_ANY);
        arithmetic_run(worker, op, kind);
        return;
    }
    worker_set(worker, op->out, result, op->is_wide);
}

// The commonest instructions, on formulas. False if this is not one of them.
__attribute__((always_inline)) static inline bool run_quickly(Worker *worker, const Op *op,
                                                              Kind kind, const Value *registers) {
    const Value *a = &registers[op->in[0]], *b = &registers[op->in[1]];
    Value result;
    switch (kind) {
    case DO_COPY:
        result = value_hold(a);
        break;
    case DO_EXTEND:
        result = value_extended(&worker->values, a, op->type);
        break;
    case DO_ADD:
        if (!formula_add(a, b, 1, op->is_wide, &result)) {
            return false;
        }
        break;
    case DO_SHIFT_LEFT:
        if (!formula_shift(a, b, op->is_wide, &result)) {
            return false;
        }
        break;
    case DO_COMPARE:
        if (!formula_compare(&worker->values, a, b, op->type, op->relation, &result)) {
            return false;
        }
        break;
    case DO_MULTIPLY:
        if (op->is_wide || !formula_multiply(a, b, false, &result)) {
            return false;
        }
        break;
    case DO_LOAD:
    case DO_STORE:
        access_run(worker, op);
        return true;
    default:
        if (kind >= DO_ANY) {
            arithmetic_run(worker, op, kind);
        }
        return kind >= DO_ANY;
    }
    worker_set(worker, op->out, result, op->is_wide);
    return true;
}

// Runs one operation in its general form, and returns the next.
__attribute__((noinline)) static const Op *run_op(Worker *worker, const Op *op,
                                                  const Value *registers, uint64_t warps) {
    Kind kind = op->kind;
    const Edge *edge = op->edges;
    if (kind == DO_JUMP || kind == DO_BRANCH) {
        const Op *code = worker->frame->routine->code;
        const Value *guard = &registers[op->in[0]];
        if (code + op->offset <= op) {
            note_trip(worker);
        }
        worker->flags_used |= guard->flags;
        if (guard->flags & VARIES) {
            return code + run_varying_branch(worker, op);
        }
        edge += (guard->base & 1) != op->relation;
    } else {
        if (kind == DO_RISKY) {
            arithmetic_check_risk(worker, op);
            kind = op->checked;
        }
        if (!run_quickly(worker, op, kind, registers)) {
            run_other(worker, op, kind);
        }
    }
    worker->steps += (edge->steps - 1) * warps;
    return edge->to;
}

static void run_path(Worker *worker, const Op *op, const Op *join) {
    Walk walk = {worker, worker->frame->registers, worker->kept};
    uint64_t warps = worker->values.mask->warps;
    while (op != join) {
        const Edge *edge = quick_run(&walk, op);
        if (edge) {
            walk.steps += edge->steps;
            op = edge->to;
        } else {
            worker->steps += (walk.steps + 1) * warps;
            walk.steps = 0;
            op = run_op(worker, op, walk.registers, warps);
        }
    }
    worker->steps += walk.steps * warps;
}

void run_block(Worker *worker, uint64_t position) {
    const Job *job = worker->job;
    worker->position = position;
    worker->block_start = worker->steps;
    worker->trips = worker->barriers = 0;
    worker->awaited = worker->values.masks.threads;
    worker->has_synced_warps = false;
    shared_start_block(worker);
    Activation *frame = open_frame(worker, job->kernel);
    const Function *kernel = job->kernel->function;
    uint32_t copied = kernel->copies_parameters ? function_parameter_bytes(kernel) : 0;
    for (uint32_t offset = 0; offset < copied; offset += WORD_BYTES) {
        Value word = value_uniform(read_bytes(job->launch->parameters + offset, WORD_BYTES));
        locals_store(worker, frame, offset, WORD_BYTES, &word);
    }
    if (job->kernel->has_promises && !position) {
        check_promises(worker, frame);
    }
    run_frame(worker, frame);
    shared_end_interval(worker);
    worker_require(worker, worker->steps - worker->block_start < job->block_steps);
}

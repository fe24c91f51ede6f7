#include "warpsim/lockstep/interpreted.h"

#include "warpsim/core/program/decode.h"
#include "warpsim/observers/race_parts.h"

// A short launch is run again, since another order of its warps costs little. After a report that
// is worth more, since another order may then show another mistake.
enum { LEAST_STEPS = 1 << 16, LEAST_STEPS_AFTER_A_REPORT = 1 << 22 };

// Those that have no effect but on memory, and whose results no order of the warps can change.
static const bool IS_PLAIN[OPCODE_COUNT] = {
    [OP_ALU] = true,           [OP_MOVE] = true,
    [OP_READ_VARIABLE] = true, [OP_PACK] = true,
    [OP_UNPACK] = true,        [OP_LOCAL_ADDRESS] = true,
    [OP_WIDEN_SHARED] = true,  [OP_NARROW_SHARED] = true,
    [OP_IS_SPACE] = true,      [OP_LOAD] = true,
    [OP_STORE] = true,         [OP_LOAD_FRAME] = true,
    [OP_STORE_FRAME] = true,   [OP_LOAD_PARAMETER] = true,
    [OP_COPY_ASYNC] = true,    [OP_COPY_COMMIT] = true,
    [OP_COPY_WAIT] = true,     [OP_BRANCH] = true,
    [OP_RETURN] = true,        [OP_EXIT] = true,
    [OP_TRAP] = true,          [OP_BARRIER] = true,
    [OP_COLLECTIVE] = true,    [OP_MULTIPLY_MATRIX] = true,
    [OP_LOAD_MATRIX] = true,   [OP_TRANSPOSE_MATRIX] = true,
    [OP_LOCATE_TILE] = true,   [OP_GATHER_ROWS] = true,
};

static bool is_plain(Function *function, Table *seen);

static bool is_plain_instruction(const Instruction *instruction, Table *seen) {
    switch (instruction->opcode) {
    case OP_SPECIAL:
        return instruction->mode <= SPECIAL_LANE || (instruction->mode >= SPECIAL_LANES_EQUAL &&
                                                     instruction->mode <= SPECIAL_LANES_FROM);
    case OP_BUILTIN: // Either would have made a finding if it had run.
        return instruction->mode == BUILTIN_ASSERT || instruction->mode == BUILTIN_STRAY_INDEX;
    case OP_CALL:
        return instruction->call->callee && is_plain(instruction->call->callee, seen);
    default:
        return IS_PLAIN[instruction->opcode] && !instruction->scope;
    }
}

static bool is_plain(Function *function, Table *seen) {
    if (table_get(seen, NULL, (uintptr_t)function)) {
        return true;
    }
    table_put(seen, NULL, (uintptr_t)function, function);
    decode_function(function);
    VECTOR_EACH (instruction, function->code) {
        if (!is_plain_instruction(instruction, seen)) {
            return false;
        }
    }
    return true;
}

// The race check knows the last warp to have read each object, and the last to have written it.
static bool find_uses(const Launch *launch, Summary *summary) {
    uint32_t first = launch->operation->first_serial;
    VECTOR_EACH (each, launch->machine->memory.objects) {
        Object *object = *each;
        const History *history = history_of(object);
        DeferredUse use = {object, 0, object->bytes,
                           history && history->latest[PLAIN_READ] >= first,
                           history && history->latest[PLAIN_WRITE] >= first};
        // Threads may signal to each other with volatile accesses, which count as atomics there.
        if (history &&
            GREATER(history->latest[ATOMIC_READ], history->latest[ATOMIC_WRITE]) >= first) {
            return false;
        }
        if (!use.reads && !use.writes) {
            continue;
        }
        if (summary->count == MOST_TARGETS || object->kind > OBJECT_CONSTANT ||
            object->reservation) {
            return false;
        }
        summary->uses[summary->count++] = use;
    }
    return true;
}

bool interpreted_summarise(const Launch *launch, Summary *summary) {
    const Machine *machine = launch->machine;
    uint64_t least_steps = machine->findings.all.count ? LEAST_STEPS_AFTER_A_REPORT : LEAST_STEPS;
    if (launch->mode != MODE_CHECK || launch->stopped || machine->is_incomplete ||
        launch->steps < least_steps + machine->memory.objects.count) {
        return false;
    }
    Table seen = {0};
    bool is_repeatable = is_plain(launch->kernel, &seen);
    table_free(&seen);
    *summary = (Summary){.launch = launch, .steps = launch->steps, .is_steered = true};
    return is_repeatable && find_uses(launch, summary);
}

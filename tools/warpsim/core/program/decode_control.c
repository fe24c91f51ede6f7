// Decodes branches, calls, and the instructions at which threads wait for each other.
#include "common/text.h"
#include "warpsim/core/isa/random_jumps.h"
#include "warpsim/core/program/decoder.h"

static const ValueType WORD = {CLASS_BITS, 4}, PREDICATE = {CLASS_PREDICATE, 1};

static const struct {
    const char *name;
    Opcode opcode;
    uint8_t mode, arguments;
} BUILTINS[] = {
    {"vprintf", OP_BUILTIN, BUILTIN_PRINTF, 2},
    {"__assert_fail", OP_BUILTIN, BUILTIN_ASSERT, 4},
    {"malloc", OP_BUILTIN, BUILTIN_MALLOC, 1},
    {"free", OP_BUILTIN, BUILTIN_FREE, 1},
    {"__ubsan_handle_out_of_bounds", OP_BUILTIN, BUILTIN_STRAY_INDEX, 2},
    {"__warpsim_device_call", OP_BUILTIN, BUILTIN_DEVICE_CALL, 3},
    {"__warpsim_grid_sync", OP_BARRIER, BARRIER_GRID, 0},
};

static const struct {
    const char *family, *name;
    Collective collective;
    uint8_t inputs;
} COLLECTIVES[] = {
    {"shfl", "idx", SHUFFLE_INDEX, 4}, {"shfl", "up", SHUFFLE_UP, 4},
    {"shfl", "down", SHUFFLE_DOWN, 4}, {"shfl", "bfly", SHUFFLE_XOR, 4},
    {"vote", "all", VOTE_ALL, 2},      {"vote", "any", VOTE_ANY, 2},
    {"vote", "uni", VOTE_UNIFORM, 2},  {"vote", "ballot", VOTE_BALLOT, 2},
    {"match", "any", MATCH_ANY, 2},    {"match", "all", MATCH_ALL, 2},
    {"redux", "add", REDUCE_LANES, 2}, {"redux", "min", REDUCE_LANES, 2},
    {"redux", "max", REDUCE_LANES, 2}, {"redux", "and", REDUCE_LANES, 2},
    {"redux", "or", REDUCE_LANES, 2},  {"redux", "xor", REDUCE_LANES, 2},
};

// The target is a statement's position for now. decode.c turns it into an instruction's.
void decode_branch(Decoder *d) {
    Instruction branch = decoder_begin(d, OP_BRANCH);
    decoder_take(d, "uni");
    branch.target = (uint32_t)d->function->ptx->statements.count;
    branch.mode = text_starts_with(d->statement->opcode, "ret") ? BRANCH_RETURNS : BRANCH_PLAIN;
    if (branch.mode == BRANCH_PLAIN) {
        const Name *label = decoder_lookup(d, decoder_operand(d, 0)->name);
        if (!label || label->kind != NAME_LABEL) {
            decoder_refuse_statement(d);
            return;
        }
        branch.target = label->position;
    }
    decoder_emit(d, &branch);
}

static FrameRange argument_range(Decoder *d, const PtxOperand *operand) {
    const Name *name = decoder_lookup(d, operand->name);
    if (!name || name->kind != NAME_FRAME) {
        decoder_refuse_statement(d);
        return (FrameRange){0};
    }
    return name->range;
}

static Instruction access_argument(Decoder *d, Opcode opcode, FrameRange range) {
    Instruction access = decoder_begin(d, opcode);
    access.offset = range.offset;
    access.type = (ValueType){CLASS_BITS, (uint8_t)range.bytes};
    if ((range.bytes != 4 && range.bytes != 8) || range.offset % 4) {
        decoder_refuse_statement(d);
    }
    return access;
}

// Runs a function that the simulator provides as one instruction, between loads and a store.
static void emit_provided(Decoder *d, Instruction *provided, const Call *call, size_t arguments) {
    if (call->arguments.count != arguments) {
        decoder_refuse_statement(d);
    }
    VECTOR_EACH (argument, call->arguments) {
        Instruction load = access_argument(d, OP_LOAD_FRAME, *argument);
        load.out[load.output_count++] = decoder_new_register(d, argument->bytes);
        decoder_emit(d, &load);
        decoder_add_input(d, provided, load.out[0]);
    }
    provided->out[provided->output_count++] = decoder_new_register(d, sizeof(uint64_t));
    decoder_emit(d, provided);
    if (call->result.bytes) {
        Instruction store = access_argument(d, OP_STORE_FRAME, call->result);
        decoder_add_input(d, &store, NO_OPERAND);
        decoder_add_input(d, &store, provided->out[0]);
        decoder_emit(d, &store);
    }
}

// A launch's dim3s are taken apart into words. Of the kernel's arguments only the scalars are
// loaded, to be checked for values: a struct may have padding.
static void decode_launch(Decoder *d, Builtin mode, const Call *call) {
    Instruction provided = decoder_begin(d, OP_BUILTIN);
    provided.mode = mode;
    provided.call = call;
    Call loaded = {.result = call->result};
    for (size_t i = 0; i < call->arguments.count; i++) {
        FrameRange range = call->arguments.at[i];
        const PtxVariables *declared = call->callee ? &call->callee->ptx->parameters : NULL;
        bool is_scalar = range.bytes == 8 || range.bytes == 4;
        is_scalar &= !declared || (i < declared->count && declared->at[i].alignment == range.bytes);
        uint32_t piece = is_scalar ? range.bytes : 4;
        for (uint32_t at = 0; (is_scalar || !declared) && at < range.bytes; at += piece) {
            if (loaded.arguments.count < MAX_INPUTS) {
                VECTOR_PUSH(loaded.arguments, {.offset = range.offset + at, .bytes = piece});
            }
        }
    }
    emit_provided(d, &provided, &loaded, mode == BUILTIN_CONFIGURE ? 8 : loaded.arguments.count);
    free(loaded.arguments.at);
}

static bool decode_provided(Decoder *d, const char *name, const Call *call) {
    Instruction provided = decoder_begin(d, OP_ALU);
    if (alu_find_library(name, &provided.alu) || random_jumps_find(name, &provided.alu)) {
        provided.mnemonic = name;
        emit_provided(d, &provided, call, provided.alu.input_count);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        if (text_equal(name, BUILTINS[i].name)) {
            provided.opcode = BUILTINS[i].opcode;
            provided.mode = BUILTINS[i].mode;
            emit_provided(d, &provided, call, BUILTINS[i].arguments);
            return true;
        }
    }
    return false;
}

void decode_call(Decoder *d) {
    decoder_take(d, "uni");
    Call *call = arena_take(d->arena, 1, sizeof *call);
    size_t next = 0;
    if (decoder_operand(d, 0)->kind == OPERAND_GROUP) {
        const PtxOperand *results = decoder_operand(d, next++);
        VECTOR_EACH (result, results->items) {
            call->result = argument_range(d, result);
        }
    }
    const PtxOperand *callee = decoder_operand(d, next++);
    if (next < d->statement->operands.count) {
        const PtxOperand *arguments = decoder_operand(d, next);
        VECTOR_EACH (argument, arguments->items) {
            VECTOR_PUSH(call->arguments, argument_range(d, argument));
        }
        VECTOR_SETTLE(call->arguments, d->arena);
    }
    const char *name = callee->name ? callee->name : "";
    call->callee = module_function(d->function->module, name);
    bool configures =
        text_equal(name, "__cudaPushCallConfiguration") || text_equal(name, "__warpsim_configure");
    if (call->callee ? call->callee->ptx->is_kernel : configures) {
        decode_launch(d, call->callee ? BUILTIN_LAUNCH : BUILTIN_CONFIGURE, call);
    } else if (call->callee || !decode_provided(d, name, call)) {
        Instruction instruction = decoder_begin(d, OP_CALL);
        instruction.call = call;
        if (!call->callee) {
            decoder_add_input(d, &instruction, decoder_input(d, callee, WORD));
        }
        decoder_emit(d, &instruction);
    }
}

void decode_barrier(Decoder *d) {
    static const char *const REDUCTIONS[] = {"popc", "and", "or", NULL};
    decoder_take(d, "aligned");
    if (decoder_take(d, "cluster")) {
        decode_cluster_barrier(d);
        return;
    }
    decoder_take(d, "cta");
    Instruction barrier = decoder_begin(d, OP_BARRIER);
    size_t operands = 1;
    if (decoder_take(d, "warp") && decoder_take(d, "sync")) {
        barrier.opcode = OP_COLLECTIVE;
        barrier.mode = SYNC_WARP;
        decoder_add_input(d, &barrier, decoder_input(d, decoder_operand(d, 0), WORD));
    } else if (decoder_take(d, "red")) {
        operands = 3;
        barrier.mode = (uint8_t)(BARRIER_COUNT + decoder_take_one_of(d, REDUCTIONS));
        decoder_take_type(d, NULL);
        decoder_add_input(d, &barrier, decoder_input(d, decoder_operand(d, 2), PREDICATE));
        decoder_add_outputs(d, &barrier, decoder_operand(d, 0));
    } else if (d->statement->operands.count == 2) {
        operands = 2;
        barrier.opcode = OP_NAMED_BARRIER;
        barrier.mode = decoder_take(d, "arrive") ? NAMED_BARRIER_ARRIVES : NAMED_BARRIER_WAITS;
        decoder_take(d, "sync");
        decoder_add_input(d, &barrier, decoder_input(d, decoder_operand(d, 0), WORD));
        decoder_add_input(d, &barrier, decoder_input(d, decoder_operand(d, 1), WORD));
    } else if (!decoder_take(d, "sync")) {
        decoder_refuse_statement(d);
    }
    if (d->statement->operands.count != operands) {
        decoder_refuse_statement(d);
    }
    decoder_emit(d, &barrier);
}

void decode_grid_dependency(Decoder *d) {
    Instruction control = decoder_begin(d, OP_GRID_DEPENDENCY);
    control.capability = 90;
    control.mode = decoder_take(d, "wait");
    if (!control.mode && !decoder_take(d, "launch_dependents")) {
        decoder_refuse_statement(d);
    }
    decoder_emit(d, &control);
}

void decode_collective(Decoder *d) {
    Instruction collective = decoder_begin(d, OP_COLLECTIVE);
    const char *type_name = "";
    collective.type = decoder_take_type(d, &type_name);
    for (size_t i = 0; i < COUNT_OF(COLLECTIVES); i++) {
        if (!text_starts_with(d->statement->opcode, COLLECTIVES[i].family) ||
            !decoder_take(d, COLLECTIVES[i].name)) {
            continue;
        }
        collective.mode = COLLECTIVES[i].collective;
        collective.atomic = alu_find_atomic(COLLECTIVES[i].name, type_name);
        for (size_t input = 1; input <= COLLECTIVES[i].inputs; input++) {
            decoder_add_input(d, &collective, decoder_input(d, decoder_operand(d, input), WORD));
        }
        decoder_add_outputs(d, &collective, decoder_operand(d, 0));
        break;
    }
    if (!collective.input_count || !decoder_take(d, "sync") ||
        (collective.mode == REDUCE_LANES && !collective.atomic)) {
        decoder_refuse_statement(d);
    }
    decoder_emit(d, &collective);
}

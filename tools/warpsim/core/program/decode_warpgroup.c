// Decodes wgmma, and the instructions that came with it: stmatrix, setmaxnreg and elect.
#include <string.h>

#include "common/text.h"
#include "warpsim/core/isa/types.h"
#include "warpsim/core/program/decoder.h"

static const ValueType WORD = {CLASS_BITS, 4}, WIDE = {CLASS_BITS, 8};
static const ValueType PREDICATE = {CLASS_PREDICATE, 1};

enum { MOST_COLUMNS = 256, MOST_SET_REGISTERS = 256, REGISTER_UNIT = 8 };

static Instruction begin_for_warpgroup(const Decoder *d, WarpgroupMode mode) {
    Instruction instruction = decoder_begin(d, OP_WARPGROUP);
    instruction.mode = mode;
    instruction.capability = 90;
    return instruction;
}

// Reads m64nNkK, and the types after it. Returns N, or 0 if there is no such instruction.
static uint32_t take_shape(Decoder *d, TensorOp *op) {
    const char *shape = strstr(d->statement->opcode, ".m64n"), *types[4];
    char *end = NULL;
    unsigned long columns = shape ? strtoul(shape + strlen(".m64n"), &end, 10) : 0;
    unsigned long depth = end && *end == 'k' ? strtoul(end + 1, NULL, 10) : 0;
    decoder_take_prefixed(d, "m64n");
    decoder_take_matrix_types(d, types);
    types[3] = types[0];
    bool exists = columns % TENSOR_COLUMNS == 0 && columns <= MOST_COLUMNS && depth <= WARP_SIZE &&
                  tensor_find((unsigned)depth, types, decoder_take(d, "satfinite"), op) &&
                  op->b_registers == 2;
    op->is_of_warpgroup = true;
    return exists ? (uint32_t)columns : 0;
}

// After scale-d come the signs of floats, and then whether 16-bit ones are transposed.
static uint32_t take_flags(Decoder *d, const TensorOp *op, bool has_a_in_registers) {
    uint32_t flags = has_a_in_registers ? WGMMA_A_IN_REGISTERS : 0;
    size_t next = 4;
    if (type_is_float(op->a)) {
        flags |= decoder_operand(d, 4)->value != decoder_operand(d, 5)->value ? WGMMA_NEGATES : 0;
        next += 2;
    }
    if (type_width(op->a) == 16) {
        flags |= !has_a_in_registers && decoder_operand(d, next++)->value ? WGMMA_TRANSPOSES_A : 0;
        flags |= decoder_operand(d, next++)->value ? WGMMA_TRANSPOSES_B : 0;
    }
    if (next != d->statement->operands.count) {
        decoder_refuse_statement(d);
    }
    return flags;
}

// One instruction fetches the factors, and then one for each 8 columns multiplies.
static void decode_product(Decoder *d) {
    Instruction fetch = begin_for_warpgroup(d, WARPGROUP_FETCHES);
    uint32_t columns = take_shape(d, &fetch.tensor), parts = columns / TENSOR_COLUMNS;
    if (!columns) {
        decoder_refuse_statement(d);
        return;
    }
    bool has_a_in_registers = decoder_operand(d, 1)->kind == OPERAND_GROUP;
    fetch.offset = columns;
    fetch.target = take_flags(d, &fetch.tensor, has_a_in_registers);
    fetch.in[0] = decoder_input(d, decoder_operand(d, 2), WIDE);
    fetch.input_count = has_a_in_registers ? 5 : 2;
    decoder_group(d, 1, fetch.input_count - 1U, &WORD, fetch.in + 1);
    Operand adds = decoder_input(d, decoder_operand(d, 3), PREDICATE), sums[MOST_COLUMNS / 2];
    size_t each = fetch.tensor.accumulator_registers;
    decoder_group(d, 0, parts * each, NULL, sums);
    decoder_emit(d, &fetch);
    for (uint32_t part = 0; part < parts && !d->refusal; part++) {
        Instruction multiply = begin_for_warpgroup(d, WARPGROUP_MULTIPLIES);
        multiply.tensor = fetch.tensor;
        multiply.target = part;
        decoder_add_input(d, &multiply, adds);
        for (size_t i = 0; i < each; i++) {
            decoder_add_input(d, &multiply, sums[part * each + i]);
            multiply.out[multiply.output_count++] = sums[part * each + i];
        }
        decoder_emit(d, &multiply);
    }
}

void decode_warpgroup(Decoder *d) {
    decoder_require(d, (const char *[]){"sync", "aligned", NULL});
    Instruction step = begin_for_warpgroup(d, WARPGROUP_FENCES);
    if (decoder_take(d, "mma_async")) {
        decode_product(d);
        return;
    }
    if (decoder_take(d, "wait_group")) {
        step.mode = WARPGROUP_WAITS;
        step.target = (uint32_t)decoder_operand(d, 0)->value;
        Instruction await = step;
        await.opcode = OP_AWAIT_WARPGROUP;
        decoder_emit(d, &await);
    } else if (decoder_take(d, "commit_group")) {
        step.mode = WARPGROUP_COMMITS;
    } else if (!decoder_take(d, "fence")) {
        decoder_refuse_statement(d);
    }
    decoder_emit(d, &step);
}

void decode_register_limit(Decoder *d) {
    decoder_require(d, (const char *[]){"sync", "aligned", "u32", NULL});
    uint64_t count = decoder_operand(d, 0)->value;
    if (decoder_take_one_of(d, (const char *[]){"inc", "dec", NULL}) < 0 ||
        count < FEWEST_SET_REGISTERS || count > MOST_SET_REGISTERS || count % REGISTER_UNIT) {
        decoder_refuse(d, "a setmaxnreg whose count is not a multiple of 8 from 24 to 256");
    }
    Instruction set = begin_for_warpgroup(d, WARPGROUP_SETS_REGISTERS);
    set.target = (uint32_t)count;
    decoder_emit(d, &set);
}

static Operand read_special(Decoder *d, const char *name) {
    return decoder_input(d, &(PtxOperand){.name = name}, WORD);
}

// The lanes first gather the rows, and each of those that give an address then stores one.
void decode_matrix_store(Decoder *d) {
    static const char *const COUNTS[] = {"x1", "x2", "x4", NULL};
    decoder_require(d, (const char *[]){"sync", "aligned", "m8n8", "b16", NULL});
    Instruction gather = decoder_begin(d, OP_GATHER_ROWS), store = decoder_begin(d, OP_STORE);
    int count = decoder_take_one_of(d, COUNTS);
    if (count < 0) {
        decoder_refuse_statement(d);
        return;
    }
    gather.capability = 90;
    gather.mode = decoder_take(d, "trans");
    gather.input_count = (uint8_t)(1 << count);
    decoder_group(d, 1, gather.input_count, &WORD, gather.in);
    decoder_take_space(d);
    store.space = SPACE_SHARED;
    store.type = WORD;
    store.width = gather.output_count = MAX_OUTPUTS;
    decoder_add_address(d, &store, decoder_operand(d, 0));
    for (unsigned i = 0; i < gather.output_count; i++) {
        decoder_add_input(d, &store, gather.out[i] = decoder_new_register(d, WORD.bytes));
    }
    decoder_emit(d, &gather);
    Operand has_row =
        decoder_compute(d, "setp.lt.u32", read_special(d, "%laneid"),
                        decoder_constant(d, (uint64_t)MATRIX_SIDE * gather.input_count));
    if (store.guard) {
        has_row = decoder_compute(d, "and.pred", has_row,
                                  decoder_input(d, &d->statement->guard, PREDICATE));
    }
    store.guard = has_row;
    store.guard_negated = false;
    decoder_emit(d, &store);
}

// A ballot brings the lanes together, and the lowest of them is the leader.
void decode_election(Decoder *d) {
    decoder_require(d, (const char *[]){"sync", NULL});
    Operand results[2];
    decoder_group(d, 0, COUNT_OF(results), NULL, results);
    Instruction ballot = decoder_begin(d, OP_COLLECTIVE);
    ballot.mode = VOTE_BALLOT;
    ballot.type = WORD;
    decoder_add_input(d, &ballot, decoder_constant(d, 1));
    decoder_add_input(d, &ballot, decoder_input(d, decoder_operand(d, 1), WORD));
    ballot.out[ballot.output_count++] = decoder_new_register(d, WORD.bytes);
    decoder_emit(d, &ballot);
    Operand reversed = decoder_compute(d, "brev.b32", ballot.out[0], NO_OPERAND);
    Operand leader = decoder_compute(d, "clz.b32", reversed, NO_OPERAND);
    Operand leads = decoder_compute(d, "setp.eq.u32", leader, read_special(d, "%laneid"));
    decoder_emit_move(d, results[0], leader);
    decoder_emit_move(d, results[1], leads);
}

// Finds an opcode's row and turns it into an AluOp.
#include <stdio.h>
#include <string.h>

#include "warpsim/core/isa/rows.h"

const AluRow *const ALU_TABLES[] = {
    INTEGER_ROWS, BIT_ROWS, COMPARE_ROWS, FLOAT_ROWS, CONVERT_ROWS, NULL,
};

static uint64_t run_on_halves(AluScalar *scalar, const uint64_t x[], Mode mode) {
    uint64_t low[ALU_MAX_INPUTS];
    uint64_t high[ALU_MAX_INPUTS];
    for (int i = 0; i < ALU_MAX_INPUTS; i++) {
        low[i] = x[i] & 0xffff;
        high[i] = x[i] >> 16;
    }
    mode.type = TYPES[mode.type].half;
    return (scalar(low, mode) & 0xffff) | scalar(high, mode) << 16;
}

ALU_RUN(run_scalar) {
    const AluRow *row = op->detail;
    Mode mode = {.bits = op->mode};
    bool packed = TYPES[mode.type].half && mode.source == TYPE_NONE;
    uint64_t x[WARP_SIZE][ALU_MAX_INPUTS] = {0};
    for (int i = 0; i < op->input_count; i++) {
        Extension input = extension_of(op->input[i]);
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            x[lane][i] = extend(in[i]->lane[lane], input);
        }
    }
    Extension result = extension_of(op->result);
    FOR_EACH_LANE (lane, active) {
        uint64_t bits =
            packed ? run_on_halves(row->scalar, x[lane], mode) : row->scalar(x[lane], mode);
        out->lane[lane] = extend(bits, result);
    }
}

ALU_RUN(run_carry_out) {
    Mode mode = {.bits = op->mode};
    mode.wants_carry = 1;
    AluOp carry = *op;
    carry.mode = mode.bits;
    run_scalar(out, in, &carry, active);
}

static ValueType signature_type(char letter, Mode mode) {
    ValueType first = TYPES[mode.type].value;
    switch (letter) {
    case 'T':
        return first;
    case 'S':
        return TYPES[mode.source].value;
    case 'W':
        return (ValueType){first.class, first.bytes * 2};
    case 'b':
        return TYPES[TYPE_B32].value;
    case 'u':
        return TYPES[TYPE_U32].value;
    default:
        return TYPES[TYPE_PRED].value;
    }
}

static AluOp make_op(const AluRow *row, Mode mode) {
    AluOp op = {
        .run = row->run ? row->run : run_scalar,
        .carry_out = mode.sets_carry ? run_carry_out : NULL,
        .detail = row,
        .mode = mode.bits,
        .result = signature_type(row->signature[0], mode),
        .flow = row->flow,
        .flops = TYPES[mode.type].half ? row->flops * 2 : row->flops,
        .takes_carry = strchr(row->signature, 'c') != NULL,
    };
    for (const char *letter = row->signature + 2; *letter; letter++) {
        op.input[op.input_count++] = signature_type(*letter, mode);
    }
    return op;
}

static bool find_in(const AluRow *table, const char *opcode, AluOp *op) {
    for (const AluRow *row = table; row->pattern; row++) {
        Mode mode;
        if (opcode_match(opcode, row->pattern, &mode)) {
            *op = make_op(row, mode);
            return true;
        }
    }
    return false;
}

// Early PTX names no rounding in a mad of floats, and means the nearest.
static bool find_early_mad(const char *opcode, AluOp *op) {
    Mode mode;
    if (!opcode_match(opcode, "mad [ftz] [sat] f32|f64", &mode)) {
        return false;
    }
    char fused[sizeof "fma.rn.ftz.sat.f32"];
    snprintf(fused, sizeof fused, "fma.rn%s", opcode + strlen("mad"));
    return find_in(FLOAT_ROWS, fused, op);
}

bool alu_find(const char *opcode, AluOp *op) {
    for (const AluRow *const *table = ALU_TABLES; *table; table++) {
        if (find_in(*table, opcode, op)) {
            return true;
        }
    }
    return find_in(FP8_ROWS, opcode, op) || find_early_mad(opcode, op);
}

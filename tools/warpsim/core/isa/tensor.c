// PTX leaves the rounding of a product open. This is an H100's: the products are exact; they and
// C are lined up with the largest and cut off; then the sum is rounded once. With FP8 factors
// wgmma keeps only 13 bits after the point, in the terms and in a float result.
#include "warpsim/core/isa/tensor.h"

#include <math.h>

#include "warpsim/core/isa/fp8.h"
#include "warpsim/core/isa/opcode.h"

enum { MAX_DEPTH = 32, MAX_OPERANDS = 10, KEPT_FRACTION_BITS = 25, FACTOR_FRACTION_BITS = 10 };
enum { LOWEST_ALIGNMENT = -133, FP8_KEPT_FRACTION_BITS = 13 };

// Exponents that no sum of two real ones reaches.
enum { ZERO_EXPONENT = -1000, NOT_FINITE_EXPONENT = 4000, NOT_FINITE_SUM = 2000 };

static const struct {
    const char *factors, *accumulators;
    uint8_t depth; // Half of it is allowed too.
} FORMS[] = {
    {"f16", "f16|f32", 16}, {"bf16", "f32", 16},          {"tf32", "f32", 8},
    {"s8|u8", "s32", 32},   {"e4m3|e5m2", "f16|f32", 32},
};

static TypeId type_named(const char *name) {
    TypeId type = TYPE_COUNT - 1;
    while (type && strcmp(TYPES[type].name, name) != 0) {
        type--;
    }
    return type;
}

bool tensor_find(unsigned depth, const char *const types[4], bool saturates, TensorOp *op) {
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
        if ((depth == FORMS[i].depth || 2 * depth == FORMS[i].depth) &&
            opcode_group_has(FORMS[i].factors, types[1]) &&
            opcode_group_has(FORMS[i].factors, types[2]) &&
            opcode_group_has(FORMS[i].accumulators, types[0]) && strcmp(types[0], types[3]) == 0) {
            TypeId accumulator = type_named(types[0]);
            uint8_t b_registers = depth == FORMS[i].depth ? 2 : 1;
            *op = (TensorOp){.a = type_named(types[1]),
                             .b = type_named(types[2]),
                             .accumulator = accumulator,
                             .depth = (uint8_t)depth,
                             .a_registers = 2 * b_registers,
                             .b_registers = b_registers,
                             .accumulator_registers = TYPES[accumulator].value.bytes,
                             .saturates = saturates};
            return !saturates || accumulator == TYPE_S32;
        }
    }
    return false;
}

// The matrices as bits. The result replaces c.
typedef struct {
    uint32_t a[TENSOR_ROWS][MAX_DEPTH], b[MAX_DEPTH][TENSOR_COLUMNS];
    uint32_t c[TENSOR_ROWS][TENSOR_COLUMNS];
} Matrices;

static inline void gather_factors(Matrices *m, const TensorOp *op, const Lanes *const *inputs,
                                  unsigned packed) {
    unsigned width = 32 / packed;
    for (unsigned r = 0; r < op->a_registers; r++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            for (unsigned i = 0; i < packed; i++) {
                m->a[tensor_a_row(lane, r)][(r / 2 * 4 + lane % 4) * packed + i] =
                    (uint32_t)(inputs[r]->lane[lane] >> i * width & low_bits(width));
            }
        }
    }
    for (unsigned r = 0; r < op->b_registers; r++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            for (unsigned i = 0; i < packed; i++) {
                m->b[(r * 4 + lane % 4) * packed + i][tensor_b_column(lane)] =
                    (uint32_t)(inputs[op->a_registers + r]->lane[lane] >> i * width &
                               low_bits(width));
            }
        }
    }
}

static void multiply_integers(Matrices *m, const TensorOp *op) {
    Extension a = extension_of(TYPES[op->a].value), b = extension_of(TYPES[op->b].value);
    for (unsigned row = 0; row < TENSOR_ROWS; row++) {
        for (unsigned column = 0; column < TENSOR_COLUMNS; column++) {
            int64_t sum = (int32_t)m->c[row][column];
            for (unsigned k = 0; k < op->depth; k++) {
                sum += (int64_t)(extend(m->a[row][k], a) * extend(m->b[k][column], b));
            }
            if (op->saturates) {
                sum = sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : sum;
            }
            m->c[row][column] = (uint32_t)sum;
        }
    }
}

// Eight numbers, each of them magnitude * 2^(exponent - some number of fraction bits).
typedef struct {
    uint32_t magnitude[8];
    int32_t exponent[8], sign[8]; // The sign is 0 or -1.
} Numbers;

// A subnormal keeps its leading zeros, as in the hardware.
static inline void split(Numbers *restrict to, const uint32_t *restrict bits, TypeId type,
                         unsigned fraction_bits) {
    unsigned own = TYPES[type].fraction_bits, width = type_width(type);
    unsigned padding = width - 1 - TYPES[type].exponent_bits - own;
    uint32_t top = (1U << TYPES[type].exponent_bits) - 1, one = 1U << own;
    uint32_t least_not_finite = type == TYPE_E4M3 ? 2 * one - 1 : one;
    for (unsigned i = 0; i < 8; i++) {
        uint32_t field = bits[i] >> (padding + own) & top;
        uint32_t magnitude = (bits[i] >> padding & (one - 1)) | (field ? one : 0);
        int32_t exponent = (int32_t)(field + !field) - (int32_t)(top / 2);
        exponent = magnitude ? exponent : ZERO_EXPONENT;
        to->magnitude[i] = magnitude << (fraction_bits - own);
        to->exponent[i] =
            field == top && magnitude >= least_not_finite ? NOT_FINITE_EXPONENT : exponent;
        to->sign[i] = -(int32_t)(bits[i] >> (width - 1) & 1);
    }
}

static inline int32_t lined_up(uint32_t magnitude, int32_t sign, int32_t places) {
    return ((int32_t)(magnitude >> (places < 31 ? places : 31)) ^ sign) - sign;
}

static double factor_value(uint32_t bits, TypeId type) {
    if (type_is_fp8(type)) {
        return float_decode(fp8_pair_to_halves(bits, type), TYPE_F16, false);
    }
    return float_decode(type == TYPE_TF32 ? bits >> 13 << 13 : bits, type, false);
}

// With an infinity or a NaN among the terms, their precision does not matter.
static double plain_sum(const Matrices *m, const TensorOp *op, unsigned row, unsigned column) {
    double sum = float_decode(m->c[row][column], op->accumulator, false);
    for (unsigned k = 0; k < op->depth; k++) {
        sum += factor_value(m->a[row][k], op->a) * factor_value(m->b[k][column], op->b);
    }
    return sum;
}

// A float is rounded towards zero, but overflows to infinity. A zero has no sign.
static inline uint32_t round_sum(double sum, TypeId type) {
    if (type == TYPE_F32 && fabs(sum) >= 0x1p-126) {
        return f32_result((float)as_f64(f64_bits(sum) >> 29 << 29));
    }
    uint64_t bits = float_encode(sum, type, type == TYPE_F32 ? ROUND_TO_ZERO : ROUND_NEAREST);
    return bits == type_sign_bit(type) ? 0 : (uint32_t)bits;
}

static inline void multiply_row(Matrices *m, const TensorOp *op, const Numbers *b, unsigned row) {
    Numbers a[MAX_DEPTH / 8], c;
    int32_t dropped = type_is_fp8(op->a) ? KEPT_FRACTION_BITS - FP8_KEPT_FRACTION_BITS : 0;
    for (size_t k = 0; k < op->depth; k += 8) {
        split(&a[k / 8], &m->a[row][k], op->a, KEPT_FRACTION_BITS - FACTOR_FRACTION_BITS);
    }
    split(&c, m->c[row], op->accumulator, KEPT_FRACTION_BITS);
    int32_t largest[TENSOR_COLUMNS], sums[TENSOR_COLUMNS] = {0};
    for (unsigned n = 0; n < TENSOR_COLUMNS; n++) {
        largest[n] = c.exponent[n] > LOWEST_ALIGNMENT ? c.exponent[n] : LOWEST_ALIGNMENT;
    }
    for (unsigned k = 0; k < op->depth; k++) {
#pragma GCC unroll 1 // Unrolled, it would not become one vector instruction.
        for (unsigned n = 0; n < TENSOR_COLUMNS; n++) {
            int32_t exponent = a[k / 8].exponent[k % 8] + b[k].exponent[n];
            largest[n] = exponent > largest[n] ? exponent : largest[n];
        }
    }
    for (unsigned n = 0; n < TENSOR_COLUMNS; n++) {
        largest[n] += dropped;
    }
    for (unsigned k = 0; k < op->depth; k++) {
#pragma GCC unroll 1
        for (unsigned n = 0; n < TENSOR_COLUMNS; n++) {
            sums[n] += lined_up(a[k / 8].magnitude[k % 8] * b[k].magnitude[n],
                                a[k / 8].sign[k % 8] ^ b[k].sign[n],
                                largest[n] - a[k / 8].exponent[k % 8] - b[k].exponent[n]);
        }
    }
    for (unsigned n = 0; n < TENSOR_COLUMNS; n++) {
        double units =
            (double)sums[n] + lined_up(c.magnitude[n], c.sign[n], largest[n] - c.exponent[n]);
        double sum = largest[n] > NOT_FINITE_SUM
                         ? plain_sum(m, op, row, n)
                         : units * as_f64((uint64_t)(largest[n] - KEPT_FRACTION_BITS + 1023) << 52);
        m->c[row][n] = round_sum(sum, op->accumulator);
        if (dropped && op->accumulator == TYPE_F32 && largest[n] <= NOT_FINITE_SUM) {
            m->c[row][n] &= ~low_bits(TYPES[TYPE_F32].fraction_bits - FP8_KEPT_FRACTION_BITS);
        }
    }
}

static inline void multiply_floats(Matrices *m, const TensorOp *op) {
    Numbers b[MAX_DEPTH];
    for (unsigned k = 0; k < op->depth; k++) {
        split(&b[k], m->b[k], op->b, FACTOR_FRACTION_BITS);
    }
    for (unsigned row = 0; row < TENSOR_ROWS; row++) {
        multiply_row(m, op, b, row);
    }
}

VECTORISED static void multiply(const TensorOp *op, const Lanes *const *inputs, Lanes *outputs) {
    Matrices m = {0};
    // The common size gets loops of its own.
    if (type_width(op->a) == 16) {
        gather_factors(&m, op, inputs, 2);
    } else {
        gather_factors(&m, op, inputs, op->a == TYPE_TF32 ? 1 : 4);
    }
    const Lanes *const *c = inputs + op->a_registers + op->b_registers;
    unsigned paired = op->accumulator == TYPE_F16, width = type_width(op->accumulator);
    for (unsigned element = 0; element < 4; element++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            m.c[tensor_d_row(lane, element)][tensor_d_column(lane, element)] =
                (uint32_t)(c[element >> paired]->lane[lane] >> (element & paired) * width &
                           low_bits(width));
        }
    }
    if (op->accumulator == TYPE_S32) {
        multiply_integers(&m, op);
    } else {
        multiply_floats(&m, op);
    }
    memset(outputs, 0, op->accumulator_registers * sizeof *outputs);
    for (unsigned element = 0; element < 4; element++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            outputs[element >> paired].lane[lane] |=
                m.c[tensor_d_row(lane, element)][tensor_d_column(lane, element)]
                << (element & paired) * width;
        }
    }
}

// Each word holds a float, or two halves.
static uint64_t add_words(uint64_t left, uint64_t right, TypeId type) {
    uint64_t word = 0, mask = low_bits(type_width(type));
    for (unsigned shift = 0; shift < 32; shift += type_width(type)) {
        double sum = float_decode(left >> shift & mask, type, false) +
                     float_decode(right >> shift & mask, type, false);
        word |= float_encode(sum, type, ROUND_NEAREST) << shift;
    }
    return word;
}

// For an H100, ptxas 13 turns this into two products of halves: of the low pair of numbers in each
// register, from zero, and then of the high pair. An ordinary addition then brings in C.
static void multiply_fp8(const TensorOp *op, const Lanes *const *inputs, Lanes *outputs) {
    TensorOp of_halves = *op;
    of_halves.a = of_halves.b = TYPE_F16;
    of_halves.depth /= 2;
    unsigned factors = op->a_registers + op->b_registers;
    Lanes operands[MAX_OPERANDS] = {0}, *sums = operands + factors;
    const Lanes *pointers[MAX_OPERANDS];
    for (unsigned r = 0; r < MAX_OPERANDS; r++) {
        pointers[r] = &operands[r];
    }
    for (unsigned shift = 0; shift < 32; shift += 16) {
        for (unsigned r = 0; r < factors; r++) {
            for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
                operands[r].lane[lane] = fp8_pair_to_halves(inputs[r]->lane[lane] >> shift,
                                                            r < op->a_registers ? op->a : op->b);
            }
        }
        multiply(&of_halves, pointers, outputs);
        memcpy(sums, outputs, op->accumulator_registers * sizeof *sums);
    }
    for (unsigned r = 0; r < op->accumulator_registers; r++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            outputs[r].lane[lane] =
                add_words(inputs[factors + r]->lane[lane], sums[r].lane[lane], op->accumulator);
        }
    }
}

void tensor_multiply(const TensorOp *op, const Lanes *const *inputs, Lanes *outputs) {
    (type_is_fp8(op->a) && !op->is_of_warpgroup ? multiply_fp8 : multiply)(op, inputs, outputs);
}

#include "warpsim/core/isa/types.h"

#include <math.h>

const TypeInfo TYPES[TYPE_COUNT] = {
    [TYPE_NONE] = {.name = ""},
    [TYPE_PRED] = {.name = "pred", .value = {CLASS_PREDICATE, 1}},
    [TYPE_B16] = {.name = "b16", .value = {CLASS_BITS, 2}},
    [TYPE_B32] = {.name = "b32", .value = {CLASS_BITS, 4}},
    [TYPE_B64] = {.name = "b64", .value = {CLASS_BITS, 8}},
    [TYPE_U8] = {.name = "u8", .value = {CLASS_UNSIGNED, 1}},
    [TYPE_U16] = {.name = "u16", .value = {CLASS_UNSIGNED, 2}},
    [TYPE_U32] = {.name = "u32", .value = {CLASS_UNSIGNED, 4}},
    [TYPE_U64] = {.name = "u64", .value = {CLASS_UNSIGNED, 8}},
    [TYPE_S8] = {.name = "s8", .value = {CLASS_SIGNED, 1}},
    [TYPE_S16] = {.name = "s16", .value = {CLASS_SIGNED, 2}},
    [TYPE_S32] = {.name = "s32", .value = {CLASS_SIGNED, 4}},
    [TYPE_S64] = {.name = "s64", .value = {CLASS_SIGNED, 8}},
    [TYPE_F16] = {.name = "f16",
                  .value = {CLASS_FLOAT, 2},
                  .exponent_bits = 5,
                  .fraction_bits = 10},
    [TYPE_BF16] = {.name = "bf16",
                   .value = {CLASS_FLOAT, 2},
                   .exponent_bits = 8,
                   .fraction_bits = 7},
    [TYPE_TF32] = {.name = "tf32",
                   .value = {CLASS_BITS, 4},
                   .exponent_bits = 8,
                   .fraction_bits = 10},
    [TYPE_F32] = {.name = "f32",
                  .value = {CLASS_FLOAT, 4},
                  .exponent_bits = 8,
                  .fraction_bits = 23},
    [TYPE_F64] = {.name = "f64",
                  .value = {CLASS_FLOAT, 8},
                  .exponent_bits = 11,
                  .fraction_bits = 52},
    [TYPE_F16X2] = {.name = "f16x2", .value = {CLASS_BITS, 4}, .half = TYPE_F16},
    [TYPE_BF16X2] = {.name = "bf16x2", .value = {CLASS_BITS, 4}, .half = TYPE_BF16},
    [TYPE_E4M3] = {.name = "e4m3",
                   .value = {CLASS_BITS, 1},
                   .exponent_bits = 4,
                   .fraction_bits = 3},
    [TYPE_E5M2] = {.name = "e5m2",
                   .value = {CLASS_BITS, 1},
                   .exponent_bits = 5,
                   .fraction_bits = 2},
    [TYPE_E4M3X2] = {.name = "e4m3x2", .value = {CLASS_BITS, 2}},
    [TYPE_E5M2X2] = {.name = "e5m2x2", .value = {CLASS_BITS, 2}},
};

static int exponent_bias(TypeId type) {
    return (int)(low_bits(TYPES[type].exponent_bits) >> 1);
}

// tf32 lies in the high bits of its register.
static unsigned padding_bits(TypeId type) {
    return type_width(type) - 1 - TYPES[type].exponent_bits - TYPES[type].fraction_bits;
}

static uint64_t infinity_bits(TypeId type) {
    return low_bits(TYPES[type].exponent_bits) << TYPES[type].fraction_bits;
}

static double power_of_two(int exponent) {
    return as_f64((uint64_t)(exponent + 1023) << 52);
}

uint64_t float_flush(uint64_t bits, TypeId type) {
    return (bits >> padding_bits(type)) & infinity_bits(type) ? bits : bits & type_sign_bit(type);
}

double float_decode(uint64_t bits, TypeId type, bool flush) {
    if (flush) {
        bits = float_flush(bits, type);
    }
    switch (type) {
    case TYPE_F64:
        return as_f64(bits);
    case TYPE_BF16:
        return as_f32(bits << 16);
    case TYPE_F16: {
        int exponent = (int)(bits >> 10 & 31);
        unsigned fraction = bits & 1023;
        double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                           : exponent == 0 ? fraction * power_of_two(-24)
                                           : (fraction + 1024) * power_of_two(exponent - 25);
        return bits & 0x8000 ? -magnitude : magnitude;
    }
    default:
        return as_f32(bits);
    }
}

double float_to_integral(double value, Rounding rounding) {
    switch (rounding) {
    case ROUND_TO_ZERO:
        return trunc(value);
    case ROUND_DOWN:
        return floor(value);
    case ROUND_UP:
        return ceil(value);
    default:
        return rint(value);
    }
}

// The exponent and fraction fields of a finite value.
static uint64_t encode_magnitude(double value, TypeId type, Rounding rounding) {
    int bias = exponent_bias(type);
    int fraction_bits = TYPES[type].fraction_bits;
    int exponent = (int)(f64_bits(value) >> 52 & 2047) - 1023;
    if (exponent > bias) {
        bool stays_finite = rounding == ROUND_TO_ZERO || (rounding == ROUND_DOWN && value > 0) ||
                            (rounding == ROUND_UP && value < 0);
        return infinity_bits(type) - stays_finite;
    }
    if (exponent < 1 - bias) {
        exponent = 1 - bias;
    }
    double units = float_to_integral(value * power_of_two(fraction_bits - exponent), rounding);
    // The leading one, and any carry out of the fraction, add to the exponent field.
    return ((uint64_t)(exponent + bias - 1) << fraction_bits) + (uint64_t)fabs(units);
}

uint64_t float_encode(double value, TypeId type, Rounding rounding) {
    if (type == TYPE_F64) {
        return isnan(value) ? F64_NAN : f64_bits(value);
    }
    if (type == TYPE_F32 && rounding == ROUND_NEAREST) {
        return f32_result((float)value);
    }
    unsigned padding = padding_bits(type);
    if (isnan(value)) {
        return (type_sign_bit(type) - 1) >> padding << padding;
    }
    uint64_t magnitude =
        isinf(value) ? infinity_bits(type) : encode_magnitude(value, type, rounding);
    return (signbit(value) ? type_sign_bit(type) : 0) | magnitude << padding;
}

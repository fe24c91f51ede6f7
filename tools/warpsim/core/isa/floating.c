// Floating-point arithmetic. Types narrower than double are computed in double and rounded once.
#include "warpsim/core/isa/floating.h"

#include <fenv.h>
#include <math.h>

#include "warpsim/core/isa/rows.h"

// Unlike a float, a double keeps the payload of a NaN that goes in.
static inline uint64_t f64_result(double value, uint64_t first, uint64_t second, uint64_t third) {
    if (!isnan(value)) {
        return f64_bits(value);
    }
    uint64_t nan = isnan(as_f64(first))    ? first
                   : isnan(as_f64(second)) ? second
                   : isnan(as_f64(third))  ? third
                                           : F64_NAN;
    return nan | F64_QUIET_BIT;
}

LANEWISE(add_f32, 2, f32_result(as_f32(a) + as_f32(b)))
LANEWISE(subtract_f32, 2, f32_result(as_f32(a) - as_f32(b)))
LANEWISE(multiply_f32, 2, f32_result(as_f32(a) * as_f32(b)))
LANEWISE(divide_f32, 2, f32_result(as_f32(a) / as_f32(b)))
LANEWISE(negate_f32, 1, f32_result(-as_f32(a)))
LANEWISE(absolute_f32, 1, f32_result(fabsf(as_f32(a))))
LANEWISE(square_root_f32, 1, f32_result(sqrtf(as_f32(a))))
LANEWISE(add_f64, 2, f64_result(as_f64(a) + as_f64(b), b, a, 0))
LANEWISE(subtract_f64, 2, f64_result(as_f64(a) - as_f64(b), b, a, 0))
LANEWISE(multiply_f64, 2, f64_result(as_f64(a) * as_f64(b), b, a, 0))
LANEWISE(divide_f64, 2, f64_result(as_f64(a) / as_f64(b), a, b, b))
LANEWISE(square_root_f64, 1, f64_result(sqrt(as_f64(a)), a, a, a))
LANEWISE(reciprocal_f32, 1, f32_result(1 / as_f32(a)))
LANEWISE(fused_f64, 3, f64_result(fma(as_f64(a), as_f64(b), as_f64(c)), b, c, a))

// A float has more than twice the bits of a half, so it does no harm to round these twice.
LANEWISE(add_f16, 2, f16_result(f16_widen(a) + f16_widen(b)))
LANEWISE(subtract_f16, 2, f16_result(f16_widen(a) - f16_widen(b)))
LANEWISE(multiply_f16, 2, f16_result(f16_widen(a) * f16_widen(b)))

// Where fmaf is a call, it is quicker to compute in double. That rounds twice, which matters only
// if the double lies halfway between two floats or the float is subnormal.
ALU_RUN(fused_f32) {
    LANE_INPUTS(3);
#ifndef FP_FAST_FMAF
    uint32_t results[WARP_SIZE];
    uint32_t low_words[WARP_SIZE];
    for (int i = 0; i < WARP_SIZE; i++) {
        double sum = (double)as_f32(in_a[i]) * as_f32(in_b[i]) + as_f32(in_c[i]);
        results[i] = f32_result((float)sum);
        low_words[i] = (uint32_t)f64_bits(sum);
    }
    uint32_t doubtful = 0;
    for (int i = 0; i < WARP_SIZE; i++) {
        doubtful |= (low_words[i] << 3 == 0x80000000) | ((results[i] & INT32_MAX) - 1 < 0x00800000);
        out->lane[i] = results[i];
    }
    if (!doubtful) {
        return;
    }
#endif
    EVERY_LANE(f32_result(fmaf(as_f32(a), as_f32(b), as_f32(c))))
}

// Flipping the magnitude of negative values orders floats as integers, with -0 below +0.
static inline int32_t f32_rank(uint64_t bits) {
    return (int32_t)bits < 0 ? (int32_t)bits ^ INT32_MAX : (int32_t)bits;
}

static inline uint32_t f32_pick(uint32_t a, uint32_t b, bool prefers_a) {
    uint32_t a_is_nan = (int32_t)(a & INT32_MAX) > 0x7f800000;
    uint32_t b_is_nan = (int32_t)(b & INT32_MAX) > 0x7f800000;
    uint32_t takes_a = 0 - ((prefers_a & ~a_is_nan) | b_is_nan);
    return a_is_nan & b_is_nan ? F32_NAN : (a & takes_a) | (b & ~takes_a);
}

LANEWISE(minimum_f32, 2, f32_pick(a, b, f32_rank(a) < f32_rank(b)))
LANEWISE(maximum_f32, 2, f32_pick(a, b, f32_rank(a) > f32_rank(b)))

// A result is flushed if it would be subnormal after rounding with an unlimited exponent.
static bool is_tiny(double value, Mode mode) {
    double smallest_normal =
        float_decode(UINT64_C(1) << TYPES[mode.type].fraction_bits, mode.type, false);
    if (!(fabs(value) < smallest_normal)) {
        return false;
    }
    uint64_t doubled = float_encode(2 * value, mode.type, mode.rounding);
    return fabs(float_decode(doubled, mode.type, false)) < 2 * smallest_normal;
}

uint64_t floating_result(double value, Mode mode) {
    if (mode.sat) {
        value = value > 1 ? 1 : value > 0 ? value : 0;
    }
    if (mode.relu && value <= 0) {
        value = 0;
    }
    if (mode.ftz && is_tiny(value, mode)) {
        value = copysign(0, value);
    }
    uint64_t bits = float_encode(value, mode.type, mode.rounding);
    if (mode.satfinite && isinf(float_decode(bits, mode.type, false))) {
        return float_encode(copysign(0x1p200, value), mode.type, ROUND_TO_ZERO);
    }
    return bits;
}

static double input(const uint64_t x[], int index, Mode mode) {
    return float_decode(x[index], mode.type, mode.ftz);
}

// An inexact sum gets an odd last bit, so that a second rounding sees on which side it lay.
static double sum_rounded_to_odd(double a, double b, Rounding rounding) {
    double sum = a + b;
    if (sum == 0 && rounding == ROUND_DOWN) {
        return signbit(a) || signbit(b) ? -0.0 : 0.0;
    }
    double b_share = sum - a;
    double error = (a - (sum - b_share)) + (b - b_share);
    if (!isfinite(sum) || error == 0 || f64_bits(sum) & 1) {
        return sum;
    }
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

static uint64_t rounded_sum(double a, double b, Mode mode) {
    return floating_result(sum_rounded_to_odd(a, b, mode.rounding), mode);
}

uint64_t floating_add(const uint64_t x[], Mode mode) {
    return rounded_sum(input(x, 0, mode), input(x, 1, mode), mode);
}

#define A input(x, 0, mode)
#define B input(x, 1, mode)
#define C input(x, 2, mode)

SCALAR(subtract, rounded_sum(A, -B, mode))
SCALAR(multiply, floating_result((A * B), mode))
SCALAR(fused, rounded_sum((A * B), C, mode))
SCALAR(divide, floating_result(A / B, mode))
SCALAR(reciprocal, floating_result(1 / A, mode))
SCALAR(square_root, floating_result(sqrt(A), mode))
SCALAR(negate, floating_result(-A, mode))
SCALAR(absolute, floating_result(fabs(A), mode))
SCALAR(copy_sign, (x[0] & type_sign_bit(mode.type)) | (x[1] & (type_sign_bit(mode.type) - 1)))
SCALAR(negate_f64, f64_result(-as_f64(x[0]), x[0], 0, 0))
SCALAR(absolute_f64, f64_result(fabs(as_f64(x[0])), x[0], 0, 0))

// The approximate forms give the nearest value, which is within the documented error.
SCALAR(reciprocal_root, floating_result(1 / sqrt(A), mode))
SCALAR(sine, floating_result(sin(A), mode))
SCALAR(cosine, floating_result(cos(A), mode))
SCALAR(logarithm, floating_result(log2(A), mode))
SCALAR(exponential, floating_result(exp2(A), mode))
SCALAR(hyperbolic_tangent, floating_result(tanh(A), mode))
// div.approx multiplies by a reciprocal, which is zero for a divisor above 2^126.
SCALAR(divide_quickly, floating_result(A / (fabs(B) > 0x1p126 ? B * INFINITY : B), mode))

// The .ftz approximations of doubles read and write the high word alone.
static uint64_t approximate_high_word(uint64_t bits, bool takes_root) {
    const uint64_t high_word = ~low_bits(32);
    double value = float_decode(bits & high_word, TYPE_F64, true);
    double result = 1 / (takes_root ? sqrt(value) : value);
    return (isnan(result) ? INT64_MAX : float_flush(f64_bits(result), TYPE_F64)) & high_word;
}

SCALAR(reciprocal_high_word, approximate_high_word(x[0], false))
SCALAR(reciprocal_root_high_word, approximate_high_word(x[0], true))

// Nothing wider is at hand for doubles, so the host rounds. `volatile` keeps the operation between
// the two changes of mode.
#define ROUNDED_F64(name, expression, first_nan, second_nan, third_nan)                            \
    static uint64_t name(const uint64_t x[], Mode mode) {                                          \
        static const int HOST_MODES[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};     \
        volatile double a = as_f64(x[0]), b = as_f64(x[1]), c = as_f64(x[2]), result;              \
        (void)b, (void)c;                                                                          \
        if (mode.rounding == ROUND_NEAREST) {                                                      \
            result = (expression);                                                                 \
        } else {                                                                                   \
            fesetround(HOST_MODES[mode.rounding]);                                                 \
            result = (expression);                                                                 \
            fesetround(FE_TONEAREST);                                                              \
        }                                                                                          \
        return f64_result(result, x[first_nan], x[second_nan], x[third_nan]);                      \
    }

ROUNDED_F64(add_rounded, a + b, 1, 0, 0)
ROUNDED_F64(subtract_rounded, a - b, 1, 0, 0)
ROUNDED_F64(multiply_rounded, (a * b), 1, 0, 0)
ROUNDED_F64(fused_rounded, fma(a, b, c), 1, 2, 0)
ROUNDED_F64(divide_rounded, a / b, 0, 1, 1)
ROUNDED_F64(reciprocal_rounded, 1 / a, 0, 0, 0)
ROUNDED_F64(square_root_rounded, sqrt(a), 0, 0, 0)
ROUNDED_F64(reciprocal_root_rounded, 1 / sqrt(a), 0, 0, 0)

static uint64_t extreme(const uint64_t x[], Mode mode, bool wants_larger) {
    double a = mode.xorsign ? fabs(A) : A;
    double b = mode.xorsign ? fabs(B) : B;
    bool a_is_larger = a == b ? !signbit(a) : a > b;
    double result = isnan(a) ? b : isnan(b) ? a : a_is_larger == wants_larger ? a : b;
    if (mode.type == TYPE_F64) {
        return f64_result(result, x[1], x[0], 0);
    }
    if (mode.keeps_nan && isunordered(a, b)) {
        result = NAN;
    }
    bool flips = mode.xorsign && ((x[0] ^ x[1]) & type_sign_bit(mode.type));
    return floating_result(flips ? -result : result, mode);
}

SCALAR(minimum, extreme(x, mode, false))
SCALAR(maximum, extreme(x, mode, true))

#define F32_MODES "[" ANY_ROUNDING "] [ftz] [sat] f32"
#define HALVES "f16|f16x2"
#define BFLOATS "bf16|bf16x2"

const AluRow FLOAT_ROWS[] = {
    {"add [rn] f32", "T=TT", .run = add_f32, .flops = 1},
    {"add [rn] f64", "T=TT", .run = add_f64, .flops = 1},
    {"add [rn] f16", "T=TT", .run = add_f16, .flops = 1},
    {"add " F32_MODES, "T=TT", .scalar = floating_add, .flops = 1},
    {"add rz|rm|rp f64", "T=TT", .scalar = add_rounded, .flops = 1},
    {"add [rn] [ftz] [sat] " HALVES, "T=TT", .scalar = floating_add, .flops = 1},
    {"add [rn] " BFLOATS, "T=TT", .scalar = floating_add, .flops = 1},

    {"sub [rn] f32", "T=TT", .run = subtract_f32, .flops = 1},
    {"sub [rn] f64", "T=TT", .run = subtract_f64, .flops = 1},
    {"sub [rn] f16", "T=TT", .run = subtract_f16, .flops = 1},
    {"sub " F32_MODES, "T=TT", .scalar = subtract, .flops = 1},
    {"sub rz|rm|rp f64", "T=TT", .scalar = subtract_rounded, .flops = 1},
    {"sub [rn] [ftz] [sat] " HALVES, "T=TT", .scalar = subtract, .flops = 1},
    {"sub [rn] " BFLOATS, "T=TT", .scalar = subtract, .flops = 1},

    {"mul [rn] f32", "T=TT", .run = multiply_f32, .flops = 1},
    {"mul [rn] f64", "T=TT", .run = multiply_f64, .flops = 1},
    {"mul [rn] f16", "T=TT", .run = multiply_f16, .flops = 1},
    {"mul " F32_MODES, "T=TT", .scalar = multiply, .flops = 1},
    {"mul rz|rm|rp f64", "T=TT", .scalar = multiply_rounded, .flops = 1},
    {"mul [rn] [ftz] [sat] " HALVES, "T=TT", .scalar = multiply, .flops = 1},
    {"mul [rn] " BFLOATS, "T=TT", .scalar = multiply, .flops = 1},

    {"fma rn f32", "T=TTT", .run = fused_f32, .flops = 2},
    {"fma rn f64", "T=TTT", .run = fused_f64, .flops = 2},
    {"fma " ANY_ROUNDING " [ftz] [sat] f32", "T=TTT", .scalar = fused, .flops = 2},
    {"fma rz|rm|rp f64", "T=TTT", .scalar = fused_rounded, .flops = 2},
    {"fma rn [ftz] [sat|relu] " HALVES, "T=TTT", .scalar = fused, .flops = 2},
    {"fma rn [relu] " BFLOATS, "T=TTT", .scalar = fused, .flops = 2},
    {"mad " ANY_ROUNDING " [ftz] [sat] f32", "T=TTT", .scalar = fused, .flops = 2},
    {"mad " ANY_ROUNDING " f64", "T=TTT", .scalar = fused_rounded, .flops = 2},

    {"div rn f32", "T=TT", .run = divide_f32, .flops = 1},
    {"div rn f64", "T=TT", .run = divide_f64, .flops = 1},
    {"div " ANY_ROUNDING "|full [ftz] f32", "T=TT", .scalar = divide, .flops = 1},
    {"div approx [ftz] f32", "T=TT", .scalar = divide_quickly, .flops = 1},
    {"div " ANY_ROUNDING " f64", "T=TT", .scalar = divide_rounded, .flops = 1},
    {"rcp rn f32", "T=T", .run = reciprocal_f32, .flops = 1},
    {"rcp " ANY_ROUNDING "|approx [ftz] f32", "T=T", .scalar = reciprocal, .flops = 1},
    {"rcp " ANY_ROUNDING " f64", "T=T", .scalar = reciprocal_rounded, .flops = 1},
    {"rcp approx ftz f64", "T=T", .scalar = reciprocal_high_word, .flops = 1},
    {"sqrt rn f32", "T=T", .run = square_root_f32, .flops = 1},
    {"sqrt rn f64", "T=T", .run = square_root_f64, .flops = 1},
    {"sqrt " ANY_ROUNDING "|approx [ftz] f32", "T=T", .scalar = square_root, .flops = 1},
    {"sqrt " ANY_ROUNDING " f64", "T=T", .scalar = square_root_rounded, .flops = 1},
    {"rsqrt approx [ftz] f32", "T=T", .scalar = reciprocal_root, .flops = 1},
    {"rsqrt approx f64", "T=T", .scalar = reciprocal_root_rounded, .flops = 1},
    {"rsqrt approx ftz f64", "T=T", .scalar = reciprocal_root_high_word, .flops = 1},

    {"sin approx [ftz] f32", "T=T", .scalar = sine, .flops = 1},
    {"cos approx [ftz] f32", "T=T", .scalar = cosine, .flops = 1},
    {"lg2 approx [ftz] f32", "T=T", .scalar = logarithm, .flops = 1},
    {"ex2 approx f32|" HALVES, "T=T", .scalar = exponential, .flops = 1},
    {"ex2 approx ftz f32|" BFLOATS, "T=T", .scalar = exponential, .flops = 1},
    {"tanh approx f32|" HALVES "|" BFLOATS, "T=T", .scalar = hyperbolic_tangent, .flops = 1},

    {"neg f32", "T=T", .run = negate_f32},
    {"neg f64", "T=T", .scalar = negate_f64},
    {"neg ftz f32|" HALVES, "T=T", .scalar = negate},
    {"neg " HALVES "|" BFLOATS, "T=T", .scalar = negate},
    {"abs f32", "T=T", .run = absolute_f32},
    {"abs f64", "T=T", .scalar = absolute_f64},
    {"abs ftz f32|" HALVES, "T=T", .scalar = absolute},
    {"abs " HALVES "|" BFLOATS, "T=T", .scalar = absolute},
    {"copysign f32|f64", "T=TT", .scalar = copy_sign},

    {"min f32", "T=TT", .run = minimum_f32},
    {"min f64", "T=TT", .scalar = minimum},
    {"min [ftz] [NaN] f32|" HALVES, "T=TT", .scalar = minimum},
    {"min [NaN] " BFLOATS, "T=TT", .scalar = minimum},
    {"min [NaN] xorsign abs f32|" HALVES "|" BFLOATS, "T=TT", .scalar = minimum},
    {"max f32", "T=TT", .run = maximum_f32},
    {"max f64", "T=TT", .scalar = maximum},
    {"max [ftz] [NaN] f32|" HALVES, "T=TT", .scalar = maximum},
    {"max [NaN] " BFLOATS, "T=TT", .scalar = maximum},
    {"max [NaN] xorsign abs f32|" HALVES "|" BFLOATS, "T=TT", .scalar = maximum},
    {0},
};

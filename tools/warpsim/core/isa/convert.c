// The cvt instruction. Its register may be wider than its type, so every integer is extended.
#include <math.h>

#include "warpsim/core/isa/floating.h"
#include "warpsim/core/isa/rows.h"

LANEWISE(extend_u32, 1, (uint32_t)a)
LANEWISE(extend_s32, 1, (uint64_t)(int64_t)(int32_t)a)
LANEWISE(f32_from_s32, 1, f32_result((float)(int32_t)a))
LANEWISE(f32_from_u32, 1, f32_result((float)(uint32_t)a))
LANEWISE(f32_from_s16, 1, f32_result((int16_t)a))
LANEWISE(f32_from_u16, 1, f32_result((uint16_t)a))
LANEWISE(f64_from_s32, 1, f64_bits((int32_t)a))

ALU_RUN(resize) {
    LANE_INPUTS(1);
    Extension from = extension_of(op->input[0]);
    Extension to = extension_of(op->result);
    EVERY_LANE(extend(extend(a, from), to))
}

// To or from a double, a NaN keeps its sign and the top of its payload.
static uint64_t resized_nan(uint64_t bits, TypeId from, TypeId to) {
    uint64_t payload = bits << (64 - TYPES[from].fraction_bits) >> (64 - TYPES[to].fraction_bits);
    uint64_t quiet = low_bits(TYPES[to].exponent_bits + 1U) << (TYPES[to].fraction_bits - 1);
    return (bits & type_sign_bit(from) ? type_sign_bit(to) : 0) | quiet | payload;
}

LANEWISE(f64_from_f32, 1,
         isnan(as_f32(a)) ? resized_nan(a, TYPE_F32, TYPE_F64) : f64_bits(as_f32(a)))
LANEWISE(f32_from_f64, 1,
         isnan(as_f64(a)) ? resized_nan(a, TYPE_F64, TYPE_F32) : f32_result((float)as_f64(a)))
LANEWISE(f32_from_f16, 1, f32_result(f16_widen(a)))
LANEWISE(f16_from_f32, 1, f16_result(as_f32(a)))
LANEWISE(unchanged, 1, a)
LANEWISE(f32_from_bf16, 1, a << 16)

static inline int32_t truncated(float value) {
    return isnan(value)        ? 0
           : value >= 0x1p31F  ? INT32_MAX
           : value <= -0x1p31F ? INT32_MIN
                               : (int32_t)value;
}

LANEWISE(s32_from_f32, 1, (uint64_t)(int64_t)truncated(as_f32(a)))

static inline int32_t clamped(int32_t value, int32_t most) {
    return value < 0 ? 0 : value > most ? most : value;
}

LANEWISE(u16_from_f32, 1, (uint32_t)clamped(truncated(as_f32(a)), UINT16_MAX))

static __int128 integer_value(uint64_t bits, TypeId type) {
    return type_is_signed(type) ? (__int128)(int64_t)bits : (__int128)bits;
}

static uint64_t saturate(__int128 value, TypeId type) {
    __int128 highest = low_bits(type_width(type) - type_is_signed(type));
    __int128 lowest = type_is_signed(type) ? -highest - 1 : 0;
    return (uint64_t)(value < lowest ? lowest : value > highest ? highest : value);
}

SCALAR(resize_saturating, saturate(integer_value(x[0], mode.source), mode.type))

static uint64_t pack_saturating(const uint64_t x[], Mode mode) {
    unsigned width = type_width(mode.type);
    uint64_t high = saturate((int64_t)x[0], mode.type) & low_bits(width);
    uint64_t low = saturate((int64_t)x[1], mode.type) & low_bits(width);
    return (x[2] << width | high) << width | low;
}

// In a conversion .ftz applies to single precision alone, and the GPU ignores it on the way to
// f16.
static double source_value(uint64_t bits, Mode mode) {
    bool flush = mode.ftz && mode.source == TYPE_F32 && mode.type != TYPE_F16;
    double value = float_decode(bits, mode.source, flush);
    return mode.integral ? float_to_integral(value, mode.rounding) : value;
}

static uint64_t integer_from_float(const uint64_t x[], Mode mode) {
    double value = source_value(x[0], mode);
    if (isnan(value)) {
        bool is_wide = mode.source == TYPE_F64 || type_width(mode.type) == 64;
        return is_wide ? type_sign_bit(mode.type) : 0;
    }
    if (fabs(value) < 0x1p63) {
        return saturate((int64_t)value, mode.type);
    }
    return saturate((__int128)fmax(-0x1p64, fmin(value, 0x1p64)), mode.type);
}

static uint64_t float_from_integer(const uint64_t x[], Mode mode) {
    __int128 value = integer_value(x[0], mode.source);
    uint64_t magnitude = (uint64_t)(value < 0 ? -value : value);
    int excess = 64 - __builtin_clzll(magnitude | 1) - (TYPES[mode.type].fraction_bits + 1);
    double sign = value < 0 ? -1 : 1;
    if (excess <= 0) {
        return floating_result(sign * (double)magnitude, mode);
    }
    // The last bit that stays and the bits that go are few enough to round exactly in a double.
    uint64_t tail = magnitude & low_bits((unsigned)excess + 1);
    uint64_t sticky_tail =
        excess > 32 ? (tail & ~low_bits(16)) | ((tail & 0xffff) != 0) << 16 : tail;
    double units = float_to_integral(sign * ldexp((double)sticky_tail, -excess), mode.rounding);
    return floating_result(sign * (double)(magnitude - tail) + ldexp(units, excess), mode);
}

static uint64_t float_from_float(const uint64_t x[], Mode mode) {
    double value = source_value(x[0], mode);
    if (isnan(value) && !mode.sat && (mode.source == TYPE_F64 || mode.type == TYPE_F64)) {
        return resized_nan(mode.ftz && mode.source == TYPE_F32 ? F32_NAN : x[0], mode.source,
                           mode.type);
    }
    mode.ftz = mode.ftz && mode.type == TYPE_F32;
    return floating_result(value, mode);
}

// The GPU does this one with integer instructions, which treat a NaN as bits like any other.
static uint64_t tf32_ties_away(const uint64_t x[], Mode mode) {
    const uint64_t unit = 1 << 13;
    uint64_t bits = (isfinite(as_f32(x[0])) ? x[0] + unit / 2 : x[0]) & ~(unit - 1);
    return mode.satfinite && !isfinite(as_f32(bits)) ? bits - unit : bits;
}

static uint64_t pair_from_floats(const uint64_t x[], Mode mode) {
    mode.type = TYPES[mode.type].half;
    return float_from_float(&x[0], mode) << 16 | float_from_float(&x[1], mode);
}

#define INTEGERS "s8|u8|" ANY_INTEGER
#define TO_INTEGRAL "rni|rzi|rmi|rpi"

const AluRow CONVERT_ROWS[] = {
    {"cvt s64|u64 s32", "T=S", .run = extend_s32, .flow = FLOW_RESIZES},
    {"cvt s64|u64 u32", "T=S", .run = extend_u32, .flow = FLOW_RESIZES},
    {"cvt u32 s64|u64", "T=S", .run = extend_u32, .flow = FLOW_RESIZES},
    {"cvt " INTEGERS " " INTEGERS, "T=S", .run = resize, .flow = FLOW_RESIZES},
    // .sat is legal only where the result cannot hold every input.
    {"cvt sat s8 u8|" ANY_INTEGER, "T=S", .scalar = resize_saturating},
    {"cvt sat s16 s32|s64|" ANY_UNSIGNED, "T=S", .scalar = resize_saturating},
    {"cvt sat s32 s64|u32|u64", "T=S", .scalar = resize_saturating},
    {"cvt sat s64 u64", "T=S", .scalar = resize_saturating},
    {"cvt sat u8|" ANY_UNSIGNED " s8|" ANY_SIGNED, "T=S", .scalar = resize_saturating},
    {"cvt sat u8 " ANY_UNSIGNED, "T=S", .scalar = resize_saturating},
    {"cvt sat u16|u32 u64", "T=S", .scalar = resize_saturating},
    {"cvt sat u16 u32", "T=S", .scalar = resize_saturating},
    {"cvt pack sat s16|u16 s32", "b=SS", .scalar = pack_saturating},
    {"cvt pack sat s8|u8 s32 b32", "b=SSb", .scalar = pack_saturating},

    {"cvt rn f32 s32", "T=S", .run = f32_from_s32},
    {"cvt rn f32 u32", "T=S", .run = f32_from_u32},
    {"cvt rn f32 s16", "T=S", .run = f32_from_s16},
    {"cvt rn f32 u16", "T=S", .run = f32_from_u16},
    {"cvt rn f64 s32", "T=S", .run = f64_from_s32},
    {"cvt " ANY_ROUNDING " [ftz] [sat] f32 " INTEGERS, "T=S", .scalar = float_from_integer},
    {"cvt " ANY_ROUNDING " [sat] f16|f64 " INTEGERS, "T=S", .scalar = float_from_integer},
    {"cvt " ANY_ROUNDING " bf16 " ANY_INTEGER, "T=S", .scalar = float_from_integer},

    {"cvt rzi s32 f32", "T=S", .run = s32_from_f32},
    {"cvt rzi u16 f32", "T=S", .run = u16_from_f32},
    {"cvt " TO_INTEGRAL " [ftz] [sat] " INTEGERS " f32", "T=S", .scalar = integer_from_float},
    {"cvt " TO_INTEGRAL " [sat] " INTEGERS " f16|f64", "T=S", .scalar = integer_from_float},
    {"cvt " TO_INTEGRAL " " ANY_INTEGER " bf16", "T=S", .scalar = integer_from_float},

    {"cvt f32 f32", "T=S", .run = unchanged},
    {"cvt f64 f64", "T=S", .run = unchanged},
    {"cvt f32 f16", "T=S", .run = f32_from_f16},
    {"cvt rn f16 f32", "T=S", .run = f16_from_f32},
    {"cvt f32 bf16", "T=S", .run = f32_from_bf16},
    {"cvt f64 f32", "T=S", .run = f64_from_f32},
    {"cvt rn f32 f64", "T=S", .run = f32_from_f64},
    {"cvt [" TO_INTEGRAL "] [ftz] [sat] f32 f32", "T=S", .scalar = float_from_float},
    {"cvt [" TO_INTEGRAL "] [sat] f64 f64", "T=S", .scalar = float_from_float},
    {"cvt [" TO_INTEGRAL "] [sat] f16 f16", "T=S", .scalar = float_from_float},
    {"cvt " TO_INTEGRAL " bf16 bf16", "T=S", .scalar = float_from_float},
    {"cvt [ftz] [sat] f64 f32", "T=S", .scalar = float_from_float},
    {"cvt [ftz] [sat] f32 f16", "T=S", .scalar = float_from_float},
    {"cvt [sat] f64 f16", "T=S", .scalar = float_from_float},
    {"cvt f64 bf16", "T=S", .scalar = float_from_float},
    {"cvt " ANY_ROUNDING " [ftz] [sat] f32 f64", "T=S", .scalar = float_from_float},
    {"cvt " ANY_ROUNDING " [ftz] [sat] f16 f32", "T=S", .scalar = float_from_float},
    {"cvt " ANY_ROUNDING " [sat] f16 f64", "T=S", .scalar = float_from_float},
    {"cvt " ANY_ROUNDING " bf16 f32|f64", "T=S", .scalar = float_from_float},
    {"cvt rn|rz [relu] [satfinite] f16|bf16 f32", "T=S", .scalar = float_from_float},
    {"cvt rn|rz [relu] [satfinite] f16x2|bf16x2 f32", "T=SS", .scalar = pair_from_floats},
    {"cvt rna [satfinite] tf32 f32", "T=S", .scalar = tf32_ties_away},
    {"cvt rn|rz [relu] tf32 f32", "T=S", .scalar = float_from_float},
    {0},
};

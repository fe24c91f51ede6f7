// PTX's types, and exact conversion between their bits and C's numbers.
#pragma once

#include <string.h>

#include "warpsim/core/isa/lanes.h"

// clang-format off
typedef enum {
    TYPE_NONE, TYPE_PRED,
    TYPE_B16, TYPE_B32, TYPE_B64,
    TYPE_U8, TYPE_U16, TYPE_U32, TYPE_U64,
    TYPE_S8, TYPE_S16, TYPE_S32, TYPE_S64,
    TYPE_F16, TYPE_BF16, TYPE_TF32, TYPE_F32, TYPE_F64,
    TYPE_F16X2, TYPE_BF16X2,
    TYPE_E4M3, TYPE_E5M2, TYPE_E4M3X2, TYPE_E5M2X2, // Only fp8.h reads and writes these.
    TYPE_COUNT
} TypeId;
// clang-format on

typedef struct {
    const char *name;
    ValueType value;
    uint8_t exponent_bits;
    uint8_t fraction_bits;
    uint8_t half; // The TypeId of each half of a packed pair.
} TypeInfo;

extern const TypeInfo TYPES[TYPE_COUNT];

typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

#define F32_NAN UINT32_C(0x7fffffff)
#define F64_NAN UINT64_C(0xfff8000000000000)
#define F64_QUIET_BIT (UINT64_C(1) << 51)

static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline unsigned type_width(TypeId type) {
    return TYPES[type].value.bytes * 8U;
}

static inline bool type_is_signed(TypeId type) {
    return TYPES[type].value.class == CLASS_SIGNED;
}

static inline bool type_is_float(TypeId type) {
    return TYPES[type].exponent_bits != 0;
}

static inline uint64_t type_sign_bit(TypeId type) {
    return (low_bits(type_width(type)) >> 1) + 1;
}

// Replaces the bits above a value with zeros, or with its sign if its type is signed.
typedef struct {
    uint64_t mask, sign;
} Extension;

static inline Extension extension_of(ValueType type) {
    uint64_t mask = type.class == CLASS_PREDICATE ? 1 : low_bits(type.bytes * 8U);
    return (Extension){mask, type.class == CLASS_SIGNED ? (mask >> 1) + 1 : 0};
}

static inline uint64_t extend(uint64_t bits, Extension extension) {
    return ((bits & extension.mask) ^ extension.sign) - extension.sign;
}

static inline uint64_t value_extend(uint64_t bits, ValueType type) {
    return extend(bits, extension_of(type));
}

static inline float as_f32(uint64_t bits) {
    uint32_t low = (uint32_t)bits;
    float value;
    memcpy(&value, &low, sizeof value);
    return value;
}

static inline double as_f64(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The GPU has one single-precision NaN, whatever went in.
static inline uint32_t f32_result(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value != value ? F32_NAN : bits;
}

static inline uint32_t f32_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t f64_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Every floating-point type fits a double exactly. `flush` reads a subnormal as zero.
double float_decode(uint64_t bits, TypeId type, bool flush);

// Rounds once to `type`. A NaN becomes the type's canonical one.
uint64_t float_encode(double value, TypeId type, Rounding rounding);

// Turns a subnormal into a zero of the same sign.
uint64_t float_flush(uint64_t bits, TypeId type);

// Rounds to a whole number.
double float_to_integral(double value, Rounding rounding);

// What floating-point arithmetic shares with conversions and atomics.
#pragma once

#include "warpsim/core/isa/opcode.h"

// Rounds to `mode.type` and applies .ftz, .sat, .satfinite and .relu.
uint64_t floating_result(double value, Mode mode);

// The conversions of half precision, to nearest, in forms that vectorise. Adding a half to a small
// number leaves it rounded in the low bits, in units of the least subnormal.
static inline float f16_widen(uint64_t half) {
    uint32_t magnitude = ((uint32_t)half & 0x7fff) << 13, sign = ((uint32_t)half & 0x8000) << 16;
    uint32_t small = f32_bits(as_f32(magnitude + 0x38800000) - 0x1p-14F);
    uint32_t large = magnitude + (magnitude >= 0x0f800000 ? 0x70000000 : 0x38000000);
    uint32_t is_small = -(uint32_t)(magnitude < 0x00800000);
    return as_f32(sign | (small & is_small) | (large & ~is_small));
}

static inline uint32_t f16_result(float value) {
    uint32_t bits = f32_bits(value), magnitude = bits & INT32_MAX;
    uint32_t small = f32_bits(as_f32(magnitude) + 0.5F) - 0x3f000000;
    uint32_t large = (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13;
    uint32_t is_small = -(uint32_t)(magnitude < 0x38800000),
             is_nan = -(uint32_t)(magnitude > 0x7f800000);
    large = large < 0x7c00 ? large : 0x7c00;
    return (bits >> 16 & 0x8000 & ~is_nan) | (small & is_small) | (large & ~is_small) |
           (is_nan & 0x7fff);
}

// The add instruction, on x[0] and x[1].
uint64_t floating_add(const uint64_t x[], Mode mode);

// Seeded factors and sums for the tensor cores, in blends that reach the corners of their rounding.
#pragma once

enum Blend {
    NEAR_ONE,
    SPREAD,
    ALL_LARGEST_FRACTIONS,
    MOSTLY_ZERO,
    TINY,
    TINY_TIMES_LARGE,
    ANY_FINITE,
    NEAR_OVERFLOW,
    SOME_NOT_FINITE,
    CANCELLING,
    BELOW_SUBNORMAL,
    BLEND_COUNT
};
enum Role { A, B, C };

struct Draw {
    unsigned state;
    int blend;

    __host__ __device__ unsigned bits() {
        unsigned x = state += 0x9e3779b9;
        x = (x ^ x >> 16) * 0x85ebca6b;
        x = (x ^ x >> 13) * 0xc2b2ae35;
        return x ^ x >> 16;
    }

    __host__ __device__ int exponent(Role role, int bias, int choice) {
        int scale = role == C ? 1 : 2; // A product has twice its factors' exponent.
        switch (blend) {
        case SPREAD:
        case MOSTLY_ZERO:
            return bias - 12 + choice % 19;
        case ALL_LARGEST_FRACTIONS:
        case CANCELLING:
            return bias;
        case TINY:
            return bias - bias / scale + 2 - choice % 12;
        case BELOW_SUBNORMAL:
            return bias - bias / scale - 4 - choice % 12;
        case TINY_TIMES_LARGE:
            return role == B ? 2 * bias - 4 - choice % 8 : choice % 3 / 2;
        case ANY_FINITE:
            return choice % (2 * bias + 1);
        case NEAR_OVERFLOW:
            return bias + bias / scale - choice % 3;
        default:
            return bias - 2 + choice % 4;
        }
    }

    __host__ __device__ unsigned number(Role role, int exponent_bits, int fraction_bits) {
        unsigned choice = bits(), unit = 1U << fraction_bits, fraction = bits() % unit;
        int bias = (1 << (exponent_bits - 1)) - 1;
        int wanted = exponent(role, bias, choice & 0xffff);
        unsigned sign = choice >> 31, field = wanted < 0 ? 0 : wanted;
        unsigned chance = choice >> 16 & 63;
        if (blend == ALL_LARGEST_FRACTIONS) {
            sign = 0;
            fraction |= unit - 4;
        } else if (blend == SOME_NOT_FINITE && chance < 2) {
            field = 2 * bias + 1;
            fraction = fraction % 4 ? 0 : fraction >> choice % fraction_bits;
        } else if (blend == CANCELLING || (blend >= MOSTLY_ZERO && chance < 8) ||
                   (blend == MOSTLY_ZERO && chance < 44) ||
                   (blend == BELOW_SUBNORMAL && role == C && chance < 48)) {
            field = blend == CANCELLING && chance < 24 ? field : 0;
            fraction = 0;
        }
        return (sign << exponent_bits | field) << fraction_bits | fraction;
    }

    // E4M3's top exponent holds numbers too, which only an arbitrary byte reaches.
    __host__ __device__ unsigned byte(Role role, char kind) {
        if (kind == '4' && blend == ANY_FINITE) {
            return bits() % 0x7f | (bits() & 0x80);
        }
        return kind == '4' ? number(role, 4, 3) : number(role, 5, 2);
    }

    // A register of the type with this letter in inputs.h, or of E4M3 ('4') or E5M2 ('5'). Integers
    // come near their limits.
    __host__ __device__ unsigned word(Role role, char kind) {
        if (kind == 'i') {
            return role == C && blend % 2 ? 0x7fff0000 + bits() % 0x20000 : bits();
        }
        if (kind == '4' || kind == '5') {
            unsigned bytes = 0;
            for (int i = 0; i < 4; i++) {
                bytes = bytes << 8 | byte(role, kind);
            }
            return bytes;
        }
        if (kind == 'f') {
            return number(role, 8, 23);
        }
        unsigned low = kind == 'h' ? number(role, 5, 10) : number(role, 8, 7);
        return low | (kind == 'h' ? number(role, 5, 10) : number(role, 8, 7)) << 16;
    }

    __host__ __device__ void fill(void *words, int count, Role role, char kind, int step = 1) {
        for (int i = 0; i < count; i += step) {
            ((unsigned *)words)[i] = word(role, kind);
        }
    }
};

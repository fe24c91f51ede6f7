// What the host finds in memory that nothing has written: a NaN, and an unlikely integer.
#pragma once

#include <stdint.h>

#define POISON_WORD UINT32_C(0x7fd6b3e9)

static inline uint8_t poison_byte(uint64_t address) {
    return (uint8_t)(POISON_WORD >> 8 * (address % 4));
}

// The four bytes that start at this address.
static inline uint32_t poison_word_at(uint64_t address) {
    return (uint32_t)(((uint64_t)POISON_WORD << 32 | POISON_WORD) >> 8 * (address % 4));
}

// What each atomic operation leaves in memory.
#include <math.h>

#include "warpsim/core/isa/floating.h"
#include "warpsim/core/isa/rows.h"

#define ATOMIC(name, expression)                                                                   \
    static uint64_t name(uint64_t old, uint64_t b, uint64_t c) {                                   \
        (void)old, (void)c;                                                                        \
        return (expression);                                                                       \
    }

// Where no number is subnormal or a NaN, the CPU's own sum is the GPU's.
static inline uint64_t add_singles(uint64_t old, uint64_t b, bool flushes) {
    float x = as_f32(old), y = as_f32(b);
    return (isnormal(x) || x == 0) && (isnormal(y) || y == 0) && (isnormal(x + y) || x == -y)
               ? f32_result(x + y)
               : floating_add((uint64_t[]){old, b}, (Mode){.type = TYPE_F32, .ftz = flushes});
}

static uint64_t add_floats(uint64_t old, uint64_t b, TypeId type) {
    // Single precision flushes subnormals; the other types keep them.
    return type == TYPE_F32 ? add_singles(old, b, true)
                            : floating_add((uint64_t[]){old, b}, (Mode){.type = type});
}

uint64_t alu_add_shared_floats(uint64_t old, uint64_t b, uint64_t c) {
    (void)c;
    return add_singles(old, b, false);
}

static uint64_t add_pairs(uint64_t old, uint64_t b, TypeId half) {
    return add_floats(old, b, half) | add_floats(old >> 16, b >> 16, half) << 16;
}

// Unlike the add instruction, this passes a NaN on without making it quiet.
static uint64_t add_doubles(uint64_t old, uint64_t b) {
    return isnan(as_f64(b))     ? b
           : isnan(as_f64(old)) ? old
                                : float_encode(as_f64(old) + as_f64(b), TYPE_F64, ROUND_NEAREST);
}

ATOMIC(add, old + b)
ATOMIC(bits_and, (old & b))
ATOMIC(bits_or, old | b)
ATOMIC(bits_xor, old ^ b)
ATOMIC(exchange, b)
ATOMIC(swap_16, (uint16_t)old == (uint16_t)b ? c : old)
ATOMIC(swap_32, (uint32_t)old == (uint32_t)b ? c : old)
ATOMIC(swap_64, old == b ? c : old)
ATOMIC(increment, (uint32_t)old >= (uint32_t)b ? 0 : old + 1)
ATOMIC(decrement, (uint32_t)old == 0 || (uint32_t)old > (uint32_t)b ? b : old - 1)
ATOMIC(minimum_s32, (int32_t)old < (int32_t)b ? old : b)
ATOMIC(minimum_u32, (uint32_t)old < (uint32_t)b ? old : b)
ATOMIC(minimum_s64, (int64_t)old < (int64_t)b ? old : b)
ATOMIC(minimum_u64, old < b ? old : b)
ATOMIC(maximum_s32, (int32_t)old > (int32_t)b ? old : b)
ATOMIC(maximum_u32, (uint32_t)old > (uint32_t)b ? old : b)
ATOMIC(maximum_s64, (int64_t)old > (int64_t)b ? old : b)
ATOMIC(maximum_u64, old > b ? old : b)
ATOMIC(add_f16, add_floats(old, b, TYPE_F16))
ATOMIC(add_bf16, add_floats(old, b, TYPE_BF16))
ATOMIC(add_f32, add_floats(old, b, TYPE_F32))
ATOMIC(add_f64, add_doubles(old, b))
ATOMIC(add_f16x2, add_pairs(old, b, TYPE_F16))
ATOMIC(add_bf16x2, add_pairs(old, b, TYPE_BF16))

const AtomicRow ATOMIC_ROWS[] = {
    {"add", "s32|u32|u64", add},
    {"add", "f16", add_f16},
    {"add", "bf16", add_bf16},
    {"add", "f32", add_f32},
    {"add", "f64", add_f64},
    {"add", "f16x2", add_f16x2},
    {"add", "bf16x2", add_bf16x2},
    {"and", "b32|b64", bits_and},
    {"or", "b32|b64", bits_or},
    {"xor", "b32|b64", bits_xor},
    {"exch", "b32|b64", exchange},
    {"cas", "b16", swap_16},
    {"cas", "b32", swap_32},
    {"cas", "b64", swap_64},
    {"inc", "u32", increment},
    {"dec", "u32", decrement},
    {"min", "s32", minimum_s32},
    {"min", "u32", minimum_u32},
    {"min", "s64", minimum_s64},
    {"min", "u64", minimum_u64},
    {"max", "s32", maximum_s32},
    {"max", "u32", maximum_u32},
    {"max", "s64", maximum_s64},
    {"max", "u64", maximum_u64},
    {0},
};

AtomicRun *alu_find_atomic(const char *operation, const char *type) {
    for (const AtomicRow *row = ATOMIC_ROWS; row->operation; row++) {
        if (strcmp(operation, row->operation) == 0 && opcode_group_has(row->types, type)) {
            return row->run;
        }
    }
    return NULL;
}

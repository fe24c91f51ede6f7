// One register of a whole block. In the thread at (x, y, z), whose number is t, it is
//
//     base + step[0] * x + step[1] * y + step[2] * z + scale * (int32_t)vector[t]
//
// So counters, indices and addresses are worked out once for the block, and their bounds follow
// from its corners. Only data needs a vector, and a copy shares it. What fits no such formula has a
// wide vector, with all 64 bits for each thread. As in the interpreter, readers ignore the bits
// above a value's type.
//
// A function that returns a value gives the caller a hold on its vector. The results count only in
// the threads that are running.
#pragma once

#include "warpsim/core/isa/types.h"
#include "warpsim/lockstep/mask.h"

typedef struct Vector {
    struct Vector *next_free;
    uint32_t holders;
    bool is_wide;
    uint64_t bounded_for; // The serial of the mask in which `low` and `high` were found, or 0.
    int32_t low, high;
    uint32_t *words; // Or 64 bits for each thread, if it is wide.
} Vector;

typedef enum {
    HAS_STEPS = 1,
    HAS_VECTOR = 2,
    IS_WIDE = 4,
    IS_LOADED = 8, // It depends on what was in global or shared memory.
    VARIES = HAS_STEPS | HAS_VECTOR,
    // A bit for each byte that some thread has not set. Only what is merely copied can have any.
    FIRST_UNSET_BYTE = 1 << 8,
    UNSET_BYTES = 0xff * FIRST_UNSET_BYTE
} ValueFlag;

typedef struct {
    uint64_t base;
    int32_t step[3], scale;
    Vector *vector;
    uint64_t flags;
} Value;

enum { SCRATCHES = 4 };

// What working with values needs.
typedef struct {
    Mask *mask; // The threads that are running.
    Masks masks;
    Vector *free[2]; // Narrow and wide.
    uint64_t *scratch[SCRATCHES];
} Values;

typedef struct {
    int64_t low, high;
} Bounds;

void values_start(Values *values, const uint32_t extent[3], Arena *arena);

static inline Value value_uniform(uint64_t base) {
    return (Value){.base = base};
}

// Copies field by field, since a CPU stalls if it reads in one piece what it has just written in
// several.
static inline Value value_move(const Value *value) {
    return (Value){value->base,
                   {value->step[0], value->step[1], value->step[2]},
                   value->scale,
                   value->vector,
                   value->flags};
}

static inline Value value_hold(const Value *value) {
    if (value->vector) {
        value->vector->holders++;
    }
    return value_move(value);
}

static inline void value_release(Values *values, const Value *value) {
    Vector *vector = value->vector;
    if (vector && !--vector->holders) {
        vector->next_free = values->free[vector->is_wide];
        values->free[vector->is_wide] = vector;
    }
}

Vector *vector_make(Values *values, bool is_wide);

// A value that is just a new vector, which the caller fills.
static inline Value value_new(Values *values, bool is_wide) {
    Vector *vector = values->free[is_wide] ? values->free[is_wide] : vector_make(values, is_wide);
    values->free[is_wide] = vector->next_free;
    vector->holders = 1;
    vector->bounded_for = 0;
    return (Value){.scale = 1, .vector = vector, .flags = HAS_VECTOR | (is_wide ? IS_WIDE : 0)};
}

static inline uint64_t *vector_wides(const Vector *vector) {
    return (uint64_t *)vector->words;
}

static inline bool value_is_plain(const Value *value) {
    return value->vector && !(value->flags & (HAS_STEPS | IS_WIDE)) && !value->base &&
           value->scale == 1;
}

static inline uint64_t value_at(const Values *values, const Value *value, uint32_t thread) {
    if (value->vector && value->flags & IS_WIDE) {
        return vector_wides(value->vector)[thread];
    }
    int64_t sum = value->vector ? (int64_t)value->scale * (int32_t)value->vector->words[thread] : 0;
    for (unsigned axis = 0; axis < 3 && thread && value->flags & HAS_STEPS; axis++) {
        sum += (int64_t)value->step[axis] * values->masks.coordinates[axis][thread];
    }
    return value->base + (uint64_t)sum;
}

void value_spell_out(const Values *values, const Value *value, uint32_t *words);

// Each thread's low 32 bits, or all 64. They may lie in the scratch vector of this number.
static inline const uint32_t *value_words(const Values *values, const Value *value,
                                          unsigned scratch) {
    if (value_is_plain(value)) {
        return value->vector->words;
    }
    value_spell_out(values, value, (uint32_t *)values->scratch[scratch]);
    return (uint32_t *)values->scratch[scratch];
}
const uint64_t *value_wides(const Values *values, const Value *value, unsigned scratch);

void vector_find_bounds(const Values *values, Vector *vector);

// Bounds on the value less its base, which may be loose. It must not be wide.
static inline Bounds value_spread(const Values *values, const Value *value) {
    const Mask *mask = values->mask;
    Bounds bounds = {0};
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t from = (int64_t)value->step[axis] * mask->low[axis];
        int64_t to = (int64_t)value->step[axis] * mask->high[axis];
        bounds = (Bounds){bounds.low + LESSER(from, to), bounds.high + GREATER(from, to)};
    }
    Vector *vector = value->vector;
    if (vector) {
        if (vector->bounded_for != mask->serial &&
            vector->bounded_for != values->masks.full->serial) {
            vector_find_bounds(values, vector);
        }
        int64_t from = (int64_t)value->scale * vector->low,
                to = (int64_t)value->scale * vector->high;
        bounds = (Bounds){bounds.low + LESSER(from, to), bounds.high + GREATER(from, to)};
    }
    return bounds;
}

// Bounds on the value as a number of this type, of 4 or 8 bytes. False if the formula wraps round.
static inline bool value_bounds(const Values *values, const Value *value, ValueType type,
                                Bounds *bounds) {
    bool is_signed = type.class == CLASS_SIGNED;
    int64_t base = type.bytes == 8 ? (int64_t)value->base : (int32_t)value->base;
    if (value->flags & IS_WIDE || (uint64_t)base + BIT(60) >= BIT(61)) {
        return false;
    }
    Bounds spread = value->flags & VARIES ? value_spread(values, value) : (Bounds){0};
    base += type.bytes == 4 && !is_signed && base + spread.low < 0 ? (int64_t)BIT(32) : 0;
    *bounds = (Bounds){base + spread.low, base + spread.high};
    return type.bytes == 8 ? is_signed || bounds->low >= 0
           : is_signed     ? bounds->low >= INT32_MIN && bounds->high <= INT32_MAX
                           : bounds->low >= 0 && bounds->high <= UINT32_MAX;
}

Value value_extend_each(Values *values, const Value *value, ValueType type);

// Keeps the bytes of the type, and extends them to 64 bits.
__attribute__((always_inline)) static inline Value
value_extended(Values *values, const Value *value, ValueType type) {
    Value result = value_move(value);
    Bounds bounds;
    if (!(value->flags & VARIES)) {
        result.base = value_extend(value->base, type);
    } else if (type.bytes == 8 ||
               (type.bytes == 4 && type.class == CLASS_SIGNED && value_is_plain(value))) {
    } else if (type.bytes == 4 && value_bounds(values, value, type, &bounds)) {
        // The formula holds in 64 bits, with the base that makes it right in any one thread.
        uint64_t first = value_at(values, value, values->mask->first);
        result.base += value_extend(first, type) - first;
    } else {
        return value_extend_each(values, value, type);
    }
    return value_hold(&result);
}

// The same, of a value that may have unset bytes.
Value value_extended_partly(Values *values, const Value *value, ValueType type);

// `fresh` in the running threads, and `old` in the others.
Value value_blended(Values *values, const Value *old, const Value *fresh, bool is_wide);

// The bytes from `first_byte` on, and two values of `bytes` each side by side.
Value value_upper_part(Values *values, const Value *value, unsigned first_byte);
Value value_joined(Values *values, const Value *low, const Value *high, unsigned bytes);

// Sets the bits of the running threads in which a predicate holds, and returns how many there are.
uint32_t value_where(const Values *values, const Value *predicate, LaneMask *bits);

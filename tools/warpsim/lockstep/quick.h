// The shortcuts that shortcuts.c has marked. They serve formulas without a vector, and registers
// that no waiting thread needs. Each returns the edge to follow, or else NULL with nothing changed,
// and then the operation runs in its general form.
#pragma once

#include <stddef.h>
#include <string.h>

#include "warpsim/lockstep/formula.h"
#include "warpsim/lockstep/worker.h"

#define QUICK __attribute__((always_inline)) static inline

// A subscript's steps and factor stay below these, so that their products fit.
enum { SUBSCRIPT_STEP_BITS = 20, SUBSCRIPT_FACTOR_BITS = 11 };

// What stays the same along one path of one frame.
typedef struct {
    Worker *worker;
    Value *registers;
    const RegisterWord *kept;
    uint64_t steps; // Not yet in the worker's count.
} Walk;

// A value's three steps and its scale.
typedef uint32_t Factors __attribute__((vector_size(4 * sizeof(uint32_t))));

QUICK Factors quick_factors(const Value *value) {
    Factors factors;
    memcpy(&factors, (const char *)value + offsetof(Value, step), sizeof factors);
    return factors;
}

QUICK bool quick_has_any(Factors factors) {
    uint64_t halves[2];
    memcpy(halves, &factors, sizeof halves);
    return halves[0] | halves[1];
}

QUICK const Edge *quick_set(const Walk *walk, const Op *op, uint64_t base, Factors factors,
                            uint64_t flags) {
    Value *out = &walk->registers[op->out];
    if (__builtin_expect(walk->kept && registers_hold(walk->kept, op->out), false)) {
        return NULL;
    }
    if (__builtin_expect(out->vector != NULL, false)) {
        value_release(&walk->worker->values, out);
        out->vector = NULL;
    }
    out->base = base;
    memcpy((char *)out + offsetof(Value, step), &factors, sizeof factors);
    out->flags = flags;
    return op->edges;
}

QUICK const Edge *quick_branch(const Walk *walk, const Op *op, const Value *guard) {
    walk->worker->flags_used |= guard->flags;
    // As a branch, which the CPU predicts. As an index, all that follows would wait for it.
    if (__builtin_expect_with_probability((guard->base & 1) != op->relation, true, 0.99)) {
        return &op->edges[true];
    }
    return &op->edges[false];
}

QUICK const Edge *quick_multiply(const Walk *walk, const Op *op, const Value *a, const Value *b) {
    uint64_t flags = a->flags | b->flags;
    if (flags & HAS_VECTOR || a->flags & b->flags & HAS_STEPS) {
        return NULL;
    }
    int64_t product = (int64_t)(int32_t)a->base * (int32_t)b->base;
    if (op->kind == DO_RISKY && (flags & VARIES || product != (int32_t)product)) {
        arithmetic_check_risk(walk->worker, op);
    }
    Factors factors = {0};
    if (flags & HAS_STEPS) {
        factors = quick_factors(a) * (uint32_t)b->base + quick_factors(b) * (uint32_t)a->base;
        flags &= quick_has_any(factors) ? UINT64_MAX : IS_LOADED;
    }
    return quick_set(walk, op, a->base * b->base, factors, flags);
}

// The base with which a formula of 32 bits also holds in 64. False if it wraps round.
QUICK bool quick_widen(const Walk *walk, const Value *value, ValueType type, uint64_t *base) {
    Bounds bounds;
    if (!(value->flags & VARIES)) {
        *base = value_extend(value->base, type);
        return true;
    }
    if (value->flags & HAS_VECTOR || type.bytes != 4 ||
        !value_bounds(&walk->worker->values, value, type, &bounds)) {
        return false;
    }
    *base = (uint64_t)(bounds.low - value_spread(&walk->worker->values, value).low);
    return true;
}

QUICK const Edge *quick_subscript(Walk *walk, const Op *op, const Value *index) {
    const Op *scaling = op->edges->to, *sum = scaling->edges->to;
    const Value *pointer = &walk->registers[sum->in[0]];
    uint64_t by = walk->registers[scaling->in[1]].base, base;
    uint64_t factor = scaling->kind == DO_MULTIPLY ? by : BIT(by % 64);
    if (by >> (scaling->kind == DO_MULTIPLY ? 63 : 6) || (factor - 1) >> SUBSCRIPT_FACTOR_BITS ||
        pointer->flags & HAS_VECTOR || pointer->flags & index->flags & HAS_STEPS ||
        !quick_widen(walk, index, op->type, &base)) {
        return NULL;
    }
    Factors factors = quick_factors(pointer);
    if (index->flags & HAS_STEPS) {
        factors = quick_factors(index);
        if (quick_has_any((factors + (1U << SUBSCRIPT_STEP_BITS)) >> (SUBSCRIPT_STEP_BITS + 1))) {
            return NULL;
        }
        factors *= (uint32_t)factor;
    }
    const Edge *edge =
        quick_set(walk, sum, pointer->base + base * factor, factors, pointer->flags | index->flags);
    walk->steps += edge ? op->edges->steps + scaling->edges->steps : 0;
    return edge;
}

QUICK const Edge *quick_run(Walk *walk, const Op *op) {
    const Value *a = &walk->registers[op->in[0]], *b = &walk->registers[op->in[1]];
    Value outcome;
    uint64_t base;
    switch (op->shortcut) {
    case QUICK_NOTHING:
        return op->edges;
    case QUICK_BRANCH:
        return a->flags & VARIES ? NULL : quick_branch(walk, op, a);
    case QUICK_COPY:
        return a->flags & HAS_VECTOR ? NULL
                                     : quick_set(walk, op, a->base, quick_factors(a), a->flags);
    case QUICK_ADD:
        return (a->flags | b->flags) & HAS_VECTOR || a->flags & b->flags & HAS_STEPS
                   ? NULL
                   : quick_set(walk, op, a->base + b->base, quick_factors(a) + quick_factors(b),
                               a->flags | b->flags);
    case QUICK_MULTIPLY:
        return quick_multiply(walk, op, a, b);
    case QUICK_EXTEND:
        return quick_widen(walk, a, op->type, &base)
                   ? quick_set(walk, op, base, quick_factors(a), a->flags)
                   : NULL;
    case QUICK_SUBSCRIPT:
        return quick_subscript(walk, op, a);
    case QUICK_TEST:
        if (!formula_compare(&walk->worker->values, a, b, op->type, op->relation, &outcome)) {
            return NULL;
        }
        walk->steps += op->edges->steps;
        return quick_branch(walk, op->edges->to, &outcome);
    default:
        return NULL;
    }
}

// Arithmetic for a whole block. Each instruction is tried as a formula, then as a loop over 32-bit
// words, and otherwise goes to the interpreter's loop, a warp at a time.
#include <math.h>

#include "warpsim/lockstep/formula.h"
#include "warpsim/lockstep/worker.h"
#include "warpsim/observers/undefined.h"

static const ValueType SIGNED_WORD = {CLASS_SIGNED, 4};

static Value run_once(const Worker *worker, const Op *op) {
    const Instruction *instruction = op->instruction;
    const Lanes *inputs[ALU_MAX_INPUTS] = {0};
    for (unsigned i = 0; i < instruction->input_count; i++) {
        worker->values.scratch[i][0] = worker->frame->registers[op_input(op, i)].base;
        inputs[i] = (const Lanes *)worker->values.scratch[i];
    }
    Lanes out;
    instruction->alu.run(&out, inputs, &instruction->alu, 1);
    return value_uniform(out.lane[0]);
}

// What loops and conditions do to values that all the threads share.
static bool run_on_numbers(const Op *op, Kind kind, uint64_t a, uint64_t b, Value *result) {
    uint64_t kept = op->type.class == CLASS_PREDICATE ? 1 : UINT32_MAX;
    uint32_t x = (uint32_t)a, y = (uint32_t)b;
    bool are_positive = x <= INT32_MAX && y - 1 < INT32_MAX;
    switch (kind) {
    case DO_AND:
        *result = value_uniform(a & b & kept);
        return true;
    case DO_OR:
        *result = value_uniform((a | b) & kept);
        return true;
    case DO_XOR:
        *result = value_uniform((a ^ b) & kept);
        return true;
    case DO_NOT_PREDICATE:
        *result = value_uniform(~a & 1);
        return true;
    case DO_SHIFT_RIGHT:
        *result = value_uniform(x >> y % 32);
        return x <= INT32_MAX && y < 32;
    case DO_DIVIDE:
        *result = value_uniform(are_positive ? x / y : 0);
        return are_positive;
    case DO_REMAINDER:
        *result = value_uniform(are_positive ? x % y : 0);
        return are_positive;
    default:
        return false;
    }
}

VECTORISED static Value run_by_warps(Worker *worker, const Op *op) {
    const Instruction *instruction = op->instruction;
    const Mask *mask = worker->values.mask;
    const uint64_t *wides[ALU_MAX_INPUTS] = {0};
    for (unsigned i = 0; i < instruction->input_count; i++) {
        wides[i] = value_wides(&worker->values, &worker->frame->registers[op_input(op, i)], i);
    }
    Value result = value_new(&worker->values, op->is_wide);
    Lanes narrow = {0};
    for (size_t base = mask->start; base < mask->end; base += WARP_SIZE) {
        const Lanes *inputs[ALU_MAX_INPUTS] = {0};
        for (unsigned i = 0; i < instruction->input_count; i++) {
            inputs[i] = (const Lanes *)(wides[i] + base);
        }
        if (mask->bits[base / WARP_SIZE]) {
            instruction->alu.run(op->is_wide ? (Lanes *)(vector_wides(result.vector) + base)
                                             : &narrow,
                                 inputs, &instruction->alu, mask->bits[base / WARP_SIZE]);
        }
        for (size_t lane = 0; !op->is_wide && lane < WARP_SIZE; lane++) {
            result.vector->words[base + lane] = (uint32_t)narrow.lane[lane];
        }
    }
    return result;
}

// The operands of a product that is wider than they are.
static bool multiply_wide(Values *values, const Op *op, const Value *a, const Value *b,
                          Value *result) {
    Value x = value_extended(values, a, op->type), y = value_extended(values, b, op->type);
    bool is_formula = formula_multiply(&x, &y, true, result);
    value_release(values, &x);
    value_release(values, &y);
    return is_formula;
}

// Two pointers' worth of vectors, as in tile[i][j], still fit in one if their sum is small.
static bool add_offsets(Values *values, const Value *a, const Value *b, Value *result) {
    if ((a->flags | b->flags) & IS_WIDE) {
        return false;
    }
    Bounds x = value_spread(values, a), y = value_spread(values, b);
    if (LESSER(x.low, y.low) < INT32_MIN / 2 || GREATER(x.high, y.high) > INT32_MAX / 2) {
        return false;
    }
    Value first = *a, second = *b;
    first.base = second.base = 0;
    const uint32_t *p = value_words(values, &first, 0), *q = value_words(values, &second, 1);
    *result = value_new(values, false);
    result->base = a->base + b->base;
    uint32_t *out = result->vector->words;
    FOR_ALL_LANES (t, values->mask) {
        out[t] = p[t] + q[t];
    }
    return true;
}

// An index is often cut into a row and a column, and a whole block mostly lies in one row.
static bool divide_as_formula(const Values *values, const Op *op, Kind kind,
                              const Value *const in[], Value *result) {
    uint32_t second = (uint32_t)in[1]->base;
    int64_t divisor = kind == DO_SHIFT_RIGHT ? (int64_t)BIT(LESSER(second, 32U)) : second;
    Bounds bounds;
    if (in[1]->flags & VARIES || (in[0]->flags & VARIES) != HAS_STEPS || !divisor ||
        divisor > INT32_MAX || !value_bounds(values, in[0], op->type, &bounds) || bounds.low < 0) {
        return false;
    }
    uint32_t quotient = (uint32_t)bounds.low / (uint32_t)divisor;
    if (bounds.high >= (quotient + INT64_C(1)) * divisor) {
        return false;
    }
    *result = kind == DO_REMAINDER ? value_hold(in[0]) : value_uniform(quotient);
    result->base -= kind == DO_REMAINDER ? quotient * (uint64_t)divisor : 0;
    return true;
}

static bool run_as_formula(Values *values, const Op *op, Kind kind, const Value *const in[],
                           Value *result) {
    Value product;
    switch (kind) {
    case DO_ADD:
        return formula_add(in[0], in[1], 1, op->is_wide, result) ||
               (op->is_wide && add_offsets(values, in[0], in[1], result));
    case DO_SUBTRACT:
        return formula_add(in[0], in[1], -1, op->is_wide, result);
    case DO_MULTIPLY:
        return op->is_wide && op->type.bytes == 4
                   ? multiply_wide(values, op, in[0], in[1], result)
                   : formula_multiply(in[0], in[1], op->is_wide, result);
    case DO_MULTIPLY_ADD:
        if (formula_multiply(in[0], in[1], false, &product)) {
            bool is_formula = formula_add(&product, in[2], 1, false, result);
            value_release(values, &product);
            return is_formula;
        }
        return false;
    case DO_SHIFT_LEFT:
        return formula_shift(in[0], in[1], op->is_wide, result);
    case DO_DIVIDE:
    case DO_REMAINDER:
    case DO_SHIFT_RIGHT:
        return !op->is_wide && divide_as_formula(values, op, kind, in, result);
    case DO_COMPARE:
        return formula_compare(values, in[0], in[1], op->type, op->relation, result);
    case DO_SELECT:
        if (!(in[2]->flags & VARIES)) {
            *result = value_hold(in[in[2]->base & 1 ? 0 : 1]);
            return true;
        }
        return false;
    default:
        return false;
    }
}

#define EACH_WORD(expression)                                                                      \
    FOR_ALL_LANES (t, mask) {                                                                      \
        out[t] = (expression);                                                                     \
    }                                                                                              \
    break

#define EACH_OUTCOME(x, y)                                                                         \
    EACH_WORD((-((x) < (y)) & if_less) | (-((x) == (y)) & if_equal) |                              \
              (-((x) > (y)) & if_greater) | (-((x) != (x) || (y) != (y)) & if_unordered))

// Unlike the others, this needs an instruction that not every CPU with wide vectors has.
#ifdef HAS_CLONES
__attribute__((target_clones("fma", "default")))
#endif
static void
fuse(const Mask *mask, uint32_t *out, const uint32_t *a, const uint32_t *b, const uint32_t *c) {
    FOR_ALL_LANES (t, mask) {
        out[t] = f32_result(fmaf(as_f32(a[t]), as_f32(b[t]), as_f32(c[t])));
    }
}

// False if a result is not a number. Which NaN a GPU gives is for the interpreter's loop to say.
#ifdef HAS_CLONES
__attribute__((target_clones("fma", "default")))
#endif
static bool
fuse_wides(const Mask *mask, uint64_t *out, const uint64_t *a, const uint64_t *b,
           const uint64_t *c) {
    FOR_ALL_LANES (t, mask) {
        out[t] = f64_bits(fma(as_f64(a[t]), as_f64(b[t]), as_f64(c[t])));
    }
    // Only a NaN's magnitude carries into the sign.
    uint64_t carries = 0;
    FOR_ALL_LANES (t, mask) {
        carries |= (out[t] & INT64_MAX) + (BIT(52) - 1);
    }
    return !(carries >> 63);
}

static Value fuse_doubles(Worker *worker, const Op *op, const Value *const in[]) {
    Values *values = &worker->values;
    Value result = value_new(values, true);
    if (fuse_wides(values->mask, vector_wides(result.vector), value_wides(values, in[0], 0),
                   value_wides(values, in[1], 1), value_wides(values, in[2], 2))) {
        return result;
    }
    value_release(values, &result);
    return run_by_warps(worker, op);
}

// A double holds the quotient of two words closely enough to cut off.
VECTORISED static void divide_words(const Mask *mask, bool gives_rest, uint32_t *out,
                                    const uint32_t *a, uint32_t divisor) {
    FOR_ALL_LANES (t, mask) {
        uint32_t quotient = (uint32_t)(int32_t)((int32_t)(a[t] & INT32_MAX) / (double)divisor);
        out[t] = gives_rest ? a[t] - quotient * divisor : quotient;
    }
}

// `shift` is for the kinds that move bits by a count that all threads share.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table of loops.
VECTORISED static void run_on_words(const Mask *mask, const Op *op, Kind kind, unsigned shift,
                                    uint32_t *out, const uint32_t *const in[]) {
    const uint32_t *a = in[0], *b = in[1], *c = in[2];
    uint32_t if_less = !!(op->relation & IS_LESS), if_equal = !!(op->relation & IS_EQUAL);
    uint32_t if_greater = !!(op->relation & IS_GREATER),
             if_unordered = !!(op->relation & IS_UNORDERED);
    uint32_t sign = op->type.class == CLASS_SIGNED ? UINT32_C(1) << 31 : 0;
    uint32_t kept = op->type.class == CLASS_PREDICATE ? 1 : UINT32_MAX;
    switch (kind) {
    case DO_ADD:
        EACH_WORD(a[t] + b[t]);
    case DO_SUBTRACT:
        EACH_WORD(a[t] - b[t]);
    case DO_MULTIPLY:
        EACH_WORD(a[t] * b[t]);
    case DO_MULTIPLY_ADD:
        EACH_WORD(a[t] * b[t] + c[t]);
    case DO_DIVIDE:
    case DO_SHIFT_RIGHT:
        EACH_WORD(((a[t] ^ sign) >> shift) - (sign >> shift));
    case DO_REMAINDER:
        EACH_WORD(a[t] & ((UINT32_C(1) << shift) - 1));
    case DO_AND:
        EACH_WORD(a[t] & b[t] & kept);
    case DO_OR:
        EACH_WORD((a[t] | b[t]) & kept);
    case DO_XOR:
        EACH_WORD((a[t] ^ b[t]) & kept);
    case DO_NOT_PREDICATE:
        EACH_WORD(~a[t] & 1);
    case DO_MINIMUM:
        EACH_WORD((uint32_t)LESSER((int32_t)a[t], (int32_t)b[t]));
    case DO_MAXIMUM:
        EACH_WORD((uint32_t)GREATER((int32_t)a[t], (int32_t)b[t]));
    case DO_COMPARE:
        sign = op->type.bytes == 8 ? 0 : sign ^ UINT32_C(1) << 31;
        EACH_OUTCOME((int32_t)(a[t] ^ sign), (int32_t)(b[t] ^ sign));
    case DO_SELECT:
        EACH_WORD(b[t] ^ ((a[t] ^ b[t]) & -(c[t] & 1)));
    case DO_ADD_FLOATS:
        EACH_WORD(f32_result(as_f32(a[t]) + as_f32(b[t])));
    case DO_SUBTRACT_FLOATS:
        EACH_WORD(f32_result(as_f32(a[t]) - as_f32(b[t])));
    case DO_MULTIPLY_FLOATS:
        EACH_WORD(f32_result(as_f32(a[t]) * as_f32(b[t])));
    case DO_DIVIDE_FLOATS:
        EACH_WORD(f32_result(as_f32(a[t]) / as_f32(b[t])));
    case DO_COMPARE_FLOATS:
        EACH_OUTCOME(as_f32(a[t]), as_f32(b[t]));
    case DO_FLOAT_FROM_SIGNED:
        EACH_WORD(f32_result((float)(int32_t)a[t]));
    default:
        EACH_WORD(f32_result((float)a[t]));
    }
}

static bool is_small(const Values *values, const Value *value, ValueType type, int64_t least) {
    Bounds bounds;
    return value_bounds(values, value, type, &bounds) && bounds.low >= least &&
           bounds.high <= INT32_MAX;
}

static bool suits_words(const Values *values, const Op *op, Kind kind, const Value *const in[],
                        unsigned *shift) {
    uint32_t second = (uint32_t)in[1]->base;
    switch (kind) {
    case DO_ANY:
    case DO_SHIFT_LEFT:
        return false;
    case DO_SHIFT_RIGHT:
        *shift = second;
        return !(in[1]->flags & VARIES) && second < 32;
    case DO_DIVIDE:
    case DO_REMAINDER:
        *shift = (unsigned)__builtin_ctzll(second | BIT(32));
        return !(in[1]->flags & VARIES) && *shift < 31 && second == BIT(*shift) &&
               (op->type.class != CLASS_SIGNED || is_small(values, in[0], op->type, 0));
    case DO_COMPARE:
        return op->type.bytes == 4 || (is_small(values, in[0], op->type, INT32_MIN) &&
                                       is_small(values, in[1], op->type, INT32_MIN));
    default:
        return !op->is_wide;
    }
}

static bool divides_small_numbers(const Values *values, const Op *op, Kind kind,
                                  const Value *const in[]) {
    return (kind == DO_DIVIDE || kind == DO_REMAINDER) && !(in[1]->flags & VARIES) &&
           (int32_t)in[1]->base > 0 && is_small(values, in[0], op->type, 0);
}

void arithmetic_run(Worker *worker, const Op *op, Kind kind) {
    const Instruction *instruction = op->instruction;
    Values *values = &worker->values;
    const Value *in[ALU_MAX_INPUTS];
    uint64_t flags = 0;
    for (unsigned i = 0; i < ALU_MAX_INPUTS; i++) {
        in[i] = &worker->frame->registers[op_input(op, i)];
        flags |= in[i]->flags;
    }
    Value result = {0};
    unsigned shift = 0;
    if (run_as_formula(values, op, kind, in, &result) ||
        (!(flags & VARIES) && run_on_numbers(op, kind, in[0]->base, in[1]->base, &result))) {
        // It has its result.
    } else if (!(flags & VARIES)) {
        result = run_once(worker, op);
    } else if (kind == DO_FUSE_DOUBLES) {
        result = fuse_doubles(worker, op, in);
    } else if (suits_words(values, op, kind, in, &shift)) {
        const uint32_t *words[3] = {0};
        for (unsigned i = 0; i < (shift ? 1 : LESSER(instruction->input_count, 3)); i++) {
            words[i] = value_words(values, in[i], i);
        }
        result = value_new(values, false);
        if (kind == DO_FUSE_FLOATS) {
            fuse(values->mask, result.vector->words, words[0], words[1], words[2]);
        } else {
            run_on_words(values->mask, op, kind, shift, result.vector->words, words);
        }
    } else if (divides_small_numbers(values, op, kind, in)) {
        const uint32_t *words = value_words(values, in[0], 0);
        result = value_new(values, false);
        divide_words(values->mask, kind == DO_REMAINDER, result.vector->words, words,
                     (uint32_t)in[1]->base);
    } else {
        result = run_by_warps(worker, op);
    }
    result.flags |= flags & IS_LOADED;
    worker_set(worker, op->out, result, op->is_wide);
}

static bool fits_int(int64_t value) {
    return value == (int32_t)value;
}

static bool is_safe_between(const Instruction *instruction, Bounds a, Bounds b) {
    switch (instruction->risk) {
    case RISK_DIVISOR:
        return instruction->alu.result.bytes >= 4 && (b.low > 0 || b.high < 0);
    case RISK_SHIFT:
        return b.low >= 0 && b.high < 8 * (int64_t)instruction->alu.result.bytes;
    case RISK_INDEX_PRODUCT:
        return fits_int(GREATER(-a.low, a.high) * GREATER(-b.low, b.high));
    default:
        return fits_int(a.low + b.low) && fits_int(a.high + b.high);
    }
}

void arithmetic_check_risk(Worker *worker, const Op *op) {
    const Instruction *instruction = op->instruction;
    const Values *values = &worker->values;
    const Value *a = &worker->frame->registers[op->in[0]],
                *b = &worker->frame->registers[op->in[1]];
    bool needs_first = instruction->risk >= RISK_INDEX_PRODUCT;
    Bounds x = {0}, y;
    if ((!needs_first || value_bounds(values, a, SIGNED_WORD, &x)) &&
        value_bounds(values, b, SIGNED_WORD, &y) && is_safe_between(instruction, x, y)) {
        return;
    }
    const uint64_t *first = value_wides(values, a, 0), *second = value_wides(values, b, 1);
    FOR_EACH_THREAD (t, values->mask) {
        worker_require(worker, !undefined_may_be(instruction, first[t], second[t]));
    }
}

#include "warpsim/lockstep/value.h"

#include <string.h>

// It starts on a cache line, as the interpreter's loops expect of a warp's lanes.
static void *take_lanes(const Masks *masks, size_t lane_bytes) {
    char *memory = arena_take(masks->arena, 1, lane_bytes * WARP_SIZE * masks->warps + 64);
    return memory + (-(uintptr_t)memory & 63);
}

void values_start(Values *values, const uint32_t extent[3], Arena *arena) {
    *values = (Values){0};
    masks_start(&values->masks, extent, arena);
    values->mask = values->masks.full;
    for (unsigned i = 0; i < SCRATCHES; i++) {
        values->scratch[i] = take_lanes(&values->masks, sizeof(uint64_t));
    }
}

Vector *vector_make(Values *values, bool is_wide) {
    Vector *vector = arena_take(values->masks.arena, 1, sizeof *vector);
    vector->is_wide = is_wide;
    vector->words = take_lanes(&values->masks, is_wide ? sizeof(uint64_t) : sizeof(uint32_t));
    return vector;
}

VECTORISED void value_spell_out(const Values *values, const Value *value, uint32_t *words) {
    const Mask *mask = values->mask;
    uint32_t base = (uint32_t)value->base, scale = (uint32_t)value->scale;
    const uint32_t *own = value->vector ? value->vector->words : NULL;
    if (value->flags & IS_WIDE) {
        const uint64_t *wides = vector_wides(value->vector);
        FOR_ALL_LANES (t, mask) {
            words[t] = (uint32_t)wides[t];
        }
        return;
    }
    if (own) {
        FOR_ALL_LANES (t, mask) {
            words[t] = base + scale * own[t];
        }
    }
    bool has_begun = own;
    for (unsigned axis = 0; axis < 3; axis++) {
        const uint32_t *coordinates = values->masks.coordinates[axis];
        uint32_t step = (uint32_t)value->step[axis];
        if (step && has_begun) {
            FOR_ALL_LANES (t, mask) {
                words[t] += step * coordinates[t];
            }
        } else if (step) {
            has_begun = true;
            FOR_ALL_LANES (t, mask) {
                words[t] = base + step * coordinates[t];
            }
        }
    }
    if (!has_begun) {
        FOR_ALL_LANES (t, mask) {
            words[t] = base;
        }
    }
}

VECTORISED const uint64_t *value_wides(const Values *values, const Value *value, unsigned scratch) {
    if (value->flags & IS_WIDE) {
        return vector_wides(value->vector);
    }
    uint64_t *wides = values->scratch[scratch], base = value->base;
    FOR_ALL_LANES (t, values->mask) {
        wides[t] = base;
    }
    for (unsigned term = 0; term < 4; term++) {
        int32_t factor = term < 3 ? value->step[term] : value->scale;
        const uint32_t *words = term < 3        ? values->masks.coordinates[term]
                                : value->vector ? value->vector->words
                                                : NULL;
        if (factor && words) {
            FOR_ALL_LANES (t, values->mask) {
                wides[t] += (uint64_t)((int64_t)factor * (int32_t)words[t]);
            }
        }
    }
    return wides;
}

VECTORISED void vector_find_bounds(const Values *values, Vector *vector) {
    const Mask *mask = values->mask;
    const int32_t *words = (const int32_t *)vector->words;
    int32_t first = words[mask->first], low = first, high = first;
    for (size_t base = mask->start; base < mask->end; base += WARP_SIZE) {
        LaneMask bits = mask->bits[base / WARP_SIZE];
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
            int32_t word = first ^ ((first ^ words[base + lane]) & -(int32_t)(bits >> lane & 1));
            low = LESSER(low, word);
            high = GREATER(high, word);
        }
    }
    vector->low = low;
    vector->high = high;
    vector->bounded_for = mask->serial;
}

VECTORISED Value value_extend_each(Values *values, const Value *value, ValueType type) {
    const uint32_t *words = value_words(values, value, 0);
    Value result = value_new(values, type.bytes == 4 && type.class != CLASS_SIGNED);
    if (result.flags & IS_WIDE) {
        uint64_t *wides = vector_wides(result.vector);
        FOR_ALL_LANES (t, values->mask) {
            wides[t] = words[t];
        }
    } else {
        Extension extension = extension_of(type);
        uint32_t *out = result.vector->words, kept = (uint32_t)extension.mask,
                 sign = (uint32_t)extension.sign;
        FOR_ALL_LANES (t, values->mask) {
            out[t] = ((words[t] & kept) ^ sign) - sign;
        }
    }
    result.flags |= value->flags & IS_LOADED;
    return result;
}

// The bytes by which it is extended may depend on any of the others.
Value value_extended_partly(Values *values, const Value *value, ValueType type) {
    Value result = value_extended(values, value, type);
    uint64_t unset = value->flags & UNSET_BYTES;
    result.flags |= unset ? unset | (UNSET_BYTES << type.bytes & UNSET_BYTES) : 0;
    return result;
}

VECTORISED Value value_blended(Values *values, const Value *old, const Value *fresh, bool is_wide) {
    Mask *mask = values->mask;
    Value result = value_new(values, is_wide);
    result.flags |= (old->flags | fresh->flags) & (IS_LOADED | UNSET_BYTES);
    values->mask = values->masks.full;
    if (is_wide) {
        uint64_t *out = vector_wides(result.vector);
        memcpy(out, value_wides(values, old, 0), values->mask->end * sizeof *out);
        values->mask = mask;
        const uint64_t *wides = value_wides(values, fresh, 0);
        FOR_EACH_THREAD (t, mask) {
            out[t] = wides[t];
        }
        return result;
    }
    uint32_t *restrict out = result.vector->words;
    value_spell_out(values, old, out);
    values->mask = mask;
    const uint32_t *restrict words = value_words(values, fresh, 0);
    for (size_t base = mask->start; base < mask->end; base += WARP_SIZE) {
        LaneMask bits = mask->bits[base / WARP_SIZE];
        INDEPENDENT for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
            out[base + lane] ^= (out[base + lane] ^ words[base + lane]) & -(bits >> lane & 1);
        }
    }
    return result;
}

Value value_upper_part(Values *values, const Value *value, unsigned first_byte) {
    if (!(value->flags & VARIES)) {
        return (Value){value->base >> 8 * first_byte, .flags = value->flags};
    }
    const uint64_t *wides = value_wides(values, value, 0);
    Value result = value_new(values, false);
    uint32_t *out = result.vector->words;
    FOR_ALL_LANES (t, values->mask) {
        out[t] = (uint32_t)(wides[t] >> 8 * first_byte);
    }
    result.flags |= value->flags & IS_LOADED;
    return result;
}

Value value_joined(Values *values, const Value *low, const Value *high, unsigned bytes) {
    uint64_t flags = low->flags | high->flags, kept = low_bytes(bytes);
    if (!(flags & VARIES)) {
        return (Value){(low->base & kept) | (high->base & kept) << 8 * bytes, .flags = flags};
    }
    const uint32_t *lows = value_words(values, low, 0), *highs = value_words(values, high, 1);
    Value result = value_new(values, bytes == 4);
    FOR_ALL_LANES (t, values->mask) {
        uint64_t both = (lows[t] & kept) | (highs[t] & kept) << 8 * bytes;
        if (bytes == 4) {
            vector_wides(result.vector)[t] = both;
        } else {
            result.vector->words[t] = (uint32_t)both;
        }
    }
    result.flags |= flags & IS_LOADED;
    return result;
}

VECTORISED uint32_t value_where(const Values *values, const Value *predicate, LaneMask *bits) {
    const Mask *mask = values->mask;
    const uint32_t *words = value_words(values, predicate, 0);
    uint32_t count = 0;
    memset(bits, 0, MOST_WARPS * sizeof *bits);
    for (size_t base = mask->start; base < mask->end; base += WARP_SIZE) {
        LaneMask holds = 0;
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
            holds |= (words[base + lane] & 1) << lane;
        }
        bits[base / WARP_SIZE] = holds & mask->bits[base / WARP_SIZE];
        count += lane_count(bits[base / WARP_SIZE]);
    }
    return count;
}

// A filter works in integers, and its result is no more precise than a texel: a half for halves,
// and 16 bits for normalised integers. As in texels.c, the rules were fitted to an H100's results.
#include "warpsim/core/isa/channels.h"

#include <math.h>
#include <stdlib.h>

#include "warpsim/core/isa/types.h"

enum { SLICES = 2, SLICE_TAPS = MAX_TAPS / SLICES, EXPONENT_STEP = 4, HALF_PADDING = 13 };
enum { GUARD_BITS = 4, EXTRA_BITS = GUARD_BITS + WEIGHT_BITS };

// The integer that stands for 1.
static int64_t largest_integer(ValueType type) {
    return (int64_t)low_bits(8U * type.bytes - (type.class == CLASS_SIGNED));
}

static uint32_t normalised(int64_t value, ValueType type) {
    return f32_result(fmaxf((float)value / (float)largest_integer(type), -1));
}

// A NaN keeps its bits.
static uint32_t widened(uint32_t half) {
    double value = float_decode(half, TYPE_F16, false);
    return isnan(value) ? half >> 15 << 31 | 0x7f800000 | (half & 0x3ff) << HALF_PADDING
                        : f32_result((float)value);
}

bool channels_read_as_floats(const Texels *texels, const Sampler *sampler) {
    return texels->channel.class == CLASS_FLOAT || sampler->normalises_values;
}

uint32_t channel_read(const Texels *texels, const Sampler *sampler, uint32_t stored) {
    ValueType type = texels->channel;
    if (type.class == CLASS_FLOAT) {
        return type.bytes == 2 ? widened(stored) : stored;
    }
    int64_t value = (int64_t)value_extend(stored, type);
    return sampler->normalises_values ? normalised(value, type) : (uint32_t)value;
}

static uint32_t blend_integers(ValueType type, const Tap *taps, const uint32_t *stored,
                               unsigned count) {
    int64_t sum = 0;
    for (unsigned tap = 0; tap < count; tap++) {
        sum += taps[tap].weight * (int64_t)value_extend(stored[tap], type);
    }
    if (type.bytes == 1 && type.class == CLASS_SIGNED) {
        sum += (sum + (sum >> 12) * 16 + 64) >> 7; // Nearly a scaling by 32767 / (127 * 256).
    } else {
        sum = (sum * (type.bytes == 1 ? 257 : 1) + WHOLE_WEIGHT / 2) >> WEIGHT_BITS;
    }
    return normalised(sum, (ValueType){type.class, 2});
}

// The exponent field of a subnormal counts as 1. Such a float is zero, but such a half is not.
typedef struct {
    int64_t magnitude;
    int field;
    bool is_negative, is_finite;
} Number;

static inline Number split(uint32_t bits, TypeId type) {
    unsigned fraction_bits = TYPES[type].fraction_bits;
    uint32_t one = 1U << fraction_bits, top = (1U << TYPES[type].exponent_bits) - 1;
    uint32_t field = bits >> fraction_bits & top, fraction = bits & (one - 1);
    return (Number){field              ? one | fraction
                    : type == TYPE_F16 ? fraction
                                       : 0,
                    (int)(field + !field), bits & type_sign_bit(type), field != top};
}

// Times 2^places, rounded down.
static int64_t shifted(int64_t value, int places) {
    return places >= 0 ? value * ((int64_t)1 << places) : value >> (places > -63 ? -places : 63);
}

// The bits of a sum that has EXTRA_BITS more fraction than a number with this field. A tie goes
// away from zero.
static uint32_t rounded(int64_t magnitude, int field, TypeId type) {
    int fraction_bits = TYPES[type].fraction_bits;
    int dropped = 63 - __builtin_clzll((uint64_t)magnitude) - fraction_bits;
    dropped = field + dropped > EXTRA_BITS ? dropped : EXTRA_BITS + 1 - field;
    // The leading one, and any carry out of the fraction, add to the exponent field.
    int64_t units = (shifted(magnitude, 1 - dropped) + 1) / 2;
    uint32_t bits = (uint32_t)(shifted(field + dropped - EXTRA_BITS - 1, fraction_bits) + units);
    return type == TYPE_F32 && !(bits >> fraction_bits) ? 0 : bits;
}

// With an infinity or a NaN among the texels, precision does not matter.
static uint32_t plain_sum(TypeId type, const Tap *taps, const uint32_t *stored, unsigned count) {
    double sum = 0;
    for (unsigned tap = 0; tap < count; tap++) {
        sum += taps[tap].is_skipped ? 0 : float_decode(stored[tap], type, false);
    }
    return (uint32_t)float_encode(sum, type, ROUND_NEAREST);
}

// In each slice the texels are lined up with the largest, and cut off. So are the slices' sums,
// but only in steps of four places.
static uint32_t blend_floats(TypeId type, const Tap *taps, const uint32_t *stored, unsigned count) {
    Number numbers[MAX_TAPS];
    int largest[SLICES] = {1, 1};
    bool are_minus_zeros = true;
    for (unsigned tap = 0; tap < count; tap++) {
        Number number = numbers[tap] = split(taps[tap].is_skipped ? 0 : stored[tap], type);
        if (!number.is_finite) {
            return plain_sum(type, taps, stored, count);
        }
        int *own = &largest[tap / SLICE_TAPS];
        *own = taps[tap].weight && number.field > *own ? number.field : *own;
        are_minus_zeros &= (number.is_negative && !number.magnitude) || taps[tap].is_skipped;
    }
    int64_t sums[SLICES] = {0};
    for (unsigned tap = 0; tap < count; tap++) {
        int places = GUARD_BITS + numbers[tap].field - largest[tap / SLICE_TAPS];
        int64_t term =
            taps[tap].weight ? shifted(numbers[tap].magnitude, places) * taps[tap].weight : 0;
        sums[tap / SLICE_TAPS] += numbers[tap].is_negative ? -term : term;
    }
    int field = (largest[0] > largest[1] ? largest[0] : largest[1]) & -EXPONENT_STEP;
    int64_t sum = shifted(sums[0], largest[0] - field) + shifted(sums[1], largest[1] - field);
    uint32_t sign = sum < 0 || are_minus_zeros ? (uint32_t)type_sign_bit(type) : 0;
    return sign | (sum ? rounded(llabs(sum), field, type) : 0);
}

uint32_t channel_blend(const Texels *texels, const Tap *taps, const uint32_t *stored,
                       unsigned count) {
    ValueType type = texels->channel;
    if (type.class != CLASS_FLOAT) {
        return blend_integers(type, taps, stored, count);
    }
    return type.bytes == 2 ? widened(blend_floats(TYPE_F16, taps, stored, count))
                           : blend_floats(TYPE_F32, taps, stored, count);
}

uint32_t channel_gather(const Texels *texels, const Sampler *sampler, uint32_t stored) {
    return channels_read_as_floats(texels, sampler)
               ? channel_blend(texels, &(Tap){.weight = WHOLE_WEIGHT}, &stored, 1)
               : channel_read(texels, sampler, stored);
}

// For plain integers the bits are taken as they are, though the field is a float.
uint32_t channel_store_border(const Texels *texels, const Sampler *sampler, uint32_t given) {
    ValueType type = texels->channel;
    double value = as_f32(given);
    if (type.class == CLASS_FLOAT && type.bytes == 2) {
        return isnan(value) ? given >> 31 << 15 | 0x7e00 | (given >> HALF_PADDING & 0x3ff)
                            : (uint32_t)float_encode(value, TYPE_F16, ROUND_TO_ZERO);
    }
    if (sampler->normalises_values) {
        value = isnan(value) ? 0 : fmin(fmax(value, type.class == CLASS_SIGNED ? -1 : 0), 1);
        int bits = 8 * type.bytes - (type.class == CLASS_SIGNED);
        int64_t sixteenths = (int64_t)ldexp(fabs(value), bits + 4);
        int64_t size = (sixteenths - shifted(sixteenths, -bits) + 7) / 16;
        given = (uint32_t)(value < 0 ? -size : size);
    }
    return given & (uint32_t)low_bits(8U * type.bytes);
}

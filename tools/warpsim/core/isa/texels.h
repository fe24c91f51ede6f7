// The geometry of a texture fetch: which texels some coordinates mean, and with what weights.
#pragma once

#include "warpsim/core/isa/lanes.h"

enum { TEXEL_AXES = 3, MAX_CHANNELS = 4, MAX_TAPS = 8, CUBE_FACES = 6 };

// A place and a weight have 8 bits of fraction, and the weights of a fetch add up to exactly 1.
enum { WEIGHT_BITS = 8, WHOLE_WEIGHT = 1 << WEIGHT_BITS };

// How texels are arranged, and so how an instruction must address them.
typedef enum {
    LAYOUT_LINEAR, // Plain memory, with a whole number for a coordinate.
    LAYOUT_1D,
    LAYOUT_2D,
    LAYOUT_3D,
    LAYOUT_1D_LAYERED,
    LAYOUT_2D_LAYERED,
    LAYOUT_CUBEMAP,
    LAYOUT_CUBEMAP_LAYERED
} TexelLayout;

// A texture's or a surface's memory. Rows are `pitch` bytes apart, and slices follow each other.
typedef struct {
    TexelLayout layout;
    ValueType channel;
    unsigned channels;
    int64_t extents[TEXEL_AXES]; // Each is at least 1. The last counts slices, layers or faces.
    uint64_t address, pitch;
} Texels;

// In the order of cudaTextureAddressMode.
typedef enum { ADDRESS_WRAP, ADDRESS_CLAMP, ADDRESS_MIRROR, ADDRESS_BORDER } AddressMode;

typedef struct {
    AddressMode modes[TEXEL_AXES];
    bool filters, normalises_coordinates, normalises_values;
    uint32_t border[MAX_CHANNELS]; // The texel that lies outside, as it would be stored.
} Sampler;

// One of the texels that go into a fetch.
typedef struct {
    uint64_t address; // 0 for the border.
    unsigned weight;  // Out of WHOLE_WEIGHT.
    bool is_skipped;  // It has no share along some axis. A weight that only rounds to 0 is not.
} Tap;

// The axes along which a fetch is filtered. A layer or a face is chosen, and is not among them.
unsigned layout_rank(TexelLayout layout);

static inline unsigned texel_bytes(const Texels *texels) {
    return texels->channel.bytes * texels->channels;
}

static inline uint64_t texels_row(const Texels *texels, int64_t y, int64_t z) {
    return texels->address + (uint64_t)(z * texels->extents[1] + y) * texels->pitch;
}

// Fills in one tap, or with `filters` two for each axis, the first axis running fastest. Returns
// how many. A cubemap's coordinates are a direction, and its layers have six faces each.
unsigned texels_find_taps(const Texels *texels, const Sampler *sampler, bool filters,
                          const float coordinates[TEXEL_AXES], int64_t layer, Tap *taps);

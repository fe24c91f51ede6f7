// A GPU samples in fixed point, of which the programming guide gives only the outline. The rules
// here were fitted to an H100's results, and tests/probes/fetches.cu holds them to its bits.
#include "warpsim/core/isa/texels.h"

#include <math.h>

#include "warpsim/core/isa/types.h"

// No float beyond this has a fraction, and all up to it fit an int64_t in fixed point.
#define FARTHEST 0x1p24

unsigned layout_rank(TexelLayout layout) {
    switch (layout) {
    case LAYOUT_LINEAR:
    case LAYOUT_1D:
    case LAYOUT_1D_LAYERED:
        return 1;
    case LAYOUT_3D:
        return 3;
    default:
        return 2;
    }
}

static int64_t modulo(int64_t index, int64_t period) {
    return (index % period + period) % period;
}

// Brings an index into 0 to extent - 1. Returns -1 for the border.
static int64_t apply_mode(AddressMode mode, int64_t index, int64_t extent) {
    if (index >= 0 && index < extent) {
        return index;
    }
    switch (mode) {
    case ADDRESS_WRAP:
        return modulo(index, extent);
    case ADDRESS_MIRROR:
        index = modulo(index, 2 * extent);
        return index < extent ? index : 2 * extent - 1 - index;
    case ADDRESS_CLAMP:
        return index < 0 ? 0 : extent - 1;
    default:
        return -1;
    }
}

// The direction's largest part chooses the face, and the other two the place on it, from 0 to 1.
static int64_t project_on_cube(const float direction[TEXEL_AXES], float place[TEXEL_AXES]) {
    float x = direction[0], y = direction[1], z = direction[2];
    int axis = fabsf(x) > fabsf(y) && fabsf(x) > fabsf(z) ? 0 : fabsf(y) > fabsf(z) ? 1 : 2;
    float length = direction[axis] != 0 ? fabsf(direction[axis]) : 1;
    int face = 2 * axis + (direction[axis] < 0);
    const float across[CUBE_FACES] = {-z, z, x, x, x, -x},
                down[CUBE_FACES] = {-y, -y, z, -z, -y, -y};
    place[0] = (across[face] / length + 1) / 2;
    place[1] = (down[face] / length + 1) / 2;
    return face;
}

// The two texels on either side of a coordinate, and the share of the second.
typedef struct {
    int64_t indices[2];
    unsigned share;
} Neighbours;

// A normalised coordinate is cut to a fixed point, which is finer for a larger texture.
static double steps_in_one(const Texels *texels) {
    int64_t side =
        texels->extents[0] > texels->extents[1] ? texels->extents[0] : texels->extents[1];
    bool is_volume = texels->layout == LAYOUT_3D;
    side = is_volume && texels->extents[2] > side ? texels->extents[2] : side;
    return side <= 1 << 13 ? 0x1p21 : side <= 1 << (is_volume ? 14 : 16) ? 0x1p22 : 0x1p23;
}

// Texel i covers i to i + 1, so its value belongs to i + 0.5.
static Neighbours find_neighbours(double at, int64_t extent, AddressMode mode, bool filters) {
    int64_t place = filters ? (int64_t)floor(at * WHOLE_WEIGHT + 0.5) - WHOLE_WEIGHT / 2
                            : (int64_t)floor(at) * WHOLE_WEIGHT;
    int64_t first = place >> WEIGHT_BITS;
    bool is_clamped = mode == ADDRESS_CLAMP && (first < 0 || first >= extent - 1);
    return (Neighbours){{apply_mode(mode, first, extent), apply_mode(mode, first + 1, extent)},
                        is_clamped ? 0 : (unsigned)(place - first * WHOLE_WEIGHT)};
}

static unsigned part_of(unsigned weight, unsigned share) {
    return (weight * share + WHOLE_WEIGHT / 2) >> WEIGHT_BITS;
}

// The whole is split along z, then x, then y. One part is rounded, and the other has the rest.
static unsigned weight_of(const Neighbours axes[TEXEL_AXES], unsigned tap) {
    bool is_right = tap & 1, is_below = tap & 2;
    unsigned slice = tap & 4 ? axes[2].share : WHOLE_WEIGHT - axes[2].share;
    unsigned right = part_of(slice, axes[0].share), column = is_right ? right : slice - right;
    unsigned diagonal = part_of(column, is_right ? axes[1].share : WHOLE_WEIGHT - axes[1].share);
    return is_right == is_below ? diagonal : column - diagonal;
}

unsigned texels_find_taps(const Texels *texels, const Sampler *sampler, bool filters,
                          const float coordinates[TEXEL_AXES], int64_t layer, Tap *taps) {
    unsigned rank = layout_rank(texels->layout);
    float place[TEXEL_AXES] = {coordinates[0], rank > 1 ? coordinates[1] : 0, coordinates[2]};
    bool is_cube = texels->layout >= LAYOUT_CUBEMAP;
    layer = is_cube ? layer * CUBE_FACES + project_on_cube(coordinates, place) : layer;
    // tex1D is tex2D at y = 0, which a filter blends with the border above, if there is one.
    rank += texels->layout == LAYOUT_1D && sampler->modes[1] == ADDRESS_BORDER;
    double steps = steps_in_one(texels);
    Neighbours axes[TEXEL_AXES] = {[2] = {{layer}}};
    for (unsigned axis = 0; axis < rank; axis++) {
        int64_t extent = texels->extents[axis];
        bool is_number = isnormal(place[axis]) || isinf(place[axis]);
        double at = is_number ? fmin(fmax(place[axis], -FARTHEST), FARTHEST) : 0;
        at = sampler->normalises_coordinates ? floor(at * steps) / steps * (double)extent : at;
        axes[axis] = find_neighbours(at, extent, sampler->modes[axis], filters);
    }
    unsigned count = filters ? 1U << rank : 1;
    for (unsigned tap = 0; tap < count; tap++) {
        int64_t at[TEXEL_AXES];
        taps[tap].is_skipped = false;
        for (unsigned axis = 0; axis < TEXEL_AXES; axis++) {
            at[axis] = axes[axis].indices[tap >> axis & 1];
            taps[tap].is_skipped |= tap >> axis & 1 && !axes[axis].share;
        }
        bool is_border = at[0] < 0 || at[1] < 0 || at[2] < 0;
        taps[tap].weight = weight_of(axes, tap);
        taps[tap].address =
            is_border ? 0
                      : texels_row(texels, at[1], at[2]) + (uint64_t)at[0] * texel_bytes(texels);
    }
    return count;
}

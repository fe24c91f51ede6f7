// The bits of texture fetches, for every kind of texel, memory, filter and address mode.
#include <math.h>

#include "probe.h"

constexpr int FETCHES = 64;

enum Shape { ROW, PLANE, VOLUME, ROWS, PLANES, CUBE, CUBES, GATHERED, PITCHED, SHAPES };
const char *const SHAPE_NAMES[] = {"1D",      "2D",       "3D",     "1D layered", "2D layered",
                                   "cubemap", "cubemaps", "gather", "pitched"};

template <class Four>
__global__ void fetch(cudaTextureObject_t texture, int shape, const float4 *places, Four *out) {
    float4 p = places[threadIdx.x];
    out[threadIdx.x] = shape == ROW      ? tex1D<Four>(texture, p.x)
                       : shape == VOLUME ? tex3D<Four>(texture, p.x, p.y, p.z)
                       : shape == ROWS   ? tex1DLayered<Four>(texture, p.x, (int)p.w)
                       : shape == PLANES ? tex2DLayered<Four>(texture, p.x, p.y, (int)p.w)
                       : shape == CUBE   ? texCubemap<Four>(texture, p.x, p.y, p.z)
                       : shape == CUBES  ? texCubemapLayered<Four>(texture, p.x, p.y, p.z, (int)p.w)
                       : shape == GATHERED ? tex2Dgather<Four>(texture, p.x, p.y, 1)
                                           : tex2D<Four>(texture, p.x, p.y);
}

struct Format {
    const char *name;
    cudaChannelFormatKind kind;
    int bits;
    bool is_normalised;
};
const Format FORMATS[] = {{"floats", cudaChannelFormatKindFloat, 32},
                          {"halves", cudaChannelFormatKindFloat, 16},
                          {"unsigned bytes as floats", cudaChannelFormatKindUnsigned, 8, true},
                          {"signed bytes as floats", cudaChannelFormatKindSigned, 8, true},
                          {"unsigned shorts as floats", cudaChannelFormatKindUnsigned, 16, true},
                          {"signed shorts as floats", cudaChannelFormatKindSigned, 16, true},
                          {"signed shorts", cudaChannelFormatKindSigned, 16}};

static float fraction(Random &random) {
    return (float)(random.bits() >> 8) * 0x1p-24F;
}

// Half of them lie within a few bits of where a texel or a weight changes.
static float draw_coordinate(Random &random, int extent, bool is_normalised) {
    float at = (fraction(random) * 2 - 0.5F) * extent;
    int choice = random.between(0, 31), steps = choice % 2 ? 512 : 2;
    if (choice == 31) {
        return random.one_of({NAN, INFINITY, -INFINITY, -1e-40F, -1e-9F, 3e9F, -70000.3F});
    }
    at = choice < 16 ? rintf(at * steps) / steps : at;
    at = is_normalised ? at / extent : at;
    return at + at * 0x1p-23F * random.between(-2, 2);
}

static void try_texture(const Format &format, int shape, Random &random, Digest &digest) {
    bool is_cube = shape == CUBE || shape == CUBES, is_flat = shape == ROW || shape == ROWS;
    bool is_layered = shape == ROWS || shape == PLANES || shape == CUBES;
    bool gives_floats = format.is_normalised || format.kind == cudaChannelFormatKindFloat;
    int width = random.between(1, 7), height = is_cube ? width : is_flat ? 1 : random.between(1, 5);
    int layers = is_layered ? 2 : 1, depth = shape == VOLUME ? 3 : is_cube ? 6 * layers : layers;
    size_t pitch = 128;
    char kind = format.kind != cudaChannelFormatKindFloat ? 'i' : format.bits == 32 ? 'f' : 'h';
    Words texels(pitch / 4 * height * depth, random, C, kind);

    int channels = random.one_of({1, 2, 4, 4}), bits = format.bits;
    cudaChannelFormatDesc layout = {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                    channels > 2 ? bits : 0, format.kind};
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {texels, layout, (size_t)width, (size_t)height, pitch};
    cudaArray_t array = nullptr;
    if (shape != PITCHED) {
        unsigned flags = (is_layered ? cudaArrayLayered : 0) | (is_cube ? cudaArrayCubemap : 0) |
                         (shape == GATHERED ? cudaArrayTextureGather : 0);
        cudaExtent extent = make_cudaExtent(width, is_flat ? 0 : height, depth > 1 ? depth : 0);
        CHECK(cudaMalloc3DArray(&array, &layout, extent, flags));
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = make_cudaPitchedPtr(texels, pitch, width, height);
        copy.dstArray = array;
        copy.extent = make_cudaExtent(width, height, depth);
        copy.kind = cudaMemcpyDeviceToDevice;
        CHECK(cudaMemcpy3D(&copy));
        resource = {cudaResourceTypeArray};
        resource.res.array.array = array;
    }

    cudaTextureDesc sampling = {};
    for (cudaTextureAddressMode &mode : sampling.addressMode) {
        mode = (cudaTextureAddressMode)random.between(0, 3);
    }
    for (float &channel : sampling.borderColor) {
        channel = fraction(random) * 3 - 1.5F;
    }
    sampling.filterMode = (cudaTextureFilterMode)(gives_floats && random.between(0, 3));
    sampling.readMode = (cudaTextureReadMode)format.is_normalised;
    sampling.normalizedCoords = random.between(0, 1);
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

    // A GPU divides a direction approximately, so here it divides by a power of two.
    float places[FETCHES][4];
    for (float *place : places) {
        const int extents[] = {width, height, depth};
        for (int axis = 0; axis < 3; axis++) {
            place[axis] = is_cube
                              ? random.between(-64, 64) / 32.0F
                              : draw_coordinate(random, extents[axis], sampling.normalizedCoords);
        }
        if (is_cube) {
            int longest = random.between(0, 2);
            place[longest] = random.one_of({-2, 2});
        }
        place[3] = is_layered ? random.between(-1, 2) : 0;
    }
    Array<float4> on_device(FETCHES), out(FETCHES);
    CHECK(cudaMemcpy(on_device, places, sizeof places, cudaMemcpyHostToDevice));
    if (gives_floats) {
        fetch<<<1, FETCHES>>>(texture, shape, on_device, out.at);
    } else {
        fetch<<<1, FETCHES>>>(texture, shape, on_device, (int4 *)out.at);
    }
    digest.add_from_device(out, sizeof places);
    CHECK(cudaDestroyTextureObject(texture));
    CHECK(cudaFreeArray(array));
}

SCENARIO(fetches) {
    for (const Format &format : FORMATS) {
        for (int shape = 0; shape < SHAPES; shape++) {
            Digest digest;
            for (int round = 0; round < rounds(4); round++) {
                const int BLENDS[] = {SPREAD, SOME_NOT_FINITE, TINY, MOSTLY_ZERO, ANY_FINITE};
                Random random(((int)(&format - FORMATS) * SHAPES + shape) * 1000 + round,
                              BLENDS[(round + shape) % 5]);
                try_texture(format, shape, random, digest);
            }
            printf("%s, ", format.name);
            digest.print(SHAPE_NAMES[shape]);
        }
    }
}

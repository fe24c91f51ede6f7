// Right and wrong uses of textures and surfaces. Fetches are compared with the programming guide's
// formulas, worked out on the host.
#include "../scenario.h"

static int below(int limit) {
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (int)(state >> 16) % limit;
}

// A CUDA array that frees itself. Without `values`, nothing is written to it.
template <class T> struct Image {
    cudaArray_t array;
    Image(cudaExtent extent, const T *values, unsigned flags = 0,
          cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) {
        CHECK(cudaMalloc3DArray(&array, &format, extent, flags));
        cudaMemcpy3DParms copy = {};
        copy.extent = {extent.width, extent.height + !extent.height, extent.depth + !extent.depth};
        copy.srcPtr = {(void *)values, extent.width * sizeof(T), extent.width, copy.extent.height};
        copy.dstArray = array;
        copy.kind = cudaMemcpyHostToDevice;
        CHECK(values ? cudaMemcpy3D(&copy) : cudaSuccess);
    }
    Image(const Image &) = delete;
    ~Image() {
        cudaFreeArray(array);
    }
    operator cudaResourceDesc() const {
        cudaResourceDesc resource = {cudaResourceTypeArray};
        resource.res.array.array = array;
        return resource;
    }
};

template <class T> static cudaResourceDesc linear(T *start, int count) {
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {start, cudaCreateChannelDesc<T>(), count * sizeof(T)};
    return resource;
}

static cudaTextureObject_t make_texture(cudaResourceDesc resource, cudaTextureDesc sampling = {}) {
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

static cudaSurfaceObject_t make_surface(cudaResourceDesc resource) {
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    return surface;
}

template <class T, class Function> __global__ void call(T *out, Function function) {
    out[threadIdx.x] = function();
}

// What the first of some threads gets from a function.
template <class T, class Function> static T on_device(Function function, int threads = 1) {
    Array<T> out(threads);
    call<<<1, threads>>>(out.at, function);
    T first;
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    return first;
}
#define ON_DEVICE(T, ...) on_device<T>([=] __device__ { return __VA_ARGS__; })

constexpr float RAMP[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
constexpr cudaTextureDesc FILTERED = {{}, cudaFilterModeLinear};

// -- Fetches

struct Reference {
    const float *values;
    int extents[3], rank;
    cudaTextureDesc sampling;

    // It walks back one reflection or one period at a time.
    int bring_inside(int axis, int index) const {
        cudaTextureAddressMode mode = sampling.addressMode[axis];
        int extent = extents[axis];
        while (index < 0 || index >= extent) {
            if (mode == cudaAddressModeBorder) {
                return -1;
            }
            if (mode == cudaAddressModeClamp || !sampling.normalizedCoords) {
                return index < 0 ? 0 : extent - 1;
            }
            index = mode == cudaAddressModeWrap ? index + (index < 0 ? extent : -extent)
                                                : (index < 0 ? 0 : 2 * extent) - 1 - index;
        }
        return index;
    }

    double fetch(const float *place, int axis, int at) const {
        if (axis < 0) {
            return at < 0 ? sampling.borderColor[0] : values[at];
        }
        auto texel = [&](double index) {
            int inside = bring_inside(axis, (int)index);
            return fetch(place, axis - 1, at < 0 || inside < 0 ? -1 : at * extents[axis] + inside);
        };
        double x = sampling.normalizedCoords ? place[axis] * extents[axis] : place[axis];
        if (sampling.filterMode == cudaFilterModePoint) {
            return texel(floor(x));
        }
        double i = floor(x - 0.5), alpha = floor((x - 0.5 - i) * 256 + 0.5) / 256;
        return (1 - alpha) * texel(i) + alpha * texel(i + 1);
    }
};

__global__ void fetch_each(float *out, cudaTextureObject_t texture, const float *places, int rank,
                           bool is_layered, int layer) {
    float x = places[3 * threadIdx.x], y = places[3 * threadIdx.x + 1];
    if (is_layered) {
        out[threadIdx.x] = rank == 1 ? tex1DLayered<float>(texture, x, layer)
                                     : tex2DLayered<float>(texture, x, y, layer);
    } else if (rank < 3) {
        out[threadIdx.x] = rank == 1 ? tex1D<float>(texture, x) : tex2D<float>(texture, x, y);
    } else {
        tex3D(&out[threadIdx.x], texture, x, y, places[3 * threadIdx.x + 2]);
    }
}

// A GPU rounds each product of weights to 1/256, which the guide does not say. So these places are
// eighths of a texel, or with three axes quarters, and their products need no rounding.
SCENARIO(random_fetches_follow_the_guide) {
    constexpr int THREADS = 48, LAYERS = 3, MOST = 5;
    float values[MOST * MOST * MOST], places[3 * THREADS], found[THREADS];
    Array<float> out(THREADS), device_places(3 * THREADS);
    for (int trial = 0; trial < 120; trial++) {
        Reference reference = {values, {1, 1, 1}, 1 + trial % 3};
        bool is_layered = reference.rank < 3 && below(2);
        size_t sizes[3] = {0, 0, is_layered ? LAYERS : 0U};
        cudaTextureDesc &sampling = reference.sampling;
        sampling.filterMode = (cudaTextureFilterMode)below(2);
        sampling.normalizedCoords = below(3) > 0;
        sampling.borderColor[0] = 100;
        for (int axis = 0; axis < reference.rank; axis++) {
            sizes[axis] = reference.extents[axis] = 1 + below(MOST);
            sampling.addressMode[axis] = (cudaTextureAddressMode)below(4);
        }
        for (float &value : values) {
            value = below(50);
        }
        for (float &place : places) {
            int steps = reference.rank == 3 ? 4 : 8;
            place = (float)(below(5 * steps) - 2 * steps) / steps;
            place += sampling.normalizedCoords ? 0 : below(MOST);
        }
        int layer = is_layered ? below(LAYERS) : 0;
        Image<float> image({sizes[0], sizes[1], sizes[2]}, values,
                           is_layered ? cudaArrayLayered : 0);
        cudaTextureObject_t texture = make_texture(image, sampling);
        CHECK(cudaMemcpy(device_places, places, sizeof places, cudaMemcpyHostToDevice));
        fetch_each<<<1, THREADS>>>(out, texture, device_places, reference.rank, is_layered, layer);
        CHECK(cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost));
        for (int i = 0; i < THREADS; i++) {
            EXPECT(found[i] == (float)reference.fetch(places + 3 * i, reference.rank - 1, layer));
        }
        CHECK(cudaDestroyTextureObject(texture));
    }
}

SCENARIO(a_weight_has_eight_bits) {
    Image<float> image({2, 1}, RAMP);
    cudaTextureObject_t texture = make_texture(image, FILTERED);
    EXPECT(ON_DEVICE(float, tex1D<float>(texture, 0.8f)) == 77 / 256.0f);
}

SCENARIO(channels_are_widened_or_normalised) {
    const char4 bytes = {-128, -127, 127, 3};
    const ushort2 shorts = {65535, 0x3e00};
    Image<char4> of_bytes({1}, &bytes);
    Image<ushort2> of_shorts({1}, &shorts),
        of_halves({1}, &shorts, 0, cudaCreateChannelDescHalf2());
    cudaTextureDesc as_floats = {{}, cudaFilterModePoint, cudaReadModeNormalizedFloat};
    cudaTextureObject_t plain = make_texture(of_bytes), scaled = make_texture(of_bytes, as_floats);
    cudaTextureObject_t wide = make_texture(of_shorts, as_floats), half = make_texture(of_halves);
    int4 whole = ON_DEVICE(int4, tex1D<int4>(plain, 0));
    EXPECT(whole.x == -128 && whole.w == 3 && ON_DEVICE(char4, tex1D<char4>(plain, 0)).y == -127);
    float4 unit = ON_DEVICE(float4, tex1D<float4>(scaled, 0));
    EXPECT(unit.x == -1 && unit.y == -1 && unit.z == 1 && unit.w == 3 / 127.0f);
    EXPECT(ON_DEVICE(float2, tex1D<float2>(wide, 0)).x == 1);
    EXPECT(ON_DEVICE(float2, tex1D<float2>(half, 0)).y == 1.5f);
}

SCENARIO(pitched_memory_is_read_without_its_padding) {
    float *rows;
    size_t pitch;
    CHECK(cudaMallocPitch(&rows, &pitch, 3 * sizeof(float), 4));
    CHECK(cudaMemcpy2D(rows, pitch, RAMP, 12, 12, 4, cudaMemcpyHostToDevice));
    cudaResourceDesc resource = {cudaResourceTypePitch2D}, asked;
    resource.res.pitch2D = {rows, cudaCreateChannelDesc<float>(), 3, 4, pitch};
    cudaTextureObject_t texture = make_texture(resource, FILTERED);
    EXPECT(ON_DEVICE(float, tex2D<float>(texture, 7, 2)) == (5 + 8) / 2.0f);
    CHECK(cudaGetTextureObjectResourceDesc(&asked, texture));
    EXPECT(asked.res.pitch2D.pitchInBytes == pitch);
    CHECK(cudaFree(rows));
}

SCENARIO(a_gather_goes_round_four_texels) {
    Image<float2> image({3, 2}, (const float2 *)RAMP, cudaArrayTextureGather);
    cudaTextureObject_t texture = make_texture(image);
    float4 four = ON_DEVICE(float4, tex2Dgather<float4>(texture, 1.5f, 0.5f, 1));
    EXPECT(four.x == 9 && four.y == 11 && four.z == 5 && four.w == 3);
}

// Each direction points into the upper half of a face's first column.
SCENARIO(a_direction_chooses_a_cubes_face) {
    const float3 directions[] = {{2, 1, 1},   {-2, 1, -1}, {-1, 2, -1},
                                 {-1, -2, 1}, {-1, 1, 2},  {1, 1, -2}};
    int numbers[48];
    for (int i = 0; i < 48; i++) {
        numbers[i] = i;
    }
    Image<int> one({2, 2, 6}, numbers, cudaArrayCubemap);
    Image<int> two({2, 2, 12}, numbers, cudaArrayCubemap | cudaArrayLayered);
    cudaTextureObject_t cube = make_texture(one), cubes = make_texture(two);
    for (int face = 0; face < 6; face++) {
        float3 to = directions[face];
        EXPECT(ON_DEVICE(int, texCubemap<int>(cube, to.x, to.y, to.z) +
                                  100 * texCubemapLayered<int>(cubes, to.x, to.y, to.z, 1)) ==
               4 * face + 100 * (24 + 4 * face));
    }
}

__global__ void fetch_from_either(int *out, cudaTextureObject_t even, cudaTextureObject_t odd) {
    out[threadIdx.x] = tex1Dfetch<int>(threadIdx.x % 2 ? odd : even, threadIdx.x);
}

SCENARIO(lanes_may_name_different_textures) {
    Array<int> low(32, 0, 1), high(32, 100, 1), out(32);
    fetch_from_either<<<1, 32>>>(out, make_texture(linear(low.at, 32)),
                                 make_texture(linear(high.at, 32)));
    EXPECT(out.get(30) == 30 && out.get(31) == 131);
}

SCENARIO(copies_reach_parts_of_arrays) {
    Image<float> first({4, 3}, RAMP), second({4, 3}, nullptr);
    Stream stream;
    float found[6];
    CHECK(cudaMemcpy2DArrayToArray(second.array, 0, 0, first.array, 0, 0, 16, 3));
    CHECK(cudaMemcpy2DToArrayAsync(second.array, 4, 1, RAMP, 12, 8, 2, cudaMemcpyHostToDevice,
                                   stream));
    CHECK(cudaMemcpy2DFromArray(found, 12, second.array, 4, 1, 12, 2, cudaMemcpyDeviceToHost));
    EXPECT(found[0] == 0 && found[1] == 1 && found[2] == 7 && found[3] == 3 && found[5] == 11);
    CHECK(cudaMemcpyFromArray(found, first.array, 12, 0, sizeof found, cudaMemcpyDeviceToHost));
    EXPECT(found[0] == 3 && found[5] == 8);
    cudaExtent extent;
    CHECK(cudaArrayGetInfo(nullptr, &extent, nullptr, first.array));
    EXPECT(extent.width == 4 && extent.height == 3 && extent.depth == 0);
}

// -- Surfaces

constexpr unsigned WRITABLE = cudaArraySurfaceLoadStore;

__global__ void double_in_place(cudaSurfaceObject_t surface) {
    int x = threadIdx.x * sizeof(float), y = threadIdx.y, z = threadIdx.z;
    surf3Dwrite(2 * surf3Dread<float>(surface, x, y, z), surface, x, y, z);
}

SCENARIO(a_texture_sees_what_an_earlier_launch_wrote) {
    Image<float> image({3, 2, 2}, RAMP, WRITABLE);
    cudaTextureObject_t texture = make_texture(image);
    double_in_place<<<1, dim3(3, 2, 2)>>>(make_surface(image));
    EXPECT(ON_DEVICE(float, tex3D<float>(texture, 2, 0, 1)) == 16);
}

SCENARIO(a_surface_has_boundary_modes_and_any_size_of_access) {
    Image<float> image({4, 1, 3}, RAMP, WRITABLE | cudaArrayLayered);
    cudaSurfaceObject_t s = make_surface(image);
    EXPECT(ON_DEVICE(float, surf2DLayeredread<float>(s, 40, -1, 1, cudaBoundaryModeClamp)) == 7);
    EXPECT(ON_DEVICE(float, surf2DLayeredread<float>(s, 16, 0, 1, cudaBoundaryModeZero)) == 0);
    ON_DEVICE(int, (surf2DLayeredwrite(float2{20, 21}, s, 16, 0, 1, cudaBoundaryModeZero),
                    surf2DLayeredwrite((char)0x42, s, 7, 0, 2), 0));
    float4 row = ON_DEVICE(float4, surf2DLayeredread<float4>(s, 0, 0, 2));
    EXPECT(row.x == 8 && row.y == 36 && row.w == 11);
    EXPECT(ON_DEVICE(unsigned char, surf2DLayeredread<unsigned char>(s, 7, 0, 2)) == 0x42);
}

// -- Mistakes in kernels

// says: fetches texel 4, and there are 4
SCENARIO(a_fetch_is_past_linear_memory) {
    Array<int> numbers(8, 1);
    cudaTextureObject_t texture = make_texture(linear(numbers.at, 4));
    EXPECT(ON_DEVICE(int, tex1Dfetch<int>(texture, 4)) == 0); // <- warning: out-of-bounds
}

SCENARIO(a_texture_is_larger_than_its_allocation) {
    Array<int> numbers(4, 1);
    cudaTextureObject_t texture = make_texture(linear(numbers.at, 8));
    ON_DEVICE(int, tex1Dfetch<int>(texture, 4)); // <- out-of-bounds
}

// says: fetches layer 3, and there are 3
SCENARIO(a_layer_does_not_exist) {
    Image<float> image({4, 0, 3}, RAMP, cudaArrayLayered);
    cudaTextureObject_t texture = make_texture(image);
    EXPECT(ON_DEVICE(float, tex1DLayered<float>(texture, 1, 3)) == 9); // <- warning: out-of-bounds
}

// says: fetches floats from a texture that gives integers
SCENARIO(a_fetch_has_the_wrong_type) {
    Array<int> numbers(4, 1);
    cudaTextureObject_t texture = make_texture(linear(numbers.at, 4));
    ON_DEVICE(float, tex1Dfetch<float>(texture, 0)); // <- warning: api-misuse
}

// says: tex1D cannot address linear memory
SCENARIO(a_fetch_has_the_wrong_function) {
    Array<int> numbers(4, 1);
    cudaTextureObject_t texture = make_texture(linear(numbers.at, 4));
    ON_DEVICE(int, tex1D<int>(texture, 0)); // <- api-misuse
}

// says: something that is not a texture object
SCENARIO(a_surface_is_taken_for_a_texture) {
    Image<float> image({4}, RAMP, WRITABLE);
    cudaSurfaceObject_t surface = make_surface(image);
    ON_DEVICE(float, tex1D<float>(surface, 0)); // <- api-misuse
}

// says: texture object that was destroyed on
SCENARIO(a_texture_has_been_destroyed) {
    Image<float> image({4}, RAMP);
    cudaTextureObject_t texture = make_texture(image);
    CHECK(cudaDestroyTextureObject(texture));
    ON_DEVICE(float, tex1D<float>(texture, 0)); // <- use-after-free
}

SCENARIO(an_array_has_been_freed) {
    cudaTextureObject_t texture = make_texture(Image<float>({4}, RAMP));
    ON_DEVICE(float, tex1D<float>(texture, 0)); // <- use-after-free
}

// says: array[2]
SCENARIO(a_blend_takes_in_an_unwritten_texel) {
    Image<float> image({4}, nullptr);
    CHECK(cudaMemcpy2DToArray(image.array, 0, 0, RAMP, 0, 8, 1, cudaMemcpyHostToDevice));
    cudaTextureObject_t texture = make_texture(image, FILTERED);
    EXPECT(ON_DEVICE(float, 2 * tex1D<float>(texture, 1.5f)) == 2);
    ON_DEVICE(float, 2 * tex1D<float>(texture, 1.75f)); // <- uninitialised
}

// says: this texture fetch reads what the same launch has written
SCENARIO(a_launch_fetches_its_own_write) {
    Array<int> numbers(4, 1);
    int *first = numbers;
    cudaTextureObject_t texture = make_texture(linear(first, 4));
    ON_DEVICE(int, (*first = 2, tex1Dfetch<int>(texture, 0))); // <- api-misuse
}

// says: this surface read reads
SCENARIO(a_launch_reads_its_own_write_to_a_surface) {
    Image<float> image({4}, RAMP, WRITABLE);
    cudaSurfaceObject_t s = make_surface(image);
    ON_DEVICE(float, (surf1Dwrite(1.0f, s, 0), surf1Dread<float>(s, 0))); // <- warning: api-misuse
}

SCENARIO(a_fetch_does_not_wait_for_a_copy) {
    Image<float> image({4}, RAMP);
    Array<float> update(4, 1);
    Stream stream(cudaStreamNonBlocking);
    cudaTextureObject_t texture = make_texture(image);
    CHECK(cudaDeviceSynchronize());
    CHECK(
        cudaMemcpy2DToArrayAsync(image.array, 0, 0, update, 16, 16, 1, cudaMemcpyDefault, stream));
    ON_DEVICE(float, tex1D<float>(texture, 0)); // <- race
}

__global__ void write_one_texel(cudaSurfaceObject_t surface, int x, int y) {
    surf2Dwrite((float)threadIdx.x, surface, x, y); // <- race
}

SCENARIO(two_threads_write_one_texel) {
    Image<float> image({4, 3}, nullptr, WRITABLE);
    write_one_texel<<<1, 2>>>(make_surface(image), 4, 2);
}

// says: x counts bytes
SCENARIO(a_surfaces_x_counts_texels) {
    Image<float> image({4, 3}, RAMP, WRITABLE);
    cudaSurfaceObject_t surface = make_surface(image);
    ON_DEVICE(float, surf2Dread<float>(surface, 1, 0)); // <- misaligned
}

// says: uses byte 16 of row 0
SCENARIO(a_surface_access_is_outside) {
    Image<float> image({4, 3}, RAMP, WRITABLE);
    cudaSurfaceObject_t surface = make_surface(image);
    ON_DEVICE(float, surf2Dread<float>(surface, 16, 0)); // <- out-of-bounds
}

// -- Mistakes on the host

SCENARIO(bad_descriptions_get_their_errors) {
    Array<int> numbers(256, 1);
    Image<int> image({4}, nullptr);
    cudaArray_t array;
    cudaTextureObject_t made;
    auto allocate = [&](cudaChannelFormatDesc format, cudaExtent extent, unsigned flags) {
        return cudaMalloc3DArray(&array, &format, extent, flags);
    };
    auto create = [&](cudaResourceDesc resource, cudaTextureDesc sampling) {
        return cudaCreateTextureObject(&made, &resource, &sampling, nullptr);
    };
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    EXPECT(allocate(cudaCreateChannelDesc<float3>(), {4}, 0) == cudaErrorInvalidChannelDescriptor);
    EXPECT(allocate(cudaCreateChannelDesc<double>(), {4}, 0) == cudaErrorInvalidChannelDescriptor);
    EXPECT(allocate(format, {4, 0, 4}, 0) == cudaErrorInvalidValue);
    EXPECT(allocate(format, {4, (size_t)-4}, 0) == cudaErrorInvalidValue);
    EXPECT(allocate(format, {4, 2, 6}, cudaArrayCubemap) == cudaErrorInvalidValue);
    EXPECT(allocate(format, {16384, 16384, 16384}, 0) == cudaErrorMemoryAllocation);
    EXPECT(create(image, FILTERED) == cudaErrorInvalidFilterSetting);
    EXPECT(create(image, {{}, {}, cudaReadModeNormalizedFloat}) == cudaErrorInvalidNormSetting);
    EXPECT(create(linear(numbers + 1, 4), {}) == cudaErrorInvalidValue);
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {numbers, format, 5, 2, 20};
    EXPECT(create(resource, {}) == cudaErrorInvalidValue);
    resource = image;
    EXPECT(cudaCreateSurfaceObject(&made, &resource) == cudaErrorInvalidValue);
    EXPECT(cudaDestroyTextureObject(7) == cudaErrorInvalidValue);
}

// says: 16 x 4 x 1 bytes from (0, 0, 0) do not fit in the destination, which has 16 x 3 x 1
SCENARIO(a_copy_does_not_fit_its_array) {
    Image<float> image({4, 3}, nullptr);
    float rows[16] = {};
    cudaMemcpy2DToArray(image.array, 0, 0, rows, 16, 16, 4, cudaMemcpyDefault); // <- api-misuse
}

// says: cudaFreeArray
SCENARIO(an_array_is_never_freed) {
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    CHECK(cudaMallocArray(&array, &format, 4)); // <- leak
}

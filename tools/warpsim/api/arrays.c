#include "warpsim/api/arrays.h"

#include <inttypes.h>

#include "warpsim/api/allocations.h"
#include "warpsim/api/arguments.h"
#include "warpsim/api/capture.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/handles.h"
#include "warpsim/api/streams.h"

// The most texels along each axis, as device.def reports them.
static const uint64_t LIMITS[][TEXEL_AXES] = {
    [LAYOUT_1D] = {131072, 0, 0},
    [LAYOUT_2D] = {131072, 65536, 0},
    [LAYOUT_3D] = {16384, 16384, 16384},
    [LAYOUT_1D_LAYERED] = {32768, 0, 2048},
    [LAYOUT_2D_LAYERED] = {32768, 32768, 2048},
    [LAYOUT_CUBEMAP] = {32768, 32768, CUBE_FACES},
    [LAYOUT_CUBEMAP_LAYERED] = {32768, 32768, 2046},
};
static const uint64_t DEEP_3D_LIMITS[TEXEL_AXES] = {8192, 8192, 32768};
enum { SMALLER_LIMIT = 32768 };

cudaError_t array_take_format(Device *device, struct cudaChannelFormatDesc format, Texels *texels) {
    static const uint8_t CLASSES[] = {CLASS_SIGNED, CLASS_UNSIGNED, CLASS_FLOAT};
    unsigned kind = format.f;
    if (kind > cudaChannelFormatKindNone &&
        kind <= cudaChannelFormatKindUnsignedNormalized1010102) {
        return call_refuse(device, "compressed, planar and normalised channel formats");
    }
    int bits = format.x;
    unsigned channels = format.z ? 4 : format.y ? 2 : 1;
    bool is_regular = format.y == (channels > 1 ? bits : 0) && format.w == format.z &&
                      format.z == (channels > 2 ? bits : 0);
    bool has_type = kind < COUNT_OF(CLASSES) &&
                    (bits == 32 || bits == 16 || (bits == 8 && kind != cudaChannelFormatKindFloat));
    if (!is_regular || !has_type) {
        return call_fail(
            device, cudaErrorInvalidChannelDescriptor,
            "A texel has 1, 2 or 4 equal channels: integers of 8, 16 or 32 bits, halves "
            "or floats. Store a float3 as a float4, and a double as an int2.",
            "no texel has its format, with channels of %d, %d, %d and %d bits", format.x, format.y,
            format.z, format.w);
    }
    texels->channel = (ValueType){CLASSES[kind], (uint8_t)(bits / 8)};
    texels->channels = channels;
    return cudaSuccess;
}

static TexelLayout layout_of(struct cudaExtent extent, unsigned flags) {
    if (flags & cudaArrayCubemap) {
        return flags & cudaArrayLayered ? LAYOUT_CUBEMAP_LAYERED : LAYOUT_CUBEMAP;
    }
    if (flags & cudaArrayLayered) {
        return extent.height ? LAYOUT_2D_LAYERED : LAYOUT_1D_LAYERED;
    }
    return extent.depth ? LAYOUT_3D : extent.height ? LAYOUT_2D : LAYOUT_1D;
}

// A size is 0 just where its limit is.
static bool fits(struct cudaExtent extent, const uint64_t limits[TEXEL_AXES]) {
    const uint64_t sizes[TEXEL_AXES] = {extent.width, extent.height, extent.depth};
    bool does_fit = true;
    for (int axis = 0; axis < TEXEL_AXES; axis++) {
        does_fit &= sizes[axis] <= limits[axis] && (sizes[axis] || !limits[axis]);
    }
    return does_fit;
}

static cudaError_t take_extent(Device *device, CudaArray *array) {
    struct cudaExtent extent = array->extent;
    Texels *texels = &array->texels;
    const uint64_t *limits = LIMITS[texels->layout = layout_of(extent, array->flags)];
    if (!fits(extent, limits) && !(texels->layout == LAYOUT_3D && fits(extent, DEEP_3D_LIMITS))) {
        return call_fail(device, cudaErrorInvalidValue, "An array's sizes count texels, not bytes.",
                         "its extent is %zu x %zu x %zu, and such an array has from 1 texel to "
                         "%" PRIu64 " x %" PRIu64 " x %" PRIu64,
                         extent.width, extent.height, extent.depth, limits[0], limits[1],
                         limits[2]);
    }
    if (texels->layout >= LAYOUT_CUBEMAP &&
        (extent.width != extent.height || extent.depth % CUBE_FACES)) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "a cubemap has six square faces");
    }
    if (array->flags & cudaArrayTextureGather && texels->layout != LAYOUT_2D) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "cudaArrayTextureGather is only for a 2D array");
    }
    bool is_small_kind = array->flags & cudaArrayTextureGather ||
                         (array->flags & cudaArraySurfaceLoadStore && texels->layout == LAYOUT_1D);
    if (is_small_kind && GREATER(extent.width, extent.height) > SMALLER_LIMIT) {
        return call_fail(
            device, cudaErrorInvalidValue, NULL,
            "a side of a 1D surface, or of an array to gather from, has at most %d texels",
            SMALLER_LIMIT);
    }
    texels->extents[0] = (int64_t)extent.width;
    texels->extents[1] = (int64_t)GREATER(extent.height, 1);
    texels->extents[2] = (int64_t)GREATER(extent.depth, 1);
    texels->pitch = extent.width * texel_bytes(texels);
    return cudaSuccess;
}

cudaError_t array_allocate(Device *device, uint64_t result, CudaArray array) {
    Machine *machine = &device->machine;
    if (array.flags & (cudaArraySparse | cudaArrayDeferredMapping)) {
        return call_refuse(device, "an array that has no memory of its own");
    }
    TRY(argument_check_flags(device, array.flags,
                             cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                                 cudaArrayTextureGather | cudaArrayColorAttachment));
    TRY(argument_store_word(device, result, 0));
    TRY(array_take_format(device, array.format, &array.texels));
    TRY(take_extent(device, &array));
    TRY(capture_check_unsafe_call(device));
    uint64_t bytes = texels_row(&array.texels, 0, array.texels.extents[2]);
    array.object = memory_allocate(&machine->memory, device->current, OBJECT_DEVICE, bytes);
    if (!array.object) {
        return call_fail_for_room(device, bytes);
    }
    array.object->allocated_at = device->site;
    array.object->is_array = true;
    array.texels.address = array.object->address;
    return handle_give(device, result, HANDLE_ARRAY,
                       arena_copy(&machine->words, &array, 1, sizeof array));
}

cudaError_t call_allocate_array(Device *device, const uint64_t *argument) {
    CudaArray array = {.extent = make_cudaExtent(argument[2], argument[3], argument[4]),
                       .flags = (unsigned)argument[5]};
    TRY(argument_load(device, argument[1], &array.format, sizeof array.format));
    return array_allocate(device, argument[0], array);
}

cudaError_t call_release_array(Device *device, const uint64_t *argument) {
    if (!argument[0]) {
        return cudaSuccess;
    }
    const CudaArray *array = handle_find(device, argument[0], HANDLE_ARRAY);
    if (!array) {
        return cudaErrorInvalidResourceHandle;
    }
    TRY(capture_check_unsafe_call(device));
    TRY(host_wait_for_queued(device, device_set(array->object->device)));
    allocation_release(device, array->object);
    handle_destroy(device, argument[0]);
    return cudaSuccess;
}

// An answer whose address is null is left out.
cudaError_t call_array_facts(Device *device, const uint64_t *argument) {
    const CudaArray *array = handle_find(device, argument[0], HANDLE_ARRAY);
    if (!array) {
        return cudaErrorInvalidResourceHandle;
    }
    const void *facts[] = {&array->format, &array->extent, &array->flags};
    const size_t sizes[] = {sizeof array->format, sizeof array->extent, sizeof array->flags};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        TRY(argument[1 + i] ? argument_store(device, argument[1 + i], facts[i], sizes[i])
                            : cudaSuccess);
    }
    return cudaSuccess;
}

// One side of a copy. `texels` is NULL if it is a pointer.
typedef struct {
    const char *role;
    cudaArray_t handle;
    struct cudaPitchedPtr *pointer;
    struct cudaPos *at;
    const Texels *texels;
} Side;

static cudaError_t find_side(Device *device, Side *side) {
    if (side->handle && side->pointer->ptr) {
        return call_fail(device, cudaErrorInvalidValue, "Set the whole struct to zero first.",
                         "its %s is both an array and a pointer", side->role);
    }
    const CudaArray *array =
        side->handle ? handle_find(device, (uintptr_t)side->handle, HANDLE_ARRAY) : NULL;
    side->texels = array ? &array->texels : NULL;
    return side->handle && !array ? cudaErrorInvalidResourceHandle : cudaSuccess;
}

static bool lies_within(uint64_t start, uint64_t count, uint64_t room) {
    return start <= room && count <= room - start;
}

static cudaError_t place_side(Device *device, const Side *side, struct cudaExtent extent,
                              CopyUnit unit) {
    const Texels *texels = side->texels;
    struct cudaPos at = *side->at;
    uint64_t scale = unit == COPY_IN_TEXELS ? texel_bytes(texels) : 1;
    uint64_t row = texels->pitch / scale, rows = (uint64_t)texels->extents[1];
    bool is_flat = unit == COPY_THROUGH_ROWS;
    bool does_fit =
        is_flat
            ? at.x < row && at.y < rows && lies_within(at.y * row + at.x, extent.width, rows * row)
            : lies_within(at.x, extent.width, row) && lies_within(at.y, extent.height, rows) &&
                  lies_within(at.z, extent.depth, (uint64_t)texels->extents[2]);
    if (!does_fit && extent.width && extent.height && extent.depth) {
        return call_fail(
            device, cudaErrorInvalidValue,
            unit == COPY_IN_TEXELS
                ? "With an array, the extent and the array's position count texels."
                : "The width and the offset in a row count bytes, and the others rows.",
            "%zu x %zu x %zu %s from (%zu, %zu, %zu) do not fit in the %s, which has "
            "%" PRIu64 " x %" PRIu64 " x %" PRId64,
            extent.width, extent.height, extent.depth, unit == COPY_IN_TEXELS ? "texels" : "bytes",
            at.x, at.y, at.z, side->role, row, rows, texels->extents[2]);
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is the simulated device's.
    *side->pointer = make_cudaPitchedPtr((void *)texels->address, texels->pitch, row, rows);
    *side->at =
        is_flat ? make_cudaPos(at.y * row + at.x, 0, 0) : make_cudaPos(at.x * scale, at.y, at.z);
    return cudaSuccess;
}

// cudaMemcpy3D knows that an array is on the device, whatever the direction says.
static cudaError_t settle_direction(Device *device, enum cudaMemcpyKind *kind, CopyUnit unit,
                                    bool is_source) {
    unsigned on_device = is_source ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    if ((unsigned)*kind >= cudaMemcpyDefault || *kind & on_device) {
        return cudaSuccess;
    }
    *kind |= on_device;
    return unit == COPY_IN_TEXELS
               ? cudaSuccess
               : call_fail(device, cudaErrorInvalidMemcpyDirection, NULL,
                           "its direction has the %s on the host, and an array is on the device",
                           is_source ? "source" : "destination");
}

cudaError_t array_resolve_copy(Device *device, struct cudaMemcpy3DParms *copy, CopyUnit unit) {
    Side sides[] = {{"destination", copy->dstArray, &copy->dstPtr, &copy->dstPos},
                    {"source", copy->srcArray, &copy->srcPtr, &copy->srcPos}};
    uint64_t scale = 0;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        TRY(find_side(device, &sides[i]));
        if (!sides[i].texels) {
            continue;
        }
        TRY(place_side(device, &sides[i], copy->extent, unit));
        uint64_t own_scale = unit == COPY_IN_TEXELS ? texel_bytes(sides[i].texels) : 1;
        if (scale && scale != own_scale) {
            return call_fail(device, cudaErrorInvalidValue, NULL,
                             "its two arrays have texels of different sizes");
        }
        scale = own_scale;
        TRY(settle_direction(device, &copy->kind, unit, i));
    }
    copy->extent.width *= scale ? scale : 1;
    // A single row needs no pitch, and programs pass 0.
    for (size_t i = 0; scale && copy->extent.height == 1 && copy->extent.depth == 1 && i < 2; i++) {
        if (!sides[i].at->y && !sides[i].at->z) {
            sides[i].pointer->pitch = GREATER(sides[i].pointer->pitch, copy->extent.width);
        }
    }
    return cudaSuccess;
}

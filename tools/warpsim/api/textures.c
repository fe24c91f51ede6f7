#include "warpsim/api/textures.h"

#include <inttypes.h>
#include <string.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/arrays.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/handles.h"
#include "warpsim/api/host.h"
#include "warpsim/api/regions.h"
#include "warpsim/core/isa/channels.h"
#include "warpsim/core/machine/textures.h"

// As device.def reports them.
enum {
    ROW_ALIGNMENT = 32,
    MAX_PITCHED_WIDTH = 131072,
    MAX_PITCHED_HEIGHT = 65000,
    MAX_PITCH = 2097120
};

// The core's part, and the descriptions that the program can ask to have back.
typedef struct {
    Texture texture;
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
} Described;

static cudaError_t take_array(Device *device, Described *made) {
    const CudaArray *array =
        handle_find(device, (uintptr_t)made->resource.res.array.array, HANDLE_ARRAY);
    if (!array) {
        return cudaErrorInvalidResourceHandle;
    }
    if (made->texture.is_surface && !(array->flags & cudaArraySurfaceLoadStore)) {
        return call_fail(device, cudaErrorInvalidValue,
                         "CUDA's documentation demands it, though an H100 does not.",
                         "its array was allocated without the flag cudaArraySurfaceLoadStore");
    }
    made->texture.texels = array->texels;
    return cudaSuccess;
}

// Whether the texels fit their allocation is seen when one is fetched.
static cudaError_t take_pointer(Device *device, const void *pointer, Texels *texels) {
    texels->address = (uintptr_t)pointer;
    const Object *object = region_object(device, texels->address);
    if (!object || object->freed) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "devPtr is %s",
                         object ? "in memory that has been freed" : "not a device pointer");
    }
    if (texels->address % PITCH_ALIGNMENT) {
        return call_fail(device, cudaErrorInvalidValue,
                         "Start the texture where the allocation starts, and add to the index.",
                         "devPtr is not a multiple of textureAlignment, which is %d",
                         (int)PITCH_ALIGNMENT);
    }
    return cudaSuccess;
}

// An H100 takes more than its attribute says: up to 2^30 texels, in up to 4 GiB.
static uint64_t most_linear_texels(const Device *device, const Texels *texels) {
    return device->machine.settings.capability >= 90
               ? LESSER(BIT(30), BIT(32) / texel_bytes(texels))
               : BIT(28);
}

static cudaError_t take_linear(Device *device, const struct cudaResourceDesc *resource,
                               Texels *texels) {
    TRY(array_take_format(device, resource->res.linear.desc, texels));
    uint64_t count = resource->res.linear.sizeInBytes / texel_bytes(texels);
    uint64_t most = most_linear_texels(device, texels);
    if (count > most) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "it has %" PRIu64 " texels, and the most is %" PRIu64, count, most);
    }
    texels->layout = LAYOUT_LINEAR;
    texels->extents[0] = (int64_t)count;
    texels->extents[1] = texels->extents[2] = 1;
    return take_pointer(device, resource->res.linear.devPtr, texels);
}

static cudaError_t take_pitched(Device *device, const struct cudaResourceDesc *resource,
                                Texels *texels) {
    size_t width = resource->res.pitch2D.width, height = resource->res.pitch2D.height;
    size_t pitch = resource->res.pitch2D.pitchInBytes;
    TRY(array_take_format(device, resource->res.pitch2D.desc, texels));
    if (!width || width > MAX_PITCHED_WIDTH || !height || height > MAX_PITCHED_HEIGHT) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "it has %zu x %zu texels, and may have from 1 to %d x %d", width, height,
                         MAX_PITCHED_WIDTH, MAX_PITCHED_HEIGHT);
    }
    if (pitch % ROW_ALIGNMENT || pitch < width * texel_bytes(texels) || pitch > MAX_PITCH) {
        return call_fail(device, cudaErrorInvalidValue,
                         "cudaMallocPitch gives a pitch that suits. The width counts texels.",
                         "pitchInBytes is %zu, and must be a multiple of %d from %zu to %d", pitch,
                         ROW_ALIGNMENT, width * texel_bytes(texels), MAX_PITCH);
    }
    texels->layout = LAYOUT_2D;
    texels->extents[0] = (int64_t)width;
    texels->extents[1] = (int64_t)height;
    texels->extents[2] = 1;
    texels->pitch = pitch;
    return take_pointer(device, resource->res.pitch2D.devPtr, texels);
}

static cudaError_t take_resource(Device *device, Described *made) {
    const struct cudaResourceDesc *resource = &made->resource;
    TRY(argument_check_choice(device, resource->resType, cudaResourceTypePitch2D));
    if (resource->resType == cudaResourceTypeArray) {
        return take_array(device, made);
    }
    if (made->texture.is_surface) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "a surface must be a CUDA array");
    }
    if (resource->resType == cudaResourceTypeMipmappedArray) {
        return call_refuse(device, "mipmaps");
    }
    return (resource->resType == cudaResourceTypeLinear ? take_linear : take_pitched)(
        device, resource, &made->texture.texels);
}

// Linear memory has no address modes, filter or border.
static cudaError_t take_addressing(Device *device, const struct cudaTextureDesc *asked,
                                   TexelLayout layout, Sampler *sampler) {
    sampler->filters = asked->filterMode == cudaFilterModeLinear;
    sampler->normalises_coordinates = asked->normalizedCoords || layout >= LAYOUT_CUBEMAP;
    memcpy(sampler->border, asked->borderColor, sizeof sampler->border);
    for (int axis = 0; axis < TEXEL_AXES; axis++) {
        TRY(argument_check_choice(device, asked->addressMode[axis], cudaAddressModeBorder));
        AddressMode mode = (AddressMode)asked->addressMode[axis];
        bool needs_period = mode == ADDRESS_WRAP || mode == ADDRESS_MIRROR;
        sampler->modes[axis] =
            asked->seamlessCubemap || (needs_period && !sampler->normalises_coordinates)
                ? ADDRESS_CLAMP
                : mode;
    }
    return asked->seamlessCubemap && sampler->filters
               ? call_refuse(device, "filtering across a cubemap's edges")
               : cudaSuccess;
}

static cudaError_t take_sampling(Device *device, Described *made) {
    const struct cudaTextureDesc *asked = &made->sampling;
    const Texels *texels = &made->texture.texels;
    Sampler *sampler = &made->texture.sampler;
    TRY(argument_check_choice(device, asked->readMode, cudaReadModeNormalizedFloat));
    TRY(argument_check_choice(device, asked->filterMode, cudaFilterModeLinear));
    TRY(texels->layout == LAYOUT_LINEAR ? cudaSuccess
                                        : take_addressing(device, asked, texels->layout, sampler));
    sampler->normalises_values = asked->readMode == cudaReadModeNormalizedFloat;
    bool has_floats = texels->channel.class == CLASS_FLOAT;
    bool can_normalise = !has_floats && texels->channel.bytes < 4;
    if (asked->filterMode == cudaFilterModeLinear && !has_floats &&
        !(sampler->normalises_values && can_normalise)) {
        return call_fail(device, cudaErrorInvalidFilterSetting,
                         "Use cudaFilterModePoint, or cudaReadModeNormalizedFloat.",
                         "only a texture that gives floats can be filtered");
    }
    if (sampler->normalises_values && !can_normalise) {
        return call_fail(device, cudaErrorInvalidNormSetting, NULL,
                         "cudaReadModeNormalizedFloat is only for integers of 8 or 16 bits");
    }
    for (int i = 0; i < MAX_CHANNELS; i++) {
        sampler->border[i] = channel_store_border(texels, sampler, sampler->border[i]);
    }
    return asked->sRGB ? call_refuse(device, "sRGB textures") : cudaSuccess;
}

cudaError_t texture_create(Device *device, uint64_t result, const struct cudaResourceDesc *resource,
                           const struct cudaTextureDesc *sampling) {
    Machine *machine = &device->machine;
    Described made = {{.is_surface = !sampling, .created_at = device->site}, *resource};
    TRY(take_resource(device, &made));
    if (sampling) {
        made.sampling = *sampling;
        TRY(take_sampling(device, &made));
    }
    return argument_store_word(
        device, result, textures_add(machine, arena_copy(&machine->words, &made, 1, sizeof made)));
}

cudaError_t call_create_texture(Device *device, const uint64_t *argument) {
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
    if (argument[4]) {
        return call_refuse(device, "a texture with a resource view");
    }
    TRY(argument_load(device, argument[2], &resource, sizeof resource));
    TRY(argument[0] ? cudaSuccess : argument_load(device, argument[3], &sampling, sizeof sampling));
    return texture_create(device, argument[1], &resource, argument[0] ? NULL : &sampling);
}

// The first two arguments say which. NULL after failing the call with cudaErrorInvalidValue.
static Described *find_object(Device *device, const uint64_t *argument) {
    Machine *machine = &device->machine;
    Texture *texture = textures_find(machine, argument[1], argument[0]);
    const char *noun = texture_noun(argument[0]);
    if (!texture) {
        call_fail(device, cudaErrorInvalidValue, NULL, "the %s was never created", noun);
    } else if (texture->destroyed_at) {
        call_fail(device, cudaErrorInvalidValue, NULL, "the %s was destroyed on %s", noun,
                  describe_place(machine, describe_call_site(machine, texture->destroyed_at),
                                 host_place(device, device->site)));
    }
    return texture && !texture->destroyed_at ? (Described *)texture : NULL;
}

cudaError_t call_destroy_texture(Device *device, const uint64_t *argument) {
    Described *found = argument[1] ? find_object(device, argument) : NULL;
    if (found) {
        found->texture.destroyed_at = device->site;
    }
    return found || !argument[1] ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t call_texture_fact(Device *device, const uint64_t *argument) {
    const Described *found = find_object(device, argument);
    if (!found) {
        return cudaErrorInvalidValue;
    }
    return argument[3]
               ? argument_store(device, argument[2], &found->sampling, sizeof found->sampling)
               : argument_store(device, argument[2], &found->resource, sizeof found->resource);
}

cudaError_t call_linear_texture_limit(Device *device, const uint64_t *argument) {
    struct cudaChannelFormatDesc format;
    TRY(devices_check_number(device, argument[2]));
    TRY(argument_load(device, argument[1], &format, sizeof format));
    Texels texels = {0};
    TRY(array_take_format(device, format, &texels));
    return argument_store_word(device, argument[0], most_linear_texels(device, &texels));
}

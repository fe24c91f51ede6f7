// The driver's arrays, textures and surfaces, and its copies of rows, which may name arrays. Each
// description is rewritten as the runtime's, and then checked as that is.
#include <string.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/arrays.h"
#include "warpsim/api/copies.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/handles.h"
#include "warpsim/api/textures.h"
#include "warpsim/include/cuda.h"

static const struct {
    CUarray_format format;
    enum cudaChannelFormatKind kind;
    int bits;
} FORMATS[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

static void *as_pointer(CUdeviceptr address) {
    return (void *)address; // NOLINT(performance-no-int-to-ptr): it is the simulated device's.
}

static cudaError_t take_format(Device *device, CUarray_format format, unsigned channels,
                               struct cudaChannelFormatDesc *taken) {
    if (channels != 1 && channels != 2 && channels != 4) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "it has %u channels, and a texel has 1, 2 or 4", channels);
    }
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (FORMATS[i].format == format) {
            int bits = FORMATS[i].bits, second = channels > 1 ? bits : 0,
                rest = channels > 2 ? bits : 0;
            *taken = (struct cudaChannelFormatDesc){bits, second, rest, rest, FORMATS[i].kind};
            return cudaSuccess;
        }
    }
    return call_fail(device, cudaErrorInvalidValue, NULL, "its format is no CU_AD_FORMAT");
}

// The arguments are the result, the description, and whether that has three dimensions.
cudaError_t call_create_driver_array(Device *device, const uint64_t *argument) {
    CUDA_ARRAY3D_DESCRIPTOR asked;
    if (argument[2]) {
        TRY(argument_load(device, argument[1], &asked, sizeof asked));
    } else {
        CUDA_ARRAY_DESCRIPTOR flat;
        TRY(argument_load(device, argument[1], &flat, sizeof flat));
        asked =
            (CUDA_ARRAY3D_DESCRIPTOR){flat.Width, flat.Height, 0, flat.Format, flat.NumChannels};
    }
    CudaArray array = {.extent = make_cudaExtent(asked.Width, asked.Height, asked.Depth),
                       .flags = asked.Flags};
    TRY(take_format(device, asked.Format, asked.NumChannels, &array.format));
    return array_allocate(device, argument[0], array);
}

// Unlike the runtime, the driver refuses null.
cudaError_t call_release_driver_array(Device *device, const uint64_t *argument) {
    return handle_find(device, argument[0], HANDLE_ARRAY) ? call_release_array(device, argument)
                                                          : cudaErrorInvalidResourceHandle;
}

// The arguments are the description, the array, and whether the former has three dimensions.
cudaError_t call_describe_driver_array(Device *device, const uint64_t *argument) {
    const CudaArray *array = handle_find(device, argument[1], HANDLE_ARRAY);
    if (!array) {
        return cudaErrorInvalidResourceHandle;
    }
    CUDA_ARRAY_DESCRIPTOR flat = {array->extent.width, array->extent.height,
                                  .NumChannels = array->texels.channels};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (FORMATS[i].kind == array->format.f && FORMATS[i].bits == array->format.x) {
            flat.Format = FORMATS[i].format;
        }
    }
    CUDA_ARRAY3D_DESCRIPTOR deep = {flat.Width,  flat.Height,      array->extent.depth,
                                    flat.Format, flat.NumChannels, array->flags};
    return argument[2] ? argument_store(device, argument[0], &deep, sizeof deep)
                       : argument_store(device, argument[0], &flat, sizeof flat);
}

// Also gives the format of its texels.
static cudaError_t take_resource(Device *device, uint64_t address, struct cudaResourceDesc *taken,
                                 struct cudaChannelFormatDesc *format) {
    CUDA_RESOURCE_DESC asked;
    TRY(argument_load(device, address, &asked, sizeof asked));
    taken->resType = (enum cudaResourceType)asked.resType;
    TRY(argument_check_flags(device, asked.flags, 0));
    if (asked.resType == CU_RESOURCE_TYPE_ARRAY) {
        if (!asked.res.array.hArray) {
            return call_fail(device, cudaErrorInvalidValue, NULL, "its array is null");
        }
        const CudaArray *array =
            handle_find(device, (uintptr_t)asked.res.array.hArray, HANDLE_ARRAY);
        if (!array) {
            return cudaErrorInvalidResourceHandle;
        }
        taken->res.array.array = (cudaArray_t)asked.res.array.hArray;
        *format = array->format;
    } else if (asked.resType == CU_RESOURCE_TYPE_LINEAR) {
        TRY(take_format(device, asked.res.linear.format, asked.res.linear.numChannels, format));
        taken->res.linear.devPtr = as_pointer(asked.res.linear.devPtr);
        taken->res.linear.desc = *format;
        taken->res.linear.sizeInBytes = asked.res.linear.sizeInBytes;
    } else if (asked.resType == CU_RESOURCE_TYPE_PITCH2D) {
        TRY(take_format(device, asked.res.pitch2D.format, asked.res.pitch2D.numChannels, format));
        taken->res.pitch2D.devPtr = as_pointer(asked.res.pitch2D.devPtr);
        taken->res.pitch2D.desc = *format;
        taken->res.pitch2D.width = asked.res.pitch2D.width;
        taken->res.pitch2D.height = asked.res.pitch2D.height;
        taken->res.pitch2D.pitchInBytes = asked.res.pitch2D.pitchInBytes;
    }
    return cudaSuccess;
}

// Unlike the runtime, the driver reads integers of 8 and 16 bits as fractions unless told not to.
static cudaError_t take_sampling(Device *device, uint64_t address,
                                 struct cudaChannelFormatDesc format,
                                 struct cudaTextureDesc *taken) {
    CUDA_TEXTURE_DESC asked;
    TRY(argument_load(device, address, &asked, sizeof asked));
    TRY(argument_check_flags(device, asked.flags,
                             CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES |
                                 CU_TRSF_SRGB | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION |
                                 CU_TRSF_SEAMLESS_CUBEMAP));
    bool gives_fractions = format.f != cudaChannelFormatKindFloat && format.x < 32 &&
                           !(asked.flags & CU_TRSF_READ_AS_INTEGER);
    *taken = (struct cudaTextureDesc){
        .filterMode = (enum cudaTextureFilterMode)asked.filterMode,
        .readMode = gives_fractions ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .sRGB = (asked.flags & CU_TRSF_SRGB) != 0,
        .normalizedCoords = (asked.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
        .seamlessCubemap = (asked.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0};
    memcpy(taken->addressMode, asked.addressMode, sizeof asked.addressMode);
    memcpy(taken->borderColor, asked.borderColor, sizeof asked.borderColor);
    return cudaSuccess;
}

// The arguments are those of call_create_texture.
cudaError_t call_create_driver_texture(Device *device, const uint64_t *argument) {
    struct cudaResourceDesc resource = {0};
    struct cudaChannelFormatDesc format = {0};
    struct cudaTextureDesc sampling = {0};
    if (argument[4]) {
        return call_refuse(device, "a texture with a resource view");
    }
    TRY(take_resource(device, argument[2], &resource, &format));
    TRY(argument[0] ? cudaSuccess : take_sampling(device, argument[3], format, &sampling));
    // Linear memory is never filtered, and the driver does not mind being asked to.
    if (resource.resType == cudaResourceTypeLinear && sampling.filterMode == cudaFilterModeLinear) {
        sampling.filterMode = cudaFilterModePoint;
    }
    return texture_create(device, argument[1], &resource, argument[0] ? NULL : &sampling);
}

// One side of a copy. Only the member that its type names is looked at.
static struct cudaPitchedPtr take_pointer(CUmemorytype type, const void *host, CUdeviceptr address,
                                          size_t pitch, size_t rows) {
    void *pointer = type == CU_MEMORYTYPE_ARRAY  ? NULL
                    : type == CU_MEMORYTYPE_HOST ? (void *)host
                                                 : as_pointer(address);
    return make_cudaPitchedPtr(pointer, pitch, pitch, rows);
}

static cudaError_t submit_copy(Device *device, const CUDA_MEMCPY3D *asked, uint64_t stream,
                               bool is_async) {
    CUmemorytype from = asked->srcMemoryType, to = asked->dstMemoryType;
    TRY(argument_check_choice(device, from - 1U, CU_MEMORYTYPE_UNIFIED - 1));
    TRY(argument_check_choice(device, to - 1U, CU_MEMORYTYPE_UNIFIED - 1));
    unsigned direction = (from != CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : 0) |
                         (to != CU_MEMORYTYPE_HOST ? cudaMemcpyHostToDevice : 0);
    size_t width = asked->WidthInBytes;
    struct cudaMemcpy3DParms copy = {
        .srcArray = from == CU_MEMORYTYPE_ARRAY ? (cudaArray_t)asked->srcArray : NULL,
        .srcPos = make_cudaPos(asked->srcXInBytes, asked->srcY, asked->srcZ),
        .srcPtr = take_pointer(from, asked->srcHost, asked->srcDevice,
                               asked->srcPitch ? asked->srcPitch : asked->srcXInBytes + width,
                               asked->srcHeight ? asked->srcHeight : asked->srcY + asked->Height),
        .dstArray = to == CU_MEMORYTYPE_ARRAY ? (cudaArray_t)asked->dstArray : NULL,
        .dstPos = make_cudaPos(asked->dstXInBytes, asked->dstY, asked->dstZ),
        .dstPtr = take_pointer(to, asked->dstHost, asked->dstDevice,
                               asked->dstPitch ? asked->dstPitch : asked->dstXInBytes + width,
                               asked->dstHeight ? asked->dstHeight : asked->dstY + asked->Height),
        .extent = make_cudaExtent(width, asked->Height, asked->Depth),
        .kind = from == CU_MEMORYTYPE_UNIFIED || to == CU_MEMORYTYPE_UNIFIED
                    ? cudaMemcpyDefault
                    : (enum cudaMemcpyKind)direction};
    Work work;
    TRY(copy_describe_sides(device, &work, copy, COPY_IN_BYTES));
    return copy_submit(device, &work, stream, is_async);
}

// The arguments of these two are the description, the stream, and whether it is asynchronous.
cudaError_t call_copy_layers(Device *device, const uint64_t *argument) {
    CUDA_MEMCPY3D copy;
    TRY(argument_load(device, argument[0], &copy, sizeof copy));
    return submit_copy(device, &copy, argument[1], argument[2]);
}

cudaError_t call_copy_rows(Device *device, const uint64_t *argument) {
    CUDA_MEMCPY2D flat;
    TRY(argument_load(device, argument[0], &flat, sizeof flat));
    CUDA_MEMCPY3D copy = {.srcXInBytes = flat.srcXInBytes,
                          .srcY = flat.srcY,
                          .srcMemoryType = flat.srcMemoryType,
                          .srcHost = flat.srcHost,
                          .srcDevice = flat.srcDevice,
                          .srcArray = flat.srcArray,
                          .srcPitch = flat.srcPitch,
                          .dstXInBytes = flat.dstXInBytes,
                          .dstY = flat.dstY,
                          .dstMemoryType = flat.dstMemoryType,
                          .dstHost = flat.dstHost,
                          .dstDevice = flat.dstDevice,
                          .dstArray = flat.dstArray,
                          .dstPitch = flat.dstPitch,
                          .WidthInBytes = flat.WidthInBytes,
                          .Height = flat.Height,
                          .Depth = 1};
    return submit_copy(device, &copy, argument[1], argument[2]);
}

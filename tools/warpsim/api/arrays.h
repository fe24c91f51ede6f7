// CUDA arrays. One is a device allocation whose rows lie side by side, and whose address the
// program never learns.
#pragma once

#include "warpsim/api/device.h"
#include "warpsim/core/isa/texels.h"

typedef struct {
    Object *object;
    Texels texels;
    struct cudaChannelFormatDesc format; // These three are as the program gave them.
    struct cudaExtent extent;
    unsigned flags;
} CudaArray;

// Sets the type and the number of the texels' channels, or fails the call.
cudaError_t array_take_format(Device *device, struct cudaChannelFormatDesc format, Texels *texels);

// Allocates an array of that format, extent and flags, and stores its handle at `result`.
cudaError_t array_allocate(Device *device, uint64_t result, CudaArray array);

// Checks a copy against its arrays, and rewrites it as one between pitched pointers.
cudaError_t array_resolve_copy(Device *device, struct cudaMemcpy3DParms *copy, CopyUnit unit);

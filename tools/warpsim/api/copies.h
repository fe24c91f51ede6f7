// Copies, of one, two or three dimensions.
#pragma once

#include "warpsim/api/work.h"

cudaError_t copy_describe(Device *device, Work *work, Region to, Region from,
                          struct cudaExtent extent, uint64_t direction);

// Either side may be a CUDA array.
cudaError_t copy_describe_sides(Device *device, Work *work, struct cudaMemcpy3DParms copy,
                                CopyUnit unit);

// `description` is the address of the program's cudaMemcpy3DParms.
cudaError_t copy_describe_volume(Device *device, Work *work, uint64_t description);

cudaError_t copy_submit(Device *device, const Work *work, uint64_t stream, bool is_async);

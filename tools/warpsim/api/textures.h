// Texture and surface objects.
#pragma once

#include "warpsim/api/device.h"

// Makes a texture, or a surface if `sampling` is NULL, and stores it at the program's `result`.
cudaError_t texture_create(Device *device, uint64_t result, const struct cudaResourceDesc *resource,
                           const struct cudaTextureDesc *sampling);

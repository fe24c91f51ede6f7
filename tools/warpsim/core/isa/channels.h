// What a texture fetch makes of one channel of its texels.
#pragma once

#include "warpsim/core/isa/texels.h"

bool channels_read_as_floats(const Texels *texels, const Sampler *sampler);

// The 32 bits that a fetch without a filter makes of a channel's stored bits.
uint32_t channel_read(const Texels *texels, const Sampler *sampler, uint32_t stored);

// The float that a filter makes of the stored bits of each tap.
uint32_t channel_blend(const Texels *texels, const Tap *taps, const uint32_t *stored,
                       unsigned count);

// A gather passes each texel through the filter alone.
uint32_t channel_gather(const Texels *texels, const Sampler *sampler, uint32_t stored);

// A border has the precision of a texel. `given` is a part of cudaTextureDesc's borderColor.
uint32_t channel_store_border(const Texels *texels, const Sampler *sampler, uint32_t given);

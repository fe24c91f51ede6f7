// What a texture fetch and a surface access share: finding the object that some lanes name.
#pragma once

#include "warpsim/core/machine/launch.h"
#include "warpsim/core/machine/textures.h"

// The inputs of OP_FETCH_TEXTURE and OP_LOCATE_TEXEL. The coordinates follow each other.
enum { TEXTURE_OBJECT, TEXTURE_X, TEXTURE_LAYER = TEXTURE_X + TEXEL_AXES };

static inline uint64_t texture_input(const Warp *warp, const Instruction *instruction, int input,
                                     unsigned lane) {
    return frame_operand(warp->frame, instruction->in[input])->lane[lane];
}

// Returns the lanes whose inputs all have a value.
LaneMask texture_check_inputs(Warp *warp, const Instruction *instruction, LaneMask active);

// The lanes among these that name the same object as the first.
LaneMask texture_next_group(const Warp *warp, const Instruction *instruction, LaneMask lanes);

bool texture_can_address(TexelLayout asked, const Texture *texture);

// A group's object. NULL, after stopping the launch, if the instruction cannot use it.
const Texture *texture_of_group(Warp *warp, const Instruction *instruction, LaneMask group);

// A sentence on what the object is, and where it was created.
const char *texture_describe(Machine *machine, const Texture *texture, Place from);

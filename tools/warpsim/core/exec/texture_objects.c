#include "warpsim/core/exec/texture_objects.h"

#include <inttypes.h>

#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"

// A function's name has "tex" or "surf" before this.
static const struct {
    const char *memory, *function;
} LAYOUTS[] = {
    [LAYOUT_LINEAR] = {"linear memory", "1Dfetch"},
    [LAYOUT_1D] = {"a 1D array", "1D"},
    [LAYOUT_2D] = {"a 2D array or pitched memory", "2D"},
    [LAYOUT_3D] = {"a 3D array", "3D"},
    [LAYOUT_1D_LAYERED] = {"a 1D layered array", "1DLayered"},
    [LAYOUT_2D_LAYERED] = {"a 2D layered array", "2DLayered"},
    [LAYOUT_CUBEMAP] = {"a cubemap", "Cubemap"},
    [LAYOUT_CUBEMAP_LAYERED] = {"a layered cubemap", "CubemapLayered"},
};

LaneMask texture_check_inputs(Warp *warp, const Instruction *instruction, LaneMask active) {
    for (int input = 0; input < instruction->input_count; input++) {
        active &= ~marks_use(warp, instruction, instruction->in[input],
                             input == TEXTURE_OBJECT ? 8 : 4, active, USE_AS_INDEX);
    }
    return active;
}

LaneMask texture_next_group(const Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const uint64_t *numbers = frame_operand(warp->frame, instruction->in[TEXTURE_OBJECT])->lane;
    LaneMask group = 0;
    FOR_EACH_LANE (lane, lanes) {
        group |= numbers[lane] == numbers[first_lane(lanes)] ? lane_bit(lane) : 0;
    }
    return group;
}

const char *texture_describe(Machine *machine, const Texture *texture, Place from) {
    const Texels *texels = &texture->texels;
    const char *size = describe(machine, "%" PRId64, texels->extents[0]);
    for (int axis = 1; axis < (texels->layout >= LAYOUT_3D ? 3 : 1 + (texels->layout == LAYOUT_2D));
         axis++) {
        size = describe(machine, "%s x %" PRId64, size, texels->extents[axis]);
    }
    return describe(machine, "The %s from %s has %s texels of %u byte%s, in %s.",
                    texture_noun(texture->is_surface),
                    describe_place(machine, describe_call_site(machine, texture->created_at), from),
                    size, texel_bytes(texels), texel_bytes(texels) > 1 ? "s" : "",
                    LAYOUTS[texels->layout].memory);
}

// One row is both a 1D and a 2D array. To a surface, a cubemap's faces are layers.
bool texture_can_address(TexelLayout asked, const Texture *texture) {
    const Texels *texels = &texture->texels;
    if (asked == LAYOUT_1D || asked == LAYOUT_2D) {
        return texels->layout == LAYOUT_1D ||
               (texels->layout == LAYOUT_2D && (asked == LAYOUT_2D || texels->extents[1] == 1));
    }
    return asked == texels->layout ||
           (texture->is_surface && asked == LAYOUT_2D_LAYERED && texels->layout >= LAYOUT_CUBEMAP);
}

const Texture *texture_of_group(Warp *warp, const Instruction *instruction, LaneMask group) {
    Machine *machine = warp->launch->machine;
    bool is_surface = instruction->opcode == OP_LOCATE_TEXEL;
    uint64_t number = texture_input(warp, instruction, TEXTURE_OBJECT, first_lane(group));
    const Texture *texture = textures_find(machine, number, is_surface);
    // A launch that is run again for its records may have outlived the object.
    if (texture && (!texture->destroyed_at || warp->launch->is_unobserved) &&
        texture_can_address(instruction->mode, texture)) {
        return texture;
    }
    bool is_destroyed = texture && texture->destroyed_at;
    Finding *finding = report_and_stop(warp, instruction, group,
                                       is_destroyed ? FINDING_USE_AFTER_FREE : FINDING_API_MISUSE);
    if (!finding) {
        return NULL;
    }
    Place place = finding->cause.place;
    const char *noun = texture_noun(is_surface), *prefix = is_surface ? "surf" : "tex";
    finding->evidence =
        describe(machine, "%s %s", report_thread(warp, first_lane(group)),
                 texture ? "uses it" : describe(machine, "passes %#" PRIx64, number));
    finding->detail = texture ? texture_describe(machine, texture, place) : NULL;
    if (!texture) {
        finding->message = describe(machine, "this is given something that is not a %s", noun);
        finding->advice = describe(machine, "Pass the kernel what cudaCreate%sObject has made.",
                                   is_surface ? "Surface" : "Texture");
    } else if (is_destroyed) {
        finding->other = describe_call_site(machine, texture->destroyed_at);
        finding->message = describe(machine, "this uses a %s that was destroyed on %s", noun,
                                    describe_place(machine, finding->other, place));
        finding->advice = "Destroy it only after the last kernel that uses it.";
    } else {
        finding->message =
            describe(machine, "%s%s cannot address %s", prefix, LAYOUTS[instruction->mode].function,
                     LAYOUTS[texture->texels.layout].memory);
        finding->advice = describe(machine, "Use %s%s, or create the object over other memory.",
                                   prefix, LAYOUTS[texture->texels.layout].function);
    }
    return NULL;
}

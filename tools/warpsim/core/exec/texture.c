// A texture fetch. Each texel that goes into it is a load like any other, so the checks of
// lifetime, races and initialisation need to know little of textures.
#include <inttypes.h>

#include "warpsim/core/exec/addressing.h"
#include "warpsim/core/exec/handlers.h"
#include "warpsim/core/exec/texture_objects.h"
#include "warpsim/core/isa/channels.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"

// A gather returns its four taps anticlockwise, from the one with the lower x and the higher y.
static const uint8_t GATHERED_AS[] = {3, 2, 0, 1};

// The fetch of the lanes that name one texture.
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    const Texture *texture;
    LaneMask lanes;
    bool gathers, blends;
    unsigned tap_count;
    Tap taps[WARP_SIZE][MAX_TAPS];
    uint32_t stored[WARP_SIZE][MAX_CHANNELS][MAX_TAPS]; // By output.
} Fetch;

static Finding *warn(const Fetch *fetch, LaneMask lanes, FindingKind kind) {
    Warp *warp = fetch->warp;
    Cause cause = {kind, report_place(warp->frame, fetch->instruction), .is_hazard = true};
    Finding *finding = warp->launch->mode == MODE_CHECK ? report_lanes(warp, lanes, cause) : NULL;
    if (finding) {
        finding->detail = texture_describe(warp->launch->machine, fetch->texture, cause.place);
    }
    return finding;
}

static void check_type(const Fetch *fetch) {
    bool gives_floats = channels_read_as_floats(&fetch->texture->texels, &fetch->texture->sampler);
    Finding *finding = gives_floats != (fetch->instruction->type.class == CLASS_FLOAT)
                           ? warn(fetch, fetch->lanes, FINDING_API_MISUSE)
                           : NULL;
    if (finding) {
        finding->message = gives_floats ? "this fetches integers from a texture that gives floats"
                                        : "this fetches floats from a texture that gives integers";
        finding->advice = "The bits are not converted. Fetch the texels' own type, or float if the "
                          "read mode is cudaReadModeNormalizedFloat.";
    }
}

// No address mode applies to these two, so a value outside is seldom meant.
static bool check_index(const Fetch *fetch, unsigned lane, int64_t index, int64_t count) {
    bool is_inside = index >= 0 && index < count;
    Finding *finding = is_inside ? NULL : warn(fetch, lane_bit(lane), FINDING_OUT_OF_BOUNDS);
    if (finding) {
        bool is_layer = fetch->instruction->mode != LAYOUT_LINEAR;
        finding->message = is_layer ? "this fetch is of a layer that the texture does not have"
                                    : "this fetch is outside its texture";
        finding->evidence = describe(
            fetch->warp->launch->machine, "%s fetches %s %" PRId64 ", and there are %" PRId64,
            report_thread(fetch->warp, lane), is_layer ? "layer" : "texel", index, count);
        finding->advice = is_layer
                              ? "It gets the last layer. They are counted from 0."
                              : "It gets 0. Check the index, and that sizeInBytes is in bytes.";
    }
    return is_inside;
}

static void find_taps(Fetch *fetch, unsigned lane) {
    const Texels *texels = &fetch->texture->texels;
    uint32_t inputs[TEXTURE_LAYER + 1];
    for (int input = TEXTURE_X; input <= TEXTURE_LAYER; input++) {
        inputs[input] = (uint32_t)texture_input(fetch->warp, fetch->instruction, input, lane);
    }
    if (texels->layout == LAYOUT_LINEAR) {
        int64_t index = (int32_t)inputs[TEXTURE_X];
        bool is_inside = check_index(fetch, lane, index, texels->extents[0]);
        fetch->taps[lane][0] = (Tap){
            is_inside ? texels->address + (uint64_t)index * texel_bytes(texels) : 0, WHOLE_WEIGHT};
        fetch->tap_count = 1;
        return;
    }
    int64_t layer = (int32_t)inputs[TEXTURE_LAYER];
    int64_t layers = texels->extents[2] / (texels->layout >= LAYOUT_CUBEMAP ? CUBE_FACES : 1);
    if (!check_index(fetch, lane, layer, layers)) {
        layer = layers - 1;
    }
    float coordinates[TEXEL_AXES];
    for (int axis = 0; axis < TEXEL_AXES; axis++) {
        memcpy(&coordinates[axis], &inputs[TEXTURE_X + axis], sizeof(float));
    }
    // A single row may be addressed as 1D or as 2D, and the instruction decides.
    Texels seen = *texels;
    seen.layout = fetch->instruction->mode;
    fetch->tap_count =
        texels_find_taps(&seen, &fetch->texture->sampler, fetch->gathers || fetch->blends,
                         coordinates, layer, fetch->taps[lane]);
}

static void deliver(const Fetch *fetch, unsigned lane) {
    const Texels *texels = &fetch->texture->texels;
    for (unsigned output = 0; output < (fetch->gathers ? MAX_CHANNELS : texels->channels);
         output++) {
        const uint32_t *stored = fetch->stored[lane][output];
        fetch->warp->frame->registers[fetch->instruction->out[output]].lane[lane] =
            fetch->blends ? channel_blend(texels, fetch->taps[lane], stored, fetch->tap_count)
                          : (fetch->gathers ? channel_gather : channel_read)(
                                texels, &fetch->texture->sampler, *stored);
    }
}

// A gather reads one channel of each tap into an output of its own. A tap with no weight is not
// read, so the padding beside an image may be left unwritten.
static void read_tap(Fetch *fetch, unsigned tap) {
    const Texels *texels = &fetch->texture->texels;
    const Sampler *sampler = &fetch->texture->sampler;
    unsigned bytes = texels->channel.bytes,
             first = fetch->gathers ? fetch->instruction->target - 1 : 0;
    unsigned channels = fetch->gathers ? first < texels->channels : texels->channels;
    unsigned output = fetch->gathers ? GATHERED_AS[tap] : 0, slot = fetch->gathers ? 0 : tap;
    Request request = {fetch->instruction, SPACE_GLOBAL, channels * bytes};
    FOR_EACH_LANE (lane, channels ? fetch->lanes : 0) {
        const Tap *at = &fetch->taps[lane][tap];
        if (!fetch->gathers && at->is_skipped) {
            continue;
        }
        request.addresses[lane] = at->address + (uint64_t)first * bytes;
        request.lanes |= at->address ? lane_bit(lane) : 0;
        for (unsigned i = 0; i < channels && !at->address; i++) {
            fetch->stored[lane][output + i][slot] = sampler->border[first + i];
        }
    }
    request.left = request.lanes;
    if (request.lanes) {
        emit_request(fetch->warp, &request);
    }
    for (Access access; request_next(&request, fetch->warp, &access);) {
        FOR_EACH_LANE (lane, access.lanes) {
            const uint8_t *texel = access.object->data + access.offsets[lane];
            for (unsigned i = 0; i < channels; i++) {
                fetch->stored[lane][output + i][slot] =
                    (uint32_t)read_bytes(texel + (size_t)i * bytes, bytes);
            }
        }
        access.channels = (uint8_t)channels;
        access.first_output = (uint8_t)output;
        emit_access(fetch->warp, &access);
    }
}

static void clear_outputs(Frame *frame, const Instruction *instruction, LaneMask lanes) {
    FOR_EACH_LANE (lane, lanes) {
        for (unsigned output = 0; output < MAX_CHANNELS; output++) {
            write_lane(frame, instruction->out[output], lane, 0);
        }
    }
}

// An output may be an input too, so every tap is found before any is read.
static void fetch_group(Warp *warp, const Instruction *instruction, LaneMask group) {
    Fetch fetch = {warp, instruction, texture_of_group(warp, instruction, group), group,
                   .gathers = instruction->target};
    if (fetch.texture) {
        fetch.blends = fetch.texture->sampler.filters && !fetch.gathers;
        check_type(&fetch);
        FOR_EACH_LANE (lane, group) {
            find_taps(&fetch, lane);
        }
    }
    clear_outputs(warp->frame, instruction, group);
    for (unsigned tap = 0; tap < fetch.tap_count; tap++) {
        read_tap(&fetch, tap);
    }
    FOR_EACH_LANE (lane, fetch.texture ? group : 0) {
        deliver(&fetch, lane);
    }
}

void run_fetch_texture(Warp *warp, const Instruction *instruction, LaneMask active) {
    LaneMask left = texture_check_inputs(warp, instruction, active);
    clear_outputs(warp->frame, instruction, active & ~left);
    while (left && !warp->launch->stopped) {
        LaneMask group = texture_next_group(warp, instruction, left);
        fetch_group(warp, instruction, group);
        left &= ~group;
    }
}

// Texture fetches, where all the running threads name one object and the launch does not write its
// memory. Whatever core/exec/texture.c would report, or warn of, is left to it.
#include <string.h>

#include "warpsim/core/exec/texture_objects.h"
#include "warpsim/core/isa/channels.h"
#include "warpsim/core/machine/bytes.h"
#include "warpsim/lockstep/target.h"

typedef struct {
    Worker *worker;
    const Texture *texture;
    Texels seen; // As the instruction addresses them.
    struct Use *use;
} Fetch;

static unsigned find_taps(const Fetch *fetch, const uint32_t inputs[TEXEL_AXES + 1], Tap *taps) {
    const Texels *texels = &fetch->seen;
    if (texels->layout == LAYOUT_LINEAR) {
        int64_t index = (int32_t)inputs[0];
        worker_require(fetch->worker, index >= 0 && index < texels->extents[0]);
        taps[0] = (Tap){texels->address + (uint64_t)index * texel_bytes(texels), WHOLE_WEIGHT};
        return 1;
    }
    int64_t layer = (int32_t)inputs[TEXEL_AXES];
    int64_t slices_per_layer = texels->layout >= LAYOUT_CUBEMAP ? CUBE_FACES : 1;
    worker_require(fetch->worker, layer >= 0 && layer * slices_per_layer < texels->extents[2]);
    float coordinates[TEXEL_AXES];
    memcpy(coordinates, inputs, sizeof coordinates);
    const Sampler *sampler = &fetch->texture->sampler;
    return texels_find_taps(texels, sampler, sampler->filters, coordinates, layer, taps);
}

static const uint8_t *find_texel(const Fetch *fetch, uint64_t address) {
    const Target *target = fetch->use->target;
    uint64_t offset = address - fetch->use->address, bytes = texel_bytes(&fetch->seen);
    worker_require(fetch->worker,
                   object_holds(target->object, address, bytes) && !(offset & (bytes - 1)) &&
                       (!target->is_partial || target_was_initialised(target, offset, bytes)));
    use_extend(fetch->use, offset, offset + bytes);
    return target->object->data + offset;
}

static void fetch_one(const Fetch *fetch, const uint32_t inputs[TEXEL_AXES + 1],
                      uint32_t outputs[MAX_CHANNELS]) {
    const Texels *texels = &fetch->texture->texels;
    const Sampler *sampler = &fetch->texture->sampler;
    unsigned bytes = texels->channel.bytes;
    Tap taps[MAX_TAPS];
    uint32_t stored[MAX_CHANNELS][MAX_TAPS] = {0};
    unsigned count = find_taps(fetch, inputs, taps);
    for (unsigned tap = 0; tap < count; tap++) {
        const uint8_t *texel = taps[tap].address && !taps[tap].is_skipped
                                   ? find_texel(fetch, taps[tap].address)
                                   : NULL;
        for (size_t i = 0; i < texels->channels; i++) {
            stored[i][tap] =
                texel ? (uint32_t)read_bytes(texel + i * bytes, bytes) : sampler->border[i];
        }
    }
    for (size_t i = 0; i < texels->channels; i++) {
        outputs[i] = sampler->filters ? channel_blend(texels, taps, stored[i], count)
                                      : channel_read(texels, sampler, stored[i][0]);
    }
}

static Fetch begin(Worker *worker, const Op *op) {
    const Instruction *instruction = op->instruction;
    const Value *number = &worker->frame->registers[instruction->in[TEXTURE_OBJECT]];
    const Texture *texture = textures_find(worker->job->launch->machine, number->base, false);
    bool gathers = instruction->target;
    if (number->flags & VARIES || !texture || texture->destroyed_at || gathers || op->is_wide ||
        !texture_can_address(instruction->mode, texture) ||
        channels_read_as_floats(&texture->texels, &texture->sampler) !=
            (instruction->type.class == CLASS_FLOAT)) {
        worker_stop(worker, GIVEN_UP);
    }
    Fetch fetch = {worker, texture, texture->texels,
                   global_find(worker, texture->texels.address, 1, ACCESS_LOAD)};
    fetch.seen.layout = instruction->mode;
    worker_require(worker, !fetch.use->target->is_written && !fetch.use->is_lazy);
    fetch.use->is_read = true;
    worker->flags_used |= number->flags;
    return fetch;
}

void textures_fetch(Worker *worker, const Op *op) {
    const Instruction *instruction = op->instruction;
    Values *values = &worker->values;
    Fetch fetch = begin(worker, op);
    const uint32_t *places[TEXEL_AXES + 1];
    for (unsigned i = 0; i <= TEXEL_AXES; i++) {
        const Value *place = &worker->frame->registers[instruction->in[TEXTURE_X + i]];
        worker->flags_used |= place->flags;
        places[i] = value_words(values, place, i);
    }
    Value channels[MAX_CHANNELS];
    for (unsigned i = 0; i < MAX_CHANNELS; i++) {
        channels[i] = value_new(values, false);
        channels[i].flags |= IS_LOADED;
    }
    FOR_EACH_THREAD (t, values->mask) {
        uint32_t outputs[MAX_CHANNELS] = {0};
        fetch_one(&fetch, (uint32_t[]){places[0][t], places[1][t], places[2][t], places[3][t]},
                  outputs);
        for (unsigned i = 0; i < MAX_CHANNELS; i++) {
            channels[i].vector->words[t] = outputs[i];
        }
    }
    worker->steps += values->mask->count / 2;
    for (unsigned i = 0; i < MAX_CHANNELS; i++) {
        worker_set(worker, instruction->out[i], channels[i], false);
    }
}

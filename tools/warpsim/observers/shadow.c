#include "warpsim/observers/shadow.h"

#include "warpsim/core/machine/bytes.h"
#include "warpsim/core/machine/events.h"

ObjectShadow *shadow_of(Object *object) {
    if (!SLOT(object, initialisation)) {
        ObjectShadow *shadow = NEW(ObjectShadow);
        shadow->uniform = shadow_is_tracked(object) ? SHADOW_NEVER_WRITTEN : 0;
        SLOT(object, initialisation) = shadow;
    }
    return SLOT(object, initialisation);
}

uint8_t *shadow_bytes(Object *object) {
    ObjectShadow *shadow = shadow_of(object);
    if (!shadow->bytes) {
        shadow->bytes = alloc_sparse_filled(object->bytes, shadow->uniform);
    }
    return shadow->bytes;
}

void shadow_fill(Object *object, uint64_t offset, uint64_t bytes, uint8_t label) {
    ObjectShadow *shadow = shadow_of(object);
    object_note_change(object);
    if (bytes == object->bytes) {
        alloc_free_sparse(shadow->bytes, object->bytes);
        shadow->bytes = NULL;
        shadow->uniform = label;
    } else if (shadow->bytes || shadow->uniform != label) {
        memset(shadow_bytes(object) + offset, label, bytes);
    }
}

VECTORISED static uint64_t count_poison(const uint32_t *words, uint64_t count) {
    uint64_t found = 0;
    for (uint64_t i = 0; i < count; i++) {
        found += words[i] == POISON_WORD;
    }
    return found;
}

// Nearly always the host has written all of the bytes or none, and no label needs a look.
void shadow_refresh(Object *object, uint64_t offset, uint64_t bytes) {
    if (!object_is_mapped(object) || !shadow_is_tracked(object) || !bytes) {
        return;
    }
    const uint32_t *words = (const uint32_t *)object->data;
    uint64_t first = offset / sizeof *words,
             count = (offset + bytes - 1) / sizeof *words - first + 1;
    uint64_t poisoned = count_poison(words + first, count);
    if (poisoned == count) {
        return;
    }
    uint8_t *shadow = shadow_bytes(object);
    if (!poisoned) {
        memset(shadow + offset, 0, bytes);
    }
    for (uint64_t at = offset; poisoned && at < offset + bytes; at++) {
        shadow[at] = words[at / sizeof *words] == POISON_WORD ? shadow[at] : 0;
    }
}

bool initialisation_wants(const Launch *launch) {
    return launch->mode == MODE_CHECK;
}

void initialisation_on_object_drop(Object *object) {
    ObjectShadow *shadow = SLOT(object, initialisation);
    if (shadow) {
        alloc_free_sparse(shadow->bytes, object->bytes);
        free(shadow);
        SLOT(object, initialisation) = NULL;
    }
}

void initialisation_on_block_start(Launch *launch, Block *block) {
    (void)launch;
    VECTOR_EACH (object, block->shared) {
        if (*object) {
            shadow_fill(*object, 0, (*object)->bytes, SHADOW_NEVER_WRITTEN);
        }
    }
}

void initialisation_on_block_free(Launch *launch, Block *block) {
    FOR_EACH_WARP(warp, launch, block) {
        VECTOR_EACH (frame, warp->frames) {
            free(shadow_registers(*frame));
        }
    }
}

void initialisation_on_frame_open(Warp *warp, Frame *frame) {
    const Function *function = frame->function;
    size_t local_bytes = (size_t)function->frame_bytes * WARP_SIZE;
    if (!SLOT(frame, initialisation)) {
        SLOT(frame, initialisation) = alloc_aligned(
            function->register_count + local_bytes / sizeof(Lanes) + 1, sizeof(Lanes));
    }
    memset(frame->marked, 0, function->register_count * sizeof(LaneMask));
    memset(shadow_local(frame), SHADOW_NEVER_WRITTEN, local_bytes);
    VECTOR_EACH (variable, function->variable_registers) {
        frame->marked[*variable] = ALL_LANES;
        memset(&shadow_registers(frame)[*variable], SHADOW_NEVER_WRITTEN, sizeof(Lanes));
    }
    if (function == warp->launch->kernel && function->copies_parameters) {
        memset(shadow_local(frame), 0, (size_t)function_parameter_bytes(function) * WARP_SIZE);
    }
}

// Shadow memory: a label for each byte of an object, a register or a frame. See initialisation.h.
#pragma once

#include "warpsim/core/machine/launch.h"

enum { SHADOW_NEVER_WRITTEN = 0xff, SHADOW_COMPUTED = 0x80, SHADOW_UNKNOWN_ORIGIN = 0x7e };

// So many labels from this one stand for the sums of a wgmma that has not been waited for, by the
// number of its batch. See shadow_async.c.
enum { SHADOW_IN_FLIGHT = 0x76, SHADOW_BATCHES = 8 };

#define EVERY_BYTE(label) (UINT64_C(0x0101010101010101) * (label))

typedef struct {
    uint8_t *bytes; // NULL while every byte has the label `uniform`.
    uint8_t uniform;
} ObjectShadow;

static inline bool shadow_is_in_flight(uint64_t shadow) {
    return (shadow & (SHADOW_COMPUTED - 1)) - SHADOW_IN_FLIGHT < SHADOW_BATCHES;
}

// False only if every byte holds a real value. The host has written all of a mirror.
static inline bool shadow_is_tracked(const Object *object) {
    const ObjectShadow *shadow = SLOT(object, initialisation);
    return shadow ? shadow->bytes || shadow->uniform : object->kind != OBJECT_MIRROR;
}

ObjectShadow *shadow_of(Object *object);
uint8_t *shadow_bytes(Object *object); // Spells the labels out, if they were uniform.
void shadow_fill(Object *object, uint64_t offset, uint64_t bytes, uint8_t label);

// The host writes mapped memory unseen, so there a byte is unwritten only while it holds poison.
void shadow_refresh(Object *object, uint64_t offset, uint64_t bytes);

// A lane's labels count only while the frame has that lane marked.
static inline Lanes *shadow_registers(const Frame *frame) {
    return SLOT(frame, initialisation);
}

// Laid out like the frame's local memory.
static inline uint8_t *shadow_local(const Frame *frame) {
    return (uint8_t *)(shadow_registers(frame) + frame->function->register_count);
}

// The shadow of an operand's low bytes in one lane.
static inline uint64_t shadow_of_lane(const Frame *frame, Operand operand, unsigned lane,
                                      unsigned bytes) {
    return frame_marks(frame, operand) & lane_bit(lane)
               ? shadow_registers(frame)[operand].lane[lane] & low_bytes(bytes)
               : 0;
}

static inline void shadow_set_lane(Frame *frame, Operand operand, unsigned lane, uint64_t shadow) {
    shadow_registers(frame)[operand].lane[lane] = shadow;
    frame->marked[operand] = (frame->marked[operand] & ~lane_bit(lane)) | (LaneMask)(shadow != 0)
                                                                              << lane;
}

#include "warpsim/api/transfer.h"

#include <inttypes.h>
#include <string.h>

#include "warpsim/api/failures.h"
#include "warpsim/api/host.h"
#include "warpsim/api/host_poison.h"
#include "warpsim/api/regions.h"
#include "warpsim/core/machine/lazy_poison.h"
#include "warpsim/observers/copy_tails.h"
#include "warpsim/observers/gaps.h"
#include "warpsim/observers/races.h"
#include "warpsim/observers/shadow.h"
#include "warpsim/observers/writers.h"

enum { CHUNK_BYTES = BUFFER_BYTES };

// Whether the bytes are in warpsim's own memory. Others are fetched from the program.
static bool is_in_simulator(const Object *object) {
    return object && object->kind != OBJECT_MIRROR;
}

static Span slice_span(const Work *work, const Region *region, const Object *object,
                       uint64_t slice) {
    bool is_dense = region->pitch == work->width;
    return (Span){region->address + slice * region->slice_pitch - (object ? object->address : 0),
                  is_dense ? work->width * work->rows : work->width, region->pitch,
                  is_dense ? 1 : work->rows};
}

// Bytes on their way, with their shadow.
typedef struct {
    uint8_t *bytes, *shadow;
    uint64_t count;
    bool is_mixed; // Otherwise `shadow` is not filled in, and every byte has `label`.
    uint8_t label;
} Chunk;

static uint64_t offset_for_use(const Object *object, uint64_t address, uint64_t bytes) {
    if (object->lazy) {
        lazy_poison_touch(object, address - object->address, bytes);
    }
    return address - object->address;
}

static bool is_uniform(const uint8_t *labels, uint64_t count) {
    return memcmp(labels, labels + 1, count - 1) == 0;
}

static bool read_chunk(Device *device, uint64_t address, Chunk *chunk) {
    Object *object = region_object(device, address);
    chunk->is_mixed = false;
    chunk->label = 0;
    if (!is_in_simulator(object)) {
        return host_read(device, address, chunk->bytes, chunk->count);
    }
    uint64_t offset = offset_for_use(object, address, chunk->count);
    memcpy(chunk->bytes, object->data + offset, chunk->count);
    if (device->machine.settings.checks && shadow_is_tracked(object)) {
        shadow_refresh(object, offset, chunk->count);
        const ObjectShadow *shadow = shadow_of(object);
        chunk->label = shadow->bytes ? shadow->bytes[offset] : shadow->uniform;
        if (shadow->bytes && !is_uniform(shadow->bytes + offset, chunk->count)) {
            memcpy(chunk->shadow, shadow->bytes + offset, chunk->count);
            chunk->is_mixed = true;
        }
    }
    return true;
}

static void fill_with_pattern(const Chunk *chunk, uint32_t pattern) {
    memcpy(chunk->bytes, &pattern, LESSER(chunk->count, sizeof pattern));
    for (uint64_t done = sizeof pattern; done < chunk->count; done *= 2) {
        memcpy(chunk->bytes + done, chunk->bytes, LESSER(done, chunk->count - done));
    }
}

// A test of bandwidth copies gibibytes that nothing has written, so one label has a quick way.
static void poison_for_host(Device *device, const Operation *copy, uint64_t to, uint64_t from,
                            Chunk *chunk) {
    const Object *source = region_object(device, from);
    uint8_t label = chunk->is_mixed ? SHADOW_NEVER_WRITTEN : chunk->label;
    if (!chunk->is_mixed) {
        fill_with_pattern(chunk, poison_word_at(to));
    }
    for (uint64_t i = 0; chunk->is_mixed && i < chunk->count; i++) {
        chunk->bytes[i] = chunk->shadow[i] ? poison_byte(to + i) : chunk->bytes[i];
        label = chunk->shadow[i] && label == SHADOW_NEVER_WRITTEN ? chunk->shadow[i] : label;
    }
    host_poison_remember(device, (PoisonedRange){to, to + chunk->count, source, copy,
                                                 from - source->address, label});
}

static bool write_chunk(Device *device, uint64_t address, const Chunk *chunk) {
    Object *object = region_object(device, address);
    if (!is_in_simulator(object)) {
        return host_write(device, address, chunk->bytes, chunk->count);
    }
    uint64_t offset = offset_for_use(object, address, chunk->count);
    memcpy(object->data + offset, chunk->bytes, chunk->count);
    object_note_change(object);
    if (chunk->is_mixed) {
        memcpy(shadow_bytes(object) + offset, chunk->shadow, chunk->count);
    } else {
        shadow_fill(object, offset, chunk->count, chunk->label);
    }
    return true;
}

// A device that has grown can hold more than this machine can.
static bool has_outgrown_machine(const Device *device) {
    return device->machine.memory.has_grown && memory_is_exhausted();
}

static bool move_row(Device *device, const Work *work, const Operation *operation, uint64_t to,
                     uint64_t from, uint64_t bytes, Chunk *chunk) {
    Object *target = region_object(device, to);
    if (is_in_simulator(target) && (!from || !region_object(device, from))) {
        shadow_fill(target, to - target->address, bytes,
                    0); // At once, so that they can be dropped.
    }
    for (uint64_t done = 0; done < bytes; done += chunk->count) {
        chunk->count = LESSER(bytes - done, (uint64_t)CHUNK_BYTES);
        if (!from && !done) {
            fill_with_pattern(chunk, (uint32_t)work->pattern);
        }
        if (from && !read_chunk(device, from + done, chunk)) {
            return false;
        }
        if ((chunk->is_mixed || chunk->label) && region_host_can_reach(target)) {
            poison_for_host(device, operation, to + done, from + done, chunk);
        }
        if (!write_chunk(device, to + done, chunk) || has_outgrown_machine(device)) {
            return false;
        }
    }
    return true;
}

static void note_transfers(Device *device, const Work *work, const Operation *operation,
                           const Region *region, bool writes) {
    Object *object = region_object(device, region->address);
    for (uint64_t slice = 0; object && slice < work->slices; slice++) {
        Span span = slice_span(work, region, object, slice);
        races_transfer(&device->machine, object, (Transfer){operation, span, writes});
        copy_tails_check(&device->machine, operation, object, span.start, span_end(&span));
        object->last_copy = writes ? operation : object->last_copy;
        if (writes) {
            writers_note_transfer(&device->machine, object, slice_span(work, region, object, slice),
                                  operation);
        }
    }
}

// A memset is a copy with no source.
cudaError_t transfer_run(Device *device, const Work *work, const Operation *operation) {
    note_transfers(device, work, operation, &work->from, false);
    note_transfers(device, work, operation, &work->to, true);
    Object *target = region_object(device, work->to.address);
    if (target && 2 * operation->bytes >= target->bytes) {
        gaps_inherit(target, region_object(device, work->from.address));
    }
    return transfer_move(device, work, operation);
}

cudaError_t transfer_move(Device *device, const Work *work, const Operation *operation) {
    bool is_dense =
        work->to.pitch == work->width && (!work->from.address || work->from.pitch == work->width);
    uint64_t rows = is_dense ? 1 : work->rows,
             bytes = is_dense ? work->width * work->rows : work->width;
    uint64_t room = LESSER(bytes, (uint64_t)CHUNK_BYTES);
    Chunk chunk = {.bytes = alloc_resize(NULL, 2, room)};
    chunk.shadow = chunk.bytes + room;
    bool moved = true;
    for (uint64_t row = 0; moved && row < rows * work->slices; row++) {
        moved = move_row(device, work, operation,
                         work->to.address + row / rows * work->to.slice_pitch +
                             row % rows * work->to.pitch,
                         work->from.address + row / rows * work->from.slice_pitch +
                             row % rows * work->from.pitch,
                         bytes, &chunk);
    }
    free(chunk.bytes);
    if (!moved && has_outgrown_machine(device)) {
        return call_refuse(device,
                           "this much data in 8 GiB, or in three quarters of this machine's "
                           "memory; try a smaller size");
    }
    return moved
               ? cudaSuccess
               : call_fail(device, cudaErrorInvalidValue, "On a real GPU this crashes the program.",
                           "its host side is not %" PRIu64 " bytes of valid memory",
                           operation->bytes);
}

#include "warpsim/core/machine/memory.h"

#include <string.h>

#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/hardware.h"
#include "warpsim/core/machine/lazy_poison.h"
#include "warpsim/core/machine/platform.h"

enum { MAPPING_UNIT = 65536 };

// Small objects leave this many wide slots, which is enough for large ones to fill the device.
enum { WIDE_SLOTS_KEPT = 128 };

static void start_slots(Slots *slots, uint64_t bytes, unsigned slot_bits) {
    slots->count = (uint32_t)(bytes >> slot_bits);
    slots->objects = alloc_zeroed(slots->count, sizeof(Object *));
}

bool memory_start(Memory *memory) {
    start_slots(&memory->wide, NARROW_SLOTS_START - WIDE_SLOTS_START, WIDE_SLOT_BITS);
    start_slots(&memory->narrow, GLOBAL_SLOTS_END - NARROW_SLOTS_START, NARROW_SLOT_BITS);
    memory->capacity = memory->capacity ? memory->capacity : DEVICE_MEMORY_BYTES;
    memory->shared_file = platform_open_shared();
    return memory->shared_file >= 0;
}

bool memory_is_exhausted(void) {
    return platform_is_exhausted(MAX_OWN_BYTES);
}

// Slots are taken in rotation, so a freed one keeps its story for as long as possible.
static uint64_t take_slot(Slots *slots, Object *object) {
    while (slots->objects[slots->cursor] && !slots->objects[slots->cursor]->freed) {
        slots->cursor = (slots->cursor + 1) % slots->count;
    }
    uint32_t slot = slots->cursor;
    slots->cursor = (slot + 1) % slots->count;
    slots->objects[slot] = object;
    slots->live++;
    return slot;
}

static uint64_t mapping_bytes(const Object *object) {
    return (object->bytes / MAPPING_UNIT + 1) * MAPPING_UNIT;
}

static bool map_for_both(Memory *memory, Object *object) {
    uint64_t bytes = mapping_bytes(object);
    object->file_offset = memory->shared_file_bytes;
    object->data = platform_map_shared(memory->shared_file, object->file_offset, bytes);
    if (!object->data) {
        return false;
    }
    memory->shared_file_bytes += bytes;
    lazy_poison_start(memory, object);
    return true;
}

uint64_t memory_most_capacity(const Memory *memory) {
    return memory->may_grow ? GROWN_MEMORY_BYTES : memory->capacity;
}

static void grow_to_hold(Memory *memory, uint64_t bytes) {
    if (bytes > memory->capacity && !memory->has_grown) {
        memory->has_grown = true;
        platform_print_error(
            "warpsim: note: the program needs more than the device's 4 GiB, so the "
            "device grows. A small GPU would refuse, as --device-memory 4 does.\n");
    }
    while (bytes > memory->capacity) {
        memory->capacity *= 2;
    }
}

static Object *allocate(Memory *memory, uint32_t device, ObjectKind kind, uint64_t bytes,
                        bool is_minor) {
    bool is_small = bytes <= BIT(NARROW_SLOT_BITS - 1);
    bool is_wide =
        !is_small || (!is_minor && memory->wide.live + WIDE_SLOTS_KEPT < memory->wide.count);
    Slots *slots = is_wide ? &memory->wide : &memory->narrow;
    if (bytes > memory_most_capacity(memory) - memory->bytes_in_use[device] ||
        bytes > BIT(WIDE_SLOT_BITS - 1) || slots->live == slots->count) {
        return NULL;
    }
    Object *object = NEW(Object);
    *object = (Object){.kind = kind, .device = device, .bytes = bytes};
    if (object_is_mapped(object) ? !map_for_both(memory, object)
                                 : !(object->data = platform_allocate(bytes + 1))) {
        free(object);
        return NULL;
    }

    unsigned bits = is_wide ? WIDE_SLOT_BITS : NARROW_SLOT_BITS;
    object->address = (is_wide ? WIDE_SLOTS_START : NARROW_SLOTS_START) +
                      (take_slot(slots, object) << bits) + BIT(bits - 1);
    memory->bytes_in_use[device] += bytes;
    grow_to_hold(memory, memory->bytes_in_use[device]);
    memory->heap_bytes[device] += kind == OBJECT_HEAP ? bytes : 0;
    VECTOR_PUSH(memory->objects, object);
    return object;
}

Object *memory_allocate(Memory *memory, uint32_t device, ObjectKind kind, uint64_t bytes) {
    return allocate(memory, device, kind, bytes, false);
}

Object *memory_allocate_minor(Memory *memory, uint32_t device, ObjectKind kind, uint64_t bytes) {
    return allocate(memory, device, kind, bytes, true);
}

Object *memory_add_mirror(Memory *memory, uint64_t address, uint64_t bytes) {
    Object *object = NEW(Object);
    *object = (Object){.kind = OBJECT_MIRROR, .address = address, .bytes = bytes};
    object->data = alloc_zeroed(bytes, 1);
    VECTOR_PUSH(memory->objects, object);
    VECTOR_PUSH(memory->mirrors, object);
    return object;
}

void object_drop_contents(Object *object) {
    if (!object_is_mapped(object)) {
        platform_release(object->data);
    } else if (object->data) {
        platform_unmap_shared(object->data, mapping_bytes(object));
    }
    free(object->lazy);
    object->data = NULL;
    object->lazy = NULL;
    emit_object_drop(object);
}

void memory_release(Memory *memory, Object *object) {
    object->freed = true;
    object_drop_contents(object);
    if (object->kind != OBJECT_MIRROR) {
        memory->bytes_in_use[object->device] -= object->bytes;
        memory->heap_bytes[object->device] -= object->kind == OBJECT_HEAP ? object->bytes : 0;
        (object->address < NARROW_SLOTS_START ? &memory->wide : &memory->narrow)->live--;
        return;
    }
    for (size_t i = 0; i < memory->mirrors.count; i++) {
        if (memory->mirrors.at[i] == object) {
            memory->mirrors.at[i] = memory->mirrors.at[--memory->mirrors.count];
        }
    }
}

Object *memory_find(const Memory *memory, uint64_t address) {
    if (address_is_global(address)) {
        return address < NARROW_SLOTS_START
                   ? memory->wide.objects[(address - WIDE_SLOTS_START) >> WIDE_SLOT_BITS]
                   : memory->narrow.objects[(address - NARROW_SLOTS_START) >> NARROW_SLOT_BITS];
    }
    VECTOR_EACH (mirror, memory->mirrors) {
        if (object_holds(*mirror, address, 1)) {
            return *mirror;
        }
    }
    return NULL;
}

static uint64_t page_count(const Object *object) {
    return (object->bytes + SAVED_PAGE_BYTES - 1) / SAVED_PAGE_BYTES;
}

static uint64_t page_bytes(const Object *object, uint64_t page) {
    return LESSER(object->bytes - page * SAVED_PAGE_BYTES, (uint64_t)SAVED_PAGE_BYTES);
}

void memory_save(Memory *memory, Object *object, uint64_t offset) {
    if (!object->saved_pages) {
        object->saved_pages = alloc_zeroed(page_count(object), sizeof(uint8_t *));
        VECTOR_PUSH(memory->changed, object);
    }
    uint64_t page = offset / SAVED_PAGE_BYTES;
    if (!object->saved_pages[page]) {
        object->saved_pages[page] =
            memcpy(alloc_resize(NULL, SAVED_PAGE_BYTES, 1), object->data + page * SAVED_PAGE_BYTES,
                   page_bytes(object, page));
    }
}

void memory_restore(Memory *memory) {
    VECTOR_EACH (changed, memory->changed) {
        Object *object = *changed;
        for (uint64_t page = 0; page < page_count(object); page++) {
            if (object->saved_pages[page]) {
                memcpy(object->data + page * SAVED_PAGE_BYTES, object->saved_pages[page],
                       page_bytes(object, page));
                free(object->saved_pages[page]);
            }
        }
        free(object->saved_pages);
        object->saved_pages = NULL;
    }
    memory->changed.count = 0;
}

bool span_overlaps(const Span *span, uint64_t start, uint64_t end) {
    uint64_t first_end = span->start + span->width;
    uint64_t row = start < first_end ? 0 : (start - first_end) / span->pitch + 1;
    return row < span->rows && span->start + row * span->pitch < end;
}

// The device's memory: separate objects, each with its data and a slot for each observer.
#pragma once

#include "warpsim/core/machine/timeline.h"
#include "warpsim/core/program/address.h"
#include "warpsim/runtime/poison.h"

typedef enum {
    OBJECT_DEVICE,
    OBJECT_PINNED,
    OBJECT_MANAGED,
    OBJECT_HEAP, // From malloc in a kernel.
    OBJECT_VARIABLE,
    OBJECT_CONSTANT,
    OBJECT_MIRROR, // Host memory that kernels may use. It is copied in and out round each launch.
    OBJECT_SHARED
} ObjectKind;

// `rows` runs of `width` bytes, `pitch` apart.
typedef struct {
    uint64_t start, width, pitch, rows;
} Span;

enum { GRANULE_BYTES = 2 << 20 };

typedef struct {
    struct PhysicalMemory *mapping; // NULL if nothing is mapped there.
    uint32_t readers, writers;      // A bit for each device.
} Granule;

// See reservation.h.
typedef struct {
    uint64_t bytes;
    VECTOR(Granule) granules;
} Reservation;

typedef struct Object {
    ObjectKind kind;
    uint32_t device; // The one that it was allocated on, or for.
    uint64_t address, bytes;
    uint8_t *data;
    ObserverSlots slots;

    const Variable *variable;
    const char *name;
    const char *parameter_name;      // What the running kernel calls it.
    uint64_t margin;                 // Leading bytes that the program has declared out of bounds.
    uint64_t allocated_at, freed_at; // Return addresses in the host program.
    uint64_t pitch, row_bytes;       // Of an allocation with padded rows.
    Place heap_place;
    const Operation *last_copy; // The last copy or memset into it.
    bool freed, is_made_by_graph, is_freed_by_graph, is_pooled, is_array;
    uint64_t file_offset;     // Of pinned and managed memory, in the file that the host maps too.
    struct LazyPoison *lazy;  // Of a large one: which parts have been given their poison.
    Reservation *reservation; // If it is from cuMemAddressReserve.
    uint8_t **saved_pages;
    uint64_t changes; // See object_note_change.
} Object;

typedef struct {
    Object **objects;
    uint32_t count, cursor, live;
} Slots;

typedef struct {
    Slots wide, narrow;
    VECTOR(Object *) objects, mirrors, changed;
    uint64_t capacity;        // Of each device.
    bool may_grow, has_grown; // The capacity doubles for what does not fit, to GROWN_MEMORY_BYTES.
    uint64_t bytes_in_use[MAX_DEVICES], heap_bytes[MAX_DEVICES];
    int shared_file;
    uint64_t shared_file_bytes;
    bool poisons_lazily;
    uint64_t interpreted_launches; // Each may have changed any object. Dry runs do not count.
} Memory;

bool memory_start(Memory *memory);

// Whether warpsim, with all that the checks keep, has outgrown its limit or this machine.
bool memory_is_exhausted(void);

// The most that a device has, or can come to have.
uint64_t memory_most_capacity(const Memory *memory);

// NULL if the device is full.
Object *memory_allocate(Memory *memory, uint32_t device, ObjectKind kind, uint64_t bytes);
// In a narrow slot.
Object *memory_allocate_minor(Memory *memory, uint32_t device, ObjectKind kind, uint64_t bytes);
Object *memory_add_mirror(Memory *memory, uint64_t address, uint64_t bytes);

// The object stays, without its data, so that a later use can be explained.
void memory_release(Memory *memory, Object *object);

// The object that this address was derived from, even if it is freed or the address misses it.
Object *memory_find(const Memory *memory, uint64_t address);

enum { SAVED_PAGE_BYTES = 4096 };

// For a dry run: keeps bytes that are about to change, and then puts them all back.
void memory_save(Memory *memory, Object *object, uint64_t offset);
void memory_restore(Memory *memory);

void object_drop_contents(Object *object);

// Whatever changes an object's data, labels or margin must call this, unless it is the interpreter
// or the object is mapped. lockstep/repeat.c takes any other object to be as it was.
static inline void object_note_change(Object *object) {
    object->changes++;
}

static inline bool object_is_mapped(const Object *object) {
    return object->kind == OBJECT_PINNED || object->kind == OBJECT_MANAGED;
}

// Whether it lies in one device's global or constant memory.
static inline bool object_has_one_device(const Object *object) {
    return !object_is_mapped(object) && object->kind != OBJECT_MIRROR &&
           object->kind != OBJECT_SHARED;
}

static inline bool object_holds(const Object *object, uint64_t address, uint64_t bytes) {
    uint64_t offset = address - object->address;
    return offset >= object->margin && offset <= object->bytes && bytes <= object->bytes - offset;
}

bool span_overlaps(const Span *span, uint64_t start, uint64_t end);

static inline uint64_t span_end(const Span *span) {
    return span->start + (span->rows - 1) * span->pitch + span->width;
}

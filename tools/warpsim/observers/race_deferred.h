// The race check's records of a launch that was proved to have no race within itself, nor with
// earlier work. They matter only if later work, or the host, uses the same memory
// without waiting for it. That is rare, so they are not kept. If it happens, the launch is run
// again as a dry run that makes them.
#pragma once

#include "warpsim/core/machine/launch.h"

typedef struct {
    Object *object;
    uint64_t start, end; // Offsets. All that it touched lies between them.
    bool reads, writes;
    // From races_copy_contents: what it held before the launch, if that may have decided a branch
    // or an address.
    uint8_t *contents;
} DeferredUse;

// Whether there is room for one more launch.
bool races_can_defer(Machine *machine);

// Whether there is room for contents of this size, which cost less than to interpret so many steps.
bool races_can_keep(Machine *machine, uint64_t bytes, uint64_t steps);

// The memory that its contents would take.
uint64_t races_contents_bytes(const DeferredUse *use);

// A copy of the object, of which only the bytes that the use spans are filled in.
uint8_t *races_copy_contents(const DeferredUse *use);

// Call after the launch. It takes over the contents.
void races_defer(const Launch *launch, const DeferredUse *uses, size_t count);

// Likewise for a launch that has done just what `earlier` did. False if that one is no longer
// deferred, or may overlap it.
bool races_defer_again(const Launch *launch, const Operation *earlier);

bool races_is_same_launch(const Operation *operation, const uint8_t *parameters,
                          const Launch *launch);

// Makes any missing records that an access to the object, from this view, could conflict with.
// A span of NULL is the whole object.
void races_catch_up(Machine *machine, const Object *object, const Span *span, bool writes,
                    View view);

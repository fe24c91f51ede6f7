// Finds two accesses to the same memory, one of them a write, that nothing orders.
#pragma once

#include "warpsim/core/machine/launch.h"

// What a copy or a memset did to an object.
typedef struct {
    const Operation *operation;
    Span span;
    bool writes;
    uint64_t reach; // Set by races_transfer: the furthest end of this one and those before it.
} Transfer;

// Unfinished work that touches the same bytes as a copy or as the host.
typedef struct {
    const Operation *operation; // NULL if there is none.
    Place place;                // The line in the kernel, if it is one.
    uint32_t serial, lane;
    bool writes, sets_flag;
    bool is_shared_with_host; // An atomic of system scope.
} Conflict;

Conflict races_find_conflict(Machine *machine, const Object *object, const Span *span, bool writes,
                             View view);

// Checks a copy or a memset that has just been queued, and adds it to the object's history.
void races_transfer(Machine *machine, Object *object, Transfer transfer);

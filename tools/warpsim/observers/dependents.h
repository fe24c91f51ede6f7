// How a launch uses programmatic dependent launch: whether it lets the next kernel start early, and
// what it loads before it waits for the one before. happens_before.c judges the races.
#pragma once

#include "warpsim/core/machine/launch.h"

typedef struct {
    bool triggers;
    double early_load_bytes; // From global memory, by threads that are yet to wait.
} Dependents;

// All zero for a launch that has neither instruction, or that was not observed.
static inline Dependents dependents_of(const Operation *operation) {
    const Dependents *seen = SLOT(operation, dependents);
    return seen ? *seen : (Dependents){0};
}

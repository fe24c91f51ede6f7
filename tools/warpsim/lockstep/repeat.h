// A timing loop launches the same kernels on the same data again and again. A launch that got
// through in lockstep has no race, so what it writes follows from what it reads. If that is as it
// was the last time, the launch need not be run. repeat.c says how this is known.
#pragma once

#include "warpsim/lockstep/worker.h"

enum { REMEMBERED_LAUNCHES = 16 };

// The latest launches that differ in kernel, shape or arguments. A zeroed one is empty.
typedef struct {
    struct Repeat *launches[REMEMBERED_LAUNCHES]; // The latest first.
    uint64_t kept_bytes;
} Repeats;

// True if the launch now counts as run.
bool repeat_skip(Repeats *repeats, Launch *launch);

// Call when a launch that was not skipped has got through, and its writes are committed.
void repeat_remember(Repeats *repeats, const Job *job);

// A timing loop launches the same kernels on the same data again and again. A launch that got
// through in lockstep has no race, so what it writes follows from what it reads. If that is as it
// was the last time, the launch need not be run. repeat.c says how this is known.
#pragma once

#include "warpsim/lockstep/worker.h"
#include "warpsim/observers/race_deferred.h"

enum { REMEMBERED_LAUNCHES = 16 };

// The latest launches that differ in kernel, shape or arguments. A zeroed one is empty.
typedef struct {
    struct Repeat *launches[REMEMBERED_LAUNCHES]; // The latest first.
    uint64_t kept_bytes;
} Repeats;

// What a launch has done.
typedef struct {
    const Launch *launch;
    const Target *targets; // One for each use, or NULL if it was interpreted.
    DeferredUse uses[MOST_TARGETS];
    size_t count;
    uint64_t steps;  // 0 if it must never be skipped.
    bool is_steered; // Some branch or address may have depended on what was in memory.
} Summary;

// True if the launch now counts as run.
bool repeat_skip(Repeats *repeats, Launch *launch);

// Call when a launch that was not skipped has got through, and its writes are committed.
void repeat_remember(Repeats *repeats, const Summary *summary);

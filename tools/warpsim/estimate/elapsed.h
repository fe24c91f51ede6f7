// When each operation would start and end on a GPU, in microseconds from the program's first.
#pragma once

#include "warpsim/core/machine/machine.h"

typedef struct {
    double us;               // By itself.
    double start_us, end_us; // Among the others.
    int section;
    uint32_t unjudged; // The last launch up to this operation that has no estimate, or 0.
    double spare_us;   // For how long the next launch may load from device memory beside it.
} Interval;

// A point in a stream, as an event records it.
typedef struct {
    double us;
    uint32_t unjudged;
} Instant;

// Call once the operation has run. `launch_us` is a launch's estimate, below 0 if there is none,
// and `fill` its share of the GPU. A graph's nodes have the number of the call that launched them.
typedef struct {
    double launch_us, fill;
    uint64_t graph_call;
    int section;

    // For programmatic dependent launch: the time that the launch needs device memory for, the part
    // of that which comes before its wait, and whether it lets the next launch start.
    double dram_us, early_us;
    bool triggers;
} Submission;

typedef struct Elapsed Elapsed;

Elapsed *elapsed_new(void);
void elapsed_add(Elapsed *elapsed, const Machine *machine, const Operation *operation,
                 Submission submission);

// The time of an event that is recorded now, after the work that `clock` covers.
Instant elapsed_record(Elapsed *elapsed, const Machine *machine, const Clock *clock);

const Interval *elapsed_of(const Elapsed *elapsed, const Operation *operation);

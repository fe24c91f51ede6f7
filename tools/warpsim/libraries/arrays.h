// A running job's arrays: whether it may use them, and moving them to and from dense doubles.
#pragma once

#include "warpsim/api/work.h"
#include "warpsim/libraries/footprint.h"
#include "warpsim/libraries/job.h"

typedef struct {
    const JobArray *array;
    double *values; // With the first axis running fastest. What is not read is 0.
    ArrayFootprint footprint;

    // Where the current item lies. `object` is NULL if the item does not use the array.
    Object *object;
    uint64_t offset, bytes;
    bool was_read; // By any item.
} OpenArray;

typedef struct Run {
    Device *device;
    const Job *job;
    const Work *work;
    uint64_t first_step; // The machine's count before the job.
    int64_t item;
    OpenArray arrays[MAX_JOB_ARRAYS];

    // What `compute` keeps from one item to the next, and what frees that.
    void *kept;
    void (*release)(void *kept);
} Run;

// A finding on the job's line. NULL if that line has one of this kind already.
Finding *run_finding(Run *run, FindingKind kind);

// Finds the current item at this address. False after a finding and a fault, as for a kernel.
bool array_locate(Run *run, OpenArray *open, uint64_t address);

void array_load(Run *run, OpenArray *open, bool is_read);
void array_store(Run *run, OpenArray *open);

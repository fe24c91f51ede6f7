// Runs a trial's worker once, and judges how it ends.
#pragma once

#include "tests/harness/state.h"

// Runs the calls, or the whole program, where trial->on_card says. It concludes on a fault, and
// leaves each call's answers to be compared. False if the simulator cannot run this code.
bool run_step(Trial *trial);

// Whether the step is on the GPU, where a trace takes the simulator's place.
bool run_is_traced(const Trial *trial);

// Runs one call again, in a worker of its own, and judges nothing. `again` becomes a copy with what
// it printed and, if a writer is asked for, its answers. Returns the simulation, or NULL.
json_t *run_alone(const Call *call, const char *asked_writer, Call *again);

// Only writes the job, and keeps in trial->exported how to run a worker on it.
void run_export(Trial *trial);

// A timing loop asks for the same product again and again. If its inputs have not changed, and its
// output is as the last call left it, there is nothing to compute.
#pragma once

#include "warpsim/libraries/arrays.h"

// If the job only repeats the last one, gives the run that one's footprints and returns true.
bool library_repeat_skip(Run *run);

// Call when the job has run, and its footprints are complete.
void library_repeat_remember(const Run *run);

// Finds reads through the read-only path of data that may change while the kernel runs.
#pragma once

#include "warpsim/core/machine/events.h"

// Reports a load that relies on a wait for an earlier launch, though `promise` lets the compiler
// move it above that wait. The launch must start early. A hazard gets only a warning.
void read_only_check_overlap(Warp *warp, const Access *access, const char *promise, bool is_hazard);

// Makes a routine's unoptimised code cheaper to run, without changing what it computes or checks.
#pragma once

#include "warpsim/lockstep/routine.h"

// Call when the routine has its code and its live registers. It fills in each operation's shortcut
// and edges, and the routine's presets.
void shortcuts_plan(Routine *routine, Arena *arena);

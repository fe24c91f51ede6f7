// The quick way to run a launch that makes no mistake.
//
// The interpreter runs one warp at a time, and tells the observers everything, so that a mistake
// can be explained. Most launches make none. This engine runs all the threads of a block in step,
// and the blocks on all cores, and only proves that the observers would have had nothing to say. At
// the first doubt it gives up and undoes its writes, and the interpreter runs the launch. So every
// finding is the interpreter's. And a launch that gets through has no race, so its results do not
// depend on the order in which anything ran.
//
//   routine       a function's instructions, sorted into the kinds that have a quick form
//   shortcuts     the same, less its copies and jumps, and with its common sequences marked
//   mask, value   sets of threads, and a register of the whole block, mostly as a formula
//   worker        one host thread: its state, and how it stops
//   run           branches, calls and barriers
//   arithmetic, collectives, locals, access, runs, textures
//   shared, global, parts   what the observers would check, for each kind of memory
//   warp_order    shared memory again, for blocks that rely on __syncwarp
//   target        the records of a global object, and how to undo its writes
//   spares        memory for those records, kept from launch to launch
//   crew          the threads that take the blocks
//   repeat, interpreted   launches that need not be run again
//
// It gives up on whatever it does not know: an opcode, or an observer that is not in VOUCHED_FOR.
// An observer that learns a new check must leave that list, or have the check mirrored here.
#pragma once

#include "warpsim/core/machine/launch.h"

// Runs a launch that schedule_run could. False if it has given up, and nothing has changed.
bool lockstep_run(Launch *launch);

// Call when the interpreter has run a launch instead.
void lockstep_note_interpreted(const Launch *launch);

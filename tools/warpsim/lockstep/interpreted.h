// What repeat.c must know of a launch that the interpreter has run, as it does those of tensor
// cores. If it had no finding, and its threads cannot tell in what order they ran, then what it
// wrote follows from what it read, just as in lockstep. With a race, what it wrote is one thing
// that it may write again.
#pragma once

#include "warpsim/lockstep/repeat.h"

// False if the launch may do something else another time. Each use covers its whole object.
bool interpreted_summarise(const Launch *launch, Summary *summary);

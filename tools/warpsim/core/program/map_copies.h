// A GPU reads a __grid_constant__ tensor map where the launch put it. clang does not know the word
// here, and copies any parameter whose address is taken into local memory. This finds those copies.
#pragma once

#include "warpsim/core/program/program.h"

// Sets a kernel's `map_copies`. Call before registers are shared between values.
void map_copies_find(Function *kernel);

// Whether this byte of the kernel's frame belongs to one.
bool map_copies_hold(const Function *kernel, uint64_t offset);

// Finds broken __restrict__ promises.
#pragma once

#include "warpsim/core/machine/machine.h"

// Whether the function has several parameters, of which any is declared __restrict__.
bool restricted_has_promises(Machine *machine, const Function *function);

// What nvcc accepts, at most with a warning, and clang refuses. clang's errors say where it is, in
// a source or in any of its headers, and the file is rewritten there to mean what it does to nvcc.
#pragma once

#include "warpsim/cli/overlays.h"

// False if nothing was rewritten, and so there is no point in compiling again.
bool tolerance_rewrite(Overlays *overlays, const char *clang_output);

// Gives the user's own words back to the lines that clang quotes, where a rewriting did not help.
void tolerance_restore(char *clang_output);

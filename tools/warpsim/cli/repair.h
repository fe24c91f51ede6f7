// Corrects what clang is known to get wrong, or to be stricter about than nvcc.
#pragma once

#include <stdbool.h>

// Returns the corrected text. The caller frees it.
char *repair_ptx(const char *ptx);

// Closes up a launch that an editor has spaced, as in "<< <...>> >". False if there is none.
bool repair_chevrons(char *source);

// Moves the alignas of "__shared__ alignas(16) int x" to the front, where clang wants it. False if
// there is none.
bool repair_alignment(char *source);

// To clang, threadIdx and its relatives cannot be copied. Returns the source with a conversion in
// each "auto name = threadIdx;", or NULL if there is none. The caller frees it.
char *repair_copied_builtins(const char *source);

// nvcc lets inline PTX with operands say %laneid, where clang wants %%laneid, and leave out the
// comma between operands. Returns the mended source, or NULL if nothing needs it. The caller frees
// it.
char *repair_inline_ptx(const char *source);

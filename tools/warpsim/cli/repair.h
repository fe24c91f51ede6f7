// Corrects what clang is known to get wrong, or to be stricter about than nvcc.
#pragma once

// Returns the corrected text. The caller frees it.
char *repair_ptx(const char *ptx);

// Returns CUDA source as clang needs it, line for line, or NULL if it is so already. The caller
// frees it.
char *repair_source(const char *source);

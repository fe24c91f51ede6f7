// Finds the CUDA toolkit, and starts commands for its compiler.
#pragma once

#include "common/nvcc.h"
#include "engine/cache.h"

// A program of the toolkit's, on PATH or beside nvcc. NULL if there is none. The caller frees it.
char *toolkit_find_tool(const char *nvcc, const char *name);

// The folder above nvcc's own. The caller frees it.
char *toolkit_folder(const char *nvcc);

// Starts a command for nvcc that builds for one architecture, such as 90.
void toolkit_begin_nvcc(Recipe *recipe, const char *nvcc, int capability, bool is_for_one_chip);

// The same, for code with no __device__ lambda in a host function. The option that allows those
// puts <functional> in front of every file, which doubles the time that a small one takes.
void toolkit_begin_nvcc_without_lambdas(Recipe *recipe, const char *nvcc, int capability,
                                        bool is_for_one_chip);

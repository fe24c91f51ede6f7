// The true registers and spills of a file's kernels, where nvcc is installed. warpsim only reads
// what `ptxas -v` prints, and keeps that in the user's cache. WARPSIM_NVCC names the compiler to
// use, or is "none".
#pragma once

#include "common/json.h"
#include "warpsim/core/program/resources.h"

typedef struct {
    const char *source, *folder; // The folder in which it was compiled.
    const json_t *flags;         // Such as -I and -D.
    const char *ptx_path;        // What clang made of it, which stands for its text.
    int capability;              // Such as 90.
    double deadline;             // By process_clock, or 0 for none.
} PtxasRequest;

// Returns the report, for the caller to free. It is empty if there is no nvcc, if nvcc refuses the
// file or takes too long, or if the file has changed since clang read it.
char *ptxas_report(const PtxasRequest *request);

// Replaces an estimate with the kernel's figures. False if the report does not have them.
bool ptxas_read(const char *report, const char *symbol, Resources *resources);

// What this machine has: the course's own tools, the compilers, a GPU and libraries.
#pragma once

#include "common/alloc.h"
#include "engine/diagnosis.h"

typedef struct {
    const struct KnownLibrary *known;
    bool is_present;
    char *package; // The folder of the Python package that has it, or NULL.
} FoundLibrary;

typedef struct {
    char *tools; // The folder that holds bin/ and lib/.
    char *warpsim;

    char *nvcc, *clang; // NULL for one that is missing.
    char *warpsim_version;

    Gpu gpu;
    Diagnosis diagnosis;

    VECTOR(FoundLibrary) libraries; // Those that have been looked for.
    unsigned set_up_stand_ins;      // A bit for each known library whose set-up has been run.
} Host;

// Sets `tools` and `warpsim` from where the running program lies.
void host_find_tools(Host *host);

// Does nothing if `warpsim_version` is already set.
void host_find_compilers(Host *host);

// Asks the driver afresh and runs a kernel, which it builds in `folder`.
void host_probe_gpu(Host *host, const char *folder);

// clang refuses a launch from a kernel. warpsim then compiles a copy of the file in which each
// launch is wrapped as include/warpsim/nested.h explains. The copy keeps every line where it was.
#pragma once

#include "warpsim/cli/clang.h"
#include "warpsim/cli/overlays.h"

typedef struct {
    Command files;       // Those that have a copy.
    Command flags;       // What makes clang use the header.
    bool are_clangs_own; // The device's passes then need -fgpu-rdc, and no precompiled header.
} NestedLaunches;

// Whether clang's output shows a launch in device code.
bool nested_launches_are_refused(const char *output);

// Makes copies of the files that clang objects to. False if there is no point in
// compiling again.
bool nested_launches_prepare(NestedLaunches *nested, const Clang *clang, const char *output,
                             Overlays *overlays, bool is_relocatable);

void nested_launches_free(NestedLaunches *nested);

// NULL if the source has no launch. The caller frees it.
char *nested_launches_wrap(const char *source);

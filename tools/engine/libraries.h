// The libraries that steps link with: whether each is here, and how to name it to a compiler.
#pragma once

#include "engine/cache.h"
#include "engine/host.h"

// `names` are as after -l, with spaces between, or NULL. Returns NULL if all are here, and
// otherwise a sentence to free.
char *libraries_missing(Host *host, const char *names);

// Whether there are some, and warpsim stands in for them all, as it does for cuBLAS.
bool libraries_have_stand_ins(const char *names);

// Has the set-up script of the course in this folder install what those stand-ins compute with.
// Each is tried once.
void libraries_install_stand_ins(Host *host, const char *course, const char *names);

void libraries_add(Host *host, Recipe *recipe, const char *names);

// The same, but leaves out those that were looked for and not found.
void libraries_add_present(Host *host, Recipe *recipe, const char *names);

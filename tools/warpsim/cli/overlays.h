// Edited copies of the user's files, which clang reads under the originals' names. A copy keeps
// every line where it was.
#pragma once

#include "common/alloc.h"
#include "common/process.h"

typedef struct {
    char *original, *copy;
} Overlay;

typedef struct {
    const char *folder; // For the copies.
    VECTOR(Overlay) all;
} Overlays;

// The text that clang sees, or NULL. The caller frees it.
char *overlays_read(const Overlays *overlays, const char *file);

bool overlays_write(Overlays *overlays, const char *file, const char *text);
void overlays_add_flags(const Overlays *overlays, Command *command);
void overlays_free(Overlays *overlays);

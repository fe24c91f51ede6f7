// Large buffers that one launch leaves to the next, since fresh pages cost more than to use them.
#pragma once

#include <stddef.h>

enum { MOST_SPARES = 8 };

typedef struct {
    void *at; // It holds anything at first.
    size_t bytes;
} Buffer;

// A zeroed one is empty.
typedef struct {
    Buffer buffers[MOST_SPARES]; // The oldest first.
    size_t count, bytes;
} Spares;

// The buffer may be larger than was asked for.
Buffer spares_take(Spares *spares, size_t bytes);
void spares_give(Spares *spares, Buffer buffer);

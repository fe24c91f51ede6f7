// All that the core needs from the world outside it. Whoever links the core defines these, as
// platform/posix.c does, and the heap functions of common/alloc.h.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "warpsim/core/program/place.h"

// Zeroed memory for a device's object, which may be larger than the machine's while little of it is
// touched. NULL if there is no room.
void *platform_allocate(uint64_t bytes);

// Takes back memory from platform_allocate or from malloc.
void platform_release(void *memory);

// Whether the simulator has outgrown `limit` bytes, or the machine that it runs on.
bool platform_is_exhausted(uint64_t limit);

// A store whose parts both the host program and the device can map. Negative if it cannot be made.
int platform_open_shared(void);

// Extends the store by `bytes` from `offset`, and maps that part. NULL if that fails.
void *platform_map_shared(int store, uint64_t offset, uint64_t bytes);
void platform_unmap_shared(void *memory, uint64_t bytes);

// Whether nothing has touched the store's page at this offset.
bool platform_is_untouched(int store, uint64_t offset);

// The places of an address in the host program, one "file:line" to a line, from the innermost
// inlined function outwards. The caller frees it.
char *platform_host_lines(const char *program, uint64_t address);

// The host program's symbols, one "address size type name" to a line, with the numbers in
// hexadecimal. The caller frees it.
char *platform_host_symbols(const char *program);

// The text of a source file, or NULL. The caller frees it.
char *platform_read_source(const char *path);

// Shows a report, or a failed assertion, to the user.
void platform_print_error(const char *text);

// Says how far a launch has got. It is called often, and the platform decides what to show.
void platform_show_progress(const char *kernel, uint64_t blocks_done, uint64_t blocks);
void platform_end_progress(void);

// cuBLAS's handles, cuFFT's plans and cuRAND's generators. Each starts with a LibraryHandle.
#pragma once

#include "warpsim/libraries/job.h"

typedef struct LibraryHandle {
    const Library *library;
    uint32_t device;
    const char *kind; // A descriptor's type. NULL for the library's own handles.
    uint64_t stream;
    uint64_t destroyed_at; // A return address, or 0.
} LibraryHandle;

// Makes a zeroed one of this size, and gives it to the program.
void *library_handle_create(Job *job, size_t bytes);

// The one that the call is given. NULL after failing the call.
void *library_handle_find(Job *job);

// Likewise, and has the job run in its stream.
void *library_handle_use(Job *job);

// The same for a descriptor, which belongs to the type that its parameter is declared with.
void *library_descriptor_create(Job *job, const char *name, size_t bytes);
void *library_descriptor_find(Job *job, const char *name);

// False after failing the call.
bool library_handle_destroy(Job *job);

#include "warpsim/libraries/handles.h"

#include "warpsim/api/host.h"

// No small number is a handle by accident, and it fits cuFFT's int.
enum { FIRST_HANDLE = 0x5a000000 };

static void *create(Job *job, const char *name, const char *kind, size_t bytes) {
    Device *device = job->device;
    LibraryHandle *handle = arena_take(&device->machine.words, 1, bytes);
    *handle = (LibraryHandle){job->library, device->current, kind};
    uint64_t value = FIRST_HANDLE + device->libraries->handles.count;
    bool is_int = text_equal(signature_find(job->signature, name)->type, "cufftHandle");
    job_answer(job, name, &value, is_int ? sizeof(int) : sizeof value);
    VECTOR_PUSH(device->libraries->handles, handle);
    return handle;
}

static void *find(Job *job, const char *name, const char *kind) {
    Device *device = job->device;
    Machine *machine = &device->machine;
    const Library *library = job->library;
    uint64_t index = job_word(job, name) - FIRST_HANDLE;
    LibraryHandle *handle =
        index < device->libraries->handles.count ? device->libraries->handles.at[index] : NULL;
    if (!handle || handle->library != library ||
        (kind ? !text_equal(handle->kind, kind) : handle->kind != NULL)) {
        job_fail(job, library->no_handle, NULL, "the %s was never created", name);
        return NULL;
    }
    if (handle->destroyed_at) {
        job_fail(job, library->no_handle, NULL, "the %s was destroyed on %s", name,
                 describe_place(machine, describe_call_site(machine, handle->destroyed_at),
                                host_place(device, device->site)));
        return NULL;
    }
    return handle;
}

void *library_handle_create(Job *job, size_t bytes) {
    return create(job, job->library->handle, NULL, bytes);
}

void *library_handle_find(Job *job) {
    return find(job, job->library->handle, NULL);
}

void *library_descriptor_create(Job *job, const char *name, size_t bytes) {
    return create(job, name, signature_find(job->signature, name)->type, bytes);
}

void *library_descriptor_find(Job *job, const char *name) {
    return find(job, name, signature_find(job->signature, name)->type);
}

void *library_handle_use(Job *job) {
    LibraryHandle *handle = library_handle_find(job);
    if (handle && handle->device != job->device->current) {
        job_reject(job, "Make one for each device, after cudaSetDevice.",
                   "the %s was created on device %u, and the current device is %u",
                   job->library->handle, handle->device, job->device->current);
        return NULL;
    }
    job->stream = handle ? handle->stream : 0;
    return handle;
}

bool library_handle_destroy(Job *job) {
    LibraryHandle *handle = library_handle_find(job);
    if (handle) {
        handle->destroyed_at = job->device->site;
    }
    return handle;
}

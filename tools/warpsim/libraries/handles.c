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

// cuSPARSE has a second name for each type, for a descriptor that is only read.
static char *kind_of(const Job *job, const char *name) {
    const char *type = signature_find(job->signature, name)->type, *mark = strstr(type, "Const");
    return mark ? text_format("%.*s%s", (int)(mark - type), type, mark + strlen("Const"))
                : text_copy(type);
}

void *library_descriptor_create(Job *job, const char *name, size_t bytes) {
    OWNED char *kind = kind_of(job, name);
    return create(job, name, describe(&job->device->machine, "%s", kind), bytes);
}

void *library_descriptor_find(Job *job, const char *name) {
    OWNED char *kind = kind_of(job, name);
    return find(job, name, kind);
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

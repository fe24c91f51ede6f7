#include "warpsim/api/handles.h"

#include "warpsim/api/arguments.h"
#include "warpsim/api/failures.h"

enum { HANDLE_STEP = 16 };

// No small number or host pointer is a handle by accident.
#define FIRST_HANDLE BIT(43)

uint64_t handle_add(Device *device, HandleKind kind, void *target) {
    VECTOR_PUSH(device->handles, {kind, target, device->current});
    return FIRST_HANDLE + (device->handles.count - 1) * HANDLE_STEP;
}

cudaError_t handle_give(Device *device, uint64_t address, HandleKind kind, void *target) {
    return argument_store_word(device, address, handle_add(device, kind, target));
}

bool handle_is(const Device *device, uint64_t handle, HandleKind kind) {
    uint64_t index = (handle - FIRST_HANDLE) / HANDLE_STEP;
    return index < device->handles.count && device->handles.at[index].kind == kind;
}

void *handle_find(Device *device, uint64_t handle, HandleKind kind) {
    static const char *const NAMES[] = {
        "CUDA array",         "stream",     "event",       "graph",
        "instantiated graph", "graph node", "memory pool", "module",
        "function",           "library",    "kernel",      "memory handle"};
    const Handle *found = handle_is(device, handle, kind)
                              ? &device->handles.at[(handle - FIRST_HANDLE) / HANDLE_STEP]
                              : NULL;
    if (!found || !found->target) {
        bool is_of_graph = kind == HANDLE_GRAPH || kind == HANDLE_GRAPH_EXEC || kind == HANDLE_NODE;
        call_fail(device, is_of_graph ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle,
                  NULL, "the %s %s", NAMES[kind],
                  found ? "has been destroyed" : "was never created");
        return NULL;
    }
    return found->target;
}

void handle_destroy(Device *device, uint64_t handle) {
    device->handles.at[(handle - FIRST_HANDLE) / HANDLE_STEP].target = NULL;
}

#include "warpsim/api/driver_contexts.h"

#include "warpsim/api/allocations.h"
#include "warpsim/api/arguments.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/streams.h"
#include "warpsim/include/cuda.h"

// These are apart from the other handles, since a primary context's outlasts a reset.
#define FIRST_CONTEXT BIT(42)
enum { CONTEXT_STEP = 16 };

static DriverContext *add_context(Device *device, DriverContext context) {
    context.handle = FIRST_CONTEXT + device->driver.contexts.count * CONTEXT_STEP;
    DriverContext *added = arena_copy(&device->machine.words, &context, 1, sizeof context);
    VECTOR_PUSH(device->driver.contexts, added);
    return added;
}

// The primary contexts come first, in the order of their devices.
static void start(Device *device) {
    for (size_t i = device->driver.contexts.count; i < device->machine.settings.devices; i++) {
        add_context(device, (DriverContext){.device = (uint32_t)i, .is_primary = true});
    }
}

static DriverContext *primary_context(Device *device, uint64_t number) {
    return device->driver.contexts.at[number];
}

static cudaError_t check_given(Device *device, uint64_t handle) {
    return handle ? cudaSuccess
                  : call_fail(device, cudaErrorInvalidValue, NULL, "the context is null");
}

// NULL after failing the call with CUDA_ERROR_INVALID_CONTEXT.
static DriverContext *find_context(Device *device, uint64_t handle) {
    uint64_t index = (handle - FIRST_CONTEXT) / CONTEXT_STEP;
    DriverContext *context =
        index < device->driver.contexts.count ? device->driver.contexts.at[index] : NULL;
    if (context && (context->is_active || context->is_primary)) {
        return context;
    }
    call_fail(device, cudaErrorDeviceUninitialized, NULL, "the context %s",
              context ? "has been destroyed" : "was never created");
    return NULL;
}

DriverContext *context_current(const Device *device) {
    const HostThread *thread = device->thread;
    return thread->contexts.count ? thread->contexts.at[thread->contexts.count - 1] : NULL;
}

// With NULL, it only pops.
static void replace_current(Device *device, DriverContext *context) {
    device->thread->contexts.count -= device->thread->contexts.count > 0;
    if (context) {
        VECTOR_PUSH(device->thread->contexts, context);
    }
}

static cudaError_t check_active(Device *device, const DriverContext *context) {
    return context->is_active ? cudaSuccess
                              : call_fail(device, cudaErrorContextIsDestroyed, NULL,
                                          "this thread's current context has been %s",
                                          context->is_primary ? "released or reset" : "destroyed");
}

cudaError_t contexts_admit_driver(Device *device, Prerequisite needs) {
    const DriverContext *context = context_current(device);
    if (needs != NEEDS_NOTHING && !device->driver.contexts.count) {
        return call_fail(device, cudaErrorInitializationError, "Call cuInit(0) first.",
                         "the driver has not been started");
    }
    if (needs == NEEDS_CONTEXT && !context) {
        return call_fail(device, cudaErrorDeviceUninitialized,
                         "Each thread needs its own call of cuCtxSetCurrent or cuCtxPushCurrent. "
                         "cuDevicePrimaryCtxRetain does not make its context current.",
                         "this thread has no current context");
    }
    return needs == NEEDS_CONTEXT ? check_active(device, context) : cudaSuccess;
}

void contexts_select_primary(Device *device, uint32_t number) {
    DriverContext *context = primary_context(device, number);
    context->is_active = context->is_held_by_runtime = true;
    replace_current(device, context);
}

cudaError_t contexts_admit_runtime(Device *device, Prerequisite needs) {
    start(device);
    device->driver.has_called_runtime = true;
    const DriverContext *context = context_current(device);
    if (needs != NEEDS_CONTEXT) {
        return cudaSuccess;
    }
    if (context && !context->is_primary) {
        return check_active(device, context);
    }
    contexts_select_primary(device, device->current);
    return cudaSuccess;
}

void contexts_adopt(Device *device, size_t first_object, size_t first_handle) {
    DriverContext *context = context_current(device);
    const Memory *memory = &device->machine.memory;
    // What the runtime holds ends only with a reset, which needs no list.
    if (!context || context->is_held_by_runtime) {
        return;
    }
    for (size_t i = first_object; i < memory->objects.count; i++) {
        Object *object = memory->objects.at[i];
        if (!object->is_pooled && !object->reservation && !object->variable) {
            VECTOR_PUSH(context->objects, object);
        }
    }
    for (size_t i = first_handle; i < device->handles.count; i++) {
        HandleKind kind = device->handles.at[i].kind;
        if (kind == HANDLE_STREAM || kind == HANDLE_EVENT || kind == HANDLE_MODULE ||
            kind == HANDLE_FUNCTION) {
            VECTOR_PUSH(context->handles, i);
        }
    }
}

static void end_context(Device *device, DriverContext *context) {
    host_wait_for_queued(device, device_set(context->device));
    VECTOR_EACH (object, context->objects) {
        if (!(*object)->freed) {
            allocation_release(device, *object);
        }
    }
    VECTOR_EACH (index, context->handles) {
        Handle *handle = &device->handles.at[*index];
        if (handle->kind == HANDLE_STREAM && handle->target) {
            ((Stream *)handle->target)->destroyed = true;
            ((Stream *)handle->target)->capture = NULL;
        }
        handle->target = NULL;
    }
    context->objects.count = context->handles.count = 0;
    context->is_active = false;
}

static cudaError_t check_context_flags(Device *device, uint64_t flags) {
    uint64_t schedule = flags & CU_CTX_SCHED_MASK;
    return argument_check_flags(device, flags,
                                (CU_CTX_FLAGS_MASK & ~CU_CTX_SCHED_MASK) | (schedule & -schedule));
}

cudaError_t call_start_driver(Device *device, const uint64_t *argument) {
    TRY(argument_check_flags(device, argument[0], 0));
    start(device);
    return cudaSuccess;
}

cudaError_t call_retain_context(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[1]));
    DriverContext *context = primary_context(device, argument[1]);
    TRY(argument_store_word(device, argument[0], context->handle));
    context->retains++;
    context->is_active = true;
    return cudaSuccess;
}

cudaError_t call_release_context(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[0]));
    DriverContext *context = primary_context(device, argument[0]);
    bool resets = argument[1];
    if (resets && context->is_held_by_runtime) {
        device->current = context->device;
        context->is_held_by_runtime = false;
        call_reset_device(device, argument);
    } else if (!resets && !context->retains) {
        return call_fail(device, cudaErrorDeviceUninitialized,
                         "Release it once for each cuDevicePrimaryCtxRetain.",
                         "the primary context is not retained");
    }
    context->retains -= !resets;
    if (resets || (!context->retains && !context->is_held_by_runtime)) {
        end_context(device, context);
    }
    return cudaSuccess;
}

cudaError_t call_primary_state(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[0]));
    const DriverContext *context = primary_context(device, argument[0]);
    TRY(argument_store_int(device, argument[1], (int)context->flags));
    return argument_store_int(device, argument[2], context->is_active);
}

cudaError_t call_set_primary_flags(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[0]));
    TRY(check_context_flags(device, argument[1]));
    primary_context(device, argument[0])->flags = (unsigned)argument[1];
    return cudaSuccess;
}

cudaError_t call_create_context(Device *device, const uint64_t *argument) {
    CUctxCreateParams extras = {0};
    TRY(argument[1] ? argument_load(device, argument[1], &extras, sizeof extras) : cudaSuccess);
    if (extras.numExecAffinityParams || extras.cigParams) {
        return call_refuse(device, "a context with a share of a GPU");
    }
    TRY(check_context_flags(device, argument[2]));
    TRY(devices_check_number(device, argument[3]));
    DriverContext *context = add_context(device, (DriverContext){.device = (uint32_t)argument[3],
                                                                 .flags = (unsigned)argument[2],
                                                                 .is_active = true});
    TRY(argument_store_word(device, argument[0], context->handle));
    VECTOR_PUSH(device->thread->contexts, context);
    return cudaSuccess;
}

cudaError_t call_destroy_context(Device *device, const uint64_t *argument) {
    TRY(check_given(device, argument[0]));
    DriverContext *context = find_context(device, argument[0]);
    if (!context) {
        return cudaErrorDeviceUninitialized;
    }
    if (context->is_primary) {
        return call_fail(device, cudaErrorDeviceUninitialized, "Use cuDevicePrimaryCtxRelease.",
                         "this is a primary context");
    }
    end_context(device, context);
    if (context == context_current(device)) {
        replace_current(device, NULL);
    }
    return cudaSuccess;
}

cudaError_t call_enter_context(Device *device, const uint64_t *argument) {
    bool pushes = argument[1], unbinds = !pushes && !argument[0];
    TRY(pushes ? check_given(device, argument[0]) : cudaSuccess);
    DriverContext *context = unbinds ? NULL : find_context(device, argument[0]);
    if (!context && !unbinds) {
        return cudaErrorDeviceUninitialized;
    }
    if (pushes) {
        VECTOR_PUSH(device->thread->contexts, context);
    } else {
        replace_current(device, context);
    }
    return cudaSuccess;
}

cudaError_t call_current_context(Device *device, const uint64_t *argument) {
    const DriverContext *context = context_current(device);
    bool pops = argument[1];
    if (pops && !context) {
        return call_fail(device, cudaErrorDeviceUninitialized, NULL,
                         "this thread has no current context");
    }
    if (pops) {
        replace_current(device, NULL);
    }
    return pops && !argument[0]
               ? cudaSuccess
               : argument_store_word(device, argument[0], context ? context->handle : 0);
}

// Only the default streams need a context to say which they are.
cudaError_t call_synchronise_in_context(Device *device, const uint64_t *argument) {
    bool is_default = argument[0] <= (uintptr_t)CU_STREAM_PER_THREAD;
    TRY(is_default ? contexts_admit_driver(device, NEEDS_CONTEXT) : cudaSuccess);
    return call_synchronise_stream(device, argument);
}

// A primary context always says that it maps the host's memory.
cudaError_t call_context_flags(Device *device, const uint64_t *argument) {
    const DriverContext *context = context_current(device);
    return argument_store_int(device, argument[0],
                              (int)context->flags | (context->is_primary ? CU_CTX_MAP_HOST : 0));
}

cudaError_t call_peer_context(Device *device, const uint64_t *argument) {
    const DriverContext *peer = find_context(device, argument[0]);
    return peer ? (argument[2] ? call_enable_peer
                               : call_disable_peer)(device, (uint64_t[]){peer->device, argument[1]})
                : cudaErrorDeviceUninitialized;
}

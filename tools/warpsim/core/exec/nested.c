#include "warpsim/core/exec/nested.h"

#include <inttypes.h>
#include <string.h>

#include "warpsim/core/exec/handlers.h"
#include "warpsim/core/machine/bytes.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"
#include "warpsim/core/program/decode.h"
#include "warpsim/include/driver_types.h"
#include "warpsim/include/warpsim/nested_calls.h"

// A handle holds the number of its grid's operation, so that any other grid's is known.
#define OWN_HANDLE BIT(60)
#define BLOCKS_STREAM BIT(59)
#define THREADS_STREAM BIT(58)
enum { GRID_SHIFT = 26 };

typedef struct {
    Geometry geometry;
    uint64_t stream;
    cudaError_t last_error;
    size_t failures_seen; // Those of its own before this one have been asked about.
} Thread;

typedef struct {
    const Thread *thread;
    Place place;
    const char *message, *evidence;
} FailedLaunch;

typedef enum { NOT_LIVE, LIVE_STREAM, LIVE_EVENT } HandleState;

typedef struct Nested {
    Table threads; // By serial number and lane.
    VECTOR(HandleState) handles;
    VECTOR(FailedLaunch) failures;
} Nested;

// One thread's call.
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    unsigned lane;
    Nested *nested;
    Thread *thread;
} Caller;

static Caller find_caller(Warp *warp, const Instruction *instruction, unsigned lane) {
    Launch *launch = warp->launch;
    launch->nested = launch->nested ? launch->nested : NEW(Nested);
    uint64_t key = (uint64_t)warp->serial * WARP_SIZE + lane;
    Thread *thread = table_get(&launch->nested->threads, NULL, key);
    if (!thread) {
        thread = arena_take(&launch->arena, 1, sizeof *thread);
        table_put(&launch->nested->threads, NULL, key, thread);
    }
    return (Caller){warp, instruction, lane, launch->nested, thread};
}

static Place place_of(const Caller *caller) {
    return report_place(caller->warp->frame, caller->instruction);
}

static cudaError_t misuse(const Caller *caller, FindingKind kind, cudaError_t error,
                          const char *message, const char *advice) {
    Finding *finding = report_lanes(caller->warp, lane_bit(caller->lane),
                                    (Cause){.kind = kind, .place = place_of(caller)});
    if (finding) {
        finding->message = message;
        finding->evidence = describe(caller->warp->launch->machine, "%s makes the call",
                                     report_thread(caller->warp, caller->lane));
        finding->advice = advice;
    }
    return caller->thread->last_error = error;
}

static uint64_t first_handle(const Caller *caller) {
    return OWN_HANDLE | (uint64_t)caller->warp->launch->operation->number << GRID_SHIFT;
}

static bool check_handle(const Caller *caller, uint64_t handle, HandleState wanted) {
    uint64_t index = handle - first_handle(caller);
    bool is_own = index < caller->nested->handles.count;
    if (is_own && caller->nested->handles.at[index] == wanted) {
        return true;
    }
    misuse(caller, FINDING_API_MISUSE, cudaErrorInvalidResourceHandle,
           describe(caller->warp->launch->machine, "this %s %s",
                    wanted == LIVE_STREAM ? "stream" : "event",
                    is_own ? "has been destroyed" : "was not created by this grid"),
           is_own
               ? NULL
               : "A kernel can use neither the host's streams and events nor those of its parent.");
    return false;
}

// Stream 0 is one for each block. Returns 0 after a report.
static uint64_t find_stream(const Caller *caller, uint64_t handle) {
    if (!handle) {
        return BLOCKS_STREAM | caller->warp->block->first_serial;
    }
    if (handle == (uintptr_t)cudaStreamPerThread) {
        return THREADS_STREAM | ((uint64_t)caller->warp->serial * WARP_SIZE + caller->lane);
    }
    return handle == TAIL_STREAM || handle == FIRE_AND_FORGET_STREAM ||
                   check_handle(caller, handle, LIVE_STREAM)
               ? handle
               : 0;
}

static void queue(const Caller *caller, Child child) {
    Launch *launch = caller->warp->launch;
    if (launch->mode != MODE_DRY_RUN) {
        child.place = place_of(caller);
        emit_child(caller->warp, caller->lane, &child);
        VECTOR_PUSH(launch->children, child);
    }
}

uint64_t nested_configure(Warp *warp, const Instruction *instruction, unsigned lane) {
    Caller caller = find_caller(warp, instruction, lane);
    Geometry *geometry = &caller.thread->geometry;
    for (unsigned axis = 0; axis < 3; axis++) {
        geometry->grid[axis] = (uint32_t)lane_input(warp, instruction, axis, lane);
        geometry->block[axis] = (uint32_t)lane_input(warp, instruction, 3 + axis, lane);
    }
    geometry->dynamic_shared_bytes = lane_input(warp, instruction, 6, lane);
    caller.thread->stream = lane_input(warp, instruction, 7, lane);
    return 0;
}

// NULL if the kernel can be launched so.
static const char *find_obstacle(Machine *machine, Function *kernel, const Geometry *geometry) {
    const uint32_t *grid = geometry->grid, *block = geometry->block;
    uint32_t bound = kernel->ptx->max_threads ? kernel->ptx->max_threads : MAX_BLOCK_THREADS;
    uint64_t static_bytes = function_needs(kernel).shared_bytes;
    uint64_t room =
        kernel->raised_shared_limit
            ? kernel->raised_shared_limit
            : DEFAULT_SHARED_LIMIT - LESSER(static_bytes, (uint64_t)DEFAULT_SHARED_LIMIT);
    if (!grid[0] || !grid[1] || !grid[2] || !block[0] || !block[1] || !block[2]) {
        return describe(machine, "its %s is empty",
                        grid[0] && grid[1] && grid[2] ? "block" : "grid");
    }
    if (block[0] > bound || block[1] > bound || block[2] > MAX_BLOCK_DEPTH ||
        extent_size(block) > bound) {
        return describe(machine,
                        "a block of %" PRIu32 " x %" PRIu32 " x %" PRIu32
                        " threads is past the limit of %" PRIu32 " in all, and %d in z",
                        block[0], block[1], block[2], bound, MAX_BLOCK_DEPTH);
    }
    if (grid[0] > INT32_MAX || grid[1] > MAX_GRID_HEIGHT || grid[2] > MAX_GRID_HEIGHT) {
        return describe(machine, "its grid is past the limit of 2^31 - 1 in x, and %d in y and z",
                        MAX_GRID_HEIGHT);
    }
    return geometry->dynamic_shared_bytes > room
               ? describe(machine,
                          "it asks for %" PRIu64
                          " bytes of dynamic shared memory, and the kernel's limit is %" PRIu64,
                          geometry->dynamic_shared_bytes, room)
               : NULL;
}

// The types are not known, so only a word that is exactly like such a pointer counts as one.
static const char *private_memory_at(const Warp *warp, uint64_t word) {
    if (address_is_shared(word) && word - shared_address(shared_index(word)) < BIT(19)) {
        return "shared";
    }
    return address_is_local(word) && local_frame(word) <= warp->frames.count &&
                   (uint64_t)local_offset(word) < BIT(20)
               ? "local"
               : NULL;
}

static bool check_arguments(const Caller *caller, const Function *kernel,
                            const uint8_t *parameters) {
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        FrameRange range = kernel->parameters.at[i];
        for (uint32_t at = 0; at + sizeof(uint64_t) <= range.bytes; at += sizeof(uint64_t)) {
            const char *memory = private_memory_at(
                caller->warp, read_bytes(parameters + range.offset + at, sizeof(uint64_t)));
            if (memory) {
                misuse(caller, FINDING_UNDEFINED, cudaErrorInvalidValue,
                       describe(caller->warp->launch->machine,
                                "this launch gives %s a pointer to %s memory, in argument %zu",
                                kernel->name, memory, i + 1),
                       "A child grid can reach only global and constant memory. Pass the value, or "
                       "put it there.");
                return false;
            }
        }
    }
    return true;
}

static void launch_child(const Caller *caller, Function *kernel, const uint8_t *parameters) {
    Machine *machine = caller->warp->launch->machine;
    Child child = {
        .kernel = kernel, .geometry = caller->thread->geometry, .parameters = parameters};
    const char *obstacle = find_obstacle(machine, kernel, &child.geometry);
    if (obstacle) {
        caller->thread->last_error = cudaErrorInvalidConfiguration;
        VECTOR_PUSH(caller->nested->failures,
                    {caller->thread, place_of(caller),
                     describe(machine, "this launch fails, because %s", obstacle),
                     describe(machine, "%s makes it", report_thread(caller->warp, caller->lane))});
        return;
    }
    child.stream = find_stream(caller, caller->thread->stream);
    if (child.stream && check_arguments(caller, kernel, parameters)) {
        queue(caller, child);
    }
}

static uint8_t *new_parameters(Warp *warp, Function *kernel) {
    decode_function(kernel);
    return arena_take(&warp->launch->machine->words, function_parameter_bytes(kernel), 1);
}

uint64_t nested_launch(Warp *warp, const Instruction *instruction, unsigned lane) {
    Caller caller = find_caller(warp, instruction, lane);
    const Call *call = instruction->call;
    uint8_t *parameters = new_parameters(warp, call->callee);
    for (size_t i = 0; i < LESSER(call->arguments.count, call->callee->parameters.count); i++) {
        FrameRange from = call->arguments.at[i], to = call->callee->parameters.at[i];
        for (uint32_t at = 0; at < LESSER(from.bytes, to.bytes); at++) {
            parameters[to.offset + at] = warp->frame->local[local_position(from.offset + at, lane)];
        }
    }
    launch_child(&caller, call->callee, parameters);
    return 0;
}

// In the buffer, each argument lies at the next multiple of its alignment.
static cudaError_t launch_packed(const Caller *caller, uint64_t address, uint64_t buffer) {
    Launch *launch = caller->warp->launch;
    Function *kernel = table_get(&launch->program->functions_by_address, NULL, address);
    const Object *object = memory_find(&launch->machine->memory, buffer);
    if (!kernel || !kernel->ptx->is_kernel || !object || object->freed) {
        return misuse(caller, FINDING_API_MISUSE, cudaErrorInvalidDeviceFunction,
                      "this launches something that is no kernel", NULL);
    }
    uint8_t *parameters = new_parameters(caller->warp, kernel);
    for (uint64_t i = 0, offset = 0; i < kernel->parameters.count; i++) {
        FrameRange to = kernel->parameters.at[i];
        uint64_t alignment = kernel->ptx->parameters.at[i].alignment;
        offset = (offset + alignment - 1) / alignment * alignment;
        if (object_holds(object, object->address + offset, to.bytes)) {
            memcpy(parameters + to.offset, object->data + offset, to.bytes);
        }
        offset += to.bytes;
    }
    launch_child(caller, kernel, parameters);
    return cudaSuccess;
}

static uint64_t create(const Caller *caller, HandleState kind, uint64_t flags) {
    bool is_stream = kind == LIVE_STREAM;
    if (is_stream ? flags != cudaStreamNonBlocking : !(flags & cudaEventDisableTiming)) {
        misuse(caller, FINDING_API_MISUSE, cudaErrorInvalidValue,
               is_stream ? "a kernel must create a stream with cudaStreamNonBlocking"
                         : "a kernel must create an event with cudaEventDisableTiming",
               NULL);
        return 0;
    }
    VECTOR_PUSH(caller->nested->handles, kind);
    return first_handle(caller) + caller->nested->handles.count - 1;
}

static cudaError_t destroy(const Caller *caller, HandleState kind, uint64_t handle) {
    if (!check_handle(caller, handle, kind)) {
        return cudaErrorInvalidResourceHandle;
    }
    caller->nested->handles.at[handle - first_handle(caller)] = NOT_LIVE;
    return cudaSuccess;
}

static cudaError_t use_event(const Caller *caller, ChildKind kind, uint64_t handle,
                             uint64_t event) {
    if (handle == TAIL_STREAM || handle == FIRE_AND_FORGET_STREAM) {
        return misuse(
            caller, FINDING_API_MISUSE, cudaErrorInvalidValue,
            "the tail and fire-and-forget streams can neither record nor wait for an event",
            "Create a stream with cudaStreamCreateWithFlags.");
    }
    uint64_t stream = find_stream(caller, handle);
    if (!stream || !check_handle(caller, event, LIVE_EVENT)) {
        return cudaErrorInvalidResourceHandle;
    }
    queue(caller, (Child){kind, stream, event});
    return cudaSuccess;
}

uint64_t nested_call(Warp *warp, const Instruction *instruction, unsigned lane) {
    Caller caller = find_caller(warp, instruction, lane);
    uint64_t first = lane_input(warp, instruction, 1, lane),
             second = lane_input(warp, instruction, 2, lane);
    cudaError_t last_error = caller.thread->last_error;
    switch (lane_input(warp, instruction, 0, lane)) {
    case __WARPSIM_LAST_ERROR:
        caller.thread->failures_seen = caller.nested->failures.count;
        caller.thread->last_error = first ? cudaSuccess : last_error;
        return last_error;
    case __WARPSIM_CURRENT_DEVICE:
        return warp->launch->operation->device;
    case __WARPSIM_CREATE_STREAM:
        return create(&caller, LIVE_STREAM, first);
    case __WARPSIM_CREATE_EVENT:
        return create(&caller, LIVE_EVENT, first);
    case __WARPSIM_DESTROY_STREAM:
        return destroy(&caller, LIVE_STREAM, first);
    case __WARPSIM_DESTROY_EVENT:
        return destroy(&caller, LIVE_EVENT, first);
    case __WARPSIM_LAUNCH_PACKED:
        return launch_packed(&caller, first, second);
    case __WARPSIM_RECORD_EVENT:
        return use_event(&caller, CHILD_RECORD, first, second);
    case __WARPSIM_WAIT_EVENT:
        return use_event(&caller, CHILD_WAIT, first, second);
    default:
        return cudaErrorNotSupported;
    }
}

void nested_finish(Launch *launch) {
    Nested *nested = launch->nested;
    if (!nested) {
        return;
    }
    for (size_t i = 0; launch->mode != MODE_DRY_RUN && i < nested->failures.count; i++) {
        const FailedLaunch *failure = &nested->failures.at[i];
        if (i >= failure->thread->failures_seen && !launch->stopped) {
            Cause cause = {FINDING_LAUNCH_CONFIG, failure->place,
                           .launch = launch->operation->number};
            Finding *finding = findings_note(&launch->machine->findings, cause);
            finding->threads++;
            if (!finding->message) {
                finding->message = failure->message;
                finding->evidence = failure->evidence;
                finding->advice = "Nothing checks for it, and the host is not told. Call "
                                  "cudaGetLastError() in the kernel, after the launch.";
            }
        }
    }
    table_free(&nested->threads);
    free(nested->handles.at);
    free(nested->failures.at);
    free(nested);
    launch->nested = NULL;
}

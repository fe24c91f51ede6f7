#include "warpsim/api/allocations.h"

#include <inttypes.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/capture.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/host.h"
#include "warpsim/api/pools.h"
#include "warpsim/api/streams.h"
#include "warpsim/observers/races.h"
#include "warpsim/observers/shadow.h"

void allocation_release(Device *device, Object *object) {
    if (object_is_mapped(object)) {
        host_order(device, (Order){ORDER_UNMAP, {object->address, object->bytes}});
    }
    object->freed_at = device->site;
    pool_remove(device, object);
    memory_release(&device->machine.memory, object);
}

// `made` is left NULL for an allocation of nothing.
static cudaError_t allocate(Device *device, uint64_t result, uint32_t owner, ObjectKind kind,
                            uint64_t bytes, Object **made) {
    Object *object = bytes ? memory_allocate(&device->machine.memory, owner, kind, bytes) : NULL;
    if (object && object_is_mapped(object) &&
        !host_order(device, (Order){ORDER_MAP, {object->address, bytes, object->file_offset}})) {
        memory_release(&device->machine.memory, object);
        object = NULL;
    }
    cudaError_t error = argument_store_word(device, result, object ? object->address : 0);
    if (object && error) {
        allocation_release(device, object);
    } else if (object) {
        object->allocated_at = device->site;
        *made = object;
    } else if (bytes && !error) {
        return call_fail_for_room(device, bytes);
    }
    return error;
}

cudaError_t call_allocate(Device *device, const uint64_t *argument) {
    ObjectKind kind = argument[2] == cudaMemoryTypeHost      ? OBJECT_PINNED
                      : argument[2] == cudaMemoryTypeManaged ? OBJECT_MANAGED
                                                             : OBJECT_DEVICE;
    uint64_t flags = argument[3];
    if (kind != OBJECT_MANAGED) {
        TRY(argument_check_flags(device, flags,
                                 cudaHostAllocPortable | cudaHostAllocMapped |
                                     cudaHostAllocWriteCombined));
    } else if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "its flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    }
    Object *object = NULL;
    TRY(capture_check_unsafe_call(device));
    TRY(allocate(device, argument[0], device->current, kind, argument[1], &object));
    if (object && kind == OBJECT_PINNED && flags) {
        table_put(&device->allocation_flags, NULL, (uintptr_t)object,
                  arena_copy(&device->machine.words, &flags, 1, sizeof flags));
    }
    return cudaSuccess;
}

static uint64_t pitch_for(uint64_t width) {
    return (LESSER(width, DEVICE_MEMORY_BYTES + 1) + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT *
           PITCH_ALIGNMENT;
}

static uint64_t saturating_product(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static cudaError_t allocate_rows(Device *device, uint64_t result, uint64_t width, uint64_t rows) {
    Object *object = NULL;
    TRY(capture_check_unsafe_call(device));
    TRY(allocate(device, result, device->current, OBJECT_DEVICE,
                 saturating_product(pitch_for(width), rows), &object));
    if (object) {
        object->pitch = pitch_for(width);
        object->row_bytes = width;
    }
    return cudaSuccess;
}

cudaError_t call_allocate_pitched(Device *device, const uint64_t *argument) {
    TRY(argument_store_word(device, argument[1], pitch_for(argument[2])));
    return allocate_rows(device, argument[0], argument[2], argument[3]);
}

cudaError_t call_allocate_volume(Device *device, const uint64_t *argument) {
    struct cudaPitchedPtr pitched =
        make_cudaPitchedPtr(NULL, pitch_for(argument[1]), argument[1], argument[2]);
    TRY(argument_store(device, argument[0], &pitched, sizeof pitched));
    return allocate_rows(device, argument[0] + offsetof(struct cudaPitchedPtr, ptr), argument[1],
                         saturating_product(argument[2], argument[3]));
}

// For other streams, allocating or freeing in a stream is like writing every byte.
static cudaError_t run_ownership_change(Device *device, const Work *work, uint32_t track) {
    Object *object = memory_find(&device->machine.memory, work->to.address);
    if (object->freed) {
        return call_refuse(
            device, "a graph that is launched again after its allocation was freed outside it");
    }
    const Operation *operation =
        work_queue(device, work, track, (Operation){.kind = OPERATION_OTHER}, 0);
    races_transfer(&device->machine, object,
                   (Transfer){operation, {0, object->bytes, object->bytes, 1}, true});
    shadow_fill(object, 0, object->bytes, SHADOW_NEVER_WRITTEN); // A graph gets it anew each time.
    return cudaSuccess;
}

static Work describe_ownership_change(Device *device, const Object *object,
                                      enum cudaGraphNodeType type) {
    Work work = work_begin(device, run_ownership_change);
    work.to.address = object->address;
    work.node_type = type;
    return work;
}

cudaError_t allocation_describe_node(Device *device, uint64_t wanted, Work *work) {
    struct cudaMemAllocNodeParams node;
    TRY(argument_load(device, wanted, &node, sizeof node));
    TRY(devices_check_number(device, (uint64_t)node.poolProps.location.id));
    Object *object = NULL;
    TRY(allocate(device, wanted + offsetof(struct cudaMemAllocNodeParams, dptr),
                 (uint32_t)node.poolProps.location.id, OBJECT_DEVICE, node.bytesize, &object));
    if (!object) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "its size is 0");
    }
    object->is_pooled = object->is_made_by_graph = true;
    *work = describe_ownership_change(device, object, cudaGraphNodeTypeMemAlloc);
    return cudaSuccess;
}

cudaError_t call_allocate_in_stream(Device *device, const uint64_t *argument) {
    const Stream *stream = stream_find(device, argument[2]);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    Pool *pool = pool_find(device, argument[3], stream->device);
    if (!pool) {
        return cudaErrorInvalidValue;
    }
    Object *object = NULL;
    TRY(allocate(device, argument[0], pool->device, OBJECT_DEVICE, argument[1], &object));
    if (!object) {
        return cudaSuccess;
    }
    pool_add(device, pool, object);
    object->is_made_by_graph = stream->capture;
    Work work = describe_ownership_change(device, object, cudaGraphNodeTypeMemAlloc);
    return stream_submit(device, argument[2], &work, false);
}

// NULL after failing the call with cudaErrorInvalidValue.
static Object *find_allocation(Device *device, uint64_t address, bool is_pinned) {
    Machine *machine = &device->machine;
    Object *object = memory_find(&machine->memory, address);
    if (!object || !object->allocated_at || object->kind == OBJECT_MIRROR) {
        call_fail(device, cudaErrorInvalidValue,
                  "Memory from malloc or new is released with free or delete.",
                  "no CUDA call allocated this pointer");
        return NULL;
    }
    if (object->reservation) {
        call_fail(device, cudaErrorInvalidValue, "Use cuMemUnmap and cuMemAddressFree.",
                  "the pointer is from cuMemAddressReserve");
        return NULL;
    }
    if (!object->freed && address == object->address &&
        is_pinned == (object->kind == OBJECT_PINNED)) {
        return object;
    }
    Place here = host_place(device, device->site);
    const char *about = describe_object(machine, object, here);
    device->subject = object;
    if (object->freed) {
        call_fail(device, cudaErrorInvalidValue, about, "the memory was already freed on %s",
                  describe_place(machine, describe_call_site(machine, object->freed_at), here));
    } else if (address != object->address) {
        call_fail(device, cudaErrorInvalidValue, about,
                  "the pointer is not the start of its allocation");
    } else {
        call_fail(device, cudaErrorInvalidValue, about, "this memory must be freed with %s",
                  device->interface == INTERFACE_DRIVER
                      ? (is_pinned ? "cuMemFree" : "cuMemFreeHost")
                  : is_pinned ? "cudaFree"
                              : "cudaFreeHost");
    }
    return NULL;
}

// Work that the host has not waited for and that uses the memory, other than its allocation.
static const Operation *find_user(Machine *machine, const Object *object) {
    Span whole = {0, object->bytes, object->bytes, 1};
    Clock known = {0};
    clock_merge(&known, &machine->timeline.host);
    const Operation *user;
    while ((user = races_find_conflict(machine, object, &whole, true,
                                       timeline_view(&machine->timeline, &known))
                       .operation) &&
           user->kind == OPERATION_OTHER) {
        while (known.count <= user->track) {
            VECTOR_PUSH(known, 0);
        }
        known.at[user->track] = user->number;
    }
    free(known.at);
    return user;
}

static void check_unused(Device *device, const Object *object) {
    Machine *machine = &device->machine;
    const Operation *user = find_user(machine, object);
    Finding *finding = user ? call_finding(device, FINDING_MISSING_SYNC) : NULL;
    if (finding) {
        finding->other = describe_call_site(machine, user->call_site);
        finding->message = describe(machine, "this frees %s, but %s may still be using it",
                                    describe_noun(machine, object),
                                    describe_operation(machine, user, finding->cause.place));
        finding->advice = "cudaFree does not wait when the memory is from cudaMallocAsync. Use "
                          "cudaFreeAsync in the stream that uses it.";
    }
}

cudaError_t call_release(Device *device, const uint64_t *argument) {
    if (!argument[0]) {
        return cudaSuccess;
    }
    Object *object = find_allocation(device, argument[0], argument[1] == cudaMemoryTypeHost);
    if (!object) {
        return cudaErrorInvalidValue;
    }
    TRY(capture_check_unsafe_call(device));
    if (object->is_pooled) {
        check_unused(device, object);
    } else {
        TRY(host_wait_for_queued(device, object_has_one_device(object) ? device_set(object->device)
                                                                       : ALL_DEVICES));
    }
    allocation_release(device, object);
    return cudaSuccess;
}

cudaError_t allocation_describe_free_node(Device *device, uint64_t address, Work *work) {
    Object *object = find_allocation(device, address, false);
    if (!object || !object->is_made_by_graph) {
        return object ? call_fail(device, cudaErrorInvalidValue, NULL,
                                  "a graph can free only what a graph allocates")
                      : cudaErrorInvalidValue;
    }
    object->is_freed_by_graph = true;
    *work = describe_ownership_change(device, object, cudaGraphNodeTypeMemFree);
    return cudaSuccess;
}

cudaError_t call_release_in_stream(Device *device, const uint64_t *argument) {
    if (!argument[0]) {
        return cudaSuccess;
    }
    const Stream *stream = stream_find(device, argument[1]);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    Work work;
    if (stream->capture) {
        TRY(allocation_describe_free_node(device, argument[0], &work));
        return stream_submit(device, argument[1], &work, false);
    }
    Object *object = find_allocation(device, argument[0], false);
    if (!object) {
        return cudaErrorInvalidValue;
    }
    work = describe_ownership_change(device, object, cudaGraphNodeTypeMemFree);
    TRY(stream_submit(device, argument[1], &work, false));
    allocation_release(device, object);
    return cudaSuccess;
}

cudaError_t call_register_host(Device *device, const uint64_t *argument) {
    Memory *memory = &device->machine.memory;
    uint64_t address = argument[0], bytes = argument[1];
    uint8_t probe;
    TRY(argument_check_flags(device, argument[2],
                             cudaHostRegisterPortable | cudaHostRegisterMapped |
                                 cudaHostRegisterIoMemory | cudaHostRegisterReadOnly));
    if (!bytes || bytes > DEVICE_MEMORY_BYTES || address_is_global(address) ||
        !host_read(device, address, &probe, 1) ||
        !host_read(device, address + bytes - 1, &probe, 1)) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "the range is not ordinary host memory");
    }
    if (memory_find(memory, address) || memory_find(memory, address + bytes - 1)) {
        return call_fail(device, cudaErrorHostMemoryAlreadyRegistered, NULL,
                         "the memory is pinned already");
    }
    Object *mirror = memory_add_mirror(memory, address, bytes);
    mirror->allocated_at = device->site;
    mirror->device = device->current;
    table_put(&device->allocation_flags, NULL, (uintptr_t)mirror,
              arena_copy(&device->machine.words, &argument[2], 1, sizeof *argument));
    host_order(device, (Order){ORDER_WATCH, {address, bytes}});
    return cudaSuccess;
}

cudaError_t call_unregister_host(Device *device, const uint64_t *argument) {
    Object *object = memory_find(&device->machine.memory, argument[0]);
    if (!object || object->kind != OBJECT_MIRROR || object->variable ||
        object->address != argument[0]) {
        return call_fail(device, cudaErrorHostMemoryNotRegistered, NULL,
                         "cudaHostRegister was not given this pointer");
    }
    TRY(host_wait_for_devices(device, ALL_DEVICES));
    allocation_release(device, object);
    return cudaSuccess;
}

// Questions and advice about memory that is allocated already.
#include "warpsim/api/arguments.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/host.h"
#include "warpsim/api/streams.h"

static enum cudaMemoryType memory_type(const Device *device, uint64_t address, uint64_t bytes) {
    const Object *object = memory_find(&device->machine.memory, address);
    if (!object || object->freed || !object_holds(object, address, bytes)) {
        return cudaMemoryTypeUnregistered;
    }
    if (object->kind == OBJECT_MIRROR) {
        return object->variable ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
    }
    return object->kind == OBJECT_PINNED    ? cudaMemoryTypeHost
           : object->kind == OBJECT_MANAGED ? cudaMemoryTypeManaged
                                            : cudaMemoryTypeDevice;
}

cudaError_t call_device_pointer(Device *device, const uint64_t *argument) {
    TRY(argument_check_flags(device, argument[2], 0));
    return memory_type(device, argument[1], 1) == cudaMemoryTypeHost
               ? argument_store_word(device, argument[0], argument[1])
               : call_fail(device, cudaErrorInvalidValue, NULL, "the memory is not pinned");
}

cudaError_t call_pointer_attributes(Device *device, const uint64_t *argument) {
    enum cudaMemoryType type = memory_type(device, argument[1], 1);
    void *pointer = (void *)argument[1]; // NOLINT(performance-no-int-to-ptr)
    int owner =
        type ? (int)memory_find(&device->machine.memory, argument[1])->device : cudaInvalidDeviceId;
    struct cudaPointerAttributes attributes = {type, owner, type ? pointer : NULL,
                                               type == cudaMemoryTypeDevice ? NULL : pointer};
    return argument_store(device, argument[0], &attributes, sizeof attributes);
}

cudaError_t call_memory_info(Device *device, const uint64_t *argument) {
    const Memory *memory = &device->machine.memory;
    uint64_t available = memory->capacity - memory->bytes_in_use[device->current];
    TRY(argument[0] ? argument_store_word(device, argument[0], available) : cudaSuccess);
    return argument[1] ? argument_store_word(device, argument[1], memory->capacity) : cudaSuccess;
}

cudaError_t call_host_flags(Device *device, const uint64_t *argument) {
    if (memory_type(device, argument[1], 1) != cudaMemoryTypeHost) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "the memory is not pinned");
    }
    const Object *object = memory_find(&device->machine.memory, argument[1]);
    const uint64_t *flags = table_get(&device->allocation_flags, NULL, (uintptr_t)object);
    return argument_store_int(device, argument[0], (int)(flags ? *flags : 0) | cudaHostAllocMapped);
}

static cudaError_t check_managed(Device *device, uint64_t address, uint64_t bytes) {
    return bytes && memory_type(device, address, bytes) == cudaMemoryTypeManaged
               ? cudaSuccess
               : call_fail(device, cudaErrorInvalidValue, NULL, "the range is %s",
                           bytes ? "not all managed memory" : "empty");
}

// Where managed pages lie changes no result, so advice and prefetches are only checked.
cudaError_t call_advise(Device *device, const uint64_t *argument) {
    TRY(check_managed(device, argument[0], argument[1]));
    uint64_t place = argument[2], advice = argument[4];
    TRY(argument_check_choice(device, advice - 1, cudaMemAdviseUnsetAccessedBy - 1));
    if (!place || place > cudaMemLocationTypeHostNumaCurrent) {
        return call_fail(device, cudaErrorInvalidValue,
                         "Set it even if the advice concerns no place.",
                         "the location has no type");
    }
    bool concerns_place =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    return concerns_place && place == cudaMemLocationTypeDevice &&
                   argument[3] >= device->machine.settings.devices
               ? call_fail(device, cudaErrorInvalidValue, NULL, "there is no device %d",
                           (int)argument[3])
               : cudaSuccess;
}

cudaError_t call_attach(Device *device, const uint64_t *argument) {
    uint64_t start = argument[0], bytes = argument[1], flags = argument[2];
    TRY(check_managed(device, start, GREATER(bytes, 1)));
    const Object *object = memory_find(&device->machine.memory, start);
    if (start != object->address || (bytes && bytes != object->bytes)) {
        return call_fail(device, cudaErrorInvalidValue, "A size of 0 stands for all of it.",
                         "the range is only part of an allocation");
    }
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost &&
        flags != cudaMemAttachSingle) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "it needs exactly one cudaMemAttach flag");
    }
    const Stream *stream = stream_find(device, argument[3]);
    if (stream && flags == cudaMemAttachSingle && stream_is_legacy(device, stream)) {
        return call_fail(device, cudaErrorInvalidValue, "Create a stream for it.",
                         "memory cannot be attached to the default stream alone");
    }
    return stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static cudaError_t run_prefetch(Device *device, const Work *work, uint32_t track) {
    Operation prefetch = {.kind = OPERATION_OTHER, .bytes = work->width};
    prefetch.direction =
        work->direction == cudaMemcpyHostToDevice ? "host-to-device" : "device-to-host";
    work_queue(device, work, track, prefetch, 0);
    return cudaSuccess;
}

cudaError_t call_prefetch(Device *device, const uint64_t *argument) {
    TRY(check_managed(device, argument[0], argument[1]));
    TRY(argument_check_flags(device, argument[5], 0));
    bool to_device = argument[2] == cudaMemLocationTypeDevice;
    TRY(to_device ? devices_check_number(device, argument[3]) : cudaSuccess);
    Work work = work_begin(device, run_prefetch);
    work.width = argument[1];
    work.node_type = cudaGraphNodeTypeEmpty;
    work.direction = to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    return stream_submit(device, argument[4], &work, false);
}

cudaError_t call_name_memory(Device *device, const uint64_t *argument) {
    Object *object = memory_find(&device->machine.memory, argument[0]);
    if (!object || object->name || !object_holds(object, argument[0], 0)) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "the pointer is in no allocation, or that has a name already");
    }
    object->name = host_read_name(device, argument[1], argument[2]);
    object->margin = argument[0] - object->address;
    object_note_change(object);
    return cudaSuccess;
}

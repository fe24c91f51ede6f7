// The driver's calls that differ a little from the runtime's, about devices, memory and memsets.
#include <inttypes.h>
#include <string.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/memsets.h"
#include "warpsim/api/regions.h"
#include "warpsim/api/streams.h"
#include "warpsim/include/cuda.h"

cudaError_t call_get_device(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[1]));
    return argument_store_int(device, argument[0], (int)argument[1]);
}

cudaError_t call_device_name(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[2]));
    if ((int64_t)argument[1] <= 0) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "there is no room for the name");
    }
    OWNED char *name = text_format("%.*s", (int)argument[1] - 1, DEVICE_NAME);
    return argument_store(device, argument[0], name, strlen(name) + 1);
}

cudaError_t call_device_capacity(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[1]));
    return argument_store_word(device, argument[0], device->machine.memory.capacity);
}

cudaError_t call_device_capability(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[2]));
    TRY(argument_store_int(device, argument[0], (int)device->machine.settings.capability / 10));
    return argument_store_int(device, argument[1], (int)device->machine.settings.capability % 10);
}

// The runtime has no name for these. It numbers the others as the driver does.
cudaError_t call_driver_attribute(Device *device, const uint64_t *argument) {
    const struct {
        CUdevice_attribute attribute;
        int value;
    } own[] = {
        {CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER, 1},
        {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1},
        {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED,
         device->machine.settings.capability >= 90},
        {CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0},
        {CU_DEVICE_ATTRIBUTE_HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0},
    };
    TRY(devices_check_number(device, argument[2]));
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (own[i].attribute == argument[1]) {
            return argument_store_int(device, argument[0], own[i].value);
        }
    }
    return call_attribute(device, argument);
}

cudaError_t call_allocate_some(Device *device, const uint64_t *argument) {
    return argument[1] ? call_allocate(device, argument)
                       : call_fail(device, cudaErrorInvalidValue,
                                   "Unlike the runtime, the driver refuses to allocate nothing.",
                                   "its size is 0");
}

cudaError_t call_allocate_rows(Device *device, const uint64_t *argument) {
    if (!argument[2] || !argument[3]) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "its width or its height is 0");
    }
    return argument[4] == 4 || argument[4] == 8 || argument[4] == 16
               ? call_allocate_pitched(device, argument)
               : call_fail(device, cudaErrorInvalidValue, NULL,
                           "an element must have 4, 8 or 16 bytes");
}

// NULL after failing the call with `error`.
static const Object *find_allocation(Device *device, uint64_t address, cudaError_t error) {
    const Object *object = memory_find(&device->machine.memory, address);
    if (object && !object->freed && object_holds(object, address, 1)) {
        return object;
    }
    call_fail(device, error, NULL, "the pointer is in no allocation");
    return NULL;
}

cudaError_t call_address_range(Device *device, const uint64_t *argument) {
    const Object *object = find_allocation(device, argument[2], cudaErrorSymbolNotFound);
    if (!object || object->reservation) {
        return object ? call_refuse(device, "cuMemGetAddressRange of reserved addresses")
                      : cudaErrorSymbolNotFound;
    }
    TRY(argument[0] ? argument_store_word(device, argument[0], object->address) : cudaSuccess);
    return argument[1] ? argument_store_word(device, argument[1], object->bytes) : cudaSuccess;
}

cudaError_t call_pointer_fact(Device *device, const uint64_t *argument) {
    const Object *object = find_allocation(device, argument[2], cudaErrorInvalidValue);
    if (!object) {
        return cudaErrorInvalidValue;
    }
    bool is_on_device = region_is_on_device(object), is_hosts = region_host_can_reach(object);
    switch (argument[1]) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return argument_store_int(device, argument[0],
                                  is_on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return argument_store_int(device, argument[0], is_on_device && is_hosts);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return argument_store_int(device, argument[0], (int)object->device);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return argument_store_word(device, argument[0], argument[2]);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return is_hosts ? argument_store_word(device, argument[0], argument[2])
                        : call_fail(device, cudaErrorInvalidValue, NULL,
                                    "the host cannot reach this memory");
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return argument_store_word(device, argument[0], object->address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        return argument_store_word(
            device, argument[0], object->reservation ? object->reservation->bytes : object->bytes);
    default:
        return call_refuse(device, "this attribute of a pointer");
    }
}

// The arguments are where, the pitch, the value, the elements in a row, the rows, an element's
// size, the stream, and whether it is asynchronous.
cudaError_t call_set_elements(Device *device, const uint64_t *argument) {
    uint64_t to = argument[0], pitch = argument[1], rows = argument[4], size = argument[5];
    if (!size || to % size || (rows > 1 && pitch % size)) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "the %s is not a multiple of %" PRIu64 " bytes",
                         size && to % size ? "address" : "pitch", size);
    }
    if (rows > 1 && argument[3] > pitch / size) {
        return call_fail(device, cudaErrorInvalidValue,
                         "The width counts elements, and the pitch bytes.",
                         "a row is wider than the pitch");
    }
    uint32_t repeats = size == 1 ? 0x01010101 : size == 2 ? 0x00010001 : 1;
    Work work;
    TRY(memset_describe(device, &work, (Region){to, pitch, 0},
                        make_cudaExtent(LESSER(argument[3], BIT(60)) * size, rows, 1),
                        (uint32_t)argument[2] * repeats));
    return stream_submit(device, argument[6], &work,
                         !argument[7] && region_host_can_reach(region_object(device, to)));
}

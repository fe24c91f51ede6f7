// What a program can ask and tell the device as a whole.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include <string.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/failures.h"

// Caches, scheduling flags and pool sizes change no result.
cudaError_t call_accept_hint(Device *device, const uint64_t *argument) {
    (void)device, (void)argument;
    return cudaSuccess;
}

cudaError_t call_answer(Device *device, const uint64_t *argument) {
    return argument_store_int(device, argument[0], (int)argument[1]);
}

cudaError_t call_properties(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[1]));
    int ordinal = (int)argument[1];
    uint32_t multiprocessors = device->machine.settings.multiprocessors;
    int capability = (int)device->machine.settings.capability;
    DeviceLimits limits = machine_limits(&device->machine);
    struct cudaDeviceProp properties = {
        .name = DEVICE_NAME,
        .totalGlobalMem = device->machine.memory.capacity,
        .unifiedFunctionPointers = capability >= 90,
        .uuid = {{'w', 'a', 'r', 'p', 's', 'i', 'm', (char)ordinal}},
#define __WARPSIM_ELEMENT(field, name, number, value) .field = (value),
#define __WARPSIM_ATTRIBUTE(name, number, value)
#define __WARPSIM_PROPERTY(type, field, name, number, value) .field = (value),
#include "warpsim/include/warpsim/device.def"
#undef __WARPSIM_ATTRIBUTE
#undef __WARPSIM_ELEMENT
#undef __WARPSIM_PROPERTY
    };
    return argument_store(device, argument[0], &properties, sizeof properties);
}

cudaError_t call_attribute(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[2]));
    int ordinal = (int)argument[2];
    uint32_t multiprocessors = device->machine.settings.multiprocessors;
    int capability = (int)device->machine.settings.capability;
    DeviceLimits limits = machine_limits(&device->machine);
    const struct {
        uint64_t number;
        int value;
    } attributes[] = {
#define __WARPSIM_ATTRIBUTE(name, number, value) {number, value},
#define __WARPSIM_ELEMENT(field, name, number, value) {number, value},
#define __WARPSIM_PROPERTY(type, field, name, number, value) {number, value},
#include "warpsim/include/warpsim/device.def"
    };
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (attributes[i].number == argument[1]) {
            return argument_store_int(device, argument[0], attributes[i].value);
        }
    }
    return call_fail(device, cudaErrorInvalidValue, NULL, "there is no such attribute");
}

// NOLINTEND(bugprone-reserved-identifier)

cudaError_t call_check_choice(Device *device, const uint64_t *argument) {
    return argument_check_choice(device, argument[0], argument[1]);
}

cudaError_t call_bus_name(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[2]));
    OWNED char *name = text_format("0000:%02X:00.0", (unsigned)argument[2]);
    return (int64_t)argument[1] > (int64_t)strlen(name)
               ? argument_store(device, argument[0], name, strlen(name) + 1)
               : call_fail(device, cudaErrorInvalidValue, NULL, "the name needs %zu bytes",
                           strlen(name) + 1);
}

// An error that one section ignores is not excused by a check in the next.
cudaError_t call_begin_section(Device *device, const uint64_t *argument) {
    failures_report(device);
    device->lost_work = NULL;
    device->section = (int)argument[0];
    if (device->section) {
        VECTOR_PUSH(device->sections, {device->section, device->machine.findings.all.count});
    }
    return cudaSuccess;
}

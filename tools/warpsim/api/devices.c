#include "warpsim/api/devices.h"

#include <inttypes.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/failures.h"

cudaError_t devices_check_number(Device *device, uint64_t number) {
    uint32_t count = device->machine.settings.devices;
    if (number < count) {
        return cudaSuccess;
    }
    return call_fail(device, cudaErrorInvalidDevice,
                     describe(&device->machine,
                              "Devices are numbered from 0, and this run has %" PRIu32
                              ". warpsim --devices N gives it more.",
                              count),
                     "there is no device %" PRId64, (int64_t)number);
}

// Each host thread has a current device of its own, so the program keeps it and sends it along.
cudaError_t call_select_device(Device *device, const uint64_t *argument) {
    return devices_check_number(device, argument[0]);
}

// The devices are all alike.
cudaError_t call_choose_device(Device *device, const uint64_t *argument) {
    struct cudaDeviceProp wanted;
    TRY(argument_load(device, argument[1], &wanted, sizeof wanted));
    return argument_store_int(device, argument[0], 0);
}

cudaError_t call_check_devices(Device *device, const uint64_t *argument) {
    uint32_t last = device->machine.settings.devices - 1;
    TRY(argument_check_choice(device, argument[1], last + 1));
    for (uint64_t i = 0; i < argument[1]; i++) {
        uint32_t number;
        TRY(argument_load(device, argument[0] + i * sizeof number, &number, sizeof number));
        TRY(devices_check_number(device, number));
    }
    return cudaSuccess;
}

cudaError_t call_device_fact(Device *device, const uint64_t *argument) {
    return argument_store_int(
        device, argument[0],
        (int)(argument[1] ? device->machine.settings.devices : device->current));
}

static bool can_reach(const Device *device, uint64_t from, uint64_t peer) {
    return from != peer && device->machine.settings.has_peer_access;
}

cudaError_t call_can_access_peer(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[1]));
    TRY(devices_check_number(device, argument[2]));
    return argument_store_int(device, argument[0], can_reach(device, argument[1], argument[2]));
}

cudaError_t call_peer_attribute(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[1]));
    TRY(devices_check_number(device, argument[2]));
    TRY(argument_check_choice(device, argument[3], cudaDevP2PAttrOnlyPartialNativeAtomicSupported));
    if (argument[1] == argument[2]) {
        return call_fail(device, cudaErrorInvalidDevice, NULL, "a device is not its own peer");
    }
    bool asks_for_access = argument[3] == cudaDevP2PAttrAccessSupported ||
                           argument[3] == cudaDevP2PAttrNativeAtomicSupported;
    return argument_store_int(device, argument[0],
                              asks_for_access && can_reach(device, argument[1], argument[2]));
}

cudaError_t call_enable_peer(Device *device, const uint64_t *argument) {
    uint64_t peer = argument[0];
    DeviceSet *peers = &device->machine.peers[device->current];
    TRY(devices_check_number(device, peer));
    if (argument[1]) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "its flags must be 0");
    }
    // The reference says cudaErrorInvalidDevice, but a GPU gives this.
    if (!can_reach(device, device->current, peer)) {
        return call_fail(device, cudaErrorPeerAccessUnsupported,
                         "Ask cudaDeviceCanAccessPeer first. cudaMemcpyPeer works either way.",
                         "device %" PRIu64 " is no peer of the current device, %" PRIu32, peer,
                         device->current);
    }
    if (*peers & device_set(peer)) {
        return call_fail(device, cudaErrorPeerAccessAlreadyEnabled, NULL,
                         "device %" PRIu32 " has access to device %" PRIu64 " already",
                         device->current, peer);
    }
    *peers |= device_set(peer);
    return cudaSuccess;
}

cudaError_t call_disable_peer(Device *device, const uint64_t *argument) {
    uint64_t peer = argument[0];
    DeviceSet *peers = &device->machine.peers[device->current];
    TRY(devices_check_number(device, peer));
    if (!(*peers & device_set(peer))) {
        return call_fail(device, cudaErrorPeerAccessNotEnabled, NULL,
                         "device %" PRIu32 " has no access to device %" PRIu64, device->current,
                         peer);
    }
    *peers &= ~device_set(peer);
    return cudaSuccess;
}

cudaError_t devices_check_same(Device *device, const char *first, uint32_t first_device,
                               const char *second, uint32_t second_device) {
    return first_device == second_device
               ? cudaSuccess
               : call_fail(device, cudaErrorInvalidResourceHandle,
                           "A stream or an event belongs to the device that was current when it "
                           "was created. Check the calls of cudaSetDevice.",
                           "%s is on device %" PRIu32 " and %s on device %" PRIu32, first,
                           first_device, second, second_device);
}

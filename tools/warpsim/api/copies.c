#include "warpsim/api/copies.h"

#include <inttypes.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/arrays.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/host_extents.h"
#include "warpsim/api/regions.h"
#include "warpsim/api/streams.h"
#include "warpsim/api/transfer.h"

static bool are_on_two_devices(const Object *a, const Object *b) {
    return a && b && a->device != b->device && object_has_one_device(a) && object_has_one_device(b);
}

static cudaError_t run_copy(Device *device, const Work *work, uint32_t track) {
    static const char *const DIRECTIONS[2][2] = {{"host-to-host", "host-to-device"},
                                                 {"device-to-host", "device-to-device"}};
    if (!work_bytes(work)) {
        return cudaSuccess;
    }
    TRY(region_check_copy(device, work));
    host_extents_check_replay(device, work);
    if (device->must_stop) {
        return cudaSuccess;
    }
    Operation copy = {.kind = OPERATION_COPY, .bytes = work_bytes(work)};
    const Object *to = region_object(device, work->to.address),
                 *from = region_object(device, work->from.address);
    copy.direction = DIRECTIONS[region_is_on_device(from)][region_is_on_device(to)];
    if (are_on_two_devices(from, to)) {
        copy.direction = "peer";
        copy.from_device = from->device;
        copy.to_device = to->device;
    }
    copy.is_pageable =
        !region_object(device, work->from.address) || !region_object(device, work->to.address);
    const Object *on_host = region_is_on_device(from) ? to : from;
    copy.host_memory = copy.is_pageable                 ? "pageable"
                       : on_host->kind == OBJECT_PINNED ? "pinned"
                       : region_is_on_device(on_host)   ? NULL
                                                        : "registered";
    return transfer_run(device, work, work_queue(device, work, track, copy, 0));
}

cudaError_t copy_describe(Device *device, Work *work, Region to, Region from,
                          struct cudaExtent extent, uint64_t direction) {
    *work = work_begin(device, run_copy);
    work_set_extent(work, to, extent);
    work->from = from;
    work->direction = (enum cudaMemcpyKind)direction;
    if (work_bytes(work)) {
        TRY(region_check_copy(device, work));
        region_check_overlap(device, work);
        host_extents_check_copy(device, work);
    }
    return cudaSuccess;
}

// A box may not run on into the next row or layer. A ysize of 0 leaves a single layer's height
// open.
static cudaError_t check_box(Device *device, struct cudaPitchedPtr pointer, struct cudaPos at,
                             struct cudaExtent extent, const char *role) {
    if (!extent.width || !extent.height || !extent.depth) {
        return cudaSuccess;
    }
    if (at.x && pointer.pitch && at.x + extent.width > pointer.pitch) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "%zu bytes from byte %zu of a row pass the %s's pitch, %zu", extent.width,
                         at.x, role, pointer.pitch);
    }
    if (pointer.ysize ? at.y + extent.height > pointer.ysize : extent.depth > 1) {
        return call_fail(device, pointer.ysize ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue,
                         NULL,
                         "%zu rows from row %zu do not fit in a layer of the %s, which has %zu",
                         extent.height, at.y, role, pointer.ysize);
    }
    return cudaSuccess;
}

cudaError_t copy_describe_sides(Device *device, Work *work, struct cudaMemcpy3DParms copy,
                                CopyUnit unit) {
    TRY(array_resolve_copy(device, &copy, unit));
    TRY(copy.dstArray ? cudaSuccess
                      : check_box(device, copy.dstPtr, copy.dstPos, copy.extent, "destination"));
    TRY(copy.srcArray ? cudaSuccess
                      : check_box(device, copy.srcPtr, copy.srcPos, copy.extent, "source"));
    return copy_describe(device, work, work_volume_region(copy.dstPtr, copy.dstPos),
                         work_volume_region(copy.srcPtr, copy.srcPos), copy.extent, copy.kind);
}

static cudaError_t describe_volume(Device *device, Work *work, uint64_t description,
                                   CopyUnit unit) {
    struct cudaMemcpy3DParms copy;
    TRY(argument_load(device, description, &copy, sizeof copy));
    return copy_describe_sides(device, work, copy, unit);
}

cudaError_t copy_describe_volume(Device *device, Work *work, uint64_t description) {
    return describe_volume(device, work, description, COPY_IN_TEXELS);
}

// The host waits for a plain copy unless it is within the device, and for any that is within the
// host or goes into pageable memory.
cudaError_t copy_submit(Device *device, const Work *work, uint64_t stream, bool is_async) {
    const Object *to = region_object(device, work->to.address),
                 *from = region_object(device, work->from.address);
    if (!is_async && are_on_two_devices(from, to)) {
        return stream_submit_alone(device, device_set(from->device) | device_set(to->device), work);
    }
    bool within_device = !region_host_can_reach(to) && !region_host_can_reach(from);
    bool within_host = !region_is_on_device(to) && !region_is_on_device(from);
    TRY(stream_submit(device, stream, work, is_async ? !to || within_host : !within_device));
    if (!is_async && !from && !region_host_can_reach(to) && work_bytes(work) &&
        device->machine.settings.checks) {
        uint64_t start = work->to.address - to->address;
        device->machine.copy_tail = (CopyTail){
            to->last_copy, to, start, start + (work->rows - 1) * work->to.pitch + work->width};
    }
    return cudaSuccess;
}

cudaError_t call_copy(Device *device, const uint64_t *argument) {
    Work work;
    TRY(copy_describe(device, &work, (Region){argument[0], argument[1], 0},
                      (Region){argument[2], argument[3], 0},
                      make_cudaExtent(argument[4], argument[5], 1), argument[6]));
    return copy_submit(device, &work, argument[7], argument[8]);
}

cudaError_t call_copy_volume(Device *device, const uint64_t *argument) {
    Work work;
    TRY(describe_volume(device, &work, argument[0], (CopyUnit)argument[3]));
    return copy_submit(device, &work, argument[1], argument[2]);
}

static void check_stated_device(Device *device, const char *role, uint64_t address,
                                uint64_t stated) {
    Machine *machine = &device->machine;
    const Object *object = region_object(device, address);
    Finding *finding = machine->settings.checks && object && object_has_one_device(object) &&
                               object->device != stated
                           ? call_finding(device, FINDING_API_MISUSE)
                           : NULL;
    if (finding) {
        finding->message = describe(machine,
                                    "this %s says that the %s is on device %" PRIu64
                                    ", but it is on device %" PRIu32,
                                    device->call, role, stated, object->device);
        finding->detail = describe_object(machine, object, finding->cause.place);
        finding->advice = "The order is the destination, its device, the source, its device.";
    }
}

cudaError_t call_copy_peer(Device *device, const uint64_t *argument) {
    uint64_t to_device = argument[1], from_device = argument[3], bytes = argument[4];
    if (!bytes) {
        return cudaSuccess;
    }
    TRY(devices_check_number(device, to_device));
    TRY(devices_check_number(device, from_device));
    Work work;
    TRY(copy_describe(device, &work, (Region){argument[0], bytes, 0},
                      (Region){argument[2], bytes, 0}, make_cudaExtent(bytes, 1, 1),
                      cudaMemcpyDeviceToDevice));
    check_stated_device(device, "destination", argument[0], to_device);
    check_stated_device(device, "source", argument[2], from_device);
    DeviceSet devices =
        device_set(to_device) | device_set(from_device) | device_set(device->current);
    bool is_async = argument[6];
    return is_async ? copy_submit(device, &work, argument[5], true)
                    : stream_submit_alone(device, devices, &work);
}

#include "warpsim/api/memsets.h"

#include <inttypes.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/regions.h"
#include "warpsim/api/streams.h"
#include "warpsim/api/transfer.h"

static cudaError_t run_set(Device *device, const Work *work, uint32_t track) {
    if (!work_bytes(work)) {
        return cudaSuccess;
    }
    TRY(region_check_set(device, work));
    return transfer_run(device, work,
                        work_queue(device, work, track,
                                   (Operation){.kind = OPERATION_SET, .bytes = work_bytes(work)},
                                   0));
}

cudaError_t memset_describe(Device *device, Work *work, Region to, struct cudaExtent extent,
                            uint32_t pattern) {
    if (extent.height == 1 && extent.depth == 1) {
        to.pitch = GREATER(to.pitch, extent.width); // A single row needs none.
    } else if (extent.width > to.pitch && extent.height && extent.depth) {
        return call_fail(device, cudaErrorInvalidValue, "A pitch and a width are both in bytes.",
                         "the width, %zu, is more than the destination's pitch, %" PRIu64,
                         extent.width, to.pitch);
    }
    *work = work_begin(device, run_set);
    work_set_extent(work, to, extent);
    work->pattern = pattern;
    return work_bytes(work) ? region_check_set(device, work) : cudaSuccess;
}

static cudaError_t set_bytes(Device *device, Region to, struct cudaExtent extent, uint8_t value,
                             uint64_t stream, bool is_async) {
    Work work;
    TRY(memset_describe(device, &work, to, extent, value * UINT32_C(0x01010101)));
    return stream_submit(device, stream, &work,
                         !is_async && region_host_can_reach(region_object(device, to.address)));
}

cudaError_t call_set(Device *device, const uint64_t *argument) {
    return set_bytes(device, (Region){argument[0], argument[1], 0},
                     make_cudaExtent(argument[3], argument[4], 1), (uint8_t)argument[2],
                     argument[5], argument[6]);
}

cudaError_t call_set_volume(Device *device, const uint64_t *argument) {
    struct cudaPitchedPtr to;
    struct cudaExtent extent;
    TRY(argument_load(device, argument[0], &to, sizeof to));
    TRY(argument_load(device, argument[2], &extent, sizeof extent));
    if (to.ysize && extent.height > to.ysize && extent.width && extent.depth) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "%zu rows do not fit in a layer of the destination, which has %zu",
                         extent.height, to.ysize);
    }
    return set_bytes(device, work_volume_region(to, make_cudaPos(0, 0, 0)), extent,
                     (uint8_t)argument[1], argument[3], argument[4]);
}

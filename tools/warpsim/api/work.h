// A launch, copy, memset or callback, which a stream runs now or a graph keeps for later.
#pragma once

#include "warpsim/api/device.h"

// `rows` runs of bytes, `pitch` apart, in each of `slices` layers, `slice_pitch` apart.
typedef struct {
    uint64_t address, pitch, slice_pitch;
} Region;

typedef struct Work {
    // Checks what may have changed since the work was described, and does it. NULL does nothing.
    cudaError_t (*run)(Device *device, const struct Work *work, uint32_t track);
    const char *call;
    uint64_t site;
    uint32_t device;

    const Kernel *kernel;
    Geometry geometry;
    uint8_t *parameters;
    bool may_start_early; // It has the attribute of a programmatic dependent launch.

    Region to, from;
    Extent on_host[2]; // What those two, or a callback's data, lay in when the work was described.
    uint64_t width, rows, slices;
    enum cudaMemcpyKind direction;
    uint32_t pattern; // Four bytes to repeat.

    const struct Job *job; // A library's.

    Order callback;
    uint64_t event; // A handle.
    const struct Graph *child;
    enum cudaGraphNodeType node_type; // Where the members above do not tell.
} Work;

Work work_begin(const Device *device, cudaError_t (*run)(Device *, const Work *, uint32_t));
Operation *work_queue(Device *device, const Work *work, uint32_t track, Operation operation,
                      uint32_t warps);

void work_set_extent(Work *work, Region to, struct cudaExtent extent);
uint64_t work_bytes(const Work *work);
Region work_volume_region(struct cudaPitchedPtr pointer, struct cudaPos at);

// The real GPU that time is estimated for, and how many blocks fit on a multiprocessor.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *key, *name;
    bool is_checked; // Its numbers were measured, and not taken from a data sheet.
#define CONSTANT(name) double name;
#include "warpsim/core/machine/gpu.def"
#undef CONSTANT
} Gpu;

// The sizes that a program can ask the device for.
typedef struct {
    int threads, blocks, registers, shared_bytes, block_shared_bytes;
    int clock_khz, memory_clock_khz, memory_bus_bits, l2_bytes, copy_engines, double_ratio;
    uint64_t memory_bytes;
} DeviceLimits;

typedef enum { BOUND_BY_THREADS, BOUND_BY_BLOCKS, BOUND_BY_REGISTERS, BOUND_BY_SHARED } Bound;

typedef struct {
    uint32_t blocks;
    Bound bound;
} Occupancy;

// With no GPU, these two describe warpsim's own device.
DeviceLimits gpu_limits(const Gpu *gpu, uint32_t capability);

// The limits once this share of the most shared memory has been asked for. The device takes the
// next size that it offers, and one that holds a block with `shared_bytes`.
DeviceLimits gpu_carve_out(DeviceLimits limits, int percent, uint64_t shared_bytes);

// `registers` are each thread's, or 0 to leave them out.
Occupancy gpu_occupancy(DeviceLimits limits, uint64_t threads, uint64_t shared_bytes,
                        uint32_t registers);

#include "warpsim/core/machine/gpu.h"

#include "common/alloc.h"
#include "warpsim/core/isa/lanes.h"
#include "warpsim/core/machine/hardware.h"

// Each of a multiprocessor's four schedulers has its own quarter of the registers.
enum { REGISTER_UNIT = 8, REGISTER_FILES = 4 };

enum { OWN_CLOCK_KHZ = 1000000, OWN_BUS_BITS = 256, OWN_L2_BYTES = 4 << 20, OWN_COPY_ENGINES = 2 };

// A profile gives only the peak bandwidth, so the memory's clock is stated for a bus of this width.
enum { NOMINAL_BUS_BITS = 4096, FIRST_MAJOR_TO_RESERVE = 8 };

// Each row holds until the next. `double_ratio` is how many times slower double precision is.
static const struct Architecture {
    uint32_t capability;
    int threads, blocks, shared_kib, double_ratio;
} ARCHITECTURES[] = {
    {70, 2048, 32, 96, 2},   {75, 1024, 16, 64, 32},   {80, 2048, 32, 164, 2},
    {86, 1536, 16, 100, 64}, {87, 1536, 16, 164, 64},  {89, 1536, 24, 100, 64},
    {90, 2048, 32, 228, 2},  {120, 1536, 24, 100, 64},
};

static const struct Architecture *architecture_of(uint32_t capability) {
    size_t row = COUNT_OF(ARCHITECTURES) - 1;
    while (row && ARCHITECTURES[row].capability > capability) {
        row--;
    }
    return &ARCHITECTURES[row];
}

DeviceLimits gpu_limits(const Gpu *gpu, uint32_t capability) {
    capability = gpu ? (uint32_t)(10 * gpu->compute_major + gpu->compute_minor) : capability;
    const struct Architecture *architecture = architecture_of(capability);
    int reserved = capability / 10 >= FIRST_MAJOR_TO_RESERVE ? RESERVED_SHARED_BYTES : 0;
    if (!gpu) {
        return (DeviceLimits){.threads = architecture->threads,
                              .blocks = architecture->blocks,
                              .registers = MULTIPROCESSOR_REGISTERS,
                              .shared_bytes = architecture->shared_kib * 1024,
                              .block_shared_bytes = architecture->shared_kib * 1024 - reserved,
                              .double_ratio = architecture->double_ratio,
                              .clock_khz = OWN_CLOCK_KHZ,
                              .memory_clock_khz = OWN_CLOCK_KHZ,
                              .memory_bus_bits = OWN_BUS_BITS,
                              .l2_bytes = OWN_L2_BYTES,
                              .copy_engines = OWN_COPY_ENGINES,
                              .memory_bytes = DEVICE_MEMORY_BYTES};
    }
    int shared_bytes = (int)gpu->sm_shared_bytes;
    return (DeviceLimits){

        .threads = (int)gpu->sm_threads,
        .blocks = (int)gpu->sm_blocks,
        .registers = (int)gpu->sm_registers,
        .shared_bytes = shared_bytes,
        .block_shared_bytes = shared_bytes - reserved,
        .double_ratio = architecture->double_ratio,
        .clock_khz = (int)(gpu->clock_mhz * 1e3),
        .memory_clock_khz = (int)(gpu->dram_peak_gbs * 1e6 * 8 / 2 / NOMINAL_BUS_BITS),
        .memory_bus_bits = NOMINAL_BUS_BITS,
        .l2_bytes = (int)gpu->l2_bytes,
        .copy_engines = (int)gpu->copy_engines,
        .memory_bytes = (uint64_t)gpu->memory_bytes};
}

static uint64_t round_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

static uint64_t shared_of_block(DeviceLimits limits, uint64_t shared_bytes) {
    enum { SHARED_UNIT = 128 };
    return round_up(LESSER(shared_bytes, UINT32_MAX), SHARED_UNIT) +
           (uint64_t)(limits.shared_bytes - limits.block_shared_bytes);
}

DeviceLimits gpu_carve_out(DeviceLimits limits, int percent, uint64_t shared_bytes) {
    static const int SIZES_KIB[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};
    uint64_t wanted = GREATER((uint64_t)(limits.shared_bytes * percent / 100),
                              shared_of_block(limits, shared_bytes));
    for (size_t i = 0; i < COUNT_OF(SIZES_KIB); i++) {
        int size = SIZES_KIB[i] * 1024;
        if ((uint64_t)size >= wanted && size < limits.shared_bytes) {
            limits.block_shared_bytes -= limits.shared_bytes - size;
            limits.shared_bytes = size;
        }
    }
    return limits;
}

Occupancy gpu_occupancy(DeviceLimits limits, uint64_t threads, uint64_t shared_bytes,
                        uint32_t registers) {
    uint64_t warps = round_up(GREATER(threads, 1), WARP_SIZE) / WARP_SIZE;
    uint64_t warp_registers = round_up(registers, REGISTER_UNIT) * WARP_SIZE;
    uint64_t shared = shared_of_block(limits, shared_bytes);
    const uint64_t room[] = {
        [BOUND_BY_THREADS] = (uint64_t)limits.threads / WARP_SIZE / warps,
        [BOUND_BY_BLOCKS] = (uint64_t)limits.blocks,
        [BOUND_BY_REGISTERS] = registers ? (uint64_t)limits.registers / REGISTER_FILES /
                                               warp_registers * REGISTER_FILES / warps
                                         : UINT32_MAX,
        [BOUND_BY_SHARED] = shared ? (uint64_t)limits.shared_bytes / shared : UINT32_MAX};
    Bound least = BOUND_BY_THREADS;
    for (Bound bound = 0; bound < COUNT_OF(room); bound++) {
        least = room[bound] < room[least] ? bound : least;
    }
    return (Occupancy){(uint32_t)room[least], least};
}

#include "warpsim/api/kernels.h"

#include "warpsim/api/arguments.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/registers.h"
#include "warpsim/core/program/decode.h"

Kernel *kernel_find(Device *device, uint64_t stub) {
    Kernel *kernel = table_get(&device->kernels, NULL, stub);
    if (!kernel) {
        call_fail(device, cudaErrorInvalidResourceHandle, NULL, "the function is not a kernel");
        return NULL;
    }
    decode_function(kernel_function(kernel));
    return kernel;
}

uint64_t kernel_static_shared_bytes(const Kernel *kernel) {
    return function_needs(kernel_function(kernel)).shared_bytes;
}

uint64_t kernel_dynamic_shared_limit(const Device *device, const Kernel *kernel) {
    return kernel->dynamic_shared_limit[device->current]
               ? kernel->dynamic_shared_limit[device->current]
               : DEFAULT_SHARED_LIMIT -
                     LESSER(kernel_static_shared_bytes(kernel), (uint64_t)DEFAULT_SHARED_LIMIT);
}

uint32_t kernel_thread_limit(const Kernel *kernel) {
    uint32_t bound = kernel_function(kernel)->ptx->max_threads;
    return bound && bound < MAX_BLOCK_THREADS ? bound : MAX_BLOCK_THREADS;
}

uint32_t kernel_occupancy(const Device *device, const Kernel *kernel, uint64_t threads,
                          uint64_t dynamic_shared) {
    return threads > kernel_thread_limit(kernel) ||
                   dynamic_shared > kernel_dynamic_shared_limit(device, kernel)
               ? 0
               : gpu_occupancy(machine_limits(&device->machine), threads,
                               kernel_static_shared_bytes(kernel) + dynamic_shared, 0)
                     .blocks;
}

struct cudaFuncAttributes kernel_attributes(Device *device, const Kernel *kernel) {
    Resources resources = registers_for_query(device, kernel, 0);
    return (struct cudaFuncAttributes){
        .sharedSizeBytes = kernel_static_shared_bytes(kernel),
        .localSizeBytes = resources.local_bytes,
        .maxThreadsPerBlock =
            (int)LESSER(kernel_thread_limit(kernel), registers_thread_limit(resources)),
        .numRegs = (int)resources.registers,
        .ptxVersion = (int)device->machine.settings.capability,
        .binaryVersion = (int)device->machine.settings.capability,
        .maxDynamicSharedSizeBytes = (int)kernel_dynamic_shared_limit(device, kernel),
        .preferredShmemCarveout =
            kernel->has_carveout ? kernel->carveout : cudaSharedmemCarveoutDefault};
}

cudaError_t call_kernel_attributes(Device *device, const uint64_t *argument) {
    const Kernel *kernel = kernel_find(device, argument[1]);
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    struct cudaFuncAttributes attributes = kernel_attributes(device, kernel);
    return argument_store(device, argument[0], &attributes, sizeof attributes);
}

cudaError_t call_set_kernel_attribute(Device *device, const uint64_t *argument) {
    Kernel *kernel = kernel_find(device, argument[0]);
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    if (argument[1] < cudaFuncAttributeMaxDynamicSharedMemorySize ||
        argument[1] >= cudaFuncAttributeMax) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "there is no such attribute to set");
    }
    if (argument[1] == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        int most = machine_limits(&device->machine).block_shared_bytes;
        if (argument[2] > (uint64_t)most ||
            argument[2] + kernel_static_shared_bytes(kernel) > (uint64_t)most) {
            return call_fail(device, cudaErrorInvalidValue, NULL,
                             "a block of this device can have %d bytes of shared memory at most",
                             most);
        }
        kernel->dynamic_shared_limit[device->current] = argument[2];
        kernel_function(kernel)->raised_shared_limit = argument[2];
        if (kernel->counted) {
            kernel->counted->raised_shared_limit = argument[2];
        }
    }
    if (argument[1] == cudaFuncAttributeNonPortableClusterSizeAllowed) {
        kernel->allows_large_clusters = argument[2];
    }
    if (argument[1] == cudaFuncAttributePreferredSharedMemoryCarveout) {
        bool is_chosen = (int)argument[2] != cudaSharedmemCarveoutDefault;
        TRY(is_chosen ? argument_check_choice(device, argument[2], cudaSharedmemCarveoutMaxShared)
                      : cudaSuccess);
        kernel->has_carveout = is_chosen;
        kernel->carveout = (int)argument[2];
    }
    return cudaSuccess;
}

cudaError_t call_set_kernel_cache(Device *device, const uint64_t *argument) {
    TRY(argument_check_choice(device, argument[1], cudaFuncCachePreferEqual));
    Kernel *kernel = kernel_find(device, argument[0]);
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    kernel->cache = (enum cudaFuncCache)argument[1];
    return cudaSuccess;
}

cudaError_t call_kernel_parameter(Device *device, const uint64_t *argument) {
    const Kernel *kernel = kernel_find(device, argument[0]);
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    const Function *function = kernel_function(kernel);
    if (argument[1] >= function->parameters.count) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "%s has only %zu parameters",
                         function->name, function->parameters.count);
    }
    TRY(argument_store_word(device, argument[2], function->parameters.at[argument[1]].offset));
    return argument[3] ? argument_store_word(device, argument[3],
                                             function->parameters.at[argument[1]].bytes)
                       : cudaSuccess;
}

// The kernel's carveout goes before its preference for the cache, and that before the device's.
static int preferred_carveout(const Device *device, const Kernel *kernel) {
    static const int PERCENT[] = {[cudaFuncCachePreferNone] = 100,
                                  [cudaFuncCachePreferShared] = 100,
                                  [cudaFuncCachePreferL1] = 0,
                                  [cudaFuncCachePreferEqual] = 50};
    unsigned cache = kernel->cache
                         ? kernel->cache
                         : device->contexts[device->current].preferences[PREFERENCE_CACHE];
    return kernel->has_carveout ? kernel->carveout : PERCENT[cache];
}

// As on a GPU, the answer takes no notice of __launch_bounds__.
static uint32_t queried_occupancy(Device *device, const Kernel *kernel, uint64_t threads,
                                  uint64_t dynamic_shared) {
    if (threads > MAX_BLOCK_THREADS ||
        dynamic_shared > kernel_dynamic_shared_limit(device, kernel)) {
        return 0;
    }
    uint64_t shared = kernel_static_shared_bytes(kernel) + dynamic_shared;
    DeviceLimits limits =
        gpu_carve_out(machine_limits(&device->machine), preferred_carveout(device, kernel), shared);
    uint32_t blocks = gpu_occupancy(limits, threads, shared, 0).blocks;
    uint32_t room =
        blocks ? registers_room(registers_for_query(device, kernel, threads), threads) : 0;
    return LESSER(blocks, room);
}

cudaError_t call_occupancy(Device *device, const uint64_t *argument) {
    const Kernel *kernel = kernel_find(device, argument[1]);
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    if ((int64_t)argument[2] <= 0) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "a block of %d threads is too small",
                         (int)argument[2]);
    }
    TRY(argument_check_flags(device, argument[4], cudaOccupancyDisableCachingOverride));
    return argument_store_int(device, argument[0],
                              (int)queried_occupancy(device, kernel, argument[2], argument[3]));
}

cudaError_t call_spare_shared_memory(Device *device, const uint64_t *argument) {
    const Kernel *kernel = kernel_find(device, argument[1]);
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    uint64_t blocks = argument[2];
    if (!blocks || blocks > queried_occupancy(device, kernel, argument[3], 0)) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "%d such blocks never fit on a multiprocessor", (int)blocks);
    }
    DeviceLimits limits = machine_limits(&device->machine);
    uint64_t share = (uint64_t)limits.shared_bytes / blocks - kernel_static_shared_bytes(kernel) -
                     (uint64_t)(limits.shared_bytes - limits.block_shared_bytes);
    return argument_store_word(device, argument[0],
                               LESSER(share, kernel_dynamic_shared_limit(device, kernel)));
}

cudaError_t call_best_block_size(Device *device, const uint64_t *argument) {
    const Kernel *kernel = kernel_find(device, argument[2]);
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    uint32_t limit = argument[4] && argument[4] < kernel_thread_limit(kernel)
                         ? (uint32_t)argument[4]
                         : kernel_thread_limit(kernel);
    uint32_t best_size = 0, best_blocks = 0;
    for (uint32_t size = limit; size; size = (size - 1) / WARP_SIZE * WARP_SIZE) {
        uint32_t blocks = queried_occupancy(device, kernel, size, argument[3]);
        if (blocks * size > best_blocks * best_size) {
            best_size = size;
            best_blocks = blocks;
        }
    }
    TRY(argument_store_int(device, argument[0],
                           (int)(best_blocks * device->machine.settings.multiprocessors)));
    return argument_store_int(device, argument[1], (int)best_size);
}

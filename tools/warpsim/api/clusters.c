#include "warpsim/api/clusters.h"

#include <inttypes.h>
#include <string.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/kernels.h"

enum { FIRST_CAPABILITY = 90 };

#define REJECT(...)                                                                                \
    call_fail_as(device, FINDING_LAUNCH_CONFIG, cudaErrorInvalidClusterSize, __VA_ARGS__)

static uint32_t most_blocks(const Kernel *kernel) {
    return kernel->allows_large_clusters ? MAX_CLUSTER_BLOCKS : PORTABLE_CLUSTER_BLOCKS;
}

cudaError_t clusters_check_launch(Device *device, const Kernel *kernel, Geometry *geometry) {
    const uint32_t *own = kernel_function(kernel)->ptx->cluster, *grid = geometry->grid;
    uint32_t *sides = geometry->cluster;
    bool is_given = sides[0] || sides[1] || sides[2];
    if (own[0] && is_given && memcmp(own, sides, sizeof geometry->cluster) != 0) {
        return REJECT("Leave the attribute out, or give the same size.",
                      "its clusters are not those of the kernel's own __cluster_dims__");
    }
    if (!is_given) {
        memcpy(sides, own, sizeof geometry->cluster);
    }
    if (!is_given && !own[0]) {
        return cudaSuccess;
    }
    uint32_t most =
        device->machine.settings.capability < FIRST_CAPABILITY ? 1 : most_blocks(kernel);
    if (!sides[0] || !sides[1] || !sides[2] || (double)sides[0] * sides[1] * sides[2] > most) {
        return REJECT(most == 1 ? "Clusters need -arch=sm_90."
                                : "cudaFuncAttributeNonPortableClusterSizeAllowed allows 16.",
                      "a cluster of %" PRIu32 " x %" PRIu32 " x %" PRIu32
                      " blocks is empty, or past the limit of %" PRIu32,
                      sides[0], sides[1], sides[2], most);
    }
    if (grid[0] % sides[0] || grid[1] % sides[1] || grid[2] % sides[2]) {
        return REJECT("The grid still counts blocks. Round it up to whole clusters.",
                      "a grid of %" PRIu32 " x %" PRIu32 " x %" PRIu32
                      " blocks does not divide into clusters of %" PRIu32 " x %" PRIu32
                      " x %" PRIu32,
                      grid[0], grid[1], grid[2], sides[0], sides[1], sides[2]);
    }
    return cudaSuccess;
}

static cudaError_t load_configuration(Device *device, uint64_t address, Geometry *geometry) {
    cudaLaunchConfig_t given;
    TRY(argument_load(device, address, &given, sizeof given));
    *geometry = (Geometry){.grid = {given.gridDim.x, given.gridDim.y, given.gridDim.z},
                           .block = {given.blockDim.x, given.blockDim.y, given.blockDim.z},
                           .dynamic_shared_bytes = given.dynamicSmemBytes};
    for (unsigned i = 0; i < given.numAttrs; i++) {
        cudaLaunchAttribute each;
        TRY(argument_load(device, (uintptr_t)given.attrs + i * sizeof each, &each, sizeof each));
        if (each.id == cudaLaunchAttributeClusterDimension) {
            memcpy(geometry->cluster, &each.val.clusterDim, sizeof geometry->cluster);
        }
    }
    return cudaSuccess;
}

// The last argument says whether the number of clusters is wanted, or their greatest size.
cudaError_t call_cluster_occupancy(Device *device, const uint64_t *argument) {
    const Kernel *kernel = kernel_find(device, argument[1]);
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    Geometry geometry;
    TRY(load_configuration(device, argument[2], &geometry));
    uint32_t room = kernel_occupancy(device, kernel, extent_size(geometry.block),
                                     geometry.dynamic_shared_bytes) *
                    device->machine.settings.multiprocessors;
    if (!argument[3]) {
        return argument_store_int(device, argument[0], (int)LESSER(room, most_blocks(kernel)));
    }
    TRY(clusters_check_launch(device, kernel, &geometry));
    return argument_store_int(device, argument[0],
                              (int)(room / GREATER(extent_size(geometry.cluster), 1U)));
}

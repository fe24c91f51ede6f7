// What the runtime says of the device, its streams and its kernels.
#pragma once

#include "../probe.h"

// Only what every GPU of compute capability 9.0 has in common.
SCENARIO(device_queries) {
    cudaDeviceProp is;
    int number = 0, least, greatest, devices[] = {0, 99};
    SHOW(cudaRuntimeGetVersion(&number));
    SHOW(number);
    SHOW(cudaRuntimeGetVersion(nullptr));
    SHOW(cudaDriverGetVersion(&number));
    SHOW(number >= 13000);
    SHOW(cudaDriverGetVersion(nullptr));
    SHOW(cudaGetDeviceProperties(&is, 99));
    SHOW(cudaGetDeviceProperties(nullptr, 0));
    SHOW(cudaGetDeviceProperties(&is, 0));
    printf("%d.%d: %d %d %d %d %d %zu %zu %zu %zu %zu\n", is.major, is.minor, is.warpSize,
           is.maxThreadsPerBlock, is.maxThreadsPerMultiProcessor, is.maxBlocksPerMultiProcessor,
           is.regsPerMultiprocessor, is.sharedMemPerBlock, is.sharedMemPerBlockOptin,
           is.sharedMemPerMultiprocessor, is.reservedSharedMemPerBlock, is.totalConstMem);
    printf("%d %d %d %d %d %d %d %d\n", is.concurrentKernels, is.unifiedAddressing,
           is.managedMemory, is.concurrentManagedAccess, is.cooperativeLaunch, is.clusterLaunch,
           is.memoryPoolsSupported, is.unifiedFunctionPointers);
    // The attributes left out depend on the card or its machine, or have no name in the runtime.
    const int ATTRIBUTES[][2] = {{1, 12},  {14, 15},   {18, 19},   {21, 31},   {41, 43},
                                 {45, 49}, {51, 83},   {87, 87},   {89, 91},   {95, 95},
                                 {97, 97}, {106, 106}, {109, 109}, {111, 111}, {120, 120}};
    for (const int *range : ATTRIBUTES) {
        printf("attributes from %d:", range[0]);
        for (int attribute = range[0]; attribute <= range[1]; attribute++) {
            CHECK(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)attribute, 0));
            printf(" %d", number);
        }
        puts("");
    }
    SHOW(16LL * is.persistingL2CacheMaxSize / is.l2CacheSize);
    SHOW(cudaChooseDevice(&number, &is));
    SHOW(cudaChooseDevice(&number, nullptr));
    SHOW(cudaSetValidDevices(devices, 1));
    SHOW(cudaSetValidDevices(devices, 2));
    SHOW(cudaSetValidDevices(devices, -1));
    SHOW(cudaInitDevice(99, 0, 0));
    SHOW(cudaInitDevice(0, 0, 2));
    SHOW(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    SHOW(cudaGetDeviceFlags((unsigned *)&number));
    SHOW(number);
    cudaSharedMemConfig banks;
    SHOW(cudaDeviceSetSharedMemConfig((cudaSharedMemConfig)3));
    SHOW(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
    SHOW(cudaDeviceGetSharedMemConfig(&banks));
    SHOW(banks);
    SHOW(cudaCtxResetPersistingL2Cache());
    SHOW(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    printf("%d %d\n", least, greatest);
    cudaStream_t stream;
    Stream other;
    for (int priority : {3, -2, -99}) {
        SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
        SHOW(cudaStreamGetPriority(stream, &number));
        SHOW(number);
    }
    SHOW(cudaStreamGetPriority(nullptr, nullptr));
    Array<char> memory(64);
    cudaStreamAttrValue value = {};
    auto set_window = [&](size_t bytes, float ratio, cudaAccessProperty miss) {
        value.accessPolicyWindow = {memory.at, bytes, ratio, cudaAccessPropertyPersisting, miss};
        return cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
    };
    SHOW(set_window(64, 1.5F, cudaAccessPropertyStreaming));
    SHOW(set_window(64, 1, cudaAccessPropertyPersisting));
    SHOW(set_window(1 << 30, 1, cudaAccessPropertyStreaming));
    SHOW(set_window(64, 0.5F, cudaAccessPropertyStreaming));
    SHOW(cudaStreamCopyAttributes(other, stream));
    SHOW(cudaStreamGetAttribute(other, cudaStreamAttributeAccessPolicyWindow, &(value = {})));
    SHOW(value.accessPolicyWindow.num_bytes);
    SHOW(cudaStreamGetPriority(other, &number));
    SHOW(number);
    value.priority = -1;
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value));
    SHOW(cudaStreamGetPriority(stream, &number));
    SHOW(number);
    value.syncPolicy = (cudaSynchronizationPolicy)9;
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    SHOW(cudaEventDestroy(nullptr));
}

__global__ void light(int *out) {
    *out = 1;
}
__global__ void __launch_bounds__(192) tiled(int *out) {
    __shared__ int tile[5000];
    tile[threadIdx.x] = *out;
    __syncthreads();
    *out = tile[0];
}

// These kernels need so few registers that the compiler's choice makes no difference.
SCENARIO(kernel_queries) {
    int blocks = 0, threads = 0, multiprocessors = 0;
    CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    for (auto kernel : {light, tiled}) {
        for (int most : {0, 100000}) {
            if (most) {
                SHOW(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          most));
            }
            cudaFuncAttributes is;
            SHOW(cudaFuncGetAttributes(&is, kernel));
            printf("%zu %zu %d %d %d %d %d\n", is.sharedSizeBytes, is.localSizeBytes,
                   is.maxThreadsPerBlock, is.ptxVersion, is.binaryVersion,
                   is.maxDynamicSharedSizeBytes, is.preferredShmemCarveout);
            for (size_t shared : {0, 6300, 20176, 28000, 49152, 60000, 300000}) {
                printf("%zu bytes:", shared);
                for (int size : {-1, 0, 1, 65, 192, 700, 1024, 1025}) {
                    int status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel,
                                                                               size, shared);
                    printf(" %d", status ? -status : blocks);
                }
                for (int limit : {0, 100, 700}) {
                    int status = cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel,
                                                                    shared, limit);
                    printf(", %d x %d", status ? -status : blocks / multiprocessors,
                           status ? 0 : threads);
                }
                puts("");
            }
        }
    }
    cudaFuncAttributes is;
    auto show_blocks = [&](const char *what, int setting) {
        printf("%s %d:", what, setting);
        for (size_t shared : {0, 3000, 20000, 70000}) {
            CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, light, 32, shared));
            printf(" %d", blocks);
        }
        puts("");
    };
    for (int cache : {1, 2, 3}) {
        CHECK(cudaDeviceSetCacheConfig((cudaFuncCache)cache));
        show_blocks("the device's cache", cache);
    }
    for (int cache : {1, 2, 3, 0, 2}) {
        CHECK(cudaFuncSetCacheConfig(light, (cudaFuncCache)cache));
        show_blocks("the kernel's cache", cache);
    }
    for (int carveout : {0, 3, 4, 25, 50, 72, 86, -1, 100}) {
        CHECK(
            cudaFuncSetAttribute(light, cudaFuncAttributePreferredSharedMemoryCarveout, carveout));
        show_blocks("carveout", carveout);
    }
    SHOW(cudaFuncGetAttributes(&is, light));
    SHOW(is.preferredShmemCarveout);
    SHOW(cudaFuncGetAttributes(&is, (void *)show));
    SHOW(cudaFuncGetAttributes(nullptr, light));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, light, 64, 0, 1));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, light, 64, 0, 2));
    SHOW(cudaFuncSetSharedMemConfig(light, cudaSharedMemBankSizeEightByte));
    SHOW(cudaFuncSetCacheConfig((void *)show, cudaFuncCachePreferL1));
    Array<int> out(1);
    void *arguments[] = {&out.at};
    cudaLaunchConfig_t launch = {dim3(1), dim3(1)};
    SHOW(cudaLaunchKernelExC(&launch, (void *)light, arguments));
    SHOW(out.get(0));
    launch.blockDim = 193;
    SHOW(cudaLaunchKernelExC(&launch, (void *)tiled, arguments));
}

// The driver API's queries, streams, graphs and libraries, and its rarer copies and memsets.
#pragma once

#include <cuda.h>
#include <nvrtc.h>

#include "../probe.h"

static const char STORE_PTX[] = R"(
.version 7.0
.target sm_80
.address_size 64
.visible .global .u32 stored = 3;
.visible .entry store(.param .u32 value) {
    .reg .b32 %r;
    ld.param.u32 %r, [value];
    st.global.u32 [stored], %r;
    ret;
})";

SCENARIO(driver_queries) {
    cudaDeviceProp properties;
    char text[256];
    size_t bytes = 0, available;
    unsigned flags = 9;
    int first = 0, second = 0, architectures[64];
    CHECK(cudaGetDeviceProperties(&properties, 0));
    CHECK(cudaFree(nullptr));
    SHOW(cuDeviceGetName(text, 4, 0));
    SHOW(strnlen(text, 4));
    SHOW(cuDeviceGetName(text, sizeof text, 99));
    SHOW(cuDeviceGetName(text, sizeof text, 0));
    SHOW(strcmp(text, properties.name) == 0);
    SHOW(cuDeviceTotalMem(&bytes, 99));
    SHOW(cuDeviceTotalMem(&bytes, 0));
    SHOW(bytes == properties.totalGlobalMem);
    SHOW(cuMemGetInfo(&available, &bytes));
    SHOW(bytes == properties.totalGlobalMem);
    SHOW(cuDeviceComputeCapability(&first, &second, 0));
    SHOW(10 * first + second);
    SHOW(cuDeviceGetPCIBusId(text, sizeof text, 0));
    SHOW(strlen(text));
    SHOW(cuDeviceCanAccessPeer(&first, 0, 0));
    SHOW(first);
    SHOW(cuDeviceCanAccessPeer(&first, 0, 99));
    SHOW(cuCtxGetFlags(&flags));
    SHOW(flags);
    SHOW(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2001));
    SHOW(cuCtxGetLimit(&bytes, CU_LIMIT_STACK_SIZE));
    SHOW(bytes);
    SHOW(cuCtxGetCacheConfig((CUfunc_cache *)&first));
    SHOW(first);
    SHOW(cuCtxGetStreamPriorityRange(&first, &second));
    SHOW(10 * first + second);
    CUcontext context;
    SHOW(cuCtxGetCurrent(&context));
    SHOW(cuCtxDisablePeerAccess(context));
    SHOW(cuCtxCreate(&context, nullptr, CU_CTX_SCHED_YIELD, 0));
    SHOW(cuCtxGetFlags(&flags));
    SHOW(flags);
    SHOW(cuCtxDestroy(context));
    CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED}, found = {};
    kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemGenericAllocationHandle memory;
    SHOW(cuMemCreate(&memory, 2 << 20, &kind, 0));
    SHOW(cuMemGetAllocationPropertiesFromHandle(&found, memory));
    SHOW(10 * found.type + found.location.type);
    SHOW(cuMemRelease(memory));
    SHOW(cuDevicePrimaryCtxReset(99));
    SHOW(cuDevicePrimaryCtxReset(0));
    SHOW(cuMemGetInfo(&available, &bytes));
    SHOW(nvrtcVersion(&first, &second));
    SHOW(100 * first + second);
    SHOW(nvrtcGetNumSupportedArchs(&first));
    SHOW(nvrtcGetSupportedArchs(architectures));
    for (int i = 0; i < first; i++) {
        printf("%d%c", architectures[i], i + 1 < first ? ' ' : '\n');
    }
    nvrtcProgram program;
    SHOW(nvrtcCreateProgram(&program, "", nullptr, 0, nullptr, nullptr));
    SHOW(nvrtcGetProgramLog(program, text));
    SHOW(nvrtcGetProgramLog(program, nullptr));
    SHOW(nvrtcGetPTX(program, text));
    SHOW(nvrtcGetPTX(nullptr, text));
}

SCENARIO(driver_streams) {
    Random random(0);
    Words words(64, random);
    CUdeviceptr at = (CUdeviceptr)words.at, pooled, managed;
    CUstream stream;
    CUevent event;
    alignas(4096) static unsigned host[1024] = {1, 2, 3, 4};
    unsigned flags = 0;
    int number = 0;
    SHOW(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -99));
    SHOW(cuStreamGetFlags(stream, &flags));
    SHOW(cuStreamGetPriority(stream, &number));
    printf("%u %d\n", flags, number);
    SHOW(cuStreamQuery(stream));
    SHOW(cuCtxSynchronize());
    SHOW(cuMemHostRegister(host, 0, 0));
    SHOW(cuMemHostRegister(host, sizeof host, CU_MEMHOSTREGISTER_PORTABLE));
    SHOW(cuMemHostRegister(host, sizeof host, 0));
    SHOW(cuMemHostGetFlags(&flags, host));
    SHOW(flags);
    SHOW(cuMemAllocAsync(&pooled, 0, stream));
    SHOW(cuMemAllocAsync(&pooled, 16, stream));
    SHOW(cuMemcpyHtoDAsync(pooled, host, 16, stream));
    SHOW(cuMemcpyDtoDAsync(at, pooled, 16, stream));
    SHOW(cuMemFreeAsync(pooled, stream));
    SHOW(cuMemFreeAsync(0, stream));
    SHOW(cuMemsetD8Async(at + 17, 1, 3, stream));
    SHOW(cuMemsetD16Async(at + 22, 0x203, 3, stream));
    SHOW(cuMemsetD32Async(at + 32, 0x4050607, 2, stream));
    SHOW(cuMemsetD2D8Async(at + 41, 5, 8, 2, 3, stream));
    SHOW(cuMemsetD2D16Async(at + 64, 6, 0x90a, 2, 3, stream));
    SHOW(cuMemsetD2D16Async(at + 64, 5, 0x90a, 2, 3, stream));
    SHOW(cuMemsetD2D32Async(at + 96, 12, 11, 2, 3, stream));
    SHOW(cuMemcpyAsync(at + 140, (CUdeviceptr)host, 8, stream));
    SHOW(cuMemcpyDtoHAsync(host + 4, at + 20, 16, stream));
    SHOW(cuMemcpyDtoHAsync(host, at + 250, 16, stream));
    SHOW(cuEventCreate(&event, 0));
    SHOW(cuEventSynchronize(event));
    SHOW(cuEventRecord(event, stream));
    SHOW(cuStreamWaitEvent(nullptr, nullptr, 0));
    SHOW(cuStreamWaitEvent(nullptr, event, 4));
    SHOW(cuStreamWaitEvent(nullptr, event, 0));
    SHOW(cuMemsetD2D16(at + 160, 8, 12, 3, 2));
    SHOW(cuMemcpy(at + 180, (CUdeviceptr)(host + 4), 16));
    SHOW(cuMemcpyDtoD(at + 200, at + 60, 24));
    SHOW(cuMemcpyDtoD(at + 250, at, 24));
    Digest digest;
    words.add_to(digest);
    digest.print("words");
    number = 0;
    CUhostFn count = [](void *calls) { ++*(int *)calls; };
    CUstreamCallback note = [](CUstream, CUresult status, void *calls) {
        *(int *)calls += 10 + status;
    };
    SHOW(cuLaunchHostFunc(stream, count, &number));
    SHOW(cuStreamAddCallback(stream, note, &number, 1));
    SHOW(cuStreamAddCallback(stream, note, &number, 0));
    CUgraph graph;
    CUgraphExec runnable;
    SHOW(cuStreamEndCapture(stream, &graph));
    SHOW(cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SHOW(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SHOW(cuLaunchHostFunc(stream, count, &number));
    SHOW(cuStreamEndCapture(stream, &graph));
    SHOW(cuGraphInstantiate(&runnable, graph, 0));
    SHOW(cuGraphDestroy(graph));
    SHOW(cuGraphLaunch(runnable, stream));
    SHOW(cuStreamSynchronize(stream));
    SHOW(number);
    SHOW(cuGraphExecDestroy(runnable));
    SHOW(cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL));
    SHOW(cuMemPrefetchAsync(managed, 64, {CU_MEM_LOCATION_TYPE_DEVICE, 99}, 0, stream));
    SHOW(cuMemPrefetchAsync(managed, 64, {CU_MEM_LOCATION_TYPE_HOST}, 0, stream));
    SHOW(cuMemFree(managed));
    SHOW(cuMemHostUnregister(host));
}

SCENARIO(driver_libraries) {
    CHECK(cudaFree(nullptr));
    CUlibrary library;
    CUkernel kernel;
    CUfunction function, again;
    CUmodule module;
    CUdeviceptr stored;
    size_t bytes = 0;
    int value = 5, blocks = 0, threads = 0;
    void *arguments[] = {&value};
    SHOW(cuLibraryLoadFromFile(&library, "no such file", nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cuLibraryLoadData(&library, nullptr, nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cuLibraryLoadData(&library, STORE_PTX, nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cuLibraryGetKernel(&kernel, library, "missing"));
    SHOW(cuLibraryGetKernel(&kernel, library, "store"));
    SHOW(cuLibraryGetGlobal(&stored, &bytes, library, "missing"));
    SHOW(cuLibraryGetGlobal(&stored, &bytes, library, "stored"));
    SHOW(cuKernelGetFunction(&function, nullptr));
    SHOW(cuKernelGetFunction(&function, kernel));
    SHOW(cuLibraryGetModule(&module, library));
    SHOW(cuModuleGetFunction(&again, module, "store"));
    SHOW(again == function);
    SHOW(cuFuncSetCacheConfig(function, CU_FUNC_CACHE_PREFER_L1));
    SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 96, 0));
    SHOW(blocks);
    SHOW(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, function, nullptr, 0, 300));
    SHOW(threads);
    CUlaunchConfig launch = {1, 1, 1, 1, 1, 1};
    SHOW(cuLaunchKernelEx(&launch, (CUfunction)kernel, arguments, nullptr));
    SHOW(cuMemcpyDtoH(&blocks, stored, sizeof blocks));
    SHOW(blocks);
    launch.blockDimZ = 0;
    SHOW(cuLaunchKernelEx(&launch, function, arguments, nullptr));
    SHOW(cuLibraryUnload(nullptr));
    SHOW(cuLibraryUnload(library));
    char log[256] = "old";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    SHOW(cuModuleLoadDataEx(&module, STORE_PTX, 2, options, values));
    SHOW(strlen(log));
    SHOW((size_t)values[1]);
    SHOW(cuModuleLoadDataEx(&module, STORE_PTX, 2, nullptr, nullptr));
    SHOW(cuModuleLoadFatBinary(&module, nullptr));
}

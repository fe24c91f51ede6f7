// What the driver API, NVRTC and the runtime inside a kernel answer.
#include <cuda.h>
#include <nvrtc.h>

#include <string>

#include "parts/driver_rest.h"
#include "parts/driver_textures.h"
#include "parts/graph_updates.h"
#include "parts/runtime_memory.h"
#include "parts/runtime_queries.h"
#include "probe.h"

// Some installations of the toolkit lack NVML.
#if __has_include(<nvml.h>)
#include "parts/nvml.h"
#endif

constexpr size_t GRANULE = 2 << 20;

static const char PTX[] = R"(
.version 7.0
.target sm_80
.address_size 64
.visible .global .u32 table[3];
.visible .entry idle(.param .u32 value, .param .u64 to) { ret; })";

// Another scenario may have started the driver, so this comes first and runs alone.
SCENARIO(before_there_is_a_context) {
    CUcontext context;
    CUdeviceptr pointer;
    CUmodule module;
    CUstream stream;
    int number;
    unsigned flags;
    SHOW(cuDriverGetVersion(&number));
    SHOW(cuDeviceGetCount(&number));
    SHOW(cuCtxGetCurrent(&context));
    SHOW(cuMemAlloc(&pointer, 4));
    SHOW(cuInit(1));
    SHOW(cuInit(0));
    SHOW(cuMemAlloc(&pointer, 4));
    SHOW(cuMemFree(0));
    SHOW(cuModuleLoadData(&module, PTX));
    SHOW(cuStreamCreate(&stream, 0));
    SHOW(cuStreamSynchronize(nullptr));
    SHOW(cuCtxSynchronize());
    SHOW(cuCtxGetDevice(&number));
    SHOW(cuCtxPopCurrent(&context));
    SHOW(cuCtxPushCurrent(nullptr));
    SHOW(cuCtxSetCurrent(nullptr));
    SHOW(cuCtxDestroy(nullptr));
    SHOW(cuDeviceGet(&number, 99));
    SHOW(cuDeviceGet(nullptr, 0));
    SHOW(cuDeviceGetAttribute(&number, (CUdevice_attribute)9999, 0));
    SHOW(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
    SHOW(cuCtxCreate(&context, nullptr, 0, 99));
    SHOW(cuCtxCreate(&context, nullptr, 3, 0));
    SHOW(cuCtxCreate(&context, nullptr, 1 << 20, 0));
    SHOW(cuDevicePrimaryCtxRelease(0));
    SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    SHOW(cuDevicePrimaryCtxGetState(0, &flags, &number));
    SHOW(10 * flags + number);
    SHOW(cuDevicePrimaryCtxRetain(&context, 0));
    SHOW(cuDevicePrimaryCtxGetState(0, &flags, &number));
    SHOW(10 * flags + number);
    SHOW(cuMemAlloc(&pointer, 4));
    SHOW(cuCtxDestroy(context));
    SHOW(cuCtxSetCurrent(context));
    SHOW(cuDevicePrimaryCtxRelease(0));
    SHOW(cuMemAlloc(&pointer, 4));
    SHOW(cuCtxSetCurrent(nullptr));
}

struct Context {
    CUcontext handle;
    Context() {
        EXPECT(!cuInit(0) && !cuCtxCreate(&handle, nullptr, 0, 0));
    }
    ~Context() {
        cuCtxDestroy(handle);
    }
};

SCENARIO(memory_and_streams) {
    Context context;
    CUdeviceptr pointer, other;
    CUstream stream;
    CUevent event, untimed;
    size_t size;
    void *pinned;
    char host[64] = {};
    int number;
    float time;
    SHOW(cuMemAlloc(&pointer, 0));
    SHOW(cuMemAlloc(nullptr, 4));
    SHOW(cuMemAlloc(&pointer, 1ULL << 50));
    SHOW(cuMemAllocManaged(&pointer, 0, CU_MEM_ATTACH_GLOBAL));
    SHOW(cuMemAllocManaged(&pointer, 4, 0));
    SHOW(cuMemAllocHost(&pinned, 0));
    SHOW(cuMemHostAlloc(&pinned, 4, 64));
    SHOW(cuMemAllocPitch(&pointer, &size, 10, 10, 3));
    SHOW(cuMemAllocPitch(&pointer, &size, 0, 10, 4));
    SHOW(cuMemAllocPitch(&pointer, &size, 10, 10, 4));
    SHOW(size);
    SHOW(cuMemAlloc(&pointer, 40));
    SHOW(cuMemGetAddressRange(&other, &size, pointer + 8));
    SHOW(size);
    SHOW(cuMemGetAddressRange(&other, &size, (CUdeviceptr)host));
    SHOW(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer));
    SHOW(number);
    SHOW(cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)host));
    SHOW(cuMemcpyHtoD(pointer, host, 41));
    SHOW(cuMemcpyHtoD(0, host, 0));
    SHOW(cuMemcpyHtoD(0, host, 4));
    SHOW(cuMemcpyDtoH(host, (CUdeviceptr)host + 8, 4));
    SHOW(cuMemsetD8(pointer, 0, 41));
    SHOW(cuMemsetD16(pointer + 1, 0, 2));
    SHOW(cuMemsetD32(pointer + 2, 0, 2));
    SHOW(cuMemsetD2D32(pointer, 6, 0, 1, 2));
    SHOW(cuMemsetD2D8(pointer, 4, 0, 8, 2));
    SHOW(cuMemHostGetDevicePointer(&other, host, 0));
    SHOW(cuMemHostUnregister(host));
    SHOW(cuMemFreeHost(host));
    SHOW(cuMemFreeHost((void *)pointer));
    SHOW(cuMemFree(pointer + 8));
    SHOW(cuMemFree(0));
    SHOW(cuMemFree(pointer));
    SHOW(cuMemFree(pointer));
    SHOW(cuStreamCreate(&stream, 2));
    SHOW(cuStreamDestroy(nullptr));
    SHOW(cuEventCreate(&event, 8));
    SHOW(cuEventCreate(&event, 0));
    SHOW(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
    SHOW(cuEventQuery(event));
    SHOW(cuEventElapsedTime(&time, event, event));
    SHOW(cuEventRecord(untimed, nullptr));
    SHOW(cuEventElapsedTime(&time, untimed, untimed));
    SHOW(cuEventRecord(nullptr, nullptr));
    SHOW(cuEventDestroy(nullptr));
    SHOW(cuCtxGetLimit(&size, (CUlimit)99));
    SHOW(cuCtxSetCacheConfig((CUfunc_cache)9));
    SHOW(cuCtxEnablePeerAccess(context.handle, 0));
}

SCENARIO(virtual_memory) {
    Context context;
    CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED}, unset = {};
    kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemAccessDesc rule = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle one, two;
    CUdeviceptr start, other;
    unsigned long long flags = 0;
    size_t size;
    int word = 0;
    SHOW(cuMemGetAllocationGranularity(&size, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    SHOW(size);
    SHOW(cuMemGetAllocationGranularity(&size, &kind, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
    SHOW(size);
    SHOW(cuMemGetAllocationGranularity(&size, &unset, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    SHOW(cuMemAddressReserve(&other, 0, 0, 0, 0));
    SHOW(cuMemAddressReserve(&other, 4096, 0, 0, 0));
    SHOW(cuMemAddressReserve(&other, GRANULE, 3, 0, 0));
    SHOW(cuMemAddressReserve(&other, GRANULE, 0, 0, 1));
    SHOW(cuMemAddressReserve(&start, 4 * GRANULE, 0, 0, 0));
    SHOW(cuMemCreate(&one, 0, &kind, 0));
    SHOW(cuMemCreate(&one, 4096, &kind, 0));
    SHOW(cuMemCreate(&one, GRANULE, &unset, 0));
    SHOW(cuMemCreate(&one, GRANULE, &kind, 1));
    SHOW(cuMemCreate(&one, GRANULE, &kind, 0));
    SHOW(cuMemCreate(&two, 2 * GRANULE, &kind, 0));
    SHOW(cuMemSetAccess(start, GRANULE, &rule, 1));
    SHOW(cuMemUnmap(start, GRANULE));
    SHOW(cuMemMap(start + 4096, GRANULE, 0, one, 0));
    SHOW(cuMemMap(start, 2 * GRANULE, 0, one, 0));
    SHOW(cuMemMap(start, GRANULE, GRANULE, two, 0));
    SHOW(cuMemMap(start, GRANULE, 0, two, 0));
    SHOW(cuMemMap(start, GRANULE, 0, one, 1));
    SHOW(cuMemMap(start, GRANULE, 0, one, 0));
    SHOW(cuMemMap(start, 2 * GRANULE, 0, two, 0));
    SHOW(cuMemMap(start + GRANULE, 2 * GRANULE, 0, two, 0));
    SHOW(cuMemGetAccess(&flags, &kind.location, start));
    SHOW(flags);
    SHOW(cuMemcpyHtoD(start, &word, 4));
    SHOW(cuMemSetAccess(start, 4 * GRANULE, &rule, 1));
    SHOW(cuMemSetAccess(start, 2 * GRANULE, &rule, 1));
    SHOW(cuMemSetAccess(start, 3 * GRANULE, &rule, 0));
    SHOW(cuMemSetAccess(start, 3 * GRANULE, &rule, 1));
    SHOW(cuMemGetAccess(&flags, &kind.location, start));
    SHOW(flags);
    SHOW(cuMemcpyHtoD(start + GRANULE - 2, &word, 4));
    SHOW(cuMemcpyHtoD(start + 3 * GRANULE - 2, &word, 4));
    SHOW(cuMemAddressFree(start, 4 * GRANULE));
    SHOW(cuMemUnmap(start + GRANULE, GRANULE));
    SHOW(cuMemRelease(one));
    SHOW(cuMemUnmap(start, 4 * GRANULE));
    SHOW(cuMemUnmap(start, 3 * GRANULE));
    SHOW(cuMemRelease(two));
    SHOW(cuMemAddressFree(start, GRANULE));
    SHOW(cuMemAddressFree(start, 4 * GRANULE));
}

SCENARIO(modules_and_launches) {
    Context context;
    CUmodule module;
    CUfunction idle, missing;
    CUdeviceptr table;
    size_t size = 0, offset, buffer[2] = {};
    int number = 0;
    void *arguments[] = {&number, &table};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    SHOW(cuModuleLoad(&module, "no such file"));
    SHOW(cuModuleLoadData(&module, nullptr));
    SHOW(cuModuleLoadData(&module, "no image"));
    SHOW(cuModuleLoadData(&module, ".version 8.7\n.target sm_120\n.address_size 64\n"));
    SHOW(cuModuleLoadData(&module, PTX));
    SHOW(cuModuleGetFunction(&missing, module, "missing"));
    SHOW(cuModuleGetFunction(&missing, nullptr, "idle"));
    SHOW(cuModuleGetFunction(&idle, module, "idle"));
    SHOW(cuModuleGetGlobal(&table, &size, module, "missing"));
    SHOW(cuModuleGetGlobal(&table, &size, module, "table"));
    SHOW(size);
    SHOW(cuModuleGetGlobal(nullptr, nullptr, module, "table"));
    SHOW(cuFuncGetParamInfo(idle, 1, &offset, &size));
    SHOW(100 * offset + size);
    SHOW(cuFuncGetParamInfo(idle, 2, &offset, &size));
    SHOW(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, idle));
    SHOW(number);
    SHOW(cuFuncSetAttribute(idle, CU_FUNC_ATTRIBUTE_NUM_REGS, 8));
    SHOW(cuFuncSetAttribute(idle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 20));
    SHOW(cuLaunchKernel(idle, 0, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(idle, 1, 65536, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(idle, 1, 1, 1, 1025, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 49153, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    SHOW(cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, extra));
    for (size_t bytes : {0, 8, 16, 17, 24}) {
        size = bytes;
        SHOW(cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    }
    SHOW(cuLaunchCooperativeKernel(idle, 100000, 1, 1, 1, 1, 1, 0, nullptr, arguments));
    {
        Context other;
        SHOW(cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    }
    SHOW(cuCtxSynchronize());
    SHOW(cuModuleUnload(nullptr));
    SHOW(cuModuleUnload(module));
}

SCENARIO(nvrtc) {
    Context context;
    nvrtcProgram program;
    const char *name, *option = "-arch=sm_90", *unknown = "--unknown";
    const char *source = "template <class T> __global__ void put(T *to) { *to = __CUDA_ARCH__; }";
    size_t bytes = 0;
    SHOW(nvrtcCreateProgram(&program, nullptr, "", 0, nullptr, nullptr));
    SHOW(nvrtcCreateProgram(&program, source, "", 1, nullptr, nullptr));
    SHOW(nvrtcCreateProgram(&program, source, "", -1, nullptr, nullptr));
    SHOW(nvrtcCreateProgram(&program, source, nullptr, 0, nullptr, nullptr));
    SHOW(nvrtcGetProgramLogSize(program, &bytes));
    SHOW(bytes);
    SHOW(nvrtcGetPTXSize(program, &bytes));
    SHOW(bytes);
    SHOW(nvrtcGetPTXSize(program, nullptr));
    SHOW(nvrtcAddNameExpression(program, nullptr));
    SHOW(nvrtcAddNameExpression(program, "put<int>"));
    SHOW(nvrtcCompileProgram(program, 1, nullptr));
    SHOW(nvrtcCompileProgram(program, 1, &unknown));
    SHOW(nvrtcCompileProgram(program, 1, &option));
    SHOW(nvrtcAddNameExpression(program, "put<char>"));
    SHOW(nvrtcGetLoweredName(program, "put<char>", &name));
    SHOW(nvrtcGetLoweredName(program, "put<int>", &name));
    puts(name);
    SHOW(nvrtcGetCUBINSize(program, &bytes));
    std::string image(bytes, 0);
    SHOW(nvrtcGetCUBIN(program, image.data()));
    CUmodule module;
    CUfunction put;
    CUdeviceptr to;
    void *arguments[] = {&to};
    EXPECT(!cuModuleLoadData(&module, image.data()) && !cuModuleGetFunction(&put, module, name));
    EXPECT(!cuMemAllocManaged(&to, sizeof(int), CU_MEM_ATTACH_GLOBAL));
    EXPECT(!cuLaunchKernel(put, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SHOW(cuCtxSynchronize());
    SHOW(*(int *)to);
    SHOW(nvrtcDestroyProgram(&program));
    SHOW(program == nullptr);
    SHOW(nvrtcDestroyProgram(nullptr));
}

__global__ void idle() {}
__global__ void append(int *number, int digit) {
    *number = 10 * *number + digit;
}

#define NOTE(...) *out++ = (__VA_ARGS__)
#define NOTE_LAUNCH(...) __VA_ARGS__, NOTE(cudaGetLastError())
constexpr int NOTES = 24;

__global__ void parent(int *out) {
    int *order = out++, number = 0;
    cudaStream_t stream;
    cudaEvent_t event;
    void *memory;
    NOTE_LAUNCH(idle<<<0, 1>>>());
    NOTE_LAUNCH(idle<<<1, 0>>>());
    NOTE_LAUNCH(idle<<<1, 1025>>>());
    NOTE_LAUNCH(idle<<<dim3(1, 65536), 1>>>());
    NOTE_LAUNCH(idle<<<1, 1, 49153>>>());
    NOTE(cudaGetLastError());
    NOTE(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
    NOTE(cudaPeekAtLastError());
    NOTE(cudaGetLastError());
    NOTE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    NOTE(cudaEventCreateWithFlags(&event, cudaEventDefault));
    NOTE(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    NOTE(cudaEventRecord(event, cudaStreamTailLaunch));
    NOTE(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
    NOTE(cudaMemcpyAsync(order, out, 4, cudaMemcpyHostToDevice, stream));
    NOTE(cudaMalloc(&memory, 1ULL << 40));
    NOTE(cudaMalloc(&memory, 0));
    NOTE(cudaFree(nullptr));
    NOTE(cudaGetDevice(&number));
    NOTE(cudaGetLastError());
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(order, 4);
    append<<<1, 1>>>(order, 1);
    append<<<1, 1>>>(order, 2);
    NOTE(cudaEventRecord(event, nullptr));
    NOTE(cudaStreamWaitEvent(stream, event, 0));
    append<<<1, 1, 0, stream>>>(order, 3);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(order, 5);
    NOTE(cudaStreamDestroy(stream));
}
SCENARIO(inside_a_kernel) {
    Array<int> notes(NOTES, 0);
    parent<<<1, 1>>>(notes);
    SHOW(cudaDeviceSynchronize());
    for (int i = 0; i < NOTES; i++) {
        printf("note %d: %d\n", i, notes.get(i));
    }
}

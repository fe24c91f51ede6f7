// Launches from a kernel, and the part of the runtime that a kernel may call. warpsim includes this
// once clang has refused such a launch, and wraps that file's launches in __WARPSIM_LAUNCH.
//
// clang lets a lambda name a kernel, and objects only when it finds that
// device code calls the lambda. It does not look through a constant pointer. So a launch becomes
// a call of __cudaPushCallConfiguration and a call of the kernel, with its templates, conversions
// and default arguments resolved as usual. The simulator takes a call of a kernel for a launch.
#pragma once

#undef __global__
#define __global__ __attribute__((global, noinline))

template <class Lambda> struct __warpsim_hidden {
    static constexpr auto call = &Lambda::operator();
};

template <class Lambda> __WARPSIM_HOST_DEVICE void __warpsim_call_unseen(const Lambda &lambda) {
    (lambda.*__warpsim_hidden<Lambda>::call)();
}

#define __WARPSIM_LAUNCH(...) __warpsim_call_unseen([&] { __VA_ARGS__; })

#include "nested_calls.h"

extern "C" __device__ unsigned long long
__warpsim_device_call(unsigned long long call, unsigned long long first, unsigned long long second);

// From version 22, clang has launches of its own, which warpsim turns on for the device's passes.
// It packs the arguments into a buffer, and makes these two calls.
#ifdef __CLANG_RDC__
extern "C" __device__ unsigned __warpsim_configure(dim3 grid, dim3 block, size_t shared_bytes,
                                                   cudaStream_t stream);

extern "C" inline __device__ __attribute__((nodebug)) void *cudaGetParameterBuffer(size_t,
                                                                                   size_t bytes) {
    return malloc(bytes + 1);
}

extern "C" inline __device__ __attribute__((nodebug)) cudaError_t
cudaLaunchDevice(void *kernel, void *buffer, dim3 grid, dim3 block, unsigned shared_bytes = 0,
                 cudaStream_t stream = 0) {
    __warpsim_configure(grid, block, shared_bytes, stream);
    __warpsim_device_call(__WARPSIM_LAUNCH_PACKED, (size_t)kernel, (size_t)buffer);
    free(buffer);
    return cudaSuccess;
}
#endif

// As templates, these cost nothing until they are used, and lose to the host's in host code.
#define __WARPSIM_NESTED template <int = 0> __WARPSIM_DEVICE

template <class First = int, class Second = int>
__WARPSIM_DEVICE unsigned long long __warpsim_ask(int call, First first = 0, Second second = 0) {
    return __warpsim_device_call(call, (unsigned long long)first, (unsigned long long)second);
}

__WARPSIM_NESTED cudaError_t cudaGetLastError() {
    return (cudaError_t)__warpsim_ask(__WARPSIM_LAST_ERROR, true);
}

__WARPSIM_NESTED cudaError_t cudaPeekAtLastError() {
    return (cudaError_t)__warpsim_ask(__WARPSIM_LAST_ERROR, false);
}

__WARPSIM_NESTED const char *cudaGetErrorString(cudaError_t error) {
#define __WARPSIM_ERROR(name, number, text) error == name ? text:
    return
#include "errors.def"
        "unrecognized error code";
#undef __WARPSIM_ERROR
}

__WARPSIM_NESTED const char *cudaGetErrorName(cudaError_t error) {
#define __WARPSIM_ERROR(name, number, text) error == name ? #name:
    return
#include "errors.def"
        "unrecognized error code";
#undef __WARPSIM_ERROR
}

__WARPSIM_NESTED cudaError_t cudaGetDevice(int *device) {
    *device = (int)__warpsim_ask(__WARPSIM_CURRENT_DEVICE);
    return cudaSuccess;
}

__WARPSIM_NESTED cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    *stream = (cudaStream_t)__warpsim_ask(__WARPSIM_CREATE_STREAM, flags);
    return *stream ? cudaSuccess : cudaErrorInvalidValue;
}

__WARPSIM_NESTED cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    *event = (cudaEvent_t)__warpsim_ask(__WARPSIM_CREATE_EVENT, flags);
    return *event ? cudaSuccess : cudaErrorInvalidValue;
}

__WARPSIM_NESTED cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return (cudaError_t)__warpsim_ask(__WARPSIM_DESTROY_STREAM, stream);
}

__WARPSIM_NESTED cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return (cudaError_t)__warpsim_ask(__WARPSIM_DESTROY_EVENT, event);
}

__WARPSIM_NESTED cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0) {
    return (cudaError_t)__warpsim_ask(__WARPSIM_RECORD_EVENT, stream, event);
}

__WARPSIM_NESTED cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                                 unsigned = 0) {
    return (cudaError_t)__warpsim_ask(__WARPSIM_WAIT_EVENT, stream, event);
}

// In a kernel, these are the heap's.
template <class T> __WARPSIM_DEVICE cudaError_t cudaMalloc(T **pointer, size_t bytes) {
    *pointer = (T *)malloc(bytes);
    return !bytes ? cudaErrorInvalidValue : *pointer ? cudaSuccess : cudaErrorMemoryAllocation;
}

__WARPSIM_NESTED cudaError_t cudaFree(void *pointer) {
    free(pointer);
    return cudaSuccess;
}

// A copy or a memset is a child grid like any other, and is checked like one.
template <class Byte>
__global__ void cudaMemcpyAsync_grid(Byte *to, const Byte *from, size_t bytes) {
    for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) {
        to[i] = from[i];
    }
}

template <class Byte> __global__ void cudaMemsetAsync_grid(Byte *to, Byte value, size_t bytes) {
    for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) {
        to[i] = value;
    }
}

template <class Byte = char>
__WARPSIM_DEVICE cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                                             cudaMemcpyKind kind, cudaStream_t stream = 0) {
    if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
        return cudaErrorInvalidMemcpyDirection;
    }
    __WARPSIM_LAUNCH(
        cudaMemcpyAsync_grid<<<1, 32, 0, stream>>>((Byte *)to, (const Byte *)from, bytes));
    return cudaSuccess;
}

template <class Byte = char>
__WARPSIM_DEVICE cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes,
                                             cudaStream_t stream = 0) {
    __WARPSIM_LAUNCH(cudaMemsetAsync_grid<<<1, 32, 0, stream>>>((Byte *)to, (Byte)value, bytes));
    return cudaSuccess;
}

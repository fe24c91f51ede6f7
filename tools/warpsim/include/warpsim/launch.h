// What clang needs for <<<...>>>, threadIdx and its relatives, and the C library of a kernel.
#pragma once

// To nvcc, warpSize is no constant expression. The cast makes it none here, though it still folds.
#define warpSize __warpsim_constant_warp_size
#include <__clang_cuda_builtin_vars.h>
#undef warpSize
__device__ const int warpSize = (int)(long)(char *)32;

#include "../cuda_runtime_api.h"

extern "C" __attribute__((nomerge)) unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                                                         size_t shared_bytes = 0,
                                                                         cudaStream_t stream = 0);

// cli/repair.c puts this round a copied threadIdx, to give it nvcc's type. The name may also be a
// variable of the program's own.
template <class T> __host__ __device__ __WARPSIM_INLINE constexpr T &__warpsim_copyable(T &own) {
    return own;
}

// cli/tolerance.c puts this for the __host__ of a function that only the host can run.
#ifdef __CUDA_ARCH__
#define __inln__ inline __host__
#else
#define __inln__ __host__
#endif

// cli/tolerance.c keeps a __shared__ variable in this if its type has a constructor.
template <class T> union __warpsim_unconstructed {
    T value;
    __device__ __warpsim_unconstructed() {}
    __device__ ~__warpsim_unconstructed() {}
};

#define __WARPSIM_CONVERT(type, Value)                                                             \
    __device__ __WARPSIM_INLINE type::operator dim3() const {                                      \
        return dim3(x, y, z);                                                                      \
    }                                                                                              \
    __device__ __WARPSIM_INLINE type::operator uint3() const {                                     \
        return uint3{x, y, z};                                                                     \
    }                                                                                              \
    __device__ __WARPSIM_INLINE Value __warpsim_copyable(const type &) {                           \
        return Value{type::__fetch_builtin_x(), type::__fetch_builtin_y(),                         \
                     type::__fetch_builtin_z()};                                                   \
    }
__WARPSIM_CONVERT(__cuda_builtin_threadIdx_t, uint3)
__WARPSIM_CONVERT(__cuda_builtin_blockIdx_t, uint3)
__WARPSIM_CONVERT(__cuda_builtin_blockDim_t, dim3)
__WARPSIM_CONVERT(__cuda_builtin_gridDim_t, dim3)
#undef __WARPSIM_CONVERT

extern "C" {
__device__ int printf(const char *format, ...);
__device__ void __assert_fail(const char *condition, const char *file, unsigned line,
                              const char *function) noexcept __attribute__((noreturn));
}

__WARPSIM_DEVICE void *memcpy(void *to, const void *from, size_t bytes) {
    return __builtin_memcpy(to, from, bytes);
}
__WARPSIM_DEVICE void *memset(void *to, int value, size_t bytes) {
    return __builtin_memset(to, value, bytes);
}

namespace std {
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

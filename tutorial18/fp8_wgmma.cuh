// What step 9 needs beside hopper.cuh: the TMA and wgmma for FP8. Compile for sm_90a.
#pragma once

#include "fp8_gemm.h"
#include "hopper.cuh"

// The simulator's reports then name the line that calls one of these functions.
#ifdef __WARPSIM__
#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
#endif

// The TMA only moves bytes, so it is told that each two numbers are a bfloat.
static inline CUtensorMap tma_describe_fp8(const Fp8 *matrix, int rows, int cols, int box_rows) {
    return tma_describe(matrix, rows, cols / 2, box_rows);
}

// As tma_load. A row of the box is 128 numbers.
__device__ __forceinline__ void tma_load_fp8(void *box, const CUtensorMap &map, int row, int col,
                                             Barrier &barrier) {
    tma_load(box, map, row, col / 2, barrier);
}

constexpr int FP8_WGMMA_COLS = 128, FP8_WGMMA_DEPTH = 32;

// As wgmma, but A is 64 x 32 and B is 128 x 32. If `adds` is false, the product replaces the sums,
// which then need no value beforehand. An H100 keeps only 14 significant bits of each sum.
__device__ __forceinline__ void wgmma_e4m3(float sums[FP8_WGMMA_COLS / MMA_COLS][4], const Fp8 *a,
                                           const Fp8 *b, bool adds) {
    asm volatile("{ .reg .pred adds;"
                 "  setp.ne.u32 adds, %66, 0;"
                 "  wgmma.mma_async.sync.aligned.m64n128k32.f32.e4m3.e4m3 "
                 "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
                 "%64, %65, adds, 1, 1; }" // Negate nothing.
                 : WGMMA_64(0)
                 : "l"(wgmma_describe(a)), "l"(wgmma_describe(b)), "r"((uint32_t)adds)
                 : "memory");
}

// threadIdx.x / 128, for a whole warp. wgmma takes its addresses from registers that a warp has
// only once. The shuffle shows the compiler that the lanes agree, so it can compute them there.
__device__ __forceinline__ int warpgroup_index() {
    return __shfl_sync(0xffffffff, threadIdx.x / WARPGROUP_SIZE, 0);
}

#ifdef __WARPSIM__
#pragma clang attribute pop
#endif

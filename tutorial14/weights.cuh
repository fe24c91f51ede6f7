// The arithmetic of a weight, for all the steps on tensor cores.
#pragma once

#include "attention.h"
#include "tensor_core.cuh"

// The hardware's exponential is 2^x, and __expf first multiplies by log2(e). Here that factor joins
// 1 / sqrt(HEAD_SIZE): a key's weight is 2^(score * SCALE - largest), in two instructions.
static_assert(HEAD_SIZE == 128, "SCALE has its square root");
constexpr float SCALE = 1.44269504f / 11.3137085f;

__device__ __forceinline__ float fast_exp2(float x) {
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
    return power;
}

// Rounds two neighbours to bfloats, in one register.
__device__ __forceinline__ uint32_t pack(float first, float second) {
    __nv_bfloat162 pair = __floats2bfloat162_rn(first, second);
    uint32_t bits;
    memcpy(&bits, &pair, sizeof bits);
    return bits;
}

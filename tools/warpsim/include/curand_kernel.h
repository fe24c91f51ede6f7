// cuRAND's device API. docs/libraries.md says how much of it is simulated, and which numbers
// differ.
//
// A state has the size of NVIDIA's, so that a kernel moves as many bytes. Every function is inlined
// without lines of its own, so a mistake with a state is reported on the caller's line.
#pragma once

#define CURAND_KERNEL_H_

#include "curand.h"
#include "warpsim/libraries/random.h"

// A normal number is made with a second, which waits here for the next call of the same function.
enum { __WARPSIM_NO_SPARE, __WARPSIM_SPARE_normal, __WARPSIM_SPARE_log_normal };
struct __warpsim_spare_normals {
    double __double;
    float __float;
    unsigned short __kind_of_double, __kind_of_float;
};

struct curandStateXORWOW {
    unsigned d, v[5];
    __warpsim_spare_normals __spare;
    unsigned long long __unused;
};

struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];
    __warpsim_spare_normals __spare;
    unsigned long long __unused;
};

struct curandStatePhilox4_32_10 {
    uint4 __words; // Those of the counter.
    unsigned long long __seed, __subsequence, __counter, __next_word;
    __warpsim_spare_normals __spare;
};

typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

// -- Bits

// The simulator answers these: see core/isa/random_jumps.c. Each takes up to five words, a request
// and a count, and gives back two of the words, count * 2^doublings steps later.
extern "C" __device__ __attribute__((const, nothrow)) unsigned long long
__warpsim_jump_xorwow(unsigned long long, unsigned long long, unsigned long long,
                      unsigned long long);
extern "C" __device__ __attribute__((const, nothrow)) unsigned long long
__warpsim_jump_mrg(unsigned long long, unsigned long long, unsigned long long, unsigned long long);
#define __WARPSIM_PAIR(low, high) ((low) | (unsigned long long)(high) << 32)
#define __WARPSIM_REQUEST(doublings, pair, half) ((doublings) | (pair) << 8 | (half) << 16)

__WARPSIM_DEVICE void __warpsim_skip_xorwow(unsigned *__words, unsigned long long __n,
                                            unsigned __doublings) {
    unsigned long long __first = __WARPSIM_PAIR(__words[0], __words[1]);
    unsigned long long __second = __WARPSIM_PAIR(__words[2], __words[3]);
#define __WARPSIM_JUMP(pair)                                                                       \
    __warpsim_jump_xorwow(__first, __second,                                                       \
                          __WARPSIM_PAIR(__words[4], __WARPSIM_REQUEST(__doublings, pair, 0)),     \
                          __n)
    unsigned long long __low = __WARPSIM_JUMP(0), __middle = __WARPSIM_JUMP(1);
    __words[4] = (unsigned)__WARPSIM_JUMP(2);
#undef __WARPSIM_JUMP
    __words[0] = (unsigned)__low;
    __words[1] = (unsigned)(__low >> 32);
    __words[2] = (unsigned)__middle;
    __words[3] = (unsigned)(__middle >> 32);
}

__WARPSIM_DEVICE void skipahead(unsigned long long __n, curandStateXORWOW *__state) {
    __warpsim_skip_xorwow(__state->v, __n, 0);
    __state->d += (unsigned)__n * __WARPSIM_XORWOW_STEP;
}

// The counter comes round to where it was.
__WARPSIM_DEVICE void skipahead_sequence(unsigned long long __n, curandStateXORWOW *__state) {
    __warpsim_skip_xorwow(__state->v, __n, __WARPSIM_XORWOW_SUBSEQUENCE);
}

__WARPSIM_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                  unsigned long long __offset, curandStateXORWOW *__state) {
    curandStateXORWOW __made = {};
    __made.d = __warpsim_xorwow_seed(__made.v, __seed);
    skipahead_sequence(__subsequence, &__made);
    skipahead(__offset, &__made);
    *__state = __made;
}

__WARPSIM_DEVICE unsigned curand(curandStateXORWOW *__state) {
    return __warpsim_xorshift(__state->v) + (__state->d += __WARPSIM_XORWOW_STEP);
}

__WARPSIM_DEVICE void __warpsim_skip_half(unsigned *__words, unsigned __half,
                                          unsigned long long __n, unsigned __doublings) {
#define __WARPSIM_JUMP(pair)                                                                       \
    __warpsim_jump_mrg(__WARPSIM_PAIR(__words[0], __words[1]), __words[2],                         \
                       __WARPSIM_PAIR(0, __WARPSIM_REQUEST(__doublings, pair, __half)), __n)
    unsigned long long __low = __WARPSIM_JUMP(0);
    __words[2] = (unsigned)__WARPSIM_JUMP(1);
#undef __WARPSIM_JUMP
    __words[0] = (unsigned)__low;
    __words[1] = (unsigned)(__low >> 32);
}

#define __WARPSIM_MRG_SKIP(name, doublings)                                                        \
    __WARPSIM_DEVICE void name(unsigned long long __n, curandStateMRG32k3a *__state) {             \
        __warpsim_skip_half(__state->s1, 0, __n, doublings);                                       \
        __warpsim_skip_half(__state->s2, 1, __n, doublings);                                       \
    }
__WARPSIM_MRG_SKIP(skipahead, 0)
__WARPSIM_MRG_SKIP(skipahead_subsequence, __WARPSIM_MRG_SUBSEQUENCE)
__WARPSIM_MRG_SKIP(skipahead_sequence, __WARPSIM_MRG_SEQUENCE)

__WARPSIM_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                  unsigned long long __offset, curandStateMRG32k3a *__state) {
    curandStateMRG32k3a __made = {};
    __warpsim_mrg_seed(__made.s1, 0, __seed);
    __warpsim_mrg_seed(__made.s2, 1, __seed);
    skipahead_subsequence(__subsequence, &__made);
    skipahead(__offset, &__made);
    *__state = __made;
}

__WARPSIM_DEVICE unsigned curand(curandStateMRG32k3a *__state) {
    return __warpsim_mrg_bits(__warpsim_mrg_next(__state->s1, __state->s2));
}

__WARPSIM_DEVICE void skipahead(unsigned long long __n, curandStatePhilox4_32_10 *__state) {
    unsigned long long __word = __state->__next_word + __n % 4;
    __state->__counter += __n / 4 + __word / 4;
    __state->__next_word = __word % 4;
    __state->__words =
        __warpsim_philox(__state->__seed, __state->__subsequence, __state->__counter);
}

__WARPSIM_DEVICE void skipahead_sequence(unsigned long long __n,
                                         curandStatePhilox4_32_10 *__state) {
    __state->__subsequence += __n;
    skipahead(0, __state);
}

__WARPSIM_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                  unsigned long long __offset, curandStatePhilox4_32_10 *__state) {
    *__state = {{}, __seed, __subsequence, 0, 0, {}};
    skipahead(__offset, __state);
}

__WARPSIM_DEVICE unsigned curand(curandStatePhilox4_32_10 *__state) {
    unsigned long long __next = __state->__next_word;
    unsigned __word = __next == 0   ? __state->__words.x
                      : __next == 1 ? __state->__words.y
                      : __next == 2 ? __state->__words.z
                                    : __state->__words.w;
    if (__next < 3) {
        __state->__next_word++;
    } else {
        skipahead(1, __state);
    }
    return __word;
}

// -- Distributions. Braces fix the order in which the numbers are drawn.

#define __WARPSIM_ANY_STATE template <class __State> __WARPSIM_DEVICE

__WARPSIM_ANY_STATE float curand_uniform(__State *__state) {
    return __warpsim_uniform(curand(__state));
}

__WARPSIM_DEVICE double __warpsim_draw_double(curandStateMRG32k3a *__state) {
    return __warpsim_mrg_uniform(__warpsim_mrg_next(__state->s1, __state->s2));
}

__WARPSIM_DEVICE float curand_uniform(curandStateMRG32k3a *__state) {
    return (float)__warpsim_draw_double(__state);
}

__WARPSIM_ANY_STATE float __warpsim_draw_float(__State *__state) {
    return curand_uniform(__state);
}

__WARPSIM_ANY_STATE double __warpsim_draw_double(__State *__state) {
    unsigned __low = curand(__state);
    return __warpsim_uniform_double(__low, curand(__state));
}

__WARPSIM_ANY_STATE double curand_uniform_double(__State *__state) {
    return __warpsim_draw_double(__state);
}

// This one has only 32 random bits, as in NVIDIA's library.
__WARPSIM_DEVICE double curand_uniform_double(curandStatePhilox4_32_10 *__state) {
    return (curand(__state) + 1.0) * 0x1p-32;
}

#define __WARPSIM_ONE_OF_TWO(T, kind, both)                                                        \
    if (__state->__spare.__kind_of_##T == __WARPSIM_SPARE_##kind) {                                \
        __state->__spare.__kind_of_##T = __WARPSIM_NO_SPARE;                                       \
        return __state->__spare.__##T;                                                             \
    }                                                                                              \
    T##2 __both = both;                                                                            \
    __state->__spare.__kind_of_##T = __WARPSIM_SPARE_##kind;                                       \
    __state->__spare.__##T = __both.y;                                                             \
    return __both.x

#define __WARPSIM_NORMALS(T, f, _double)                                                           \
    __WARPSIM_ANY_STATE T##2 curand_normal2##_double(__State *__state) {                           \
        T __first = __warpsim_draw_##T(__state);                                                   \
        return __warpsim_box_muller##f(__first, __warpsim_draw_##T(__state));                      \
    }                                                                                              \
    __WARPSIM_ANY_STATE T##2 curand_log_normal2##_double(__State *__state, T __mean, T __stddev) { \
        T##2 __both = curand_normal2##_double(__state);                                            \
        return {exp##f(__mean + __stddev * __both.x), exp##f(__mean + __stddev * __both.y)};       \
    }                                                                                              \
    __WARPSIM_ANY_STATE T curand_normal##_double(__State *__state) {                               \
        __WARPSIM_ONE_OF_TWO(T, normal, curand_normal2##_double(__state));                         \
    }                                                                                              \
    __WARPSIM_ANY_STATE T curand_log_normal##_double(__State *__state, T __mean, T __stddev) {     \
        __WARPSIM_ONE_OF_TWO(T, log_normal,                                                        \
                             curand_log_normal2##_double(__state, __mean, __stddev));              \
    }
__WARPSIM_NORMALS(float, f, )
__WARPSIM_NORMALS(double, , _double)

// Below a mean of 64, cuRAND counts arrivals as Knuth does, and so gives the same numbers.
__WARPSIM_ANY_STATE unsigned curand_poisson(__State *__state, double __lambda) {
    if (__lambda < 64) {
        unsigned __arrivals = 0;
        for (float __left = expf((float)__lambda); (__left *= curand_uniform(__state)) > 1;) {
            __arrivals++;
        }
        return __arrivals;
    }
    unsigned long long __high = curand(__state);
    return __warpsim_poisson(__high << 32 | curand(__state), __lambda);
}

// -- Several at once, which only Philox offers

__WARPSIM_DEVICE uint4 curand4(curandStatePhilox4_32_10 *__state) {
    return {curand(__state), curand(__state), curand(__state), curand(__state)};
}

__WARPSIM_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10 *__state) {
    uint4 __words = curand4(__state);
    return {__warpsim_uniform(__words.x), __warpsim_uniform(__words.y),
            __warpsim_uniform(__words.z), __warpsim_uniform(__words.w)};
}

__WARPSIM_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10 *__state) {
    return {__warpsim_draw_double(__state), __warpsim_draw_double(__state)};
}

__WARPSIM_DEVICE float4 curand_normal4(curandStatePhilox4_32_10 *__state) {
    float2 __low = curand_normal2(__state), __high = curand_normal2(__state);
    return {__low.x, __low.y, __high.x, __high.y};
}

__WARPSIM_DEVICE float4 curand_log_normal4(curandStatePhilox4_32_10 *__state, float __mean,
                                           float __stddev) {
    float2 __low = curand_log_normal2(__state, __mean, __stddev);
    float2 __high = curand_log_normal2(__state, __mean, __stddev);
    return {__low.x, __low.y, __high.x, __high.y};
}

__WARPSIM_DEVICE uint4 curand_poisson4(curandStatePhilox4_32_10 *__state, double __lambda) {
    return {curand_poisson(__state, __lambda), curand_poisson(__state, __lambda),
            curand_poisson(__state, __lambda), curand_poisson(__state, __lambda)};
}

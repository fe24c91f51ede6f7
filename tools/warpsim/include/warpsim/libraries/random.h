// The generators and distributions that cuRAND's two interfaces share.
#pragma once

#include <math.h>

#include "../../vector_types.h"

// Philox 4x32-10, by Salmon, Moraes, Dror and Shaw: four words for each value of a counter.
__WARPSIM_HOST_DEVICE uint4 __warpsim_philox(unsigned long long __key,
                                             unsigned long long __subsequence,
                                             unsigned long long __counter) {
    unsigned __x = (unsigned)__counter, __y = (unsigned)(__counter >> 32);
    unsigned __z = (unsigned)__subsequence, __w = (unsigned)(__subsequence >> 32);
    unsigned __low = (unsigned)__key, __high = (unsigned)(__key >> 32);
    for (int __round = 0; __round < 10; __round++) {
        unsigned long long __first = 0xD2511F53ULL * __x, __second = 0xCD9E8D57ULL * __z;
        __x = (unsigned)(__second >> 32) ^ __y ^ __low;
        __y = (unsigned)__second;
        __z = (unsigned)(__first >> 32) ^ __w ^ __high;
        __w = (unsigned)__first;
        __low += 0x9E3779B9U;
        __high += 0xBB67AE85U;
    }
    return make_uint4(__x, __y, __z, __w);
}

// How far apart cuRAND starts subsequences and sequences, as powers of two.
enum {
    __WARPSIM_XORWOW_SUBSEQUENCE = 67,
    __WARPSIM_MRG_SUBSEQUENCE = 76,
    __WARPSIM_MRG_SEQUENCE = 127
};

// XORWOW, by Marsaglia, is the sum of five words of xorshift and a counter with this step.
enum { __WARPSIM_XORWOW_STEP = 362437 };

__WARPSIM_HOST_DEVICE unsigned __warpsim_xorshift(unsigned *__words) {
    unsigned __oldest = __words[0] ^ __words[0] >> 2, __newest = __words[4];
    __words[0] = __words[1];
    __words[1] = __words[2];
    __words[2] = __words[3];
    __words[3] = __newest;
    return __words[4] = __newest ^ __newest << 4 ^ __oldest ^ __oldest << 1;
}

// Marsaglia's starting values, which each half of the seed disturbs. Returns the counter's.
__WARPSIM_HOST_DEVICE unsigned __warpsim_xorwow_seed(unsigned *__words, unsigned long long __seed) {
    unsigned long long __masked = __seed ^ 0xF7DCEFDDAAD26B49ULL;
    unsigned __low = (unsigned)__masked * 1099087573U,
             __high = (unsigned)(__masked >> 32) * 2591861531U;
    __words[0] = __low + 123456789;
    __words[1] = __low ^ 362436069;
    __words[2] = __high + 521288629;
    __words[3] = __high ^ 88675123;
    __words[4] = __low + 5783321;
    return __low + __high + 6615241;
}

// MRG32k3a, by L'Ecuyer, is the difference of two recurrences. Each half has three words, the
// oldest first, and a prime of its own.
#define __WARPSIM_MRG_PRIME 4294967087U
#define __WARPSIM_MRG_OTHER_PRIME 4294944443U

__WARPSIM_HOST_DEVICE unsigned __warpsim_mrg_reduce(unsigned long long __number, unsigned __half) {
    return (unsigned)(__half ? __number % __WARPSIM_MRG_OTHER_PRIME
                             : __number % __WARPSIM_MRG_PRIME);
}

// Adding a multiple of the prime keeps the sum above 0.
__WARPSIM_HOST_DEVICE unsigned __warpsim_mrg_recur(unsigned *__words, unsigned __half) {
    unsigned long long __sum =
        __half ? 527612ULL * __words[2] + 1370589ULL * (__WARPSIM_MRG_OTHER_PRIME - __words[0])
               : 1403580ULL * __words[1] + 810728ULL * (__WARPSIM_MRG_PRIME - __words[0]);
    __words[0] = __words[1];
    __words[1] = __words[2];
    return __words[2] = __warpsim_mrg_reduce(__sum, __half);
}

// From 1 to the first prime.
__WARPSIM_HOST_DEVICE unsigned __warpsim_mrg_next(unsigned *__first, unsigned *__second) {
    unsigned __x = __warpsim_mrg_recur(__first, 0), __y = __warpsim_mrg_recur(__second, 1);
    return __x > __y ? __x - __y : __WARPSIM_MRG_PRIME - (__y - __x);
}

// L'Ecuyer starts each word at 12345. A seed other than 0 multiplies them by its halves in turn.
__WARPSIM_HOST_DEVICE void __warpsim_mrg_seed(unsigned *__words, unsigned __half,
                                              unsigned long long __seed) {
    unsigned long long __masked = __seed ? __seed ^ 0xAAAAAAAA55555555ULL : 0x100000001ULL;
    __words[0] = __words[2] =
        __warpsim_mrg_reduce(12345ULL * (unsigned)(__masked >> 32 * __half), __half);
    __words[1] = __warpsim_mrg_reduce(12345ULL * (unsigned)(__masked >> 32 * !__half), __half);
}

__WARPSIM_HOST_DEVICE double __warpsim_mrg_uniform(unsigned __number) {
    return __number * (1.0 / __WARPSIM_MRG_PRIME);
}

// Stretches the number over 32 bits.
__WARPSIM_HOST_DEVICE unsigned __warpsim_mrg_bits(unsigned __number) {
    return __number < __WARPSIM_MRG_PRIME ? (unsigned)(__number * 1.000000048662) : ~0U;
}

// SplitMix64, by Steele, Lea and Flood. It stands in for the Mersenne Twisters, and feeds Poisson
// numbers.
__WARPSIM_HOST_DEVICE unsigned long long __warpsim_splitmix(unsigned long long __key,
                                                            unsigned long long __position) {
    unsigned long long __bits = __key + (__position + 1) * 0x9E3779B97F4A7C15ULL;
    __bits = (__bits ^ __bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    __bits = (__bits ^ __bits >> 27) * 0x94D049BB133111EBULL;
    return __bits ^ __bits >> 31;
}

// These take the middle of one of 2^32 or 2^53 intervals. Rounding can give 1, but never 0.
__WARPSIM_HOST_DEVICE float __warpsim_uniform(unsigned __bits) {
    return (float)__bits * 0x1p-32F + 0x1p-33F;
}

__WARPSIM_HOST_DEVICE double __warpsim_uniform_double(unsigned __low, unsigned __high) {
    return (double)(__low ^ (unsigned long long)__high << 21) * 0x1p-53 + 0x1p-54;
}

// Box and Muller's transform of two uniform numbers into two normal ones.
#define __WARPSIM_BOX_MULLER(T, f)                                                                 \
    __WARPSIM_HOST_DEVICE T##2 __warpsim_box_muller##f(T __first, T __second) {                    \
        T __radius = sqrt##f(-2 * log##f(__first)), __angle = (T)6.283185307179586 * __second;     \
        return make_##T##2(__radius * sin##f(__angle), __radius * cos##f(__angle));                \
    }
__WARPSIM_BOX_MULLER(float, f)
__WARPSIM_BOX_MULLER(double, )

__WARPSIM_HOST_DEVICE double __warpsim_splitmix_uniform(unsigned long long __key,
                                                        unsigned __position) {
    return (double)(__warpsim_splitmix(__key, __position) >> 11) * 0x1p-53 + 0x1p-54;
}

// One Poisson number, from the uniform numbers that the key decides. A small mean is served by
// counting arrivals, and a large one by Hoermann's transformed rejection, with his constants.
__WARPSIM_HOST_DEVICE unsigned __warpsim_poisson(unsigned long long __key, double __lambda) {
    unsigned __drawn = 0;
    if (!(__lambda >= 10)) {
        double __product = __warpsim_splitmix_uniform(__key, 0), __least = exp(-__lambda);
        while (__product > __least) {
            __product *= __warpsim_splitmix_uniform(__key, ++__drawn);
        }
        return __drawn;
    }
    double __b = 0.931 + 2.53 * sqrt(__lambda), __a = 0.02483 * __b - 0.059;
    for (;; __drawn += 2) {
        double __u = __warpsim_splitmix_uniform(__key, __drawn) - 0.5, __edge = 0.5 - fabs(__u);
        double __k = floor((2 * __a / __edge + __b) * __u + __lambda + 0.43);
        double __height = __warpsim_splitmix_uniform(__key, __drawn + 1) *
                          (1.1239 + 1.1328 / (__b - 3.4)) / (__a / (__edge * __edge) + __b);
        if (__k >= 0 && !(log(__height) > __k * log(__lambda) - __lambda - lgamma(__k + 1))) {
            return __k < 4294967295.0 ? (unsigned)__k : 4294967295U;
        }
    }
}

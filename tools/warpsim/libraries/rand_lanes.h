// The subsequences that a generator of cuRAND's host API takes its numbers from.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "warpsim/include/curand.h"
#include "warpsim/include/warpsim/libraries/random.h"

enum { MOST_RAND_LANES = 81920 };

typedef struct {
    curandRngType_t type;
    curandOrdering_t order;
    uint64_t seed;
} RandSequence;

typedef union RandLane {
    struct {
        uint32_t words[5], counter;
    } xorwow;
    uint32_t mrg[2][3];
    uint64_t position; // In words, for the generators that work a word out from that.
} RandLane;

// A lane, while a group of numbers is taken from it.
typedef struct {
    const RandSequence *sequence;
    uint64_t lane;
    RandLane state;
    uint4 block; // Philox's latest.
} RandSource;

bool rand_is_twister(const RandSequence *sequence);
uint64_t rand_lane_count(const RandSequence *sequence);

// Sets the lanes as if this many groups of 32-bit numbers had been taken.
void rand_lanes_start(const RandSequence *sequence, uint64_t groups, RandLane *lanes);

uint32_t rand_next_bits(RandSource *source);
double rand_next_uniform(RandSource *source, bool is_double);

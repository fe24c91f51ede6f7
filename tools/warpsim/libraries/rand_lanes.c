#include "warpsim/libraries/rand_lanes.h"

#include "warpsim/core/isa/random_jumps.h"

enum {
    FEW_LANES = 4096,
    PHILOX_LANES = 65536,
    PHILOX_WORDS = 4,
    SEED_STEP = 3133713 // In the seeded ordering, lanes differ in their seeds by this.
};

bool rand_is_twister(const RandSequence *sequence) {
    return sequence->type == CURAND_RNG_PSEUDO_MTGP32 ||
           sequence->type == CURAND_RNG_PSEUDO_MT19937;
}

// The dynamic ordering depends on the GPU, and is the default one here.
uint64_t rand_lane_count(const RandSequence *sequence) {
    switch (sequence->type) {
    case CURAND_RNG_PSEUDO_XORWOW:
        return FEW_LANES;
    case CURAND_RNG_PSEUDO_MRG32K3A:
        return sequence->order == CURAND_ORDERING_PSEUDO_LEGACY ? FEW_LANES : MOST_RAND_LANES;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
        return PHILOX_LANES;
    default:
        return 1;
    }
}

static RandLane start_lane(curandRngType_t type, uint64_t seed, uint64_t groups) {
    RandLane lane = {0};
    if (type == CURAND_RNG_PSEUDO_XORWOW) {
        lane.xorwow.counter = __warpsim_xorwow_seed(lane.xorwow.words, seed) +
                              (uint32_t)groups * __WARPSIM_XORWOW_STEP;
        random_jumps_prepare();
        random_jump_xorwow(lane.xorwow.words, groups, 0);
    } else if (type == CURAND_RNG_PSEUDO_MRG32K3A) {
        random_jumps_prepare();
        for (unsigned half = 0; half < 2; half++) {
            __warpsim_mrg_seed(lane.mrg[half], half, seed);
            random_jump_mrg(lane.mrg[half], half, groups, 0);
        }
    } else {
        lane.position = groups * PHILOX_WORDS;
    }
    return lane;
}

static void skip_subsequences(curandRngType_t type, RandLane *lane, uint64_t count) {
    if (type == CURAND_RNG_PSEUDO_XORWOW) {
        random_jump_xorwow(lane->xorwow.words, count, __WARPSIM_XORWOW_SUBSEQUENCE);
    }
    for (unsigned half = 0; type == CURAND_RNG_PSEUDO_MRG32K3A && half < 2; half++) {
        random_jump_mrg(lane->mrg[half], half, count, __WARPSIM_MRG_SUBSEQUENCE);
    }
}

// The first lanes have given one group more than the rest. Within either run, a lane is one
// subsequence past the one before.
void rand_lanes_start(const RandSequence *sequence, uint64_t groups, RandLane *lanes) {
    uint64_t count = rand_lane_count(sequence), ahead = groups % count;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t own_groups = groups / count + (i < ahead);
        if (sequence->order == CURAND_ORDERING_PSEUDO_SEEDED) {
            lanes[i] = start_lane(sequence->type, sequence->seed + i * SEED_STEP, own_groups);
        } else if (i == 0 || i == ahead) {
            lanes[i] = start_lane(sequence->type, sequence->seed, own_groups);
            skip_subsequences(sequence->type, &lanes[i], i);
        } else {
            lanes[i] = lanes[i - 1];
            skip_subsequences(sequence->type, &lanes[i], 1);
        }
    }
}

static uint32_t next_of_philox(RandSource *source) {
    uint64_t position = source->state.position++;
    const uint4 *block = &source->block;
    if (position % PHILOX_WORDS == 0) {
        source->block =
            __warpsim_philox(source->sequence->seed, source->lane, position / PHILOX_WORDS);
    }
    return (uint32_t[]){block->x, block->y, block->z, block->w}[position % PHILOX_WORDS];
}

uint32_t rand_next_bits(RandSource *source) {
    const RandSequence *sequence = source->sequence;
    RandLane *state = &source->state;
    switch (sequence->type) {
    case CURAND_RNG_PSEUDO_XORWOW:
        state->xorwow.counter += __WARPSIM_XORWOW_STEP;
        return __warpsim_xorshift(state->xorwow.words) + state->xorwow.counter;
    case CURAND_RNG_PSEUDO_MRG32K3A:
        return __warpsim_mrg_bits(__warpsim_mrg_next(state->mrg[0], state->mrg[1]));
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
        return next_of_philox(source);
    default:
        return (uint32_t)(__warpsim_splitmix(__warpsim_splitmix(sequence->seed, sequence->type),
                                             state->position++) >>
                          32);
    }
}

double rand_next_uniform(RandSource *source, bool is_double) {
    if (source->sequence->type == CURAND_RNG_PSEUDO_MRG32K3A) {
        double number =
            __warpsim_mrg_uniform(__warpsim_mrg_next(source->state.mrg[0], source->state.mrg[1]));
        return is_double ? number : (float)number;
    }
    uint32_t bits = rand_next_bits(source);
    return is_double ? __warpsim_uniform_double(bits, rand_next_bits(source))
                     : __warpsim_uniform(bits);
}

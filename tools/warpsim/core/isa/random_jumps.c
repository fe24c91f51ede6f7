// A step of either generator is linear: XORWOW's in its 160 bits, with exclusive or for a sum, and
// MRG32k3a's in two sets of three numbers, modulo two primes. So 2^i steps are one matrix, the
// square of that for 2^(i-1), and a jump applies one matrix for each bit of its length.
//
// Nearly every kernel that uses cuRAND jumps in every thread, which would take thousands of
// simulated instructions. Here it is a function of the math library.
#include "warpsim/core/isa/random_jumps.h"

#include <string.h>

#include "warpsim/include/warpsim/libraries/random.h"

enum {
    XORWOW_WORDS = 5,
    DIGITS = XORWOW_WORDS * 8,
    XORWOW_POWERS = __WARPSIM_XORWOW_SUBSEQUENCE + 64,
    MRG_POWERS = __WARPSIM_MRG_SEQUENCE + 64
};

typedef struct {
    uint32_t words[XORWOW_WORDS];
} Bits;

// What each value of each hexadecimal digit of a state adds to the result.
typedef struct {
    Bits images[DIGITS][16];
} BitMatrix;

typedef struct {
    uint32_t columns[3][3];
} NumberMatrix;

static BitMatrix xorwow_powers[XORWOW_POWERS];
static NumberMatrix mrg_powers[MRG_POWERS][2];

static void add_bits(Bits *sum, const Bits *term) {
    for (int i = 0; i < XORWOW_WORDS; i++) {
        sum->words[i] ^= term->words[i];
    }
}

static void apply_to_bits(const BitMatrix *matrix, uint32_t words[XORWOW_WORDS]) {
    Bits sum = {0};
    for (int digit = 0; digit < DIGITS; digit++) {
        add_bits(&sum, &matrix->images[digit][words[digit / 8] >> digit % 8 * 4 & 15]);
    }
    memcpy(words, sum.words, sizeof sum);
}

static void apply_to_numbers(const NumberMatrix *matrix, unsigned half, uint32_t words[3]) {
    uint64_t sums[3] = {0};
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) {
            sums[row] = __warpsim_mrg_reduce(
                sums[row] + (uint64_t)matrix->columns[column][row] * words[column], half);
        }
    }
    for (int row = 0; row < 3; row++) {
        words[row] = (uint32_t)sums[row];
    }
}

static void prepare_xorwow(int power, int digit) {
    Bits *images = xorwow_powers[power].images[digit];
    for (uint32_t bit = 1; bit < 16; bit *= 2) {
        if (power) {
            images[bit] = xorwow_powers[power - 1].images[digit][bit];
            apply_to_bits(&xorwow_powers[power - 1], images[bit].words);
        } else {
            images[bit].words[digit / 8] = bit << digit % 8 * 4;
            __warpsim_xorshift(images[bit].words);
        }
        for (uint32_t lower = 1; lower < bit; lower++) {
            images[bit + lower] = images[bit];
            add_bits(&images[bit + lower], &images[lower]);
        }
    }
}

static void prepare_mrg(int power, unsigned half) {
    for (int column = 0; column < 3; column++) {
        uint32_t *image = mrg_powers[power][half].columns[column];
        if (power) {
            memcpy(image, mrg_powers[power - 1][half].columns[column], 3 * sizeof *image);
            apply_to_numbers(&mrg_powers[power - 1][half], half, image);
        } else {
            image[column] = 1;
            __warpsim_mrg_recur(image, half);
        }
    }
}

void random_jumps_prepare(void) {
    static bool is_prepared;
    if (is_prepared) {
        return;
    }
    for (int power = 0; power < XORWOW_POWERS; power++) {
        for (int digit = 0; digit < DIGITS; digit++) {
            prepare_xorwow(power, digit);
        }
    }
    for (int power = 0; power < MRG_POWERS; power++) {
        prepare_mrg(power, 0);
        prepare_mrg(power, 1);
    }
    is_prepared = true;
}

void random_jump_xorwow(uint32_t words[XORWOW_WORDS], uint64_t count, unsigned doublings) {
    for (unsigned power = doublings; count && power < XORWOW_POWERS; power++, count /= 2) {
        if (count % 2) {
            apply_to_bits(&xorwow_powers[power], words);
        }
    }
}

void random_jump_mrg(uint32_t words[3], unsigned half, uint64_t count, unsigned doublings) {
    for (unsigned power = doublings; count && power < MRG_POWERS; power++, count /= 2) {
        if (count % 2) {
            apply_to_numbers(&mrg_powers[power][half], half, words);
        }
    }
}

// The first three inputs hold five words and a request, and the last is the count. A function has
// one result, so the request says which pair of words is wanted: see curand_kernel.h.
static void run_jump(Lanes *restrict out, const Lanes *const in[], const AluOp *op,
                     LaneMask active) {
    FOR_EACH_LANE (lane, active) {
        uint64_t pairs[] = {in[0]->lane[lane], in[1]->lane[lane], in[2]->lane[lane]};
        uint32_t words[6];
        memcpy(words, pairs, sizeof words);
        unsigned doublings = words[5] & 0xff, pair = (words[5] >> 8 & 0xff) % 3;
        if (op->mode) {
            random_jump_mrg(words, words[5] >> 16 & 1, in[3]->lane[lane], doublings);
        } else {
            random_jump_xorwow(words, in[3]->lane[lane], doublings);
        }
        memcpy(pairs, words, sizeof pairs);
        out->lane[lane] = pairs[pair];
    }
}

bool random_jumps_find(const char *name, AluOp *op) {
    bool is_mrg = strcmp(name, "__warpsim_jump_mrg") == 0;
    if (!is_mrg && strcmp(name, "__warpsim_jump_xorwow") != 0) {
        return false;
    }
    random_jumps_prepare();
    ValueType wide = {CLASS_UNSIGNED, 8};
    *op = (AluOp){.run = run_jump,
                  .mode = is_mrg,
                  .result = wide,
                  .input = {wide, wide, wide, wide},
                  .input_count = 4,
                  .is_library = true};
    return true;
}

#include <math.h>

#include "fp8_gemm.h"
#include "tests/harness/problem.h"

PROBLEM(fp8_gemm, OUTPUT(Bfloat16, c, m *n, .columns = n, .relative = 0x1p-7),
        INPUT(uint8_t, a, m *k, RANDOM_BITS), INPUT(uint8_t, b, n *k, RANDOM_BITS),
        INPUT(float, a_scales, m, UNIFORM(0.01, 0.1)), INPUT(float, b_scales, n, UNIFORM(1, 10)),
        VALUE(int, m), VALUE(int, n), VALUE(int, k), SETTING(bool, is_swamped));

// Keeps the sign, the fraction and two bits of the exponent, which gives sizes from 2 to 30.
static void confine(Fp8 *numbers, int count) {
    for (int i = 0; i < count; i++) {
        numbers[i] = (numbers[i] & 0x9f) | 0x40;
    }
}

enum { TYPICAL_PRODUCT = 128 };

// Each row is 128 and then ones. A sum of 14 bits that starts at 128 * 128 is too coarse to take in
// a 1, and a learner can work out how many were lost.
static void swamp(Fp8 *numbers, float *scales, int rows, int k) {
    enum { E4M3_1 = 0x38, E4M3_128 = 0x70 };
    for (int i = 0; i < rows * k; i++) {
        numbers[i] = i % k ? E4M3_1 : E4M3_128;
        scales[i / k] = 1;
    }
}

static void prepare(Case *c, Random *random) {
    (void)random;
    if (c->is_swamped) {
        swamp(c->a, c->a_scales, c->m, c->k);
        swamp(c->b, c->b_scales, c->n, c->k);
    } else {
        confine(c->a, c->m * c->k);
        confine(c->b, c->n * c->k);
    }
}

static void reference(Case *c) {
    fp8_gemm_cpu(c->c, c->a, c->b, c->a_scales, c->b_scales, c->m, c->n, c->k);
}

// Tensor cores may keep only about 14 bits of a sum of FP8 products. This allows each product an
// error of 2^-10 of a typical one. The relative part is the rounding to a bfloat, on both sides.
// A swamped sum may lose the ones of two stages.
static void tolerate(Case *c) {
    double error = c->is_swamped ? 256 : TYPICAL_PRODUCT * 0x1p-10 * c->k;
    double *tolerances = case_tolerances(c, c->c);
    for (int at = 0; at < c->m * c->n; at++) {
        tolerances[at] = error * c->a_scales[at / c->n] * c->b_scales[at % c->n];
    }
}

static Work work(const Case *c) {
    return (Work){text_format("%d x %d x %d", c->m, c->n, c->k),
                  .operations = 2.0 * c->m * c->n * c->k};
}

#define SHAPE(rows, cols, depth) .m = (rows), .n = (cols), .k = (depth)

static const Case CASES[] = {
    {SHAPE(1, 8, 16)},
    {SHAPE(131, 24, 48)},
    {SHAPE(19, 136, 144)},
    {GPU_ONLY, SHAPE(523, 776, 272)},
    {GPU_ONLY, SHAPE(256, 256, 2064)},
    {GPU_ONLY, SHAPE(1 << 20, 8, 16)},
    {GPU_ONLY, SHAPE(1, 1 << 20, 16)},
    {GROUP("hopper"), SHAPE(1, 8, 640), NOTE("rows of 128 and then ones"), .is_swamped = true},
    {GROUP("hopper"), SHAPE(3, 264, 16)},
    // A block's next tile starts within a lap of the stages, here and on a real GPU.
    {GROUP("hopper"), SHAPE(264, 8, 272)},
    {GROUP("hopper"), GPU_ONLY, SHAPE(2100, 2312, 656)},
    {BENCHMARK("headline"), WITH_STAND_IN, SHAPE(4096, 4096, 4096)},
    {BENCHMARK("odd"), WITH_STAND_IN, SHAPE(4091, 4080, 4112)},
    {BENCHMARK("sixteenth"), WITH_STAND_IN, SHAPE(2048, 2048, 1024)},
    {BENCHMARK("small"), SHAPE(256, 256, 256)},
    {SHAPE(128, 128, 512)}, // Deep enough for a ring of three stages to come round.
};

DESCRIBE(CASES, reference, .prepare = prepare, .tolerate = tolerate, .work = work,
         .prepares_evenly = true);

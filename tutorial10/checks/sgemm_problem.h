#include <float.h>
#include <math.h>

#include "sgemm.h"
#include "tests/harness/problem.h"

// Each matrix starts `offset` floats past an aligned address.
PROBLEM(sgemm, OUTPUT(float, c, 1LL * m * n, .columns = n, .offset = offset, .absolute = absolute),
        INPUT(float, a, 1LL * m * k, UNIFORM(-1, 1), .offset = offset),
        INPUT(float, b, 1LL * k * n, UNIFORM(-1, 1), .offset = offset), SIZE(int, m), SIZE(int, n),
        VALUE(int, k), SETTING(int, offset), SETTING(float, absolute));

// In a check, rows of A and columns of B are scaled by up to 2^7 either way. The elements of C then
// differ so much in size that no tolerance for the large ones can hide a wrong small one.
static void prepare(Case *c, Random *random) {
    (void)random;
    for (int i = 0; c->info.use != CASE_BENCHMARK && i < c->k; i++) {
        for (int row = 0; row < c->m; row++) {
            c->a[row * c->k + i] *= ldexpf(1, row * 4 % 15 - 7);
        }
        for (int col = 0; col < c->n; col++) {
            c->b[i * c->n + col] *= ldexpf(1, col * 4 % 15 - 7);
        }
    }
}

static void reference(Case *c) {
    sgemm_cpu(c->c, c->a, c->b, c->m, c->n, c->k);
}

// A float sum of k products, in any order and fused or not, is off by little more than
// k * FLT_EPSILON / 2 of the sum of their sizes. The step and the reference may each be.
static void tolerate(Case *c) {
    double *tolerances = c->info.use == CASE_BENCHMARK ? NULL : case_tolerances(c, c->c);
    for (int row = 0; tolerances && row < c->m; row++) {
        for (int i = 0; i < c->k; i++) {
            double share = (c->k + 1.0) * FLT_EPSILON * fabsf(c->a[row * c->k + i]);
            for (int col = 0; col < c->n; col++) {
                tolerances[row * c->n + col] += share * fabsf(c->b[i * c->n + col]);
            }
        }
    }
}

static Work work(const Case *c) {
    return (Work){text_format("%d x %d x %d", c->m, c->n, c->k),
                  .operations = 2.0 * c->m * c->n * c->k};
}

#define SHAPE(rows, cols, depth) .m = (rows), .n = (cols), .k = (depth)

// A whole tile that is one short in each direction alone, and then one that is not aligned.
#define EDGES_OF(side, group)                                                                      \
    {GROUP(group), SHAPE((side)-1, side, 16)}, {GROUP(group), SHAPE(side, (side)-1, 16)},          \
        {GROUP(group), SHAPE(side, side, 31)}, {                                                   \
        GROUP(group), NOTE("not aligned to 16 bytes"), SHAPE(side, side, 16), .offset = 1          \
    }

// The sums wander up to about sqrt(k), and k roundings of random sign add up to sqrt(k) times one
// of them: about k * FLT_EPSILON in all. TF32 would be several times over this limit.
#define TIMED(name, m, n, k)                                                                       \
    BENCHMARK(name), WITH_STAND_IN, SHAPE(m, n, k), .absolute = 4 * FLT_EPSILON * (k)

static const Case CASES[] = {
    {SHAPE(1, 1, 1)},
    {SHAPE(131, 5, 2)},
    {SHAPE(3, 133, 7)},
    {SHAPE(7, 9, 67)}, // Several tiles deep.
    EDGES_OF(32, "small_tiles"),
    {GROUP("small_tiles"), SHAPE(32, 64, 96)},
    EDGES_OF(128, "large_tiles"),
    {GROUP("large_tiles"), SHAPE(128, 128, 64)},
    // For a kernel that treats its first or last piece of k apart, and has a path for aligned rows.
    {GROUP("ragged"), SHAPE(3, 20, 128)},
    {GROUP("pieces"), SHAPE(67, 132, 37)},
    {GROUP("pieces"), NOTE("rows aligned to 8 bytes"), SHAPE(5, 130, 48)},
    {GROUP("pieces"), NOTE("not aligned to 16 bytes"), SHAPE(64, 128, 48), .offset = 1},
    {GROUP("pieces"), SHAPE(128, 128, 128)},
    {GPU_ONLY, SHAPE(1031, 773, 263)},
    {GPU_ONLY, SHAPE(512, 768, 256)},
    {GPU_ONLY, SHAPE(1 << 20, 1, 2)},
    {GPU_ONLY, SHAPE(1, 1 << 20, 2)},
    {TIMED("headline", 4096, 4096, 4096)},
    {TIMED("odd", 4091, 4093, 4099)},       // Primes: no tile fits, most rows are unaligned.
    {TIMED("sixteenth", 2048, 2048, 1024)}, // A sixteenth of the arithmetic.
    {TIMED("small", 1024, 1024, 1024)},     // A sixteenth of the elements.
};

DESCRIBE(CASES, reference, .prepare = prepare, .tolerate = tolerate, .work = work,
         .prepares_evenly = true);

#include <math.h>

#include "attention.h"
#include "tests/harness/problem.h"

#define ELEMENTS (heads * length * HEAD_SIZE)

// A benchmark's inputs have a variance of 1.
#define BETWEEN(bound) UNIFORM(is_timed ? -1.732 : -(bound), is_timed ? 1.732 : (bound))

// An output is a weighted mean of values below 1, and rounding to bfloat16 changes a number by up
// to 2^-8 of itself. In those units, rounding the weights costs 1, and |out| more if their sum is
// taken afterwards. The step and the reference each round the result, for 2 |out|. A score is a
// float sum of 128 terms whose sizes add up to some 150, so it is off by at most 150 * 2^-17: under
// 1 more. A benchmark's larger values take that last unit, which its small scores do not need.
PROBLEM(attention,
        OUTPUT(Bfloat16, out, ELEMENTS, .columns = HEAD_SIZE, .absolute = 2 * 0x1p-8,
               .relative = 3 * 0x1p-8),
        INPUT(Bfloat16, q, ELEMENTS, BETWEEN(2)), INPUT(Bfloat16, k, ELEMENTS, BETWEEN(2)),
        INPUT(Bfloat16, v, ELEMENTS, BETWEEN(1)), VALUE(int, heads), VALUE(int, length),
        VALUE(bool, causal), SETTING(bool, is_mild), SETTING(bool, is_timed));

// Most queries score every key within a few units of 0. Columns 0 and 1 add a trend to some: scores
// that are all too high or too low for exp, or that climb or fall along the keys by as much. The
// period is odd, so that such a query turns up alone, and at different places in a warp's tile.
static void add_trends(Case *c, Random *random) {
    enum { PERIOD = 37 };
    static const float LEVEL[PERIOD] = {[1] = 48, [2] = -48};
    static const float SLOPE[PERIOD] = {[4] = -48, [12] = 4, [30] = 48};
    (void)random;
    for (int row = 0; !c->is_mild && row < c->heads * c->length; row++) {
        Bfloat16 *q = c->q + row * HEAD_SIZE, *k = c->k + row * HEAD_SIZE;
        q[0] = bfloat16_from_float(LEVEL[row % PERIOD]);
        k[0] = bfloat16_from_float(32);
        q[1] = bfloat16_from_float(SLOPE[row % PERIOD]);
        k[1] = bfloat16_from_float(64.0f * (float)(row % c->length) / (float)c->length - 32);
    }
}

static void reference(Case *c) {
    attention_cpu(c->out, c->q, c->k, c->v, c->heads, c->length, c->causal);
}

// Two products, of which a causal one needs only the triangle. The heads are 4 batches.
static Work work(const Case *c) {
    double keys = c->causal ? (c->length + 1) / 2.0 : c->length;
    return (Work){text_format("4 x %d x %d x %d%s", c->heads / 4, c->length, HEAD_SIZE,
                              c->causal ? " causal" : ""),
                  .operations = 4 * keys * c->heads * c->length * HEAD_SIZE};
}

#define CAUSAL .causal = true
#define TIMED(name) BENCHMARK(name), WITH_STAND_IN, .heads = 64, .is_mild = true, .is_timed = true

static const Case CASES[] = {
    {NOTE("not causal"), .heads = 2, .length = 3},
    // The steepest scores climb out of exp's range between the first tile of 32 keys and the end.
    {GROUP("fused"), .heads = 1, .length = 53, CAUSAL},
    {GROUP("fused"), NOTE("not causal"), .heads = 1, .length = 53},
    {GROUP("masked"), .heads = 1, .length = 95, CAUSAL},
    {GROUP("unmasked"), NOTE("not causal"), .heads = 1, .length = 95},
    {GROUP("tensor"), NOTE("not causal"), .heads = 1, .length = 101},
    {GROUP("tensor"), .heads = 1, .length = 131, CAUSAL},
    // Two blocks of 128 queries, and four tiles of 64 keys.
    {GROUP("tensor"), NOTE("mild scores"), .heads = 1, .length = 256, .is_mild = true},
    // Tiles of 128 reach into the next head. A block has several jobs, and its ring goes round.
    {GROUP("hopper"), .heads = 2, .length = 131, CAUSAL},
    {GROUP("hopper"), NOTE("not causal"), .heads = 1, .length = 257},
    // More jobs than any Hopper GPU has SMs, and an odd number of them.
    {GROUP("hopper"), GPU_ONLY, .heads = 91, .length = 259, CAUSAL},
    {GPU_ONLY, .heads = 2, .length = 523},
    {GPU_ONLY, .heads = 2, .length = 641, CAUSAL},
    {GPU_ONLY, .heads = 1, .length = 1},
    {GPU_ONLY, .heads = 301, .length = 17, CAUSAL, .is_mild = true},
    {TIMED("headline"), .length = 4096},
    {TIMED("causal"), .length = 4096, CAUSAL},
    {TIMED("odd"), .length = 4001},
    {TIMED("sixteenth"), .length = 1024}, // A sixteenth of the arithmetic.
};

DESCRIBE(CASES, reference, .prepare = add_trends, .work = work, .prepares_evenly = true);

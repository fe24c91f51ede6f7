#include "row_tolerances.h"
#include "softmax.h"
#include "tests/harness/problem.h"

enum { RANGE = 8 };

// In a benchmark every row is mild, and any element may lie the whole range below the largest.
PROBLEM(softmax,
        OUTPUT(float, out, rows *cols, .columns = cols,
               .relative = is_timed ? relative_error(2 * RANGE, cols) : 0),
        INPUT(float, in, rows *cols, UNIFORM(-RANGE, RANGE)), VALUE(int, rows), VALUE(int, cols),
        SETTING(bool, is_timed));

typedef enum { MILD, HIGH, LOW, MASKED, RISING, SPIKE, HUGE_SPREAD, ROW_KINDS } RowKind;

// HIGH and LOW are out of range for exp even in double precision.
static float element_of(float noise, RowKind kind, int col, int cols) {
    switch (kind) {
    case HIGH:
        return noise + 1000;
    case LOW:
        return noise - 1000;
    case MASKED: // Many threads begin with a masked element, and some meet no other.
        return col == cols - 1 || (col > cols / 2 && col % 3) ? noise : -INFINITY;
    case RISING:
        return 60.0f * (float)col / (float)cols;
    case SPIKE:
        return col == cols - 1 ? 200 : noise;
    case HUGE_SPREAD:
        return noise / RANGE * FLT_MAX;
    default:
        return noise;
    }
}

static void prepare(Case *c, Random *random) {
    (void)random;
    for (int i = 0; !c->is_timed && i < c->rows * c->cols; i++) {
        c->in[i] = element_of(c->in[i], i / c->cols % ROW_KINDS, i % c->cols, c->cols);
    }
}

static void reference(Case *c) {
    softmax_cpu(c->out, c->in, c->rows, c->cols);
}

static void tolerate(Case *c) {
    for (int at = 0; !c->is_timed && at < c->rows * c->cols; at += c->cols) {
        tolerate_row(case_tolerances(c, c->out) + at, c->out + at, c->in + at, c->cols);
    }
}

static Work work(const Case *c) {
    return (Work){text_format("%d x %d floats", c->rows, c->cols)};
}

#define TIMED(name) BENCHMARK(name), WITH_STAND_IN, .is_timed = true

static const Case CASES[] = {
    EACH_WITH((.rows = ROW_KINDS), .cols, 33, 601),
    EACH_WITH((.rows = 2), .cols, 1, 2048),
    // The longest row fills any block, so what is done once for each thread hardly counts there.
    {.rows = 1, .cols = SOFTMAX_MAX_COLS},
    {GPU_ONLY, .rows = 523, .cols = 4099},
    {GPU_ONLY, .rows = 70001, .cols = 3},
    {GPU_ONLY, .rows = ROW_KINDS, .cols = SOFTMAX_MAX_COLS - 1},
    {TIMED("headline"), .rows = 32768, .cols = 4096},
    // Primes: most rows are unaligned, and a warp is nearly idle.
    {TIMED("odd"), .rows = 32749, .cols = 4099},
    {TIMED("sixteenth"), .rows = 2048, .cols = 4096},
    // The rows in progress overflow the L2 cache.
    {TIMED("long"), .rows = 8192, .cols = SOFTMAX_MAX_COLS},
};

DESCRIBE(CASES, reference, .prepare = prepare, .tolerate = tolerate, .work = work,
         .prepares_evenly = true);

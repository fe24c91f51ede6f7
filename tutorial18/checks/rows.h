// The inputs, tolerances and sizes that the descriptions of LayerNorm share.
#pragma once

#include <math.h>

#include "layernorm.h"
#include "tests/harness/problem.h"

// The relative error of a sum and a few more operations. Roundings go either way, so in any order
// of addition they grow with the root of their number.
static inline double rounding_of(int terms) {
    return (16 + 2 * sqrt(terms)) * 0x1p-24;
}

// Weights and biases are at most this large.
enum { LARGEST_PARAMETER = 2 };
#define PARAMETERS UNIFORM(-LARGEST_PARAMETER, LARGEST_PARAMETER)

typedef enum { PLAIN, FAR_FROM_ZERO, TINY, CONSTANT, SPIKE, ROW_KINDS } RowKind;

// Makes each row of numbers from -1 to 1 into one of those kinds.
static inline void vary_rows(float *x, int rows, int cols) {
    for (int i = 0; i < rows * cols; i++) {
        switch (i / cols % ROW_KINDS) {
        case FAR_FROM_ZERO: // The mean of the squares, less the square of the mean, is mostly
                            // error.
            x[i] += 1000;
            break;
        case TINY: // The epsilon matters.
            x[i] /= 1000;
            break;
        case CONSTANT:
            x[i] = 3;
            break;
        case SPIKE: // It shows whether the last element is counted.
            x[i] = i % cols == cols - 1 ? 100 : x[i];
            break;
        default:
            break;
        }
    }
}

typedef struct {
    double mean, rstd; // The first is absolute, and the second relative.
} RowErrors;

// Fills the tolerances of a row of y. The error of the mean moves every deviation. The bound also
// admits a variance that is updated in one pass, as by Welford's method.
static inline RowErrors tolerate_row(double *tolerances, const float *x, int cols) {
    double sum = 0, sizes = 0, squares = 0;
    for (int col = 0; col < cols; col++) {
        sum += x[col];
        sizes += fabsf(x[col]);
    }
    double mean = sum / cols;
    for (int col = 0; col < cols; col++) {
        squares += (x[col] - mean) * (x[col] - mean);
    }
    double rstd = 1 / sqrt(squares / cols + LAYERNORM_EPSILON);
    RowErrors errors = {.mean = rounding_of(cols) * sizes / cols};
    errors.rstd = rounding_of(cols) + errors.mean * rstd;
    for (int col = 0; col < cols; col++) {
        tolerances[col] = LARGEST_PARAMETER * errors.rstd * (1 + fabs(x[col] - mean) * rstd);
    }
    return errors;
}

// In a benchmark every row is plain, and one tolerance of a few times that serves every output.
#define TIMED(name) BENCHMARK(name), .is_timed = true
#define IF_TIMED .absolute = is_timed ? 32 * rounding_of(cols) : 0

// "odd" has primes, so most rows are unaligned.
#define TIMED_CASES(prefix, main)                                                                  \
    {TIMED(main), .rows = 16384, .cols = 4096},                                                    \
        {TIMED(prefix "odd"), .rows = 16381, .cols = 4099},                                        \
        {TIMED(prefix "sixteenth"), .rows = 4096, .cols = 1024}, {                                 \
        TIMED("small"), .rows = 64, .cols = 4096                                                   \
    }

// Ideas are judged on the last case. With one row, no kernel can share a load of weight or bias.
#define FORWARD_CASES                                                                              \
    EACH_WITH((.rows = ROW_KINDS), .cols, 1, 33, 601), {GPU_ONLY, .rows = 70001, .cols = 3},       \
        {GPU_ONLY, .rows = 523, .cols = 4099}, TIMED_CASES("", "headline"), {                      \
        .rows = 1, .cols = LAYERNORM_MAX_COLS                                                      \
    }

static inline Work rows_work(int rows, int cols) {
    return (Work){text_format("%d x %d floats", rows, cols)};
}

#include "scramble.h"
#include "tests/harness/problem.h"

#define ON_HOST .place = is_pageable ? IN_HOST_MEMORY : IN_PINNED_MEMORY

// Integers: the results must match exactly. scramble_caller.c uses `probe` and `largest_chunk`.
PROBLEM(scramble, OUTPUT(unsigned, out, n, ON_HOST), INPUT(unsigned, in, n, RANDOM_BITS, ON_HOST),
        SIZE(int, n), PART(SCRATCH(probe, 1)), SETTING(int, largest_chunk),
        SETTING(bool, is_pageable));

static void reference(Case *c) {
    scramble_cpu(c->out, c->in, c->n);
}

static Work work(const Case *c) {
    return (Work){text_format("%d %skeys", c->n, c->is_pageable ? "pageable " : ""),
                  .amount = 4e-9 * c->n, .unit = "GB/s each way"};
}

static const Case CASES[] = {
    {GROUP("first"), .n = 2},
    EACH(.n, 1, 7, 9, 64, 257, 2003),
    {GROUP("many_chunks"), NOTE("in chunks of 16"), .n = 1091, .largest_chunk = 16},
    {GPU_ONLY, .n = 1000003},
    {BENCHMARK("headline"), WITH_STAND_IN, .n = 1 << 26},
    {BENCHMARK("odd"), WITH_STAND_IN, .n = (1 << 26) - 333},
    {BENCHMARK("sixteenth"), WITH_STAND_IN, .n = 1 << 22, .largest_chunk = 1 << 20},
    {BENCHMARK("pageable"), WITH_STAND_IN, .n = 1 << 26, .is_pageable = true},
    // Each is cut into as many chunks as the cases that it stands for.
    {BENCHMARK("small"), .n = 1 << 18, .largest_chunk = 1 << 12},
    {BENCHMARK("small"), .n = 1 << 18, .largest_chunk = 1 << 12, .is_pageable = true},
    {BENCHMARK("small"), .n = 1 << 18, .largest_chunk = 1 << 20},
};

// Sampling each of so many launches would take longer than running the small case.
DESCRIBE(CASES, reference, .work = work, .ladder = "pipeline", .needs_whole_run = true);

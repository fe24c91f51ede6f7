#include <float.h>

#include "average.h"
#include "tests/harness/problem.h"

#define ON_HOST .place = IN_HOST_MEMORY

// devices_caller.c makes the devices' vectors from the mean, so that is the answer. They are whole
// numbers up to 3000, whose sums are exact. But a step may divide each term before it adds, as
// ncclAvg does: the terms then have two roundings each, and each partial sum has one.
SCENARIO(average,
         OUTPUT(float, out, most_devices *n, ON_HOST, .columns = n,
                .absolute = (most_devices + 2) * (FLT_EPSILON / 2) * 3000.0),
         INPUT(float, mean, n, ON_HOST, WHOLE(-1000, 1000)),
         INPUT(float, offsets, most_devices *n, ON_HOST, WHOLE(-1000, 1000)), SIZE(int, n),
         VALUE(int, most_devices));

static void reference(Case *c) {
    for (int i = 0; i < c->most_devices * c->n; i++) {
        c->out[i] = c->mean[i % c->n];
    }
}

enum { SIMULATED_DEVICES = 5 };

// No count from 2 to 5 divides 1001.
static const Case CASES[] = {
    {GROUP("first"), .n = 1001, .most_devices = 3}, // While no access is enabled.
    {GROUP("peers"), .n = 257, .most_devices = 1},
    EACH_WITH((GROUP("peers"), .most_devices = 2), .n, 1, 2051), // Slices longer than any block.
    // Slices of 2 leave two devices idle.
    EACH_WITH((GROUP("peers"), .most_devices = SIMULATED_DEVICES), .n, 6, 1001),
    {GROUP("peers"), GPU_ONLY, .n = 300007, .most_devices = MAX_DEVICES},
    // Not every length will do. With one GPU, ncclAvg in NCCL 2.28 leaves the last 3 of 100003
    // elements unwritten, and that would be no fault of a step that uses it.
    EACH_WITH((GROUP("nccl"), .most_devices = SIMULATED_DEVICES), .n, 1, 100057),
    {GROUP("nccl"), GPU_ONLY, .n = 100057, .most_devices = MAX_DEVICES},
};

DESCRIBE(CASES, reference);

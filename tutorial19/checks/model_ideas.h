// What all the steps of the whole model must show. Include it after the description.
#pragma once

#include "matrix_ideas.h"

static void replayed(const Case *c) {
    int kernels = call_launches(CALL), by_host = call_times(CALL, "cudaLaunchKernel");
    int replays = call_times(CALL, "cudaGraphLaunch");
    int prepared = call_times_starting(CALL, "cudaGraphInstantiate");
    cr_assert(replays > 1 && prepared == 1 && by_host <= kernels / 2,
              "For %d positions, the host makes or records %d launches, instantiates %d graphs and "
              "launches %d. Capture one position once, and replay it for each.",
              c->count, by_host, prepared, replays);
}

// Ours takes 5 for each layer and 4 more. Without fusion a layer takes 10.
IDEA(fused, (double)call_launches(CALL) / c->count, <=, 7 * c->layers + 6,
     "A position takes %.0f launches. Use the fused product of step 6.");
IDEA(tokens_stay, call_copied_bytes(CALL, "device-to-host"), ==, 0,
     "%.0f bytes go to the host, which must wait for them. Keep the token and the position on the "
     "device.");

#define MODEL_IDEAS replayed, fused, tokens_stay, coalesced, many_blocks

#include "attention_problem.h"
#include "tests/harness/ideas.h"

// Ideas are judged with one head and no mask. Each product takes HEAD_SIZE multiply-adds for a
// score.
#define PER_SCORE(counter) (COUNT(counter) / (c->length * c->length))

static double arithmetic(const Case *c) {
    return COUNT(flops) + 2 * COUNT(tensor_multiply_adds);
}

static void fused(const Case *c) {
    double stored = COUNT(global_store_bytes) / (c->length * HEAD_SIZE) / sizeof(Bfloat16);
    cr_assert(stored > 0.99 && stored < 1.1,
              "Kernels store %.1f times the size of the output. They should store it once, "
              "and keep the scores and the sums out of global memory.",
              stored);
    cr_assert_geq(arithmetic(c), 4.0 * c->length * c->length * HEAD_SIZE,
                  "A kernel should do the arithmetic.");
}

// Six blocks of 16 queries need 1, 1, 2, 2, 3 and 3 tiles: 12 of 18. A loop that goes on one key
// too far takes 14, and still halves the work on a long sequence.
IDEA(skips_arithmetic, 100 * arithmetic(case_in_group("masked")) / arithmetic(c), <=, 85,
     "Causal attention takes %.0f%% of the arithmetic of the other kind. Without the masked tiles "
     "it would be 67%% at this length.");
IDEA(skips_loads,
     100 * call_count(case_in_group("masked")->info.call, "global_load_bytes") /
         COUNT(global_load_bytes),
     <=, 85,
     "Causal attention loads %.0f%% as much as the other kind. A tile that no query of the block "
     "can see need not be loaded.");

IDEA(on_tensor_cores, 100 * PER_SCORE(tensor_multiply_adds) / (2 * HEAD_SIZE), >=, 100,
     "The tensor cores do %.0f%% of the two products. They should do all.");

// Beyond the tiles that are loaded, staging the output in shared memory would be 1 byte for each
// score at this length, and the weights 2.
static void in_registers(const Case *c) {
    cr_assert(PER_SCORE(shared_store_bytes) - PER_SCORE(global_load_bytes) < 1.5 &&
                  COUNT(local_requests) == 0,
              "The weights or the sums pass through shared or local memory. They can stay "
              "in registers, if every loop that indexes them has #pragma unroll above it.");
}

// A weight costs 4 operations. Rescaling costs 2 more for each score of the tile, and the division
// at the end 0.5. That is 6.8 with all four tiles rescaled, and 5.2 with only the first.
IDEA(lazy, PER_SCORE(flops), <=, 6,
     "Each score takes %.1f operations outside the tensor cores. These scores are "
     "mild, and if only the first tile were rescaled it would be 5.2.");

STEP(attention_fused, IDEAS(fused), .groups = "fused");
STEP(attention_causal, IDEAS(fused, skips_arithmetic, skips_loads), .groups = "masked unmasked");
STEP(attention_mma, IDEAS(fused, on_tensor_cores, in_registers, few_spills), .groups = "tensor");
STEP(attention_lazy, IDEAS(fused, on_tensor_cores, in_registers, few_spills, lazy),
     .groups = "tensor");

// -- The Hopper steps

static void tma_and_wgmma(const Case *c) {
    double share = 100 * PER_SCORE(warpgroup_multiply_adds) / (2 * HEAD_SIZE);
    cr_assert(COUNT(bulk_load_bytes) > 0,
              "The kernel has no load by the TMA. That should bring the keys and the values.");
    cr_assert(share >= 100, "wgmma does %.0f%% of the two products. It should do all.", share);
}

// For each score that is computed, staging the output takes 0.7 bytes at this length, and the
// weights would take 2.
IDEA(
    weights_in_registers, 2 * HEAD_SIZE * RATIO(shared_store_bytes, tensor_multiply_adds), <, 1.5,
    "Threads store %.1f bytes to shared memory for each score. The TMA should bring the tiles, and "
    "wgmma can take the weights from registers.");

// Of three tiles, the first or the last has no other product to hide behind, and the division at
// the end has none either.
IDEA(
    overlapped, 100 * RATIO(warpgroup_overlapped_flops, flops), >, 30,
    "%.0f%% of the softmax's arithmetic runs while its warpgroup has a product on the way. At this "
    "length about half can. Start two batches, and wait only for the one with the scores.");

STEP(attention_wgmma, IDEAS(fused, tma_and_wgmma, weights_in_registers), .groups = "hopper");
STEP(attention_overlapped, IDEAS(fused, tma_and_wgmma, weights_in_registers, overlapped),
     .groups = "hopper");

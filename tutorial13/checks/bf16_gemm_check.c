#include "bf16_gemm_problem.h"

#include "fragment_ideas.h"

static void in_kernel(const Case *c) {
    cr_assert_geq(COUNT(flops) + COUNT(tensor_multiply_adds), PRODUCTS,
                  "A kernel should do the arithmetic.");
}

STEP(bf16_gemm_repair, IDEAS(in_kernel), .groups = "plain one_turn");

// An ldmatrix of four squares takes 4 passes at best. Without a swizzle it takes 32.
IDEA(no_conflicts, RATIO(bank_conflicts, shared_load_requests), <, 1,
     "There are %.0f bank conflicts for each load from shared memory. The 8 rows "
     "of a square should lie in 8 different groups of four banks.");

// One iteration fills a pair of tiles. Padding takes from 1/16 to 3/8 more than that, and a ring of
// stages at least half as much again.
static void no_padding(const Case *c) {
    c = case_in_group("one_turn");
    const json_t *launch = call_main_launch(CALL);
    double taken = (double)(json_integer_at(launch, "static_shared_bytes") +
                            json_integer_at(launch, "dynamic_shared_bytes"));
    double filled = COUNT(shared_store_bytes) / launch_volume(launch, "grid");
    cr_assert(
        taken < 1.05 * filled || taken > 1.4 * filled,
        "A block takes %.0f KB of shared memory, and its tiles fill %.0f. The rest is padding, "
        "which a swizzle does without.",
        taken / 1024, filled / 1024);
}

STEP(bf16_gemm_mma, IDEAS(FRAGMENTS, no_conflicts, no_padding), .groups = "one_turn awkward round");

IDEA(copied_async, 100 * RATIO(async_copy_bytes, global_load_bytes), >, 90,
     "%.0f%% of the bytes are loaded with cp.async. All of them should be.");

// In the last two iterations there is less left to load, however the ring drains. That leaves four
// iterations of six, or one of three if the tiles are twice as deep. A wait for everything leaves
// none.
IDEA(loads_ahead, 100 * RATIO(async_pipelined_multiply_adds, tensor_multiply_adds), >, 30,
     "%.0f%% of the arithmetic runs while the next stage is on its way and the one after it too. "
     "Three stages allow 67%%. Load ahead, and wait only for the batch that this iteration needs.");

STEP(bf16_gemm_stages, IDEAS(FRAGMENTS, no_conflicts, copied_async, loads_ahead),
     .groups = "one_turn awkward deep");

// -- The Hopper steps. A file that only a GPU can run is judged by its machine instructions.

static void tma_and_wgmma(const Case *c) {
    cr_assert(IS_COUNTED ? COUNT(bulk_load_bytes) > 0 : call_runs_instruction(CALL, "UTMALDG"),
              "The kernel has no load by the TMA. That should fill the stages.");
    if (!IS_COUNTED) {
        cr_assert(call_runs_instruction(CALL, "HGMMA"),
                  "The kernel has no wgmma. That should do the arithmetic.");
        return;
    }
    cr_assert(COUNT(warpgroup_multiply_adds) >= PRODUCTS,
              "wgmma does %.0f%% of the arithmetic. It should do all of it.",
              100 * COUNT(warpgroup_multiply_adds) / PRODUCTS);
}

IDEA(has_producer, launch_volume(call_main_launch(CALL), "block"), >, 256,
     "A block has %.0f threads. It needs 256 that multiply, and a warp that loads.");

static double blocks_of(const Case *c) {
    return launch_volume(call_main_launch(CALL), "grid");
}

// These cases are one tile wide.
static int tiles_of(const Case *c) {
    return (c->m + 127) / 128;
}

// A grid that is sized for an H100 stops growing only in a larger case.
static void persistent(const Case *c) {
    c = blocks_of(c) < tiles_of(c) ? c : case_try_group(c, "many_tiles", NULL);
    cr_assert(blocks_of(c) < tiles_of(c),
              "%.0f blocks compute %d tiles. Launch no more than can run at once, so that a "
              "producer can load the next tile while its consumers store the last.",
              blocks_of(c), tiles_of(c));
}

static void multicast(const Case *c) {
    cr_assert_gt(launch_volume(call_main_launch(CALL), "cluster"), 1,
                 "The blocks are launched alone. They should come in clusters.");
    cr_assert(IS_COUNTED ? COUNT(multicast_bytes) > 0
                         : call_runs_instruction(CALL, "UTMALDG.2D.MULTICAST"),
              "Each block loads all of B for itself. It should fetch its share, and "
              "multicast that to the cluster.");
}

#define SPECIALISED tma_and_wgmma, has_producer, persistent

STEP(bf16_gemm_wgmma, IDEAS(tma_and_wgmma), .groups = "one_turn hopper");
STEP(bf16_gemm_specialised, IDEAS(SPECIALISED), .groups = "one_turn hopper");
STEP(bf16_gemm_clusters, IDEAS(SPECIALISED, multicast), .groups = "one_turn hopper");

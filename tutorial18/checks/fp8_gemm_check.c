#include "fp8_gemm_problem.h"
#include "tests/harness/ideas.h"

IDEA(on_tensor_cores, 100 * COUNT(tensor_multiply_adds) / c->m / c->n / c->k, >=, 100,
     "Tensor cores do %.0f%% of the arithmetic. They should do all of it.");

IDEA(in_fp8, RATIO(tensor_multiply_adds, tensor_instructions), >=, 16 * 8 * 32,
     "Each instruction does %.0f multiplications, so the numbers have been widened. One of FP8 "
     "does 4096.");

// A warp with a square of side s reads 2 / s bytes for each multiplication, from either memory.
// Loading both fragments for every product makes this 5.3, and a side of 32 makes it 16. What is
// read to fill shared memory does not count.
IDEA(fragments_reused,
     COUNT(tensor_multiply_adds) /
         (COUNT(shared_load_bytes) + fmax(COUNT(global_load_bytes) - COUNT(shared_store_bytes), 0)),
     >=, 11,
     "Each byte that a warp loads is used in %.0f multiplications. Give a warp 32 x 32 of C or "
     "more, and load a fragment once for all the products that need it.");

static void in_registers(const Case *c) {
    cr_assert(COUNT(local_requests) == 0,
              "An array is in local memory, not in registers. Index it only with loop "
              "counters, and put #pragma unroll above each of those loops.");
}

STEP(fp8_gemm_mma, IDEAS(on_tensor_cores, in_fp8, fragments_reused, in_registers));

// That the sums are promoted shows in the output of the swamped case.
static void tma_and_wgmma(const Case *c) {
    double products = (double)c->m * c->n * c->k;
    cr_assert(COUNT(bulk_load_bytes) > 0,
              "The kernel has no load by the TMA. That should fill the stages.");
    cr_assert(COUNT(warpgroup_multiply_adds) >= products,
              "wgmma does %.0f%% of the arithmetic. It should do all of it.",
              100 * COUNT(warpgroup_multiply_adds) / products);
}

STEP(fp8_gemm_wgmma, IDEAS(tma_and_wgmma), .groups = "hopper");

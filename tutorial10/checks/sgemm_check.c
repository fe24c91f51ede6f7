#include "sgemm_problem.h"
#include "tests/harness/ideas.h"

#define PRODUCTS (1.0 * c->m * c->n * c->k)

IDEA(multiplies, COUNT(flops), >=, PRODUCTS,
     "Kernels do %.0f operations on floats. They should do all the arithmetic.");

IDEA(thread_for_each_element, COUNT(storing_threads), >=, c->m * c->n,
     "%.0f threads store the %d elements of C. Each element should have its own.", c->m * c->n);
IDEA(one_store, RATIO(global_store_bytes, storing_threads) / 4, <=, 2,
     "Each thread stores %.0f times. Keep the sum in a variable, and store once.");

// Loads that waste nothing make 1, and lanes that share a float less. A warp that lies down the
// columns makes 4.1 in a block of 32 x 32, and still 1.125 in one of 8 x 8.
static void coalesced(const Case *c) {
    cr_assert(32 * RATIO(global_load_sectors, global_load_bytes) < 1.1,
              "A warp's load touches %.1f sectors on average. With neighbouring threads in "
              "neighbouring columns it would be 2.5.",
              RATIO(global_load_sectors, global_load_requests));
}

// Tiles of C with side t use each float from global memory in t multiplications.
static void expect_tiles(const Case *c, int smallest_side) {
    double uses = 8 * PRODUCTS / COUNT(global_load_bytes);
    cr_assert(uses >= 0.95 * smallest_side && COUNT(shared_load_bytes) > 0,
              "Each float from global memory is used in %.1f multiplications. Shared tiles should "
              "make that %d or more.",
              uses, smallest_side);
}

static void small_tiles(const Case *c) {
    expect_tiles(c, 8);
}

static void large_tiles(const Case *c) {
    expect_tiles(c, 32);
}

// A thread with one sum reads 2 floats for each multiplication, with 4 x 4 half a float, and with
// 8 x 8 a quarter. This goes by the multiplications done, since a tile may reach past the matrix.
IDEA(many_sums, RATIO(shared_load_bytes, flops) / 2, <=, 0.4,
     "Each multiplication reads %.2f floats from shared memory. With 8 x 8 sums in each thread it "
     "would be 0.25.");
IDEA(in_registers, COUNT(local_requests), ==, 0,
     "There are %.0f requests to local memory. An array stays in registers only if its indices are "
     "the counters of loops that are unrolled.");

// A full warp moves 512 bytes in a request with float4. If only A or only B is read so, the average
// is 205. Without conflicts, 512 bytes take 4 passes, or 2 if the lanes agree in pairs.
IDEA(wide_reads, RATIO(shared_load_bytes, shared_load_requests), >, 400,
     "A warp's load from shared memory moves %.0f bytes on average. With float4 for both A and B "
     "it would be 512.");
IDEA(no_conflicts, RATIO(shared_load_wavefronts, shared_load_requests), <, 4.2,
     "With its bank conflicts, a load from shared memory takes %.1f passes, and needs at most 4. "
     "The runs that neighbouring lanes read at once should lie side by side.");

// The shape is four tiles deep. The first has nothing to overlap with, so it may be loaded in any
// way, and the last has no successor: three quarters of the arithmetic can run beside a copy.
IDEA(copied_async, 100 * RATIO(async_copy_bytes, global_load_bytes), >, 70,
     "%.0f%% of the bytes are loaded with cp.async. All of them should be.");
IDEA(overlapped, 100 * RATIO(async_overlapped_flops, flops), >, 40,
     "%.0f%% of the arithmetic runs while a copy is on its way. Start the next tiles' copies "
     "before add_products, and wait for them only after it.");

// A warp's request for single floats moves 128 bytes. With wide copies of B the average is 256, or
// 205 if two of the eight pieces are loaded float by float. A tile that is twice as tall makes 178.
IDEA(wide_copies, RATIO(global_load_bytes, global_load_requests), >, 145,
     "A warp's load from global memory moves %.0f bytes on average, though every row is aligned. "
     "With copies of 16 bytes for B it would be over 200.");

// Most of this case's tiles lie beyond the matrices. Testing each float, and storing a zero if it
// does not exist, leaves under 15% to the copies. Loading only one or two of the 8 pieces so leaves
// 75%. Skipping those copies is right too, but keeps the tests: the first piece then outweighs
// them.
static void no_zeros_in_loop(const Case *c) {
    c = case_in_group("ragged");
    double copied = 100 * RATIO(async_copy_bytes, shared_store_bytes);
    cr_assert(
        copied > 55,
        "At the edges of C, copies bring only %.0f%% of what is put into the tiles. So the "
        "main loop tests for the edges, to skip a copy or to store a zero. Clamp the rows and "
        "columns instead, so that every copy runs with no test.",
        copied);
}

#define REGISTERS multiplies, large_tiles, many_sums, in_registers, few_spills
#define WARPS REGISTERS, wide_reads, no_conflicts

STEP(sgemm_naive, IDEAS(multiplies, thread_for_each_element, one_store), .groups = "small_tiles");
STEP(sgemm_coalesced, IDEAS(multiplies, coalesced), .groups = "small_tiles");
STEP(sgemm_shared, IDEAS(multiplies, small_tiles), .groups = "small_tiles");
STEP(sgemm_registers, IDEAS(REGISTERS), .groups = "large_tiles");
STEP(sgemm_warps, IDEAS(WARPS), .groups = "large_tiles");
STEP(sgemm_async, IDEAS(WARPS, copied_async, overlapped), .groups = "large_tiles");
STEP(sgemm_tuned, IDEAS(WARPS, copied_async, overlapped, wide_copies, no_zeros_in_loop),
     .groups = "large_tiles ragged pieces");

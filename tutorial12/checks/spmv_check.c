#include "spmv_problem.h"
#include "tests/harness/ideas.h"

#define PER_NONZERO(counter) (COUNT(counter) / c->nonzeros)
#define PERCENT_OF_TRAFFIC(busiest)                                                                \
    (100 * LARGEST(busiest) / (COUNT(global_load_bytes) + COUNT(global_store_bytes)))

static void in_kernel(const Case *c) {
    cr_assert_geq(PER_NONZERO(flops), 1, "A kernel should do the arithmetic.");
}

// A warp may add its sum to y, once for each row and tile. Lanes that each do so need far more.
IDEA(few_atomics, COUNT(global_atomics) / c->rows, <=, 2 + c->nonzeros / 32.0 / c->rows,
     "There are %.0f atomics for each row. Add up a row's products before they go to y.");

static void rows_are_shared_out(const Case *c) {
    cr_assert_lt(PERCENT_OF_TRAFFIC(busiest_thread_bytes), 100.0 / 16,
                 "One thread does %.0f%% of the work. Each row should have its own.",
                 PERCENT_OF_TRAFFIC(busiest_thread_bytes));
    c = case_in_group("tall");
    cr_assert_lt(PERCENT_OF_TRAFFIC(busiest_block_bytes), 60,
                 "Even with %d rows, one block does the work, and a block runs on one SM.",
                 c->rows);
    cr_assert_geq(RATIO(active_lanes, instructions), 8,
                  "Only %.0f of a warp's 32 lanes work at once. Give neighbouring rows to the "
                  "threads of one block.",
                  RATIO(active_lanes, instructions));
}

STEP(spmv_thread, IDEAS(in_kernel, few_atomics, rows_are_shared_out), .groups = "tall even");

// A sector holds 8 values or columns, and about 4 of the elements of x that a row needs. A thread
// that reads alone gets one of each, so it touches nearly 3 sectors for a nonzero.
IDEA(coalesced, PER_NONZERO(global_load_sectors), <=, 1.3,
     "The loads touch %.1f sectors for each nonzero. With neighbouring lanes on neighbouring "
     "nonzeros it would be under 1.");

// Lanes that each take a stretch of the row stay side by side only while the rows are short.
static void coalesced_in_longer_rows(const Case *c) {
    (void)c;
    coalesced(case_in_group("longer"));
}

#define WARPS in_kernel, coalesced, few_atomics

STEP(spmv_warp, IDEAS(WARPS, coalesced_in_longer_rows), .groups = "longer even");

enum { MULTIPROCESSORS = 3, MOST_THREADS = 2048, MOST_BLOCKS = 32 };

// The rows are more than the device has room for warps.
static void one_full_wave(const Case *c) {
    const json_t *launch = call_main_launch(CALL);
    int blocks = (int)launch_volume(launch, "grid"),
        block_size = (int)launch_volume(launch, "block");
    int room = MULTIPROCESSORS * LESSER(MOST_THREADS / block_size, MOST_BLOCKS);
    double occupancy = (double)LESSER(blocks, room) * block_size / (MULTIPROCESSORS * MOST_THREADS);
    cr_assert_geq(occupancy, 0.75,
                  "With %d blocks of %d threads, the occupancy is %.0f%%. The device has %d "
                  "SMs, and each can hold %d threads in at most %d blocks.",
                  blocks, block_size, 100 * occupancy, MULTIPROCESSORS, MOST_THREADS, MOST_BLOCKS);
    cr_assert_leq(blocks, room,
                  "The grid has %d blocks, and the device holds %d at once. Launch no more, and "
                  "let the warps stride over the rows.",
                  blocks, room);
}

// It may ask only once, or only when the matrix is large.
static void asks_for_occupancy(const Case *c) {
    cr_assert(call_times_starting(case_in_group("first")->info.call, "cudaOccupancy") ||
                  call_times_starting(CALL, "cudaOccupancy"),
              "The launch suits this device, but the step never asks the occupancy API, "
              "which knows what the kernel needs on any other.");
}

STEP(spmv_occupancy, IDEAS(WARPS, one_full_wave, asks_for_occupancy), .groups = "first even",
     .multiprocessors = MULTIPROCESSORS);

// What timed_caller.c printed last about the matrix of the group "timed" that has so many rows.
static double milliseconds_of(const Case *c, int rows) {
    OWNED char *words = text_format("%d x %d takes ", rows, LONGEST_ROW);
    double milliseconds = NAN;
    for (const char *at = call_printed(CALL); (at = strstr(at, words)); at++) {
        milliseconds = strtod(at + strlen(words), NULL);
    }
    return milliseconds;
}

// Both matrices have the same number of nonzeros. One warp takes hundreds of times as long over the
// single row as the whole GPU does over the even ones, and a child grid a few times at most. A
// millisecond more allows for a slow launch: the one warp needs several, on any GPU.
static void long_row_is_quick(const Case *c) {
    double single = milliseconds_of(c, 1), even = milliseconds_of(c, LONGEST_ROW / 32);
    cr_assert(single <= 10 * even + 1,
              "One row of %d nonzeros takes %.0f times as long as that many in short rows. "
              "With a child grid for it, the two would be close.",
              LONGEST_ROW, single / even);
    // A launch on the device is a call of the device runtime, which is linked in and not inlined.
    cr_assert(call_runs_instruction(CALL, "CALL.ABS"),
              "The long row is shared out, but not by a kernel that launches a kernel.");
}

// The simulator shows the children themselves. Nearly all the nonzeros are in one row.
static void children_share_long_row(const Case *c) {
    double in_children = 0;
    for (int i = 0; i < call_launches(CALL); i++) {
        const json_t *launch = call_launch(CALL, i);
        if (json_object_get(launch, "parent")) {
            in_children += json_number_at(json_object_get(launch, "counters"), "global_load_bytes");
        }
    }
    cr_assert_geq(in_children / COUNT(global_load_bytes), 0.5,
                  "One row has %d of the %d nonzeros, and a child grid should take it. Children "
                  "make %.0f%% of the loads. Does their launch fail?",
                  LONG_ROW, c->nonzeros, 100 * in_children / COUNT(global_load_bytes));
    cr_assert_lt(PERCENT_OF_TRAFFIC(busiest_thread_bytes), 1,
                 "One thread does %.0f%% of the work. The child grid should have many warps.",
                 PERCENT_OF_TRAFFIC(busiest_thread_bytes));
}

static void child_takes_long_row(const Case *c) {
    (IS_COUNTED ? children_share_long_row : long_row_is_quick)(c);
}

STEP(spmv_nested, IDEAS(child_takes_long_row), .groups = "ragged uneven timed");

// Nearly all the nonzeros are in one row, and each takes 12 bytes. A lane's share of a tile of 512
// is 192 bytes, and a block of 32 such warps has a quarter of the row.
IDEA(threads_balanced, LARGEST(busiest_thread_bytes), <=, 3600,
     "The busiest thread moves %.0f bytes. Many warps should share the long row, so that none has "
     "much more than a thousand nonzeros.");
IDEA(blocks_balanced, 100 * LARGEST(busiest_block_bytes) / (12.0 * c->nonzeros), <, 60,
     "The busiest block does %.0f%% of the work. Many blocks should share the long row.");

#define BALANCED threads_balanced, blocks_balanced, WARPS

STEP(spmv_balanced, IDEAS(BALANCED), .groups = "uneven");

// A warp that takes short rows one by one makes 5 requests for each, or more than 1 for a nonzero.
// A staged tile takes 3 for 32 nonzeros, and 2 more for every 8 rows.
static void short_rows_together(const Case *c) {
    c = case_in_group("short");
    cr_assert_leq(PER_NONZERO(global_load_requests), 0.4,
                  "With short rows, there are %.2f requests to global memory for each nonzero. "
                  "Loading whole tiles, and taking several rows at once, makes that about 0.2.",
                  PER_NONZERO(global_load_requests));
}

// Groups of lanes that load their own rows do as well on short rows, but not on a long one.
IDEA(whole_tiles, PER_NONZERO(global_load_requests), <=, 0.25,
     "With a long row, there are %.2f requests to global memory for each nonzero. If all 32 lanes "
     "load the tile, whatever its rows, that is about 0.1.");
IDEA(lanes_share_rows, PER_NONZERO(shared_load_requests), <=, 0.75,
     "With a long row, there are %.2f requests to shared memory for each product. If four lanes "
     "share the adding up, that is 0.25.");

STEP(spmv_staged, IDEAS(BALANCED, short_rows_together, whole_tiles, lanes_share_rows),
     .groups = "short uneven");

static void one_plain_launch(const Case *c) {
    cr_assert(call_launches(CALL) == 1 && !COUNT(global_atomics),
              "There are %d launches and %.0f atomics. If each row belongs to one group of lanes, "
              "one launch with plain stores is enough.",
              call_launches(CALL), COUNT(global_atomics));
}

// Eight lanes for each of these rows make 0.3, and a warp 1.25.
static void several_rows_in_a_warp(const Case *c) {
    c = case_in_group("short");
    cr_assert_leq(PER_NONZERO(global_load_requests), 0.5,
                  "With rows of about 4, there are %.2f requests to global memory for each "
                  "nonzero. With a small group of lanes for each row, that is about 0.25.",
                  PER_NONZERO(global_load_requests));
}

STEP(spmv_subwarps,
     IDEAS(WARPS, coalesced_in_longer_rows, one_plain_launch, several_rows_in_a_warp),
     .groups = "longer short even");

#include "bfs_problem.h"
#include "tests/harness/ideas.h"

// After each level the host fetches a flag or a count, or a few of them.
#define HOST_STEERS .bytes_per_launch = 16

// The widest level has about 2,000 vertices, so even blocks of 1,024 threads must share it.
static void levels_are_shared_out(const Case *c) {
    c = case_in_group("wide");
    cr_assert_geq(LARGEST(storing_threads), 100,
                  "At most %.0f threads of a launch store anything. The vertices of a level should "
                  "be expanded by many threads at once.",
                  LARGEST(storing_threads));
    cr_assert_gt(LARGEST(storing_blocks), 1,
                 "One block does the whole search, and a block runs on one SM. Share each level "
                 "among many blocks.");
}

STEP(bfs_vertices, IDEAS(levels_are_shared_out), .groups = "wide", HOST_STEERS);

// There are 256 levels, so a look at every vertex in each makes 8 sectors for each vertex and edge.
// A frontier makes under 2. The limit leaves room for idle warps that each read its length.
static void work_follows_frontier(const Case *c) {
    c = case_in_group("deep");
    double sectors = COUNT(global_load_sectors) / (c->vertices + c->edges);
    cr_assert_leq(sectors, 5.5,
                  "In a graph of many levels, the loads touch %.0f sectors for each vertex and "
                  "edge. If each level starts threads only for a list of its own vertices, that is "
                  "under 2.",
                  sectors);
}

STEP(bfs_frontier, IDEAS(levels_are_shared_out, work_follows_frontier), .groups = "deep wide",
     HOST_STEERS);

// In a tree every method makes one claim for each vertex, so any further atomics are on the tail.
static void private_queues(const Case *c) {
    c = case_in_group("tree");
    double atomics = COUNT(global_atomics) / c->vertices;
    bool has_queue = COUNT(shared_store_bytes) / 4 / c->vertices >= 0.4;
    cr_assert_leq(atomics, 1.6,
                  "There are %.1f global atomics for each vertex. Claiming it takes one. %s",
                  atomics,
                  has_queue ? "Only one edge leads to each vertex of this graph. See that only one "
                              "thread follows each edge, and that a block reserves room for its "
                              "whole queue at once."
                            : "Collect a block's vertices in shared memory, and reserve room for "
                              "them all with one more.");
    cr_assert(has_queue,
              "The vertices do not pass through shared memory. Give each block a queue there.");
}

STEP(bfs_private, IDEAS(levels_are_shared_out, work_follows_frontier, private_queues),
     .groups = "tree star deep wide", HOST_STEERS);

// Each vertex has 67 edges, to consecutive vertices, so the loads of levels cost little. The search
// follows two thirds of the edges, and a thread for each vertex touches a sector of `targets` for
// each of those. Groups of 1, 2, 4, 8 and 32 lanes make 0.71, 0.42, 0.28, 0.23 and 0.27 in all.
static void edges_side_by_side(const Case *c) {
    c = case_in_group("dense");
    double sectors = COUNT(global_load_sectors) / c->edges;
    cr_assert_leq(
        sectors, 0.5,
        "In a graph with 67 edges from each vertex, the loads touch %.2f sectors for each "
        "edge. If neighbouring lanes take neighbouring edges, that is under 0.5.",
        sectors);
}

STEP(bfs_groups,
     IDEAS(levels_are_shared_out, work_follows_frontier, private_queues, edges_side_by_side),
     .groups = "tree star deep dense wide", HOST_STEERS);

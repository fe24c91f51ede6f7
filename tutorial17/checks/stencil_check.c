#include "stencil_problem.h"

#include "shared_out.h"

#define PER_POINT(amount) ((amount) / ((double)c->nx * c->ny * c->nz))

// The values that a thread fetches from anywhere but its own registers.
#define FETCHES                                                                                    \
    PER_POINT((COUNT(global_load_bytes) + COUNT(shared_load_bytes)) / 4 + 32 * COUNT(shuffles))

// Rows of 8 lanes fill their sectors, and lanes that lie along y or z touch 8 times as many.
IDEA(coalesced, PER_POINT(8 * COUNT(global_store_sectors)), <=, 4,
     "The stores touch %.1f times the sectors that the output fills. Neighbouring lanes should "
     "have neighbouring values of x.");

IDEA(many_threads, PER_POINT(100 * LARGEST(busiest_thread_bytes) / 32), <, 2,
     "One thread does %.0f%% of the work. Share the points among many more threads.");

#define PARALLEL many_threads, many_blocks, coalesced

STEP(stencil_points, IDEAS(PARALLEL));

// With no reuse there are 6.8, since the faces have fewer neighbours. Columns of two points make 6,
// and so does a plane in shared memory, with its halo.
IDEA(column_in_registers, FETCHES, <=, 6.5,
     "A thread fetches %.1f values for each point, from memory or from other lanes. If it climbs a "
     "column, and keeps `below` and `here` in registers, that is little more than 5.");

STEP(stencil_columns, IDEAS(PARALLEL, column_in_registers));

// One column makes at least 4.9, however long it is. Two columns of four points make under 4.5.
IDEA(tile_in_registers, FETCHES, <=, 4.6,
     "A thread fetches %.1f values for each point, from memory or from other lanes. If it climbs "
     "four columns side by side, and each takes its neighbours from the others' registers, that is "
     "4 or fewer.");

STEP(stencil_registers, IDEAS(PARALLEL, tile_in_registers));

// The proof that shared memory has no race, for a block that relies on __syncwarp. It takes a
// thread at a time, so shared.c turns to it only when barriers alone have not been enough.
#pragma once

#include "warpsim/lockstep/worker.h"

// The lanes of one warp that have used a cell, and when the last of them did.
typedef struct {
    uint32_t time, warp;
    LaneMask lanes;
} CellUsers;

typedef struct {
    CellUsers writers, readers;
} OrderedCell;

void warp_order_start_block(Worker *worker);
void warp_order_note_barrier(Worker *worker);

// `groups` has the lanes that each running thread waits for, or is NULL for all that are running.
void warp_order_note_sync(Worker *worker, const LaneMask *groups);

// Checks the listed runs against one variable's cells, and enters them. It stops at any doubt.
void warp_order_check(Worker *worker, OrderedCell *cells, uint32_t bytes, Direction direction);

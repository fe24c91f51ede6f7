// A clock ticks at each barrier and each __syncwarp. A use of a cell comes before a thread's next
// access if it is older than the last barrier, or is the thread's own, or is older than the
// thread's last __syncwarp and was made by lanes that took part in that. Earlier ones are
// forgotten, which can only add doubts.
#include "warpsim/lockstep/warp_order.h"

// Users that are not of one warp, and so are ordered only by a barrier.
enum { SEVERAL_WARPS = MOST_WARPS, ATOMICS };

typedef struct WarpOrder {
    uint32_t now, block_time, barrier_time; // The clock goes on from block to block.
    uint32_t synced_at[MAX_BLOCK_THREADS];
    LaneMask synced_with[MAX_BLOCK_THREADS];
} WarpOrder;

static uint32_t tick(Worker *worker) {
    worker_require(worker, worker->warp_order->now < UINT32_MAX);
    return ++worker->warp_order->now;
}

void warp_order_start_block(Worker *worker) {
    if (!worker->warp_order) {
        worker->warp_order = arena_take(&worker->arena, 1, sizeof(WarpOrder));
    }
    worker->warp_order->block_time = worker->warp_order->barrier_time = tick(worker);
}

void warp_order_note_barrier(Worker *worker) {
    worker->warp_order->barrier_time = tick(worker);
}

VECTORISED void warp_order_note_sync(Worker *worker, const LaneMask *groups) {
    const Mask *mask = worker->values.mask;
    WarpOrder *order = worker->warp_order;
    uint32_t now = tick(worker);
    if (!groups && mask->count == mask->end - mask->start) {
        FOR_ALL_LANES (t, mask) {
            order->synced_at[t] = now;
            order->synced_with[t] = ALL_LANES;
        }
        return;
    }
    FOR_EACH_THREAD (t, mask) {
        order->synced_at[t] = now;
        order->synced_with[t] = mask->bits[t / WARP_SIZE] & (groups ? groups[t] : ALL_LANES);
    }
}

static inline bool precede(const WarpOrder *order, const CellUsers *users, uint32_t thread) {
    if (users->time < order->barrier_time) {
        return true;
    }
    LaneMask known = lane_bit(thread % WARP_SIZE) |
                     (users->time < order->synced_at[thread] ? order->synced_with[thread] : 0);
    return users->warp == thread / WARP_SIZE && !(users->lanes & ~known);
}

// False if the access may race, or finds no value.
static inline bool use_cell(const WarpOrder *order, OrderedCell *cell, uint32_t thread,
                            Direction direction) {
    CellUsers own = {order->now, thread / WARP_SIZE, lane_bit(thread % WARP_SIZE)};
    bool is_right = direction == ACCESS_STORE || cell->writers.time >= order->block_time;
    if (direction == ACCESS_ATOMIC) {
        is_right &= cell->readers.time < order->barrier_time &&
                    (cell->writers.time < order->barrier_time || cell->writers.warp == ATOMICS);
        cell->writers = (CellUsers){order->now, ATOMICS, 0};
        return is_right;
    }
    is_right &= precede(order, &cell->writers, thread);
    bool follows_readers = precede(order, &cell->readers, thread);
    if (direction == ACCESS_STORE) {
        cell->writers = own;
        return is_right && follows_readers;
    }
    if (!follows_readers) {
        own.warp = cell->readers.warp == own.warp ? own.warp : SEVERAL_WARPS;
        own.lanes |= cell->readers.lanes;
    }
    cell->readers = own;
    return is_right;
}

__attribute__((always_inline)) static inline bool use_runs(const Worker *worker, OrderedCell *cells,
                                                           uint32_t bytes, Direction direction) {
    unsigned bits = worker->job->shared_cell_bits;
    const WarpOrder *restrict order = worker->warp_order;
    bool is_right = true;
    for (const Run *each = worker->runs; each < worker->runs + worker->run_count; each++) {
        Run run = *each;
        for (uint32_t part = 0; part < bytes >> bits; part++) {
            for (uint32_t i = 0; i < run.count; i++) {
                OrderedCell *cell =
                    cells + ((run.offset + i * (uint32_t)run.stride) >> bits) + part;
                is_right &= use_cell(order, cell, run.thread + i, direction);
            }
        }
    }
    return is_right;
}

void warp_order_check(Worker *worker, OrderedCell *cells, uint32_t bytes, Direction direction) {
    worker_require(worker, direction == ACCESS_LOAD ? use_runs(worker, cells, bytes, ACCESS_LOAD)
                           : direction == ACCESS_STORE
                               ? use_runs(worker, cells, bytes, ACCESS_STORE)
                               : use_runs(worker, cells, bytes, ACCESS_ATOMIC));
}

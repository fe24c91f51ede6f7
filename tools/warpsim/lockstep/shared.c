// Shared memory, and the proof that it has no race. Between two barriers, a cell that one thread
// writes may be touched by no other. A write stamps its cells with the interval and the thread, and
// meets any other write there. Reads are only listed. At the barrier they are held against the
// stamps, if their variable was written at all, so the order within the interval does not matter.
#include <string.h>

#include "warpsim/lockstep/runs.h"
#include "warpsim/lockstep/warp_order.h"

// A stamp is an interval's number and then a thread's. The numbers go on from block to block.
enum { THREAD_BITS = 11, BY_ATOMICS = MAX_BLOCK_THREADS, BY_SEVERAL = MAX_BLOCK_THREADS + 1 };
enum { INTERVAL = 1 << THREAD_BITS, MOST_LISTED_READS = 2048, BLOCK_STAMPS = 1 << 30 };
enum { KNOWN_READ_BITS = 8 };

typedef struct SharedVariable {
    uint8_t *data;
    uint32_t bytes, alignment, cells;
    uint32_t *writers, *readers;  // The readers are entered only if the list overflows.
    OrderedCell *ordered;         // In their place, if the job orders warps.
    uint32_t cells_written;       // By this block.
    bool is_written, has_readers; // In this interval.
    struct SharedVariable *next;
} SharedVariable;

typedef struct {
    SharedVariable *variable;
    Value offsets;
    Mask *mask;
    uint32_t bytes;
} ListedRead;

// A read that found all its cells written. They stay so until the block ends.
typedef struct {
    const SharedVariable *variable;
    Claim claim;
} KnownRead;

typedef struct Shared {
    KnownRead *known_reads; // By a hash.
    SharedVariable **by_index, *first;
    size_t count;
    uint32_t block_stamp, stamp; // Those of the block's first interval, and of this one.
    ListedRead *reads;
    size_t read_count;
} Shared;

void shared_start_block(Worker *worker) {
    Shared *shared = worker->shared;
    if (!shared) {
        shared = worker->shared = arena_take(&worker->arena, 1, sizeof *shared);
        shared->count =
            GREATER(worker->job->launch->program->shared.count, DYNAMIC_SHARED_INDEX + 1U);
        shared->by_index = arena_take(&worker->arena, shared->count, sizeof(SharedVariable *));
    }
    if (worker->job->orders_warps) {
        warp_order_start_block(worker);
    }
    bool starts_again = !shared->stamp || shared->stamp > 2U * BLOCK_STAMPS;
    shared->block_stamp = shared->stamp = starts_again ? INTERVAL : shared->stamp;
    for (SharedVariable *variable = shared->first; variable; variable = variable->next) {
        variable->cells_written = 0;
        if (starts_again) {
            memset(variable->writers, 0, 2 * sizeof(uint32_t) * variable->cells);
        }
    }
}

static SharedVariable *add_variable(Worker *worker, uint32_t index) {
    const Launch *launch = worker->job->launch;
    const Variable *declared =
        index < launch->program->shared.count ? launch->program->shared.at[index] : NULL;
    worker_require(worker, declared || index == DYNAMIC_SHARED_INDEX);
    Shared *shared = worker->shared;
    SharedVariable *variable = arena_take(&worker->arena, 1, sizeof *variable);
    variable->bytes =
        (uint32_t)(index == DYNAMIC_SHARED_INDEX ? launch->operation->geometry.dynamic_shared_bytes
                                                 : declared->ptx->bytes);
    // Where a GPU would not align every variable, one's own alignment is all that is certain.
    variable->alignment = launch->observers >> OBSERVER_shared_layout & 1 && declared
                              ? declared->ptx->alignment
                              : UINT32_MAX;
    variable->cells = variable->bytes >> worker->job->shared_cell_bits;
    variable->data = arena_take(&worker->arena, variable->bytes, 1);
    variable->writers = arena_take(&worker->arena, variable->cells, 2 * sizeof(uint32_t));
    variable->readers = variable->writers + variable->cells;
    if (worker->job->orders_warps) {
        variable->ordered = arena_take(&worker->arena, variable->cells, sizeof(OrderedCell));
    }
    variable->next = shared->first;
    shared->reads = shared->reads
                        ? shared->reads
                        : arena_take(&worker->arena, MOST_LISTED_READS, sizeof(ListedRead));
    return shared->by_index[index] = shared->first = variable;
}

uint64_t shared_size(Worker *worker, uint32_t index) {
    worker_require(worker, index < worker->shared->count);
    const SharedVariable *variable = worker->shared->by_index[index];
    return (variable ? variable : add_variable(worker, index))->bytes;
}

// What barriers do not order, a __syncwarp may.
static _Noreturn void doubt(Worker *worker) {
    worker_require(worker, worker->has_synced_warps);
    pthread_mutex_lock(&worker->job->lock);
    worker->job->wants_warps_ordered = true;
    pthread_mutex_unlock(&worker->job->lock);
    worker_stop(worker, MUST_START_AGAIN);
}

typedef enum { STAMP_WRITER, STAMP_ATOMIC, STAMP_READER, FIND_WRITER, FIND_UNWRITTEN } Visit;

typedef struct {
    uint32_t block_stamp, stamp, doubts, fresh;
} Tally;

__attribute__((always_inline)) static inline void visit_cell(Visit visit, Tally *tally,
                                                             uint32_t *cell, uint32_t thread) {
    uint32_t old = *cell, own = tally->stamp + (visit == STAMP_ATOMIC ? BY_ATOMICS : thread);
    uint32_t is_anothers = (old >= tally->stamp) & (old != own),
             is_fresh = old < tally->block_stamp;
    tally->doubts |= visit == FIND_UNWRITTEN ? is_fresh
                     : visit == STAMP_ATOMIC ? is_fresh | is_anothers
                     : visit == STAMP_READER ? 0
                                             : is_anothers;
    tally->fresh += visit == STAMP_WRITER ? is_fresh : 0;
    if (visit <= STAMP_READER) {
        *cell = is_anothers ? tally->stamp + BY_SEVERAL : own;
    }
}

// Visits each cell of the listed runs. Returns how many had not been written before.
__attribute__((always_inline)) static inline uint32_t visit_runs(Worker *worker, Visit visit,
                                                                 uint32_t *cells, uint32_t bytes) {
    Tally tally = {worker->shared->block_stamp, worker->shared->stamp, 0, 0};
    unsigned bits = worker->job->shared_cell_bits;
    for (const Run *each = worker->runs; each < worker->runs + worker->run_count; each++) {
        Run run = *each;
        if (bytes >> bits == 1 && run.stride == (int32_t)bytes) {
            uint32_t *row = cells + (run.offset >> bits);
            for (uint32_t i = 0; i < run.count; i++) {
                visit_cell(visit, &tally, row + i, run.thread + i);
            }
            continue;
        }
        run.count = visit == FIND_UNWRITTEN && !run.stride ? 1 : run.count;
        for (uint32_t i = 0; i < run.count; i++, run.offset += (uint32_t)run.stride) {
            for (uint32_t k = 0; k < bytes >> bits; k++) {
                visit_cell(visit, &tally, cells + (run.offset >> bits) + k, run.thread + i);
            }
        }
    }
    if (tally.doubts) {
        doubt(worker);
    }
    return tally.fresh;
}

// At the interval's end the reads meet the writes. Before that they can only be entered by cell.
VECTORISED static void empty_list(Worker *worker, bool is_end) {
    Shared *shared = worker->shared;
    Mask *running = worker->values.mask;
    for (const ListedRead *read = shared->reads; read < shared->reads + shared->read_count;
         read++) {
        worker->values.mask = read->mask;
        if (!is_end) {
            runs_list(worker, &read->offsets, read->bytes);
            visit_runs(worker, STAMP_READER, read->variable->readers, read->bytes);
            read->variable->has_readers = true;
        } else if (read->variable->is_written) {
            runs_list(worker, &read->offsets, read->bytes);
            visit_runs(worker, FIND_WRITER, read->variable->writers, read->bytes);
        }
        value_release(&worker->values, &read->offsets);
        mask_release(&worker->values.masks, read->mask);
    }
    worker->values.mask = running;
    shared->read_count = 0;
}

void shared_end_interval(Worker *worker) {
    Shared *shared = worker->shared;
    if (worker->warp_order) {
        warp_order_note_barrier(worker);
    }
    if (shared->read_count) {
        empty_list(worker, true);
    }
    for (SharedVariable *variable = shared->first; variable; variable = variable->next) {
        for (uint32_t i = 0; variable->has_readers && variable->is_written && i < variable->cells;
             i++) {
            uint32_t writer = variable->writers[i], reader = variable->readers[i];
            if (LESSER(writer, reader) >= shared->stamp && writer != reader) {
                doubt(worker);
            }
        }
        variable->is_written = variable->has_readers = false;
    }
    shared->stamp += INTERVAL;
    worker_require(worker, shared->stamp - shared->block_stamp < BLOCK_STAMPS);
}

static _Noreturn void ask_for_smaller_cells(Worker *worker, uint32_t bytes) {
    Job *job = worker->job;
    pthread_mutex_lock(&job->lock);
    job->wanted_shared_cell_bits =
        (uint8_t)LESSER(job->wanted_shared_cell_bits, __builtin_ctz(bytes));
    pthread_mutex_unlock(&job->lock);
    worker_stop(worker, MUST_START_AGAIN);
}

VECTORISED static void visit_now(Worker *worker, SharedVariable *variable, const Reach *reach,
                                 Direction direction) {
    runs_list(worker, &reach->offsets, reach->bytes);
    if (direction == ACCESS_LOAD) {
        visit_runs(worker, FIND_UNWRITTEN, variable->writers, reach->bytes);
    } else if (direction == ACCESS_STORE) {
        variable->cells_written +=
            visit_runs(worker, STAMP_WRITER, variable->writers, reach->bytes);
    } else {
        visit_runs(worker, STAMP_ATOMIC, variable->writers, reach->bytes);
    }
    variable->is_written |= direction != ACCESS_LOAD;
}

// A padded tile is never written in full, but a loop over tiles reads it in the same ways each
// time. The caller must check the read if this is the first.
static bool is_read_again(Worker *worker, const SharedVariable *variable, const Reach *reach) {
    const Value *offsets = &reach->offsets;
    Shared *shared = worker->shared;
    if (offsets->vector || worker->barriers < 2) {
        return false;
    }
    if (!shared->known_reads) {
        shared->known_reads = arena_take(&worker->arena, BIT(KNOWN_READ_BITS), sizeof(KnownRead));
    }
    KnownRead now = {variable,
                     {offsets->base, worker->values.mask->serial, worker->position,
                      .step = {offsets->step[0], offsets->step[1], offsets->step[2]},
                      reach->bytes}};
    KnownRead *known =
        &shared
             ->known_reads[random_mix((uintptr_t)variable + offsets->base) % BIT(KNOWN_READ_BITS)];
    bool is_same = memcmp(known, &now, sizeof now) == 0;
    *known = now;
    return is_same;
}

uint8_t *shared_check(Worker *worker, uint32_t index, const Reach *reach, Direction direction) {
    Shared *shared = worker->shared;
    SharedVariable *variable = shared->by_index[index];
    if (!(reach->bytes >> worker->job->shared_cell_bits)) {
        ask_for_smaller_cells(worker, reach->bytes);
    }
    worker_require(worker, reach->bytes <= variable->alignment);
    if (variable->ordered) {
        runs_list(worker, &reach->offsets, reach->bytes);
        warp_order_check(worker, variable->ordered, reach->bytes, direction);
        return variable->data;
    }
    if (direction != ACCESS_LOAD ||
        (variable->cells_written < variable->cells && !is_read_again(worker, variable, reach))) {
        visit_now(worker, variable, reach, direction);
    }
    if (direction == ACCESS_LOAD) {
        if (shared->read_count == MOST_LISTED_READS) {
            empty_list(worker, false);
        }
        shared->reads[shared->read_count++] = (ListedRead){
            variable, value_hold(&reach->offsets), mask_hold(worker->values.mask), reach->bytes};
    }
    return variable->data;
}

// Global memory, and the proof that it has no race. An object is taken to be only read, which needs
// no record, until a thread would write it. Then the launch starts again with an owner for each of
// its cells. A cell that one thread of the grid writes may be touched by no other.
// A thread claims its cells before it touches them, so the workers never race either.
//
// If that fails after a barrier, the threads of a block may be passing cells on to each other. The
// launch starts again with blocks for owners, and a second record of who has used each cell since
// its block's last barrier.
#include <sched.h>
#include <string.h>

#include "warpsim/core/machine/bytes.h"
#include "warpsim/core/machine/lazy_poison.h"
#include "warpsim/lockstep/runs.h"
#include "warpsim/lockstep/target.h"

enum { COARSEST_CELL_BITS = 4, SPINS_BEFORE_YIELDING = 1 << 10 };

// A cell's last use: the number of barriers before it, plus one, and then these.
enum { BY_SEVERAL = MAX_BLOCK_THREADS, HAS_WRITTEN = 2 * BY_SEVERAL, INTERVAL = 2 * HAS_WRITTEN };

static bool is_usable(const Launch *launch, const Object *object) {
    if (!object || object->freed || !launch_reaches(launch, object) || object->bytes > UINT32_MAX ||
        object->kind > OBJECT_CONSTANT || object->reservation) {
        return false;
    }
    // The check of variables that each file has a copy of must see the first access to one.
    return !(launch->observers >> OBSERVER_file_variables & 1) || !object->variable ||
           object->last_copy || SLOT(object, file_variables);
}

// NULL if there are too many.
static Target *find_target(Job *job, Object *object, uint32_t bytes, bool writes) {
    for (Target *target = job->targets; target < job->targets + job->target_count; target++) {
        if (target->object == object) {
            return target;
        }
    }
    if (job->target_count == MOST_TARGETS) {
        return NULL;
    }
    Target *target = &job->targets[job->target_count++];
    uint8_t bits = writes ? (uint8_t)__builtin_ctz(bytes) : COARSEST_CELL_BITS;
    *target = (Target){.object = object,
                       .is_written = writes,
                       .wants_writing = writes,
                       .cell_bits = bits,
                       .wanted_cell_bits = bits};
    target_start(target, job);
    return target;
}

struct Use *global_find(Worker *worker, uint64_t address, uint32_t bytes, Direction direction) {
    for (struct Use *use = worker->uses; use < worker->uses + worker->use_count; use++) {
        if (address - use->address < use->bytes) {
            return use;
        }
    }
    Job *job = worker->job;
    Object *object = memory_find(&job->launch->machine->memory, address);
    worker_require(worker, is_usable(job->launch, object) && object_holds(object, address, 1));
    pthread_mutex_lock(&job->lock);
    Target *target = find_target(job, object, bytes, direction != ACCESS_LOAD);
    pthread_mutex_unlock(&job->lock);
    worker_require(worker, target);
    worker->uses[worker->use_count] = (struct Use){target, object->address, object->bytes,
                                                   .start = object->bytes, .is_lazy = object->lazy};
    return &worker->uses[worker->use_count++];
}

static inline void hold_page(Worker *worker, const Target *target, uint32_t offset, bool writes) {
    Page *page = &target->pages[offset / PAGE_BYTES];
    if (page != worker->held_page) {
        worker_release_page(worker);
        for (unsigned spins = 1;
             !worker->job->has_one_worker &&
             atomic_exchange_explicit(&page->is_locked, true, memory_order_acquire);
             spins++) {
            if (spins % SPINS_BEFORE_YIELDING == 0) {
                sched_yield();
            }
        }
        worker->held_page = page;
    }
    if (writes && !page->is_saved) {
        target_save_page(target, offset / PAGE_BYTES);
    }
}

typedef struct {
    uint32_t doubts, fresh; // `fresh` counts the cells that the thread had not written before.
} Tally;

__attribute__((always_inline)) static inline void claim_cell(Tally *tally, uint32_t *owner,
                                                             uint32_t thread, bool writes) {
    uint32_t old = *owner, as_reader = READ_BY | thread, as_writer = WRITTEN_BY | thread;
    uint32_t is_free = (old == 0) | (old == as_reader), is_own = old == as_writer;
    uint32_t is_read = (owner_kind(old) == READ_BY) | (old == READ_BY_SEVERAL);
    tally->doubts |= !(is_free | is_own | (is_read & !writes));
    tally->fresh += !is_own;
    *owner = writes | is_own ? as_writer : is_free ? as_reader : READ_BY_SEVERAL;
}

__attribute__((always_inline)) static inline void
pass_cell_on(Tally *tally, uint32_t *last_use, uint32_t interval, uint32_t thread, bool writes) {
    uint32_t old = *last_use < interval ? interval + thread : *last_use;
    uint32_t is_anothers = old % HAS_WRITTEN != thread;
    tally->doubts |= is_anothers & (writes | ((old & HAS_WRITTEN) != 0));
    *last_use = is_anothers ? interval + BY_SEVERAL : writes ? old | HAS_WRITTEN : old;
}

static _Noreturn void doubt_claim(Worker *worker, Target *target) {
    worker_require(worker, worker->barriers && !target->is_passed_on);
    worker_release_page(worker);
    pthread_mutex_lock(&worker->job->lock);
    target->wants_passing_on = true;
    pthread_mutex_unlock(&worker->job->lock);
    worker_stop(worker, MUST_START_AGAIN);
}

// Two groups whose threads count up have the same owner in every cell or in none, so one claim
// stands for all.
__attribute__((always_inline)) static inline void
claim_groups(Worker *worker, struct Use *use, Run run, uint32_t thread, bool writes) {
    const Target *target = use->target;
    unsigned bits = target->cell_bits;
    uint32_t groups = run.count / GROUP_CELLS, bytes = GROUP_CELLS << bits;
    uint32_t *owners = target->group_owners + (run.offset >> bits) / GROUP_CELLS;
    Tally tally = {0};
    for (uint32_t i = 0; i < groups; i++) {
        claim_cell(&tally, owners + i, thread + i * GROUP_CELLS, writes);
    }
    if (tally.doubts) {
        doubt_claim(worker, use->target);
    }
    use->cells_written += writes ? tally.fresh * GROUP_CELLS : 0;
    for (uint32_t i = 0; !writes && target->is_partial && tally.fresh && i < groups; i++) {
        worker_require(worker, owner_kind(owners[i]) == WRITTEN_BY ||
                                   target_was_initialised(target, run.offset + i * bytes, bytes));
    }
}

// Takes as much of the run as can go in one piece.
__attribute__((always_inline)) static inline void
claim_piece(Worker *worker, struct Use *use, Run *run, uint32_t bytes, bool writes) {
    const Target *target = use->target;
    unsigned bits = target->cell_bits;
    bool is_row = bytes >> bits == 1 && run->stride == (int32_t)bytes;
    uint32_t count =
        is_row ? LESSER(run->count, (PAGE_BYTES - run->offset % PAGE_BYTES) >> bits) : 1;
    uint32_t thread = (uint32_t)worker->position * worker->values.masks.threads + run->thread;
    Run piece = {run->thread, count, run->offset};
    *run = (Run){run->thread + count, run->count - count,
                 run->offset + count * (uint32_t)run->stride, run->stride};
    hold_page(worker, target, piece.offset, writes);
    if (!worker->held_page->is_spelled_out && !target->is_passed_on &&
        (count | piece.offset >> bits) % GROUP_CELLS == 0) {
        claim_groups(worker, use, piece, thread, writes);
        return;
    }
    uint32_t cells = is_row ? count : bytes >> bits;
    uint32_t *owners = target_owners(target, piece.offset / PAGE_BYTES) + (piece.offset >> bits);
    Tally tally = {0};
    if (target->is_passed_on) {
        worker_require(worker, worker->barriers + 1 < UINT32_MAX / INTERVAL);
        uint32_t block = (uint32_t)worker->position;
        uint32_t interval = (uint32_t)(worker->barriers + 1) * INTERVAL;
        uint32_t *last_uses = target->last_uses + (piece.offset >> bits);
        for (uint32_t i = 0; i < cells; i++) {
            claim_cell(&tally, owners + i, block, writes);
            pass_cell_on(&tally, last_uses + i, interval, piece.thread + (is_row ? i : 0), writes);
        }
    } else {
        for (uint32_t i = 0; i < cells; i++) {
            claim_cell(&tally, owners + i, thread + (is_row ? i : 0), writes);
        }
    }
    if (tally.doubts) {
        doubt_claim(worker, use->target);
    }
    use->cells_written += writes ? tally.fresh : 0;
    for (uint32_t i = 0; !writes && target->is_partial && tally.fresh && i < cells; i++) {
        worker_require(worker,
                       owner_kind(owners[i]) == WRITTEN_BY ||
                           target_was_initialised(target, piece.offset + (i << bits), BIT(bits)));
    }
}

VECTORISED static void claim(Worker *worker, struct Use *use, uint32_t bytes, bool writes) {
    for (const Run *each = worker->runs; each < worker->runs + worker->run_count; each++) {
        for (Run run = *each; run.count;) {
            if (writes) {
                claim_piece(worker, use, &run, bytes, true);
            } else {
                claim_piece(worker, use, &run, bytes, false);
            }
        }
    }
    worker_release_page(worker);
}

static void check_initialised(Worker *worker, const Target *target, uint32_t bytes) {
    for (const Run *run = worker->runs; run < worker->runs + worker->run_count; run++) {
        bool is_row = run->stride == (int32_t)bytes;
        for (uint32_t i = 0; i < (is_row || !run->stride ? 1 : run->count); i++) {
            worker_require(worker,
                           target_was_initialised(target, run->offset + i * (uint32_t)run->stride,
                                                  is_row ? run->count * bytes : bytes));
        }
    }
}

static _Noreturn void ask_for_owners(Worker *worker, Target *target, uint32_t bytes) {
    pthread_mutex_lock(&worker->job->lock);
    target->wants_writing = true;
    target->wanted_cell_bits = (uint8_t)LESSER(target->wanted_cell_bits, __builtin_ctz(bytes));
    pthread_mutex_unlock(&worker->job->lock);
    worker_stop(worker, MUST_START_AGAIN);
}

static void give_poison(Worker *worker, const Object *object, const Reach *reach) {
    pthread_mutex_lock(&worker->job->lock);
    for (const Run *run = worker->runs; run < worker->runs + worker->run_count; run++) {
        uint32_t last = run->offset + (run->count - 1) * (uint32_t)run->stride;
        uint32_t low = LESSER(run->offset, last), high = GREATER(run->offset, last);
        lazy_poison_touch(object, low, high - low + reach->bytes);
    }
    pthread_mutex_unlock(&worker->job->lock);
}

// A thread that adds to its own element in a loop has to claim it only once.
static bool is_claimed(const Worker *worker, struct Use *use, const Reach *reach,
                       Direction direction) {
    const Value *offsets = &reach->offsets;
    if (offsets->vector) {
        return false;
    }
    Claim now = {offsets->base,
                 worker->values.mask->serial,
                 worker->position,
                 worker->barriers,
                 {offsets->step[0], offsets->step[1], offsets->step[2]},
                 reach->bytes};
    bool is_same = memcmp(&now, &use->last_store, sizeof now) == 0;
    if (direction == ACCESS_STORE) {
        use->last_store = now;
    }
    return is_same;
}

uint8_t *global_check(Worker *worker, struct Use *use, const Reach *reach, Direction direction) {
    Target *target = use->target;
    const Object *object = target->object;
    use->is_read |= direction != ACCESS_STORE;
    use_extend(use, reach->low, reach->high);
    if (direction == ACCESS_LOAD && !target->is_written && !target->is_partial && !use->is_lazy) {
        return object->data;
    }
    if (direction != ACCESS_LOAD || target->is_written) {
        // Poison is told by whole words, of which another thread may be writing a part.
        worker_require(worker, object->kind != OBJECT_CONSTANT &&
                                   reach->instruction->risk != RISK_READ_ONLY &&
                                   reach->instruction->scope != SCOPE_BLOCK &&
                                   !(direction != ACCESS_STORE && target->is_partial &&
                                     object_is_mapped(object) && target->cell_bits < 2));
        if (!target->is_written || !(reach->bytes >> target->cell_bits)) {
            ask_for_owners(worker, target, reach->bytes);
        }
    }
    if (direction == ACCESS_ATOMIC && !use->is_lazy) { // Its updates make their own claims.
        return object->data;
    }
    runs_list(worker, &reach->offsets, reach->bytes);
    if (direction != ACCESS_ATOMIC && is_claimed(worker, use, reach, direction)) {
        return object->data;
    }
    if (use->is_lazy) {
        give_poison(worker, object, reach);
    }
    if (!target->is_written && target->is_partial) {
        check_initialised(worker, target, reach->bytes);
    } else if (target->is_written && direction != ACCESS_ATOMIC) {
        claim(worker, use, reach->bytes, direction == ACCESS_STORE);
    }
    return object->data;
}

static void claim_for_atomics(Worker *worker, const Update *update) {
    const Target *target = update->target;
    uint32_t *owners = target_owners(target, update->offset / PAGE_BYTES);
    for (uint32_t at = 0; at < update->bytes; at += 1U << target->cell_bits) {
        uint32_t *owner = &owners[(update->offset + at) >> target->cell_bits];
        worker_require(worker, *owner == UPDATED_BY_ATOMICS ||
                                   (!*owner && (!target->is_partial ||
                                                target_was_initialised(target, update->offset + at,
                                                                       BIT(target->cell_bits)))));
        *owner = UPDATED_BY_ATOMICS;
    }
}

// Nearly every update is of one cell, which an earlier one has claimed.
void global_apply_updates(Worker *worker) {
    worker_await_turn(worker);
    VECTOR_EACH (each, worker->updates) {
        Update update = *each;
        const Target *target = update.target;
        hold_page(worker, target, update.offset, true);
        const uint32_t *owners = target->owners.at;
        if (update.bytes >> target->cell_bits != 1 || !worker->held_page->is_spelled_out ||
            owners[update.offset >> target->cell_bits] != UPDATED_BY_ATOMICS) {
            claim_for_atomics(worker, each);
        }
        update_apply(worker, &update, target->object->data + update.offset);
    }
    worker_release_page(worker);
    worker->updates.count = 0;
}

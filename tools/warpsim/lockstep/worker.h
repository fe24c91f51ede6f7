// What the files of the engine share: a launch's job, and the state of each thread that works on
// it.
#pragma once

#include <pthread.h>
#include <setjmp.h>

#include "warpsim/core/machine/bytes.h"
#include "warpsim/core/program/bases.h"
#include "warpsim/lockstep/routine.h"
#include "warpsim/lockstep/spares.h"
#include "warpsim/lockstep/value.h"

enum { MOST_TARGETS = 64 };

// A global object that the launch uses. Its fields change only between attempts, or under the job's
// lock.
typedef struct {
    Object *object;
    bool is_partial; // Some of it may be uninitialised.
    bool is_written; // So each cell has an owner. One that is only read needs no record at all.
    uint8_t cell_bits;
    bool wants_writing; // What the next attempt is to start with.
    uint8_t wanted_cell_bits;
    bool is_passed_on, wants_passing_on; // Threads of a block share its cells, across barriers.
    Buffer owners, copies;               // Of each page that has need of them.
    uint32_t *group_owners, *last_uses;
    struct Page *pages;

    // Gathered from the workers.
    bool is_read;
    uint64_t cells_written, start, end;
} Target;

// What the accesses through one of the kernel's pointer variables have reached. All are addresses.
typedef struct {
    uint64_t object, start, low, high;
    bool varies, writes;
} Part;

// In order of precedence.
typedef enum { GOING_WELL, MUST_START_AGAIN, GIVEN_UP } Outcome;

typedef struct {
    Launch *launch;
    const Routines *routines;
    Spares *spares; // Under the lock.
    const Routine *kernel;
    const Bases *bases;                      // NULL if nothing is checked.
    uint64_t blocks, first_position, stride; // The order of the blocks.
    uint64_t block_steps;                    // The most that one may take.
    bool may_use_atomic_results;
    bool has_one_worker; // So pages need no locks.
    uint8_t shared_cell_bits, wanted_shared_cell_bits;
    bool orders_warps, wants_warps_ordered; // Shared memory is checked by warp_order.c.

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    uint64_t turn; // The blocks before this one in the order have made their atomics.
    Target targets[MOST_TARGETS];
    size_t target_count;

    // Gathered from the workers.
    uint64_t steps;
    bool is_steered;          // Some branch or address has depended on what was in memory.
    _Atomic bool shows_order; // The order of its atomics may have changed what it wrote.
    Part parts[MAX_BASES];

    _Alignas(64) _Atomic Outcome outcome;
    _Alignas(64) _Atomic uint64_t finished;
} Job;

// A piece of a frame, from one byte to eight.
typedef struct {
    Value value;
    Mask *defined; // The threads that have written it.
} Cell;

// A function's registers and frame. There is no recursion, so one of each is enough.
typedef struct {
    const Routine *routine;
    Value *registers; // The constants lie before them.
    Cell *cells;      // By the offset of their first byte.
    uint8_t *widths;  // Likewise; 0 where none starts.
    bool is_open;
} Activation;

// Neighbouring threads whose accesses are evenly spaced.
typedef struct {
    uint32_t thread, count, offset;
    int32_t stride;
} Run;

// One instruction's access to one object, all of it inside and aligned.
typedef struct {
    const Instruction *instruction;
    Value offsets;
    uint32_t bytes;
    uint64_t low, high; // It lies between these, which may be loose.
} Reach;

// An access whose offsets are a formula, and the threads that made it.
typedef struct {
    uint64_t base, mask_serial, block, barriers;
    int32_t step[3];
    uint32_t bytes;
} Claim;

typedef struct {
    Target *target;
    uint32_t offset, bytes;
    uint64_t operand;
    AtomicRun *combine;
    uint64_t *found; // Where the old value goes, or NULL.
} Update;

typedef struct {
    Values values;
    Job *job;
    Activation *frame;
    const RegisterWord *kept; // What the frame's waiting threads still need; NULL for nothing.
    uint64_t steps, trips, flags_used;
    uint64_t last_report;           // The steps at its last look at the clock.
    uint64_t position, block_start; // The running block, and the steps before it.
    uint64_t barriers;              // Those that the running block has passed.
    uint32_t awaited;               // Its threads that have not returned early.
    bool has_synced_warps;          // It has run a __syncwarp.
    uint64_t chunk;                 // Where its present blocks start in the order.
    bool is_first;                  // It is the device's own thread.

    Activation *activations; // By routine.
    Run *runs;
    size_t run_count;
    struct Shared *shared;
    struct WarpOrder *warp_order; // NULL unless the job orders warps.
    struct Use {
        Target *target;
        uint64_t address, bytes, cells_written;
        uint64_t start, end; // All that it has touched lies between these offsets.
        Claim last_store;
        bool is_read, is_lazy;
    } uses[MOST_TARGETS];
    size_t use_count;
    struct Page *held_page;
    VECTOR(Update) updates; // Its atomics on global memory, until its turn.
    Part parts[MAX_BASES];

    Arena arena;
    jmp_buf escape;
} Worker;

static inline void use_extend(struct Use *use, uint64_t start, uint64_t end) {
    use->start = LESSER(use->start, start);
    use->end = GREATER(use->end, end);
}

// worker.c
void worker_release_page(Worker *worker);
_Noreturn void worker_stop(Worker *worker, Outcome outcome);
void worker_look_up(Worker *worker); // Call now and then. It stops if the job has.
void worker_await_turn(Worker *worker);

static inline void worker_require(Worker *worker, bool condition) {
    if (__builtin_expect(!condition, false)) {
        worker_stop(worker, GIVEN_UP);
    }
}

// A thread that looks at what an atomic has left unchanged may be waiting for another.
static inline void update_apply(Worker *worker, const Update *update, uint8_t *at) {
    uint64_t old = read_bytes(at, update->bytes);
    write_bytes(at, update->bytes, update->combine(old, update->operand, 0));
    if (update->found) {
        worker_require(worker, read_bytes(at, update->bytes) != old);
        *update->found = old;
    }
}

// Writes the running threads alone. It takes over the value, as does worker_set.
void worker_blend(Worker *worker, Value *old, Value fresh, bool is_wide);

__attribute__((always_inline)) static inline void worker_set(Worker *worker, Operand operand,
                                                             Value value, bool is_wide) {
    Value *old = &worker->frame->registers[operand];
    if (__builtin_expect(worker->kept && registers_hold(worker->kept, operand), false)) {
        worker_blend(worker, old, value_move(&value), is_wide);
        return;
    }
    value_release(&worker->values, old);
    *old = value_move(&value);
}

// crew.c
void crew_run(Job *job);

// run.c
void run_block(Worker *worker, uint64_t position);

// arithmetic.c
void arithmetic_run(Worker *worker, const Op *op, Kind kind);
void arithmetic_check_risk(Worker *worker, const Op *op);

// collectives.c
void collectives_run(Worker *worker, const Op *op);

// locals.c. Offsets count from the start of the frame.
Value locals_load(Worker *worker, Activation *frame, uint32_t offset, unsigned bytes);
void locals_store(Worker *worker, Activation *frame, uint32_t offset, unsigned bytes,
                  const Value *value);
void locals_copy(Worker *worker, Activation *to, FrameRange to_range, Activation *from,
                 FrameRange from_range);
void locals_access(Worker *worker, const Op *op, Activation *frame, uint32_t offset);
void locals_access_at(Worker *worker, const Op *op, const Value *address);

// access.c
void access_run(Worker *worker, const Op *op);
Value access_widen_shared(Worker *worker, const Value *address);

// textures.c
void textures_fetch(Worker *worker, const Op *op);

// shared.c. The two that check an access return the object's bytes.
void shared_start_block(Worker *worker);
void shared_end_interval(Worker *worker); // At a barrier, and at the end of a block.
uint64_t shared_size(Worker *worker, uint32_t index);
uint8_t *shared_check(Worker *worker, uint32_t index, const Reach *reach, Direction direction);

// global.c
struct Use *global_find(Worker *worker, uint64_t address, uint32_t bytes, Direction direction);
uint8_t *global_check(Worker *worker, struct Use *use, const Reach *reach, Direction direction);
void global_apply_updates(Worker *worker);

// parts.c
void parts_note(Worker *worker, const Op *op, uint64_t object, uint64_t bytes, const Reach *reach);
void parts_merge(Part *into, const Part *part);
bool parts_may_spill(const Part *parts);

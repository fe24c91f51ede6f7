#include "warpsim/lockstep/lockstep.h"

#include <stdlib.h>
#include <string.h>

#include "warpsim/core/exec/schedule.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/lockstep/interpreted.h"
#include "warpsim/lockstep/repeat.h"
#include "warpsim/lockstep/target.h"

#define OBSERVER_BIT(name) (1U << OBSERVER_##name)

// The observers that have nothing to say of a launch that gets through.
static const ObserverSet VOUCHED_FOR =
    OBSERVER_BIT(subscripts) | OBSERVER_BIT(barriers) | OBSERVER_BIT(membership) |
    OBSERVER_BIT(initialisation) | OBSERVER_BIT(races) | OBSERVER_BIT(undefined) |
    OBSERVER_BIT(escaped_locals) | OBSERVER_BIT(recursion) | OBSERVER_BIT(restricted) |
    OBSERVER_BIT(read_only) | OBSERVER_BIT(shared_layout) | OBSERVER_BIT(carving) |
    OBSERVER_BIT(file_variables) | OBSERVER_BIT(copy_tails);

enum { MOST_BLOCK_STEPS = 1 << 28, SHORT_BLOCK_STEPS = 1 << 18, MOST_INTERLEAVED_BLOCKS = 4 };

// What a thread finds with an atomic depends on how the threads take turns, and the interpreter
// mixes them far better. So such a kernel comes here only when that has long found nothing wrong.
enum { STEPS_BEFORE_ATOMIC_RESULTS = 1 << 27 };

// How one kernel has fared.
typedef struct {
    uint64_t misses; // The launches that have gone by since one got through.
    uint64_t interpreted_steps;
    bool may_repeat_interpreted;
} Record;

typedef struct Lockstep {
    Routines routines;
    Table records; // By kernel.
    Repeats repeats;
    Spares spares;
} Lockstep;

static bool is_suitable(Launch *launch) {
    const Machine *machine = launch->machine;
    const Settings *settings = &machine->settings;
    if (!settings->jobs || launch->mode == MODE_DRY_RUN || settings->samples ||
        (settings->gpu && launch->mode != MODE_CHECK) || launch->operation->geometry.cooperative ||
        SLOT(machine, escaped_locals) || machine->is_out_of_time) {
        return false;
    }
    launch->observers = observers_wanted(launch);
    // It takes two names to confuse, and a call through a pointer to any other gives up.
    ObserverSet idle =
        function_needs(launch->kernel).has_shared_aliases ? 0 : OBSERVER_BIT(shared_names);
    return !(launch->observers & ~VOUCHED_FOR & ~idle) &&
           (launch->mode != MODE_CHECK || races_can_defer(launch->machine));
}

// The interpreter counts the steps of all the blocks that it has resident towards the limit.
static uint64_t block_steps(const Launch *launch, uint64_t blocks) {
    uint64_t most = (uint64_t)machine_limits(launch->machine).blocks *
                    launch->machine->settings.multiprocessors;
    uint64_t of_few =
        LESSER(launch->step_limit / MOST_INTERLEAVED_BLOCKS, (uint64_t)SHORT_BLOCK_STEPS);
    return LESSER(GREATER(of_few, launch->step_limit / 2 / LESSER(blocks, most)),
                  (uint64_t)MOST_BLOCK_STEPS);
}

// Neighbouring blocks share what is in the CPU's caches, so the order is the grid's unless atomics
// can tell. The last block goes first, since that is where most mistakes show.
static void choose_order(Job *job) {
    Launch *launch = job->launch;
    launch->random.state =
        random_mix(launch->machine->settings.seed) + random_mix(launch->operation->number);
    bool is_seeded = job->kernel->has_atomics;
    job->first_position = is_seeded ? random_below(&launch->random, job->blocks) : job->blocks - 1;
    job->stride = is_seeded ? schedule_random_stride(&launch->random, job->blocks) : 1;
}

static void attempt(Job *job) {
    job->outcome = GOING_WELL;
    job->finished = job->turn = job->steps = 0;
    job->is_steered = false;
    job->shared_cell_bits = job->wanted_shared_cell_bits;
    job->orders_warps = job->wants_warps_ordered;
    memset(job->parts, 0, sizeof job->parts);
    for (Target *target = job->targets; target < job->targets + job->target_count; target++) {
        target_start(target, job);
    }
    crew_run(job);
    if (!job->outcome && parts_may_spill(job->parts)) {
        job->outcome = GIVEN_UP;
    }
}

// If it is run again, its atomics may give other results, and lead it to any part of the object.
static DeferredUse use_to_defer(const Job *job, const Target *target) {
    DeferredUse use = target_use(target);
    if (job->is_steered && job->shows_order && job->may_use_atomic_results && use.reads) {
        use.start = 0;
        use.end = use.object->bytes;
    }
    return use;
}

static bool can_defer(const Job *job) {
    uint64_t bytes = 0;
    for (const Target *target = job->targets; target < job->targets + job->target_count; target++) {
        DeferredUse use = target_use(target), deferred = use_to_defer(job, target);
        bytes += job->is_steered && use.reads ? races_contents_bytes(&deferred) : 0;
        if (target_may_conflict(job->launch, &use)) {
            return false;
        }
    }
    return races_can_keep(job->launch->machine, bytes, job->steps);
}

static void commit(const Job *job) {
    DeferredUse uses[MOST_TARGETS];
    for (size_t i = 0; i < job->target_count; i++) {
        const Target *target = &job->targets[i];
        uses[i] = use_to_defer(job, target);
        if (job->is_steered && target->is_read) {
            uses[i].contents = races_copy_contents(&uses[i]);
            target_undo(target, uses[i].contents);
        }
        target_commit(target);
    }
    races_defer(job->launch, uses, job->target_count);
}

static void remember(Lockstep *lockstep, const Job *job) {
    // Each launch draws its own order of atomics. Where that can show, it has to be run.
    Summary summary = {job->launch, job->targets, .count = job->target_count,
                       .steps = job->shows_order ? 0 : job->steps, .is_steered = job->is_steered};
    for (size_t i = 0; i < summary.count; i++) {
        summary.uses[i] = target_use(&job->targets[i]);
    }
    repeat_remember(&lockstep->repeats, &summary);
}

static bool run_job(Lockstep *lockstep, Launch *launch, const Record *record) {
    Job job = {.launch = launch,
               .routines = &lockstep->routines,
               .spares = &lockstep->spares,
               .kernel = routine_of(&lockstep->routines, launch->machine, launch->kernel),
               .bases = launch->mode == MODE_CHECK ? bases_of(launch->kernel) : NULL,
               .blocks = extent_size(launch->operation->geometry.grid),
               .may_use_atomic_results = record->interpreted_steps >= STEPS_BEFORE_ATOMIC_RESULTS,
               .has_one_worker = launch->machine->settings.jobs == 1,
               .wanted_shared_cell_bits = 2,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .turn_passed = PTHREAD_COND_INITIALIZER};
    job.block_steps = block_steps(launch, job.blocks);
    choose_order(&job);
    do {
        attempt(&job);
        if (!job.outcome && launch->mode == MODE_CHECK && !can_defer(&job)) {
            job.outcome = GIVEN_UP;
        }
        if (!job.outcome && launch->mode == MODE_CHECK) {
            commit(&job);
        }
        for (Target *target = job.targets; target < job.targets + job.target_count; target++) {
            if (target->is_written) {
                object_note_change(target->object);
            }
        }
        if (!job.outcome) {
            remember(lockstep, &job);
        }
        for (Target *target = job.targets; target < job.targets + job.target_count; target++) {
            if (job.outcome) {
                target_undo(target, target->object->data);
            }
            target_finish(target, job.spares);
        }
    } while (job.outcome == MUST_START_AGAIN);
    launch->steps = job.outcome ? 0 : job.steps;
    return !job.outcome;
}

static Record *record_of(const Launch *launch) {
    Machine *machine = launch->machine;
    machine->lockstep = machine->lockstep ? machine->lockstep : NEW(Lockstep);
    Record *record = table_get(&machine->lockstep->records, NULL, (uintptr_t)launch->kernel);
    if (!record) {
        record = arena_take(&machine->words, 1, sizeof *record);
        table_put(&machine->lockstep->records, NULL, (uintptr_t)launch->kernel, record);
    }
    return record;
}

void lockstep_note_interpreted(const Launch *launch) {
    Record *record = record_of(launch);
    bool was_short = record->interpreted_steps < STEPS_BEFORE_ATOMIC_RESULTS;
    record->interpreted_steps += launch->steps;
    if (was_short && record->interpreted_steps >= STEPS_BEFORE_ATOMIC_RESULTS) {
        record->misses = 0;
    }
    Summary summary;
    if (launch->machine->settings.jobs && interpreted_summarise(launch, &summary)) {
        record->may_repeat_interpreted = true;
        repeat_remember(&launch->machine->lockstep->repeats, &summary);
    }
}

bool lockstep_run(Launch *launch) {
    Machine *machine = launch->machine;
    if (!is_suitable(launch)) {
        return false;
    }
    Record *record = record_of(launch);
    Lockstep *lockstep = machine->lockstep;
    // A kernel that keeps being given up is tried less and less often.
    bool is_due = !(record->misses & (record->misses - 1));
    bool has_run =
        (is_due || record->may_repeat_interpreted) && repeat_skip(&lockstep->repeats, launch);
    if (!has_run && is_due) {
        has_run = launch->operation->ran_in_lockstep = run_job(lockstep, launch, record);
    }
    record->misses = has_run ? 0 : record->misses + 1;
    machine->steps += launch->steps;
    return has_run;
}

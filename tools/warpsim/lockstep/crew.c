// Shares a launch's blocks among threads. The device's own thread starts alone, and calls the
// others only once the first blocks have shown that it is worth it. The job's order of blocks is
// cut into stripes. Each thread takes a few blocks at a time from its own, and then from the
// others'. That keeps the threads on pages of their own. Atomics on global memory take effect in
// the job's order, whoever ran the block, so a kernel that has them gets one stripe.
#include <stdlib.h>

#include "warpsim/core/machine/platform.h"
#include "warpsim/lockstep/worker.h"

enum { STEPS_WORTH_SHARING = 1 << 20, CHUNK_STEPS = 1 << 18, CHUNKS_PER_WORKER = 64 };
enum { WORKER_STACK_BYTES = 8 << 20 };

typedef struct {
    _Atomic uint64_t next;
    uint64_t end;
} Stripe;

typedef struct {
    Stripe *at;
    uint64_t count;
} Stripes;

typedef struct {
    Worker worker;
    Stripes stripes;
    uint64_t stripe, stripes_finished;
    pthread_t thread;
    uint64_t blocks_run;
} Member;

typedef VECTOR(Member *) Crew;

static void pass_turn(Worker *worker, uint64_t next) {
    Job *job = worker->job;
    global_apply_updates(worker);
    pthread_mutex_lock(&job->lock);
    job->turn = next;
    pthread_cond_broadcast(&job->turn_passed);
    pthread_mutex_unlock(&job->lock);
}

static uint64_t block_cost(const Member *member) {
    return member->worker.steps / GREATER(member->blocks_run, 1U) + 1;
}

static Stripes cut_stripes(const Job *job) {
    uint64_t threads = LESSER(job->blocks, job->launch->machine->settings.jobs);
    Stripes stripes = {.count = job->kernel->has_atomics ? 1 : threads};
    stripes.at = alloc_zeroed(stripes.count, sizeof *stripes.at);
    uint64_t width = job->blocks / stripes.count;
    for (uint64_t i = 0; i < stripes.count; i++) {
        stripes.at[i].next = i * width;
        stripes.at[i].end = i + 1 < stripes.count ? (i + 1) * width : job->blocks;
    }
    return stripes;
}

// Sets the worker's chunk, and returns its end, or 0 if no block is left.
static uint64_t take_chunk(Member *member, uint64_t count) {
    for (; member->stripes_finished < member->stripes.count; member->stripes_finished++) {
        uint64_t number = (member->stripe + member->stripes_finished) % member->stripes.count;
        Stripe *stripe = &member->stripes.at[number];
        member->worker.chunk = (stripe->next += count) - count;
        if (member->worker.chunk < stripe->end) {
            return LESSER(member->worker.chunk + count, stripe->end);
        }
    }
    return 0;
}

// False if no block was left.
static bool run_chunk(Member *member) {
    Worker *worker = &member->worker;
    Job *job = worker->job;
    uint64_t share = job->blocks / CHUNKS_PER_WORKER / job->launch->machine->settings.jobs;
    uint64_t count = member->blocks_run ? LESSER(CHUNK_STEPS / block_cost(member), share) + 1 : 1;
    uint64_t end = take_chunk(member, count);
    if (!end) {
        return false;
    }
    for (uint64_t rank = worker->chunk; rank < end; rank++) {
        run_block(worker, (job->first_position + rank * job->stride) % job->blocks);
    }
    member->blocks_run += end - worker->chunk;
    job->finished += end - worker->chunk;
    if (job->kernel->has_atomics) {
        pass_turn(worker, end);
    }
    worker_look_up(worker);
    return true;
}

static Member *new_member(Job *job, Stripes stripes, uint64_t stripe) {
    Member *member = NEW(Member);
    member->stripes = stripes;
    member->stripe = stripe;
    Worker *worker = &member->worker;
    worker->job = job;
    values_start(&worker->values, job->launch->operation->geometry.block, &worker->arena);
    worker->activations = arena_take(&worker->arena, job->routines->all.count, sizeof(Activation));
    worker->runs = arena_take(&worker->arena, worker->values.masks.threads, sizeof(Run));
    return member;
}

static void *help(void *argument) {
    Member *member = argument;
    if (!setjmp(member->worker.escape)) {
        while (run_chunk(member)) {
        }
    }
    return NULL;
}

// If the system refuses a thread, the others do its share.
static void call_helpers(Job *job, Crew *crew, uint64_t count) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    while (crew->count < count) {
        Member *member = new_member(job, crew->at[0]->stripes, crew->count);
        if (pthread_create(&member->thread, &attributes, help, member) != 0) {
            arena_free(&member->worker.arena);
            free(member);
            break;
        }
        VECTOR_PUSH(*crew, member);
    }
    pthread_attr_destroy(&attributes);
}

static void lead(Job *job, Crew *crew) {
    Member *first = crew->at[0];
    if (setjmp(first->worker.escape)) {
        return;
    }
    for (bool is_alone = true; run_chunk(first);) {
        uint64_t left = job->blocks - first->blocks_run;
        uint64_t worth = LESSER(left * block_cost(first) / STEPS_WORTH_SHARING * 2, left);
        if (is_alone && worth > 1) {
            is_alone = false;
            call_helpers(job, crew, LESSER(worth, job->launch->machine->settings.jobs));
        }
    }
}

static void dismiss(Job *job, Member *member) {
    Worker *worker = &member->worker;
    job->steps += worker->steps;
    job->is_steered |= worker->flags_used & IS_LOADED;
    for (const struct Use *use = worker->uses; use < worker->uses + worker->use_count; use++) {
        use->target->is_read |= use->is_read;
        use->target->cells_written += use->cells_written;
        use->target->start = LESSER(use->target->start, use->start);
        use->target->end = GREATER(use->target->end, use->end);
    }
    for (unsigned i = 0; i < MAX_BASES; i++) {
        parts_merge(&job->parts[i], &worker->parts[i]);
    }
    free(worker->updates.at);
    arena_free(&worker->arena);
    free(member);
}

void crew_run(Job *job) {
    Crew crew = {0};
    Stripes stripes = cut_stripes(job);
    VECTOR_PUSH(crew, new_member(job, stripes, 0));
    crew.at[0]->worker.is_first = true;
    lead(job, &crew);
    for (size_t i = 1; i < crew.count; i++) {
        pthread_join(crew.at[i]->thread, NULL);
    }
    VECTOR_EACH (member, crew) {
        dismiss(job, *member);
    }
    free(crew.at);
    free(stripes.at);
    platform_end_progress();
}

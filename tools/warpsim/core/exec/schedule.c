// How blocks are scheduled. They start in a seeded order: a random first one, then a stride that
// shares no factor with their number. In each round every resident block has a turn, in which each
// of its warps runs until it waits, finishes or yields. One block is resident at a time, or a few
// if the kernel communicates, or all if the launch is cooperative.
//
// After each round, `supervise` looks for progress. While warps only poll, or no thread finishes,
// it admits more blocks, up to what the GPU could hold. If that does not help, nor does starting
// them in rising order, the launch hangs.
//
// A timed launch starts its blocks in order, and a sampled one those that sampling.c chooses.
// Clusters start in order too, each as a whole, and their blocks stay until all have finished.
#include "warpsim/core/exec/schedule.h"

#include "warpsim/core/exec/barrier.h"
#include "warpsim/core/exec/block_order.h"
#include "warpsim/core/exec/cluster.h"
#include "warpsim/core/exec/long_runs.h"
#include "warpsim/core/exec/named_barrier.h"
#include "warpsim/core/exec/nested.h"
#include "warpsim/core/exec/paths.h"
#include "warpsim/core/exec/polling.h"
#include "warpsim/core/exec/sampling.h"
#include "warpsim/core/exec/stalls.h"
#include "warpsim/core/exec/warp.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/platform.h"
#include "warpsim/core/machine/report.h"

// Few blocks run at once, which is fast, until they turn out to be waiting for others.
enum { INTERLEAVED_BLOCKS = 4, ADMISSION_STEPS = 1 << 20, MAX_IDLE_POLLS = 300000 };

// After a fault the launch runs on a little, because its cause may show only in another thread.
enum { STEPS_AFTER_FAULT = 1 << 22 };

enum { SHORT_RUN_STEPS = 1 << 22, LONG_RUN_STEPS = 400000000 };

typedef struct {
    Launch *launch;
    VECTOR(Block *) blocks; // The first `resident` are running; the rest are spare.
    size_t resident, wanted, capacity;
    uint64_t total, started, next_position, stride;
    uint64_t steps_at_admission, steps_at_fault, idle_rounds;
    RisingOrder rising;
    LongRun long_run;
    bool has_noted_length;
} Schedule;

// A short launch finishes, and leaves the blame to the host code that keeps launching it.
static bool is_out_of_time(const Launch *launch) {
    return launch->machine->is_out_of_time && launch->steps > SHORT_RUN_STEPS;
}

static Block *new_block(Launch *launch) {
    uint32_t warps = launch->operation->warps_per_block;
    uint64_t threads = extent_size(launch->operation->geometry.block);
    Block *block = NEW(Block);
    block->warps = alloc_zeroed(warps, sizeof *block->warps);
    for (uint32_t i = 0; i < warps; i++) {
        uint64_t lanes = LESSER(threads - (uint64_t)i * WARP_SIZE, (uint64_t)WARP_SIZE);
        block->warps[i] = (Warp){
            .launch = launch, .block = block, .index = i, .present = (LaneMask)(BIT(lanes) - 1)};
    }
    return block;
}

static void free_block(Launch *launch, Block *block) {
    emit_block_free(launch, block);
    for (Warp *warp = block->warps; warp < block->warps + launch->operation->warps_per_block;
         warp++) {
        paths_free(warp);
    }
    VECTOR_EACH (object, block->shared) {
        if (*object) {
            object_drop_contents(*object);
            free(*object);
        }
    }
    free(block->shared.at);
    free(block->warps);
    free(block);
}

static bool is_within_cluster(const Schedule *schedule) {
    return launch_has_clusters(schedule->launch) &&
           schedule->started % extent_size(schedule->launch->operation->geometry.cluster);
}

static void admit(Schedule *schedule) {
    Launch *launch = schedule->launch;
    const Operation *operation = launch->operation;
    Standing standing = {schedule->next_position, 1, false};
    if (launch->is_sampled && !sampling_next(launch, &schedule->next_position, &standing)) {
        schedule->total = schedule->started;
        return;
    }
    if (schedule->resident == schedule->blocks.count) {
        VECTOR_PUSH(schedule->blocks, new_block(launch));
    }
    if (schedule->rising.has_started) {
        schedule->next_position = rising_order_take(&schedule->rising);
    }
    Block *block = schedule->blocks.at[schedule->resident++];
    uint64_t position = launch_has_clusters(launch)
                            ? cluster_block_position(&operation->geometry, schedule->started)
                            : schedule->next_position;
    *block = (Block){.position = position,
                     .standing = standing,
                     .first_serial =
                         operation->first_serial + (uint32_t)position * operation->warps_per_block,
                     .warps = block->warps,
                     .live_threads = (uint32_t)extent_size(operation->geometry.block),
                     .shared = block->shared,
                     .slots = block->slots};
    if (launch_has_clusters(launch)) {
        cluster_admit(launch, block,
                      is_within_cluster(schedule) ? schedule->blocks.at[schedule->resident - 2]
                                                  : NULL);
    }
    schedule->next_position = (schedule->next_position + schedule->stride) % schedule->total;
    schedule->started++;

    for (Warp *warp = block->warps; warp < block->warps + operation->warps_per_block; warp++) {
        warp->serial = block->first_serial + warp->index;
        warp->notes = (WarpNotes){0};
        warp->weight = 1;
    }
    emit_block_start(launch, block);
    FOR_EACH_WARP(warp, launch, block) {
        paths_start(warp);
    }
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    return b ? greatest_common_divisor(b, a % b) : a;
}

uint64_t schedule_random_stride(Random *random, uint64_t count) {
    uint64_t stride = 1 + random_below(random, count);
    while (greatest_common_divisor(stride, count) != 1) {
        stride++;
    }
    return stride;
}

static void run_block(Launch *launch, Block *block) {
    uint32_t warps = launch->operation->warps_per_block;
    uint64_t draw = random_next(&launch->random);
    for (uint32_t i = 0; i < warps && !block->at_grid_barrier; i++) {
        warp_run(&block->warps[((draw >> 1) % warps + (draw & 1 ? i : warps - i)) % warps]);
    }
    for (bool is_any_paused = launch->is_timed; is_any_paused && !launch->stopped;) {
        is_any_paused = false;
        FOR_EACH_WARP(warp, launch, block) {
            if (warp->is_paused) {
                warp_run(warp);
                is_any_paused |= warp->is_paused;
            }
        }
    }
    if (block->live_threads && block->waiting_threads == block->live_threads &&
        !block->at_grid_barrier && !launch->stopped) {
        barrier_complete(launch, block);
    }
    if (block->uses_named_barriers && !launch->stopped) {
        named_barrier_check_progress(launch, block);
    }
}

static void run_round(Schedule *schedule) {
    Launch *launch = schedule->launch;
    Block **blocks = schedule->blocks.at;
    size_t at_grid_barrier = 0;
    for (size_t left = schedule->resident; left > 0 && !launch->stopped; left--) {
        size_t pick = random_below(&launch->random, left);
        Block *block = blocks[pick];
        blocks[pick] = blocks[left - 1];
        blocks[left - 1] = block;
        run_block(launch, block);
        at_grid_barrier += block->at_grid_barrier;
        if (!(block->cluster ? block->cluster->live_threads : block->live_threads)) {
            emit_block_end(launch, block);
            blocks[left - 1] = blocks[--schedule->resident];
            blocks[schedule->resident] = block;
        }
        // A round of many blocks can be long, and the limit should not depend on how many.
        if (launch->steps - launch->steps_at_last_exit > launch->step_limit ||
            is_out_of_time(launch)) {
            return;
        }
    }
    if (at_grid_barrier && at_grid_barrier == schedule->resident) {
        emit_grid_barrier(launch, blocks, schedule->resident);
        for (size_t i = 0; i < schedule->resident; i++) {
            barrier_release(launch, blocks[i]);
        }
    }
}

static void report_hang(const Schedule *schedule, bool is_waiting) {
    Launch *launch = schedule->launch;
    if (launch_lacks_work(launch) ||
        schedule->total < extent_size(launch->operation->geometry.grid)) {
        sampling_give_up(launch, "it waits for work that was left out");
        return;
    }
    const RisingOrder *rising = &schedule->rising;
    // Blocks that were started beyond the GPU's room, to no avail, would not have been.
    bool was_in_vain = rising->has_started && launch->steps_at_last_exit <= rising->steps;
    stall_report_hang(launch, is_waiting, was_in_vain ? rising->started : schedule->started);
}

static bool is_block_overdue(const Schedule *schedule) {
    return rising_order_is_overdue(&schedule->rising, schedule->blocks.at, schedule->resident);
}

// Warps have polled for long, nothing has changed, and no more blocks fit.
static void resolve_wait(Schedule *schedule) {
    Launch *launch = schedule->launch;
    if (!launch->has_moving_poller && !schedule->rising.has_started &&
        !launch_has_clusters(launch) && rising_order_is_allowed(launch)) {
        rising_order_begin(&schedule->rising, launch, schedule->started, schedule->next_position,
                           schedule->stride);
    }
    if (launch->has_moving_poller || is_block_overdue(schedule)) {
        launch->idle_polls = 0;
    } else {
        report_hang(schedule, true);
    }
}

static void watch_budget(Schedule *schedule, uint64_t stalled_before, bool is_waiting) {
    Launch *launch = schedule->launch;
    uint64_t stalled = launch->steps - launch->steps_at_last_exit;
    uint64_t half = LESSER(launch->step_limit, (uint64_t)LONG_RUN_STEPS) / 2;
    if (is_out_of_time(launch) && launch->machine->is_interrupted) {
        stall_note_interruption(launch, schedule->resident ? schedule->blocks.at[0] : NULL);
    } else if (stalled > launch->step_limit || is_out_of_time(launch)) {
        if (is_waiting && !launch->has_moving_poller) {
            resolve_wait(schedule);
            launch->steps_at_last_exit =
                launch->stopped ? launch->steps_at_last_exit : launch->steps;
        } else {
            stall_report_budget(launch);
        }
    } else if (stalled_before < half && stalled >= half) {
        launch->hang_site.instruction = NULL; // Loops that ended in the first half are innocent.
    } else if (stalled > LONG_RUN_STEPS && !schedule->has_noted_length) {
        schedule->has_noted_length = true;
        stall_note_long_run(launch);
    }
}

static void supervise(Schedule *schedule, uint64_t stalled_before) {
    Launch *launch = schedule->launch;
    uint64_t stalled = launch->steps - launch->steps_at_last_exit;
    bool can_admit = schedule->wanted < schedule->capacity && schedule->started < schedule->total;
    schedule->idle_rounds = launch->progressed ? 0 : schedule->idle_rounds + 1;
    bool is_waiting = launch->idle_polls && schedule->idle_rounds > 2 * MAX_BACKOFF_TURNS;
    launch->is_idle = is_waiting;
    if (can_admit && (is_waiting || LESSER(stalled, launch->steps - schedule->steps_at_admission) >
                                        ADMISSION_STEPS)) {
        schedule->wanted = LESSER(schedule->wanted + 1 + schedule->wanted / 4, schedule->capacity);
        schedule->idle_rounds = 0;
        schedule->steps_at_admission = launch->steps;
        launch->idle_polls = 0;
    }
    if (launch->is_livelocked) {
        report_hang(schedule, false);
        return;
    }
    if (launch->idle_polls > MAX_IDLE_POLLS && !can_admit) {
        resolve_wait(schedule);
    }
    if (!launch->stopped) {
        watch_budget(schedule, stalled_before, is_waiting && !can_admit);
    }
    // Pollers need some trips in which to repeat themselves, so only the later ones count.
    launch->has_moving_poller &=
        launch->idle_polls > MAX_IDLE_POLLS / 2 ||
        launch->steps - launch->steps_at_last_exit > launch->step_limit / 8 * 7;
    schedule->steps_at_fault = launch->fault ? schedule->steps_at_fault : launch->steps;
    launch->stopped |= launch->steps - schedule->steps_at_fault > STEPS_AFTER_FAULT;
    launch->progressed = false;
}

static Lanes *thread_indices(const Operation *operation) {
    Lanes *indices = alloc_aligned(3 * (size_t)operation->warps_per_block, sizeof *indices);
    for (uint64_t thread = 0; thread < extent_size(operation->geometry.block); thread++) {
        for (unsigned axis = 0; axis < 3; axis++) {
            indices[thread / WARP_SIZE * 3 + axis].lane[thread % WARP_SIZE] =
                extent_coordinate(operation->geometry.block, thread, axis);
        }
    }
    return indices;
}

static Schedule plan(Launch *launch) {
    const Geometry *geometry = &launch->operation->geometry;
    Needs needs = function_needs(launch->kernel);
    uint32_t occupancy =
        gpu_occupancy(machine_limits(launch->machine), extent_size(geometry->block),
                      needs.shared_bytes + geometry->dynamic_shared_bytes, 0)
            .blocks;
    Schedule schedule = {.launch = launch, .total = extent_size(geometry->grid)};
    schedule.capacity = (size_t)GREATER(occupancy, 1U) * launch->machine->settings.multiprocessors;
    schedule.wanted = geometry->cooperative ? schedule.total
                      : needs.communicates  ? LESSER(schedule.capacity, (size_t)INTERLEAVED_BLOCKS)
                                            : 1;
    schedule.next_position = random_below(&launch->random, schedule.total);
    schedule.stride = schedule_random_stride(&launch->random, schedule.total);
    if (launch->is_timed) {
        schedule.next_position = 0;
        schedule.stride = 1;
    }
    if (launch->is_sampled) {
        sampling_start(launch, schedule.capacity);
        // The first block runs alone, to show what one costs.
        schedule.wanted = geometry->cooperative ? schedule.total : 1;
        if (launch_beyond_model(launch)) {
            sampling_give_up(launch, launch_beyond_model(launch));
        }
    }
    return schedule;
}

static void run_once(Launch *launch) {
    Machine *machine = launch->machine;
    launch->random.state =
        random_mix(machine->settings.seed) + random_mix(launch->operation->number);
    if (!launch->view.clock) {
        launch->view = timeline_view_from(&machine->timeline, launch->operation);
    }
    launch->thread_indices = thread_indices(launch->operation);
    launch->is_timed =
        machine->settings.gpu && launch->mode != MODE_CHECK && !launch->is_unobserved;
    launch->is_sampled = machine->settings.samples && !launch->is_unobserved;
    launch->observers = launch->is_unobserved ? launch->observers : observers_wanted(launch);
    emit_launch_start(launch);
    Schedule schedule = plan(launch);
    while (!launch->stopped && (schedule.resident || schedule.started < schedule.total)) {
        while ((schedule.resident < schedule.wanted || is_block_overdue(&schedule) ||
                is_within_cluster(&schedule)) &&
               schedule.started < schedule.total) {
            admit(&schedule);
        }
        uint64_t stalled = launch->steps - launch->steps_at_last_exit;
        run_round(&schedule);
        supervise(&schedule, stalled);
        long_run_attend(&schedule.long_run, launch, schedule.started - schedule.resident);
        if (launch->is_sampled) {
            sampling_supervise(launch);
        }
    }
    if (schedule.rising.has_started && !launch->stopped) {
        stall_warn_of_block_order(launch, schedule.rising.waiter);
    }
    platform_end_progress();
    free(schedule.rising.has_started);
    VECTOR_EACH (block, schedule.blocks) {
        free_block(launch, *block);
    }
    emit_launch_end(launch);
    if (launch->sample.failure) {
        emit_sample_drop(launch);
    }
    machine->is_incomplete |= launch->sample.is_partial;
    if (launch->mode == MODE_DRY_RUN) {
        memory_restore(&machine->memory);
        VECTOR_EACH (object, launch->heap) {
            memory_release(&machine->memory, *object);
        }
    } else {
        machine->steps += launch->steps;
    }
    free(schedule.blocks.at);
    free(launch->thread_indices);
    free(launch->heap.at);
    free(launch->factors);

    nested_finish(launch);
    arena_free(&launch->arena);
}

void schedule_run(Launch *launch) {
    const Launch unstarted = *launch;
    launch->machine->memory.interpreted_launches += launch->mode != MODE_DRY_RUN;
    run_once(launch);
    while (launch->sample.wants_retry) {
        uint64_t dearest = launch->sample.dearest_block;
        *launch = unstarted;
        launch->sample = (Sampling){.expected_block = dearest, .is_partial = true};
        run_once(launch);
    }
}

#include "warpsim/observers/counters.h"

#include "warpsim/core/machine/coalescing.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/program/map_copies.h"

const char *const COUNTER_NAMES[COUNTER_COUNT] = {
#define COUNTER(symbol, name) name,
#include "warpsim/observers/counters.def"
#undef COUNTER
};

typedef struct {
    Counters *total;
    Profile *profile;
    const Counters *earlier; // Of a sampled launch: the profile as it was before.
    size_t earlier_count;
} LaunchCounts;

typedef struct {
    uint64_t global_bytes[WARP_SIZE];
    uint32_t last_copy_group[WARP_SIZE];
    LaneMask copying; // The lanes that have not yet waited for their last cp.async.
    // The group before the last that has a copy, and the lanes that have not waited for that
    // either.
    uint32_t earlier_copy_group[WARP_SIZE];
    LaneMask copying_two_groups;
    LaneMask stored;
    uint32_t batches_with_products; // Up to the last that has a wgmma, so not empty ones after it.
} WarpCounts;

static LaunchCounts *launch_counts(const Launch *launch) {
    return SLOT(launch, counters);
}

static WarpCounts *warp_counts(const Warp *warp) {
    return SLOT(warp, counters);
}

static inline void add(const Warp *warp, const Instruction *instruction, Counter counter,
                       uint64_t amount) {
    const LaunchCounts *counts = launch_counts(warp->launch);
    amount *= warp->weight;
    counts->total->of[counter] += amount;
    counts->profile->by_instruction.at[instruction->id].of[counter] += amount;
}

const Profiles *counters_profiles(const Machine *machine) {
    static const Profiles NONE;
    return SLOT(machine, counters) ? SLOT(machine, counters) : &NONE;
}

bool counters_wants(const Launch *launch) {
    return launch->mode != MODE_CHECK && launch->machine->settings.counts;
}

void counters_on_launch_start(Launch *launch) {
    Profiles *profiles = slot_ensure(&SLOT(launch->machine, counters), sizeof *profiles);
    LaunchCounts *counts = slot_reset(launch, &SLOT(launch, counters), sizeof *counts);
    counts->total = SLOT(launch->operation, counters) = NEW(Counters);
    VECTOR_EACH (profile, *profiles) {
        counts->profile = (*profile)->kernel == launch->kernel ? *profile : counts->profile;
    }
    if (!counts->profile) {
        counts->profile = NEW(Profile);
        counts->profile->kernel = launch->kernel;
        VECTOR_PUSH(*profiles, counts->profile);
    }
    if (launch->is_sampled) {
        counts->earlier_count = counts->profile->by_instruction.count;
        counts->earlier = arena_copy(&launch->arena, counts->profile->by_instruction.at,
                                     counts->earlier_count, sizeof(Counters));
    }
}

static void scale(Counters *counters, const Counters *earlier, double factor) {
    for (Counter counter = 0; counter < COUNTER_BUSIEST_THREAD_BYTES; counter++) {
        uint64_t before = earlier ? earlier->of[counter] : 0;
        counters->of[counter] =
            before + (uint64_t)((double)(counters->of[counter] - before) * factor + 0.5);
    }
}

// A sample's counts stand for the whole grid.
void counters_on_launch_end(Launch *launch) {
    const LaunchCounts *counts = launch_counts(launch);
    const Sampling *sample = &launch->sample;
    if (sample->is_partial && (sample->failure || !sample->has_all_work)) {
        double blocks = (double)extent_size(launch->operation->geometry.grid);
        double factor = sample->failure ? 0 : blocks / (double)sample->blocks_run;
        scale(counts->total, NULL, factor);
        for (size_t id = 0; id < counts->profile->by_instruction.count; id++) {
            scale(&counts->profile->by_instruction.at[id],
                  id < counts->earlier_count ? &counts->earlier[id] : NULL, factor);
        }
    }
}

void counters_on_sample_drop(Launch *launch) {
    slot_drop(&SLOT(launch->operation, counters));
}

void counters_on_block_start(Launch *launch, Block *block) {
    FOR_EACH_WARP(warp, launch, block) {
        slot_reset(launch, &SLOT(warp, counters), sizeof(WarpCounts));
    }
}

// The function may just have been decoded, and its instructions need counters.
void counters_on_frame_open(Warp *warp, Frame *frame) {
    (void)frame;
    Profile *profile = launch_counts(warp->launch)->profile;
    while (profile->by_instruction.count < warp->launch->program->instructions.count) {
        VECTOR_PUSH(profile->by_instruction, {{0}});
    }
}

void counters_on_branch(Warp *warp, const Instruction *instruction, LaneMask lanes,
                        LaneMask taken) {
    if (instruction->opcode == OP_BRANCH && taken && taken != lanes) {
        add(warp, instruction, COUNTER_DIVERGENT_BRANCHES, 1);
    }
}

// An access through a pointer has been counted with its request.
void counters_on_local_access(Warp *warp, const Instruction *instruction,
                              const LocalAccess *access) {
    if (!access->object && instruction->space == SPACE_LOCAL &&
        !map_copies_hold(access->frame->function, access->offset)) {
        add(warp, instruction, COUNTER_LOCAL_REQUESTS, 1);
    }
}

void counters_on_copy_issue(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    WarpCounts *counts = warp_counts(warp);
    FOR_EACH_LANE (lane, lanes) {
        if (counts->last_copy_group[lane] != warp->notes.copy_groups[lane]) {
            counts->earlier_copy_group[lane] = counts->last_copy_group[lane];
            counts->copying_two_groups |= counts->copying & lane_bit(lane);
            counts->last_copy_group[lane] = warp->notes.copy_groups[lane];
        }
    }
    counts->copying |= lanes;
    add(warp, instruction, COUNTER_ASYNC_COPY_BYTES,
        (uint64_t)instruction->type.bytes * instruction->width * lane_count(lanes));
}

void counters_on_copy_wait(Warp *warp, LaneMask lanes, uint32_t pending) {
    WarpCounts *counts = warp_counts(warp);
    FOR_EACH_LANE (lane, lanes) {
        if (counts->last_copy_group[lane] + pending < warp->notes.copy_groups[lane]) {
            counts->copying &= ~lane_bit(lane);
        }
        if (counts->earlier_copy_group[lane] + pending < warp->notes.copy_groups[lane]) {
            counts->copying_two_groups &= ~lane_bit(lane);
        }
    }
}

VECTORISED void counters_on_instruction(Warp *warp, const Instruction *instruction,
                                        LaneMask lanes) {
    Opcode opcode = instruction->opcode;
    add(warp, instruction, COUNTER_INSTRUCTIONS, 1);
    add(warp, instruction, COUNTER_ACTIVE_LANES, lane_count(lanes));
    if (opcode == OP_ALU) {
        add(warp, instruction, COUNTER_FLOPS, (uint64_t)instruction->alu.flops * lane_count(lanes));
        add(warp, instruction, COUNTER_ASYNC_OVERLAPPED_FLOPS,
            (uint64_t)instruction->alu.flops * lane_count(lanes & warp_counts(warp)->copying));
        if (warp->notes.finished_batches < warp_counts(warp)->batches_with_products) {
            add(warp, instruction, COUNTER_WARPGROUP_OVERLAPPED_FLOPS,
                (uint64_t)instruction->alu.flops * lane_count(lanes));
        }
        add(warp, instruction, COUNTER_MATH_LIBRARY_CALLS,
            instruction->alu.is_library ? lane_count(lanes) : 0);
    } else if (opcode == OP_BARRIER || opcode == OP_NAMED_BARRIER) {
        add(warp, instruction, COUNTER_BARRIERS, 1);
    } else if (opcode == OP_COLLECTIVE && instruction->mode != SYNC_WARP) {
        bool votes = instruction->mode >= VOTE_ALL && instruction->mode <= MATCH_ALL;
        add(warp, instruction, votes ? COUNTER_VOTES : COUNTER_SHUFFLES, 1);
    } else if (opcode == OP_BRANCH && instruction->guard) {
        add(warp, instruction, COUNTER_BRANCHES, 1);
    }
}

void counters_on_multiply(Warp *warp, const Instruction *instruction) {
    uint64_t products = (uint64_t)TENSOR_ROWS * TENSOR_COLUMNS * instruction->tensor.depth;
    add(warp, instruction, COUNTER_TENSOR_INSTRUCTIONS, 1);
    add(warp, instruction, COUNTER_TENSOR_MULTIPLY_ADDS, products);
    add(warp, instruction, COUNTER_ASYNC_OVERLAPPED_MULTIPLY_ADDS,
        warp_counts(warp)->copying ? products : 0);
    add(warp, instruction, COUNTER_ASYNC_PIPELINED_MULTIPLY_ADDS,
        warp_counts(warp)->copying_two_groups ? products : 0);
}

void counters_on_product_start(Warp *warp, const Instruction *instruction) {
    uint64_t products = TENSOR_ROWS * instruction->offset * instruction->tensor.depth;
    add(warp, instruction, COUNTER_TENSOR_INSTRUCTIONS, 1);
    add(warp, instruction, COUNTER_TENSOR_MULTIPLY_ADDS, products);
    add(warp, instruction, COUNTER_WARPGROUP_MULTIPLY_ADDS, products);
    warp_counts(warp)->batches_with_products = warp->notes.batches + 1;
}

// A multicast reads global memory once, however many blocks receive it.
void counters_on_bulk_copy(Warp *warp, const BulkCopy *copy) {
    const Instruction *instruction = copy->instruction;
    uint64_t bytes = 0;
    VECTOR_EACH (move, copy->moves) {
        bytes += move->from == NO_SOURCE ? 0 : move->bytes;
    }
    if (copy->is_repeat) {
        add(warp, instruction, COUNTER_MULTICAST_BYTES, bytes);
    } else if (instruction->mode != BULK_PASSES) {
        add(warp, instruction,
            instruction->mode == BULK_LOADS ? COUNTER_BULK_LOAD_BYTES : COUNTER_BULK_STORE_BYTES,
            bytes);
    }
}

static void count_global(Warp *warp, const Instruction *instruction, LaneMask lanes,
                         const uint64_t *addresses, bool writes) {
    unsigned bytes = (unsigned)instruction->type.bytes * instruction->width;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++) {
        warp_counts(warp)->global_bytes[lane] +=
            bytes * warp->weight & (0 - ((uint64_t)lanes >> lane & 1));
    }
    warp_counts(warp)->stored |= writes ? lanes : 0;
    if (instruction->opcode == OP_ATOMIC) {
        add(warp, instruction, COUNTER_GLOBAL_ATOMICS, lane_count(lanes));
        return;
    }
    add(warp, instruction, writes ? COUNTER_GLOBAL_STORE_REQUESTS : COUNTER_GLOBAL_LOAD_REQUESTS,
        1);
    add(warp, instruction, writes ? COUNTER_GLOBAL_STORE_SECTORS : COUNTER_GLOBAL_LOAD_SECTORS,
        coalescing_sectors(lanes, addresses));
    add(warp, instruction, writes ? COUNTER_GLOBAL_STORE_BYTES : COUNTER_GLOBAL_LOAD_BYTES,
        (uint64_t)bytes * lane_count(lanes));
}

static void count_shared(const Warp *warp, const Instruction *instruction, LaneMask lanes,
                         const uint64_t *addresses, bool writes) {
    unsigned bytes = (unsigned)instruction->type.bytes * instruction->width, least;
    unsigned wavefronts = coalescing_wavefronts(lanes, addresses, bytes,
                                                coalescing_may_pair(instruction, writes), &least);
    add(warp, instruction, COUNTER_MATRIX_LOADS, instruction->opcode == OP_LOAD_MATRIX);
    add(warp, instruction, COUNTER_BANK_CONFLICTS, wavefronts - least);
    if (instruction->opcode == OP_ATOMIC) {
        add(warp, instruction, COUNTER_SHARED_ATOMICS, lane_count(lanes));
        return;
    }
    add(warp, instruction, writes ? COUNTER_SHARED_STORE_REQUESTS : COUNTER_SHARED_LOAD_REQUESTS,
        1);
    add(warp, instruction,
        writes ? COUNTER_SHARED_STORE_WAVEFRONTS : COUNTER_SHARED_LOAD_WAVEFRONTS, wavefronts);
    add(warp, instruction, writes ? COUNTER_SHARED_STORE_BYTES : COUNTER_SHARED_LOAD_BYTES,
        (uint64_t)bytes * lane_count(lanes));
}

// The kernel's own frame is a warp's first.
static bool is_in_map_copy(const Launch *launch, uint64_t address) {
    return local_frame(address) == 0 &&
           map_copies_hold(launch->kernel, (uint64_t)local_offset(address));
}

VECTORISED void counters_on_request(Warp *warp, const Request *request) {
    const Instruction *instruction = request->instruction;
    const uint64_t *addresses = request->addresses;
    LaneMask lanes = request->lanes;
    bool writes = request->writes;
    Launch *launch = warp->launch;
    uint64_t all_shared = 0, all_local = 0;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++) {
        all_shared |= (addresses[lane] / SHARED_TAG & 1) << lane;
        all_local |= addresses[lane] / LOCAL_TAG << lane;
    }
    LaneMask local = lanes & (LaneMask)all_local, shared = lanes & (LaneMask)all_shared & ~local;
    LaneMask global = lanes & ~shared & ~local;
    const Object *object =
        global ? memory_find(&launch->machine->memory, addresses[first_lane(global)]) : NULL;
    uint64_t units[WARP_SIZE];
    if (object && object->kind == OBJECT_CONSTANT) {
        // The constant cache serves one address at a time.
        add(warp, instruction, COUNTER_CONSTANT_REQUESTS,
            distinct_units(global, addresses, 0, units));
    } else if (global && instruction->opcode == OP_LOAD_MATRIX) {
        // ldmatrix cannot reach global memory, so there WMMA loads one matrix at a time.
        for (unsigned i = 0; i < instruction->output_count; i++) {
            count_global(warp, instruction, global & 0xffU << i * MATRIX_SIDE, addresses, false);
        }
    } else if (global) {
        count_global(warp, instruction, global, addresses, writes);
    }
    if (shared) {
        count_shared(warp, instruction, shared, addresses, writes);
    }
    if (local && instruction->space != SPACE_PARAMETER &&
        !is_in_map_copy(launch, addresses[first_lane(local)])) {
        add(warp, instruction, COUNTER_LOCAL_REQUESTS, 1);
    }
    if (instruction->opcode == OP_ATOMIC) {
        add(warp, instruction, COUNTER_ATOMIC_COLLISIONS,
            lane_count(lanes) - distinct_units(lanes, addresses, 0, units));
    }
}

void counters_on_block_end(Launch *launch, Block *block) {
    uint64_t *of = launch_counts(launch)->total->of, block_bytes = 0, storing = 0;
    for (uint32_t i = 0; i < launch->operation->warps_per_block; i++) {
        const WarpCounts *counts = warp_counts(&block->warps[i]);
        storing += lane_count(counts->stored);
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            block_bytes += counts->global_bytes[lane];
            of[COUNTER_BUSIEST_THREAD_BYTES] =
                GREATER(of[COUNTER_BUSIEST_THREAD_BYTES], counts->global_bytes[lane]);
        }
    }
    of[COUNTER_STORING_THREADS] += storing;
    of[COUNTER_STORING_BLOCKS] += storing > 0;
    of[COUNTER_BUSIEST_BLOCK_BYTES] = GREATER(of[COUNTER_BUSIEST_BLOCK_BYTES], block_bytes);
}

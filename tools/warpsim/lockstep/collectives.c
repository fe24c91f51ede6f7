// Shuffles, votes, reductions and __syncwarp, where the masks part each warp's running lanes into
// groups, and every lane reads one of its own group. A __syncwarp orders only shared memory here,
// so a block that needs it for global memory is given up as a possible race.
#include <string.h>

#include "warpsim/core/exec/collective.h"
#include "warpsim/lockstep/warp_order.h"

enum { GROUPS_SCRATCH = 2 };

static inline LaneMask lanes_differing(const uint32_t *words, uint32_t word) {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        lanes |= (LaneMask)(words[lane] != word) << lane;
    }
    return lanes;
}

// Returns each thread's mask, or NULL if every warp's running lanes are one group.
static const LaneMask *find_groups(Worker *worker, const Instruction *instruction) {
    const Values *values = &worker->values;
    const Value *named = &worker->frame->registers[instruction->in[instruction->input_count - 1]];
    const Mask *mask = values->mask;
    const LaneMask *groups =
        named->flags & VARIES ? value_words(values, named, GROUPS_SCRATCH) : NULL;
    bool is_parted = false;
    worker->flags_used |= named->flags;
    for (uint32_t warp = mask->start / WARP_SIZE; warp < mask->end / WARP_SIZE; warp++) {
        const LaneMask *own = groups ? groups + (size_t)warp * WARP_SIZE : NULL;
        for (LaneMask left = mask->bits[warp], group; left; left &= ~group) {
            LaneMask members = own ? own[first_lane(left)] : (LaneMask)named->base;
            group = members & values->masks.full->bits[warp];
            worker_require(worker, !(group & ~left) && group & lane_bit(first_lane(left)));
            worker_require(worker, !own || !(group & lanes_differing(own, members)));
            is_parted |= group != left;
        }
    }
    return is_parted ? groups : NULL;
}

static inline LaneMask group_of(const Mask *mask, const LaneMask *groups, size_t thread) {
    return mask->bits[thread / WARP_SIZE] & (groups ? groups[thread] : ALL_LANES);
}

static inline void permute(uint32_t *restrict out, const uint32_t *in, const uint32_t *sources) {
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        out[lane] = in[sources[lane]];
    }
}

static void shuffle(Worker *worker, const Op *op, const LaneMask *groups) {
    const Instruction *instruction = op->instruction;
    Values *values = &worker->values;
    const Value *data = &worker->frame->registers[op->in[0]];
    const Value *step = &worker->frame->registers[op->in[1]];
    const Value *shape = &worker->frame->registers[op->in[2]];
    int width = WARP_SIZE - ((int32_t)shape->base >> 8);
    worker_require(worker, !(shape->flags & VARIES) && instruction->output_count == 1 &&
                               width > 0 && width <= WARP_SIZE && !(width & (width - 1)));
    const uint32_t *words = value_words(values, data, 0), *steps = value_words(values, step, 1);
    Value result = value_new(values, false);
    uint32_t sources[WARP_SIZE] = {0};
    const uint32_t *known_steps = steps;
    LaneMask needed = 0, known_for = 0;
    for (uint32_t base = values->mask->start; base < values->mask->end; base += WARP_SIZE) {
        LaneMask running = values->mask->bits[base / WARP_SIZE];
        if (running != known_for ||
            (step->flags & VARIES && memcmp(known_steps, steps + base, sizeof sources) != 0)) {
            known_for = running;
            known_steps = steps + base;
            needed = 0;
            FOR_EACH_LANE (lane, running) {
                int source = collective_shuffle_source(instruction->mode, lane, steps[base + lane],
                                                       (uint32_t)shape->base);
                sources[lane] = source < 0 ? lane : (uint32_t)source;
                needed |= lane_bit(sources[lane]);
            }
        }
        worker_require(worker, !(needed & ~running));
        FOR_EACH_LANE (lane, groups ? running : 0) {
            worker_require(worker, groups[base + lane] & lane_bit(sources[lane]));
        }
        permute(result.vector->words + base, words + base, sources);
    }
    result.flags |= (data->flags | step->flags | shape->flags) & IS_LOADED;
    worker_set(worker, op->out, result, false);
}

static void vote(Worker *worker, const Op *op, const LaneMask *groups) {
    Values *values = &worker->values;
    const Value *predicate = &worker->frame->registers[op->in[0]];
    Collective mode = op->instruction->mode;
    LaneMask bits[MOST_WARPS];
    value_where(values, predicate, bits);
    Value result = value_new(values, false);
    FOR_ALL_LANES (t, values->mask) {
        LaneMask group = group_of(values->mask, groups, t), ayes = bits[t / WARP_SIZE] & group;
        result.vector->words[t] = mode == VOTE_BALLOT ? ayes
                                  : mode == VOTE_ANY  ? ayes != 0
                                  : mode == VOTE_ALL  ? ayes == group
                                                      : !ayes || ayes == group;
    }
    result.flags |= predicate->flags & IS_LOADED;
    worker_set(worker, op->out, result, false);
}

static void reduce(Worker *worker, const Op *op, const LaneMask *groups) {
    Values *values = &worker->values;
    const Value *data = &worker->frame->registers[op->in[0]];
    const uint32_t *words = value_words(values, data, 0);
    Value result = value_new(values, false);
    FOR_EACH_THREAD (t, values->mask) {
        LaneMask group = group_of(values->mask, groups, t);
        uint32_t base = t - t % WARP_SIZE, leader = base + first_lane(group);
        uint32_t total = t == leader ? words[t] : result.vector->words[leader];
        FOR_EACH_LANE (lane, t == leader ? group & (group - 1) : 0) {
            total = (uint32_t)op->instruction->atomic(total, words[base + lane], 0);
        }
        result.vector->words[t] = total;
    }
    result.flags |= data->flags & IS_LOADED;
    worker_set(worker, op->out, result, false);
}

VECTORISED void collectives_run(Worker *worker, const Op *op) {
    Collective mode = op->instruction->mode;
    worker_require(worker, mode <= VOTE_BALLOT || mode == REDUCE_LANES);
    const LaneMask *groups = find_groups(worker, op->instruction);
    if (mode == REDUCE_LANES) {
        reduce(worker, op, groups);
    } else if (mode >= VOTE_ALL) {
        vote(worker, op, groups);
    } else if (mode != SYNC_WARP) {
        shuffle(worker, op, groups);
    } else if (worker->warp_order) {
        warp_order_note_sync(worker, groups);
    }
    worker->has_synced_warps |= mode == SYNC_WARP;
}

// Loads, stores and atomics through pointers. All the running threads must reach one object. The
// address's formula mostly shows that with one test, and its bytes then move a row at a time.
#include <string.h>

#include "warpsim/core/isa/types.h"
#include "warpsim/core/machine/bytes.h"
#include "warpsim/lockstep/runs.h"

enum { MOST_WAITING_UPDATES = 1 << 16, CHUNK_WORDS = 8 };

typedef uint32_t Chunk __attribute__((vector_size(CHUNK_WORDS * sizeof(uint32_t))));

// The same addresses as a formula, which is not wide.
static Value narrowed(Worker *worker, const Value *address) {
    if (!(address->flags & IS_WIDE)) {
        return value_hold(address);
    }
    const uint64_t *wides = vector_wides(address->vector);
    Value result = value_new(&worker->values, false);
    result.base = wides[worker->values.mask->first];
    result.flags |= address->flags & IS_LOADED;
    FOR_EACH_THREAD (t, worker->values.mask) {
        int64_t distance = (int64_t)(wides[t] - result.base);
        worker_require(worker, distance == (int32_t)distance);
        result.vector->words[t] = (uint32_t)distance;
    }
    return result;
}

// Every thread's address must be in the first's slot, and so move by the same amount.
Value access_widen_shared(Worker *worker, const Value *address) {
    uint64_t first = value_at(&worker->values, address, worker->values.mask->first);
    if (first >> 32) {
        return value_hold(address);
    }
    Value result = narrowed(worker, address);
    uint64_t distance = shared_widen(first) - first;
    FOR_EACH_THREAD (t, worker->values.mask) {
        uint64_t own = value_at(&worker->values, &result, t);
        worker_require(worker, shared_widen(own) - own == distance);
    }
    result.base += distance;
    return result;
}

static void find_addresses(Worker *worker, const Op *op, Value *addresses) {
    const Instruction *instruction = op->instruction;
    const Value *pointer = &worker->frame->registers[op->in[0]];
    *addresses = pointer->flags & IS_WIDE ? narrowed(worker, pointer) : value_hold(pointer);
    addresses->base += instruction->offset;
}

// The bounds are checked afterwards, so it is enough to move all the addresses as the first moves.
static uint64_t first_address(Worker *worker, const Instruction *instruction, Value *addresses) {
    uint64_t first = value_at(&worker->values, addresses, worker->values.mask->first);
    worker_require(worker, instruction->space == SPACE_SHARED || !instruction->short_address);
    if (instruction->space != SPACE_SHARED) {
        return first;
    }
    uint64_t widened = shared_widen(instruction->short_address ? (uint32_t)first : first);
    addresses->base += widened - first;
    return widened;
}

// `least` and `size` are the bytes of the object that may be used.
static void check_bounds(Worker *worker, Reach *reach, uint64_t least, uint64_t size) {
    const Value *offsets = &reach->offsets;
    Bounds spread = offsets->flags & VARIES ? value_spread(&worker->values, offsets) : (Bounds){0};
    uint64_t low = offsets->base + (uint64_t)spread.low,
             high = offsets->base + (uint64_t)spread.high;
    uint64_t low_bits = offsets->base | (uint32_t)(offsets->step[0] | offsets->step[1] |
                                                   offsets->step[2] | offsets->scale);
    worker_require(worker, size >= reach->bytes);
    uint64_t last = size - reach->bytes;
    if (low < least || low > high || high > last || low_bits & (reach->bytes - 1)) {
        const uint64_t *each = value_wides(&worker->values, offsets, 0);
        low = UINT64_MAX;
        high = low_bits = 0;
        FOR_EACH_THREAD (t, worker->values.mask) {
            low = LESSER(low, each[t]);
            high = GREATER(high, each[t]);
            low_bits |= each[t];
        }
        worker_require(worker, low >= least && high <= last && !(low_bits & (reach->bytes - 1)));
    }
    reach->low = low;
    reach->high = high + reach->bytes;
}

// A row that is contiguous, or all one word.
__attribute__((always_inline)) static inline void load_row(uint32_t *to, const uint8_t *from,
                                                           size_t count, bool is_contiguous) {
    Chunk chunk = (Chunk){0} + (uint32_t)read_bytes(from, 4);
    for (size_t x = 0; x < count; x += CHUNK_WORDS) {
        if (is_contiguous) {
            memcpy(&chunk, from + 4 * x, sizeof chunk);
        }
        memcpy(to + x, &chunk, sizeof chunk);
    }
}

// Such rows of whole chunks are nearly every load. The commonest widths get loops of their own.
__attribute__((always_inline)) static inline void load_rows(const Values *values,
                                                            const Value *offsets,
                                                            const uint8_t *data, uint32_t *words,
                                                            bool is_contiguous) {
    const Mask *mask = values->mask;
    size_t pitch = values->masks.extent[0], rows = (size_t)(mask->high[1] - mask->low[1]) + 1;
    ptrdiff_t step = offsets->step[1];
    for (int32_t z = mask->low[2]; z <= mask->high[2]; z++) {
        Run row = runs_row_at(values, offsets, (uint32_t)mask->low[1], (uint32_t)z);
        const uint8_t *from = data + row.offset;
        uint32_t *to = words + row.thread, *end = to + rows * pitch;
        for (; row.count == 16 && to < end; to += pitch, from += step) {
            load_row(to, from, 16, is_contiguous);
        }
        for (; row.count == 32 && to < end; to += pitch, from += step) {
            load_row(to, from, 32, is_contiguous);
        }
        for (; to < end; to += pitch, from += step) {
            load_row(to, from, row.count, is_contiguous);
        }
    }
}

// The same for elements of other sizes, and rows of any length.
__attribute__((always_inline)) static inline void load_plain_rows(const Values *values,
                                                                  const Value *offsets,
                                                                  const uint8_t *data,
                                                                  Vector *vector, unsigned bytes) {
    const Mask *mask = values->mask;
    for (int32_t z = mask->low[2]; z <= mask->high[2]; z++) {
        for (int32_t y = mask->low[1]; y <= mask->high[1]; y++) {
            Run row = runs_row_at(values, offsets, (uint32_t)y, (uint32_t)z);
            const uint8_t *from = data + row.offset;
            uint64_t first = read_bytes(from, bytes),
                     *wides = vector_wides(vector) + (bytes == 8 ? row.thread : 0);
            uint32_t *words = vector->words + row.thread;
            size_t count = row.count;
            if (bytes == 8 && row.stride) {
                memcpy(wides, from, count * bytes);
            } else if (bytes == 8) {
                for (size_t x = 0; x < count; x++) {
                    wides[x] = first;
                }
            } else if (row.stride) {
                INDEPENDENT for (size_t x = 0; x < count; x++) {
                    words[x] = (uint32_t)read_bytes(from + x * bytes, bytes);
                }
            } else {
                for (size_t x = 0; x < count; x++) {
                    words[x] = (uint32_t)first;
                }
            }
        }
    }
}

static inline void gather_words(const Values *values, const uint32_t *offsets, const uint8_t *data,
                                uint32_t *words, unsigned bytes) {
    const Mask *mask = values->mask;
    if (mask->count == mask->end - mask->start) {
        FOR_ALL_LANES (t, mask) {
            words[t] = (uint32_t)read_bytes(data + offsets[t], bytes);
        }
        return;
    }
    FOR_EACH_THREAD (t, mask) {
        words[t] = (uint32_t)read_bytes(data + offsets[t], bytes);
    }
}

VECTORISED static void gather(const Values *values, const Value *offsets, const uint8_t *data,
                              unsigned bytes, Vector *vector) {
    const Mask *mask = values->mask;
    bool has_rows = bytes == 4 && mask->is_box && !offsets->vector &&
                    (mask->high[0] - mask->low[0] + 1) % CHUNK_WORDS == 0;
    if (has_rows && offsets->step[0] == 4) {
        load_rows(values, offsets, data, vector->words, true);
        return;
    }
    if (has_rows && offsets->step[0] == 0) {
        load_rows(values, offsets, data, vector->words, false);
        return;
    }
    bool has_plain_rows = mask->is_box && !offsets->vector && mask->high[0] - mask->low[0] >= 3 &&
                          (offsets->step[0] == (int32_t)bytes || !offsets->step[0]);
    if (has_plain_rows) {
        bytes == 8   ? load_plain_rows(values, offsets, data, vector, 8)
        : bytes == 4 ? load_plain_rows(values, offsets, data, vector, 4)
        : bytes == 2 ? load_plain_rows(values, offsets, data, vector, 2)
                     : load_plain_rows(values, offsets, data, vector, 1);
        return;
    }
    const uint32_t *each = value_words(values, offsets, 0);
    if (bytes == 4) {
        gather_words(values, each, data, vector->words, 4);
    } else if (bytes == 1) {
        gather_words(values, each, data, vector->words, 1);
    } else if (bytes == 2) {
        gather_words(values, each, data, vector->words, 2);
    } else {
        FOR_EACH_THREAD (t, mask) {
            vector_wides(vector)[t] = read_bytes(data + each[t], 8);
        }
    }
}

static void load(Worker *worker, const Op *op, const Reach *reach, const uint8_t *data) {
    ValueType type = op->type;
    bool extends = type.bytes < 4 ? type.class == CLASS_SIGNED : type.bytes == 4 && op->is_wide;
    for (unsigned element = 0; element < op->instruction->width; element++, data += type.bytes) {
        Value value;
        if (reach->offsets.flags & VARIES) {
            value = value_new(&worker->values, type.bytes == 8);
            gather(&worker->values, &reach->offsets, data, type.bytes, value.vector);
        } else {
            value = value_uniform(read_bytes(data + reach->offsets.base, type.bytes));
        }
        value.flags |= IS_LOADED;
        if (extends) {
            Value loaded = value;
            value = value_extended(&worker->values, &loaded, type);
            value_release(&worker->values, &loaded);
        }
        worker_set(worker, op->instruction->out[element], value, op->is_wide);
    }
}

// A pointer to a local that leaves its thread is for the interpreter to follow.
static bool may_point_to_local(const Worker *worker, uint64_t value) {
    return address_is_local(value) && local_frame(value) < worker->job->routines->all.count &&
           (uint64_t)local_offset(value) < BIT(20);
}

// The check of the store has listed its runs.
static void scatter(Worker *worker, const Value *value, uint8_t *data, ValueType type) {
    worker_require(worker, !(value->flags & UNSET_BYTES));
    bool is_wide = type.bytes == 8;
    const void *lanes = is_wide ? (const void *)value_wides(&worker->values, value, 0)
                                : value_words(&worker->values, value, 0);
    const uint64_t *wides = lanes;
    const uint32_t *words = lanes;
    for (const Run *run = worker->runs; run < worker->runs + worker->run_count; run++) {
        if (type.bytes == 4 && run->stride == 4 && run->count > 1) {
            memcpy(data + run->offset, words + run->thread, run->count * sizeof *words);
            continue;
        }
        Run row = *run;
        for (uint32_t i = 0; type.bytes == 4 && i < row.count; i++) {
            write_bytes(data + (row.offset + i * (uint32_t)row.stride), 4, words[row.thread + i]);
        }
        for (uint32_t i = 0; type.bytes != 4 && i < run->count; i++) {
            uint64_t own = is_wide ? wides[run->thread + i] : words[run->thread + i];
            worker_require(worker, type.class == CLASS_FLOAT || !may_point_to_local(worker, own));
            write_bytes(data + (run->offset + i * (uint32_t)run->stride), type.bytes, own);
        }
    }
}

// The seed decides the order, on which a sum of floats depends. In global memory the updates wait
// for the block's turn, and so does a block that needs their results.
static void update(Worker *worker, const Op *op, const Reach *reach, uint8_t *data,
                   Target *target) {
    const Values *values = &worker->values;
    const uint32_t *offsets = value_words(values, &reach->offsets, 0);
    const uint64_t *operands = value_wides(values, &worker->frame->registers[op->in[1]], 1);
    bool adds_floats = op->type.class == CLASS_FLOAT && reach->bytes == sizeof(float);
    AtomicRun *combine = adds_floats && !target ? alu_add_shared_floats : op->instruction->atomic;
    uint32_t span = values->mask->end - values->mask->start;
    Random random = {worker->job->launch->random.state + random_mix(worker->position) +
                     (worker->steps - worker->block_start)};
    uint32_t t = values->mask->start + (uint32_t)random_below(&random, span);
    uint64_t kept = low_bytes(reach->bytes);
    bool is_used = op->instruction->output_count && op->instruction->result_is_used;
    worker_require(worker, !is_used || worker->job->may_use_atomic_results);
    if (!worker->job->shows_order && (is_used || op->type.class == CLASS_FLOAT)) {
        worker->job->shows_order = true;
    }
    Value found = is_used ? value_new(&worker->values, true) : value_uniform(0);
    for (uint32_t i = 0; i < span; i++, t = t + 1 < values->mask->end ? t + 1 : t + 1 - span) {
        if (!(values->mask->bits[t / WARP_SIZE] & lane_bit(t % WARP_SIZE))) {
            continue;
        }
        Update own = {target,       offsets[t],
                      reach->bytes, operands[t] & kept,
                      combine,      is_used ? vector_wides(found.vector) + t : NULL};
        if (target) {
            VECTOR_PUSH(worker->updates, own);
        } else {
            update_apply(worker, &own, data + offsets[t]);
        }
    }
    if ((is_used && target) || worker->updates.count > MOST_WAITING_UPDATES) {
        global_apply_updates(worker);
    }
    if (op->instruction->output_count) {
        found.flags |= is_used ? IS_LOADED : 0;
        worker_set(worker, op->out, value_extended(&worker->values, &found, op->type), op->is_wide);
        value_release(&worker->values, &found);
    }
}

void access_run(Worker *worker, const Op *op) {
    const Instruction *instruction = op->instruction;
    Values *values = &worker->values;
    const Value *pointer = &worker->frame->registers[op->in[0]];
    worker->flags_used |= pointer->flags;
    if (!instruction->short_address &&
        address_is_local(pointer->flags & IS_WIDE
                             ? vector_wides(pointer->vector)[values->mask->first]
                             : pointer->base)) {
        locals_access_at(worker, op, pointer);
        return;
    }
    Direction direction = instruction->opcode == OP_LOAD    ? ACCESS_LOAD
                          : instruction->opcode == OP_STORE ? ACCESS_STORE
                                                            : ACCESS_ATOMIC;
    Reach reach;
    reach.instruction = instruction;
    reach.bytes = (uint32_t)op->type.bytes * instruction->width;
    find_addresses(worker, op, &reach.offsets);
    uint64_t first = first_address(worker, instruction, &reach.offsets), start, size;
    struct Use *use = NULL;
    if (address_is_shared(first)) {
        worker_require(worker,
                       instruction->space == SPACE_GENERIC || instruction->space == SPACE_SHARED);
        start = shared_address(shared_index(first));
        size = shared_size(worker, shared_index(first));
    } else {
        worker_require(worker, instruction->space != SPACE_SHARED && !instruction->is_volatile);
        use = global_find(worker, first, reach.bytes, direction);
        start = use->address;
        size = use->bytes;
    }
    reach.offsets.base -= start;
    check_bounds(worker, &reach, use ? use->target->object->margin : 0, size);
    if (worker->job->bases && worker->frame->routine == worker->job->kernel) {
        parts_note(worker, op, start, size, &reach);
    }
    uint8_t *data = use ? global_check(worker, use, &reach, direction)
                        : shared_check(worker, shared_index(first), &reach, direction);
    worker->steps += values->mask->count / 2;
    if (direction == ACCESS_LOAD) {
        load(worker, op, &reach, data);
    } else if (direction == ACCESS_ATOMIC) {
        update(worker, op, &reach, data, use ? use->target : NULL);
    }
    for (unsigned i = 0; direction == ACCESS_STORE && i < instruction->width; i++) {
        scatter(worker, &worker->frame->registers[op_input(op, 1 + i)],
                data + (size_t)i * op->type.bytes, op->type);
    }
    value_release(values, &reach.offsets);
}

// Local memory. A frame is not bytes but the values that were stored in it, so an argument or an
// element of a small array moves as cheaply as a register. Values are cut or joined only when the
// same bytes are used at another size. To load what a thread has not stored is to give up,
// unless it is only copied to another local.
#include <string.h>

#include "warpsim/core/machine/bytes.h"
#include "warpsim/lockstep/worker.h"

enum { WIDEST_CELL = 8, MOST_DIFFERENT_ADDRESSES = 16 };

// Takes over the value and the mask.
static void put(Worker *worker, Activation *frame, uint32_t offset, unsigned bytes, Cell cell) {
    value_release(&worker->values, &frame->cells[offset].value);
    mask_release(&worker->values.masks, frame->cells[offset].defined);
    frame->cells[offset] = cell;
    frame->widths[offset] = (uint8_t)bytes;
}

// Nearly always no cell lies across an offset, which the eight widths before it show at once. Each
// has as much added as sets its top bit if its cell reaches that far.
static inline bool may_lie_across(const Activation *frame, uint32_t offset) {
    return offset < WIDEST_CELL ? offset != 0
                                : (read_bytes(frame->widths + offset - WIDEST_CELL, WIDEST_CELL) +
                                   UINT64_C(0x7e7d7c7b7a797877)) &
                                      UINT64_C(0x8080808080808080);
}

// Halves any cell that lies across this offset, until none does.
static void cut_at(Worker *worker, Activation *frame, uint32_t offset) {
    for (uint32_t at = offset - LESSER(offset, WIDEST_CELL - 1U); at < offset; at++) {
        while (at + frame->widths[at] > offset) {
            const Cell *cell = &frame->cells[at];
            Mask *running = worker->values.mask;
            unsigned half = frame->widths[at] /= 2;
            worker->values.mask = cell->defined;
            put(worker, frame, at + half, half,
                (Cell){value_upper_part(&worker->values, &cell->value, half),
                       mask_hold(cell->defined)});
            worker->values.mask = running;
        }
    }
}

static void cut_out(Worker *worker, Activation *frame, uint32_t offset, uint32_t bytes) {
    if (may_lie_across(frame, offset)) {
        cut_at(worker, frame, offset);
    }
    if (may_lie_across(frame, offset + bytes)) {
        cut_at(worker, frame, offset + bytes);
    }
}

Value locals_load(Worker *worker, Activation *frame, uint32_t offset, unsigned bytes) {
    if (frame->widths[offset] != bytes) {
        cut_out(worker, frame, offset, bytes);
    }
    if (frame->widths[offset] == bytes) {
        worker_require(worker, mask_covers(frame->cells[offset].defined, worker->values.mask));
        return value_hold(&frame->cells[offset].value);
    }
    worker_require(worker, bytes > 1);
    Value low = locals_load(worker, frame, offset, bytes / 2);
    Value high = locals_load(worker, frame, offset + bytes / 2, bytes / 2);
    Value both = value_joined(&worker->values, &low, &high, bytes / 2);
    value_release(&worker->values, &low);
    value_release(&worker->values, &high);
    return both;
}

// The bytes that any running thread has not stored are flagged in the value.
static Value load_partly(Worker *worker, Activation *frame, uint32_t offset, unsigned bytes) {
    if (frame->widths[offset] != bytes) {
        cut_out(worker, frame, offset, bytes);
    }
    bool is_one_cell = frame->widths[offset] == bytes;
    if (is_one_cell && mask_covers(frame->cells[offset].defined, worker->values.mask)) {
        return value_hold(&frame->cells[offset].value);
    }
    if (is_one_cell || !read_bytes(frame->widths + offset, bytes)) {
        return (Value){.flags = (BIT(bytes) - 1) * FIRST_UNSET_BYTE};
    }
    Value low = load_partly(worker, frame, offset, bytes / 2);
    Value high = load_partly(worker, frame, offset + bytes / 2, bytes / 2);
    Value both = (high.flags & UNSET_BYTES) == (BIT(bytes / 2) - 1) * FIRST_UNSET_BYTE
                     ? value_hold(&low)
                     : value_joined(&worker->values, &low, &high, bytes / 2);
    both.flags = (both.flags & ~(uint64_t)UNSET_BYTES) | (low.flags & UNSET_BYTES) |
                 (high.flags & UNSET_BYTES) << bytes / 2;
    value_release(&worker->values, &low);
    value_release(&worker->values, &high);
    return both;
}

// Whether threads that are not running have anything in these bytes.
static bool is_shared_with_others(const Worker *worker, const Activation *frame, uint32_t offset,
                                  unsigned bytes) {
    const Mask *running = worker->values.mask;
    for (uint32_t at = offset; at < offset + bytes && !running->is_full; at++) {
        if (frame->widths[at] && !mask_covers(running, frame->cells[at].defined)) {
            return true;
        }
    }
    return false;
}

static Mask *united(Masks *masks, Mask *a, const Mask *b) {
    if (mask_covers(a, b)) {
        return mask_hold(a);
    }
    LaneMask bits[MOST_WARPS];
    for (uint32_t warp = 0; warp < masks->warps; warp++) {
        bits[warp] = a->bits[warp] | b->bits[warp];
    }
    return mask_make(masks, bits);
}

void locals_store(Worker *worker, Activation *frame, uint32_t offset, unsigned bytes,
                  const Value *value) {
    Values *values = &worker->values;
    if (frame->widths[offset] != bytes) {
        cut_out(worker, frame, offset, bytes);
    }
    const Cell *old = &frame->cells[offset];
    if (!is_shared_with_others(worker, frame, offset, bytes)) {
        for (unsigned i = 1; i < bytes && frame->widths[offset] != bytes; i++) {
            frame->widths[offset + i] = 0;
        }
        put(worker, frame, offset, bytes, (Cell){value_hold(value), mask_hold(values->mask)});
    } else if (frame->widths[offset] == bytes) {
        put(worker, frame, offset, bytes,
            (Cell){value_blended(values, &old->value, value, bytes == 8),
                   united(&values->masks, old->defined, values->mask)});
    } else {
        Value high = value_upper_part(values, value, bytes / 2);
        locals_store(worker, frame, offset, bytes / 2, value);
        locals_store(worker, frame, offset + bytes / 2, bytes / 2, &high);
        value_release(values, &high);
    }
}

// An unset byte becomes so for all the threads, which can only add doubts. `unset` has a bit for
// each.
static void store_partly(Worker *worker, Activation *frame, uint32_t offset, unsigned bytes,
                         Value value, uint64_t unset) {
    value.flags &= ~(uint64_t)UNSET_BYTES;
    unset &= BIT(bytes) - 1;
    if (!unset) {
        locals_store(worker, frame, offset, bytes, &value);
    } else if (unset == BIT(bytes) - 1) {
        cut_out(worker, frame, offset, bytes);
        memset(frame->widths + offset, 0, bytes);
    } else {
        Value high = value_upper_part(&worker->values, &value, bytes / 2);
        store_partly(worker, frame, offset, bytes / 2, value, unset);
        store_partly(worker, frame, offset + bytes / 2, bytes / 2, high, unset >> bytes / 2);
        value_release(&worker->values, &high);
    }
}

// No waiting thread needs what the place of an argument or a result held before.
void locals_copy(Worker *worker, Activation *to, FrameRange to_range, Activation *from,
                 FrameRange from_range) {
    uint32_t bytes = LESSER(to_range.bytes, from_range.bytes);
    if (!bytes) {
        return;
    }
    cut_out(worker, to, to_range.offset, bytes);
    cut_out(worker, from, from_range.offset, bytes);
    memset(to->widths + to_range.offset, 0, bytes);
    for (uint32_t i = 0; i < bytes; i += GREATER(from->widths[from_range.offset + i], 1U)) {
        const Cell *cell = &from->cells[from_range.offset + i];
        if (from->widths[from_range.offset + i]) {
            put(worker, to, to_range.offset + i, from->widths[from_range.offset + i],
                (Cell){value_hold(&cell->value), mask_hold(cell->defined)});
        }
    }
}

void locals_access(Worker *worker, const Op *op, Activation *frame, uint32_t offset) {
    const Instruction *instruction = op->instruction;
    Opcode opcode = instruction->opcode;
    unsigned bytes = op->type.bytes;
    for (unsigned i = 0; i < GREATER(instruction->width, 1U); i++, offset += bytes) {
        if (opcode == OP_STORE || opcode == OP_STORE_FRAME || opcode == OP_MOVE) {
            const Value *value = &worker->frame->registers[op_input(op, 1 + i)];
            if (value->flags & UNSET_BYTES) {
                store_partly(worker, frame, offset, bytes, *value, value->flags / FIRST_UNSET_BYTE);
            } else {
                locals_store(worker, frame, offset, bytes, value);
            }
            continue;
        }
        Value value = op->only_copies ? load_partly(worker, frame, offset, bytes)
                                      : locals_load(worker, frame, offset, bytes);
        if (bytes < 4 || (bytes == 4 && op->is_wide)) {
            Value stored = value;
            value = value_extended_partly(&worker->values, &stored, op->type);
            value_release(&worker->values, &stored);
        }
        worker_set(worker, instruction->out[i], value, op->is_wide);
    }
}

static void access_one_place(Worker *worker, const Op *op, uint64_t address) {
    uint32_t bytes = (uint32_t)op->type.bytes * op->instruction->width;
    worker_require(worker, address_is_local(address) &&
                               local_frame(address) < worker->job->routines->all.count);
    Activation *frame = &worker->activations[local_frame(address)];
    worker_require(worker, frame->is_open &&
                               local_object(address) < frame->routine->function->objects.count);
    const FrameObject *object = &frame->routine->function->objects.at[local_object(address)];
    int64_t offset = local_offset(address), within = offset - object->range.offset;
    worker_require(worker, within >= 0 && within + bytes <= object->range.bytes &&
                               frame_object_aligns(object, (uint64_t)offset, bytes));
    locals_access(worker, op, frame, (uint32_t)offset);
}

// The threads that share an address take their turn together.
static void access_each_place(Worker *worker, const Op *op, const Value *address) {
    Values *values = &worker->values;
    Mask *running = values->mask, left = *running;
    const RegisterWord *kept = worker->kept;
    RegisterWord all[worker->frame->routine->set_words];
    memset(all, 0xff, sizeof all);
    worker->kept = all;
    for (unsigned turns = 0; left.count; turns++) {
        worker_require(worker, turns < MOST_DIFFERENT_ADDRESSES);
        LaneMask bits[MOST_WARPS] = {0};
        uint64_t chosen = 0;
        FOR_EACH_THREAD (t, &left) {
            uint64_t own = value_at(values, address, t);
            worker_require(worker, own);
            chosen = chosen ? chosen : own;
            if (own == chosen) {
                bits[t / WARP_SIZE] |= lane_bit(t % WARP_SIZE);
                left.bits[t / WARP_SIZE] &= ~lane_bit(t % WARP_SIZE);
                left.count--;
            }
        }
        values->mask = mask_make(&values->masks, bits);
        access_one_place(worker, op, chosen + op->instruction->offset);
        mask_release(&values->masks, values->mask);
    }
    values->mask = running;
    worker->kept = kept;
}

void locals_access_at(Worker *worker, const Op *op, const Value *address) {
    worker_require(worker, op->instruction->opcode != OP_ATOMIC);
    if (address->flags & VARIES) {
        access_each_place(worker, op, address);
    } else {
        access_one_place(worker, op, address->base + op->instruction->offset);
    }
}

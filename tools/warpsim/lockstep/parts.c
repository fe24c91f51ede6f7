// Mirrors observers/carving.c, more broadly: wherever a pointer that is the same in every thread
// reaches past the start of another such, the interpreter is to look.
#include "warpsim/lockstep/worker.h"

static inline void merge(Part *into, const Part *part) {
    if (!into->start) {
        *into = *part;
    } else if (part->start) {
        into->varies |= part->varies || part->start != into->start;
        into->writes |= part->writes;
        into->low = LESSER(into->low, part->low);
        into->high = GREATER(into->high, part->high);
    }
}

void parts_merge(Part *into, const Part *part) {
    merge(into, part);
}

static bool is_same_everywhere(const Values *values, const Value *value, uint64_t first) {
    FOR_EACH_THREAD (t, values->mask) {
        if (value_at(values, value, t) != first) {
            return false;
        }
    }
    return true;
}

void parts_note(Worker *worker, const Op *op, uint64_t object, uint64_t bytes, const Reach *reach) {
    const Bases *bases = worker->job->bases;
    const Values *values = &worker->values;
    BaseSet set = bases->nearest[op - worker->frame->routine->code];
    for (set = set & UNKNOWN_BASE ? 0 : set; set; set &= set - 1) {
        Part *part = &worker->parts[__builtin_ctzll(set)];
        if (part->varies) {
            continue;
        }
        const Value *pointer = &worker->frame->registers[bases->at[__builtin_ctzll(set)].operand];
        uint64_t start = pointer->flags & VARIES ? value_at(values, pointer, values->mask->first)
                                                 : pointer->base;
        if (start - object <= bytes) {
            merge(part,
                  &(Part){object, start, object + reach->low, object + reach->high,
                          pointer->flags & VARIES && !is_same_everywhere(values, pointer, start),
                          reach->instruction->opcode != OP_LOAD});
        }
    }
}

bool parts_may_spill(const Part *parts) {
    for (const Part *first = parts; first < parts + MAX_BASES; first++) {
        for (const Part *second = parts; first->start && second < parts + MAX_BASES; second++) {
            if (first->object == second->object && !first->varies && !second->varies &&
                (first->writes || second->writes) && first->start < second->start &&
                first->low < second->start && first->high > second->start) {
                return true;
            }
        }
    }
    return false;
}

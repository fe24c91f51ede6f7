#include "warpsim/lockstep/target.h"

#include <stdlib.h>
#include <string.h>

#include "warpsim/core/machine/bytes.h"
#include "warpsim/observers/races.h"
#include "warpsim/observers/shadow.h"

// To look at a whole object once is cheaper than to look at each access, unless few are to come.
enum { SURVEYED_BYTES_PER_THREAD = 1024, SCANNED_WORDS = 1024 };

static uint64_t page_count(const Target *target) {
    return target->object->bytes / PAGE_BYTES + 1;
}

static uint64_t page_bytes(const Target *target, uint64_t page) {
    return LESSER(target->object->bytes - page * PAGE_BYTES, (uint64_t)PAGE_BYTES);
}

static uint64_t owners_bytes(const Target *target) {
    return (page_count(target) * PAGE_BYTES >> target->cell_bits) * sizeof(uint32_t);
}

static bool repeats_every(const uint8_t *bytes, uint64_t count, unsigned period) {
    return count <= period || memcmp(bytes, bytes + period, count - period) == 0;
}

static bool has_no_labels(const Object *object, uint64_t offset, uint64_t bytes) {
    const ObjectShadow *shadow = SLOT(object, initialisation);
    if (!shadow || !shadow->bytes) {
        return !shadow_is_tracked(object);
    }
    const uint8_t *labels = shadow->bytes + offset;
    return bytes == 4 ? !read_bytes(labels, 4) : !*labels && repeats_every(labels, bytes, 1);
}

VECTORISED static bool has_poison(const uint8_t *data, uint64_t words) {
    uint32_t found = 0;
    for (uint64_t i = 0; i < words; i++) {
        found |= (uint32_t)read_bytes(data + 4 * i, 4) == POISON_WORD;
    }
    return found;
}

// The host writes mapped memory unseen, so there a label counts only where the poison is intact.
bool target_was_initialised(const Target *target, uint64_t offset, uint64_t bytes) {
    const Object *object = target->object;
    if (!object_is_mapped(object)) {
        return has_no_labels(object, offset, bytes);
    }
    for (uint64_t word = offset / 4 * 4, next_scan = 0; word < offset + bytes; word += 4) {
        uint64_t words = LESSER((offset + bytes - word) / 4, (uint64_t)SCANNED_WORDS);
        if (words > 1 && word >= next_scan) {
            next_scan = word + 4 * words;
            word = has_poison(object->data + word, words) ? word : next_scan - 4;
        }
        uint64_t start = GREATER(word, offset), end = LESSER(word + 4, offset + bytes);
        if (read_bytes(object->data + word, 4) == POISON_WORD &&
            !has_no_labels(object, start, end - start)) {
            return false;
        }
    }
    return true;
}

void target_start(Target *target, const Job *job) {
    const Object *object = target->object;
    uint64_t threads = job->blocks * extent_size(job->launch->operation->geometry.block);
    uint64_t usable = object->bytes - object->margin;
    target->is_partial = job->launch->mode == MODE_CHECK && shadow_is_tracked(object) &&
                         (object->lazy || !usable || usable > threads * SURVEYED_BYTES_PER_THREAD ||
                          !target_was_initialised(target, object->margin, usable));
    target->start = object->bytes;
    if (target->is_written) {
        target->owners = spares_take(job->spares, owners_bytes(target));
        target->copies = spares_take(job->spares, object->bytes);
        target->group_owners = alloc_sparse(owners_bytes(target) / GROUP_CELLS);
        target->last_uses = target->is_passed_on ? alloc_sparse(owners_bytes(target)) : NULL;
        target->pages = alloc_sparse(page_count(target) * sizeof(Page));
        if (usable <= threads * SURVEYED_BYTES_PER_THREAD) {
            alloc_prefer_huge_pages(target->owners.at, owners_bytes(target));
            alloc_prefer_huge_pages(target->copies.at, object->bytes);
            alloc_prefer_huge_pages(target->group_owners, owners_bytes(target) / GROUP_CELLS);
            alloc_prefer_huge_pages(target->last_uses,
                                    target->last_uses ? owners_bytes(target) : 0);
        }
    }
}

VECTORISED void target_spell_out(const Target *target, uint64_t page) {
    uint64_t groups = (PAGE_BYTES >> target->cell_bits) / GROUP_CELLS;
    uint32_t *owners = target->owners.at;
    for (uint64_t group = page * groups; group < (page + 1) * groups; group++) {
        uint32_t first = target->group_owners[group], step = first && first != READ_BY_SEVERAL;
        for (uint32_t i = 0; i < GROUP_CELLS; i++) {
            owners[group * GROUP_CELLS + i] = first + step * i;
        }
    }
    target->pages[page].is_spelled_out = true;
}

static uint8_t *copy_of(const Target *target, uint64_t page) {
    return (uint8_t *)target->copies.at + page * PAGE_BYTES;
}

// Fresh memory is all zeros or all poison, and needs no copy.
void target_save_page(const Target *target, uint64_t page) {
    const uint8_t *data = target->object->data + page * PAGE_BYTES;
    uint64_t bytes = page_bytes(target, page);
    Page *saved = &target->pages[page];
    saved->is_saved = true;
    if (repeats_every(data, bytes, sizeof saved->word)) {
        memcpy(&saved->word, data, LESSER(bytes, sizeof saved->word));
    } else {
        saved->has_copy = true;
        memcpy(copy_of(target, page), data, bytes);
    }
}

void target_undo(const Target *target, uint8_t *data) {
    for (uint64_t page = 0; target->is_written && page < page_count(target); page++) {
        const Page *saved = &target->pages[page];
        uint8_t *to = data + page * PAGE_BYTES;
        uint64_t bytes = saved->is_saved ? page_bytes(target, page) : 0;
        if (saved->has_copy) {
            memcpy(to, copy_of(target, page), bytes);
        }
        for (uint64_t i = 0; !saved->has_copy && i < bytes; i++) {
            to[i] = (uint8_t)(saved->word >> 8 * (i % 4));
        }
    }
}

DeferredUse target_use(const Target *target) {
    return (DeferredUse){target->object, LESSER(target->start, target->end), target->end,
                         target->is_read, target->is_written};
}

bool target_may_conflict(const Launch *launch, const DeferredUse *use) {
    const CopyTail *tail = &launch->machine->copy_tail;
    if (tail->copy && tail->is_exposed && tail->object == use->object && use->start < tail->end &&
        use->end > tail->start) {
        return true;
    }
    View view = timeline_view_from(&launch->machine->timeline, launch->operation);
    Span span = {use->start, use->end - use->start, use->end - use->start, 1};
    return span.width &&
           races_find_conflict(launch->machine, use->object, &span, use->writes, view).operation;
}

// Whether the launch has written the cell. `next` is the first cell for which that may differ.
static bool was_written(const Target *target, uint64_t cell, uint64_t *next) {
    const Page *page = &target->pages[(cell << target->cell_bits) / PAGE_BYTES];
    if (!page->is_saved) {
        *next = (cell | ((PAGE_BYTES >> target->cell_bits) - 1)) + 1;
        return false;
    }
    uint32_t owner = page->is_spelled_out ? ((const uint32_t *)target->owners.at)[cell]
                                          : target->group_owners[cell / GROUP_CELLS];
    *next = (page->is_spelled_out ? cell : cell | (GROUP_CELLS - 1)) + 1;
    return owner_kind(owner) == WRITTEN_BY || owner == UPDATED_BY_ATOMICS;
}

bool target_next_written(const Target *target, uint64_t *start, uint64_t *end) {
    unsigned bits = target->cell_bits;
    uint64_t cell = *end >> bits, cells = target->end >> bits, next;
    while (cell < cells && !was_written(target, cell, &next)) {
        cell = next;
    }
    *start = cell << bits;
    while (cell < cells && was_written(target, cell, &next)) {
        cell = next;
    }
    *end = cell << bits;
    return *end > *start;
}

void target_commit(const Target *target) {
    Object *object = target->object;
    if (!target->is_written || !shadow_is_tracked(object)) {
        return;
    }
    if (target->cells_written << target->cell_bits == object->bytes) {
        shadow_fill(object, 0, object->bytes, 0);
        return;
    }
    for (uint64_t start, end = target->start; target_next_written(target, &start, &end);) {
        shadow_fill(object, start, end - start, 0);
    }
}

void target_finish(Target *target, Spares *spares) {
    if (target->is_written) {
        spares_give(spares, target->copies);
        spares_give(spares, target->owners);
        alloc_free_sparse(target->pages, page_count(target) * sizeof(Page));
        alloc_free_sparse(target->group_owners, owners_bytes(target) / GROUP_CELLS);
        alloc_free_sparse(target->last_uses, owners_bytes(target));
    }
    *target = (Target){.object = target->object,
                       .is_written = target->wants_writing,
                       .wants_writing = target->wants_writing,
                       .is_passed_on = target->wants_passing_on,
                       .wants_passing_on = target->wants_passing_on,
                       .cell_bits = target->wanted_cell_bits,
                       .wanted_cell_bits = target->wanted_cell_bits};
}

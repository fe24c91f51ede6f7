// The records of a global object that a launch writes, and what becomes of them when it ends.
#pragma once

#include <stdatomic.h>

#include "warpsim/lockstep/worker.h"
#include "warpsim/observers/race_deferred.h"

enum { PAGE_BYTES = 4096 };

// Nearly always, neighbouring threads use neighbouring cells. While that holds throughout a page,
// only the first cell of each group of so many has its owner recorded. The others' threads count up
// from it.
enum { GROUP_CELLS = 16 };

// A cell's owner is 0, or one of the first two with the number of a thread in the grid, or the
// rest. Where cells are passed on, the number is a block's.
#define READ_BY (UINT32_C(1) << 30)
#define WRITTEN_BY (UINT32_C(2) << 30)
#define READ_BY_SEVERAL (UINT32_C(3) << 30)
#define UPDATED_BY_ATOMICS (READ_BY_SEVERAL + 1)

static inline uint32_t owner_kind(uint32_t owner) {
    return owner & READ_BY_SEVERAL;
}

typedef struct Page {
    atomic_bool is_locked; // It guards this, and the owners of the page's cells.
    bool is_saved, has_copy;
    bool is_spelled_out; // Each cell has an owner of its own, and the groups' no longer count.
    uint32_t word;       // What all of it held before the launch, if there is no copy.
} Page;

// Call when its role has been set, before any attempt uses it.
void target_start(Target *target, const Job *job);

// Call with the page locked, before the first write to it.
void target_save_page(const Target *target, uint64_t page);

void target_spell_out(const Target *target, uint64_t page);

// Call with the page locked. Returns the owners of all the object's cells, of which this page's
// are then valid.
static inline uint32_t *target_owners(const Target *target, uint64_t page) {
    if (!target->pages[page].is_spelled_out) {
        target_spell_out(target, page);
    }
    return target->owners.at;
}

// Whether the program had given all these bytes values before the launch.
bool target_was_initialised(const Target *target, uint64_t offset, uint64_t bytes);

// Puts back what the launch has overwritten, in the object's data or in a copy of it.
void target_undo(const Target *target, uint8_t *data);

// What the workers have done with it, without its contents.
DeferredUse target_use(const Target *target);

// False if no unfinished work that the launch may overlap can race with this use.
bool target_may_conflict(const Launch *launch, const DeferredUse *use);

// Finds the first stretch of bytes from `end` on that the launch has written. False if none is
// left.
bool target_next_written(const Target *target, uint64_t *start, uint64_t *end);

// Tells the check of initialisation what has been written.
void target_commit(const Target *target);

// Frees the records, and takes on the role that the workers have asked for.
void target_finish(Target *target, Spares *spares);

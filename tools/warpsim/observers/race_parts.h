// What the files of the race check share. races.h is its interface.
#pragma once

#include "warpsim/observers/happens_before.h"
#include "warpsim/observers/races.h"

typedef enum { PLAIN_READ, PLAIN_WRITE, ATOMIC_READ, ATOMIC_WRITE, ACCESS_KIND_COUNT } AccessKind;

// A warp's read of shared memory. Most meet no write before the next barrier, so they wait in a
// list, and are entered by cell only if one comes.
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    uint32_t time, bytes;
    LaneMask lanes;
    uint32_t offsets[WARP_SIZE];
} ListedRead;

// The latest accesses of each kind, by cell. A plane is allocated when it is first needed.
typedef struct {
    Epoch *planes[ACCESS_KIND_COUNT][2];
    uint32_t latest[ACCESS_KIND_COUNT]; // The highest time in shared memory; elsewhere, serial.
    uint32_t deferred[2]; // The first serial of the last deferred launch that only read, or wrote.
    VECTOR(ListedRead) reads;
    VECTOR(Transfer) transfers;
    size_t next_sweep; // The count at which all the transfers are searched for finished ones.
    uint8_t cell_bits;
    bool started;
} History;

// NULL until something has touched the object.
static inline History *history_of(const Object *object) {
    return SLOT(object, races);
}

static inline uint64_t object_plane_bytes(const Object *object) {
    return ((object->bytes >> history_of(object)->cell_bits) + 1) * sizeof(Epoch);
}

// How far apart two accesses' threads are.
typedef enum { SAME_WARP, SAME_BLOCK, SAME_LAUNCH, OTHER_LAUNCH } Distance;

static inline bool kind_writes(AccessKind kind) {
    return kind == PLAIN_WRITE || kind == ATOMIC_WRITE;
}

static inline Distance distance_to(const Warp *warp, Epoch epoch) {
    const Operation *launch = warp->launch->operation;
    return epoch.serial == warp->serial                                         ? SAME_WARP
           : epoch.serial - warp->block->first_serial < launch->warps_per_block ? SAME_BLOCK
           : epoch.serial >= launch->first_serial                               ? SAME_LAUNCH
                                                                                : OTHER_LAUNCH;
}

// The cells of one lane's access.
#define FOR_EACH_CELL(cell, object, offset, bytes)                                                 \
    for (uint64_t cell = (offset) >> history_of(object)->cell_bits,                                \
                  last_cell = ((offset) + (bytes)-1) >> history_of(object)->cell_bits;             \
         cell <= last_cell; cell++)

// race_reports.c
const char *races_stream_advice(const Operation *a, const Operation *b);
Finding *races_note(Warp *warp, const Access *access, unsigned lane, Place place);
void races_report(Warp *warp, const Access *access, unsigned lane, bool writes, Epoch earlier,
                  bool earlier_writes);

// race_async_reports.c. One of two accesses that race is asynchronous work.
typedef struct {
    Epoch epoch;
    Place place;
    bool writes;
} RaceSide;
void races_report_async(Warp *warp, const Access *access, unsigned lane, RaceSide now,
                        RaceSide then);
void races_report_unfenced(Warp *warp, const Access *access, unsigned lane, RaceSide now,
                           RaceSide then);
void races_report_with_work(Warp *warp, const Access *access, unsigned lane, bool writes,
                            Epoch work, bool work_writes);
RaceSide races_side(const Launch *launch, Epoch epoch, bool writes);

// race_transfers.c
void races_check_transfers(Warp *warp, const Access *access, bool writes);

// races.c
void races_check(Warp *warp, const Access *access, AccessKind kind, LaneMask unchanged);
void races_note_update(Warp *warp, const Access *access, unsigned lane);
void races_land_copy(Warp *warp, const PendingCopy *copy, uint32_t time);
// Readies an object's history for a bulk copy or a wgmma, which enters its own epochs.
History *races_prepare(Warp *warp, const Access *access, uint32_t cell_bytes);

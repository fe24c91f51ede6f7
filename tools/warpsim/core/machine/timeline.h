// The work given to the device, and which of it is ordered before which. Work runs the moment it
// is queued; the clocks here say what a real GPU would have been free to overlap.
#pragma once

#include "common/text.h"
#include "warpsim/core/machine/slots.h"
#include "warpsim/core/program/program.h"

// For each track, the number of the last operation on it that is known to have finished.
typedef VECTOR(uint32_t) Clock;

typedef enum { OPERATION_KERNEL, OPERATION_COPY, OPERATION_SET, OPERATION_OTHER } OperationKind;

typedef struct {
    uint32_t grid[3], block[3];
    uint64_t dynamic_shared_bytes;
    bool cooperative;
    uint32_t cluster[3]; // In blocks. All 0 unless the launch or the kernel asks for clusters.
} Geometry;

typedef struct Operation {
    OperationKind kind;
    uint32_t number, track, device;
    struct Operation *next_on_track;
    const char *call;   // The runtime function that queued it.
    uint64_t call_site; // Its return address in the host program.
    bool overlaps;      // Some earlier work need not have finished when this starts.
    // The operations that it waits for, less those that the one before it on its track waited for.
    VECTOR(uint32_t) after;

    // Programmatic dependent launch. Whoever queues a kernel sets `starts_early` to ask for it, and
    // it stays set if the kernel before may then be running still.
    bool starts_early;
    bool triggers_after_wait; // The next kernel cannot start before this one's wait has ended.
    uint32_t finished_before; // The last operation on its track that has ended when it starts.
    Clock early_clock;        // If it starts early: all that has ended by then.

    // Every warp of the run has a serial number. A launch's are consecutive, in the grid's order.
    uint32_t first_serial, warps_per_block;
    const Function *kernel;
    const char *library; // In place of `kernel`: the one whose work this is, such as "cublas".
    Geometry geometry;
    uint64_t static_shared_bytes;
    bool ran_in_lockstep, was_repeated;
    const struct Operation *parent; // The grid that launched it, or NULL if the host did,
    Place launched_at;              // and on which line.
    ObserverSlots slots;
    Text output; // From printf, until the host waits for the kernel.
    Place output_place;
    uint64_t lost_prints; // The calls of printf for which there was no more room.

    uint64_t bytes;
    const char *direction;
    uint32_t from_device, to_device; // They differ only in a copy between two.
    bool is_pageable;                // A copy to or from host memory that is not pinned.
    const char *host_memory;         // "pageable", "pinned" or "registered", if a copy has any.
} Operation;

// A stream, or one branch of a graph.
typedef struct {
    Clock clock;
    Clock awaited; // What the last operation waited for.
    Operation *first, *last;
} Track;

typedef struct {
    VECTOR(Operation *) operations; // The first has number 1.
    VECTOR(Track) tracks;
    Clock host;
    uint32_t serials_used;
} Timeline;

// What has finished, as one operation or the host sees it.
typedef struct {
    const Clock *clock;
    uint32_t horizon; // Every warp with a lower serial number has finished.
    bool sees_all;
} View;

void clock_merge(Clock *into, const Clock *from);
bool clock_covers(const Clock *clock, const Operation *operation);

uint32_t timeline_add_track(Timeline *timeline);

// Puts a copy of `operation` at the end of a track and returns that copy.
Operation *timeline_queue(Timeline *timeline, uint32_t track, Operation operation, uint32_t warps);

View timeline_view(const Timeline *timeline, const Clock *clock);
View timeline_view_from(const Timeline *timeline, const Operation *newest);
const Operation *timeline_launch_of(const Timeline *timeline, uint32_t serial);

// Whether work between the operation with this number and the newest may have written to a device.
bool timeline_may_have_written(const Timeline *timeline, uint32_t number);

uint64_t extent_size(const uint32_t extent[3]);

// The coordinate along `axis` of the element at `position`, with x running fastest.
uint32_t extent_coordinate(const uint32_t extent[3], uint64_t position, unsigned axis);

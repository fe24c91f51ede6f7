// Races in which a copy, a memset or the host takes part.
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"
#include "warpsim/observers/race_deferred.h"
#include "warpsim/observers/race_parts.h"
#include "warpsim/observers/races.h"

// A pipeline may queue thousands of chunks of one buffer before it waits. They mostly come in
// rising order, so all but the last few end before `start`. Gives the number of such leading ones.
static size_t count_before(const History *history, uint64_t start) {
    size_t low = 0, high = history->transfers.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->transfers.at[middle].reach <= start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void races_check_transfers(Warp *warp, const Access *access, bool writes) {
    Machine *machine = warp->launch->machine;
    uint64_t start = UINT64_MAX, end = 0;
    FOR_EACH_LANE (lane, access->lanes) {
        start = LESSER(start, access->offsets[lane]);
        end = GREATER(end, access->offsets[lane] + access->bytes);
    }
    const History *history = history_of(access->object);
    for (size_t i = count_before(history, start); i < history->transfers.count; i++) {
        const Transfer *transfer = &history->transfers.at[i];
        if ((!writes && !transfer->writes) || transfer->span.start >= end ||
            span_end(&transfer->span) <= start ||
            clock_covers(warp->launch->view.clock, transfer->operation)) {
            continue;
        }
        FOR_EACH_LANE (lane, access->lanes) {
            uint64_t offset = access->offsets[lane];
            if (!span_overlaps(&transfer->span, offset, offset + access->bytes)) {
                continue;
            }
            Place place = report_place(warp->frame, access->instruction);
            Finding *finding = races_note(warp, access, lane, place);
            if (finding) {
                finding->other = describe_call_site(machine, transfer->operation->call_site);
                finding->message =
                    describe(machine, "this %s races with %s", writes ? "write" : "read",
                             describe_operation(machine, transfer->operation, place));
                finding->evidence =
                    describe(machine, "%s %ss %s, in %s", report_thread(warp, lane),
                             writes ? "write" : "read",
                             describe_part(machine, access->object, (int64_t)offset, access->bytes),
                             describe_operation(machine, warp->launch->operation, place));
                finding->detail = describe_object(machine, access->object, place);
                finding->advice = races_stream_advice(warp->launch->operation, transfer->operation);
            }
        }
    }
}

static Conflict conflict_in_plane(Machine *machine, const Object *object, const Epoch *plane,
                                  uint64_t start, uint64_t bytes, View view) {
    FOR_EACH_CELL (cell, object, start, bytes) {
        Epoch epoch = plane[cell];
        const Operation *launch = epoch.serial >= view.horizon
                                      ? timeline_launch_of(&machine->timeline, epoch.serial)
                                      : NULL;
        if (launch && !clock_covers(view.clock, launch)) {
            const Instruction *instruction = machine->checked.instructions.at[epoch.instruction];
            bool sets_flag =
                instruction->opcode == OP_STORE
                    ? instruction->is_volatile || instruction->scope
                    : instruction->opcode == OP_ATOMIC && instruction->mode == ATOMIC_REPLACES;
            return (Conflict){launch,
                              instruction->place,
                              epoch.serial,
                              epoch.lane,
                              .sets_flag = sets_flag,
                              .is_shared_with_host = instruction->opcode == OP_ATOMIC &&
                                                     instruction->scope == SCOPE_SYSTEM};
        }
    }
    return (Conflict){0};
}

Conflict races_find_conflict(Machine *machine, const Object *object, const Span *span, bool writes,
                             View view) {
    if (!view.sees_all && history_of(object)) {
        races_catch_up(machine, object, span, writes, view);
    }
    for (uint64_t row = 0; row < span->rows && !view.sees_all && history_of(object); row++) {
        uint64_t start = span->start + row * span->pitch;
        const History *history = history_of(object);
        for (size_t i = count_before(history, start); i < history->transfers.count; i++) {
            const Transfer *transfer = &history->transfers.at[i];
            if ((writes || transfer->writes) && !clock_covers(view.clock, transfer->operation) &&
                span_overlaps(&transfer->span, start, start + span->width)) {
                return (Conflict){.operation = transfer->operation, .writes = transfer->writes};
            }
        }
        for (int index = 0; index < 2 * ACCESS_KIND_COUNT; index++) {
            const Epoch *plane = history_of(object)->planes[index / 2][index % 2];
            bool plane_writes = kind_writes((AccessKind)(index / 2));
            Conflict conflict =
                plane && (writes || plane_writes) &&
                        history_of(object)->latest[index / 2] >= view.horizon
                    ? conflict_in_plane(machine, object, plane, start, span->width, view)
                    : (Conflict){0};
            if (conflict.operation) {
                conflict.writes = plane_writes;
                return conflict;
            }
        }
    }
    return (Conflict){0};
}

static void report_transfer(Machine *machine, const Object *object, Transfer transfer,
                            Conflict conflict) {
    Place place = describe_call_site(machine, transfer.operation->call_site);
    Cause cause = {.kind = FINDING_RACE, .place = place, .subject = object_subject(object)};
    Finding *finding = findings_note(&machine->findings, cause);
    if (finding->message) {
        return;
    }
    const char *does = conflict.writes ? "writes" : "reads";
    finding->other = conflict.serial ? conflict.place
                                     : describe_call_site(machine, conflict.operation->call_site);
    finding->message =
        describe(machine, "this %s races with %s, which %s %s", transfer.operation->call,
                 describe_operation(machine, conflict.operation, place), does,
                 describe_noun(machine, object));
    if (conflict.serial) {
        finding->evidence = describe(machine, "%s %s it on %s",
                                     describe_thread(machine, conflict.serial, conflict.lane), does,
                                     describe_place(machine, conflict.place, place));
    }
    finding->detail = describe_object(machine, object, place);
    finding->advice = races_stream_advice(transfer.operation, conflict.operation);
}

// The transfer goes at `index`, after those that are kept.
static void keep_transfer(History *history, size_t index, Transfer transfer) {
    transfer.reach =
        GREATER(span_end(&transfer.span), index ? history->transfers.at[index - 1].reach : 0);
    history->transfers.at[index] = transfer;
}

void races_transfer(Machine *machine, Object *object, Transfer transfer) {
    if (!machine->settings.checks) {
        return;
    }
    slot_ensure(&SLOT(object, races), sizeof(History));
    View view = timeline_view_from(&machine->timeline, transfer.operation);
    Conflict conflict = races_find_conflict(machine, object, &transfer.span, transfer.writes, view);
    if (conflict.operation) {
        report_transfer(machine, object, transfer, conflict);
    }
    // Forget what has finished, and what this transfer repeats later in the same stream.
    History *history = history_of(object);
    bool sweeps = history->transfers.count >= history->next_sweep;
    size_t kept = sweeps ? 0 : count_before(history, transfer.span.start);
    for (size_t i = kept; i < history->transfers.count; i++) {
        const Transfer *old = &history->transfers.at[i];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every transfer has an operation.
        bool repeated = old->operation->track == transfer.operation->track &&
                        old->writes == transfer.writes && old->span.start == transfer.span.start &&
                        old->span.rows == 1 && old->span.width <= transfer.span.width;
        if (!repeated && !clock_covers(&machine->timeline.host, old->operation)) {
            keep_transfer(history, kept++, *old);
        }
    }
    history->next_sweep = sweeps ? 2 * kept : history->next_sweep;
    history->transfers.count = kept;
    VECTOR_PUSH(history->transfers, transfer);
    keep_transfer(history, kept, transfer);
}

#include "warpsim/observers/race_deferred.h"

#include "warpsim/core/exec/schedule.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/observers/race_parts.h"

enum { MOST_LAUNCHES = 1 << 14, MOST_KEPT_BYTES = 1 << 30, SEARCHED_FOR_TWIN = 16 };
enum { COPIED_BYTES_PER_STEP = 32, FREELY_COPIED_BYTES = 8 << 20 };
enum { LEAST_SPARSE_BYTES = 4 << 20 };

typedef struct {
    Operation *operation;
    Function *kernel;
    const uint8_t *parameters;
    DeferredUse *uses;
    size_t use_count;
    uint64_t kept_bytes;
    Clock clock; // What it came after. Its stream may have waited for more since.
} Deferred;

typedef struct {
    VECTOR(Deferred) launches; // The oldest first.
    uint64_t kept_bytes;
} Backlog;

static Backlog *backlog_of(Machine *machine) {
    return slot_ensure(&SLOT(machine, races), sizeof(Backlog));
}

static const Clock *clock_of(const Launch *launch) {
    return &launch->machine->timeline.tracks.at[launch->operation->track].clock;
}

static void forget(Backlog *backlog, Deferred *deferred) {
    for (const DeferredUse *use = deferred->uses; use < deferred->uses + deferred->use_count;
         use++) {
        alloc_free_sparse(use->contents, use->object->bytes + 1);
    }
    backlog->kept_bytes -= deferred->kept_bytes;
    free(deferred->uses);
    free(deferred->clock.at);
}

static void remove_at(Backlog *backlog, size_t index, size_t count) {
    backlog->launches.count -= count;
    memmove(backlog->launches.at + index, backlog->launches.at + index + count,
            (backlog->launches.count - index) * sizeof(Deferred));
}

// The newest stays for races_defer_again, unless it is in the way.
static void forget_finished(Machine *machine, size_t spared) {
    Backlog *backlog = backlog_of(machine);
    size_t count = 0;
    while (count + spared < backlog->launches.count &&
           clock_covers(&machine->timeline.host, backlog->launches.at[count].operation)) {
        forget(backlog, &backlog->launches.at[count++]);
    }
    if (count) {
        remove_at(backlog, 0, count);
    }
}

bool races_can_defer(Machine *machine) {
    forget_finished(machine, 1);
    return backlog_of(machine)->launches.count < MOST_LAUNCHES;
}

bool races_can_keep(Machine *machine, uint64_t bytes, uint64_t steps) {
    forget_finished(machine, bytes ? 0 : 1);
    return bytes <= steps * COPIED_BYTES_PER_STEP + FREELY_COPIED_BYTES &&
           backlog_of(machine)->kept_bytes + bytes <= MOST_KEPT_BYTES;
}

// Only a large copy is sure to take no memory where it is not filled in.
uint64_t races_contents_bytes(const DeferredUse *use) {
    return GREATER(use->end - use->start, LESSER(use->object->bytes, (uint64_t)LEAST_SPARSE_BYTES));
}

uint8_t *races_copy_contents(const DeferredUse *use) {
    uint8_t *copy = alloc_sparse(use->object->bytes + 1);
    alloc_prefer_huge_pages(copy + use->start, use->end - use->start);
    memcpy(copy + use->start, use->object->data + use->start, use->end - use->start);
    return copy;
}

bool races_is_same_launch(const Operation *operation, const uint8_t *parameters,
                          const Launch *launch) {
    const Geometry *a = &operation->geometry, *b = &launch->operation->geometry;
    return operation->kernel == launch->operation->kernel &&
           operation->device == launch->operation->device &&
           a->dynamic_shared_bytes == b->dynamic_shared_bytes &&
           memcmp(a->grid, b->grid, sizeof a->grid) == 0 &&
           memcmp(a->block, b->block, sizeof a->block) == 0 &&
           memcmp(parameters, launch->parameters, function_parameter_bytes(launch->kernel)) == 0;
}

// Where the data decides nothing, the same launch makes the same accesses, whose records would
// replace the earlier ones.
static void forget_twin(Backlog *backlog, const Launch *launch) {
    size_t count = backlog->launches.count;
    for (size_t i = count - LESSER(count, (size_t)SEARCHED_FOR_TWIN); i < count; i++) {
        Deferred *twin = &backlog->launches.at[i];
        if (!twin->kept_bytes && clock_covers(clock_of(launch), twin->operation) &&
            races_is_same_launch(twin->operation, twin->parameters, launch)) {
            forget(backlog, twin);
            remove_at(backlog, i, 1);
            return;
        }
    }
}

void races_defer(const Launch *launch, const DeferredUse *uses, size_t count) {
    Backlog *backlog = backlog_of(launch->machine);
    Deferred deferred = {launch->operation, launch->kernel, launch->parameters,
                         alloc_zeroed(count, sizeof *uses), count};
    for (size_t i = 0; i < count; i++) {
        History *history = slot_ensure(&SLOT(uses[i].object, races), sizeof *history);
        history->deferred[uses[i].writes] = launch->operation->first_serial;
        deferred.uses[i] = uses[i];
        deferred.kept_bytes += uses[i].contents ? races_contents_bytes(&uses[i]) : 0;
    }
    if (!deferred.kept_bytes) {
        forget_twin(backlog, launch);
    }
    clock_merge(&deferred.clock, clock_of(launch));
    backlog->kept_bytes += deferred.kept_bytes;
    VECTOR_PUSH(backlog->launches, deferred);
}

bool races_defer_again(const Launch *launch, const Operation *earlier) {
    Backlog *backlog = backlog_of(launch->machine);
    size_t count = backlog->launches.count, at = count - LESSER(count, (size_t)SEARCHED_FOR_TWIN);
    while (at < count && backlog->launches.at[at].operation != earlier) {
        at++;
    }
    if (at == count || !clock_covers(clock_of(launch), earlier)) {
        return false;
    }
    Deferred again = backlog->launches.at[at];
    remove_at(backlog, at, 1);
    again.operation = launch->operation;
    clock_merge(&again.clock, clock_of(launch));
    for (const DeferredUse *use = again.uses; use < again.uses + again.use_count; use++) {
        history_of(use->object)->deferred[use->writes] = launch->operation->first_serial;
    }
    VECTOR_PUSH(backlog->launches, again);
    return true;
}

// The objects hold their old contents while it runs, even those that have been freed since.
static void replay(Machine *machine, const Deferred *deferred) {
    Object *present = alloc_zeroed(deferred->use_count, sizeof *present);
    for (size_t i = 0; i < deferred->use_count; i++) {
        const DeferredUse *use = &deferred->uses[i];
        present[i] = *use->object;
        use->object->data = use->contents ? use->contents : use->object->data;
        use->object->freed &= !use->contents;
    }
    uint32_t bound_device = machine->checked.bound_device;
    program_bind(&machine->checked, deferred->operation->device);
    View view = timeline_view(&machine->timeline, &deferred->clock);
    view.horizon = LESSER(view.horizon, deferred->operation->first_serial);
    Launch launch = {.machine = machine,
                     .view = view,
                     .program = &machine->checked,
                     .operation = deferred->operation,
                     .kernel = deferred->kernel,
                     .parameters = deferred->parameters,
                     .mode = MODE_DRY_RUN,
                     .step_limit = UINT64_MAX,
                     .is_unobserved = true,
                     .observers = 1U << OBSERVER_races};
    schedule_run(&launch);
    program_bind(&machine->checked, bound_device);
    for (size_t i = 0; i < deferred->use_count; i++) {
        deferred->uses[i].object->data = present[i].data;
        deferred->uses[i].object->freed = present[i].freed;
    }
    free(present);
}

void races_catch_up(Machine *machine, const Object *object, const Span *span, bool writes,
                    View view) {
    History *history = history_of(object);
    uint32_t newest = GREATER(history->deferred[true], writes ? history->deferred[false] : 0);
    if (!newest || newest < view.horizon) {
        return;
    }
    Backlog *backlog = backlog_of(machine);
    uint32_t left[2] = {0};
    for (size_t i = 0; i < backlog->launches.count; i++) {
        Deferred *deferred = &backlog->launches.at[i];
        const DeferredUse *use = deferred->uses, *end = use + deferred->use_count;
        while (use < end && use->object != object) {
            use++;
        }
        if (use < end && (writes || use->writes) &&
            (!span || span_overlaps(span, use->start, use->end)) &&
            !clock_covers(view.clock, deferred->operation)) {
            replay(machine, deferred);
            forget(backlog, deferred);
            remove_at(backlog, i--, 1);
        } else if (use < end) {
            left[use->writes] = deferred->operation->first_serial;
        }
    }
    memcpy(history->deferred, left, sizeof left);
}

#include "warpsim/api/repeats.h"

#include <string.h>

#include "warpsim/core/exec/schedule.h"
#include "warpsim/core/program/dataflow.h"
#include "warpsim/observers/counters.h"
#include "warpsim/observers/gaps.h"
#include "warpsim/observers/timing.h"

// A few seconds.
#define MOST_STEPS_TO_FILL 3e8

typedef struct {
    const Operation *operation;
    const uint8_t *parameters;
    double scale;
    uint32_t last_number; // Of the last operation that it has served for.
} Repeat;

// The same launch has the same key.
static uint64_t key_of(const Work *work) {
    uint64_t key = random_mix((uintptr_t)work->kernel) + work->geometry.dynamic_shared_bytes;
    for (unsigned axis = 0; axis < 3; axis++) {
        key = random_mix(key) +
              ((uint64_t)work->geometry.grid[axis] << 32 | work->geometry.block[axis]);
    }
    for (uint32_t i = 0; i < function_parameter_bytes(work->kernel->counted); i++) {
        key = random_mix(key) + work->parameters[i];
    }
    return key;
}

void repeats_remember(Device *device, const Work *work, const Operation *operation) {
    if (timing_of(operation) && timing_of(operation)->is_sampled) {
        Repeat repeat = {operation, work->parameters, device->machine.settings.scale,
                         operation->number};
        void *kept = arena_copy(&device->machine.words, &repeat, 1, sizeof repeat);
        table_put(&device->repeats, NULL, key_of(work), kept);
        table_put(&device->repeats, "number", operation->number, kept);
    }
}

bool repeats_reuse(Device *device, const Work *work, Operation *operation) {
    Repeat *repeat = device->repeats.count ? table_get(&device->repeats, NULL, key_of(work)) : NULL;
    if (!repeat || repeat->scale != device->machine.settings.scale ||
        (dataflow_of(work->kernel->counted)->memory_steers &&
         timeline_may_have_written(&device->machine.timeline, repeat->last_number))) {
        return false;
    }
    repeat->last_number = operation->number;
    VECTOR_EACH (object, gaps_of(repeat->operation)->written) {
        SLOT(*object, gaps) = (Operation *)repeat->operation;
    }
    SLOT(operation, timing) = SLOT(repeat->operation, timing);
    SLOT(operation, dependents) = SLOT(repeat->operation, dependents);
    SLOT(operation, counters) = SLOT(repeat->operation, counters);
    return true;
}

static void fill(Device *device, Operation *cause) {
    const Repeat *repeat = table_get(&device->repeats, "number", cause->number);
    const Gaps *gaps = gaps_of(cause);
    bool can_fill = repeat && gaps->steps_to_fill && gaps->steps_to_fill <= MOST_STEPS_TO_FILL;
    VECTOR_EACH (object, gaps->written) {
        can_fill &= gaps_cause(*object) == cause && !(*object)->freed;
    }
    if (!can_fill) {
        return;
    }
    Machine *machine = &device->machine;
    Launch launch = {.machine = machine,
                     .program = &machine->counted,
                     .operation = cause,
                     .kernel = (Function *)timing_of(cause)->kernel,
                     .parameters = repeat->parameters,
                     .mode = MODE_FAST,
                     .step_limit = machine->settings.step_limit,
                     .is_unobserved = true};
    program_bind(launch.program, cause->device);
    schedule_run(&launch);
    VECTOR_EACH (object, gaps->written) {
        SLOT(*object, gaps) = launch.stopped ? cause : NULL;
    }
}

void repeats_fill_inputs(Device *device, const Work *work) {
    if (!device->repeats.count || !dataflow_of(work->kernel->counted)->memory_steers) {
        return;
    }
    uint64_t address;
    uint32_t bytes = function_parameter_bytes(work->kernel->counted);
    for (uint32_t at = 0; at + sizeof address <= bytes; at += sizeof address) {
        memcpy(&address, work->parameters + at, sizeof address);
        const Object *object = memory_find(&device->machine.memory, address);
        if (object && gaps_cause(object)) {
            fill(device, gaps_cause(object));
        }
    }
}

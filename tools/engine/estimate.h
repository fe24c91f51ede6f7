// A step's time on the settings' GPU, as the simulator's model estimates it for one benchmark case.
// tests/harness/cases/reduction.h says how a case of gigabytes is made cheap.
#pragma once

#include "engine/cache.h"
#include "engine/engine.h"

// Its text belongs to `json`, which may be handed to another process.
typedef struct {
    json_t *json;
    const char *gap; // Why there is no number, in sentences. The rest holds only if this is NULL.

    double milliseconds;
    const char *limit, *advice;
    const char *gpu;
    bool is_checked;         // The GPU's profile comes from measurements, not a data sheet.
    const char *scaled_from; // The label of the small case that was run, or NULL.

    const char *problem, *size, *unit;
    double bytes, amount, copy_milliseconds;
} Estimate;

// Whether the step has a description and runs on the simulated GPU.
bool estimate_is_possible(const Step *step);

// The case at which a step is judged on its speed. It is "" if the step has no benchmark, and then
// means the case at which its ideas are judged. The caller frees it.
char *estimate_main_case(const Step *step);

// `ours`, unless NULL, gets the solution's estimate, made in the same way. Both are cached.
Estimate estimate_step(Engine *engine, const Step *step, const char *source, const char *case_name,
                       Estimate *ours);

// The two halves of that, for a caller that cannot have both files in place at once. If `ours` is
// sampled and the result is not, it compares only with a solution's estimate that `runs_whole`.
Estimate estimate_alone(Engine *engine, const Step *step, const char *source, const char *case_name,
                        bool runs_whole);
Estimate estimate_beside(Engine *engine, const Step *step, const char *source,
                         const char *case_name, const Estimate *ours);
bool estimate_is_sampled(const Estimate *estimate);

// Whether a time limit or a fault of the machine had a part in it, so that it may not repeat.
bool estimate_is_unsettled(const Estimate *estimate);

// Always runs, and with more options for warpsim.
Estimate estimate_with_options(Engine *engine, const Step *step, const char *source,
                               const char *case_name, const Command *options);

// For a program that times itself with events when it is given the argument "estimate", and prints
// "milliseconds: " and the number. Only `milliseconds` is set. It is cached like the others.
Estimate estimate_program(const Engine *engine, const Built *program, void (*before_running)(void));

// Takes the reference.
Estimate estimate_from_json(json_t *json);
void estimate_free(Estimate *estimate);

// NULL if warpsim has the settings' GPU, and otherwise its message, to free.
char *estimate_refusal_of_gpu(Engine *engine);

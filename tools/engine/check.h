// Checks one step: builds its workers and its tutorial's checker, and runs that.
#pragma once

#include "common/json.h"
#include "common/verdict.h"
#include "engine/build.h"

typedef struct {
    Verdict verdict;
    Backend backend;
    char *message;
    bool is_right_on_device; // Whatever the verdict, kernels gave the right output.
    double milliseconds;     // Of the last call on the GPU, if it was timed.
    json_t *tests;           // Each case's name, status, message and seconds, or NULL.
    char *failing_case;      // The label of the case that the verdict is about, or NULL.
    json_t *job;             // What check_write_case or check_ask got.
} Outcome;

Outcome check_step(Engine *engine, const Step *step, const char *source);

// Whether nvcc, where it is installed, accepts a file that only the simulator has compiled: a
// compile error if it does not, and otherwise a pass, with any notes of ptxas on lost speed.
Outcome check_with_nvcc(Engine *engine, const Step *step, const char *source);

// Writes the job of the settings' case into `folder`, so that a worker can be run on it under any
// tool. On a pass, `job` has its `label`, the worker's `arguments` and the `simulator_options`.
Outcome check_write_case(Engine *engine, const Step *step, Backend backend, const char *folder);

// Gives the step's checker a request that is no check. It takes the request.
Outcome check_ask(Engine *engine, const Step *step, json_t *request);

// Checks the step's exercise, and records the verdict in the learner's progress. A grader error
// says nothing about the work, and so replaces no earlier verdict.
Outcome check_own_work(Engine *engine, const Step *step);

// With the message and the details that a checker wrote in `answer`.
Outcome outcome_from_json(const json_t *answer, Verdict verdict, Backend backend);

// What a build alone says: a pass if it succeeded.
Outcome outcome_of_build(const Built *built, Backend backend);
void outcome_free(Outcome *outcome);

// Adds what check_step will build.
void check_list_products(Engine *engine, const Step *step, const char *source,
                         ProductList *products);

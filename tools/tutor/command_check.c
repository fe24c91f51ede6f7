// check, and the commands that only build: prepare for the simulator, and compile for a GPU.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "common/files.h"
#include "common/text.h"
#include "engine/check_many.h"
#include "engine/exercise.h"
#include "engine/libraries.h"
#include "engine/progress.h"
#include "tutor/junit.h"
#include "tutor/speed.h"
#include "tutor/terminal.h"
#include "tutor/tutor.h"

static void print_totals(const int *counts) {
    int failed = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        failed += verdict_is_failure(verdict) ? counts[verdict] : 0;
    }
    printf("%d passed, %d failed", counts[VERDICT_PASS], failed);
    for (Verdict verdict = VERDICT_NOT_STARTED; verdict < VERDICT_COUNT; verdict++) {
        if (counts[verdict] && !verdict_is_failure(verdict)) {
            printf(", %d %s", counts[verdict], verdict_name(verdict));
        }
    }
    putchar('\n');
}

typedef struct {
    Tutor *tutor;
    int counts[VERDICT_COUNT];
    bool any_failed;
    Text junit;
    Backend timed_on; // BACKEND_ANY unless the one step that was checked is to be timed.
    bool awaits_nvcc; // The one step that was checked has passed in the simulator.
} Checking;

static bool is_own_work(const Tutor *tutor) {
    return !tutor->file && !tutor->uses_solutions;
}

static const char *source_of(void *context, const Step *step) {
    return tutor_source(((Checking *)context)->tutor, step);
}

static Outcome check(void *context, const Step *step) {
    Tutor *tutor = ((Checking *)context)->tutor;
    if (step->lacks_solution && tutor->uses_solutions) {
        return (Outcome){VERDICT_UNAVAILABLE, BACKEND_ANY,
                         text_copy("This copy of the course has no solutions.")};
    }
    return is_own_work(tutor) ? check_own_work(&tutor->engine, step)
                              : check_step(&tutor->engine, step, tutor_source(tutor, step));
}

static void report(void *context, const Step *step, const Outcome *outcome) {
    Checking *checking = context;
    const Tutor *tutor = checking->tutor;
    tutor_print_outcome(tutor, step, outcome, step_list_width(&tutor->steps),
                        outcome->verdict != VERDICT_NOT_STARTED || tutor->steps.count == 1);
    checking->counts[outcome->verdict]++;
    checking->any_failed |=
        verdict_is_failure(outcome->verdict) || outcome->verdict == VERDICT_GRADER_ERROR;
    if (tutor->steps.count == 1 && speed_is_wanted(step, outcome)) {
        checking->timed_on = outcome->backend;
    }
    checking->awaits_nvcc = tutor->steps.count == 1 && outcome->verdict == VERDICT_PASS &&
                            outcome->backend == BACKEND_SIMULATOR;
    if (tutor->junit) {
        junit_add_step(&checking->junit, step, outcome);
    }
}

// nvcc takes seconds, so it speaks after the verdict, which it may then take back.
static void ask_nvcc(Checking *checking, const Step *step) {
    Tutor *tutor = checking->tutor;
    fflush(stdout);
    Outcome opinion = check_with_nvcc(&tutor->engine, step, tutor_source(tutor, step));
    if (opinion.verdict != VERDICT_PASS) {
        checking->timed_on = BACKEND_ANY;
        free(text_take(&checking->junit));
        report(checking, step, &opinion);
        if (is_own_work(tutor)) {
            OWNED char *fingerprint = progress_fingerprint(step);
            progress_record_verdict(step, opinion.verdict, backend_name(opinion.backend),
                                    fingerprint);
        }
    } else if (*opinion.message) {
        terminal_print_indented(opinion.message);
    }
    outcome_free(&opinion);
}

int command_check(Tutor *tutor) {
    Checking checking = {tutor};
    const Step *first = tutor->steps.at[0];
    OWNED char *fingerprint = is_own_work(tutor) ? progress_fingerprint(first) : NULL;
    check_many(&tutor->engine, (ManyChecks){&tutor->steps, &checking, source_of, check, report});
    bool any_passed = checking.counts[VERDICT_PASS];
    if (tutor->steps.count > 1) {
        print_totals(checking.counts);
    }
    if (checking.awaits_nvcc) {
        ask_nvcc(&checking, first);
    }
    if (checking.timed_on) {
        OWNED char *speed = speed_report(&tutor->engine, (Passed){first, tutor_source(tutor, first),
                                                                  checking.timed_on, fingerprint});
        terminal_print_indented(speed);
    }
    if (is_own_work(tutor) && !checking.any_failed && (any_passed || tutor->steps.count > 1)) {
        tutor_print_next(tutor, progress_step_after(&tutor->course, first));
    }
    if (tutor->junit && !junit_save(&checking.junit, tutor->junit)) {
        fprintf(stderr, "tutor: cannot write %s: %s\n", tutor->junit, strerror(errno));
        return STATUS_USAGE;
    }
    return any_passed && !checking.any_failed ? 0 : STATUS_FAILED;
}

static int build_all(Tutor *tutor, ProductList products, size_t built_already) {
    build_ahead(&tutor->engine, &products);
    int failures = 0;
    VECTOR_EACH (product, products) {
        Built built = build_product(&tutor->engine, *product);
        if (built.status) {
            fprintf(stderr, "%s does not build:\n%s",
                    product->source ? product->source : product->step->tutorial->name, built.log);
            failures++;
        }
        built_free(&built);
    }
    size_t count = built_already + products.count;
    printf("Built %zu of %zu.\n", count - (size_t)failures, count);
    free(products.at);
    return failures ? STATUS_FAILED : 0;
}

static bool lacks_library(Tutor *tutor, const char *name, const char *libraries) {
    OWNED char *missing = libraries_missing(&tutor->engine.host, libraries);
    if (missing) {
        printf("%s is not built. %s\n", name, missing);
    }
    return missing;
}

int command_prepare(Tutor *tutor) {
    ProductList products = {0};
    VECTOR_EACH (step, tutor->steps) {
        const char *libraries = (*step)->libraries;
        if (!(*step)->needs_gpu && (libraries_have_stand_ins(libraries) ||
                                    !lacks_library(tutor, (*step)->full_name, libraries))) {
            VECTOR_PUSH(products,
                        {PRODUCT_WORKER, *step, tutor_source(tutor, *step), BACKEND_SIMULATOR});
        }
    }
    return build_all(tutor, products, 0);
}

// Whether `step` follows `previous` on one ladder, and so is linked with the same things.
static bool continues(const Step *step, const Step *previous) {
    return step && previous && step->tutorial == previous->tutorial && step->function &&
           previous->function && text_equal(step->example, previous->example);
}

// Every solution goes through all of nvcc's phases. A ladder's first is linked with the example,
// and its last with the worker. An exercise needs only a third of that: the simulator's checks link
// it, and nvcc reads its host code on the way to device code. It is derived afresh, so that a
// learner's edits do not matter.
static void add_solution_and_exercise(ProductList *products, const Step *step, const Step *previous,
                                      const Step *next) {
    ProductKind solution = step->function ? PRODUCT_LIBRARY : PRODUCT_EXAMPLE;
    ProductKind exercise = step->needs_gpu ? solution : PRODUCT_DEVICE_CODE;
    bool ends_ladder = step->function && !continues(next, step);
    if (step->function && !continues(step, previous) && step_has_example(step)) {
        solution = PRODUCT_EXAMPLE;
        exercise = ends_ladder ? PRODUCT_WORKER : exercise;
    } else if (ends_ladder) {
        solution = PRODUCT_WORKER;
    }
    VECTOR_PUSH(*products, {solution, step, step->solution, BACKEND_GPU});
    VECTOR_PUSH(*products, {exercise, step, exercise_write_untouched(step), BACKEND_GPU});
}

// Builds each product as a trial, and returns how many built. One that fails stays in the list, to
// be built as a learner's would be, and only that can condemn it.
static size_t try_all(Engine *engine, ProductList *products) {
    VECTOR_EACH (product, *products) {
        product->is_trial = true;
    }
    build_ahead(engine, products);
    size_t tried = products->count, failed = 0;
    VECTOR_EACH (product, *products) {
        Built built = build_product(engine, *product);
        product->is_trial = false;
        if (built.status != BUILT) {
            products->at[failed++] = *product;
        }
        built_free(&built);
    }
    products->count = failed;
    return tried - failed;
}

int command_compile(Tutor *tutor) {
    ProductList products = {0};
    StepList steps = {0};
    const Step *timed = NULL;
    engine_probe(&tutor->engine);
    VECTOR_EACH (step, tutor->steps) {
        if (!tutor->engine.host.nvcc ||
            !lacks_library(tutor, (*step)->full_name, (*step)->libraries)) {
            VECTOR_PUSH(steps, *step);
        }
    }
    for (size_t i = 0; i < steps.count; i++) {
        const Step *step = steps.at[i];
        add_solution_and_exercise(&products, step, i ? steps.at[i - 1] : NULL,
                                  i + 1 < steps.count ? steps.at[i + 1] : NULL);
        if (step->bench && !(timed && step_shares_problem(timed, step)) &&
            !(tutor->engine.host.nvcc &&
              lacks_library(tutor, "Its benchmark", step->tutorial->bench_libraries))) {
            VECTOR_PUSH(products, {PRODUCT_BENCH, timed = step, NULL, BACKEND_GPU});
        }
    }
    free(steps.at);
    VECTOR_PUSH(products, {PRODUCT_PROFILER, tutor->steps.at[0], NULL, BACKEND_GPU});
    VECTOR_PUSH(products, {PRODUCT_TRACER, tutor->steps.at[0], NULL, BACKEND_GPU});
    size_t built = try_all(&tutor->engine, &products);
    return build_all(tutor, products, built);
}

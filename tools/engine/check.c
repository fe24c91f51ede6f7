#include "engine/check.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "common/process.h"
#include "engine/exercise.h"
#include "engine/libraries.h"
#include "engine/machine_fault.h"
#include "engine/progress.h"
#include "engine/toolkit.h"
#include "engine/variants.h"

// A checker runs a worker on each back end, and some run the simulated one many times.
enum { CHECKER_TIME_FACTOR = 10 };

void outcome_free(Outcome *outcome) {
    free(outcome->message);
    free(outcome->failing_case);
    json_decref(outcome->job);
    json_decref(outcome->tests);
}

Outcome outcome_from_json(const json_t *answer, Verdict verdict, Backend backend) {
    const char *label = json_string_value(json_object_get(answer, "case"));
    return (Outcome){verdict,
                     backend,
                     text_copy(json_text_at(answer, "message")),
                     .is_right_on_device = json_is_true(json_object_get(answer, "right_on_device")),
                     .milliseconds = json_number_value(json_object_get(answer, "milliseconds")),
                     .tests = json_incref(json_object_get(answer, "tests")),
                     .failing_case = label ? text_copy(label) : NULL,
                     .job = json_incref(json_object_get(answer, "exported"))};
}

// Takes the cause. If that is NULL, the outcome stays as it is.
static Outcome unless_machine_failed(Outcome outcome, char *cause) {
    if (!cause) {
        return outcome;
    }
    Outcome error = {VERDICT_GRADER_ERROR, outcome.backend,
                     text_format("%s\n" MACHINE_FAULT_NOTE, cause)};
    outcome_free(&outcome);
    free(cause);
    return error;
}

// Such a step is judged on the GPU alone. A stand-in has only part of its library, so where the
// real one can run, any use of it may pass.
static bool is_traced(const Step *step, Backend backend) {
    return step->needs_gpu || (backend == BACKEND_GPU && libraries_have_stand_ins(step->libraries));
}

void check_list_products(Engine *engine, const Step *step, const char *source,
                         ProductList *products) {
    OWNED char *reason = NULL;
    Backend backend = engine_choose_backend(engine, step, &reason);
    if (backend == BACKEND_ANY || exercise_is_untouched(step, source)) {
        return;
    }
    // A problem's steps share one checker, and a second build of it would only hold up a core.
    if (!products->count || !step_shares_problem(products->at[products->count - 1].step, step)) {
        VECTOR_PUSH(*products, {PRODUCT_CHECKER, step, NULL, BACKEND_ANY});
    }
    if (backend == BACKEND_SIMULATOR) {
        // Checks in parallel could not.
        libraries_install_stand_ins(&engine->host, ".", step->libraries);
    }
    if (!is_traced(step, backend)) {
        VECTOR_PUSH(*products, {PRODUCT_WORKER, step, source, BACKEND_SIMULATOR});
    }
    if (backend == BACKEND_GPU) {
        VECTOR_PUSH(*products, {PRODUCT_WORKER, step, source, BACKEND_GPU});
    }
}

Outcome outcome_of_build(const Built *built, Backend backend) {
    static const Verdict VERDICTS[] = {[BUILD_FAILED] = VERDICT_COMPILE_ERROR,
                                       [BUILD_NOT_SIMULATED] = VERDICT_UNAVAILABLE,
                                       [BUILD_LACKS_COMPILER] = VERDICT_UNAVAILABLE,
                                       [BUILD_BROKEN] = VERDICT_GRADER_ERROR};
    return (Outcome){VERDICTS[built->status], backend, text_copy(built->log ? built->log : "")};
}

// Criterion's own status and report cannot be trusted, so the verdict comes back in a file.
static Outcome run_checker(const Engine *engine, const Step *step, const char *checker,
                           json_t *request) {
    OWNED char *folder = folder_make_temporary("tutor");
    if (!folder) {
        return (Outcome){VERDICT_GRADER_ERROR, BACKEND_ANY,
                         text_format("Cannot make a temporary folder: %s", strerror(errno))};
    }
    OWNED char *request_path = text_format("%s/request.json", folder);
    OWNED char *verdict_path = text_format("%s/verdict.json", folder);
    json_object_set_new(request, "folder", json_text(folder));
    json_object_update_missing_new(
        request,
        json_pack("{so ss ss so*}", "exchange",
                  json_text(engine->guards.exchange ? engine->guards.exchange : folder), "check",
                  step->check, "seed", engine->settings.seed, "case",
                  engine->settings.case_name ? json_text(engine->settings.case_name) : NULL));
    json_dump_file(request, request_path, 0);
    Command command = {.capture = true, .seconds = CHECKER_TIME_FACTOR * engine->settings.seconds};
    // Under the project's own tests, this would make the checker take itself for one of them.
    command_add(&command, "env", "-u", "BXFI_MAP", checker, "--jobs=1");
    command_addf(&command, "--filter=*/%s", step->problem ? "*" : step->check);

    OWNED char *notice =
        text_format("Still checking %s. A run that takes %d seconds is stopped as endless.\n",
                    step->name, engine->settings.seconds);
    command.notice =
        engine->guards.exchange || json_object_get(request, "estimate") ? NULL : notice;
    command_set(&command, "TUTOR_TRIAL", request_path);
    ProcessResult result = process_run(&command);
    json_t *answer = json_load_file(verdict_path, 0, NULL);
    Outcome outcome = outcome_from_json(
        answer, verdict_named(json_text_at(answer, "verdict")),
        text_equal(json_text_at(answer, "backend"), "gpu") ? BACKEND_GPU : BACKEND_SIMULATOR);
    if (!answer) {
        free(outcome.message);
        outcome.message =
            text_format("The check called %s gave no verdict.\n%s", step->check, result.output);
    }
    // A worker that cannot write its answers looks like one that crashed. A guard has its own
    // watch.
    if (outcome.verdict != VERDICT_PASS && !engine->guards.exchange) {
        outcome = unless_machine_failed(outcome, machine_fault_of_folder(folder));
    }
    json_decref(answer);
    free(result.output);
    folder_remove(folder);
    return outcome;
}

// Without the simulator, a trace on the GPU shows what the step does.
static void ask_for_trace(Engine *engine, const Step *step, json_t *request) {
    Built tracer = build_product(engine, (Product){PRODUCT_TRACER, step, NULL, BACKEND_GPU});
    OWNED char *path = tracer.status ? NULL : realpath(tracer.path, NULL);
    OWNED char *cuobjdump = toolkit_find_tool(engine->host.nvcc, "cuobjdump");
    json_object_set_new(request, "tracer", json_text(path));
    json_object_set_new(request, "cuobjdump", json_text(cuobjdump));
    built_free(&tracer);
}

static json_t *words_of(const Command *command) {
    json_t *words = json_array();
    VECTOR_EACH (word, command->words) {
        json_array_append_new(words, json_text(*word));
    }
    return words;
}

Outcome check_ask(Engine *engine, const Step *step, json_t *request) {
    json_object_set_new(request, "simulator_guard",
                        words_of(&engine->guards.prefixes[GUARD_SIMULATING]));
    Built checker = build_product(engine, (Product){PRODUCT_CHECKER, step, NULL, BACKEND_ANY});
    Outcome outcome = checker.status ? outcome_of_build(&checker, BACKEND_ANY)
                                     : run_checker(engine, step, checker.path, request);
    json_decref(request);
    built_free(&checker);
    return outcome;
}

static Outcome judge(Engine *engine, const Step *step, const Built *simulated,
                     const Built *on_gpu) {
    json_t *request = json_pack(
        "{si so s{so si} so so so}", "seconds", engine->settings.seconds, "warpsim",
        json_text(engine->host.warpsim), "card", "name", json_text(engine->host.gpu.name),
        "multiprocessors", engine->host.gpu.multiprocessors, "card_worker", json_text(on_gpu->path),
        "simulated_worker", json_text(simulated->status ? NULL : simulated->path), "simulator_gap",
        json_text(simulated->status ? simulated->log : NULL));
    json_object_update_new(
        request, json_pack("{sb so sb sb}", "tally", engine->settings.tallies, "card_guard",
                           words_of(&engine->guards.prefixes[GUARD_ON_GPU]), "is_strict",
                           engine->settings.is_strict, "is_timed", engine->settings.is_timed));
    json_object_set_new(request, "opens_failures",
                        json_boolean(engine->settings.opens_failures && !engine->guards.exchange));
    if (on_gpu->path && (is_traced(step, BACKEND_GPU) || step->may_be_traced)) {
        ask_for_trace(engine, step, request);
    }
    Outcome outcome = check_ask(engine, step, request);
    // A worker that had to be killed may have left the GPU unusable.
    if (outcome.verdict == VERDICT_TIMEOUT && outcome.backend == BACKEND_GPU) {
        engine_reprobe_gpu(engine);
    }
    return outcome;
}

Outcome check_write_case(Engine *engine, const Step *step, Backend backend, const char *folder) {
    return check_ask(
        engine, step,
        json_pack("{ss so}", "export", backend_name(backend), "exchange", json_text(folder)));
}

// A step that cannot run here is still compiled, if the toolkit has what that takes.
static Outcome compile_only(Engine *engine, const Step *step, const char *source,
                            const char *reason) {
    bool is_wanted =
        engine->host.nvcc && !engine->settings.backend && !exercise_is_untouched(step, source);
    OWNED char *missing = is_wanted ? libraries_missing(&engine->host, step->libraries) : NULL;
    if (!is_wanted || missing) {
        return (Outcome){VERDICT_UNAVAILABLE, BACKEND_ANY, text_copy(reason)};
    }
    Built built = build_product(engine, (Product){PRODUCT_WORKER, step, source, BACKEND_GPU});
    Outcome outcome =
        built.status == BUILD_BROKEN ? outcome_of_build(&built, BACKEND_ANY)
        : built.status == BUILD_FAILED
            ? (Outcome){VERDICT_COMPILE_ERROR, BACKEND_ANY, text_format("%s%s", built.log, reason)}
            : (Outcome){VERDICT_UNAVAILABLE, BACKEND_ANY,
                        text_format("%s%s", reason, built.status ? "" : " The file compiles.")};
    built_free(&built);
    return outcome;
}

// What ptxas says when it cannot keep wgmma asynchronous, or ignores a setmaxnreg.
static char *performance_notes(const char *log) {
    Text notes = {0};
    for (const char *at = log; at && (at = strstr(at, "Potential Performance Loss"));) {
        int length = (int)strcspn(at, "\n");
        text_addf(&notes, "%s%.*s\n",
                  notes.length
                      ? ""
                      : "The file builds for a GPU, but ptxas warns that it may be slow there:\n",
                  length, at);
        at += length;
    }
    return text_take(&notes);
}

// A toolkit that is too old for the step, or lacks a library, says nothing about the work.
Outcome check_with_nvcc(Engine *engine, const Step *step, const char *source) {
    bool has_nvcc = engine->host.nvcc && !text_equal(getenv("WARPSIM_NVCC"), "none");
    Built built =
        has_nvcc ? build_product(engine, (Product){PRODUCT_DEVICE_CODE, step, source, BACKEND_GPU})
                 : (Built){0};
    OWNED char *blame = text_format("%s(", path_name(source));
    bool is_refused = built.status == BUILD_FAILED && strstr(built.log, blame);
    Outcome outcome = {
        is_refused ? VERDICT_COMPILE_ERROR : VERDICT_PASS, BACKEND_SIMULATOR,
        is_refused
            ? text_format("nvcc refuses this file, so it would not build for a GPU:\n%s", built.log)
            : performance_notes(built.status == BUILT ? built.log : NULL)};
    if (!is_refused && *outcome.message && built.path) {
        unlink(built.path); // A build that is kept has no log, and the next check would be silent.
    }
    built_free(&built);
    return outcome;
}

Outcome check_step(Engine *engine, const Step *step, const char *source) {
    if (access(source, R_OK) != 0) {
        return (Outcome){VERDICT_COMPILE_ERROR, BACKEND_ANY,
                         text_format("Cannot read %s: %s", source, strerror(errno))};
    }
    if (variants_await_id(step)) {
        return (Outcome){VERDICT_NOT_STARTED, BACKEND_ANY,
                         text_copy("You have a variant of your own. To get it, run make variant "
                                   "ID=... in the top folder,\nwith the id that README.md names.")};
    }
    OWNED char *reason = NULL;
    Backend backend = engine_choose_backend(engine, step, &reason);
    if (backend == BACKEND_ANY) {
        // A library or a GPU is found by building a program, which a full disk also prevents.
        bool was_probed = step->uses_opencl || engine->host.gpu.is_present;
        return unless_machine_failed(compile_only(engine, step, source, reason),
                                     was_probed ? machine_fault_of_folder("build/steps") : NULL);
    }
    if (!engine->settings.case_name && exercise_is_untouched(step, source)) {
        return (Outcome){VERDICT_NOT_STARTED, BACKEND_ANY,
                         text_format("%s\nEdit %s. Any change, even a comment, starts the checks.",
                                     step->task, source)};
    }
    if (engine->settings.asks_nvcc_first && backend == BACKEND_SIMULATOR) {
        Outcome opinion = check_with_nvcc(engine, step, source);
        if (opinion.verdict != VERDICT_PASS) {
            return opinion;
        }
        outcome_free(&opinion);
    }
    Built simulated = {0}, on_gpu = {0};
    if (backend == BACKEND_GPU) {
        on_gpu = build_product(engine, (Product){PRODUCT_WORKER, step, source, BACKEND_GPU});
    }
    if (backend == BACKEND_SIMULATOR && !engine->guards.exchange) {
        libraries_install_stand_ins(&engine->host, ".", step->libraries);
    }
    if (!is_traced(step, backend) && !on_gpu.status) {
        simulated =
            build_product(engine, (Product){PRODUCT_WORKER, step, source, BACKEND_SIMULATOR});
    }
    // What nvcc accepts and clang does not is no mistake of the learner's.
    Outcome outcome =
        on_gpu.status ? outcome_of_build(&on_gpu, BACKEND_GPU)
        : simulated.status == BUILD_BROKEN || (simulated.status && backend == BACKEND_SIMULATOR)
            ? outcome_of_build(&simulated, BACKEND_SIMULATOR)
            : judge(engine, step, &simulated, &on_gpu);
    built_free(&simulated);
    built_free(&on_gpu);
    return outcome;
}

Outcome check_own_work(Engine *engine, const Step *step) {
    OWNED char *fingerprint = progress_fingerprint(step);
    Outcome outcome = check_step(engine, step, step->exercise);
    // Asking for a back end that is not there says nothing about the work.
    bool says_nothing = outcome.verdict == VERDICT_UNAVAILABLE
                            ? engine->settings.backend != BACKEND_ANY
                            : outcome.verdict == VERDICT_GRADER_ERROR && progress_has_verdict(step);
    if (!says_nothing) {
        // What cannot run here must not hold the learner up, even if it does not compile.
        bool has_nowhere =
            outcome.verdict == VERDICT_COMPILE_ERROR && !outcome.backend && step->needs_gpu;
        progress_record_verdict(step, has_nowhere ? VERDICT_UNAVAILABLE : outcome.verdict,
                                backend_name_for(step, outcome.backend), fingerprint);
    }
    return outcome;
}

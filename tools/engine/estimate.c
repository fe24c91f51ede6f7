// A sample of the real size is the better estimate, but its outputs are incomplete and cannot be
// compared. So a sample is dropped for a whole run of the small case, which is compared and scaled,
// if it fails or if the step does less in it than the problem and our solution both take. That
// serves an honest answer whose later launches need the earlier ones' output, and it gives nothing
// to one that skips work at the real size.
#include "engine/estimate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "engine/check.h"
#include "engine/libraries.h"

// Many times what an estimate takes, so that a busy machine still gets one.
enum { ESTIMATE_SECONDS = 30, PROGRAM_SECONDS = 600 };

// The share of each measure that a sample must reach.
static const struct {
    const char *measure;
    double share;
    bool is_for_medals; // In a tutorial, an answer may do far better than the step's solution.
} FLOORS[] = {
    {"bytes", 0.9, false},
    {"operations", 0.7, false},
    {"stored_bytes", 0.9, true},
    {"instructions", 0.4, true},
};

typedef struct {
    const Step *step;
    const char *source, *case_name;
    const Command *options; // NULL for a run that may be cached.
    bool runs_whole;
} Run;

// A step for one chip uses wgmma, which the model of time does not know.
bool estimate_is_possible(const Step *step) {
    return step->problem && !step->needs_gpu && !step->is_for_one_chip && !step->uses_opencl &&
           !libraries_have_stand_ins(step->libraries);
}

char *estimate_main_case(const Step *step) {
    const char *cases = step->bench ? step->bench : "";
    OWNED char *spaced = text_format(" %s ", cases);
    return strstr(spaced, " headline ") ? text_copy("headline")
                                        : text_format("%.*s", (int)strcspn(cases, " \n"), cases);
}

Estimate estimate_from_json(json_t *json) {
    const json_t *work = json_object_get(json, "work");
    double bytes = json_number_at(work, "bytes");
    return (Estimate){json,
                      json_string_value(json_object_get(json, "gap")),
                      json_number_at(json, "us") * 1e-3,
                      json_text_at(json, "limit"),
                      json_text_at(json, "advice"),
                      json_text_at(json, "gpu"),
                      json_is_true(json_object_get(json, "is_checked")),
                      json_string_value(json_object_get(json, "scaled_from")),
                      json_text_at(work, "problem"),
                      json_text_at(work, "size"),
                      json_text_at(work, "unit"),
                      bytes,
                      json_number_at(work, "amount"),
                      work ? bytes / json_number_at(json, "copy_gbs") * 1e-6 : 0};
}

void estimate_free(Estimate *estimate) {
    json_decref(estimate->json);
}

static Estimate no_estimate(const char *reason) {
    return estimate_from_json(json_pack("{so}", "gap", json_text(reason)));
}

// False if the build has no key, since its source changed meanwhile.
static bool count_build(uint64_t *hash, const Built *built) {
    OWNED char *folder = path_folder(built->path);
    OWNED char *key = text_format("%s/key", folder);
    *hash = inputs_hash_file(*hash, key);
    return file_exists(key);
}

// All that an estimate depends on, beside its case. NULL if that is not known. A program that times
// itself has no checker and no seed.
static char *cache_key(const Engine *engine, const Built *checker, const Built *program) {
    uint64_t hash =
        inputs_hash_file(inputs_hash_file(0, engine->host.warpsim), engine->settings.gpu);
    bool is_known = (!checker || (!checker->status && count_build(&hash, checker))) &&
                    count_build(&hash, program);
    return is_known ? text_format("%016llx %s %s", (unsigned long long)hash, engine->settings.gpu,
                                  checker ? engine->settings.seed : "")
                    : NULL;
}

static char *cache_key_of_run(Engine *engine, const Run *run, const Built *worker) {
    Built checker = build_product(engine, (Product){PRODUCT_CHECKER, run->step, NULL, BACKEND_ANY});
    char *key = cache_key(engine, &checker, worker);
    built_free(&checker);
    return key;
}

static char *cache_path(const Built *program, const char *case_name, bool runs_whole) {
    OWNED char *folder = path_folder(program->path);
    return text_format("%s/estimate-%s%s.json", folder, case_name, runs_whole ? "-whole" : "");
}

// NULL unless the file has this key.
static json_t *cache_load(const char *path, const char *key) {
    json_t *kept = key ? json_load_file(path, 0, NULL) : NULL;
    if (kept && text_equal(json_text_at(kept, "key"), key)) {
        return kept;
    }
    json_decref(kept);
    return NULL;
}

static void cache_store(const char *path, const char *key, json_t *estimate) {
    if (key) {
        json_object_set_new(estimate, "key", json_text(key));
        OWNED char *text = json_dumps(estimate, 0);
        file_write_text(path, text);
    }
}

static json_t *request_for(const Engine *engine, const Run *run, const Built *worker) {
    json_t *options = run->options ? json_array() : NULL;
    for (size_t i = 0; options && i < run->options->words.count; i++) {
        json_array_append_new(options, json_text(run->options->words.at[i]));
    }
    // A guard keeps its own limit, which does not count the wait for a busy core.
    int seconds = engine->guards.exchange ? engine->settings.seconds
                                          : LESSER(engine->settings.seconds, ESTIMATE_SECONDS);
    return json_pack("{si so so s{so so sb so*}}", "seconds", seconds, "warpsim",
                     json_text(engine->host.warpsim), "simulated_worker", json_text(worker->path),
                     "estimate", "gpu", json_text(engine->settings.gpu), "case",
                     json_text(run->case_name), "runs_whole", run->runs_whole, "options", options);
}

static Estimate run_built(Engine *engine, const Run *run, const Built *worker) {
    OWNED char *key = run->options ? NULL : cache_key_of_run(engine, run, worker);
    OWNED char *path = cache_path(worker, run->case_name, run->runs_whole);
    json_t *kept = cache_load(path, key);
    if (kept) {
        return estimate_from_json(kept);
    }
    Outcome outcome = check_ask(engine, run->step, request_for(engine, run, worker));
    Estimate estimate =
        outcome.job ? estimate_from_json(json_incref(outcome.job)) : no_estimate(outcome.message);
    if (outcome.verdict == VERDICT_TIMEOUT || outcome.verdict == VERDICT_GRADER_ERROR) {
        json_object_set_new(estimate.json, "is_unsettled", json_true());
    }
    // Other failures may be the machine's.
    if (outcome.job || outcome.verdict == VERDICT_UNAVAILABLE) {
        cache_store(path, key, estimate.json);
    }
    outcome_free(&outcome);
    return estimate;
}

static Estimate run_once(Engine *engine, const Run *run) {
    Built worker =
        build_product(engine, (Product){PRODUCT_WORKER, run->step, run->source, BACKEND_SIMULATOR});
    Estimate estimate = worker.status ? no_estimate(worker.log) : run_built(engine, run, &worker);
    if (worker.status == BUILD_BROKEN) {
        json_object_set_new(estimate.json, "is_unsettled", json_true());
    }
    built_free(&worker);
    return estimate;
}

bool estimate_is_unsettled(const Estimate *estimate) {
    return json_is_true(json_object_get(estimate->json, "is_unsettled"));
}

bool estimate_is_sampled(const Estimate *estimate) {
    return json_is_true(json_object_get(estimate->json, "is_sampled"));
}

// Takes the sample. If the small case gives no number either, both reasons stand.
static Estimate run_whole_instead(Engine *engine, Run run, Estimate sample) {
    run.runs_whole = true;
    Estimate whole = run_once(engine, &run);
    bool is_unsettled = estimate_is_unsettled(&sample) || estimate_is_unsettled(&whole);
    if (whole.gap && !text_equal(whole.gap, sample.gap)) {
        OWNED char *reasons = text_format(
            "%s\n%s",
            sample.gap ? sample.gap : "At full size it does less work than the problem takes.",
            whole.gap);
        estimate_free(&whole);
        whole = no_estimate(reasons);
    }
    json_object_set_new(whole.json, "is_unsettled", json_boolean(is_unsettled));
    estimate_free(&sample);
    return whole;
}

static Estimate run_either_way(Engine *engine, Run run) {
    Estimate first = run_once(engine, &run);
    return first.gap && *run.case_name && !run.runs_whole ? run_whole_instead(engine, run, first)
                                                          : first;
}

static double measure_of(const Estimate *estimate, const char *part, const char *measure) {
    const json_t *value = json_object_get(json_object_get(estimate->json, part), measure);
    return value ? json_number_value(value) : INFINITY;
}

static bool does_too_little(const Step *step, const Estimate *sample, const Estimate *ours) {
    for (size_t i = 0; i < COUNT_OF(FLOORS); i++) {
        const char *measure = FLOORS[i].measure;
        double least =
            LESSER(measure_of(sample, "work", measure),
                   estimate_is_sampled(ours) ? measure_of(ours, "effort", measure) : INFINITY);
        if ((step->tutorial->is_challenge || !FLOORS[i].is_for_medals) && isfinite(least) &&
            measure_of(sample, "effort", measure) < FLOORS[i].share * least) {
            return true;
        }
    }
    return false;
}

Estimate estimate_alone(Engine *engine, const Step *step, const char *source, const char *case_name,
                        bool runs_whole) {
    return run_either_way(engine, (Run){step, source, case_name, .runs_whole = runs_whole});
}

Estimate estimate_beside(Engine *engine, const Step *step, const char *source,
                         const char *case_name, const Estimate *ours) {
    Run own = {step, source, case_name, .runs_whole = !ours->gap && !estimate_is_sampled(ours)};
    Estimate estimate = run_either_way(engine, own);
    return estimate_is_sampled(&estimate) && does_too_little(step, &estimate, ours)
               ? run_whole_instead(engine, own, estimate)
               : estimate;
}

Estimate estimate_step(Engine *engine, const Step *step, const char *source, const char *case_name,
                       Estimate *ours) {
    Run run = {step, step->solution, case_name};
    Estimate solution = step->lacks_solution ? no_estimate("This copy has no solutions.")
                                             : run_either_way(engine, run);
    Estimate estimate = text_equal(source, step->solution)
                            ? estimate_from_json(json_incref(solution.json))
                            : estimate_beside(engine, step, source, case_name, &solution);
    if (ours && !estimate.gap && !estimate_is_sampled(&estimate) &&
        estimate_is_sampled(&solution)) {
        estimate_free(&solution);
        run.runs_whole = true;
        solution = run_once(engine, &run);
    }
    if (ours) {
        *ours = solution;
    } else {
        estimate_free(&solution);
    }
    return estimate;
}

Estimate estimate_with_options(Engine *engine, const Step *step, const char *source,
                               const char *case_name, const Command *options) {
    return run_either_way(engine, (Run){step, source, case_name, options});
}

Estimate estimate_program(const Engine *engine, const Built *program,
                          void (*before_running)(void)) {
    static const char LABEL[] = "milliseconds: ";
    OWNED char *key = cache_key(engine, NULL, program);
    OWNED char *path = cache_path(program, "program", false);
    json_t *kept = cache_load(path, key);
    if (kept) {
        return estimate_from_json(kept);
    }
    before_running();
    Command command = {.capture = true, .seconds = PROGRAM_SECONDS};
    command_add(&command, engine->host.warpsim, "--estimate", engine->settings.gpu, "--sample",
                "--run", program->path, "--", "estimate");
    OWNED char *output = process_run(&command).output;
    const char *line = strstr(output, LABEL);
    double milliseconds = line ? strtod(line + strlen(LABEL), NULL) : 0;
    if (!(milliseconds > 0 && isfinite(milliseconds))) {
        return no_estimate("The simulator could not judge one of the launches.\n");
    }
    json_t *json = json_pack("{sf}", "us", milliseconds * 1e3);
    cache_store(path, key, json);
    return estimate_from_json(json);
}

char *estimate_refusal_of_gpu(Engine *engine) {
    Command command = {.capture = true};
    command_add(&command, engine->host.warpsim, "--estimate", "list");
    OWNED char *known = process_run(&command).output;
    command_add_split(&command, known);
    bool is_known = file_exists(engine->settings.gpu);
    VECTOR_EACH (word, command.words) {
        is_known |= text_equal(*word, engine->settings.gpu);
    }
    command_free(&command);
    return is_known ? NULL
                    : text_format("'%s' is neither a profile's file nor one of these GPUs:\n%s",
                                  engine->settings.gpu, known);
}

#include "tests/harness/stages.h"

#include "tests/harness/opening.h"
#include "tests/harness/run.h"

static bool simulate(Trial *trial, const Stage *stage) {
    (void)stage;
    const char *gap = json_text_at(trial->request, "simulator_gap");
    trial->simulator_gap = *gap ? gap : NULL;
    trial->on_card = trial->is_right_on_device = false;
    trial->has_answers = trial->was_simulated = false;
    if (trial_has_worker(trial, false)) {
        trial->was_simulated = run_step(trial);
    }
    return trial->was_simulated;
}

static bool compare(Trial *trial, const Stage *stage) {
    bool has_answers = trial->has_answers && trial->on_card == stage->on_card;
    if (has_answers) {
        call_compare((Call *)stage->subject);
    }
    return has_answers;
}

// Counts come from optimised code whose results are thrown away. In a strict check, that code must
// give the right answer too, or a step could show the counters a decoy.
static bool simulate_optimised(Trial *trial, const Stage *stage) {
    (void)stage;
    if (!trial->was_simulated) {
        return false;
    }
    trial->runs_optimised = true;
    trial->was_simulated = run_step(trial);
    trial->runs_optimised = false;
    VECTOR_EACH (call, trial->calls) {
        if (trial->was_simulated && call_takes_part(*call)) {
            call_compare(*call);
        }
    }
    return trial->was_simulated;
}

static bool examine_trace(Trial *trial) {
    trace_divide(trial, trial->judge_program);
    return !trial->judge_program && conduct_expect_work_on_device(trial);
}

static bool examine_simulation(Trial *trial, const Stage *stage) {
    (void)stage;
    trial->is_on_device = trial->was_simulated && examine_trace(trial);
    return trial->was_simulated;
}

static bool run_on_card(Trial *trial, const Stage *stage) {
    (void)stage;
    trial->on_card = true;
    trial->has_answers = false;
    return run_step(trial);
}

static bool expect_complete(Trial *trial, const Stage *stage) {
    (void)stage;
    if (trial->simulator_gap && !run_is_traced(trial)) {
        trial_conclude(trial, trial->on_card ? VERDICT_INCOMPLETE : VERDICT_UNAVAILABLE, "%s\n%s",
                       trial->on_card ? "The output is right on the GPU, but the checks for races "
                                        "and for the step's idea need the simulator."
                                      : "This code needs a GPU.",
                       trial->simulator_gap);
    }
    if (!trial->was_simulated && !trial->simulation) {
        trial_conclude(trial, VERDICT_INCOMPLETE,
                       "The output is right on the GPU, but the check of the step's idea needs "
                       "the toolkit's CUPTI, with no profiler or debugger attached.");
    }
    if (!trial->was_simulated) {
        examine_trace(trial);
    }
    trial->is_right_on_device = trial->is_on_device;
    return true;
}

static bool export_job(Trial *trial, const Stage *stage) {
    (void)stage;
    run_export(trial);
    return true;
}

static void add_comparisons(Stages *stages, Trial *trial, bool on_card) {
    VECTOR_EACH (call, trial->calls) {
        if (!trial->judge_program && (on_card || !(*call)->card_only)) {
            VECTOR_PUSH(*stages,
                        {text_format("%s%s", (*call)->label, on_card ? ", on the GPU" : ""),
                         compare, *call, on_card, .only_compares = true});
        }
    }
}

// A step that cannot be simulated still passes through the first stage, which resets the trial.
void stages_add_simulation(Stages *stages, Trial *trial) {
    trial->explain_failure = opening_add_output;
    VECTOR_PUSH(*stages, {text_copy("runs in the simulator"), simulate});
    if (!trial_has_worker(trial, false)) {
        return;
    }
    add_comparisons(stages, trial, false);
    if (!trial->judge_program && trial_asks_for(trial, "is_strict")) {
        VECTOR_PUSH(*stages, {text_copy("is right when optimised"), simulate_optimised});
    }
    VECTOR_PUSH(*stages, {text_copy("works on the device"), examine_simulation});
}

void stages_add_card(Stages *stages, Trial *trial) {
    if (trial_has_worker(trial, true)) {
        VECTOR_PUSH(*stages, {text_copy("runs on the GPU"), run_on_card});
        add_comparisons(stages, trial, true);
    }
    VECTOR_PUSH(*stages, {text_copy("can be checked in full"), expect_complete});
}

void stages_add_export(Stages *stages) {
    VECTOR_PUSH(*stages, {text_copy("has its job written"), export_job});
}

void stages_run(Stages *stages, Trial *trial) {
    VECTOR_EACH (stage, *stages) {
        stage->run(trial, stage);
        free(stage->name);
    }
    free(stages->at);
}

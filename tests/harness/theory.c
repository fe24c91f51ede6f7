// The Criterion test of a described problem: a theory whose parameter is a stage of the trial.
//
// A theory runs all its parameters in one process, where a parameterised test would start one for
// each at 20 ms, and the stages can share one worker's answers. A failed assertion ends its stage,
// and Criterion goes on to the next. It shows the assertion's message only to the report hooks in
// its runner, so the hook here leaves that in a file, and each stage begins by settling the last.
#include <criterion/hooks.h>
#include <criterion/stats.h>
#include <criterion/theories.h>
#include <unistd.h>

#include "common/files.h"
#include "tests/harness/described.h"

// The build asks the linker for this symbol, which brings the test into the checker.
const char theory_of_described_problem[] = "";

static struct {
    Trial *trial;
    Stages stages;
    json_t *tests;
    const Stage *current;
    enum { STAGE_FAILED, STAGE_SKIPPED, STAGE_PASSED } ending;
    double started;
} progress;

static char *message_path(void) {
    return text_format("%s.failed", getenv("TUTOR_TRIAL"));
}

ReportHook(ASSERT)(struct criterion_assert_stats *assertion) {
    OWNED char *path = message_path();
    if (!assertion->passed && !file_exists(path)) {
        file_write_text(path, assertion->message);
    }
}

// The harness records its own verdicts. An assertion that failed without one is an idea's.
static void settle(void) {
    static const char *const STATUSES[] = {"failed", "skipped", "passed"};
    Trial *trial = progress.trial;
    OWNED char *path = message_path();
    OWNED char *message = file_read(path, NULL);
    unlink(path);
    progress.ending = message ? STAGE_FAILED : progress.ending;
    if (progress.ending == STAGE_FAILED && !trial_has_result(trial)) {
        trial->on_card &= !trial->was_simulated; // The counts are the simulator's.
        trial_record(trial, message ? VERDICT_MISSES_THE_POINT : VERDICT_GRADER_ERROR,
                     message ? message : "A stage of the check ended early.");
    }
    json_array_append_new(progress.tests,
                          json_pack("{so ss so sf}", "name", json_text(progress.current->name),
                                    "status", STATUSES[progress.ending], "message",
                                    json_text(message), "seconds",
                                    process_clock() - progress.started));
    progress.current = NULL;
}

TheoryDataPoints(step, passes_each_stage) = {DataPoints(int, 0)};

// Each point costs several messages to Criterion's runner, so there is one for each stage and one
// more to finish.
static void begin(void) {
    progress.trial = trial_begin();
    progress.tests = json_array();
    described_plan(progress.trial, &progress.stages);
    struct criterion_datapoints *points = CR_TH_INTERNAL_TDP(step, passes_each_stage);
    points->len = progress.stages.count + 1;
    int *numbers = points->arr = alloc_zeroed(points->len, sizeof *numbers);
    for (size_t i = 0; i < points->len; i++) {
        numbers[i] = (int)i;
    }
}

static void finish(Trial *trial) {
    trial_record(trial, VERDICT_PASS,
                 trial->simulator_gap
                     ? "The simulator cannot run this file here, so nothing has looked for races."
                     : "");
    trial_add_to_result(trial, "tests", progress.tests);
}

Theory((int number), step, passes_each_stage, .init = begin) {
    Trial *trial = progress.trial;
    if (progress.current) {
        settle();
    }
    if ((size_t)number == progress.stages.count) {
        finish(trial);
    }
    cr_assume_lt((size_t)number, progress.stages.count);
    const Stage *stage = progress.current = &progress.stages.at[number];
    progress.started = process_clock();
    progress.ending = STAGE_FAILED;
    // After a verdict, the other cases' outputs are still worth reporting.
    bool is_due = !trial_has_result(trial) || stage->only_compares;
    progress.ending = is_due && stage->run(trial, stage) ? STAGE_PASSED : STAGE_SKIPPED;
}

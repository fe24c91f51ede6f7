#include "tests/harness/run.h"

#include <string.h>

#include "tests/harness/exchange.h"
#include "tests/harness/printed.h"
#include "tests/harness/stopwatch.h"
#include "warpsim/cli/status.h"

enum { SHOWN_OUTPUT_BYTES = 2000 };

// The worker can see the simulator's seed, so that must not give away the seed of the inputs.
enum { SIMULATOR_SEEDS = 1 << 16 };

// In the simulator, kernels are limited by a count, which is the same on every machine. The clock
// is for host code that never ends.
#define STEP_LIMIT "40000000"

// The caps on host code in the simulator, and on any worker with all that it starts. The simulator
// gets a few seconds after the limit on time in which to name the line.
enum { HOST_MEGABYTES = 1024, WORKER_MEGABYTES = 4096, REPORT_SECONDS = 4 };

static const char *worker_for(const Trial *trial, bool on_card) {
    return json_text_at(trial->request, on_card ? "card_worker" : "simulated_worker");
}

bool run_is_traced(const Trial *trial) {
    return trial->on_card && !trial->was_simulated && *json_text_at(trial->request, "tracer");
}

static void add_simulated_gpu(const Trial *trial, Command *command, const Exchange *exchange) {
    command_add(command, "--sealed", exchange->folder);
    command_addf(command, "--seed=%d", (int)((trial_seed(trial) + trial->order) % SIMULATOR_SEEDS));
    if (trial->estimating.words.count) {
        command_add_words(command, &trial->estimating);
        // A medal must not depend on whether nvcc is there to count the registers.
        command_set(command, "WARPSIM_NVCC", "none");
    } else {
        command_addf(command, "--multiprocessors=%d", trial->multiprocessors);
    }
    // The cases are small, and whole steps are checked side by side.
    command_add(command, "--jobs=1", "--strict=block-order");
    if (trial->refused_practice) {
        command_addf(command, "--strict=%s", trial->refused_practice);
    }
    if (trial->devices > 1) {
        command_addf(command, "--devices=%d", trial->devices);
    }
}

static void add_simulator(const Trial *trial, Command *command, const Exchange *exchange,
                          int64_t failing_call) {
    command_add(command, json_text_at(trial->request, "warpsim"), "--run",
                worker_for(trial, false));
    if (!trial->estimating.words.count) {
        command_add(command, "--step-limit", STEP_LIMIT);
    }
    command_addf(command, "--time-limit=%d", command->seconds);
    command->seconds += REPORT_SECONDS;
    if (command->megabytes) {
        command_addf(command, "--memory-limit=%d", HOST_MEGABYTES);
    }
    add_simulated_gpu(trial, command, exchange);
    if (trial->asked_writer) {
        command_add(command, "--last-writer", trial->asked_writer);
    }
    if (failing_call) {
        command_addf(command, "--fail-call=%lld", (long long)failing_call);
    }
    command_add_split(command, trial->runs_optimised ? "--no-check --" : "--");
}

static void add_card_worker(const Trial *trial, Command *command, const Exchange *exchange) {
    if (run_is_traced(trial)) {
        OWNED char *trace = exchange_path(exchange, FILE_TRACE);
        command_add(command, "env");
        command_addf(command, "TUTOR_TRACE=%s", trace);
        command_addf(command, "CUDA_INJECTION64_PATH=%s", json_text_at(trial->request, "tracer"));
    }
    command_add(command, worker_for(trial, true));
}

static ProcessResult run_worker(Trial *trial, const Exchange *exchange, bool is_program,
                                int64_t failing_call) {
    OWNED char *job = exchange_path(exchange, FILE_JOB);
    OWNED char *answer = exchange_path(exchange, FILE_ANSWER);
    Command command = {.capture = true, .seconds = (int)json_integer_at(trial->request, "seconds")};
    Stopwatch stopwatch = {0};
    bool is_timed = trial->on_card && !is_program && trial_asks_for(trial, "is_timed");
    if (is_timed && !stopwatch_start(&stopwatch, exchange->folder)) {
        trial_conclude(trial, VERDICT_GRADER_ERROR, "Cannot start the stopwatch.");
    }
    trial_add_guard(trial, &command);
    command.megabytes = command.words.count ? 0 : WORKER_MEGABYTES; // A guard has its own cap.
    trial->on_card ? add_card_worker(trial, &command, exchange)
                   : add_simulator(trial, &command, exchange, failing_call);
    if (trial->has_secret) {
        command_add(&command, "--secret");
    }
    if (!is_program) {
        command_add(&command, job, answer, stopwatch.path, stopwatch.reply_path);
    }
    if (printed_is_shown(trial)) {
        command_set(&command, MARKS_VARIABLE, "1");
    }
    double deadline = process_clock() + (double)json_integer_at(trial->request, "seconds");
    ProcessResult result = process_run(&command);
    trial->milliseconds = is_timed ? 1e3 * stopwatch_stop(&stopwatch) : 0;
    if (!trial->on_card) {
        trial->simulation = json_loadf(exchange->files[FILE_SIMULATION], 0, NULL);
    } else if (run_is_traced(trial)) {
        trial->simulation = card_trace_read(exchange->files[FILE_TRACE]);
    }
    trial->has_ended = process_clock() < deadline;
    printed_divide(trial, result.output);
    return result;
}

static const char *output_tail(const Trial *trial, const ProcessResult *result) {
    if (trial->suspect && printed_is_shown(trial)) {
        return "";
    }
    size_t length = strlen(result->output);
    return length > SHOWN_OUTPUT_BYTES
               ? text_next_line(result->output + length - SHOWN_OUTPUT_BYTES)
               : result->output;
}

// The driver numbers its calls from 1. A leak is found only when they are all over.
static const Call *call_of_finding(const Trial *trial, const json_t *finding) {
    size_t index = (size_t)json_integer_at(finding, "section") - 1;
    return index < trial->calls.count && !trial->judge_program &&
                   !text_equal(json_text_at(finding, "kind"), "leak")
               ? trial->calls.at[index]
               : NULL;
}

static char *findings_text(const Trial *trial) {
    Text text = {0};
    size_t index;
    json_t *finding;
    json_array_foreach (json_object_get(trial->simulation, "findings"), index, finding) {
        text_addf(&text, "%s", json_text_at(finding, "report"));
        if (call_of_finding(trial, finding)) {
            text_addf(&text, "  It happened with %s.\n", call_of_finding(trial, finding)->label);
        }
    }
    return text_take(&text);
}

// `context` says which call was running, as the start of a sentence. False if the simulator
// refused.
static bool judge_ending(Trial *trial, const ProcessResult *result, const char *context) {
    if (result->is_out_of_memory) {
        trial_conclude(trial, VERDICT_FAULT, "%s took more than the cap of %d MB of memory.",
                       context, WORKER_MEGABYTES);
    }
    if (result->timed_out) {
        trial_conclude(trial, VERDICT_TIMEOUT, "%s did not finish in %d seconds.", context,
                       (int)json_integer_at(trial->request, "seconds"));
    }
    if (!trial->on_card && !trial->simulation) {
        trial->suspect = NULL;
        trial_conclude(trial, VERDICT_GRADER_ERROR, "The simulator failed with status %d.\n%s",
                       result->status, output_tail(trial, result));
    }
    const json_t *first =
        trial->on_card ? NULL : json_array_get(json_object_get(trial->simulation, "findings"), 0);
    // A step that ends the program leaves the driver's buffers behind, which is the lesser matter.
    if (text_equal(json_text_at(first, "kind"), "leak") && !*json_text_at(first, "file")) {
        first = NULL;
    }
    if (first && result->status == WARPSIM_UNSUPPORTED) {
        trial->simulator_gap = findings_text(trial);
        return false;
    }
    if (first) {
        OWNED char *findings = findings_text(trial);
        trial->suspect =
            call_of_finding(trial, first) ? call_of_finding(trial, first) : trial->suspect;
        const char *kind = json_text_at(first, "kind");
        bool is_late = text_equal(kind, "hang") || text_equal(kind, "budget");
        trial_conclude(trial, is_late ? VERDICT_TIMEOUT : VERDICT_FAULT, "%s", findings);
    }
    if (result->status > PROCESS_SIGNALLED) {
        trial_conclude(trial, VERDICT_FAULT, "%s crashed: %s.\n%s", context,
                       strsignal(result->status - PROCESS_SIGNALLED), output_tail(trial, result));
    }
    return true;
}

static bool run_calls(Trial *trial) {
    Exchange exchange = exchange_open(trial);
    ProcessResult result = run_worker(trial, &exchange, false, 0);
    const Call *stopped = exchange_unanswered(trial, &exchange);
    OWNED char *context =
        stopped ? text_format("With %s, the step", stopped->label) : text_copy("The step");
    trial->suspect = stopped;
    bool has_run = judge_ending(trial, &result, context);
    if (has_run && (stopped || result.status)) {
        trial_conclude(trial, VERDICT_FAULT, "%s ended the program, with status %d.\n%s", context,
                       result.status, output_tail(trial, &result));
    }
    if (has_run) {
        exchange_read_answers(trial, &exchange);
    }
    trial->has_answers = has_run;
    exchange_close(&exchange);
    VECTOR_EACH (call, trial->calls) {
        (*call)->output = result.output;
    }
    return has_run;
}

static bool run_program(Trial *trial) {
    Exchange exchange = exchange_open(trial);
    ProcessResult result = run_worker(trial, &exchange, true, 0);
    exchange_close(&exchange);
    if (!judge_ending(trial, &result, "The program")) {
        return false;
    }
    trial_expect_output(trial, result.status == 0, "The program ends with status %d.\n%s",
                        result.status, output_tail(trial, &result));
    const json_t *card = json_object_get(trial->request, "card");
    if (!trial->on_card || !trial->was_simulated) {
        trial->calls.at[0]->output = result.output;
    }
    trial->judge_program(
        trial,
        &(ProgramRun){result.output, trial->on_card,
                      trial->on_card ? json_text_at(card, "name") : "warpsim simulated device",
                      trial->on_card ? (int)json_integer_at(card, "multiprocessors")
                                     : trial->multiprocessors});
    return true;
}

bool run_step(Trial *trial) {
    return trial->judge_program ? run_program(trial) : run_calls(trial);
}

json_t *run_alone(const Call *call, const char *asked_writer, Call *again) {
    Trial alone = *call->trial;
    *again = (Call){&alone, call->label, false, call->buffers, call->numbers};
    alone.calls.at = &again;
    alone.calls.count = 1;
    alone.asked_writer = asked_writer;
    alone.simulation = NULL;
    Exchange exchange = exchange_open(&alone);
    free(run_worker(&alone, &exchange, false, 0).output);
    if (asked_writer && !exchange_unanswered(&alone, &exchange)) {
        exchange_read_answers(&alone, &exchange);
    }
    exchange_close(&exchange);
    again->trial = call->trial;
    return alone.simulation;
}

static int sealed_transfers(const Trial *trial) {
    int count = 0;
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(trial->simulation, "calls"), index, entry) {
        count += text_ends_with(json_text_at(entry, "name"), "Sealed");
    }
    return count;
}

// Unchecked, fresh memory reads as zero, as it often does on a GPU. So a fault is caught only by
// the test's own assertions, and never by a finding of the simulator.
bool trial_run_test(Trial *trial, int variant, TestRun *run) {
    if (!trial_has_worker(trial, false)) {
        return false;
    }
    Trial apart = *trial;
    memset(&apart.calls, 0, sizeof apart.calls);
    apart.has_secret = apart.runs_optimised = true;
    Call *call = trial_add_call(&apart, "the test");
    int32_t *start = call_starting_values(call, call_output(call, "secret", INTS, 2));
    start[0] = variant;
    start[1] = false;

    Exchange exchange = exchange_open(&apart);
    ProcessResult result = run_worker(&apart, &exchange, true, 0);
    bool has_run = judge_ending(&apart, &result, "The test");
    if (has_run && exchange_unanswered(&apart, &exchange)) {
        trial_conclude(&apart, VERDICT_FAULT,
                       "The test ended the program, with status %d. Fail with an assertion.\n%s",
                       result.status, output_tail(&apart, &result));
    }
    if (has_run) {
        exchange_read_answers(&apart, &exchange);
        trial_expect_idea(&apart, sealed_transfers(&apart) == 2,
                          "The test calls functions that belong to the checks.");
        const int32_t *end = (const int32_t *)call->answers[0].guarded;
        *run = (TestRun){!result.status, end[1], output_tail(&apart, &result)};
    }
    exchange_close(&exchange);
    return has_run;
}

void run_export(Trial *trial) {
    trial->on_card = text_equal(json_text_at(trial->request, "export"), "gpu");
    Exchange exchange = exchange_open(trial);
    OWNED char *job = exchange_path(&exchange, FILE_JOB);
    OWNED char *answer = exchange_path(&exchange, FILE_ANSWER);
    Command options = {0};
    add_simulated_gpu(trial, &options, &exchange);
    json_t *words = json_array();
    VECTOR_EACH (word, options.words) {
        json_array_append_new(words, json_text(*word));
    }
    trial->exported =
        json_pack("{so so s[oo]}", "label", json_text(trial->calls.at[0]->label),
                  "simulator_options", words, "arguments", json_text(job), json_text(answer));
    command_free(&options);
    free(exchange.folder);
}

// Whether the step got past the failed call to any other work.
static bool carried_on(const Trial *trial, size_t failed_number) {
    const json_t *calls = json_object_get(trial->simulation, "calls");
    for (size_t i = failed_number; i < json_array_size(calls); i++) {
        const char *name = json_text_at(json_array_get(calls, i), "name");
        if (!strstr(name, "LastError") && !text_starts_with(name, "cudaFree")) {
            return true;
        }
    }
    return false;
}

void trial_expect_errors_checked(Trial *trial, const Call *call) {
    bool was_on_card = trial->on_card;
    trial->on_card = false;
    size_t index;
    json_t *entry;
    json_array_foreach (call_trace(call), index, entry) {
        const char *name = json_text_at(entry, "name");
        if (strstr(name, "LastError")) {
            continue;
        }
        Exchange exchange = exchange_open(trial);
        ProcessResult result =
            run_worker(trial, &exchange, false, json_integer_at(entry, "number"));
        exchange_close(&exchange);
        bool is_launch = text_equal(name, "cudaLaunchKernel");
        bool stopped = json_integer_at(trial->simulation, "status") != 0 &&
                       !carried_on(trial, (size_t)json_integer_at(entry, "number"));
        trial_expect_idea(
            trial, stopped,
            "When %s, the step's CUDA call number %zu, is made to fail, the step carries on. %s",
            is_launch ? "the launch" : name, index + 1,
            is_launch ? "A launch returns nothing: ask cudaGetLastError() straight after it."
                      : "Check what it returns.");
        free(result.output);
    }
    trial->on_card = was_on_card;
}

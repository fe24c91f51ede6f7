// --time-limit and --memory-limit, and how long runs behave.
#include <signal.h>

#include "warpsim/tests/simulator.h"

#define PROGRAM CASES "sim_only/limits.cu"

// The start of a report on the line whose comment names the way to misbehave.
static char *report_for(const char *way, const char *severity, const char *words) {
    OWNED char *source = file_read_text(PROGRAM);
    OWNED char *marker = text_format("// %s\n", way);
    const char *marked = strstr(source, marker);
    cr_assert(marked);
    int line = 1;
    for (const char *at = source; at < marked; at++) {
        line += *at == '\n';
    }
    return text_format("limits.cu:%d: %s: %s", line, severity, words);
}

static void expect_stopped(const char *folder, const char *limit, const char *way,
                           const char *kind) {
    OWNED char *report = report_for(way, "error", kind);
    expect_run(simulate("--run", folder, limit, "--", way), FINDING, report);
}

Test(limits, an_endless_host_loop_is_named_by_its_line) {
    static const char *const WAYS[] = {"empty", "sleep", "launch"};
    OWNED char *folder = build_program(PROGRAM);
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        expect_stopped(folder, "--time-limit=1", WAYS[i],
                       "budget: the host code did not finish in 1 ");
    }
}

Test(limits, a_device_that_is_too_small_is_not_the_fault_of_a_program_that_checks) {
    OWNED char *folder = build_program(PROGRAM);
    OWNED char *warning = report_for("large", "warning", "api-misuse: cudaMalloc fails");
    expect_run(simulate("--run", folder, "--device-memory=4", "--", "large"), 3, warning);
    expect_run(simulate("--run", folder, "--memory-limit=512", "--", "unchecked"), FINDING,
               "has 4 GiB");
    expect_run(simulate("--run", folder, "--device-memory=8", "--", "large"), 0, "1 of 8 GiB");
    expect_run(simulate("--run", folder, "--device-memory=0"), USAGE, "from 1 to 256");
}

Test(limits, a_device_whose_size_was_not_chosen_grows_and_says_so) {
    OWNED char *folder = build_program(PROGRAM);
    ProcessResult result = simulate("--run", folder, "--", "large");
    support_expect_output(result, "the device grows");
    expect_run(result, 0, "1 of 8 GiB");
    expect_run(simulate("--run", folder, "--", "vast"), 0, "");
    expect_run(simulate("--run", folder, "--", "negative"), FINDING, "has at most 32 GiB");
}

Test(limits, touched_memory_is_capped_however_it_was_allocated) {
    static const char *const WAYS[] = {"new", "mmap", "fork"};
    OWNED char *folder = build_program(PROGRAM);
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        expect_stopped(folder, "--memory-limit=32", WAYS[i],
                       "memory-limit: the host code took more than the cap of 32 MB");
    }
    expect_run(simulate("--run", folder, "--memory-limit=32", "--time-limit=600", "--", "reserve"),
               0, "");
}

// The script sends the signal only when it has read the finding, so that came before the end.
Test(limits, a_finding_comes_early_and_an_interrupt_keeps_all_and_leaves_nothing) {
    OWNED char *warpsim = support_tool("warpsim"), *folder = support_folder();
    Command command = {0};
    command_set(&command, "TMPDIR", folder);
    command_add(&command, "bash", "-c",
                "exec 3< <(exec env --default-signal \"$0\" \"$1\" -- race 2>&1); run=$!\n"
                "while read -r line <&3 && echo \"$line\" && [[ $line != Read* ]]; do :; done\n"
                "kill -INT $run; cat <&3; wait $run; echo \"status $?, left [$(ls \"$TMPDIR\")]\"",
                warpsim, PROGRAM);
    ProcessResult result = support_run(&command);
    OWNED char *note = report_for("race", "note", "interrupted here, in race_for_long");
    support_expect_output(result, "error: race");
    support_expect_output(result, "at least");
    support_expect_output(result, "begun\n");
    support_expect_output(result, note);
    expect_run(result, 0, "status 130, left []");
}

Test(limits, what_is_long_or_large_is_run_or_explained) {
    OWNED char *folder = build_program(PROGRAM);
    OWNED char *note = report_for("interrupt", "note", "interrupted here, in the host code");
    OWNED char *warpsim = support_tool("warpsim");
    Command command = {0};
    command_add(&command, "env", "--default-signal", warpsim, "--run", folder, "--", "interrupt");
    expect_run(support_run(&command), PROCESS_SIGNALLED + SIGINT, note);
    expect_run(simulate("--run", folder, "--step-limit=100000", "--", "race"), FINDING, "begun\n");
    expect_run(simulate("--run", folder, "--", "flood"), 0,
               "the output of flood is cut after 8 MiB; 207 more calls");
    expect_run(simulate("--run", folder, "--no-check", "--", "blocks"), 0, "");
    expect_run(simulate("--run", folder, "--", "sparse"), 0, "");
    expect_run(simulate("--run", folder, "--", "unwritten"), FINDING, "error: uninitialised");
}

// This is all that watches a worker on a GPU.
Test(limits, a_command_is_capped_with_its_orphans) {
    Command command = {.capture = true, .seconds = 120, .megabytes = 32};
    command_add(&command, "sh", "-c",
                "( (head -c 100000000 /dev/zero; sleep 200) | tail -n 1 & ); sleep 200");
    ProcessResult result = process_run(&command);
    cr_expect(result.is_out_of_memory && !result.timed_out);
    free(result.output);
}

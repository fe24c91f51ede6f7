// What must hold of any estimate. tools/accuracy holds the model to recorded times.
#include <math.h>

#include "common/files.h"
#include "common/json.h"
#include "warpsim/core/machine/findings.h"
#include "warpsim/estimate/queueing.h"
#include "warpsim/tests/simulator.h"

#define SOURCE "tools/warpsim/tests/estimates/launches.cu"

static char *program;

static void build(void) {
    program = support_folder();
    expect_run(simulate("--no-check", "--build", program, SOURCE), 0, "");
}

TestSuite(estimates, .init = build);
TestSuite(estimates_at_length, .init = build);

#define estimate_with(...)                                                                         \
    simulate("--no-check", "--estimate", "h100", "--run", program, __VA_ARGS__)

// The kernel operations in a file that --json wrote.
static json_t *launches_in(const char *path) {
    json_t *results = json_load_file(path, 0, NULL), *launches = json_array(), *call;
    size_t index;
    json_array_foreach (json_object_get(results, "calls"), index, call) {
        json_t *operation = json_array_get(json_object_get(call, "operations"), 0);
        if (json_object_get(operation, "kernel")) {
            json_array_append(launches, operation);
        }
    }
    json_decref(results);
    return launches;
}

// Those of one run. `option` is such as --sample.
static json_t *launches_of(const char *option, const char *name, const char *size) {
    OWNED char *path = text_format("%s/results.json", program);
    expect_run(estimate_with(option, "--json", path, "--", name, size), 0, "warpsim: estimate: ");
    return launches_in(path);
}

static const json_t *estimate_of(const json_t *launches, size_t index) {
    return json_object_get(json_array_get(launches, index), "estimate");
}

static double number_at(const json_t *object, const char *key) {
    cr_assert(json_is_number(json_object_get(object, key)), "no %s; %s", key,
              json_text_at(object, "cannot_judge"));
    return json_number_value(json_object_get(object, key));
}

static void expect_near(double value, double wanted, double tolerance, const char *what) {
    cr_expect(fabs(value / wanted - 1) <= tolerance, "%s: %g, and not %g", what, value, wanted);
}

static double time_of(const char *option, const char *name, const char *size, bool is_sampled) {
    json_t *launches = launches_of(option, name, size);
    double us = number_at(estimate_of(launches, 0), "us");
    cr_expect_eq(json_is_true(json_object_get(estimate_of(launches, 0), "sampled")), is_sampled,
                 "%s of %s with %s", name, size, option);
    json_decref(launches);
    return us;
}

Test(estimates, a_sample_gives_the_whole_launch_s_traffic_and_line) {
    json_t *launches = launches_of("--sample", "copy", "67108864");
    const json_t *estimate = estimate_of(launches, 0);
    const json_t *counters = json_object_get(json_array_get(launches, 0), "counters");
    cr_expect_str_eq(json_text_at(estimate, "limit"), "dram");
    cr_expect_lt(number_at(estimate, "blocks_run"), 67108864.0 / 256 / 4);
    expect_near(number_at(estimate, "dram_bytes"), 8.0 * 67108864, 0.06, "bytes");
    expect_near(number_at(counters, "global_load_bytes"), 4.0 * 67108864, 1e-6, "the counter");
    const json_t *line = json_array_get(json_object_get(estimate, "lines"), 0);
    OWNED char *source = source_line((Place){SOURCE, (uint32_t)json_integer_at(line, "line")});
    cr_expect(strstr(source, "The copy."), "the costliest line is %s", source);
    json_decref(launches);
}

Test(estimates_at_length, scaling_agrees_with_the_full_size) {
    expect_near(time_of("--scale=128", "copy", "262144", false),
                time_of("--sample", "copy", "33554432", true), 0.05, "a grid that grows");
    expect_near(time_of("--scale=16", "fixed", "2162688", false),
                time_of("--sample", "fixed", "34603008", true), 0.1, "a grid that is fixed");
    cr_expect_gt(time_of("--scale=128", "strided", "262144", false),
                 3 * time_of("--scale=128", "copy", "262144", false));
}

Test(estimates, one_block_grows_only_when_asked) {
    OWNED char *path = text_format("%s/results.json", program);
    expect_run(
        estimate_with("--scale=1024", "--scale-one-block", "--json", path, "--", "copy", "256"), 0,
        "");
    json_t *launches = launches_in(path);
    double full = time_of("--scale=1", "copy", "262144", false);
    expect_near(number_at(estimate_of(launches, 0), "us"), full, 0.2, "a grid of one block");
    cr_expect_gt(time_of("--scale=1024", "copy", "256", false), 10 * full);
    json_decref(launches);
}

Test(estimates_at_length, uneven_blocks_are_sampled_fairly) {
    enum { BLOCKS = 16384 };
    json_t *launches = launches_of("--sample", "rising", "4194304");
    cr_expect_lt(number_at(estimate_of(launches, 0), "blocks_run"), BLOCKS / 4.0);
    expect_near(number_at(estimate_of(launches, 0), "flops"),
                2.0 * 4194304 * (BLOCKS / 8.0 - 1) / 2, 0.03, "flops");
    json_decref(launches);
}

Test(estimates, long_loops_are_cut_and_those_after_them_still_count) {
    expect_near(time_of("--sample", "alone", "20000000", true),
                200 * time_of("--sample", "alone", "100000", false), 0.05, "one thread");
    expect_near(time_of("--sample", "queue", "67108864", true),
                time_of("--scale=64", "queue", "1048576", false), 0.2, "a queue of work");
}

Test(estimates, blocks_that_wait_for_others_do_not_hang_in_a_sample) {
    enum { BLOCKS = 262144 };
    cr_expect_gt(time_of("--sample", "relay", "67108864", true), 0.1 * BLOCKS);
    cr_expect_gt(time_of("--sample", "meet", "33792", false),
                 time_of("--sample", "copy", "33792", false));
    expect_run(estimate_with("--sample", "--", "overrun", "33554432"), FINDING, "out-of-bounds");
}

Test(estimates, addresses_from_a_sample_s_output_get_no_number) {
    json_t *launches = launches_of("--sample", "gather", "25165824");
    // The first launch reads nothing, so it is finished, and the second gathers from all over.
    cr_expect_gt(number_at(estimate_of(launches, 1), "dram_bytes"), 24.0 * 25165824);
    cr_expect(strstr(json_text_at(estimate_of(launches, 2), "cannot_judge"), "left out"));
    cr_expect_null(json_object_get(estimate_of(launches, 2), "us"));
    json_decref(launches);
}

static double printed(const char *output, const char *name) {
    OWNED char *start = text_format("%s ", name);
    for (const char *line = output; *line; line = text_next_line(line)) {
        if (text_starts_with(line, start)) {
            return strtod(line + strlen(start), NULL);
        }
    }
    cr_assert_fail("no time for %s in:\n%s", name, output);
    return 0;
}

Test(estimates, events_rank_copies_streams_and_graphs) {
    ProcessResult run = estimate_with("--scale", "256", "--", "streams", "65536");
    OWNED char *output = run.output;
    support_expect_output(run, "event times are estimates");
    cr_expect_gt(printed(output, "pageable"), 3 * printed(output, "pinned"));
    cr_expect_gt(printed(output, "pinned"), 1.2 * printed(output, "overlapped"));
    cr_expect_lt(printed(output, "pinned"), 2 * printed(output, "overlapped"));
    ProcessResult small = estimate_with("--", "streams", "65536");
    ProcessResult again = estimate_with("--", "streams", "65536");
    cr_expect_gt(printed(small.output, "launches"), 2 * printed(small.output, "graph"));
    cr_expect(isnan(printed(small.output, "unjudged")));
    cr_expect_str_eq(small.output, again.output);
    free(again.output);
    expect_run(small, 0, "cannot judge wait_cycles<<<1, 1>>>: it waits for the clock");
}

static void expect_profile(const char *text, int status, const char *words) {
    OWNED char *path = text_format("%s/gpu.json", program);
    cr_assert(file_write_text(path, text));
    expect_run(estimate_with("--estimate", path, "--", "device", "0"), status, words);
}

Test(estimates, the_device_is_the_profile_s_and_bad_ones_are_refused) {
    expect_run(estimate_with("--", "device", "0"), 0, "132 multiprocessors, 232448 bytes");
    expect_run(simulate("--estimate", "list"), 0, "(unchecked)");
    expect_run(estimate_with("--estimate", "t4", "--", "copy", "256"), 0, "unchecked profile");
    expect_run(estimate_with("--estimate", "h900"), USAGE, "h200");
    expect_run(estimate_with("--scale", "nan"), USAGE, "not a number from 1");
    expect_run(simulate("--sample", "--run", program), USAGE, "need --estimate");
#define MINE "{\"version\": 1, \"name\": \"mine\", \"based_on\": "
    expect_profile(MINE "\"h100\", \"multiprocessors\": 7}", 0, "7 multiprocessors");
    expect_profile(MINE "\"h100\", \"l2_cycles\": 0}", USAGE, "\"l2_cycles\" must be");
    expect_profile(MINE "\"h100\", \"multiprocessors\": 0.5}", USAGE, "no GPU has such sizes");
    expect_profile(MINE "\"h900\"}", USAGE, "not a built-in GPU");
    expect_profile("{\"version\": 2, \"name\": \"mine\"}", USAGE, "\"version\": 1");
    expect_profile("{", USAGE, "gpu.json:1:");
}

Test(queueing, a_round_lies_between_its_bounds_and_grows_with_its_customers) {
    Random random = {1};
    for (int trial = 0; trial < 2000; trial++) {
        double customers = 1 + (double)random_below(&random, 256) / 4;
        double demand = (double)random_below(&random, 100);
        double alone = demand + (double)random_below(&random, 3000);
        double round = queueing_round(customers, demand, alone);
        cr_assert(round >= GREATER(alone, customers * demand) - 1e-6);
        cr_assert(round <= alone + (customers - 1) * demand + 1e-6);
        cr_assert(round <= queueing_round(customers + 1, demand, alone) + 1e-6);
    }
}

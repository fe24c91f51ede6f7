// Runs every scenario in cases/ and holds it to its comments. See cases/scenario.h.
#include "warpsim/tests/simulator.h"

typedef struct {
    char *name, *report, *words, *option;
} Scenario;

static int count_reports(const char *output) {
    int count = 0;
    for (; (output = strstr(output, "Read more: ")); output++) {
        count++;
    }
    return count;
}

// A built file of scenarios, and the option that gives it its devices.
typedef struct {
    const char *folder, *devices;
} Suite;

static void expect_outcome(Suite suite, const Scenario *scenario, const char *seed,
                           const char *option) {
    ProcessResult result =
        simulate("--run", suite.folder, suite.devices, "--step-limit=2000000", "--seed", seed,
                 option, scenario->option ? scenario->option : suite.devices, "--", scenario->name);
    const char *output = result.output;
    const char *report = scenario->report;
    bool holds =
        count_reports(output) == (report != NULL) && (!report || strstr(output, report)) &&
        (report && strstr(report, ": error: ") ? result.status == FINDING
                                               : result.status == 0 && strstr(output, "ok\n"));
    cr_expect(holds && (!scenario->words || strstr(output, scenario->words)),
              "%s with --seed %s %s should give \"%s\" and \"%s\", but gave status %d:\n%s",
              scenario->name, seed, option, scenario->report ? scenario->report : "ok",
              scenario->words ? scenario->words : "", result.status, output);
    free(result.output);
}

static void run_scenario(Suite suite, Scenario *scenario) {
    expect_outcome(suite, scenario, "1", "--counters=/dev/null");
    // Which thread is named depends on the seed.
    free(scenario->words);
    scenario->words = NULL;
    expect_outcome(suite, scenario, "2", "--multiprocessors=20");
    expect_outcome(suite, scenario, "3", scenario->report ? "--multiprocessors=8" : "--no-check");
    free(scenario->name);
    free(scenario->report);
    free(scenario->option);
    *scenario = (Scenario){0};
}

static char *text_after(const char *line, const char *start, const char *enders) {
    const char *found = strstr(line, start);
    found = found ? found + strlen(start) : NULL;
    return found ? text_format("%.*s", (int)strcspn(found, enders), found) : NULL;
}

static void run_built(const char *path, const char *folder, const char *devices) {
    OWNED char *source = file_read_text(path);
    Scenario scenario = {0};
    int number = 1, count = 0;
    for (const char *at = source; *at; at = text_next_line(at), number++) {
        OWNED char *line = text_format("%.*s", (int)strcspn(at, "\n"), at);
        OWNED char *kind = text_after(line, "// <- ", "");
        if (kind) {
            free(scenario.report);
            scenario.report = text_format("%s:%d: %s%s: ", path, number,
                                          strchr(kind, ':') ? "" : "error: ", kind);
        }
        scenario.words = scenario.words ? scenario.words : text_after(line, "// says: ", "");
        scenario.option = scenario.option ? scenario.option : text_after(line, "// with: ", "");
        scenario.name = scenario.name ? scenario.name : text_after(line, "SCENARIO(", ")");
        if (scenario.name && text_equal(line, "}")) {
            run_scenario((Suite){folder, devices}, &scenario);
            count++;
        }
    }
    cr_expect(count > 0 && !scenario.name && !scenario.report, "%s is not all scenarios", path);
}

static void run_file_with(const char *path, const char *devices) {
    OWNED char *folder = build_program(path);
    run_built(path, folder, devices);
}

static void run_file(const char *path) {
    run_file_with(path, "--devices=1");
}

Test(scenarios, threads_that_cooperate_correctly_get_no_report) {
    run_file(CASES "correct_threads.cu");
}

Test(scenarios, ordinary_cpp_gets_no_report) {
    run_file(CASES "correct_language.cu");
}

Test(scenarios, correct_uses_of_the_runtime_get_no_report) {
    run_file(CASES "correct_runtime.cu");
}

Test(scenarios, wide_tiles_and_handovers_on_the_host_get_no_report) {
    run_file(CASES "correct_groups.cu");
}

Test(scenarios, correct_uses_of_tensor_cores_get_no_report) {
    run_file(CASES "correct_tensor.cu");
}

Test(scenarios, mistakes_with_tensor_cores_are_named) {
    run_file(CASES "wrong_tensor.cu");
}

// Those of the scenario's first launch.
static long local_requests(const char *folder, const char *scenario) {
    static const char KEY[] = "\"local_requests\":";
    OWNED char *results = text_format("%s/results.json", folder);
    expect_run(simulate("--run", folder, "--counters=/dev/null", "--json", results, "--", scenario),
               0, "ok");
    OWNED char *json = file_read_text(results);
    const char *at = strstr(json, KEY);
    return at ? strtol(at + strlen(KEY), NULL, 10) : -1;
}

Test(scenarios_at_length, hoppers_instructions_run_and_their_mistakes_are_named) {
    const char *path = CASES "sim_only/hopper.cu";
    OWNED char *folder = support_folder();
    expect_run(simulate("--build", folder, "-arch=sm_90a", path), 0, "");
    run_built(path, folder, "--devices=1");
    expect_run(simulate("--run", folder, "--estimate=h100", "--", "ring"), 0, "knows no mbarriers");
    cr_expect_eq(local_requests(folder, "maps_alone_and_in_a_struct"), 0);
    cr_expect_gt(local_requests(folder, "maps_beside_a_local_array"), 0);
}

Test(scenarios_at_length, a_block_shares_out_only_its_own_registers) {
    const char *path = CASES "sim_only/register_pool.cu";
    OWNED char *folder = support_folder();
    expect_run(simulate("--build", folder, "-arch=sm_90a", path), 0, "");
    run_built(path, folder, "--devices=1");
}

Test(scenarios_at_length, a_dependent_launch_races_until_it_waits) {
    const char *path = CASES "sim_only/dependents.cu";
    OWNED char *folder = support_folder();
    expect_run(simulate("--build", folder, "-arch=sm_90", path), 0, "");
    run_built(path, folder, "--devices=1");

    OWNED char *results = text_format("%s/results.json", folder);
    expect_run(simulate("--run", folder, "--json", results, "--", "chain"), 0, "ok");
    OWNED char *json = file_read_text(results);
    static const char *const EXPECTED[] = {
        "{\"starts_early\":false,\"triggers\":true,\"early_load_bytes\":0}",
        "{\"starts_early\":true,\"triggers\":true,\"early_load_bytes\":0}",
        "{\"starts_early\":true,\"triggers\":false,\"early_load_bytes\":512}"};
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        cr_expect(strstr(json, EXPECTED[i]), "no %s in:\n%s", EXPECTED[i], json);
    }
    expect_run(simulate(path, "--", "chain"), 87, "use -arch=sm_90");
}

Test(scenarios, bad_accesses_are_named) {
    run_file(CASES "wrong_memory.cu");
}

Test(scenarios, races_are_named) {
    run_file(CASES "wrong_races.cu");
}

Test(scenarios, missed_barriers_and_endless_loops_are_named) {
    run_file(CASES "wrong_waiting.cu");
}

Test(scenarios, uninitialised_values_are_named) {
    run_file(CASES "wrong_values.cu");
}

Test(scenarios, the_hosts_mistakes_are_named) {
    run_file(CASES "wrong_host.cu");
}

Test(scenarios, common_practice_is_allowed_unless_an_option_says_otherwise) {
    run_file(CASES "sim_only/strictness.cu");
}

Test(scenarios, undefined_behaviour_is_named_and_its_lookalikes_are_not) {
    run_file(CASES "sim_only/undefined.cu");
}

Test(scenarios, broken_promises_about_memory_are_named_and_kept_ones_are_not) {
    run_file(CASES "sim_only/aliasing.cu");
}

Test(scenarios, hazards_get_warnings_and_advice_finds_the_cause) {
    run_file(CASES "sim_only/hazards.cu");
}

Test(scenarios, the_host_side_of_a_copy_is_checked) {
    run_file(CASES "sim_only/host_side.cu");
}

Test(scenarios, what_nvcc_tolerates_is_compiled) {
    run_file(CASES "sim_only/tolerated.cu");
}

Test(scenarios, the_driver_api_works_and_its_mistakes_are_named) {
    run_file(CASES "sim_only/driver.cu");
}

Test(scenarios, children_are_ordered_as_on_a_gpu_and_their_mistakes_are_named) {
    run_file(CASES "sim_only/nested.cu");
}

Test(scenarios, several_devices_keep_their_own_memory_and_order) {
    run_file_with(CASES "sim_only/devices.cu", "--devices=3");
}

Test(scenarios, textures_and_surfaces_follow_the_guide_and_their_misuse_is_named) {
    run_file(CASES "sim_only/textures.cu");
}

Test(scenarios, the_libraries_compute_and_their_misuse_is_named) {
    static const char PATH[] = CASES "sim_only/libraries.cu";
    OWNED char *folder = support_folder();
    expect_run(simulate("--build", folder, PATH, "-lcublas", "-lcublasLt", "-lcufft", "-lcurand",
                        "-lcusparse"),
               0, "");
    run_built(PATH, folder, "--devices=2");
}

Test(scenarios, nccl_exchanges_data_and_its_misuse_is_named) {
    static const char PATH[] = CASES "sim_only/nccl.cu";
    OWNED char *folder = support_folder();
    expect_run(simulate("--build", folder, PATH, "-lnccl"), 0, "");
    run_built(PATH, folder, "--devices=3");
}

Test(scenarios_at_length, thrust_and_cub_run_and_their_reports_name_the_users_line) {
    run_file(CASES "sim_only/cccl.cu");
}

Test(scenarios_at_length, the_newest_clang_gives_the_same_reports) {
    OWNED char *newest = NULL;
    for (int version = 22; version > 16 && !newest; version--) {
        OWNED char *name = text_format("clang++-%d", version);
        newest = path_of_program(name);
    }
    if (!newest) {
        cr_skip_test("no clang from 17 to 22 is installed");
    }
    setenv("WARPSIM_CLANG", newest, true);
    run_file(CASES "correct_language.cu");
    run_file(CASES "sim_only/host_side.cu");
    run_file(CASES "sim_only/tolerated.cu");
    run_file(CASES "sim_only/nested.cu");
}

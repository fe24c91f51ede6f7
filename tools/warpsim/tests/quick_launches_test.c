// Which launches go in lockstep, and which are skipped as repeats. Either way the output
// must be the interpreter's.
#include "warpsim/tests/simulator.h"

typedef struct {
    const char *name;
    const char *finding; // NULL for a program that is right.
    int in_lockstep, repeated;
    const char *strictness; // In place of --strict.
} Case;

static int count_in(const char *text, const char *words) {
    int count = 0;
    for (; (text = strstr(text, words)); text++) {
        count++;
    }
    return count;
}

// What the program prints is held back, since a last report may come before it or after it.
static ProcessResult run_case(const char *folder, const char *option, const Case *each) {
    OWNED char *warpsim = support_tool("warpsim");
    OWNED char *printed = text_format("%s/printed", folder);
    Command command = {0};
    command_add(&command, "sh", "-c", "\"$@\" >\"$0\"; status=$?; cat \"$0\"; exit $status",
                printed, warpsim, each->strictness ? each->strictness : "--strict", option, "--run",
                folder, "--", each->name);
    return support_run(&command);
}

static void run_cases(const Case *cases, size_t count, bool compares) {
    OWNED char *folder = build_program(CASES "sim_only/quick_launches.cu");
    OWNED char *path = text_format("%s/run.json", folder);
    OWNED char *recording = text_format("--json=%s", path);
    for (const Case *each = cases; each < cases + count; each++) {
        ProcessResult result = run_case(folder, recording, each);
        OWNED char *json = file_read_text(path);
        int in_lockstep = count_in(json, "\"lockstep\":true");
        int repeated = count_in(json, "\"repeated\":true");
        cr_expect(in_lockstep == each->in_lockstep && repeated == each->repeated,
                  "%s has %d launches in lockstep, and %d repeats", each->name, in_lockstep,
                  repeated);
        if (compares) {
            expect_run(run_case(folder, "--interpret", each), result.status, result.output);
        }
        expect_run(result, each->finding ? FINDING : 0, each->finding ? each->finding : "ok\n");
    }
}

Test(quick_launches, streams_barriers_textures_and_repeats_keep_their_checks) {
    static const Case ALL[] = {
        {"parts_in_streams", NULL, 4},
        {"parts_that_overlap", "error: race", 1},
        {"wait_for_one_of_two_readers", "error: race", 2},
        {"launch_beside_a_copy", "error: race"},
        {"early_copy_after_a_release", "error: race", 1},
        {"cells_passed_on", NULL, 1},
        {"passed_on_without_a_barrier", "error: race"},
        {"passed_on_between_blocks", "error: race"},
        {"timing_loop", NULL, 14, 7},
        {"loop_in_place", NULL, 6},
        {"changes_between_repeats", NULL, 22, 12},
        {"repeat_on_unwritten_data", "error: uninitialised", 6, 5},
        {"registered_memory", NULL, 2},
        {"repeat_in_another_stream", "error: race", 6, 5},
        {"copy_beside_a_repeat", "error: race", 6, 5},
        {"fetches", NULL, 6, 5},
        {"fetches_after_destruction", "error: use-after-free", 5, 4},
        {"fetches_of_what_is_written", "error: race"},
        {"fetches_of_unwritten_texels", "error: uninitialised"},
        {"warps_in_order", NULL, 1},
        {"read_before_the_warp_has_met", "error: race"},
        {"write_before_the_warp_has_met", "error: race"},
        {"read_from_another_warp", "error: race"},
        {"read_from_another_half", "error: race"},
        {"warps_in_order_with_a_cell_unwritten", "error: uninitialised"},
        {"padded_tile", NULL, 1},
        {"padded_tile_with_a_cell_unwritten", "error: uninitialised"},
        {"managed_with_a_word_unwritten", "error: uninitialised", 1},
        {"padding_is_copied", NULL, 1},
        {"copied_unset_field_is_used", "error: uninitialised"},
        {"copied_unset_field_is_stored", "error: uninitialised"},
        {"field_overwritten_by_an_unset_one", "error: uninitialised"},
        {"steered_by_part_of_a_large_array", "error: race", 1},
        {"barrier_after_a_return", NULL, 1},
        {"barrier_inside_an_if", "error: barrier"},
        {"results_of_atomics_at_first"},
        {"rows_of_doubles_and_narrow_numbers", NULL, 1},
        {"interpreted_timing_loop", NULL, 0, 4},
        {"copy_beside_an_interpreted_repeat", "error: race", 0, 5},
        {"timing_loop_with_a_race", "error: race", 0, 5},
        {"timing_loop_with_a_volatile_flag", .strictness = "--strict=ticket"},
    };
    run_cases(ALL, COUNT_OF(ALL), true);
}

Test(quick_launches_at_length, results_of_atomics_go_in_lockstep_after_a_long_check) {
    static const Case ALL[] = {{"results_of_atomics_later", NULL, 5},
                               {"results_of_atomics_that_collide", "error: race", 4}};
    run_cases(ALL, COUNT_OF(ALL), false);
}

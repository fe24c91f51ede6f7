// Compares warpsim with what a real GPU counted and answered.
#include "warpsim/tests/simulator.h"

Test(recorded, sectors_and_wavefronts_are_the_cards) {
    OWNED char *folder = support_folder();
    OWNED char *path = text_format("%s/counters.csv", folder);
    expect_run(simulate("--counters", path, CASES "patterns.cu"), 0, "ok");
    OWNED char *counted = file_read_text(path);
    OWNED char *measured = file_read_text(CASES "patterns.csv");
    const char *ours = counted;
    for (const char *row = measured; *row; row = text_next_line(row), ours = text_next_line(ours)) {
        OWNED char *start = text_format("%.*s,", (int)strcspn(row, "\n"), row);
        cr_assert(text_starts_with(ours, start), "the GPU has %s but warpsim %.60s", start, ours);
    }
    cr_expect(!*ours, "there are more rows than launches");
}

// Counts from the right, since a kernel's name may hold commas.
static long cell(const char *header, const char *row, const char *column) {
    const char *at = row + strcspn(row, "\n");
    for (const char *name = strstr(header, column); *name != '\n'; name++) {
        at = *name == ',' ? memrchr(row, ',', (size_t)(at - row)) : at;
    }
    const char *comma = memrchr(row, ',', (size_t)(at - row));
    return strtol(comma ? comma + 1 : row, NULL, 10);
}

Test(recorded, the_traffic_of_matrices_is_the_cards) {
    static const char *const COLUMNS[] = {
        "global_load_requests", "global_load_sectors",    "global_store_requests",
        "global_store_sectors", "shared_load_wavefronts", "shared_store_wavefronts",
        "matrix_loads"};
    OWNED char *folder = support_folder();
    OWNED char *path = text_format("%s/counters.csv", folder);
    expect_run(simulate("--no-check", "--counters", path, (CASES "matrix_patterns.cu")), 0, "ok");
    OWNED char *counted = file_read_text(path);
    OWNED char *measured = file_read_text(CASES "matrix_patterns.csv");
    const char *ours = text_next_line(counted), *row = text_next_line(measured);
    for (; *row && *ours; row = text_next_line(row), ours = text_next_line(ours)) {
        for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
            cr_expect(cell(counted, ours, COLUMNS[i]) == cell(measured, row, COLUMNS[i]),
                      "%s differs in %.80s", COLUMNS[i], ours);
        }
    }
    cr_expect(!*ours && !*row, "the rows are not the launches");
}

Test(recorded, products_are_counted_and_so_are_those_that_hide_a_copy) {
    OWNED char *folder = support_folder();
    OWNED char *path = text_format("%s/counters.csv", folder);
    expect_run(
        simulate("--counters", path, (CASES "correct_tensor.cu"), "--", "mma_from_a_pipeline"), 0,
        "ok");
    OWNED char *counted = file_read_text(path);
    const char *row = text_next_line(counted);
    // 16 x 8 x 64 in four slices, of which the last has no copy to hide.
    cr_expect(cell(counted, row, "tensor_instructions") == 4);
    cr_expect(cell(counted, row, "tensor_multiply_adds") == 16L * 8 * 64);
    cr_expect(cell(counted, row, "async_overlapped_multiply_adds") == 16L * 8 * 48);
    cr_expect(cell(counted, row, "async_pipelined_multiply_adds") == 0); // It has two stages.
    cr_expect(cell(counted, row, "bank_conflicts") == 0);
}

Test(recorded, arithmetic_is_overlapped_until_the_last_wgmma_is_waited_for) {
    OWNED char *folder = support_folder();
    OWNED char *path = text_format("%s/counters.csv", folder);
    expect_run(simulate("-arch=sm_90a", "--counters", path, (CASES "sim_only/overlap.cu")), 0,
               "ok");
    OWNED char *counted = file_read_text(path);
    const char *row = text_next_line(counted);
    cr_expect(cell(counted, row, "warpgroup_multiply_adds") == 2L * 64 * 16 * 16);
    cr_expect(cell(counted, row, "warpgroup_overlapped_flops") == 128L * (2 + 4));
}

static void expect_answers(const char *folder, const char *option, const char *name,
                           const char *answers) {
    ProcessResult result = simulate("--run", folder, option, "--", name);
    const char *rest = result.output;
    for (const char *line = answers; *line && *line != '='; line = text_next_line(line)) {
        OWNED char *answer = text_format("%.*s", (int)(text_next_line(line) - line), line);
        rest = strstr(rest, answer);
        cr_assert(rest, "the GPU says\n%sbut warpsim says\n%s", answer, result.output);
        rest += strlen(answer);
    }
    free(result.output);
}

static void expect_recording(const char *source, const char *path, const char *option) {
    OWNED char *folder = build_program(source);
    OWNED char *recording = file_read_text(path);
    cr_assert(text_starts_with(recording, "== "));
    for (const char *heading = recording; *heading; heading = text_next_line(heading)) {
        if (!text_starts_with(heading, "== ")) {
            continue;
        }
        OWNED char *name = text_format("%.*s", (int)strcspn(heading + 3, "\n"), heading + 3);
        expect_answers(folder, option, name, text_next_line(heading));
    }
}

Test(recorded, error_codes_and_texts_are_the_cards) {
    expect_recording(CASES "error_codes.cu", CASES "error_codes.txt", "--no-check");
}

Test(recorded, the_corners_of_the_runtime_are_the_gpus) {
    expect_recording(CASES "corners.cu", CASES "corners.txt", "--seed=1");
}

// Holds the lockstep engine to the interpreter: the same output, findings and status, whatever the
// kernel and however many threads run it.
#include <stdio.h>

#include "warpsim/tests/random_kernels.h"
#include "warpsim/tests/simulator.h"

// A large program has each of the mistakes once.
enum { FEW_KERNELS = 12, MANY_KERNELS = 46, ENDINGS = 5 };

typedef struct {
    int runs, in_lockstep, findings;
} Tally;

static bool ran_in_lockstep(const char *json_path) {
    OWNED char *json = file_read_text(json_path);
    return json && strstr(json, "\"lockstep\":true") && !strstr(json, "\"lockstep\":false");
}

// Returns the interpreter's status.
static int compare(const char *folder, const char *mode, const int numbers[4]) {
    char words[4][16];
    for (int i = 0; i < 4; i++) {
        snprintf(words[i], sizeof words[i], "%d", numbers[i]);
    }
    const char *line[] = {"--interpret", mode,     "--run",  folder,   "--",
                          words[0],      words[1], words[2], words[3], NULL};
    ProcessResult expected = simulate_with(line);
    line[0] = "--jobs=3";
    ProcessResult found = simulate_with(line);
    cr_expect(found.status == expected.status && text_equal(found.output, expected.output),
              "%s --run %s -- %s %s %s %s gives status %d and\n%s\nwhere the interpreter gives %d "
              "and\n%s",
              mode, folder, words[0], words[1], words[2], words[3], found.status, found.output,
              expected.status, expected.output);
    free(expected.output);
    free(found.output);
    return expected.status;
}

static void compare_program(uint64_t seed, int kernels, int blocks, Tally *tally) {
    OWNED char *top = support_folder(), *source = random_kernels(seed, kernels);
    OWNED char *path = text_format("%s/kernels.cu", top), *json = text_format("%s/run.json", top);
    cr_assert(file_write_text(path, source));
    const char *headers = CASES "sim_only";
    expect_run(simulate("--build", top, "-I", headers, path), 0, "");
    for (int kernel = 0; kernel < kernels; kernel++) {
        int shape = kernel / 2 + (int)seed;
        int status = compare(top, "--seed=1", (int[]){kernel, shape, 0, blocks});
        tally->runs++;
        tally->findings += status == FINDING;
        if (status) {
            continue;
        }
        compare(top, "--no-check", (int[]){kernel, shape + 1, 0, blocks});
        compare(top, "--seed=2",
                (int[]){kernel, shape + 3, 1 + kernel / 2 % (ENDINGS - 1), blocks});
        OWNED char *number = text_format("%d", kernel), *block = text_format("%d", shape);
        free(simulate("--json", json, "--run", top, "--", number, block, "0", "3").output);
        tally->in_lockstep += ran_in_lockstep(json);
    }
}

// The comparison means nothing unless both sides of it are common.
static void compare_programs(uint64_t first_seed, uint64_t count, int kernels, int blocks) {
    Tally tally = {0};
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        compare_program(seed, kernels, blocks, &tally);
    }
    cr_expect(tally.in_lockstep > tally.runs * 2 / 5 && tally.findings > tally.runs / 5,
              "of %d kernels, %d ran in lockstep and %d had findings", tally.runs,
              tally.in_lockstep, tally.findings);
}

Test(lockstep, random_kernels_do_as_in_the_interpreter) {
    compare_programs(1, 1, FEW_KERNELS, 3);
}

// LOCKSTEP_PROGRAMS=N asks for a longer search.
Test(lockstep_at_length, more_random_kernels_do_as_in_the_interpreter) {
    const char *count = getenv("LOCKSTEP_PROGRAMS");
    compare_programs(2, count ? strtoull(count, NULL, 10) : 1, MANY_KERNELS, 5);
}

Test(lockstep, the_seed_orders_atomics_and_the_number_of_threads_does_not) {
    OWNED char *folder = build_program(CASES "sim_only/crew.cu");
    OWNED char *alone = simulate("--run", folder, "--jobs=1").output;
    expect_run(simulate("--run", folder, "--jobs=5"), 0, alone);
    OWNED char *reseeded = simulate("--run", folder, "--jobs=5", "--seed=2").output;
    cr_expect(!text_equal(alone, reseeded), "two seeds give %s", alone);
    OWNED char *json = text_format("%s/run.json", folder);
    expect_run(simulate("--run", folder, "--json", json), 0, alone);
    cr_expect(ran_in_lockstep(json));

    ProcessResult racy = simulate("--run", folder, "--jobs=5", "--", "race");
    support_expect_output(racy, "writes data[");
    support_expect_output(racy, "cells[0]");
    expect_run(simulate("--run", folder, "--jobs=1", "--", "race"), FINDING, racy.output);
    free(racy.output);
}

// Every step keeps the rules of engine/validate.h, with a test for each claim.
// TEST_STEPS narrows this to a step or a tutorial, and BACKEND=gpu takes it to a GPU.
// TEST_CLAIMS=solutions keeps only the solutions and their examples, and TEST_CLAIMS=others only
// the exercises, known mistakes and honest variants.
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "common/files.h"
#include "engine/edits.h"
#include "engine/libraries.h"
#include "engine/validate.h"

enum { MAX_CASES = 4096, LEAST_MISTAKES = 2 };

// Each test is a process of its own, so this holds no pointers. It carries what the runner has
// learnt of the compilers, which no test then asks again.
typedef struct {
    size_t step;
    Claim claim;
    char warpsim_version[64], clang[NAME_MAX];
} Case;

// Static, so that the leak checker sees what they point to.
static Course course;
static StepList steps;
static Engine engine;

static void load_steps(void) {
    const char *name = getenv("TEST_STEPS");
    char *problem = steps.count ? NULL : course_load(&course);
    problem = problem || steps.count ? problem
                                     : course_select(&course, name && *name ? name : NULL, &steps);
    if (problem) {
        fprintf(stderr, "%s\n", problem);
        abort();
    }
}

// Steps that share an example also share their function's header, so one build of it is enough.
static bool repeats_example(size_t index) {
    const Step *step = steps.at[index];
    for (size_t i = 0; i < index; i++) {
        const Step *earlier = steps.at[i];
        if (earlier->tutorial == step->tutorial && text_equal(earlier->example, step->example) &&
            text_equal(earlier->function, step->function) && !earlier->needs_gpu) {
            return true;
        }
    }
    return false;
}

static bool is_wanted(size_t step, Claim claim) {
    bool is_of_solution = claim.kind == CLAIM_SOLUTION || claim.kind == CLAIM_EXAMPLE;
    return !text_equal(getenv("TEST_CLAIMS"), is_of_solution ? "others" : "solutions") &&
           (claim.kind != CLAIM_EXAMPLE || !repeats_example(step));
}

ParameterizedTestParameters(steps, get_their_verdicts) {
    static Case cases[MAX_CASES];
    size_t count = 0;
    load_steps();
    engine_init(&engine);
    host_find_compilers(&engine.host);
    Case next = {0};
    snprintf(next.warpsim_version, sizeof next.warpsim_version, "%s", engine.host.warpsim_version);
    snprintf(next.clang, sizeof next.clang, "%s", engine.host.clang ? engine.host.clang : "");
    for (; next.step < steps.count; next.step++) {
        Claims claims = validate_claims(steps.at[next.step]);
        if (count + claims.count > MAX_CASES) {
            fputs("The course has outgrown MAX_CASES.\n", stderr);
            abort();
        }
        VECTOR_EACH (claim, claims) {
            next.claim = *claim;
            if (is_wanted(next.step, *claim)) {
                cases[count++] = next;
            }
        }
        free(claims.at);
    }
    return cr_make_param_array(Case, cases, count);
}

ParameterizedTest(Case *given, steps, get_their_verdicts) {
    load_steps();
    const Step *step = steps.at[given->step];
    engine_init(&engine);
    if (text_equal(getenv("BACKEND"), "gpu")) {
        engine.settings.backend = BACKEND_GPU;
    } else {
        engine.settings.backend = BACKEND_SIMULATOR;
        engine.host.warpsim_version = text_copy(given->warpsim_version);
        engine.host.clang = *given->clang ? text_copy(given->clang) : NULL;
    }
    static ClaimResult result;
    result = validate_claim(&engine, step, given->claim);
    if (step->needs_gpu && result.outcome.verdict == VERDICT_UNAVAILABLE) {
        cr_skip_test("%s needs a GPU", step->full_name);
    }
    cr_expect(result.holds, "%s: it is not so that %s. The verdict is %s:\n%s", step->full_name,
              result.statement, verdict_name(result.outcome.verdict), result.outcome.message);
    claim_result_free(&result);
}

Test(steps, have_hints_and_known_mistakes) {
    load_steps();
    VECTOR_EACH (step, steps) {
        int mistakes = 0;
        Edits edits = edits_load(*step);
        VECTOR_EACH (edit, edits) {
            mistakes += verdict_is_failure(edit->verdict);
        }
        edits_free(&edits);
        cr_expect(mistakes >= LEAST_MISTAKES, "%s has %d known mistakes", (*step)->full_name,
                  mistakes);
        cr_expect((*step)->hints[1], "%s has fewer than two hints", (*step)->full_name);
    }
}

// With a GPU, a step about a library is judged there alone. So it needs nothing that the simulator
// would have to download, and may use any part of the library.
Test(steps, about_a_library_name_it) {
    load_steps();
    VECTOR_EACH (each, steps) {
        const Step *step = *each;
        OWNED char *solution = file_read_text(step->solution);
        if (strstr(solution, "<thrust/") || strstr(solution, "<cub/")) {
            cr_expect(libraries_have_stand_ins(step->libraries), "%s lacks libraries = cccl",
                      step->full_name);
        }
    }
}

Test(steps, challenges_have_their_parts) {
    load_steps();
    VECTOR_EACH (each, steps) {
        const Step *step = *each;
        if (!step->tutorial->is_challenge) {
            continue;
        }
        OWNED char *path = text_format("%s/%s_problem.h", step->tutorial->checks, step->problem);
        OWNED char *description = file_read_text(path);
        cr_expect(description && strstr(description, "BENCHMARK(\"headline\")") &&
                      strstr(description, "BENCHMARK(\"small\")"),
                  "%s needs the benchmark cases headline and small", path);
        OWNED char *peer_path = text_format("%s/%s_peer.cu", step->tutorial->checks, step->problem);
        OWNED char *peer = file_read_text(peer_path);
        cr_expect(!description || !strstr(description, "WITH_STAND_IN") ||
                      (peer && strstr(peer, "STAND_IN(")),
                  "%s needs a STAND_IN", peer_path);
        OWNED char *ideas = text_format("%s/%s_check.c", step->tutorial->checks, step->problem);
        cr_expect(!file_exists(ideas), "%s would judge a challenge's method", ideas);
        Command lessons = {0};
        command_add_split(&lessons, step->tutorial->lessons);
        cr_expect(lessons.words.count, "%s names no lessons", step->full_name);
        VECTOR_EACH (lesson, lessons.words) {
            cr_expect(course_tutorial_named(&course, *lesson), "%s needs %s, which is no tutorial",
                      step->full_name, *lesson);
        }
        command_free(&lessons);
    }
}

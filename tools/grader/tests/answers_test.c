// The course's answer markers, and the starters that they give for any set of assigned steps.
#include <glob.h>

#include "engine/answer_markers.h"
#include "engine/exercise.h"
#include "grader/assign/lesson.h"
#include "grader/assign/starter.h"
#include "grader/quotes.h"
#include "grader/tests/class.h"
#include "grader/untouched.h"

static Course course;

static void load_course(void) {
    cr_assert(!course_load(&course));
}

TestSuite(answers, .init = load_course);

static void expect_cut(const char *text, const char *names, const char *expected) {
    Command words = {0};
    StepList steps = {0};
    command_add_split(&words, names);
    VECTOR_EACH (name, words.words) {
        cr_assert(!course_select(&course, *name, &steps));
    }
    OWNED char *cut = answer_markers_cut(text, &steps);
    cr_expect(expected ? text_equal(cut, expected) : !cut, "with '%s':\n%s", names, cut);
    command_free(&words);
    free(steps.at);
}

Test(answers, regions_nest_and_keep_their_todos) {
    const char *code = "  // BEGIN ANSWER sum_tree\n  // INSTEAD return 0;\n  a; // TODO: Mine.\n"
                       "  // BEGIN ANSWER sum_atomic sum_groups\n  // INSTEAD c;\n  b;\n"
                       "  // END ANSWER\n  // END ANSWER\nz\n";
    expect_cut(code, "hello", "  a; // TODO: Mine.\n  b;\nz\n");
    expect_cut(code, "sum_groups",
               "  a; // TODO: Mine.\n"
               "  // TODO: Start from your own sum_groups. Its answer stood here.\n  c;\nz\n");
    expect_cut(code, "sum_groups sum_tree",
               "  // TODO: Start from your own sum_tree. Its answer stood here.\n"
               "  return 0;\n  // TODO: Mine.\nz\n");
    expect_cut("| a <!-- ANSWER hello -->|\n| b <!-- ANSWER timing -->|\n", "hello", "| b |\n");
    expect_cut("<!-- BEGIN ANSWER hello -->\n```\n$ make\nit\n```\n<!-- END ANSWER -->\n", "hello",
               "\n*(Left out, since it shows the answer of `hello`.)*\n\n    $ make\n");
    expect_cut("# BEGIN ANSWER hello\nhint1 = a\n# END ANSWER\nb\n", "hello", "b\n");
    expect_cut("// BEGIN ANSWER hello\n", "hello", NULL);
    expect_cut("// END ANSWER\n// BEGIN ANSWER hello\n", "timing", NULL);
    OWNED char *misspelt = answer_markers_check("// BEGIN ANSWER helo\n// END ANSWER\n", &course);
    cr_expect(misspelt && strstr(misspelt, "'helo'"));
}

Test(answers, markers_pair_up_and_name_steps) {
    glob_t found = {0};
    cr_assert(!glob("tutorial*/{solutions/*.cu,*.cuh,README.md,checks/steps.ini}", GLOB_BRACE, NULL,
                    &found));
    for (size_t i = 0; i < found.gl_pathc; i++) {
        OWNED char *text = file_read_text(found.gl_pathv[i]);
        OWNED char *problem = answer_markers_check(text, &course);
        cr_expect(!problem, "%s: %s", found.gl_pathv[i], problem);
    }
    globfree(&found);
}

// The starter with the headers that go with it, without comments.
static void add_code(Text *all, const Step *step, const char *code) {
    OWNED char *bare = untouched_normalise(code);
    text_addf(all, "%s", bare);
    for (const char *line = code; *line; line = text_next_line(line)) {
        OWNED char *name = starter_included_header(step, line);
        OWNED char *path = name ? step_file(step, name) : NULL;
        OWNED char *header = path ? file_read_text(path) : NULL;
        if (header) {
            add_code(all, step, header);
        }
    }
}

// Assigning more only cuts more, so what holds for each pair holds for any set. A line or two of an
// answer may be an idiom, or a declaration that the rest needs.
Test(answers, no_starter_keeps_most_of_an_earlier_answer) {
    int cut_count = 0;
    VECTOR_EACH (earlier, course.steps) {
        AnswerLines lines = {0};
        quotes_add_step(&lines, *earlier);
        VECTOR_EACH (later, (*earlier)->tutorial->steps) {
            if (later <= *earlier) {
                continue;
            }
            OWNED char *exercise = exercise_untouched(later);
            OWNED char *starter = starter_of(later, &(StepList){.at = earlier, .count = 1});
            Text all = {0};
            add_code(&all, later, starter);
            OWNED char *code = text_take(&all);
            size_t shown = quotes_count(&lines, code);
            cut_count += !text_equal(starter, exercise);
            cr_expect(!shown || 2 * shown < lines.count,
                      "%s shows %zu of the %zu lines of %s: it needs an answer marker", later->name,
                      shown, lines.count, (*earlier)->name);
            cr_expect(!strstr(starter, "ANSWER") && !strstr(starter, "INSTEAD"));
        }
        quotes_free(&lines);
    }
    cr_expect(cut_count > 100, "only %d pairs had an answer to cut", cut_count);
}

Test(answers, a_step_assigned_alone_keeps_its_exercise) {
    VECTOR_EACH (step, course.steps) {
        OWNED char *exercise = exercise_untouched(*step);
        OWNED char *starter = starter_of(*step, &(StepList){.at = step, .count = 1});
        cr_expect(text_equal(starter, exercise), "%s", (*step)->name);
    }
}

// Each starter that one other step, all of them or a seeded half of them gives.
static json_t *cut_starters(const Step *step, unsigned *seed) {
    OWNED char *exercise = exercise_untouched(step);
    json_t *starters = json_object();
    StepList half = {0};
    for (size_t i = 0; i < course.steps.count + 2; i++) {
        StepList assigned = i == course.steps.count ? course.steps : half;
        if (i < course.steps.count) {
            assigned = (StepList){.at = &course.steps.at[i], .count = 1};
            if (rand_r(seed) % 2) {
                VECTOR_PUSH(half, course.steps.at[i]);
            }
        }
        OWNED char *starter = starter_of(step, &assigned);
        OWNED char *code = untouched_normalise(starter);
        if (!text_equal(starter, exercise)) {
            json_object_set_new(starters, code, json_string(starter));
        }
    }
    free(half.at);
    return starters;
}

Test(answers, starters_compile) {
    int compiled = 0;
    unsigned seed = 1;
    OWNED char *folder = support_folder();
    OWNED char *path = text_format("%s/starter.cu", folder);
    OWNED char *example = text_format("%s/main.c", folder);
    OWNED char *built = text_format("%s/built", folder);
    OWNED char *object = text_format("%s/main.o", folder);
    cr_assert(file_write_text(example, "int main(void) {}\n"));
    OWNED char *warpsim = support_tool("warpsim");
    Command once = {0};
    command_add(&once, warpsim, "-c", example, "-o", object);
    ProcessResult made = support_run(&once);
    support_expect_status(made, 0);
    free(made.output);
    VECTOR_EACH (step, course.steps) {
        json_t *starters = (*step)->needs_gpu ? NULL : cut_starters(*step, &seed), *starter;
        const char *code;
        json_object_foreach (starters, code, starter) {
            cr_assert(file_write_text(path, json_string_value(starter)));
            Command command = {0};
            command_add(&command, warpsim, "--no-check", "--build", built, path, "-Iinclude", "-I",
                        (*step)->tutorial->folder);
            if ((*step)->function) {
                command_add(&command, object);
            }
            ProcessResult result = support_run(&command);
            cr_expect(!result.status, "%s:\n%s", (*step)->name, result.output);
            free(result.output);
            compiled++;
        }
        json_decref(starters);
    }
    cr_expect(compiled >= 5);
}

Test(answers, an_unmarked_page_loses_what_quotes_an_answer) {
    StepList steps = {0};
    AnswerLines lines = {0};
    cr_assert(!course_select(&course, "vector_add_grid", &steps));
    quotes_add_step(&lines, steps.at[0]);
    OWNED char *page = lesson_without_quotes(
        "Keep.\n\nWrite `int i = blockIdx.x*blockDim.x\n+ threadIdx.x;`.\n\n```\nint n;\n"
        "int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;\n```\n",
        &lines);
    cr_expect_str_eq(page, "Keep.\n\n\n```\nint n;\n...\n```\n");
    quotes_free(&lines);
    free(steps.at);
}

Test(answers, an_exercise_with_only_comments_added_is_untouched) {
    VECTOR_EACH (step, course.steps) {
        OWNED char *exercise = exercise_untouched(*step);
        OWNED char *signed_copy = text_format("/* It's mine;\n \"//\" */ %s // Done.", exercise);
        OWNED char *solution = file_read_text((*step)->solution);
        cr_expect(untouched_matches(*step, signed_copy) && !untouched_matches(*step, solution),
                  "%s", (*step)->name);
    }
}

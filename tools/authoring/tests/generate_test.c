#include "authoring/excerpt.h"
#include "authoring/regions.h"
#include "tests/support/course.h"

static const char CSV[] =
    "problem,step,case,ms,peer,peer_ms,size,rate,unit,copy_ms,reference_ms,card,toolkit\r\n"
    "add,t/slow,headline,4,lib<T>,1,9 floats,250,GB/s,2,0,Card,13.0\r\n"
    "add,t/fast,headline,0.8,lib<T>,1,9 floats,1250,GB/s,2,0,Card,13.0\r\n"
    "add,t/fast,odd,2,lib<T>,1,7 floats,500,GB/s,2,0,Card,13.0\r\n";

static void expect_filled(const char *page, const char *part) {
    Results results = {0};
    cr_assert(results_parse(CSV, &results));
    OWNED char *problem = NULL;
    OWNED char *filled =
        regions_fill(page, "tutorial02", (RegionSources){.results = &results}, &problem);
    OWNED char *again =
        filled ? regions_fill(filled, "tutorial02", (RegionSources){.results = &results}, &problem)
               : NULL;
    cr_expect(strstr(filled ? filled : problem, part), "%s", filled ? filled : problem);
    cr_expect(!filled || text_equal(filled, again), "filling twice changes the page");
    results_free(&results);
}

Test(generate, tables_have_the_ratio_to_the_peer) {
    const char *table = "<!-- table: add headline -->\nstale\n<!-- end -->\n";
    expect_filled(table, "| `slow` | 4.00 | 250 | 0.250 |\n| `fast` | 0.8000 | 1250 | 1.250 |\n");
    expect_filled(table, "| Copy ceiling | 2.00 | 500 | 0.500 |");
    expect_filled("<!-- summary: all -->\n<!-- end -->\n",
                  "| `t/fast` | 1250 GB/s | lib<T> | 1.25 | odd 0.50 |");
}

Test(generate, includes_one_function) {
    expect_filled(
        "<!-- include: ../tutorial10/solutions/sgemm_async.cu multiply -->\n<!-- end -->\n",
        "```cuda\n__global__ void __launch_bounds__");
    expect_filled("<!-- include: vector_add.c vector_add_cpu -->\n<!-- end -->\n",
                  "```c\nvoid vector_add_cpu(");
}

Test(generate, names_what_is_wrong_with_a_page) {
    expect_filled("<!-- include: vector_add.c absent -->\n<!-- end -->\n",
                  "has no function absent");
    expect_filled("<!-- table: sort headline -->\n<!-- end -->\n", "has no rows for sort");
    expect_filled("<!-- table: add headline -->\nprose\n<!-- table: add odd -->\n<!-- end -->\n",
                  "has no <!-- end -->");
}

Test(generate, figures_are_quoted_within_a_line) {
    static const char *const FIGURES[][2] = {
        {"slow time", "4.00 ms"},       {"fast time", "0.800 ms"},
        {"fast rate", "1,250 GB/s"},    {"ceiling rate", "500 GB/s"},
        {"slow percent", "25%"},        {"fast percent=ceiling", "250%"},
        {"t/fast speedup=slow", "5.0"}, {"fast speedup=peer", "1.25"}};
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++) {
        OWNED char *page =
            text_format("It is <!-- figure: add headline %s -->9<!-- end -->.\n", FIGURES[i][0]);
        OWNED char *expected = text_format("-->%s<!-- end -->.\n", FIGURES[i][1]);
        expect_filled(page, expected);
    }
    expect_filled("A `<!-- figure: A B -->` is described.\n", "`<!-- figure: A B -->`");
    expect_filled("<!-- figure: add odd fast time --><!-- end -->\n", "must not start a line");
    expect_filled("A <!-- figure: add odd fast time -->\n", "has no <!-- end -->");
    expect_filled("A <!-- figure: add odd slow time --><!-- end -->\n", "has no time for slow");
    expect_filled("A <!-- figure: add odd reference time --><!-- end -->\n", "has no time for");
    expect_filled("A <!-- figure: add odd fast size --><!-- end -->\n", "not size");
    expect_filled("A <!-- figure: add odd fast --><!-- end -->\n", "takes PROBLEM CASE STEP WHAT");
}

Test(generate, a_diff_has_no_markers) {
    expect_filled(
        "<!-- diff: vector_add_grid.cu solutions/vector_add_grid.cu ;; keep=^[+]|BEGIN -->\n"
        "<!-- end -->\n",
        "\n+    int i = blockIdx.x * blockDim.x + threadIdx.x;\n");
    expect_filled(
        "<!-- diff: solutions/vector_add_grid.cu main.cu ;; keep=BEGIN -->\n<!-- end -->\n",
        "leave nothing");
    expect_filled("<!-- diff: main.cu main.cu -->\n<!-- end -->\n", "the two files are the same");
    expect_filled("<!-- diff: main.cu absent.cu -->\n<!-- end -->\n", "cannot read");
    expect_filled("<!-- diff: main.cu vector_add.c ;; kep=a -->\n<!-- end -->\n", "no option kep=");
}

Test(generate, an_excerpt_marks_its_gaps) {
    static const struct {
        Excerpt excerpt;
        const char *expected;
    } CASES[] = {{{.lines = "2-3"}, "...\ntwo 12 ms\nthree\n...\n"},
                 {{.keep = "^(one|three)"}, "one\n...\nthree\n...\n"},
                 {{.lines = "2", .hide = "[0-9]+"}, "...\ntwo ... ms\n...\n"},
                 {{.lines = "3-2"}, "lines= takes a range such as 2-5, not 3-2"},
                 {{.keep = "("}, "( is not a regular expression"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Text page = {0};
        OWNED char *problem = excerpt_add(&page, "one\ntwo 12 ms\nthree\nfour\n", CASES[i].excerpt);
        OWNED char *shown = text_take(&page);
        cr_expect_str_eq(problem ? problem : shown, CASES[i].expected);
    }
}

Test(generate, commands_run_as_for_a_new_learner, .init = course_copy_make) {
    ProcessResult result = course_copy_run(
        "printf '<!-- run: make hint STEP=hello ;; as=make hint -->\\n<!-- end -->\\n"
        "<!-- run: echo >>tutorial01/hello.cu; grep -c TODO tutorial01/hello.cu | sed s/^0/edited/ "
        "-->\\n<!-- end -->\\n' "
        ">a.md\n"
        "generate a.md; generate --check hello; test ! -e .progress; cp a.md fresh.md; cat a.md\n"
        "tutor hint hello >/dev/null; echo mine >tutorial01/hello.cu; cp -R .progress progress\n"
        "STEP=timing MAKEFLAGS=-n generate --check --run a.md\n"
        "diff -r .progress progress; grep -qx mine tutorial01/hello.cu\n"
        "sed -i 's/^$ make hint$/&\\nstale/' a.md; generate --check a.md\n"
        "if generate --check --run a.md; then exit 1; fi; generate --run a.md; cmp a.md fresh.md\n"
        "printf '<!-- run: make hint STEP=helo -->\\n<!-- end -->\\n' >a.md; ! generate a.md");
    support_expect_status(result, 0);
    support_expect_output(result, "```console\n$ make hint\n");
    support_expect_output(result, "a.md: is out of date");
    support_expect_output(result, "did not run properly");
}

Test(generate, plots_keep_names_as_text) {
    Results results = {0};
    cr_assert(results_parse(CSV, &results));
    OWNED char *plot = results_plot(&results);
    cr_expect(strstr(plot, "lib&#60;T&#62;"), "%s", plot);
    results_free(&results);
}

Test(generate, a_second_peer_is_shown_and_is_no_step) {
    Results results = {0};
    cr_assert(results_parse(
        "problem,step,case,ms,peer,peer_ms,size,rate,unit,copy_ms,reference_ms,card,toolkit,"
        "second_peer,second_peer_ms\n"
        "mix,t/ours,headline,2,lib,4,9,200,TFLOP/s,1,0,Card,13.0,best,1\n"
        "add,t/alone,headline,2,lib,4,9,200,TFLOP/s,1,0,Card,13.0,,0.00000\n"
        "sum,t/away,headline,2,lib,4,9,200,TFLOP/s,1,0,Other,13.0,,0.00000\n",
        &results));
    OWNED char *problem = NULL;
    OWNED char *page = regions_fill("<!-- table: mix headline -->\n<!-- end -->\n"
                                    "<!-- table: add headline -->\n<!-- end -->\n"
                                    "<!-- summary: headline -->\n<!-- end -->\n",
                                    ".", (RegionSources){.results = &results}, &problem);
    cr_assert(page, "%s", problem);
    const char *row = strstr(page, "| Second peer: best | 1.00 | 400 | 4.000 |");
    cr_expect(row && !strstr(row + 3, "Second peer"), "%s", page);
    cr_expect(strstr(page, "| `ours` | 200 TFLOP/s | lib | 2.00 (0.50 of best) |"), "%s", page);
    cr_expect(strstr(page, "| `alone` | 200 TFLOP/s | lib | 2.00 |"), "%s", page);
    cr_expect(strstr(page, "| `away` | 200 TFLOP/s | lib | 2.00 on an Other |"), "%s", page);
    OWNED char *plot = results_plot(&(Results){.at = results.at, .count = 1});
    cr_expect(strstr(plot, ">best<") && strstr(plot, ">400 TFLOP/s<"), "%s", plot);
    results_free(&results);
}

Test(generate, notices_drift_and_keeps_an_edited_exercise, .init = course_copy_make) {
    ProcessResult result =
        course_copy_run("generate --check 01; echo mine >tutorial01/hello.cu; if generate --check "
                        "01; then exit 1; fi\n"
                        "generate 01; generate --check 01; cat .progress/tutorial01/hello.1.cu");
    support_expect_status(result, 0);
    support_expect_output(result, "tutorial01/hello.cu: is out of date");
    support_expect_output(result, "mine");
}

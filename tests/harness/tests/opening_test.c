// What a failure says of its own case.
#include "tests/support/course.h"

TestSuite(opening, .init = course_copy_make);

// Every case prints from the host and from a kernel. `mistake` follows the kernel's own work.
static ProcessResult check_with(const char *mistake, const char *host_mistake, const char *after) {
    return course_copy_run(
        "cat >mine.cu <<'END'\n"
        "#include <cstdio>\n"
        "#include <cstdlib>\n"
        "#include \"vector_add.h\"\n"
        "__global__ void add(float *out, const float *a, const float *b, int n) {\n"
        "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "    if (i == 3) printf(\"kernel %%d.\\n\", n);\n"
        "    if (i < n && !(n == 257 && i == SKIPPED)) out[i] = a[i] + b[i];\n"
        "    if (n == 33) { %s }\n"
        "}\n"
        "void vector_add(float *out, const float *a, const float *b, int n) {\n"
        "    printf(\"host %%d.\\n\", n);\n"
        "    add<<<(n + 255) / 256, 256>>>(out, a, b, n);\n"
        "    if (n == 33) { %s }\n"
        "}\n"
        "END\n"
        "sed -i s/SKIPPED/%d/ mine.cu\n"
        "tutor check vector_add_grid --file mine.cu >report || true; cat report\n%s",
        mistake, host_mistake, *mistake || *host_mistake ? -1 : 256, after);
}

static void expect_only_its_output(ProcessResult result) {
    support_expect_output(result, "This case printed:\n      | host 33.\n");
    support_expect_output(result, "| kernel 33.\n");
    support_expect_output(result, "make debug STEP=tutorial02/vector_add_grid SEED=1");
    support_expect_output(result, "CASE='n = 33'\n");
    cr_expect(!strstr(result.output, "host 31.") && !strstr(result.output, "host 257.") &&
                  !strstr(result.output, "next case"),
              "%s", result.output);
}

Test(opening, a_wrong_answer_names_its_writer_and_can_be_debugged) {
    ProcessResult result =
        check_with("if (i == 5) out[5] += 1;", "",
                   "printf 'watch out[5]\\nstart\\nwatch out[5]\\nc\\nrun\\nc\\nc\\n' | tutor "
                   "debug vector_add_grid --file mine.cu --case n=33");
    expect_only_its_output(result);
    support_expect_output(
        result, "out[5] was last written by thread (5,0,0) of block (0,0,0), on mine.cu:8");
    support_expect_output(result, "Written at mine.cu:8");
    support_expect_status(result, 0);
    support_expect_output(check_with("", "", ""), "No thread wrote out[256].\n");
}

Test(opening, a_mistake_that_moves_is_followed_in_the_run_alone) {
    ProcessResult result = course_copy_run(
        "%s",
        "cat >mine.cu <<END\n"
        "#include \"vector_add.h\"\n"
        "__global__ void add(float *out, const float *a, const float *b, int n, int skipped) {\n"
        "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "    if (i < n && !(n == 33 && i == skipped)) out[i] = a[i] + b[i];\n"
        "}\n"
        "void vector_add(float *out, const float *a, const float *b, int n) {\n"
        "    static int calls;\n"
        "    add<<<(n + 255) / 256, 256>>>(out, a, b, n, calls++ ? 5 : 6);\n"
        "}\n"
        "END\n"
        "tutor check vector_add_grid --file mine.cu");
    support_expect_output(result, "alone, first at out[6].\n    No thread wrote out[6].\n");
    cr_expect_null(strstr(result.output, "left behind"));
}

Test(opening, a_fault_names_its_case_although_later_ones_ran) {
    ProcessResult result = check_with("if (i == 40) out[i] = 0;", "", "");
    expect_only_its_output(result);
    support_expect_output(result, "It happened with n = 33.\n");
    cr_expect_null(strstr(result.output, "| mine.cu:8: error"));
    result = check_with("if (i == 32) out[i] = out[0] * 0 + a[i] + b[i];", "", "");
    support_expect_output(result, "error: race");
    support_expect_output(result, "It happened with n = 33.\n");
}

Test(opening, output_survives_a_hang_and_a_crash) {
    ProcessResult result = check_with("while (i == 3) { *(volatile float *)&out[i] = 1; }", "", "");
    support_expect_output(result, "timeout");
    expect_only_its_output(result);
    expect_only_its_output(check_with("", "abort();", ""));
}

Test(opening, long_and_hostile_output_is_cut_and_made_plain) {
    ProcessResult result = check_with("if (i == 5) out[5] += 1;",
                                      "printf(\"\\033[2J\\302\\233%0300d\\n\", 0); for (int k = 0; "
                                      "k < 5000; k++) printf(\"line %d\\n\", k);",
                                      "");
    support_expect_output(result, "| ?[2J?000");
    support_expect_output(result, "000...\n");
    support_expect_output(result, "more lines)\n");
    support_expect_output(result, "| line 4999\n      | kernel 33.\n");
    cr_expect_lt(strlen(result.output), 2000);
}

Test(opening, a_warning_stands_beside_the_failure_and_not_in_its_output) {
    ProcessResult result =
        check_with("if (i < n) out[i] = __shfl_sync(__activemask(), 1.0f, 0);", "", "");
    support_expect_output(result, "\n    mine.cu:8: warning: ");
    cr_expect_null(strstr(result.output, "| mine.cu"), "%s", result.output);
}

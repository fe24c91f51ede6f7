// Registers and spills: the estimate, what depends on it, and the figures from ptxas.
#include <stdio.h>
#include <sys/stat.h>

#include "common/random.h"
#include "warpsim/core/program/liveness.h"
#include "warpsim/core/program/resources.h"
#include "warpsim/tests/simulator.h"

#define PROGRAM CASES "registers.cu"

// Loads `count` values, carries the first `carried` of them round a loop, and stores them all.
static char *kernel_text(unsigned count, unsigned carried, const char *type, const char *bounds) {
    Text text = {0};
    text_addf(&text,
              ".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u64 "
              "p)\n%s\n{\n.reg .pred %%p<2>;\n.reg .b64 %%rd<2>;\n.reg .%s %%f<%u>;\nld.param.u64 "
              "%%rd1, [p];\n",
              bounds, type, count);
    for (unsigned i = 0; i < count; i++) {
        text_addf(&text, "ld.global.%s %%f%u, [%%rd1+%u];\n", type, i, 8 * i);
    }
    text_addf(&text, "AGAIN:\n");
    for (unsigned i = 0; i < carried; i++) {
        text_addf(&text, "add.%s %%f%u, %%f%u, %%f0;\n", type, i, i);
    }
    text_addf(&text, "setp.lt.%s %%p1, %%f0, %%f1;\n@%%p1 bra AGAIN;\n", type);
    for (unsigned i = 0; i < count; i++) {
        text_addf(&text, "st.global.%s [%%rd1+%u], %%f%u;\n", type, 8 * i, i);
    }
    text_addf(&text, "ret;\n}\n");
    return text_take(&text);
}

Test(registers, live_values_are_counted_and_bounds_are_kept) {
    Random random = {13};
    for (int trial = 0; trial < 200; trial++) {
        unsigned count = 2 + (unsigned)random_below(&random, 200), words = 1 + trial % 2;
        unsigned carried = (unsigned)random_below(&random, count + 1);
        unsigned limit = trial % 3 ? 24 + (unsigned)random_below(&random, 200) : 255;
        OWNED char *bounds = limit < 255 ? text_format(".maxnreg %u", limit) : text_copy("");
        OWNED char *text = kernel_text(count, carried, words == 2 ? "f64" : "f32", bounds);
        PtxModule *module = ptx_parse(text);
        cr_assert(!module->error[0], "%s", module->error);
        Pressure pressure = liveness_pressure(module->functions.at);
        cr_expect_eq(pressure.held, words * count);
        cr_expect_eq(pressure.carried, words * carried);
        Resources resources = resources_estimate(module, module->functions.at);
        cr_expect(resources.fewest_registers <= resources.registers &&
                  resources.registers <= limit);
        cr_expect(resources.registers >= LESSER(words * count, limit));
        cr_expect(resources.spilled || words * carried <= limit);
        cr_expect(!resources.spilled || words * count + 4 > limit);
        ptx_free(module);
    }
}

// As NVIDIA's occupancy calculator has them: 65,536 registers, in fours of warps and eights.
Test(registers, limits_follow_the_register_file) {
    const uint32_t warps_and_registers[][2] = {{64, 32}, {48, 40},  {32, 64},  {28, 72}, {24, 80},
                                               {20, 96}, {16, 128}, {12, 168}, {8, 255}};
    for (size_t i = 0; i < COUNT_OF(warps_and_registers); i++) {
        cr_expect_eq(resources_register_limit(warps_and_registers[i][0]),
                     warps_and_registers[i][1]);
        cr_expect_eq(resources_warp_limit(warps_and_registers[i][1]), warps_and_registers[i][0]);
    }
    cr_expect_eq(resources_register_limit(25), 72);
    cr_expect_eq(resources_warp_limit(65), 28);
}

static ProcessResult run_with(const char *nvcc, const char *folder, const char *option,
                              const char *what) {
    OWNED char *warpsim = support_tool("warpsim");
    OWNED char *cache = realpath(folder, NULL);
    Command command = {0};
    command_set(&command, "WARPSIM_NVCC", nvcc);
    command_set(&command, "XDG_CACHE_HOME", cache);
    command_add(&command, warpsim, option, "--run", folder, "--", what);
    return support_run(&command);
}

Test(registers, estimates_decide_launches_and_queries) {
    OWNED char *folder = build_program(PROGRAM);
    ProcessResult heavy = run_with("none", folder, "--seed=1", "heavy");
    support_expect_output(heavy, "cudaErrorLaunchOutOfResources");
    expect_run(heavy, FINDING,
               "registers (an estimate), and in a block of 1024 threads each can have 64");
    expect_run(run_with("none", folder, "--seed=1", "near"), 0, "cudaSuccess");
    expect_run(run_with("none", folder, "--no-check", "fitted"), 0,
               "cudaSuccess\ncudaSuccess\ncudaSuccess");
    ProcessResult asked = run_with("none", folder, "--seed=1", "ask");
    support_expect_output(asked, "threads 1024, blocks 2 and 8,");
    expect_run(asked, 0, "threads 512, blocks 0 and 2,");

    ProcessResult usage = run_with("none", folder, "--resource-usage", "");
    const char *lines[] = {"keep<300>: 255 registers", "bounded: 64 registers",
                           "crowded: 40 registers", "capped: 48 registers"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const char *line = strstr(usage.output, lines[i]);
        cr_expect(line && !text_starts_with(line + strlen(lines[i]), ", 0 bytes"),
                  "no spills beside \"%s\" in:\n%s", lines[i], usage.output);
    }
    const char *impossible = strstr(usage.output, "impossible: ");
    cr_expect(impossible && strtol(impossible + strlen("impossible: "), NULL, 10) > 96);
    free(usage.output);
}

Test(registers, a_plain_run_compiles_optimised_code_when_it_must) {
    expect_run(simulate(PROGRAM, "--", "heavy"), FINDING, "each thread of keep<96> needs at least");
}

Test(registers, a_time_limit_ends_the_wait_for_ptxas) {
    OWNED char *folder = build_program(PROGRAM);
    OWNED char *whole = realpath(folder, NULL);
    OWNED char *nvcc = text_format("%s/nvcc", whole);
    cr_assert(file_write_text(nvcc, "#!/bin/sh\nsleep 50\ntouch \"$0.ended\"\n") &&
              chmod(nvcc, S_IRWXU) == 0);
    free(run_with(nvcc, folder, "--time-limit=2", "ask").output);
    OWNED char *ended = text_format("%s.ended", nvcc);
    cr_expect(!file_exists(ended));
}

// It prints what ptxas does, with counts of its own choosing, and notes each call.
static const char PRETEND_NVCC[] =
    "#!/bin/sh\n"
    "echo >>\"$0.calls\"\n"
    "while [ \"$1\" != -MF ]; do shift; done\n"
    "echo \"kernels : $0.header\" >\"$2\"\n"
    "for entry in _Z4keepILi52EEvPfi:72 _Z4keepILi4EEvPfi:40 _Z7boundedPfi:63; do\n"
    "    echo \"ptxas info    : Compiling entry function '${entry%:*}' for 'sm_80'\"\n"
    "    echo '    24 bytes stack frame, 16 bytes spill stores, 20 bytes spill loads'\n"
    "    echo \"ptxas info    : Used ${entry#*:} registers, used 0 barriers\"\n"
    "done\n";

static size_t calls_of(const char *nvcc) {
    OWNED char *path = text_format("%s.calls", nvcc);
    OWNED char *calls = file_read(path, NULL);
    return calls ? strlen(calls) : 0;
}

Test(registers, ptxas_is_asked_once_and_only_in_doubt) {
    OWNED char *folder = build_program(PROGRAM);
    OWNED char *whole = realpath(folder, NULL);
    OWNED char *nvcc = text_format("%s/nvcc", whole);
    OWNED char *header = text_format("%s.header", nvcc);
    cr_assert(file_write_text(nvcc, PRETEND_NVCC) && chmod(nvcc, S_IRWXU) == 0);
    expect_run(run_with(nvcc, folder, "--seed=1", "light"), 0, "cudaSuccess");
    cr_expect_eq(calls_of(nvcc), 0);

    // A header that is newer than the build may have changed the kernels.
    cr_assert(file_write_text(header, ""));
    expect_run(run_with(nvcc, folder, "--seed=1", "near"), 0, "cudaSuccess");
    cr_assert(remove(header) == 0);

    expect_run(run_with(nvcc, folder, "--seed=1", "near"), FINDING,
               "needs 72 registers (says ptxas)");
    expect_run(run_with(nvcc, folder, "--seed=1", "ask"), 0, "blocks 1 and 6, registers 40");
    expect_run(run_with(nvcc, folder, "--resource-usage", ""), 0,
               "bounded: 63 registers, 16 bytes spilled, 24 bytes of local memory");
    expect_run(run_with(nvcc, folder, "--seed=1", "heavy"), FINDING, "(an estimate)");
    cr_expect_eq(calls_of(nvcc), 2);
}

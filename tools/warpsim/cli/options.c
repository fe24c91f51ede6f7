#include "warpsim/cli/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/usage.h"
#include "warpsim/cli/gpus.h"
#include "warpsim/cli/nvcc_options.h"
#include "warpsim/cli/strictness.h"

const char OPTIONS_HELP[] =
    "Usage: warpsim [OPTION...] FILE.cu... [-- ARGUMENT...]\n"
    "Compiles a CUDA program, runs it on the CPU, and reports its mistakes.\n"
    "\n"
    "  -I, -D, -l, -Xcompiler...   nvcc's everyday options\n"
    "  -arch=sm_NN                 the simulated GPU's compute capability (sm_80)\n"
    "  -c, -o FILE                 make objects or a program, as nvcc does, and run nothing\n"
    "  --pedantic                  refuse what nvcc 13 would, where warpsim can tell\n"
    "  --estimate GPU              estimate each launch's time on that GPU; `list` names them\n"
    "  --sample                    run only enough of each large launch to estimate it\n"
    "  --scale F                   estimate as if the data and the grids were F times larger\n"
    "  --scale-one-block           with --scale, a grid of one block grows too\n"
    "  --counters FILE.csv         write one row of counts for each launch\n"
    "  --summary FILE              write only the estimates that --profile starts with\n"
    "  --profile                   show each kernel's source with its costs\n"
    "  --resource-usage            list each kernel's registers, spills and memory first\n"
    "  --html FILE                 write a page with pictures of the memory requests\n"
    "  --replay FILE               write a page that steps through the run, line by line\n"
    "  --json FILE                 write the findings, calls and counts\n"
    "  --debug                     stop and step through kernels, with cuda-gdb's commands\n"
    "  --no-check                  run optimised code, with no race or initialisation checks\n"
    "  --seed N                    choose the order of blocks, warps and atomics (1)\n"
    "  --jobs N                    the threads to use (every core); no result depends on it\n"
    "  --interpret                 run every launch a warp at a time, on one thread\n"
    "  --allow KIND                report that kind of finding as a note; may be repeated\n"
    "  --strict[=PRACTICE]         drop the allowances for common practice, or one of them\n"
    "  --step-limit N              stop a kernel if none of its threads finishes in N steps\n"
    "  --time-limit SECONDS        stop the program then, and say where its host code was\n"
    "  --memory-limit MB           likewise once its host code has touched that much memory\n"
    "  --multiprocessors N         the size of the simulated device (16)\n"
    "  --device-memory GIB         its memory (4, growing to 32 on demand)\n"
    "  --devices N                 how many devices to simulate (1)\n"
    "  --no-peer-access            make them unable to reach each other's memory\n"
    "  --fail-call N               make the program's Nth runtime call fail\n"
    "  --sealed FOLDER             for test harnesses: keep data and results from the program\n"
    "  --last-writer NAME:BYTE     likewise: say in the JSON who last wrote that byte\n"
    "  --build FOLDER              only compile, into FOLDER\n"
    "  --dependencies TARGET       print make rules for TARGET that name the files compiled\n"
    "  --run FOLDER                run what --build made; this needs no clang\n"
    "  --compiler                  print which clang would be used; set WARPSIM_CLANG to choose\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 86 after a finding, 87 for what it cannot simulate, 2 for a compile or usage\n"
    "error, 88 for a fault of the machine such as a full disk, and otherwise the program's own.\n";

enum {
    COUNTERS = 256,
    ESTIMATE,
    SAMPLE,
    SCALE,
    SCALE_ONE_BLOCK,
    PROFILE,
    RESOURCE_USAGE,
    SUMMARY,
    HTML,
    REPLAY,
    JSON,
    NO_CHECK,
    SEED,
    JOBS,
    INTERPRET,
    ALLOW,
    STRICT,
    STEP_LIMIT,
    TIME_LIMIT,
    MEMORY_LIMIT,
    MULTIPROCESSORS,
    DEVICE_MEMORY,
    DEVICES,
    NO_PEER_ACCESS,
    FAIL_CALL,
    SEALED,
    DEBUG,
    LAST_WRITER,
    DEPENDENCIES,
    PEDANTIC,
    ACTION
};

static const struct option LONG_OPTIONS[] = {
    {"counters", required_argument, NULL, COUNTERS},
    {"estimate", required_argument, NULL, ESTIMATE},
    {"sample", no_argument, NULL, SAMPLE},
    {"scale", required_argument, NULL, SCALE},
    {"scale-one-block", no_argument, NULL, SCALE_ONE_BLOCK},
    {"summary", required_argument, NULL, SUMMARY},
    {"profile", no_argument, NULL, PROFILE},
    {"resource-usage", no_argument, NULL, RESOURCE_USAGE},
    {"html", required_argument, NULL, HTML},
    {"replay", required_argument, NULL, REPLAY},
    {"json", required_argument, NULL, JSON},
    {"no-check", no_argument, NULL, NO_CHECK},
    {"seed", required_argument, NULL, SEED},
    {"jobs", required_argument, NULL, JOBS},
    {"interpret", no_argument, NULL, INTERPRET},
    {"allow", required_argument, NULL, ALLOW},
    {"strict", optional_argument, NULL, STRICT},
    {"step-limit", required_argument, NULL, STEP_LIMIT},
    {"time-limit", required_argument, NULL, TIME_LIMIT},
    {"memory-limit", required_argument, NULL, MEMORY_LIMIT},
    {"multiprocessors", required_argument, NULL, MULTIPROCESSORS},
    {"device-memory", required_argument, NULL, DEVICE_MEMORY},
    {"devices", required_argument, NULL, DEVICES},
    {"no-peer-access", no_argument, NULL, NO_PEER_ACCESS},
    {"fail-call", required_argument, NULL, FAIL_CALL},
    {"sealed", required_argument, NULL, SEALED},
    {"debug", no_argument, NULL, DEBUG},
    {"last-writer", required_argument, NULL, LAST_WRITER},
    {"dependencies", required_argument, NULL, DEPENDENCIES},
    {"pedantic", no_argument, NULL, PEDANTIC},
    {"build", required_argument, NULL, ACTION + DO_BUILD},
    {"run", required_argument, NULL, ACTION + DO_RUN},
    {"precompile", no_argument, NULL, ACTION + DO_PRECOMPILE},
    {"compiler", no_argument, NULL, ACTION + DO_PRINT_COMPILER},
    {"version", no_argument, NULL, ACTION + DO_PRINT_VERSION},
    {"help", no_argument, NULL, ACTION + DO_PRINT_HELP},
    {0}};

static bool read_number(const char *text, uint64_t least, uint64_t most, uint64_t *number) {
    unsigned long long value;
    if (!text_to_number(text, &value) || value < least || value > most) {
        fprintf(stderr, "warpsim: '%s' is not a whole number from %llu to %llu\n", text,
                (unsigned long long)least, (unsigned long long)most);
        return false;
    }
    *number = value;
    return true;
}

static bool read_named_byte(const char *text, NamedByte *byte) {
    const char *colon = strrchr(text, ':');
    if (!colon) {
        fprintf(stderr, "warpsim: '%s' is not of the form NAME:BYTE\n", text);
        return false;
    }
    byte->name = text_format("%.*s", (int)(colon - text), text);
    return read_number(colon + 1, 0, INT64_MAX, &byte->offset);
}

static bool read_scale(const char *text, double *scale) {
    char *end;
    *scale = strtod(text, &end);
    if (*end || !(*scale >= 1 && *scale <= MOST_SCALE)) {
        fprintf(stderr, "warpsim: '%s' is not a number from 1 to %g\n", text, MOST_SCALE);
        return false;
    }
    return true;
}

static bool choose_gpu(Options *options, const char *choice) {
    if (text_equal(choice, "list")) {
        options->action = DO_LIST_GPUS;
        return true;
    }
    options->settings.gpu = &options->gpu;
    options->settings.counts = true;
    // The last of several --estimate options counts.
    free((char *)options->gpu.name);
    options->gpu.name = NULL;
    return gpus_load(&options->gpu, choice);
}

// An estimate is of the whole GPU, unless a number of multiprocessors is given too.
static bool settle_device(Options *options) {
    Settings *settings = &options->settings;
    if (!settings->multiprocessors) {
        settings->multiprocessors =
            settings->gpu ? (uint32_t)options->gpu.multiprocessors : DEFAULT_MULTIPROCESSORS;
    }
    options->gpu.multiprocessors = settings->multiprocessors;
    if (!settings->gpu && (settings->samples || settings->scale != 1 || options->summary_file)) {
        fputs("warpsim: --sample, --scale and --summary need --estimate GPU\n", stderr);
        return false;
    }
    return true;
}

static bool add_source(Options *options, const char *path) {
    if (access(path, R_OK) != 0) {
        fprintf(stderr, "warpsim: cannot read %s: %s\n", path, strerror(errno));
        return false;
    }
    VECTOR_PUSH(options->sources, path);
    return true;
}

static bool apply(Options *options, int option, const char *value) {
    uint64_t number = 0;
    switch (option) {
    case 1:
        return add_source(options, value);
    case PEDANTIC:
        return options->is_pedantic = true;
    case COUNTERS:
        options->counters_file = value;
        return options->settings.counts = true;
    case HTML:
        options->html_file = value;
        return options->settings.counts = true;
    case REPLAY:
        options->replay_file = value;
        return true;
    case JSON:
        options->json_file = value;
        return options->settings.counts = true;
    case SEALED:
        options->sealed_folder = value;
        return options->settings.counts = true;
    case DEBUG:
        return options->debugs = true;
    case LAST_WRITER:
        return read_named_byte(value, &options->asked_writer);
    case DEPENDENCIES:
        options->dependency_target = value;
        return true;
    case ESTIMATE:
        return choose_gpu(options, value);
    case SAMPLE:
        options->settings.checks = false;
        return options->settings.samples = true;
    case SCALE:
        return read_scale(value, &options->settings.scale);
    case SCALE_ONE_BLOCK:
        return options->settings.scales_one_block = true;
    case SUMMARY:
        options->summary_file = value;
        return true;
    case PROFILE:
        return options->shows_profile = options->settings.counts = true;
    case RESOURCE_USAGE:
        return options->shows_resources = true;
    case NO_CHECK:
        options->settings.checks = false;
        return true;
    case SEED:
        return read_number(value, 0, UINT64_MAX, &options->settings.seed);
    case JOBS:
        options->settings.jobs = read_number(value, 1, MOST_JOBS, &number) ? (uint32_t)number : 0;
        return number;
    case INTERPRET:
        return options->interprets = true;
    case ALLOW:
        return strictness_allow(&options->settings, value);
    case STRICT:
        return strictness_refuse(&options->settings, value);
    case STEP_LIMIT:
        return read_number(value, 1000, UINT64_MAX, &options->settings.step_limit);
    case TIME_LIMIT:
        return read_number(value, 1, INT32_MAX, &options->limits.seconds);
    case MEMORY_LIMIT:
        return read_number(value, 1, INT32_MAX, &options->limits.megabytes);
    case FAIL_CALL:
        return read_number(value, 1, UINT64_MAX, &options->call_to_fail);
    case MULTIPROCESSORS:
        options->settings.multiprocessors =
            read_number(value, 1, 1024, &number) ? (uint32_t)number : 0;
        return number;
    case DEVICE_MEMORY:
        return read_number(value, 1, 256, &options->device_gibibytes);
    case DEVICES:
        options->settings.devices =
            read_number(value, 1, MAX_DEVICES, &number) ? (uint32_t)number : 0;
        return number;
    case NO_PEER_ACCESS:
        options->settings.has_peer_access = false;
        return true;
    default:
        options->action = (Action)(option - ACTION);
        options->folder = value;
        return option >= ACTION;
    }
}

bool options_is_cuda(const Options *options, const char *source) {
    return text_ends_with(source, ".cu") ||
           (options->all_is_cuda && !nvcc_options_is_for_linker(source));
}

// The leading "-" hands over the files in their order and stops at "--".
static bool read_words(Options *options, int count, char **words) {
    for (;;) {
        int first = optind, taken = first < count ? nvcc_options_take(options, words + first) : 0;
        optind += GREATER(taken, 0);
        int option = taken ? 0 : getopt_long(count, words, "-", LONG_OPTIONS, NULL);
        if (option == -1) {
            return true;
        }
        if (taken < 0 || (option && !apply(options, option, optarg))) {
            return false;
        }
        for (int i = first; option >= COUNTERS && i < optind; i++) {
            command_add(&options->run_options, words[i]);
        }
    }
}

bool options_parse(Options *options, int count, char **words) {
    *options = (Options){.settings = {.seed = 1,
                                      .step_limit = DEFAULT_STEP_LIMIT,
                                      .scale = 1,
                                      .devices = 1,
                                      .jobs = (uint32_t)usage_cores(),
                                      .has_peer_access = true,
                                      .checks = true}};
    if (!read_words(options, count, words)) {
        return false;
    }
    options->goal = options->runs_anyway ? MAKE_NOTHING : options->goal;
    options->program_arguments = words + optind;
    if (options->interprets || options->debugs) {
        options->settings.jobs = 0;
    }
    if (options->debugs && (!options->settings.checks || options->limits.seconds)) {
        fputs("warpsim: --debug goes with neither --no-check nor --time-limit\n", stderr);
        return false;
    }
    if (options->replay_file && (!options->settings.checks || options->debugs)) {
        fputs("warpsim: --replay goes with none of --no-check, --sample and --debug\n", stderr);
        return false;
    }
    bool needs_sources = options->action == DO_ALL || options->action == DO_BUILD;
    if (needs_sources != (options->sources.count > 0) && options->action <= DO_RUN) {
        fputs(needs_sources ? "warpsim: name a .cu file to run; see --help\n"
                            : "warpsim: --run takes no source files\n",
              stderr);
        return false;
    }
    return settle_device(options);
}

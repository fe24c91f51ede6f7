// warpsim's command line.
#pragma once

#include "common/process.h"
#include "warpsim/api/watchdog.h"
#include "warpsim/cli/status.h"
#include "warpsim/core/machine/machine.h"

typedef enum {
    DO_ALL,
    DO_BUILD,
    DO_RUN,
    DO_PRECOMPILE,
    DO_PRINT_COMPILER,
    DO_LIST_GPUS,
    DO_PRINT_VERSION,
    DO_PRINT_HELP
} Action;

// What nvcc's options ask for, in place of a run.
typedef enum {
    MAKE_NOTHING,
    MAKE_PROGRAM,
    MAKE_OBJECTS,
    MAKE_ARCHIVE,
    MAKE_DEVICE_LINK,
    MAKE_IMAGE
} Goal;

typedef struct {
    Action action;
    Goal goal;
    const char *output;
    const char *image_ending; // "ptx", "cubin" or "fatbin"
    uint32_t architecture;    // As in sm_90, or 0 if none was chosen.
    bool is_for_one_chip, all_is_cuda, is_relocatable, uses_openmp, uses_per_thread_streams;
    bool is_pedantic, runs_anyway;
    int standard;        // As in c++20, or 0 for the usual.
    Command rule_flags;  // -MMD and its relatives.
    Command run_options; // warpsim's own, as given, for a program that is run later.
    Settings settings;
    Gpu gpu;
    const char *folder, *counters_file, *json_file, *html_file, *summary_file, *sealed_folder;
    const char *dependency_target, *replay_file;
    bool shows_profile, shows_resources, debugs, interprets;
    NamedByte asked_writer;
    uint64_t call_to_fail, device_gibibytes;
    HostLimits limits;
    VECTOR(const char *) sources;
    Command compiler_flags, libraries;
    char **program_arguments;
} Options;

extern const char OPTIONS_HELP[];

// False after saying what is wrong.
bool options_parse(Options *options, int count, char **words);

bool options_is_cuda(const Options *options, const char *source);

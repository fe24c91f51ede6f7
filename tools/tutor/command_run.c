// A step with its tutorial's example program, or with one case of its check: run, build, profile,
// replay, sanitize and debug.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "common/files.h"
#include "common/process.h"
#include "engine/build.h"
#include "engine/estimate.h"
#include "engine/libraries.h"
#include "engine/toolkit.h"
#include "tutor/profile_summary.h"
#include "tutor/terminal.h"
#include "tutor/tutor.h"

typedef struct {
    const Step *step;
    Backend backend;
    char *program;
    json_t *job; // If it runs a case; see check_write_case.
} Example;

static void example_free(Example *example) {
    free(example->program);
    json_decref(example->job);
}

static char *build_or_explain(Tutor *tutor, Product product) {
    Built built = build_product(&tutor->engine, product);
    char *path = built.status ? NULL : realpath(built.path, NULL);
    fputs(built.log ? built.log : "", stderr);
    built_free(&built);
    return path;
}

// The files stay until the next time, for the commands that profile prints.
static bool write_case(Tutor *tutor, Example *example) {
    OWNED char *folder =
        text_format("build/cases/%s-%s", example->step->full_name, backend_name(example->backend));
    folder_remove(folder);
    folder_make(folder);
    Outcome outcome = check_write_case(&tutor->engine, example->step, example->backend, folder);
    json_decref(example->job);
    example->job = json_incref(outcome.job);
    if (!example->job) {
        fprintf(stderr, "tutor: %s\n", outcome.message);
    }
    outcome_free(&outcome);
    return example->job;
}

static bool build_for(Tutor *tutor, ProductKind kind, Example *example) {
    const char *source = tutor_source(tutor, example->step);
    if (tutor->engine.settings.case_name) {
        kind = kind == PRODUCT_DEBUG ? PRODUCT_DEBUG_WORKER : PRODUCT_WORKER;
        if (!write_case(tutor, example)) {
            return false;
        }
    }
    free(example->program);
    example->program =
        build_or_explain(tutor, (Product){kind, example->step, source, example->backend});
    if (example->program) {
        fprintf(stderr, "[%s] %s, on %s%s%s\n", backend_name_for(example->step, example->backend),
                source,
                example->backend == BACKEND_GPU ? tutor->engine.host.gpu.name
                : example->step->uses_opencl    ? "an OpenCL device"
                                                : "the simulator",
                example->job ? ", with " : "", json_text_at(example->job, "label"));
    }
    return example->program;
}

// Returns 0, or a status after a message.
static int prepare(Tutor *tutor, ProductKind kind, Example *example) {
    *example = (Example){.step = tutor_one_step(tutor)};
    if (!example->step) {
        return STATUS_USAGE;
    }
    const char **case_name = &tutor->engine.settings.case_name;
    if (*case_name && !example->step->function) {
        fprintf(stderr, "tutor: %s is a whole program, and has no cases\n",
                example->step->full_name);
        return STATUS_USAGE;
    }
    if (!*case_name && kind != PRODUCT_LIBRARY && !step_has_example(example->step)) {
        *case_name = "";
    }
    OWNED char *reason = NULL;
    example->backend = engine_choose_backend(&tutor->engine, example->step, &reason);
    if (reason) {
        fprintf(stderr, "%s: unavailable. %s\n", example->step->full_name, reason);
        return STATUS_FAILED;
    }
    if (example->backend == BACKEND_SIMULATOR) {
        libraries_install_stand_ins(&tutor->engine.host, ".", example->step->libraries);
    }
    if (example->step->example_libraries && !*case_name) {
        Command setup = {0};
        command_add(&setup, "tools/scripts/setup.sh", "library", example->step->example_libraries);
        if (process_run_for_status(&setup)) {
            return STATUS_FAILED;
        }
    }
    return build_for(tutor, kind, example) ? 0 : STATUS_FAILED;
}

static void add_words(Command *command, const json_t *words) {
    for (size_t i = 0; i < json_array_size(words); i++) {
        command_add(command, json_string_value(json_array_get(words, i)));
    }
}

static void add_example(Command *command, const Tutor *tutor, const Example *example,
                        const Command *simulator_options) {
    if (example->backend == BACKEND_GPU) {
        command_add(command, example->program);
    } else {
        command_add(command, tutor->engine.host.warpsim, "--seed", tutor->engine.settings.seed,
                    "--run", example->program);
        command_add_words(command, simulator_options);
        add_words(command, json_object_get(example->job, "simulator_options"));
        command_add(command, "--");
    }
    add_words(command, json_object_get(example->job, "arguments"));
    command_add_all(command, (const char *const *)tutor->program_arguments);
}

// The case runs a second time, as the check runs it, since this run's output is the learner's.
static int judge_case(Tutor *tutor, const Example *example) {
    Outcome outcome = check_step(&tutor->engine, example->step, tutor_source(tutor, example->step));
    bool is_right = outcome.verdict == VERDICT_PASS;
    if (is_right) {
        printf("With %s, the output matches the C reference.\n",
               json_text_at(example->job, "label"));
    } else {
        printf("%s\n", verdict_name(outcome.verdict));
        terminal_print_indented(outcome.message);
    }
    outcome_free(&outcome);
    return is_right ? 0 : STATUS_FAILED;
}

int command_run(Tutor *tutor) {
    Example example;
    Command command = {0};
    int status = prepare(tutor, PRODUCT_EXAMPLE, &example);
    if (!status) {
        add_example(&command, tutor, &example, NULL);
        status = process_run_for_status(&command);
    }
    if (!status && example.job) {
        status = judge_case(tutor, &example);
    }
    example_free(&example);
    return status;
}

// The command as a shell would take it. It frees the command.
static char *shell_words(Command *command) {
    Text text = {0};
    VECTOR_EACH (word, command->words) {
        OWNED char *quoted = text_quote(*word);
        text_addf(&text, "%s%s", text.length ? " " : "", quoted);
    }
    command_free(command);
    return text_take(&text);
}

static int profile_on_gpu(Tutor *tutor, const Example *example) {
    OWNED char *profiler =
        build_or_explain(tutor, (Product){PRODUCT_PROFILER, example->step, NULL, BACKEND_GPU});
    if (!profiler) {
        fputs("tutor: the profiler needs CUPTI, which is part of the CUDA toolkit\n", stderr);
        return STATUS_FAILED;
    }
    Command command = {0};
    add_example(&command, tutor, example, NULL);
    command_set(&command, "CUDA_INJECTION64_PATH", profiler);
    int status = process_run_for_status(&command);
    add_example(&command, tutor, example, NULL);
    OWNED char *program = shell_words(&command);
    printf("\nFor a timeline:      nsys profile --stats=true %s\nFor one kernel's counters: ncu "
           "--set full %s\n\n",
           program, program);
    return status;
}

// A described problem is estimated at its benchmark's size, and anything else as it runs. The small
// run goes first, since a mistake that it finds makes an estimate pointless.
static int profile_in_simulator(Tutor *tutor, const Example *example) {
    const char *page = tutor->output ? tutor->output : "build/profile.html";
    OWNED char *refusal = estimate_refusal_of_gpu(&tutor->engine);
    bool is_estimated_apart = !refusal && estimate_is_possible(example->step);
    Command command = {.capture = is_estimated_apart}, options = {0};
    command_add(&options, "--profile", "--html", page);
    if (refusal) {
        fprintf(stderr, "There is no estimate. %s", refusal);
    } else if (!is_estimated_apart && !example->job && !example->step->uses_opencl) {
        command_add(&options, "--estimate", tutor->engine.settings.gpu);
    }
    add_example(&command, tutor, example, &options);
    command_free(&options);
    ProcessResult result = process_run(&command);
    OWNED char *counts = result.output;
    if (is_estimated_apart && !result.status) {
        profile_summary_print(tutor, example->step, page);
    }
    fputs(counts, result.status ? stderr : stdout);
    if (file_exists(page)) {
        printf("\nThe pictures are in %s.\n", page);
    }
    return result.status;
}

// On a GPU the times come first, and then the simulator's counts that explain them.
int command_profile(Tutor *tutor) {
    Example example;
    int status = prepare(tutor, PRODUCT_EXAMPLE, &example);
    if (!status && example.backend == BACKEND_GPU) {
        status = profile_on_gpu(tutor, &example);
        if (!status && tutor->engine.host.clang && !example.step->needs_gpu &&
            !libraries_have_stand_ins(example.step->libraries) &&
            tutor->engine.settings.backend != BACKEND_GPU) {
            example.backend = BACKEND_SIMULATOR;
            status = build_for(tutor, PRODUCT_EXAMPLE, &example) ? 0 : STATUS_FAILED;
        }
    }
    if (!status && example.backend == BACKEND_SIMULATOR) {
        status = profile_in_simulator(tutor, &example);
    }
    example_free(&example);
    return status;
}

// With no step, the file is a whole program.
int command_replay(Tutor *tutor) {
    const char *page = tutor->output ? tutor->output : "build/replay.html";
    OWNED char *folder = path_folder(page);
    Example example = {0};
    Command command = {0}, options = {0};
    tutor->engine.settings.backend = BACKEND_SIMULATOR;
    int status = tutor->steps.count ? prepare(tutor, PRODUCT_EXAMPLE, &example) : 0;
    if (!status && example.step && example.step->uses_opencl) {
        fputs("tutor: a replay follows CUDA kernels, and this step uses OpenCL\n", stderr);
        status = STATUS_FAILED;
    }
    if (!status) {
        command_add(&options, "--replay", page);
        if (example.step) {
            add_example(&command, tutor, &example, &options);
        } else {
            command_add(&command, tutor->engine.host.warpsim, "--seed", tutor->engine.settings.seed,
                        "--replay", page, "-Iinclude", tutor->file);
        }
        folder_make(folder);
        if (!tutor->output) {
            remove(page); // An earlier run's page must not pass for this one's.
        }
        status = process_run_for_status(&command);
        if (status != STATUS_USAGE && file_exists(page)) {
            printf("\nThe replay is in %s. Open it in a browser.\n", page);
        }
    }
    command_free(&options);
    example_free(&example);
    return status;
}

// NULL after a message.
static char *find_tool(const Tutor *tutor, const char *name) {
    char *tool = toolkit_find_tool(tutor->engine.host.nvcc, name);
    if (!tool) {
        fprintf(stderr, "tutor: %s was not found. It is part of the CUDA toolkit.\n", name);
    }
    return tool;
}

// NULL after a message.
static char *prepare_tool(Tutor *tutor, const char *name, ProductKind kind, Example *example) {
    tutor->engine.settings.backend = BACKEND_GPU;
    if (prepare(tutor, kind, example)) {
        if (!tutor->engine.host.diagnosis.works) {
            fprintf(stderr,
                    "%s works only with a GPU. In the simulator, make run and make check name the "
                    "line of a mistake.\n",
                    name);
        }
        return NULL;
    }
    return find_tool(tutor, name);
}

static bool links_with(const Step *step, const char *library) {
    return step->libraries && strstr(step->libraries, library);
}

int command_sanitize(Tutor *tutor) {
    static const char *const CHECKS[] = {"memcheck", "racecheck", "initcheck", "synccheck"};
    if (tutor->steps.count == 1 && tutor->steps.at[0]->uses_opencl) {
        fputs("tutor: compute-sanitizer checks CUDA, and this step uses OpenCL\n", stderr);
        return STATUS_FAILED;
    }
    Example example;
    OWNED char *sanitizer = prepare_tool(tutor, "compute-sanitizer", PRODUCT_EXAMPLE, &example);
    bool is_clean = sanitizer;
    for (size_t i = 0; sanitizer && i < COUNT_OF(CHECKS); i++) {
        if (i > 0 && links_with(example.step, "cudadevrt")) {
            printf("%s is not run: it does not support dynamic parallelism.\n", CHECKS[i]);
            continue;
        }
        Command command = {0};
        printf("%s\n", CHECKS[i]);
        command_add(&command, sanitizer, "--error-exitcode=1", "--tool", CHECKS[i]);
        // NCCL makes calls that fail, and carries on. The step checks its own.
        command_add(&command, links_with(example.step, "nccl") ? "--report-api-errors=no" : NULL);
        add_example(&command, tutor, &example, NULL);
        is_clean &= process_run_for_status(&command) == 0;
    }
    example_free(&example);
    return is_clean ? 0 : STATUS_FAILED;
}

int command_debug(Tutor *tutor) {
    if (tutor->steps.count == 1 && tutor->steps.at[0]->uses_opencl) {
        fputs("tutor: the debuggers follow CUDA kernels, and this step uses OpenCL\n", stderr);
        return STATUS_FAILED;
    }
    Example example;
    int status = prepare(tutor, PRODUCT_DEBUG, &example);
    bool is_on_gpu = !status && example.backend == BACKEND_GPU;
    OWNED char *debugger = is_on_gpu ? find_tool(tutor, "cuda-gdb") : NULL;
    Command command = {0};
    if (debugger) {
        command_add(&command, debugger, "--quiet", "-ex", "set cuda break_on_launch application",
                    "--args");
        fputs("Type run. It stops at the start of each kernel.\n", stderr);
    }
    if (debugger || (!status && !is_on_gpu)) {
        Command options = {0};
        command_add(&options, "--debug");
        add_example(&command, tutor, &example, &options);
        command_free(&options);
        command_exec(&command);
    }
    example_free(&example);
    return status ? status : STATUS_FAILED;
}

// A simulated program is a folder, so the learner gets a script that starts it.
static char *launcher(const Tutor *tutor, const Example *example, size_t *length) {
    Command command = {0};
    add_example(&command, tutor, example, NULL);
    OWNED char *here = realpath(".", NULL);
    OWNED char *root = text_quote(here);
    OWNED char *words = shell_words(&command);
    char *script = text_format(
        "#!/bin/sh\n# Runs this step in the simulator, from the folder that its file names "
        "start in.\ncd %s && exec %s \"$@\"\n",
        root, words);
    *length = strlen(script);
    return script;
}

int command_build(Tutor *tutor) {
    if (!tutor->output) {
        fputs("tutor: build needs --output\n", stderr);
        return STATUS_USAGE;
    }
    Example example;
    size_t length = 0;
    bool is_library = text_ends_with(tutor->output, ".so");
    tutor->engine.settings.backend = is_library ? BACKEND_GPU : tutor->engine.settings.backend;
    int status = prepare(tutor, is_library ? PRODUCT_LIBRARY : PRODUCT_EXAMPLE, &example);
    if (!status && example.job && example.backend == BACKEND_GPU) {
        fprintf(stderr, "tutor: a case is no program of its own. Use make run STEP=%s\n",
                example.step->full_name);
        status = STATUS_USAGE;
    }
    OWNED char *program = status                           ? NULL
                          : example.backend == BACKEND_GPU ? file_read(example.program, &length)
                                                           : launcher(tutor, &example, &length);
    if (!status && (!program || !file_write(tutor->output, program, length) ||
                    chmod(tutor->output, 0755) != 0)) {
        fprintf(stderr, "tutor: cannot write %s: %s\n", tutor->output, strerror(errno));
        status = STATUS_FAILED;
    }
    example_free(&example);
    return status;
}

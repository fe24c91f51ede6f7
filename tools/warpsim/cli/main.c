#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/files.h"
#include "warpsim/api/serve.h"
#include "warpsim/cli/clang.h"
#include "warpsim/cli/compile.h"
#include "warpsim/cli/gpus.h"
#include "warpsim/cli/html.h"
#include "warpsim/cli/interrupt.h"
#include "warpsim/cli/machine_fault.h"
#include "warpsim/cli/precompiled.h"
#include "warpsim/cli/products.h"
#include "warpsim/cli/register_source.h"
#include "warpsim/cli/results.h"
#include "warpsim/cli/runtime_compiler.h"
#include "warpsim/cli/summary.h"
#include "warpsim/cli/version.h"
#include "warpsim/debugger/debugger.h"
#include "warpsim/libraries/libraries.h"
#include "warpsim/observers/writers.h"
#include "warpsim/platform/progress.h"
#include "warpsim/replay/recorder.h"

static int status_after(const Findings *findings, int status) {
    bool is_refused = false;
    VECTOR_EACH (finding, findings->all) {
        if ((*finding)->cause.kind != FINDING_UNSUPPORTED) {
            return WARPSIM_FINDING;
        }
        is_refused = true;
    }
    return is_refused ? WARPSIM_UNSUPPORTED : status;
}

// A path that leads nowhere is the user's slip.
static int fail_to_write(const char *path) {
    bool is_misnamed = errno == ENOENT || errno == ENOTDIR || errno == EISDIR;
    int status = machine_fault_writing(path);
    return is_misnamed ? WARPSIM_USAGE : status;
}

static FILE *take_file(const char *folder, const char *name) {
    OWNED char *path = text_format("%s/%s", folder, name);
    FILE *file = fopen(path, "r+e");
    unlink(path);
    return file;
}

// The files lose their names, and this process cannot be traced or have its descriptors opened.
// Returns the file for the results, or NULL.
static FILE *seal(Device *device, const char *folder) {
    device->sealed_input = take_file(folder, "input");
    device->sealed_output = take_file(folder, "output");
    return device->sealed_input && device->sealed_output && prctl(PR_SET_DUMPABLE, 0) == 0
               ? take_file(folder, "results.json")
               : NULL;
}

// A program that is ready to run.
typedef struct {
    const Options *options;
    Device *device;
    FILE *sealed_results;
} Loaded;

static int finish(const Loaded *loaded, int status) {
    const Options *options = loaded->options;
    Device *device = loaded->device;
    Machine *machine = &device->machine;
    findings_flush(&machine->findings);
    summary_print_launches(machine, stderr);
    if (options->shows_profile) {
        results_print_profile(machine, stdout);
    }
    if (options->counters_file && !results_write_counters(machine, options->counters_file)) {
        return fail_to_write(options->counters_file);
    }
    if (options->summary_file && !results_write_summary(machine, options->summary_file)) {
        return fail_to_write(options->summary_file);
    }
    if (options->html_file && !html_write(device, options->html_file)) {
        return fail_to_write(options->html_file);
    }
    if (options->replay_file && !html_write_replay(machine, options->replay_file)) {
        return fail_to_write(options->replay_file);
    }
    if (loaded->sealed_results && !results_write_json(device, status, loaded->sealed_results)) {
        return fail_to_write(options->sealed_folder);
    }
    if (options->json_file &&
        !results_write_json(device, status, fopen(options->json_file, "we"))) {
        return fail_to_write(options->json_file);
    }
    return status_after(&machine->findings, status);
}

static int execute(const Loaded *loaded, char **arguments) {
    const Options *options = loaded->options;
    Command program = {0};
    command_add(&program, loaded->device->machine.host_program);
    command_add_all(&program,
                    (const char *const *)(arguments ? arguments : options->program_arguments));
    libraries_attach(loaded->device);
    return finish(loaded, serve_program(loaded->device, &program, options->limits));
}

// An earlier run has left the sealed files at their ends.
static int execute_again(void *context, char **arguments) {
    const Loaded *loaded = context;
    FILE *files[] = {loaded->device->sealed_input, loaded->device->sealed_output,
                     loaded->sealed_results};
    for (size_t i = 0; loaded->sealed_results && i < COUNT_OF(files); i++) {
        lseek(fileno(files[i]), 0, SEEK_SET);
    }
    return execute(loaded, arguments);
}

static int debug(Loaded *loaded) {
    int status;
    bool has_found;
    if (!debugger_serve(&loaded->device->machine, execute_again, loaded, &status, &has_found)) {
        perror("warpsim: cannot make shared memory");
        return WARPSIM_MACHINE_FAULT;
    }
    return has_found && !status ? WARPSIM_FINDING : status;
}

static int run(const Options *options, const char *folder) {
    // The device lives until the process ends.
    static Device device;
    Machine *machine = &device.machine;
    machine->settings = options->settings;
    machine->findings.allowed = options->settings.allowed_kinds;
    machine->settings.keeps_behaviour = options->json_file || options->sealed_folder;
    machine->settings.keeps_samples = options->html_file;
    device.records_calls = options->json_file || options->sealed_folder || options->html_file;
    machine->memory.capacity = options->device_gibibytes << 30;
    // A check, a capped run and an estimate each need a device of a known size.
    machine->memory.may_grow = !options->device_gibibytes && !options->sealed_folder &&
                               !options->limits.megabytes && !options->settings.gpu;
    machine->memory.poisons_lazily = !options->debugs;
    device.driver.toolchain = &RUNTIME_TOOLCHAIN;
    device.call_to_fail = options->call_to_fail;
    device.asked_writer = options->asked_writer;
    if (options->asked_writer.name) {
        writers_start(machine);
    }
    FILE *sealed_results = options->sealed_folder ? seal(&device, options->sealed_folder) : NULL;
    if (options->sealed_folder && !sealed_results) {
        return fail_to_write(options->sealed_folder);
    }
    if (!serve_start(&device)) {
        perror("warpsim: cannot make shared memory");
        return WARPSIM_MACHINE_FAULT;
    }
    Loaded loaded = {options, &device, sealed_results};
    int status = compile_load(&device, folder);
    register_source_attach(&device, options, folder);
    if (!status && options->replay_file && !recorder_start(machine)) {
        perror("warpsim: cannot make shared memory");
        return WARPSIM_MACHINE_FAULT;
    }
    if (!status && options->shows_resources) {
        register_source_print(&device, stderr);
    }
    return status            ? finish(&loaded, status)
           : options->debugs ? debug(&loaded)
                             : execute(&loaded, NULL);
}

static int compile_and_run(const Options *options) {
    OWNED char *folder = folder_make_temporary("warpsim");
    if (!folder) {
        return machine_fault_writing("a temporary folder under TMPDIR");
    }
    int status = options->goal ? products_make(options, folder) : compile_program(options, folder);
    status = status || options->goal || watchdog_interruption() ? status : run(options, folder);
    folder_remove(folder);
    return status;
}

// The debugger has its own use for Ctrl-C and the terminal.
static int attend(Options *options) {
    if (!options->debugs) {
        options->limits.heeds_interrupts = true;
        interrupt_catch();
        progress_allow();
    }
    int status =
        options->action == DO_RUN ? run(options, options->folder) : compile_and_run(options);
    interrupt_pass_on();
    return status;
}

static int use_clang(Action action) {
    Clang clang;
    bool succeeded = clang_find(&clang) &&
                     (action == DO_PRECOMPILE ? precompiled_make(&clang) : puts(clang.path) >= 0);
    clang_free(&clang);
    return succeeded ? 0 : WARPSIM_USAGE;
}

int main(int count, char **words) {
    static Options options;
    if (!options_parse(&options, count, words)) {
        return WARPSIM_USAGE;
    }
    switch (options.action) {
    case DO_ALL:
    case DO_RUN:
        return attend(&options);
    case DO_BUILD:
        return compile_program(&options, options.folder);
    case DO_LIST_GPUS:
        gpus_list(stdout);
        return 0;
    case DO_PRINT_VERSION:
        return puts(WARPSIM_VERSION) < 0;
    case DO_PRINT_HELP:
        return fputs(OPTIONS_HELP, stdout) < 0;
    default:
        return use_clang(options.action);
    }
}

#include "warpsim/cli/compile.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "common/json.h"
#include "common/random.h"
#include "warpsim/api/loader.h"
#include "warpsim/cli/cccl.h"
#include "warpsim/cli/clang.h"
#include "warpsim/cli/cluster_dims.h"
#include "warpsim/cli/diagnostics.h"
#include "warpsim/cli/dialect.h"
#include "warpsim/cli/host_locals.h"
#include "warpsim/cli/link.h"
#include "warpsim/cli/machine_fault.h"
#include "warpsim/cli/nested_launches.h"
#include "warpsim/cli/nvcc_options.h"
#include "warpsim/cli/objects.h"
#include "warpsim/cli/precompiled.h"
#include "warpsim/cli/repair.h"
#include "warpsim/cli/tolerance.h"
#include "warpsim/cli/version.h"

// One run of clang.
typedef struct {
    const char *source;
    uint32_t module;
    Pass pass;
    char *output;
    Process process;
    char *precompiled; // A header of its own, or NULL.
} Job;

typedef struct {
    const Options *options;
    const char *folder;
    Clang clang;
    char *precompiled; // Their folder, or NULL.
    bool is_precompiled_stale, watches_locals;
    VECTOR(Job) jobs;
    json_t *modules, *warnings, *flags;
    Command inputs;     // The linker's.
    const char *object; // The one to make, or NULL for a program.
    Text *log;          // NVRTC's, or NULL.
    NestedLaunches nested;
    Overlays overlays;
    unsigned rewrites;
    ObjectLabel label;
    uint32_t architecture;
    bool uses_per_thread_streams, uses_cccl;
} Build;

// Not exit statuses: the jobs must be run again, with CCCL on the path or with files rewritten.
enum { LACKS_CCCL = -1, IS_REWRITTEN = -2 };

enum { MOST_REWRITES = 16 };

static char *ptx_path(const char *folder, size_t module, Pass pass) {
    return text_format("%s/%zu.%s.ptx", folder, module,
                       pass == PASS_CHECKED ? "checked" : "counted");
}

static bool repair_file(Build *build, const char *source) {
    OWNED char *text = overlays_read(&build->overlays, source);
    OWNED char *repaired = text ? repair_source(text) : NULL;
    return !repaired || overlays_write(&build->overlays, source, repaired);
}

// clang 14 knows no GPU past sm_86, so every file is compiled for sm_80 and told of another.
static void add_architecture(const Build *build, Pass pass, Command *command) {
    const Options *options = build->options;
    unsigned number = 10 * (options->architecture ? options->architecture : DEFAULT_CAPABILITY);
    command_addf(command, "-D__CUDA_ARCH_LIST__=%u", number);
    if (pass != PASS_HOST && number != 10 * DEFAULT_CAPABILITY) {
        command_addf(command, "-D__CUDA_ARCH__=%u", number);
    }
    if (pass != PASS_HOST && options->is_for_one_chip) {
        command_addf(command, "-D__CUDA_ARCH_FEAT_SM%u_ALL", number / 10);
        command_addf(command, "-D__CUDA_ARCH_SPECIFIC__=%u", number);
    }
    command_add(command, options->is_relocatable && !build->clang.cccl ? "-D__CUDACC_RDC__" : NULL);
}

// What the user's options add to a job, and to any header that is precompiled for it alone.
static Command users_flags(const Build *build, const Job *job) {
    const Options *options = build->options;
    bool is_cuda = options_is_cuda(options, job->source);
    Command flags = {0};
    if (is_cuda) {
        add_architecture(build, job->pass, &flags);
    }
    // A report can then follow the calls out of CCCL, to the user's line. The name must stay an
    // attribute's, since glibc asks whether the compiler has it.
    if (build->clang.cccl && job->pass == PASS_CHECKED) {
        command_add(&flags, "-D__always_inline__=__unused__");
    }
    if (options->standard && (is_cuda || !text_ends_with(job->source, ".c"))) {
        command_addf(&flags, "-std=c++%d", options->standard);
    }
    if (options->uses_openmp) {
        command_add(&flags, job->pass == PASS_HOST ? "-fopenmp" : "-D_OPENMP=201511");
    }
    command_add_words(&flags, &options->compiler_flags);
    return flags;
}

static char *precompiled_for(const Build *build, const Job *job) {
    const Options *options = build->options;
    bool has_own_language = options->standard || (options->uses_openmp && job->pass == PASS_HOST);
    return job->precompiled ? text_copy(job->precompiled)
           : build->precompiled && !has_own_language
               ? precompiled_path(build->precompiled, job->pass)
               : NULL;
}

// The rule would otherwise name the temporary object.
static void add_rule_flags(const Build *build, Command *command) {
    const Command *flags = &build->options->rule_flags;
    bool names_target = false;
    VECTOR_EACH (flag, flags->words) {
        names_target |= text_equal(*flag, "-MT");
    }
    const char *dot = strrchr(path_name(build->object), '.');
    command_addf(command, "-MF%.*s.d",
                 (int)(dot ? (size_t)(dot - build->object) : strlen(build->object)), build->object);
    command_add(command, names_target ? NULL : "-MT", build->object);
    command_add_words(command, flags);
}

static Command job_command(const Build *build, const Job *job, bool uses_precompiled) {
    bool is_cuda = options_is_cuda(build->options, job->source);
    bool is_relocatable = build->nested.are_clangs_own && job->pass != PASS_HOST;
    OWNED char *precompiled =
        uses_precompiled && !is_relocatable ? precompiled_for(build, job) : NULL;
    Command command = is_cuda
                          ? clang_cuda_command(&build->clang, job->pass, precompiled)
                          : clang_host_command(&build->clang, text_ends_with(job->source, ".c"));
    if (is_cuda && job->pass == PASS_HOST) {
        command_add(&command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang");
        command_addf(&command, "%s/%u.number", build->folder, job->module);
    }
    if (is_cuda) {
        overlays_add_flags(&build->overlays, &command);
    }
    command_add_words(&command, is_cuda ? &build->nested.flags : NULL);
    command_add_split(&command, is_relocatable ? "-Xclang -fgpu-rdc" : NULL);
    // Otherwise a class is described only where the device constructs one.
    if (build->options->debugs && job->pass == PASS_CHECKED) {
        command_add(&command, "-fstandalone-debug");
    }
    Command flags = users_flags(build, job);
    command_add_words(&command, &flags);
    command_free(&flags);
    if (build->object && job->pass == PASS_HOST && build->options->rule_flags.words.count) {
        add_rule_flags(build, &command);
    }
    if (build->options->dependency_target) {
        command_add(&command, "-MMD", "-MT", build->options->dependency_target, "-MF");
        command_addf(&command, "%s.d", job->output);
    }
    bool gives_object = job->pass == PASS_HOST && !build->watches_locals;
    command_add_split(&command, job->pass == PASS_HOST && !gives_object ? "-emit-llvm" : NULL);
    command_add(&command, "-H", gives_object ? "-c" : "-S", "-o", job->output);
    command_addf(&command, "%s%s", job->source[0] == '-' ? "./" : "", job->source);
    return command;
}

static int plan_source(Build *build, const char *source) {
    static const char *const HOST_ENDINGS[] = {".c", ".cpp", ".cc", ".cxx"};
    const Options *options = build->options;
    uint32_t module = (uint32_t)json_array_size(build->modules);
    if (nvcc_options_is_for_linker(source) && !build->object) {
        command_add(&build->inputs, source);
        return 0;
    }
    build->watches_locals |= options->settings.checks && host_locals_are_needed(source);
    bool is_known = options_is_cuda(options, source);
    if (is_known) {
        bool keeps_both =
            options->goal || (options->action == DO_BUILD && options->settings.checks);
        build->label.module = module;
        OWNED char *number_file = text_format("%s/%u.number", build->folder, module);
        if (!file_write(number_file, &build->label, sizeof build->label) ||
            !repair_file(build, source)) {
            return machine_fault_writing(build->folder);
        }
        json_array_append_new(build->modules, json_text(source));
        if (options->settings.checks || options->goal) {
            VECTOR_PUSH(build->jobs, {source, module, PASS_CHECKED,
                                      ptx_path(build->folder, module, PASS_CHECKED)});
        }
        if (keeps_both || options->settings.counts || !options->settings.checks) {
            VECTOR_PUSH(build->jobs, {source, module, PASS_COUNTED,
                                      ptx_path(build->folder, module, PASS_COUNTED)});
        }
    }
    for (size_t i = 0; i < COUNT_OF(HOST_ENDINGS); i++) {
        is_known |= text_ends_with(source, HOST_ENDINGS[i]);
    }
    if (!is_known) {
        fprintf(stderr, "warpsim: %s is not a .cu, .c, .cpp, .o or .a file\n", source);
        return WARPSIM_USAGE;
    }
    char *object = text_format("%s/%zu.o", build->folder, build->jobs.count);
    command_add(&build->inputs, object);
    VECTOR_PUSH(build->jobs, {source, module, PASS_HOST, object});
    return 0;
}

// The job runs again, and its IR takes the place of its PTX for a moment.
static int add_cluster_dims(const Build *build, const Job *job, bool uses_precompiled) {
    OWNED char *ptx = file_read(job->output, NULL);
    if (!ptx || !cluster_dims_are_used(ptx)) {
        return 0;
    }
    Command command = job_command(build, job, uses_precompiled);
    command_add_split(&command, "-emit-llvm -Xclang -disable-llvm-passes");
    int status = clang_run_tool("clang", &command);
    OWNED char *ir = status ? NULL : file_read(job->output, NULL);
    OWNED char *whole = ir ? cluster_dims_add(ptx, ir) : NULL;
    return status || (whole && file_write_text(job->output, whole))
               ? status
               : machine_fault_writing(job->output);
}

static bool rewrite_sources(Build *build, const Job *job, const char *errors) {
    if (options_is_cuda(build->options, job->source) && build->rewrites < MOST_REWRITES &&
        tolerance_rewrite(&build->overlays, errors)) {
        build->rewrites++;
        return true;
    }
    return !build->log && nested_launches_prepare(&build->nested, &build->clang, errors,
                                                  &build->overlays, build->options->is_relocatable);
}

// An upgrade of the system's headers can make the precompiled ones stale.
static int finish_job(Build *build, Job *job) {
    ProcessResult result = process_finish(job->process);
    if (!build->clang.cccl && cccl_is_wanted(result.output)) {
        free(result.output);
        return LACKS_CCCL;
    }
    if (!build->log && diagnostics_refuse_toolkit(result.output, job->source)) {
        free(result.output);
        return WARPSIM_UNSUPPORTED;
    }
    bool fails_precompiled = result.status && diagnostics_blame_precompiled(result.output);
    if (fails_precompiled) {
        // They are not to blame when -D clashes with them.
        bool is_stale = !job->precompiled && !strstr(result.output, "command line");
        free(result.output);
        Command again = job_command(build, job, false);
        result = process_run(&again);
        build->is_precompiled_stale |= is_stale && !diagnostics_blame_precompiled(result.output);
    }
    if (result.status && build->options->is_pedantic && !build->options->is_relocatable &&
        nested_launches_are_refused(result.output)) {
        fprintf(stderr, "%s: error: nvcc lets a kernel launch a kernel only with -rdc=true\n",
                job->source);
        free(result.output);
        return WARPSIM_USAGE;
    }
    if (result.status && rewrite_sources(build, job, result.output)) {
        free(result.output);
        return IS_REWRITTEN;
    }
    if (result.status && job->pass != PASS_HOST && diagnostics_blame_vectors(result.output)) {
        free(result.output);
        Command again = job_command(build, job, false);
        command_add(&again, "-D__WARPSIM_PLAIN_VECTORS");
        result = process_run(&again);
    }
    tolerance_restore(result.output);
    int status = machine_fault_of_tool("clang", &result);
    if (!status && build->log) {
        status = diagnostics_log_errors(&result, build->log);
    } else if (!status && result.status) {
        status = diagnostics_explain_errors(result.output);
    }
    status =
        !status && build->options->is_pedantic ? dialect_check_warnings(result.output) : status;
    diagnostics_collect_warnings(result.output, build->warnings);
    free(result.output);
    if (!status && job->pass == PASS_HOST && build->watches_locals) {
        return host_locals_compile(&build->clang, job->output);
    }
    return status || job->pass == PASS_HOST ? status
                                            : add_cluster_dims(build, job, !fails_precompiled);
}

static int try_jobs(Build *build) {
    size_t at_once = (size_t)GREATER(sysconf(_SC_NPROCESSORS_ONLN), PASS_COUNT), started = 0;
    int status = 0;
    for (size_t finished = 0; finished < (status ? started : build->jobs.count); finished++) {
        for (; !status && started < LESSER(build->jobs.count, finished + at_once); started++) {
            Command command = job_command(build, &build->jobs.at[started], true);
            build->jobs.at[started].process = process_start(&command);
        }
        if (status) {
            free(process_finish(build->jobs.at[finished].process).output);
        } else {
            status = finish_job(build, &build->jobs.at[finished]);
        }
    }
    return status;
}

static int run_jobs(Build *build) {
    int status;
    while ((status = try_jobs(build)) == IS_REWRITTEN) {
    }
    return status;
}

// Each pass has its own header, so they are made side by side.
static void precompile_cccl(Build *build) {
    CcclHeader *headers = alloc_zeroed(build->jobs.count, sizeof *headers);
    for (size_t i = 0; i < build->jobs.count; i++) {
        const Job *job = &build->jobs.at[i];
        Command flags = users_flags(build, job);
        if (options_is_cuda(build->options, job->source)) {
            headers[i] = cccl_start_header(&build->clang, job->pass, job->source, &flags);
        }
        command_free(&flags);
        for (size_t done = 0; (job->pass == PASS_HOST || i + 1 == build->jobs.count) && done <= i;
             done++) {
            Job *waiting = &build->jobs.at[done];
            waiting->precompiled =
                waiting->precompiled ? waiting->precompiled : cccl_finish_header(&headers[done]);
        }
    }
    free(headers);
}

static int compile_sources(Build *build) {
    if (json_array_size(build->modules)) {
        build->precompiled = precompiled_find(&build->clang);
    }
    int status = run_jobs(build);
    if (status == LACKS_CCCL && !(status = cccl_provide(&build->clang))) {
        build->uses_cccl = true;
        precompile_cccl(build);
        status = run_jobs(build);
    }
    if (build->is_precompiled_stale && build->precompiled) {
        precompiled_discard(&build->clang, build->precompiled);
    }
    bool shares_variables = build->object || json_array_size(build->modules) > 1;
    const char *ptx = NULL;
    VECTOR_EACH (job, build->jobs) {
        if (!status && ptx && job->pass == PASS_HOST && shares_variables) {
            status = objects_export_variables(job->output, ptx);
        }
        if (!status && ptx && job->pass == PASS_HOST && build->options->is_pedantic) {
            status = dialect_check_device_code(ptx);
        }
        ptx = job->pass == PASS_HOST ? NULL : ptx ? ptx : job->output;
    }
    return status;
}

// What a program's manifest and an object's record both say.
static json_t *describe_build(const Build *build) {
    OWNED char *folder = getcwd(NULL, 0);
    return json_pack("{ss sO sO sO so si sb sb}", "version", WARPSIM_VERSION, "modules",
                     build->modules, "warnings", build->warnings, "flags", build->flags, "folder",
                     json_text(folder ? folder : "."), "architecture", (int)build->architecture,
                     "per_thread_streams", build->uses_per_thread_streams, "cccl",
                     build->uses_cccl);
}

static int write_manifest(const Build *build, const char *path) {
    json_t *manifest = describe_build(build);
    OWNED char *text = json_dumps(manifest, JSON_INDENT(1));
    json_decref(manifest);
    return text && file_write_text(path, text) ? 0 : machine_fault_writing(path);
}

static json_t *describe_device_code(const Build *build) {
    json_t *record = describe_build(build), *passes = json_array();
    for (Pass pass = 0; pass < PASS_HOST; pass++) {
        OWNED char *ptx = file_read(build->jobs.at[pass].output, NULL);
        json_array_append_new(passes, json_text(ptx ? ptx : ""));
    }
    json_object_set_new(record, "ptx", passes);
    return record;
}

static int write_object(const Build *build) {
    const char *host = build->inputs.words.at[0];
    if (!json_array_size(build->modules)) {
        return path_copy(host, build->object, NULL) ? 0 : machine_fault_writing(build->object);
    }
    json_t *record = describe_device_code(build);
    json_object_set_new(record, "tag", json_text(build->label.tag));
    int status = objects_add_record(host, record, build->object);
    json_decref(record);
    return status;
}

static int adopt_objects(Build *build) {
    OWNED char *program = text_format("%s/program", build->folder);
    json_t *records = json_array();
    int status = objects_take_records(program, (uint32_t)json_array_size(build->modules), records);
    for (size_t i = 0; !status && i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        for (Pass pass = 0; !status && pass < PASS_HOST; pass++) {
            OWNED char *path = ptx_path(build->folder, json_array_size(build->modules), pass);
            const char *ptx =
                json_string_value(json_array_get(json_object_get(record, "ptx"), pass));
            status = file_write_text(path, ptx ? ptx : "") ? 0 : machine_fault_writing(path);
        }
        json_array_extend(build->modules, json_object_get(record, "modules"));
        json_array_extend(build->warnings, json_object_get(record, "warnings"));
        json_array_extend(build->flags, json_object_get(record, "flags"));
        build->architecture =
            GREATER(build->architecture, (uint32_t)json_integer_at(record, "architecture"));
        build->uses_per_thread_streams |=
            json_is_true(json_object_get(record, "per_thread_streams"));
        build->uses_cccl |= json_is_true(json_object_get(record, "cccl"));
    }
    json_decref(records);
    return status;
}

// Host and device code may include different files, so every run of clang gives a rule.
static void print_dependencies(const Build *build) {
    VECTOR_EACH (job, build->jobs) {
        OWNED char *path = text_format("%s.d", job->output);
        OWNED char *rule = file_read(path, NULL);
        fputs(rule ? rule : "", stdout);
    }
    fflush(stdout);
}

static Build begin_build(const Options *options, const char *folder) {
    Build build = {.options = options,
                   .folder = folder,
                   .overlays.folder = folder,
                   .modules = json_array(),
                   .warnings = json_array(),
                   .flags = json_array(),
                   .architecture = options->architecture,
                   .uses_per_thread_streams = options->uses_per_thread_streams};
    VECTOR_EACH (flag, options->compiler_flags.words) {
        json_array_append_new(build.flags, json_text(*flag));
    }
    return build;
}

static void end_build(Build *build) {
    VECTOR_EACH (job, build->jobs) {
        free(job->output);
        free(job->precompiled);
    }
    free(build->jobs.at);
    free(build->precompiled);
    command_free(&build->inputs);
    overlays_free(&build->overlays);
    nested_launches_free(&build->nested);
    clang_free(&build->clang);
    json_decref(build->modules);
    json_decref(build->warnings);
    json_decref(build->flags);
}

int compile_program(const Options *options, const char *folder) {
    Build build = begin_build(options, folder);
    OWNED char *manifest = text_format("%s/manifest.json", folder);
    int status = clang_find(&build.clang) ? 0 : WARPSIM_USAGE;
    if (!status && (!folder_make(folder) || (unlink(manifest) != 0 && errno != ENOENT))) {
        status = machine_fault_writing(folder);
    }
    VECTOR_EACH (source, options->sources) {
        status = status ? status : plan_source(&build, *source);
    }
    status = status ? status : compile_sources(&build);
    status = status ? status : link_program(&build.clang, options, &build.inputs, folder);
    status = status ? status : adopt_objects(&build);
    status = status ? status : write_manifest(&build, manifest);
    if (!status && options->dependency_target) {
        print_dependencies(&build);
    }
    end_build(&build);
    return status;
}

int compile_object(const Options *options, const char *source, const char *folder,
                   const char *output) {
    Build build = begin_build(options, folder);
    build.object = output;
    OWNED char *text = file_read(source, NULL);
    OWNED char *identity = text_format("%s\n%s\n%s\n%s", folder, source, output, text ? text : "");
    snprintf(build.label.tag, sizeof build.label.tag, "warpsim object %016llx",
             (unsigned long long)hash_bytes(0, identity, strlen(identity)));
    int status = clang_find(&build.clang) ? plan_source(&build, source) : WARPSIM_USAGE;
    status = status ? status : compile_sources(&build);
    status = status ? status : write_object(&build);
    end_build(&build);
    return status;
}

int compile_device_code(const Options *options, const char *source, const char *folder, Text *log,
                        json_t **record) {
    if (!options_is_cuda(options, source)) {
        fprintf(stderr, "warpsim: %s is not a .cu file, and has no device code\n", source);
        return WARPSIM_USAGE;
    }
    Build build = begin_build(options, folder);
    build.log = log;
    int status = clang_find(&build.clang) ? plan_source(&build, source) : WARPSIM_USAGE;
    if (!status) {
        free(build.jobs.at[--build.jobs.count].output); // The host's pass.
        status = compile_sources(&build);
    }
    *record = status ? NULL : describe_device_code(&build);
    end_build(&build);
    return status;
}

char *compile_optimised(const Options *options, const char *folder, size_t module) {
    Job job = {NULL, (uint32_t)module, PASS_COUNTED, ptx_path(folder, module, PASS_COUNTED)};
    size_t number = 0;
    VECTOR_EACH (source, options->sources) {
        job.source = options_is_cuda(options, *source) && number++ == module ? *source : job.source;
    }
    char *path = text_copy(job.output);
    Build build = begin_build(options, folder);
    VECTOR_PUSH(build.jobs, job);
    json_array_append_new(build.modules, json_null());
    if (job.source && !file_exists(path) && clang_find(&build.clang) &&
        repair_file(&build, job.source)) {
        compile_sources(&build);
    }
    end_build(&build);
    return path;
}

static int load_pass(Device *device, Program *program, const char *folder, const json_t *modules,
                     Pass pass) {
    for (size_t module = 0; module < json_array_size(modules); module++) {
        OWNED char *path = ptx_path(folder, module, pass);
        OWNED char *ptx = file_read(path, NULL);
        if (!ptx) {
            fprintf(stderr, "warpsim: cannot read %s: %s\n", path, strerror(errno));
            return WARPSIM_USAGE;
        }
        OWNED char *repaired = repair_ptx(ptx);
        if (!loader_add(device, program, repaired,
                        json_string_value(json_array_get(modules, module)))) {
            return WARPSIM_FINDING;
        }
    }
    return 0;
}

int compile_load(Device *device, const char *folder) {
    Machine *machine = &device->machine;
    OWNED char *path = text_format("%s/manifest.json", folder);
    json_t *manifest = json_load_file(path, 0, NULL),
           *modules = json_object_get(manifest, "modules");
    int status = 0;
    if (!text_equal(json_string_value(json_object_get(manifest, "version")), WARPSIM_VERSION)) {
        fprintf(stderr, "warpsim: %s holds no program that this version built\n", folder);
        status = WARPSIM_USAGE;
    }
    uint32_t architecture = (uint32_t)json_integer_at(manifest, "architecture");
    machine->settings.capability = architecture ? architecture : DEFAULT_CAPABILITY;
    device->default_stream_is_per_thread =
        json_is_true(json_object_get(manifest, "per_thread_streams"));
    device->calls_through_libraries = json_is_true(json_object_get(manifest, "cccl"));
    diagnostics_apply_warnings(device, json_object_get(manifest, "warnings"));
    if (!status && machine->settings.checks) {
        status = load_pass(device, &machine->checked, folder, modules, PASS_CHECKED);
    }
    if (!status && (machine->settings.counts || !machine->settings.checks)) {
        status = load_pass(device, &machine->counted, folder, modules, PASS_COUNTED);
    }
    json_decref(manifest);
    machine->host_program = describe(machine, "%s/program", folder);
    return status ? status : loader_finish(device) ? 0 : WARPSIM_FINDING;
}

#include "engine/build.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "common/random.h"
#include "engine/libraries.h"
#include "engine/parallel.h"
#include "engine/toolkit.h"
#include "warpsim/cli/status.h"

#define WORKER_FOLDER "tests/harness/worker"

enum { OLDEST_CAPABILITY = 75 };

static const char *const KIND_NAMES[] = {"worker",   "example",     "debug",   "debug-worker",
                                         "library",  "device-code", "checker", "bench",
                                         "profiler", "tracer"};

enum { SIMULATED_CAPABILITY = 80 }; // Unless warpsim is told of another.

static void add_tutorial_file(Recipe *recipe, const Step *step, const char *name) {
    OWNED char *path = step_file(step, name);
    recipe_add_source(recipe, path);
}

static void add_check_file(Recipe *recipe, const Step *step, const char *name) {
    OWNED char *path = step_check_file(step, name);
    recipe_add_source(recipe, path);
}

// Every C file of the tutorial that is not the harness's.
static void add_references(Recipe *recipe, const Step *step) {
    OWNED char *pattern = step_file(step, "*.c");
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = path_name(found.gl_pathv[i]);
        if (!text_starts_with(name, "check") && !text_starts_with(name, "call")) {
            recipe_add_source(recipe, found.gl_pathv[i]);
        }
    }
    globfree(&found);
}

static void add_folders(Recipe *recipe, const Step *step) {
    recipe_add_folder(recipe, step->tutorial->folder);
    recipe_add_folder(recipe, "include");
}

static bool is_for_debugger(Product product) {
    return product.kind == PRODUCT_DEBUG || product.kind == PRODUCT_DEBUG_WORKER;
}

static void begin_nvcc(Engine *engine, Recipe *recipe, Product product) {
    const Step *step = product.step;
    int capability = engine->host.diagnosis.works &&
                             engine->host.gpu.capability >= step->capability &&
                             !step->is_for_one_chip
                         ? engine->host.gpu.capability
                         : GREATER(step->capability, OLDEST_CAPABILITY);
    (product.is_trial ? toolkit_begin_nvcc_without_lambdas : toolkit_begin_nvcc)(
        recipe, engine->host.nvcc, capability, step->is_for_one_chip);
    // -O is for host code alone. Device code is optimised unless there is -G. Before CUDA 12.9 a
    // trial fails at once, and the product is built in the usual way.
    command_add_split(&recipe->command, is_for_debugger(product) ? "-g -G"
                                        : product.is_trial       ? "-O0 --Ofast-compile=max"
                                                                 : "-O3 -lineinfo");
    add_folders(recipe, step);
}

// The harness's files that include the problem's description find it by this name.
static void add_description(Recipe *recipe, const Step *step) {
    recipe_add_folder(recipe, ".");
    recipe_add_folder(recipe, "tools");
    recipe_add_folder(recipe, step->tutorial->checks);
    if (step->problem) {
        command_addf(&recipe->command, "-DPROBLEM_HEADER=%s_problem.h", step->problem);
    }
}

// Adds checks/PROBLEM_ENDING if there is such a file.
static void add_problem_file(Recipe *recipe, const Step *step, const char *ending) {
    OWNED char *path = text_format("%s/%s_%s", step->tutorial->checks, step->problem, ending);
    if (file_exists(path)) {
        recipe_add_source(recipe, path);
    }
}

// It is always optimised, which drops the parts of a description that only the checker can link.
// It is an object and not a library, so that a step cannot put a main of its own in its place.
Built build_worker_part(Engine *engine, const Step *step, Backend backend, WorkerPart part) {
    Recipe recipe = {0};
    if (backend == BACKEND_GPU) {
        toolkit_begin_nvcc(&recipe, engine->host.nvcc,
                           GREATER(engine->host.gpu.capability, OLDEST_CAPABILITY), false);
    } else {
        recipe_begin(&recipe, cache_c_compiler(), engine->host.warpsim_version);
        command_add(&recipe.command, "-DFOR_WARPSIM");
    }
    command_add_split(&recipe.command, "-O1 -c");
    if (part == WORKER_DRIVER) {
        recipe_add_source(&recipe, WORKER_FOLDER "/driver.c");
    } else {
        add_folders(&recipe, step);
        add_description(&recipe, step);
        recipe_add_folder(&recipe, WORKER_FOLDER);
        step->call ? add_check_file(&recipe, step, step->call)
                   : recipe_add_source(&recipe, WORKER_FOLDER "/call_problem.c");
    }
    recipe_seal(&recipe);
    if (backend != BACKEND_GPU) {
        command_addf(&recipe.command, "-isystem%s/lib/warpsim/include", engine->host.tools);
    }
    OWNED char *folder =
        part == WORKER_DRIVER
            ? text_format("build/steps/driver-%s", backend_name(backend))
            : text_format("build/steps/%s/caller-%s-%s-%s", step->tutorial->name,
                          backend_name(backend), step->problem ? step->problem : "",
                          step->call ? step->call : "");
    return cache_build(&recipe, folder, "-o", "part.o");
}

// Links with something that is built on its own, and frees that. It differs between machines, so
// the hash of its sources stands for it. False, with `part` left to explain, if it did not build.
static bool add_part(Recipe *recipe, Built *part) {
    if (part->status != BUILT) {
        part->status = BUILD_BROKEN;
        recipe_free(recipe);
        return false;
    }
    OWNED char *folder = path_folder(part->path);
    OWNED char *key = text_format("%s/key", folder);
    recipe_depend_on(recipe, key);
    command_add(&recipe->command, part->path);
    built_free(part);
    return true;
}

static bool describe_step(Engine *engine, Recipe *recipe, Product product, Built *part) {
    const Step *step = product.step;
    if (product.backend == BACKEND_GPU) {
        begin_nvcc(engine, recipe, product);
    } else {
        recipe_begin(recipe, engine->host.warpsim, engine->host.warpsim_version);
        recipe->is_for_warpsim = true;
        command_add(&recipe->command, "--pedantic");
        if (step->capability > SIMULATED_CAPABILITY) {
            command_addf(&recipe->command, "-arch=sm_%d%s", step->capability,
                         step->is_for_one_chip ? "a" : "");
        }
        command_add(&recipe->command, is_for_debugger(product) ? "--debug" : NULL);
        add_folders(recipe, step);
    }
    recipe_add_source(recipe, product.source);
    if (product.kind == PRODUCT_DEVICE_CODE) {
        command_add(&recipe->command, "-cubin");
    } else if (product.kind == PRODUCT_LIBRARY) {
        command_add_split(&recipe->command, "-shared -Xcompiler -fPIC -Xlinker -Bsymbolic");
    } else if (product.linked) {
        VECTOR_EACH (path, product.linked->words) {
            recipe_add_source(recipe, *path);
        }
        add_references(recipe, step);
    } else if (step->function &&
               (product.kind == PRODUCT_EXAMPLE || product.kind == PRODUCT_DEBUG)) {
        add_tutorial_file(recipe, step, step->example);
        add_references(recipe, step);
        libraries_add(&engine->host, recipe, step->example_libraries);
    } else if (step->function) {
        for (WorkerPart which = 0; which < WORKER_PARTS; which++) {
            *part = build_worker_part(engine, step, product.backend, which);
            if (!add_part(recipe, part)) {
                return false;
            }
        }
    } else if (step->subject) {
        add_check_file(recipe, step, step->subject);
        recipe_add_source(recipe, TEST_RUNNER);
        add_references(recipe, step);
        libraries_add(&engine->host, recipe, "criterion");
    }
    libraries_add(&engine->host, recipe, step->libraries);
    return true;
}

static void describe_checker(Engine *engine, Recipe *recipe, const Step *step) {
    OWNED char *harness = text_format("%s/lib/tutor/libharness.a", engine->host.tools);
    recipe_begin(recipe, cache_c_compiler(), "");
    // A fused multiply-add would make the reference's rounding depend on the machine.
    command_add_split(&recipe->command, "-std=gnu11 -D_GNU_SOURCE -O2 -ffp-contract=off");
    add_folders(recipe, step);
    add_description(recipe, step);
    if (step->problem) {
        command_add(&recipe->command, "-Wl,-u,theory_of_described_problem");
        recipe_add_source(recipe, WORKER_FOLDER "/export.c");
        add_problem_file(recipe, step, "check.c");
    } else {
        add_check_file(recipe, step, "check.c");
    }
    add_references(recipe, step);
    command_add(&recipe->command, "-Wl,-u,mbedtls_x509_crt_parse_file"); // See no_certificates.c.
    recipe_add_source(recipe, harness);
    libraries_add(&engine->host, recipe, "criterion jansson m pthread");
}

// Toolkits keep CUPTI among their other libraries, or under extras.
static void describe_injection(Engine *engine, Recipe *recipe, ProductKind kind) {
    OWNED char *home = toolkit_folder(engine->host.nvcc);
    toolkit_begin_nvcc(recipe, engine->host.nvcc,
                       GREATER(engine->host.gpu.capability, OLDEST_CAPABILITY), false);
    command_add_split(&recipe->command, "-O2 -shared -Xcompiler -fPIC");
    command_addf(&recipe->command, "-I%s/extras/CUPTI/include", home);
    command_addf(&recipe->command, "-L%s/extras/CUPTI/lib64", home);
    command_addf(&recipe->command, "-Xlinker=-rpath=%s/extras/CUPTI/lib64:%s/lib64:%s/lib", home,
                 home, home);
    recipe_add_source(recipe, kind == PRODUCT_TRACER ? WORKER_FOLDER "/tracer.cu"
                                                     : "tools/engine/profiler.cu");
    libraries_add(&engine->host, recipe, "cupti dl");
}

static Built build_bench_runner(Engine *engine) {
    Recipe recipe = {0};
    toolkit_begin_nvcc(&recipe, engine->host.nvcc,
                       GREATER(engine->host.gpu.capability, OLDEST_CAPABILITY), false);
    command_add_split(&recipe.command, "-O3 -lib");
    recipe_add_folder(&recipe, "include");
    recipe_add_folder(&recipe, ".");
    recipe_add_folder(&recipe, "tools");
    recipe_add_source(&recipe, "tests/bench/bench.cu");
    recipe_add_source(&recipe, "tests/bench/described.cu");
    return cache_build(&recipe, "build/steps/bench-runner", "-o", "runner.a");
}

// It is built for the tutorial's first step, which asks the least of a GPU.
static bool describe_bench(Engine *engine, Recipe *recipe, Product product, Built *part) {
    const Step *step = product.step;
    product.step = step->tutorial->steps.at;
    begin_nvcc(engine, recipe, product);
    recipe_add_folder(recipe, "tests/bench");
    add_description(recipe, step);
    if (step->problem) {
        recipe_add_source(recipe, WORKER_FOLDER "/export.c");
        add_problem_file(recipe, step, "peer.cu");
    } else {
        add_check_file(recipe, step, "bench.cu");
    }
    add_references(recipe, step);
    *part = build_bench_runner(engine);
    if (!add_part(recipe, part)) {
        return false;
    }
    OWNED char *cases = text_format("%s/lib/tutor/libcases.a", engine->host.tools);
    recipe_add_source(recipe, cases);
    libraries_add(&engine->host, recipe, "dl pthread");
    // A peer may test for its library's header, and then the benchmark works without it.
    libraries_add_present(&engine->host, recipe, step->tutorial->bench_libraries);
    return true;
}

static char *product_folder(Product product) {
    const Step *step = product.step;
    if (product.kind >= PRODUCT_PROFILER) {
        return text_format("build/steps/%s", KIND_NAMES[product.kind]);
    }
    if (!product.source) {
        return text_format("build/steps/%s/%s-%s", step->tutorial->name, KIND_NAMES[product.kind],
                           step->problem ? step->problem : "");
    }
    OWNED char *other =
        text_format("file-%08x", (unsigned)hash_bytes(0, product.source, strlen(product.source)));
    const char *variant = text_equal(product.source, step->exercise)   ? "exercise"
                          : text_equal(product.source, step->solution) ? "solution"
                                                                       : other;
    ProductKind kind =
        !step->function && product.kind == PRODUCT_WORKER ? PRODUCT_EXAMPLE : product.kind;
    return text_format("build/steps/%s/%s-%s-%s", step->full_name, variant,
                       backend_name(product.backend), KIND_NAMES[kind]);
}

static Built finish(const Engine *engine, Recipe *recipe, Product product, const char *option,
                    const char *name) {
    OWNED char *folder = product_folder(product);
    return engine->guards.exchange && product.source
               ? cache_build_guarded(recipe, &engine->guards.prefixes[GUARD_COMPILING],
                                     engine->guards.exchange, option, name)
               : cache_build(recipe, folder, option, name);
}

// warpsim installs CCCL on first need, which it cannot do from inside a sandbox.
static void provide_cccl(const Engine *engine, const char *source) {
    OWNED char *text = file_read_text(source);
    bool is_needed = text && (strstr(text, "<thrust/") || strstr(text, "<cub/"));
    for (const char *at = text; at && (at = strstr(at, "<cuda/")); at++) {
        is_needed |= !text_starts_with(at, "<cuda/atomic>");
    }
    if (is_needed) {
        OWNED char *programs = path_folder(engine->host.warpsim);
        Command command = {.capture = true};
        command_add(&command, "sh");
        command_addf(&command, "%s/../lib/warpsim/install-cccl.sh", programs);
        command_addf(&command, "%s/../lib/warpsim", programs);
        process_run_for_status(&command);
    }
}

static Built build_simulated(Engine *engine, Product product) {
    if (engine->guards.exchange) {
        provide_cccl(engine, product.source);
    }
    Recipe recipe = {0};
    Built part;
    if (!describe_step(engine, &recipe, product, &part)) {
        return part;
    }
    Built built = finish(engine, &recipe, product, "--build", "simulated");
    if (built.status == BUILD_FAILED && !engine->host.clang) {
        built.status = BUILD_LACKS_COMPILER;
    } else if (built.status == BUILD_FAILED && built.exit_status == WARPSIM_UNSUPPORTED) {
        built.status = BUILD_NOT_SIMULATED;
    }
    return built;
}

// A failure may come from anything on the machine, so it is never kept on disk. One that
// build_ahead met is handed over once, which saves compiling the same mistake twice.
static bool take_failure(Engine *engine, Product product, Built *built) {
    OWNED char *folder = product_folder(product);
    const json_t *failure = json_object_get(engine->failed_builds, folder);
    if (!failure) {
        return false;
    }
    *built = (Built){(BuildStatus)json_integer_at(failure, "status"), NULL,
                     text_copy(json_text_at(failure, "log"))};
    json_object_del(engine->failed_builds, folder);
    return true;
}

Built build_product(Engine *engine, Product product) {
    engine_probe(engine);
    Built failure;
    if (take_failure(engine, product, &failure)) {
        return failure;
    }
    if (product.source && product.backend == BACKEND_SIMULATOR) {
        return build_simulated(engine, product);
    }
    if (product.kind != PRODUCT_CHECKER && !engine->host.nvcc) {
        return (Built){.status = BUILD_LACKS_COMPILER, .log = text_copy("nvcc was not found.\n")};
    }
    Recipe recipe = {0};
    Built part;
    if (product.kind == PRODUCT_CHECKER) {
        describe_checker(engine, &recipe, product.step);
    } else if (product.kind == PRODUCT_BENCH) {
        if (!describe_bench(engine, &recipe, product, &part)) {
            return part;
        }
    } else if (product.kind >= PRODUCT_PROFILER) {
        describe_injection(engine, &recipe, product.kind);
    } else if (!describe_step(engine, &recipe, product, &part)) {
        return part;
    }
    Built built = finish(engine, &recipe, product, "-o",
                         product.kind == PRODUCT_LIBRARY ? "step.so" : "program");
    if (built.status == BUILD_FAILED && !product.source) {
        built.status = BUILD_BROKEN;
    }
    return built;
}

typedef struct {
    Engine *engine;
    const ProductList *products;
} Batch;

static json_t *build_in_child(void *context, size_t index) {
    const Batch *batch = context;
    Built built = build_product(batch->engine, batch->products->at[index]);
    json_t *result = json_pack("{si so}", "status", built.status, "log", json_text(built.log));
    built_free(&built);
    return result;
}

static void note_failure(void *context, size_t index, json_t *result) {
    const Batch *batch = context;
    if (json_integer_at(result, "status") == BUILD_FAILED) {
        OWNED char *folder = product_folder(batch->products->at[index]);
        json_object_set(batch->engine->failed_builds, folder, result);
    }
    if (isatty(STDERR_FILENO)) {
        size_t count = batch->products->count;
        fprintf(stderr, index + 1 < count ? "\rBuilt %zu of %zu" : "\r\033[K", index + 1, count);
    }
}

void build_ahead(Engine *engine, const ProductList *products) {
    engine_probe(engine);
    json_decref(engine->failed_builds);
    engine->failed_builds = json_object();
    Batch batch = {engine, products};
    parallel_run(&(ParallelWork){products->count, &batch, build_in_child, note_failure});
}

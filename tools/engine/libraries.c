#include "engine/libraries.h"

#include <string.h>

#include "common/files.h"
#include "engine/toolkit.h"

#define TOOLKIT "It is part of the CUDA toolkit."
#define PYTORCH "Install NVIDIA's package, or PyTorch, which brings it along."

enum { PATIENCE_SECONDS = 60 };

// A library that is not listed is simply passed to the linker.
typedef struct KnownLibrary {
    const char *name, *title, *header, *advice;
    const char *versioned_name; // Its file among NVIDIA's Python packages, which have no plain .so.
    const char *flag;
    const char *host_probe; // For one that needs no toolkit: a main that fails unless it works.
    bool has_stand_in;      // warpsim does its work on the host, so it needs no toolkit there.
    bool is_only_headers;
} KnownLibrary;

static const KnownLibrary KNOWN[] = {
    {"cublas", "cuBLAS", "cublas_v2.h", TOOLKIT, .has_stand_in = true},
    {"cufft", "cuFFT", "cufft.h", TOOLKIT, .has_stand_in = true},
    {"curand", "cuRAND", "curand.h", TOOLKIT, .has_stand_in = true},
    {"cccl", "CCCL", "cub/version.cuh", TOOLKIT, .has_stand_in = true, .is_only_headers = true},
    {"cusparse", "cuSPARSE", "cusparse.h", TOOLKIT},
    {"nvrtc", "NVRTC", "nvrtc.h", TOOLKIT, .has_stand_in = true},
    {"cuda", "the driver API", "cuda.h", TOOLKIT, .has_stand_in = true},
    {"cudadevrt", "the device runtime", "cuda_runtime_api.h", TOOLKIT, .flag = "-rdc=true",
     .has_stand_in = true},
    {"cudnn", "cuDNN", "cudnn.h", PYTORCH, "libcudnn.so.9"},
    {"nccl", "NCCL", "nccl.h", PYTORCH, "libnccl.so.2", .has_stand_in = true},
    {"stb", "stb", "stb/stb_image.h", "sudo apt-get install libstb-dev",
     .host_probe = "int main(void) { return 0; }\n"},
    {"OpenCL", "OpenCL", "CL/cl.h",
     "To run it on the CPU: sudo apt-get install ocl-icd-opencl-dev pocl-opencl-icd",
     .host_probe = "#include <CL/cl.h>\n"
                   "int main(void) { cl_uint n = 0; clGetPlatformIDs(0, 0, &n); return !n; }\n"},
};

static void add_link_flags(Command *command, const KnownLibrary *known) {
    command_add_split(command, known->flag);
    if (!known->is_only_headers) {
        command_addf(command, "-l%s", known->name);
    }
}

static void add_flags(const Host *host, Recipe *recipe, const FoundLibrary *found) {
    Command *command = &recipe->command;
    if (found->package) {
        command_addf(command, "-I%s/include", found->package);
        command_addf(command, "-L%s/lib", found->package);
        command_addf(command, "-Xlinker=-rpath=%s/lib", found->package);
        command_addf(command, "-l:%s", found->known->versioned_name);
        return;
    }
    if (!found->known->host_probe && host->nvcc) {
        OWNED char *home = toolkit_folder(host->nvcc);
        command_addf(command, "-Xlinker=-rpath=%s/lib64:%s/lib", home, home);
    }
    add_link_flags(command, found->known);
}

static bool succeeds(Command *command, char **first_line) {
    command->capture = true;
    command->seconds = PATIENCE_SECONDS;
    ProcessResult result = process_run(command);
    if (first_line && !result.status) {
        *first_line = text_format("%.*s", (int)strcspn(result.output, "\n"), result.output);
    }
    free(result.output);
    return !result.status;
}

static bool probe(const Host *host, const FoundLibrary *found) {
    const KnownLibrary *known = found->known;
    const char *compiler = known->host_probe ? cache_c_compiler() : host->nvcc;
    if (!compiler) {
        return false;
    }
    OWNED char *folder = text_format("build/steps/probe-%s", known->name);
    OWNED char *source = text_format("%s/probe.c", folder);
    OWNED char *program = text_format(
        "#if !__has_include(<%s>)\n#error\n#endif\nint main(void) { return 0; }\n", known->header);
    file_write_text(source, known->host_probe ? known->host_probe : program);
    Recipe recipe = {0};
    recipe_begin(&recipe, compiler, compiler);
    command_add_split(&recipe.command, known->host_probe ? NULL : getenv("NVCCFLAGS"));
    recipe_add_source(&recipe, source);
    add_flags(host, &recipe, found);
    Built built = cache_build(&recipe, folder, "-o", "probe");
    bool works = built.status == BUILT;
    if (works && known->host_probe) {
        Command command = {0};
        command_add(&command, built.path);
        works = succeeds(&command, NULL);
    }
    built_free(&built);
    return works;
}

static bool find_python_package(FoundLibrary *found) {
    Command command = {0};
    command_add(&command, "python3", "-c");
    command_addf(&command, "import nvidia.%s as package; print(*package.__path__, sep='\\n')",
                 found->known->name);
    return succeeds(&command, &found->package);
}

static const KnownLibrary *known_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
        if (text_equal(KNOWN[i].name, name)) {
            return &KNOWN[i];
        }
    }
    return NULL;
}

static const FoundLibrary *find(Host *host, const char *name) {
    VECTOR_EACH (found, host->libraries) {
        if (text_equal(found->known->name, name)) {
            return found;
        }
    }
    FoundLibrary found = {.known = known_named(name)};
    if (!found.known) {
        return NULL;
    }
    found.is_present = probe(host, &found) || (found.known->versioned_name &&
                                               find_python_package(&found) && probe(host, &found));
    VECTOR_PUSH(host->libraries, found);
    return &host->libraries.at[host->libraries.count - 1];
}

// NULL if warpsim has none for the library.
static const KnownLibrary *stand_in_for(const char *name) {
    const KnownLibrary *known = known_named(name);
    return known && known->has_stand_in ? known : NULL;
}

bool libraries_have_stand_ins(const char *names) {
    Command list = {0};
    command_add_split(&list, names);
    bool all_have = list.words.count > 0;
    VECTOR_EACH (name, list.words) {
        all_have &= stand_in_for(*name) != NULL;
    }
    command_free(&list);
    return all_have;
}

// If this fails, warpsim says what is missing when it first needs it.
void libraries_install_stand_ins(Host *host, const char *course, const char *names) {
    OWNED char *script = text_format("%s/tools/scripts/setup.sh", course);
    if (!libraries_have_stand_ins(names) || !file_exists(script)) {
        return;
    }
    unsigned before = host->set_up_stand_ins;
    Command list = {0};
    command_add_split(&list, names);
    VECTOR_EACH (name, list.words) {
        host->set_up_stand_ins |= 1U << (known_named(*name) - KNOWN);
    }
    command_free(&list);
    if (host->set_up_stand_ins != before) {
        Command command = {0};
        command_add(&command, "sh", script);
        command_add_split(&command, names);
        process_run_for_status(&command);
    }
}

char *libraries_missing(Host *host, const char *names) {
    Command list = {0};
    char *sentence = NULL;
    command_add_split(&list, names);
    VECTOR_EACH (name, list.words) {
        const FoundLibrary *found = sentence ? NULL : find(host, *name);
        if (found && !found->is_present) {
            sentence = text_format("This needs %s, which was not found. %s", found->known->title,
                                   found->known->advice);
        }
    }
    command_free(&list);
    return sentence;
}

void libraries_add(Host *host, Recipe *recipe, const char *names) {
    Command list = {0};
    command_add_split(&list, names);
    VECTOR_EACH (name, list.words) {
        const KnownLibrary *built_in = recipe->is_for_warpsim ? stand_in_for(*name) : NULL;
        const FoundLibrary *found = built_in ? NULL : find(host, *name);
        if (found) {
            add_flags(host, recipe, found);
        } else if (built_in) {
            add_link_flags(&recipe->command, built_in);
        } else {
            command_addf(&recipe->command, "-l%s", *name);
        }
    }
    command_free(&list);
}

void libraries_add_present(Host *host, Recipe *recipe, const char *names) {
    Command list = {0};
    command_add_split(&list, names);
    VECTOR_EACH (name, list.words) {
        const FoundLibrary *found = find(host, *name);
        if (!found || found->is_present) {
            libraries_add(host, recipe, *name);
        }
    }
    command_free(&list);
}

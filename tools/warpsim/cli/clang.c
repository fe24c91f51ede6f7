#include "warpsim/cli/clang.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "warpsim/cli/machine_fault.h"
#include "warpsim/cli/status.h"

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 22 };

// SDK version 11.5 selects the launch interface that the runtime implements, in every clang.
// nvcc only warns of narrowing, `register` and a missing return. Variadic functions are for
// libcu++, and from clang 20 a switch would otherwise become an indirect branch.
#define CUDA_FLAGS                                                                                 \
    "-x cuda -std=c++17 -nocudainc -nocudalib --cuda-path=/nonexistent --cuda-gpu-arch=sm_80 "     \
    "-Xclang -target-sdk-version=11.5 -fno-strict-return -Wno-c++11-narrowing -Wno-register "      \
    "-Xclang -fcuda-allow-variadic-functions "
#define DEVICE_FLAGS                                                                               \
    "--cuda-device-only -Xclang -target-feature -Xclang +ptx70 -S -fno-verbose-asm "               \
    "-fno-jump-tables "
#define COMMON_FLAGS "-fdebug-compilation-dir=. -fno-strict-aliasing -Wno-everything "

// CCCL's own support for the narrow floating types rests on details of NVIDIA's headers.
#define CCCL_FLAGS                                                                                 \
    "-DCUDA_VERSION=13000 -DCCCL_DISABLE_FP16_SUPPORT -DCCCL_DISABLE_BF16_SUPPORT "                \
    "-DCCCL_DISABLE_NVFP8_SUPPORT "                                                                \
    "-DCCCL_DISABLE_NVFP6_SUPPORT -DCCCL_DISABLE_NVFP4_SUPPORT -DNVTX_DISABLE -DCCCL_DISABLE_NVTX"

// Host code reports its loads and stores, and keeps its calls and its endless loops where the
// source has them.
#define HOST_FLAGS                                                                                 \
    "-O1 -gline-tables-only -gdwarf-4 -fno-optimize-sibling-calls -ffp-contract=off "              \
    "-fsanitize-coverage=func,trace-loads,trace-stores -Wunused-result -Wdeprecated-declarations " \
    "-fno-finite-loops -D__WARPSIM_WATCHES_RESULTS "

// The optimiser deletes overruns and merges racy stores, so the checks run without it. Counts are
// of optimised code, as on a GPU, inlined and unrolled as freely as nvcc does it. From clang 15,
// the vector combiner splits a float4 load, and in an unrolled loop it is not always joined again.
static const char *const PASS_FLAGS[PASS_COUNT] = {
    [PASS_CHECKED] = CUDA_FLAGS COMMON_FLAGS DEVICE_FLAGS
    "-O0 -g -Warray-bounds -Wformat "
    "-Xclang -fsanitize=array-bounds -Xclang -fsanitize-recover=array-bounds",
    [PASS_COUNTED] = CUDA_FLAGS COMMON_FLAGS DEVICE_FLAGS
    "-O2 -gline-tables-only -mllvm -inline-threshold=20000 -mllvm -unroll-threshold=4000 "
    "-mllvm -disable-vector-combine",
    [PASS_HOST] = CUDA_FLAGS COMMON_FLAGS HOST_FLAGS "--cuda-host-only",
};

// Debian and Ubuntu show a compiler's version in its real path, which saves running it.
static long version_of(const char *path) {
    OWNED char *real = realpath(path, NULL);
    const char *folder = real ? strstr(real, "/llvm-") : NULL;
    return folder ? strtol(folder + strlen("/llvm-"), NULL, 10) : 0;
}

static bool is_in_range(const char *path) {
    long version = version_of(path);
    return !version || (version >= OLDEST_CLANG && version <= NEWEST_CLANG);
}

// Like path_of_program, but passes over ccache's links, which hide the version and cache nothing
// here.
static char *find_compiler(const char *name) {
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        OWNED char *path = text_format("%.*s/%s", length, folder, name);
        OWNED char *real = access(path, X_OK) == 0 ? realpath(path, NULL) : NULL;
        if (real && !text_equal(path_name(real), "ccache")) {
            return text_copy(path);
        }
        folder += length + (folder[length] == ':');
    }
    return NULL;
}

static char *search(void) {
    const char *chosen = getenv("WARPSIM_CLANG");
    if (chosen && *chosen) {
        return path_of_program(chosen);
    }
    char *plain = find_compiler("clang++");
    for (int version = NEWEST_CLANG; version >= OLDEST_CLANG && !(plain && is_in_range(plain));
         version--) {
        OWNED char *name = text_format("clang++-%d", version);
        char *path = find_compiler(name);
        if (path) {
            free(plain);
            return path;
        }
    }
    return plain;
}

bool clang_find(Clang *clang) {
    *clang = (Clang){.path = search()};
    if (!clang->path) {
        fprintf(stderr,
                "warpsim: clang %d to %d is needed and was not found. Install it with: sudo "
                "apt-get install clang\n",
                OLDEST_CLANG, NEWEST_CLANG);
        return false;
    }
    clang->version = version_of(clang->path);
    OWNED char *programs = path_of_own_folder();
    OWNED char *prefix = path_folder(programs);
    clang->support = text_format("%s/lib/warpsim", prefix);
    return true;
}

void clang_free(Clang *clang) {
    free(clang->path);
    free(clang->support);
    free(clang->cccl);
}

static Command begin(const Clang *clang, const char *flags) {
    Command command = {.capture = true};
    // A third of a short compilation is page faults, and a heap of huge pages has fewer.
    command_set(&command, "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216");
    command_add(&command, clang->path);
    command_add_split(&command, flags);
    if (clang->cccl) {
        command_addf(&command, "-isystem%s", clang->cccl);
        command_add_split(&command, CCCL_FLAGS);
    }
    command_addf(&command, "-isystem%s/include", clang->support);
    return command;
}

const char *clang_pass_flags(Pass pass) {
    return PASS_FLAGS[pass];
}

char *clang_runtime_header(const Clang *clang) {
    return text_format("%s/include/cuda_runtime.h", clang->support);
}

Command clang_cuda_command(const Clang *clang, Pass pass, const char *precompiled) {
    Command command = begin(clang, PASS_FLAGS[pass]);
    // A lane may pass a shuffle a variable that only the lane that is read has set. The optimiser
    // would conclude that every lane has set it.
    if (pass == PASS_COUNTED && clang->version) {
        command_add(&command, "-Xclang",
                    clang->version == 14 ? "-disable-noundef-analysis"
                                         : "-no-enable-noundef-analysis");
    }
    OWNED char *header = clang_runtime_header(clang);
    command_add(&command, precompiled ? "-include-pch" : "-include",
                precompiled ? precompiled : header);
    return command;
}

Command clang_host_command(const Clang *clang, bool is_c) {
    return begin(clang, is_c ? "-x c " COMMON_FLAGS HOST_FLAGS
                             : "-x c++ -std=c++17 " COMMON_FLAGS HOST_FLAGS);
}

// <math.h> uses dozens of templates, which every compilation would otherwise instantiate again.
Command clang_precompile_command(const Clang *clang, Pass pass, const char *header,
                                 const char *output) {
    Command command = begin(clang, PASS_FLAGS[pass]);
    command_add(&command, "-S", "-Xclang", "-emit-pch", "-Xclang", "-fpch-instantiate-templates",
                "-o", output, header);
    return command;
}

// clang takes longer to load than the linker takes to link, so gcc drives it if it is installed.
Command clang_link_command(const Clang *clang) {
    OWNED char *gcc = find_compiler("gcc");
    OWNED char *gold = path_of_program("ld.gold");
    Command command = {.capture = true};
    command_set(&command, "LC_ALL", "C"); // Its messages are read.
    command_add(&command, gcc ? gcc : clang->path);
    command_add_split(&command, gcc ? "-fno-use-linker-plugin" : NULL);
    command_add_split(&command, gold ? "-fuse-ld=gold" : NULL);
    return command;
}

int clang_run_tool(const char *name, Command *command) {
    command->capture = true;
    ProcessResult result = process_run(command);
    int status = machine_fault_of_tool(name, &result);
    if (result.status && !status) {
        fputs(result.output, stderr);
        status = WARPSIM_USAGE;
    }
    free(result.output);
    return status;
}

#include "engine/toolkit.h"

#include "common/files.h"

char *toolkit_find_tool(const char *nvcc, const char *name) {
    OWNED char *folder = path_folder(nvcc);
    OWNED char *beside = text_format("%s/%s", folder, name);
    char *found = path_of_program(beside);
    return found ? found : path_of_program(name);
}

char *toolkit_folder(const char *nvcc) {
    OWNED char *real = realpath(nvcc, NULL);
    OWNED char *bin = path_folder(real ? real : nvcc);
    return path_folder(bin);
}

// Machine code for the GPU itself: a driver older than the toolkit cannot compile its PTX.
void toolkit_begin_nvcc_without_lambdas(Recipe *recipe, const char *nvcc, int capability,
                                        bool is_for_one_chip) {
    const char *suffix = is_for_one_chip ? "a" : "";
    recipe_begin(recipe, nvcc, nvcc);
    command_add_split(&recipe->command,
                      "-std=c++17 --expt-relaxed-constexpr -Wno-deprecated-gpu-targets");
    command_addf(&recipe->command, "-gencode=arch=compute_%d%s,code=sm_%d%s", capability, suffix,
                 capability, suffix);
    command_add_split(&recipe->command, getenv("NVCCFLAGS"));
}

// The simulator always allows extended lambdas, as it does relaxed constexpr.
void toolkit_begin_nvcc(Recipe *recipe, const char *nvcc, int capability, bool is_for_one_chip) {
    toolkit_begin_nvcc_without_lambdas(recipe, nvcc, capability, is_for_one_chip);
    command_add(&recipe->command, "--extended-lambda");
}

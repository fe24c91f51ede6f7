#include "warpsim/cli/link.h"

#include "common/files.h"

// The runtime sees the program's calls of these first. The last starts a std::thread.
static const char WRAPPED[] =
    "memcpy memmove memset memcmp bcmp free _ZdlPv _ZdaPv "
    "malloc calloc aligned_alloc posix_memalign _Znwm _Znam dlopen dlsym dlclose "
    "pthread_mutex_unlock pthread_cond_signal pthread_cond_broadcast "
    "pthread_barrier_wait pthread_once sem_post write pthread_create "
    "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE";

// clang's OpenMP library lies beside clang.
static void add_openmp(const Clang *clang, Command *command) {
    OWNED char *real = realpath(clang->path, NULL);
    OWNED char *programs = path_folder(real ? real : clang->path);
    command_addf(command, "-L%s/../lib", programs);
    command_addf(command, "-Wl,-rpath=%s/../lib", programs);
    command_add(command, "-lomp");
}

int link_program(const Clang *clang, const Options *options, const Command *inputs,
                 const char *folder) {
    Command command = clang_link_command(clang), wrapped = {0};
    command_add_words(&command, inputs);
    command_add_words(&command, &options->libraries);
    command_addf(&command, "%s/libwarpsim.a", clang->support);
    if (options->uses_openmp) {
        add_openmp(clang, &command);
    }
    command_add_split(&wrapped, WRAPPED);
    VECTOR_EACH (name, wrapped.words) {
        command_addf(&command, "-Wl,--wrap=%s", *name);
    }
    command_free(&wrapped);
    // gold would look for wrappers of a shared library's calls too, which go to the real functions.
    command_add(&command, "-Wl,--allow-shlib-undefined");
    command_add_split(
        &command,
        "-no-pie -pthread -Wl,--undefined=__wrap_free -ldl -l:libstdc++.so.6 -lm -lgcc_s -o");
    command_addf(&command, "%s/program", folder);
    command_set(&command, "TMPDIR", folder);
    return clang_run_tool("the linker", &command);
}

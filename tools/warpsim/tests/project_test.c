// warpsim in nvcc's place: options, objects, archives and programs.
#include "warpsim/tests/simulator.h"

static const char *const FILES[][2] = {
    {"table.cu", "__constant__ int table[2] = {3, 4};\n"
                 "__device__ int total;\n"
                 "__device__ int twice(int x) { return 2 * x; }\n"},
    {"main.cu", "extern __constant__ int table[2];\n"
                "extern __device__ int total;\n"
                "__device__ int twice(int);\n"
                "__global__ void add(int i) {\n"
                "#ifdef __CUDA_ARCH__\n"
                "    total = twice(table[i]) + __CUDA_ARCH__;\n"
                "#endif\n"
                "}\n"
                "int main(int count, char **) {\n"
                "    int value = FIRST, *leaked;\n"
                "    cudaDeviceProp gpu;\n"
                "    cudaGetDeviceProperties(&gpu, 0);\n"
                "    cudaMalloc(&leaked, 4);\n"
                "    cudaMemcpyToSymbol(table, &value, 4);\n"
                "    add<<<1, 1>>>(2 * count - 2);\n"
                "    cudaMemcpyFromSymbol(&value, total, 4);\n"
                "    printf(\"%d on %d.%d with %zu\\n\", value, gpu.major, gpu.minor,\n"
                "           gpu.sharedMemPerBlockOptin / 1024);\n"
                "}\n"},
    {"Makefile", "FLAGS = -O3 -std=c++14 -m64 -gencode arch=compute_52,code=sm_52 -lineinfo \\\n"
                 " -gencode=arch=compute_90,code=sm_90 -Xcompiler -Wall,-DFIRST=5 --threads 0\n"
                 "all: main.o table.o\n"
                 "\t$(NVCC) -lib -o libtable.a table.o\n"
                 "\t$(NVCC) -dlink main.o table.o -o link.o\n"
                 "\t$(NVCC) -o program main.o link.o -L. -ltable -lcudart\n"
                 "%.o: %.cu\n"
                 "\t$(NVCC) $(FLAGS) -MMD -dc $<\n"},
};

static ProcessResult run_in(const char *folder, const char *script) {
    OWNED char *tool = support_tool("warpsim");
    OWNED char *warpsim = realpath(tool, NULL);
    Command command = {.folder = folder};
    command_add(&command, "sh", "-c", script, warpsim);
    return support_run(&command);
}

Test(project, a_makefile_builds_objects_that_share_device_variables) {
    OWNED char *folder = support_folder();
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        OWNED char *path = text_format("%s/%s", folder, FILES[i][0]);
        cr_assert(file_write_text(path, FILES[i][1]));
    }
    expect_run(run_in(folder, "make NVCC=\"$0 --allow leak\" && head -c 7 main.d"), 0, "\nmain.o:");
    expect_run(run_in(folder, "./program"), 0, "910 on 9.0 with 227\n");
    expect_run(run_in(folder, "./program too-far"), FINDING, "main.cu:6: error: out-of-bounds");
    expect_run(run_in(folder, "WARPSIM_OPTIONS=--seed=x ./program"), USAGE, "not a whole number");
    expect_run(run_in(folder, "$0 --allow leak -arch sm_75 -DFIRST=1 main.cu table.cu"), 0,
               "752 on 7.5 with 64\n");
}

Test(project, options_that_cannot_be_kept_are_refused) {
    expect_run(simulate("-arch=sm_x", (CASES "corners.cu")), USAGE, "-arch does not take 'sm_x'");
    expect_run(simulate("-shared", (CASES "corners.cu")), USAGE, "-shared is not supported");
    expect_run(simulate((CASES "corners.cu"), "-o"), USAGE, "-o needs a value");
}

Test(project, what_nvcc_refuses_is_refused_when_pedantic) {
    static const char *const SOURCES[][2] = {
        {"constexpr int w[2] = {1, 2};\n__global__ void k(int *o) { *o = w[threadIdx.x]; }\nint "
         "main() {}\n",
         "2: error: w is the host's array"},
        {"template <class F> __global__ void k(F f) { f(); }\nint main() { k<<<1, 1>>>([]() {}); "
         "}\n",
         "2: error: nvcc does not let a kernel take a lambda"},
        {"int main() { cudaDeviceProp p = {}; return p.clockRate; }\n",
         "error: CUDA 13 no longer has 'clockRate'"},
        {"static __constant__ int w[2] = {1, 2};\n"
         "template <class F> __global__ void k(F f) { f(w[threadIdx.x]); }\n"
         "int main() { k<<<1, 1>>>([] __device__(int) {}); }\n",
         NULL},
    };
    OWNED char *folder = support_folder();
    OWNED char *path = text_format("%s/dialect.cu", folder);
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
        cr_assert(file_write_text(path, SOURCES[i][0]));
        expect_run(simulate("--pedantic", path), SOURCES[i][1] ? USAGE : 0,
                   SOURCES[i][1] ? SOURCES[i][1] : "");
    }
}

Test(project, a_toolkit_on_the_include_path_does_not_hide_the_simulators_headers) {
    OWNED char *folder = support_folder();
    expect_run(run_in(folder,
                      "mkdir -p kit/crt && touch kit/crt/host_defines.h &&"
                      "echo '#error hidden' >kit/cuda_profiler_api.h &&"
                      "echo 'int main() { puts(\"beside it\"); }' >kit/other.h &&"
                      "printf '#include <%s.h>\\n' stdio cuda_profiler_api other >main.cu &&"
                      "\"$0\" -Ikit main.cu"),
               0, "beside it");
}

Test(project, a_kernel_may_not_reach_a_host_function_and_the_error_quotes_the_source) {
    OWNED char *folder = support_folder();
    expect_run(run_in(folder, "echo '__host__ __device__ int f() { return rand(); }\n"
                              "__global__ void k() { f(); }' >main.cu && \"$0\" main.cu"),
               USAGE, "__host__ __device__ int f() { return rand(); }");
}

// OpenMP's library is one such.
Test(project, a_shared_library_may_call_what_the_runtime_wraps) {
    OWNED char *folder = support_folder();
    expect_run(run_in(folder,
                      "echo 'void *dlopen(char *, int);"
                      "int opens(void) { return !!dlopen(0, 1); }' >opens.c &&"
                      "echo 'int opens(void); int main(void) { return 6 + opens(); }' >m.c &&"
                      "cc -shared -fPIC opens.c -o libopens.so -ldl &&"
                      "LD_LIBRARY_PATH=. \"$0\" m.c -L. -lopens"),
               7, "");
}

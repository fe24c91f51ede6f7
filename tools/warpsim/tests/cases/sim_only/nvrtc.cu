// Compiles, loads and launches. Its argument says what: see modules_test.c.
#include <cuda.h>
#include <nvrtc.h>

#include <string>

#include "../expect.h"

static const char SOURCE[] = R"(#include "parts/scale.h"
__device__ int bias = BIAS;
template <class T> __global__ void apply(T *out) {
    out[threadIdx.x] = scale(threadIdx.x) + bias;
})";

static const char *const HEADER = "__device__ int scale(int x) { return 3 * x; }",
                         *const HEADER_NAME = "parts/scale.h";

static void launch(CUmodule module, const char *name, unsigned threads) {
    CUfunction kernel;
    CUdeviceptr out;
    int seen[4];
    void *arguments[] = {&out};
    EXPECT(!cuModuleGetFunction(&kernel, module, name));
    EXPECT(!cuMemAlloc(&out, sizeof seen));
    EXPECT(!cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments, nullptr));
    EXPECT(!cuMemcpyDtoH(seen, out, sizeof seen));
    printf("the last is %d\n", seen[3]);
}

// Needs no device.
static void check_results() {
    nvrtcProgram program;
    const char *name, *bad_option = "-O3", *old_target = "-arch=sm_52";
    size_t bytes;
    EXPECT(nvrtcCreateProgram(nullptr, "", "", 0, nullptr, nullptr) == NVRTC_ERROR_INVALID_PROGRAM);
    EXPECT(!nvrtcCreateProgram(&program, "#include <stdio.h>\n", "a.cu", 0, nullptr, nullptr));
    EXPECT(nvrtcGetLoweredName(program, "k", &name) ==
           NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    EXPECT(nvrtcCompileProgram(program, 1, &bad_option) == NVRTC_ERROR_INVALID_OPTION);
    EXPECT(nvrtcCompileProgram(program, 1, &old_target) == NVRTC_ERROR_INVALID_OPTION);
    EXPECT(nvrtcCompileProgram(program, 0, nullptr) == NVRTC_ERROR_COMPILATION);
    EXPECT(!nvrtcGetProgramLogSize(program, &bytes));
    std::string log(bytes, ' ');
    EXPECT(!nvrtcGetProgramLog(program, log.data()) && log.find("stdio.h") != std::string::npos);
    EXPECT(!nvrtcDestroyProgram(&program));
    EXPECT(nvrtcCompileProgram(nullptr, 0, nullptr) == NVRTC_ERROR_INVALID_PROGRAM);
    puts("the results are right");
}

int main(int count, char **words) {
    std::string what = count > 1 ? words[1] : "";
    if (what == "results") {
        check_results();
        return 0;
    }
    CUcontext context;
    CUmodule module;
    EXPECT(!cuInit(0) && !cuCtxCreate(&context, nullptr, 0, 0));
    if (what == "file") {
        EXPECT(!cuModuleLoad(&module, words[2]));
        launch(module, words[3], atoi(words[4]));
        return cuCtxDestroy(context);
    }
    nvrtcProgram program;
    const char *options[] = {what == "slip" ? "-DBIAS=oops" : "-DBIAS=5"}, *name;
    size_t bytes;
    EXPECT(!nvrtcCreateProgram(&program, SOURCE, "apply.cu", 1, &HEADER, &HEADER_NAME));
    EXPECT(!nvrtcAddNameExpression(program, "apply<int>"));
    EXPECT(!nvrtcCompileProgram(program, 1, options));
    EXPECT(!nvrtcGetCUBINSize(program, &bytes) && !bytes && !nvrtcGetPTXSize(program, &bytes));
    std::string ptx(bytes, ' ');
    EXPECT(!nvrtcGetPTX(program, ptx.data()) && !nvrtcGetLoweredName(program, "apply<int>", &name));
    EXPECT(!cuModuleLoadData(&module, ptx.c_str()));
    launch(module, name, 4);
    launch(module, name, 5);
    EXPECT(!nvrtcDestroyProgram(&program));
    return cuCtxDestroy(context);
}

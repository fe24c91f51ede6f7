// Code that a program compiles or loads while it runs.
#include "warpsim/tests/simulator.h"

static char *write_file(const char *folder, const char *name, const char *text) {
    char *path = text_format("%s/%s", folder, name);
    cr_assert(file_write_text(path, text));
    return path;
}

static void expect_nvrtc(const char *folder) {
    ProcessResult result = simulate("--run", folder, "--counters=/dev/null");
    support_expect_output(result, "the last is 14\n");
    support_expect_output(result, "    4 |     out[threadIdx.x] = scale(threadIdx.x) + bias;");
    expect_run(result, FINDING, "apply.cu:4: error: out-of-bounds");
    expect_run(simulate("--run", folder, "--", "slip"), FINDING,
               "does not compile: apply.cu:2:23: error: use of undeclared identifier 'oops'");
    expect_run(simulate("--run", folder, "--", "results"), 0, "the results are right");
}

static void expect_fatbin(const char *folder) {
    OWNED char *source = write_file(folder, "twice.cu",
                                    "__global__ void twice(int *o) {\n o[threadIdx.x] = 6;\n}\n");
    OWNED char *image = text_format("%s/twice.fatbin", folder);
    expect_run(simulate("-fatbin", "-o", image, source), 0, "");
    expect_run(simulate("--run", folder, "--", "file", image, "_Z5twicePi", "4"), 0, "last is 6");
    expect_run(simulate("--run", folder, "--", "file", image, "_Z5twicePi", "5"), FINDING,
               "twice.cu:2: error: out-of-bounds");
    expect_run(simulate("--run", folder, "--", "file", image, "twice", "4"), FINDING,
               "C++ has named it _Z5twicePi");
}

static void expect_others_images(const char *folder) {
    static const struct {
        const char *text;
        int status;
        const char *words;
    } IMAGES[] = {
        {".version 7.0\n.target sm_80\n.entry k(.param .u64 p) {\n.reg .b64 %a;\n"
         "ld.param.u64 %a, [p];\nst.global.u32 [%a+16], 1;\nret;\n}\n",
         FINDING, "image:6: error: out-of-bounds"},
        {".version 8.0\n.target sm_90\n", FINDING, "is for sm_90 and the device is an sm_80"},
        {".version 7.0\n.target sm_80\n.entry k() {\n\nret ret;;(\n}\n", UNSUPPORTED,
         "image:5: error: unsupported"},
        {"\177ELF", UNSUPPORTED, "cannot load nvcc's cubin"},
    };
    for (size_t i = 0; i < COUNT_OF(IMAGES); i++) {
        OWNED char *image = write_file(folder, "image", IMAGES[i].text);
        expect_run(simulate("--run", folder, "--", "file", image, "k", "1"), IMAGES[i].status,
                   IMAGES[i].words);
    }
}

Test(modules, reports_name_the_line_of_whatever_was_compiled_or_loaded) {
    OWNED char *folder = build_program(CASES "sim_only/nvrtc.cu");
    expect_nvrtc(folder);
    expect_fatbin(folder);
    expect_others_images(folder);
}

Test(modules, a_loader_may_name_its_pointers_after_the_drivers_functions) {
    OWNED char *folder = support_folder();
    OWNED char *source = write_file(folder, "loader.c",
                                    "#include <dlfcn.h>\n"
                                    "int (*cuInit)(int), (*cuGetErrorName)(), (*cuLinkCreate)();\n"
                                    "int main(void) {\n"
                                    "    void *driver = dlopen(\"/opt/libcuda.so\", RTLD_LAZY);\n"
                                    "    cuInit = dlsym(driver, \"cuInit\");\n"
                                    "    cuLinkCreate = dlsym(driver, \"cuLinkCreate_v2\");\n"
                                    "    return cuInit(0) ? 1 : cuLinkCreate();\n"
                                    "}\n");
    expect_run(simulate(source), UNSUPPORTED, "loader.c:7: error: unsupported");
}

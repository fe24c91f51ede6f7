#include "common/json.h"
#include "warpsim/tests/simulator.h"

#define OPTIONS CASES "sim_only/options.cu"
#define FILES CASES "sim_only/files/"

static char *write_source(const char *name, const char *text) {
    OWNED char *folder = support_folder();
    char *path = text_format("%s/%s", folder, name);
    cr_assert(file_write_text(path, text));
    return path;
}

Test(command_line, bad_usage_is_explained) {
    expect_run(simulate("--seed", "1"), USAGE, "name a .cu file");
    expect_run(simulate("absent.cu"), USAGE, "cannot read absent.cu");
    expect_run(simulate("--seed", "-1", OPTIONS), USAGE, "not a whole number");
    expect_run(simulate("--devices", "17", OPTIONS), USAGE, "from 1 to 16");
    expect_run(simulate("--fast", OPTIONS), USAGE, "--fast");
    expect_run(simulate("Makefile"), USAGE, "is not a .cu");
    expect_run(simulate("--run", "tests"), USAGE, "holds no program");
    expect_run(simulate("--help"), 0, "--counters");
}

Test(command_line, a_program_that_does_nothing_runs) {
    OWNED char *source = write_source("empty.cu", "int main() {}\n");
    expect_run(simulate(source), 0, "");
}

Test(command_line, a_compile_error_names_its_line) {
    OWNED char *source = write_source("typo.cu", "int main() {\n    return cudaMaloc;\n}\n");
    expect_run(simulate(source), USAGE, "typo.cu:2:");
}

Test(command_line, a_missing_part_of_the_runtime_is_refused_by_name_only_if_it_is_called) {
    OWNED char *source = write_source(
        "rare.cu",
        "int main(int count, char **) {\n"
        "    return count > 1 ? cudaIpcCloseMemHandle(nullptr) : puts(\"not called\") < 0;\n}\n");
    expect_run(simulate(source), 0, "not called");
    expect_run(simulate(source, "--", "call"), UNSUPPORTED,
               "rare.cu:2: error: unsupported: warpsim cannot simulate cudaIpcCloseMemHandle\n");
}

Test(command_line, a_library_is_refused_by_name) {
    OWNED char *source = write_source("library.cu", "\n#include <cusolverDn.h>\nint main() {}\n");
    expect_run(simulate(source), UNSUPPORTED, "library.cu:2: error: unsupported: ");
}

Test(command_line, visual_studios_text_in_an_awkward_path_is_quoted_cleanly) {
    OWNED char *source = write_source("my work/étape 1.cu",
                                      "\xef\xbb\xbf__global__ void k(int *p) { p[4] = 1; }\r\n"
                                      "int main() {\r\n    int *p;\r\n    cudaMalloc(&p, 16);\r\n"
                                      "    k << <1, 1 >> > (p);\r\n}\r\n");
    ProcessResult result = simulate(source);
    support_expect_output(result, "my work/étape 1.cu:1: error: out-of-bounds: ");
    support_expect_output(result, "my work/étape 1.cu:4: error: leak: ");
    expect_run(result, FINDING, "    1 | __global__ void k(int *p) { p[4] = 1; }\n");
}

Test(command_line, alignas_may_follow_shared) {
    OWNED char *source = write_source(
        "aligned.cu", "__global__ void k() {\n"
                      "    __shared__ alignas(4 * sizeof(int)) char c[1];\n"
                      "    printf(\"aligned to %d\\n\", (int)__alignof__(c));\n}\n"
                      "int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
    expect_run(simulate(source), 0, "aligned to 16");
}

Test(command_line, auto_may_copy_a_builtin_variable_or_its_namesake) {
    OWNED char *source = write_source(
        "copied.cu", "__global__ void k() {\n"
                     "    auto t = threadIdx;\n    const auto [x, y, z] = blockDim;\n"
                     "    t.y += 10;\n    printf(\"%u of %u\\n\", t.y, y);\n}\n"
                     "int main() {\n    int gridDim = 2;\n    auto rows = gridDim;\n"
                     "    k<<<1, dim3(1, rows)>>>();\n    return cudaDeviceSynchronize();\n}\n");
    expect_run(simulate(source), 0, "11 of 2\n");
}

Test(command_line, loose_spellings_that_nvcc_takes_are_taken) {
    OWNED char *source = write_source(
        "loose.cu", "template <class T> __global__ void k(T n) {\n    int lane, width;\n"
                    "    asm volatile(\"mov.u32 %0, %laneid;\\n\"\n"
                    "                 \"mov.u32 %1, %%ntid.x;\" : \"=r\"(lane) \"=r\"(width));\n"
                    "    if (lane == n) printf(\"%lu of %d, \", (long)lane, width);\n}\n"
                    "int main() {\n    k << <1, 2>>> (1);\n    k<int><<<1, 3 >> >(2);\n"
                    "    k< < <1, 4> > >\n(3);\n    cudaDeviceSynchronize();\n"
                    "    putchar(toupper('z'));\n}\n");
    expect_run(simulate(source), 0, "1 of 2, 2 of 3, 3 of 4, Z");
}

// C++20 has no ready-made header, so the system's own are read with the flags that CCCL gets.
Test(command_line_at_length, cccl_compiles_as_cpp20) {
    OWNED char *source =
        write_source("new.cu", "#include <cuda/std/cstdint>\n"
                               "consteval cuda::std::int32_t seven() { return 7; }\n"
                               "int main() { return seven(); }\n");
    expect_run(simulate("-std=c++20", source), 7, "");
}

Test(command_line, several_files_make_one_program) {
    expect_run(
        simulate("-DCOUNT=8", "--profile", FILES "main.cu", FILES "other.cu", FILES "plain.c"), 0,
        "116 of 116");
}

Test(command_line, statuses_tell_the_program_from_the_simulator) {
    OWNED char *folder = build_program(OPTIONS);
    expect_run(simulate("--run", folder, "--", "own_status"), 7, "");
    expect_run(simulate("--run", folder, "--", "unknown_instruction"), UNSUPPORTED,
               "wgmma.fence.sync.aligned on sm_80, which lacks it; use -arch=sm_90a");
    expect_run(simulate("--run", folder, "--", "tensor_memory"), UNSUPPORTED,
               "the instruction tcgen05");
    expect_run(simulate("--run", folder, "--", "tile_of_bytes"), UNSUPPORTED,
               "WMMA with this type");
    expect_run(simulate("--run", folder, "--", "bulk_copy"), UNSUPPORTED, "cp.async.bulk.tensor");
    expect_run(simulate("--run", folder, "--", "waiting_for_the_host"), UNSUPPORTED,
               "waits for the host");
    expect_run(simulate("--run", folder, "--counters", folder, "--", "order"), USAGE,
               "cannot write");
    expect_run(simulate("--run", folder, "--fail-call=1", "--", "unchecked_call"), FINDING,
               "api-misuse: cudaDeviceSynchronize fails");
    double start = process_clock();
    expect_run(simulate("--run", folder, "--", "huge_launch"), UNSUPPORTED, "2^28 threads");
    cr_expect(process_clock() - start < 10, "the refusal came only after simulating");
}

Test(command_line, the_seed_alone_decides_the_order) {
    OWNED char *folder = build_program(OPTIONS);
    OWNED char *first = simulate("--run", folder, "--seed=5", "--", "order").output;
    OWNED char *again =
        simulate("--run", folder, "--seed=5", "--counters=/dev/null", "--", "order").output;
    OWNED char *other = simulate("--run", folder, "--seed=6", "--", "order").output;
    cr_expect(text_ends_with(first, "ok\n") && text_equal(first, again), "%s%s", first, again);
    cr_expect(!text_equal(first, other));
}

Test(command_line, json_holds_findings_calls_and_lines) {
    OWNED char *folder = build_program(OPTIONS);
    OWNED char *path = text_format("%s/results.json", folder);
    expect_run(simulate("--run", folder, "--json", path, "--", "named_memory"), FINDING,
               "before the start of the_output");
    json_t *results = json_load_file(path, 0, NULL);
    json_t *finding = json_array_get(json_object_get(results, "findings"), 0);
    json_t *call = json_array_get(json_object_get(results, "calls"), 3);
    json_t *launch = json_array_get(json_object_get(call, "operations"), 0);
    cr_expect_str_eq(json_text_at(finding, "kind"), "out-of-bounds");
    cr_expect_str_eq(json_text_at(finding, "file"), OPTIONS);
    cr_expect_str_eq(json_text_at(launch, "kernel"), "clear");
    cr_expect(json_integer_at(call, "section") == 3);
    cr_expect(json_integer_at(json_object_get(launch, "counters"), "global_store_bytes") == 32);
    cr_expect(json_array_size(json_object_get(results, "lines")) > 0);
    json_decref(results);
}

Test(command_line, json_says_what_each_operation_waits_for) {
    OWNED char *folder = build_program(OPTIONS);
    OWNED char *path = text_format("%s/results.json", folder);
    expect_run(simulate("--run", folder, "--json", path, "--", "dependencies"), 0, "");
    json_t *results = json_load_file(path, 0, NULL), *call, *operation;
    Text seen = {0};
    size_t outer, inner;
    json_array_foreach (json_object_get(results, "calls"), outer, call) {
        json_array_foreach (json_object_get(call, "operations"), inner, operation) {
            OWNED char *after = json_dumps(json_object_get(operation, "after"), JSON_COMPACT);
            text_addf(&seen, "%d%s%s ", (int)json_integer_at(operation, "number"), after,
                      json_is_true(json_object_get(operation, "pageable")) ? "pageable" : "");
        }
    }
    cr_expect_str_eq(seen.at, "1[] 2[]pageable 3[1,2] 4[3] ");
    free(seen.at);
    json_decref(results);
}

Test(command_line, options_choose_the_devices_and_json_names_them) {
    OWNED char *folder = build_program(OPTIONS);
    OWNED char *path = text_format("%s/results.json", folder);
    expect_run(simulate("--run", folder, "--", "peers"), FINDING, "there is no device 1");
    expect_run(simulate("--run", folder, "--devices=3", "--", "peers"), 0, "1 cudaSuccess");
    expect_run(
        simulate("--run", folder, "--devices=3", "--no-peer-access", "--json", path, "--", "peers"),
        0, "0 cudaErrorPeerAccessUnsupported");
    json_t *results = json_load_file(path, 0, NULL), *call, *operation;
    Text seen = {0};
    size_t outer, inner;
    json_array_foreach (json_object_get(results, "calls"), outer, call) {
        json_array_foreach (json_object_get(call, "operations"), inner, operation) {
            text_addf(&seen, "%s on %d", json_text_at(operation, "kind"),
                      (int)json_integer_at(operation, "device"));
            if (text_equal(json_text_at(operation, "direction"), "peer")) {
                text_addf(&seen, " from %d to %d", (int)json_integer_at(operation, "from_device"),
                          (int)json_integer_at(operation, "to_device"));
            }
            text_addf(&seen, "; ");
        }
    }
    cr_expect_str_eq(seen.at, "copy on 2; copy on 2 from 2 to 1; kernel on 1; ");
    free(seen.at);
    json_decref(results);
}

Test(command_line, library_calls_are_counted_and_intrinsics_are_not) {
    OWNED char *source = write_source(
        "math.cu", "__device__ float x[5];\n__global__ void k() {\n"
                   "    x[threadIdx.x] = expf(x[threadIdx.x]) + __expf(x[threadIdx.x]);\n}\n"
                   "int main() {\n    k<<<1, 5>>>();\n    return cudaDeviceSynchronize();\n}\n");
    OWNED char *path = text_format("%s.json", source);
    expect_run(simulate("--json", path, source), 0, "");
    json_t *results = json_load_file(path, 0, NULL), *line;
    size_t index;
    int64_t calls = 0;
    json_array_foreach (json_object_get(results, "lines"), index, line) {
        calls += json_integer_at(json_object_get(line, "counters"), "math_library_calls");
    }
    cr_expect(calls == 5, "%d calls", (int)calls);
    json_decref(results);
}

// nvcc gives this kernel no stack frame.
Test(command_line, a_long_constant_loop_is_unrolled_and_its_array_stays_in_registers) {
    OWNED char *source = write_source(
        "loop.cu", "__device__ float x[128];\n__global__ void k(int n) {\n"
                   "    float s[32] = {};\n"
                   "    for (int j = 0; j < n; j++) for (int i = 0; i < 32; i++)\n"
                   "        s[i] = (s[i] * x[j] + x[i]) * (s[i] - x[i + j]) / (x[i + 1] + 2) +\n"
                   "               x[2 * i] * x[3 * i];\n"
                   "    for (int i = 0; i < 32; i++) x[i] = s[i];\n}\n"
                   "int main() {\n    k<<<1, 1>>>(2);\n    return cudaDeviceSynchronize();\n}\n");
    OWNED char *path = text_format("%s.json", source);
    OWNED char *counters_path = text_format("%s.csv", source);
    expect_run(simulate("--json", path, "--counters", counters_path, source), 0, "");
    OWNED char *results = file_read(path, NULL);
    for (const char *at = results; (at = strstr(at, "\"local_requests\":")); at++) {
        cr_expect(at[strlen("\"local_requests\":")] == '0');
    }
    cr_expect(strstr(results, "\"local_requests\":"));
    // The first format's columns keep their places.
    OWNED char *counters = file_read(counters_path, NULL);
    cr_expect(strstr(counters,
                     ",async_overlapped_flops,storing_threads,storing_blocks,"
                     "busiest_thread_bytes,busiest_block_bytes,blocks,threads_per_block,"));
}

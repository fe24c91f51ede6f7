// Holds warpsim to what the probes printed on a GPU. See probes/README.md.
#include "warpsim/tests/simulator.h"

#define PROBES "tools/warpsim/tests/probes/"

static ProcessResult compare(const char *recording, const char *probe) {
    OWNED char *warpsim = support_tool("warpsim");
    Command command = {0};
    command_set(&command, "WARPSIM", warpsim);
    command_add(&command, "sh", (PROBES "probes.sh"), "compare", recording, probe);
    return support_run(&command);
}

static void expect_agreement(const char *probe) {
    expect_run(compare(PROBES "recorded", probe), 0, "as recorded");
}

Test(probes_at_length, wgmma_and_fp8_have_the_gpus_bits) {
    expect_agreement("products");
}

Test(probes_at_length, tensor_copies_mbarriers_and_clusters_are_the_gpus) {
    expect_agreement("copies");
}

Test(probes_at_length, copies_are_reported_where_the_gpu_faults) {
    expect_agreement("faults");
}

Test(probes_at_length, fetches_have_the_gpus_bits) {
    expect_agreement("fetches");
}

Test(probes_at_length, calls_for_textures_answer_as_on_the_gpu) {
    expect_agreement("texture_calls");
}

Test(probes_at_length, cublas_answers_as_on_the_gpu) {
    expect_agreement("cublas");
}

Test(probes_at_length, cufft_and_curand_answer_as_on_the_gpu) {
    expect_agreement("fft_rand");
}

Test(probes_at_length, cusparse_answers_as_on_the_gpu) {
    expect_agreement("cusparse");
}

Test(probes_at_length, the_driver_nvrtc_and_children_answer_as_on_the_gpu) {
    expect_agreement("driver");
}

Test(probes_at_length, a_recording_that_differs_fails) {
    OWNED char *folder = support_folder();
    OWNED char *path = text_format("%s/faults.txt", folder);
    OWNED char *recording = file_read_text(PROBES "recorded/faults.txt");
    OWNED char *longer = text_format("%sstatus 1\n", recording);
    cr_assert(file_write_text(path, longer));
    expect_run(compare(folder, "faults"), 1, "< status 1");
}

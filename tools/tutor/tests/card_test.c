// Machines with a pretend GPU, working and broken.
#include "engine/known_errors.h"
#include "tests/support/course.h"

#define WITH_CARD ". tools/tutor/tests/machines/pretend.sh\n"

TestSuite(card, .init = course_copy_make);

Test(card, a_working_one_is_used_and_built_for) {
    ProcessResult result = course_copy_run(
        WITH_CARD "tutor doctor; tutor check vector_add_single --solutions; cat nvcc.log");
    support_expect_status(result, 0);
    support_expect_output(result, "Back end: gpu, since");
    support_expect_output(result, "vector_add_single  pass  [gpu]");
    support_expect_output(result, "code=sm_75");
}

Test(card, without_clang_a_right_step_is_incomplete_and_guard_bands_catch_a_wrong_one) {
    ProcessResult result = course_copy_run(
        WITH_CARD
        "export WARPSIM_CLANG=absent; tutor run vector_add_single --solutions\n"
        "! tutor check vector_add_single --solutions\n"
        "sed 's/out\\[i] = .*/& out[n] = 0;/' tutorial02/solutions/vector_add_single.cu >x.cu\n"
        "tutor check vector_add_single --file x.cu");
    support_expect_output(result, "All 100003 sums match");
    support_expect_output(result, "vector_add_single  incomplete  [gpu]");
    support_expect_output(
        result,
        "vector_add_single  fault  [gpu]\n    With n = 1, the step writes past the end of out.");
}

Test(card, a_step_for_a_newer_card_goes_to_the_simulator) {
    ProcessResult result = course_copy_run(
        WITH_CARD "sed -i 's/^\\[hello]/&\\nneeds = sm_80/' tutorial01/checks/steps.ini\n"
                  "tutor check hello --solutions; tutor check hello --solutions --backend gpu");
    support_expect_output(result, "hello  pass  [sim]");
    support_expect_output(result, "needs compute capability 8.0");
}

Test(card, a_broken_one_gets_a_warning_and_the_simulator) {
    ProcessResult result =
        course_copy_run(WITH_CARD "INIT_ERROR=803 tutor check hello --solutions");
    support_expect_output(result, "warning: this machine's GPU cannot be used");
    support_expect_output(result, "hello  pass  [sim]");
}

Test(card, having_none_is_no_problem) {
    ProcessResult result = course_copy_run("tutor doctor; tutor check hello --solutions");
    support_expect_status(result, 0);
    support_expect_output(result, "Back end: sim, since this machine has no NVIDIA GPU");
    cr_expect(!strstr(result.output, "warning"), "%s", result.output);
}

Test(card, doctor_names_each_ailment) {
    static const struct {
        const char *anchor, *damage;
    } MACHINES[] = {
        {"old-driver",
         "export PROGRAM_SAYS='CUDA driver version is insufficient for CUDA runtime version'"},
        {"wrong-architecture",
         "export PROGRAM_SAYS='no kernel image is available for execution on the device'"},
        {"ptx-too-new",
         "export PROGRAM_SAYS='the provided PTX was compiled with an unsupported toolchain.'"},
        {"unsupported-architecture",
         "export NVCC_SAYS=\"nvcc fatal   : Unsupported gpu architecture 'compute_50'\""},
        {"host-compiler-too-new",
         "export NVCC_SAYS='#error -- unsupported GNU version! gcc versions later than 12'"},
        {"glibc", "export NVCC_SAYS='error: exception specification is incompatible with that of "
                  "previous function \"cospi\"'"},
        {"no-host-compiler",
         "export NVCC_SAYS='nvcc fatal   : Failed to preprocess host compiler properties.'"},
        {"nvcc-not-found", "NVCC=absent"},
        {"stub-library", "export INIT_ERROR=34"},
        {"driver-mismatch", "export INIT_ERROR=804"},
        {"hidden-gpu", "export INIT_ERROR=100 CUDA_VISIBLE_DEVICES="},
        {"after-suspend", "export INIT_ERROR=999"},
        {"module-not-loaded", "export INIT_ERROR=100; rm system/proc/driver/nvidia/version"},
        {"wsl",
         "export INIT_ERROR=100; echo 'Linux 5.15-microsoft-standard-WSL2' >system/proc/version"},
        {"no-driver", "rm system/proc/version; echo 'not a library' >driver/libcuda.so.1"},
    };
    for (size_t i = 0; i < COUNT_OF(MACHINES); i++) {
        ProcessResult result =
            course_copy_run(WITH_CARD "%s; WARPSIM_CLANG=absent tutor doctor", MACHINES[i].damage);
        OWNED char *link = text_format("troubleshooting.md#%s\n", MACHINES[i].anchor);
        support_expect_output(result, link);
        support_expect_output(result, "troubleshooting.md#no-clang");
        support_expect_status(result, 1);
    }
}

Test(card, doctor_notes_what_will_stop_the_profiler) {
    ProcessResult result = course_copy_run(
        WITH_CARD "echo 'RmProfilingAdminOnly: 1' >system/proc/driver/nvidia/params; tutor doctor");
    support_expect_output(result, "#counter-permission");
    support_expect_status(result, 0);
}

Test(ailments, are_known_by_their_messages) {
    static const char *const MESSAGES[][2] = {
        {"nvcc-not-found", "make: nvcc: No such file or directory"},
        {"nvcc-not-found", "Command 'nvcc' not found, but can be installed with:"},
        {"libcudart-not-found",
         "error while loading shared libraries: libcudart.so.12: cannot open shared object file"},
        {"libcudart-not-found", "undefined reference to `cudaGetLastError'"},
        {"nvprof",
         "Warning: nvprof is not supported on devices with compute capability 8.0 and higher."},
        {"apt", "E: Unable to correct problems, you have held broken packages."},
        {"wrong-extension",
         "error: expected primary-expression before \xe2\x80\x98<\xe2\x80\x99 token"},
        {"wrong-extension", "error: expected expression before '<' token"},
        {"removed-fields", "error: class \"cudaDeviceProp\" has no member \"clockRate\""},
        {"driver-mismatch", "Failed to initialize NVML: Driver/library version mismatch"},
    };
    for (size_t i = 0; i < COUNT_OF(MESSAGES); i++) {
        const KnownError *found = known_error_shown_by(MESSAGES[i][1]);
        cr_expect(found && found == known_error_named(MESSAGES[i][0]), "%s", MESSAGES[i][1]);
    }
    cr_expect(!known_error_shown_by("error: expected ';' after expression"));
}

Test(card, without_one_nvcc_is_still_asked_after_the_verdict_or_first_if_strict) {
    const char *check =
        "NVCC=$PWD/tools/tutor/tests/machines/nvcc.sh WARPSIM_NVCC= TIMING=0 "
        "NVCC_SAYS='vector_add_single.cu(3): error' tutor check vector_add_single --solutions";
    ProcessResult result = course_copy_run("%s", check);
    support_expect_status(result, 1);
    support_expect_output(result, "pass  [sim]\ntutorial02/vector_add_single  compile error");
    result = course_copy_run("%s --strict", check);
    support_expect_status(result, 1);
    support_expect_output(result, "nvcc refuses this file");
    cr_expect(!strstr(result.output, "pass"));
}

Test(card, every_check_passes_on_what_ptxas_says_of_lost_speed) {
    ProcessResult result = course_copy_run(
        "export NVCC=$PWD/tools/tutor/tests/machines/nvcc.sh WARPSIM_NVCC= TIMING=0 "
        "PROGRAM_SAYS=unlinked "
        "NVCC_NOTES='ptxas info : (C7514) Potential Performance Loss: serialized\nother words'\n"
        "tutor check vector_add_single --solutions >first\n"
        "tutor check vector_add_single --solutions | tee second\ncmp first second");
    support_expect_status(result, 0);
    support_expect_output(result, "slow there:\n    Potential Performance Loss: serialized\n");
    cr_expect(!strstr(result.output, "other words"));
}

// Replays what an H100 computed. See conformance/README.md.
#include "common/text.h"
#include "tests/support/support.h"
#include "warpsim/core/isa/alu.h"

#define RECORDED "tools/warpsim/tests/conformance/recorded"

static ProcessResult compare(const char *recording, const char *program, const char *options) {
    OWNED char *warpsim = support_tool("warpsim");
    Command command = {0};
    command_set(&command, "WARPSIM", warpsim);
    command_set(&command, "WARPSIM_OPTIONS", options);
    command_add(&command, "sh", "tools/warpsim/tests/conformance/conformance.sh", "compare",
                recording, program);
    return support_run(&command);
}

static void expect_agreement(const char *program, const char *options) {
    ProcessResult result = compare(RECORDED, program, options);
    support_expect_status(result, 0);
    support_expect_output(result, "evaluations: 0 failed");
    free(result.output);
}

Test(conformance, every_row_of_the_tables_agrees_with_the_card) {
    expect_agreement("instructions", "");
}

Test(conformance, intrinsics_and_operators_agree_with_the_card) {
    expect_agreement("intrinsics", "");
}

Test(conformance, optimised_intrinsics_and_operators_agree_with_the_card) {
    expect_agreement("intrinsics", "--no-check");
}

Test(conformance, half_and_bfloat16_agree_with_the_card) {
    expect_agreement("halves", "");
}

Test(conformance, collectives_agree_with_the_card) {
    expect_agreement("collectives", "");
}

Test(conformance, tensor_cores_agree_with_the_card) {
    expect_agreement("tensor", "");
}

Test(conformance, ordinary_cpp_agrees_with_the_card) {
    expect_agreement("language", "");
}

Test(conformance, a_wrong_or_incomplete_recording_fails) {
    OWNED char *folder = support_folder();
    Command spoil = {0};
    command_add(&spoil, "sed", "-n");
    command_add(&spoil, "-e", "s/^\\(u=u __brev\t#\\).*/\\10/");
    command_add(&spoil, "-e", "s/^\\(f=f __expf\t\\)3f800000/\\13f800100/");
    command_add(&spoil, "-e", "s/^i=u __popc\t/i=u __renamed\t/");
    command_add(&spoil, "-e");
    command_addf(&spoil, "w %s/intrinsics.txt", folder);
    command_add(&spoil, RECORDED "/intrinsics.txt");
    ProcessResult spoiled = support_run(&spoil);
    support_expect_status(spoiled, 0);
    free(spoiled.output);

    ProcessResult result = compare(folder, "intrinsics", "");
    support_expect_status(result, 1);
    support_expect_output(result, "u=u __brev: the digest differs");
    support_expect_output(result, "f=f __expf: 1 of 64 values differ");
    support_expect_output(result, "i=u __popc: not recorded");
    support_expect_output(result, "i=u __renamed: recorded, but no longer a case");
    support_expect_output(result, "evaluations: 4 failed");
    free(result.output);
}

Test(conformance, a_program_may_need_float4_to_be_a_plain_struct) {
    OWNED char *warpsim = support_tool("warpsim");
    Command command = {0};
    command_add(&command, warpsim, "tools/warpsim/tests/conformance/plain_vectors.cu");
    ProcessResult result = support_run(&command);
    support_expect_status(result, 0);
    support_expect_output(result, "1 2 3 4");
    free(result.output);
}

Test(conformance, an_opcode_with_any_unknown_part_is_refused) {
    static const char *const REFUSED[] = {"",
                                          "add",
                                          "add.",
                                          "add.s32.",
                                          "add..s32",
                                          "add.s32.s32",
                                          "add.rn.s32",
                                          "add.sat.u32",
                                          "add.rn.rz.f32",
                                          "add.ftz.ftz.f32",
                                          "add.rn.f32x2",
                                          "fma.f32",
                                          "mul.s32",
                                          "cvt.f32.s32",
                                          "cvt.rn.s32.f32",
                                          "cvt.rn.e4m3x2.f32",
                                          "setp.ltu.s32",
                                          "setp.eq.f16x2",
                                          "min.relu.s32",
                                          "add.rn.rn.rn.rn.rn.rn.rn.rn.rn.f32"};
    AluOp op;
    for (size_t i = 0; i < sizeof REFUSED / sizeof *REFUSED; i++) {
        cr_expect(!alu_find(REFUSED[i], &op), "%s was accepted", REFUSED[i]);
    }
    cr_expect(alu_find("add.ftz.rn.f32", &op), "modifiers may come in any order");
    AluOp fused;
    cr_expect(alu_find("mad.f32", &op) && alu_find("fma.rn.f32", &fused) && op.run == fused.run);
    cr_expect(!alu_find_library("__nv_expff", &op));
    cr_expect(!alu_find_atomic("min", "f32"));
}

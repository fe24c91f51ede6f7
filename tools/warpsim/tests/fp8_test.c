// The floats of 8 bits. cases/fp8.cu says how its recording was made.
#include "warpsim/core/isa/alu.h"
#include "warpsim/core/isa/tensor.h"
#include "warpsim/core/isa/types.h"
#include "warpsim/tests/simulator.h"

Test(fp8_at_length, conversions_are_nvccs_and_the_device_agrees_with_the_host) {
    OWNED char *folder = support_folder();
    OWNED char *recording = file_read_text(CASES "fp8.txt");
    cr_assert(recording && strstr(recording, "e5m2 to integer"));
    expect_run(simulate("-arch=sm_90a", "--build", folder, (CASES "fp8.cu")), 0, "");
    expect_run(simulate("--run", folder, "--", "record"), 0, recording);
    expect_run(simulate("--run", folder), 0, "ok\n");
}

static uint64_t convert(const char *opcode, uint64_t input) {
    AluOp op;
    cr_assert(alu_find(opcode, &op), "%s is refused", opcode);
    Lanes in = {.lane = {input}}, out;
    op.run(&out, (const Lanes *[]){&in}, &op, 1);
    return out.lane[0];
}

// Nothing lies between neighbours but a tie, which goes to the even one.
static void expect_round_trips(const char *widen, const char *narrow, unsigned largest) {
    for (unsigned bits = 0; bits < largest; bits++) {
        uint64_t pair = bits | (0x80 | (bits + 1)) << 8, halves = convert(widen, pair);
        cr_assert_eq(convert(narrow, halves), pair, "%s of %#x", widen, bits);
        double low = float_decode(halves & 0xffff, TYPE_F16, false);
        double high = -float_decode(halves >> 16, TYPE_F16, false);
        uint64_t tie = float_encode((low + high) / 2, TYPE_F16, ROUND_NEAREST);
        cr_assert_eq(convert(narrow, tie), bits + bits % 2, "%s above %#x", narrow, bits);
        cr_assert_eq(convert(narrow, (tie + 1) << 16 | (tie - 1)), (bits + 1) << 8 | bits);
    }
    cr_expect_eq(convert(narrow, 0x7e007c00), 0x7f00 | largest, "a NaN, and infinity");
}

Test(fp8, every_number_survives_a_half_and_every_tie_goes_to_even) {
    expect_round_trips("cvt.rn.f16x2.e4m3x2", "cvt.rn.satfinite.e4m3x2.f16x2", 0x7e);
    expect_round_trips("cvt.rn.f16x2.e5m2x2", "cvt.rn.satfinite.e5m2x2.f16x2", 0x7b);
}

Test(fp8, other_products_are_refused) {
    TensorOp op;
    cr_expect(tensor_find(32, (const char *[]){"f32", "e5m2", "e4m3", "f32"}, false, &op));
    cr_expect(!tensor_find(8, (const char *[]){"f32", "e4m3", "e4m3", "f32"}, false, &op));
    cr_expect(!tensor_find(32, (const char *[]){"f16", "e4m3", "e4m3", "f32"}, false, &op));
    cr_expect(!tensor_find(32, (const char *[]){"f32", "e4m3", "s8", "f32"}, false, &op));
}

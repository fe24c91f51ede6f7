// The bits of wgmma in every type and layout, and those of FP8's mma and conversions.
#include "../cases/sim_only/hopper.h"
#include "probe.h"

constexpr int WARPGROUP = 128, FACTOR_BYTES = 16 << 10;

// A descriptor's start counts from its factor's first byte here.
struct Product {
    const unsigned *a, *b;
    int a_words, b_words;
    uint64_t a_descriptor, b_descriptor;
    unsigned *sums;
    int adds;
};

static __device__ void stage(Product &p) {
    extern __shared__ __align__(1024) uint4 factors[];
    uint4 *a = factors, *b = factors + FACTOR_BYTES / 16;
    for (int i = threadIdx.x; i < p.a_words / 4; i += WARPGROUP) {
        a[i] = ((const uint4 *)p.a)[i];
    }
    for (int i = threadIdx.x; i < p.b_words / 4; i += WARPGROUP) {
        b[i] = ((const uint4 *)p.b)[i];
    }
    PROXY_FENCE();
    __syncthreads();
    p.a_descriptor += __cvta_generic_to_shared(a) / 16;
    p.b_descriptor += __cvta_generic_to_shared(b) / 16;
}

// Operands 0 to 6 are the descriptors, scale-d and A's registers, so the sums start at 7.
#define SHARED_A "%0, %1"
#define HELD_A "{%3, %4, %5, %6}, %1"
#define LIST_4 "%7, %8, %9, %10"
#define LIST_8 LIST_4 ", %11, %12, %13, %14"
#define LIST_20 LIST_8 ", %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26"
#define SUMS_4(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3])
#define SUMS_8(i) SUMS_4(i), SUMS_4(i + 4)
#define SUMS_20(i) SUMS_8(i), SUMS_8(i + 8), SUMS_4(i + 16)

struct Form {
    const char *name;
    void (*kernel)(Product);
    char a, b, sum;
    int registers;
};

// A form is a kernel of its own, since all of it is spelled in the instruction.
#define FORM(name, shape, factors, options, a_kind, b_kind, sum_kind, registers)                   \
    __global__ void name##_kernel(Product p) {                                                     \
        stage(p);                                                                                  \
        uint4 a = ((const uint4 *)p.a)[threadIdx.x];                                               \
        unsigned d[registers];                                                                     \
        for (int i = 0; i < registers; i++) {                                                      \
            d[i] = p.sums[threadIdx.x * registers + i];                                            \
        }                                                                                          \
        asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; wgmma.fence.sync.aligned;"             \
                     "wgmma.mma_async.sync.aligned." shape " {" LIST_##registers                   \
                     "}, " factors ", p" options ";"                                               \
                     "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"         \
                     : "+l"(p.a_descriptor), "+l"(p.b_descriptor), "+r"(p.adds), "+r"(a.x),        \
                       "+r"(a.y), "+r"(a.z), "+r"(a.w), SUMS_##registers(0)::"memory");            \
        for (int i = 0; i < registers; i++) {                                                      \
            p.sums[threadIdx.x * registers + i] = d[i];                                            \
        }                                                                                          \
    }                                                                                              \
    const Form name = {                                                                            \
        shape " " #factors options, name##_kernel, a_kind, b_kind, sum_kind, registers};

FORM(HALVES, "m64n8k16.f32.f16.f16", SHARED_A, ", 1, 1, 0, 0", 'h', 'h', 'f', 4)
FORM(HALF_SUMS, "m64n16k16.f16.f16.f16", HELD_A, ", -1, 1, 0", 'h', 'h', 'h', 4)
FORM(BFLOATS, "m64n8k16.f32.bf16.bf16", HELD_A, ", 1, -1, 0", 'g', 'g', 'f', 4)
FORM(TF32, "m64n8k8.f32.tf32.tf32", SHARED_A, ", -1, 1", 'f', 'f', 'f', 4)
FORM(HELD_TF32, "m64n8k8.f32.tf32.tf32", HELD_A, ", -1, -1", 'f', 'f', 'f', 4)
FORM(E4_E4, "m64n8k32.f32.e4m3.e4m3", SHARED_A, ", 1, 1", '4', '4', 'f', 4)
FORM(E4_E5, "m64n8k32.f32.e4m3.e5m2", HELD_A, ", -1, 1", '4', '5', 'f', 4)
FORM(E5_E4, "m64n8k32.f32.e5m2.e4m3", SHARED_A, ", 1, -1", '5', '4', 'f', 4)
FORM(E5_E5, "m64n8k32.f32.e5m2.e5m2", HELD_A, ", 1, 1", '5', '5', 'f', 4)
FORM(E4_TO_HALVES, "m64n16k32.f16.e4m3.e4m3", HELD_A, ", 1, 1", '4', '4', 'h', 4)
FORM(E5_TO_HALVES, "m64n16k32.f16.e5m2.e4m3", SHARED_A, ", -1, 1", '5', '4', 'h', 4)
FORM(SIGNED, "m64n8k32.s32.s8.s8", SHARED_A, "", 'i', 'i', 'i', 4)
FORM(MIXED, "m64n8k32.satfinite.s32.s8.u8", HELD_A, "", 'i', 'i', 'i', 4)
FORM(UNSIGNED, "m64n8k32.satfinite.s32.u8.u8", SHARED_A, "", 'i', 'i', 'i', 4)

FORM(WIDE, "m64n40k16.f32.bf16.bf16", SHARED_A, ", 1, 1, 0, 0", 'g', 'g', 'f', 20)
FORM(TURNED_A, "m64n16k16.f32.f16.f16", SHARED_A, ", 1, 1, 1, 0", 'h', 'h', 'f', 8)
FORM(TURNED_B, "m64n80k16.f16.f16.f16", HELD_A, ", 1, 1, 1", 'h', 'h', 'h', 20)
FORM(TURNED_BOTH, "m64n40k16.f32.bf16.bf16", SHARED_A, ", 1, 1, 1, 1", 'g', 'g', 'f', 20)
FORM(WIDE_TF32, "m64n16k8.f32.tf32.tf32", SHARED_A, ", 1, 1", 'f', 'f', 'f', 8)
FORM(WIDE_FP8, "m64n40k32.f32.e4m3.e4m3", SHARED_A, ", 1, 1", '4', '4', 'f', 20)
FORM(WIDE_BYTES, "m64n16k32.s32.u8.s8", SHARED_A, "", 'i', 'i', 'i', 8)

static uint64_t layout(int start, int leading, int stride, uint64_t swizzle, uint64_t base = 0) {
    return start / 16 | (uint64_t)leading / 16 << 16 | (uint64_t)stride / 16 << 32 | base << 49 |
           swizzle << 62;
}

static void multiply(const Form &form, Random &random, const Words &a, const Words &b,
                     uint64_t a_layout, uint64_t b_layout, bool adds, Digest &digest) {
    Words sums(WARPGROUP * form.registers, random, C, form.sum);
    form.kernel<<<1, WARPGROUP, 2 * FACTOR_BYTES>>>(
        {a, b, a.count, b.count, a_layout, b_layout, sums, adds});
    sums.add_to(digest);
}

SCENARIO(wgmma_rounding) {
    for (const Form &form : {HALVES, HALF_SUMS, BFLOATS, TF32, HELD_TF32, E4_E4, E4_E5, E5_E4,
                             E5_E5, E4_TO_HALVES, E5_TO_HALVES, SIGNED, MIXED, UNSIGNED}) {
        Digest digest;
        for (int round = 0; round < rounds(BLEND_COUNT + 1); round++) {
            Random random(round, round % BLEND_COUNT);
            Words a(64 * 8, random, A, form.a), b(16 * 8, random, B, form.b);
            uint64_t dense = layout(0, 128, 256, 0);
            multiply(form, random, a, b, dense, dense, round % 12 != 11, digest);
        }
        digest.print(form.name);
    }
}

// Any start and any offsets, whether or not a sane program would choose them.
static void try_layouts(bool has_base) {
    for (const Form &form :
         {WIDE, TURNED_A, TURNED_B, TURNED_BOTH, WIDE_TF32, WIDE_FP8, WIDE_BYTES}) {
        Random random(0);
        Words a(FACTOR_BYTES / 4, random, A, form.a), b(FACTOR_BYTES / 4, random, B, form.b);
        Digest digest;
        for (int round = 0; round < rounds(8); round++) {
            uint64_t layouts[2];
            for (uint64_t &each : layouts) {
                int unit = round / 4 % 2 ? 16 : 128, start = random.between(0, 2048 / unit) * unit;
                int leading = random.between(0, 1024 / unit) * unit;
                int stride = random.between(0, 1024 / unit) * unit;
                each = layout(start, leading, stride, round % 4, has_base ? random.bits() % 8 : 0);
            }
            multiply(form, random, a, b, layouts[0], layouts[1], false, digest);
        }
        digest.print(form.name);
    }
}
SCENARIO(wgmma_layouts) {
    try_layouts(false);
}
SCENARIO(wgmma_base_offsets) {
    try_layouts(true);
}

#define MMA(name, shape, lists, a_kind, b_kind, sum_kind)                                          \
    __global__ void name##_kernel(Product p) {                                                     \
        uint4 a = ((const uint4 *)p.a)[threadIdx.x], &c = ((uint4 *)p.sums)[threadIdx.x];          \
        asm volatile("mma.sync.aligned." shape " " lists ";"                                       \
                     : "+r"(c.x), "+r"(c.y), "+r"(c.z), "+r"(c.w)                                  \
                     : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(p.b[2 * threadIdx.x]),          \
                       "r"(p.b[2 * threadIdx.x + 1]));                                             \
    }                                                                                              \
    const Form name = {shape, name##_kernel, a_kind, b_kind, sum_kind, 4};
#define DEEP(sums) sums ", {%4, %5, %6, %7}, {%8, %9}, " sums
#define SHALLOW(sums) sums ", {%4, %5}, {%8}, " sums
#define FOUR "{%0, %1, %2, %3}"

MMA(MMA_E4_E4, "m16n8k32.row.col.f32.e4m3.e4m3.f32", DEEP(FOUR), '4', '4', 'f')
MMA(MMA_E4_E5, "m16n8k32.row.col.f32.e4m3.e5m2.f32", DEEP(FOUR), '4', '5', 'f')
MMA(MMA_E5_E5, "m16n8k32.row.col.f32.e5m2.e5m2.f32", DEEP(FOUR), '5', '5', 'f')
MMA(MMA_TO_HALVES, "m16n8k32.row.col.f16.e5m2.e4m3.f16", DEEP("{%0, %1}"), '5', '4', 'h')
MMA(MMA_SHALLOW, "m16n8k16.row.col.f32.e5m2.e4m3.f32", SHALLOW(FOUR), '5', '4', 'f')
MMA(MMA_SHALLOW_HALVES, "m16n8k16.row.col.f16.e4m3.e4m3.f16", SHALLOW("{%0, %1}"), '4', '4', 'h')

SCENARIO(fp8_mma) {
    for (const Form &form :
         {MMA_E4_E4, MMA_E4_E5, MMA_E5_E5, MMA_TO_HALVES, MMA_SHALLOW, MMA_SHALLOW_HALVES}) {
        Digest digest;
        for (int round = 0; round < rounds(BLEND_COUNT); round++) {
            Random random(round, round % BLEND_COUNT);
            Words a(4 * WARPGROUP, random, A, form.a), b(2 * WARPGROUP, random, B, form.b);
            multiply(form, random, a, b, 0, 0, true, digest);
        }
        digest.print(form.name);
    }
}

// The word is every half in turn. As a float, it is each bfloat16 and a number just beside it.
#define CONVERT(form, result, operands, ...)                                                       \
    if (index++ == wanted) {                                                                       \
        asm("{ .reg .b16 pair; " result " cvt.rn." form " " operands "; }"                         \
            : "=r"(out[i])                                                                         \
            : __VA_ARGS__);                                                                        \
    }
#define NARROW(form, operands, ...)                                                                \
    CONVERT("satfinite." form, "", "pair, " operands "; cvt.u32.u16 %0, pair", __VA_ARGS__)
#define CONVERSIONS(form)                                                                          \
    NARROW(form ".f32", "%1, %2", "r"(i << 16), "r"((i << 16) + i / 256 % 2 * 2 - 1))              \
    NARROW(form ".f16x2", "%1", "r"(i << 16 | (i * 77 & 0xffff)))
#define WIDEN(form) CONVERT(form, "cvt.u16.u32 pair, %1;", "%0, pair", "r"(i))

__global__ void convert(unsigned *out, int wanted) {
    unsigned i = global_index();
    int index = 0;
    CONVERSIONS("e4m3x2")
    CONVERSIONS("e5m2x2")
    CONVERSIONS("relu.e4m3x2")
    CONVERSIONS("relu.e5m2x2")
    WIDEN("f16x2.e4m3x2")
    WIDEN("f16x2.e5m2x2")
    WIDEN("relu.f16x2.e4m3x2")
    WIDEN("relu.f16x2.e5m2x2")
}
SCENARIO(fp8_conversions) {
    Array<unsigned> out(1 << 16);
    for (int form = 0; form < 12; form++) {
        convert<<<256, 256>>>(out, form);
        Digest digest;
        digest.add_from_device(out, sizeof(unsigned) << 16);
        printf("conversion %d", form);
        digest.print("");
    }
}

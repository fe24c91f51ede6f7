// Holds the arithmetic that runs a whole warp at once to the plain definition of each operation.
#include <math.h>

#include "common/random.h"
#include "warpsim/core/isa/alu.h"
#include "warpsim/core/isa/floating.h"
#include "warpsim/tests/simulator.h"

enum { WARPS = 8192 };

typedef uint64_t Definition(uint64_t a, uint64_t b);

#define DEFINE(name, expression)                                                                   \
    static uint64_t name(uint64_t a, uint64_t b) {                                                 \
        (void)b;                                                                                   \
        return (expression);                                                                       \
    }
#define HALF(bits) float_decode(bits, TYPE_F16, false)
#define TO_HALF(value) float_encode(value, TYPE_F16, ROUND_NEAREST)

DEFINE(exponential, f32_result((float)exp((double)as_f32(a))))
DEFINE(sine, f32_result((float)sin((double)as_f32(a))))
DEFINE(cosine, f32_result((float)cos((double)as_f32(a))))
DEFINE(logarithm, f32_result((float)log((double)as_f32(a))))
DEFINE(reciprocal_root, f32_result((float)(double)(1 / sqrtl(as_f32(a)))))
DEFINE(widened, f32_result((float)HALF(a)))
DEFINE(narrowed, TO_HALF(as_f32(a)))
DEFINE(half_sum, TO_HALF(HALF(a) + HALF(b)))
DEFINE(half_difference, TO_HALF(HALF(a) - HALF(b)))
DEFINE(half_product, TO_HALF(HALF(a) * HALF(b)))
DEFINE(saturated, (uint64_t)(as_f32(a) > 0 ? fminf(as_f32(a), UINT16_MAX) : 0))

static const struct {
    const char *name;
    Definition *definition;
} FORMS[] = {{"__nv_expf", exponential},
             {"__nv_sinf", sine},
             {"__nv_cosf", cosine},
             {"__nv_logf", logarithm},
             {"__nv_rsqrtf", reciprocal_root},
             {"cvt.f32.f16", widened},
             {"cvt.rn.f16.f32", narrowed},
             {"add.f16", half_sum},
             {"sub.f16", half_difference},
             {"mul.f16", half_product},
             {"cvt.rzi.u16.f32", saturated}};

// Any bits, a float of a moderate size, or one with few bits, as zeros, infinities and ties have.
static uint64_t draw(Random *random) {
    uint64_t bits = random_below(random, UINT64_C(1) << 32), kind = random_below(random, 4);
    uint64_t moderate = (bits & 0x807fffff) | (100 + random_below(random, 50)) << 23;
    return kind == 0   ? bits
           : kind == 1 ? bits & 0xff800000
           : kind == 2 ? moderate
                       : moderate & ~UINT64_C(0xfff);
}

Test(vector_forms, give_the_bits_of_their_definitions) {
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        AluOp op;
        cr_assert(alu_find(FORMS[i].name, &op) || alu_find_library(FORMS[i].name, &op));
        unsigned wrong = 0;
        for (int warp = 0; warp < WARPS; warp++) {
            Lanes a, b, out;
            for (int lane = 0; lane < WARP_SIZE; lane++) {
                a.lane[lane] = draw(&random);
                b.lane[lane] = draw(&random);
            }
            op.run(&out, (const Lanes *[]){&a, &b}, &op, ALL_LANES);
            for (int lane = 0; lane < WARP_SIZE; lane++) {
                wrong += out.lane[lane] != FORMS[i].definition(a.lane[lane], b.lane[lane]);
            }
        }
        cr_expect(!wrong, "%s is wrong for %u inputs", FORMS[i].name, wrong);
    }
}

// Those that are nearly opposite have a sum that is subnormal, or zero.
Test(vector_forms, atomic_sums_are_those_of_the_add_instruction) {
    Random random = {2};
    AtomicRun *add = alu_find_atomic("add", "f32");
    unsigned wrong = 0;
    for (int i = 0; i < WARPS * WARP_SIZE; i++) {
        uint64_t a = draw(&random);
        uint64_t x[] = {a, i % 2 ? draw(&random) : a ^ (0x80000000 + random_below(&random, 4))};
        wrong += add(a, x[1], 0) != floating_add(x, (Mode){.type = TYPE_F32, .ftz = true});
        wrong += alu_add_shared_floats(a, x[1], 0) != floating_add(x, (Mode){.type = TYPE_F32});
    }
    cr_expect(!wrong, "%u sums are wrong", wrong);
}

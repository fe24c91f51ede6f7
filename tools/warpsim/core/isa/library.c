// The device math library. A float function is its double function, rounded: that is within the
// error that CUDA documents, though not always the GPU's very bits.
#include <float.h>
#include <limits.h>
#include <math.h>

#include "warpsim/core/isa/rows.h"
#include "warpsim/core/isa/special.h"

#define GENERAL(name, expression)                                                                  \
    static double name(const double x[], TypeId type) {                                            \
        (void)type;                                                                                \
        return (expression);                                                                       \
    }

static long double length(const double x[]) {
    return hypotl(hypotl(x[0], x[1]), hypotl(x[2], x[3]));
}

static double frexp_fraction(double x) {
    int exponent;
    return frexp(x, &exponent);
}

static double frexp_exponent(double x) {
    int exponent = 0;
    (void)frexp(x, &exponent);
    return isfinite(x) ? exponent : 0;
}

static double remquo_quotient(double x, double y) {
    int quotient = 0;
    (void)remquo(x, y, &quotient);
    return quotient % 8;
}

static double integer_logb(double x) {
    return isinf(x) ? INT_MAX : isnan(x) || x == 0 ? INT_MIN : ilogb(x);
}

GENERAL(norm, (double)length(x))
GENERAL(reciprocal_norm, (double)(1 / length(x)))
GENERAL(reciprocal_root, (double)(1 / sqrtl(x[0])))
GENERAL(cube_root, (double)cbrtl(x[0]))
GENERAL(reciprocal_cube_root, (double)(1 / cbrtl(x[0])))
GENERAL(scale, ldexp(x[0], (int)x[1]))
GENERAL(next, type == TYPE_F32 ? nextafterf((float)x[0], (float)x[1]) : nextafter(x[0], x[1]))
GENERAL(bessel_j, x[0] < 0 ? NAN : jn((int)x[0], x[1]))
GENERAL(bessel_y, x[0] < 0 ? NAN : yn((int)x[0], x[1]))

const LibraryRow LIBRARY_ROWS[] = {
    {"acos", "T=T", .unary = acos},
    {"acosh", "T=T", .unary = acosh, .precise = acoshl},
    {"asin", "T=T", .unary = asin},
    {"asinh", "T=T", .unary = asinh, .precise = asinhl},
    {"atan", "T=T", .unary = atan},
    {"atanh", "T=T", .unary = atanh, .precise = atanhl},
    {"cos", "T=T", .unary = cos},
    {"cosh", "T=T", .unary = cosh, .precise = coshl},
    {"erf", "T=T", .unary = erf},
    {"erfc", "T=T", .unary = erfc, .precise = erfcl},
    {"exp", "T=T", .unary = exp},
    {"exp10", "T=T", .unary = exp10, .precise = exp10l},
    {"exp2", "T=T", .unary = exp2},
    {"expm1", "T=T", .unary = expm1},
    {"j0", "T=T", .unary = j0},
    {"j1", "T=T", .unary = j1},
    {"lgamma", "T=T", .unary = lgamma, .precise = lgammal},
    {"log", "T=T", .unary = log},
    {"log10", "T=T", .unary = log10, .precise = log10l},
    {"log1p", "T=T", .unary = log1p},
    {"log2", "T=T", .unary = log2},
    {"logb", "T=T", .unary = logb},
    {"round", "T=T", .unary = round},
    {"sin", "T=T", .unary = sin},
    {"sinh", "T=T", .unary = sinh, .precise = sinhl},
    {"tan", "T=T", .unary = tan},
    {"tanh", "T=T", .unary = tanh, .precise = tanhl},
    {"tgamma", "T=T", .unary = tgamma, .precise = tgammal},
    {"y0", "T=T", .unary = y0},
    {"y1", "T=T", .unary = y1},
    {"sinpi", "T=T", .unary = special_sinpi},
    {"cospi", "T=T", .unary = special_cospi},
    {"erfinv", "T=T", .unary = special_erfinv},
    {"erfcinv", "T=T", .unary = special_erfcinv},
    {"erfcx", "T=T", .unary = special_erfcx},
    {"normcdf", "T=T", .unary = special_normcdf},
    {"normcdfinv", "T=T", .unary = special_normcdfinv},
    {"atan2", "T=TT", .binary = atan2},
    {"fdim", "T=TT", .binary = fdim},
    {"fmod", "T=TT", .binary = fmod},
    {"hypot", "T=TT", .binary = hypot},
    {"pow", "T=TT", .binary = pow},
    {"remainder", "T=TT", .binary = remainder},
    {"cyl_bessel_i0", "T=T", .unary = special_bessel_i0},
    {"cyl_bessel_i1", "T=T", .unary = special_bessel_i1},
    {"cbrt", "T=T", .general = cube_root},
    {"rcbrt", "T=T", .general = reciprocal_cube_root},
    {"rsqrt", "T=T", .general = reciprocal_root},
    {"rhypot", "T=TT", .general = reciprocal_norm},
    {"norm3d", "T=TTT", .general = norm},
    {"norm4d", "T=TTTT", .general = norm},
    {"rnorm3d", "T=TTT", .general = reciprocal_norm},
    {"rnorm4d", "T=TTTT", .general = reciprocal_norm},
    {"nextafter", "T=TT", .general = next},
    {"ldexp", "T=Ti", .general = scale},
    {"ilogb", "i=T", .unary = integer_logb},
    {"jn", "T=iT", .general = bessel_j},
    {"yn", "T=iT", .general = bessel_y},
    // The headers build the functions that write through a pointer from these.
    {"frexp_fraction", "T=T", .unary = frexp_fraction},
    {"frexp_exponent", "i=T", .unary = frexp_exponent},
    {"remquo_quotient", "i=TT", .binary = remquo_quotient},
    {0},
};

static double call(const LibraryRow *row, const double x[], TypeId type) {
    if (row->precise && type == TYPE_F64) {
        return (double)row->precise(x[0]);
    }
    return row->unary    ? row->unary(x[0])
           : row->binary ? row->binary(x[0], x[1])
                         : row->general(x, type);
}

// CUDA treats every NaN alike, where C's pow and hypot single out the signalling ones.
static double argument(uint64_t bits, ValueType value, TypeId type) {
    if (value.class == CLASS_SIGNED) {
        return (int32_t)bits;
    }
    double x = float_decode(bits, type, false);
    return isnan(x) ? NAN : x;
}

ALU_RUN(run_function) {
    const LibraryRow *row = op->detail;
    TypeId type = op->mode;
    FOR_EACH_LANE (lane, active) {
        double x[ALU_MAX_INPUTS] = {0};
        for (int i = 0; i < op->input_count; i++) {
            x[i] = argument(in[i]->lane[lane], op->input[i], type);
        }
        double result = call(row, x, type);
        out->lane[lane] = op->result.class == CLASS_SIGNED ? (uint64_t)(int64_t)result
                          : type == TYPE_F32               ? f32_result((float)result)
                                             : float_encode(result, TYPE_F64, ROUND_NEAREST);
    }
}

// expf is by far the commonest of these, so all its lanes go at once, by a series. That is good to
// 40 bits. A lane whose rounding the rest could change, or whose result may not be a normal float,
// goes to the C library.
ALU_RUN(run_float_exponential) {
    enum { TERMS = 11, DROPPED_BITS = 29, DOUBTFUL = 1 << 14 };
    const double ROUNDER = 0x1.8p52; // Adding it leaves the nearest integer in the low bits.
    LaneMask doubtful = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        union {
            uint32_t bits;
            float number;
        } single = {(uint32_t)in[0]->lane[lane]};
        union {
            double number;
            uint64_t bits;
        } doublings = {single.number * M_LOG2E + ROUNDER}, result;
        double rest = single.number - (doublings.number - ROUNDER) * M_LN2;
        // The odd and the even terms are summed apart, which halves the wait.
        double square = rest * rest, odd = 1, even = 1;
        for (int term = TERMS; term > 1; term -= 2) {
            odd = 1 + odd * (square * (1.0 / (term * (term - 1))));
            even = 1 + even * (square * (1.0 / ((term - 1) * (term - 2))));
        }
        result.number = even + rest * odd;
        result.bits += doublings.bits << (DBL_MANT_DIG - 1);
        uint32_t from_tie =
            ((uint32_t)result.bits + (1U << (DROPPED_BITS - 1)) + DOUBTFUL) % (1U << DROPPED_BITS);
        doubtful |= (LaneMask)((from_tie < 2 * DOUBTFUL) | !isless(fabsf(single.number), 87))
                    << lane;
        single.number = (float)result.number;
        out->lane[lane] = single.bits;
    }
    if (doubtful & active) {
        run_function(out, in, op, doubtful & active);
    }
}

static AluOp make_op(const LibraryRow *row, TypeId type) {
    AluOp op = {
        .run = row->unary == exp && type == TYPE_F32 ? run_float_exponential : run_function,
        .detail = row,
        .mode = type,
        .result = TYPES[row->signature[0] == 'T' ? type : TYPE_S32].value,
        .flops = 1,
        .is_library = true,
    };
    for (const char *letter = row->signature + 2; *letter; letter++) {
        op.input[op.input_count++] = TYPES[*letter == 'T' ? type : TYPE_S32].value;
    }
    return op;
}

bool alu_find_library(const char *name, AluOp *op) {
    static const char PREFIX[] = "__nv_";
    // A builtin such as __builtin_tanf arrives under its C name.
    if (strncmp(name, PREFIX, sizeof PREFIX - 1) == 0) {
        name += sizeof PREFIX - 1;
    }
    for (const LibraryRow *row = LIBRARY_ROWS; row->name; row++) {
        size_t stem = strlen(row->name);
        if (strncmp(name, row->name, stem) == 0 && (!name[stem] || !strcmp(name + stem, "f"))) {
            *op = make_op(row, name[stem] ? TYPE_F32 : TYPE_F64);
            return true;
        }
    }
    return false;
}

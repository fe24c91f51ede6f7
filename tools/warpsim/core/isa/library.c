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

// The commonest float functions go for all lanes at once, by a series that is good to 40 bits. A
// lane whose rounding the rest could change, or that is outside the series' range, goes to the C
// library.
static inline bool is_near_tie(double value) {
    enum { DROPPED_BITS = 29, DOUBTFUL = 1 << 14 };
    uint32_t from_tie =
        ((uint32_t)f64_bits(value) + (1U << (DROPPED_BITS - 1)) + DOUBTFUL) % (1U << DROPPED_BITS);
    return from_tie < 2 * DOUBTFUL;
}

#define SERIES(name, expression, is_in_range)                                                      \
    ALU_RUN(name) {                                                                                \
        LaneMask doubtful = 0;                                                                     \
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {                                        \
            float x = as_f32(in[0]->lane[lane]);                                                   \
            double y = (expression);                                                               \
            doubtful |= (LaneMask)(is_near_tie(y) | !(is_in_range)) << lane;                       \
            out->lane[lane] = f32_bits((float)y);                                                  \
        }                                                                                          \
        if (doubtful & active) {                                                                   \
            run_function(out, in, op, doubtful &active);                                           \
        }                                                                                          \
    }

#define ROUNDER 0x1.8p52 // Adding it leaves the nearest integer in the low bits.

// The Taylor series of cosh, or with `odd` 1 that of sinh(x) / x, up to the power `last`. A
// negative square makes them the cosine's and the sine's.
static inline double taylor(double square, int odd, int last) {
    double sum = 1;
    for (int term = last + odd; term > 1; term -= 2) {
        sum = 1 + sum * (square * (1.0 / (term * (term - 1))));
    }
    return sum;
}

static inline double series_exp(double x) {
    double doublings = x * M_LOG2E + ROUNDER, rest = x - (doublings - ROUNDER) * M_LN2;
    double sum = taylor(rest * rest, 0, 10) + rest * taylor(rest * rest, 1, 10);
    return as_f64(f64_bits(sum) + (f64_bits(doublings) << (DBL_MANT_DIG - 1)));
}

// The sine of x and so many quarter turns. The first part of pi / 2 has few enough bits to multiply
// exactly.
static inline double series_sin(double x, unsigned quarters) {
    const double HIGH = 0x1.921fb544p0, LOW = 0x1.0b4611a626331p-34;
    double rounded = x * M_2_PI + ROUNDER, turns = rounded - ROUNDER;
    double rest = x - turns * HIGH - turns * LOW;
    uint64_t quarter = f64_bits(rounded) + quarters, is_odd = -(quarter & 1);
    uint64_t sine = f64_bits(rest * taylor(-rest * rest, 1, 12));
    uint64_t cosine = f64_bits(taylor(-rest * rest, 0, 14));
    return as_f64(((cosine & is_odd) | (sine & ~is_odd)) ^ quarter >> 1 << 63);
}

// With the fraction between 0.7 and 1.4, its logarithm is twice the atanh of a small ratio.
static inline double series_log(float x) {
    int32_t doublings = (int32_t)(f32_bits(x) - f32_bits((float)M_SQRT1_2)) >> (FLT_MANT_DIG - 1);
    double fraction = as_f32(f32_bits(x) - ((uint32_t)doublings << (FLT_MANT_DIG - 1)));
    double ratio = (fraction - 1) / (fraction + 1), sum = 0;
    for (int power = 17; power > 0; power -= 2) {
        sum = sum * (ratio * ratio) + 1.0 / power;
    }
    return doublings * M_LN2 + 2 * ratio * sum;
}

#define SUITS_SINE (isless(fabsf(x), 0x1p19F) & isgreater(fabsf((float)y), 0x1p-20F))

SERIES(run_float_exp, series_exp(x), isless(fabsf(x), 87))
SERIES(run_float_sin, series_sin(x, 0), SUITS_SINE)
SERIES(run_float_cos, series_sin(x, 1), SUITS_SINE)
SERIES(run_float_log, series_log(x), isgreater(x, FLT_MIN) & isless(x, FLT_MAX))
SERIES(run_float_rsqrt, 1 / sqrt((double)x), isgreater(x, 0) & isless(x, FLT_MAX))

static AluRun *float_run(const LibraryRow *row) {
    return row->unary == exp                 ? run_float_exp
           : row->unary == sin               ? run_float_sin
           : row->unary == cos               ? run_float_cos
           : row->unary == log               ? run_float_log
           : row->general == reciprocal_root ? run_float_rsqrt
                                             : run_function;
}

static AluOp make_op(const LibraryRow *row, TypeId type) {
    AluOp op = {
        .run = type == TYPE_F32 ? float_run(row) : run_function,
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

#include "warpsim/tests/random_kernels.h"

#include "common/alloc.h"
#include "common/random.h"
#include "common/text.h"

// In a pattern, $E is an expression, $V a variable, $K a constant, $C a condition, $S some
// statements, and $L a statement that may leave a loop.
static const char *const VARIABLES[] = {
    "a", "b", "c", "u", "w", "s", "few[$E & 3]", "m.small", "m.bytes[$E & 1]", "m.large"};
static const char *const CONSTANTS[] = {"0",     "1",          "2",           "3",          "7",
                                        "16",    "33",         "-1",          "-5",         "255",
                                        "65537", "2147483647", "4000000000U", "(1LL << 40)"};
static const char *const LEAVES[] = {"$V", "$V", "$K", "x", "y", "t", "g", "n", "(int)blockIdx.x"};
static const char *const EXPRESSIONS[] = {"($E + $E)",
                                          "($E - $E)",
                                          "($E * $K)",
                                          "($E * $E)",
                                          "($E + $K)",
                                          "($E & $E)",
                                          "($E | $K)",
                                          "($E ^ $E)",
                                          "($E << 3)",
                                          "($E >> 2)",
                                          "($E >> ($E & 7))",
                                          "($E / 8)",
                                          "($E % 4)",
                                          "($E / 7)",
                                          "(($E & 65535) % n + g / n)",
                                          "((g + $K) / 64)",
                                          "((g + 250) % 256U)",
                                          "((t - n) >> 8)",
                                          "($E % ($E | 1))",
                                          "(unsigned)$E",
                                          "(int)$E",
                                          "(long long)$E",
                                          "(unsigned long long)$E",
                                          "(short)$E",
                                          "(unsigned char)$E",
                                          "($C ? $E : $E)",
                                          "min((int)$E, (int)$E)",
                                          "(int)($C)",
                                          "in[$E & 1023]",
                                          "in[(g + 5) % INPUTS]",
                                          "in[y * 16 + x]",
                                          "in[600 - t]",
                                          "own[g]",
                                          "((const signed char *)in)[t + 1]",
                                          "((const long long *)in)[t]",
                                          "((const int2 *)in)[x].y",
                                          "tile[t]",
                                          "fold(m, $E)",
                                          "(int)fminf(f, 9999)",
                                          "((short *)&m.large)[$E & 3]"};
static const char *const CONDITIONS[] = {"$E < $E",    "$E >= $E",
                                         "$E == $E",   "$E != $K",
                                         "t < 20",     "x > 2 && y <= 1",
                                         "g - 70 < n", "($C) || ($C)",
                                         "f > $E",     "(unsigned)(x - 3) < 9",
                                         "t & 1"};
static const char *const STATEMENTS[] = {
    "$V = $E;",
    "$V = $E;",
    "$V += $E;",
    "f = f * 0.75F + $E;",
    "f = sqrtf(f) / (float)$E;",
    "m.real = f;",
    "own[g] += $E;",
    "tile[t] = $E;",
    "bump(&few[$E & 3], $E);",
    "bump(&a, $E);",
    "((unsigned char *)own)[4 * g + 1] = $E;",
    "((short *)tile)[2 * t] = $E;",
    "atomicAdd(&bins[$E & 15], (int)$E);",
    "if ($C) {\n$S}",
    "if ($C) {\n$S} else {\n$S}",
    "if ($C) {\nlate = $E;\n$Sb ^= late;\n}",
    "for (int i = 0, e = $E & 3; i < e; i++) {\n$S$La += i;\n}",
    "for (int i = x; i < 20; i += 7) {\n$Lc += in[i + y];\n$S}"};
static const char *const LEAVERS[] = {"", "if ($C) break;\n", "if ($C) continue;\n"};

// These are right only where all the threads come.
static const char *const TOGETHER[] = {
    "__syncthreads();\nc = tile[(unsigned)$E % size];\n__syncthreads();",
    "__syncthreads();\natomicMax(&tile[0], (int)$E);\n__syncthreads();",
    "__syncthreads();\nc = own[g - t + (unsigned)$E % size];\n__syncthreads();",
    "b = __syncthreads_count($C);",
    "if (size % 32 == 0) a = __shfl_xor_sync(~0U, (int)$E, 5);",
    "if (size % 32 == 0) a = __shfl_down_sync(~0U, a, $E & 3, 8);",
    "u = __ballot_sync(~0U, $C);",
    "__syncwarp();\nc = tile[min(t ^ (int)($E & 31), size - 1)];\n__syncwarp();",
    "__syncwarp(half);\nc = ((volatile int *)tile)[min(t ^ 5, size - 1)];\n__syncwarp(half);",
    "if (size % 32 == 0) a = __shfl_xor_sync(half, (int)$E, 9) + __any_sync(half, $C);",
    "a = __reduce_min_sync(half, (int)$E) + __reduce_add_sync(~0U, (int)$E);",
    "if (t > 37) return;\n__syncthreads();\nc = tile[size - 1 - t];\nb = __syncthreads_and($C);"};
static const char *const MISTAKES[] = {"a = tile[size - 1 - t];\ntile[t] = b;",
                                       "tile[$E & 1] = t;",
                                       "a = tile[t + 1];",
                                       "a = own[g ^ 1];\nown[g] = 1;",
                                       "out[t] = g;",
                                       "a = in[1000 + x];",
                                       "few[t & 7] = 1;",
                                       "if ($C) late = 1;\nif (late) a++;",
                                       "if ($C) __syncthreads();",
                                       "if ($C) return;",
                                       "a = $E / (t - 9);",
                                       "u = u << x;",
                                       "a = in[(g * 40000000 + 1) / 40000000 & 7];",
                                       "if ($C) a = __shfl_down_sync(~0U, a, 1);",
                                       "a = *(const int *)((const char *)in + x);",
                                       "atomicAdd(&bins[0], 1);\na = bins[$E & 15];",
                                       "if (g == 100) own[0] = 2;",
                                       "own[g] = 1;\na = __ldg(&own[g]);",
                                       "{ int none[2];\nnone[0] = 1;\nif (none[t & 1]) a++; }",
                                       "tile[t] = a;\n__syncwarp(half);\na = tile[t ^ ($E & 16)];",
                                       "__syncwarp();\na = tile[t ^ 1];\ntile[t] = b;",
                                       "a = __shfl_xor_sync(half, a, 16);",
                                       "own[g] = 1;\nif (t >= 16) a = own[g - 16];"};

typedef struct {
    Text text;
    Random random;
} Writer;

#define PICK(writer, table) (table)[random_below(&(writer)->random, COUNT_OF(table))]

static void expand(Writer *writer, const char *pattern, int depth);

static void add_statements(Writer *writer, int depth) {
    for (uint64_t left = 1 + random_below(&writer->random, 2); left > 0; left--) {
        expand(writer, depth > 2 ? STATEMENTS[0] : PICK(writer, STATEMENTS), depth);
        text_addf(&writer->text, "\n");
    }
}

static const char *choose(Writer *writer, char letter, int depth) {
    switch (letter) {
    case 'V':
        return depth > 4 ? VARIABLES[0] : PICK(writer, VARIABLES);
    case 'K':
        return PICK(writer, CONSTANTS);
    case 'C':
        return depth > 4 ? "x < 3" : PICK(writer, CONDITIONS);
    case 'L':
        return PICK(writer, LEAVERS);
    default:
        return depth > 1 + (int)random_below(&writer->random, 4) ? PICK(writer, LEAVES)
                                                                 : PICK(writer, EXPRESSIONS);
    }
}

static void expand(Writer *writer, const char *pattern, int depth) {
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            text_add(&writer->text, at, 1);
        } else if (*++at == 'S') {
            add_statements(writer, depth + 1);
        } else {
            expand(writer, choose(writer, *at, depth), depth + 1);
        }
    }
}

char *random_kernels(uint64_t seed, int count) {
    Writer writer = {.random = {random_mix(seed)}};
    text_addf(&writer.text,
              "#pragma clang diagnostic ignored \"-Weverything\"\n#include \"lockstep.h\"\n");
    for (int kernel = 0; kernel < count; kernel++) {
        text_addf(&writer.text, "BEGIN(kernel_%d)\n", kernel);
        for (int part = 0; part < 4; part++) {
            add_statements(&writer, 0);
            bool is_wrong = part == 2 && kernel % 2;
            expand(&writer,
                   is_wrong   ? MISTAKES[(seed * count + kernel) / 2 % COUNT_OF(MISTAKES)]
                   : part % 2 ? PICK(&writer, TOGETHER)
                              : "",
                   1);
            text_addf(&writer.text, "\n");
        }
        text_addf(&writer.text, "END\n");
    }
    text_addf(&writer.text, "int main(int, char **words) {\nconst Kernel kernels[] = {");
    for (int kernel = 0; kernel < count; kernel++) {
        text_addf(&writer.text, "kernel_%d, ", kernel);
    }
    text_addf(&writer.text, "};\nreturn run(kernels, words);\n}\n");
    return text_take(&writer.text);
}

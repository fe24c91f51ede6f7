// cuBLASLt's results, epilogues and statuses.
#pragma once

#include <cublasLt.h>
#include <cuda_bf16.h>

#include "../probe.h"

template <class T> static cublasStatus_t set(cublasLtMatmulDesc_t product, int attribute, T value) {
    return cublasLtMatmulDescSetAttribute(product, (cublasLtMatmulDescAttributes_t)attribute,
                                          &value, sizeof value);
}
template <class T>
static cublasStatus_t set(cublasLtMatrixLayout_t layout, int attribute, T value) {
    return cublasLtMatrixLayoutSetAttribute(layout, (cublasLtMatrixLayoutAttribute_t)attribute,
                                            &value, sizeof value);
}

// Returns the size of the type, and puts the number there or takes it from there.
static int convert(int type, double &number, void *at, bool is_put) {
    auto as = [&](auto sample) {
        auto &stored = *(decltype(sample) *)at;
        is_put ? (void)(stored = (float)number) : (void)(number = (float)stored);
        return (int)sizeof sample;
    };
    return type == CUDA_R_16F    ? as(__half())
           : type == CUDA_R_16BF ? as(__nv_bfloat16())
           : type == CUDA_R_64F  ? as(0.0)
                                 : as(0.0F);
}

struct LtProduct {
    static constexpr int ITEM = 128, ROOM = 2 * ITEM;
    struct Layout {
        int type, rows, columns, ld, order, batch;
    };
    enum { A, B, C, D, BIAS, SPARE, SCALARS, ARRAYS };
    struct Settings {
        Layout layouts[4];
        int compute, scale, transa, transb, epilogue, pointer_mode;
    } s;
    int bias_type = -1, bias_step = 0, spare_ld = 8;
    int wrong_pointers = 0; // Set if the epilogue has no use for it, or the reverse: 1 is the bias.
    double alpha = 1, beta = 1;
    bool is_in_place = false;
    Array<double> memory{ARRAYS * ROOM, 0};
    cublasLtHandle_t handle;

    LtProduct() {
        EXPECT(!cublasLtCreate(&handle));
    }
    ~LtProduct() {
        cublasLtDestroy(handle);
    }
    double *array(int which) const {
        return memory + which * ROOM;
    }

    void reset(int compute = CUBLAS_COMPUTE_32F, int in = CUDA_R_32F, int out = CUDA_R_32F) {
        int scale = compute < 66                     ? CUDA_R_16F
                    : compute == 70 || compute == 71 ? CUDA_R_64F
                                                     : CUDA_R_32F;
        Layout input = {in, 8, 8, 8, 0, 1}, output = {out, 8, 8, 8, 0, 1};
        s = {{input, input, output, output}, compute, scale, 0, 0, CUBLASLT_EPILOGUE_DEFAULT};
    }
    void fill(int which, int type, Random &random, double unit = 1) const {
        double words[ROOM] = {};
        for (int i = 0, at = 0; i < ROOM; i++) {
            double number = random.between(-3, 3) * unit;
            at += convert(type, number, (char *)words + at, true);
        }
        CHECK(cudaMemcpy(array(which), words, sizeof words, cudaMemcpyHostToDevice));
    }
    // Adding 0 takes the sign off a zero.
    void fetch(int which, int type, double *numbers) const {
        double words[ROOM];
        CHECK(cudaMemcpy(words, array(which), sizeof words, cudaMemcpyDeviceToHost));
        for (int i = 0, at = 0; i < ROOM; i++) {
            at += convert(type, numbers[i], (char *)words + at, false);
            numbers[i] += 0;
        }
    }

    // The status of the heuristic, or n if it finds nothing, and then that of the product.
    const char *run() {
        cublasLtMatmulDesc_t product;
        cublasLtMatrixLayout_t m[4];
        cublasLtMatmulPreference_t preference;
        int failures = cublasLtMatmulDescCreate(&product, (cublasComputeType_t)s.compute,
                                                (cudaDataType)s.scale) |
                       cublasLtMatmulPreferenceCreate(&preference);
        for (int i = 0; i < 4 && !failures; i++) {
            const Layout &l = s.layouts[i];
            failures =
                cublasLtMatrixLayoutCreate(&m[i], (cudaDataType)l.type, l.rows, l.columns, l.ld) ||
                set(m[i], CUBLASLT_MATRIX_LAYOUT_ORDER, l.order) ||
                set(m[i], CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, l.batch) ||
                set(m[i], CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, (int64_t)ITEM);
        }
        if (failures || set(product, CUBLASLT_MATMUL_DESC_TRANSA, s.transa) ||
            set(product, CUBLASLT_MATMUL_DESC_TRANSB, s.transb) ||
            set(product, CUBLASLT_MATMUL_DESC_EPILOGUE, s.epilogue) ||
            set(product, CUBLASLT_MATMUL_DESC_POINTER_MODE, s.pointer_mode) ||
            set(product, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, bias_type) ||
            set(product, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, (int64_t)bias_step)) {
            return "--";
        }
        if (!!(s.epilogue & (4 | 256 | 512)) != (wrong_pointers == 1)) {
            set(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, array(BIAS));
        }
        if (!!(s.epilogue & 128) != (wrong_pointers == 2)) {
            set(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, array(SPARE));
            set(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, (int64_t)spare_ld);
        }
        double host[2] = {}, *scalars = s.pointer_mode ? array(SCALARS) : host;
        convert(s.scale, alpha, &host[0], true);
        convert(s.scale, beta, &host[1], true);
        CHECK(cudaMemcpy(array(SCALARS), host, sizeof host, cudaMemcpyHostToDevice));
        cublasLtMatmulHeuristicResult_t best;
        int found = 0;
        int search = cublasLtMatmulAlgoGetHeuristic(handle, product, m[A], m[B], m[C], m[D],
                                                    preference, 1, &best, &found);
        int status = cublasLtMatmul(handle, product, scalars, array(A), m[A], array(B), m[B],
                                    scalars + 1, array(is_in_place ? D : C), m[C], array(D), m[D],
                                    found && !search ? &best.algo : nullptr, nullptr, 0, nullptr);
        CHECK(cudaDeviceSynchronize());
        static char digits[8];
        snprintf(digits, sizeof digits, "%c%x", search || found ? "0123456789abcdef"[search] : 'n',
                 status);
        return digits;
    }
};

// Whole numbers, so every result is exact.
SCENARIO(lt_products) {
    const int TYPES[][3] = {{68, CUDA_R_32F, CUDA_R_32F},   {68, CUDA_R_16F, CUDA_R_16F},
                            {68, CUDA_R_16BF, CUDA_R_16BF}, {68, CUDA_R_16BF, CUDA_R_32F},
                            {64, CUDA_R_16F, CUDA_R_16F},   {70, CUDA_R_64F, CUDA_R_64F},
                            {77, CUDA_R_32F, CUDA_R_32F}};
    LtProduct p;
    for (const int *types : TYPES) {
        Digest digest;
        printf("types %d %d %d:", types[0], types[1], types[2]);
        for (int round = 0; round < rounds(16); round++) {
            Random random(round + 100 * types[1]);
            p.reset(types[0], types[1], types[2]);
            int m = random.between(1, 8), n = random.between(1, 8), k = random.between(1, 8);
            int order = round % 4 == 3, batch = random.between(1, 2);
            p.s.transa = random.between(0, 1);
            p.s.transb = random.between(0, 1);
            p.s.pointer_mode = random.between(0, 1);
            p.s.epilogue = round % 2 ? 1 : random.one_of({2, 4, 6});
            p.is_in_place = random.between(0, 1);
            p.bias_step = round % 4 ? 0 : 16;
            p.alpha = random.between(-1, 2);
            p.beta = random.between(-1, 2);
            // With these, a GPU may leave a single row or column of D as it was.
            p.beta += p.alpha == 0 && p.beta == 1;
            const int shapes[][2] = {{m, k}, {k, n}, {m, n}, {m, n}};
            for (int i = 0; i < 4; i++) {
                LtProduct::Layout &l = p.s.layouts[i];
                int turned = i == p.A ? p.s.transa : i == p.B && p.s.transb;
                l = {l.type, shapes[i][turned], shapes[i][!turned], random.between(8, 12), order,
                     batch};
                l.order = i <= p.B && round % 2 ? random.between(0, 1) : order;
                l.ld = i == p.D && p.is_in_place ? p.s.layouts[p.C].ld : l.ld;
                p.fill(i, l.type, random);
            }
            p.fill(p.BIAS, types[2], random);
            printf(" %s", p.run());
            double result[p.ROOM];
            p.fetch(p.D, types[2], result);
            digest.add(result, sizeof result);
        }
        digest.print("");
    }
}

// A row for each compute type, a group for each type of A and B, and a pair for each of C and D.
SCENARIO(lt_types) {
    const auto TYPES = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F};
    LtProduct p;
    for (int compute : {64, 65, 68, 69, 70, 71, 74, 75, 77}) {
        printf("compute type %d:", compute);
        for (int in : TYPES) {
            printf(" ");
            for (int out : TYPES) {
                p.reset(compute, in, out);
                p.s.transa = CUBLAS_OP_T;
                printf("%s.", p.run());
            }
        }
        printf(" scales");
        for (int scale : TYPES) {
            int type = compute < 66 ? CUDA_R_16F : compute / 2 == 35 ? CUDA_R_64F : CUDA_R_32F;
            p.reset(compute, type, type);
            p.s.scale = scale;
            printf(" %s", p.run());
        }
        puts("");
    }
    for (int in : {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F}) {
        printf("biases for type %d:", in);
        for (int out : {in, (int)CUDA_R_32F}) {
            for (int bias : {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F}) {
                p.reset(in == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, in, out);
                p.s.epilogue = CUBLASLT_EPILOGUE_BIAS;
                p.bias_type = bias;
                printf(" %s", p.run());
            }
        }
        puts("");
    }
}

// Each setting in turn is given other values.
SCENARIO(lt_settings) {
    LtProduct p;
    auto vary = [&](const char *name, int &setting, std::initializer_list<int> values) {
        printf("%s:", name);
        for (int value : values) {
            p.reset();
            setting = value;
            printf(" %s", p.run());
        }
        puts("");
        fflush(stdout);
    };
    for (LtProduct::Layout &l : p.s.layouts) {
        vary("type", l.type, {CUDA_R_16F, 99});
        vary("rows", l.rows, {-1, 0, 4});
        vary("columns", l.columns, {-1, 0, 4});
        vary("ld", l.ld, {-1, 0, 7, 9});
        vary("order", l.order, {-1, 1, 9});
        vary("batch", l.batch, {-1, 0, 2});
    }
    vary("compute type", p.s.compute, {CUDA_R_32F, 99});
    vary("scale type", p.s.scale, {99});
    vary("transa", p.s.transa, {-1, 2, 3});
    vary("transb", p.s.transb, {-1, 2, 3});
    vary("epilogue", p.s.epilogue, {0, 3, 5, 34});
    vary("pointer mode", p.s.pointer_mode, {-1, 9});
    printf("m, n, k or the batch is 0:");
    for (int empty = 0; empty < 4; empty++) {
        p.reset();
        LtProduct::Layout *l = p.s.layouts;
        l[p.A].rows = l[p.C].rows = l[p.D].rows = empty == 0 ? 0 : 8;
        l[p.B].columns = l[p.C].columns = l[p.D].columns = empty == 1 ? 0 : 8;
        l[p.A].columns = l[p.B].rows = empty == 2 ? 0 : 8;
        l[p.A].batch = l[p.B].batch = l[p.C].batch = l[p.D].batch = empty != 3;
        printf(" %s", p.run());
    }
    printf("\nepilogues with each matrix, and then all, by rows:");
    for (int by_rows : {1, 2, 12, 15}) {
        for (int epilogue : {2, 4, 32, 160, 192, 256}) {
            p.reset();
            p.s.epilogue = epilogue;
            for (int i = 0; i < 4; i++) {
                p.s.layouts[i].order = by_rows >> i & 1;
            }
            printf(" %s", p.run());
        }
    }
    printf("\nC has an ld of 0:");
    for (int order : {0, 1}) {
        Random random(order);
        p.reset();
        for (int i = p.A; i <= p.D; i++) {
            p.s.layouts[i].order = order;
            p.fill(i, CUDA_R_32F, random);
        }
        p.s.layouts[p.C].ld = 0;
        printf(" %s", p.run());
        double result[p.ROOM];
        p.fetch(p.D, CUDA_R_32F, result);
        printf(" %g %g %g", result[1], result[8], result[63]);
    }
    p.alpha = 0;
    for (int type : {CUDA_R_32F, CUDA_R_64F}) {
        printf("\nwith alpha 0 and beta 1, type %d copies C to D:", type);
        for (int pointer_mode : {0, 1}) {
            Random random(0);
            p.reset(type == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, type, type);
            p.s.pointer_mode = pointer_mode;
            for (int i = p.A; i <= p.D; i++) {
                p.fill(i, type, random);
            }
            double addend[p.ROOM], before[p.ROOM], after[p.ROOM];
            p.fetch(p.C, type, addend);
            p.fetch(p.D, type, before);
            printf(" %s", p.run());
            p.fetch(p.D, type, after);
            constexpr size_t BYTES = 8 * 8 * sizeof(double);
            printf(!memcmp(after, addend, BYTES)   ? " yes"
                   : !memcmp(after, before, BYTES) ? " D stays"
                                                   : " no");
        }
    }
    p.alpha = 1;
    p.reset();
    p.is_in_place = true;
    p.s.layouts[p.C].ld = 12;
    printf("\nin place, with another ld: %s\n", p.run());
}

// GELU and its gradient are approximated on a GPU, so they are shown to two places.
SCENARIO(lt_epilogues) {
    LtProduct p;
    for (int type : {CUDA_R_32F, CUDA_R_16BF, CUDA_R_64F}) {
        for (int epilogue : {32, 36, 160, 164, 192, 256, 512}) {
            Random random(epilogue);
            p.reset(type == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, type, type);
            p.s.epilogue = epilogue;
            p.s.transb = epilogue == 512;
            p.spare_ld = 16;
            p.alpha = 0.5;
            p.beta = 2;
            for (int i = p.A; i <= p.SPARE; i++) {
                p.fill(i, type, random, 0.25);
            }
            printf("type %d, epilogue %d: %s", type, epilogue, p.run());
            double numbers[p.ROOM];
            for (int which = p.D; which <= p.SPARE; which++) {
                p.fetch(which, type, numbers);
                printf(" |");
                for (int at : {0, 1, 5, 18}) {
                    printf(" %.2f", numbers[at]);
                }
            }
            puts("");
        }
    }
    printf("the gradients of a bias, for each transposition:");
    for (int choice = 0; choice < 8; choice++) {
        p.reset();
        p.s.epilogue = choice / 4 ? 512 : 256;
        p.s.transa = choice % 2;
        p.s.transb = choice / 2 % 2;
        printf(" %s", p.run());
    }
    printf("\nleading dimensions of the auxiliary matrix:");
    for (int ld : {4, 8, 9, 12}) {
        p.reset();
        p.s.epilogue = 160;
        p.spare_ld = ld;
        printf(" %s", p.run());
    }
    p.spare_ld = 8;
    for (p.wrong_pointers = 1; p.wrong_pointers <= 2; p.wrong_pointers++) {
        printf("\nwith pointer %d wrongly set or unset:", p.wrong_pointers);
        for (int epilogue : {1, 2, 4, 32, 36, 160, 164, 192, 256}) {
            p.reset();
            p.s.epilogue = epilogue;
            printf(" %s", p.run());
        }
    }
    puts("");
}

SCENARIO(lt_descriptors) {
    LtProduct p;
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t layout;
    cublasLtMatmulPreference_t preference;
    EXPECT(!cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    EXPECT(!cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 8, 8, 8));
    EXPECT(!cublasLtMatmulPreferenceCreate(&preference));
    // Each attribute's size and first value.
    auto list = [](auto descriptor, auto get, auto first, std::initializer_list<int> attributes) {
        for (int attribute : attributes) {
            size_t bytes = 0;
            long long value = 0;
            int status = get(descriptor, (decltype(first))attribute, nullptr, 0, &bytes);
            status |= get(descriptor, (decltype(first))attribute, &value, bytes, nullptr);
            printf("%d: %d %zu %llx, ", attribute, status, bytes, value);
        }
        puts("");
    };
    list(product, cublasLtMatmulDescGetAttribute, CUBLASLT_MATMUL_DESC_COMPUTE_TYPE,
         {0, 1, 2, 3, 4, 5, 7, 8, 10, 11, 12, 13, 15, 22, 25, 26, 99});
    list(layout, cublasLtMatrixLayoutGetAttribute, CUBLASLT_MATRIX_LAYOUT_TYPE,
         {0, 1, 2, 3, 4, 5, 6, 99});
    list(preference, cublasLtMatmulPreferenceGetAttribute, CUBLASLT_MATMUL_PREF_SEARCH_MODE,
         {0, 1, 3, 5, 6, 7, 8, 9, 99});
    const auto LD = CUBLASLT_MATRIX_LAYOUT_LD;
    long long wide[2] = {8};
    size_t bytes = 0;
    SHOW(set(layout, LD, 8));
    SHOW(set(product, CUBLASLT_MATMUL_DESC_TRANSA, 0LL));
    SHOW(set(product, 99, 0));
    SHOW(cublasLtMatrixLayoutSetAttribute(layout, LD, nullptr, 8));
    SHOW(cublasLtMatrixLayoutSetAttribute(nullptr, LD, wide, 8));
    SHOW(cublasLtMatrixLayoutGetAttribute(layout, LD, wide, 4, &bytes));
    SHOW(cublasLtMatrixLayoutGetAttribute(layout, LD, wide, 16, &bytes));
    SHOW(cublasLtMatrixLayoutGetAttribute(layout, LD, wide, 0, nullptr));
    SHOW(cublasLtMatrixLayoutGetAttribute(layout, LD, nullptr, 8, &bytes));
    cublasLtMatmulHeuristicResult_t best;
    int found = -1;
    auto search = [&](cublasLtMatmulPreference_t wish, int count) {
        return cublasLtMatmulAlgoGetHeuristic(p.handle, product, layout, layout, layout, layout,
                                              wish, count, &best, &found);
    };
    SHOW(search(preference, 0));
    SHOW(search(nullptr, 1));
    SHOW(search(preference, 1));
    SHOW(10 * found + best.state);
    float one = 1, zero = 0;
    double *in = p.array(p.A), *out = p.array(p.D);
    auto multiply = [&](const float *alpha, const float *beta, void *c,
                        cublasLtMatrixLayout_t of_c) {
        return cublasLtMatmul(p.handle, product, alpha, in, layout, in, layout, beta, c, of_c, out,
                              layout, nullptr, nullptr, 0, nullptr);
    };
    SHOW(multiply(&one, &zero, nullptr, layout));
    SHOW(multiply(&one, &zero, nullptr, nullptr));
    SHOW(multiply(&one, &one, out, nullptr));
    SHOW(cudaDeviceSynchronize());
    SHOW(set(product, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS));
    SHOW(search(preference, 1));
    SHOW(multiply(&one, &zero, out, layout));
    SHOW(cublasLtMatmulDescDestroy(nullptr));
    SHOW(cublasLtMatrixLayoutDestroy(nullptr));
    SHOW(cublasLtMatmulPreferenceDestroy(nullptr));
    SHOW(cublasLtMatmulDescDestroy(product));
}

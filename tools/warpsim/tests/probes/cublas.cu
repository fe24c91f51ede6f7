// cuBLAS's results and statuses. The numbers are small and whole, so every result is exact.
#include <cublas_v2.h>

#include "parts/cublas_lt.h"
#include "probe.h"

constexpr int MOST = 4, ITEM = 40, BATCH = 2, ELEMENTS = BATCH * ITEM;

// What any routine may want.
struct Sizes {
    int m, n, k, lda, ldb, ldc, incx, incy, batch, transa, transb, uplo, side, diag;
};

static Sizes draw_sizes(Random &random, int least) {
    Sizes s;
    for (int *size : {&s.m, &s.n, &s.k}) {
        *size = random.between(least, MOST);
    }
    for (int *leading : {&s.lda, &s.ldb, &s.ldc}) {
        *leading = random.between(MOST, MOST + 2);
    }
    s.incx = random.one_of({1, 2, -1, -2});
    s.incy = random.one_of({1, 3, -2});
    s.batch = BATCH;
    s.transa = random.between(0, 2);
    s.transb = random.between(0, 2);
    for (int *choice : {&s.uplo, &s.side, &s.diag}) {
        *choice = random.between(0, 1);
    }
    return s;
}

static cublasHandle_t make_handle() {
    cublasHandle_t handle;
    EXPECT(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
    return handle;
}

template <class T, class Real> struct Call : Sizes {
    static constexpr int PARTS = sizeof(T) / sizeof(Real), REALS = 3 * ELEMENTS * PARTS;
    cublasHandle_t h = make_handle();
    Array<T> arrays{3 * ELEMENTS};
    Array<T *> lists{3 * BATCH};
    Array<int> integers{BATCH * (MOST + 1), 1};
    T *A = arrays, *B = A + ELEMENTS, *C = B + ELEMENTS;
    T **As = lists, **Bs = As + BATCH, **Cs = Bs + BATCH;
    union {
        Real reals[3 * PARTS];
        struct {
            T alpha, beta, result;
        } scalars;
    };
    int index;

    Call() {
        T *items[3 * BATCH];
        for (int i = 0; i < 3 * BATCH; i++) {
            items[i] = A + i * ITEM;
        }
        CHECK(cudaMemcpy(lists, items, sizeof items, cudaMemcpyHostToDevice));
    }
    ~Call() {
        cublasDestroy(h);
    }

    // A's diagonal is of ones and twos, so that dividing by it is exact too.
    void prepare(Random &random, const Sizes &sizes) {
        *(Sizes *)this = sizes;
        Real values[REALS];
        for (int i = 0; i < REALS; i++) {
            bool is_diagonal = i < ELEMENTS * PARTS && i / PARTS % ITEM % (abs(lda) + 1) == 0;
            values[i] = !is_diagonal ? random.between(-3, 3) : i % PARTS ? 0 : random.between(1, 2);
        }
        CHECK(cudaMemcpy(arrays, values, sizeof values, cudaMemcpyHostToDevice));
        for (Real &each : reals) {
            each = random.between(-1, 2);
        }
        int pivots[BATCH * MOST];
        for (int i = 0; i < BATCH * n; i++) {
            pivots[i] = random.between(i % n + 1, n);
        }
        CHECK(cudaMemcpy(integers, pivots, BATCH * n * sizeof(int), cudaMemcpyHostToDevice));
        index = -1;
    }

    // Adding 0 takes the sign off a zero.
    void add_to(Digest &digest) {
        Real values[REALS + PARTS];
        CHECK(cudaMemcpy(values, arrays, REALS * sizeof(Real), cudaMemcpyDeviceToHost));
        memcpy(values + REALS, &scalars.result, sizeof(T));
        for (Real &value : values) {
            value += 0;
        }
        digest.add(values, sizeof values);
        digest.add(&index, sizeof index);
    }

    // Each size or option in turn is -1, 0, 1 and 3, and the status is a hexadecimal digit.
    template <class Routine> void probe(const char *name, Routine routine) {
        Digest digest;
        for (int round = 0; round < rounds(8); round++) {
            Random random(round);
            prepare(random, draw_sizes(random, round % 4 != 3));
            int status = routine();
            digest.add(&status, sizeof status);
            add_to(digest);
        }
        digest.print(name);
        if (sizeof(T) != sizeof(float)) {
            return;
        }
        CHECK(cudaMemcpy(integers, Array<int>(BATCH * MOST, 1), BATCH * MOST * sizeof(int),
                         cudaMemcpyDeviceToDevice));
        char statuses[128] = "", *next = statuses;
        for (size_t field = 0; field < sizeof(Sizes) / sizeof(int); field++, *next++ = ' ') {
            for (int value : {-1, 0, 1, 3}) {
                *(Sizes *)this = {2, 3, 4, 4, 4, 4, 1, 1, 1};
                int &changed = ((int *)(Sizes *)this)[field];
                changed = &changed == &batch && value > BATCH ? BATCH : value;
                *next++ = "0123456789abcdef"[routine()];
            }
        }
        printf("%s statuses: %s\n", name, statuses);
    }

#define ROUTINE(name, ...) probe(#name, [&] { return cublas##name(h, __VA_ARGS__); })
#define TRANSA (cublasOperation_t) transa
#define TRANSB (cublasOperation_t) transb
#define UPLO (cublasFillMode_t) uplo
#define SIDE (cublasSideMode_t) side
#define DIAG (cublasDiagType_t) diag
#define ALPHA &scalars.alpha
#define BETA &scalars.beta
    void probe_all();
};

#define ANY_PRECISION(P, p)                                                                        \
    ROUTINE(I##p##amax, n, B, incx, &index);                                                       \
    ROUTINE(I##p##amin, n, B, incx, &index);                                                       \
    ROUTINE(P##scal, n, ALPHA, B, incx);                                                           \
    ROUTINE(P##axpy, n, ALPHA, B, incx, C, incy);                                                  \
    ROUTINE(P##copy, n, B, incx, C, incy);                                                         \
    ROUTINE(P##swap, n, B, incx, C, incy);                                                         \
    ROUTINE(P##gemv, TRANSA, m, n, ALPHA, A, lda, B, incx, BETA, C, incy);                         \
    ROUTINE(P##gemvBatched, TRANSA, m, n, ALPHA, As, lda, Bs, incx, BETA, Cs, incy, batch);        \
    ROUTINE(P##gemvStridedBatched, TRANSA, m, n, ALPHA, A, lda, ITEM, B, incx, 0, BETA, C, incy,   \
            ITEM, batch);                                                                          \
    ROUTINE(P##trmv, UPLO, TRANSA, DIAG, n, A, lda, B, incx);                                      \
    ROUTINE(P##trsv, UPLO, TRANSA, DIAG, n, A, lda, B, incx);                                      \
    ROUTINE(P##gemm, TRANSA, TRANSB, m, n, k, ALPHA, A, lda, B, ldb, BETA, C, ldc);                \
    ROUTINE(P##gemmBatched, TRANSA, TRANSB, m, n, k, ALPHA, As, lda, Bs, ldb, BETA, Cs, ldc,       \
            batch);                                                                                \
    ROUTINE(P##gemmStridedBatched, TRANSA, TRANSB, m, n, k, ALPHA, A, lda, 0, B, ldb, ITEM, BETA,  \
            C, ldc, ITEM, batch);                                                                  \
    ROUTINE(P##symm, SIDE, UPLO, m, n, ALPHA, A, lda, B, ldb, BETA, C, ldc);                       \
    ROUTINE(P##syrk, UPLO, TRANSA, n, k, ALPHA, A, lda, BETA, C, ldc);                             \
    ROUTINE(P##syr2k, UPLO, TRANSA, n, k, ALPHA, A, lda, B, ldb, BETA, C, ldc);                    \
    ROUTINE(P##trmm, SIDE, UPLO, TRANSA, DIAG, m, n, ALPHA, A, lda, B, ldb, C, ldc);               \
    ROUTINE(P##trsm, SIDE, UPLO, TRANSA, DIAG, m, n, ALPHA, A, lda, B, ldb);                       \
    ROUTINE(P##trsmBatched, SIDE, UPLO, TRANSA, DIAG, m, n, ALPHA, As, lda, Bs, ldb, batch);       \
    ROUTINE(P##geam, TRANSA, TRANSB, m, n, ALPHA, A, lda, BETA, B, ldb, C, ldc);                   \
    ROUTINE(P##dgmm, SIDE, m, n, A, lda, B, incx, C, ldc);                                         \
    ROUTINE(P##getrsBatched, TRANSA, n, k, As, lda, integers, Bs, ldb, &index, batch);             \
    ROUTINE(P##getriBatched, n, As, lda, integers, Cs, ldc, integers + BATCH * MOST, batch)

template <> void Call<float, float>::probe_all() {
    ANY_PRECISION(S, s);
    ROUTINE(Sdot, n, B, incx, C, incy, &scalars.result);
    ROUTINE(Sasum, n, B, incx, &scalars.result);
    ROUTINE(Srot, n, B, incx, C, incy, ALPHA, BETA);
    ROUTINE(Sger, m, n, ALPHA, B, incx, C, incy, A, lda);
    ROUTINE(Ssymv, UPLO, n, ALPHA, A, lda, B, incx, BETA, C, incy);
    ROUTINE(Ssyr, UPLO, n, ALPHA, B, incx, A, lda);
    ROUTINE(Ssyr2, UPLO, n, ALPHA, B, incx, C, incy, A, lda);
}
template <> void Call<cuDoubleComplex, double>::probe_all() {
    ANY_PRECISION(Z, z);
    ROUTINE(Zdotu, n, B, incx, C, incy, &scalars.result);
    ROUTINE(Zdotc, n, B, incx, C, incy, &scalars.result);
    ROUTINE(Dzasum, n, B, incx, &scalars.result.x);
    ROUTINE(Zdscal, n, &scalars.alpha.x, B, incx);
    ROUTINE(Zgeru, m, n, ALPHA, B, incx, C, incy, A, lda);
    ROUTINE(Zgerc, m, n, ALPHA, B, incx, C, incy, A, lda);
}

SCENARIO(floats) {
    Call<float, float>().probe_all();
}
SCENARIO(complex_doubles) {
    Call<cuDoubleComplex, double>().probe_all();
}

// These round, so they are shown to three places.
SCENARIO(factors_and_norms) {
    Call<double, double> c;
    for (int round = 0; round < 4; round++) {
        Random random(round);
        c.prepare(random, draw_sizes(random, 3));
        SHOW(cublasDnrm2(c.h, c.n, c.B, c.incx, &c.scalars.result));
        SHOW(cublasDgetrfBatched(c.h, c.n, c.As, c.lda, round % 2 ? c.integers.at : nullptr,
                                 c.integers + MOST, 1));
        printf("norm %.3f, info %d, pivot %d, diagonal", c.scalars.result, c.integers.get(MOST),
               c.integers.get(0));
        for (int i = 0; i < c.n; i++) {
            printf(" %.3f", c.arrays.get(i * (c.lda + 1)) + 0);
        }
        puts("");
    }
}

// A row for each compute type, a group for each type of A and B, and a digit for each of C.
SCENARIO(mixed_types) {
    const auto TYPES = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F,
                        CUDA_C_32F, CUDA_C_64F,  CUDA_R_8I,  CUDA_R_32I};
    cublasHandle_t h = make_handle();
    Array<double> in(32, 0), out(32, 0);
    const double zeros[2] = {};
    for (int compute : {64, 65, 68, 69, 70, 71, 72, 73, 74, 75, 77}) {
        char statuses[128] = "", *next = statuses;
        for (cudaDataType inputs : TYPES) {
            for (cudaDataType output : TYPES) {
                *next++ = "0123456789abcdef"[cublasGemmEx(
                    h, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 4, zeros, in, inputs, 4, in, inputs, 4,
                    zeros, out, output, 4, (cublasComputeType_t)compute, CUBLAS_GEMM_DEFAULT)];
            }
            *next++ = ' ';
        }
        printf("compute type %d: %s\n", compute, statuses);
    }
    cublasDestroy(h);
}

SCENARIO(handles_and_copies) {
    cublasHandle_t h = make_handle();
    Array<float> x(64, 0), y(64, 0);
    float one = 1, host[64] = {};
    const cublasOperation_t N = CUBLAS_OP_N;
    SHOW(cublasSscal(nullptr, 1, &one, x, 1));
    SHOW(cublasDestroy(nullptr));
    SHOW(cublasSetPointerMode(h, (cublasPointerMode_t)2));
    SHOW(cublasSetAtomicsMode(h, (cublasAtomicsMode_t)2));
    SHOW(cublasSetMathMode(h, (cublasMath_t)7));
    SHOW(cublasSetMathMode(h, (cublasMath_t)16));
    SHOW(cublasSetWorkspace(h, x + 1, 64));
    SHOW(cublasSetVector(-1, 4, host, 1, x, 1));
    SHOW(cublasSetVector(0, 4, host, 1, x, 1));
    SHOW(cublasSetVector(2, 0, host, 1, x, 1));
    SHOW(cublasSetVector(2, 4, host, 0, x, 1));
    SHOW(cublasGetVector(2, 4, x, 1, host, -1));
    SHOW(cublasSetMatrix(-1, 2, 4, host, 4, x, 4));
    SHOW(cublasSetMatrix(4, 2, 4, host, 3, x, 4));
    SHOW(cublasSetMatrix(4, 1, 4, host, 3, x, 4));
    SHOW(cublasSetMatrix(4, -1, 4, host, 4, x, 4));
    SHOW(cublasSetMatrix(4, 1, 4, host, 4, x, 3));
    SHOW(cublasSetMatrix(4, 1, 4, host, 1, x, 1));
    SHOW(cublasGetMatrix(4, 2, 4, x, 4, host, 0));
    SHOW(cublasSgemm(h, N, N, 0, 2, 2, &one, x, 0, x, 2, &one, y, 1));
    SHOW(cublasSgemm(h, N, N, 2, 2, 0, &one, x, 2, x, 0, &one, y, 2));
    SHOW(cublasSgemm(h, N, N, 2, 2, 2, nullptr, x, 2, x, 2, &one, y, 2));
    SHOW(cublasSgeam(h, CUBLAS_OP_T, N, 2, 2, &one, x, 2, &one, y, 2, x, 2));
    SHOW(cublasSgeam(h, N, N, 2, 2, &one, x, 3, &one, y, 2, x, 2));
    SHOW(cublasGemmEx(h, N, N, 2, 2, 2, &one, x, CUDA_R_16F, 2, x, CUDA_R_32F, 2, &one, y,
                      CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(h, N, N, 2, 2, 2, &one, x, CUDA_R_8I, 2, x, CUDA_R_8I, 2, &one, y, CUDA_R_32I,
                      2, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(h, N, N, 2, 2, 2, &one, x, CUDA_R_32F, 2, x, CUDA_R_32F, 2, &one, y,
                      CUDA_R_32F, 2, (cublasComputeType_t)99, CUBLAS_GEMM_DEFAULT));
    SHOW(cudaDeviceSynchronize());
    SHOW(cublasDestroy(h));
}

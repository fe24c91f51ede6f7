// Right and wrong uses of the simulated libraries. Results are compared with plain loops.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <curand_kernel.h>
#include <cusparse.h>

#include "../scenario.h"

#define OK(call) EXPECT((call) == 0)

constexpr float ONE = 1, ZERO = 0;
constexpr cublasOperation_t PLAIN = CUBLAS_OP_N, TURNED = CUBLAS_OP_T;

static int below(int limit) {
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (int)(state >> 16) % limit;
}

// Managed memory that holds small whole numbers, whose sums are exact in any order.
template <class T> struct Numbers {
    T *at;
    explicit Numbers(int count) {
        CHECK(cudaMallocManaged(&at, count * sizeof(T)));
        for (int i = 0; i < count; i++) {
            at[i] = T(below(9) - 4.0f);
        }
    }
    Numbers(const Numbers &) = delete;
    ~Numbers() {
        cudaFree(at);
    }
    operator T *() const {
        return at;
    }
};

struct Blas {
    cublasHandle_t handle;
    Blas() {
        OK(cublasCreate(&handle));
    }
    ~Blas() {
        cublasDestroy(handle);
    }
    operator cublasHandle_t() const {
        return handle;
    }
};

static float element(const float *matrix, int step, cublasOperation_t how, int row, int column) {
    return how == PLAIN ? matrix[column * step + row] : matrix[row * step + column];
}

static void wait() {
    CHECK(cudaDeviceSynchronize());
}

// -- cuBLAS

SCENARIO(random_batches_of_products_equal_plain_loops) {
    constexpr int ROOM = 100, ITEMS = 3;
    Blas blas;
    for (int trial = 0; trial < 20; trial++) {
        int m = 1 + below(7), n = 1 + below(7), k = below(8);
        cublasOperation_t how_a = below(2) ? PLAIN : TURNED, how_b = below(2) ? PLAIN : TURNED;
        int lda = max(how_a == PLAIN ? m : k, 1) + below(3), ldc = m + below(3);
        int ldb = max(how_b == PLAIN ? k : n, 1) + below(3);
        float alpha = below(4) - 1.0f, beta = below(3), expected[ITEMS * ROOM];
        Numbers<float> a(ITEMS * ROOM), b(ROOM), c(ITEMS * ROOM);
        for (int at = 0; at < ITEMS * ROOM; at++) {
            int row = at % ROOM % ldc, column = at % ROOM / ldc;
            bool is_inside = row < m && column < n;
            expected[at] = is_inside ? beta * c[at] : c[at];
            for (int i = 0; is_inside && i < k; i++) {
                expected[at] += alpha * element(a + at / ROOM * ROOM, lda, how_a, row, i) *
                                element(b, ldb, how_b, i, column);
            }
        }
        OK(cublasSgemmStridedBatched(blas, how_a, how_b, m, n, k, &alpha, a, lda, ROOM, b, ldb, 0,
                                     &beta, c, ldc, ROOM, ITEMS));
        wait();
        for (int at = 0; at < ITEMS * ROOM; at++) {
            EXPECT(c[at] == expected[at]);
        }
    }
}

SCENARIO(products_take_other_types_and_lists_of_pointers) {
    Blas blas;
    Numbers<__half> halves(4);
    Numbers<float> c(1);
    Numbers<signed char> bytes(4);
    Numbers<int> whole(1);
    Numbers<double> parts(6);
    float of_halves = 0;
    int of_bytes = 0, one = 1, zero = 0;
    for (int i = 0; i < 4; i++) {
        of_halves += (float)halves[i] * (float)halves[i];
        of_bytes += bytes[i] * bytes[i];
    }
    double length = parts[0] * parts[0] + parts[1] * parts[1];
    cuDoubleComplex *z = (cuDoubleComplex *)parts.at, turn = {0, 1}, nothing = {0, 0};
    cuDoubleComplex *pointers[] = {z, z + 1};
    Array<cuDoubleComplex *> list(2);
    OK(cublasSetVector(2, sizeof *pointers, pointers, 1, list, 1));
    OK(cublasGemmEx(blas, TURNED, PLAIN, 1, 1, 4, &ONE, halves, CUDA_R_16F, 4, halves, CUDA_R_16F,
                    4, &ZERO, c, CUDA_R_32F, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    OK(cublasGemmEx(blas, TURNED, PLAIN, 1, 1, 4, &one, bytes, CUDA_R_8I, 4, bytes, CUDA_R_8I, 4,
                    &zero, whole, CUDA_R_32I, 1, CUDA_R_32I, CUBLAS_GEMM_DEFAULT));
    OK(cublasZgemmBatched(blas, CUBLAS_OP_C, PLAIN, 1, 1, 1, &turn, list, 1, list, 1, &nothing,
                          list + 1, 1, 1));
    wait();
    EXPECT(c[0] == of_halves && whole[0] == of_bytes && z[1].x == 0 && z[1].y == length);
}

SCENARIO(tf32_keeps_ten_bits_of_each_input) {
    Blas blas;
    Array<float> a(1, 1 + 0x1p-10f + 0x1p-13f), b(1, 1), c(1);
    OK(cublasSgemm(blas, PLAIN, PLAIN, 1, 1, 1, &ONE, a, 1, b, 1, &ZERO, c, 1));
    EXPECT(c.get(0) == 1 + 0x1p-10f + 0x1p-13f);
    OK(cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH));
    OK(cublasSgemm(blas, PLAIN, PLAIN, 1, 1, 1, &ONE, a, 1, b, 1, &ZERO, c, 1));
    EXPECT(c.get(0) == 1 + 0x1p-10f);
}

SCENARIO(vectors_have_increments_and_results_go_where_the_mode_says) {
    Blas blas;
    Array<float> x(6, -2, 1), y(3, 10, 10), on_device(1);
    float result, two = 2;
    int index;
    OK(cublasSdot(blas, 3, x, 2, y, -1, &result));
    EXPECT(result == -2 * 30 + 0 * 20 + 2 * 10);
    OK(cublasSasum(blas, 6, x, 1, &result));
    EXPECT(result == 9);
    OK(cublasIsamax(blas, 5, x, 1, &index));
    EXPECT(index == 1);
    OK(cublasIsamin(blas, 6, x, 1, &index));
    EXPECT(index == 3);
    OK(cublasSaxpy(blas, 3, &two, x, 1, y, 1));
    OK(cublasSscal(blas, 2, &two, y, 2));
    EXPECT(y.get(0) == 12 && y.get(1) == 18 && y.get(2) == 60);
    OK(cublasSrot(blas, 1, x, 1, y, 1, &ZERO, &ONE));
    OK(cublasSswap(blas, 1, x + 1, 1, y + 1, 1));
    OK(cublasScopy(blas, 1, x + 5, 1, y + 2, 1));
    EXPECT(x.get(0) == 12 && x.get(1) == 18 && y.get(0) == 2 && y.get(1) == -1 && y.get(2) == 3);
    OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    OK(cublasSnrm2(blas, 3, y, 1, on_device));
    EXPECT(on_device.get(0) == sqrtf(14));
}

// The columns of A are 1 2 and 3 4.
SCENARIO(each_routine_reads_its_own_part_of_a_matrix) {
    constexpr cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
    constexpr cublasSideMode_t LEFT = CUBLAS_SIDE_LEFT, RIGHT = CUBLAS_SIDE_RIGHT;
    Blas blas;
    Array<float> a(4, 1, 1), x(2, 1, 9), c(4, 0);
    auto holds = [&](float first, float second, float third, float fourth) {
        float found[4];
        OK(cublasGetMatrix(2, 2, sizeof(float), c, 2, found, 2));
        return found[0] == first && found[1] == second && found[2] == third && found[3] == fourth;
    };
    OK(cublasSgemv(blas, TURNED, 2, 2, &ONE, a, 2, x, 1, &ZERO, c, 1));
    OK(cublasSsymv(blas, UPPER, 2, &ONE, a, 2, x, 1, &ZERO, c + 2, 1));
    EXPECT(holds(21, 43, 31, 43));
    OK(cublasStrsv(blas, LOWER, PLAIN, CUBLAS_DIAG_UNIT, 2, a, 2, c, 1));
    OK(cublasStrmv(blas, UPPER, PLAIN, CUBLAS_DIAG_NON_UNIT, 2, a, 2, c + 2, 1));
    EXPECT(holds(21, 1, 160, 172));
    OK(cublasSgeam(blas, TURNED, PLAIN, 2, 2, &ONE, a, 2, &ZERO, nullptr, 2, c, 2));
    OK(cublasSger(blas, 2, 2, &ONE, x, 1, a, 1, c, 2));
    OK(cublasSsyr(blas, LOWER, 2, &ONE, x, 1, c, 2));
    EXPECT(holds(3, 23, 4, 124));
    OK(cublasSsyrk(blas, UPPER, PLAIN, 2, 2, &ONE, a, 2, &ZERO, c, 2));
    EXPECT(holds(10, 23, 14, 20));
    OK(cublasSsymm(blas, LEFT, LOWER, 2, 2, &ONE, a, 2, a, 2, &ZERO, c, 2));
    EXPECT(holds(5, 10, 11, 22));
    OK(cublasStrmm(blas, RIGHT, UPPER, PLAIN, CUBLAS_DIAG_NON_UNIT, 2, 2, &ONE, a, 2, c, 2, c, 2));
    EXPECT(holds(5, 10, 59, 118));
    OK(cublasStrsm(blas, RIGHT, UPPER, PLAIN, CUBLAS_DIAG_NON_UNIT, 2, 2, &ONE, a, 2, c, 2));
    OK(cublasSdgmm(blas, RIGHT, 2, 2, c, 2, x, 1, c, 2));
    EXPECT(holds(5, 10, 110, 220));
}

SCENARIO(factors_solve_and_invert) {
    Blas blas;
    Array<double> a(4, 1, 1), b(2, 7, 3), inverse(4);
    double *pointers[] = {a, b, inverse};
    Array<double *> list(3);
    OK(cublasSetVector(3, sizeof *pointers, pointers, 1, list, 1));
    double **factors = list, **sides = list + 1, **inverses = list + 2;
    Array<int> pivots(2), infos(1);
    int info = -1;
    OK(cublasDgetrfBatched(blas, 2, factors, 2, pivots, infos, 1));
    EXPECT(pivots.get(0) == 2 && infos.get(0) == 0);
    OK(cublasDgetrsBatched(blas, PLAIN, 2, 1, factors, 2, pivots, sides, 2, &info, 1));
    EXPECT(info == 0 && b.get(0) == 1 && b.get(1) == 2);
    OK(cublasDgetriBatched(blas, 2, factors, 2, pivots, inverses, 2, infos, 1));
    EXPECT(inverse.get(0) == -2 && inverse.get(1) == 1 && inverse.get(2) == 1.5);
}

SCENARIO(a_captured_call_keeps_its_scalar_and_runs_with_the_graph) {
    Blas blas;
    Stream stream;
    Array<float> x(4, 1);
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    float factor = 3;
    OK(cublasSetStream(blas, stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cublasSscal(blas, 4, &factor, x, 1));
    CHECK(cudaStreamEndCapture(stream, &graph));
    factor = 5;
    CHECK(cudaGraphInstantiate(&runnable, graph, 0));
    CHECK(cudaGraphLaunch(runnable, stream));
    CHECK(cudaGraphLaunch(runnable, stream));
    EXPECT(x.get(3) == 9);
}

SCENARIO(a_status_that_is_handled_is_no_mistake) {
    Blas blas;
    Array<float> a(4, 1), c(4);
    cublasStatus_t status =
        cublasSgemm(blas, PLAIN, PLAIN, 2, 2, -1, &ONE, a, 2, a, 2, &ZERO, c, 2);
    EXPECT(strcmp(cublasGetStatusName(status), "CUBLAS_STATUS_INVALID_VALUE") == 0);
    CHECK(cudaGetLastError());
}

// says: the leading dimension lda is 2, and must be at least 3
SCENARIO(a_leading_dimension_is_too_small) {
    Blas blas;
    Array<float> a(6, 1), b(4, 1), c(6);
    cublasSgemm(blas, PLAIN, PLAIN, 3, 2, 2, &ONE, a, 2, b, 2, &ZERO, c, 3); // <- api-misuse
}

// says: It takes B to have 2 rows and 2 columns, with ldb = 3
SCENARIO(a_leading_dimension_is_too_large) {
    Blas blas;
    Array<float> a(6, 1), b(4, 1), c(6);
    cublasSgemm(blas, PLAIN, PLAIN, 3, 2, 2, &ONE, a, 3, b, 3, &ZERO, c, 3); // <- out-of-bounds
}

// says: It reads C unless beta is 0
SCENARIO(a_product_is_added_to_nothing) {
    Blas blas;
    Array<float> a(4, 1), c(4);
    cublasSgemm(blas, PLAIN, PLAIN, 2, 2, 2, &ONE, a, 2, a, 2, &ONE, c, 2); // <- uninitialised
}

// says: writes C, which overlaps its A
SCENARIO(a_product_overwrites_its_input) {
    Blas blas;
    Array<float> a(4, 1), b(4, 1);
    cublasSgemm(blas, PLAIN, PLAIN, 2, 2, 2, &ONE, a, 2, b, 2, &ZERO, a, 2); // <- race
}

// says: x is in ordinary host memory
SCENARIO(a_vector_is_on_the_host) {
    Blas blas;
    float x[4] = {};
    cublasSscal(blas, 4, &ONE, x, 1); // <- host-access
}

// says: CUBLAS_POINTER_MODE_DEVICE
SCENARIO(a_result_is_on_the_device_in_the_hosts_mode) {
    Blas blas;
    Array<float> x(4, 1), sum(1);
    cublasSasum(blas, 4, x, 1, sum); // <- host-access
}

SCENARIO(a_vector_has_been_freed) {
    Blas blas;
    float *x = Array<float>(4, 1);
    cublasSscal(blas, 4, &ONE, x, 1); // <- use-after-free
}

// says: the handle was destroyed on
SCENARIO(a_handle_has_been_destroyed) {
    cublasHandle_t handle = Blas();
    Array<float> x(4, 1);
    cublasSscal(handle, 4, &ONE, x, 1); // <- api-misuse
}

// says: the handle was created on device 0
SCENARIO(a_handle_belongs_to_another_device) {
    Blas blas;
    CHECK(cudaSetDevice(1));
    Array<float> x(4, 1);
    cublasSscal(blas, 4, &ONE, x, 1); // <- api-misuse
}

__global__ void fill(float *x) {
    x[threadIdx.x] = 2;
}

// says: this cublasSscal races with the launch of fill
SCENARIO(a_handle_is_left_in_another_stream) {
    Blas blas;
    Stream stream(cudaStreamNonBlocking);
    Array<float> x(4);
    fill<<<1, 4, 0, stream>>>(x);
    cublasSscal(blas, 4, &ONE, x, 1); // <- race
    wait();
}

// says: cublasSscal
SCENARIO(the_host_does_not_wait_for_the_library) {
    Blas blas;
    Numbers<float> x(4);
    OK(cublasSscal(blas, 4, &ZERO, x, 1));
    printf("%g\n", x[0]); // <- missing-sync
}

// -- cuBLASLt

// A, B and a result of floats, which is both C and D. The shapes are as they are stored.
struct LtProduct {
    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t how;
    cublasLtMatrixLayout_t layouts[3];
    LtProduct() {
        OK(cublasLtCreate(&handle));
        OK(cublasLtMatmulDescCreate(&how, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    }
    template <class T> void set(cublasLtMatmulDescAttributes_t attribute, T value) {
        OK(cublasLtMatmulDescSetAttribute(how, attribute, &value, sizeof value));
    }
    template <class T> void set(int matrix, cublasLtMatrixLayoutAttribute_t attribute, T value) {
        OK(cublasLtMatrixLayoutSetAttribute(layouts[matrix], attribute, &value, sizeof value));
    }
    void lay_out(int matrix, int rows, int columns, int step) {
        OK(cublasLtMatrixLayoutCreate(&layouts[matrix], CUDA_R_32F, rows, columns, step));
    }
    void lay_out_squares(int side) {
        for (int matrix = 0; matrix < 3; matrix++) {
            lay_out(matrix, side, side, side);
        }
    }
};
#define LT_MATMUL(lt, a, b, beta, c, d, stream)                                                    \
    cublasLtMatmul(lt.handle, lt.how, &ONE, a, lt.layouts[0], b, lt.layouts[1], beta, c,           \
                   lt.layouts[2], d, lt.layouts[2], NULL, NULL, 0, stream)

SCENARIO(products_in_every_order_equal_plain_loops) {
    constexpr int M = 3, N = 4, K = 5, STEP = 6, ROOM = STEP * STEP, ITEMS = 2;
    for (int form = 0; form < 32; form++) {
        bool turns_a = form & 1, turns_b = form & 2;
        bool by_rows[] = {bool(form & 4), bool(form & 8), bool(form & 16)};
        LtProduct lt;
        lt.set(CUBLASLT_MATMUL_DESC_TRANSA, turns_a ? TURNED : PLAIN);
        lt.set(CUBLASLT_MATMUL_DESC_TRANSB, turns_b ? TURNED : PLAIN);
        lt.lay_out(0, turns_a ? K : M, turns_a ? M : K, STEP);
        lt.lay_out(1, turns_b ? N : K, turns_b ? K : N, STEP);
        lt.lay_out(2, M, N, STEP);
        for (int matrix = 0; matrix < 3; matrix++) {
            lt.set(matrix, CUBLASLT_MATRIX_LAYOUT_ORDER,
                   by_rows[matrix] ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL);
            lt.set(matrix, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, ITEMS);
            lt.set(matrix, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, (int64_t)ROOM);
        }
        Numbers<float> a(ITEMS * ROOM), b(ITEMS * ROOM), c(ITEMS * ROOM), d(ITEMS * ROOM);
        OK(LT_MATMUL(lt, a, b, &ONE, c, d, 0));
        wait();
        cublasOperation_t how_a = turns_a != by_rows[0] ? TURNED : PLAIN;
        cublasOperation_t how_b = turns_b != by_rows[1] ? TURNED : PLAIN,
                          how_d = by_rows[2] ? TURNED : PLAIN;
        for (int at = 0; at < ITEMS * M * N; at++) {
            int item = at / (M * N) * ROOM, row = at % M, column = at / M % N;
            float sum = element(c + item, STEP, how_d, row, column);
            for (int i = 0; i < K; i++) {
                sum += element(a + item, STEP, how_a, row, i) *
                       element(b + item, STEP, how_b, i, column);
            }
            EXPECT(element(d + item, STEP, how_d, row, column) == sum);
        }
    }
}

SCENARIO(an_epilogue_adds_a_bias_to_each_row_and_then_activates) {
    LtProduct lt;
    lt.lay_out_squares(2);
    Array<float> ones(4, 1), bias(2, -3, 2), d(4);
    lt.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, (float *)bias);
    lt.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS);
    OK(LT_MATMUL(lt, ones, ones, &ZERO, d, d, 0));
    EXPECT(d.get(0) == 0 && d.get(1) == 1 && d.get(2) == 0 && d.get(3) == 1);
    lt.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_BIAS);
    OK(LT_MATMUL(lt, ones, ones, &ZERO, d, d, 0));
    EXPECT(fabsf(d.get(2) + 0.158808f) < 1e-6f && fabsf(d.get(3) - 0.841192f) < 1e-6f);

    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t result;
    cublasLtEpilogue_t epilogue;
    int found = 0;
    OK(cublasLtMatmulPreferenceCreate(&preference));
    OK(cublasLtMatmulAlgoGetHeuristic(lt.handle, lt.how, lt.layouts[0], lt.layouts[1],
                                      lt.layouts[2], lt.layouts[2], preference, 1, &result,
                                      &found));
    OK(cublasLtMatmulDescGetAttribute(lt.how, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue,
                                      sizeof epilogue, NULL));
    EXPECT(found == 1 && result.state == CUBLAS_STATUS_SUCCESS &&
           epilogue == CUBLASLT_EPILOGUE_GELU_BIAS);
}

// says: a matrix of 2 x 2 times one of 3 x 2 does not give one of 2 x 2
SCENARIO(layouts_do_not_fit_together) {
    LtProduct lt;
    lt.lay_out_squares(2);
    lt.lay_out(1, 3, 2, 3);
    Array<float> ones(6, 1), d(4);
    LT_MATMUL(lt, ones, ones, &ZERO, d, d, 0); // <- api-misuse
}

// says: It takes A to have 2 rows and 2 columns, with ld = 3
SCENARIO(a_layout_is_larger_than_its_array) {
    LtProduct lt;
    lt.lay_out_squares(2);
    lt.lay_out(0, 2, 2, 3);
    Array<float> ones(4, 1), d(4);
    LT_MATMUL(lt, ones, ones, &ZERO, d, d, 0); // <- out-of-bounds
}

// says: the Bdesc was destroyed on
SCENARIO(a_layout_is_used_after_its_end) {
    LtProduct lt;
    lt.lay_out_squares(2);
    OK(cublasLtMatrixLayoutDestroy(lt.layouts[1]));
    Array<float> ones(4, 1), d(4);
    LT_MATMUL(lt, ones, ones, &ZERO, d, d, 0); // <- api-misuse
}

SCENARIO(products_in_two_streams_share_a_result) {
    LtProduct lt;
    lt.lay_out_squares(2);
    Array<float> ones(4, 1), d(4);
    Stream first, second;
    OK(LT_MATMUL(lt, ones, ones, &ZERO, d, d, first));
    OK(LT_MATMUL(lt, ones, ones, &ZERO, d, d, second)); // <- race
}

// -- cuFFT

static bool is_transform(const cufftComplex *found, const float *signal, int rows, int columns) {
    bool is_near = true;
    for (int at = 0, half = columns / 2 + 1; at < rows * half; at++) {
        double real = 0, imaginary = 0;
        for (int i = 0; i < rows * columns; i++) {
            double turns = at / half * (i / columns) / (double)rows +
                           at % half * (i % columns) / (double)columns;
            real += signal[i] * cos(2 * M_PI * turns);
            imaginary -= signal[i] * sin(2 * M_PI * turns);
        }
        is_near &= hypot(found[at].x - real, found[at].y - imaginary) < 1e-4;
    }
    return is_near;
}

SCENARIO(random_real_transforms_equal_their_definition_and_go_back) {
    for (int trial = 0; trial < 12; trial++) {
        int rows = 1 + below(5), columns = 1 + below(9), count = rows * columns;
        Numbers<float> signal(count), spectrum(2 * rows * (columns / 2 + 1)), back(count);
        cufftHandle there, home;
        OK(cufftPlan2d(&there, rows, columns, CUFFT_R2C));
        OK(cufftPlan2d(&home, rows, columns, CUFFT_C2R));
        OK(cufftExecR2C(there, signal, (cufftComplex *)spectrum.at));
        wait();
        EXPECT(is_transform((cufftComplex *)spectrum.at, signal, rows, columns));
        OK(cufftExecC2R(home, (cufftComplex *)spectrum.at, back));
        wait();
        for (int i = 0; i < count; i++) {
            EXPECT(fabs(back[i] - count * signal[i]) < 1e-3);
        }
        OK(cufftDestroy(there));
        OK(cufftDestroy(home));
    }
}

SCENARIO(rows_are_padded_for_a_real_transform_in_place) {
    Numbers<float> both(12);
    float signal[8];
    for (int i = 0; i < 8; i++) {
        signal[i] = both[i / 4 * 6 + i % 4];
    }
    cufftHandle plan;
    OK(cufftPlan1d(&plan, 4, CUFFT_R2C, 2));
    OK(cufftExecR2C(plan, both, (cufftComplex *)both.at));
    wait();
    EXPECT(is_transform((cufftComplex *)both.at, signal, 1, 4));
    EXPECT(is_transform((cufftComplex *)both.at + 3, signal + 4, 1, 4));
}

// Two interleaved signals, 0 1 0 0 and 2 0 0 0, go to two dense spectra.
SCENARIO(a_batch_can_be_interleaved) {
    Numbers<double> in(16), out(16);
    cufftDoubleComplex *from = (cufftDoubleComplex *)in.at, *to = (cufftDoubleComplex *)out.at;
    memset(from, 0, 8 * sizeof *from);
    from[2].x = 1;
    from[1].x = 2;
    int size = 4;
    cufftHandle plan;
    OK(cufftPlanMany(&plan, 1, &size, &size, 2, 1, &size, 1, 4, CUFFT_Z2Z, 2));
    OK(cufftExecZ2Z(plan, from, to, CUFFT_INVERSE));
    wait();
    EXPECT(to[1].y == 1 && to[2].x == -1 && to[3].y == -1 && to[4].x == 2 && to[7].x == 2);
}

// says: n / 2 + 1
SCENARIO(a_spectrum_lacks_its_last_frequency) {
    Array<float> signal(8, 1);
    Array<cufftComplex> spectrum(4);
    cufftHandle plan;
    OK(cufftPlan1d(&plan, 8, CUFFT_R2C, 1));
    cufftExecR2C(plan, signal, spectrum); // <- out-of-bounds
}

// says: the plan is for CUFFT_R2C
SCENARIO(one_plan_is_used_both_ways) {
    Array<float> signal(8), spectrum(10, 1);
    cufftHandle plan;
    OK(cufftPlan1d(&plan, 8, CUFFT_R2C, 1));
    cufftExecC2R(plan, (cufftComplex *)spectrum.at, signal); // <- api-misuse
}

// says: destroys its input
SCENARIO(a_spectrum_is_used_after_the_way_back) {
    Array<float> signal(8), spectrum(10, 1);
    cufftHandle plan;
    OK(cufftPlan1d(&plan, 8, CUFFT_C2R, 1));
    OK(cufftExecC2R(plan, (cufftComplex *)spectrum.at, signal));
    cufftExecC2R(plan, (cufftComplex *)spectrum.at, signal); // <- uninitialised
}

// -- cuRAND

constexpr unsigned long long SEED = 0x123456789ab;

static curandGenerator_t make_generator(curandRngType_t type) {
    curandGenerator_t generator;
    OK(curandCreateGenerator(&generator, type));
    OK(curandSetPseudoRandomGeneratorSeed(generator, SEED));
    return generator;
}

__global__ void draw_in_kernel(unsigned *words) {
    curandStatePhilox4_32_10_t state;
    curand_init(SEED, 77, 5, &state);
    for (int i = 0; i < 5; i++) {
        words[i] = curand(&state);
    }
}

// The numbers are those of cuRAND 10.4, whose host generator and device header ran on a CPU.
SCENARIO(philox_gives_nvidias_words) {
    constexpr int COUNT = 300000;
    Array<unsigned> words(COUNT);
    curandGenerator_t generator = make_generator(CURAND_RNG_PSEUDO_PHILOX4_32_10);
    OK(curandGenerate(generator, words, COUNT));
    EXPECT(words.get(0) == 3001364520 && words.get(COUNT - 1) == 2083531069);
    OK(curandGenerate(generator, words, 7));
    EXPECT(words.get(6) == 1280715495);
    draw_in_kernel<<<1, 1>>>(words);
    EXPECT(words.get(0) == 3467378459 && words.get(4) == 2011270065);
}

constexpr int DRAWS = 4096;

// Each is within five standard errors, or a little more for a distribution with long tails.
template <class T> static bool has_moments(const T *numbers, double mean, double variance) {
    wait();
    double sum = 0, squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        sum += numbers[i];
        squares += (numbers[i] - mean) * (numbers[i] - mean);
    }
    return fabs(sum / DRAWS - mean) < 5 * sqrt(variance / DRAWS) &&
           fabs(squares / DRAWS / variance - 1) < 0.15;
}

__global__ void draw_normals(float *numbers) {
    curandState state;
    curand_init(SEED, threadIdx.x, 0, &state);
    for (int i = threadIdx.x; i < DRAWS; i += blockDim.x) {
        numbers[i] = curand_normal(&state);
    }
}

SCENARIO(distributions_have_their_means_and_variances) {
    Numbers<float> floats(DRAWS);
    Numbers<double> doubles(DRAWS);
    unsigned *counts = (unsigned *)floats.at;
    curandGenerator_t generator = make_generator(CURAND_RNG_PSEUDO_DEFAULT);
    OK(curandGenerateUniform(generator, floats, DRAWS));
    EXPECT(has_moments(floats.at, 0.5, 1.0 / 12));
    OK(curandGenerateNormalDouble(generator, doubles, DRAWS, 3, 2));
    EXPECT(has_moments(doubles.at, 3, 4));
    OK(curandGenerateLogNormal(generator, floats, DRAWS, 0, 0.2f));
    EXPECT(has_moments(floats.at, exp(0.02), exp(0.08) - exp(0.04)));
    for (double lambda = 3; lambda < 1000; lambda *= 10) {
        OK(curandGeneratePoisson(generator, counts, DRAWS, lambda));
        EXPECT(has_moments(counts, lambda, lambda));
    }
    draw_normals<<<1, 128>>>(floats);
    EXPECT(has_moments(floats.at, 0, 1));
}

// says: n counts numbers, not bytes
SCENARIO(a_count_is_in_bytes) {
    Array<float> numbers(8);
    curandGenerator_t generator = make_generator(CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, numbers, 8 * sizeof(float)); // <- out-of-bounds
}

// says: n is 7, which is odd
SCENARIO(normal_numbers_come_in_pairs) {
    Array<float> numbers(7);
    curandGenerator_t generator = make_generator(CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateNormal(generator, numbers, 7, 0, 1); // <- api-misuse
}

__global__ void draw_from(curandState *states, float *numbers) {
    numbers[threadIdx.x] = curand_uniform(&states[threadIdx.x]); // <- uninitialised
}

SCENARIO(a_state_was_never_set_up) {
    Array<curandState> states(4);
    Array<float> numbers(4);
    draw_from<<<1, 4>>>(states, numbers);
    wait();
}

// -- Repeats

SCENARIO(a_repeated_product_follows_every_change) {
    Blas blas;
    Array<float> a(4, 1), b(4, 1), c(4);
    float alpha = 1, beta = 0;
    auto product = [&] {
        for (int i = 0; i < 2; i++) {
            OK(cublasSgemm(blas, PLAIN, PLAIN, 2, 2, 2, &alpha, a, 2, b, 2, &beta, c, 2));
        }
        return c.get(3);
    };
    EXPECT(product() == 2);
    alpha = 3;
    EXPECT(product() == 6);
    CHECK(cudaMemset(c, 0, 4 * sizeof(float)));
    EXPECT(product() == 6);
    CHECK(cudaMemset(a, 0, 2 * sizeof(float)));
    EXPECT(product() == 3);
    beta = 1;
    EXPECT(product() == 9);
}

SCENARIO(a_repeated_product_races_like_any_other) {
    Blas blas;
    Stream streams[2];
    Array<float> a(4, 1), c(4);
    for (Stream &stream : streams) {
        OK(cublasSetStream(blas, stream));
        cublasSgemm(blas, PLAIN, PLAIN, 2, 2, 2, &ONE, a, 2, a, 2, &ZERO, c, 2); // <- race
    }
}

// -- cuSPARSE

constexpr cusparseIndexType_t INTS = CUSPARSE_INDEX_32I;
constexpr cusparseOperation_t AS_IT_IS = CUSPARSE_OPERATION_NON_TRANSPOSE;

// About a third of the elements of `dense`, which is stored by rows. The others become 0.
struct Thinned {
    static constexpr int ROOM = 64;
    Numbers<int> lines{ROOM}, others{ROOM};
    Numbers<float> dense{ROOM}, values{ROOM};
    cusparseSpMatDescr_t matrix;

    Thinned(int rows, int columns, cusparseFormat_t format, int base) {
        bool by_columns = format == CUSPARSE_FORMAT_CSC;
        int count = 0, offsets[ROOM] = {base};
        for (int line = 0; line < (by_columns ? columns : rows); line++) {
            for (int other = 0; other < (by_columns ? rows : columns); other++) {
                float &value = dense[by_columns ? other * columns + line : line * columns + other];
                value = below(3) ? 0 : value;
                lines[count] = line + base, others[count] = other + base, values[count] = value;
                count += value != 0;
            }
            offsets[line + 1] = count + base;
        }
        auto first = (cusparseIndexBase_t)base;
        if (format == CUSPARSE_FORMAT_COO) {
            OK(cusparseCreateCoo(&matrix, rows, columns, count, lines, others, values, INTS, first,
                                 CUDA_R_32F));
            return;
        }
        memcpy(lines, offsets, sizeof offsets);
        OK((by_columns ? cusparseCreateCsc : cusparseCreateCsr)(
            &matrix, rows, columns, count, lines, others, values, INTS, INTS, first, CUDA_R_32F));
    }
};

SCENARIO(random_sparse_products_equal_plain_loops) {
    constexpr int LD = 8;
    cusparseHandle_t handle;
    OK(cusparseCreate(&handle));
    Array<float> buffer(64);
    for (int trial = 0; trial < 30; trial++) {
        int m = 1 + below(7), n = 1 + below(7), k = 1 + below(7);
        bool turns_a = below(2), turns_b = below(2), b_by_rows = below(2), c_by_rows = below(2);
        Thinned a(turns_a ? k : m, turns_a ? m : k, cusparseFormat_t(1 + trial % 3), below(2));
        Numbers<float> b(LD * LD), c(LD * LD);
        float alpha = below(4) - 1.0f, beta = below(3), expected[LD * LD];
        for (int at = 0; at < LD * LD; at++) {
            int row = c_by_rows ? at / LD : at % LD, column = c_by_rows ? at % LD : at / LD;
            bool is_inside = row < m && column < n;
            expected[at] = is_inside ? beta * c[at] : c[at];
            for (int i = 0; is_inside && i < k; i++) {
                expected[at] += alpha * a.dense[turns_a ? i * m + row : row * k + i] *
                                b[turns_b != b_by_rows ? i * LD + column : column * LD + i];
            }
        }
        cusparseConstDnMatDescr_t in;
        cusparseDnMatDescr_t out;
        OK(cusparseCreateConstDnMat(&in, turns_b ? n : k, turns_b ? k : n, LD, b, CUDA_R_32F,
                                    b_by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
        OK(cusparseCreateDnMat(&out, m, n, LD, c, CUDA_R_32F,
                               c_by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
        OK(cusparseSpMM(handle, cusparseOperation_t(turns_a), cusparseOperation_t(turns_b), &alpha,
                        a.matrix, in, &beta, out, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, buffer));
        wait();
        for (int at = 0; at < LD * LD; at++) {
            EXPECT(c[at] == expected[at]);
        }
        OK(cusparseDestroySpMat(a.matrix) || cusparseDestroyDnMat(in) || cusparseDestroyDnMat(out));
    }
    OK(cusparseDestroy(handle));
}

// A diagonal of 1, 2, 3 times the vector 4, 5, 6, if the arguments are right.
struct Diagonal {
    Array<int64_t> offsets, columns;
    Array<float> values{3, 1, 1}, x{3, 4, 1}, y{3}, buffer{64};
    cusparseHandle_t handle;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t in, out;

    Diagonal(int offset_count, int first_column, int x_size = 3)
        : offsets(offset_count, 0, 1), columns(3, first_column, 1) {
        OK(cusparseCreate(&handle));
        OK(cusparseCreateCsr(&matrix, 3, 3, 3, offsets, columns, values, CUSPARSE_INDEX_64I,
                             CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
        OK(cusparseCreateDnVec(&in, x_size, x, CUDA_R_32F));
        OK(cusparseCreateDnVec(&out, 3, y, CUDA_R_32F));
    }
};
#define TIMES(d, beta)                                                                             \
    d.handle, AS_IT_IS, &ONE, d.matrix, d.in, &beta, d.out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT

SCENARIO(a_sparse_matrix_times_a_vector) {
    Diagonal d(4, 0);
    size_t bytes = 0;
    int64_t rows, columns, nonzeros;
    OK(cusparseSpMV_bufferSize(TIMES(d, ZERO), &bytes));
    Array<char> buffer(bytes);
    OK(cusparseSpMV(TIMES(d, ZERO), buffer));
    EXPECT(d.y.get(0) == 4 && d.y.get(2) == 18);
    OK(cusparseDnVecSetValues(d.in, d.values));
    OK(cusparseSpMV(TIMES(d, ONE), buffer));
    OK(cusparseSpMatGetSize(d.matrix, &rows, &columns, &nonzeros));
    EXPECT(d.y.get(2) == 27 && nonzeros == 3);
}

SCENARIO(sparse_offsets_lack_their_last_entry) {
    Diagonal d(3, 0);
    // says: rowOffsets reaches past the end
    cusparseSpMV(TIMES(d, ZERO), d.buffer); // <- out-of-bounds
}

SCENARIO(sparse_columns_count_from_one) {
    Diagonal d(4, 1);
    // says: colInd[2] is 3, and must be from 0 to 2
    cusparseSpMV(TIMES(d, ZERO), d.buffer); // <- out-of-bounds
}

SCENARIO(sparse_product_adds_to_unwritten_memory) {
    Diagonal d(4, 0);
    cusparseSpMV(TIMES(d, ONE), d.buffer); // <- uninitialised
}

SCENARIO(sparse_product_with_a_short_vector) {
    Diagonal d(4, 0, 2);
    // says: vecX is 2 x 1
    cusparseSpMV(TIMES(d, ZERO), d.buffer); // <- api-misuse
}

SCENARIO(sparse_product_without_its_buffer) {
    Diagonal d(4, 0);
    // says: externalBuffer is null
    cusparseSpMV(TIMES(d, ZERO), nullptr); // <- api-misuse
}

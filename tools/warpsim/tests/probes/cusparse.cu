// cuSPARSE's products of small whole numbers, which no order of summing can change, and its
// statuses.
#include <cusparse.h>

#include "probe.h"

constexpr int SIDE = 12, ROOM = SIDE * SIDE;
constexpr cusparseIndexType_t INTS = CUSPARSE_INDEX_32I;
constexpr cusparseIndexBase_t FROM_ZERO = CUSPARSE_INDEX_BASE_ZERO;
constexpr cusparseOperation_t PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;

struct Handle {
    cusparseHandle_t handle;
    Handle() {
        EXPECT(!cusparseCreate(&handle));
    }
    operator cusparseHandle_t() const {
        return handle;
    }
};

template <class T> struct Copied : Array<T> {
    Copied(const T *values, int count) : Array<T>(count) {
        CHECK(cudaMemcpy(this->at, values, count * sizeof(T), cudaMemcpyHostToDevice));
    }
};

// There is room for complex numbers.
template <class T> struct Whole : Array<T> {
    explicit Whole(Random &random) : Array<T>(2 * ROOM) {
        T values[2 * ROOM];
        for (T &value : values) {
            value = (T)random.between(-4, 4);
        }
        CHECK(cudaMemcpy(this->at, values, sizeof values, cudaMemcpyHostToDevice));
    }
    // Adding 0 hides the sign of a zero, which does depend on the order.
    void print(const char *label) const {
        T values[2 * ROOM];
        CHECK(cudaMemcpy(values, this->at, sizeof values, cudaMemcpyDeviceToHost));
        for (T &value : values) {
            value += 0;
        }
        Digest digest;
        digest.add(values, sizeof values);
        digest.print(label);
    }
};

// -- Results

// A line is a row, or in CSC a column.
struct Pattern {
    int count = 0, offsets[SIDE + 1], lines[ROOM] = {}, others[ROOM] = {};

    Pattern(Random &random, int line_count, int length, int base) : offsets{base} {
        for (int line = 0; line < line_count; line++) {
            for (int other = 0; other < length; other++) {
                lines[count] = line + base;
                others[count] = other + base;
                count += random.between(0, 2) == 0;
            }
            offsets[line + 1] = count + base;
        }
    }
};

static cusparseDnMatDescr_t dense(Random &random, int rows, int columns, void *values,
                                  cudaDataType type) {
    cusparseDnMatDescr_t matrix;
    EXPECT(!cusparseCreateDnMat(&matrix, rows, columns, SIDE, values, type,
                                random.one_of({CUSPARSE_ORDER_ROW, CUSPARSE_ORDER_COL})));
    return matrix;
}

template <class T> static void multiply(Handle &handle, int round, cudaDataType type) {
    Random random(round);
    int m = random.between(1, SIDE), n = random.between(1, SIDE), k = random.between(1, SIDE);
    int last_operation = type == CUDA_C_32F || type == CUDA_C_64F ? 2 : 1;
    auto op_a = (cusparseOperation_t)random.between(0, last_operation);
    auto op_b = (cusparseOperation_t)random.between(0, last_operation);
    auto base = (cusparseIndexBase_t)random.between(0, 1);
    int format = random.between(1, 3), rows = op_a ? k : m, columns = op_a ? m : k;
    bool is_csc = format == CUSPARSE_FORMAT_CSC, is_coo = format == CUSPARSE_FORMAT_COO;
    Pattern pattern(random, is_csc ? columns : rows, is_csc ? rows : columns, base);
    Copied<int> lines(is_coo ? pattern.lines : pattern.offsets,
                      is_coo ? ROOM : 1 + (is_csc ? columns : rows));
    Copied<int> others(pattern.others, ROOM);
    Whole<T> values(random), b(random), c(random), y(random);
    cusparseSpMatDescr_t a;
    EXPECT(!(is_coo ? cusparseCreateCoo(&a, rows, columns, pattern.count, lines, others, values,
                                        INTS, base, type)
                    : (is_csc ? cusparseCreateCsc
                              : cusparseCreateCsr)(&a, rows, columns, pattern.count, lines, others,
                                                   values, INTS, INTS, base, type)));
    T alpha[] = {(T)random.between(-1, 2), 1}, beta[] = {(T)random.between(0, 2), -1};
    Array<char> buffer(1 << 20);
    printf("type %d, format %d, operations %d %d", type, format, op_a, op_b);

    cusparseDnVecDescr_t in, out;
    EXPECT(!cusparseCreateDnVec(&in, k, b, type) && !cusparseCreateDnVec(&out, m, y, type));
    size_t bytes;
    cusparseSpMV_bufferSize(handle, op_a, alpha, a, in, beta, out, type, {}, &bytes);
    printf(", statuses %d", cusparseSpMV(handle, op_a, alpha, a, in, beta, out, type, {}, buffer));

    cusparseDnMatDescr_t right = dense(random, op_b ? n : k, op_b ? k : n, b, type);
    cusparseDnMatDescr_t product = dense(random, m, n, c, type);
    cusparseSpMM_bufferSize(handle, op_a, op_b, alpha, a, right, beta, product, type, {}, &bytes);
    printf(" %d\n",
           cusparseSpMM(handle, op_a, op_b, alpha, a, right, beta, product, type, {}, buffer));
    y.print("  SpMV");
    c.print("  SpMM");
}
SCENARIO(products) {
    Handle handle;
    for (int round = 0; round < rounds(32); round += 4) {
        multiply<float>(handle, round, CUDA_R_32F);
        multiply<double>(handle, round + 1, CUDA_R_64F);
        multiply<float>(handle, round + 2, CUDA_C_32F);
        multiply<double>(handle, round + 3, CUDA_C_64F);
    }
}

// -- Statuses

// The identity matrix of side 4, with dense operands that fit it.
struct Identity {
    Handle handle;
    Array<int> counting{5, 0, 1};
    Array<float> ones{32, 1}, results{32, 0};
    Array<char> buffer{1 << 20};
    float one = 1;
    cusparseSpMatDescr_t csr, csc, coo;
    cusparseDnVecDescr_t x, y;
    cusparseDnMatDescr_t b, c;

    Identity() {
        EXPECT(!cusparseCreateCsr(&csr, 4, 4, 4, counting, counting, ones, INTS, INTS, FROM_ZERO,
                                  CUDA_R_32F));
        EXPECT(!cusparseCreateCsc(&csc, 4, 4, 4, counting, counting, ones, INTS, INTS, FROM_ZERO,
                                  CUDA_R_32F));
        EXPECT(!cusparseCreateCoo(&coo, 4, 4, 4, counting, counting, ones, INTS, FROM_ZERO,
                                  CUDA_R_32F));
        x = vector(4, ones), y = vector(4, results);
        b = matrix(4, 4, ones), c = matrix(4, 4, results);
    }
    static cusparseDnVecDescr_t vector(int size, float *values) {
        cusparseDnVecDescr_t made;
        EXPECT(!cusparseCreateDnVec(&made, size, values, CUDA_R_32F));
        return made;
    }
    static cusparseDnMatDescr_t matrix(int rows, int columns, float *values) {
        cusparseDnMatDescr_t made;
        EXPECT(
            !cusparseCreateDnMat(&made, rows, columns, 4, values, CUDA_R_32F, CUSPARSE_ORDER_COL));
        return made;
    }
    int times(cusparseSpMatDescr_t a, cusparseDnVecDescr_t in, int operation = 0, int way = 0) {
        size_t bytes;
        auto op = (cusparseOperation_t)operation;
        auto algorithm = (cusparseSpMVAlg_t)way;
        int status = cusparseSpMV_bufferSize(handle, op, &one, a, in, &one, y, CUDA_R_32F,
                                             algorithm, &bytes);
        return status
                   ? status
                   : cusparseSpMV(handle, op, &one, a, in, &one, y, CUDA_R_32F, algorithm, buffer);
    }
    int times(cusparseSpMatDescr_t a, cusparseDnMatDescr_t in, int operation = 0, int way = 0,
              int b_operation = 0) {
        size_t bytes;
        auto op = (cusparseOperation_t)operation, op_b = (cusparseOperation_t)b_operation;
        auto algorithm = (cusparseSpMMAlg_t)way;
        int status = cusparseSpMM_bufferSize(handle, op, op_b, &one, a, in, &one, c, CUDA_R_32F,
                                             algorithm, &bytes);
        return status ? status
                      : cusparseSpMM(handle, op, op_b, &one, a, in, &one, c, CUDA_R_32F, algorithm,
                                     buffer);
    }
};

SCENARIO(descriptors) {
    Array<int> indices(8, 0);
    Array<float> values(16, 0);
    auto csr = [&](int rows, int columns, int count, void *arrays, int offsets_type = INTS,
                   int index_type = INTS, int base = 0) {
        cusparseSpMatDescr_t made;
        return cusparseCreateCsr(&made, rows, columns, count, arrays, arrays, arrays,
                                 (cusparseIndexType_t)offsets_type, (cusparseIndexType_t)index_type,
                                 (cusparseIndexBase_t)base, CUDA_R_32F);
    };
    SHOW(csr(-1, 2, 0, indices));
    SHOW(csr(2, -1, 0, indices));
    SHOW(csr(2, 2, -1, indices));
    SHOW(csr(0, 0, 0, nullptr));
    SHOW(csr(2, 2, 0, nullptr));
    SHOW(csr(2, 2, 2, nullptr));
    SHOW(csr(2, 2, 5, indices));
    SHOW(csr(2, 2, 2, indices, 9));
    SHOW(csr(2, 2, 2, indices, CUSPARSE_INDEX_64I, INTS));
    SHOW(csr(2, 2, 2, indices, INTS, CUSPARSE_INDEX_64I));
    SHOW(csr(2, 2, 2, indices, INTS, INTS, 2));
    auto matrix = [&](int rows, int columns, int leading, void *at, int order) {
        cusparseDnMatDescr_t made;
        return cusparseCreateDnMat(&made, rows, columns, leading, at, CUDA_R_32F,
                                   (cusparseOrder_t)order);
    };
    SHOW(matrix(3, 2, 2, values, CUSPARSE_ORDER_COL));
    SHOW(matrix(3, 2, 2, values, CUSPARSE_ORDER_ROW));
    SHOW(matrix(2, 3, 2, values, CUSPARSE_ORDER_ROW));
    SHOW(matrix(0, 0, 0, nullptr, CUSPARSE_ORDER_ROW));
    SHOW(matrix(2, 2, 2, nullptr, CUSPARSE_ORDER_ROW));
    SHOW(matrix(2, 2, 2, values, 0));
    cusparseDnVecDescr_t vector;
    SHOW(cusparseCreateDnVec(&vector, -1, values, CUDA_R_32F));
    SHOW(cusparseCreateDnVec(&vector, 0, nullptr, CUDA_R_32F));
    SHOW(cusparseCreateDnVec(&vector, 2, nullptr, CUDA_R_32F));
    SHOW(cusparseCreateDnVec(nullptr, 2, values, CUDA_R_32F));
    SHOW(cusparseDestroyDnVec(nullptr));
}

SCENARIO(operands) {
    Identity i;
    SHOW(i.times(i.csr, i.vector(3, i.ones)));
    SHOW(i.times(i.csr, i.vector(5, i.ones)));
    SHOW(i.times(i.csr, i.matrix(3, 4, i.ones)));
    SHOW(i.times(i.csr, i.matrix(4, 3, i.ones)));
    SHOW(i.times(nullptr, i.x));
    SHOW(i.times(i.csr, i.x, 2));
    SHOW(i.times(i.csr, i.x, 3));
    SHOW(i.times(i.csr, i.b, 2));
    SHOW(i.times(i.csr, i.b, 0, 0, 2));
    SHOW(cusparseCooSetPointers(i.csr, i.counting, i.counting, i.ones));
    SHOW(cusparseSpMV(nullptr, PLAIN, &i.one, i.csr, i.x, &i.one, i.y, CUDA_R_32F, {}, i.buffer));
    SHOW(cusparseSpMV(i.handle, PLAIN, nullptr, i.csr, i.x, &i.one, i.y, CUDA_R_32F, {}, i.buffer));
}

// A digit or letter for each status: a group for each algorithm, plain and transposed.
SCENARIO(algorithms) {
    Identity i;
    for (cusparseSpMatDescr_t a : {i.csr, i.csc, i.coo}) {
        printf("SpMV:");
        for (int way : {0, 1, 2, 3, 4, 20}) {
            printf(" %x", i.times(a, i.x, 0, way));
            printf("%x", i.times(a, i.x, 1, way));
        }
        printf("\nSpMM:");
        for (int way : {0, 1, 2, 3, 4, 5, 6, 12, 20}) {
            printf(" %x", i.times(a, i.b, 0, way));
            printf("%x", i.times(a, i.b, 1, way));
        }
        putchar('\n');
    }
    CHECK(cudaDeviceSynchronize());
}

SCENARIO(without_a_buffer) {
    Identity i;
    auto vector = [&](cusparseSpMatDescr_t a, cusparseOperation_t op) {
        return cusparseSpMV(i.handle, op, &i.one, a, i.x, &i.one, i.y, CUDA_R_32F, {}, nullptr);
    };
    auto matrix = [&](cusparseSpMatDescr_t a) {
        return cusparseSpMM(i.handle, PLAIN, PLAIN, &i.one, a, i.b, &i.one, i.c, CUDA_R_32F, {},
                            nullptr);
    };
    SHOW(vector(i.csr, PLAIN));
    SHOW(vector(i.coo, PLAIN));
    SHOW(vector(i.coo, CUSPARSE_OPERATION_TRANSPOSE));
    SHOW(matrix(i.coo));
    SHOW(cudaDeviceSynchronize());
    // 86 is also how warpsim ends when it has reported a mistake.
    if (matrix(i.csr) || cudaDeviceSynchronize()) {
        exit(86);
    }
}

SCENARIO(which_products_need_a_buffer) {
    Identity i;
    for (cusparseSpMatDescr_t a : {i.csr, i.csc, i.coo}) {
        for (cusparseOperation_t op : {PLAIN, CUSPARSE_OPERATION_TRANSPOSE}) {
            size_t vector = 0, matrix = 0;
            cusparseSpMV_bufferSize(i.handle, op, &i.one, a, i.x, &i.one, i.y, CUDA_R_32F, {},
                                    &vector);
            cusparseSpMM_bufferSize(i.handle, op, PLAIN, &i.one, a, i.b, &i.one, i.c, CUDA_R_32F,
                                    {}, &matrix);
            printf("%d %d\n", vector > 0, matrix > 0);
        }
    }
}

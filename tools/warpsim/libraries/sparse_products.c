// cuSPARSE's products of a sparse matrix with a dense matrix or vector: C = alpha A B + beta C.
#include <inttypes.h>

#include "warpsim/libraries/sparse.h"

// The buffer is only written, so that a missing one is noticed. A GPU's is larger.
enum { BUFFER_FLOATS = 4 };

// Copies, since a graph may run the product after its descriptors have changed.
typedef struct {
    SparseMatrix a, b, c;
    const char *b_name, *c_name;
    cusparseOperation_t a_operation, b_operation;
} Product;

static const struct {
    cudaDataType a, b, c, sum;
} COMBINATIONS[] = {
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
};

// -- Computing

static bool check_entry(Run *run, SparsePart part, int64_t at, int64_t least, int64_t most) {
    double entry = run_values(run, SPARSE_PART_NAMES[part])[at];
    if (entry >= (double)least && entry <= (double)most) {
        return true;
    }
    run->device->sticky_error = cudaErrorIllegalAddress;
    Finding *finding = run_finding(run, FINDING_OUT_OF_BOUNDS);
    if (finding) {
        finding->message =
            describe(&run->device->machine,
                     "this %s's %s[%" PRId64 "] is %.0f, and must be from %" PRId64 " to %" PRId64,
                     run->work->call, SPARSE_PART_NAMES[part], at, entry, least, most);
        finding->advice = "Check the descriptor's sizes and its index base. Offsets rise from the "
                          "base to the base plus nnz.";
    }
    return false;
}

// Each nonzero's row or column, from 0. NULL after a finding. The caller frees it.
static int64_t *find_coordinates(Run *run, const SparseMatrix *a, bool of_columns) {
    SparsePart offsets = of_columns ? SPARSE_COLUMN_OFFSETS : SPARSE_ROW_OFFSETS;
    SparsePart part = a->parts[offsets].element ? offsets
                      : of_columns              ? SPARSE_COLUMNS
                                                : SPARSE_ROWS;
    const double *entries = run_values(run, SPARSE_PART_NAMES[part]);
    int64_t side = of_columns ? a->columns : a->rows, base = a->first_index;
    int64_t *coordinates = alloc_zeroed((size_t)a->nonzeros + 1, sizeof *coordinates);
    bool is_valid = true;
    for (int64_t i = 0; part != offsets && is_valid && i < a->nonzeros; i++) {
        is_valid = check_entry(run, part, i, base, base + side - 1);
        coordinates[i] = is_valid ? (int64_t)entries[i] - base : 0;
    }
    for (int64_t line = 0, i = 0; part == offsets && is_valid && line <= side; line++) {
        is_valid = check_entry(run, part, line, base + (line == side ? a->nonzeros : i),
                               base + (line ? a->nonzeros : 0));
        while (is_valid && i < (int64_t)entries[line] - base) {
            coordinates[i++] = line - 1;
        }
    }
    if (!is_valid) {
        free(coordinates);
        return NULL;
    }
    return coordinates;
}

static int64_t dense_index(const SparseMatrix *matrix, int64_t row, int64_t column) {
    return matrix->is_by_rows ? row * matrix->columns + column : column * matrix->rows + row;
}

static double complex operated(double complex value, cusparseOperation_t operation) {
    return operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? conj(value) : value;
}

static void add_products(Run *run, const int64_t *rows, const int64_t *columns) {
    const Product *product = run->job->details;
    const OpenArray *a = run_array(run, SPARSE_PART_NAMES[SPARSE_VALUES]);
    const OpenArray *b = run_array(run, product->b_name);
    OpenArray *c = run_array(run, product->c_name);
    double complex alpha = blas_get(run_array(run, "alpha"), 0);
    for (int64_t i = 0; alpha != 0 && i < product->a.nonzeros; i++) {
        double complex factor = blas_times(alpha, operated(blas_get(a, i), product->a_operation));
        for (int64_t j = 0; j < product->c.columns; j++) {
            int64_t from = product->b_operation ? dense_index(&product->b, j, columns[i])
                                                : dense_index(&product->b, columns[i], j);
            int64_t to = dense_index(&product->c, rows[i], j);
            blas_put(c, to,
                     blas_get(c, to) +
                         blas_times(factor, operated(blas_get(b, from), product->b_operation)));
        }
    }
}

static void compute_product(Run *run) {
    const Product *product = run->job->details;
    OpenArray *c = run_array(run, product->c_name);
    double complex beta = blas_get(run_array(run, "beta"), 0);
    for (int64_t i = 0; i < job_array_count(c->array); i++) {
        blas_put(c, i, blas_times(beta, blas_get(c, i)));
    }
    bool is_turned = product->a_operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
    int64_t *rows = find_coordinates(run, &product->a, is_turned);
    int64_t *columns = rows ? find_coordinates(run, &product->a, !is_turned) : NULL;
    if (columns) {
        add_products(run, rows, columns);
    }
    free(rows);
    free(columns);
}

// -- Describing

static void check_types(Job *job, const Product *product) {
    for (size_t i = 0; i < COUNT_OF(COMBINATIONS); i++) {
        if (COMBINATIONS[i].a == product->a.parts[SPARSE_VALUES].element->code &&
            COMBINATIONS[i].b == product->b.parts[SPARSE_VALUES].element->code &&
            COMBINATIONS[i].c == product->c.parts[SPARSE_VALUES].element->code &&
            COMBINATIONS[i].sum == job_word(job, "computeType")) {
            return;
        }
    }
    job_refuse(job, "a sparse product with this mixture of types");
}

static void check_shapes(Job *job, const Product *product) {
    const SparseMatrix *a = &product->a, *b = &product->b, *c = &product->c;
    int64_t m = product->a_operation ? a->columns : a->rows;
    int64_t k = product->a_operation ? a->rows : a->columns;
    int64_t b_rows = product->b_operation ? b->columns : b->rows;
    int64_t n = product->b_operation ? b->rows : b->columns;
    if (k != b_rows || m != c->rows || n != c->columns) {
        job_reject(job, NULL,
                   "the sizes do not fit: as they are used, matA is %" PRId64 " x %" PRId64
                   ", %s is %" PRId64 " x %" PRId64 ", and %s is %" PRId64 " x %" PRId64,
                   m, k, product->b_name, b_rows, n, product->c_name, c->rows, c->columns);
    }
}

static void check_operations(Job *job, const Product *product) {
    bool conjugates_a = product->a_operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    bool conjugates_b = product->b_operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    if ((conjugates_a || conjugates_b) && product->a.parts[SPARSE_VALUES].element->parts == 1) {
        job_reject(job, "Use CUSPARSE_OPERATION_TRANSPOSE.", "real numbers cannot be conjugated");
    } else if (conjugates_b && product->b.rows == 1) {
        job_fail(job, CUSPARSE_STATUS_NOT_SUPPORTED, NULL,
                 "a matB of one row cannot be conjugated");
    }
}

static bool is_coo(const SparseMatrix *matrix) {
    return matrix->parts[SPARSE_ROWS].element && matrix->parts[SPARSE_COLUMNS].element;
}

// CSC takes CSR's algorithms, but for the last.
static bool suits_format(uint64_t algorithm, const SparseMatrix *a, bool has_vectors) {
    if (has_vectors) {
        return is_coo(a)
                   ? algorithm == CUSPARSE_SPMV_COO_ALG1 || algorithm == CUSPARSE_SPMV_COO_ALG2
                   : algorithm == CUSPARSE_SPMV_CSR_ALG1 || algorithm == CUSPARSE_SPMV_CSR_ALG2;
    }
    switch (algorithm) {
    case CUSPARSE_SPMM_COO_ALG1:
    case CUSPARSE_SPMM_COO_ALG2:
    case CUSPARSE_SPMM_COO_ALG3:
    case CUSPARSE_SPMM_COO_ALG4:
        return is_coo(a);
    case CUSPARSE_SPMM_CSR_ALG1:
    case CUSPARSE_SPMM_CSR_ALG2:
        return !is_coo(a);
    default:
        return algorithm == CUSPARSE_SPMM_CSR_ALG3 && a->parts[SPARSE_ROW_OFFSETS].element;
    }
}

static void check_algorithm(Job *job, const Product *product) {
    uint64_t algorithm = job_word(job, "alg");
    if (algorithm && !suits_format(algorithm, &product->a, job_has(job, "vecX"))) {
        job_reject(job, NULL, "alg is %d, which is not for the format of matA", (int)algorithm);
    } else if (algorithm == CUSPARSE_SPMM_CSR_ALG3 &&
               (product->a_operation ||
                product->b_operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE)) {
        job_fail(job, CUSPARSE_STATUS_NOT_SUPPORTED, NULL,
                 "CUSPARSE_SPMM_CSR_ALG3 can neither transpose matA nor conjugate matB");
    }
}

// As on an H100 with the default algorithm.
static bool needs_buffer(const Job *job, const Product *product) {
    return !is_coo(&product->a) || (job_has(job, "vecX") && !product->a_operation);
}

// False after failing the call.
static bool describe_product(Job *job, Product *product) {
    bool has_vectors = job_has(job, "vecX");
    const char *b_name = has_vectors ? "vecX" : "matB", *c_name = has_vectors ? "vecY" : "matC";
    library_handle_use(job);
    const SparseMatrix *a = library_descriptor_find(job, "matA");
    const SparseMatrix *b = library_descriptor_find(job, b_name);
    const SparseMatrix *c = library_descriptor_find(job, c_name);
    if (GREATER(job_word(job, "opA"), job_word(job, "opB")) >
        CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE) {
        job_reject(job, NULL, "an operation is not among its choices");
    }
    if (job->error || !a || !b || !c) {
        return false;
    }
    *product = (Product){*a,
                         *b,
                         *c,
                         b_name,
                         c_name,
                         (cusparseOperation_t)job_word(job, "opA"),
                         (cusparseOperation_t)job_word(job, "opB")};
    check_shapes(job, product);
    check_types(job, product);
    check_operations(job, product);
    check_algorithm(job, product);
    return !job->error;
}

static JobArray *add_part(Job *job, const char *name, const SparseMatrix *matrix, SparsePart part,
                          int64_t count) {
    JobArray *array = &job->arrays[job->array_count++];
    *array = (JobArray){
        name, matrix->parts[part].address, matrix->parts[part].element, READS, {count, 1, 1}, {1}};
    return array;
}

static JobArray *add_dense(Job *job, const char *name, const SparseMatrix *matrix) {
    JobArray *array = add_part(job, name, matrix, SPARSE_VALUES,
                               matrix->is_by_rows ? matrix->columns : matrix->rows);
    array->extents[1] = matrix->is_by_rows ? matrix->rows : matrix->columns;
    array->steps[1] = matrix->leading;
    return array;
}

static void add_scalar(Job *job, const char *name) {
    const BlasHandle *handle = library_handle_find(job);
    JobArray *array = job_add_array(job, name, element_coded(job_word(job, "computeType")), READS);
    array->place_advice = "In CUSPARSE_POINTER_MODE_DEVICE, scalars are in device memory.";
    if (handle && handle->pointer_mode == CUSPARSE_POINTER_MODE_HOST) {
        run_place_on_host(job, array,
                          "Pass the address of a host variable, or first call "
                          "cusparseSetPointerMode with CUSPARSE_POINTER_MODE_DEVICE.");
    }
}

static void add_buffer(Job *job) {
    const char *advice = "Allocate as many bytes as the function's _bufferSize form gives.";
    if (job_has(job, "vecX") && !job_word(job, "externalBuffer")) {
        job_reject(job, advice, "externalBuffer is null");
    }
    JobArray *buffer = job_add_array(job, "externalBuffer", element_coded(CUDA_R_32F), WRITES);
    buffer->extents[0] = BUFFER_FLOATS;
    buffer->place_advice = advice;
}

void sparse_prepare(Job *job) {
    Product product;
    if (describe_product(job, &product) && job_has(job, "bufferSize")) {
        size_t bytes = needs_buffer(job, &product) ? BUFFER_FLOATS * sizeof(float) : 0;
        job_answer(job, "bufferSize", &bytes, sizeof bytes);
    }
}

void sparse_multiply(Job *job) {
    Product product;
    if (!describe_product(job, &product) || !product.c.rows || !product.c.columns) {
        return;
    }
    add_scalar(job, "alpha");
    add_scalar(job, "beta");
    const SparseMatrix *a = &product.a;
    for (SparsePart part = 0; part < SPARSE_PART_COUNT; part++) {
        int64_t count = part == SPARSE_ROW_OFFSETS      ? a->rows + 1
                        : part == SPARSE_COLUMN_OFFSETS ? a->columns + 1
                                                        : a->nonzeros;
        if (a->parts[part].element) {
            add_part(job, SPARSE_PART_NAMES[part], a, part, count);
        }
    }
    add_dense(job, product.b_name, &product.b)->factor = "alpha";
    JobArray *c = add_dense(job, product.c_name, &product.c);
    c->use = UPDATES;
    c->factor = "beta";
    if (needs_buffer(job, &product)) {
        add_buffer(job);
    }
    job->layout_advice = "Offsets have one entry more than there are rows, or columns in CSC.";
    job->details = arena_copy(&job->device->machine.words, &product, 1, sizeof product);
    job->compute = compute_product;
}

// cuBLASLt's product: D = activation(alpha A B + beta C + bias). A matrix that is stored by rows is
// loaded as it lies, and counts as the transpose of one that is stored by columns.
#include <inttypes.h>
#include <math.h>

#include "warpsim/libraries/blas.h"
#include "warpsim/libraries/lt.h"

#define LAYOUT_ADVICE                                                                              \
    "A layout describes its matrix before any transposition. Unless its order is "                 \
    "CUBLASLT_ORDER_ROW, it is stored column after column, ld elements apart."

typedef struct {
    uint64_t type;
    const Element *element;
    int64_t rows, columns; // In the product, so after any transposition.
    int64_t height, width; // In memory, where the height runs fastest.
    int64_t step, items, item_step;
    bool is_turned; // Memory holds the transpose of what the product uses.
} Matrix;

typedef struct {
    Matrix a, b, c, d;
    const Element *scale, *bias_element;
    const TypeId *rounding;
    int64_t epilogue, bias, bias_step;
    bool has_scalars_on_host;
} Product;

static Matrix find_matrix(Job *job, const char *name, int64_t operation) {
    const int64_t *layout = lt_attributes(job, name);
    if (!layout) {
        return (Matrix){0};
    }
    int64_t rows = layout[CUBLASLT_MATRIX_LAYOUT_ROWS],
            columns = layout[CUBLASLT_MATRIX_LAYOUT_COLS];
    int64_t order = layout[CUBLASLT_MATRIX_LAYOUT_ORDER];
    bool is_by_rows = order == CUBLASLT_ORDER_ROW, is_plain = operation == CUBLAS_OP_N;
    Matrix matrix = {.type = (uint64_t)layout[CUBLASLT_MATRIX_LAYOUT_TYPE],
                     .element = element_coded((uint64_t)layout[CUBLASLT_MATRIX_LAYOUT_TYPE]),
                     .rows = is_plain ? rows : columns,
                     .columns = is_plain ? columns : rows,
                     .height = is_by_rows ? columns : rows,
                     .width = is_by_rows ? rows : columns,
                     .step = layout[CUBLASLT_MATRIX_LAYOUT_LD],
                     .items = layout[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT],
                     .item_step = layout[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET],
                     .is_turned = is_by_rows == is_plain};
    if (!matrix.element || matrix.element->parts != 1 ||
        TYPES[matrix.element->part].value.class != CLASS_FLOAT) {
        job_refuse(job, "cuBLASLt's products of integers, complex numbers or FP8");
    } else if (!is_by_rows && order != CUBLASLT_ORDER_COL) {
        job_refuse(job, "cuBLASLt's tiled orders");
    } else if (operation < CUBLAS_OP_N || operation > CUBLAS_OP_C) {
        job_reject(job, NULL, "%" PRId64 " is not an operation", operation);
    } else if ((uint64_t)rows > INT32_MAX || (uint64_t)columns > INT32_MAX || matrix.items < 0) {
        job_reject(job, NULL, "%s has a size that is negative or huge", name);
    } else if (matrix.step < matrix.height) {
        job_reject(job, LAYOUT_ADVICE,
                   "the leading dimension of %s is %" PRId64 ", and must be at least %" PRId64,
                   name, matrix.step, matrix.height);
    }
    return matrix;
}

static void check_shapes(Job *job, const Product *product) {
    const Matrix *a = &product->a, *b = &product->b, *c = &product->c, *d = &product->d;
    if (a->columns != b->rows || d->rows != a->rows || d->columns != b->columns) {
        job_reject(job, LAYOUT_ADVICE,
                   "a matrix of %" PRId64 " x %" PRId64 " times one of %" PRId64 " x %" PRId64
                   " does not give one of %" PRId64 " x %" PRId64,
                   a->rows, a->columns, b->rows, b->columns, d->rows, d->columns);
    } else if (c->rows != d->rows || c->columns != d->columns || c->is_turned != d->is_turned ||
               c->element != d->element) {
        job_reject(job, NULL, "C and D differ in their type, shape or order");
    } else if (a->items != d->items || b->items != d->items || c->items != d->items) {
        job_reject(job, "To use one matrix for a whole batch, give it a batch offset of 0.",
                   "the layouts differ in their batch counts");
    }
}

static void check_epilogue(Job *job, const Product *product) {
    int64_t activation = product->epilogue & ~CUBLASLT_EPILOGUE_BIAS;
    if (product->epilogue == CUBLASLT_EPILOGUE_DEFAULT) {
        return;
    }
    if (activation && activation != CUBLASLT_EPILOGUE_RELU &&
        activation != CUBLASLT_EPILOGUE_GELU) {
        job_refuse(job, "cuBLASLt's epilogues other than a bias, ReLU and GELU");
    } else if (product->d.is_turned) {
        job_refuse(job, "an epilogue of a result that is stored by rows");
    } else if (product->bias_element != product->d.element) {
        job_refuse(job, "a bias of another type than the result's");
    }
}

// False after failing the call.
static bool find_product(Job *job, Product *product) {
    const int64_t *wanted = library_handle_use(job) ? lt_attributes(job, "computeDesc") : NULL;
    if (!wanted) {
        return false;
    }
    product->a = find_matrix(job, "Adesc", wanted[CUBLASLT_MATMUL_DESC_TRANSA]);
    product->b = find_matrix(job, "Bdesc", wanted[CUBLASLT_MATMUL_DESC_TRANSB]);
    product->c = find_matrix(job, "Cdesc", CUBLAS_OP_N);
    product->d = find_matrix(job, "Ddesc", CUBLAS_OP_N);
    if (job->error) {
        return false;
    }
    check_shapes(job, product);
    uint64_t types[] = {product->a.type, product->b.type, product->d.type};
    product->scale = blas_mixed_scale(job, (uint64_t)wanted[CUBLASLT_MATMUL_DESC_COMPUTE_TYPE],
                                      types, &product->rounding);
    if (product->scale && product->scale->code != wanted[CUBLASLT_MATMUL_DESC_SCALE_TYPE]) {
        job_fail(job, CUBLAS_STATUS_NOT_SUPPORTED, NULL,
                 "with this compute type, the scale type must be that of a %s",
                 product->scale->spelling);
    }
    int64_t bias_type = wanted[CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE];
    product->bias_element =
        bias_type == LT_BIAS_LIKE_OUTPUT ? product->d.element : element_coded((uint64_t)bias_type);
    product->bias = wanted[CUBLASLT_MATMUL_DESC_BIAS_POINTER];
    product->bias_step = wanted[CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE];
    product->epilogue = wanted[CUBLASLT_MATMUL_DESC_EPILOGUE];
    check_epilogue(job, product);
    int64_t mode = wanted[CUBLASLT_MATMUL_DESC_POINTER_MODE];
    product->has_scalars_on_host = mode == CUBLASLT_POINTER_MODE_HOST;
    if (!product->has_scalars_on_host && mode != CUBLASLT_POINTER_MODE_DEVICE) {
        job_refuse(job, "cuBLASLt's vectors of scales");
    }
    return !job->error;
}

// The library's GELU is the approximation with tanh.
static double activate(int64_t epilogue, double x) {
    if (epilogue & CUBLASLT_EPILOGUE_GELU) {
        return x / 2 * (1 + tanh(sqrt(M_2_PI) * (x + 0.044715 * x * x * x)));
    }
    return epilogue & CUBLASLT_EPILOGUE_RELU && x < 0 ? 0 : x;
}

// For a result that is stored by rows, the transpose of A B is the product of the transposes of B
// and A.
static void compute_product(Run *run) {
    const Product *product = run->job->details;
    const Matrix *d = &product->d;
    const Matrix *left = d->is_turned ? &product->b : &product->a;
    const Matrix *right = d->is_turned ? &product->a : &product->b;
    blas_round_inputs(run, product->rounding);
    double *result = run_values(run, "D");
    memcpy(result, run_values(run, "C"), (size_t)(d->height * d->width) * sizeof *result);
    int sizes[] = {(int)d->height, (int)d->width, (int)product->a.columns};
    BLAS("D", "gemm", left->is_turned != d->is_turned ? "T" : "N",
         right->is_turned != d->is_turned ? "T" : "N", &sizes[0], &sizes[1], &sizes[2],
         SCALAR("alpha"), DENSE_MATRIX(d->is_turned ? "B" : "A"),
         DENSE_MATRIX(d->is_turned ? "A" : "B"), SCALAR("beta"), DENSE_MATRIX("D"));
    const double *bias = run_values(run, "bias");
    for (int64_t i = 0; product->epilogue != CUBLASLT_EPILOGUE_DEFAULT && i < d->height * d->width;
         i++) {
        result[i] = activate(product->epilogue, result[i] + (bias ? bias[i % d->height] : 0));
    }
}

static void add_scalar(Job *job, const Product *product, const char *name) {
    JobArray *array = job_add_array(job, name, product->scale, READS);
    array->place_advice = "In CUBLASLT_POINTER_MODE_DEVICE, scalars are in device memory.";
    if (product->has_scalars_on_host) {
        run_place_on_host(job, array,
                          "Pass the address of a host variable, or set "
                          "CUBLASLT_MATMUL_DESC_POINTER_MODE.");
    }
}

static JobArray *add_matrix(Job *job, const char *name, const Matrix *matrix, ArrayUse use) {
    JobArray *array = job_add_array(job, name, matrix->element, use);
    array->extents[0] = matrix->height;
    array->extents[1] = matrix->width;
    array->steps[1] = matrix->step;
    array->step_name = "ld";
    array->item_step = matrix->item_step;
    return array;
}

// There is one algorithm, and it needs no workspace.
void lt_matmul(Job *job) {
    Product *product = arena_take(&job->device->machine.words, 1, sizeof *product);
    if (!find_product(job, product)) {
        return;
    }
    job->compute = compute_product;
    job->details = product;
    job->stream = job_word(job, "stream");
    job->items = product->d.rows && product->d.columns ? product->d.items : 0;
    job->layout_advice = LAYOUT_ADVICE;
    add_scalar(job, product, "alpha");
    add_scalar(job, product, "beta");
    add_matrix(job, "A", &product->a, READS)->factor = "alpha";
    add_matrix(job, "B", &product->b, READS)->factor = "alpha";
    JobArray *addend = add_matrix(job, "C", &product->c, READS);
    addend->factor = "beta";
    addend->may_be_output =
        product->c.step == product->d.step && product->c.item_step == product->d.item_step;
    add_matrix(job, "D", &product->d, WRITES);
    if (product->epilogue & CUBLASLT_EPILOGUE_BIAS) {
        job->arrays[job->array_count++] = (JobArray){"bias",
                                                     (uint64_t)product->bias,
                                                     product->bias_element,
                                                     READS,
                                                     {product->d.rows, 1, 1},
                                                     {1},
                                                     .item_step = product->bias_step};
    }
}

void lt_heuristic(Job *job) {
    Product product;
    if (!find_product(job, &product) || !lt_attributes(job, "preference")) {
        return;
    }
    if (job_number(job, "requested") < 1) {
        job_reject(job, NULL, "it asks for no algorithm");
    }
    job_answer(job, "results", &(cublasLtMatmulHeuristicResult_t){.wavesCount = 1},
               sizeof(cublasLtMatmulHeuristicResult_t));
    job_answer(job, "returned", &(int){1}, sizeof(int));
}

// cuBLASLt's product: D = activation(alpha A B + beta C + bias). A matrix that is stored by rows is
// loaded as it lies, and counts as the transpose of one that is stored by columns.
//
// The epilogues for training also keep GELU's input in an auxiliary matrix, multiply by GELU's
// slope at that matrix, or sum A or B along k to give the gradient of a bias.
#include <inttypes.h>
#include <math.h>

#include "warpsim/libraries/blas.h"
#include "warpsim/libraries/lt.h"

#define LAYOUT_ADVICE                                                                              \
    "A layout describes its matrix before any transposition. Unless its order is "                 \
    "CUBLASLT_ORDER_ROW, it is stored column after column, ld elements apart."

// An epilogue is a set of these bits.
enum {
    RELU = CUBLASLT_EPILOGUE_RELU,
    BIAS = CUBLASLT_EPILOGUE_BIAS,
    GELU = CUBLASLT_EPILOGUE_GELU,
    AUXILIARY = CUBLASLT_EPILOGUE_GELU_AUX - GELU,
    SLOPE = CUBLASLT_EPILOGUE_DGELU - AUXILIARY,
    SUMS_A = CUBLASLT_EPILOGUE_BGRADA,
    SUMS_B = CUBLASLT_EPILOGUE_BGRADB,
    HAS_VECTOR = BIAS | SUMS_A | SUMS_B
};

enum { LAST_DATA_TYPE = 33 };

typedef struct {
    uint64_t type;
    const Element *element;
    int64_t rows, columns; // In the product, so after any transposition.
    int64_t height, width; // In memory, where the height runs fastest.
    int64_t order, step, items, item_step;
    bool is_turned; // Memory holds the transpose of what the product uses.
} Matrix;

typedef struct {
    Matrix a, b, c, d, auxiliary;
    const Element *scale;
    const TypeId *rounding;
    int64_t epilogue, bias, bias_step, auxiliary_start;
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
                     .order = order,
                     .step = layout[CUBLASLT_MATRIX_LAYOUT_LD],
                     .items = layout[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT],
                     .item_step = layout[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET],
                     .is_turned = is_by_rows == is_plain};
    bool is_real = matrix.element && matrix.element->parts == 1 &&
                   TYPES[matrix.element->part].value.class == CLASS_FLOAT;
    bool repeats = !matrix.step && text_equal(name, "Cdesc"); // One column serves for all.
    if (!is_real && matrix.type <= LAST_DATA_TYPE) {
        job_refuse(job, "cuBLASLt's products of integers, complex numbers or FP8");
    } else if (order >= CUBLASLT_ORDER_COL32 && order <= CUBLASLT_ORDER_COL32_2R_4R4) {
        job_refuse(job, "cuBLASLt's tiled orders");
    } else if (operation < CUBLAS_OP_N || operation > CUBLAS_OP_C) {
        job_reject(job, NULL, "%" PRId64 " is not an operation", operation);
    } else if ((uint64_t)rows > INT32_MAX || (uint64_t)columns > INT32_MAX || matrix.items < 0) {
        job_reject(job, NULL, "%s has a size that is negative or huge", name);
    } else if (matrix.step < matrix.height && !repeats) {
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
    } else if (c->rows != d->rows || c->columns != d->columns || c->order != d->order ||
               c->type != d->type) {
        job_reject(job, NULL, "C and D differ in their type, shape or order");
    } else if (a->items != d->items || b->items != d->items || c->items != d->items) {
        job_reject(job, "To use one matrix for a whole batch, give it a batch offset of 0.",
                   "the layouts differ in their batch counts");
    } else if ((uint64_t)(a->order | b->order | d->order) > CUBLASLT_ORDER_ROW) {
        job_fail(job, CUBLAS_STATUS_NOT_SUPPORTED, NULL, "a layout's order is no CUBLASLT_ORDER");
    }
}

static void find_scale(Job *job, Product *product, const int64_t *wanted) {
    int64_t compute_type = wanted[CUBLASLT_MATMUL_DESC_COMPUTE_TYPE];
    if (compute_type < CUBLAS_COMPUTE_16F) {
        job_fail(job, CUBLAS_STATUS_NOT_SUPPORTED,
                 "It takes a CUBLAS_COMPUTE constant, not a data type.",
                 "%" PRId64 " is not a compute type", compute_type);
    }
    uint64_t types[] = {product->a.type, product->a.type, product->d.type};
    product->scale = blas_mixed_scale(job, (uint64_t)compute_type, types, &product->rounding);
    if (product->a.type != product->b.type) {
        job_reject(job, NULL, "A and B differ in their type");
    } else if (product->scale && product->scale->code != wanted[CUBLASLT_MATMUL_DESC_SCALE_TYPE]) {
        job_reject(job, NULL, "with this compute type, the scale type must be that of a %s",
                   product->scale->spelling);
    }
}

static void check_epilogue_kind(Job *job, const Product *product) {
    switch (product->epilogue) {
    case 0:
    case RELU:
    case BIAS:
    case RELU | BIAS:
    case GELU:
    case GELU | BIAS:
    case GELU | AUXILIARY:
    case GELU | AUXILIARY | BIAS:
    case SLOPE | AUXILIARY:
    case SUMS_A:
    case SUMS_B:
        break;
    case CUBLASLT_EPILOGUE_RELU_AUX:
    case CUBLASLT_EPILOGUE_RELU_AUX_BIAS:
    case CUBLASLT_EPILOGUE_DRELU:
    case CUBLASLT_EPILOGUE_DRELU_BGRAD:
    case CUBLASLT_EPILOGUE_DGELU_BGRAD:
        job_refuse(job, "cuBLASLt's epilogues with ReLU's mask, or with two gradients");
        break;
    default:
        job_reject(job, NULL, "%" PRId64 " is not an epilogue", product->epilogue);
    }
    if (product->d.is_turned && product->epilogue & (HAS_VECTOR | AUXILIARY)) {
        job_fail(job, CUBLAS_STATUS_NOT_SUPPORTED,
                 "Work out the transpose, which is stored by columns, as B times A.",
                 "with this epilogue, the result cannot be stored by rows");
    } else if ((product->epilogue == SUMS_A && product->a.is_turned) ||
               (product->epilogue == SUMS_B && !product->b.is_turned)) {
        job_fail(job, CUBLAS_STATUS_NOT_SUPPORTED, NULL,
                 "by columns, BGRADA needs A plain, and BGRADB needs B transposed");
    }
}

static void find_epilogue(Job *job, Product *product, const int64_t *wanted) {
    product->epilogue = wanted[CUBLASLT_MATMUL_DESC_EPILOGUE] & ~CUBLASLT_EPILOGUE_DEFAULT;
    product->bias = wanted[CUBLASLT_MATMUL_DESC_BIAS_POINTER];
    product->bias_step = wanted[CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE];
    product->auxiliary_start = wanted[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER];
    product->auxiliary = product->d;
    product->auxiliary.step = wanted[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD];
    product->auxiliary.item_step = wanted[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE];
    check_epilogue_kind(job, product);
    int64_t bias_type = wanted[CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE];
    int64_t auxiliary_type = wanted[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE];
    if (product->epilogue & HAS_VECTOR && bias_type != LT_LIKE_OUTPUT &&
        (uint64_t)bias_type != product->d.type) {
        job_reject(job, NULL, "the bias has another type than the result");
    }
    if (!(product->epilogue & AUXILIARY)) {
        return;
    }
    if (auxiliary_type != LT_LIKE_OUTPUT && (uint64_t)auxiliary_type != product->d.type) {
        job_refuse(job, "an auxiliary matrix of another type than the result's");
    } else if (product->auxiliary_start && product->auxiliary.step < product->d.height) {
        job_reject(job, NULL, "EPILOGUE_AUX_LD is %" PRId64 ", and must be at least %" PRId64,
                   product->auxiliary.step, product->d.height);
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
    product->c = find_matrix(job, job_word(job, "Cdesc") ? "Cdesc" : "Ddesc", CUBLAS_OP_N);
    product->d = find_matrix(job, "Ddesc", CUBLAS_OP_N);
    if (job->error) {
        return false;
    }
    find_scale(job, product, wanted);
    check_shapes(job, product);
    find_epilogue(job, product, wanted);
    int64_t mode = wanted[CUBLASLT_MATMUL_DESC_POINTER_MODE];
    product->has_scalars_on_host = mode == CUBLASLT_POINTER_MODE_HOST;
    if ((uint64_t)mode > CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST) {
        job_reject(job, NULL, "%" PRId64 " is not a pointer mode", mode);
    } else if (wanted[CUBLASLT_MATMUL_DESC_TRANSC] != CUBLAS_OP_N) {
        job_refuse(job, "a transposed C in cuBLASLt");
    } else if (!product->has_scalars_on_host && mode != CUBLASLT_POINTER_MODE_DEVICE) {
        job_refuse(job, "cuBLASLt's vectors of scales");
    }
    return !job->error;
}

// The library's GELU is the approximation with tanh: x times a step that is smooth.
#define CUBIC 0.044715

static double smooth_step(double x) {
    return (1 + tanh(sqrt(M_2_PI) * (x + CUBIC * x * x * x))) / 2;
}

static double gelu_slope(double x) {
    double step = smooth_step(x);
    return step + 2 * x * step * (1 - step) * sqrt(M_2_PI) * (1 + 3 * CUBIC * x * x);
}

static void apply_epilogue(Run *run, const Product *product) {
    int64_t epilogue = product->epilogue, height = product->d.height;
    double *result = run_values(run, "D"), *auxiliary = run_values(run, "the auxiliary matrix");
    const double *bias = run_values(run, "bias");
    for (int64_t i = 0; i < height * product->d.width; i++) {
        double x = epilogue & BIAS ? result[i] + bias[i % height] : result[i];
        if (epilogue & GELU && epilogue & AUXILIARY) {
            auxiliary[i] = x;
        }
        result[i] = epilogue & GELU            ? x * smooth_step(x)
                    : epilogue & SLOPE         ? x * gelu_slope(auxiliary[i])
                    : epilogue & RELU && x < 0 ? 0
                                               : x;
    }
}

// In memory, k runs along the width of either matrix.
static void sum_for_bias(Run *run, const char *name, const Matrix *matrix) {
    const double *terms = run_values(run, name);
    double *sums = run_values(run, "bias");
    memset(sums, 0, (size_t)matrix->height * sizeof *sums);
    for (int64_t i = 0; i < matrix->height * matrix->width; i++) {
        sums[i % matrix->height] += terms[i];
    }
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
    if (product->epilogue == SUMS_A) {
        sum_for_bias(run, "A", &product->a);
    } else if (product->epilogue == SUMS_B) {
        sum_for_bias(run, "B", &product->b);
    } else if (product->epilogue) {
        apply_epilogue(run, product);
    }
}

static const JobArray *add_scalar(Job *job, const Product *product, const char *name) {
    JobArray *array = job_add_array(job, name, product->scale, READS);
    array->place_advice = "In CUBLASLT_POINTER_MODE_DEVICE, scalars are in device memory.";
    if (product->has_scalars_on_host) {
        run_place_on_host(job, array,
                          "Pass the address of a host variable, or set "
                          "CUBLASLT_MATMUL_DESC_POINTER_MODE.");
    }
    return array;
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

// The library refuses a pointer that the epilogue has no use for, as well as one that is missing.
static void add_epilogue_arrays(Job *job, const Product *product) {
    int64_t epilogue = product->epilogue;
    const Matrix *d = &product->d, *auxiliary = &product->auxiliary;
    if (!(epilogue & HAS_VECTOR) != !product->bias) {
        job_reject(job, product->bias ? "Set it to null again when the epilogue changes." : NULL,
                   "BIAS_POINTER is %s",
                   product->bias ? "set, and the epilogue has no bias" : "null");
    } else if (epilogue & (RELU | GELU | SLOPE) &&
               !(epilogue & AUXILIARY) != !product->auxiliary_start) {
        job_fail(job, epilogue & SLOPE ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_SUPPORTED,
                 NULL, "EPILOGUE_AUX_POINTER is %s",
                 product->auxiliary_start ? "set, and the epilogue has no use for it" : "null");
    }
    if (epilogue & HAS_VECTOR) {
        job->arrays[job->array_count++] =
            (JobArray){"bias",
                       (uint64_t)product->bias,
                       d->element,
                       epilogue & BIAS ? READS : WRITES,
                       {epilogue == SUMS_B ? d->columns : d->rows, 1, 1},
                       {1},
                       .item_step = product->bias_step};
    }
    if (epilogue & AUXILIARY) {
        job->arrays[job->array_count++] = (JobArray){"the auxiliary matrix",
                                                     (uint64_t)product->auxiliary_start,
                                                     d->element,
                                                     epilogue & SLOPE ? READS : WRITES,
                                                     {d->height, d->width, 1},
                                                     {1, auxiliary->step},
                                                     .item_step = auxiliary->item_step,
                                                     .step_name = "EPILOGUE_AUX_LD"};
    }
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
    if (!job->items && job_word(job, "algo")) {
        job_fail(job, CUBLAS_STATUS_EXECUTION_FAILED, "Leave the call out.", "the result is empty");
    }
    const JobArray *beta = add_scalar(job, product, "beta");
    add_matrix(job, "A", &product->a, READS)->factor = product->epilogue == SUMS_A ? NULL : "alpha";
    add_matrix(job, "B", &product->b, READS)->factor = product->epilogue == SUMS_B ? NULL : "alpha";
    JobArray *addend = add_matrix(job, "C", &product->c, READS);
    addend->factor = "beta";
    addend->may_be_output =
        product->c.step == product->d.step && product->c.item_step == product->d.item_step;
    add_matrix(job, "D", &product->d, WRITES);
    if (addend->address == job_word(job, "D") && product->c.step != product->d.step &&
        beta->constant[0] != 0) {
        job_reject(job, NULL, "C is D, but their leading dimensions differ");
    }
    add_epilogue_arrays(job, product);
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

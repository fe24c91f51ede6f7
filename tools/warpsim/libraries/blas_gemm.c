// cuBLAS's general matrix product: plain, batched and in mixed precision.
#include "warpsim/libraries/blas.h"

// What a compute type sums in, and what it may first round float inputs to.
typedef struct {
    cublasComputeType_t code;
    cudaDataType sum;
    TypeId rounding;
    bool is_pedantic;
} ComputeType;

static const ComputeType COMPUTE_TYPES[] = {
    {CUBLAS_COMPUTE_16F, CUDA_R_16F},
    {CUBLAS_COMPUTE_32F, CUDA_R_32F},
    {CUBLAS_COMPUTE_64F, CUDA_R_64F},
    {CUBLAS_COMPUTE_32I, CUDA_R_32I},
    {CUBLAS_COMPUTE_16F_PEDANTIC, CUDA_R_16F, .is_pedantic = true},
    {CUBLAS_COMPUTE_32F_PEDANTIC, CUDA_R_32F, .is_pedantic = true},
    {CUBLAS_COMPUTE_64F_PEDANTIC, CUDA_R_64F, .is_pedantic = true},
    {CUBLAS_COMPUTE_32I_PEDANTIC, CUDA_R_32I, .is_pedantic = true},
    {CUBLAS_COMPUTE_32F_FAST_16F, CUDA_R_32F, TYPE_F16},
    {CUBLAS_COMPUTE_32F_FAST_16BF, CUDA_R_32F, TYPE_BF16},
    {CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F, TYPE_TF32},
    {CUBLAS_COMPUTE_32F_EMULATED_16BFX9, CUDA_R_32F},
};

static const struct {
    cudaDataType sum, inputs, output, scale;
} COMBINATIONS[] = {
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
    {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},
    {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
};

static void round_input(OpenArray *open, TypeId type) {
    const Element *element = open->array->element;
    int64_t count = element->part == TYPE_F32 ? job_array_count(open->array) * element->parts : 0;
    for (int64_t i = 0; i < count; i++) {
        open->values[i] =
            float_decode(float_encode(open->values[i], type, ROUND_NEAREST), type, false);
    }
}

void blas_round_inputs(Run *run, const TypeId *rounding) {
    if (rounding) {
        round_input(run_array(run, "A"), *rounding);
        round_input(run_array(run, "B"), *rounding);
    }
}

// The job's details are the type to round to, if there is one.
static void compute_gemm(Run *run) {
    blas_round_inputs(run, run->job->details);
    BLAS("C", "gemm", OPTION("transa"), OPTION("transb"), SIZE("m"), SIZE("n"), SIZE("k"),
         SCALAR("alpha"), DENSE_MATRIX("A"), DENSE_MATRIX("B"), SCALAR("beta"), DENSE_MATRIX("C"));
}

// It may also be given as a cudaDataType, as before CUDA 11.
static const ComputeType *find_compute_type(Job *job, uint64_t code) {
    const Element *older = element_coded(code);
    for (size_t i = 0; i < COUNT_OF(COMPUTE_TYPES); i++) {
        const ComputeType *type = &COMPUTE_TYPES[i];
        if (older ? element_coded(type->sum)->part == older->part : type->code == code) {
            return type;
        }
    }
    job_fail(job, CUBLAS_STATUS_NOT_SUPPORTED, NULL, "%d is not a compute type", (int)code);
    return NULL;
}

static const Element *find_scale(Job *job, const ComputeType *type, const uint64_t types[3],
                                 bool scales_by_floats) {
    for (size_t i = 0; i < COUNT_OF(COMBINATIONS) && types[0] == types[1]; i++) {
        if (COMBINATIONS[i].sum == type->sum && COMBINATIONS[i].inputs == types[0] &&
            COMBINATIONS[i].output == types[2] &&
            (!scales_by_floats || COMBINATIONS[i].scale == CUDA_R_32F)) {
            return element_coded(COMBINATIONS[i].scale);
        }
    }
    job_fail(job, CUBLAS_STATUS_NOT_SUPPORTED,
             "A and B have one type, and C has that or float. Halves, bfloat16s and floats go with "
             "CUBLAS_COMPUTE_32F.",
             "Atype, Btype, Ctype and the compute type do not go together");
    return NULL;
}

const Element *blas_mixed_scale(Job *job, uint64_t compute_type, const uint64_t types[3],
                                const TypeId **rounding) {
    const ComputeType *type = find_compute_type(job, compute_type);
    *rounding = type && type->rounding ? &type->rounding : NULL;
    return type ? find_scale(job, type, types, false) : NULL;
}

// The library may use tensor cores wherever it is allowed to, so here it always does.
static const TypeId *find_rounding(const BlasHandle *handle, const ComputeType *type) {
    static const TypeId BY_MATH_MODE[CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION] = {
        [CUBLAS_TENSOR_OP_MATH] = TYPE_F16, [CUBLAS_TF32_TENSOR_OP_MATH] = TYPE_TF32};
    const TypeId *rounding =
        type->rounding || type->is_pedantic
            ? &type->rounding
            : &BY_MATH_MODE[(size_t)handle->math_mode % COUNT_OF(BY_MATH_MODE)];
    return *rounding ? rounding : NULL;
}

static void check_integer_layout(Job *job, const JobArray *input) {
    enum { GROUP = 4 };
    if (input->steps[1] % GROUP || (!input->is_listed && input->address % GROUP)) {
        job_fail(job, CUBLAS_STATUS_NOT_SUPPORTED, NULL,
                 "a product of integers needs %s's address and %s to be multiples of %d",
                 input->name, input->step_name, GROUP);
    }
}

void blas_gemm(Job *job) {
    const BlasHandle *handle = library_handle_find(job);
    bool sums_floats = !job_has(job, "computeType");
    const ComputeType *type =
        find_compute_type(job, sums_floats ? CUDA_R_32F : job_word(job, "computeType"));
    uint64_t types[] = {job_word(job, "Atype"), job_word(job, "Btype"), job_word(job, "Ctype")};
    const Element *scale =
        type && job_has(job, "Atype") ? find_scale(job, type, types, sums_floats) : NULL;
    if (!handle || !type || job->error || !blas_begin(job, compute_gemm, scale)) {
        return;
    }
    job->is_pure = true;
    job->details = find_rounding(handle, type);
    int64_t m = job_number(job, "m"), n = job_number(job, "n"), k = job_number(job, "k");
    const JobArray *a = blas_operand(job, "A", "transa", m, k);
    const JobArray *b = blas_operand(job, "B", "transb", k, n);
    blas_matrix(job, "C", UPDATES, m, n)->factor = "beta";
    if (type->sum == CUDA_R_32I) {
        check_integer_layout(job, a);
        check_integer_layout(job, b);
    }
}

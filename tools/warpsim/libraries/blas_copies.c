// cublasSetMatrix and its kin, which are pitched copies. A vector is a matrix with one row.
#include <inttypes.h>

#include "warpsim/api/copies.h"
#include "warpsim/libraries/blas.h"

static int64_t at_least(Job *job, const char *name, int64_t least, int status, const char *advice) {
    int64_t value = job_number(job, name);
    if (value < least) {
        job_fail(job, status, advice, "%s is %" PRId64 ", and must be at least %" PRId64, name,
                 value, least);
    }
    return value;
}

static uint64_t step_of(Job *job, const char *name, int64_t rows) {
    at_least(job, name, 1, CUBLAS_STATUS_INVALID_VALUE, NULL);
    return (uint64_t)at_least(job, name, rows, CUBLAS_STATUS_MAPPING_ERROR,
                              "A leading dimension is the distance from one column to the next.");
}

static void copy(Job *job, enum cudaMemcpyKind direction) {
    bool is_matrix = job_has(job, "rows");
    uint64_t size = (uint64_t)at_least(job, "elemSize", 1, CUBLAS_STATUS_INVALID_VALUE, NULL);
    int64_t rows = is_matrix ? at_least(job, "rows", 0, CUBLAS_STATUS_INVALID_VALUE, NULL) : 1;
    uint64_t columns =
        (uint64_t)(is_matrix ? at_least(job, "cols", 0, CUBLAS_STATUS_INVALID_VALUE, NULL)
                             : at_least(job, "n", 0, CUBLAS_STATUS_MAPPING_ERROR, NULL));
    Region from = {job_word(job, is_matrix ? "A" : "x"),
                   step_of(job, is_matrix ? "lda" : "incx", rows) * size};
    Region to = {job_word(job, is_matrix ? "B" : "y"),
                 step_of(job, is_matrix ? "ldb" : "incy", rows) * size};
    if (job->error || !rows || !columns) {
        return;
    }
    uint64_t width = (uint64_t)rows * size;
    Work work;
    job->error =
        copy_describe(job->device, &work, to, from, make_cudaExtent(width, columns, 1), direction);
    if (!job->error) {
        job->error =
            copy_submit(job->device, &work, job_word(job, "stream"), job_has(job, "stream"));
    }
}

void blas_upload(Job *job) {
    copy(job, cudaMemcpyHostToDevice);
}

void blas_download(Job *job) {
    copy(job, cudaMemcpyDeviceToHost);
}

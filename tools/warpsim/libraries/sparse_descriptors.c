// Makes cuSPARSE's descriptors, and sets and reads their members.
#include <inttypes.h>

#include "warpsim/libraries/sparse.h"

const char *const SPARSE_PART_NAMES[SPARSE_PART_COUNT] = {"rowOffsets", "colOffsets", "rowInd",
                                                          "colInd", "values"};

static const Element *find_index_type(Job *job, const char *name) {
    static const Element LONG_INDEX = {"int64_t", CUDA_R_64I, TYPE_S64, 1};
    uint64_t code = job_word(job, name);
    if (code == CUSPARSE_INDEX_16U) {
        job_refuse(job, "indices of 16 bits in cuSPARSE");
    } else if (code != CUSPARSE_INDEX_32I && code != CUSPARSE_INDEX_64I) {
        job_reject(job, NULL, "%s is %d, which is no type of index", name, (int)code);
    }
    return code == CUSPARSE_INDEX_64I ? &LONG_INDEX : element_coded(CUDA_R_32I);
}

static void check_layout(Job *job, const SparseMatrix *matrix) {
    uint64_t order = job_word(job, "order");
    int64_t least = matrix->is_by_rows ? matrix->columns : matrix->rows;
    if (matrix->rows < 0 || matrix->columns < 0 || matrix->nonzeros < 0) {
        job_reject(job, NULL, "a size is negative");
    } else if (matrix->rows == INT64_MAX || matrix->columns == INT64_MAX) {
        job_reject(job, NULL, "a size is too large");
    } else if (matrix->nonzeros > (__int128)matrix->rows * matrix->columns) {
        job_reject(job, NULL, "nnz is %" PRId64 ", which is more than the matrix has room for",
                   matrix->nonzeros);
    } else if (job_word(job, "idxBase") > CUSPARSE_INDEX_BASE_ONE) {
        job_reject(job, NULL, "idxBase is neither 0 nor 1");
    } else if (job_has(job, "order") && order != CUSPARSE_ORDER_COL && !matrix->is_by_rows) {
        job_reject(job, NULL, "order is %d, which is not among its choices", (int)order);
    } else if (matrix->leading < least) {
        job_reject(job, NULL,
                   "the leading dimension ld is %" PRId64 ", and must be at least %" PRId64,
                   matrix->leading, least);
    }
}

void sparse_describe(Job *job) {
    SparseMatrix matrix = {.rows = job_number(job, "rows"),
                           .columns = job_has(job, "cols") ? job_number(job, "cols") : 1,
                           .nonzeros = job_number(job, "nnz"),
                           .first_index = job_number(job, "idxBase"),
                           .leading = job_number(job, job_has(job, "ld") ? "ld" : "rows"),
                           .is_by_rows = job_word(job, "order") == CUSPARSE_ORDER_ROW};
    check_layout(job, &matrix);
    for (SparsePart part = 0; part < SPARSE_PART_COUNT; part++) {
        matrix.parts[part].address = job_word(job, SPARSE_PART_NAMES[part]);
        if (part != SPARSE_VALUES && job_has(job, SPARSE_PART_NAMES[part])) {
            matrix.parts[part].element =
                find_index_type(job, part < SPARSE_ROWS ? "offsetsType" : "indType");
        }
    }
    if (job_has(job, "offsetsType") && job_word(job, "offsetsType") != job_word(job, "indType")) {
        job_fail(job, CUSPARSE_STATUS_NOT_SUPPORTED, NULL,
                 "the offsets and the indices must have the same type");
    }
    matrix.parts[SPARSE_VALUES].element = element_coded(job_word(job, "valueType"));
    if (!matrix.parts[SPARSE_VALUES].element) {
        job_refuse(job, "values of this type in cuSPARSE");
    }
    if (!job->error) {
        SparseMatrix *made = library_descriptor_create(job, "descriptor", sizeof *made);
        matrix.common = made->common;
        *made = matrix;
    }
}

void sparse_destroy(Job *job) {
    LibraryHandle *descriptor =
        job_word(job, "descriptor") ? library_descriptor_find(job, "descriptor") : NULL;
    if (descriptor) {
        descriptor->destroyed_at = job->device->site;
    }
}

void sparse_set_pointers(Job *job) {
    SparseMatrix *matrix = library_descriptor_find(job, "descriptor");
    for (SparsePart part = 0; matrix && part < SPARSE_PART_COUNT; part++) {
        if (job_has(job, SPARSE_PART_NAMES[part]) && !matrix->parts[part].element) {
            job_reject(job, NULL, "the matrix has another format, without %s",
                       SPARSE_PART_NAMES[part]);
        }
    }
    for (SparsePart part = 0; matrix && !job->error && part < SPARSE_PART_COUNT; part++) {
        if (job_has(job, SPARSE_PART_NAMES[part])) {
            matrix->parts[part].address = job_word(job, SPARSE_PART_NAMES[part]);
        }
    }
}

void sparse_get(Job *job) {
    const SparseMatrix *matrix = library_descriptor_find(job, "descriptor");
    if (matrix && job_has(job, "values")) {
        job_answer(job, "values", &matrix->parts[SPARSE_VALUES].address, sizeof(uint64_t));
    } else if (matrix) {
        job_answer(job, "rows", &matrix->rows, sizeof matrix->rows);
        job_answer(job, "cols", &matrix->columns, sizeof matrix->columns);
        job_answer(job, "nnz", &matrix->nonzeros, sizeof matrix->nonzeros);
    }
}

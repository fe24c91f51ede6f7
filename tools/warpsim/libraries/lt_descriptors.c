// Makes cuBLASLt's descriptors, and sets and reads their attributes.
#include <inttypes.h>

#include "warpsim/libraries/lt.h"

#define PRODUCT(name) "cublasLtMatmulDesc_t", CUBLASLT_MATMUL_DESC_##name
#define LAYOUT(name) "cublasLtMatrixLayout_t", CUBLASLT_MATRIX_LAYOUT_##name
#define PREFERENCE(name) "cublasLtMatmulPreference_t", CUBLASLT_MATMUL_PREF_##name

// Those that are simulated, or that change only how fast a GPU is.
static const struct Attribute {
    const char *kind;
    uint64_t code, bytes;
    const char *parameter; // What gives its first value, if `initial` does not.
    int64_t initial;
} ATTRIBUTES[] = {
    {PRODUCT(COMPUTE_TYPE), 4, "computeType"},
    {PRODUCT(SCALE_TYPE), 4, "scaleType"},
    {PRODUCT(POINTER_MODE), 4},
    {PRODUCT(TRANSA), 4},
    {PRODUCT(TRANSB), 4},
    {PRODUCT(TRANSC), 4},
    {PRODUCT(EPILOGUE), 4, NULL, CUBLASLT_EPILOGUE_DEFAULT},
    {PRODUCT(BIAS_POINTER), 8},
    {PRODUCT(BIAS_BATCH_STRIDE), 8},
    {PRODUCT(BIAS_DATA_TYPE), 4, NULL, LT_LIKE_OUTPUT},
    {PRODUCT(EPILOGUE_AUX_POINTER), 8},
    {PRODUCT(EPILOGUE_AUX_LD), 8},
    {PRODUCT(EPILOGUE_AUX_BATCH_STRIDE), 8},
    {PRODUCT(EPILOGUE_AUX_DATA_TYPE), 4, NULL, LT_LIKE_OUTPUT},
    {PRODUCT(SM_COUNT_TARGET), 4},
    {PRODUCT(FAST_ACCUM), 1},
    {LAYOUT(TYPE), 4, "type"},
    {LAYOUT(ORDER), 4},
    {LAYOUT(ROWS), 8, "rows"},
    {LAYOUT(COLS), 8, "cols"},
    {LAYOUT(LD), 8, "ld"},
    {LAYOUT(BATCH_COUNT), 4, NULL, 1},
    {LAYOUT(STRIDED_BATCH_OFFSET), 8},
    {PREFERENCE(SEARCH_MODE), 4},
    {PREFERENCE(MAX_WORKSPACE_BYTES), 8},
    {PREFERENCE(REDUCTION_SCHEME_MASK), 4, NULL, 7},
    {PREFERENCE(MIN_ALIGNMENT_A_BYTES), 4, NULL, 256},
    {PREFERENCE(MIN_ALIGNMENT_B_BYTES), 4, NULL, 256},
    {PREFERENCE(MIN_ALIGNMENT_C_BYTES), 4, NULL, 256},
    {PREFERENCE(MIN_ALIGNMENT_D_BYTES), 4, NULL, 256},
    {PREFERENCE(MAX_WAVES_COUNT), 4},
};

// NULL after failing the call.
static LtDescriptor *find_descriptor(Job *job, const char *name) {
    if (!job_word(job, name)) {
        job_reject(job, NULL, "the %s is null", name);
        return NULL;
    }
    return library_descriptor_find(job, name);
}

const int64_t *lt_attributes(Job *job, const char *name) {
    const LtDescriptor *descriptor = find_descriptor(job, name);
    return descriptor ? descriptor->attributes : NULL;
}

void lt_create(Job *job) {
    LtDescriptor *descriptor = library_descriptor_create(job, "descriptor", sizeof *descriptor);
    for (const struct Attribute *row = ATTRIBUTES; row < ATTRIBUTES + COUNT_OF(ATTRIBUTES); row++) {
        if (text_equal(row->kind, descriptor->common.kind)) {
            descriptor->attributes[row->code] =
                row->parameter ? job_number(job, row->parameter) : row->initial;
        }
    }
}

// Programs destroy those that they have set to null and never created.
void lt_destroy(Job *job) {
    LibraryHandle *descriptor =
        job_word(job, "descriptor") ? library_descriptor_find(job, "descriptor") : NULL;
    if (descriptor) {
        descriptor->destroyed_at = job->device->site;
    }
}

// NULL after failing the call.
static const struct Attribute *find_attribute(Job *job, const LtDescriptor *descriptor) {
    uint64_t code = job_word(job, "attribute");
    for (const struct Attribute *row = ATTRIBUTES; row < ATTRIBUTES + COUNT_OF(ATTRIBUTES); row++) {
        if (text_equal(row->kind, descriptor->common.kind) && row->code == code) {
            return row;
        }
    }
    enum { PAST_EVERY_CODE = 64 };
    if (code >= PAST_EVERY_CODE) {
        job_reject(job, NULL, "there is no attribute %d", (int)code);
        return NULL;
    }
    job_refuse(job, describe(&job->device->machine, "attribute %d of a %s", (int)code,
                             descriptor->common.kind));
    return NULL;
}

static void check_size(Job *job, const struct Attribute *attribute) {
    if (job_word(job, "bytes") != attribute->bytes) {
        job_reject(job, "Pass the address of a variable of the attribute's type, and its sizeof.",
                   "the attribute has %" PRIu64 " bytes, not %" PRIu64, attribute->bytes,
                   job_word(job, "bytes"));
    }
}

void lt_set_attribute(Job *job) {
    LtDescriptor *descriptor = find_descriptor(job, "descriptor");
    const struct Attribute *attribute = descriptor ? find_attribute(job, descriptor) : NULL;
    if (!attribute) {
        return;
    }
    int64_t value = 0;
    check_size(job, attribute);
    job_fetch(job, "value", &value, attribute->bytes);
    if (!job->error) {
        descriptor->attributes[attribute->code] = attribute->bytes == 4 ? (int32_t)value : value;
    }
}

// A size of 0 only asks what the size should be.
void lt_get_attribute(Job *job) {
    const LtDescriptor *descriptor = find_descriptor(job, "descriptor");
    const struct Attribute *attribute = descriptor ? find_attribute(job, descriptor) : NULL;
    if (!attribute) {
        return;
    }
    if (job_word(job, "bytes")) {
        check_size(job, attribute);
        job_answer(job, "value", &descriptor->attributes[attribute->code], attribute->bytes);
    }
    if (job_word(job, "written") || !job_word(job, "bytes")) {
        job_answer(job, "written", &attribute->bytes, sizeof attribute->bytes);
    }
}

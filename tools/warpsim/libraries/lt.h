// cuBLASLt's descriptors of products, layouts and preferences. Each is a list of attributes.
#pragma once

#include "warpsim/libraries/handles.h"

enum { MOST_LT_ATTRIBUTES = CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE + 1, LT_LIKE_OUTPUT = -1 };

typedef struct {
    LibraryHandle common;
    int64_t attributes[MOST_LT_ATTRIBUTES]; // By their codes.
} LtDescriptor;

// The attributes of the descriptor that this parameter holds. NULL after failing the call.
const int64_t *lt_attributes(Job *job, const char *name);

// What cuSPARSE's handlers share. Its handles are like cuBLAS's, and have the same handlers.
#pragma once

#include "warpsim/libraries/blas.h"

// What a matrix's arrays hold. A dense one has only values, and a sparse one two of the others too.
typedef enum {
    SPARSE_ROW_OFFSETS,
    SPARSE_COLUMN_OFFSETS,
    SPARSE_ROWS,
    SPARSE_COLUMNS,
    SPARSE_VALUES,
    SPARSE_PART_COUNT
} SparsePart;

// The names of their parameters.
extern const char *const SPARSE_PART_NAMES[SPARSE_PART_COUNT];

// A sparse or a dense matrix. A vector is a matrix of one column.
typedef struct {
    LibraryHandle common;
    int64_t rows, columns, nonzeros, first_index, leading;
    bool is_by_rows;
    struct {
        const Element *element; // NULL if the format has no such array.
        uint64_t address;
    } parts[SPARSE_PART_COUNT];
} SparseMatrix;

// What cuBLAS's handlers share. They follow BLAS's naming: the matrix A has lda, strideA and Atype,
// and the vector x has incx.
#pragma once

#include <complex.h>

#include "warpsim/libraries/handles.h"
#include "warpsim/libraries/run.h"

typedef struct {
    LibraryHandle common;
    int pointer_mode, math_mode, atomics_mode;
} BlasHandle;

// -- Describing

// Checks the handle, the sizes and the options, and adds the scalars. `scale` is their type if the
// function declares them void. Level 1 takes a size below 0 for none, so it has its own.
// False after failing the call.
bool blas_begin(Job *job, void (*compute)(Run *), const Element *scale);
bool blas_begin_level1(Job *job, void (*compute)(Run *));

// With an empty output, nothing is done.
JobArray *blas_matrix(Job *job, const char *name, ArrayUse use, int64_t rows, int64_t columns);
JobArray *blas_vector(Job *job, const char *name, ArrayUse use, int64_t count);

// An input with these rows and columns once the operation in `trans` has been applied.
JobArray *blas_operand(Job *job, const char *name, const char *trans, int64_t rows,
                       int64_t columns);

// A square matrix, of which uplo and diag choose a part.
JobArray *blas_triangle(Job *job, const char *name, ArrayUse use, int64_t side);

// A scalar, which the handle's pointer mode places.
void blas_scalar(Job *job, const char *name, const Element *element, ArrayUse use);

// Fortran's letter for an option, such as "T" for CUBLAS_OP_T. Only its first character counts.
const char *blas_letter(const Job *job, const char *name);

// The type of the scalars in a product whose A, B and C have these types, and what its inputs are
// first rounded to, or NULL. It returns NULL after failing the call.
const Element *blas_mixed_scale(Job *job, uint64_t compute_type, const uint64_t types[3],
                                const TypeId **rounding);

// -- Computing

// Rounds A and B, unless there is no `rounding`.
void blas_round_inputs(Run *run, const TypeId *rounding);

double complex blas_get(const OpenArray *open, int64_t index);
void blas_put(OpenArray *open, int64_t index, double complex value);

// Complex arithmetic would make a NaN of a real infinity's missing part.
static inline double complex blas_times(double complex a, double complex b) {
    return cimag(a) == 0 ? creal(a) * b : a * b;
}

// Calls OpenBLAS's routine for doubles, or for complex doubles if the array `like` is complex.
enum { MAX_BLAS_ARGUMENTS = 13 };
void blas_call(Run *run, const char *like, const char *routine, const void *const *arguments);
#define BLAS(like, routine, ...)                                                                   \
    blas_call(run, like, routine, (const void *[MAX_BLAS_ARGUMENTS]){__VA_ARGS__})

// Its arguments, all by reference. A dense matrix's leading dimension is its number of rows.
#define OPTION(name) blas_letter(run->job, name)
#define SIZE(name) (&(int){(int)job_number(run->job, name)})
#define SCALAR(name) run_values(run, name)
#define DENSE_VECTOR(name) run_values(run, name), (&(int){1})
#define DENSE_MATRIX(name)                                                                         \
    run_values(run, name), (&(int){(int)GREATER(run_array(run, name)->array->extents[0], 1)})

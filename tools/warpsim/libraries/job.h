// One call of a library: its arguments, and the work that its handler describes.
//
// After the first failure these functions do nothing more, so a handler can go straight on.
#pragma once

#include "warpsim/api/device.h"
#include "warpsim/include/cublasLt.h"
#include "warpsim/include/cufft.h"
#include "warpsim/include/curand.h"
#include "warpsim/include/cusparse.h"
#include "warpsim/include/nccl.h"
#include "warpsim/libraries/host_libraries.h"
#include "warpsim/libraries/signatures.h"

enum { MAX_JOB_ARRAYS = 8, ARRAY_AXES = 3 };

typedef struct {
    const char *name;
    const char *handle; // What it calls its handles, and the parameter that takes one.
    int base;           // Added to its statuses.
    int no_handle, invalid_value;
    int version, parts[3];
} Library;

typedef struct Libraries {
    Table signatures;
    VECTOR(struct LibraryHandle *) handles;
    void *loaded[HOST_LIBRARY_COUNT];
    struct LibraryRepeat *repeat;
    struct Meetings *meetings;   // NCCL's.
    union RandLane *spare_lanes; // Those of a generator that has been destroyed.
} Libraries;

typedef enum {
    READS = 1,
    WRITES = 2,
    UPDATES = READS | WRITES,
    SPOILS = UPDATES | 4 // What it leaves there is not defined.
} ArrayUse;

typedef enum { WHOLE_ARRAY, LOWER_TRIANGLE, UPPER_TRIANGLE } ArrayPart;

// What one item of a batch uses of one argument. Sizes and steps are in elements.
typedef struct JobArray {
    const char *name;
    uint64_t address;
    const Element *element;
    ArrayUse use;
    int64_t extents[ARRAY_AXES], steps[ARRAY_AXES]; // The first axis runs fastest.
    int64_t item_step;
    bool is_listed;   // The array before this one holds each item's address.
    bool is_reversed; // A vector whose first element lies last.
    ArrayPart part;
    bool skips_diagonal;
    const char *factor; // A scalar. If that is 0, this is not read.
    bool may_be_output; // The work can be done in place.

    bool is_on_host; // An input is then a scalar, which has been fetched into `constant`.
    double constant[2];

    const struct JobArray *whole; // What this is a slice of, for messages; or NULL.
    const char *step_name;        // The parameter that gave the step, for messages.
    const char *place_advice;     // For when it is not in device memory.
} JobArray;

struct Run;

typedef struct Job {
    Device *device;
    const Library *library;
    const Signature *signature;
    uint64_t words[MAX_LIBRARY_ARGUMENTS];
    cudaError_t error;

    void (*compute)(struct Run *run); // For one item. NULL if the call queues nothing.
    const void *details;              // For `compute`. They last as long as the device.
    JobArray arrays[MAX_JOB_ARRAYS];  // Scalars come before what they multiply.
    size_t array_count;
    int64_t items;
    uint64_t stream;
    bool is_pure;              // The arguments, `details` and the inputs decide all that it does.
    bool is_for_host;          // It is done at once, and in no stream.
    const char *layout_advice; // For when an array does not fit.
} Job;

typedef void JobHandler(Job *job);

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __WARPSIM_FUNCTION(name, handler, ...) JobHandler handler;
#define __WARPSIM_UNSIMULATED(name)
// NOLINTEND(bugprone-reserved-identifier)
#include "warpsim/include/warpsim/libraries/cublas.def"
#include "warpsim/include/warpsim/libraries/cublaslt.def"
#include "warpsim/include/warpsim/libraries/cufft.def"
#include "warpsim/include/warpsim/libraries/curand.def"
#include "warpsim/include/warpsim/libraries/cusparse.def"
#include "warpsim/include/warpsim/libraries/nccl.def"
#undef __WARPSIM_FUNCTION
#undef __WARPSIM_UNSIMULATED

// Arguments, by the names of their parameters. One that the function lacks is 0.
bool job_has(const Job *job, const char *name);
uint64_t job_word(const Job *job, const char *name);
int64_t job_number(const Job *job, const char *name);
double job_real(const Job *job, const char *name);

// What a pointer parameter is declared to point to. NULL for void.
const Element *job_element(const Job *job, const char *name);

// Fails the call with one of its library's statuses. job_reject takes that for an invalid value.
void job_fail(Job *job, int status, const char *advice, const char *format, ...) PRINTF_LIKE(4);
#define job_reject(job, ...) job_fail(job, (job)->library->invalid_value, __VA_ARGS__)

// Stops the program, since warpsim cannot simulate this.
void job_refuse(Job *job, const char *what);

// These copy from and to the host memory that an argument points to.
void job_fetch(Job *job, const char *name, void *to, uint64_t bytes);
void job_answer(Job *job, const char *name, const void *from, uint64_t bytes);

// Adds an argument as one element, for the caller to give a shape.
JobArray *job_add_array(Job *job, const char *name, const Element *element, ArrayUse use);

static inline int64_t job_array_count(const JobArray *array) {
    return array->extents[0] * array->extents[1] * array->extents[2];
}

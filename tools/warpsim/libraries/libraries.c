#include "warpsim/libraries/libraries.h"

#include "warpsim/api/arguments.h"
#include "warpsim/api/failures.h"
#include "warpsim/libraries/nccl_parts.h"
#include "warpsim/libraries/run.h"

typedef struct {
    const char *name;
    JobHandler *handle; // NULL if it is not simulated.
    const char *parameters;
} Routine;

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __WARPSIM_FUNCTION(name, handler, parameters, ...) {#name, handler, #parameters},
#define __WARPSIM_UNSIMULATED(name) {#name},
// NOLINTEND(bugprone-reserved-identifier)
static const Routine CUBLAS[] = {
#include "warpsim/include/warpsim/libraries/cublas.def"
    [__WARPSIM_CUBLASLT - __WARPSIM_CUBLAS - 1] = {0},
#include "warpsim/include/warpsim/libraries/cublaslt.def"
};
static const Routine CUFFT[] = {
#include "warpsim/include/warpsim/libraries/cufft.def"
};
static const Routine CURAND[] = {
#include "warpsim/include/warpsim/libraries/curand.def"
};
static const Routine CUSPARSE[] = {
#include "warpsim/include/warpsim/libraries/cusparse.def"
};
static const Routine NCCL[] = {
#include "warpsim/include/warpsim/libraries/nccl.def"
};

static const struct {
    Library library;
    const Routine *routines;
    size_t count;
} LIBRARIES[] = {
    {{"cublas", "handle", __WARPSIM_CUBLAS, CUBLAS_STATUS_NOT_INITIALIZED,
      CUBLAS_STATUS_INVALID_VALUE, CUBLAS_VERSION,
      .parts = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}},
     CUBLAS,
     COUNT_OF(CUBLAS)},
    {{"cufft", "plan", __WARPSIM_CUFFT, CUFFT_INVALID_PLAN, CUFFT_INVALID_VALUE, CUFFT_VERSION,
      .parts = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}},
     CUFFT,
     COUNT_OF(CUFFT)},
    {{"curand", "generator", __WARPSIM_CURAND, CURAND_STATUS_NOT_INITIALIZED,
      CURAND_STATUS_OUT_OF_RANGE, CURAND_VERSION,
      .parts = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH}},
     CURAND,
     COUNT_OF(CURAND)},
    {{"cusparse", "handle", __WARPSIM_CUSPARSE, CUSPARSE_STATUS_INVALID_VALUE,
      CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_VERSION,
      .parts = {CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH}},
     CUSPARSE,
     COUNT_OF(CUSPARSE)},
    {{"nccl", "comm", __WARPSIM_NCCL, ncclInvalidArgument, ncclInvalidArgument, NCCL_VERSION_CODE},
     NCCL,
     COUNT_OF(NCCL)},
};

static const Routine *find_routine(uint64_t number, const Library **library) {
    static const Routine UNKNOWN = {"this library function"};
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
        *library = &LIBRARIES[i].library;
        uint64_t index = number - (uint64_t)(*library)->base;
        if (index < LIBRARIES[i].count && LIBRARIES[i].routines[index].name) {
            return &LIBRARIES[i].routines[index];
        }
    }
    return &UNKNOWN;
}

static const char *name_call(const Message *message) {
    const Library *library;
    return find_routine(message->arguments[0], &library)->name;
}

static cudaError_t serve_call(Device *device, const uint64_t *argument) {
    Job job = {.device = device, .items = 1};
    const Routine *routine = find_routine(argument[0], &job.library);
    if (!routine->handle) {
        return call_refuse(device, routine->name);
    }
    Arena *arena = &device->machine.words;
    if (!device->libraries) {
        device->libraries = arena_take(arena, 1, sizeof *device->libraries);
    }
    if (argument[2] != LIBRARY_FIRST_TRY) {
        return nccl_resume(device, argument[2] == LIBRARY_LAST_TRY);
    }
    Table *signatures = &device->libraries->signatures;
    job.signature = table_get(signatures, NULL, argument[0]);
    if (!job.signature) {
        job.signature = signature_parse(arena, routine->parameters);
        table_put(signatures, NULL, argument[0], (void *)job.signature);
    }
    TRY(argument_load(device, argument[1], job.words, sizeof job.words));
    routine->handle(&job);
    return job.error || !job.compute || !job.items ? job.error : run_submit(&job);
}

void libraries_attach(Device *device) {
    device->name_library_call = name_call;
    device->serve_library_call = serve_call;
}

void library_version(Job *job) {
    const Library *library = job->library;
    bool wants_part = job_has(job, "type");
    uint64_t part = job_word(job, "type");
    if (part >= COUNT_OF(library->parts)) {
        job_reject(job, NULL, "there is no property %d", (int)part);
        return;
    }
    job_answer(job, "version", wants_part ? &library->parts[part] : &library->version, sizeof(int));
}

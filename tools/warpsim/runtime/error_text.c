// The names and texts of error codes, for the user's program and for warpsim's reports.
#include "warpsim/include/cublas_v2.h"
#include "warpsim/include/cuda.h"
#include "warpsim/include/cuda_runtime_api.h"
#include "warpsim/include/cufft.h"
#include "warpsim/include/curand.h"
#include "warpsim/include/cusparse.h"
#include "warpsim/include/nccl.h"
#include "warpsim/include/nvrtc.h"
#include "warpsim/runtime/entry_points.h"

static const struct {
    cudaError_t error;
    const char *name, *text;
} ERRORS[] = {
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define __WARPSIM_ERROR(name, number, text) {name, #name, text},
#include "warpsim/include/warpsim/errors.def"
#define LIBRARY_ERROR(library, name, text)                                                         \
    {(cudaError_t)(__WARPSIM_##library + library##_##name), #library "_" #name, text},
#define NCCL_ERROR(name, text) {(cudaError_t)(__WARPSIM_NCCL + (name)), #name, text},
#include "warpsim/runtime/library_errors.def"
    {(cudaError_t)-1, "unrecognized error code", "unrecognized error code"}};

static size_t row_of(cudaError_t error) {
    size_t row = 0;
    while (row + 1 < sizeof ERRORS / sizeof *ERRORS && ERRORS[row].error != error) {
        row++;
    }
    return row;
}

const char *cudaGetErrorName(cudaError_t error) {
    return ERRORS[row_of(error)].name;
}

const char *cudaGetErrorString(cudaError_t error) {
    return ERRORS[row_of(error)].text;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define __WARPSIM_RESULT(name, number)                                                             \
    case name:                                                                                     \
        return #name;

static const char *driver_error_name(CUresult error) {
    switch (error) {
#include "warpsim/include/warpsim/driver_errors.def"
    }
    return NULL;
}

CUresult warpsim_entry_cuGetErrorName(CUresult error, const char **name) {
    return name && (*name = driver_error_name(error)) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// The runtime's text for the same number, if it has one.
CUresult warpsim_entry_cuGetErrorString(CUresult error, const char **text) {
    CUresult result = warpsim_entry_cuGetErrorName(error, text);
    size_t row = row_of((cudaError_t)error);
    if (result == CUDA_SUCCESS && ERRORS[row].error == (cudaError_t)error) {
        *text = ERRORS[row].text;
    }
    return result;
}

EXPORT_ENTRY(cuGetErrorName)
EXPORT_ENTRY(cuGetErrorString)

const char *nvrtcGetErrorString(nvrtcResult result) {
    switch (result) {
#include "warpsim/include/warpsim/nvrtc_errors.def"
    }
    return "NVRTC_ERROR unknown";
}

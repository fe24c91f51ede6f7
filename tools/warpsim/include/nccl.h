// NCCL, within one process. docs/libraries.md says how much of it is simulated.
#pragma once

#include <limits.h>
#include <stdint.h>

#ifdef __CUDA__
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif
#include "cuda_runtime.h"
#include "warpsim/libraries/calls.h"

#define NCCL_MAJOR 2
#define NCCL_MINOR 28
#define NCCL_PATCH 9
#define NCCL_VERSION(major, minor, patch)                                                          \
    ((major) * ((major) <= 2 && (minor) <= 8 ? 1000 : 10000) + (minor)*100 + (patch))
#define NCCL_VERSION_CODE NCCL_VERSION(NCCL_MAJOR, NCCL_MINOR, NCCL_PATCH)

#define NCCL_COMM_NULL NULL
#define NCCL_UNIQUE_ID_BYTES 128
#define NCCL_SPLIT_NOCOLOR (-1)
#define NCCL_CONFIG_UNDEF_INT INT_MIN
#define NCCL_CONFIG_INITIALIZER                                                                    \
    { 1 }

typedef struct ncclComm *ncclComm_t;

typedef struct {
    char internal[NCCL_UNIQUE_ID_BYTES];
} ncclUniqueId;

// None of these changes anything: a communicator that need not block still may.
typedef struct {
    int blocking, cgaClusterSize, minCTAs, maxCTAs, splitShare, trafficClass;
    const char *netName, *commName;
} ncclConfig_t;

typedef enum {
    ncclSuccess,
    ncclUnhandledCudaError,
    ncclSystemError,
    ncclInternalError,
    ncclInvalidArgument,
    ncclInvalidUsage,
    ncclRemoteError,
    ncclInProgress,
    ncclNumResults
} ncclResult_t;

typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps } ncclRedOp_t;

typedef enum {
    ncclInt8,
    ncclUint8,
    ncclInt32,
    ncclUint32,
    ncclInt64,
    ncclUint64,
    ncclFloat16,
    ncclFloat32,
    ncclFloat64,
    ncclBfloat16,
    ncclFloat8e4m3,
    ncclFloat8e5m2,
    ncclNumTypes,
    ncclChar = ncclInt8,
    ncclInt = ncclInt32,
    ncclHalf = ncclFloat16,
    ncclFloat = ncclFloat32,
    ncclDouble = ncclFloat64
} ncclDataType_t;

// Only the start of an id means anything.
static __inline__ int __warpsim_nccl_id(const ncclUniqueId *id) {
    int number;
    __builtin_memcpy(&number, id, sizeof number);
    return number;
}

#define __WARPSIM_ROWS "nccl.def"
#define __WARPSIM_BEFORE_FIRST __warpsim_before_nccl = __WARPSIM_NCCL - 1
#define __WARPSIM_STATUS ncclResult_t
#define __WARPSIM_ENTRY nccl_needs_lnccl
#define __WARPSIM_OTHERWISE ncclUnhandledCudaError
#include "warpsim/libraries/declare.h"

static __WARPSIM_INLINE ncclResult_t ncclMemAlloc(void **pointer, size_t bytes) {
    return cudaMalloc(pointer, bytes) ? ncclUnhandledCudaError : ncclSuccess;
}

static __WARPSIM_INLINE ncclResult_t ncclMemFree(void *pointer) {
    return cudaFree(pointer) ? ncclUnhandledCudaError : ncclSuccess;
}

static __inline__ const char *ncclGetErrorString(ncclResult_t result) {
    return cudaGetErrorString((cudaError_t)(__WARPSIM_NCCL + (int)result));
}

static __inline__ const char *ncclGetLastError(ncclComm_t comm) {
    (void)comm;
    return "";
}

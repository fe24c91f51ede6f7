// The functions of the driver API. cuda.h includes this.
#pragma once

#include "watched_calls.h"

#ifdef __cplusplus
extern "C" {
#endif

__WARPSIM_DECLARE_USE(CUresult)
#define __WARPSIM_DRIVER(name, needs, parameters, names, ...)                                      \
    __WARPSIM_DECLARE(CUresult, name, parameters, names)
#ifdef __cplusplus
#define __WARPSIM_DRIVER_REFUSED(name) CUresult name(...);
#else
#define __WARPSIM_DRIVER_REFUSED(name) CUresult name();
#endif
#include "driver_calls.def"

CUresult cuGetErrorName(CUresult error, const char **name);
CUresult cuGetErrorString(CUresult error, const char **text);
CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status);

#ifdef __cplusplus
}

#ifdef __CUDA__
__attribute__((deprecated("CUDA 13 has removed it")))
#endif
static inline __attribute__((always_inline, nodebug)) CUresult
cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
    return cuCtxCreate(context, NULL, flags, device);
}
#endif

// Names for the driver's objects, which only a profiler would show.
#pragma once

#include "../cuda.h"
#include "nvToolsExt.h"

__WARPSIM_NVTX(nvtxNameCuDeviceA, CUdevice device, const char *text)
__WARPSIM_NVTX(nvtxNameCuDeviceW, CUdevice device, const wchar_t *text)
__WARPSIM_NVTX(nvtxNameCuContextA, CUcontext context, const char *text)
__WARPSIM_NVTX(nvtxNameCuContextW, CUcontext context, const wchar_t *text)
__WARPSIM_NVTX(nvtxNameCuStreamA, CUstream stream, const char *text)
__WARPSIM_NVTX(nvtxNameCuStreamW, CUstream stream, const wchar_t *text)
__WARPSIM_NVTX(nvtxNameCuEventA, CUevent event, const char *text)
__WARPSIM_NVTX(nvtxNameCuEventW, CUevent event, const wchar_t *text)

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

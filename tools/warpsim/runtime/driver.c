// The driver API and NVRTC. Like the runtime's functions, all pass on to the device.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include "warpsim/include/cuda.h"
#include "warpsim/include/cuda_runtime_api.h"
#include "warpsim/include/nvrtc.h"
#include "warpsim/runtime/entry_points.h"
#include "warpsim/runtime/extents.h"
#include "warpsim/runtime/link.h"

static int use(int result) {
    if (result) {
        warpsim_link_call((Message){MESSAGE_USED, 0, {(uint64_t)result}});
    }
    return result;
}

CUresult __warpsim_use_CUresult(CUresult result) {
    return (CUresult)use((int)result);
}

nvrtcResult __warpsim_use_nvrtcResult(nvrtcResult result) {
    return (nvrtcResult)use((int)result);
}

// The first is for watched_calls.h. The second is reached through pointers and from .o files.
#define DEFINE(Result, name, parameters, ...)                                                      \
    Result __warpsim_##name parameters {                                                           \
        warpsim_callers_stack = W(__builtin_dwarf_cfa());                                          \
        return (Result)warpsim_forward((Message){CALL_##name, CALLER, {__VA_ARGS__}});             \
    }                                                                                              \
    Result warpsim_entry_##name parameters {                                                       \
        warpsim_callers_stack = W(__builtin_dwarf_cfa());                                          \
        return (Result)use(warpsim_forward((Message){CALL_##name, CALLER, {__VA_ARGS__}}));        \
    }                                                                                              \
    EXPORT_ENTRY(name)

#define __WARPSIM_DRIVER(name, needs, parameters, names, handler, ...)                             \
    DEFINE(CUresult, name, parameters, __VA_ARGS__)
#define __WARPSIM_DRIVER_REFUSED(name)                                                             \
    __attribute__((weak)) CUresult name(void) {                                                    \
        warpsim_link_call((Message){MESSAGE_REFUSED, CALLER, {W(#name), sizeof #name - 1}});       \
        return CUDA_ERROR_NOT_SUPPORTED;                                                           \
    }
#include "warpsim/include/warpsim/driver_calls.def"

#define __WARPSIM_NVRTC(name, parameters, names, handler, ...)                                     \
    DEFINE(nvrtcResult, name, parameters, __VA_ARGS__)
#include "warpsim/include/warpsim/nvrtc_calls.def"
// NOLINTEND(bugprone-reserved-identifier)

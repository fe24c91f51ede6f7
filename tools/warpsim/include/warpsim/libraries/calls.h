// What the libraries' headers share. Each lists its functions in a .def file, as rows of
//
//     __WARPSIM_FUNCTION(name, handler, (parameters), their names...)
//     __WARPSIM_UNSIMULATED(name)
//
// A function passes its arguments to the device, whose handler finds them by their names and learns
// the types of the arrays from their declarations. So the names in those rows matter.
#pragma once

#include "../../cuda_runtime_api.h"
#include "../../library_types.h"
#include "../qualifiers.h"

// A library's functions and statuses travel as their own numbers plus one of these.
enum {
    __WARPSIM_LIBRARY_STEP = 1 << 16,
    __WARPSIM_CUBLAS = 1 * __WARPSIM_LIBRARY_STEP,
    __WARPSIM_CUBLASLT = __WARPSIM_CUBLAS + 1024, // It shares cuBLAS's statuses and handles.
    __WARPSIM_CUFFT = 2 * __WARPSIM_LIBRARY_STEP,
    __WARPSIM_CURAND = 3 * __WARPSIM_LIBRARY_STEP,
    __WARPSIM_CUSPARSE = 4 * __WARPSIM_LIBRARY_STEP,
    __WARPSIM_NCCL = 5 * __WARPSIM_LIBRARY_STEP
};

#ifdef __cplusplus
extern "C" {
#endif

// Each exists only once its option is given, as with nvcc. The linker's complaint shows the name.
__WARPSIM_API int cublas_needs_lcublas(int function, const char *parameters, ...);
__WARPSIM_API int cublasLt_needs_lcublasLt(int function, const char *parameters, ...);
__WARPSIM_API int cufft_needs_lcufft(int function, const char *parameters, ...);
__WARPSIM_API int curand_needs_lcurand(int function, const char *parameters, ...);
__WARPSIM_API int cusparse_needs_lcusparse(int function, const char *parameters, ...);
__WARPSIM_API int nccl_needs_lnccl(int function, const char *parameters, ...);

// The status for a result of those, or `otherwise` for an error of the runtime's. As with
// __warpsim_use, the optimiser drops the call if the program never looks at the status.
__attribute__((const, nothrow)) int __warpsim_library_status(int result, int otherwise);

#ifdef __cplusplus
}
#endif

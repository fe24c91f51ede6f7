// Finds the driver's functions by name: for cuGetProcAddress, cudaGetDriverEntryPoint, and a
// program that opens libcuda.so itself. The linker sends the program's dlopen and dlsym here, so
// that a real driver is never mixed with the simulated runtime.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include "warpsim/runtime/entry_points.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "warpsim/include/cuda.h"
#include "warpsim/include/cuda_runtime_api.h"
#include "warpsim/runtime/link.h"

#define OTHER_ENTRIES(X)                                                                           \
    X(cuGetErrorName)                                                                              \
    X(cuGetErrorString) X(cuTensorMapEncodeTiled) X(cuTensorMapReplaceAddress) X(cuGetProcAddress)

#define DECLARE(name) __typeof__(name) warpsim_entry_##name;
OTHER_ENTRIES(DECLARE)
#define __WARPSIM_DRIVER(name, needs, parameters, ...) CUresult warpsim_entry_##name parameters;
#include "warpsim/include/warpsim/driver_calls.def"

typedef struct {
    const char *name;
    void *function;
    int since, suffix; // The CUDA version that gave it this form, and the N of its symbol's _vN.
} Entry;

static CUresult create_context_v2(CUcontext *context, unsigned flags, CUdevice device) {
    return warpsim_entry_cuCtxCreate(context, NULL, flags, device);
}

static CUresult prefetch_v1(CUdeviceptr pointer, size_t bytes, CUdevice device, CUstream stream) {
    CUmemLocation to = {
        device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE, device};
    return warpsim_entry_cuMemPrefetchAsync(pointer, bytes, to, 0, stream);
}

// The earlier form's other arguments are for the text of an error.
static CUresult instantiate_v1(CUgraphExec *runnable, CUgraph graph) {
    return warpsim_entry_cuGraphInstantiate(runnable, graph, 0);
}

static CUresult get_address_v1(const char *name, void **function, int version, cuuint64_t flags) {
    return warpsim_entry_cuGetProcAddress(name, function, version, flags, NULL);
}

// Loaders ask for every function that there is, so one that is lacking is refused only if called.
static CUresult refuse(void) {
    static const char WHAT[] = "this function of the driver's, which the program looked up by name";
    warpsim_link_call((Message){MESSAGE_REFUSED, CALLER, {W(WHAT), strlen(WHAT)}});
    return CUDA_ERROR_NOT_SUPPORTED;
}

// The first row that fits counts. Those that have changed their arguments come first, newest first.
static const Entry ENTRIES[] = {
    {"cuCtxCreate", (void *)warpsim_entry_cuCtxCreate, 12050, 4},
    {"cuCtxCreate", (void *)refuse, 11040, 3},
    {"cuCtxCreate", (void *)create_context_v2},
    {"cuMemPrefetchAsync", (void *)warpsim_entry_cuMemPrefetchAsync, 12020, 2},
    {"cuMemPrefetchAsync", (void *)prefetch_v1},
    {"cuGetProcAddress", (void *)warpsim_entry_cuGetProcAddress, 12000, 2},
    {"cuGetProcAddress", (void *)get_address_v1},
    {"cuGraphInstantiateWithFlags", (void *)warpsim_entry_cuGraphInstantiate},
    {"cuGraphInstantiate", (void *)instantiate_v1},
    {"cuTensorMapEncodeTiled", (void *)warpsim_entry_cuTensorMapEncodeTiled, 12000},
    {"cuTensorMapReplaceAddress", (void *)warpsim_entry_cuTensorMapReplaceAddress, 12000},
    {"cuGetErrorName", (void *)warpsim_entry_cuGetErrorName},
    {"cuGetErrorString", (void *)warpsim_entry_cuGetErrorString},
#define __WARPSIM_DRIVER(name, ...) {#name, (void *)warpsim_entry_##name},
#include "warpsim/include/warpsim/driver_calls.def"
};

// NULL if the name is not the driver's, or is newer than `version`.
static void *find(const char *name, size_t length, int version, int suffix) {
    bool is_known = false;
    for (size_t i = 0; i < sizeof ENTRIES / sizeof *ENTRIES; i++) {
        const Entry *entry = &ENTRIES[i];
        bool is_named = strlen(entry->name) == length && !strncmp(entry->name, name, length);
        if (is_named && entry->since <= version && entry->suffix <= suffix) {
            return entry->function;
        }
        is_known |= is_named;
    }
    bool is_drivers = !strncmp(name, "cu", 2) && isupper((unsigned char)name[2]);
    return is_drivers && !is_known ? (void *)refuse : NULL;
}

CUresult warpsim_entry_cuGetProcAddress(const char *name, void **function, int version,
                                        cuuint64_t flags, CUdriverProcAddressQueryResult *status) {
    if (!name || !function || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *function = find(name, strlen(name), version, INT_MAX);
    if (status) {
        *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS
                  : find(name, strlen(name), INT_MAX, INT_MAX)
                      ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                      : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    }
    return CUDA_SUCCESS;
}
EXPORT_ENTRY(cuGetProcAddress)

// The runtime's flags, answers and errors have the driver's numbers.
cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *status) {
    CUdriverProcAddressQueryResult answer;
    CUresult result = warpsim_entry_cuGetProcAddress(name, function, (int)version, flags, &answer);
    if (status && result == CUDA_SUCCESS) {
        *status = (enum cudaDriverEntryPointQueryResult)answer;
    }
    return (cudaError_t)result;
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status) {
    return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}

static char driver; // Its address is the library's handle.

void *__real_dlopen(const char *path, int flags);
void *__wrap_dlopen(const char *path, int flags) {
    const char *slash = path ? strrchr(path, '/') : NULL, *name = slash ? slash + 1 : path;
    return name && !strncmp(name, "libcuda.so", strlen("libcuda.so")) ? &driver
                                                                      : __real_dlopen(path, flags);
}

// A symbol that ends in _ptsz or _ptds takes stream 0 for the thread's own, and is not simulated.
void *__real_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name) {
    if (library != &driver) {
        return __real_dlsym(library, name);
    }
    const char *ending = strstr(name, "_v");
    bool is_numbered = ending && isdigit((unsigned char)ending[2]) && !ending[3];
    return is_numbered ? find(name, (size_t)(ending - name), INT_MAX, ending[2] - '0')
                       : find(name, strlen(name), INT_MAX, 1);
}

int __real_dlclose(void *library);
int __wrap_dlclose(void *library) {
    return library == &driver ? 0 : __real_dlclose(library);
}
// NOLINTEND(bugprone-reserved-identifier)

// The simulated devices as the runtime API sees them, while it serves one program.
#pragma once

#include <stdio.h>

#include "warpsim/core/machine/describe.h"
#include "warpsim/include/cuda_runtime_api.h"
#include "warpsim/runtime/protocol.h"

typedef struct {
    Function *checked, *counted;
    uint64_t dynamic_shared_limit[MAX_DEVICES];
    bool allows_large_clusters;
    enum cudaFuncCache cache;
    bool has_carveout;
    int carveout; // In percent.
} Kernel;

// The host's stand-in for a __device__ or __constant__ variable.
typedef struct {
    uint64_t address;
    Object *object;
} Symbol;

typedef VECTOR(uint32_t) NodeList;

typedef struct {
    uint32_t track, device;
    unsigned flags;
    int priority;
    bool destroyed;
    uint64_t id;
    struct cudaAccessPolicyWindow window;
    enum cudaSynchronizationPolicy policy;
    struct Graph *capture;
    NodeList dependencies; // While capturing: the nodes that the next one comes after.
} Stream;

typedef enum {
    HANDLE_ARRAY,
    HANDLE_STREAM,
    HANDLE_EVENT,
    HANDLE_GRAPH,
    HANDLE_GRAPH_EXEC,
    HANDLE_NODE,
    HANDLE_POOL,
    HANDLE_MODULE,
    HANDLE_FUNCTION,
    HANDLE_LIBRARY,
    HANDLE_KERNEL,
    HANDLE_MEMORY
} HandleKind;

typedef struct {
    HandleKind kind;
    void *target; // NULL once destroyed.
    uint32_t device;
} Handle;

// What belongs to one of the program's threads.
typedef struct {
    cudaError_t last_error;
    enum cudaStreamCaptureMode capture_mode;
    Stream *streams[MAX_DEVICES];            // cudaStreamPerThread, once it has been used.
    VECTOR(struct DriverContext *) contexts; // The last is current.
} HostThread;

typedef enum { INTERFACE_RUNTIME, INTERFACE_DRIVER, INTERFACE_NVRTC } Interface;

// The state of the driver API and NVRTC.
typedef struct {
    const struct Toolchain *toolchain;
    VECTOR(struct DriverContext *) contexts; // None until the driver has been started.
    VECTOR(struct PhysicalMemory *) memories;
    VECTOR(PtxModule *) spare_builds; // Those of loaded modules that this run does not execute.
    Table programs;                   // NVRTC's, by handle.
    Table own_images;                 // What NVRTC has made in a sealed run.
    bool has_called_runtime;
} Driver;

// What the program has asked of one device, until it is reset.
typedef struct {
    uint64_t limits[cudaLimitPersistingL2CacheSize + 1];
    unsigned limits_in_use;            // A bit for each that a launch has fixed.
    const Function *recent_kernels[8]; // The newest first.
    unsigned preferences[PREFERENCE_COUNT];
    uint64_t default_pool, pool; // Handles, or 0 until they are needed.
} Context;

// A call that returned an error.
typedef struct {
    Finding finding;
    size_t position; // Among the findings, in time.
    uint64_t site;
    cudaError_t error; // As the call returned it; cudaSuccess if it had no way to.
    bool is_assertion;
    bool is_drivers; // Or NVRTC's. cudaGetLastError knows nothing of it.
} Failure;

// Host memory into which a copy has put bytes that nothing wrote.
typedef struct {
    uint64_t start, end;
    const Object *source;
    const Operation *copy;
    uint64_t source_offset;
    uint8_t label;
} PoisonedRange;

// One runtime call, for --json.
typedef struct {
    const char *name;
    size_t first_operation, operation_count;
    int section;
    cudaError_t result;
    float milliseconds; // What cudaEventElapsedTime said.
    uint64_t threshold; // What cudaMemPoolSetAttribute was given.
} CallRecord;

// A byte of memory that warpsimNameMemory has named.
typedef struct {
    const char *name;
    uint64_t offset;
} NamedByte;

// A section other than 0 has begun, after this many findings.
typedef struct {
    int number;
    size_t findings;
} SectionStart;

typedef struct Device {
    Machine machine;
    int socket, buffer_file;
    uint8_t *buffer;
    uint64_t buffered_page; // The program's page that the buffer holds, until it runs again; or 0.
    bool must_stop, is_disconnected, is_nested;

    // Serves a message that a stream's callback sends while the device waits for it to return.
    void (*serve_nested)(struct Device *device, const Message *message);

    // cuBLAS, cuFFT and cuRAND are built on this API, so libraries_attach supplies these.
    const char *(*name_library_call)(const Message *message);
    cudaError_t (*serve_library_call)(struct Device *device, const uint64_t *argument);
    struct Libraries *libraries; // NULL until one is called.

    // The call being served.
    const char *call;
    Interface interface;
    uint64_t site;
    uint32_t current; // The calling thread's device.
    HostThread *thread;
    bool result_is_hidden;
    const Object *subject; // The memory that it fails over.

    Table kernels;                          // By the address of the host's stub.
    struct RegisterSource *register_source; // May be NULL.
    VECTOR(Symbol) symbols;
    VECTOR(Handle) handles;
    const char *host_symbols; // NULL until a copy uses a static variable.
    Table host_statics;       // What they say of each address that has been asked about.
    VECTOR(Stream *) streams; // The default ones come first.
    uint64_t streams_made;
    VECTOR(uint32_t) child_tracks; // Those of grids that kernels have launched.
    bool default_stream_is_per_thread;
    bool calls_through_libraries;       // Thrust and CUB make calls on the program's behalf.
    Table threads;                      // By their numbers.
    Table pools, allocation_flags;      // Of an Object.
    Clock device_barriers[MAX_DEVICES]; // What all of a device's later work comes after.
    const Clock *callback_clock;
    VECTOR(Operation *) printing; // Kernels whose output the host has not waited for.
    VECTOR(PoisonedRange) poisoned_ranges;
    Context contexts[MAX_DEVICES];
    Driver driver;

    cudaError_t sticky_error;
    bool has_returned_sticky_error;
    VECTOR(Place) discarding_lines;
    Table ignored_sites;
    VECTOR(Failure) unnoticed;
    Failure *last_failure; // Until later work succeeds.
    Failure *lost_work;    // The first launch, copy or memset that failed and was not tried again.

    bool records_calls, noted_timing;
    VECTOR(CallRecord) calls;
    uint64_t call_count, call_to_fail;
    int section;
    VECTOR(SectionStart) sections;
    NamedByte asked_writer;
    float last_elapsed;
    uint64_t last_threshold;
    struct Elapsed *elapsed; // The estimated timeline, with --estimate,
    size_t placed;           // and how many operations are on it.
    Table repeats;           // The launches that were run only in part.
    FILE *sealed_input, *sealed_output;
} Device;

// Serves one runtime function. calls.def says what each is passed.
typedef cudaError_t CallHandler(Device *device, const uint64_t *argument);

#define __WARPSIM_CALL(name, parameters, names, handler, ...) CallHandler call_##handler;
#include "warpsim/include/warpsim/calls.def"
#undef __WARPSIM_CALL
#define __WARPSIM_DRIVER(name, needs, parameters, names, handler, ...) CallHandler call_##handler;
#include "warpsim/include/warpsim/driver_calls.def"
#define __WARPSIM_NVRTC(name, parameters, names, handler, ...) CallHandler call_##handler;
#include "warpsim/include/warpsim/nvrtc_calls.def"

#define DEVICE_NAME "warpsim simulated device"

// Returns from the handler if the expression fails.
#define TRY(expression)                                                                            \
    do {                                                                                           \
        cudaError_t tried = (expression);                                                          \
        if (tried != cudaSuccess) {                                                                \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

// The rules for compiling a step. Results are kept under build/steps, by a hash of their sources,
// so that a folder built on one machine is still good on another.
#pragma once

#include "engine/cache.h"
#include "engine/engine.h"

// The main program of a step that is a Criterion test.
#define TEST_RUNNER "tests/harness/worker/test_runner.c"

typedef enum {
    PRODUCT_WORKER,       // The step with the harness's driver, or alone if it has its own main.
    PRODUCT_EXAMPLE,      // The step with its tutorial's main.cu.
    PRODUCT_DEBUG,        // The same, for cuda-gdb.
    PRODUCT_DEBUG_WORKER, // The worker, likewise.
    PRODUCT_LIBRARY,      // The step as a shared object, for the benchmark.
    PRODUCT_DEVICE_CODE,  // The step's kernels alone, which shows quickly that nvcc accepts it.
    PRODUCT_CHECKER,      // The problem's checks.
    PRODUCT_BENCH,        // The problem's benchmark.
    PRODUCT_PROFILER,     // profiler.cu, as a shared object.
    PRODUCT_TRACER        // The harness's tracer.cu, likewise.
} ProductKind;

typedef struct {
    ProductKind kind;
    const Step *step;
    const char *source; // For the first six kinds.
    Backend backend;
    // For an example whose `source` is a main program: the steps' files that it is linked with.
    const Command *linked;
    // It only shows that nvcc accepts the code, and is never run. A trial is quicker to build, but
    // may fail where the product itself would not.
    bool is_trial;
} Product;

typedef VECTOR(Product) ProductList;

Built build_product(Engine *engine, Product product);

// What a worker is linked with. Each is compiled once, and not with every edit of a step.
typedef enum { WORKER_DRIVER, WORKER_CALLER, WORKER_PARTS } WorkerPart;
Built build_worker_part(Engine *engine, const Step *step, Backend backend, WorkerPart part);

// Builds on all cores, so that build_product then finds them ready.
void build_ahead(Engine *engine, const ProductList *products);

// Modules and libraries that a program loads while it runs, and the launch of their kernels.
//
// A module joins the same two programs as the code that was linked in, but shares no names with it.
// A function's handle is a key of the table of kernels, so the runtime's handlers serve it too. A
// library is a module that belongs to no context.
#include <inttypes.h>
#include <string.h>

#include "warpsim/api/allocations.h"
#include "warpsim/api/arguments.h"
#include "warpsim/api/driver_contexts.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/handles.h"
#include "warpsim/api/host.h"
#include "warpsim/api/kernels.h"
#include "warpsim/api/launches.h"
#include "warpsim/api/loader.h"
#include "warpsim/api/streams.h"
#include "warpsim/api/toolchain.h"
#include "warpsim/include/cuda.h"

static const char NOT_ITS_OWN[] = "a module that NVRTC did not make during this check";

typedef struct {
    Module *checked, *counted; // NULL for a build that this run does not use.
    const PtxModule *optimised;
    const DriverContext *context; // NULL for a library.
    size_t first_object, end_of_objects;
    Table handles; // Of its kernels, by name.
    bool is_unloaded;
} LoadedModule;

typedef struct {
    const LoadedModule *module;
    uint64_t handle;
} LoadedKernel;

static const Module *module_of(const LoadedModule *loaded) {
    return loaded->checked ? loaded->checked : loaded->counted;
}

// A library's handles must outlast the context that was current when they were made.
static uint64_t add_handle(Device *device, const LoadedModule *module, HandleKind kind,
                           void *target) {
    return handle_add(device,
                      module->context         ? kind
                      : kind == HANDLE_MODULE ? HANDLE_LIBRARY
                                              : HANDLE_KERNEL,
                      target);
}

static LoadedModule *find_module(Device *device, uint64_t handle) {
    return handle_find(device, handle,
                       handle_is(device, handle, HANDLE_LIBRARY) ? HANDLE_LIBRARY : HANDLE_MODULE);
}

static const LoadedKernel *find_kernel(Device *device, uint64_t handle) {
    const LoadedKernel *kernel = handle_find(
        device, handle, handle_is(device, handle, HANDLE_KERNEL) ? HANDLE_KERNEL : HANDLE_FUNCTION);
    if (kernel && kernel->module->is_unloaded) {
        call_fail(device, cudaErrorInvalidResourceHandle,
                  "Unload a module only after its last launch.",
                  "the function's module has been unloaded");
        return NULL;
    }
    return kernel;
}

static cudaError_t load_text(Device *device, uint64_t address, char **text) {
    *text = host_read_text(device, address);
    if (!*text) {
        call_fail(device, cudaErrorInvalidValue, NULL, "an argument does not point to a string");
    }
    return *text ? cudaSuccess : cudaErrorInvalidValue;
}

// The compiler's options change no result. Its logs are left empty.
static cudaError_t apply_options(Device *device, uint64_t count, uint64_t options,
                                 uint64_t values) {
    for (uint64_t i = 0, value; i < count; i++) {
        CUjit_option option;
        TRY(argument_load(device, options + i * sizeof option, &option, sizeof option));
        TRY(argument_load(device, values + i * sizeof value, &value, sizeof value));
        TRY(argument_check_choice(device, option, CU_JIT_NUM_OPTIONS - 1));
        if (value && (option == CU_JIT_INFO_LOG_BUFFER || option == CU_JIT_ERROR_LOG_BUFFER)) {
            TRY(argument_store(device, value, "", 1));
        } else if (option == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES || option == CU_JIT_WALL_TIME ||
                   option == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
            TRY(argument_store_word(device, values + i * sizeof value, 0));
        }
    }
    return cudaSuccess;
}

static cudaError_t refuse_image(Device *device, const char *what, const char *advice) {
    Finding *finding = call_finding(device, FINDING_UNSUPPORTED);
    if (finding) {
        finding->message = describe(&device->machine, "warpsim cannot load %s", what);
        finding->advice = advice;
    }
    return call_refuse(device, what);
}

static cudaError_t check_image(Device *device, const char *image) {
    static const char REBUILD[] =
        "Build the module from its source with warpsim in nvcc's place: -cubin, -fatbin or -ptx.";
    bool is_cubin = text_starts_with(image, "\177ELF");
    if (is_cubin || text_starts_with(image, "\x50\xed\x55\xba")) {
        return refuse_image(device, is_cubin ? "nvcc's cubin" : "nvcc's fatbin", REBUILD);
    }
    if (!strstr(image, ".version")) {
        return call_fail(device, cudaErrorInvalidKernelImage,
                         "Load what NVRTC or the compiler made, and not CUDA source. NVRTC gives a "
                         "cubin only for --gpu-architecture=sm_NN.",
                         "the image is neither PTX nor a cubin");
    }
    // The program could otherwise have one build checked and quite another counted.
    if (device->sealed_input && !table_get(&device->driver.own_images, image, 0)) {
        return refuse_image(device, NOT_ITS_OWN, NULL);
    }
    return cudaSuccess;
}

static cudaError_t check_code(Device *device, const ModuleCode *code) {
    uint32_t capability = device->machine.settings.capability;
    if (code->architecture > capability) {
        return call_fail(
            device, cudaErrorNoKernelImageForDevice,
            "Compile it for the device that loads it. The program's own -arch chooses that device.",
            "the module is for sm_%" PRIu32 " and the device is an sm_%" PRIu32, code->architecture,
            capability);
    }
    return cudaSuccess;
}

// It takes over the code.
static bool add_code(Device *device, const ModuleCode *code, LoadedModule *loaded) {
    Machine *machine = &device->machine;
    const struct {
        bool is_used;
        Program *program;
        PtxModule *ptx;
        Module **module;
    } builds[] = {{machine->settings.checks, &machine->checked, code->checked, &loaded->checked},
                  {machine->settings.counts || !machine->settings.checks, &machine->counted,
                   code->counted, &loaded->counted}};
    bool is_good = true;
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        Program *program = builds[i].program;
        if (builds[i].is_used) {
            is_good &= loader_add_parsed(device, program, builds[i].ptx, code->name);
            *builds[i].module = program->modules.at[program->modules.count - 1];
        } else {
            VECTOR_PUSH(device->driver.spare_builds, builds[i].ptx);
        }
    }
    loaded->optimised = code->counted;
    loaded->first_object = machine->memory.objects.count;
    is_good = is_good && loader_finish(device);
    loaded->end_of_objects = machine->memory.objects.count;
    return is_good;
}

cudaError_t call_load_module(Device *device, const uint64_t *argument) {
    bool is_path = argument[2], is_library = argument[3];
    OWNED char *text = NULL;
    TRY(load_text(device, argument[1], &text));
    TRY(apply_options(device, argument[4], argument[5], argument[6]));
    if (is_path && device->sealed_input) {
        return refuse_image(device, NOT_ITS_OWN, NULL);
    }
    OWNED char *contents = is_path ? host_read_file(device, argument[1]) : NULL;
    if (is_path && !contents) {
        return call_fail(device, cudaErrorFileNotFound, NULL, "it cannot read %s", text);
    }
    const char *image = is_path ? contents : text;
    TRY(check_image(device, image));
    ModuleCode code;
    if (!device->driver.toolchain->unpack(device, image, is_path ? text : NULL, &code)) {
        return refuse_image(device, "a module that another version of it made", "Build it again.");
    }
    cudaError_t error = check_code(device, &code);
    if (error) {
        ptx_free(code.checked);
        ptx_free(code.counted);
        return error;
    }
    LoadedModule *loaded = arena_take(&device->machine.words, 1, sizeof *loaded);
    loaded->context = is_library ? NULL : context_current(device);
    if (!add_code(device, &code, loaded)) {
        device->must_stop = true;
        return cudaErrorInvalidPtx;
    }
    return argument_store_word(device, argument[0],
                               add_handle(device, loaded, HANDLE_MODULE, loaded));
}

cudaError_t call_unload_module(Device *device, const uint64_t *argument) {
    LoadedModule *loaded = find_module(device, argument[0]);
    if (!loaded) {
        return cudaErrorInvalidResourceHandle;
    }
    for (size_t i = loaded->first_object; i < loaded->end_of_objects; i++) {
        Object *object = device->machine.memory.objects.at[i];
        // This frees the program's own variables as cudaFree would.
        if (!object->freed && object->variable->ptx->visible) {
            TRY(host_wait_for_queued(device, device_set(object->device)));
            allocation_release(device, object);
        }
    }
    loaded->is_unloaded = true;
    handle_destroy(device, argument[0]);
    return cudaSuccess;
}

static cudaError_t fail_to_find(Device *device, const Module *module, const char *name) {
    Text kernels = {0};
    const char *advice = NULL;
    VECTOR_EACH (function, module->ptx->functions) {
        if (!function->is_kernel || !function->is_defined) {
            continue;
        }
        OWNED char *plain = source_name(function->name);
        text_addf(&kernels, "%s%s", kernels.length ? ", " : "", function->name);
        if (strcspn(plain, "<") == strcspn(name, "<") &&
            !strncmp(plain, name, strcspn(name, "<"))) {
            advice = describe(&device->machine,
                              "C++ has named it %s. Declare it extern \"C\", or ask for that name "
                              "with nvrtcAddNameExpression and nvrtcGetLoweredName.",
                              function->name);
        }
    }
    OWNED char *list = text_take(&kernels);
    return call_fail(device, cudaErrorSymbolNotFound,
                     advice ? advice
                            : describe(&device->machine, "It has %s.", *list ? list : "none"),
                     "the module has no kernel named %s", name);
}

static LoadedKernel *add_kernel(Device *device, LoadedModule *loaded, const char *name) {
    Arena *arena = &device->machine.words;
    Kernel *kernel = arena_take(arena, 1, sizeof *kernel);
    kernel->checked = loaded->checked ? module_function(loaded->checked, name) : NULL;
    kernel->counted = loaded->counted ? module_function(loaded->counted, name) : NULL;
    Function *function = kernel_function(kernel);
    if (!kernel->checked != !loaded->checked || !kernel->counted != !loaded->counted ||
        !function->ptx->is_kernel) {
        return NULL;
    }
    VECTOR_EACH (optimised, loaded->optimised->functions) {
        if (optimised->is_defined && text_equal(optimised->name, name)) {
            function->resources = resources_estimate(loaded->optimised, optimised);
        }
    }
    LoadedKernel *added = arena_take(arena, 1, sizeof *added);
    *added = (LoadedKernel){loaded, add_handle(device, loaded, HANDLE_FUNCTION, added)};
    table_put(&device->kernels, NULL, added->handle, kernel);
    table_put(&loaded->handles, function->ptx->name, 0, added);
    return added;
}

cudaError_t call_module_kernel(Device *device, const uint64_t *argument) {
    LoadedModule *loaded = find_module(device, argument[1]);
    if (!loaded) {
        return cudaErrorInvalidResourceHandle;
    }
    OWNED char *name = NULL;
    TRY(load_text(device, argument[2], &name));
    const LoadedKernel *kernel = table_get(&loaded->handles, name, 0);
    kernel = kernel ? kernel : add_kernel(device, loaded, name);
    return kernel ? argument_store_word(device, argument[0], kernel->handle)
                  : fail_to_find(device, module_of(loaded), name);
}

cudaError_t call_module_variable(Device *device, const uint64_t *argument) {
    const LoadedModule *loaded = find_module(device, argument[2]);
    if (!loaded) {
        return cudaErrorInvalidResourceHandle;
    }
    if (!argument[0] && !argument[1]) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "both places for its answer are null");
    }
    OWNED char *name = NULL;
    TRY(load_text(device, argument[3], &name));
    const Variable *variable = module_variable(module_of(loaded), NULL, name);
    if (!variable || variable->ptx->space == SPACE_SHARED) {
        return call_fail(device, cudaErrorSymbolNotFound, NULL,
                         "the module has no variable named %s", name);
    }
    if (argument[0]) {
        TRY(argument_store_word(device, argument[0], variable->addresses[device->current]));
    }
    return argument[1] ? argument_store_word(device, argument[1], variable->ptx->bytes)
                       : cudaSuccess;
}

// A library serves as its own module, and a kernel as its own function.
cudaError_t call_same_handle(Device *device, const uint64_t *argument) {
    bool is_known = argument[2] ? find_kernel(device, argument[1]) != NULL
                                : find_module(device, argument[1]) != NULL;
    return is_known ? argument_store_word(device, argument[0], argument[1])
                    : cudaErrorInvalidResourceHandle;
}

static cudaError_t check_launchable(Device *device, uint64_t handle) {
    const LoadedKernel *kernel = find_kernel(device, handle);
    const DriverContext *context = kernel ? kernel->module->context : NULL;
    if (context && context != context_current(device)) {
        return call_fail(device, cudaErrorInvalidResourceHandle,
                         "Each context needs its own cuModuleLoad.",
                         "the function's module was loaded in another context");
    }
    return kernel ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t call_launch_function(Device *device, const uint64_t *argument) {
    struct cudaKernelNodeParams launch;
    TRY(argument_load(device, argument[0], &launch, sizeof launch));
    TRY(check_launchable(device, (uintptr_t)launch.func));
    return launch_submit(device, &launch, argument[2], argument[1]);
}

cudaError_t call_launch_function_with_attributes(Device *device, const uint64_t *argument) {
    TRY(check_launchable(device, argument[1]));
    return call_launch_with_attributes(device, argument);
}

cudaError_t call_function_block_size(Device *device, const uint64_t *argument) {
    return argument[5] ? call_refuse(device, "shared memory that a function of the host's sizes")
                       : call_best_block_size(device, argument);
}

cudaError_t call_function_attribute(Device *device, const uint64_t *argument) {
    const Kernel *kernel =
        find_kernel(device, argument[2]) ? kernel_find(device, argument[2]) : NULL;
    if (!kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    TRY(argument_check_choice(device, argument[1], CU_FUNC_ATTRIBUTE_MAX - 1));
    struct cudaFuncAttributes known = kernel_attributes(device, kernel);
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = known.maxThreadsPerBlock,
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)known.sharedSizeBytes,
        [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)known.constSizeBytes,
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)known.localSizeBytes,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = known.numRegs,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = known.ptxVersion,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = known.binaryVersion,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = known.maxDynamicSharedSizeBytes,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = known.preferredShmemCarveout};
    return argument_store_int(device, argument[0], values[argument[1]]);
}

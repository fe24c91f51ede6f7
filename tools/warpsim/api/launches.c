#include "warpsim/api/launches.h"

#include <string.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/children.h"
#include "warpsim/api/clusters.h"
#include "warpsim/api/context.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/graphs.h"
#include "warpsim/api/host.h"
#include "warpsim/api/kernels.h"
#include "warpsim/api/launch_arguments.h"
#include "warpsim/api/launch_checks.h"
#include "warpsim/api/repeats.h"
#include "warpsim/api/streams.h"
#include "warpsim/core/exec/schedule.h"
#include "warpsim/core/program/decode.h"
#include "warpsim/lockstep/lockstep.h"

static const cudaError_t FAULT_ERRORS[] = {[FAULT_NONE] = cudaSuccess,
                                           [FAULT_ADDRESS] = cudaErrorIllegalAddress,
                                           [FAULT_MISALIGNED] = cudaErrorMisalignedAddress,
                                           [FAULT_ASSERT] = cudaErrorAssert,
                                           [FAULT_TRAP] = cudaErrorLaunchFailure};

// Reports speak of memory as the kernel does. `is_running` gives the names, or takes them back.
static void name_arguments(Device *device, const Work *work, bool is_running) {
    const Function *kernel = kernel_function(work->kernel);
    VECTOR_EACH (variable, kernel->objects) {
        uint64_t address = 0;
        size_t index = (size_t)variable->parameter - 1;
        if (index < kernel->parameters.count &&
            kernel->parameters.at[index].bytes == sizeof address) {
            memcpy(&address, work->parameters + kernel->parameters.at[index].offset,
                   sizeof address);
        }
        Object *object = memory_find(&device->machine.memory, address);
        if (object && object->address == address) {
            object->parameter_name = is_running ? variable->name : NULL;
        }
    }
}

static void exchange_mirrors(Device *device, bool to_host) {
    VECTOR_EACH (mirror, device->machine.memory.mirrors) {
        if (to_host) {
            host_write(device, (*mirror)->address, (*mirror)->data, (*mirror)->bytes);
        } else {
            host_read(device, (*mirror)->address, (*mirror)->data, (*mirror)->bytes);
        }
    }
}

// The lockstep engine never touches a mirror, so a launch that gets through it needs none.
static void fetch_mirrors(Device *device, bool *are_fetched) {
    if (!*are_fetched) {
        exchange_mirrors(device, false);
    }
    *are_fetched = true;
}

static Launch run_build(Device *device, const Work *work, Operation *operation, LaunchMode mode,
                        uint64_t step_limit, bool *has_mirrors) {
    Machine *machine = &device->machine;
    bool is_checked = mode == MODE_CHECK;
    Launch launch = {.machine = machine,
                     .program = is_checked ? &machine->checked : &machine->counted,
                     .operation = operation,
                     .kernel = is_checked ? work->kernel->checked : work->kernel->counted,
                     .parameters = work->parameters,
                     .mode = mode,
                     .step_limit = step_limit};
    program_bind(launch.program, operation->device);
    decode_function(launch.kernel);
    if (!lockstep_run(&launch)) {
        fetch_mirrors(device, has_mirrors);
        schedule_run(&launch);
        lockstep_note_interpreted(&launch);
    }
    return launch;
}

static cudaError_t run_grid(Device *device, const Work *work, uint32_t track,
                            const Operation **start, Children *children) {
    Machine *machine = &device->machine;
    if ((*start)->parent &&
        extent_size(work->geometry.grid) > MAX_LAUNCH_THREADS / extent_size(work->geometry.block)) {
        return call_refuse(device, "a launch of more than 2^28 threads; try a smaller size");
    }
    uint32_t warps_per_block =
        (uint32_t)((extent_size(work->geometry.block) + WARP_SIZE - 1) / WARP_SIZE);
    // Serial numbers tell races apart, which a sampled run does not look for.
    uint64_t warps = extent_size(work->geometry.grid) * warps_per_block;
    warps =
        machine->settings.samples && machine->is_incomplete ? 1 : LESSER(warps, MAX_LAUNCH_THREADS);
    if (warps + MAX_LAUNCH_THREADS > UINT32_MAX - machine->timeline.serials_used) {
        return call_refuse(device, "more than 4,000 million warps in one run");
    }
    Operation *operation =
        work_queue(device, work, track,
                   (Operation){.kind = OPERATION_KERNEL,
                               .kernel = kernel_function(work->kernel),
                               .geometry = work->geometry,
                               .starts_early = work->may_start_early && !(*start)->parent,
                               .warps_per_block = warps_per_block,
                               .parent = (*start)->parent,
                               .launched_at = (*start)->launched_at,
                               .slots = (*start)->slots},
                   (uint32_t)warps);
    *start = operation;
    operation->static_shared_bytes = kernel_static_shared_bytes(work->kernel);
    if (repeats_reuse(device, work, operation)) {
        return cudaSuccess;
    }
    context_note_launch(device, operation->kernel);
    bool has_mirrors = false;
    if (machine->settings.samples) {
        fetch_mirrors(device, &has_mirrors);
        repeats_fill_inputs(device, work);
    }
    name_arguments(device, work, true);
    uint64_t step_limit = machine->settings.step_limit;
    if (machine->settings.checks && machine->settings.counts && !machine->findings.all.count) {
        Launch dry_run = run_build(device, work, operation, MODE_DRY_RUN, step_limit, &has_mirrors);
        // If even the optimised code passes the limit, the checked run only has to say where.
        step_limit /= dry_run.steps - dry_run.steps_at_last_exit > step_limit ? 8 : 1;
    }
    Launch launch =
        run_build(device, work, operation, machine->settings.checks ? MODE_CHECK : MODE_FAST,
                  step_limit, &has_mirrors);
    name_arguments(device, work, false);
    repeats_remember(device, work, operation);
    if (has_mirrors) {
        exchange_mirrors(device, true);
    }
    if (operation->output.length) {
        VECTOR_PUSH(device->printing, operation);
    }
    if (launch.fault_place.file) {
        failures_note_assertion(device, launch.fault_place);
    }
    device->sticky_error = FAULT_ERRORS[launch.sample.failure ? FAULT_NONE : launch.fault];
    device->must_stop |= launch.is_endless;
    *children = launch.children;
    return cudaSuccess;
}

static cudaError_t run_launch(Device *device, const Work *work, uint32_t track) {
    return children_run_family(device, work, track, run_grid);
}

// How a launch's blocks work together, and with the kernel before.
typedef struct {
    bool cooperative;
    uint32_t cluster[3];
    bool may_start_early;
} Grouping;

static cudaError_t describe_launch(Device *device, Work *work,
                                   const struct cudaKernelNodeParams *launch, Grouping grouping) {
    *work = work_begin(device, run_launch);
    work->kernel = kernel_find(device, (uintptr_t)launch->func);
    if (!work->kernel) {
        return cudaErrorInvalidResourceHandle;
    }
    dim3 grid = launch->gridDim, block = launch->blockDim;
    work->geometry = (Geometry){{grid.x, grid.y, grid.z},
                                {block.x, block.y, block.z},
                                launch->sharedMemBytes,
                                grouping.cooperative};
    work->may_start_early = grouping.may_start_early;
    memcpy(work->geometry.cluster, grouping.cluster, sizeof grouping.cluster);
    TRY(launch_check(device, work->kernel, &work->geometry));
    TRY(clusters_check_launch(device, work->kernel, &work->geometry));

    const Function *function = kernel_function(work->kernel);
    work->parameters = arena_take(&device->machine.words, function_parameter_bytes(function), 1);
    return launch_load_arguments(device, function, launch, work->parameters);
}

// A launch that fails also spoils the capture that it was meant for.
static cudaError_t submit(Device *device, const struct cudaKernelNodeParams *launch,
                          Grouping grouping, uint64_t handle) {
    Work work;
    cudaError_t error = describe_launch(device, &work, launch, grouping);
    if (!error) {
        return stream_submit(device, handle, &work, false);
    }
    const Stream *stream = stream_find(device, handle);
    if (stream && stream->capture) {
        stream->capture->is_invalidated = true;
    }
    return error;
}

cudaError_t launch_submit(Device *device, const struct cudaKernelNodeParams *launch,
                          bool cooperative, uint64_t handle) {
    return submit(device, launch, (Grouping){cooperative}, handle);
}

cudaError_t call_launch(Device *device, const uint64_t *argument) {
    // NOLINTBEGIN(performance-no-int-to-ptr)
    struct cudaKernelNodeParams launch = {.func = (void *)argument[0],
                                          .kernelParams = (void **)argument[3],
                                          .sharedMemBytes =
                                              (unsigned)LESSER(argument[4], UINT32_MAX)};
    // NOLINTEND(performance-no-int-to-ptr)
    TRY(argument_load(device, argument[1], &launch.gridDim, sizeof(dim3)));
    TRY(argument_load(device, argument[2], &launch.blockDim, sizeof(dim3)));
    return submit(device, &launch, (Grouping){argument[6]}, argument[5]);
}

// The attributes that are not named here are hints.
static cudaError_t apply_attribute(Device *device, const cudaLaunchAttribute *attribute,
                                   Grouping *grouping) {
    const cudaLaunchAttributeValue *value = &attribute->val;
    switch (attribute->id) {
    case cudaLaunchAttributeCooperative:
        grouping->cooperative = value->cooperative;
        return cudaSuccess;
    case cudaLaunchAttributeClusterDimension:
        memcpy(grouping->cluster, &value->clusterDim, sizeof grouping->cluster);
        return cudaSuccess;
    case cudaLaunchAttributeProgrammaticStreamSerialization:
        grouping->may_start_early = value->programmaticStreamSerializationAllowed &&
                                    device->machine.settings.capability >= 90;
        return cudaSuccess;
    case cudaLaunchAttributeProgrammaticEvent:
    case cudaLaunchAttributeLaunchCompletionEvent:
        return call_refuse(device, "an event that a launch records");
    default:
        return argument_check_choice(device, attribute->id,
                                     cudaLaunchAttributeNvlinkUtilCentricScheduling);
    }
}

cudaError_t call_launch_with_attributes(Device *device, const uint64_t *argument) {
    cudaLaunchConfig_t given;
    TRY(argument_load(device, argument[0], &given, sizeof given));
    // A CUlaunchConfig differs only in having 32 bits here, and then padding.
    given.dynamicSmemBytes &= device->interface == INTERFACE_DRIVER ? UINT32_MAX : SIZE_MAX;
    Grouping grouping = {0};
    for (unsigned i = 0; i < given.numAttrs; i++) {
        cudaLaunchAttribute attribute;
        TRY(argument_load(device, (uintptr_t)given.attrs + i * sizeof attribute, &attribute,
                          sizeof attribute));
        TRY(apply_attribute(device, &attribute, &grouping));
    }
    // NOLINTBEGIN(performance-no-int-to-ptr)
    struct cudaKernelNodeParams launch = {
        (void *)argument[1],  given.gridDim,
        given.blockDim,       (unsigned)LESSER(given.dynamicSmemBytes, UINT32_MAX),
        (void **)argument[2], (void **)argument[3]};
    // NOLINTEND(performance-no-int-to-ptr)
    return submit(device, &launch, grouping, (uintptr_t)given.stream);
}

cudaError_t launch_describe_node(Device *device, uint64_t address, Work *work) {
    struct cudaKernelNodeParams launch;
    TRY(argument_load(device, address, &launch, sizeof launch));
    return describe_launch(device, work, &launch, (Grouping){0});
}

#include "warpsim/api/launch_arguments.h"

#include <inttypes.h>

#include "warpsim/api/arguments.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/host.h"
#include "warpsim/include/cuda.h"

// The driver follows these pointers without a check, so there is no error to return.
static cudaError_t report_bad_pointer(Device *device, const Function *kernel, size_t index,
                                      uint64_t pointer) {
    Machine *machine = &device->machine;
    const Object *object = memory_find(&machine->memory, pointer);
    Finding *finding = call_finding(device, object ? FINDING_HOST_ACCESS : FINDING_API_MISUSE);
    if (finding) {
        finding->message = describe(
            machine, "this launch looks for argument %zu of %s %s", index + 1, kernel->name,
            object ? "in the device's memory" : "at an address that is not valid");
        finding->evidence = "On a GPU, the program would have crashed here.";
        finding->advice = describe(
            machine,
            "The array must hold the address of each of the kernel's %zu arguments, even of those "
            "that are pointers already.",
            kernel->parameters.count);
    }
    device->must_stop = true;
    return cudaErrorInvalidValue;
}

static cudaError_t load_each(Device *device, const Function *kernel, uint64_t pointers,
                             uint8_t *parameters) {
    for (uint64_t i = 0, pointer; i < kernel->parameters.count; i++) {
        FrameRange range = kernel->parameters.at[i];
        TRY(argument_load(device, pointers + i * sizeof pointer, &pointer, sizeof pointer));
        if (!host_read(device, pointer, parameters + range.offset, range.bytes)) {
            return report_bad_pointer(device, kernel, i, pointer);
        }
    }
    return cudaSuccess;
}

// Each argument lies at the next multiple of its alignment, as in a struct.
static cudaError_t load_packed(Device *device, const Function *kernel, uint64_t buffer,
                               uint64_t given_bytes, uint8_t *parameters) {
    uint64_t offset = 0;
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        FrameRange range = kernel->parameters.at[i];
        uint64_t alignment = kernel->ptx->parameters.at[i].alignment;
        offset = (offset + alignment - 1) / alignment * alignment;
        if (offset + range.bytes > given_bytes) {
            return call_fail(device, cudaErrorInvalidValue,
                             "Each argument lies at a multiple of its own alignment.",
                             "argument %zu of %s ends at byte %" PRIu64
                             ", and the buffer has %" PRIu64,
                             i + 1, kernel->name, offset + range.bytes, given_bytes);
        }
        TRY(argument_load(device, buffer + offset, parameters + range.offset, range.bytes));
        offset += range.bytes;
    }
    return given_bytes <= offset
               ? cudaSuccess
               : call_fail(device, cudaErrorLaunchOutOfResources,
                           "A struct's padding after the last argument does not count.",
                           "the buffer has %" PRIu64
                           " bytes, and the arguments of %s have %" PRIu64,
                           given_bytes, kernel->name, offset);
}

cudaError_t launch_load_arguments(Device *device, const Function *kernel,
                                  const struct cudaKernelNodeParams *launch, uint8_t *parameters) {
    if (!launch->extra) {
        return load_each(device, kernel, (uintptr_t)launch->kernelParams, parameters);
    }
    if (launch->kernelParams) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "it has arguments both in an array and in `extra`");
    }
    uint64_t buffer = 0, bytes = 0, key, value;
    for (uint64_t at = (uintptr_t)launch->extra;; at += sizeof key + sizeof value) {
        TRY(argument_load(device, at, &key, sizeof key));
        if (key == CU_LAUNCH_PARAM_END_AS_INT) {
            return load_packed(device, kernel, buffer, bytes, parameters);
        }
        TRY(argument_check_choice(device, key, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT));
        TRY(argument_load(device, at + sizeof key, &value, sizeof value));
        if (key == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) {
            buffer = value;
        } else {
            TRY(argument_load(device, value, &bytes, sizeof bytes));
        }
    }
}

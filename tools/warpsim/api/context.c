#include "warpsim/api/context.h"

#include "warpsim/api/arguments.h"
#include "warpsim/api/devices.h"
#include "warpsim/api/failures.h"

enum { MOST_STACK_BYTES = 512 << 10, STACK_UNIT = 16, MOST_FETCH_BYTES = 128 };

static const Context DEFAULTS = {.limits = {[cudaLimitStackSize] = 1024,
                                            [cudaLimitPrintfFifoSize] = 8650752,
                                            [cudaLimitMallocHeapSize] = 8 << 20,
                                            [cudaLimitDevRuntimeSyncDepth] = 2,
                                            [cudaLimitDevRuntimePendingLaunchCount] = 2048,
                                            [cudaLimitMaxL2FetchGranularity] = 64}};

static const struct {
    enum cudaLimit limit;
    const char *function;
} USES[] = {{cudaLimitMallocHeapSize, "malloc"}, {cudaLimitPrintfFifoSize, "vprintf"}};

static void tell_machine(Device *device, uint32_t number) {
    const uint64_t *limits = device->contexts[number].limits;
    device->machine.stack_limit[number] = limits[cudaLimitStackSize];
    device->machine.heap_limit[number] = limits[cudaLimitMallocHeapSize];
}

void context_reset(Device *device, uint32_t number) {
    device->contexts[number] = DEFAULTS;
    tell_machine(device, number);
}

void context_note_launch(Device *device, const Function *kernel) {
    Context *context = &device->contexts[device->current];
    const Function **recent = context->recent_kernels;
    for (size_t i = 0; i < COUNT_OF(context->recent_kernels); i++) {
        if (recent[i] == kernel) {
            return;
        }
    }
    for (size_t i = 0; i < COUNT_OF(USES); i++) {
        context->limits_in_use |= function_mentions(kernel, USES[i].function) << USES[i].limit;
    }
    for (size_t i = COUNT_OF(context->recent_kernels) - 1; i > 0; i--) {
        recent[i] = recent[i - 1];
    }
    recent[0] = kernel;
}

static cudaError_t check_limit(Device *device, uint64_t limit) {
    return limit < COUNT_OF(DEFAULTS.limits)
               ? cudaSuccess
               : call_fail(device, cudaErrorUnsupportedLimit, NULL, "there is no such limit");
}

cudaError_t call_set_limit(Device *device, const uint64_t *argument) {
    Context *context = &device->contexts[device->current];
    uint64_t limit = argument[0], value = argument[1];
    TRY(check_limit(device, limit));
    if (context->limits_in_use >> limit & 1) {
        return call_fail(device, cudaErrorInvalidValue, "Set it before the first launch.",
                         "a kernel that depends on this limit has already been launched");
    }
    uint64_t most = limit == cudaLimitStackSize               ? MOST_STACK_BYTES
                    : limit == cudaLimitMaxL2FetchGranularity ? MOST_FETCH_BYTES
                                                              : UINT64_MAX;
    if (value > most) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "this limit can be %d bytes at most",
                         (int)most);
    }
    context->limits[limit] =
        limit == cudaLimitStackSize ? (value + STACK_UNIT - 1) / STACK_UNIT * STACK_UNIT : value;
    tell_machine(device, device->current);
    return cudaSuccess;
}

cudaError_t call_get_limit(Device *device, const uint64_t *argument) {
    TRY(check_limit(device, argument[1]));
    return argument_store_word(device, argument[0],
                               device->contexts[device->current].limits[argument[1]]);
}

// Preferences change no result, so they are only checked and kept.
static cudaError_t set_preference(Device *device, Context *context, uint64_t which,
                                  uint64_t value) {
    uint64_t schedule = value & cudaDeviceScheduleMask;
    if (which == PREFERENCE_CACHE) {
        TRY(argument_check_choice(device, value, cudaFuncCachePreferEqual));
    } else {
        uint64_t one_schedule = schedule & -schedule;
        TRY(argument_check_flags(device, value,
                                 (cudaDeviceMask & ~cudaDeviceScheduleMask) | one_schedule));
    }
    context->preferences[which % PREFERENCE_COUNT] = (unsigned)value;
    return cudaSuccess;
}

cudaError_t call_set_preference(Device *device, const uint64_t *argument) {
    return set_preference(device, &device->contexts[device->current], argument[0], argument[1]);
}

cudaError_t call_initialise_device(Device *device, const uint64_t *argument) {
    TRY(devices_check_number(device, argument[0]));
    return argument[2] & cudaInitDeviceFlagsAreValid
               ? set_preference(device, &device->contexts[argument[0]], PREFERENCE_FLAGS,
                                argument[1])
               : cudaSuccess;
}

cudaError_t call_get_preference(Device *device, const uint64_t *argument) {
    unsigned value = device->contexts[device->current].preferences[argument[0] % PREFERENCE_COUNT];
    return argument_store_int(
        device, argument[1],
        (int)(argument[0] == PREFERENCE_FLAGS ? value | cudaDeviceMapHost : value));
}

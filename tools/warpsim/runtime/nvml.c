// NVML, answered from what the runtime API says of each device.
#include "warpsim/include/nvml.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "warpsim/include/cuda_runtime_api.h"

// Leaves the function unless the library has started, and the call's arguments are good.
#define REQUIRE(is_valid)                                                                          \
    if (!starts || !(is_valid)) {                                                                  \
        return starts ? NVML_ERROR_INVALID_ARGUMENT : NVML_ERROR_UNINITIALIZED;                    \
    }

static atomic_int starts; // Each nvmlInit needs its own nvmlShutdown.

static unsigned device_count(void) {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? (unsigned)count : 0;
}

// A handle is its device's number plus one.
static int number_of(nvmlDevice_t device) {
    return (int)((uintptr_t)device - 1);
}

static bool exists(nvmlDevice_t device) {
    return (uintptr_t)device - 1 < device_count();
}

static int attribute(nvmlDevice_t device, enum cudaDeviceAttr which) {
    int value = 0;
    return cudaDeviceGetAttribute(&value, which, number_of(device)) == cudaSuccess ? value : 0;
}

nvmlReturn_t nvmlInit(void) {
    starts++;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void) {
    REQUIRE(true);
    starts--;
    return NVML_SUCCESS;
}

const char *nvmlErrorString(nvmlReturn_t result) {
    static const char *const TEXTS[] = {"Success",
                                        "Uninitialized",
                                        "Invalid Argument",
                                        "Not Supported",
                                        "Insufficient Permissions",
                                        "Already Initialized",
                                        "Not Found",
                                        "Insufficient Size"};
    return result < sizeof TEXTS / sizeof *TEXTS ? TEXTS[result] : "Unknown Error";
}

nvmlReturn_t nvmlDeviceGetCount(unsigned *count) {
    REQUIRE(count);
    *count = device_count();
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
    REQUIRE(device && index < device_count());
    *device = (nvmlDevice_t)((uintptr_t)index + 1); // NOLINT(performance-no-int-to-ptr)
    return NVML_SUCCESS;
}

// A device's bus is its number.
nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *bus, nvmlDevice_t *device) {
    unsigned domain, number, slot;
    // NOLINTNEXTLINE(cert-err34-c): the widths keep each number in range.
    REQUIRE(bus && device && sscanf(bus, "%8x:%2x:%2x", &domain, &number, &slot) == 3);
    return domain || slot || number >= device_count() ? NVML_ERROR_NOT_FOUND
                                                      : nvmlDeviceGetHandleByIndex(number, device);
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index) {
    REQUIRE(exists(device) && index);
    *index = (unsigned)number_of(device);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned room) {
    REQUIRE(exists(device) && name);
    struct cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, number_of(device)) != cudaSuccess) {
        return NVML_ERROR_UNKNOWN;
    }
    return (unsigned)snprintf(name, room, "%s", properties.name) < room
               ? NVML_SUCCESS
               : NVML_ERROR_INSUFFICIENT_SIZE;
}

nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *info) {
    REQUIRE(exists(device) && info);
    enum { VENDOR = 0x10DE };
    *info = (nvmlPciInfo_t){.bus = (unsigned)attribute(device, cudaDevAttrPciBusId),
                            .pciDeviceId = VENDOR};
    snprintf(info->busId, sizeof info->busId, "00000000:%02X:00.0", info->bus);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
    REQUIRE(exists(device) && major && minor);
    *major = attribute(device, cudaDevAttrComputeCapabilityMajor);
    *minor = attribute(device, cudaDevAttrComputeCapabilityMinor);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
    REQUIRE(exists(device) && memory);
    int current;
    size_t available, total;
    if (cudaGetDevice(&current) != cudaSuccess) {
        return NVML_ERROR_UNKNOWN;
    }
    // The runtime tells only of the current device.
    bool is_other = current != number_of(device);
    bool is_known = (!is_other || cudaSetDevice(number_of(device)) == cudaSuccess) &&
                    cudaMemGetInfo(&available, &total) == cudaSuccess;
    if ((is_other && cudaSetDevice(current) != cudaSuccess) || !is_known) {
        return NVML_ERROR_UNKNOWN;
    }
    *memory = (nvmlMemory_t){total, available, total - available};
    return NVML_SUCCESS;
}

static unsigned speed_of(nvmlDevice_t device, nvmlClockType_t clock) {
    return (unsigned)attribute(device, clock == NVML_CLOCK_MEM ? cudaDevAttrMemoryClockRate
                                                               : cudaDevAttrClockRate) /
           1000;
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *mhz) {
    REQUIRE(exists(device) && clock <= NVML_CLOCK_VIDEO && mhz);
    if (clock == NVML_CLOCK_VIDEO) {
        return NVML_ERROR_NOT_SUPPORTED;
    }
    *mhz = speed_of(device, clock);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *mhz) {
    return nvmlDeviceGetClockInfo(device, clock, mhz);
}

nvmlReturn_t nvmlDeviceGetApplicationsClock(nvmlDevice_t device, nvmlClockType_t clock,
                                            unsigned *mhz) {
    return nvmlDeviceGetClockInfo(device, clock, mhz);
}

// `count` comes with the room in `mhz`, and leaves with the length of the list.
static nvmlReturn_t list_speeds(nvmlDevice_t device, nvmlClockType_t clock, unsigned *count,
                                unsigned *mhz) {
    REQUIRE(exists(device) && count);
    unsigned room = *count;
    *count = 1;
    return room ? nvmlDeviceGetClockInfo(device, clock, mhz) : NVML_ERROR_INSUFFICIENT_SIZE;
}

nvmlReturn_t nvmlDeviceGetSupportedMemoryClocks(nvmlDevice_t device, unsigned *count,
                                                unsigned *mhz) {
    return list_speeds(device, NVML_CLOCK_MEM, count, mhz);
}

nvmlReturn_t nvmlDeviceGetSupportedGraphicsClocks(nvmlDevice_t device, unsigned memory_mhz,
                                                  unsigned *count, unsigned *mhz) {
    REQUIRE(exists(device));
    return memory_mhz == speed_of(device, NVML_CLOCK_MEM)
               ? list_speeds(device, NVML_CLOCK_GRAPHICS, count, mhz)
               : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetAPIRestriction(nvmlDevice_t device, nvmlRestrictedAPI_t api,
                                         nvmlEnableState_t *is_restricted) {
    REQUIRE(exists(device) && api <= NVML_RESTRICTED_API_SET_AUTO_BOOSTED_CLOCKS && is_restricted);
    *is_restricted = NVML_FEATURE_ENABLED;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceSetApplicationsClocks(nvmlDevice_t device, unsigned memory_mhz,
                                             unsigned graphics_mhz) {
    REQUIRE(exists(device) && memory_mhz == speed_of(device, NVML_CLOCK_MEM) &&
            graphics_mhz == speed_of(device, NVML_CLOCK_GRAPHICS));
    return NVML_ERROR_NO_PERMISSION;
}

nvmlReturn_t nvmlDeviceResetApplicationsClocks(nvmlDevice_t device) {
    REQUIRE(exists(device));
    return NVML_ERROR_NO_PERMISSION;
}

static nvmlReturn_t read_sensor(nvmlDevice_t device, const void *reading) {
    REQUIRE(exists(device) && reading);
    return NVML_ERROR_NOT_SUPPORTED;
}

// NOLINTBEGIN(readability-non-const-parameter): the signatures are NVML's.
nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                      unsigned *celsius) {
    REQUIRE(sensor == NVML_TEMPERATURE_GPU);
    return read_sensor(device, celsius);
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts) {
    return read_sensor(device, milliwatts);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device,
                                                 unsigned long long *millijoules) {
    return read_sensor(device, millijoules);
}

nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned *percent) {
    return read_sensor(device, percent);
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
    return read_sensor(device, rates);
}
// NOLINTEND(readability-non-const-parameter)

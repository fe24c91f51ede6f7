// NVML's statuses and texts, and whether it agrees with the runtime. Nothing here sets a clock, so
// the probe is safe on a GPU that others use.
#pragma once

#include <nvml.h>

#include "../probe.h"

SCENARIO(nvml) {
    nvmlDevice_t device, other;
    nvmlPciInfo_t bus;
    nvmlMemory_t memory;
    nvmlEnableState_t state;
    cudaDeviceProp properties;
    char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    unsigned number = 0, memory_mhz = 0, speeds[256];
    int major, minor, khz;
    for (int status : {0, 1, 2, 3, 4, 5, 6, 7, 999, 500}) {
        printf("%d: %s\n", status, nvmlErrorString((nvmlReturn_t)status));
    }
    SHOW(nvmlDeviceGetCount(&number));
    SHOW(nvmlShutdown());
    SHOW(nvmlInit());
    SHOW(nvmlInit());
    SHOW(nvmlShutdown());
    SHOW(nvmlDeviceGetCount(&number));
    SHOW(nvmlDeviceGetCount(nullptr));
    SHOW(nvmlDeviceGetHandleByIndex(99, &other));
    SHOW(nvmlDeviceGetHandleByIndex(0, nullptr));
    SHOW(nvmlDeviceGetHandleByPciBusId("no bus", &other));
    SHOW(nvmlDeviceGetHandleByPciBusId("7777:77:17.0", &other));
    CHECK(cudaGetDeviceProperties(&properties, 0));
    CHECK(cudaDeviceGetPCIBusId(text, sizeof text, 0));
    SHOW(nvmlDeviceGetHandleByPciBusId(text, &device));
    SHOW(nvmlDeviceGetIndex(device, &number));
    SHOW(nvmlDeviceGetHandleByIndex(number, &other));
    SHOW(other == device);
    SHOW(nvmlDeviceGetIndex(nullptr, &number));
    SHOW(nvmlDeviceGetName(device, text, 2));
    SHOW(nvmlDeviceGetName(device, nullptr, sizeof text));
    SHOW(nvmlDeviceGetName(device, text, sizeof text));
    SHOW(strcmp(text, properties.name) == 0);
    SHOW(nvmlDeviceGetPciInfo(device, &bus));
    SHOW((int)bus.bus == properties.pciBusID && (int)bus.device == properties.pciDeviceID);
    SHOW(strlen(bus.busId));
    SHOW(bus.pciDeviceId & 0xffff);
    SHOW(nvmlDeviceGetCudaComputeCapability(device, &major, &minor));
    SHOW(10 * major + minor);
    SHOW(nvmlDeviceGetMemoryInfo(device, &memory));
    SHOW(memory.total >= properties.totalGlobalMem && memory.used + memory.free == memory.total);
    SHOW(nvmlDeviceGetMemoryInfo(device, nullptr));
    for (int clock = 0; clock <= 4; clock++) {
        printf("clock %d:", clock);
        for (auto get :
             {nvmlDeviceGetClockInfo, nvmlDeviceGetMaxClockInfo, nvmlDeviceGetApplicationsClock}) {
            printf(" %d", get(device, (nvmlClockType_t)clock, &number));
        }
        puts("");
    }
    SHOW(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_SM, &number));
    CHECK(cudaDeviceGetAttribute(&khz, cudaDevAttrClockRate, 0));
    SHOW(number == khz / 1000U);
    SHOW(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_MEM, &memory_mhz));
    CHECK(cudaDeviceGetAttribute(&khz, cudaDevAttrMemoryClockRate, 0));
    SHOW(memory_mhz == khz / 1000U);
    SHOW(nvmlDeviceGetSupportedMemoryClocks(device, &(number = 0), speeds));
    SHOW(number > 0);
    SHOW(nvmlDeviceGetSupportedMemoryClocks(device, &(number = 0), nullptr));
    SHOW(nvmlDeviceGetSupportedMemoryClocks(device, &(number = 256), speeds));
    SHOW(speeds[0] == memory_mhz);
    SHOW(nvmlDeviceGetSupportedGraphicsClocks(device, 1, &(number = 256), speeds));
    SHOW(nvmlDeviceGetSupportedGraphicsClocks(device, memory_mhz, &(number = 0), speeds));
    SHOW(nvmlDeviceGetSupportedGraphicsClocks(device, memory_mhz, &(number = 256), speeds));
    for (int api = 0; api <= 2; api++) {
        SHOW(nvmlDeviceGetAPIRestriction(device, (nvmlRestrictedAPI_t)api, &state));
    }
    unsigned long long energy;
    nvmlUtilization_t rates;
    SHOW(nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &number));
    SHOW(nvmlDeviceGetTemperature(device, (nvmlTemperatureSensors_t)9, &number));
    SHOW(nvmlDeviceGetPowerUsage(device, &number));
    SHOW(nvmlDeviceGetPowerUsage(device, nullptr));
    SHOW(nvmlDeviceGetTotalEnergyConsumption(device, &energy));
    SHOW(nvmlDeviceGetFanSpeed(device, &number));
    SHOW(nvmlDeviceGetUtilizationRates(device, &rates));
    SHOW(nvmlShutdown());
    SHOW(nvmlDeviceGetIndex(device, &number));
}

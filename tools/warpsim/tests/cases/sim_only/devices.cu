// Correct and wrong uses of several devices. The tests run these with --devices 3.
#include <nvml.h>

#include <thread>

#include "../scenario.h"

constexpr int N = 64, BYTES = N * sizeof(int);

// Memory on a given device, which that leaves current.
struct Buffer : Array<int> {
    Buffer(int device, int first) : Array<int>((cudaSetDevice(device), N), first) {}
};

__global__ void add_to(int *out, const int *in) {
    out[threadIdx.x] += in[threadIdx.x];
}

static int device_of(const void *pointer) {
    cudaPointerAttributes attributes;
    CHECK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.device;
}

SCENARIO(a_plain_peer_copy_orders_both_devices) {
    Buffer first(0, 1), second(1, 0), third(2, 0);
    EXPECT(device_of(first) == 0 && device_of(second + 5) == 1 && device_of(third) == 2);
    CHECK(cudaSetDevice(0));
    add_to<<<1, N>>>(first, first);
    CHECK(cudaMemcpyPeer(second, 1, first, 0, BYTES));
    CHECK(cudaSetDevice(1));
    Stream later(cudaStreamNonBlocking);
    add_to<<<1, N, 0, later>>>(second, second);
    CHECK(cudaMemcpy(third, second, BYTES, cudaMemcpyDefault));
    CHECK(cudaSetDevice(2));
    EXPECT(third.get(N - 1) == 4);
}

SCENARIO(an_event_orders_two_devices) {
    Buffer first(0, 1), copy(1, 0), sums(1, 10);
    Stream receiver;
    CHECK(cudaSetDevice(0));
    cudaEvent_t ready, copied;
    CHECK(cudaEventCreate(&ready));
    add_to<<<1, N>>>(first, first);
    CHECK(cudaEventRecord(ready));
    CHECK(cudaStreamWaitEvent(receiver, ready));
    CHECK(cudaMemcpyPeerAsync(copy, 1, first, 0, BYTES, receiver));
    CHECK(cudaSetDevice(1));
    CHECK(cudaEventCreate(&copied));
    add_to<<<1, N, 0, receiver>>>(sums, copy);
    CHECK(cudaEventRecord(copied, receiver));
    CHECK(cudaSetDevice(2));
    CHECK(cudaEventSynchronize(copied));
    EXPECT(sums.get(0) == 12);
}

SCENARIO(peer_access_is_switched_on_and_off) {
    Buffer first(0, 1), second(1, 2);
    int can = 0;
    CHECK(cudaDeviceCanAccessPeer(&can, 1, 0));
    EXPECT(can && cudaDeviceDisablePeerAccess(0) == cudaErrorPeerAccessNotEnabled);
    EXPECT(cudaDeviceEnablePeerAccess(0, 1) == cudaErrorInvalidValue);
    EXPECT(cudaDeviceEnablePeerAccess(3, 0) == cudaErrorInvalidDevice);
    CHECK(cudaDeviceEnablePeerAccess(0, 0));
    EXPECT(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
    add_to<<<1, N>>>(second, first);
    EXPECT(second.get(0) == 3);
    CHECK(cudaDeviceDisablePeerAccess(0));
    CHECK(cudaDeviceEnablePeerAccess(0, 0));
}

__device__ int tally = 5;
__device__ int *tally_pointer = &tally;
__constant__ int step;
__managed__ int total;
__global__ void advance() {
    *tally_pointer += step;
    atomicAdd_system(&total, tally);
}
SCENARIO(each_device_has_its_own_variables) {
    for (int round = 0; round < 6; round++) {
        int device = round % 3;
        CHECK(cudaSetDevice(device));
        CHECK(cudaMemcpyToSymbol(step, &device, sizeof device));
        advance<<<1, 1>>>();
    }
    for (int device = 0, found; device < 3; device++) {
        void *address;
        CHECK(cudaSetDevice(device));
        CHECK(cudaGetSymbolAddress(&address, tally));
        CHECK(cudaMemcpyFromSymbol(&found, tally, sizeof found));
        EXPECT(found == 5 + 2 * device && device_of(address) == device);
    }
    EXPECT(total == 5 + 6 + 7 + 5 + 7 + 9);
}

SCENARIO(each_host_thread_has_its_own_device) {
    int count, own, other;
    CHECK(cudaGetDeviceCount(&count));
    CHECK(cudaSetDevice(2));
    std::thread([&] {
        CHECK(cudaGetDevice(&other));
        CHECK(cudaSetDevice(1));
    }).join();
    EXPECT(cudaSetDevice(count) == cudaErrorInvalidDevice);
    CHECK(cudaGetDevice(&own));
    EXPECT(count == 3 && own == 2 && other == 0);
}

SCENARIO(a_reset_spares_other_devices) {
    size_t before, after, all;
    Buffer kept(0, 3);
    Stream stream;
    CHECK(cudaMemGetInfo(&before, &all));
    CHECK(cudaSetDevice(1));
    void *dropped;
    CHECK(cudaMalloc(&dropped, 1 << 20));
    CHECK(cudaSetDevice(0));
    CHECK(cudaMemGetInfo(&after, &all));
    CHECK(cudaSetDevice(1));
    CHECK(cudaDeviceReset());
    CHECK(cudaSetDevice(0));
    add_to<<<1, N, 0, stream>>>(kept, kept);
    EXPECT(kept.get(0) == 6 && before == after);
}

__global__ void read_from_afar(int *out, const int *in) {
    *out = *in; // <- api-misuse
}
SCENARIO(peer_access_goes_one_way) {
    // says: which is on device 1, but the kernel runs on device 0
    Buffer first(0, 1), second(1, 2);
    CHECK(cudaDeviceEnablePeerAccess(0, 0));
    CHECK(cudaSetDevice(0));
    read_from_afar<<<1, 1>>>(first, second);
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}

__global__ void write_to_afar(int *out) {
    *out = 1; // <- api-misuse
}
SCENARIO(peer_access_leaves_pools_out) {
    // says: does not cover memory from cudaMallocAsync
    Stream stream;
    CHECK(cudaSetDevice(1));
    CHECK(cudaDeviceEnablePeerAccess(0, 0));
    int *pooled;
    CHECK(cudaMallocAsync(&pooled, BYTES, stream));
    CHECK(cudaStreamSynchronize(stream));
    write_to_afar<<<1, 1>>>(pooled);
}

SCENARIO(launch_into_another_devices_stream) {
    // says: the launch is on device 1 and its stream on device 0
    Stream stream;
    Buffer values(1, 0);
    add_to<<<1, N, 0, stream>>>(values, values); // <- api-misuse
}

SCENARIO(event_in_another_devices_stream) {
    // says: the event is on device 0 and the stream on device 1
    cudaEvent_t event;
    CHECK(cudaEventCreate(&event));
    CHECK(cudaSetDevice(1));
    cudaEventRecord(event); // <- api-misuse
}

SCENARIO(time_between_two_devices) {
    // says: one event is on device 0 and the other on device 1
    cudaEvent_t events[2];
    float milliseconds;
    for (int device = 0; device < 2; device++) {
        CHECK(cudaSetDevice(device));
        CHECK(cudaEventCreate(&events[device]));
        CHECK(cudaEventRecord(events[device]));
    }
    cudaEventElapsedTime(&milliseconds, events[0], events[1]); // <- api-misuse
}

SCENARIO(peer_copy_with_its_devices_swapped) {
    Buffer first(0, 1), second(1, 0);
    CHECK(cudaMemcpyPeer(second, 0, first, 1, BYTES)); // <- api-misuse
}

SCENARIO(shared_memory_raised_on_one_device) {
    Buffer values(1, 0);
    CHECK(cudaSetDevice(0));
    CHECK(cudaFuncSetAttribute(add_to, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 16));
    CHECK(cudaSetDevice(1));
    add_to<<<1, N, 1 << 16>>>(values, values); // <- launch-config
}

SCENARIO(default_streams_do_not_wait_for_each_other) {
    // says: Each device has its own default stream
    Buffer second(1, 0), first(0, 1);
    add_to<<<1, N>>>(first, first);
    CHECK(cudaSetDevice(1));
    CHECK(cudaMemcpyPeerAsync(second, 1, first, 0, BYTES)); // <- race
}

__global__ void count_in(int *count) {
    atomicAdd(count, 1); // <- race
}
SCENARIO(device_atomics_from_two_devices) {
    // says: atomicAdd_system
    Buffer count(0, 0);
    count_in<<<1, 1>>>(count);
    CHECK(cudaSetDevice(1));
    CHECK(cudaDeviceEnablePeerAccess(0, 0));
    count_in<<<1, 1>>>(count);
}

SCENARIO(waiting_for_the_last_device_only) {
    // says: waits for the current device only
    Buffer values(0, 1);
    int *result;
    CHECK(cudaMallocHost(&result, BYTES));
    CHECK(cudaMemcpyAsync(result, values, BYTES, cudaMemcpyDeviceToHost));
    CHECK(cudaSetDevice(1));
    CHECK(cudaDeviceSynchronize());
    EXPECT(result[0] == 1); // <- missing-sync
    CHECK(cudaFreeHost(result));
}

SCENARIO(nvml_agrees_with_the_runtime) {
    unsigned count = 0, mhz;
    EXPECT(nvmlDeviceGetCount(&count) == NVML_ERROR_UNINITIALIZED);
    EXPECT(!nvmlInit() && !nvmlDeviceGetCount(&count) && count == 3);
    nvmlDevice_t first, last;
    EXPECT(nvmlDeviceGetHandleByIndex(3, &last) == NVML_ERROR_INVALID_ARGUMENT);
    char text[NVML_DEVICE_NAME_BUFFER_SIZE];
    CHECK(cudaDeviceGetPCIBusId(text, sizeof text, 2));
    EXPECT(!nvmlDeviceGetHandleByPciBusId(text, &last) && !nvmlDeviceGetHandleByIndex(0, &first));
    nvmlPciInfo_t bus;
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceProperties(&properties, 2));
    EXPECT(!nvmlDeviceGetPciInfo(last, &bus) && (int)bus.bus == properties.pciBusID);
    EXPECT(!nvmlDeviceGetName(last, text, sizeof text) && strcmp(text, properties.name) == 0);
    EXPECT(nvmlDeviceGetName(last, text, 2) == NVML_ERROR_INSUFFICIENT_SIZE);

    Array<char> taken(1 << 20);
    nvmlMemory_t here, there;
    EXPECT(!nvmlDeviceGetMemoryInfo(first, &here) && !nvmlDeviceGetMemoryInfo(last, &there));
    EXPECT(here.used >= there.used + (1 << 20) && there.total == properties.totalGlobalMem);
    int current, khz;
    CHECK(cudaGetDevice(&current));
    CHECK(cudaDeviceGetAttribute(&khz, cudaDevAttrMemoryClockRate, 2));
    EXPECT(current == 0 && !nvmlDeviceGetSupportedMemoryClocks(last, &count, &mhz));
    EXPECT(count == 1 && (int)mhz == khz / 1000);
    EXPECT(nvmlDeviceGetPowerUsage(last, &count) == NVML_ERROR_NOT_SUPPORTED);
    EXPECT(!nvmlShutdown() && nvmlDeviceGetIndex(last, &count) == NVML_ERROR_UNINITIALIZED);
}

// Each device takes one slice of the vectors: it fetches that slice from every device, averages it,
// and sends the mean to all the others. So the devices share both the work and the traffic.
#include "average.h"
#include "cuda_check.h"

constexpr int BLOCK_SIZE = 256; // Whole warps; little depends on it.

// `slices` holds a row of `length` floats from each device.
__global__ void average_rows(float *mean, const float *slices, int devices, int length) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length) {
        float sum = 0;
        for (int d = 0; d < devices; d++) {
            sum += slices[d * length + i];
        }
        mean[i] = sum / devices;
    }
}

// Lets `device`, which is current, reach its peers directly. Where the hardware cannot, a peer copy
// still works, by way of the host's memory.
static void enable_peers(int device, int devices) {
    for (int peer = 0; peer < devices; peer++) {
        int possible = 0;
        if (peer != device) {
            CUDA_CHECK(cudaDeviceCanAccessPeer(&possible, device, peer));
        }
        cudaError_t error = possible ? cudaDeviceEnablePeerAccess(peer, 0) : cudaSuccess;
        if (error == cudaErrorPeerAccessAlreadyEnabled) {
            (void)cudaGetLastError(); // That is no harm, so clear it.
        } else {
            CUDA_CHECK(error);
        }
    }
}

void average(float *const *out, const float *const *in, int devices, int n) {
    int longest = (n + devices - 1) / devices;
    float *slices[MAX_DEVICES] = {};
    cudaStream_t streams[MAX_DEVICES] = {};
    for (int d = 0; d < devices; d++) {
        CUDA_CHECK(cudaSetDevice(d)); // Memory, streams and launches go to the current device.
        enable_peers(d, devices);
        CUDA_CHECK(cudaMalloc(&slices[d], devices * longest * sizeof(float)));
        CUDA_CHECK(cudaStreamCreate(&streams[d]));
    }

    // Nothing in this loop waits, so all the devices work at once. A short vector leaves some idle.
    for (int d = 0; d * longest < n; d++) {
        int first = d * longest, length = min(longest, n - first);
        size_t bytes = length * sizeof(float);
        // TODO: On device d and in its stream, copy this slice of every input into the rows of
        // slices[d], average them into this slice of out[d], and copy that to the others.
    }

    // Every stream writes to every output, so no result is whole until all of them have finished.
    for (int d = 0; d < devices; d++) {
        CUDA_CHECK(cudaSetDevice(d));
        CUDA_CHECK(cudaStreamSynchronize(streams[d]));
        CUDA_CHECK(cudaStreamDestroy(streams[d]));
        CUDA_CHECK(cudaFree(slices[d]));
    }
    CUDA_CHECK(cudaSetDevice(0));
}

// A pipeline is compared with the link alone: copies of pinned memory, with no kernel.
#include <math.h>
#include <string.h>

#include "chunks.cuh"
#include "peer.h"

// One direction of the link, with memory and a stream of its own.
template <cudaMemcpyKind KIND> struct Way {
    DeviceArray<char> device;
    char *pinned;
    cudaStream_t stream;
    double shortest_ms = INFINITY; // The least of a few runs, which is the least disturbed.

    explicit Way(size_t bytes) : device(bytes) {
        CUDA_CHECK(cudaMallocHost(&pinned, bytes));
        CUDA_CHECK(cudaStreamCreate(&stream));
        for (int run = 0; run < 5; run++) {
            shortest_ms = fmin(shortest_ms, bench_time_on_host([&] {
                                   copy();
                                   CUDA_CHECK(cudaDeviceSynchronize());
                               }));
        }
        memset(pinned, 1, bytes);
        device.poison(); // The two ends differ until the peer has copied.
    }
    ~Way() {
        cudaStreamDestroy(stream);
        cudaFreeHost(pinned);
    }
    void copy() const {
        bool is_up = KIND == cudaMemcpyHostToDevice;
        CUDA_CHECK(cudaMemcpyAsync(is_up ? device.data : pinned, is_up ? pinned : device.data,
                                   device.bytes(), KIND, stream));
    }
    bool has_arrived() const {
        return !memcmp(device.to_host().data(), pinned, device.bytes());
    }
};

// The case's two directions are made at their first use, which gives their size.
static auto &up(int n = 0) {
    return peer_state<Way<cudaMemcpyHostToDevice>>(n * sizeof(unsigned));
}

static auto &down(int n = 0) {
    return peer_state<Way<cudaMemcpyDeviceToHost>>(n * sizeof(unsigned));
}

static void slower_copy(unsigned *, const unsigned *, int n) {
    up(n).shortest_ms > down(n).shortest_ms ? up().copy() : down().copy();
}

static void both_copies(unsigned *, const unsigned *, int n) {
    up(n).copy();
    down(n).copy();
}

// The C reference would take ten seconds. make check holds this kernel to it.
static void scramble_at_once(unsigned *out, const unsigned *in, int n) {
    DeviceArray<unsigned> keys(n);
    CUDA_CHECK(cudaMemcpy(keys.data, in, keys.bytes(), cudaMemcpyHostToDevice));
    scramble_keys<<<blocks_for(n), BLOCK_SIZE>>>(keys.data, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(out, keys.data, keys.bytes(), cudaMemcpyDeviceToHost));
}

PEER(scramble, both_copies, "both pinned copies at once", "",
     [] { return up().has_arrived() && down().has_arrived(); });
PEER(
    scramble, slower_copy, "the slower pinned copy alone", "",
    [] { return up().has_arrived() || down().has_arrived(); }, nullptr, true);
STAND_IN(scramble, scramble_at_once);

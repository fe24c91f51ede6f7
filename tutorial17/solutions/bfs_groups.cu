// A group of lanes for each vertex of the frontier. The lanes take turns along the vertex's edges,
// so they load neighbouring targets, and no thread has a long list to itself.
#include <cuda/atomic>

#include "bfs.h"
#include "cuda_check.h"

// BEGIN TASK
// | // TODO: Bring your last step, and give each vertex a group of lanes.
// |
// | void bfs(int *levels, Graph graph, int source, int *scratch) {
// |     // TODO: Launch a group for each vertex of the frontier.
// | }
constexpr int BLOCK_SIZE = 256;
constexpr int LANES = 8; // For each vertex. Their targets fill a sector.
constexpr int GROUPS = BLOCK_SIZE / LANES;
constexpr int CAPACITY = 16 * BLOCK_SIZE; // 16 KB, so that eight blocks still fit on an SM.

using AtomicInt = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void start(int *levels, int source, int *queue, int *tail) {
    levels[source] = 0;
    queue[0] = source;
    *tail = 1;
}

// True for exactly one of the threads that reach a vertex, and only if it had no level.
__device__ bool claim(int *levels, int v, int level) {
    // Most edges lead to a vertex that has its level, and a load learns that more cheaply.
    return AtomicInt(levels[v]).load(cuda::memory_order_relaxed) == UNREACHED &&
           atomicCAS(&levels[v], UNREACHED, level) == UNREACHED;
}

// The frontier is the queue from `begin` up to `end`. The next one grows from there, to *tail.
__global__ void expand(int *levels, Graph graph, int level, int *queue, int begin, int end,
                       int *tail) {
    __shared__ int found[CAPACITY], found_count, reserved;
    if (threadIdx.x == 0) {
        found_count = 0;
    }
    __syncthreads(); // The count is 0 before any thread adds to it.

    int place = begin + blockIdx.x * GROUPS + threadIdx.x / LANES, lane = threadIdx.x % LANES;
    if (place < end) {
        int v = queue[place];
        int first = graph.edge_starts[v], last = graph.edge_starts[v + 1];
        for (int e = first + lane; e < last; e += LANES) {
            int target = graph.targets[e];
            if (claim(levels, target, level + 1)) {
                int slot = atomicAdd(&found_count, 1);
                if (slot < CAPACITY) {
                    found[slot] = target;
                } else { // No size is enough for every graph.
                    queue[atomicAdd(tail, 1)] = target;
                }
            }
        }
    }
    __syncthreads(); // The block's queue is complete before it is measured.

    int count = min(found_count, CAPACITY);
    if (threadIdx.x == 0 && count > 0) {
        reserved = atomicAdd(tail, count);
    }
    __syncthreads(); // The place is known before the others copy to it.
    for (int slot = threadIdx.x; slot < count; slot += BLOCK_SIZE) {
        queue[reserved + slot] = found[slot];
    }
}

void bfs(int *levels, Graph graph, int source, int *scratch) {
    // A vertex joins only one frontier, so they all fit in one queue, each behind the one before.
    int *tail = scratch, *queue = scratch + 1;
    CUDA_CHECK(cudaMemsetAsync(levels, 0xff, graph.vertices * sizeof(int)));
    start<<<1, 1>>>(levels, source, queue, tail);
    CUDA_CHECK(cudaGetLastError());
    for (int level = 0, begin = 0, end = 1; begin < end; level++) {
        int blocks = (end - begin + GROUPS - 1) / GROUPS;
        expand<<<blocks, BLOCK_SIZE>>>(levels, graph, level, queue, begin, end, tail);
        CUDA_CHECK(cudaGetLastError());
        begin = end;
        CUDA_CHECK(cudaMemcpy(&end, tail, sizeof(int), cudaMemcpyDeviceToHost));
    }
}
// END TASK

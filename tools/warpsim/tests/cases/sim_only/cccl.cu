// Thrust, CUB and libcu++. The course's tally_thrust tests a sort.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/array>
#include <cuda/std/limits>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include "../scenario.h"

__global__ void scan_and_sum(int *out) {
    using Scan = cub::BlockScan<int, 96>;
    __shared__ Scan::TempStorage scratch;
    cuda::std::array<int, 1> before;
    Scan(scratch).ExclusiveSum(threadIdx.x, before[0]);
    cuda::atomic_ref<int, cuda::thread_scope_device>(*out).fetch_max(before[0]);
}

SCENARIO(a_block_primitive) {
    Array<int> out(1, cuda::std::numeric_limits<int>::min());
    scan_and_sum<<<1, 96>>>(out);
    EXPECT(out.get(0) == 94 * 95 / 2);
}

__global__ void sum_floats(float *out) {
    float items[] = {1, 2, 3, (float)threadIdx.x};
    float sum = cub::BlockReduce<float, 32>().Sum(items);
    if (threadIdx.x == 0) {
        *out = sum;
    }
}

SCENARIO(several_floats_in_each_thread) {
    Array<float> out(1);
    sum_floats<<<1, 32>>>(out);
    EXPECT(out.get(0) == 32 * 6 + 31 * 16);
}

__global__ void sum_twice(int *out) {
    using Reduce = cub::BlockReduce<int, 96>;
    __shared__ Reduce::TempStorage scratch;
    int first = Reduce(scratch).Sum(threadIdx.x); // <- race
    int second = Reduce(scratch).Sum(1);
    if (threadIdx.x == 0) {
        *out = first + second;
    }
}

SCENARIO(scratch_reused_without_a_barrier) {
    Array<int> out(1);
    sum_twice<<<1, 96>>>(out);
}

SCENARIO(a_scan_of_many_tiles) {
    constexpr int COUNT = 20001;
    Array<int> in(COUNT, 1), out(COUNT);
    size_t bytes = 0;
    CHECK(cub::DeviceScan::InclusiveSum(nullptr, bytes, in.at, out.at, COUNT));
    Array<char> scratch((int)bytes);
    CHECK(cub::DeviceScan::InclusiveSum(scratch.at, bytes, in.at, out.at, COUNT));
    EXPECT(out.get(COUNT - 1) == COUNT);
}

SCENARIO(a_range_past_the_end) {
    Array<int> in(100, 1);
    thrust::reduce(thrust::device, in.at, in.at + 101); // <- out-of-bounds
}

SCENARIO(a_range_that_nothing_wrote) {
    Array<int> in(100);
    EXPECT(thrust::reduce(thrust::device, in.at, in.at + 100) != 1); // <- uninitialised
}

SCENARIO(a_device_pointer_taken_for_the_hosts) {
    Array<int> in(100, 1);
    EXPECT(thrust::reduce(in.at, in.at + 100) == 100); // <- host-access
}

__global__ void reverse_behind_barrier(int *out, const int *in) {
    __shared__ __align__(16) int row[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0) {
        init(&barrier, blockDim.x);
    }
    __syncthreads();
    cuda::memcpy_async(row + threadIdx.x, in + threadIdx.x, sizeof(int), barrier);
    barrier.arrive_and_wait();
    out[threadIdx.x] = row[63 - threadIdx.x];
}

SCENARIO(a_barrier_in_shared_memory) {
    Array<int> in(64, 0, 1), out(64);
    reverse_behind_barrier<<<1, 64>>>(out, in);
    EXPECT(out.get(1) == 62);
}

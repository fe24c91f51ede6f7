// Tiles of several warps, and host code that learns of finished work by other ways than waiting.
#include <atomic>
#include <condition_variable>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <future>
#include <mutex>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <sm_30_intrinsics.h>
#include <thread>

#include "scenario.h"

namespace cg = cooperative_groups;

template <class Group> __device__ int neighbours_value(Group group, int *cells, int value) {
    cells[group.thread_rank()] = value;
    group.sync();
    return cells[(group.thread_rank() + 33) % group.size()];
}

template <int SIZE> __global__ void use_wide_tile(int *wrong) {
    __shared__ int cells[256];
    auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block());
    int me = threadIdx.x, rank = me % SIZE, first = me - rank;
    int through = (first + me) * (rank + 1) / 2;
    int count = tile.thread_rank() != rank || tile.meta_group_rank() != me / SIZE;
    count += cg::reduce(tile, me, cg::plus<int>()) != (2 * first + SIZE - 1) * SIZE / 2;
    count += cg::inclusive_scan(tile, me) != through;
    count += cg::exclusive_scan(tile, me) != through - me;
    count += tile.shfl(me, 40) != first + 40;
    count += !tile.any(me == 35) != (first > 0);
    count += !tile.all(me != 35) != (first == 0);
    count += neighbours_value(tile, cells + first, me) != first + (rank + 33) % SIZE;
    count += cg::reduce(cg::tiled_partition<SIZE / 2>(tile), me, cg::less<int>()) !=
             me / (SIZE / 2) * (SIZE / 2);
    atomicAdd(wrong, count);
}

SCENARIO(tiles_of_several_warps) {
    Array<int> wrong(1, 0);
    nvtxNameCuDeviceA(0, "first");
    nvtxRangePushA("tiles");
    use_wide_tile<64><<<2, 256>>>(wrong);
    use_wide_tile<128><<<2, 256>>>(wrong);
    nvtxRangePop();
    EXPECT(wrong.get(0) == 0);
}

__global__ void put(int *to) {
    *to = 58;
}

template <class Signal, class Wait> static int value_after(Signal signal, Wait wait) {
    int *pinned;
    Stream stream;
    CHECK(cudaMallocHost(&pinned, sizeof *pinned));
    put<<<1, 1, 0, stream>>>(pinned);
    CHECK(cudaLaunchHostFunc(
        stream, [](void *function) { (*(Signal *)function)(); }, &signal));
    wait();
    int value = *pinned;
    CHECK(cudaFreeHost(pinned));
    return value;
}

SCENARIO(a_callback_wakes_a_thread) {
    std::mutex lock;
    std::condition_variable changed;
    bool has_arrived = false;
    EXPECT(58 == value_after(
                     [&] {
                         std::lock_guard<std::mutex> held(lock);
                         has_arrived = true;
                         changed.notify_one();
                     },
                     [&] {
                         std::unique_lock<std::mutex> held(lock);
                         changed.wait(held, [&] { return has_arrived; });
                     }));
    std::atomic<int> count{0};
    EXPECT(58 == value_after([&] { count++; },
                             [&] {
                                 while (!count) {
                                 }
                             }));
    std::promise<void> promise;
    std::future<void> future = promise.get_future();
    EXPECT(58 == value_after([&] { promise.set_value(); }, [&] { future.wait(); }));
}

SCENARIO(a_callback_starts_the_thread_that_reads) {
    static int *pinned;
    static std::thread reader;
    static std::promise<int> value;
    std::future<int> future = value.get_future();
    CHECK(cudaMallocHost(&pinned, sizeof *pinned));
    put<<<1, 1>>>(pinned);
    CHECK(cudaLaunchHostFunc(
        0, [](void *) { reader = std::thread([] { value.set_value(*pinned); }); }, nullptr));
    EXPECT(future.get() == 58);
    CHECK(cudaFreeHost(pinned));
    reader.join();
}

__global__ void raise_to_rank(int *highest) {
    atomicMax_system(highest, (int)threadIdx.x);
}

SCENARIO(the_host_joins_in_system_atomics) {
    int *highest;
    CHECK(cudaMallocManaged(&highest, sizeof *highest));
    *highest = 0;
    raise_to_rank<<<1, 64>>>(highest);
    int seen = *highest;
    while (seen < 40 && !__atomic_compare_exchange_n(highest, &seen, 40, false, __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED)) {
    }
    CHECK(cudaDeviceSynchronize());
    EXPECT(*highest == 63);
    CHECK(cudaFree(highest));
}

// mbarriers, bulk copies, wgmma, stmatrix and clusters, right and wrong. Build for sm_90a.
#include "hopper.h"

namespace cg = cooperative_groups;

// -- A ring of two stages, with a producer warp and a consumer warp

__global__ void sum_through_ring(int *out, const int *in) {
    __shared__ __align__(16) int stages[2][32];
    __shared__ uint64_t full[2], empty[2];
    if (threadIdx.x < 2) {
        INIT(full[threadIdx.x], 1);
        INIT(empty[threadIdx.x], 32);
    }
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < 7; i++) {
        if (threadIdx.x == 32) {
            WAIT(empty[i % 2], i / 2 + 1); // A fresh barrier's phase before the first has ended.
            ANNOUNCE(full[i % 2], 128);
            BULK_LOAD(stages[i % 2], in + 32 * i, 128, full[i % 2]);
        } else if (threadIdx.x < 32) {
            WAIT(full[i % 2], i / 2);
            sum += stages[i % 2][threadIdx.x];
            ARRIVE(empty[i % 2]);
        }
    }
    out[global_index()] = sum;
}
SCENARIO(ring) {
    Array<int> in(7 * 32, 0, 1), out(3 * 64);
    sum_through_ring<<<3, 64>>>(out, in);
    EXPECT(out.get(128 + 5) == 7 * 5 + 32 * 21);
}

// Thread 0 loads `pieces` rows, having announced `bytes`.
#define LOAD_ROWS(pieces, bytes)                                                                   \
    __shared__ __align__(16) int rows[2][32];                                                      \
    __shared__ uint64_t full;                                                                      \
    if (threadIdx.x == 0) {                                                                        \
        INIT(full, 1);                                                                             \
        ANNOUNCE(full, bytes);                                                                     \
        for (int i = 0; i < pieces; i++) {                                                         \
            BULK_LOAD(rows[i], in + 32 * i, 128, full);                                            \
        }                                                                                          \
    }                                                                                              \
    __syncthreads()

template <class Kernel> static void run_on_rows(Kernel kernel, int threads = 32) {
    Array<int> in(64, 0, 1), out(128);
    kernel<<<1, threads>>>(out, in);
}

__global__ void read_early(int *out, const int *in) {
    LOAD_ROWS(1, 128);
    out[threadIdx.x] = rows[0][threadIdx.x]; // <- race
}
SCENARIO(read_before_the_copy_lands) {
    // says: The copy has landed only when phase 0 of the mbarrier
    run_on_rows(read_early);
}

__global__ void announce_too_few(int *out, const int *in) {
    LOAD_ROWS(2, 128);
    WAIT(full, 0);
    out[threadIdx.x] = rows[1][threadIdx.x]; // <- race
}
SCENARIO(too_few_bytes) {
    // says: phase 1 of the mbarrier
    run_on_rows(announce_too_few);
}

__global__ void announce_too_many(int *out, const int *in) {
    LOAD_ROWS(1, 256);
    WAIT(full, 0); // <- barrier
}
SCENARIO(too_many_bytes) {
    // says: It expects 256 bytes in that phase, and copies have brought 128.
    run_on_rows(announce_too_many);
}

__global__ void wait_for_next_phase(int *out, const int *in) {
    LOAD_ROWS(1, 128);
    WAIT(full, 1); // <- barrier
}
SCENARIO(phase_ahead) {
    // says: this waits for phase 1 of an mbarrier, which never ends
    run_on_rows(wait_for_next_phase);
}

__global__ void refill_at_once(int *out, const int *in) {
    LOAD_ROWS(1, 128);
    WAIT(full, 0);
    out[threadIdx.x] = rows[0][threadIdx.x];
    if (__shfl_sync(FULL_WARP, 0, 0) == threadIdx.x) {
        BULK_LOAD(rows[0], in, 128, full); // <- race
    }
}
SCENARIO(stage_reused_too_early) {
    // says: this copy refills shared memory before the read
    run_on_rows(refill_at_once);
}

__global__ void arrive_twice(int *out, const int *in) {
    LOAD_ROWS(0, 128);
    ARRIVE(full); // <- barrier
}
SCENARIO(too_many_arrivals) {
    run_on_rows(arrive_twice);
}

__global__ void use_fresh_barrier(int *out, const int *in) {
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) {
        INIT(barrier, 64);
    }
    ARRIVE(barrier); // <- barrier
}
SCENARIO(no_barrier_after_init) {
    // says: may not have been initialised
    run_on_rows(use_fresh_barrier, 64);
}

__global__ void load_too_much(int *out, const int *in) {
    LOAD_ROWS(0, 512);
    BULK_LOAD(rows[0], in + 32, 256, full); // <- out-of-bounds
}
SCENARIO(bulk_copy_past_the_end) {
    run_on_rows(load_too_much, 1);
}

__global__ void load_askew(int *out, const int *in) {
    LOAD_ROWS(0, 128);
    BULK_LOAD(rows[0], in + 1, 128, full); // <- misaligned
}
SCENARIO(bulk_copy_misaligned) {
    run_on_rows(load_askew, 1);
}

__global__ void track_small_copies(int *out, const int *in) {
    __shared__ int row[32];
    __shared__ uint64_t full;
    if (threadIdx.x == 0) {
        INIT(full, 32);
    }
    __syncthreads();
    PTX("cp.async.ca.shared.global [%0], [%1], 4;", SHARED(row + threadIdx.x),
        "l"(in + threadIdx.x));
    PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];", SHARED(&full));
    WAIT(full, 0);
    assert(row[31 - threadIdx.x] == 31 - threadIdx.x);
}
SCENARIO(cp_async_on_an_mbarrier) {
    run_on_rows(track_small_copies);
}

// -- Handing a stage back while a load of it is on its way

// Warp 1 fills one stage three times, and warp 0 runs the rest of the loop's body on each.
#define FOR_EACH_FILLING(arrivals)                                                                 \
    __shared__ __align__(16) int stage[32];                                                        \
    __shared__ uint64_t full, empty, other;                                                        \
    if (threadIdx.x == 0) {                                                                        \
        INIT(full, 1);                                                                             \
        INIT(empty, arrivals);                                                                     \
        INIT(other, 32);                                                                           \
    }                                                                                              \
    __syncthreads();                                                                               \
    for (int lap = 0; lap < 3 && threadIdx.x == 32; lap++) {                                       \
        WAIT(empty, lap + 1);                                                                      \
        if (producer_fences) {                                                                     \
            PROXY_FENCE();                                                                         \
        }                                                                                          \
        ANNOUNCE(full, 128);                                                                       \
        BULK_LOAD(stage, in + lap % 2 * 32, 128, full);                                            \
    }                                                                                              \
    for (int lap = 0; lap < 3 && threadIdx.x < 32 && wait_for(full, lap); lap++)

static __device__ bool wait_for(uint64_t &barrier, int phase) {
    WAIT(barrier, phase);
    return true;
}

// The value passes through a reference, a struct and a call's result, none of which is a use.
struct Fragment {
    int pair;
};
static __device__ void ldmatrix(int &pair, const int *row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(pair) : SHARED(row));
}
static __device__ Fragment load_fragment(const int *stage) {
    Fragment fragment;
    ldmatrix(fragment.pair, stage + threadIdx.x % 8 * 4);
    return fragment;
}

template <class Kernel, class... Rest> static void run_on_stage(Kernel kernel, Rest... rest) {
    Array<int> in(64, 0, 1), out(32, 0);
    kernel<<<1, 64>>>(out, in, rest...);
    EXPECT(out.get(5) == 5 + 37 + 5);
}

__global__ void hand_back_early(int *out, const int *in, bool producer_fences) {
    FOR_EACH_FILLING(1) {
        Fragment fragment = load_fragment(stage);
        __syncwarp();
        if (threadIdx.x == 0) {
            ARRIVE(empty); // <- race
        }
        out[threadIdx.x] += fragment.pair;
    }
}
SCENARIO(stage_handed_back_straight_after_ldmatrix) {
    // says: fence.proxy.async after the loads
    run_on_stage(hand_back_early, false);
}
SCENARIO(producer_fences_before_it_refills) {
    run_on_stage(hand_back_early, true);
}

__global__ void use_after_refill(int *out, const int *in, bool producer_fences) {
    FOR_EACH_FILLING(32) {
        int value = stage[threadIdx.x];
        ARRIVE(empty); // <- race
        if (lap < 2) {
            WAIT(full, lap + 1);
        }
        out[threadIdx.x] += value;
    }
}
SCENARIO(plain_load_first_used_after_the_refill) {
    // says: may still read
    run_on_stage(use_after_refill, false);
}
SCENARIO(fenced_load_first_used_after_the_refill) {
    run_on_stage(use_after_refill, true);
}

enum Care { USES, USES_LATER_LOAD, FENCES, USES_BETWEEN_ARRIVALS, MEETS_AT_BARRIER, CARE_COUNT };

__global__ void hand_back_safely(int *out, const int *in, bool producer_fences, int care) {
    FOR_EACH_FILLING(1) {
        Fragment fragment = load_fragment(stage);
        if (care == USES_BETWEEN_ARRIVALS) {
            ARRIVE(other);
        }
        if (care == USES || care == USES_BETWEEN_ARRIVALS) {
            assert(fragment.pair >= 0);
        } else if (care == USES_LATER_LOAD) {
            assert(stage[0] >= 0);
        } else if (care == FENCES) {
            PROXY_FENCE();
        } else {
            PTX("bar.sync 1, 32;");
        }
        [[maybe_unused]] int never_used = stage[1];
        __syncwarp();
        if (threadIdx.x == 0) {
            ARRIVE(empty);
        }
        out[threadIdx.x] += fragment.pair;
    }
}
SCENARIO(loads_land_before_the_stage_is_handed_back) {
    for (int care = 0; care < CARE_COUNT; care++) {
        run_on_stage(hand_back_safely, false, care);
    }
}

__global__ void refill_own_row(int *out, const int *in) {
    LOAD_ROWS(1, 128);
    WAIT(full, 0);
    int value = rows[0][0];
    ANNOUNCE(full, 128); // <- race
    BULK_LOAD(rows[0], in + 32, 128, full);
    WAIT(full, 1);
    out[0] = value;
}
SCENARIO(thread_refills_what_it_is_loading) {
    run_on_rows(refill_own_row, 1);
}

__global__ void fill_other_row(int *out, const int *in) {
    LOAD_ROWS(1, 128);
    WAIT(full, 0);
    int value = rows[0][31];
    ANNOUNCE(full, 128);
    BULK_LOAD(rows[1], in + 32, 128, full);
    WAIT(full, 1);
    assert(value == 31);
}
SCENARIO(copy_beside_a_load_on_its_way) {
    run_on_rows(fill_other_row, 1);
}

// -- Stores, and the proxy fence

__global__ void store_fenced(int *out, bool by_writers) {
    __shared__ __align__(16) int row[64];
    for (int lap = 0; lap < 2; lap++) {
        row[threadIdx.x] = threadIdx.x + lap;
        if (by_writers) {
            PROXY_FENCE();
        }
        __syncthreads();
        if (threadIdx.x == 0) {
            if (!by_writers) {
                PROXY_FENCE();
            }
            BULK_STORE(out + 64 * lap, row, 256);
            BULK_FINISH();
        }
        __syncthreads();
    }
}
SCENARIO(proxy_fence_on_either_side_of_the_barrier) {
    Array<int> out(128);
    store_fenced<<<1, 64>>>(out, true);
    store_fenced<<<1, 64>>>(out, false);
    EXPECT(out.get(63) == 63 && out.get(127) == 64);
}

__global__ void store_unfenced(int *out, const int *) {
    __shared__ __align__(16) int row[64];
    PROXY_FENCE();
    row[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        BULK_STORE(out, row, 256); // <- race
        BULK_FINISH();
    }
}
SCENARIO(proxy_fence_before_the_write) {
    // says: no proxy fence lies between this copy and the write
    run_on_rows(store_unfenced, 64);
}

__global__ void overwrite_source(int *out, const int *) {
    __shared__ __align__(16) int row[4];
    row[0] = row[1] = row[2] = row[3] = 1;
    PROXY_FENCE();
    BULK_STORE(out, row, 16);
    row[2] = 2; // <- race
    BULK_FINISH();
}
SCENARIO(source_overwritten_before_the_wait) {
    // says: committed its bulk group
    run_on_rows(overwrite_source, 1);
}

#define STORE_ROW()                                                                                \
    __shared__ __align__(16) int row[4];                                                           \
    row[0] = row[1] = row[2] = row[3] = 1;                                                         \
    PROXY_FENCE();                                                                                 \
    BULK_STORE(out, row, 16);                                                                      \
    PTX("cp.async.bulk.commit_group;")

__global__ void leave_last_store(int *out, const int *) {
    STORE_ROW();
    BULK_STORE(out + 4, row, 16); // <- warning: race
    PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 1;");
}
SCENARIO(block_ends_while_its_store_reads) {
    // says: never waits for its bulk group
    run_on_rows(leave_last_store, 1);
}

__global__ void leave_store_uncommitted(int *out, const int *) {
    STORE_ROW();
    BULK_STORE(out + 4, row, 16); // <- warning: race
    PTX("cp.async.bulk.wait_group 0;");
}
SCENARIO(last_store_is_in_no_group) {
    // says: never commits it
    run_on_rows(leave_store_uncommitted, 1);
}

__global__ void leave_empty_group(int *out, const int *) {
    STORE_ROW();
    PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group 1;");
}
SCENARIO(only_an_empty_group_is_left_pending) {
    run_on_rows(leave_empty_group, 1);
}

// -- Boxes

// A box of 8 rows. `out` gets it as it lies in shared memory.
__global__ void move_box(int *out, const __grid_constant__ CUtensorMap from,
                         const __grid_constant__ CUtensorMap to, int x, int y, int cols) {
    __shared__ __align__(1024) int box[8 * 32];
    __shared__ uint64_t full;
    INIT(full, 1);
    ANNOUNCE(full, 8 * cols * 4);
    BOX_LOAD(box, from, x, y, full);
    WAIT(full, 0);
    BOX_STORE(to, x, y + 1, box);
    BULK_STORE(out, box, 8 * cols * 4);
    BULK_FINISH();
}
SCENARIO(boxes_at_the_edge_in_every_swizzle) {
    for (int swizzle : {0, 32, 64, 128}) {
        int cols = swizzle ? swizzle / 4 : 8, found[8 * 32];
        Array<int> in(10 * 40, 1, 1), copy(10 * 40, 0), out(8 * 32);
        move_box<<<1, 1>>>(out, describe(in.at, 10, 40, 8, cols, swizzle),
                           describe(copy.at, 10, 40, 8, cols, swizzle), 36, -1, cols);
        CHECK(cudaMemcpy(found, out, 8 * cols * 4, cudaMemcpyDeviceToHost));
        for (int row = 0; row < 8; row++) {
            int chunk = swizzle ? row * swizzle / 128 % (swizzle / 16) : 0;
            for (int col = 0; col < cols; col++) {
                int expected = row && col / 4 == chunk ? (row - 1) * 40 + 37 + col % 4 : 0;
                EXPECT(found[row * cols + col] == expected);
            }
        }
        EXPECT(copy.get(7 * 40 + 39) == in.get(6 * 40 + 39) && copy.get(7 * 40) == 0);
    }
}

__global__ void store_box(const __grid_constant__ CUtensorMap map, int y) {
    __shared__ __align__(128) int box[8 * 8];
    BOX_STORE(map, 0, y, box); // <- out-of-bounds
}
SCENARIO(box_stored_above_its_tensor) {
    // says: is stored at the coordinate -1
    Array<int> matrix(8 * 8);
    store_box<<<1, 1>>>(describe(matrix.at, 8, 8, 8, 8), -1);
}

SCENARIO(bad_tensor_maps) {
    // says: each stride is in bytes, a multiple of 16
    Array<int> in(4096);
    CUtensorMap map;
    EXPECT(encode(&map, in.at, 8, 9, 8, 8, 0) == CUDA_ERROR_INVALID_VALUE);
    EXPECT(encode(&map, in.at + 1, 8, 8, 8, 8, 0) == CUDA_ERROR_INVALID_VALUE);
    EXPECT(encode(&map, in.at, 8, 8, 257, 8, 0) == CUDA_ERROR_INVALID_VALUE);
    EXPECT(encode(&map, in.at, 8, 64, 8, 64, 128) == CUDA_ERROR_INVALID_VALUE);
}

__global__ void load_box(const __grid_constant__ CUtensorMap map) {
    __shared__ __align__(128) int box[8 * 8];
    __shared__ uint64_t full;
    INIT(full, 1);
    BOX_LOAD(box, map, 0, 0, full); // <- api-misuse
}
SCENARIO(map_that_was_never_encoded) {
    load_box<<<1, 1>>>(CUtensorMap{});
}

struct Maps {
    int rows[2];
    CUtensorMap of[2];
};

// scenarios_test.c reads the counters. Only the array `kept` is in local memory on a GPU.
template <bool KEEPS>
__global__ void pick_map(int *out, const __grid_constant__ CUtensorMap map,
                         const __grid_constant__ Maps maps, int which) {
    __shared__ __align__(128) int boxes[2][8 * 8];
    __shared__ uint64_t full;
    INIT(full, 1);
    ANNOUNCE(full, 512);
    BOX_LOAD(boxes[0], map, 0, 0, full);
    BOX_LOAD(boxes[1], maps.of[which], 0, maps.rows[which], full);
    WAIT(full, 0);
    out[0] = boxes[1][0];
    if (KEEPS) {
        volatile int kept[2] = {maps.rows[0], maps.rows[1]};
        out[1] = kept[which];
    }
}
template <class Kernel> static void run_on_maps(Kernel kernel) {
    Array<int> in(16 * 8, 0, 1), out(2);
    CUtensorMap map = describe(in.at, 16, 8, 8, 8);
    kernel<<<1, 1>>>(out, map, Maps{{0, 3}, {map, map}}, 1);
    EXPECT(out.get(0) == 24);
}
SCENARIO(maps_alone_and_in_a_struct) {
    run_on_maps(pick_map<false>);
}
SCENARIO(maps_beside_a_local_array) {
    run_on_maps(pick_map<true>);
}

// -- wgmma

static __host__ __device__ int a_at(int row, int k) {
    return (row * 7 + k * 3) % 11 - 5;
}
static __host__ __device__ int b_at(int col, int k) {
    return (col * 5 + k * k) % 13 - 6;
}

// The TMA lays out both factors, in rows as wide as the swizzle, so this holds the two to each
// other. A transposed factor has a row for each k, and as many boxes side by side as it needs.
template <bool TRANSPOSED>
__global__ void multiply(const __grid_constant__ CUtensorMap a_map,
                         const __grid_constant__ CUtensorMap b_map, int swizzle) {
    __shared__ __align__(1024) char a[64 * 128], b[16 * 128];
    __shared__ uint64_t full;
    int width = swizzle ? swizzle : 16, each = width / 2;
    int a_box = (TRANSPOSED ? 16 : 64) * width, b_box = 16 * width;
    int a_boxes = ((TRANSPOSED ? 64 : 16) + each - 1) / each, b_boxes = (16 + each - 1) / each;
    if (threadIdx.x == 0) {
        INIT(full, 1);
        ANNOUNCE(full, a_boxes * a_box + b_boxes * b_box);
        for (int i = 0; i < a_boxes; i++) {
            BOX_LOAD(a + i * a_box, a_map, i * each, 0, full);
        }
        for (int i = 0; i < b_boxes; i++) {
            BOX_LOAD(b + i * b_box, b_map, i * each, 0, full);
        }
    }
    __syncthreads();
    WAIT(full, 0);
    auto factor = [&](const char *start, int box) {
        return TRANSPOSED && !swizzle ? descriptor(start, 8 * width, box, 0)
                                      : descriptor(start, box, 8 * width, swizzle);
    };
    float d[8];
    WGMMA_FENCE();
    if (TRANSPOSED) {
        WGMMA(d, factor(a, a_box), factor(b, b_box), "0, 1, 1, 1, 1");
    } else {
        WGMMA(d, factor(a, a_box), factor(b, b_box), "0, -1, 1, 0, 0");
    }
    WGMMA_COMMIT();
    WGMMA_WAIT(0);
    for (int i = 0; i < 8; i++) {
        int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + i / 2 % 2 * 8;
        int col = i / 4 * 8 + threadIdx.x % 4 * 2 + i % 2, sum = 0;
        for (int k = 0; k < 16; k++) {
            sum += a_at(row, k) * b_at(col, k);
        }
        assert(d[i] == (TRANSPOSED ? sum : -sum));
    }
}
__global__ void fill_factors(half *a, half *b, bool transposed) {
    int line = blockIdx.x, k = threadIdx.x;
    a[transposed ? k * 64 + line : line * 16 + k] = a_at(line, k);
    if (line < 16) {
        b[transposed ? k * 16 + line : line * 16 + k] = b_at(line, k);
    }
}
SCENARIO(wgmma_in_every_layout) {
    Array<half> a(64 * 16), b(16 * 16);
    for (int swizzle : {0, 32, 64, 128}) {
        int each = swizzle ? swizzle / 2 : 8;
        CUtensorMap b_map = describe(b.at, 16, 16, 16, each, swizzle);
        fill_factors<<<64, 16>>>(a, b, false);
        multiply<false><<<1, 128>>>(describe(a.at, 64, 16, 64, each, swizzle), b_map, swizzle);
        fill_factors<<<64, 16>>>(a, b, true);
        multiply<true><<<1, 128>>>(describe(a.at, 16, 64, 16, each, swizzle), b_map, swizzle);
    }
    CHECK(cudaDeviceSynchronize());
}

// Both factors are all ones.
#define ONES(fence)                                                                                \
    __shared__ __align__(128) half ones[64 * 16];                                                  \
    for (int i = threadIdx.x; i < 64 * 16; i += blockDim.x) {                                      \
        ones[i] = 1;                                                                               \
    }                                                                                              \
    fence;                                                                                         \
    __syncthreads();                                                                               \
    uint64_t all = descriptor(ones, 128, 256, 0);                                                  \
    float d[8] = {}, e[8] = {};                                                                    \
    WGMMA_FENCE()
#define ADD "1, 1, 1, 0, 0"

__global__ void __launch_bounds__(128, 1) overlap_batches(int *out, const int *) {
    PTX("setmaxnreg.inc.sync.aligned.u32 256;");
    ONES(PROXY_FENCE());
    WGMMA(d, all, all, ADD);
    asm volatile(M64N16K16 "{%8, %8, %8, %8}, %9, 1, 1, 1, 0;"
                 : SUMS(d)
                 : "r"(0x40004000), "l"(all)); // Pairs of twos.
    WGMMA_COMMIT();
    WGMMA(e, all, all, ADD);
    WGMMA_COMMIT();
    WGMMA_WAIT(1);
    assert(d[7] == 48);
    WGMMA_WAIT(0);
    assert(e[0] == 16);
}
SCENARIO(older_batch_is_ready) {
    run_on_rows(overlap_batches, 128);
}

__global__ void read_sums_early(int *out, const int *) {
    ONES(PROXY_FENCE());
    WGMMA(d, all, all, ADD);
    WGMMA_COMMIT();
    WGMMA_WAIT(1);
    out[threadIdx.x] = d[0] + 1; // <- race
    WGMMA_WAIT(0);
}
SCENARIO(sums_read_before_the_wait) {
    // says: sums that a wgmma may still be writing
    run_on_rows(read_sums_early, 128);
}

__global__ void forget_commit(int *out, const int *) {
    ONES(PROXY_FENCE());
    WGMMA(d, all, all, ADD);
    WGMMA_WAIT(0);
    ((float *)out)[threadIdx.x] = d[0]; // <- race
}
SCENARIO(batch_never_committed) {
    run_on_rows(forget_commit, 128);
}

#define FIRST_BATCH()                                                                              \
    ONES(PROXY_FENCE());                                                                           \
    WGMMA(d, all, all, ADD);                                                                       \
    FINISH_BATCH()
#define FINISH_BATCH()                                                                             \
    WGMMA_COMMIT();                                                                                \
    WGMMA_WAIT(0)

__global__ void rescale_unfenced(int *out, const int *) {
    FIRST_BATCH();
    d[0] *= 2;
    WGMMA(d, all, all, ADD); // <- warning: race
    FINISH_BATCH();
}
SCENARIO(sums_rescaled_after_the_last_fence) {
    // says: the last write of its sums
    run_on_rows(rescale_unfenced, 128);
}

__global__ void clear_unfenced(int *out, const int *) {
    FIRST_BATCH();
    for (float &sum : d) {
        sum = 0;
    }
    WGMMA(d, all, all, ADD); // <- warning: race
    FINISH_BATCH();
}
SCENARIO(sums_cleared_after_the_last_fence) {
    run_on_rows(clear_unfenced, 128);
}

__global__ void promote_unfenced(int *out, const int *) {
    FIRST_BATCH();
    out[threadIdx.x] = d[0];
    WGMMA(d, all, all, "0, 1, 1, 0, 0"); // <- warning: race
    FINISH_BATCH();
}
SCENARIO(sums_read_after_the_last_fence) {
    // says: the last read of its sums
    run_on_rows(promote_unfenced, 128);
}

#define WGMMA_FROM_REGISTERS(d, a, b)                                                              \
    asm volatile(M64N16K16 "{%8, %8, %8, %8}, %9, 1, 1, 1, 0;" : SUMS(d) : "r"(a), "l"(b))

__global__ void load_a_unfenced(int *out, const int *) {
    FIRST_BATCH();
    int pair = ((int *)ones)[0];
    WGMMA_FROM_REGISTERS(d, pair, all); // <- warning: race
    FINISH_BATCH();
}
SCENARIO(factor_loaded_after_the_last_fence) {
    // says: the last write of its A registers
    run_on_rows(load_a_unfenced, 128);
}

__global__ void fence_only_where_needed(int *out, const int *) {
    FIRST_BATCH();
    WGMMA(d, all, all, ADD); // Nothing has touched the sums,
    FINISH_BATCH();
    assert(d[0] == 32);
    WGMMA(e, all, all, ADD); // and these are other ones.
    FINISH_BATCH();
    d[5] *= 2;
    int pair = ((int *)ones)[0];
    WGMMA_FENCE();
    WGMMA_FROM_REGISTERS(d, pair, all);
    FINISH_BATCH();
    assert(d[5] == 80 && e[0] == 16);
}
SCENARIO(batches_that_need_no_fence_of_their_own) {
    run_on_rows(fence_only_where_needed, 128);
}

__global__ void multiply_unfenced(int *out, const int *) {
    ONES();
    WGMMA(d, all, all, ADD); // <- race
}
SCENARIO(wgmma_without_a_proxy_fence) {
    // says: no proxy fence
    run_on_rows(multiply_unfenced, 128);
}

__global__ void overwrite_factors(int *out, const int *) {
    ONES(PROXY_FENCE());
    WGMMA(d, all, all, ADD);
    WGMMA_COMMIT();
    __syncthreads();
    ones[threadIdx.x] = 2; // <- race
}
SCENARIO(factors_overwritten_before_the_wait) {
    // says: A wgmma reads shared memory until its batch has been waited for
    run_on_rows(overwrite_factors, 128);
}

__global__ void multiply_in_one_warp(int *out, const int *) {
    ONES(PROXY_FENCE());
    if (threadIdx.x < 32) {
        WGMMA(d, all, all, ADD);
        WGMMA_COMMIT();
        WGMMA_WAIT(0); // <- barrier
    }
}
SCENARIO(part_of_a_warpgroup) {
    run_on_rows(multiply_in_one_warp, 128);
}

__global__ void multiply_unwritten(int *out, const int *) {
    __shared__ __align__(128) half unwritten[16 * 16];
    ONES(PROXY_FENCE());
    WGMMA(d, all, descriptor(unwritten, 128, 256, 0), ADD); // <- uninitialised
    WGMMA_COMMIT();
    WGMMA_WAIT(0);
    out[threadIdx.x] = d[0];
}
SCENARIO(factor_never_written) {
    run_on_rows(multiply_unwritten, 128);
}

__global__ void store_matrices(int *out, const int *) {
    __shared__ __align__(16) uint16_t plain[32][8], turned[16][8];
    unsigned lane = threadIdx.x, pair = 2 * lane | (2 * lane + 1) << 16, next = 64 | 64 << 16;
    PTX("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};", SHARED(plain[lane]),
        "r"(pair), "r"(pair + next), "r"(pair + 2 * next), "r"(pair + 3 * next));
    PTX("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};", SHARED(turned[lane % 16]),
        "r"(pair), "r"(pair + next));
    __syncwarp();
    for (int i = 0; i < 8; i++) {
        assert(plain[lane][i] == 8 * lane + i);
        assert(turned[lane % 16][i] == lane % 16 / 8 * 64 + 8 * i + lane % 8);
    }
    unsigned leads;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
                 : "=r"(leads));
    assert(__popc(__ballot_sync(FULL_WARP, leads)) == 1);
}
SCENARIO(stmatrix_and_elect) {
    run_on_rows(store_matrices);
}

// -- Clusters

template <int WIDTH> __global__ void __cluster_dims__(WIDTH, 2) count_in_first(int *out) {
    __shared__ int total, own;
    cg::cluster_group cluster = cg::this_cluster();
    if (threadIdx.x == 0) {
        total = 0;
        own = blockIdx.y * gridDim.x + blockIdx.x;
    }
    cluster.sync();
    int *theirs = cluster.map_shared_rank(&own, threadIdx.x % cluster.num_blocks());
    assert(cluster.query_shared_rank(theirs) == threadIdx.x % (2 * WIDTH));
    assert(cluster.block_rank() == blockIdx.y % 2 * WIDTH + blockIdx.x % WIDTH);
    atomicAdd(cluster.map_shared_rank(&total, 0), *theirs);
    cluster.sync();
    if (cluster.thread_rank() == 0) {
        out[__clusterIdx().y * __clusterGridDimInClusters().x + __clusterIdx().x] = total;
    }
}
SCENARIO(distributed_shared_memory) {
    Array<int> out(8);
    count_in_first<2><<<dim3(4, 4), 32>>>(out);
    EXPECT(out.get(3) == 4 * 8 * (10 + 11 + 14 + 15));
    count_in_first<1><<<dim3(4, 4), 32>>>(out);
    EXPECT(out.get(7) == 2 * 16 * (11 + 15));
}

__global__ void share_rows(const int *in) {
    __shared__ __align__(16) int rows[2][32];
    __shared__ uint64_t full;
    unsigned rank = __clusterRelativeBlockRank();
    if (threadIdx.x == 0) {
        INIT(full, 1);
    }
    cg::this_cluster().sync();
    if (threadIdx.x == 0) {
        ANNOUNCE(full, 256);
        PTX("cp.async.bulk" TO_BARRIER ".multicast::cluster [%0], [%1], 128, [%2], %3;",
            SHARED(rows[rank]), "l"(in + 32 * rank), SHARED(&full), "h"((uint16_t)3));
    }
    WAIT(full, 0);
    assert(rows[0][threadIdx.x] == threadIdx.x && rows[1][threadIdx.x] == 32 + threadIdx.x);
}
SCENARIO(multicast_in_clusters_from_an_attribute) {
    Array<int> in(64, 0, 1);
    cudaLaunchAttribute pairs = {cudaLaunchAttributeClusterDimension};
    pairs.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {dim3(6), dim3(32), 0, 0, &pairs, 1};
    CHECK(cudaLaunchKernelEx(&config, share_rows, in.at));
    CHECK(cudaDeviceSynchronize());
    int clusters = 0;
    CHECK(cudaOccupancyMaxActiveClusters(&clusters, share_rows, &config));
    EXPECT(clusters >= 3);
    config.gridDim = 5;
    EXPECT(cudaLaunchKernelEx(&config, share_rows, in.at) == cudaErrorInvalidClusterSize);
    cudaGetLastError();
}

#define NEIGHBOUR()                                                                                \
    __shared__ int value;                                                                          \
    value = 0;                                                                                     \
    int *theirs = cg::this_cluster().map_shared_rank(&value, 1 - blockIdx.x)

__global__ void __cluster_dims__(2) race_across_blocks(int *out) {
    NEIGHBOUR();
    cg::this_cluster().sync();
    value = 1;
    __syncthreads();
    out[blockIdx.x] = *theirs; // <- race
    cg::this_cluster().sync();
}
SCENARIO(syncthreads_in_place_of_the_clusters_barrier) {
    // says: Synchronising the cluster
    race_across_blocks<<<2, 1>>>(Array<int>(2));
}

__global__ void __cluster_dims__(2) read_after_exit(int *out) {
    NEIGHBOUR();
    cg::this_cluster().sync();
    out[blockIdx.x] = *theirs; // <- barrier
}
SCENARIO(neighbour_has_finished) {
    // says: a block that has finished
    read_after_exit<<<2, 1>>>(Array<int>(2));
}

__global__ void __cluster_dims__(2) write_before_start() {
    NEIGHBOUR();
    *theirs = 1; // <- barrier
    cg::this_cluster().sync();
}
SCENARIO(neighbour_may_not_have_started) {
    write_before_start<<<2, 1>>>();
}

__global__ void reach_without_clusters() {
    NEIGHBOUR(); // <- out-of-bounds
}
SCENARIO(rank_outside_the_cluster) {
    // says: no block of rank 1
    reach_without_clusters<<<1, 1>>>();
}

// Launches that must stay in lockstep or be skipped, and beside them the mistakes that must not get
// through that way. quick_launches_test.c says what is expected of each.
#include <cuda_pipeline.h>

#include "../scenario.h"

constexpr int THREADS = 64, BLOCKS = 4, COUNT = BLOCKS * THREADS, REPEATS = 6;

__global__ void add_one(int *out, const int *in, int stride = 1) {
    out[global_index() * stride] = in[global_index()] + 1;
}

static void add_in_parts(int overlap) {
    Array<int> in(COUNT, 0, 1), out(COUNT), copy(COUNT);
    Stream streams[BLOCKS];
    for (int part = 0; part < BLOCKS; part++) {
        int start = part * (THREADS - overlap);
        add_one<<<1, THREADS, 0, streams[part]>>>(out + start, in + start);
    }
    for (int part = 0; part < BLOCKS && !overlap; part++) {
        CHECK(cudaMemcpyAsync(copy + part * THREADS, out + part * THREADS, THREADS * sizeof(int),
                              cudaMemcpyDefault, streams[part]));
    }
    EXPECT(overlap || (copy.get(0) == 1 && copy.get(COUNT - 1) == COUNT));
}
SCENARIO(parts_in_streams) {
    add_in_parts(0);
}
SCENARIO(parts_that_overlap) {
    add_in_parts(1);
}

SCENARIO(wait_for_one_of_two_readers) {
    Array<int> in(COUNT, 0, 1), out(COUNT), other(COUNT);
    Stream first, second;
    add_one<<<1, THREADS, 0, first>>>(out, in);
    add_one<<<1, THREADS, 0, second>>>(other, in);
    CHECK(cudaMemsetAsync(in, 0, sizeof(int), second));
}

SCENARIO(launch_beside_a_copy) {
    Array<int> in(COUNT, 0, 1), out(COUNT);
    Stream first, second;
    CHECK(cudaMemsetAsync(in + THREADS - 1, 0, sizeof(int), first));
    add_one<<<1, THREADS, 0, second>>>(out, in);
}

// The launch is run again for its records when its input is gone.
SCENARIO(early_copy_after_a_release) {
    Array<int> out(COUNT);
    Stream first, second;
    int *in;
    CHECK(cudaMallocAsync(&in, COUNT * sizeof(int), first));
    CHECK(cudaMemsetAsync(in, 0, COUNT * sizeof(int), first));
    add_one<<<BLOCKS, THREADS, 0, first>>>(out, in);
    CHECK(cudaFreeAsync(in, first));
    CHECK(cudaMemsetAsync(out, 0, sizeof(int), second));
}

// Without its last barrier, only the last two trips race. With `reach`, blocks meet.
__global__ void sum_in_place(int *data, int last_barrier, int reach) {
    int *own = data + blockIdx.x * THREADS;
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (threadIdx.x < stride) {
            own[threadIdx.x] += own[threadIdx.x + stride];
        }
        if (stride >= last_barrier) {
            __syncthreads();
        }
    }
    if (blockIdx.x == 1 && threadIdx.x == 0 && reach) {
        own[0] += own[reach];
    }
}
static void sum_blocks(int last_barrier, int reach) {
    Array<int> data(COUNT, 0, 1);
    sum_in_place<<<BLOCKS, THREADS>>>(data, last_barrier, reach);
    EXPECT(data.get(0) == 63 * 32 || last_barrier > 1);
}
SCENARIO(cells_passed_on) {
    sum_blocks(1, 0);
}
SCENARIO(passed_on_without_a_barrier) {
    sum_blocks(4, 0);
}
SCENARIO(passed_on_between_blocks) {
    sum_blocks(1, THREADS + 1);
}

// Two launches take turns, and the output of the second, every other element, is overwritten.
SCENARIO(timing_loop) {
    Array<int> in(COUNT, 0, 1), middle(COUNT), out(2 * COUNT);
    for (int i = 0; i <= REPEATS; i++) {
        CHECK(cudaMemset(out, i, 2 * COUNT * sizeof(int)));
        CHECK(cudaMemset(in + 1, i == REPEATS ? 0xff : 0, sizeof(int)));
        add_one<<<BLOCKS, THREADS>>>(middle, in);
        add_one<<<BLOCKS, THREADS>>>(out, middle, 2);
        EXPECT(out.get(2) == 2 - (i == REPEATS) && out.get(4) == 4 && out.get(5) == i * 0x01010101);
    }
}

SCENARIO(loop_in_place) {
    Array<int> data(COUNT, 0, 1);
    for (int i = 0; i < REPEATS; i++) {
        add_one<<<BLOCKS, THREADS>>>(data, data);
    }
    EXPECT(data.get(7) == 7 + REPEATS);
}

// The fence has it interpreted.
__global__ void set_first(int *data, int value, bool fences) {
    if (fences) {
        __threadfence();
    }
    data[0] = value;
}

// Whatever changes the input or the output between two repeats must be noticed.
SCENARIO(changes_between_repeats) {
    Array<int> in(COUNT, 0, 1), out(COUNT), values(COUNT, 100, 1);
    int first = 0;
    for (int way = 0; way < 10; way++) {
        add_one<<<BLOCKS, THREADS>>>(out, in);
        int *changed = way % 2 ? in : out, value = way < 8 ? 100 + way : 0;
        if (way < 4) {
            set_first<<<1, 1>>>(changed, value, way < 2);
        } else if (way < 8) {
            CHECK(cudaMemcpy(changed, way < 6 ? &value : values + way, sizeof value,
                             cudaMemcpyDefault));
        } else {
            CHECK(cudaMemset(changed, 0, sizeof value));
        }
        first = way % 2 ? value : first;
        add_one<<<BLOCKS, THREADS>>>(out, in);
        EXPECT(out.get(0) == first + 1);
    }
}

// The last input has the same bytes as before, but nothing has written them.
SCENARIO(repeat_on_unwritten_data) {
    Array<int> in(COUNT, 0), unwritten(COUNT), out(COUNT);
    for (int i = 0; i <= REPEATS; i++) {
        if (i == REPEATS) {
            CHECK(cudaMemcpy(in, unwritten, sizeof(int), cudaMemcpyDefault));
        }
        add_one<<<BLOCKS, THREADS>>>(out, in);
    }
    EXPECT(out.get(0) != 0);
}

// Kernels reach registered memory through a copy, which only the interpreter needs.
SCENARIO(registered_memory) {
    static int host[COUNT];
    Array<int> in(COUNT, 0, 1), out(COUNT);
    CHECK(cudaHostRegister(host, sizeof host, cudaHostRegisterMapped));
    host[1] = 50;
    add_one<<<BLOCKS, THREADS>>>(out, in);
    add_one<<<BLOCKS, THREADS>>>(host, host);
    add_one<<<BLOCKS, THREADS>>>(out, out);
    EXPECT(out.get(1) == 3 && host[1] == 51);
    CHECK(cudaHostUnregister(host));
}

SCENARIO(repeat_in_another_stream) {
    Array<int> in(COUNT, 0, 1), out(COUNT);
    Stream first, second;
    for (int i = 0; i <= REPEATS; i++) {
        cudaStream_t stream = i == REPEATS ? second.handle : first.handle;
        add_one<<<BLOCKS, THREADS, 0, stream>>>(out, in);
    }
}

SCENARIO(copy_beside_a_repeat) {
    Array<int> in(COUNT, 0, 1), out(COUNT);
    Stream first, second;
    for (int i = 0; i < REPEATS; i++) {
        CHECK(cudaDeviceSynchronize());
        add_one<<<BLOCKS, THREADS, 0, first>>>(out, in);
    }
    CHECK(cudaMemsetAsync(in, 0, sizeof(int), second));
}

__global__ void blur(float *out, cudaTextureObject_t texture) {
    float2 texel = tex2D<float2>(texture, 0.37F * threadIdx.x - 2, 0.9F * blockIdx.x);
    out[global_index()] = texel.x + 3 * texel.y;
}
enum Slip { NO_SLIP, DESTROYS_EARLY, WRITES_TEXELS, LEAVES_A_ROW };
static void blur_repeatedly(Slip slip) {
    constexpr int WIDTH = 16, HEIGHT = 4, FLOATS = 2 * WIDTH * HEIGHT;
    Array<float> values(FLOATS, 0, 0.7F), texels(2 * COUNT), out(COUNT);
    CHECK(cudaMemcpy(texels, values, (FLOATS - (slip == LEAVES_A_ROW) * 2 * WIDTH) * sizeof(float),
                     cudaMemcpyDefault));
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {texels, cudaCreateChannelDesc<float2>(), WIDTH, HEIGHT,
                            WIDTH * sizeof(float2)};
    cudaTextureDesc sampling = {{cudaAddressModeBorder, cudaAddressModeClamp},
                                cudaFilterModeLinear};
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    for (int i = 0; i < REPEATS; i++) {
        if (slip == DESTROYS_EARLY && i == REPEATS - 1) {
            CHECK(cudaDestroyTextureObject(texture));
        }
        blur<<<BLOCKS, THREADS>>>(slip == WRITES_TEXELS ? texels : out, texture);
    }
    for (int i = 5; i < COUNT && slip != WRITES_TEXELS; i += 11) {
        printf("%a\n", out.get(i));
    }
}
SCENARIO(fetches) {
    blur_repeatedly(NO_SLIP);
}
SCENARIO(fetches_after_destruction) {
    blur_repeatedly(DESTROYS_EARLY);
}
SCENARIO(fetches_of_what_is_written) {
    blur_repeatedly(WRITES_TEXELS);
}
SCENARIO(fetches_of_unwritten_texels) {
    blur_repeatedly(LEAVES_A_ROW);
}

enum WarpSlip {
    IN_ORDER,
    NO_SYNC_BEFORE_READ,
    NO_SYNC_BEFORE_WRITE,
    OTHER_WARP,
    OTHER_HALF,
    UNWRITTEN
};

// Each thread takes its neighbour's value, passes it back, and adds to a count of the block's.
__global__ void swap_in_warps(int *out, WarpSlip slip) {
    __shared__ int cells[THREADS], spare[THREADS], count;
    volatile int *seen = cells;
    unsigned t = threadIdx.x, half = t & 16 ? 0xffff0000 : 0xffff;
    if (t == 0) {
        count = spare[0] = 0;
    }
    __syncthreads();
    seen[t] = global_index();
    __syncwarp(slip == NO_SYNC_BEFORE_READ ? 1U << t % 32 : slip == OTHER_WARP ? ~0U : half);
    int value = seen[t ^ (slip == OTHER_WARP ? 32 : slip == OTHER_HALF ? 16 : 1)];
    if (slip != NO_SYNC_BEFORE_WRITE) {
        __syncwarp();
    }
    seen[t] = value + __reduce_add_sync(half, 1);
    atomicAdd(&count, 1);
    __syncthreads();
    out[global_index()] = seen[t ^ 1] + count + spare[slip == UNWRITTEN];
}
static void swap_with(WarpSlip slip) {
    Array<int> out(COUNT);
    swap_in_warps<<<BLOCKS, THREADS>>>(out, slip);
    EXPECT(slip || out.get(COUNT - 1) == COUNT - 1 + 16 + THREADS);
}
SCENARIO(warps_in_order) {
    swap_with(IN_ORDER);
}
SCENARIO(read_before_the_warp_has_met) {
    swap_with(NO_SYNC_BEFORE_READ);
}
SCENARIO(write_before_the_warp_has_met) {
    swap_with(NO_SYNC_BEFORE_WRITE);
}
SCENARIO(read_from_another_warp) {
    swap_with(OTHER_WARP);
}
SCENARIO(read_from_another_half) {
    swap_with(OTHER_HALF);
}
SCENARIO(warps_in_order_with_a_cell_unwritten) {
    swap_with(UNWRITTEN);
}

// The tile has a spare column. Each trip reads the same cells, of which `short_block` misses one.
__global__ void read_padded_tile(int *out, int short_block) {
    __shared__ int tile[THREADS][2];
    int sum = 0;
    for (int trip = 0; trip < 4; trip++) {
        if (threadIdx.x > 0 || blockIdx.x != short_block) {
            tile[threadIdx.x][0] = trip;
        }
        __syncthreads();
        if (trip > 1) {
            sum += tile[THREADS - 1 - threadIdx.x][0];
        }
        __syncthreads();
    }
    out[global_index()] = sum;
}
SCENARIO(padded_tile) {
    Array<int> out(COUNT);
    read_padded_tile<<<BLOCKS, THREADS>>>(out, -1);
    EXPECT(out.get(COUNT - 1) == 5);
}
SCENARIO(padded_tile_with_a_cell_unwritten) {
    Array<int> out(COUNT);
    read_padded_tile<<<BLOCKS, THREADS>>>(out, 1);
    EXPECT(out.get(2 * THREADS - 1) != -1);
}

SCENARIO(managed_with_a_word_unwritten) {
    int *in;
    Array<int> out(COUNT);
    CHECK(cudaMallocManaged(&in, 8 * COUNT * sizeof(int)));
    for (int i = 0; i < 8 * COUNT; i++) {
        if (i != 5 * COUNT + 3) {
            in[i] = i;
        }
    }
    add_one<<<BLOCKS, THREADS>>>(out, in);
    add_one<<<BLOCKS, THREADS>>>(out, in + 5 * COUNT);
    EXPECT(out.get(3) != 0);
    CHECK(cudaFree(in));
}

struct Empty {};
struct Padded {
    char tag;
    int value, spare;
    long long wide;
};
enum CopySlip { ONLY_COPIES, USES_UNSET_FIELD, STORES_UNSET_FIELD, USES_OVERWRITTEN_FIELD };

static __device__ Padded passed(Padded padded, Empty) {
    return padded;
}
__global__ void copy_structs(int *out, CopySlip slip) {
    Empty empty;
    Padded first, second = {1, 2, 3, 4};
    first.tag = 1;
    first.value = global_index();
    first.wide = 1LL << 40;
    if (threadIdx.x % 3) {
        second = passed(first, empty);
    }
    Padded third = passed(first, empty);
    out[global_index()] = second.tag + second.value + (int)(second.wide >> 40) + third.value;
    if (slip == STORES_UNSET_FIELD) {
        out[global_index()] = third.spare;
    } else if (slip && (slip == USES_UNSET_FIELD ? third.spare : second.spare) == 3) {
        out[global_index()] = 0;
    }
}
static void copy_with(CopySlip slip) {
    Array<int> out(COUNT);
    copy_structs<<<BLOCKS, THREADS>>>(out, slip);
    EXPECT(out.get(7) + out.get(6) == 16 + 9);
}
SCENARIO(padding_is_copied) {
    copy_with(ONLY_COPIES);
}
SCENARIO(copied_unset_field_is_used) {
    copy_with(USES_UNSET_FIELD);
}
SCENARIO(copied_unset_field_is_stored) {
    copy_with(STORES_UNSET_FIELD);
}
SCENARIO(field_overwritten_by_an_unset_one) {
    copy_with(USES_OVERWRITTEN_FIELD);
}

__global__ void mark_places(int *out, const int *indices) {
    out[indices[threadIdx.x]] = 1;
}

// The launch is run again for its records, from a copy of the little that has steered it.
SCENARIO(steered_by_part_of_a_large_array) {
    constexpr int LARGE = 4 << 20;
    Array<int> indices(LARGE), out(COUNT), values(THREADS, 100, 1);
    Stream first, second;
    CHECK(cudaMemcpy(indices + LARGE / 2, values, THREADS * sizeof(int), cudaMemcpyDefault));
    CHECK(cudaDeviceSynchronize());
    mark_places<<<1, THREADS, 0, first>>>(out, indices + LARGE / 2);
    CHECK(cudaMemsetAsync(indices + LARGE / 2, 0, THREADS * sizeof(int), first));
    CHECK(cudaMemsetAsync(out + 100 + THREADS - 1, 0, sizeof(int), second));
}

__global__ void count_after_a_return(int *out, int n) {
    if (global_index() >= n || threadIdx.x == 3) {
        return;
    }
    out[global_index()] = __syncthreads_count(1);
}
__global__ void count_inside_an_if(int *out, int n) {
    if (global_index() < n) {
        out[global_index()] = __syncthreads_count(1);
    }
}
SCENARIO(barrier_after_a_return) {
    Array<int> out(COUNT);
    count_after_a_return<<<BLOCKS, THREADS>>>(out, COUNT - 5);
    EXPECT(out.get(0) == THREADS - 1 && out.get(COUNT - 6) == THREADS - 6);
}
SCENARIO(barrier_inside_an_if) {
    Array<int> out(COUNT);
    count_inside_an_if<<<BLOCKS, THREADS>>>(out, COUNT - 5);
}

// Each thread takes a place from its block, and one from the grid. With `divisor`, places collide.
__global__ void take_places(int *places, int *next, const int *in, int trips, int divisor) {
    __shared__ int taken, order[THREADS];
    int sum = 0;
    for (int i = 0; i < trips; i++) {
        sum += in[0] + in[0] + in[0] + in[0];
    }
    if (threadIdx.x == 0) {
        taken = 0;
    }
    __syncthreads();
    order[atomicAdd(&taken, 1)] = global_index() + sum;
    __syncthreads();
    places[atomicAdd(next, 1) / divisor] = order[threadIdx.x];
}
static void fill_places(int first_trips, int last_divisor) {
    Array<int> places(COUNT), next(1), zero(1, 0);
    for (int i = 0; i < REPEATS; i++) {
        int divisor = i + 1 < REPEATS ? 1 : last_divisor;
        CHECK(cudaMemset(next, 0, sizeof(int)));
        take_places<<<BLOCKS, THREADS>>>(places, next, zero, i ? 0 : first_trips, divisor);
    }
    bool is_seen[COUNT] = {};
    for (int i = 0; i < COUNT && last_divisor == 1; i++) {
        EXPECT(!is_seen[places.get(i)]);
        is_seen[places.get(i)] = true;
    }
}
SCENARIO(results_of_atomics_at_first) {
    fill_places(0, 1);
}
SCENARIO(results_of_atomics_later) {
    fill_places(560000, 1);
}
SCENARIO(results_of_atomics_that_collide) {
    fill_places(560000, 2);
}

// cp.async has it interpreted, and the loop makes it long enough to be worth skipping.
__global__ void add_slowly(int *out, const int *in) {
    __shared__ int staged[THREADS];
    __pipeline_memcpy_async(&staged[threadIdx.x], &in[global_index()], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    int sum = 0;
    for (int i = 0; i < 1000; i++) {
        sum += staged[threadIdx.x];
    }
    out[global_index()] = sum / 1000 + 1;
}

SCENARIO(interpreted_timing_loop) {
    Array<int> in(COUNT, 0, 1), out(COUNT);
    for (int i = 0; i < REPEATS; i++) {
        if (i == REPEATS / 2) {
            CHECK(cudaMemset(in + 7, 0, sizeof(int)));
        }
        add_slowly<<<BLOCKS, THREADS>>>(out, in);
        EXPECT(out.get(7) == (i < REPEATS / 2 ? 8 : 1));
    }
    for (int i = 0; i < REPEATS; i++) {
        add_slowly<<<BLOCKS, THREADS>>>(in, in);
    }
    EXPECT(in.get(7) == REPEATS);
}

SCENARIO(copy_beside_an_interpreted_repeat) {
    Array<int> in(COUNT, 0, 1), out(COUNT);
    Stream stream, other;
    for (int i = 0; i < REPEATS; i++) {
        CHECK(cudaStreamSynchronize(stream));
        add_slowly<<<BLOCKS, THREADS, 0, stream>>>(out, in);
    }
    CHECK(cudaMemsetAsync(in, 0, sizeof(int), other));
}

// Rows of five threads read elements of each size, side by side or all the same.
__global__ void fuse_rows(double *out, const double *in) {
    int x = threadIdx.x, y = threadIdx.y + blockIdx.x * blockDim.y;
    const short *halves = (const short *)in;
    const unsigned char *bytes = (const unsigned char *)in;
    int whole = halves[4 * y + x] + bytes[8 * y + x] + halves[4 * y + 3] + ((const int *)in)[y + x];
    out[5 * y + x] = fma(in[y + x], in[y], whole);
}

// The bits are printed, for the interpreter to confirm. The later blocks meet two NaNs.
SCENARIO(rows_of_doubles_and_narrow_numbers) {
    Array<double> in(16, 0.1, -1.7), out(60);
    uint64_t nans[] = {0x7ff0000000000001, 0xfff8000000000002};
    CHECK(cudaMemcpy(in + 11, nans, sizeof nans, cudaMemcpyHostToDevice));
    fuse_rows<<<4, dim3(5, 3)>>>(out, in);
    uint64_t bits[60];
    CHECK(cudaMemcpy(bits, out, sizeof bits, cudaMemcpyDeviceToHost));
    for (uint64_t each : bits) {
        printf("%llx\n", (unsigned long long)each);
    }
}

// Each thread reads its neighbour's cell too early. The loop makes the launch long.
__global__ void race_slowly(int *out) {
    volatile __shared__ int cells[THREADS];
    cells[threadIdx.x] = 0;
    int sum = cells[threadIdx.x ^ 1] * 0;
    for (int i = 0; i < 80000; i++) {
        sum += 1;
    }
    out[global_index()] = sum;
}

SCENARIO(timing_loop_with_a_race) {
    Array<int> out(COUNT);
    for (int i = 0; i < REPEATS; i++) {
        race_slowly<<<BLOCKS, THREADS>>>(out);
    }
}

__global__ void signal_slowly(volatile int *flag) {
    int sum = 0;
    for (int i = 0; i < 2000; i++) {
        sum += 1;
    }
    *flag = sum + global_index();
}

SCENARIO(timing_loop_with_a_volatile_flag) {
    Array<int> flag(1);
    for (int i = 0; i < REPEATS; i++) {
        signal_slowly<<<BLOCKS, THREADS>>>(flag);
    }
}

// The C++ that kernels and their host programs use.
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include "scenario.h"

struct Padded {
    char tag;
    double weight;
    short count;
    int spare[3];
};
__device__ Padded heavier(Padded item) {
    item.weight *= 2;
    return item;
}
__global__ void copy_padded(Padded *out, Padded seed) {
    __shared__ Padded staged[32];
    Padded item;
    item.tag = 'a';
    item.weight = seed.weight + threadIdx.x;
    item.count = 3;
    staged[threadIdx.x] = heavier(item);
    __syncthreads();
    out[threadIdx.x] = staged[31 - threadIdx.x];
}
SCENARIO(padded_structs) {
    Array<Padded> out(40), copy(40);
    copy_padded<<<1, 32>>>(out, Padded{'x', 1, 0, {}});
    CHECK(cudaMemcpy(copy, out, 40 * sizeof(Padded), cudaMemcpyDeviceToDevice));
    std::vector<Padded> items(40);
    CHECK(cudaMemcpy(items.data(), copy, 40 * sizeof(Padded), cudaMemcpyDeviceToHost));
    std::sort(items.begin(), items.begin() + 32,
              [](Padded a, Padded b) { return a.weight < b.weight; });
    EXPECT(items[0].weight == 2 && items[31].count == 3);
}

struct Fields {
    unsigned low : 3, middle : 7, unused : 9;
    int sign : 5;
    bool flag : 1;
};
__global__ void set_fields(Fields *stored, int *out) {
    Fields fields;
    fields.middle = threadIdx.x;
    fields.low = 5;
    fields.sign = -3;
    fields.flag = true;
    stored[threadIdx.x] = fields;
    stored[threadIdx.x].middle++;
    out[threadIdx.x] = fields.flag ? stored[threadIdx.x].middle + fields.low + fields.sign : 0;
}
SCENARIO(bit_fields) {
    Array<Fields> stored(32);
    Array<int> out(32);
    set_fields<<<1, 32>>>(stored, out);
    EXPECT(out.get(9) == 12 && stored.get(9).middle == 10);
}

__global__ void copy_whole(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x];
}
__global__ void use_part_of_vector(const float4 *in, float *out) {
    float4 loaded = in[0];
    float2 pair;
    pair.x = loaded.x + loaded.y;
    float2 other = pair;
    float maybe;
    if (threadIdx.x < 4) {
        maybe = 1;
    }
    out[threadIdx.x] = other.x + (threadIdx.x < 4 ? maybe : 0);
}
SCENARIO(unused_tail) {
    Array<int> in(64), out(64);
    CHECK(cudaMemset(in, 0, 8));
    copy_whole<<<1, 64>>>(in, out);
    Array<float> sums(32);
    use_part_of_vector<<<1, 32>>>((float4 *)out.at, sums);
    EXPECT(sums.get(0) == 1 && sums.get(5) == 0);
}

SCENARIO(unused_tail_copied_on_the_host) {
    Array<int> values(64);
    int fetched[64];
    static volatile int reversed[64];
    CHECK(cudaMemset(values, 0, 8));
    CHECK(cudaMemcpy(fetched, values, sizeof fetched, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 64; i++) {
        reversed[63 - i] = fetched[i];
    }
    EXPECT(reversed[63] == 0);
}

__global__ void set_bits(unsigned *words) {
    unsigned word;
    for (int bit = 0; bit < 32; bit++) {
        word = (word & ~(1U << bit)) | (bit % 2U) << bit;
    }
    words[threadIdx.x] = word + 1;
}
SCENARIO(word_built_bit_by_bit) {
    Array<unsigned> words(2);
    set_bits<<<1, 2>>>(words);
    EXPECT(words.get(1) == 0xaaaaaaab);
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {}
    __device__ int area() const override {
        return side * side;
    }
};
struct Line : Shape {
    __device__ int area() const override {
        return 0;
    }
};
__global__ void make_shapes(Shape **shapes) {
    shapes[threadIdx.x] = threadIdx.x % 2 ? (Shape *)new Square(threadIdx.x) : new Line;
}
__global__ void measure_shapes(Shape **shapes, int *out) {
    out[threadIdx.x] = shapes[threadIdx.x]->area();
    delete shapes[threadIdx.x];
}
SCENARIO(virtual_functions) {
    Array<Shape *> shapes(32);
    Array<int> out(32);
    make_shapes<<<1, 32>>>(shapes);
    measure_shapes<<<1, 32>>>(shapes, out);
    EXPECT(out.get(7) == 49 && out.get(8) == 0);
}

__device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ int negate(int n) {
    return -n;
}
__device__ int (*operations[])(int) = {fibonacci, negate};
__device__ int choose(int n) {
    static const int PRIMES[] = {2, 3, 5, 7};
    switch (n) {
    case 0:
    case 1:
        return PRIMES[n];
    case 2:
        n += 10;
        [[fallthrough]];
    case 3:
        return n;
    case 4:
        return "letters"[n];
    case 5:
        return PRIMES[3];
    default:
        return -1;
    }
}
__global__ void call_around(int *out, int (*given)(int)) {
    int t = threadIdx.x;
    out[t] = operations[t % 2](t) + 1000 * choose(t) + given(0);
}
SCENARIO(recursion_and_pointers) {
    Array<int> out(12);
    int (*second)(int);
    CHECK(cudaMemcpyFromSymbol(&second, operations, sizeof second, sizeof second));
    call_around<<<1, 12>>>(out, second);
    EXPECT(out.get(10) == 55 - 1000 && out.get(5) == 6995 && out.get(4) == 3 + 1000 * 'e');
}

template <class T, class Function> __global__ void apply(T *values, Function function) {
    auto twice = [&](T value) { return function(function(value)); };
    values[threadIdx.x] = twice(values[threadIdx.x]);
}
template <class T> struct Scale {
    T factor;
    __host__ __device__ T operator()(T value) const {
        return value * factor;
    }
};
SCENARIO(templates_and_lambdas) {
    Array<double> reals(4, 1, 1);
    Array<int8_t> bytes(4, -1, -1);
    Array<uint64_t> words(4, 1ULL << 40);
    apply<<<1, 4>>>(reals.at, Scale<double>{1.5});
    apply<<<1, 4>>>(bytes.at, Scale<int8_t>{3});
    apply<<<1, 4>>>(words.at, Scale<uint64_t>{4});
    EXPECT(reals.get(1) == 4.5 && bytes.get(3) == -36 && words.get(0) == 1ULL << 44);
}

__device__ void insertion_sort(int *values, int count) {
    for (int i = 1; i < count; i++) {
        for (int j = i; j > 0 && values[j] < values[j - 1]; j--) {
            int moved = values[j];
            values[j] = values[j - 1];
            values[j - 1] = moved;
        }
    }
}
__global__ void use_local_arrays(int *out) {
    int values[9], zeros[40] = {}, table[2][3] = {{1, 2, 3}, {4, 5, 6}}, copy[9];
    for (int *at = values + 9; at != values;) {
        --at;
        *at = (threadIdx.x + 5 * (at - values)) % 9;
    }
    insertion_sort(values, 9);
    memcpy(copy, values, sizeof copy);
    union {
        float real;
        unsigned char bytes[4];
    } pun = {1};
    const int *from_one = copy - blockDim.y;
    out[threadIdx.x] = from_one[5] + zeros[threadIdx.x] + table[1][threadIdx.x % 3] + pun.bytes[3];
}
SCENARIO(local_arrays) {
    Array<int> out(32);
    use_local_arrays<<<1, 32>>>(out);
    EXPECT(out.get(4) == 4 + 5 + 0x3f);
}

__global__ void load_into_registers(const float4 *in, float *out) {
    int odd_one = threadIdx.x;
    float first[4], between = 1, second[4];
    *(float4 *)&first[0] = in[odd_one];
    ((float4 *)second)[odd_one] = in[odd_one];
    *out = first[odd_one] + between + second[3];
}
SCENARIO(vectors_in_local_arrays) {
    Array<float> in(4, 1, 1), out(1);
    load_into_registers<<<1, 1>>>((float4 *)in.at, out);
    EXPECT(out.get(0) == 6);
}

__global__ void compute(float *out, float x) {
    float sine, cosine;
    sincosf(x, &sine, &cosine);
    out[0] = sine * sine + cosine * cosine;
    out[1] = std::sqrt(x) * rsqrtf(x) + std::abs(-x) + std::pow(x, 2) + std::exp(0.0);
    out[2] = __half2float(__hadd(__float2half(x), __float2half(1)));
    out[3] = __bfloat162float(__float2bfloat16(x) * __float2bfloat16(x));
    out[4] = min(max(x, -FLT_MAX), 3.0f) + isnan(NAN * x) + std::isinf(INFINITY) + abs(-2);
    assert(out[4] > 0);
}
SCENARIO(arithmetic) {
    Array<float> out(5);
    compute<<<1, 1>>>(out, 4);
    EXPECT(std::fabs(out.get(0) - 1) < 1e-6 && std::fabs(out.get(1) - 22) < 1e-4);
    EXPECT(out.get(2) == 5 && out.get(3) == 16 && out.get(4) == 7);
}

__global__ void greet(int number) {
    printf("%s %d %5.2f %c %llu %#x\n", "kernel", number, 1.5f, 'z', 1ULL << 40, 255);
}
SCENARIO(printing) {
    // says: kernel 7  1.50 z 1099511627776 0xff
    greet<<<1, 1>>>(7);
    CHECK(cudaDeviceSynchronize());
}

__global__ void number_cells(int *out) {
    dim3 size = gridDim;
    uint3 own = threadIdx;
    int block = (blockIdx.z * size.y + blockIdx.y) * size.x + blockIdx.x;
    int thread = (own.z * blockDim.y + own.y) * blockDim.x + own.x;
    out[block * 30 + thread] = block * 100 + thread + warpSize;
}
SCENARIO(three_dimensions) {
    Array<int> out(24 * 30);
    number_cells<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(out);
    EXPECT(out.get(24 * 30 - 1) == 2329 + 32);
}

__global__ void carve_shared(int *out) {
    extern __shared__ __align__(16) unsigned char pool[];
    __shared__ int fixed[32];
    double *reals = (double *)pool;
    short *shorts = (short *)(reals + 32);
    reals[threadIdx.x] = shorts[threadIdx.x] = fixed[threadIdx.x] = threadIdx.x;
    __syncthreads();
    const int *either = threadIdx.x % 2 ? fixed : out + 32;
    out[threadIdx.x] = reals[31 - threadIdx.x] + shorts[1] + either[2];
}
SCENARIO(carved_shared_memory) {
    Array<int> out(64, 100);
    carve_shared<<<1, 32, 32 * 10>>>(out);
    EXPECT(out.get(0) == 132 && out.get(1) == 33);
}

__global__ void treat_tile_as_a_row(int *out) {
    __shared__ int tile[4][8];
    tile[0][threadIdx.x] = threadIdx.x;
    int *row = &tile[threadIdx.x][0];
    __syncthreads();
    if (threadIdx.x < 4) {
        out[threadIdx.x] = row[1] + (&tile[0][0])[31];
    }
}
SCENARIO(flattened_tile) {
    Array<int> out(4);
    treat_tile_as_a_row<<<1, 32>>>(out);
    EXPECT(out.get(3) == 25 + 31);
}

struct Corner {
    int left, top;
};
__device__ Corner corner_of(int tile) {
    return {tile % 3, tile / 3};
}
// From clang 15 on, each of these names has debug information, though only the whole is an object.
__global__ void bind_names(int *out) {
    auto [left, top] = corner_of((int)threadIdx.x);
    int factors[3] = {1, 10, 100};
    auto [ones, tens, hundreds] = factors;
    out[threadIdx.x] = left * ones + top * tens + hundreds;
}
SCENARIO(structured_bindings) {
    Array<int> out(8);
    bind_names<<<1, 8>>>(out);
    EXPECT(out.get(7) == 121);
}

__global__ void increment(int *values) {
    values[threadIdx.x]++;
}
SCENARIO(standard_library) {
    int *raw;
    CHECK(cudaMallocManaged(&raw, 64 * sizeof(int)));
    std::unique_ptr<int, cudaError_t (*)(void *)> owner(raw, cudaFree);
    std::iota(raw, raw + 64, 0);
    std::array<std::thread, 2> threads;
    for (int half = 0; half < 2; half++) {
        threads[half] = std::thread([=] {
            Stream stream;
            increment<<<1, 32, 0, stream>>>(raw + 32 * half);
            CHECK(cudaStreamSynchronize(stream));
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
    try {
        Array<int> dropped(8);
        throw std::runtime_error("unwinding frees it");
    } catch (const std::exception &) {
        std::vector<int> copy(raw, raw + 64);
        EXPECT(std::accumulate(copy.begin(), copy.end(), 0) == 64 * 65 / 2);
    }
}

static Array<int> made_before_main(32, 5);
SCENARIO(static_objects) {
    increment<<<1, 32>>>(made_before_main);
    EXPECT(made_before_main.get(3) == 6);
}

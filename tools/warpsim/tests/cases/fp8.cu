// FP8's conversions and its product. With the argument "record" it needs no GPU, and prints a
// digest of each kind of conversion on the host. fp8.txt is that output from nvcc 13.0:
//
//     nvcc -arch=sm_89 fp8.cu -o fp8 && ./fp8 record > fp8.txt
//
// Without it, and for sm_90a, the device must agree with the host, and products with their
// definition.
#include <cuda_fp8.h>
#include <initializer_list>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "expect.h"

#define EITHER __host__ __device__

enum Kind {
    FROM_HALF,
    FROM_BFLOAT16,
    FROM_FLOAT,
    FROM_DOUBLE,
    UNSATURATED,
    FROM_INTEGER,
    VECTORS,
    TO_FLOAT,
    TO_INTEGER,
    KINDS
};
const char *const NAMES[KINDS] = {"from half",   "from bfloat16", "from float",
                                  "from double", "unsaturated",   "from integer",
                                  "vectors",     "to float",      "to integer"};

// A number is 16 bits, of which the device tries so many, spread over them all.
constexpr int NUMBERS = 1 << 16, ON_DEVICE = 512, SPREAD = 0x0181;

template <class To, class From> EITHER To bits_as(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// Which NaN a conversion gives is left open.
EITHER uint32_t bits_of(float value) {
    return value != value ? 0x7fffffff : bits_as<uint32_t>(value);
}

EITHER uint32_t mix(uint32_t digest, uint64_t value) {
    return (uint32_t)(((digest ^ value) + 1) * 0x9e3779b97f4a7c15 >> 32);
}

// Every tie is a bfloat16, so this tries each of them and its two neighbours in the wider type.
template <class One, class Bits, class Wide> EITHER uint32_t round_about(Wide value) {
    uint32_t digest = 0;
    for (int offset = -1; offset <= 1; offset++) {
        digest = digest << 8 | One(bits_as<Wide>(bits_as<Bits>(value) + offset)).__x;
    }
    return digest;
}

template <class One, class Two, class Four>
EITHER uint32_t convert(int kind, unsigned short number, __nv_fp8_interpretation_t format) {
    __half half = __ushort_as_half(number), other = __ushort_as_half(number * 77);
    __nv_bfloat16 bfloat = __ushort_as_bfloat16(number);
    float value = bits_as<float>((uint32_t)number << 16);
    One one = bits_as<One>((uint8_t)number);
    switch (kind) {
    case FROM_HALF:
        return One(half).__x << 16 | Two(__halves2half2(half, other)).__x;
    case FROM_BFLOAT16:
        return One(bfloat).__x << 16 | Two(__halves2bfloat162(bfloat, __float2bfloat16(3))).__x;
    case FROM_FLOAT:
        return round_about<One, uint32_t>(value);
    case FROM_DOUBLE:
        return round_about<One, uint64_t>((double)value);
    case UNSATURATED:
        return __nv_cvt_halfraw_to_fp8(half, __NV_NOSAT, format) << 8 |
               __nv_cvt_float_to_fp8(value, __NV_NOSAT, format);
    case FROM_INTEGER:
        return One((short)number).__x << 16 | One(number).__x << 8 | One(-3LL * number).__x;
    case VECTORS: {
        Four four(make_float4(value, __half2float(half), __half2float(other), -1.5F));
        float4 back = (float4)four;
        float2 pair = (float2)bits_as<Two>(number);
        uint32_t digest = four.__x;
        for (float each : {back.x, back.y, back.z, back.w, pair.x, pair.y}) {
            digest = mix(digest, bits_of(each));
        }
        return digest;
    }
    case TO_FLOAT:
        return mix(mix(bits_of((float)one), __half_as_ushort((__half)one)),
                   bits_of(__bfloat162float((__nv_bfloat16)one)));
    default:
        uint32_t digest = mix(mix((bool)one, (signed char)one), (unsigned char)one);
        digest = mix(mix(digest, (short)one), (unsigned short)one);
        return mix(mix(mix(mix(digest, (int)one), (unsigned)one), (long long)one),
                   (unsigned long long)one);
    }
}

EITHER uint32_t convert(int kind, unsigned short number, int format) {
    return format == __NV_E4M3
               ? convert<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(kind, number, __NV_E4M3)
               : convert<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(kind, number, __NV_E5M2);
}

void record() {
    for (int format : {__NV_E4M3, __NV_E5M2}) {
        for (int kind = 0; kind < KINDS; kind++) {
            uint32_t digest = 0;
            for (int number = 0; number < (kind < TO_FLOAT ? NUMBERS : 256); number++) {
                digest = mix(digest, convert(kind, number, format));
            }
            printf("%s %s: %08x\n", format == __NV_E4M3 ? "e4m3" : "e5m2", NAMES[kind], digest);
        }
    }
}

__managed__ uint32_t converted[2][KINDS][ON_DEVICE];

__global__ void convert_all() {
    converted[blockIdx.y][blockIdx.x][threadIdx.x] =
        convert(blockIdx.x, threadIdx.x * SPREAD, blockIdx.y);
}

void compare_conversions() {
    convert_all<<<dim3(KINDS, 2), ON_DEVICE>>>();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    for (int format = 0; format < 2; format++) {
        for (int kind = 0; kind < KINDS; kind++) {
            for (int i = 0; i < ON_DEVICE; i++) {
                EXPECT(converted[format][kind][i] == convert(kind, i * SPREAD, format));
            }
        }
    }
}

__managed__ __align__(4) uint8_t a[16][32], b[8][32];
__managed__ float c[16][8];
__managed__ uint32_t special[3];

// The layout is that of the PTX ISA's figures for m16n8k32.
__global__ void multiply() {
#if __CUDA_ARCH__ >= 890
    int row = threadIdx.x / 4, i = threadIdx.x % 4 * 4, column = threadIdx.x % 4 * 2;
    auto word = [](uint8_t &first) { return *(uint32_t *)&first; };
    asm volatile("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(c[row][column]), "+f"(c[row][column + 1]), "+f"(c[row + 8][column]),
                   "+f"(c[row + 8][column + 1])
                 : "r"(word(a[row][i])), "r"(word(a[row + 8][i])), "r"(word(a[row][i + 16])),
                   "r"(word(a[row + 8][i + 16])), "r"(word(b[row][i])), "r"(word(b[row][i + 16])));
#endif
}

// Every warp has the same A, and the first stores. Both signs are -1, which cancel.
__global__ void multiply_in_warpgroup() {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    __shared__ __align__(128) uint8_t squares[2][8][16];
    for (int at = threadIdx.x; at < 8 * 32; at += blockDim.x) {
        squares[at % 32 / 16][at / 32][at % 16] = b[at / 32][at % 32];
    }
    int row = threadIdx.x % 32 / 4, i = threadIdx.x % 4 * 4, column = threadIdx.x % 4 * 2;
    float sums[4] = {c[row][column], c[row][column + 1], c[row + 8][column],
                     c[row + 8][column + 1]};
    auto word = [](uint8_t &first) { return *(uint32_t *)&first; };
    uint32_t own[4] = {word(a[row][i]), word(a[row + 8][i]), word(a[row][i + 16]),
                       word(a[row + 8][i + 16])};
    uint64_t descriptor = __cvta_generic_to_shared(squares) / 16 | sizeof squares[0] / 16 << 16;
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n8k32.f32.e4m3.e5m2 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, 1, -1, -1;"
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(own[0]), "r"(own[1]), "r"(own[2]), "r"(own[3]), "l"(descriptor)
                 : "memory");
    for (int s = 0; s < 4 && threadIdx.x < 32; s++) {
        c[row + s / 2 * 8][column + s % 2] = sums[s];
    }
#endif
}

// Small whole numbers add up exactly on any GPU. One row has E4M3's largest, and one a NaN.
void compare_product(void (*kernel)(), int threads) {
    int whole_a[16][32], whole_b[8][32];
    for (int i = 0; i < 16 * 32; i++) {
        whole_a[i / 32][i % 32] = i == 40 ? 448 : (int)(mix(1, i) % 17) - 8;
        whole_b[i / 32 % 8][i % 32] = (int)(mix(1000, i) % 9) - 4;
        a[i / 32][i % 32] = __nv_fp8_e4m3(whole_a[i / 32][i % 32]).__x;
        b[i / 32 % 8][i % 32] = __nv_fp8_e5m2(whole_b[i / 32 % 8][i % 32]).__x;
        c[i / 32][i % 8] = (float)(i / 32 * 8 + i % 8);
    }
    a[15][31] = 0xff;
    kernel<<<1, threads>>>();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    for (int at = 0; at < 16 * 8; at++) {
        int row = at / 8, column = at % 8, sum = at;
        for (int i = 0; i < 32; i++) {
            sum += whole_a[row][i] * whole_b[column][i];
        }
        EXPECT(row == 15 ? isnan(c[row][column]) : c[row][column] == (float)sum);
    }
}

// The forms of cvt that the header has no use for.
__global__ void convert_directly() {
#if __CUDA_ARCH__ >= 890
    unsigned short pair;
    asm("cvt.rn.satfinite.relu.e4m3x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(1000.0F), "f"(-2.0F));
    special[0] = pair;
    asm("cvt.rn.satfinite.e5m2x2.f16x2 %0, %1;" : "=h"(pair) : "r"(0xfc003c80));
    special[1] = pair;
    asm("cvt.rn.relu.f16x2.e4m3x2 %0, %1;" : "=r"(special[2]) : "h"((unsigned short)0x38c0));
#endif
}

void compare_direct_conversions() {
    convert_directly<<<1, 1>>>();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    EXPECT(special[0] == 0x7e00);     // 448 and 0.
    EXPECT(special[1] == 0xfb3c);     // Minus infinity saturates, and 1.125 is a tie.
    EXPECT(special[2] == 0x3c000000); // 1 and 0.
}

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], "record") == 0) {
        record();
        return 0;
    }
    compare_conversions();
    compare_product(multiply, 32);
    compare_product(multiply_in_warpgroup, 128);
    compare_direct_conversions();
    puts("ok");
}

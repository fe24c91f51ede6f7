// Tensor cores: mma, ldmatrix, movmatrix and WMMA, and the copies that feed them.
#include "cases.h"
#include "draw.h"

#include <mma.h>

using namespace nvcuda;

// The usual inputs put a NaN into nearly every product, so each warp draws numbers of one kind.
__device__ Draw draw_for(const Inputs &in, unsigned index) {
    return {in.a.u32 + index * 0x9e3779b9, (int)(index / 32 % BLEND_COUNT)};
}

// A result has room for two registers, so the blocks take turns with the pairs.
__device__ unsigned long long two_of(const void *words, int count) {
    const unsigned *pair = (const unsigned *)words + blockIdx.x * 2 % count;
    return pair[0] | (unsigned long long)pair[count > 1] << 32;
}

#define MMA(form, factor, sum, sums, lists)                                                        \
    KERNEL("w=u", "mma." form, Draw draw = draw_for(in, index); unsigned a[4], b[2], c[4];         \
           draw.fill(a, 4, A, factor); draw.fill(b, 2, B, factor); draw.fill(c, 4, C, sum);        \
           asm volatile("mma.sync.aligned." form " " lists ";"                                     \
                        : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])                           \
                        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));       \
           out.u64 = two_of(c, sums))
#define MMA_PAIR(deep, shallow, types, factor, sum, sums, c)                                       \
    MMA(deep ".row.col." types, factor, sum, sums, c ", {%4, %5, %6, %7}, {%8, %9}, " c)           \
    MMA(shallow ".row.col." types, factor, sum, sums, c ", {%4, %5}, {%8}, " c)
#define FOUR "{%0, %1, %2, %3}"

#define SHARED(pointer) "r"((unsigned)__cvta_generic_to_shared(pointer))

// Each lane names a row that the block has filled, in no order and with repeats.
#define LDMATRIX(form, count, list)                                                                \
    KERNEL("w=u", "ldmatrix." form, Draw draw = draw_for(in, index); unsigned r[4] = {};           \
           __shared__ uint4 rows[BLOCK_SIZE]; draw.fill(&rows[threadIdx.x], 4, A, 'i');            \
           __syncthreads();                                                                        \
           asm volatile("ldmatrix.sync.aligned.m8n8." form ".shared.b16 " list ", [%4];"           \
                        : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3])                           \
                        : SHARED(&rows[draw.bits() % BLOCK_SIZE])                                  \
                        : "memory");                                                               \
           out.u64 = two_of(r, count))

// The source size is anything from none to all, and the destination starts as all ones.
#define COPY(form, bytes)                                                                          \
    KERNEL("w=wwu", "cp.async." form " " #bytes, __shared__ uint4 to[BLOCK_SIZE];                  \
           to[threadIdx.x] = make_uint4(~0U, ~0U, ~0U, ~0U); unsigned long long policy;            \
           asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;"                               \
               : "=l"(policy));                                                                    \
           asm volatile("cp.async." form ".shared.global.L2::cache_hint [%0], [%1], " #bytes       \
                        ", %2, %3; cp.async.wait_all;" ::SHARED(&to[threadIdx.x]),                 \
                        "l"(&in), "r"(in.c.u32 % (bytes + 1)), "l"(policy)                         \
                        : "memory");                                                               \
           out.u64 = two_of(&to[threadIdx.x], 4))

template <class T> constexpr char KIND = sizeof(T) == 4 ? 'f' : 'b';
template <> constexpr char KIND<half> = 'h';

template <class Layout> __device__ unsigned stride(int rows, int columns) {
    return __is_same(Layout, wmma::row_major) ? columns : rows;
}

template <int M, int N, class T, class Sum, class LayoutA, class LayoutB>
__device__ unsigned long long product(Draw draw, wmma::layout_t layout) {
    struct alignas(32) Tiles {
        unsigned a[M * 8], b[N * 8], c[M * N * sizeof(Sum) / 4];
    };
    __shared__ Tiles all[BLOCK_SIZE / 32];
    Tiles &tiles = all[threadIdx.x / 32];
    int lane = threadIdx.x % 32, sums = sizeof tiles.c / 4;
    draw.fill(tiles.a + lane, M * 8, A, KIND<T>, 32);
    draw.fill(tiles.b + lane, N * 8, B, KIND<T>, 32);
    draw.fill(tiles.c + lane, sums, C, KIND<Sum>, 32);
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, 16, T, LayoutA> a;
    wmma::fragment<wmma::matrix_b, M, N, 16, T, LayoutB> b;
    wmma::fragment<wmma::accumulator, M, N, 16, Sum> c;
    unsigned c_stride = layout == wmma::mem_row_major ? stride<wmma::row_major>(M, N)
                                                      : stride<wmma::col_major>(M, N);
    wmma::load_matrix_sync(a, (T *)tiles.a, stride<LayoutA>(M, 16));
    wmma::load_matrix_sync(b, (T *)tiles.b, stride<LayoutB>(16, N));
    wmma::load_matrix_sync(c, (Sum *)tiles.c, c_stride, layout);
    wmma::mma_sync(c, a, b, c);
    wmma::store_matrix_sync((Sum *)tiles.c, c, c_stride, layout);
    __syncwarp();
    return two_of(tiles.c + lane * sums / 32, sums / 32);
}

// Which elements a lane holds is not documented, but programs come to depend on it.
template <class Use, int M, int N, class T, class Layout, class... Rest>
__device__ unsigned long long elements(Rest... rest) {
    __shared__ __align__(32) T tile[32 * 32];
    for (int i = threadIdx.x; i < 32 * 32; i += BLOCK_SIZE) {
        memcpy(&tile[i], &i, sizeof(T));
    }
    __syncthreads();
    wmma::fragment<Use, M, N, 16, T, Layout> part;
    wmma::load_matrix_sync(part, tile, 32, rest...);
    return two_of(part.x, part.num_elements * sizeof(T) / 4);
}

using bf16 = __nv_bfloat16;
using row = wmma::row_major;
using col = wmma::col_major;
using wmma::accumulator, wmma::matrix_a, wmma::matrix_b, wmma::mem_col_major, wmma::mem_row_major;

#define NAMED(...)                                                                                 \
    KERNEL("w=u", #__VA_ARGS__, Draw draw = draw_for(in, index); out.u64 = __VA_ARGS__)

// clang-format off
MMA_PAIR("m16n8k16", "m16n8k8", "f32.f16.f16.f32", 'h', 'f', 4, FOUR)
MMA_PAIR("m16n8k16", "m16n8k8", "f16.f16.f16.f16", 'h', 'h', 2, "{%0, %1}")
MMA_PAIR("m16n8k16", "m16n8k8", "f32.bf16.bf16.f32", 'b', 'f', 4, FOUR)
MMA_PAIR("m16n8k8", "m16n8k4", "f32.tf32.tf32.f32", 'f', 'f', 4, FOUR)
MMA_PAIR("m16n8k32", "m16n8k16", "s32.s8.s8.s32", 'i', 'i', 4, FOUR)
MMA_PAIR("m16n8k32", "m16n8k16", "s32.u8.s8.s32", 'i', 'i', 4, FOUR)
MMA_PAIR("m16n8k32", "m16n8k16", "satfinite.s32.s8.u8.s32", 'i', 'i', 4, FOUR)
LDMATRIX("x1", 1, "{%0}") LDMATRIX("x2", 2, "{%0, %1}") LDMATRIX("x4", 4, FOUR)
LDMATRIX("x1.trans", 1, "{%0}") LDMATRIX("x2.trans", 2, "{%0, %1}") LDMATRIX("x4.trans", 4, FOUR)
KERNEL("u=u", "movmatrix", asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(out.u32) : "r"(in.a.u32)))
COPY("ca", 4) COPY("ca", 8) COPY("ca", 16) COPY("cg", 16)

#define SHAPE(M, N) \
    NAMED(product<M, N, half, float, row, col>(draw, mem_row_major)) \
    NAMED(product<M, N, half, half, col, row>(draw, mem_col_major)) \
    NAMED(product<M, N, bf16, float, row, row>(draw, mem_col_major)) \
    NAMED(elements<matrix_a, M, N, half, row>()) NAMED(elements<matrix_a, M, N, bf16, col>()) \
    NAMED(elements<matrix_b, M, N, half, row>()) NAMED(elements<matrix_b, M, N, bf16, col>()) \
    NAMED(elements<accumulator, M, N, float, void>(mem_row_major)) \
    NAMED(elements<accumulator, M, N, half, void>(mem_row_major))
SHAPE(16, 16) SHAPE(32, 8) SHAPE(8, 32)
    // clang-format on

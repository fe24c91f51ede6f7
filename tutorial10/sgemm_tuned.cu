// The last few percent. Each cycle in which a scheduler issues no multiply-add is lost, so the main
// loop tests for no edge, copies B in runs of 16 bytes, and reads its factors before it needs them.
#include <cuda_pipeline.h>
#include <stdint.h>

#include "cuda_check.h"
#include "sgemm.h"
#include "tiles.cuh"

// 64 sums, two sets of 16 factors and some addresses fit in 128 registers.
constexpr int THREAD_ROWS = 8, THREAD_COLS = 8;
constexpr int BLOCK_SIZE = TILE_ROWS / THREAD_ROWS * (TILE_COLS / THREAD_COLS);
// So many blocks share an SM's 65,536 registers, which allows each thread those 128.
constexpr int RESIDENT_BLOCKS = 4;

constexpr int RUN = 4; // The floats in a float4.
// Eight runs side by side cover the 32 banks exactly once.
constexpr int LANES_ACROSS = 8, LANES_DOWN = WARP_SIZE / LANES_ACROSS;
constexpr int WARP_ROWS = LANES_DOWN * THREAD_ROWS, WARP_COLS = LANES_ACROSS * THREAD_COLS;
constexpr int WARPS_ACROSS = TILE_COLS / WARP_COLS;

// Where in the tile this thread's sums[y][x] belongs. Within the warp's tile, neighbouring lanes
// get neighbouring runs, and so read neighbouring banks.
__device__ int row_of(int y) {
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    int run = y / RUN * LANES_DOWN + lane / LANES_ACROSS;
    return warp / WARPS_ACROSS * WARP_ROWS + run * RUN + y % RUN;
}

__device__ int col_of(int x) {
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    int run = x / RUN * LANES_ACROSS + lane % LANES_ACROSS;
    return warp % WARPS_ACROSS * WARP_COLS + run * RUN + x % RUN;
}

__device__ void read_run(float *to, const float *from) {
    float4 run = *reinterpret_cast<const float4 *>(from);
    to[0] = run.x;
    to[1] = run.y;
    to[2] = run.z;
    to[3] = run.w;
}

// What a thread needs for one outer product.
struct Factors {
    float a[THREAD_ROWS], b[THREAD_COLS];
};

__device__ __forceinline__ Factors read_factors(const Tiles &tiles, int i) {
    Factors factors = {};
#pragma unroll
    for (int y = 0; y < THREAD_ROWS; y += RUN) {
        read_run(&factors.a[y], &tiles.a[i][row_of(y)]);
    }
#pragma unroll
    for (int x = 0; x < THREAD_COLS; x += RUN) {
        read_run(&factors.b[x], &tiles.b[i][col_of(x)]);
    }
    return factors;
}

__device__ __forceinline__ void add_products(float sums[THREAD_ROWS][THREAD_COLS],
                                             const Factors &factors) {
#pragma unroll
    for (int x = 0; x < THREAD_COLS; x++) {
#pragma unroll
        for (int turn = 0; turn < THREAD_ROWS; turn++) {
            int y = turn; // TODO: Go down the even columns, and up the odd ones.
            sums[y][x] += factors.a[y] * factors.b[x];
        }
    }
}

// Only the first piece is loaded with this.
__device__ void copy_or_zero(float *to, const float *from, bool exists) {
    *to = exists ? *from : 0;
}

// Starts to copy a piece of the full depth. `a` and `b` point at its corners, and the matrices end
// `rows` and `cols` further on. A copy of B moves WIDTH floats.
template <int WIDTH>
__device__ void copy_piece(Tiles &tiles, const float *a, const float *b, int n, int k, int rows,
                           int cols) {
    // TODO: Start the copies. Beyond an edge, copy the last row or the last columns again.
}

template <int WIDTH>
__global__ void __launch_bounds__(BLOCK_SIZE, RESIDENT_BLOCKS)
    multiply(float *c, const float *a, const float *b, int m, int n, int k) {
    __shared__ Tiles tiles[2];
    float sums[THREAD_ROWS][THREAD_COLS] = {};
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLS;
    a += top * k;
    b += left;

    // The short piece goes first, so that all the others have the full depth.
    int first_depth = (k - 1) % TILE_DEPTH + 1;
    copy_tiles<BLOCK_SIZE, false>(tiles[0], a, b, n, k, m - top, n - left, first_depth);
    a += first_depth;
    b += first_depth * n;
    __syncthreads(); // The first tiles are whole before anyone reads them.

    // TODO: For each piece, start to copy the next one, and add this one's outer products.
    // Read the factors of each outer product before you add the one before it.
#pragma unroll
    for (int y = 0; y < THREAD_ROWS; y++) {
        int row = top + row_of(y);
#pragma unroll
        for (int x = 0; x < THREAD_COLS; x++) {
            int col = left + col_of(x);
            if (row < m && col < n) {
                c[row * n + col] = sums[y][x];
            }
        }
    }
}

void sgemm(float *c, const float *a, const float *b, int m, int n, int k) {
    dim3 blocks((n + TILE_COLS - 1) / TILE_COLS, (m + TILE_ROWS - 1) / TILE_ROWS);
    // TODO: If every row of B starts at a multiple of 16 bytes, copy RUN floats at a time.
    multiply<1><<<blocks, BLOCK_SIZE>>>(c, a, b, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}

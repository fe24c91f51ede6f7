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
    // BEGIN ANSWER sgemm_warps
    // INSTEAD return 0;
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    int run = x / RUN * LANES_ACROSS + lane % LANES_ACROSS;
    return warp % WARPS_ACROSS * WARP_COLS + run * RUN + x % RUN;
    // END ANSWER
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
    // BEGIN ANSWER sgemm_registers sgemm_warps
#pragma unroll
    for (int y = 0; y < THREAD_ROWS; y += RUN) {
        read_run(&factors.a[y], &tiles.a[i][row_of(y)]);
    }
#pragma unroll
    for (int x = 0; x < THREAD_COLS; x += RUN) {
        read_run(&factors.b[x], &tiles.b[i][col_of(x)]);
    }
    // END ANSWER
    return factors;
}

__device__ __forceinline__ void add_products(float sums[THREAD_ROWS][THREAD_COLS],
                                             const Factors &factors) {
    // BEGIN ANSWER sgemm_registers
#pragma unroll
    for (int x = 0; x < THREAD_COLS; x++) {
#pragma unroll
        for (int turn = 0; turn < THREAD_ROWS; turn++) {
            // BEGIN TASK
            // | int y = turn; // TODO: Go down the even columns, and up the odd ones.
            // Down one column and up the next, so each product shares a factor with the last.
            int y = x % 2 == 0 ? turn : THREAD_ROWS - 1 - turn;
            // END TASK
            sums[y][x] += factors.a[y] * factors.b[x];
        }
    }
    // END ANSWER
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
    // BEGIN TASK
    // | // TODO: Start the copies. Beyond an edge, copy the last row or the last columns again.
    // Beyond an edge we copy the last row or columns again. They reach only sums that nobody
    // stores.
    int a_row = threadIdx.x / A_RUN, a_col = threadIdx.x % A_RUN;
#pragma unroll
    for (int down = 0; down < TILE_ROWS; down += BLOCK_SIZE / A_RUN) {
        const float *from = a + (min(a_row + down, rows - 1) * k + a_col);
#pragma unroll
        for (int across = 0; across < TILE_DEPTH; across += A_RUN) {
            __pipeline_memcpy_async(&tiles.a[a_col + across][a_row + down], from + across,
                                    sizeof(float));
        }
    }
    int b_row = threadIdx.x / WARP_SIZE, b_col = threadIdx.x % WARP_SIZE * WIDTH;
#pragma unroll
    for (int across = 0; across < TILE_COLS; across += WARP_SIZE * WIDTH) {
#pragma unroll
        for (int down = 0; down < TILE_DEPTH; down += BLOCK_SIZE / WARP_SIZE) {
            const float *from = b + ((b_row + down) * n + min(b_col + across, cols - WIDTH));
            __pipeline_memcpy_async(&tiles.b[b_row + down][b_col + across], from,
                                    WIDTH * sizeof(float));
        }
    }
    // END TASK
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

    // BEGIN TASK
    // | // TODO: For each piece, start to copy the next one, and add this one's outer products.
    // | // Read the factors of each outer product before you add the one before it.
    Factors next = read_factors(tiles[0], 0);
    for (int copied = first_depth, current = 0; copied <= k; copied += TILE_DEPTH) {
        if (copied < k) {
            copy_piece<WIDTH>(tiles[current ^ 1], a, b, n, k, m - top, n - left);
            a += TILE_DEPTH;
            b += TILE_DEPTH * n;
            __pipeline_commit();
        }
#pragma unroll
        for (int i = 0; i < TILE_DEPTH; i++) {
            Factors now = next;
            if (i == TILE_DEPTH - 1) {    // The next factors are in the other tiles.
                __pipeline_wait_prior(0); // This thread's copies have arrived.
                __syncthreads();          // So have everyone's, and nobody still reads these tiles.
                current ^= 1;
            }
            next = read_factors(tiles[current], (i + 1) % TILE_DEPTH); // The very last are unused.
            add_products(sums, now);
        }
    }
    // END TASK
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
    // BEGIN TASK
    // | // TODO: If every row of B starts at a multiple of 16 bytes, copy RUN floats at a time.
    // | multiply<1><<<blocks, BLOCK_SIZE>>>(c, a, b, m, n, k);
    if (n % RUN == 0 && reinterpret_cast<uintptr_t>(b) % sizeof(float4) == 0) {
        multiply<RUN><<<blocks, BLOCK_SIZE>>>(c, a, b, m, n, k);
    } else { // Some row of B does not start at a multiple of 16 bytes.
        multiply<1><<<blocks, BLOCK_SIZE>>>(c, a, b, m, n, k);
    }
    // END TASK
    CUDA_CHECK(cudaGetLastError());
}

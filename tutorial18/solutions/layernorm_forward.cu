// A block holds its row in registers. The variance can then be found from the deviations, which is
// the accurate way, and the row is still read only once.
#include "cuda_check.h"
#include "layernorm.h"
#include "sums.cuh"

// BEGIN TASK
// | // TODO: Write the kernel.
constexpr int PER_THREAD = 12, PER_WARP = WARP_SIZE * PER_THREAD;
constexpr int MAX_BLOCK_SIZE = (LAYERNORM_MAX_COLS + PER_WARP - 1) / PER_WARP * WARP_SIZE;

__global__ void __launch_bounds__(MAX_BLOCK_SIZE)
    normalise_rows(float *y, float *mean, float *rstd, const float *x,
                   const float *__restrict__ weight, const float *__restrict__ bias, int cols) {
    x += blockIdx.x * cols;
    y += blockIdx.x * cols;
    int first = threadIdx.x / WARP_SIZE * PER_WARP + threadIdx.x % WARP_SIZE;

    float own[PER_THREAD], sum = 0;
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        int col = first + i * WARP_SIZE;
        own[i] = col < cols ? x[col] : 0;
        sum += own[i];
    }
    float row_mean = block_sum(sum) / cols;

    float squares = 0;
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        int col = first + i * WARP_SIZE;
        own[i] = col < cols ? own[i] - row_mean : 0; // Past the end there is no deviation.
        squares += own[i] * own[i];
    }
    float row_rstd = rsqrtf(block_sum(squares) / cols + LAYERNORM_EPSILON);

#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        int col = first + i * WARP_SIZE;
        if (col < cols) {
            y[col] = own[i] * row_rstd * weight[col] + bias[col];
        }
    }
    if (threadIdx.x == 0) {
        mean[blockIdx.x] = row_mean;
        rstd[blockIdx.x] = row_rstd;
    }
}
// END TASK

void layernorm(float *y, float *mean, float *rstd, const float *x, const float *weight,
               const float *bias, int rows, int cols) {
    // BEGIN TASK
    // | // TODO: Launch it.
    int warps = (cols + PER_WARP - 1) / PER_WARP; // As few as can hold a row.
    normalise_rows<<<rows, warps * WARP_SIZE>>>(y, mean, rstd, x, weight, bias, cols);
    CUDA_CHECK(cudaGetLastError());
    // END TASK
}

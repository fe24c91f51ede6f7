// A block takes many rows, and a thread has the same columns in each. So the sums down the columns
// grow in registers, and leave the block only once. A second kernel adds them in a fixed order.
#include "cuda_check.h"
#include "layernorm_backward.h"
#include "sums.cuh"

// BEGIN TASK
// | // TODO: Write the two kernels.
constexpr int PER_THREAD = 9, PER_WARP = WARP_SIZE * PER_THREAD;
constexpr int MAX_BLOCK_SIZE = (LAYERNORM_MAX_COLS + PER_WARP - 1) / PER_WARP * WARP_SIZE;

// Asks for a row to be brought into the L2 cache. Each thread names one line, of 32 floats.
__device__ void prefetch_row(const float *row, int cols) {
    if (threadIdx.x * 32 < cols) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(&row[threadIdx.x * 32]));
    }
}

// A block's partial sums are cols floats of dweight, and then cols of dbias.
__global__ void __launch_bounds__(MAX_BLOCK_SIZE)
    row_gradients(float *dx, float *partials, const float *dy, const float *x, const float *weight,
                  const float *mean, const float *rstd, int rows, int cols) {
    int first = threadIdx.x / WARP_SIZE * PER_WARP + threadIdx.x % WARP_SIZE;
    float dweight[PER_THREAD] = {}, dbias[PER_THREAD] = {};
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        int start = row * cols;
        float row_mean = mean[row], row_rstd = rstd[row];

        float n[PER_THREAD], g[PER_THREAD], sum_g = 0, sum_gn = 0;
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++) {
            int col = first + i * WARP_SIZE;
            float own_dy = col < cols ? dy[start + col] : 0; // Past the end, no sum changes.
            float own_x = col < cols ? x[start + col] : 0;
            float own_weight = col < cols ? weight[col] : 0;
            n[i] = (own_x - row_mean) * row_rstd;
            g[i] = own_dy * own_weight;
            sum_g += g[i];
            sum_gn += g[i] * n[i];
            dweight[i] += own_dy * n[i];
            dbias[i] += own_dy;
        }
        if (row + gridDim.x < rows) { // Memory has something to do while the block adds up.
            prefetch_row(dy + (row + gridDim.x) * cols, cols);
            prefetch_row(x + (row + gridDim.x) * cols, cols);
        }
        float mean_g = block_sum(sum_g) / cols;
        float mean_gn = block_sum(sum_gn) / cols;

#pragma unroll
        for (int i = 0; i < PER_THREAD; i++) {
            int col = first + i * WARP_SIZE;
            if (col < cols) {
                dx[start + col] = row_rstd * (g[i] - mean_g - n[i] * mean_gn);
            }
        }
    }

    partials += blockIdx.x * 2 * cols;
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        int col = first + i * WARP_SIZE;
        if (col < cols) {
            partials[col] = dweight[i];
            partials[cols + col] = dbias[i];
        }
    }
}

constexpr int SLICES = 32;

// A block takes 32 columns of `partials`, and each of its warps a slice of the rows.
__global__ void __launch_bounds__(SLICES *WARP_SIZE)
    add_partials(float *dweight, float *dbias, const float *partials, int count, int cols) {
    __shared__ float of_slices[SLICES][WARP_SIZE];
    int at = blockIdx.x * WARP_SIZE + threadIdx.x;
    float sum = 0;
    if (at < 2 * cols) {
#pragma unroll 8
        for (int partial = threadIdx.y; partial < count; partial += SLICES) {
            sum += partials[partial * 2 * cols + at];
        }
    }
    of_slices[threadIdx.y][threadIdx.x] = sum;
    __syncthreads(); // Every slice's sum is in place before the first warp reads it.
    if (threadIdx.y == 0 && at < 2 * cols) {
        for (int slice = 1; slice < SLICES; slice++) {
            sum += of_slices[slice][threadIdx.x];
        }
        if (at < cols) {
            dweight[at] = sum;
        } else {
            dbias[at - cols] = sum;
        }
    }
}

// As many blocks as the GPU can run at once. More would only make more partial sums.
static int resident_blocks(int block_size) {
    int device, multiprocessors, on_each;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, row_gradients, block_size, 0));
    return multiprocessors * on_each;
}
// END TASK

void layernorm_backward(float *dx, float *dweight, float *dbias, const float *dy, const float *x,
                        const float *weight, const float *mean, const float *rstd, int rows,
                        int cols, float *partials) {
    // BEGIN TASK
    // | // TODO: Launch them.
    int block_size = (cols + PER_WARP - 1) / PER_WARP * WARP_SIZE;
    int blocks = min(resident_blocks(block_size), layernorm_most_partials(rows));
    row_gradients<<<blocks, block_size>>>(dx, partials, dy, x, weight, mean, rstd, rows, cols);
    CUDA_CHECK(cudaGetLastError());

    int strips = (2 * cols + WARP_SIZE - 1) / WARP_SIZE;
    add_partials<<<strips, dim3(WARP_SIZE, SLICES)>>>(dweight, dbias, partials, blocks, cols);
    CUDA_CHECK(cudaGetLastError());
    // END TASK
}

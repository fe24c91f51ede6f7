// Register tiling. A thread climbs several columns that stand side by side in y, so most neighbours
// in y are in its own registers too, and it has several loads from DRAM in flight at once.
#include "cuda_check.h"
#include "stencil.h"

// BEGIN TASK
// | // TODO: Write the kernel.
// |
// | void stencil(float *out, const float *in, int nx, int ny, int nz, float own, float other) {
// |     // TODO: Launch a thread for each tile of columns.
// | }
constexpr int BLOCK_X = 128, BLOCK_Y = 2;
constexpr int ROWS = 4;  // Columns for a thread, one in each of so many rows.
constexpr int DEPTH = 4; // Points in a column. Longer columns load less, and yet are slower.
constexpr int TILE_Y = BLOCK_Y * ROWS;

__global__ void sweep(float *out, const float *in, int nx, int ny, int nz, float own, float other) {
    int x = blockIdx.x * BLOCK_X + threadIdx.x;
    int y = blockIdx.y * TILE_Y + threadIdx.y * ROWS;
    int first_z = blockIdx.z * DEPTH, end_z = min(first_z + DEPTH, nz);
    if (x >= nx || y >= ny) {
        return;
    }
    int plane = nx * ny, start = first_z * plane + y * nx + x;
    float below[ROWS], here[ROWS], above[ROWS], sides[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int i = start + r * nx;
        below[r] = y + r < ny && first_z > 0 ? in[i - plane] : 0;
        here[r] = y + r < ny ? in[i] : 0; // A row outside the volume is a neighbour of 0.
    }
    for (int z = first_z; z < end_z; z++, start += plane) {
        // Ask for everything that this plane needs before using any of it, so the waits overlap.
        const float *point = in + start;
        float front_halo = y > 0 ? point[-nx] : 0;
        float back_halo = y + ROWS < ny ? point[ROWS * nx] : 0;
#pragma unroll
        for (int r = 0; r < ROWS; r++, point += nx) {
            above[r] = y + r < ny && z < nz - 1 ? point[plane] : 0;
            float left = y + r < ny && x > 0 ? point[-1] : 0;
            float right = y + r < ny && x < nx - 1 ? point[1] : 0;
            sides[r] = left + right;
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            float front = r > 0 ? here[r - 1] : front_halo;
            float back = r < ROWS - 1 ? here[r + 1] : back_halo;
            if (y + r < ny) {
                out[start + r * nx] =
                    own * here[r] + other * (sides[r] + front + back + below[r] + above[r]);
            }
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++) { // Only now: row r + 1 needed the old here[r].
            below[r] = here[r];
            here[r] = above[r];
        }
    }
}

void stencil(float *out, const float *in, int nx, int ny, int nz, float own, float other) {
    dim3 grid((nx + BLOCK_X - 1) / BLOCK_X, (ny + TILE_Y - 1) / TILE_Y, (nz + DEPTH - 1) / DEPTH);
    sweep<<<grid, dim3(BLOCK_X, BLOCK_Y)>>>(out, in, nx, ny, nz, own, other);
    CUDA_CHECK(cudaGetLastError());
}
// END TASK

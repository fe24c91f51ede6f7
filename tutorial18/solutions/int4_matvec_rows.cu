// At half a byte for each weight, the work on x costs more than the weights do. So a warp takes
// several rows, which share that work, and a code becomes a float with no conversion.
#include "cuda_check.h"
#include "int4_matvec.h"
#include "sums.cuh"

// (a & b) | c, in one instruction. The last operand is that function's truth table.
__device__ inline uint32_t and_or(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result;
    asm("lop3.b32 %0, %1, %2, %3, 0xea;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}

// BEGIN TASK
// | // TODO: Start from a copy of your kernel in int4_matvec_warps.cu.
constexpr int BLOCK_SIZE = 64, WARPS = BLOCK_SIZE / WARP_SIZE;
constexpr int ROWS_PER_WARP = 4, ROWS_PER_BLOCK = WARPS * ROWS_PER_WARP;

// What a lane takes at once: 16 bytes of codes, which lie within one group.
constexpr int WORDS = 4, CHUNK = WORDS * CODES_PER_WORD;

// One load: a chunk of codes, or the 8 elements of x that go with one word of them.
struct __align__(16) Packed {
    uint32_t words[WORDS];
};

// A bfloat is the high half of a float.
__device__ float2 widen(uint32_t pair) {
    return {__uint_as_float(pair << 16), __uint_as_float(pair & 0xffff0000)};
}

// In a float from 2^(23 - shift) to twice that, bit number `shift` is worth exactly 1. So the code
// can stay where it is, in the fraction of that float. Only the high half of a word has to move.
__device__ float decode(uint32_t word, int i) {
    int shift = i % 4 * 4;
    float power = (float)(1 << (23 - shift));
    uint32_t bits = and_or(i < 4 ? word : word >> 16, 15 << shift, __float_as_uint(power));
    return __uint_as_float(bits) - (power + ZERO_CODE);
}

// The same chunk of each of a warp's rows.
struct Chunks {
    Packed codes[ROWS_PER_WARP];
    float scales[ROWS_PER_WARP];
};

// These are read only once, so __ldcs lets them leave the caches first.
__device__ Chunks load_chunks(const uint4 *codes, const float *scales, int rows, int chunks,
                              int top, int chunk) {
    Chunks loaded;
#pragma unroll
    for (int r = 0; r < ROWS_PER_WARP; r++) {
        // Past the last row, that row is read again, so this loop needs no branch.
        unsigned at = min(top + r, rows - 1) * chunks + chunk;
        uint4 words = __ldcs(&codes[at]);
        loaded.codes[r] = {words.x, words.y, words.z, words.w};
        loaded.scales[r] = __ldcs(&scales[at / (GROUP_SIZE / CHUNK)]);
    }
    return loaded;
}

__global__ void multiply(float *y, const uint4 *codes, const float *scales, const Packed *x,
                         int rows, int cols) {
    int top = blockIdx.x * ROWS_PER_BLOCK + threadIdx.x / WARP_SIZE * ROWS_PER_WARP;
    int lane = threadIdx.x % WARP_SIZE, chunks = cols / CHUNK;
    float sums[ROWS_PER_WARP] = {};
    Chunks next = load_chunks(codes, scales, rows, chunks, top, min(lane, chunks - 1));
    for (int chunk = lane; chunk < chunks; chunk += WARP_SIZE) {
        Chunks own = next;
        if (chunk + WARP_SIZE < chunks) { // These travel while the present ones are decoded.
            next = load_chunks(codes, scales, rows, chunks, top, chunk + WARP_SIZE);
        }
        float unscaled[ROWS_PER_WARP] = {};
#pragma unroll
        for (int word = 0; word < WORDS; word++) {
            Packed inputs = x[chunk * WORDS + word];
#pragma unroll
            for (int i = 0; i < CODES_PER_WORD; i += 2) {
                float2 pair = widen(inputs.words[i / 2]);
#pragma unroll
                for (int r = 0; r < ROWS_PER_WARP; r++) {
                    unscaled[r] += decode(own.codes[r].words[word], i) * pair.x;
                    unscaled[r] += decode(own.codes[r].words[word], i + 1) * pair.y;
                }
            }
        }
#pragma unroll
        for (int r = 0; r < ROWS_PER_WARP; r++) {
            sums[r] += own.scales[r] * unscaled[r];
        }
    }
#pragma unroll
    for (int r = 0; r < ROWS_PER_WARP; r++) {
        float sum = warp_sum(sums[r]);
        if (lane == 0 && top + r < rows) {
            y[top + r] = sum;
        }
    }
}
// END TASK

void int4_matvec(float *y, const uint32_t *codes, const float *scales, const Bfloat16 *x, int rows,
                 int cols) {
    // BEGIN TASK
    // | // TODO: Launch it.
    multiply<<<(rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK, BLOCK_SIZE>>>(
        y, reinterpret_cast<const uint4 *>(codes), scales, reinterpret_cast<const Packed *>(x),
        rows, cols);
    CUDA_CHECK(cudaGetLastError());
    // END TASK
}

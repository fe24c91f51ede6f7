#include <cublasLt.h>
#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include "fp8_gemm.h"
#include "peer.h"

constexpr int SIDE = 16;

// The C reference would take hours. Here a thread takes an element of C, from plain tiles.
__global__ void plain_tiles(__nv_bfloat16 *c, const __nv_fp8_e4m3 *a, const __nv_fp8_e4m3 *b,
                            const float *a_scales, const float *b_scales, int m, int n, int k) {
    __shared__ float a_tile[SIDE][SIDE + 1], b_tile[SIDE][SIDE + 1];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    float sum = 0;
    for (int start = 0; start < k; start += SIDE) {
        a_tile[y][x] = top + y < m ? (float)a[(top + y) * k + start + x] : 0;
        b_tile[y][x] = left + y < n ? (float)b[(left + y) * k + start + x] : 0;
        __syncthreads(); // The tiles are full.
        for (int i = 0; i < SIDE; i++) {
            sum += a_tile[y][i] * b_tile[x][i];
        }
        __syncthreads(); // Nobody still reads them.
    }
    if (top + y < m && left + x < n) {
        c[(top + y) * n + left + x] = sum * a_scales[top + y] * b_scales[left + x];
    }
}

static void plain_product(Bfloat16 *c, const Fp8 *a, const Fp8 *b, const float *a_scales,
                          const float *b_scales, int m, int n, int k) {
    dim3 blocks((n + SIDE - 1) / SIDE, (m + SIDE - 1) / SIDE);
    plain_tiles<<<blocks, dim3(SIDE, SIDE)>>>(
        reinterpret_cast<__nv_bfloat16 *>(c), reinterpret_cast<const __nv_fp8_e4m3 *>(a),
        reinterpret_cast<const __nv_fp8_e4m3 *>(b), a_scales, b_scales, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}

STAND_IN(fp8_gemm, plain_product);

// A scale for each row came with cuBLAS 12.9.
#if CUBLAS_VERSION >= 120900

constexpr size_t WORKSPACE_BYTES = 32 << 20; // What cuBLAS recommends for Hopper.

// cuBLASLt stores matrices column after column, so it sees ours transposed: C' = B A'.
struct Plan {
    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t a, b, c;
    DeviceArray<char> workspace{WORKSPACE_BYTES};

    template <class T> void set(cublasLtMatmulDescAttributes_t attribute, T value) {
        PEER_CHECK(cublasLtMatmulDescSetAttribute(product, attribute, &value, sizeof value));
    }

    Plan(const float *a_scales, const float *b_scales, int m, int n, int k) {
        PEER_CHECK(cublasLtCreate(&handle));
        PEER_CHECK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
        set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
        set(CUBLASLT_MATMUL_DESC_FAST_ACCUM, int8_t{0}); // It promotes its sums, as step 9 does.
        set(CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
        set(CUBLASLT_MATMUL_DESC_B_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
        set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, b_scales);
        set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, a_scales);
        PEER_CHECK(cublasLtMatrixLayoutCreate(&a, CUDA_R_8F_E4M3, k, m, k));
        PEER_CHECK(cublasLtMatrixLayoutCreate(&b, CUDA_R_8F_E4M3, k, n, k));
        PEER_CHECK(cublasLtMatrixLayoutCreate(&c, CUDA_R_16BF, n, m, n));
    }
    Plan(const Plan &) = delete;
    ~Plan() {
        cublasLtMatrixLayoutDestroy(a);
        cublasLtMatrixLayoutDestroy(b);
        cublasLtMatrixLayoutDestroy(c);
        cublasLtMatmulDescDestroy(product);
        cublasLtDestroy(handle);
    }
};

// With no algorithm named, the library takes the one that its heuristic ranks first.
static void library_product(Bfloat16 *c, const Fp8 *a, const Fp8 *b, const float *a_scales,
                            const float *b_scales, int m, int n, int k) {
    const float one = 1, zero = 0;
    Plan &plan = peer_state<Plan>(a_scales, b_scales, m, n, k);
    cublasStatus_t status =
        cublasLtMatmul(plan.handle, plan.product, &one, b, plan.b, a, plan.a, &zero, c, plan.c, c,
                       plan.c, nullptr, plan.workspace.data, WORKSPACE_BYTES, nullptr);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH) {
        throw PeerUnavailable{"cuBLASLt has no FP8 product with a scale for each row on this GPU"};
    }
    peer_require(status, "cublasLtMatmul");
}

PEER(fp8_gemm, library_product, "cublasLtMatmul");

#endif

// The FP8 product of tutorial 18 in CUTLASS, for Hopper. It has one scale for the whole of C.
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

using Fp8 = cutlass::float_e4m3_t;
using Bfloat = cutlass::bfloat16_t;
using cutlass::arch::OpClassTensorOp, cutlass::arch::Sm90;
using cutlass::layout::ColumnMajor, cutlass::layout::RowMajor;

using Tile = cute::Shape<cute::_128, cute::_128, cute::_128>;
using Cluster = cute::Shape<cute::_2, cute::_1, cute::_1>;

// Each matrix is a type, a layout, and the elements in an aligned access. No old C is added.
using Epilogue = cutlass::epilogue::collective::CollectiveBuilder<
    Sm90, OpClassTensorOp, Tile, Cluster, cutlass::epilogue::collective::EpilogueTileAuto, float,
    float,               // The sums, and the arithmetic on them.
    void, RowMajor, 8,   // The old C.
    Bfloat, RowMajor, 8, // The new C.
    cutlass::epilogue::TmaWarpSpecializedCooperative>::CollectiveOp;

// As many stages as fit in the shared memory that the epilogue leaves.
using Stages = cutlass::gemm::collective::StageCountAutoCarveout<sizeof(Epilogue::SharedStorage)>;

using Mainloop = cutlass::gemm::collective::CollectiveBuilder<
    Sm90, OpClassTensorOp, // The GPU, and its tensor cores.
    Fp8, RowMajor, 16,     // A.
    Fp8, ColumnMajor, 16,  // The transpose of B.
    float, Tile, Cluster, Stages, cutlass::gemm::KernelTmaWarpSpecializedCooperative>::CollectiveOp;

using Gemm = cutlass::gemm::device::GemmUniversalAdapter<
    cutlass::gemm::kernel::GemmUniversal<cute::Shape<int, int, int>, Mainloop, Epilogue>>;

extern "C" cutlass::Status fp8_gemm(Bfloat *c, const Fp8 *a, const Fp8 *b, float scale, int m,
                                    int n, int k) {
    // A stride is that of a row, that of a column, and that of the next matrix of a batch.
    auto rows_of = [](int64_t length) { return cute::make_stride(length, cute::_1{}, int64_t{0}); };
    Gemm::Arguments arguments = {cutlass::gemm::GemmUniversalMode::kGemm,
                                 {m, n, k},
                                 {a, rows_of(k), b, rows_of(k)},
                                 {{scale, 0}, nullptr, rows_of(n), c, rows_of(n)}};
    cutlass::Status status = Gemm::can_implement(arguments);
    return status == cutlass::Status::kSuccess ? Gemm()(arguments) : status;
}

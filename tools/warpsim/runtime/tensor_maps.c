// The driver's tensor maps. A map is only a description, so the device hears nothing of it until a
// kernel uses it.
#include <stdio.h>
#include <string.h>

#include "warpsim/include/cuda.h"
#include "warpsim/runtime/entry_points.h"
#include "warpsim/runtime/link.h"
#include "warpsim/runtime/tensor_map.h"

enum { ALIGNMENT = 16, MOST_BOX_SIDE = 256, MOST_STEP = 8 };
enum { MOST_BOX_BYTES = 228 << 10 }; // All of a multiprocessor's shared memory.

// By CUtensorMapDataType.
static const uint8_t ELEMENT_BYTES[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

// The driver gives only the code, which leaves a dozen rules to choose from.
static CUresult reject(const char *rule) {
    fprintf(stderr, "warpsim: note: a tensor map is refused: %s\n", rule);
    return CUDA_ERROR_INVALID_VALUE;
}

// The rule that a dimension breaks, or NULL.
static const char *take_dimension(TensorMap *map, unsigned i, uint64_t size, uint64_t stride,
                                  uint32_t box, uint32_t step) {
    map->sizes[i] = size;
    map->strides[i] = stride;
    map->box[i] = (uint16_t)box;
    map->steps[i] = (uint8_t)step;
    if (!size || size > UINT64_C(1) << 32) {
        return "each size is from 1 to 2^32";
    }
    if (i && (stride % ALIGNMENT || stride >= UINT64_C(1) << 40)) {
        return "each stride is in bytes, a multiple of 16 and below 2^40";
    }
    if (!box || box > MOST_BOX_SIDE) {
        return "each side of the box is from 1 to 256";
    }
    return !step || step > MOST_STEP ? "each element stride is from 1 to 8" : NULL;
}

static const char *check_rows(const TensorMap *map) {
    unsigned row_bytes = (unsigned)map->box[0] * map->element_bytes;
    if (row_bytes % ALIGNMENT) {
        return "a row of the box is a multiple of 16 bytes";
    }
    uint64_t bytes = row_bytes;
    for (unsigned i = 1; i < map->rank; i++) {
        bytes *= map->box[i] / map->steps[i]; // The driver rounds down here.
    }
    if (bytes > MOST_BOX_BYTES) {
        return "the box has at most 228 KiB";
    }
    return map->swizzle_bytes && row_bytes > map->swizzle_bytes
               ? "a row of the box is no wider than its swizzle"
               : NULL;
}

static CUresult store(CUtensorMap *to, TensorMap map, const void *address) {
    map.address = W(address);
    if (!to || W(to) % _Alignof(CUtensorMap)) {
        return reject("the map itself lies at a multiple of 64 bytes");
    }
    if (map.address % ALIGNMENT) {
        return reject("the tensor starts at a multiple of 16 bytes");
    }
    memset(to, 0, sizeof *to);
    memcpy(to, &map, sizeof map);
    return CUDA_SUCCESS;
}

CUresult warpsim_entry_cuTensorMapEncodeTiled(
    CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
    const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
    const cuuint32_t *steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
    CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
    if (type >= sizeof ELEMENT_BYTES || interleave > CU_TENSOR_MAP_INTERLEAVE_32B ||
        swizzle > CU_TENSOR_MAP_SWIZZLE_128B || promotion > CU_TENSOR_MAP_L2_PROMOTION_L2_256B ||
        fill > CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA) {
        return reject("each option is one of its enumeration");
    }
    if (rank < (interleave ? 3 : 1) || rank > MAX_TENSOR_RANK) {
        return reject("the rank is from 1 to 5, and at least 3 with interleaving");
    }
    if (!sizes || (!strides && rank > 1) || !box || !steps) {
        return reject("no list is a null pointer");
    }
    if (fill && type < CU_TENSOR_MAP_DATA_TYPE_FLOAT16) {
        return reject("only floating types can be filled with NaN");
    }
    TensorMap made = {.signature = TENSOR_MAP_SIGNATURE,
                      .rank = (uint8_t)rank,
                      .element_bytes = ELEMENT_BYTES[type],
                      .swizzle_bytes = (uint8_t)(swizzle ? ALIGNMENT << swizzle : 0),
                      .fills_with_nan = fill,
                      .is_plain = !interleave && type < CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ};
    const char *broken = NULL;
    for (unsigned i = 0; i < rank && !broken; i++) {
        broken = take_dimension(&made, i, sizes[i], i ? strides[i - 1] : 0, box[i], steps[i]);
        if (interleave == CU_TENSOR_MAP_INTERLEAVE_32B && made.strides[i] % (2 * ALIGNMENT)) {
            broken = "each stride is a multiple of 32 with that interleaving";
        }
    }
    broken = broken || interleave ? broken : check_rows(&made);
    return broken ? reject(broken) : store(map, made, address);
}

CUresult warpsim_entry_cuTensorMapReplaceAddress(CUtensorMap *map, void *address) {
    TensorMap kept = {0};
    if (map) {
        memcpy(&kept, map, sizeof kept);
    }
    return kept.signature == TENSOR_MAP_SIGNATURE ? store(map, kept, address)
                                                  : reject("it has not been encoded");
}

EXPORT_ENTRY(cuTensorMapEncodeTiled)
EXPORT_ENTRY(cuTensorMapReplaceAddress)

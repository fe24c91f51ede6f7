// What a CUtensorMap holds here. Its contents are opaque to programs, so the layout is warpsim's.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_TENSOR_RANK = 5, TENSOR_MAP_BYTES = 128, TENSOR_MAP_SIGNATURE = 0x70616d54 };

// Each list starts with the dimension in which elements are neighbours.
typedef struct {
    uint64_t address;
    uint64_t sizes[MAX_TENSOR_RANK], strides[MAX_TENSOR_RANK]; // In elements, and in bytes.
    uint32_t signature;
    uint16_t box[MAX_TENSOR_RANK];
    uint8_t steps[MAX_TENSOR_RANK]; // The box takes one row in so many. The first is not used.
    uint8_t rank, element_bytes;
    uint8_t swizzle_bytes; // 0 for none.
    bool fills_with_nan;
    bool is_plain; // It neither interleaves nor converts elements.
} TensorMap;

_Static_assert(sizeof(TensorMap) <= TENSOR_MAP_BYTES, "it must fit in a CUtensorMap");

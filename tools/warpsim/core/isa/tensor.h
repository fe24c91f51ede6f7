// The tensor cores' product, D = A B + C, where D is 16 x 8 and spread over a warp's registers.
#pragma once

#include "warpsim/core/isa/lanes.h"

enum { TENSOR_ROWS = 16, TENSOR_COLUMNS = 8 };

typedef struct {
    uint8_t a, b, accumulator; // TypeId
    uint8_t depth;             // The columns of A, and the rows of B.
    uint8_t a_registers, b_registers, accumulator_registers;
    bool saturates;
    bool is_of_warpgroup; // Only wgmma reaches the hardware for FP8.
} TensorOp;

// `types` names those of D, A, B and C. False if there is no such instruction.
bool tensor_find(unsigned depth, const char *const types[4], bool saturates, TensorOp *op);

// `inputs` has the registers of A, B and C in that order. `outputs` must not overlap them.
void tensor_multiply(const TensorOp *op, const Lanes *const *inputs, Lanes *outputs);

// A lane holds parts of two rows of A and of D, one column of B, and two columns of D. C and D
// have four elements in each lane.
static inline unsigned tensor_a_row(unsigned lane, unsigned a_register) {
    return lane / 4 + a_register % 2 * 8;
}

static inline unsigned tensor_b_column(unsigned lane) {
    return lane / 4;
}

static inline unsigned tensor_d_row(unsigned lane, unsigned element) {
    return lane / 4 + element / 2 * 8;
}

static inline unsigned tensor_d_column(unsigned lane, unsigned element) {
    return lane % 4 * 2 + element % 2;
}

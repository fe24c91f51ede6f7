// Skipping ahead in XORWOW and MRG32k3a, for both of cuRAND's interfaces.
#pragma once

#include "warpsim/core/isa/alu.h"

// Computes the matrices, once. The other functions need them, and may then run on any thread.
void random_jumps_prepare(void);

// These advance a state by count * 2^doublings numbers. XORWOW's counter is left to the caller.
// `half` says which of MRG32k3a's two recurrences the three words belong to.
void random_jump_xorwow(uint32_t words[5], uint64_t count, unsigned doublings);
void random_jump_mrg(uint32_t words[3], unsigned half, uint64_t count, unsigned doublings);

// Looks up the functions through which curand_kernel.h reaches those two.
bool random_jumps_find(const char *name, AluOp *op);

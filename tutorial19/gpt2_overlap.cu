// A kernel needs the result of the one before it, but its weights depend on nothing. With
// programmatic dependent launch it starts early, loads them into registers, and only then waits.
#include <float.h>

#include "cuda_check.h"
#include "gpt2.h"
#include "reduce.cuh"

// TODO: Copy in your gpt2_bf16.cu, and have each product load its weights before it waits.

void gpt2_generate_bf16(Buffers buffers, const Bfloat16 *matrices, const float *vectors,
                        Shape shape, Request request) {
    // TODO: As in step 8.
}

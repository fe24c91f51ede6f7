// The whole model, which steps 7 to 9 define. Its weights lie in two arrays: `matrices`, and
// `vectors` for all the rest. gpt2_linear says where.
#pragma once

#include <stddef.h>

#include "bfloat16.h"
#include "pieces.h"

#ifdef __cplusplus
extern "C" {
#endif

// GPT-2 has 12 layers, a width of 768, a vocabulary of 50,257 and a context of 1,024.
typedef struct {
    int layers, width, vocabulary, context;
} Shape;

typedef struct {
    int *tokens;   // [context]
    float *cache;  // [layers][context][2 * width]
    float *logits; // [vocabulary]. It ends with those of the last position that was run.

    // These start as garbage, and are yours to use.
    float *x;      // [width]
    float *qkv;    // [3 * width]
    float *mixed;  // [width]
    float *hidden; // [4 * width]
    int *position; // One int.
} Buffers;

// Run `count` positions, from `first`, whose token is there already, as is the cache before it.
// count is at least 1, and first + count is less than the context. Each position p chooses
// tokens[p + 1], unless that is one of the prompt's.
typedef struct {
    int first, count, prompt_length;
    float temperature;
    unsigned seed;
} Request;

// The pointers are to device memory.
void gpt2_generate(Buffers buffers, const float *matrices, const float *vectors, Shape shape,
                   Request request);
void gpt2_generate_bf16(Buffers buffers, const Bfloat16 *matrices, const float *vectors,
                        Shape shape, Request request);

// The reference. It runs on the CPU, and its pointers are to host memory.
void gpt2_generate_cpu(Buffers buffers, const float *matrices, const float *vectors, Shape shape,
                       Request request);

// The four matrix-vector products of a layer.
typedef enum { QKV, PROJECT, EXPAND, CONTRACT } Role;

// The arguments of one gpt2_fused.
typedef struct {
    size_t matrix;            // Where it starts in `matrices`.
    size_t gain, shift, bias; // Where they start in `vectors`.
    int rows, cols;
    Fusion fusion;
} Linear;

// `vectors` starts with the position table. Then both arrays have the layers, in order.
static inline Linear gpt2_linear(Shape shape, int layer, Role role) {
    // In units of the width, or for the matrix of its square.
    static const Linear PLACES[] = {{0, 0, 1, 2, 3, 1, NORM},         // QKV
                                    {3, 5, 5, 5, 1, 1, RESIDUAL},     // PROJECT
                                    {4, 6, 7, 8, 4, 1, NORM_GELU},    // EXPAND
                                    {8, 12, 12, 12, 1, 4, RESIDUAL}}; // CONTRACT
    Linear at = PLACES[role];
    size_t width = shape.width, start = shape.context + (size_t)13 * layer;
    Linear linear = {((size_t)12 * layer + at.matrix) * width * width,
                     (start + at.gain) * width,
                     (start + at.shift) * width,
                     (start + at.bias) * width,
                     at.rows * shape.width,
                     at.cols * shape.width,
                     at.fusion};
    return linear;
}

// The product that gives the logits comes last. Its matrix is also the token table.
static inline Linear gpt2_output(Shape shape) {
    Linear linear = gpt2_linear(shape, shape.layers, QKV);
    linear.rows = shape.vocabulary;
    return linear;
}

static inline size_t gpt2_matrices_count(Shape shape) {
    return gpt2_output(shape).matrix + (size_t)shape.vocabulary * shape.width;
}

static inline size_t gpt2_vectors_count(Shape shape) {
    return gpt2_output(shape).bias + shape.vocabulary;
}

// Where a layer's part of the cache starts. For shape.layers, that is the size of it all.
static inline size_t gpt2_cache_start(Shape shape, int layer) {
    return (size_t)layer * shape.context * 2 * shape.width;
}

#ifdef __cplusplus
}
#endif

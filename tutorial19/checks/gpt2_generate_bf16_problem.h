#define FUNCTION gpt2_generate_bf16
#define WEIGHT Bfloat16
#include "model_problem.h"

// A float holds every bfloat16 exactly, so this is the same model.
static void reference(Case *c) {
    size_t count = gpt2_matrices_count(shape_of(c));
    float *widened = alloc_zeroed(count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        widened[i] = bfloat16_to_float(c->matrices[i]);
    }
    run_reference(c, widened);
    free(widened);
}

// Each token reads all the matrices, and the cache so far.
static Work work(const Case *c) {
    double cached = 2.0 * c->layers * c->width * (c->first + c->count / 2.0);
    double weights = (double)gpt2_matrices_count(shape_of(c));
    return (Work){text_format("%d layers of %d, %d cached", c->layers, c->width, c->first),
                  .bytes = c->count * (weights * sizeof(WEIGHT) + cached * sizeof(float)),
                  .amount = c->count, .unit = "tokens/s"};
}

// A benchmark's case is one token, which is what is compared and estimated. On a GPU it is timed as
// gpt2_generate_bf16_peer.cu says.
#define TIMED(name) BENCHMARK(name), .context = 1024, .count = 1

static const Case CASES[] = {
    CHECKED_CASES,
    {TIMED("headline"), .layers = 12, .width = 768, .vocabulary = 50257, .first = 256},
    {TIMED("odd"), .layers = 11, .width = 832, .vocabulary = 40009, .first = 333},
    {TIMED("smaller"), .layers = 6, .width = 512, .vocabulary = 16384, .first = 64},
};

DESCRIBE(CASES, reference, .work = work, .ladder = "gpt2");

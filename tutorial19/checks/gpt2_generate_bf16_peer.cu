// A step makes its graph in every call, and PyTorch makes its own once. So that neither is charged
// for that, both are timed by a difference: a long run less a short one, over the extra tokens.
// That leaves what one more token costs, with its sampling and the launch of its graph.
#include <algorithm>

#include "gpt2.h"
#include "peer.h"
#include "peer_torch.h"

constexpr int SHORT_RUN = 2, LONG_RUN = 34; // In tokens.

template <class Time> static float time_one_token(Time milliseconds_of) {
    float of_short_run = milliseconds_of(SHORT_RUN);
    return (milliseconds_of(LONG_RUN) - of_short_run) / (LONG_RUN - SHORT_RUN);
}

static float time_step(decltype(&gpt2_generate_bf16) step, Buffers buffers,
                       const Bfloat16 *matrices, const float *vectors, Shape shape,
                       Request request) {
    return time_one_token([&](int count) {
        request.count = count;
        return (float)bench_time_on_host([&] {
            step(buffers, matrices, vectors, shape, request);
            CUDA_CHECK(cudaDeviceSynchronize());
        });
    });
}

STEP_TIMER(time_step);

static TorchPeer &torch() {
    static TorchPeer the_torch(file_beside(__FILE__, "gpt2_peer.py"));
    return the_torch;
}

template <class T> static std::vector<T> fetch(const T *array, size_t count) {
    std::vector<T> copy(count);
    CUDA_CHECK(cudaMemcpy(copy.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
}

// Gives PyTorch a case, and works out the logits that it should give.
struct Loaded {
    std::vector<float> expected;

    Loaded(Buffers b, const Bfloat16 *matrices, const float *vectors, Shape shape, Request request)
        : expected(shape.vocabulary) {
        std::string line = "load";
        for (int number : {shape.layers, shape.width, shape.vocabulary, shape.context,
                           request.first, LONG_RUN, request.prompt_length}) {
            line += " " + std::to_string(number);
        }
        size_t cached = gpt2_cache_start(shape, shape.layers);
        torch().send(line);
        torch().send(matrices, gpt2_matrices_count(shape));
        torch().send(vectors, gpt2_vectors_count(shape));
        torch().send(b.cache, cached);
        torch().send(b.tokens, shape.context);

        std::vector<Bfloat16> narrow = fetch(matrices, gpt2_matrices_count(shape));
        std::vector<float> wide(narrow.size()), cache = fetch(b.cache, cached);
        std::transform(narrow.begin(), narrow.end(), wide.begin(), bfloat16_to_float);
        std::vector<int> tokens = fetch(b.tokens, shape.context);
        static float x[MAX_COLS], qkv[MAX_COLS], mixed[MAX_COLS], hidden[MAX_COLS];
        gpt2_generate_cpu({tokens.data(), cache.data(), expected.data(), x, qkv, mixed, hidden},
                          wide.data(), fetch(vectors, gpt2_vectors_count(shape)).data(), shape,
                          request);
    }
};

static bool logits_are_close;

// PyTorch rounds every vector to bfloat16 too, so it cannot meet the steps' tolerance. The logits
// are about 1 in size.
static void run_torch(Buffers buffers, const Bfloat16 *matrices, const float *vectors, Shape shape,
                      Request request) {
    torch().start_once();
    const Loaded &loaded = peer_state<Loaded>(buffers, matrices, vectors, shape, request);
    torch().send("output " + std::to_string(request.count));
    torch().receive(buffers.logits, shape.vocabulary);
    std::vector<float> logits = fetch(buffers.logits, shape.vocabulary);
    logits_are_close = std::equal(logits.begin(), logits.end(), loaded.expected.begin(),
                                  [](float a, float b) { return fabsf(a - b) < 0.125f; });
}

static bool torch_is_right() {
    return logits_are_close;
}

static float time_torch() {
    return time_one_token(
        [](int count) { return std::stof(torch().ask("time " + std::to_string(count))); });
}

PEER(gpt2_generate_bf16, run_torch, "PyTorch in a graph", "", torch_is_right, time_torch);

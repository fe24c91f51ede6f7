// The program behind make chat. chat.py starts it, and writes this to its standard input:
//
//     a Shape, a Request, the token that ends a text, the prompt's tokens, matrices, vectors
//
// For each position it prints a line: "token", the next token, and the seconds that it took.
//
// With any argument it reads nothing, and prints the milliseconds that one token takes. That is for
// warpsim --estimate, which needs the shape of the weights but not their values.
#include <time.h>

#include "model.cuh"

// A GPU is faster than anyone reads, and steps 7 to 9 make a new graph in each call.
#ifdef __WARPSIM__
constexpr int POSITIONS_PER_CALL = 1;
#else
constexpr int POSITIONS_PER_CALL = 64;
#endif

template <class T> static void receive(T *values, size_t count = 1) {
    if (fread(values, sizeof(T), count, stdin) != count) {
        fputs("chat: the model's weights stop short\n", stderr);
        exit(EXIT_FAILURE);
    }
}

static double seconds_now() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void receive_weights(Model &model) {
    if (gpt2_generate_bf16) {
        Bfloat16 *narrow = model.narrow_matrices.write(HOST);
        float row[MAX_COLS];
        for (size_t done = 0; done < model.matrices.count; done += model.shape.width) {
            receive(row, model.shape.width);
            for (int i = 0; i < model.shape.width; i++) {
                narrow[done + i] = bfloat16_from_float(row[i]);
            }
        }
    } else {
        receive(model.matrices.write(HOST), model.matrices.count);
    }
    receive(model.vectors.write(HOST), model.vectors.count);
}

static void chat() {
    Shape shape;
    Request all;
    int end_of_text;
    receive(&shape);
    receive(&all);
    receive(&end_of_text);
    Model model(shape);
    receive(model.tokens.write(HOST), all.prompt_length);
    receive_weights(model);

    // The first call also uploads the weights, so it stays out of the time.
    Request part = all;
    part.count = 1;
    model.generate(part);
    model.tokens.read(HOST);

    for (; part.first < all.count; part.first += part.count) {
        part.count = min(POSITIONS_PER_CALL, all.count - part.first);
        double start = seconds_now();
        model.generate(part);
        CUDA_CHECK(cudaDeviceSynchronize());
        const int *tokens = model.tokens.read(HOST);
        double each = (seconds_now() - start) / part.count;
        for (int i = 1; i <= part.count; i++) {
            if (part.first + i >= all.prompt_length && tokens[part.first + i] == end_of_text) {
                return;
            }
            printf("token %d %.9f\n", tokens[part.first + i], each);
        }
        fflush(stdout);
    }
}

static float milliseconds_of(Model &model, int count) {
    constexpr int CACHED = 256;
    cudaEvent_t start, stop;
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));
    CUDA_CHECK(cudaEventRecord(start));
    model.generate({CACHED, count});
    CUDA_CHECK(cudaEventRecord(stop));
    CUDA_CHECK(cudaEventSynchronize(stop));
    float milliseconds = 0;
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
    return milliseconds;
}

// The difference leaves out what a call does only once, such as making a graph.
static void time_one_token() {
    Model model({12, 768, 50257, 1024});
    model.put_on_device();
    float one = milliseconds_of(model, 1), two = milliseconds_of(model, 2);
    printf("milliseconds: %f\n", two - one);
}

int main(int count, char **) {
    if (count > 1) {
        time_one_token();
    } else {
        chat();
    }
    return 0;
}

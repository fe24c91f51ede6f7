// The ordinary host memory that copies and graphs use.
#include <string>
#include <thread>
#include <vector>

#include "../scenario.h"

static __attribute__((noinline)) void download(void *to, const int *from, int count) {
    cudaMemcpy(to, from, count * sizeof(int), cudaMemcpyDeviceToHost); // <- out-of-bounds
}
SCENARIO(past_a_local_array_of_the_caller) {
    // says: 36 bytes, from byte 0 of a local variable of 32 bytes
    Array<int> values(16, 1);
    int few[8];
    download(few, values, 9);
}

SCENARIO(address_of_the_pointer) {
    // says: without &
    Array<int> values(64, 1);
    int *out = new int[64];
    cudaMemcpy(&out, values, 64 * sizeof(int), cudaMemcpyDeviceToHost); // <- out-of-bounds
}

SCENARIO(past_a_vector) {
    // says: from byte 8 of a heap block of 40 bytes
    Array<int> values(16);
    std::vector<int> host(10, 1);
    cudaMemcpy(values, &host[2], 40, cudaMemcpyHostToDevice); // <- out-of-bounds
}

__constant__ int weights[16];
static int host_weights[8];
SCENARIO(past_a_static_array) {
    // says: host_weights, a static variable of 32 bytes
    cudaMemcpyToSymbol(weights, host_weights, sizeof weights); // <- out-of-bounds
}

SCENARIO(host_pitch_is_the_devices) {
    Array<char> image(4 * 512, 0);
    void *rows = calloc(4, 100);
    cudaMemcpy2D(rows, 512, image, 512, 100, 4, cudaMemcpyDeviceToHost); // <- out-of-bounds
}

SCENARIO(freed_source) {
    Array<int> values(4);
    int *host = (int *)calloc(4, sizeof(int));
    free(host);
    std::vector<int> later(4);
    cudaMemcpy(values, host, 16, cudaMemcpyHostToDevice); // <- use-after-free
}

static __attribute__((noinline)) void point_to_local(int **pointer) {
    int local[4] = {1, 2, 3, 4};
    *(int *volatile *)pointer = local;
}
SCENARIO(local_of_a_function_that_returned) {
    Array<int> values(4);
    int *host;
    point_to_local(&host);
    cudaMemcpy(values, host, 16, cudaMemcpyHostToDevice); // <- use-after-free
}

template <class Body> cudaGraphExec_t capture(cudaStream_t stream, Body body) {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    body();
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&ready, graph, 0));
    return ready;
}
static void replay(cudaGraphExec_t graph, cudaStream_t stream) {
    CHECK(cudaGraphLaunch(graph, stream));
    CHECK(cudaStreamSynchronize(stream));
}

SCENARIO(local_that_died_before_the_replay) {
    // says: its scope has ended
    Array<int> value(1);
    Stream stream;
    auto upload = [&] {
        int step = 3;
        cudaMemcpyAsync(value, &step, 4, cudaMemcpyHostToDevice, stream); // <- use-after-free
    };
    replay(capture(stream, upload), stream);
}

SCENARIO(node_whose_array_was_freed) {
    Array<int> value(1, 0);
    int *host = new int;
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t ready;
    cudaMemcpyKind kind = cudaMemcpyDefault;
    CHECK(cudaGraphCreate(&graph, 0));
    cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, host, value, 4, kind); // <- use-after-free
    CHECK(cudaGraphInstantiate(&ready, graph, 0));
    delete host;
    replay(ready, nullptr);
}

static void ignore(void *) {}
SCENARIO(callback_data_that_died_before_the_replay) {
    Stream stream;
    auto call = [&] {
        int data = 0;
        cudaLaunchHostFunc(stream, ignore, &data); // <- warning: use-after-free
    };
    replay(capture(stream, call), stream);
}

SCENARIO(local_that_outlives_the_replays) {
    Array<int> value(1);
    Stream stream;
    int step = 0;
    cudaGraphExec_t graph = capture(
        stream, [&] { CHECK(cudaMemcpyAsync(value, &step, 4, cudaMemcpyHostToDevice, stream)); });
    step = 5;
    replay(graph, stream);
    std::thread([&] { replay(graph, stream); }).join();
    EXPECT(value.get(0) == 5);
}

SCENARIO(copies_that_fit_exactly) {
    Array<int> values(4096, 1);
    struct {
        int first[3], second[5];
    } pair;
    int *grown = (int *)realloc(malloc(4), 4096 * sizeof(int));
    download(&pair, values, 8);
    download(pair.second, values, 5);
    download(grown + 96, values, 4000);
    download(host_weights + 1, values, 7);
    free(grown);
    for (int count = 1; count < 600; count++) {
        int variable_length[count];
        std::vector<int> block(count);
        std::string text(4 * count, 'x');
        download(count % 3 == 0   ? (void *)variable_length
                 : count % 3 == 1 ? (void *)block.data()
                                  : &text[0],
                 values, count);
    }
    CHECK(cudaGetLastError());
}

SCENARIO(shift_within_an_array) {
    Array<int> values(16, 1);
    cudaMemcpy(values.at + 1, values, 60, cudaMemcpyDeviceToDevice); // <- api-misuse
}

SCENARIO(copy_onto_itself) {
    Array<int> values(16, 1);
    cudaMemcpy(values, values, 64, cudaMemcpyDeviceToDevice); // <- warning: api-misuse
}

SCENARIO(halves_and_columns_of_one_array) {
    Array<int> values(16, 1);
    CHECK(cudaMemcpy(values.at + 8, values, 32, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpy2D(values.at + 2, 16, values, 16, 8, 4, cudaMemcpyDeviceToDevice));
}

static volatile size_t eight_ints = 8 * sizeof(int); // So that memcpy is called.

SCENARIO(unwritten_values_that_replace_others) {
    // says: its copy of second[5]
    int *first, *second, results[8];
    CHECK(cudaMalloc(&first, sizeof results));
    CHECK(cudaMallocHost(&second, sizeof results));
    CHECK(cudaMemcpy(results, first, sizeof results, cudaMemcpyDeviceToHost));
    second[0] = 1;
    memcpy(results, second, eight_ints);
    printf("%d\n", results[5]); // <- uninitialised
    CHECK(cudaFree(first));
    CHECK(cudaFreeHost(second));
}

SCENARIO(unwritten_values_of_two_arrays_in_one_memcpy) {
    // says: its copy of second[2]
    int *first, *second, staged[8], results[8];
    CHECK(cudaMalloc(&first, sizeof staged));
    CHECK(cudaMalloc(&second, sizeof staged / 2));
    CHECK(cudaMemcpy(staged, first, sizeof staged, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(staged + 4, second, sizeof staged / 2, cudaMemcpyDeviceToHost));
    memcpy(results, staged, eight_ints);
    printf("%d\n", results[6]); // <- uninitialised
    CHECK(cudaFree(first));
    CHECK(cudaFree(second));
}

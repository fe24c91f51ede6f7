// Changing a graph's nodes, before and after it has been instantiated.
#pragma once

#include "../probe.h"

__global__ void add_digit(int *number, int digit) {
    *number = 10 * *number + digit;
}
__global__ void add_twice(int *number, int digit) {
    *number = 100 * *number + 11 * digit;
}

template <class Work> static cudaGraph_t captured(cudaStream_t stream, Work work) {
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    CHECK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

SCENARIO(whole_graph_updates) {
    Stream stream;
    Array<int> numbers(8, 0);
    cudaGraphExec_t runnable = nullptr;
    auto graph_of = [&](auto kernel, int digit, size_t bytes = 4, int launches = 1) {
        return captured(stream, [&] {
            cudaMemsetAsync(numbers, 0, bytes, stream);
            for (int i = 0; i < launches; i++) {
                kernel<<<1, 1, 0, stream>>>(numbers, digit);
            }
        });
    };
    auto update = [&](const char *what, cudaGraph_t graph) {
        cudaGraphExecUpdateResultInfo outcome = {};
        int status = cudaGraphExecUpdate(runnable, graph, &outcome);
        CHECK(cudaGraphLaunch(runnable, stream));
        printf("%s -> %d: result %d, names a node %d, gives %d\n", what, status, outcome.result,
               outcome.errorNode != nullptr, numbers.get(0));
    };
    SHOW(cudaGraphInstantiateWithFlags(&runnable, graph_of(add_digit, 1),
                                       cudaGraphInstantiateFlagAutoFreeOnLaunch));
    SHOW(cudaGraphUpload(runnable, stream));
    update("another argument", graph_of(add_digit, 2));
    update("another kernel", graph_of(add_twice, 3));
    update("a longer memset", graph_of(add_digit, 4, 8));
    update("one more node", graph_of(add_digit, 5, 4, 2));
    update("one node fewer", graph_of(add_digit, 5, 4, 0));
    update("another type of node", captured(stream, [&] {
               add_digit<<<1, 1, 0, stream>>>(numbers, 6);
               add_digit<<<1, 1, 0, stream>>>(numbers, 6);
           }));
    cudaGraphExecUpdateResultInfo outcome;
    SHOW(cudaGraphExecUpdate(runnable, nullptr, &outcome));
    SHOW(cudaGraphExecUpdate(runnable, graph_of(add_digit, 7), nullptr));
    SHOW(cudaGraphUpload(nullptr, stream));
    SHOW(cudaGraphLaunch(nullptr, stream));
    SHOW(cudaGraphExecDestroy(nullptr));
    SHOW(cudaGraphDestroy(nullptr));
    SHOW(cudaGraphExecDestroy(runnable));
}

SCENARIO(node_updates) {
    Array<int> numbers(16, 0);
    int *target = numbers, digit = 1, *host, calls = 0, other_calls = 0;
    CHECK(cudaMallocHost(&host, 16 * sizeof(int)));
    void *arguments[] = {&target, &digit};
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaGraphNode_t set, kernel, copy, call, record, wait, child, before[2];
    cudaEvent_t event, other_event;
    CHECK(cudaEventCreate(&event));
    CHECK(cudaEventCreate(&other_event));
    CHECK(cudaGraphCreate(&graph, 0));
    auto run = [&] {
        CHECK(cudaGraphLaunch(runnable, nullptr));
        CHECK(cudaDeviceSynchronize());
        printf("gives %d, with %d and %d calls\n", host[0], calls, other_calls);
    };
    auto add_memset = [&](cudaMemsetParams wanted) {
        return cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &wanted);
    };
    SHOW(add_memset({numbers, 0, 1, 3, 1, 1}));
    SHOW(add_memset({numbers, 0, 1, 4, 0, 1}));
    SHOW(add_memset({numbers, 0, 1, 4, 1, 0}));
    SHOW(add_memset({numbers, 0, 1, 4, 17, 1}));
    SHOW(add_memset({numbers, 4, 1, 4, 2, 2}));
    SHOW(add_memset({nullptr, 0, 1, 4, 1, 1}));
    CHECK(cudaGraphCreate(&graph, 0));
    cudaMemsetParams fill = {numbers, 0, 7, 4, 2, 1};
    SHOW(add_memset(fill));
    cudaKernelNodeParams launch = {(void *)add_digit, dim3(1), dim3(2000), 0, arguments};
    SHOW(cudaGraphAddKernelNode(&kernel, graph, &set, 1, &launch));
    launch.blockDim = 1;
    SHOW(cudaGraphAddKernelNode(&kernel, graph, &set, 1, &launch));
    cudaMemcpy3DParms down = {nullptr,         {},        {numbers, 4, 4, 1},    nullptr, {},
                              {host, 4, 4, 1}, {4, 1, 1}, cudaMemcpyDeviceToHost};
    SHOW(cudaGraphAddMemcpyNode(&copy, graph, &kernel, 1, &down));
    cudaHostNodeParams function = {nullptr, &calls};
    SHOW(cudaGraphAddHostNode(&call, graph, &copy, 1, &function));
    function.fn = [](void *count) { ++*(int *)count; };
    SHOW(cudaGraphAddHostNode(&call, graph, &copy, 1, &function));
    SHOW(cudaGraphAddEventRecordNode(&record, graph, &call, 1, nullptr));
    SHOW(cudaGraphAddEventRecordNode(&record, graph, &call, 1, event));
    SHOW(cudaGraphAddEventWaitNode(&wait, graph, &record, 1, event));
    Stream stream;
    auto inner = [&](int launches) {
        return captured(stream, [&] {
            for (int i = 0; i < launches; i++) {
                add_digit<<<1, 1, 0, stream>>>(numbers + 8, launches);
            }
        });
    };
    SHOW(cudaGraphAddChildGraphNode(&child, graph, &wait, 1, inner(1)));
    size_t count = 2;
    SHOW(cudaGraphNodeGetDependencies(copy, before, nullptr, &count));
    SHOW(count == 1 && before[0] == kernel);
    SHOW(cudaGraphInstantiate(&runnable, graph, 0));
    run();
    // The graph's nodes change, and what was instantiated does not.
    fill.value = 8;
    function.userData = &other_calls;
    SHOW(cudaGraphMemsetNodeSetParams(set, &fill));
    SHOW(cudaGraphMemsetNodeSetParams(kernel, &fill));
    SHOW(cudaGraphHostNodeSetParams(call, &function));
    SHOW(cudaGraphMemcpyNodeSetParams(copy, &down));
    SHOW(cudaGraphMemcpyNodeSetParams1D(copy, host, numbers, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaGraphEventRecordNodeSetEvent(record, other_event));
    SHOW(cudaGraphEventWaitNodeSetEvent(record, other_event));
    SHOW(cudaGraphEventWaitNodeSetEvent(wait, other_event));
    cudaGraphNodeParams any = {cudaGraphNodeTypeMemset};
    any.memset = {numbers, 0, 9, 4, 2, 1};
    SHOW(cudaGraphNodeSetParams(kernel, &any));
    SHOW(cudaGraphNodeSetParams(set, &any));
    run();
    digit = 2;
    launch.func = (void *)add_twice;
    SHOW(cudaGraphExecKernelNodeSetParams(runnable, set, &launch));
    SHOW(cudaGraphExecKernelNodeSetParams(runnable, kernel, &launch));
    SHOW(cudaGraphExecMemsetNodeSetParams(runnable, set, &fill));
    SHOW(cudaGraphExecHostNodeSetParams(runnable, call, &function));
    SHOW(cudaGraphExecEventRecordNodeSetEvent(runnable, record, other_event));
    SHOW(cudaGraphExecEventWaitNodeSetEvent(runnable, wait, other_event));
    SHOW(cudaGraphExecChildGraphNodeSetParams(runnable, child, inner(2)));
    SHOW(cudaGraphExecChildGraphNodeSetParams(runnable, child, inner(1)));
    run();
    fill.width = 3;
    SHOW(cudaGraphExecMemsetNodeSetParams(runnable, set, &fill));
    fill.pitch = 16;
    fill.height = 2;
    SHOW(cudaGraphExecMemsetNodeSetParams(runnable, set, &fill));
    SHOW(cudaGraphExecMemcpyNodeSetParams(runnable, copy, &down));
    auto copy_instead = [&](void *to, void *from, size_t bytes, cudaMemcpyKind kind) {
        return cudaGraphExecMemcpyNodeSetParams1D(runnable, copy, to, from, bytes, kind);
    };
    SHOW(copy_instead(host, numbers, 0, cudaMemcpyDeviceToHost));
    SHOW(copy_instead(numbers + 4, numbers, 4, cudaMemcpyDeviceToDevice));
    SHOW(copy_instead(host, numbers, 4, cudaMemcpyDefault));
    SHOW(copy_instead(host, numbers + 1, 8, cudaMemcpyDeviceToHost));
    run();
    SHOW(cudaFreeHost(host));
}

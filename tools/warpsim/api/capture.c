#include "warpsim/api/capture.h"

#include "warpsim/api/failures.h"

cudaError_t capture_fail(Device *device, Graph *graph, cudaError_t error, const char *reason) {
    graph->is_invalidated = true;
    return call_fail(device, error, NULL, "%s", reason);
}

enum cudaStreamCaptureStatus capture_status(const Stream *stream) {
    return !stream->capture                  ? cudaStreamCaptureStatusNone
           : stream->capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                             : cudaStreamCaptureStatusActive;
}

// A thread is held back by its own captures, and by others' if both they and it are global.
static bool forbids(const Device *device, const Graph *capture) {
    enum cudaStreamCaptureMode own = device->thread->capture_mode;
    return own != cudaStreamCaptureModeRelaxed && capture->mode != cudaStreamCaptureModeRelaxed &&
           (capture->thread == device->thread ||
            (own == cudaStreamCaptureModeGlobal && capture->mode == own));
}

cudaError_t capture_check_unsafe_call(Device *device) {
    VECTOR_EACH (stream, device->streams) {
        if ((*stream)->capture && forbids(device, (*stream)->capture)) {
            return capture_fail(device, (*stream)->capture, cudaErrorStreamCaptureUnsupported,
                                "a stream is being captured");
        }
    }
    return cudaSuccess;
}

cudaError_t capture_add(Device *device, Stream *stream, const Work *work) {
    if (stream->capture->is_invalidated) {
        return call_fail(device, cudaErrorStreamCaptureInvalidated, NULL,
                         "an earlier call failed during the capture");
    }
    Node *node = graph_add_node(device, stream->capture, work);
    nodes_merge(&node->after, &stream->dependencies);
    // The early start belongs to an edge, and no edge joins two launches of the graph.
    node->work.may_start_early &= node->after.count == 1;
    stream->dependencies.count = 0;
    VECTOR_PUSH(stream->dependencies, (uint32_t)stream->capture->nodes.count - 1);
    return cudaSuccess;
}

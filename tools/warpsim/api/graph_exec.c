// Making and updating instantiated graphs.
#include "warpsim/api/arguments.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/graph_launch.h"
#include "warpsim/api/graph_nodes.h"
#include "warpsim/api/handles.h"
#include "warpsim/api/streams.h"

cudaError_t call_instantiate(Device *device, const uint64_t *argument) {
    TRY(argument_check_flags(device, argument[2],
                             cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                 cudaGraphInstantiateFlagDeviceLaunch |
                                 cudaGraphInstantiateFlagUseNodePriority));
    Graph *executable = graph_instantiate(device, argument[1]);
    return executable ? handle_give(device, argument[0], HANDLE_GRAPH_EXEC, executable)
                      : cudaErrorInvalidValue;
}

// Nothing needs sending ahead here.
cudaError_t call_upload_graph(Device *device, const uint64_t *argument) {
    if (!handle_find(device, argument[0], HANDLE_GRAPH_EXEC)) {
        return cudaErrorInvalidValue;
    }
    return stream_find(device, argument[1]) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static bool has_same_edges(const Graph *a, const Graph *b) {
    bool same = a->nodes.count == b->nodes.count;
    for (size_t index = 0; same && index < a->nodes.count; index++) {
        const Node *old = &a->nodes.at[index], *fresh = &b->nodes.at[index];
        same = old->after.count == fresh->after.count;
        VECTOR_EACH (earlier, fresh->after) {
            same &= nodes_include(&old->after, *earlier);
        }
    }
    return same;
}

static cudaGraphExecUpdateResultInfo compare_graphs(const Graph *old, const Graph *fresh) {
    if (!has_same_edges(old, fresh)) {
        return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorTopologyChanged};
    }
    for (size_t index = 0; index < old->nodes.count; index++) {
        const Node *node = &fresh->nodes.at[index];
        if (node->work.run != old->nodes.at[index].work.run) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number.
            cudaGraphNode_t handle = (cudaGraphNode_t)node->handle;
            return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorNodeTypeChanged, handle};
        }
    }
    return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateSuccess};
}

static cudaError_t check_outcome(Device *device, cudaGraphExecUpdateResultInfo outcome) {
    return outcome.result == cudaGraphExecUpdateSuccess
               ? cudaSuccess
               : call_fail(device, cudaErrorGraphExecUpdateFailure, "Instantiate the new graph.",
                           "the two graphs differ in %s",
                           outcome.errorNode ? "the type of a node" : "shape");
}

cudaError_t call_update_graph(Device *device, const uint64_t *argument) {
    const Graph *executable = handle_find(device, argument[0], HANDLE_GRAPH_EXEC);
    const Graph *graph = executable ? handle_find(device, argument[1], HANDLE_GRAPH) : NULL;
    if (!graph) {
        return cudaErrorInvalidValue;
    }
    cudaGraphExecUpdateResultInfo outcome = compare_graphs(executable, graph);
    TRY(argument[2] ? argument_store(device, argument[2], &outcome, sizeof outcome) : cudaSuccess);
    TRY(check_outcome(device, outcome));
    for (size_t index = 0; index < graph->nodes.count; index++) {
        executable->nodes.at[index].work = graph->nodes.at[index].work;
    }
    return cudaSuccess;
}

// With `is_original`, the node is sought in the graph that it was added to. NULL after failing the
// call.
static Node *find_node(Device *device, uint64_t executable, uint64_t handle, bool is_original) {
    const NodeName *name = handle_find(device, handle, HANDLE_NODE);
    const Graph *graph = !name         ? NULL
                         : is_original ? name->graph
                                       : handle_find(device, executable, HANDLE_GRAPH_EXEC);
    if (graph && name->index < graph->nodes.count &&
        graph->nodes.at[name->index].handle == handle) {
        return &graph->nodes.at[name->index];
    }
    if (graph) {
        call_fail(device, cudaErrorInvalidValue, NULL, "the node is not one of the graph's");
    }
    return NULL;
}

// Once it has been instantiated, a node can change only so much.
static cudaError_t check_change(Device *device, const Node *node, const Work *fresh) {
    const Work *old = &node->work;
    const char *reason = NULL;
    switch (node_type(node)) {
    case cudaGraphNodeTypeGraph:
        return check_outcome(device, compare_graphs(old->child, fresh->child));
    case cudaGraphNodeTypeMemcpy:
        reason = !work_bytes(fresh)                   ? "it copies nothing"
                 : fresh->direction != old->direction ? "the copy's direction cannot change"
                                                      : NULL;
        break;
    case cudaGraphNodeTypeMemset:
        reason = fresh->rows != old->rows ? "a memset's height cannot change" : NULL;
        break;
    default:
        break;
    }
    return reason ? call_fail(device, cudaErrorInvalidValue, "Instantiate the graph again.", "%s",
                              reason)
                  : cudaSuccess;
}

cudaError_t call_update_node(Device *device, const uint64_t *argument) {
    Node *node = find_node(device, argument[0], argument[1], argument[2]), fresh = {0};
    if (!node) {
        return cudaErrorInvalidValue;
    }
    TRY(node_describe(device, argument[4], argument + 5, &fresh.work));
    if (node_type(&fresh) != node_type(node)) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "the node is of another type");
    }
    TRY(argument[2] ? cudaSuccess : check_change(device, node, &fresh.work));
    node->work = fresh.work;
    return cudaSuccess;
}

cudaError_t call_enable_node(Device *device, const uint64_t *argument) {
    Node *node = find_node(device, argument[0], argument[1], false);
    if (!node || node_type(node) > cudaGraphNodeTypeMemset) {
        return node ? call_fail(device, cudaErrorInvalidValue, NULL,
                                "only a kernel, a copy or a memset can be disabled")
                    : cudaErrorInvalidValue;
    }
    node->is_disabled = !argument[2];
    return cudaSuccess;
}

cudaError_t call_node_is_enabled(Device *device, const uint64_t *argument) {
    const Node *node = find_node(device, argument[0], argument[1], false);
    return node ? argument_store_int(device, argument[2], !node->is_disabled)
                : cudaErrorInvalidValue;
}

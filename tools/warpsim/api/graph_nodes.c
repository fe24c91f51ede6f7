#include "warpsim/api/graph_nodes.h"

#include "warpsim/api/allocations.h"
#include "warpsim/api/arguments.h"
#include "warpsim/api/callbacks.h"
#include "warpsim/api/copies.h"
#include "warpsim/api/events.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/graph_launch.h"
#include "warpsim/api/launches.h"
#include "warpsim/api/memsets.h"

static cudaError_t describe_set(Device *device, uint64_t address, Work *work) {
    struct cudaMemsetParams set;
    TRY(argument_load(device, address, &set, sizeof set));
    if (set.elementSize != 1 && set.elementSize != 2 && set.elementSize != 4) {
        return call_fail(device, cudaErrorInvalidValue, NULL,
                         "an element must have 1, 2 or 4 bytes");
    }
    if (!set.width || !set.height) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "its width or its height is 0");
    }
    uint64_t width = set.width * set.elementSize, element = BIT(8 * set.elementSize) - 1;
    return memset_describe(device, work,
                           (Region){(uintptr_t)set.dst, set.height > 1 ? set.pitch : width, 0},
                           make_cudaExtent(width, set.height, 1),
                           (uint32_t)((set.value & element) * (UINT32_MAX / element)));
}

static cudaError_t describe_host_call(Device *device, uint64_t address, Work *work) {
    struct cudaHostNodeParams call;
    TRY(argument_load(device, address, &call, sizeof call));
    if (!call.fn) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "its function is null");
    }
    *work = callback_describe(device,
                              (Order){ORDER_CALL, {(uintptr_t)call.fn, (uintptr_t)call.userData}});
    return cudaSuccess;
}

static cudaError_t describe_typed(Device *device, uint64_t type, uint64_t argument, Work *work) {
    switch (type) {
    case cudaGraphNodeTypeEmpty:
        *work = (Work){0};
        return cudaSuccess;
    case cudaGraphNodeTypeKernel:
        return launch_describe_node(device, argument, work);
    case cudaGraphNodeTypeMemcpy:
        return copy_describe_volume(device, work, argument);
    case cudaGraphNodeTypeMemset:
        return describe_set(device, argument, work);
    case cudaGraphNodeTypeHost:
        return describe_host_call(device, argument, work);
    case cudaGraphNodeTypeGraph:
        return graph_describe_child(device, argument, work);
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeWaitEvent:
        return event_describe_node(device, argument, (enum cudaGraphNodeType)type, work);
    case cudaGraphNodeTypeMemAlloc:
        return allocation_describe_node(device, argument, work);
    case cudaGraphNodeTypeMemFree:
        return allocation_describe_free_node(device, argument, work);
    default:
        return call_refuse(device, "a graph's conditional and semaphore nodes");
    }
}

static cudaError_t describe_tagged(Device *device, uint64_t address, Work *work) {
    struct cudaGraphNodeParams node;
    TRY(argument_load(device, address, &node, sizeof node));
    TRY(argument_check_choice(device, node.type, cudaGraphNodeTypeCount - 1));
    uint64_t argument = address + offsetof(struct cudaGraphNodeParams, kernel);
    switch (node.type) {
    case cudaGraphNodeTypeMemcpy:
        argument = address + offsetof(struct cudaGraphNodeParams, memcpy.copyParams);
        break;
    case cudaGraphNodeTypeGraph:
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeMemFree:
        argument = (uint64_t)node.reserved1[0]; // Each of these starts with its handle or pointer.
        break;
    default:
        break;
    }
    return describe_typed(device, node.type, argument, work);
}

cudaError_t node_describe(Device *device, uint64_t type, const uint64_t *argument, Work *work) {
    if (type == NODE_FLAT_COPY) {
        uint64_t bytes = argument[2];
        return copy_describe(device, work, (Region){argument[0], bytes, 0},
                             (Region){argument[1], bytes, 0}, make_cudaExtent(bytes, 1, 1),
                             argument[3]);
    }
    return type == NODE_TAGGED ? describe_tagged(device, argument[0], work)
                               : describe_typed(device, type, argument[0], work);
}

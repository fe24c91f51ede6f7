// What a program can ask and tell a stream. None of it changes a result.
#include "warpsim/api/arguments.h"
#include "warpsim/api/capture.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/streams.h"

cudaError_t call_stream_fact(Device *device, const uint64_t *argument) {
    const Stream *stream = stream_find(device, argument[0]);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    int facts[] = {(int)stream->flags, stream->priority, (int)capture_status(stream),
                   (int)stream->device};
    return argument_store_int(device, argument[1], facts[argument[2] % COUNT_OF(facts)]);
}

cudaError_t call_priority_range(Device *device, const uint64_t *argument) {
    TRY(argument[0] ? argument_store_int(device, argument[0], 0) : cudaSuccess);
    return argument[1] ? argument_store_int(device, argument[1], HIGHEST_PRIORITY) : cudaSuccess;
}

cudaError_t call_stream_id(Device *device, const uint64_t *argument) {
    const Stream *stream = stream_find(device, argument[0]);
    return stream ? argument_store_word(device, argument[1], stream->id)
                  : cudaErrorInvalidResourceHandle;
}

static cudaError_t check_attribute(Device *device, uint64_t attribute, uint64_t address) {
    enum { MOST_WINDOW_BYTES = 128 << 20 }; // As device.def reports it.
    if (attribute == cudaStreamAttributeSynchronizationPolicy) {
        uint32_t policy;
        TRY(argument_load(device, address, &policy, sizeof policy));
        return argument_check_choice(device, policy - cudaSyncPolicyAuto,
                                     cudaSyncPolicyBlockingSync - cudaSyncPolicyAuto);
    }
    if (attribute != cudaStreamAttributeAccessPolicyWindow) {
        return cudaSuccess;
    }
    struct cudaAccessPolicyWindow window;
    TRY(argument_load(device, address, &window, sizeof window));
    const char *reason =
        window.num_bytes > MOST_WINDOW_BYTES ? "num_bytes is more than accessPolicyMaxWindowSize"
        : window.hitRatio < 0 || window.hitRatio > 1 ? "hitRatio is not from 0 to 1"
        : window.missProp == cudaAccessPropertyPersisting
            ? "missProp cannot be cudaAccessPropertyPersisting"
            : NULL;
    return reason ? call_fail(device, cudaErrorInvalidValue, NULL, "%s", reason) : cudaSuccess;
}

cudaError_t call_stream_attribute(Device *device, const uint64_t *argument) {
    Stream *stream = stream_find(device, argument[0]);
    if (!stream) {
        return cudaErrorInvalidResourceHandle;
    }
    const struct {
        uint64_t attribute;
        void *value;
        size_t bytes;
    } kept[] = {{cudaStreamAttributeAccessPolicyWindow, &stream->window, sizeof stream->window},
                {cudaStreamAttributeSynchronizationPolicy, &stream->policy, sizeof stream->policy},
                {cudaStreamAttributePriority, &stream->priority, sizeof stream->priority}};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        if (kept[i].attribute == argument[1]) {
            bool sets = argument[3];
            TRY(sets ? check_attribute(device, argument[1], argument[2]) : cudaSuccess);
            return sets ? argument_load(device, argument[2], kept[i].value, kept[i].bytes)
                        : argument_store(device, argument[2], kept[i].value, kept[i].bytes);
        }
    }
    return argument[1] == cudaStreamAttributeMemSyncDomain ||
                   argument[1] == cudaStreamAttributeMemSyncDomainMap
               ? call_refuse(device, "memory synchronisation domains")
               : call_fail(device, cudaErrorInvalidValue, NULL, "a stream has no such attribute");
}

cudaError_t call_copy_stream_attributes(Device *device, const uint64_t *argument) {
    Stream *to = stream_find(device, argument[0]);
    const Stream *from = to ? stream_find(device, argument[1]) : NULL;
    if (!from) {
        return cudaErrorInvalidResourceHandle;
    }
    to->window = from->window;
    to->policy = from->policy;
    to->priority = from->priority;
    return cudaSuccess;
}

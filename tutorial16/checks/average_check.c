#include "average_problem.h"
#include "tests/harness/ideas.h"

// devices_caller.c fetches one result from each device. Any more is the step's doing.
static void copies_between_peers(const Case *c) {
    c = case_in_group("first");
    cr_assert_leq(
        call_copied_bytes(CALL, "device-to-host"), c->most_devices * c->n * sizeof(float),
        "The step takes the vectors through the host. They should go from device to device.");
    cr_assert_geq(call_times(CALL, "cudaDeviceEnablePeerAccess"), c->most_devices - 1,
                  "Peer access is not enabled, so every copy goes through the host's memory.");
}

// The devices with a kernel that waits for no other device's, whether through the host or a copy.
static int devices_at_once(const Case *c) {
    VECTOR(unsigned) behind = {0}; // By operation: the devices whose kernels are done when it is.
    unsigned independent = 0;
    json_t *operations = call_operations(CALL), *operation, *earlier;
    size_t i, j;
    json_array_foreach (operations, i, operation) {
        while (behind.count <= (size_t)json_integer_at(operation, "number")) {
            VECTOR_PUSH(behind, 0);
        }
        unsigned *own = &behind.at[behind.count - 1];
        json_array_foreach (json_object_get(operation, "after"), j, earlier) {
            *own |= behind.at[json_integer_value(earlier)];
        }
        unsigned device =
            json_object_get(operation, "kernel") ? 1U << json_integer_at(operation, "device") : 0;
        independent |= *own & ~device ? 0 : device;
        *own |= device;
    }
    json_decref(operations);
    free(behind.at);
    return __builtin_popcount(independent);
}

static void work_at_once(const Case *c) {
    c = case_in_group("first");
    cr_assert_eq(devices_at_once(c), c->most_devices,
                 "At most %d of the %d devices work at once. Queue each one's copies and kernel in "
                 "its own stream before you wait for any.",
                 devices_at_once(c), c->most_devices);
}

IDEA(one_slice_each, LARGEST(global_load_bytes) / sizeof(float), <=, 1.5 * c->n,
     "One kernel reads %.0f floats. With a slice for each device it would be about %d.", c->n);

STEP(average_peers, IDEAS(copies_between_peers, work_at_once, one_slice_each),
     .groups = "first peers", .devices = SIMULATED_DEVICES);

// Either direction will do, and any order of the devices.
static void in_a_ring(const Case *c) {
    unsigned senders[MAX_DEVICES] = {0}, receivers[MAX_DEVICES] = {0};
    double received[MAX_DEVICES] = {0};
    json_t *operations = call_operations(CALL), *operation;
    size_t i;
    json_array_foreach (operations, i, operation) {
        int from = (int)json_integer_at(operation, "from_device");
        int to = (int)json_integer_at(operation, "to_device");
        if (from != to) {
            senders[to] |= 1U << from;
            receivers[from] |= 1U << to;
            received[to] += (double)json_integer_at(operation, "bytes") / sizeof(float);
        }
    }
    json_decref(operations);
    for (int d = 0; d < c->most_devices; d++) {
        int sources = __builtin_popcount(senders[d]), targets = __builtin_popcount(receivers[d]);
        cr_assert(sources == 1 && targets == 1,
                  "Of %d devices, device %d gets copies from %d and sends copies to %d. In a ring "
                  "each has one neighbour for each.",
                  c->most_devices, d, sources, targets);
        cr_assert(received[d] < 1.8 * c->n,
                  "Device %d receives %.1f times the vector. With one slice in each round, five "
                  "devices would each receive 1.6 times.",
                  d, received[d] / c->n);
    }
}

STEP(average_ring, IDEAS(in_a_ring), .groups = "first peers", .devices = SIMULATED_DEVICES);

// With one GPU NCCL has nothing to exchange, and a sum is a copy.
static void uses_nccl(const Case *c) {
    bool copies = false;
    json_t *operations = call_operations(CALL), *operation;
    size_t i;
    json_array_foreach (operations, i, operation) {
        copies |= text_equal(json_text_at(operation, "library"), "nccl") &&
                  text_equal(json_text_at(operation, "direction"), "device-to-device") &&
                  json_integer_at(operation, "bytes") == c->n * (int64_t)sizeof(float);
    }
    json_decref(operations);
    cr_assert(copies || call_library_launches(CALL, "nccl"),
              "The answer is right with the GPUs here, but NCCL did not make it. Its "
              "all-reduce should read each input and write each output.");
}

STEP(average_nccl, IDEAS(uses_nccl), .groups = "nccl", .devices = SIMULATED_DEVICES);

// Which copies are faults on a GPU.
#include "../cases/sim_only/hopper.h"
#include "probe.h"

// 86 is also how warpsim ends when it has reported a mistake.
static void finish() {
    if (cudaDeviceSynchronize() != cudaSuccess) {
        exit(86);
    }
}

struct Box {
    int x, y, offset;
    bool stores;
};
__global__ void move_box(const __grid_constant__ CUtensorMap map, Box box) {
    __shared__ __align__(1024) char bytes[2048];
    __shared__ uint64_t full;
    INIT(full, 1);
    ANNOUNCE(full, 256);
    BOX_LOAD(bytes + box.offset, map, box.stores ? 0 : box.x, box.y, full);
    WAIT(full, 0);
    if (box.stores) {
        BOX_STORE(map, box.x, box.y, bytes);
        BULK_FINISH();
    }
}
static void try_box(Box box, int swizzle = 0) {
    Array<int> matrix(16 * 16, 0);
    move_box<<<1, 1>>>(describe(matrix.at, 16, 16, 8, 8, swizzle), box);
    finish();
}
SCENARIO(load_from_the_middle_of_a_chunk) {
    try_box({1, 0});
}
SCENARIO(store_to_the_middle_of_a_chunk) {
    try_box({1, 0, 0, true});
}
SCENARIO(store_above_the_tensor) {
    try_box({0, -1, 0, true});
}
SCENARIO(store_left_of_the_tensor) {
    try_box({-4, 0, 0, true});
}
SCENARIO(store_past_the_tensor) {
    try_box({32, 32, 0, true});
}
SCENARIO(box_at_a_multiple_of_64) {
    try_box({0, 0, 64});
}
SCENARIO(map_never_encoded) {
    move_box<<<1, 1>>>(CUtensorMap{}, {});
    finish();
}

__global__ void load_bytes(const char *from, int offset, int size) {
    __shared__ __align__(128) char bytes[256];
    __shared__ uint64_t full;
    INIT(full, 1);
    ANNOUNCE(full, size);
    BULK_LOAD(bytes + offset, from, size, full);
    WAIT(full, 0);
}
static void try_bulk(int from, int to, int size) {
    Array<char> bytes(256, 0);
    load_bytes<<<1, 1>>>(bytes.at + from, to, size);
    finish();
}
SCENARIO(bulk_source_misaligned) {
    try_bulk(8, 0, 16);
}
SCENARIO(bulk_destination_misaligned) {
    try_bulk(0, 8, 16);
}
SCENARIO(bulk_size_zero) {
    try_bulk(0, 0, 0);
}

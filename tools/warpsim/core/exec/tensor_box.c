#include "warpsim/core/exec/tensor_box.h"

#include <inttypes.h>

#include "warpsim/core/exec/addressing.h"
#include "warpsim/core/machine/report.h"

enum { MOST_BOX_BYTES = 1 << 18 };

// How many of the box's places along a later dimension are copied.
static unsigned places_along(const TensorMap *map, unsigned i) {
    return (map->box[i] + map->steps[i] - 1U) / map->steps[i];
}

// A kernel can be given any bytes as a map, so nothing in it is taken on trust.
static bool is_sound(const TensorMap *map) {
    uint64_t bytes = map->element_bytes;
    for (unsigned i = 0; i < LESSER(map->rank, MAX_TENSOR_RANK); i++) {
        uint64_t places = !i ? map->box[i] : map->steps[i] ? places_along(map, i) : 0;
        bytes = LESSER(bytes * places, (uint64_t)MOST_BOX_BYTES + 1);
    }
    return map->signature == TENSOR_MAP_SIGNATURE && bytes && bytes <= MOST_BOX_BYTES &&
           CHUNK_BYTES % map->element_bytes == 0 && map->swizzle_bytes % CHUNK_BYTES == 0 &&
           map->box[0] * map->element_bytes % CHUNK_BYTES == 0;
}

bool tensor_box_read_map(Issuer issuer, uint64_t address, unsigned rank, TensorMap *map) {
    Warp *warp = issuer.warp;
    uint64_t words[TENSOR_MAP_BYTES / sizeof(uint64_t)];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!addressing_peek(warp, issuer.instruction, issuer.lane, address + i * sizeof *words,
                             sizeof *words, &words[i])) {
            warp->launch->stopped = warp->interrupted = true;
            return false;
        }
    }
    memcpy(map, words, sizeof *map);
    if (!is_sound(map) || map->rank != rank) {
        Finding *finding = issuer_report(issuer, FINDING_API_MISUSE);
        if (finding && is_sound(map)) {
            finding->message =
                describe(warp->launch->machine,
                         "this copy has %u coordinates, but its tensor map %u", rank, map->rank);
        } else if (finding) {
            finding->message = "this copy's tensor map is not valid";
            finding->advice =
                "Check the result of cuTensorMapEncodeTiled, and that the box fits in "
                "shared memory. Pass the map as a const __grid_constant__ argument.";
        }
        return false;
    }
    if (!map->is_plain) {
        report_unsupported(warp, issuer.instruction,
                           "a tensor map that interleaves or converts elements");
    }
    return map->is_plain;
}

// Where a row of the box starts in the tensor, in bytes. False if the row lies outside.
static bool locate_row(const TensorMap *map, const int32_t *corner, uint64_t row, uint64_t *start) {
    *start = 0;
    for (unsigned i = 1; i < map->rank; i++) {
        uint64_t coordinate =
            (uint64_t)(corner[i] + (int64_t)(row % places_along(map, i) * map->steps[i]));
        if (coordinate >= map->sizes[i]) {
            return false;
        }
        *start += coordinate * map->strides[i];
        row /= places_along(map, i);
    }
    return true;
}

// A store writes the whole of the chunk in which a row ends.
static void add_chunk(BulkCopy *copy, uint64_t global, uint64_t shared, uint32_t inside,
                      bool stores) {
    if (inside) {
        VECTOR_PUSH(copy->moves, {stores ? shared : global, stores ? global : shared,
                                  stores ? CHUNK_BYTES : inside});
    }
    if (inside < CHUNK_BYTES && !stores) {
        VECTOR_PUSH(copy->moves, {NO_SOURCE, shared + inside, CHUNK_BYTES - inside});
    }
}

// Only a load may start before the tensor does.
static bool may_store(Issuer issuer, const TensorMap *map, const int32_t *corner) {
    unsigned i = 0;
    while (i < map->rank && corner[i] >= 0) {
        i++;
    }
    Finding *finding = i < map->rank ? issuer_report(issuer, FINDING_OUT_OF_BOUNDS) : NULL;
    if (finding) {
        finding->message = describe(issuer.warp->launch->machine,
                                    "this box is stored at the coordinate %" PRId32, corner[i]);
        finding->advice = "A stored box may reach past the tensor's end, but no coordinate of its "
                          "corner may be negative.";
    }
    return i == map->rank;
}

bool tensor_box_list_moves(Issuer issuer, const TensorMap *map, const int32_t *corner,
                           uint64_t global, uint64_t shared, bool stores, BulkCopy *copy) {
    if (stores && !may_store(issuer, map, corner)) {
        return false;
    }
    int64_t left = (int64_t)corner[0] * map->element_bytes;
    if (left % CHUNK_BYTES) {
        Finding *finding = issuer_report(issuer, FINDING_MISALIGNED);
        if (finding) {
            finding->message = describe(issuer.warp->launch->machine,
                                        "this box starts %" PRId64
                                        " bytes into its rows, which is no multiple of 16",
                                        left);
            finding->advice = "The first coordinate counts elements along a row, and the later "
                              "ones choose the row.";
        }
        return false;
    }
    uint64_t rows = 1, row_bytes = (uint64_t)map->box[0] * map->element_bytes;
    uint64_t width = map->sizes[0] * map->element_bytes;
    uint64_t pitch = GREATER(row_bytes, map->swizzle_bytes);
    for (unsigned i = 1; i < map->rank; i++) {
        rows *= places_along(map, i);
    }
    for (uint64_t row = 0, start; row < rows; row++) {
        bool exists = locate_row(map, corner, row, &start);
        for (uint64_t done = 0; done < row_bytes; done += CHUNK_BYTES) {
            uint64_t along = (uint64_t)left + done;
            uint64_t inside = exists && along < width ? LESSER(width - along, CHUNK_BYTES) : 0;
            add_chunk(copy, global + start + along,
                      swizzle(shared + row * pitch + done, map->swizzle_bytes), (uint32_t)inside,
                      stores);
        }
    }
    return true;
}

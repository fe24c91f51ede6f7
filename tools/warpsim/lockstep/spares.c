#include "warpsim/lockstep/spares.h"

#include <string.h>

#include "common/alloc.h"

enum { MOST_SPARE_BYTES = 1 << 30 };

static Buffer remove_at(Spares *spares, size_t index) {
    Buffer buffer = spares->buffers[index];
    memmove(spares->buffers + index, spares->buffers + index + 1,
            (--spares->count - index) * sizeof buffer);
    spares->bytes -= buffer.bytes;
    return buffer;
}

Buffer spares_take(Spares *spares, size_t bytes) {
    for (size_t i = spares->count; i-- > 0;) {
        if (spares->buffers[i].bytes >= bytes && spares->buffers[i].bytes / 2 <= bytes) {
            return remove_at(spares, i);
        }
    }
    return (Buffer){alloc_sparse(bytes), bytes};
}

void spares_give(Spares *spares, Buffer buffer) {
    if (buffer.bytes > MOST_SPARE_BYTES) {
        alloc_free_sparse(buffer.at, buffer.bytes);
        return;
    }
    while (spares->count == MOST_SPARES || spares->bytes + buffer.bytes > MOST_SPARE_BYTES) {
        Buffer oldest = remove_at(spares, 0);
        alloc_free_sparse(oldest.at, oldest.bytes);
    }
    spares->buffers[spares->count++] = buffer;
    spares->bytes += buffer.bytes;
}

// Keeps the bounds of the blocks that the program's own code allocates; the linker sends those
// calls here. Any library may free such a block, so free and realloc are replaced for the whole
// process. A freed block is held back for a while, so that its address still means that block.
// NOLINTBEGIN(bugprone-reserved-identifier,performance-no-int-to-ptr)
#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "warpsim/runtime/extents.h"
#include "warpsim/runtime/link.h"

__thread uint64_t warpsim_releasing_site;

enum { HELD_BLOCKS = 256, MOST_HELD_BYTES = 256 << 20, PAGE_BYTES = 4096, LARGE_BYTES = 1 << 16 };

static struct {
    pthread_mutex_t lock;
    void *tree;                // Of Extents.
    Extent *held[HELD_BLOCKS]; // A ring.
    uint64_t first_held, held_count, held_bytes;
    void (*free)(void *);
    void *(*realloc)(void *, size_t);
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

// The tree and dlsym use the heap too.
static __thread volatile bool is_inside;

void *__real_malloc(size_t bytes);
void *__real_dlsym(void *library, const char *name);

static void enter(void) {
    is_inside = true;
    pthread_mutex_lock(&heap.lock);
    if (!heap.free) {
        heap.realloc = __real_dlsym(RTLD_NEXT, "realloc");
        heap.free = __real_dlsym(RTLD_NEXT, "free");
    }
}

static void leave(void) {
    __real_pthread_mutex_unlock(&heap.lock);
    is_inside = false;
}

__attribute__((constructor(101))) static void survive_forks(void) {
    pthread_atfork(enter, leave, leave);
}

// Blocks that overlap are equal, so a search for one byte finds the block round it.
static int compare(const void *left, const void *right) {
    const Extent *a = left, *b = right;
    return (a->start >= b->start + b->bytes) - (b->start >= a->start + a->bytes);
}

static Extent *find(uint64_t address) {
    Extent **found = tfind(&(Extent){.start = address, .bytes = 1}, &heap.tree, compare);
    return found ? *found : NULL;
}

static void forget(Extent *block) {
    tdelete(block, &heap.tree, compare);
    heap.free(block);
}

static void *remember(void *pointer, size_t bytes, uint64_t site) {
    Extent *block = pointer && bytes && !is_inside ? __real_malloc(sizeof *block) : NULL;
    if (block) {
        *block = (Extent){EXTENT_HEAP, W(pointer), bytes, site};
        enter();
        Extent **entered = tsearch(block, &heap.tree, compare);
        if (!entered || *entered != block) {
            heap.free(block);
        }
        leave();
    }
    return pointer;
}

static void hold_back(Extent *block, uint64_t site) {
    block->kind = EXTENT_FREED;
    block->freed_at = site;
    if (block->bytes >= LARGE_BYTES) {
        uint64_t start = (block->start / PAGE_BYTES + 1) * PAGE_BYTES;
        madvise((void *)start, (block->start + block->bytes - start) / PAGE_BYTES * PAGE_BYTES,
                MADV_DONTNEED);
    }
    while (heap.held_count == HELD_BLOCKS || heap.held_bytes > MOST_HELD_BYTES) {
        Extent *oldest = heap.held[heap.first_held++ % HELD_BLOCKS];
        heap.held_count--;
        heap.held_bytes -= oldest->bytes;
        heap.free((void *)oldest->start);
        forget(oldest);
    }
    heap.held[(heap.first_held + heap.held_count++) % HELD_BLOCKS] = block;
    heap.held_bytes += block->bytes;
}

// NULL for a pointer that is not the start of a known block.
static Extent *enter_to_release(void *pointer) {
    enter();
    Extent *block = find(W(pointer));
    if (block && block->kind == EXTENT_FREED) {
        fputs("free(): double free detected\n", stderr);
        abort();
    }
    return block && block->start == W(pointer) ? block : NULL;
}

__attribute__((weak)) void free(void *pointer) {
    if (!pointer || is_inside) {
        if (heap.free) {
            heap.free(pointer);
        }
        return;
    }
    Extent *block = enter_to_release(pointer);
    if (block) {
        hold_back(block, warpsim_releasing_site);
    } else {
        heap.free(pointer);
    }
    leave();
}

__attribute__((weak)) void *realloc(void *pointer, size_t bytes) {
    if (is_inside) {
        return heap.realloc ? heap.realloc(pointer, bytes) : NULL;
    }
    Extent *block = enter_to_release(pointer);
    if (block) {
        forget(block);
    }
    leave();
    return remember(heap.realloc(pointer, bytes), bytes, CALLER);
}

// malloc, new and new[].
#define REMEMBER(name)                                                                             \
    void *__real_##name(size_t bytes);                                                             \
    void *__wrap_##name(size_t bytes) {                                                            \
        return remember(__real_##name(bytes), bytes, CALLER);                                      \
    }
REMEMBER(malloc)
REMEMBER(_Znwm)
REMEMBER(_Znam)

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size) {
    return remember(__real_calloc(count, size), count * size, CALLER);
}

void *__real_aligned_alloc(size_t alignment, size_t bytes);
void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    return remember(__real_aligned_alloc(alignment, bytes), bytes, CALLER);
}

int __real_posix_memalign(void **pointer, size_t alignment, size_t bytes);
int __wrap_posix_memalign(void **pointer, size_t alignment, size_t bytes) {
    int error = __real_posix_memalign(pointer, alignment, bytes);
    remember(error ? NULL : *pointer, bytes, CALLER);
    return error;
}

// The allocator keeps a header between blocks, so a block's end is in no other.
bool warpsim_find_in_heap(uint64_t address, Extent *extent) {
    enter();
    const Extent *block = find(address);
    block = block ? block : find(address - 1);
    if (block) {
        *extent = *block;
    }
    leave();
    return block;
}
// NOLINTEND(bugprone-reserved-identifier,performance-no-int-to-ptr)

// The core's platform on Linux.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/files.h"
#include "common/process.h"
#include "warpsim/core/machine/platform.h"
#include "warpsim/platform/progress.h"
#include "warpsim/platform/sources.h"

enum { MAX_SOURCE_BYTES = 16 << 20 };

// Asking takes a system call, and every allocation needs the answer.
static uint64_t installed_bytes(void) {
    static _Atomic uint64_t bytes;
    if (!bytes) {
        bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    }
    return bytes;
}

// Linux refuses one block that is larger than its memory, unless it is asked to promise nothing.
static VECTOR(struct iovec) unreserved;

static void *map_unreserved(uint64_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    VECTOR_PUSH(unreserved, {memory, bytes});
    return memory;
}

void *platform_allocate(uint64_t bytes) {
    if (bytes >= installed_bytes()) {
        return map_unreserved(bytes);
    }
    void *memory = calloc(bytes, 1);
    if (memory) {
        alloc_prefer_huge_pages(memory, bytes);
    }
    return memory;
}

void platform_release(void *memory) {
    VECTOR_EACH (block, unreserved) {
        if (block->iov_base == memory) {
            munmap(memory, block->iov_len);
            *block = unreserved.at[--unreserved.count];
            return;
        }
    }
    free(memory);
}

bool platform_is_exhausted(uint64_t limit) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 &&
           (uint64_t)usage.ru_maxrss * 1024 > LESSER(limit, installed_bytes() / 4 * 3);
}

// The host gets this file too. The seal keeps it from pulling pages from under the device.
int platform_open_shared(void) {
    int file = memfd_create("warpsim", MFD_ALLOW_SEALING | MFD_CLOEXEC);
    return file >= 0 && fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK) == 0 ? file : -1;
}

void *platform_map_shared(int store, uint64_t offset, uint64_t bytes) {
    // The file cannot shrink, and a mapping that failed may have left it long enough.
    struct stat status;
    if (fstat(store, &status) != 0 || ((uint64_t)status.st_size < offset + bytes &&
                                       ftruncate(store, (off_t)(offset + bytes)) != 0)) {
        return NULL;
    }
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, store, (off_t)offset);
    return memory == MAP_FAILED ? NULL : memory;
}

void platform_unmap_shared(void *memory, uint64_t bytes) {
    madvise(memory, bytes, MADV_REMOVE);
    munmap(memory, bytes);
}

bool platform_is_untouched(int store, uint64_t offset) {
    off_t data = lseek(store, (off_t)offset, SEEK_DATA);
    return data < 0 ? errno == ENXIO : (uint64_t)data > offset;
}

char *platform_host_lines(const char *program, uint64_t address) {
    Command lookup = {.capture = true};
    command_add(&lookup, "addr2line", "--inlines", "--exe", program);
    command_addf(&lookup, "%" PRIx64, address);
    return process_run(&lookup).output;
}

char *platform_host_symbols(const char *program) {
    Command listing = {.capture = true};
    command_add(&listing, "nm", "--print-size", "--size-sort", "--demangle", program);
    return process_run(&listing).output;
}

char *platform_read_source(const char *path) {
    if (sources_recall(path)) {
        return text_copy(sources_recall(path));
    }
    // A #line directive can name any file, such as one that never ends.
    struct stat status;
    bool is_source =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_SOURCE_BYTES;
    return is_source ? file_read_text(path) : NULL;
}

void platform_print_error(const char *text) {
    progress_erase();
    fputs(text, stderr);
}

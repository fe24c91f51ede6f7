// The compiler calls these before each of the host program's loads and stores. Nearly all are to
// ordinary memory and cost two comparisons. For the rest the device is asked, and names a whole
// range that is safe until the next runtime call.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include <stddef.h>

#include "warpsim/core/program/address.h"
#include "warpsim/runtime/extents.h"
#include "warpsim/runtime/link.h"
#include "warpsim/runtime/poison.h"
#include "warpsim/runtime/zones.h"

enum { REMEMBERED_RANGES = 8, MOST_FOLLOWED_COPIES = 4096 };

typedef struct {
    uint64_t start, end, epoch;
} SafeRange;

static __thread SafeRange safe_ranges[2][REMEMBERED_RANGES]; // For reading and for writing.
static __thread unsigned next_range;

// The range that last served an address of each slot, so that a loop over arrays need not search.
static inline SafeRange *latest_range(uint64_t address, bool writes) {
    static __thread SafeRange latest[2][REMEMBERED_RANGES];
    return &latest[writes][(address >> WIDE_SLOT_BITS) % REMEMBERED_RANGES];
}

static inline bool range_holds(const SafeRange *range, uint64_t address, size_t bytes) {
    return range->epoch == warpsim_epoch && address >= range->start &&
           address + bytes <= range->end;
}

static inline bool is_known_safe(uint64_t address, size_t bytes, bool writes) {
    bool is_watched =
        address_is_global(address) || address - warpsim_watched_start < warpsim_watched_bytes;
    return __builtin_expect(!is_watched, true) ||
           range_holds(latest_range(address, writes), address, bytes);
}

static void ask(uint64_t address, size_t bytes, bool writes, uint64_t site) {
    SafeRange *ranges = safe_ranges[writes];
    for (int i = 0; i < REMEMBERED_RANGES; i++) {
        if (range_holds(&ranges[i], address, bytes)) {
            *latest_range(address, writes) = ranges[i];
            return;
        }
    }
    Order answer = warpsim_link_call((Message){MESSAGE_ACCESS, site, {address, bytes, writes}});
    ranges[next_range++ % REMEMBERED_RANGES] =
        (SafeRange){answer.arguments[1], answer.arguments[2], warpsim_epoch};
}

typedef uint32_t __attribute__((aligned(1), may_alias)) Word;

// A load of poison is a use, unless the very next access is a store that only copies it.
static __thread struct {
    uint64_t site; // 0 if there is none.
    const void *loaded, *stored;
    size_t bytes;
} suspect;
__thread bool warpsim_has_suspect;

__attribute__((destructor)) void warpsim_watch_settle(void) {
    static bool has_reported;
    Message question = {MESSAGE_POISON, suspect.site, {W(suspect.loaded), suspect.bytes}};
    uint8_t copy = 0;
    suspect.site = 0;
    warpsim_has_suspect = false;
    bool is_copied = question.site && suspect.stored &&
                     warpsim_copy_safely(&copy, suspect.stored, 1) &&
                     copy == poison_byte(suspect.bytes < 4 ? W(suspect.loaded) : 0);
    if (question.site && !is_copied && !has_reported) {
        has_reported = warpsim_link_call(question).arguments[0];
    }
}

static __attribute__((noinline)) void follow_suspect(const void *pointer, size_t bytes,
                                                     bool writes) {
    if (writes && bytes == suspect.bytes && !suspect.stored) {
        suspect.stored = pointer;
    } else {
        warpsim_watch_settle();
    }
}

static __attribute__((noinline)) void check(const void *pointer, size_t bytes, bool writes,
                                            uint64_t site) {
    uint64_t address = W(pointer);
    if (suspect.site) {
        follow_suspect(pointer, bytes, writes);
    }
    if (bytes && !is_known_safe(address, bytes, writes)) {
        ask(address, bytes, writes, site);
    }
}

// A value of one or two bytes is judged by the whole word that it lies in.
static inline bool is_poison(const void *pointer, size_t bytes) {
    const Word *words = (const Word *)((const char *)pointer - (bytes < 4 ? W(pointer) % 4 : 0));
    return bytes <= 8 && words[0] == POISON_WORD && words[bytes / 8] == POISON_WORD;
}

static void check_poison(const void *pointer, size_t bytes, uint64_t site) {
    if (is_poison(pointer, bytes)) {
        warpsim_watch_settle();
        suspect = (__typeof__(suspect)){site, pointer, NULL, bytes};
        warpsim_has_suspect = true;
    }
}

static void check_difference(const char *a, const char *b, size_t bytes, uint64_t site) {
    size_t at = 0;
    while (at + 1 < bytes && a[at] == b[at]) {
        at++;
    }
    check_poison(a + at, 1, site);
    check_poison(b + at, 1, site);
}

// Tells the device where unwritten values go, so that a report names their true source. A program
// that copies them all the time is followed only for a while.
static void follow_copy(const void *to, const char *from, size_t bytes, uint64_t site) {
    static __thread unsigned told;
    for (size_t at = 0; told < MOST_FOLLOWED_COPIES;) {
        at += -W(from + at) % sizeof(Word);
        while (at + sizeof(Word) <= bytes && *(const Word *)(from + at) != POISON_WORD) {
            at += sizeof(Word);
        }
        if (at + sizeof(Word) > bytes) {
            return;
        }
        Message news = {MESSAGE_POISON_COPIED, site, {W(to) + at, W(from) + at, bytes - at}};
        at += warpsim_link_call(news).arguments[0];
        told++;
    }
}

static __attribute__((noinline)) void check_load(const void *pointer, size_t bytes, uint64_t site) {
    check(pointer, bytes, false, site);
    check_poison(pointer, bytes, site);
}

// Each ends in its only call, and so needs no frame when all is well.
#define WATCH(bytes)                                                                               \
    void __sanitizer_cov_load##bytes(const void *pointer) {                                        \
        if (__builtin_expect(suspect.site || !is_known_safe(W(pointer), bytes, false) ||           \
                                 is_poison(pointer, bytes),                                        \
                             false)) {                                                             \
            check_load(pointer, bytes, CALLER);                                                    \
        }                                                                                          \
    }                                                                                              \
    void __sanitizer_cov_store##bytes(const void *pointer) {                                       \
        if (__builtin_expect(suspect.site || !is_known_safe(W(pointer), bytes, true), false)) {    \
            check(pointer, bytes, true, CALLER);                                                   \
        }                                                                                          \
    }
WATCH(1)
WATCH(2)
WATCH(4)
WATCH(8)
WATCH(16)

// The compiler does not see inside these, so the linker sends their calls here first.
#define WATCH_COPY(name)                                                                           \
    void *__real_##name(void *to, const void *from, size_t bytes);                                 \
    void *__wrap_##name(void *to, const void *from, size_t bytes) {                                \
        check(from, bytes, false, CALLER);                                                         \
        check(to, bytes, true, CALLER);                                                            \
        follow_copy(to, from, bytes, CALLER);                                                      \
        return __real_##name(to, from, bytes);                                                     \
    }
WATCH_COPY(memcpy)
WATCH_COPY(memmove)

#define WATCH_COMPARISON(name)                                                                     \
    int __real_##name(const void *a, const void *b, size_t bytes);                                 \
    int __wrap_##name(const void *a, const void *b, size_t bytes) {                                \
        check(a, bytes, false, CALLER);                                                            \
        check(b, bytes, false, CALLER);                                                            \
        int order = __real_##name(a, b, bytes);                                                    \
        if (order) {                                                                               \
            check_difference(a, b, bytes, CALLER);                                                 \
        }                                                                                          \
        return order;                                                                              \
    }
WATCH_COMPARISON(memcmp)
WATCH_COMPARISON(bcmp)

void *__real_memset(void *to, int value, size_t bytes);
void *__wrap_memset(void *to, int value, size_t bytes) {
    check(to, bytes, true, CALLER);
    return __real_memset(to, value, bytes);
}

// free, and the forms of delete and delete[] without a size.
#define WATCH_RELEASE(name)                                                                        \
    void __real_##name(void *pointer);                                                             \
    void __wrap_##name(void *pointer) {                                                            \
        if (address_is_global(W(pointer))) {                                                       \
            warpsim_link_call((Message){MESSAGE_FREE, CALLER, {W(pointer)}});                      \
        }                                                                                          \
        warpsim_releasing_site = CALLER;                                                           \
        __real_##name(pointer);                                                                    \
        warpsim_releasing_site = 0;                                                                \
    }
WATCH_RELEASE(free)
WATCH_RELEASE(_ZdlPv)
WATCH_RELEASE(_ZdaPv)
// NOLINTEND(bugprone-reserved-identifier)

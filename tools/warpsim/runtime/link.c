#include "warpsim/runtime/link.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <unwind.h>

#include "warpsim/core/program/address.h"
#include "warpsim/include/driver_types.h"
#include "warpsim/runtime/extents.h"
#include "warpsim/runtime/zones.h"

uint64_t warpsim_epoch = 1, warpsim_watched_start, warpsim_watched_bytes;

bool warpsim_watched_zones[ZONE_COUNT] = {
    [WIDE_SLOTS_START >> ZONE_BITS...(GLOBAL_SLOTS_END - 1) >> ZONE_BITS] = true};

static struct {
    pthread_mutex_t lock;
    int socket, memory;
    char *buffer;
} link_state = {.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

// Set while this thread copies for the device, whose addresses come from the user and may be bad.
static __thread sigjmp_buf *recovery;

// The site of the message that this thread is waiting on, or 0.
static __thread volatile uint64_t waiting_site;

// The linker sends the program's own calls of memcpy to watch.c.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
void *__real_memcpy(void *to, const void *from, size_t bytes);

static void on_crash(int signal_number, siginfo_t *info, void *context) {
    (void)context;
    if (recovery) {
        siglongjmp(*recovery, 1);
    }
    warpsim_link_call((Message){MESSAGE_CRASH, 0, {W(info->si_addr), W(signal_number)}});
    signal(signal_number, SIG_DFL);
}

static StackSample *stack_sample(void) {
    return (StackSample *)(link_state.buffer + BUFFER_BYTES);
}

// The interrupted frame gives an instruction's own address, and the others the address after one.
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *count) {
    int *depth = count, is_interrupted = 0;
    uint64_t address = _Unwind_GetIPInfo(frame, &is_interrupted);
    if (is_interrupted) {
        stack_sample()->interrupted_frame = (uint32_t)*depth;
    }
    stack_sample()->return_addresses[(*depth)++] = address + (is_interrupted != 0);
    return *depth < MAX_BACKTRACE ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// backtrace() would load a library, and so wait for ever if the signal came inside malloc.
static void on_sample(int signal_number) {
    // NOLINTNEXTLINE(bugprone-signal-handler): it allocates nothing, and the program never resumes.
    _Unwind_Backtrace(add_frame, &(int){0});
    stack_sample()->call_site = waiting_site;
    stack_sample()->is_complete = true;
    if (signal_number == SIGINT) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
        return;
    }
    for (;;) {
        pause();
    }
}

static void connect_to_device(void) {
    char *numbers = getenv(LINK_VARIABLE);
    if (numbers) {
        link_state.socket = (int)strtol(numbers, &numbers, 10);
        int buffer_file = (int)strtol(numbers, &numbers, 10);
        link_state.memory = (int)strtol(numbers, NULL, 10);
        link_state.buffer =
            mmap(NULL, SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, buffer_file, 0);
    }
    if (!numbers || link_state.buffer == MAP_FAILED) {
        fputs("This program was built for the simulator. Start it with warpsim --run.\n", stderr);
        _exit(2);
    }
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    signal(SAMPLE_SIGNAL, on_sample);
    // Ctrl-C reaches the program as well as the device, which wants to say where it was.
    if (signal(SIGINT, on_sample) == SIG_IGN) {
        signal(SIGINT, SIG_IGN);
    }
}

// The program may pass a limit before its first call, even in a constructor of its own.
__attribute__((constructor(101))) static void connect_early(void) {
    if (getenv(LINK_VARIABLE) && !link_state.buffer) {
        connect_to_device();
    }
}

bool warpsim_copy_safely(void *to, const void *from, size_t bytes) {
    sigjmp_buf here;
    if (sigsetjmp(here, 0)) {
        recovery = NULL;
        return false;
    }
    recovery = &here;
    __real_memcpy(to, from, bytes);
    recovery = NULL;
    return true;
}

static void watch(uint64_t start, uint64_t bytes) {
    uint64_t end = start + bytes, old_end = warpsim_watched_start + warpsim_watched_bytes;
    for (uint64_t zone = start >> ZONE_BITS; zone <= end >> ZONE_BITS; zone++) {
        warpsim_watched_zones[zone % ZONE_COUNT] = true;
    }
    if (warpsim_watched_bytes) {
        start = start < warpsim_watched_start ? start : warpsim_watched_start;
        end = end > old_end ? end : old_end;
    }
    warpsim_watched_start = start;
    warpsim_watched_bytes = end - start;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines these round the program's image.
extern char __executable_start[], _end[];

static void locate(uint64_t address, Extent *extent) {
    *extent = (Extent){EXTENT_UNKNOWN};
    if (address >= W(__executable_start) && address < W(_end)) {
        extent->kind = EXTENT_STATIC;
    } else if (!warpsim_find_on_stack(address, extent)) {
        warpsim_find_in_heap(address, extent);
    }
    extent->thread = W(pthread_self());
}

// NOLINTBEGIN(performance-no-int-to-ptr)
static void call_back(const uint64_t *argument) {
    warpsim_epoch++;
    waiting_site = 0;
    if (argument[2]) {
        ((cudaStreamCallback_t)argument[0])((cudaStream_t)argument[3], cudaSuccess,
                                            (void *)argument[1]);
    } else {
        ((cudaHostFn_t)argument[0])((void *)argument[1]);
    }
}

static bool obey(Order order) {
    const uint64_t *argument = order.arguments;
    void *address = (void *)argument[0];
    switch (order.kind) {
    case ORDER_READ:
        return warpsim_copy_safely(link_state.buffer, address, argument[1]);
    case ORDER_WRITE:
        return warpsim_copy_safely(address, link_state.buffer, argument[1]);
    case ORDER_MAP:
        return mmap(address, argument[1], PROT_READ | PROT_WRITE, MAP_SHARED, link_state.memory,
                    (off_t)argument[2]) == address;
    case ORDER_UNMAP:
        return munmap(address, argument[1]) == 0;
    case ORDER_WATCH:
        watch(argument[0], argument[1]);
        return true;
    case ORDER_PRINT:
        return fwrite(link_state.buffer, 1, argument[0], stdout) == argument[0];
    case ORDER_CALL:
        warpsim_has_signalled = false;
        call_back(argument);
        return warpsim_has_signalled;
    case ORDER_LOCATE:
        locate(argument[0], (Extent *)link_state.buffer);
        return true;
    case ORDER_KEEP:
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the program keeps it.
        return warpsim_copy_safely(address, &(char *){strdup(link_state.buffer)}, sizeof(char *));
    case ORDER_RESOLVE:
        return realpath(address, link_state.buffer) != NULL;
    case ORDER_BACKTRACE:
        for (int i = backtrace((void **)link_state.buffer, MAX_BACKTRACE); i < MAX_BACKTRACE; i++) {
            ((void **)link_state.buffer)[i] = NULL;
        }
        return true;
    default:
        fflush(NULL);
        _exit(1);
    }
}
// NOLINTEND(performance-no-int-to-ptr)

static Order exchange(const Message *message) {
    Order order = {.kind = ORDER_EXIT};
    while (send(link_state.socket, message, sizeof *message, MSG_NOSIGNAL) < 0 && errno == EINTR) {
    }
    while (recv(link_state.socket, &order, sizeof order, MSG_WAITALL) < 0 && errno == EINTR) {
    }
    return order;
}

Order warpsim_link_call(Message message) {
    int saved_errno = errno;
    pthread_mutex_lock(&link_state.lock);
    if (!link_state.buffer) {
        connect_to_device();
    }
    waiting_site = message.site;
    Order order = exchange(&message);
    while (order.kind != ORDER_DONE) {
        order = exchange(&(Message){MESSAGE_OBEYED, 0, {obey(order)}});
    }
    waiting_site = 0;
    warpsim_epoch += message.kind < API_CALL_COUNT;
    __real_pthread_mutex_unlock(&link_state.lock);
    errno = saved_errno;
    return order;
}

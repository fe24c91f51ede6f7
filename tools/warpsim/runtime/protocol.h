// How the user's program talks to the device, which is its parent process.
//
// The program sends a message and then obeys orders until ORDER_DONE. Bytes travel through a buffer
// that both have mapped, so the device never has to trust or touch the program's own memory.
#pragma once

#include <stdint.h>

#define LINK_VARIABLE "WARPSIM_LINK" // "SOCKET BUFFER MEMORY": three open file descriptors.

enum { BUFFER_BYTES = 1 << 20, MAX_ARGUMENTS = 9, MAX_BACKTRACE = 32 };

enum { MAX_LIBRARY_ARGUMENTS = 24 };

// A library's call that gets this result is sent again, until another thread's has let it finish.
// The last try is that of a thread that is the only one left.
enum { LIBRARY_MUST_WAIT = 0x7fff };
enum { LIBRARY_FIRST_TRY, LIBRARY_NEXT_TRY, LIBRARY_LAST_TRY };

// When a limit is passed, the device sends this signal. The program then writes where it is into a
// StackSample, which lies after the buffer, and waits to be killed.
#define SAMPLE_SIGNAL (SIGRTMIN + 7)

typedef struct {
    uint64_t return_addresses[MAX_BACKTRACE]; // The innermost first.
    uint64_t call_site;                       // That of the message that it is waiting on, or 0.
    uint32_t interrupted_frame;               // Those before it are the signal handler's.
    _Atomic uint32_t is_complete;
} StackSample;

typedef enum {
    EXTENT_UNKNOWN,
    EXTENT_HEAP,
    EXTENT_FREED,
    EXTENT_LOCAL,
    EXTENT_RETURNED, // Stack memory that no running function has. Its bounds are not known.
    EXTENT_STATIC    // Its bounds are in the program's symbol table.
} ExtentKind;

// The piece of the program's own memory that an address lies in.
typedef struct {
    uint64_t kind, start, bytes;
    uint64_t made_at, freed_at; // Return addresses.
    uint64_t thread;            // The one that was asked. It knows only its own locals.
} Extent;

enum { SHARED_BYTES = BUFFER_BYTES + sizeof(StackSample) };

// The argument of cudaLaunchKernel that is set for a <<<...>>>, whose result nobody can test.
enum { LAUNCHED_WITH_CHEVRONS = MAX_ARGUMENTS - 1 };

// Arguments of some rows of calls.def. The first node types are the runtime's own.
typedef enum { PREFERENCE_FLAGS, PREFERENCE_CACHE, PREFERENCE_COUNT } Preference;
enum { NODE_FLAT_COPY = 100, NODE_TAGGED };
enum { OUTPUT_LOG, OUTPUT_PTX, OUTPUT_CUBIN };

// How a copy measures a CUDA array. The last counts bytes too, and runs on from row to row.
typedef enum { COPY_IN_TEXELS, COPY_IN_BYTES, COPY_THROUGH_ROWS } CopyUnit;

typedef enum {
#define __WARPSIM_CALL(name, ...) CALL_##name,
#include "warpsim/include/warpsim/calls.def"
#undef __WARPSIM_CALL
#define __WARPSIM_DRIVER(name, ...) CALL_##name,
#include "warpsim/include/warpsim/driver_calls.def"
#define __WARPSIM_NVRTC(name, ...) CALL_##name,
#include "warpsim/include/warpsim/nvrtc_calls.def"
    CALL_LIBRARY, // function, the address of its MAX_LIBRARY_ARGUMENTS, which try it is
    API_CALL_COUNT,
    MESSAGE_KERNEL = API_CALL_COUNT, // module, host address, name, its length
    MESSAGE_VARIABLE,                // likewise, and whether it is managed
    MESSAGE_ACCESS,        // address, bytes, whether it writes. The answer is a range that is safe.
    MESSAGE_POISON,        // address, bytes: the program has loaded what may be an unwritten value
    MESSAGE_POISON_COPIED, // to, from, bytes: memcpy moves these, and the first word is poison
    MESSAGE_CRASH,         // address, signal
    MESSAGE_FREE,          // address: the program gives the device's memory to free or delete
    MESSAGE_USED,          // error: the program looks at this result of a call
    MESSAGE_REFUSED,       // name, its length: the program calls a function of refused.def
    MESSAGE_OBEYED,        // whether the order could be carried out
    MESSAGE_KIND_COUNT
} MessageKind;

typedef struct {
    uint64_t kind;
    uint64_t site; // The return address of the call.
    uint64_t arguments[MAX_ARGUMENTS];
    uint64_t device; // The calling thread's current one.
    uint64_t thread; // Threads are numbered from 0, by their first runtime call.
} Message;

typedef enum {
    ORDER_DONE,  // the call's result; a range of addresses
    ORDER_READ,  // address, bytes: copy into the buffer
    ORDER_WRITE, // address, bytes: copy out of the buffer
    ORDER_MAP,   // address, bytes, offset in the memory file
    ORDER_UNMAP, // address, bytes
    ORDER_WATCH, // address, bytes: ask before touching these
    ORDER_PRINT, // bytes in the buffer
    ORDER_CALL, // function, data, whether it also takes a stream, the stream. The answer is whether
                // it signalled another thread.
    ORDER_BACKTRACE, // put MAX_BACKTRACE return addresses in the buffer
    ORDER_LOCATE,    // address: put its Extent in the buffer
    ORDER_KEEP,      // address: store there a pointer to a lasting copy of the buffer's string
    ORDER_RESOLVE,   // address: put the absolute form of that path in the buffer
    ORDER_EXIT
} OrderKind;

typedef struct {
    uint64_t kind;
    uint64_t arguments[4];
} Order;

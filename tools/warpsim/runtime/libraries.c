// The program's side of the libraries. include/warpsim/libraries/calls.h calls it.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "warpsim/include/warpsim/libraries/calls.h"
#include "warpsim/runtime/extents.h"
#include "warpsim/runtime/link.h"

static bool mentions(const char *declaration, size_t length, const char *word) {
    return memmem(declaration, length, word, strlen(word));
}

// An integer is widened with its sign, and a float has already been made a double.
static uint64_t take_argument(const char *declaration, size_t length, va_list *arguments) {
    static const char *const WIDE[] = {
        "*",      "long",     "size_t",       "Handle_t", "Stream_t", "Generator_t",
        "Desc_t", "Layout_t", "Preference_t", "Descr_t",  "Comm_t"};
    for (size_t i = 0; i < sizeof WIDE / sizeof *WIDE; i++) {
        if (mentions(declaration, length, WIDE[i])) {
            return va_arg(*arguments, uint64_t);
        }
    }
    if (mentions(declaration, length, "float") || mentions(declaration, length, "double")) {
        return (union {
                   double number;
                   uint64_t bits;
               }){va_arg(*arguments, double)}
            .bits;
    }
    return (uint64_t)va_arg(*arguments, int);
}

// The folder has a link from each thread's, besides its own two.
static bool is_only_thread(void) {
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == 3;
}

// A call of NCCL may have to wait for those of other threads, and asks again after each.
static int forward_until_done(Message message) {
    enum { NAP_MICROSECONDS = 200 };
    static _Atomic uint64_t calls;
    int result = warpsim_forward(message);
    for (uint64_t seen = calls++; result == LIBRARY_MUST_WAIT; result = warpsim_forward(message)) {
        while (calls == seen && !is_only_thread()) {
            usleep(NAP_MICROSECONDS);
        }
        seen = calls;
        message.arguments[2] = is_only_thread() ? LIBRARY_LAST_TRY : LIBRARY_NEXT_TRY;
    }
    return result;
}

static int call_library(int function, const char *parameters, ...) {
    uint64_t words[MAX_LIBRARY_ARGUMENTS] = {0};
    va_list arguments;
    va_start(arguments, parameters);
    for (size_t i = 0; *parameters && i < MAX_LIBRARY_ARGUMENTS; i++) {
        size_t length = strcspn(parameters, ",");
        words[i] = take_argument(parameters, length, &arguments);
        parameters += length + (parameters[length] == ',');
    }
    va_end(arguments);
    warpsim_callers_stack = W(__builtin_dwarf_cfa());
    return forward_until_done(
        (Message){CALL_LIBRARY, CALLER, {W(function), W(words), LIBRARY_FIRST_TRY}});
}

// -lcublas and the like have the linker send a library's calls to its name here.
#define ENTRY(name)                                                                                \
    int __wrap_##name##_needs_l##name(int function, const char *parameters, ...)                   \
        __attribute__((alias("call_library")))
ENTRY(cublas);
ENTRY(cublasLt);
ENTRY(cufft);
ENTRY(curand);
ENTRY(cusparse);
ENTRY(nccl);

int __warpsim_library_status(int result, int otherwise) {
    if (!result) {
        return 0;
    }
    warpsim_link_call((Message){MESSAGE_USED, 0, {W(result)}});
    return result >= __WARPSIM_LIBRARY_STEP ? result % __WARPSIM_LIBRARY_STEP : otherwise;
}
// NOLINTEND(bugprone-reserved-identifier)

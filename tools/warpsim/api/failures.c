// A failed call is not a finding at once. It waits in `unnoticed` until the program looks at its
// result (MESSAGE_USED) or calls cudaGetLastError, either of which excuses it. What is still there
// when findings are printed is reported, at the position where it happened. Two failures are kept
// even once excused, since they can explain a later symptom: the one before an exit with a status
// other than 0, and lost work whose output the program goes on to read.
#include "warpsim/api/failures.h"

#include <inttypes.h>
#include <string.h>

#include "common/files.h"
#include "warpsim/api/host.h"
#include "warpsim/include/cuda.h"
#include "warpsim/include/nvrtc.h"
#include "warpsim/include/warpsim/libraries/calls.h"

enum { MAX_UNNOTICED = 1000 };

// The compiler's warning names a line, which may hold other calls as well.
static bool is_operand_on_line(const char *call, Place place) {
    OWNED char *line = source_line(place);
    const char *before = line ? strstr(line, call) : NULL;
    while (before && before > line && before[-1] == ' ') {
        before--;
    }
    return before && before > line && strchr("(=!", before[-1]);
}

static bool discards_result(Device *device, Place place) {
    VECTOR_EACH (line, device->discarding_lines) {
        if (line->line == place.line && place.file &&
            text_equal(path_name(line->file), path_name(place.file))) {
            return device->result_is_hidden || !is_operand_on_line(device->call, place);
        }
    }
    return device->result_is_hidden;
}

bool call_is_ignored(Device *device) {
    // A loop may ask the same thing a million times.
    bool *answer = table_get(&device->ignored_sites, NULL, device->site);
    if (!answer) {
        answer = arena_take(&device->machine.words, 1, sizeof *answer);
        *answer = discards_result(device, host_place(device, device->site));
        table_put(&device->ignored_sites, NULL, device->site, answer);
    }
    return *answer;
}

// cudaGetLastError knows nothing of these.
static bool is_librarys(cudaError_t error) {
    return (int)error >= __WARPSIM_LIBRARY_STEP;
}

static bool queues_work(const char *call) {
    call += text_starts_with(call, "cuda") ? 4 : text_starts_with(call, "cu") ? 2 : 0;
    return text_starts_with(call, "Launch") || text_starts_with(call, "Memcpy") ||
           text_starts_with(call, "Memset");
}

// The driver numbers its errors as the runtime does, so handlers give the runtime's.
static const char *name_error(Device *device, cudaError_t error) {
    if (device->interface == INTERFACE_NVRTC) {
        return describe(&device->machine, "The error is %s.",
                        nvrtcGetErrorString((nvrtcResult)error));
    }
    const char *name = NULL;
    if (device->interface == INTERFACE_DRIVER) {
        cuGetErrorName((CUresult)error, &name);
    }
    return describe(&device->machine, "The error is %s: %s.", name ? name : cudaGetErrorName(error),
                    cudaGetErrorString(error));
}

void failures_note_success(Device *device) {
    device->last_failure = NULL;
    if (device->lost_work && device->lost_work->site == device->site) {
        device->lost_work = NULL;
    }
}

// Where the runtime has an error of its own, such as for a pitch, the driver has an invalid value.
static cudaError_t error_of_interface(const Device *device, cudaError_t error) {
    const char *name = NULL;
    return device->interface == INTERFACE_DRIVER && cuGetErrorName((CUresult)error, &name)
               ? cudaErrorInvalidValue
               : error;
}

static cudaError_t record(Device *device, FindingKind kind, cudaError_t error, const char *advice,
                          const char *format, va_list arguments) {
    Machine *machine = &device->machine;
    OWNED char *words = text_formatv(format, arguments);
    error = error_of_interface(device, error);
    Failure failure = {.position = machine->findings.all.count, .site = device->site};
    failure.finding = (Finding){
        .cause = {.kind = kind,
                  .place = host_place(device, device->site),
                  .subject = device->subject},
        .message = describe(machine, "%s fails, because %s",
                            device->result_is_hidden ? "this launch" : device->call, words),
        .evidence = name_error(device, error),
        .advice = advice};
    failure.is_drivers = device->interface != INTERFACE_RUNTIME;
    device->thread->last_error =
        failure.is_drivers || is_librarys(error) ? device->thread->last_error : error;
    if (!device->last_failure) {
        device->last_failure = arena_copy(&machine->words, &failure, 1, sizeof failure);
    }
    if (!device->lost_work && queues_work(device->call) &&
        device->call_count != device->call_to_fail) {
        device->lost_work = arena_copy(&machine->words, &failure, 1, sizeof failure);
    }
    failure.error = device->result_is_hidden ? cudaSuccess : error;
    failure.finding.detail =
        device->result_is_hidden
            ? "Nothing checks for it. Call cudaGetLastError() after every launch."
            : "The program ignores it and carries on.";
    if (device->unnoticed.count < MAX_UNNOTICED) {
        VECTOR_PUSH(device->unnoticed, failure);
    }
    machine->call_has_failed = true;
    return error;
}

cudaError_t call_fail(Device *device, cudaError_t error, const char *advice, const char *format,
                      ...) {
    va_list arguments;
    va_start(arguments, format);
    error = record(device, FINDING_API_MISUSE, error, advice, format, arguments);
    va_end(arguments);
    return error;
}

cudaError_t call_fail_as(Device *device, FindingKind kind, cudaError_t error, const char *advice,
                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error = record(device, kind, error, advice, format, arguments);
    va_end(arguments);
    return error;
}

// A program that asks for more than this device or this machine has, sees the error and gives up,
// may be right for a larger one.
cudaError_t call_fail_for_room(Device *device, uint64_t bytes) {
    uint64_t capacity = memory_most_capacity(&device->machine.memory);
    bool is_first = !device->last_failure;
    bool fits = bytes <= capacity - device->machine.memory.bytes_in_use[device->current];
    call_fail(
        device, cudaErrorMemoryAllocation,
        fits ? "The simulated device has room, but warpsim cannot get so much from this machine in "
               "one piece."
             : describe(&device->machine,
                        "The simulated device has %s%" PRIu64
                        " GiB, which --device-memory sets. A huge size is often a negative number.",
                        device->machine.memory.may_grow ? "at most " : "", capacity >> 30),
        "there is no room for %" PRIu64 " bytes", bytes);
    if (is_first) {
        device->last_failure->finding.cause.is_hazard =
            (fits || bytes > capacity) && bytes <= BIT(WIDE_SLOT_BITS - 1);
    }
    return cudaErrorMemoryAllocation;
}

Finding *call_finding(Device *device, FindingKind kind) {
    Cause cause = {.kind = kind, .place = host_place(device, device->site)};
    Finding *finding = findings_note(&device->machine.findings, cause);
    return finding->message ? NULL : finding;
}

Finding *call_warning(Device *device, FindingKind kind) {
    Cause cause = {.kind = kind, .place = host_place(device, device->site), .is_hazard = true};
    Finding *finding = findings_note(&device->machine.findings, cause);
    return finding->message ? NULL : finding;
}

cudaError_t call_refuse(Device *device, const char *what) {
    Finding *finding = call_finding(device, FINDING_UNSUPPORTED);
    if (finding) {
        finding->message = describe(&device->machine, "warpsim cannot simulate %s", what);
    }
    device->must_stop = true;
    return cudaErrorNotSupported;
}

Order failures_note_refused(Device *device, const uint64_t *argument) {
    const char *name = host_read_name(device, argument[0], argument[1]);
    return (Order){ORDER_DONE, {call_refuse(device, name ? name : "this call")}};
}

void failures_note_assertion(Device *device, Place place) {
    Finding finding = {
        .cause = {.kind = FINDING_API_MISUSE, .place = place},
        .message = "the kernel stops here, and the program never checks for the error",
        .advice = "Check the result of the next cudaDeviceSynchronize or cudaMemcpy."};
    VECTOR_PUSH(device->unnoticed,
                {finding, device->machine.findings.all.count, .is_assertion = true});
}

// Calls that fail in the same way are often checked together, so one look excuses them all.
Order failures_note_use(Device *device, const uint64_t *argument) {
    size_t kept = 0;
    VECTOR_EACH (failure, device->unnoticed) {
        if (failure->error != argument[0]) {
            device->unnoticed.at[kept++] = *failure;
        }
    }
    device->unnoticed.count = kept;
    device->machine.call_has_failed &= kept > 0;
    return (Order){ORDER_DONE, {0}};
}

void failures_note_sticky(Device *device) {
    size_t count = device->unnoticed.count;
    if (count && device->unnoticed.at[count - 1].is_assertion &&
        !discards_result(device, host_place(device, device->site))) {
        device->unnoticed.count--;
    }
}

// It goes among the findings where it happened, so that it stands before its consequences.
static void report(Device *device, const Failure *failure, size_t inserted_before) {
    Findings *findings = &device->machine.findings;
    Finding *finding = findings_note(findings, failure->finding.cause);
    if (finding->message) {
        return;
    }
    Severity severity = finding->severity;
    *finding = failure->finding;
    finding->severity = severity;
    if (severity != SEVERITY_ERROR) {
        return;
    }
    size_t last = findings->all.count - 1;
    size_t position = LESSER(GREATER(failure->position + inserted_before, findings->settled), last);
    memmove(&findings->all.at[position + 1], &findings->all.at[position],
            (last - position) * sizeof(Finding *));
    findings->all.at[position] = finding;
}

static bool lacks_values_since(const Findings *findings, size_t position) {
    for (size_t i = GREATER(position, findings->settled); i < findings->all.count; i++) {
        if (findings->all.at[i]->cause.kind == FINDING_UNINITIALISED) {
            return true;
        }
    }
    return false;
}

void failures_report(Device *device) {
    const Failure *lost = device->lost_work;
    if (lost && !device->unnoticed.count &&
        lacks_values_since(&device->machine.findings, lost->position)) {
        report(device, lost, 0);
    }
    // After one failure that nobody saw, others of its kind mostly follow from it.
    for (size_t i = 0, reported = 0; i < device->unnoticed.count; i++) {
        const Failure *failure = &device->unnoticed.at[i];
        if (!i || failure->finding.cause.kind != failure[-1].finding.cause.kind) {
            report(device, failure, reported++);
        }
    }
    device->unnoticed.count = 0;
}

void failures_report_last(Device *device) {
    const Failure *failure = device->last_failure ? device->last_failure : device->lost_work;
    if (failure && !device->machine.findings.all.count) {
        report(device, failure, 0);
    }
}

cudaError_t call_last_error(Device *device, const uint64_t *argument) {
    bool clears = argument[0];
    cudaError_t error = device->thread->last_error;
    bool is_ignored = device->unnoticed.count && call_is_ignored(device);
    size_t kept = 0;
    VECTOR_EACH (failure, device->unnoticed) {
        if (is_ignored || failure->is_drivers || is_librarys(failure->error) ||
            (failure->is_assertion && error != device->sticky_error)) {
            device->unnoticed.at[kept++] = *failure;
        }
    }
    device->unnoticed.count = kept;
    device->machine.call_has_failed &= kept > 0;
    device->thread->last_error = clears ? cudaSuccess : error;
    return error;
}

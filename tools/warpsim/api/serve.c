// The device's main loop. The program runs as a child process and sends a message for each runtime
// call, and for each access of its own that may concern the device. The program waits while the
// handler runs, so a kernel has finished by the time its launch returns: what a GPU could have
// overlapped is recorded in the streams' clocks, not acted out.
//
// The files of this folder form layers, each of which calls only those before it:
//
//   host                               the socket, and the program's memory
//   failures, host_checks              failed calls, and mistakes in host code
//   arguments, handles, devices, context        what a call is passed
//   estimating                         the estimated timeline
//   work, graphs, capture, streams     the order of work
//   regions, host_extents, transfer, kernels, launch_checks, launch_arguments, children, pools
//   allocations, arrays, textures,
//   copies, memsets, launches, callbacks, events, pointers, queries, symbols, sealed
//   graph_launch, graph_nodes, graph_building, graph_exec, graph_queries
//   loader, reset
//   driver_contexts, driver_variants, driver_textures, modules, nvrtc, virtual_memory
//   watchdog, serve
#include "warpsim/api/serve.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "warpsim/api/context.h"
#include "warpsim/api/driver_contexts.h"
#include "warpsim/api/estimating.h"
#include "warpsim/api/failures.h"
#include "warpsim/api/host.h"
#include "warpsim/api/host_checks.h"
#include "warpsim/api/host_poison.h"
#include "warpsim/api/loader.h"
#include "warpsim/api/streams.h"
#include "warpsim/api/virtual_memory.h"

// Findings wait for the device to be idle, since later work can explain them. A host that has
// gone quiet may never get there.
enum { QUIET_MILLISECONDS = 2000, MAX_RECORDED_CALLS = 100000 };

static cudaError_t serve_library(Device *device, const uint64_t *argument) {
    return device->serve_library_call(device, argument);
}

static const struct {
    const char *name;
    CallHandler *handle;
    Interface interface;
    Prerequisite needs;
} CALLS[API_CALL_COUNT] = {
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define __WARPSIM_CALL(name, parameters, names, handler, ...) {#name, call_##handler},
#include "warpsim/include/warpsim/calls.def"
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define __WARPSIM_DRIVER(name, needs, parameters, names, handler, ...)                             \
    {#name, call_##handler, INTERFACE_DRIVER, NEEDS_##needs},
#include "warpsim/include/warpsim/driver_calls.def"
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define __WARPSIM_NVRTC(name, parameters, names, handler, ...)                                     \
    {#name, call_##handler, INTERFACE_NVRTC},
#include "warpsim/include/warpsim/nvrtc_calls.def"
    [CALL_LIBRARY] = {"a library", serve_library},
};

static Order (*const OTHER_MESSAGES[MESSAGE_KIND_COUNT])(Device *, const uint64_t *) = {
    [MESSAGE_KERNEL] = loader_register_kernel,
    [MESSAGE_VARIABLE] = loader_register_variable,
    [MESSAGE_ACCESS] = host_check_access,
    [MESSAGE_POISON] = host_poison_check,
    [MESSAGE_POISON_COPIED] = host_poison_follow_copy,
    [MESSAGE_CRASH] = host_check_crash,
    [MESSAGE_FREE] = host_check_free,
    [MESSAGE_USED] = failures_note_use,
    [MESSAGE_REFUSED] = failures_note_refused,
};

static HostThread *find_thread(Device *device, uint64_t number) {
    HostThread *thread = table_get(&device->threads, NULL, number);
    if (!thread) {
        thread = arena_take(&device->machine.words, 1, sizeof *thread);
        table_put(&device->threads, NULL, number, thread);
    }
    return thread;
}

bool serve_start(Device *device) {
    for (uint32_t i = 0; i < MAX_DEVICES; i++) {
        context_reset(device, i);
    }
    device->thread = find_thread(device, 0);
    streams_start(device);
    estimating_place_work(device);
    if (!device->machine.memory.capacity) {
        device->machine.memory.capacity = machine_limits(&device->machine).memory_bytes;
    }
    device->buffer_file = memfd_create("warpsim-buffer", MFD_ALLOW_SEALING | MFD_CLOEXEC);
    if (!memory_start(&device->machine.memory) ||
        ftruncate(device->buffer_file, SHARED_BYTES) != 0 ||
        fcntl(device->buffer_file, F_ADD_SEALS, F_SEAL_SHRINK) != 0) {
        return false;
    }
    device->buffer =
        mmap(NULL, SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, device->buffer_file, 0);
    return device->buffer != MAP_FAILED;
}

static void flush_findings(Device *device) {
    Findings *findings = &device->machine.findings;
    if (findings->settled < findings->all.count) {
        failures_report(device);
    }
    findings_flush(findings);
}

static bool receive(Device *device, Message *message) {
    Findings *findings = &device->machine.findings;
    struct pollfd link = {.fd = device->socket, .events = POLLIN};
    if (findings_are_waiting(findings) && poll(&link, 1, QUIET_MILLISECONDS) == 0) {
        flush_findings(device);
    }
    return host_receive(device, message);
}

static cudaError_t dispatch(Device *device, const Message *message) {
    CallHandler *handle = CALLS[message->kind].handle;
    bool is_bookkeeping = handle == call_last_error || handle == call_reset_device ||
                          handle == call_begin_section || handle == call_set_scale;
    if (device->interface == INTERFACE_NVRTC) {
        return handle(device, message->arguments);
    }
    if (device->callback_clock) {
        return call_fail(device, cudaErrorNotPermitted, NULL,
                         "a host function in a stream may not call CUDA");
    }
    if (device->call_count == device->call_to_fail && !is_bookkeeping) {
        return call_fail(device, cudaErrorUnknown, NULL, "--fail-call asks for that");
    }
    // A kernel's fault shows at the first wait for it, and in every call from then on.
    bool needs_context = handle != call_answer && handle != call_device_fact &&
                         handle != call_can_access_peer && handle != call_properties &&
                         handle != call_attribute && handle != call_select_device &&
                         handle != call_choose_device && handle != call_initialise_device;
    if (device->interface == INTERFACE_DRIVER) {
        needs_context &= CALLS[message->kind].needs == NEEDS_CONTEXT;
        TRY(contexts_admit_driver(device, CALLS[message->kind].needs));
    } else if (!is_bookkeeping) {
        TRY(contexts_admit_runtime(device, needs_context ? NEEDS_CONTEXT : NEEDS_INIT));
    }
    if (device->has_returned_sticky_error && needs_context && !is_bookkeeping) {
        return device->thread->last_error = device->sticky_error;
    }
    size_t objects = device->machine.memory.objects.count, handles = device->handles.count;
    cudaError_t result = handle(device, message->arguments);
    if (message->kind == CALL_cudaSetDevice && result == cudaSuccess) {
        contexts_select_primary(device, (uint32_t)message->arguments[0]);
    }
    contexts_adopt(device, objects, handles);
    return result;
}

static cudaError_t serve_call(Device *device, const Message *message) {
    const Timeline *timeline = &device->machine.timeline;
    CallRecord record = {.name = device->call, .first_operation = timeline->operations.count};
    device->call_count++;
    device->thread = find_thread(device, message->thread);
    device->current = context_current(device)
                          ? context_current(device)->device
                          : (uint32_t)(message->device % device->machine.settings.devices);
    if (device->calls_through_libraries && !device->callback_clock) {
        device->site = host_stack_site(device, device->site);
    }
    record.result = dispatch(device, message);
    estimating_place_work(device);
    if (record.result && record.result == device->sticky_error) {
        failures_note_sticky(device);
    }
    record.operation_count = timeline->operations.count - record.first_operation;
    record.milliseconds = message->kind == CALL_cudaEventElapsedTime ? device->last_elapsed : 0;
    record.threshold = message->kind == CALL_cudaMemPoolSetAttribute ? device->last_threshold : 0;
    record.section = device->section;
    if (device->records_calls && device->calls.count < MAX_RECORDED_CALLS) {
        VECTOR_PUSH(device->calls, record);
    }
    return record.result;
}

static void serve_message(Device *device, const Message *message) {
    device->call = message->kind < API_CALL_COUNT ? CALLS[message->kind].name : "the host";
    device->interface =
        message->kind < API_CALL_COUNT ? CALLS[message->kind].interface : INTERFACE_RUNTIME;
    device->call =
        message->kind == CALL_LIBRARY ? device->name_library_call(message) : device->call;
    device->site = message->site;
    device->subject = NULL;
    device->buffered_page = 0;
    device->result_is_hidden =
        message->kind == CALL_cudaLaunchKernel && message->arguments[LAUNCHED_WITH_CHEVRONS];
    Order reply = {.kind = ORDER_EXIT};
    if (message->kind < API_CALL_COUNT) {
        reply = (Order){ORDER_DONE, {serve_call(device, message)}};
    } else if (message->kind < MESSAGE_KIND_COUNT && OTHER_MESSAGES[message->kind]) {
        reply = OTHER_MESSAGES[message->kind](device, message->arguments);
    }
    reply.kind = device->must_stop ? ORDER_EXIT : reply.kind;
    send(device->socket, &reply, sizeof reply, MSG_NOSIGNAL);
    device->call = NULL;
}

static void serve_nested(Device *device, const Message *message) {
    const char *call = device->call;
    Interface interface = device->interface;
    uint64_t site = device->site;
    // Only a callback has reason to speak out of turn, and only once at a time.
    if (!device->callback_clock || device->is_nested) {
        device->is_disconnected = true;
        return;
    }
    device->is_nested = true;
    serve_message(device, message);
    device->is_nested = false;
    device->buffered_page = 0;
    device->call = call;
    device->interface = interface;
    device->site = site;
}

static Process start_program(Device *device, Command *program) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        device->is_disconnected = true;
        return (Process){.id = -1, .output = -1};
    }
    // Copies made with dup are inherited.
    int inherited[] = {dup(ends[1]), dup(device->buffer_file),
                       dup(device->machine.memory.shared_file)};
    OWNED char *link = text_format("%d %d %d", inherited[0], inherited[1], inherited[2]);
    command_set(program, LINK_VARIABLE, link);
    Process process = process_start(program);
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        close(inherited[i]);
    }
    close(ends[1]);
    device->socket = ends[0];
    return process;
}

int serve_program(Device *device, Command *program, HostLimits limits) {
    Machine *machine = &device->machine;
    device->serve_nested = serve_nested;
    Process process = start_program(device, program);
    Watchdog watchdog;
    if (!watchdog_start(&watchdog, device, process.id, limits)) {
        perror("warpsim: note: the limits on time and memory cannot be watched");
    }
    for (Message message; receive(device, &message);) {
        serve_message(device, &message);
        if (!watchdog.passed && findings_are_waiting(&machine->findings) &&
            timeline_view(&machine->timeline, &machine->timeline.host).sees_all) {
            flush_findings(device);
        }
    }
    shutdown(device->socket, SHUT_RDWR);
    ProcessResult ending = process_finish(process);
    free(ending.output);
    bool was_stopped = watchdog_finish(&watchdog, device);
    close(device->socket);
    // A harness that seals the run takes this output from the results.
    if ((was_stopped || device->must_stop) && !device->sealed_input) {
        streams_print_last_output(device);
    }
    if (machine->is_interrupted) {
        findings_flush(&machine->findings);
        fputs(machine->last_words, stderr);
        return ending.status;
    }
    // A call that the watchdog cut short fails, through no fault of the program's.
    if (!was_stopped) {
        failures_report(device);
    }
    if (ending.status || was_stopped) {
        failures_report_last(device);
    } else if (machine->settings.checks && !device->must_stop) {
        host_check_exit(device);
        virtual_memory_check_exit(device);
    }
    findings_flush(&machine->findings);
    return ending.status;
}

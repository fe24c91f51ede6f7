#include <inttypes.h>

#include "warpsim/api/failures.h"
#include "warpsim/api/streams.h"
#include "warpsim/libraries/nccl_parts.h"

Meetings *nccl_meetings(Device *device) {
    Libraries *libraries = device->libraries;
    if (!libraries->meetings) {
        libraries->meetings = arena_take(&device->machine.words, 1, sizeof(Meetings));
    }
    return libraries->meetings;
}

static unsigned *group_depth(Device *device) {
    Table *depths = &nccl_meetings(device)->group_depths;
    unsigned *depth = table_get(depths, NULL, (uintptr_t)device->thread);
    if (!depth) {
        depth = arena_take(&device->machine.words, 1, sizeof *depth);
        table_put(depths, NULL, (uintptr_t)device->thread, depth);
    }
    return depth;
}

static bool is_between_two(const Part *part) {
    return job_has(&part->job, "peer");
}

// Whether `other` is of the kind that `part` needs from its rank.
static bool answers(const Part *part, const Part *other) {
    if (!other->pattern || other->is_in_open_group ||
        is_between_two(part) != is_between_two(other)) {
        return false;
    }
    return !is_between_two(part) || (other->pattern != part->pattern &&
                                     job_number(&other->job, "peer") == part->communicator->rank);
}

// A rank's calls meet the others' in the order in which it made them.
static Part *oldest_answer(const Meetings *meetings, const Part *part, int64_t rank) {
    VECTOR_EACH (other, meetings->parts) {
        if ((*other)->communicator == part->communicator->clique->ranks[rank] &&
            answers(part, *other)) {
            return *other;
        }
    }
    return NULL;
}

// Finds the parts of an exchange. Returns the first rank that is missing, or -1.
static int gather(const Meetings *meetings, Part *part, Part **met, size_t *count) {
    const Clique *clique = part->communicator->clique;
    met[0] = part;
    if (is_between_two(part)) {
        int peer = (int)job_number(&part->job, "peer");
        *count = 2;
        return (met[1] = oldest_answer(meetings, part, peer)) ? -1 : peer;
    }
    *count = part->pattern ? (size_t)clique->size : 1;
    for (int rank = 0; rank < clique->size; rank++) {
        if (!clique->ranks[rank] ||
            (part->pattern && !(met[rank] = oldest_answer(meetings, part, rank)))) {
            return rank;
        }
    }
    return -1;
}

static Place place_of(Device *device, const Part *part) {
    return describe_call_site(&device->machine, part->work.site);
}

// On a GPU these mistakes hang the program, so it goes no further.
static void stop_at(Device *device, const Part *part, const char *message, const char *advice) {
    Cause cause = {.kind = FINDING_API_MISUSE, .place = place_of(device, part)};
    Finding *finding = findings_note(&device->machine.findings, cause);
    if (!finding->message) {
        finding->message = message;
        finding->advice = advice;
    }
    device->must_stop = true;
}

static uint64_t bytes_of(const Part *part) {
    return job_word(&part->job, "count") *
           (uint64_t)element_bytes(nccl_element(job_word(&part->job, "datatype")));
}

// What two parts differ in, or NULL.
static const char *difference(Machine *machine, const Part *part, const Part *other) {
    if (is_between_two(part)) {
        return bytes_of(part) == bytes_of(other)
                   ? NULL
                   : describe(machine, "one has %" PRIu64 " bytes and the other %" PRIu64,
                              bytes_of(part), bytes_of(other));
    }
    if (part->pattern != other->pattern) {
        return "they are different collectives";
    }
    static const char *const SHARED[] = {"count", "datatype", "op", "root"};
    for (size_t i = 0; i < COUNT_OF(SHARED); i++) {
        uint64_t own = job_word(&part->job, SHARED[i]), theirs = job_word(&other->job, SHARED[i]);
        if (own != theirs) {
            return describe(machine, "%s is %" PRIu64 " here and %" PRIu64 " there", SHARED[i], own,
                            theirs);
        }
    }
    return NULL;
}

static bool check_agreement(Device *device, Part *const *met, size_t count) {
    Machine *machine = &device->machine;
    for (size_t i = 1; i < count; i++) {
        const char *reason = difference(machine, met[i], met[0]);
        if (reason) {
            const char *where =
                describe_place(machine, place_of(device, met[0]), place_of(device, met[i]));
            stop_at(device, met[i],
                    describe(machine, "this %s of rank %d meets rank %d's %s on %s, but %s",
                             met[i]->work.call, met[i]->communicator->rank,
                             met[0]->communicator->rank, met[0]->work.call, where, reason),
                    "The ranks must make matching calls in the same order. Otherwise a GPU hangs, "
                    "or gives wrong data.");
            return false;
        }
    }
    return true;
}

static void dismiss(Meetings *meetings, Part *const *met, size_t count) {
    size_t kept = 0;
    VECTOR_EACH (part, meetings->parts) {
        bool has_met = false;
        for (size_t i = 0; i < count; i++) {
            has_met |= *part == met[i];
        }
        if (has_met) {
            free(*part);
        } else {
            meetings->parts.at[kept++] = *part;
        }
    }
    meetings->parts.count = kept;
}

// No part before one that meets can be among its fellows, or it would have met first.
static void run_what_has_met(Device *device) {
    Meetings *meetings = nccl_meetings(device);
    for (size_t at = 0; at < meetings->parts.count && !device->must_stop;) {
        Part *part = meetings->parts.at[at], *met[MAX_DEVICES];
        size_t count;
        if (part->is_in_open_group || gather(meetings, part, met, &count) >= 0) {
            at++;
            continue;
        }
        if (part->pattern && check_agreement(device, met, count)) {
            nccl_run_exchange(device, met, count);
        }
        dismiss(meetings, met, count);
    }
}

static void report_deadlock(Device *device, Part *part) {
    Part *met[MAX_DEVICES];
    size_t count;
    int missing = gather(nccl_meetings(device), part, met, &count);
    stop_at(device, part,
            describe(&device->machine,
                     "this %s of rank %d waits for rank %d, and no other thread is there to make "
                     "that call",
                     part->work.call, part->communicator->rank, missing),
            "One thread must make the calls of all its ranks in one group, with ncclGroupStart() "
            "before the loop and ncclGroupEnd() after it. Ranks in other processes are not "
            "simulated.");
}

cudaError_t nccl_resume(Device *device, bool is_alone) {
    VECTOR_EACH (part, nccl_meetings(device)->parts) {
        if ((*part)->thread == device->thread) {
            if (is_alone) {
                report_deadlock(device, *part);
            }
            return (cudaError_t)LIBRARY_MUST_WAIT;
        }
    }
    return cudaSuccess;
}

void nccl_check_none_is_left(Device *device, const Communicator *communicator) {
    VECTOR_EACH (part, nccl_meetings(device)->parts) {
        if ((*part)->communicator == communicator && (*part)->is_in_open_group) {
            stop_at(device, *part,
                    describe(&device->machine,
                             "this %s was never queued: its group is still open when its "
                             "communicator is destroyed",
                             (*part)->work.call),
                    "Call ncclGroupEnd() after the last rank's call.");
            return;
        }
    }
}

// Starts the calling thread's parts.
static void release(Job *job) {
    Device *device = job->device;
    VECTOR_EACH (part, nccl_meetings(device)->parts) {
        if ((*part)->thread == device->thread) {
            (*part)->is_in_open_group = false;
            if ((*part)->stream && !job->error) {
                job->error = stream_prepare(device, (*part)->stream);
            }
        }
    }
    run_what_has_met(device);
    if (!job->error) {
        failures_note_success(device);
        job->error = nccl_resume(device, false);
    }
}

void nccl_offer(Job *job, Part part) {
    Device *device = job->device;
    part.job = *job;
    part.work = work_begin(device, NULL);
    part.work.device = part.communicator->handle.device;
    part.thread = device->thread;
    part.is_in_open_group = true;
    Part *kept = NEW(Part);
    *kept = part;
    VECTOR_PUSH(nccl_meetings(device)->parts, kept);
    if (!*group_depth(device)) {
        release(job);
    }
}

void nccl_start_group(Job *job) {
    ++*group_depth(job->device);
}

void nccl_end_group(Job *job) {
    unsigned *depth = group_depth(job->device);
    if (!*depth) {
        job_fail(job, ncclInvalidUsage, NULL, "this thread has not started a group");
    } else if (!--*depth) {
        release(job);
    }
}

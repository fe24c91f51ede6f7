#include <inttypes.h>

#include "warpsim/api/streams.h"
#include "warpsim/libraries/nccl_parts.h"

// No small number is an id by accident.
enum { FIRST_ID = 0x4e000000 };

static const Pattern PATTERNS[] = {
    {"ncclAllReduce", EVERY_RANK, EVERY_RANK},
    {"ncclReduce", EVERY_RANK, THE_ROOT},
    {"ncclReduceScatter", EVERY_RANK, EVERY_RANK, .splits_sent = true},
    {"ncclAllGather", EVERY_RANK, EVERY_RANK, .splits_received = true},
    {"ncclAlltoAll", EVERY_RANK, EVERY_RANK, .splits_sent = true, .splits_received = true},
    {"ncclGather", EVERY_RANK, THE_ROOT, .splits_received = true},
    {"ncclScatter", THE_ROOT, EVERY_RANK, .splits_sent = true},
    {"ncclSend", EVERY_RANK, NO_RANK},
    {"ncclRecv", NO_RANK, EVERY_RANK},
    {"ncclBroadcast", THE_ROOT, EVERY_RANK}, // The last also serves ncclBcast.
};

static Clique *add_clique(Device *device) {
    Clique *clique = arena_take(&device->machine.words, 1, sizeof *clique);
    VECTOR_PUSH(nccl_meetings(device)->cliques, clique);
    return clique;
}

void nccl_make_id(Job *job) {
    int id[NCCL_UNIQUE_ID_BYTES / sizeof(int)] = {FIRST_ID +
                                                  (int)nccl_meetings(job->device)->cliques.count};
    add_clique(job->device);
    job_answer(job, "uniqueId", id, sizeof id);
}

static bool check_size(Job *job, int64_t size) {
    uint32_t devices = job->device->machine.settings.devices;
    if (size < 1) {
        job_reject(job, NULL, "it asks for %" PRId64 " ranks", size);
    } else if (size > devices) {
        job_reject(job, "Each rank needs a device of its own, and --devices sets their number.",
                   "it asks for %" PRId64 " ranks, and the devices number %u", size, devices);
    }
    return !job->error;
}

static bool check_rank(Job *job, const char *name, int64_t size) {
    int64_t rank = job_number(job, name);
    if (rank < 0 || rank >= size) {
        job_reject(job, NULL, "%s is %" PRId64 ", and must be from 0 to %" PRId64, name, rank,
                   size - 1);
    }
    return !job->error;
}

// NULL after failing the call.
static Communicator *add_rank(Job *job, Clique *clique, int rank, uint32_t device) {
    if (device >= job->device->machine.settings.devices) {
        job_reject(job, "--devices sets their number.", "there is no device %d", (int)device);
    } else if (clique->ranks[rank]) {
        job_fail(job, ncclInvalidUsage, "Each set of communicators needs an id of its own.",
                 "rank %d has joined with this id already", rank);
    }
    for (int other = 0; other < clique->size; other++) {
        if (clique->ranks[other] && clique->ranks[other]->handle.device == device) {
            job_fail(job, ncclInvalidUsage, "Each rank needs a device of its own.",
                     "ranks %d and %d are both on device %u", other, rank, device);
        }
    }
    Communicator *communicator =
        job->error ? NULL : library_handle_create(job, sizeof(Communicator));
    if (job->error) {
        return NULL;
    }
    communicator->handle.device = device;
    communicator->clique = clique;
    communicator->rank = rank;
    return clique->ranks[rank] = communicator;
}

void nccl_join_all(Job *job) {
    if (!check_size(job, job_number(job, "nranks"))) {
        return;
    }
    Clique *clique = add_clique(job->device);
    clique->size = (int)job_number(job, "nranks");
    uint32_t devices[MAX_DEVICES];
    bool is_listed = job_word(job, "devlist");
    if (is_listed) {
        job_fetch(job, "devlist", devices, (uint64_t)clique->size * sizeof *devices);
    }
    for (int rank = 0; rank < clique->size && !job->error; rank++) {
        add_rank(job, clique, rank, is_listed ? devices[rank] : (uint32_t)rank);
        job->words[0] += sizeof(ncclComm_t); // The next one goes to the next element of `comm`.
    }
}

void nccl_join(Job *job) {
    Meetings *meetings = nccl_meetings(job->device);
    uint64_t id = job_word(job, "commId") - FIRST_ID;
    int64_t size = job_number(job, "nranks");
    if (id >= meetings->cliques.count) {
        job_reject(job, "Ranks in other processes are not simulated.",
                   "commId does not come from this program's ncclGetUniqueId");
        return;
    }
    Clique *clique = meetings->cliques.at[id];
    if (clique->size && clique->size != size) {
        job_reject(job, NULL, "nranks is %" PRId64 ", and another rank gave %d", size,
                   clique->size);
    }
    if (!check_size(job, size) || !check_rank(job, "rank", size)) {
        return;
    }
    clique->size = (int)size;
    Communicator *communicator =
        add_rank(job, clique, (int)job_number(job, "rank"), job->device->current);
    if (communicator) {
        nccl_offer(job, (Part){.communicator = communicator});
    }
}

void nccl_finish(Job *job) {
    const Communicator *communicator = job_word(job, "comm") ? library_handle_find(job) : NULL;
    if (communicator) {
        job->error = host_wait_for(job->device, &communicator->clock);
    }
}

void nccl_destroy(Job *job) {
    if (job_word(job, "comm")) {
        nccl_check_none_is_left(job->device, library_handle_find(job));
        nccl_finish(job);
        library_handle_destroy(job);
    }
}

// Registering a buffer only makes it faster, so any handle will do.
void nccl_get(Job *job) {
    const Communicator *communicator = library_handle_find(job);
    if (!communicator) {
        return;
    }
    const struct {
        const char *name;
        uint64_t value, bytes;
    } facts[] = {{"count", (uint64_t)communicator->clique->size, sizeof(int)},
                 {"device", communicator->handle.device, sizeof(int)},
                 {"rank", (uint64_t)communicator->rank, sizeof(int)},
                 {"asyncError", ncclSuccess, sizeof(ncclResult_t)},
                 {"handle", job_word(job, "buff"), sizeof(void *)}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (job_has(job, facts[i].name)) {
            job_answer(job, facts[i].name, &facts[i].value, facts[i].bytes);
        }
    }
}

// A default stream is that of the communicator's device, whichever is current.
static Stream *find_stream(Job *job, uint32_t own) {
    Device *device = job->device;
    uint32_t current = device->current;
    device->current = own;
    Stream *stream = stream_find(device, job_word(job, "stream"));
    device->current = current;
    if (!stream) {
        job->error = cudaErrorInvalidResourceHandle;
    } else if (stream->capture) {
        job_refuse(job, "NCCL in a captured stream");
    } else if (stream->device != own) {
        job_fail(job, ncclUnhandledCudaError,
                 "Pass the communicator and the stream of one device. A stream belongs to the "
                 "device that was current when it was made.",
                 "the stream is on device %u, and the communicator on device %u", stream->device,
                 own);
    }
    return stream;
}

static void describe_buffer(Job *job, const Part *part, int side) {
    const Pattern *pattern = part->pattern;
    Ranks users = side == SENT ? pattern->senders : pattern->receivers;
    bool is_split = side == SENT ? pattern->splits_sent : pattern->splits_received;
    const char *name = job_has(job, "buff") ? "buff" : side == SENT ? "sendbuff" : "recvbuff";
    // A count beyond all memory stays so, and cannot overflow.
    int64_t count = (int64_t)LESSER(job_word(job, "count"), BIT(48));
    job->array_count = (size_t)side;
    if (users == EVERY_RANK ||
        (users == THE_ROOT && job_number(job, "root") == part->communicator->rank)) {
        JobArray *array = job_add_array(job, name, nccl_element(job_word(job, "datatype")),
                                        side == SENT ? READS : WRITES);
        array->extents[0] = count * (is_split ? part->communicator->clique->size : 1);
    }
}

void nccl_exchange(Job *job) {
    Part part = {.pattern = PATTERNS, .communicator = library_handle_find(job)};
    if (!part.communicator) {
        return;
    }
    while (part.pattern < PATTERNS + COUNT_OF(PATTERNS) - 1 &&
           !text_equal(part.pattern->call, job->device->call)) {
        part.pattern++;
    }
    uint64_t type = job_word(job, "datatype"), op = job_word(job, "op");
    if (!nccl_element(type)) {
        job_reject(job, NULL, "there is no datatype %d", (int)type);
    } else if (op >= ncclNumOps) {
        job_reject(job, NULL, "there is no op %d", (int)op);
    } else if (job_has(job, "op") && type >= ncclFloat8e4m3) {
        job_refuse(job, "NCCL's reductions of FP8");
    }
    if (!check_rank(job, job_has(job, "peer") ? "peer" : "root", part.communicator->clique->size)) {
        return;
    }
    part.stream = find_stream(job, part.communicator->handle.device);
    if (!job->error) {
        job->layout_advice = "Check the type and the count. NCCL counts elements, not bytes. Where "
                             "a buffer has a piece for each "
                             "rank, the count is that of one piece.";
        describe_buffer(job, &part, SENT);
        describe_buffer(job, &part, RECEIVED);
        nccl_offer(job, part);
    }
}

// NCCL within one process.
//
// An exchange needs a call from each of its ranks, and each call is a Part. Work runs the moment
// that it is queued, so a thread may not go on until its parts have met the others: its call, or
// the end of its group, returns LIBRARY_MUST_WAIT, and the program's side asks again. NCCL's calls
// are allowed to block in just that way.
//
//   nccl_exchange   moves the data of parts that have met
//   nccl_meeting    groups, and which parts belong together
//   nccl_calls      the handlers
#pragma once

#include "warpsim/libraries/handles.h"
#include "warpsim/libraries/run.h"

// The communicators that were made together.
typedef struct {
    int size; // 0 until the first has joined.
    struct Communicator *ranks[MAX_DEVICES];
} Clique;

typedef struct Communicator {
    LibraryHandle handle;
    Clique *clique;
    int rank;
    Clock clock; // Its last exchange. The next comes after that, in whichever stream.
} Communicator;

typedef enum { NO_RANK, THE_ROOT, EVERY_RANK } Ranks;

// A buffer that has a piece for each rank is "split".
typedef struct {
    const char *call;
    Ranks senders, receivers;
    bool splits_sent, splits_received;
} Pattern;

enum { SENT, RECEIVED };

typedef struct {
    Job job; // Its arrays are SENT and RECEIVED. One that this rank does not use has no name.
    Work work;
    const Pattern *pattern; // NULL if it only waits for its clique to be complete.
    Communicator *communicator;
    Stream *stream;
    const HostThread *thread;
    bool is_in_open_group;
} Part;

typedef struct Meetings {
    VECTOR(Clique *) cliques; // By their ids.
    VECTOR(Part *) parts;     // Those that have not met, oldest first.
    Table group_depths;       // By thread.
} Meetings;

// NULL if there is no such type.
const Element *nccl_element(uint64_t type);

// Runs parts that agree. Those of a collective are in the order of their ranks.
void nccl_run_exchange(Device *device, Part *const *parts, size_t count);

Meetings *nccl_meetings(Device *device);

// Takes a copy of the part, and gives the job its result.
void nccl_offer(Job *job, Part part);

// Reports a call of this communicator's that waits for the end of its group.
void nccl_check_none_is_left(Device *device, const Communicator *communicator);

// For a thread that was told to wait. If it `is_alone`, no other can come.
cudaError_t nccl_resume(Device *device, bool is_alone);

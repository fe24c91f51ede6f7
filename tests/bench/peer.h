// What checks/NAME_peer.cu is written with: the library routines that a described problem's steps
// are timed against. Without that file, the peer is the copy ceiling.
//
//     static void cub_sum(float *out, const float *in, int n, void *) {
//         peer_with_workspace([&](void *memory, size_t &bytes) {
//             return cub::DeviceReduce::Sum(memory, bytes, in, out, n);
//         });
//     }
//     PEER(sum, cub_sum, "cub::DeviceReduce");
//
// A peer has the steps' signature, and must give the reference's output as they must. It runs
// before it is timed, so what it makes with peer_state costs it nothing.
#pragma once

#include <memory>

#include "bench.h"

struct Peer {
    void *function;
    std::string name;

    // These are optional.
    std::string cases;              // With spaces between. By default it takes part in all.
    std::function<bool()> is_right; // For one that does not compute the output, such as a copy.
    std::function<float()> time;    // For one in another process; see OutsidePeer.
    bool does_less = false;         // It is shown for comparison, and is never the one to beat.
};

// Ratios are to the faster of the peers that take part, and a second is reported beside it. One
// that does less goes last. After the name come any other members of Peer.
#define PEER(problem, function, ...)                                                               \
    static const bool peer_##function =                                                            \
        peer_add({(void *)static_cast<decltype(&problem)>(function), __VA_ARGS__})

// A plain kernel or a library, which gives the expected output of the cases WITH_STAND_IN.
#define STAND_IN(problem, function)                                                                \
    static const bool stand_in_##function =                                                        \
        peer_set_stand_in((void *)static_cast<decltype(&problem)>(function))

// For steps whose calls each set something up that the peer has ready, such as a graph. The
// function takes the step and then its arguments, and returns the milliseconds that count as one
// call's.
#define STEP_TIMER(function) static const bool timer_##function = peer_add_timer<function>(function)

// The step that is being timed, and the timer's answer.
inline struct TimedCall {
    void *step;
    float milliseconds;
} peer_timed_call;

bool peer_set_timer(void *function);

// Gives the timer the steps' signature, so that it can be called as they are.
template <auto timer, class Step, class... Arguments>
bool peer_add_timer(float (*)(Step, Arguments...)) {
    Step call = [](Arguments... arguments) {
        peer_timed_call.milliseconds = timer((Step)peer_timed_call.step, arguments...);
    };
    return peer_set_timer((void *)call);
}

// Thrown by a peer or a stand-in that cannot run here. The peer, or the case, is then left out.
struct PeerUnavailable {
    std::string reason;
};

bool peer_add(const Peer &peer);
bool peer_set_stand_in(void *function);

// Keeps an object until the case is over.
void peer_keep(std::shared_ptr<void> object);

// The case's one State, such as a library's handle and descriptors, made at its first use.
template <class State, class... Arguments> State &peer_state(const Arguments &...arguments) {
    static std::weak_ptr<State> current;
    std::shared_ptr<State> state = current.lock();
    if (!state) {
        current = state = std::make_shared<State>(arguments...);
        peer_keep(state);
    }
    return *state;
}

// For CUB's routines, which say how much memory they need when they are given none.
template <class Routine> void peer_with_workspace(Routine routine) {
    struct Workspace {
        DeviceArray<char> memory;
        static size_t bytes_for(Routine routine) {
            size_t bytes = 0;
            CUDA_CHECK(routine(nullptr, bytes));
            return bytes;
        }
        explicit Workspace(Routine routine) : memory(bytes_for(routine)) {}
    };
    DeviceArray<char> &memory = peer_state<Workspace>(routine).memory;
    size_t bytes = memory.bytes();
    CUDA_CHECK(routine(memory.data, bytes));
}

// Ends the benchmark unless a library's call returned 0, which is success in all of NVIDIA's.
#define PEER_CHECK(call) peer_require((int)(call), #call)
void peer_require(int status, const char *call);

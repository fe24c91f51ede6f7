// The benchmark of a described problem: its BENCHMARK cases, its C reference and its peers.
#include <deque>
#include <string.h>

#include "peer.h"

extern "C" {
#include "tests/harness/cases/instance.h"
}

namespace {

// Peers are added before main, so this is made at its first use.
struct Registry {
    std::vector<Peer> peers;
    void *stand_in = nullptr, *timer = nullptr;
    std::vector<std::shared_ptr<void>> kept;
};

Registry &registry() {
    static Registry the_registry;
    return the_registry;
}

// One of a case's buffers, in the kind of memory that the step is given.
class PlacedBuffer {
  public:
    explicit PlacedBuffer(Buffer &buffer) : buffer(buffer) {
        size_t room = buffer.plan.misalignment + buffer.plan.bytes + 1;
        if (buffer.plan.place == IN_HOST_MEMORY) {
            memory = alloc_zeroed(room, 1);
        } else {
            CUDA_CHECK(buffer.plan.place == IN_PINNED_MEMORY ? cudaMallocHost(&memory, room)
                                                             : cudaMalloc(&memory, room));
        }
        restore();
    }
    PlacedBuffer(const PlacedBuffer &) = delete;
    ~PlacedBuffer() {
        if (buffer.plan.place == IN_HOST_MEMORY) {
            free(memory);
        } else {
            buffer.plan.place == IN_PINNED_MEMORY ? cudaFreeHost(memory) : cudaFree(memory);
        }
    }

    char *start() const {
        return static_cast<char *>(memory) + buffer.plan.misalignment;
    }
    bool is_output() const {
        return buffer.plan.role == ROLE_OUTPUT;
    }
    void restore() const {
        if (buffer.starting) {
            CUDA_CHECK(cudaMemcpy(start(), buffer.starting, buffer.plan.bytes, cudaMemcpyDefault));
        } else if (buffer.plan.place == IN_DEVICE_MEMORY) {
            CUDA_CHECK(cudaMemset(start(), POISON_BYTE, buffer.plan.bytes));
        } else {
            memset(start(), POISON_BYTE, buffer.plan.bytes);
        }
    }
    void fetch(void *to) const {
        CUDA_CHECK(cudaMemcpy(to, start(), buffer.plan.bytes, cudaMemcpyDefault));
    }
    bool is_right() {
        got.resize(buffer.plan.bytes);
        fetch(got.data());
        if (!buffer_count_wrong(&buffer, got.data())) {
            return true;
        }
        Text text = {};
        buffer_explain(&buffer, got.data(), &text);
        fputs(text.at, stdout);
        free(text.at);
        return false;
    }

    Buffer &buffer;

  private:
    void *memory = nullptr;
    std::vector<uint8_t> got;
};

// A case with its buffers in place.
class PlacedCase {
  public:
    explicit PlacedCase(Instance *instance) : instance(instance) {
        std::vector<void *> starts;
        for (size_t i = 0; i < instance->buffers.count; i++) {
            starts.push_back(buffers.emplace_back(instance->buffers.at[i]).start());
        }
        bound = instance_bind(instance, starts.data());
    }
    PlacedCase(const PlacedCase &) = delete;
    ~PlacedCase() {
        registry().kept.clear();
        free(bound);
    }

    void call(void *function) const {
        instance->problem->call(function, bound);
    }
    void restore_outputs() const {
        for (const PlacedBuffer &placed : buffers) {
            if (placed.buffer.plan.role != ROLE_INPUT) {
                placed.restore();
            }
        }
        CUDA_CHECK(cudaDeviceSynchronize());
    }
    bool is_right() {
        bool all_right = true;
        for (PlacedBuffer &placed : buffers) {
            all_right = all_right && (!placed.is_output() || placed.is_right());
        }
        return all_right;
    }

    // False after a message.
    bool try_out(void *function, const std::string &what) const {
        try {
            call(function);
        } catch (const PeerUnavailable &unavailable) {
            printf("\n%s is not timed: %s\n", what.c_str(), unavailable.reason.c_str());
            return false;
        }
        CUDA_CHECK(cudaDeviceSynchronize());
        return true;
    }

    bool expect_what_stand_in_gives() const {
        peer_require(!registry().stand_in, "A case WITH_STAND_IN, which has no STAND_IN,");
        if (!try_out(registry().stand_in, instance->label)) {
            return false;
        }
        for (const PlacedBuffer &placed : buffers) {
            if (placed.is_output()) {
                placed.fetch(placed.buffer.expected);
            }
        }
        return true;
    }

  private:
    Instance *instance;
    std::deque<PlacedBuffer> buffers;
    Case *bound;
};

bool takes_part(const Peer &peer, const std::string &name) {
    return peer.cases.empty() ||
           (" " + peer.cases + " ").find(" " + name + " ") != std::string::npos;
}

void bench_instance(Instance *instance) {
    const Problem *problem = instance->problem;
    const CaseInfo *info = case_info(instance->values);
    BenchCase bench = {problem->ladder ? problem->ladder : problem->function, problem->function,
                       info->group};
    instance_fill(instance);
    PlacedCase placed(instance);
    if (!info->uses_stand_in) {
        bench.reference_ms = bench_time_on_host([&] { instance_run_reference(instance); });
    } else if (!placed.expect_what_stand_in_gives()) {
        return;
    }
    instance_tolerate(instance);

    Work work = instance_work(instance);
    bench.size = work.size;
    free(work.size);
    bench.bytes = work.bytes;
    bench.work = work.amount;
    bench.unit = work.unit;
    const Peer *last_to_run = nullptr;
    bench.run_step = [&](void *step) {
        last_to_run = nullptr;
        placed.call(step);
    };
    if (registry().timer) {
        bench.time_step = [&](void *step) {
            peer_timed_call.step = step;
            placed.call(registry().timer);
            return peer_timed_call.milliseconds;
        };
    }
    bench.poison = [&] { placed.restore_outputs(); };
    bench.is_right = [&] {
        return last_to_run && last_to_run->is_right ? last_to_run->is_right() : placed.is_right();
    };
    // Timing a learner's step against the solution needs no library.
    bool has_peers = !getenv("BENCH_WITHOUT_PEERS");
    bench.peers_compete = true;
    for (const Peer &peer : registry().peers) {
        if (has_peers && takes_part(peer, info->group) &&
            placed.try_out(peer.function, peer.name)) {
            auto run = [&, each = &peer] { placed.call((last_to_run = each)->function); };
            bench.outside_peers.push_back({peer.name, run, peer.time});
            bench.peers_compete &= !peer.does_less;
        }
    }
    bench_run(bench);
}

} // namespace

bool peer_add(const Peer &peer) {
    registry().peers.push_back(peer);
    return true;
}

bool peer_set_stand_in(void *function) {
    registry().stand_in = function;
    return true;
}

bool peer_set_timer(void *function) {
    registry().timer = function;
    return true;
}

void peer_keep(std::shared_ptr<void> object) {
    registry().kept.push_back(std::move(object));
}

void peer_require(int status, const char *call) {
    if (status) {
        fprintf(stderr, "%s failed, with status %d\n", call, status);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    const Problem *problem = problem_described();
    for (size_t row = 0; row < problem->case_count; row++) {
        const CaseInfo *info = problem_row(problem, row);
        if (info->use == CASE_BENCHMARK && bench_wants(problem->function, info->group)) {
            Instance *instance = instance_choose(problem, row, bench_seed());
            bench_instance(instance);
            instance_free(instance);
        }
    }
    return bench_finish();
}

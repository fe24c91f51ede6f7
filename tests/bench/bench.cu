#include "bench.h"

#include <algorithm>
#include <chrono>
#include <dlfcn.h>
#include <sstream>

extern "C" {
#include "common/bench_table.h"
}

namespace {

// The median of many short runs, or of a few long ones.
constexpr int MOST_RUNS = 31, FEWEST_RUNS = 3;
constexpr double MILLISECONDS_PER_ENTRANT = 400;
constexpr int FILL_BLOCKS = 2048, FILL_THREADS = 256;

struct Step {
    std::string name, function, cases;
    void *entry;
};

struct Entrant {
    std::string name;
    std::function<void()> run;
    std::function<float()> time_outside; // For an OutsidePeer, or a case with time_step.
    std::vector<float> times;
    double total = 0;
};

struct {
    std::vector<Step> steps;
    FILE *csv;
    uint64_t seed;
    cudaDeviceProp card;
    std::string toolkit;
    bool any_wrong;
} state;

__device__ uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

template <class Visit> __global__ void visit_each(size_t count, Visit visit) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
        visit(i);
    }
}

template <class Visit> void for_each(size_t count, Visit visit) {
    visit_each<<<FILL_BLOCKS, FILL_THREADS>>>(count, visit);
    CUDA_CHECK(cudaGetLastError());
}

uint64_t next_seed() {
    return state.seed += UINT64_C(1) << 40;
}

bool takes_part(const Step &step, const char *function, const char *name) {
    std::istringstream cases(step.cases);
    for (std::string listed; cases >> listed;) {
        if (listed == name && step.function == function) {
            return true;
        }
    }
    return false;
}

bool gives_right_output(const BenchCase &bench, const Entrant &entrant) {
    bench.poison();
    entrant.run();
    CUDA_CHECK(cudaDeviceSynchronize());
    bool is_right = bench.is_right();
    if (!is_right) {
        printf("%s gives a WRONG ANSWER for %s at %s, and is not timed.\n", entrant.name.c_str(),
               bench.problem, bench.size.c_str());
        state.any_wrong = true;
    }
    return is_right;
}

// The entrants take turns, so that a drifting clock treats all alike, and each finds the L2 cache
// full of something else.
void race(std::vector<Entrant> &entrants) {
    DeviceArray<char> cache_filler(4 * (size_t)state.card.l2CacheSize);
    cudaEvent_t start, stop;
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));
    for (int round = 0; round < MOST_RUNS; round++) {
        for (Entrant &entrant : entrants) {
            if (round >= FEWEST_RUNS && entrant.total > MILLISECONDS_PER_ENTRANT) {
                continue;
            }
            float milliseconds;
            if (entrant.time_outside) {
                milliseconds = entrant.time_outside();
            } else {
                cache_filler.poison();
                CUDA_CHECK(cudaEventRecord(start));
                entrant.run();
                CUDA_CHECK(cudaEventRecord(stop));
                CUDA_CHECK(cudaEventSynchronize(stop));
                CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
            }
            entrant.times.push_back(milliseconds);
            entrant.total += milliseconds;
        }
    }
    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
}

double median(Entrant entrant) {
    std::sort(entrant.times.begin(), entrant.times.end());
    return entrant.times[entrant.times.size() / 2];
}

BenchEntry entry_of(const Entrant &entrant) {
    return {entrant.name.c_str(), median(entrant)};
}

// The peers end with the copy ceiling.
void report(const BenchCase &bench, const std::vector<Entrant> &steps,
            const std::vector<Entrant> &peers) {
    BenchTable table = {bench.problem,
                        bench.name,
                        bench.size.c_str(),
                        bench.bytes,
                        bench.work > 0 ? bench.work : bench.bytes * 1e-9,
                        bench.unit,
                        state.card.name,
                        state.toolkit.c_str(),
                        entry_of(peers.front()),
                        peers.size() > 2 ? entry_of(peers[1]) : BenchEntry{},
                        median(peers.back()),
                        bench.reference_ms};
    printf("\n%s, %s, on %s with CUDA %s [gpu]. Each output matches the reference.\n",
           table.problem, table.size, table.gpu, table.toolkit);
    bench_table_print_head(&table, "ms");
    for (const Entrant &step : steps) {
        bench_table_add_step(&table, entry_of(step), state.csv);
    }
    bench_table_print_peers(&table);
    fflush(nullptr);
}

[[noreturn]] void give_up(const char *what, const char *why) {
    fprintf(stderr, "bench: %s: %s\n", what, why);
    exit(2);
}

} // namespace

void bench_start(int argc, char **argv) {
    if (argc < 3 || (argc - 3) % 4 != 0) {
        give_up("usage", "CSV SEED [NAME FUNCTION CASES LIBRARY]...; make bench passes these");
    }
    state.csv = fopen(argv[1], "a");
    if (!state.csv) {
        give_up(argv[1], "cannot be written");
    }
    if (ftell(state.csv) == 0) {
        bench_table_begin_csv(state.csv);
    }
    state.seed = strtoull(argv[2], nullptr, 10) << 48;
    for (int i = 3; i < argc; i += 4) {
        void *library = dlopen(argv[i + 3], RTLD_NOW | RTLD_LOCAL);
        void *entry = library ? dlsym(library, argv[i + 1]) : nullptr;
        if (!entry) {
            give_up(argv[i], dlerror());
        }
        state.steps.push_back({argv[i], argv[i + 1], argv[i + 2], entry});
    }
    CUDA_CHECK(cudaGetDeviceProperties(&state.card, 0));
    state.toolkit =
        std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}

uint64_t bench_seed() {
    return state.seed;
}

bool bench_wants(const char *function, const char *name) {
    return std::any_of(state.steps.begin(), state.steps.end(),
                       [&](const Step &step) { return takes_part(step, function, name); });
}

void bench_run(const BenchCase &bench) {
    std::vector<Entrant> entrants;
    for (const Step &step : state.steps) {
        Entrant entrant{step.name, [&] { bench.run_step(step.entry); }};
        if (bench.time_step) {
            entrant.time_outside = [&] { return bench.time_step(step.entry); };
        }
        if (takes_part(step, bench.function, bench.name) && gives_right_output(bench, entrant)) {
            entrants.push_back(entrant);
        }
    }
    size_t step_count = entrants.size();
    if (bench.peer) {
        entrants.push_back({bench.peer, bench.run_peer});
        if (!gives_right_output(bench, entrants.back())) {
            return;
        }
    }
    for (const OutsidePeer &peer : bench.outside_peers) {
        entrants.push_back({peer.name, peer.run, peer.time});
        if (!gives_right_output(bench, entrants.back())) {
            return;
        }
    }
    // A copy of half the bytes reads and writes them all.
    DeviceArray<char> from((size_t)(bench.bytes / 2)), to(from.count);
    bench_fill_bits(from.data, from.count);
    entrants.push_back(
        {BENCH_COPY_CEILING, [&] {
             CUDA_CHECK(cudaMemcpyAsync(to.data, from.data, from.count, cudaMemcpyDeviceToDevice));
         }});
    entrants.back().run();
    race(entrants);
    auto first_peer = entrants.begin() + (long)step_count;
    if (bench.peers_compete) {
        std::sort(first_peer, entrants.end() - 1,
                  [](const Entrant &a, const Entrant &b) { return median(a) < median(b); });
    }
    report(bench, {entrants.begin(), first_peer}, {first_peer, entrants.end()});
}

int bench_finish() {
    return fclose(state.csv) != 0 || state.any_wrong;
}

double bench_time_on_host(const std::function<void()> &work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

void bench_fill_floats(float *device, size_t count, float low, float high) {
    uint64_t seed = next_seed();
    for_each(count, [=] __device__(size_t i) {
        device[i] = low + (high - low) * (float)(mix(seed + i) >> 40) / (1 << 24);
    });
}

void bench_fill_bits(void *device, size_t bytes) {
    uint64_t seed = next_seed();
    for_each(bytes, [=] __device__(size_t i) {
        static_cast<uint8_t *>(device)[i] = (uint8_t)mix(seed + i);
    });
}

bool bench_equal(const void *got, const void *expected, size_t bytes) {
    DeviceArray<int> wrong(std::vector<int>{0});
    int *flag = wrong.data;
    for_each(bytes, [=] __device__(size_t i) {
        if (static_cast<const uint8_t *>(got)[i] != static_cast<const uint8_t *>(expected)[i]) {
            *flag = 1;
        }
    });
    return !wrong.to_host()[0];
}

bool bench_close(const float *got, const float *expected, size_t count, float absolute,
                 float relative) {
    DeviceArray<int> wrong(std::vector<int>{0});
    int *flag = wrong.data;
    for_each(count, [=] __device__(size_t i) {
        if (!(fabsf(got[i] - expected[i]) <= absolute + relative * fabsf(expected[i]))) {
            *flag = 1;
        }
    });
    return !wrong.to_host()[0];
}

// Times steps beside their peer. A benchmark is started with the steps to time, each in a shared
// object of its own, so that all are measured in one process. described.cu is written with this,
// and so is the bench.cu of a tutorial whose problem has no description.
#pragma once

#include <functional>
#include <stdint.h>
#include <string>
#include <vector>

#include "cuda_check.h"

// Device memory that frees itself.
template <class T> struct DeviceArray {
    T *data = nullptr;
    size_t count;

    explicit DeviceArray(size_t count) : count(count) {
        CUDA_CHECK(cudaMalloc(&data, bytes()));
    }
    explicit DeviceArray(const std::vector<T> &values) : DeviceArray(values.size()) {
        CUDA_CHECK(cudaMemcpy(data, values.data(), bytes(), cudaMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray &) = delete;
    DeviceArray &operator=(const DeviceArray &) = delete;
    ~DeviceArray() {
        cudaFree(data);
    }

    size_t bytes() const {
        return count * sizeof(T);
    }
    std::vector<T> to_host() const {
        std::vector<T> values(count);
        CUDA_CHECK(cudaMemcpy(values.data(), data, bytes(), cudaMemcpyDeviceToHost));
        return values;
    }
    // Fills it with NaNs, so that an element that nothing writes cannot pass.
    void poison() const {
        CUDA_CHECK(cudaMemset(data, 0xff, bytes()));
    }
};

// A peer that may run in another process, and must then time itself.
struct OutsidePeer {
    std::string name;
    std::function<void()> run;   // Runs it, and brings its output to where is_right looks.
    std::function<float()> time; // Overwrites the L2 cache, and gives one run's milliseconds.
};

// One problem at one size.
struct BenchCase {
    const char *problem;  // As named in the CSV.
    const char *function; // The steps that implement this take part,
    const char *name;     // if their `bench` in steps.ini lists this.
    std::string size;
    double bytes = 0;          // The least that must be read and written; sets the copy ceiling.
    double work = 0;           // What the rate counts, if not bytes, in units of
    const char *unit = "GB/s"; // this times one second.
    double reference_ms = 0;   // From bench_time_on_host; 0 if the C reference was not run.

    std::function<void(void *function)> run_step;
    std::function<float(void *function)>
        time_step;              // Optional: milliseconds, in place of one call's.
    const char *peer = nullptr; // Without one, the peer is the copy ceiling.
    std::function<void()> run_peer;
    std::function<void()> poison;   // Spoils the output before the run that is checked.
    std::function<bool()> is_right; // Asked of each step, and of the peer.

    // In place of `peer`. Ratios are to the first; a second is reported beside it.
    std::vector<OutsidePeer> outside_peers;
    bool peers_compete = false; // The faster of the two then counts as the first.
};

void bench_start(int argc, char **argv);
uint64_t bench_seed();

// Whether any step takes part in this case. Ask before making its data.
bool bench_wants(const char *function, const char *name);

// Checks each step, times those that are right, prints the table and adds to the CSV file.
void bench_run(const BenchCase &bench);

// The program's exit status: 1 if any output was wrong.
int bench_finish();

double bench_time_on_host(const std::function<void()> &work);

// Seeded random data, different for each call.
void bench_fill_floats(float *device, size_t count, float low, float high);
void bench_fill_bits(void *device, size_t bytes);

// Both compare on the device. The tolerance is absolute + relative * |expected|, and NaN fails.
bool bench_equal(const void *got, const void *expected, size_t bytes);
bool bench_close(const float *got, const float *expected, size_t count, float absolute,
                 float relative);

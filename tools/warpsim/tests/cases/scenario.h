// Many small programs in one file. The argument names the one to run; without one, all run.
//
// A comment "<- KIND" marks the line of the one report that the next scenario to end must get, and
// "says: TEXT" gives words that its output must hold. Any other scenario must print "ok".
// "<- warning: KIND" and "<- note: KIND" leave it at "ok", and "with: OPTION" is given to warpsim.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"

#define CHECK(call) EXPECT((call) == cudaSuccess)

constexpr unsigned FULL_WARP = 0xffffffff;

struct Scenario {
    const char *name;
    void (*run)();
    Scenario *next;
    static inline Scenario *first;
    Scenario(const char *name, void (*run)()) : name(name), run(run), next(first) {
        first = this;
    }
};

#define SCENARIO(name)                                                                             \
    static void run_##name();                                                                      \
    static Scenario scenario_##name(#name, run_##name);                                            \
    static void run_##name()

// Device memory that frees itself.
template <class T> struct Array {
    T *at;
    explicit Array(int count) {
        CHECK(cudaMalloc(&at, count * sizeof(T)));
    }
    Array(int count, T first, T step = T()) : Array(count) {
        T *values = new T[count];
        for (int i = 0; i < count; i++) {
            values[i] = first + i * step;
        }
        CHECK(cudaMemcpy(at, values, count * sizeof(T), cudaMemcpyHostToDevice));
        delete[] values;
    }
    Array(const Array &) = delete;
    ~Array() {
        cudaFree(at);
    }
    operator T *() const {
        return at;
    }
    T get(int index) const {
        T value;
        CHECK(cudaMemcpy(&value, at + index, sizeof value, cudaMemcpyDeviceToHost));
        return value;
    }
};

struct Stream {
    cudaStream_t handle;
    explicit Stream(unsigned flags = cudaStreamDefault) {
        CHECK(cudaStreamCreateWithFlags(&handle, flags));
    }
    ~Stream() {
        cudaStreamDestroy(handle);
    }
    operator cudaStream_t() const {
        return handle;
    }
};

static __device__ __forceinline__ int global_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

int main(int count, char **words) {
    int ran = 0;
    for (Scenario *scenario = Scenario::first; scenario; scenario = scenario->next) {
        if (count < 2 || strcmp(words[1], scenario->name) == 0) {
            scenario->run();
            ran++;
        }
    }
    EXPECT(ran > 0);
    puts("ok");
}

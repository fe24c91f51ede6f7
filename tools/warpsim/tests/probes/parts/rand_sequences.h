// The numbers of XORWOW and MRG32k3a, and those of Philox after calls of mixed kinds.
#pragma once

#include <curand.h>
#include <curand_kernel.h>

#include "../probe.h"

static unsigned long long draw_wide(Random &random) {
    unsigned long long high = random.bits();
    return high << 32 | random.bits();
}

// Calls of every kind follow one another, with a new seed or offset now and then. Bits and uniform
// numbers go into a digest. Of normal numbers, the first and last are shown.
static void mix_calls(curandRngType_t type, curandOrdering_t order, bool is_on_host, int round) {
    constexpr int MOST = 9000;
    static double numbers[MOST];
    Array<double> device(MOST);
    double *out = is_on_host ? numbers : device.at;
    Random random(round + type);
    curandGenerator_t g;
    EXPECT(!(is_on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&g, type));
    EXPECT(!curandSetGeneratorOrdering(g, order));
    printf("type %d, ordering %d, on the host %d:", type, order, is_on_host);
    for (int call = 0; call < 10; call++) {
        int change = random.between(0, 5), kind = random.between(0, 5);
        if (change == 0) {
            curandSetPseudoRandomGeneratorSeed(g, draw_wide(random));
        } else if (change == 1) {
            unsigned long long offset = draw_wide(random);
            curandSetGeneratorOffset(g, offset >> random.one_of({24, 50, 61}));
        }
        int count = random.between(1, random.one_of({10, MOST - 1}));
        count += kind > 2 && count % 2;
        EXPECT(!(kind == 0   ? curandGenerate(g, (unsigned *)out, count)
                 : kind == 1 ? curandGenerateUniform(g, (float *)out, count)
                 : kind == 2 ? curandGenerateUniformDouble(g, out, count)
                 : kind == 3 ? curandGenerateNormal(g, (float *)out, count, 1, 2)
                 : kind == 4 ? curandGenerateLogNormal(g, (float *)out, count, 0, 0.5F)
                             : curandGenerateNormalDouble(g, out, count, 1, 2)));
        size_t bytes = count * (kind % 3 == 2 ? sizeof(double) : sizeof(float));
        if (!is_on_host) {
            CHECK(cudaMemcpy(numbers, out, bytes, cudaMemcpyDeviceToHost));
        }
        if (kind <= 2) {
            Digest digest;
            digest.add(numbers, bytes);
            printf(" %08x", digest.sum);
            continue;
        }
        for (int at : {0, count - 1}) {
            printf(" %.2f", kind == 5 ? numbers[at] : ((float *)numbers)[at]);
        }
    }
    puts("");
    curandDestroyGenerator(g);
}

SCENARIO(sequences_from_the_host) {
    for (curandRngType_t type :
         {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
        for (int round = 0; round < rounds(8); round++) {
            int order = round % 8 == 5 ? 100 : round % 8 == 6 ? 103 : 101;
            mix_calls(type, (curandOrdering_t)order, round % 8 == 7, round);
        }
    }
    for (int round = 0; round < rounds(3); round++) {
        mix_calls(CURAND_RNG_PSEUDO_XORWOW, CURAND_ORDERING_PSEUDO_SEEDED, false, round);
    }
}

// These counts come back to the first subsequence, and so does each launch of a graph.
SCENARIO(long_and_captured_draws) {
    constexpr int COUNT = 300002;
    Array<double> out(COUNT);
    Stream stream;
    for (int type : {101, 121, 161}) {
        curandGenerator_t g;
        cudaGraph_t graph;
        cudaGraphExec_t runnable;
        Digest digest;
        EXPECT(!curandCreateGenerator(&g, (curandRngType_t)type) && !curandSetStream(g, stream));
        EXPECT(!curandGenerateUniformDouble(g, out, COUNT));
        digest.add_from_device(out, COUNT * sizeof(double));
        CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        EXPECT(!curandGenerate(g, (unsigned *)out.at, 7));
        CHECK(cudaStreamEndCapture(stream, &graph));
        CHECK(cudaGraphInstantiate(&runnable, graph, 0));
        for (int launch = 0; launch < 2; launch++) {
            CHECK(cudaGraphLaunch(runnable, stream));
            digest.add_from_device(out, 7 * sizeof(unsigned));
            digest.print("so far");
        }
        curandDestroyGenerator(g);
    }
}

struct Drawn {
    unsigned bits[4];
    float uniform[2];
    double precise;
    unsigned counts[2];
};

// Thread 0 has the seed 0, and the jumps range from none to 64 bits.
template <class State>
__global__ void draw_and_jump(Drawn *drawn, double *normals, unsigned long long seed) {
    State state;
    unsigned long long far = threadIdx.x ? seed * threadIdx.x >> 2 * (31 - threadIdx.x) : 0;
    constexpr bool IS_MRG = __is_same(State, curandStateMRG32k3a);
    curand_init(seed * threadIdx.x, IS_MRG ? far >> 13 : far, far * far, &state);
    Drawn &own = drawn[threadIdx.x];
    own.bits[0] = curand(&state);
    own.uniform[0] = curand_uniform(&state);
    skipahead(far, &state);
    own.bits[1] = curand(&state);
    skipahead_sequence(far, &state);
    own.bits[2] = curand(&state);
    own.precise = curand_uniform_double(&state);
    if constexpr (IS_MRG) {
        skipahead_subsequence(threadIdx.x, &state);
    }
    double normal[] = {curand_normal(&state),
                       curand_normal_double(&state),
                       curand_normal2(&state).y,
                       curand_normal(&state),
                       curand_normal(&state),
                       curand_log_normal(&state, 0, 0.5F),
                       curand_log_normal(&state, 1, 1),
                       curand_normal_double(&state),
                       curand_log_normal_double(&state, 0, 1),
                       curand_normal2_double(&state).x};
    own.bits[3] = curand(&state);
    own.uniform[1] = curand_uniform(&state);
    own.counts[0] = curand_poisson(&state, 0.5);
    own.counts[1] = curand_poisson(&state, 2.0 * threadIdx.x);
    for (int i = 0; threadIdx.x == 5 && i < 10; i++) {
        normals[i] = normal[i];
    }
}

// The offset puts each group of four across two of Philox's blocks.
__global__ void draw_fours(double *out, unsigned long long seed) {
    curandStatePhilox4_32_10 state;
    curand_init(seed, 3, 1, &state);
    auto put_two = [&](auto numbers) {
        *out++ = numbers.x;
        *out++ = numbers.y;
    };
    auto put_four = [&](auto numbers) {
        put_two(numbers);
        *out++ = numbers.z;
        *out++ = numbers.w;
    };
    put_four(curand4(&state));
    put_four(curand_uniform4(&state));
    put_four(curand_normal4(&state));
    put_four(curand_log_normal4(&state, 0, 1));
    put_four(curand_poisson4(&state, 3));
    put_two(curand_uniform2_double(&state));
    put_two(curand_normal2_double(&state));
}

SCENARIO(sequences_in_a_kernel) {
    Array<Drawn> drawn(32);
    Array<double> normals(10);
    for (auto kernel : {draw_and_jump<curandState>, draw_and_jump<curandStateMRG32k3a>,
                        draw_and_jump<curandStatePhilox4_32_10>}) {
        for (int round = 0; round < rounds(2); round++) {
            Random random(round);
            kernel<<<1, 32>>>(drawn, normals, draw_wide(random));
            for (int i = 0; i < 10; i++) {
                printf("%.3f ", normals.get(i));
            }
            Digest digest;
            digest.add_from_device(drawn, 32 * sizeof(Drawn));
            digest.print("and the rest");
        }
    }
    Array<double> fours(24);
    Random random(0);
    draw_fours<<<1, 1>>>(fours, draw_wide(random));
    for (int i = 0; i < 24; i++) {
        printf("%.3f%c", fours.get(i), i < 23 ? ' ' : '\n');
    }
    printf("%zu %zu %zu\n", sizeof(curandState), sizeof(curandStateMRG32k3a),
           sizeof(curandStatePhilox4_32_10));
}

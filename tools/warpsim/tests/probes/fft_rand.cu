// cuFFT's results and statuses, and cuRAND's.
#include <cufft.h>
#include <curand.h>
#include <curand_kernel.h>
#include <math.h>

#include "parts/rand_sequences.h"
#include "probe.h"

// -- cuFFT

constexpr int ROOM = 1024;

// Transforms of doubles, rounded to 1/1024. A spectrum to invert comes from a real signal.
static void transform(int round, bool has_layout, bool is_in_place) {
    Random random(round);
    int rank = round % 3 + 1, sizes[3], embed[3], batch = random.between(1, 2), distance = 1;
    bool is_real = round % 2;
    for (int i = 0; i < rank; i++) {
        sizes[i] = random.between(2, rank == 3 ? 4 : 9);
        distance *= embed[i] = sizes[i] + random.between(0, 1);
    }
    int stride = random.between(1, 2), *layout = has_layout ? embed : nullptr;
    static double values[2 * ROOM];
    for (int i = 0; i < ROOM; i++) {
        values[i] = random.between(-9, 9);
    }
    Array<double> in(ROOM, 0), spare(ROOM, 0);
    CHECK(cudaMemcpy(in, values, ROOM * sizeof(double), cudaMemcpyHostToDevice));
    auto *out = (cufftDoubleComplex *)(is_in_place ? in.at : spare.at);
    Digest digest;
    for (bool inverts : {false, true}) {
        cufftHandle plan;
        cufftType type = !is_real ? CUFFT_Z2Z : inverts ? CUFFT_Z2D : CUFFT_D2Z;
        EXPECT(!cufftPlanMany(&plan, rank, sizes, layout, stride, stride * distance, layout, stride,
                              stride * distance, type, batch));
        auto *complex_in = (cufftDoubleComplex *)in.at;
        EXPECT(!(is_real   ? inverts ? cufftExecZ2D(plan, out, in) : cufftExecD2Z(plan, in, out)
                   : inverts ? cufftExecZ2Z(plan, out, complex_in, CUFFT_INVERSE)
                           : cufftExecZ2Z(plan, complex_in, out, CUFFT_FORWARD)));
        // The padding of a real signal in place is left open, so only the first row is compared.
        int count = is_real && inverts && is_in_place ? sizes[rank - 1] : ROOM;
        CHECK(cudaMemcpy(values, inverts ? in.at : (double *)out, count * sizeof(double),
                         cudaMemcpyDeviceToHost));
        for (int i = 0; i < count; i++) {
            values[i] = rint(values[i] * 1024) + 0;
        }
        digest.add(values, count * sizeof(double));
        cufftDestroy(plan);
    }
    printf("rank %d, real %d, layout %d, in place %d", rank, is_real, has_layout, is_in_place);
    digest.print("");
}
SCENARIO(transforms) {
    for (int round = 0; round < rounds(18); round++) {
        transform(round, round / 6 % 3 == 1, round / 6 % 3 == 2);
    }
}

SCENARIO(fft_statuses) {
    cufftHandle plan, other;
    size_t bytes;
    int sizes[] = {4, 4, 4, 4}, small[] = {4, 3}, first_small[] = {1, 4};
    Array<float> memory(256, 0);
    auto *in = (cufftComplex *)memory.at, *out = in + 64;
    SHOW(cufftPlan1d(&other, 0, CUFFT_C2C, 1));
    SHOW(cufftPlan1d(&other, -1, CUFFT_C2C, 1));
    SHOW(cufftPlan1d(&other, 1, CUFFT_R2C, 1));
    SHOW(cufftPlan1d(&other, 8, CUFFT_C2C, 0));
    SHOW(cufftPlan1d(&other, 8, CUFFT_C2C, -1));
    SHOW(cufftPlan1d(&other, 8, (cufftType)1, 1));
    SHOW(cufftPlan1d(nullptr, 8, CUFFT_C2C, 1));
    SHOW(cufftPlan2d(&other, 8, 0, CUFFT_C2C));
    SHOW(cufftPlanMany(&other, 0, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
    SHOW(cufftPlanMany(&other, 4, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
    SHOW(cufftPlanMany(&other, 2, sizes, nullptr, 0, 0, nullptr, 0, 0, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&other, 2, sizes, sizes, 0, 16, sizes, 1, 16, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&other, 2, sizes, sizes, -1, 16, sizes, 1, 16, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&other, 2, sizes, sizes, 1, 0, sizes, 1, 16, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&other, 2, sizes, sizes, 1, 0, sizes, 1, 0, CUFFT_C2C, 1));
    SHOW(cufftPlanMany(&other, 2, sizes, sizes, 1, 16, sizes, 1, 0, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&other, 2, sizes, sizes, 1, -16, sizes, 1, 16, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&other, 2, sizes, small, 1, 16, sizes, 1, 16, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&other, 2, sizes, first_small, 1, 16, sizes, 1, 16, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&other, 2, sizes, sizes, 1, 16, small, 1, 16, CUFFT_R2C, 2));
    SHOW(cufftEstimate1d(0, CUFFT_C2C, 1, &bytes));
    SHOW(cufftCreate(&plan));
    SHOW(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    SHOW(cufftGetSize(plan, &bytes));
    SHOW(cufftSetStream(plan, nullptr));
    SHOW(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &bytes));
    SHOW(cufftExecC2C(plan, in, out, 0));
    SHOW(cufftExecR2C(plan, memory, out));
    SHOW(cufftExecZ2Z(plan, (cufftDoubleComplex *)in, (cufftDoubleComplex *)out, CUFFT_FORWARD));
    SHOW(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &bytes));
    SHOW(cufftDestroy(plan));
    SHOW(cufftDestroy(plan));
    SHOW(cufftExecC2C(plan, in, out, CUFFT_FORWARD));
    SHOW(cufftSetStream(12345, nullptr));
    SHOW(cufftCreate(&plan));
    SHOW(cufftSetAutoAllocation(plan, 0));
    SHOW(cufftMakePlan1d(plan, 8, CUFFT_R2C, 1, &bytes));
    SHOW(cufftExecR2C(plan, memory, out));
    SHOW(cufftPlan1d(&plan, 8, CUFFT_R2C, 1));
    SHOW(cufftExecR2C(plan, memory + 1, out));
    SHOW(cudaDeviceSynchronize());
}

// -- cuRAND

static void print_numbers(const char *what, const Array<double> &numbers, int count) {
    printf("%s:", what);
    for (int i = 0; i < count; i++) {
        printf(" %.4f", numbers.get(i));
    }
    puts("");
}

SCENARIO(philox_from_the_host) {
    constexpr int MOST = 5000;
    Array<unsigned> out(MOST);
    for (int round = 0; round < rounds(4); round++) {
        Random random(round);
        curandGenerator_t generator;
        EXPECT(!curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
        curandSetPseudoRandomGeneratorSeed(generator, random.bits() * 0x100000001ULL);
        curandSetGeneratorOffset(generator, round % 2 ? random.bits() : 0);
        for (int call = 0; call < 4; call++) {
            int count = random.between(1, MOST);
            EXPECT(!(call % 2 ? curandGenerateUniform(generator, (float *)out.at, count)
                              : curandGenerate(generator, out, count)));
            Digest digest;
            digest.add_from_device(out, count * sizeof(unsigned));
            digest.print(call % 2 ? "uniform" : "bits");
        }
        for (int count : {4, 3, 3}) {
            EXPECT(!curandGenerateNormal(generator, (float *)out.at, count, 1, 2));
            float normal[3];
            CHECK(cudaMemcpy(normal, out, sizeof normal, cudaMemcpyDeviceToHost));
            printf("normal: %.3f %.3f %.3f\n", normal[0], normal[1], normal[2]);
        }
        curandDestroyGenerator(generator);
    }
}

template <class State> __global__ void draw(uint4 *bits, double *rounded, unsigned long long seed) {
    State state;
    curand_init(seed, threadIdx.x * threadIdx.x, seed % 1000 * threadIdx.x, &state);
    uint4 &own = bits[threadIdx.x];
    own.x = curand(&state);
    own.y = __float_as_uint(curand_uniform(&state));
    skipahead(seed >> 40, &state);
    own.z = curand(&state);
    skipahead_sequence(threadIdx.x, &state);
    own.w = (unsigned)(curand_uniform_double(&state) * 0x1p31);
    if (threadIdx.x == 1) {
        rounded[0] = curand_normal(&state);
        rounded[1] = curand_normal_double(&state);
        rounded[2] = curand_normal(&state);
        rounded[3] = curand_log_normal(&state, 0, 0.5F);
    }
}
SCENARIO(philox_in_a_kernel) {
    Array<uint4> bits(32);
    Array<double> rounded(4);
    for (int round = 0; round < rounds(2); round++) {
        draw<curandStatePhilox4_32_10>
            <<<1, 32>>>(bits, rounded, Random(round).bits() * 0x100000001ULL);
        Digest digest;
        digest.add_from_device(bits, 32 * sizeof(uint4));
        digest.print("bits");
        print_numbers("normal", rounded, 4);
    }
}

SCENARIO(rand_statuses) {
    curandGenerator_t g;
    Array<double> out(8);
    SHOW(curandCreateGenerator(&g, (curandRngType_t)7));
    SHOW(curandGenerate(nullptr, (unsigned *)out.at, 1));
    SHOW(curandDestroyGenerator(nullptr));
    for (int type : {100, 121, 141, 142, 161}) {
        EXPECT(!curandCreateGenerator(&g, (curandRngType_t)type));
        printf("type %d:", type);
        for (int order : {100, 101, 102, 103, 104, 201, 101}) {
            printf(" %d", curandSetGeneratorOrdering(g, (curandOrdering_t)order));
        }
        for (int status : {curandSetGeneratorOffset(g, 4), curandGenerate(g, (unsigned *)out.at, 0),
                           curandGenerateNormal(g, (float *)out.at, 3, 0, 1),
                           curandGenerateNormalDouble(g, out, 3, 0, 1),
                           curandGenerateLogNormal(g, (float *)out.at, 3, 0, 1),
                           curandGeneratePoisson(g, (unsigned *)out.at, 3, 0),
                           curandGeneratePoisson(g, (unsigned *)out.at, 3, -1),
                           curandGenerateLongLong(g, (unsigned long long *)out.at, 2),
                           curandSetQuasiRandomGeneratorDimensions(g, 2)}) {
            printf(" %d", status);
        }
        puts("");
        curandDestroyGenerator(g);
    }
}

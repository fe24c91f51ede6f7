// Tensor maps and their copies, mbarriers, stmatrix and clusters.
#include "../cases/sim_only/hopper.h"
#include "probe.h"

namespace cg = cooperative_groups;

// -- Tensor copies

constexpr int SHARED_WORDS = 3072, TENSOR_WORDS = 4096;
constexpr int ELEMENT_BYTES[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

struct Tensor {
    int type, rank, interleave, swizzle, promotion, fill;
    cuuint64_t sizes[6], strides[6];
    cuuint32_t box[6], steps[6];

    CUresult encode(CUtensorMap *map, void *address) const {
        return cuTensorMapEncodeTiled(
            map, (CUtensorMapDataType)type, rank, address, sizes, strides, box, steps,
            (CUtensorMapInterleave)interleave, (CUtensorMapSwizzle)swizzle,
            (CUtensorMapL2promotion)promotion, (CUtensorMapFloatOOBfill)fill);
    }
};

enum Oddity { NONE, NARROW_ROWS, STEPS };

static Tensor draw_tensor(Random &random, int round, Oddity oddity) {
    Tensor t = {round % 3 ? random.between(0, 9) : random.between(6, 9), round % 5 + 1};
    t.swizzle = oddity == NARROW_ROWS ? random.between(1, 3) : round % 4;
    t.promotion = random.between(0, 3);
    t.fill = t.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16 && round % 2 == 0;
    int bytes = ELEMENT_BYTES[t.type], chunks = t.swizzle ? 1 << t.swizzle : random.between(1, 9);
    chunks = oddity == NARROW_ROWS ? random.between(1, chunks - 1) : chunks;
    t.box[0] = chunks * 16 / bytes;
    t.sizes[0] = random.between(1, 160 / bytes);
    t.steps[0] = oddity == STEPS ? random.between(1, 2) : 1;
    int stride = (t.sizes[0] * bytes + 15) / 16 * 16, most = t.rank == 2 ? 24 : 7 - t.rank;
    for (int i = 1; i < t.rank; i++) {
        t.strides[i - 1] = stride += 16 * random.between(0, 1);
        t.sizes[i] = random.between(1, most);
        t.box[i] = random.between(1, most);
        t.steps[i] = oddity == STEPS ? random.between(1, 3) : 1;
        stride *= t.sizes[i];
    }
    return t;
}

struct Move {
    int rank, corner[5], offset, bytes;
    bool stores;
};

#define MOVE(rank, list)                                                                           \
    case rank:                                                                                     \
        if (move.stores) {                                                                         \
            PTX("cp.async.bulk.tensor." #rank "d.global.shared::cta.bulk_group [%1, " list         \
                "], [%0];",                                                                        \
                MOVE_OPERANDS);                                                                    \
        } else {                                                                                   \
            PTX("cp.async.bulk.tensor." #rank "d" TO_BARRIER " [%0], [%1, " list "], [%2];",       \
                MOVE_OPERANDS);                                                                    \
        }                                                                                          \
        break
#define MOVE_OPERANDS                                                                              \
    SHARED((char *)words + move.offset), "l"(&map), SHARED(&full), "r"(move.corner[0]),            \
        "r"(move.corner[1]), "r"(move.corner[2]), "r"(move.corner[3]), "r"(move.corner[4])

static __device__ bool has_ended(uint64_t *barrier, unsigned parity) {
    unsigned ended;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2;"
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(ended)
                 : SHARED(barrier), "r"(parity)
                 : "memory");
    return ended;
}

// `image` is shared memory, before and after. If the bytes are miscounted, its last word says so.
__global__ void move_box(const __grid_constant__ CUtensorMap map, Move move, unsigned *image) {
    __shared__ __align__(1024) unsigned words[SHARED_WORDS];
    __shared__ uint64_t full;
    INIT(full, 1);
    ANNOUNCE(full, (int)sizeof words);
    BULK_LOAD(words, image, (int)sizeof words, full);
    WAIT(full, 0);
    ANNOUNCE(full, move.stores ? 0 : move.bytes);
    switch (move.rank) {
        MOVE(1, "{%3}");
        MOVE(2, "{%3, %4}");
        MOVE(3, "{%3, %4, %5}");
        MOVE(4, "{%3, %4, %5, %6}");
        MOVE(5, "{%3, %4, %5, %6, %7}");
    }
    for (int tries = 0; !has_ended(&full, 1) && tries < 1000; tries++) {
        __nanosleep(1000);
    }
    if (!has_ended(&full, 1)) {
        words[SHARED_WORDS - 1] = 0xbad;
        PROXY_FENCE();
    }
    BULK_STORE(image, words, (int)sizeof words);
    BULK_FINISH();
}

static void move_boxes(bool stores, Oddity oddity) {
    Digest digest;
    for (int round = 0; round < rounds(20); round++) {
        Random random(round);
        Tensor t = draw_tensor(random, round, oddity);
        Words tensor(TENSOR_WORDS, random), image(SHARED_WORDS, random);
        Move move = {t.rank, {}, 128 * random.between(0, 8), ELEMENT_BYTES[t.type], stores};
        for (int i = 0; i < t.rank; i++) {
            int unit = i ? 1 : 16 / ELEMENT_BYTES[t.type];
            int least = stores || random.between(0, 2) ? 0 : -(int)t.box[i] / unit / 2 - 1;
            move.corner[i] = random.between(least, t.sizes[i] / 2 / unit) * unit;
            move.bytes *= i ? (t.box[i] + t.steps[i] - 1) / t.steps[i] : t.box[i];
        }
        CUtensorMap map;
        EXPECT(t.encode(&map, tensor.at) == CUDA_SUCCESS);
        move_box<<<1, 1>>>(map, move, image);
        (stores ? tensor : image).add_to(digest);
    }
    digest.print(stores ? "stores" : "loads");
}
SCENARIO(boxes) {
    move_boxes(false, NONE);
    move_boxes(true, NONE);
}
SCENARIO(narrow_boxes) {
    move_boxes(false, NARROW_ROWS);
    move_boxes(true, NARROW_ROWS);
}
SCENARIO(boxes_with_steps) {
    move_boxes(false, STEPS);
    move_boxes(true, STEPS);
}

// Spoils one thing in a sound description, or brings it to its limit.
static void spoil(Tensor &t, Random &random, int what, char *&address) {
    int i = random.between(0, t.rank - 1);
    switch (what) {
    case 0:
        t.sizes[i] = random.one_of<cuuint64_t>({0, 1ULL << 31, 1ULL << 32, (1ULL << 32) + 1});
        break;
    case 1:
        t.strides[i] = random.one_of<cuuint64_t>({0, 8, 16, 24, (1ULL << 40) - 16, 1ULL << 40});
        break;
    case 2:
        t.box[i] = random.one_of({0, 1, 3, 16, 128, 256, 257});
        break;
    case 3:
        t.steps[i] = random.one_of({0, 2, 8, 9});
        break;
    case 4:
        address = random.one_of({address + 8, address + 16, address + 32, (char *)nullptr});
        break;
    case 5:
        t.type = random.between(0, 16);
        t.fill = random.between(0, 2);
        break;
    case 6:
        t.interleave = random.between(1, 3);
        break;
    case 7:
        t.swizzle = random.between(0, 7);
        t.promotion = random.between(3, 4);
        break;
    case 8:
        t.rank = random.one_of({0, 6});
        break;
    default:
        for (i = 1; i < t.rank; i++) {
            t.box[i] = random.one_of({4, 8, 56, 57, 64, 228, 229, 256});
            t.steps[i] = random.between(1, 2);
        }
    }
}
SCENARIO(tensor_map_statuses) {
    Array<char> memory(256);
    for (int what = 0; what < 10; what++) {
        printf("change %d: ", what);
        for (int round = 0; round < rounds(80); round++) {
            Random random(10 * round + what);
            Tensor t = draw_tensor(random, round, NONE);
            char *address = memory;
            spoil(t, random, what, address);
            CUtensorMap map;
            printf("%d", t.encode(&map, address));
        }
        puts("");
    }
}

// -- mbarrier

enum Action { ARRIVES, DROPS, ANNOUNCES, EXPECTS, COMPLETES, COUNTS, TESTS_STATE };
struct Step {
    int action, number;
    unsigned result;
};

#define WITH_STATE(form)                                                                           \
    asm volatile("mbarrier." form ".shared.b64 %0, [%1], %2;"                                      \
                 : "=l"(state)                                                                     \
                 : SHARED(&barrier), "r"(step->number)                                             \
                 : "memory")

__global__ void act(Step *steps, int count, int expected) {
    __shared__ uint64_t barrier;
    INIT(barrier, expected);
    uint64_t state = 0;
    for (Step *step = steps; step < steps + count; step++) {
        unsigned seen = 0;
        switch (step->action) {
        case ARRIVES:
            WITH_STATE("arrive");
            break;
        case DROPS:
            WITH_STATE("arrive_drop");
            break;
        case ANNOUNCES:
            WITH_STATE("arrive.expect_tx");
            break;
        case EXPECTS:
            PTX("mbarrier.expect_tx.shared.b64 [%0], %1;", SHARED(&barrier), "r"(step->number));
            break;
        case COMPLETES:
            PTX("mbarrier.complete_tx.shared.b64 [%0], %1;", SHARED(&barrier), "r"(step->number));
            break;
        case COUNTS:
            WITH_STATE("arrive.noComplete");
            asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(seen) : "l"(state));
            break;
        default:
            asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2;"
                         "selp.u32 %0, 1, 0, p; }"
                         : "=r"(seen)
                         : SHARED(&barrier), "l"(state)
                         : "memory");
        }
        step->result = seen << 2 | has_ended(&barrier, 1) << 1 | has_ended(&barrier, 0);
    }
}

// The counts here only keep the steps legal. What the barrier does is for the GPU to say.
static void draw_steps(Random &random, Step *steps, int count, int expected) {
    int pending = expected, bytes = 0, age = 2;
    for (Step *step = steps; step < steps + count;) {
        int action = random.between(ARRIVES, TESTS_STATE), number = random.between(1, 3);
        bool arrives = action <= ANNOUNCES || action == COUNTS;
        int arrivals = !arrives ? 0 : action == ANNOUNCES ? 1 : number;
        if (arrivals + (action == COUNTS) > pending || (action == DROPS && number >= expected) ||
            (action == TESTS_STATE && age > 1)) {
            continue;
        }
        number = action == COMPLETES && bytes > 0 ? bytes : number;
        bytes += action == COMPLETES                        ? -number
                 : action == ANNOUNCES || action == EXPECTS ? number
                                                            : 0;
        expected -= action == DROPS ? number : 0;
        pending -= arrivals;
        age = arrives ? 0 : age;
        if (!pending && !bytes) {
            pending = expected;
            age++;
        }
        *step++ = {action, number};
    }
}
SCENARIO(mbarrier_phases) {
    constexpr int COUNT = 64;
    Array<Step> on_device(COUNT);
    for (int round = 0; round < rounds(8); round++) {
        Random random(round);
        Step steps[COUNT];
        int expected = random.between(1, 9);
        draw_steps(random, steps, COUNT, expected);
        CHECK(cudaMemcpy(on_device, steps, sizeof steps, cudaMemcpyHostToDevice));
        act<<<1, 1>>>(on_device, COUNT, expected);
        Digest digest;
        digest.add_from_device(on_device, sizeof steps);
        digest.print("steps");
    }
}

// -- stmatrix and elect

#define STORE_MATRICES(index, form, list)                                                          \
    PTX("stmatrix.sync.aligned.m8n8." form ".shared.b16 [%0], " list ";",                          \
        SHARED(&rows[index][row]), "r"(own.x), "r"(own.y), "r"(own.z), "r"(own.w))

__global__ void store_matrices(uint4 *words, unsigned step) {
    __shared__ uint4 rows[6][32];
    uint4 own = words[threadIdx.x];
    unsigned row = threadIdx.x * step % 32;
    for (auto &each : rows) {
        each[threadIdx.x] = {};
    }
    __syncwarp();
    STORE_MATRICES(0, "x1", "{%1}");
    STORE_MATRICES(1, "x2", "{%1, %2}");
    STORE_MATRICES(2, "x4", "{%1, %2, %3, %4}");
    STORE_MATRICES(3, "x1.trans", "{%1}");
    STORE_MATRICES(4, "x2.trans", "{%1, %2}");
    STORE_MATRICES(5, "x4.trans", "{%1, %2, %3, %4}");
    __syncwarp();
    for (int i = 0; i < 6; i++) {
        words[32 * i + threadIdx.x] = rows[i][threadIdx.x];
    }
}
__global__ void elect(unsigned *out, unsigned mask) {
    if (mask >> threadIdx.x & 1) {
        asm volatile("{ .reg .pred p; elect.sync %0|p, %1; @p add.u32 %0, %0, 100; }"
                     : "=&r"(out[threadIdx.x])
                     : "r"(mask));
    }
}
SCENARIO(stmatrix_and_elect) {
    Digest stored, elected;
    for (int round = 0; round < rounds(8); round++) {
        Random random(round);
        Words words(6 * 32 * 4, random), leaders(32, random);
        store_matrices<<<1, 32>>>((uint4 *)words.at, random.bits() % 32 | 1);
        words.add_to(stored);
        elect<<<1, 32>>>(leaders, random.bits() << round % 8);
        leaders.add_to(elected);
    }
    stored.print("stmatrix");
    elected.print("elect");
}

// -- Clusters

#define SPECIAL(name) asm volatile("mov.u32 %0, %%" name ";" : "=r"(*out++))
#define SPECIALS(name)                                                                             \
    SPECIAL(name ".x");                                                                            \
    SPECIAL(name ".y");                                                                            \
    SPECIAL(name ".z")
constexpr int FACTS = 18;

__global__ void describe_cluster(unsigned *out) {
    __shared__ unsigned own;
    own = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    out += own * FACTS;
    SPECIALS("clusterid");
    SPECIALS("nclusterid");
    SPECIALS("cluster_ctaid");
    SPECIALS("cluster_nctaid");
    SPECIAL("cluster_ctarank");
    SPECIAL("cluster_nctarank");
    *out++ = __clusterDimIsSpecified();
    cg::cluster_group cluster = cg::this_cluster();
    cluster.sync();
    unsigned next = (cluster.block_rank() + 1) % cluster.num_blocks(), address;
    *out++ = *cluster.map_shared_rank(&own, next);
    asm volatile("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : SHARED(&own), "r"(next));
    asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(*out++) : "r"(address) : "memory");
    asm volatile("getctarank.shared::cluster.u32 %0, %1;" : "=r"(*out++) : "r"(address));
    cluster.sync();
}

struct Clustered {
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    cudaLaunchConfig_t config;
    Clustered(dim3 grid, dim3 cluster) : config{grid, dim3(1), 0, 0, &size, 1} {
        size.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    }
};

SCENARIO(cluster_shapes) {
    for (int round = 0; round < rounds(6); round++) {
        Random random(round);
        dim3 cluster = random.one_of<dim3>({{1}, {3, 2}, {2, 2, 2}, {1, 7}, {2, 1, 3}, {1, 2, 4}});
        Clustered launch({cluster.x * 2, cluster.y * 3, cluster.z * 2}, cluster);
        Words out(12 * 8 * FACTS, random);
        launch.config.numAttrs = round > 0;
        CHECK(cudaLaunchKernelEx(&launch.config, describe_cluster, out.at));
        Digest digest;
        out.add_to(digest);
        digest.print("shape");
    }
}

__global__ void any_size() {}
__global__ void __cluster_dims__(2) in_pairs() {}
__global__ void __cluster_dims__(16) in_sixteens() {}

static cudaError_t launch(void (*kernel)(), dim3 grid, dim3 cluster) {
    Clustered launch(grid, cluster);
    return cudaLaunchKernelEx(&launch.config, kernel);
}
static int largest_cluster(void (*kernel)()) {
    int size;
    Clustered launch(32, 1);
    launch.config.numAttrs = 0;
    cudaError_t error = cudaOccupancyMaxPotentialClusterSize(&size, kernel, &launch.config);
    return error ? -error : size;
}
static cudaError_t count_clusters(void (*kernel)(), dim3 grid, dim3 cluster, bool is_given = true) {
    int count;
    Clustered launch(grid, cluster);
    launch.config.numAttrs = is_given;
    return cudaOccupancyMaxActiveClusters(&count, kernel, &launch.config);
}

SCENARIO(cluster_statuses) {
    SHOW(launch(any_size, 8, 8));
    SHOW(launch(any_size, 9, 9));
    SHOW(launch(any_size, 5, 2));
    SHOW(launch(any_size, {4, 3}, {2, 2}));
    SHOW(launch(any_size, 4, {0, 0, 0}));
    SHOW(launch(any_size, 4, {2, 0, 0}));
    SHOW(launch(in_pairs, 4, 2));
    SHOW(launch(in_pairs, 4, 4));
    SHOW(launch(in_pairs, 4, 1));
    SHOW(launch(in_pairs, 4, {0, 0, 0}));
    SHOW((in_pairs<<<3, 1>>>(), cudaGetLastError()));
    SHOW((in_sixteens<<<16, 1>>>(), cudaGetLastError()));
    SHOW(largest_cluster(any_size));
    SHOW(largest_cluster(in_pairs));
    SHOW(count_clusters(any_size, 4, 2));
    SHOW(count_clusters(any_size, 5, 2));
    SHOW(count_clusters(any_size, 16, 16));
    SHOW(count_clusters(any_size, 4, {0, 0, 0}));
    SHOW(count_clusters(any_size, 4, 1, false));
    SHOW(count_clusters(in_pairs, 4, 1, false));
    SHOW(count_clusters(in_pairs, 4, 4));
    SHOW(cudaFuncSetAttribute(any_size, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW(largest_cluster(any_size));
    SHOW(launch(any_size, 16, 16));
    SHOW(launch(any_size, 17, 17));
    SHOW(cudaDeviceSynchronize());
}

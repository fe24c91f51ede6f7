// cuRAND's host API. A generator is a sequence of 32-bit words, and a position in it.
#include <inttypes.h>

#include "warpsim/include/warpsim/libraries/random.h"
#include "warpsim/libraries/handles.h"
#include "warpsim/libraries/run.h"

// Philox's groups of four words come from this many subsequences in turn.
enum { PHILOX_SUBSEQUENCES = 65536 };

typedef struct {
    LibraryHandle common;
    curandRngType_t type;
    bool is_on_host;
    uint64_t seed, position;
} Generator;

static void create(Job *job, bool is_on_host) {
    curandRngType_t type = (curandRngType_t)job_word(job, "type");
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
    case CURAND_RNG_PSEUDO_MRG32K3A:
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: {
        Generator *generator = library_handle_create(job, sizeof *generator);
        generator->type = type == CURAND_RNG_PSEUDO_DEFAULT ? CURAND_RNG_PSEUDO_XORWOW : type;
        generator->is_on_host = is_on_host;
        return;
    }
    case CURAND_RNG_QUASI_DEFAULT ... CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
        job_refuse(job, "cuRAND's quasirandom generators");
        return;
    default:
        job_fail(job, CURAND_STATUS_TYPE_ERROR, NULL, "%d is not a type of generator", (int)type);
    }
}

void rand_create(Job *job) {
    create(job, false);
}

void rand_create_on_host(Job *job) {
    create(job, true);
}

void rand_destroy(Job *job) {
    library_handle_destroy(job);
}

static bool takes_ordering(const Generator *generator, uint64_t order) {
    return order == CURAND_ORDERING_PSEUDO_SEEDED ? generator->type == CURAND_RNG_PSEUDO_XORWOW
           : order == CURAND_ORDERING_PSEUDO_DYNAMIC
               ? !generator->is_on_host && generator->type != CURAND_RNG_PSEUDO_MT19937
               : order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_LEGACY;
}

// A new seed leaves the position where it is, as in NVIDIA's library. All orderings are one here.
void rand_set(Job *job) {
    Generator *generator = library_handle_find(job);
    if (!generator) {
        return;
    }
    if (job_has(job, "stream")) {
        generator->common.stream = job_word(job, "stream");
    } else if (job_has(job, "seed")) {
        generator->seed = job_word(job, "seed");
    } else if (job_has(job, "order") && !takes_ordering(generator, job_word(job, "order"))) {
        job_reject(job, NULL, "this generator has no such ordering");
    } else if (job_has(job, "offset")) {
        if (generator->type == CURAND_RNG_PSEUDO_MTGP32 ||
            generator->type == CURAND_RNG_PSEUDO_MT19937) {
            job_fail(job, CURAND_STATUS_TYPE_ERROR, NULL, "a Mersenne Twister has no offset");
        } else {
            generator->position = job_word(job, "offset");
        }
    }
}

void rand_quasi_only(Job *job) {
    if (library_handle_find(job)) {
        job_fail(job, CURAND_STATUS_TYPE_ERROR, NULL, "the generator is not a quasirandom one");
    }
}

// One call's output, and the words that are left for it.
typedef struct {
    double *values;
    int64_t count;
    bool is_double;
    Generator generator;
    uint64_t key;
    uint4 group; // Philox's latest.
    bool has_group;
} Draw;

// The job's details are the generator as the call found it.
static Draw begin_draw(Run *run) {
    const OpenArray *output = run_array(run, "output");
    const Generator *generator = run->job->details;
    return (Draw){output->values, output->array->extents[0],
                  output->array->element->part == TYPE_F64, *generator,
                  __warpsim_splitmix_key((int)generator->type, generator->seed, UINT64_MAX)};
}

static unsigned next_word(Draw *draw) {
    uint64_t position = draw->generator.position++, group = position / 4;
    if (draw->generator.type != CURAND_RNG_PSEUDO_PHILOX4_32_10) {
        return (unsigned)(__warpsim_splitmix(draw->key, position) >> 32);
    }
    if (!draw->has_group || position % 4 == 0) {
        draw->group = __warpsim_philox(draw->generator.seed, group % PHILOX_SUBSEQUENCES,
                                       group / PHILOX_SUBSEQUENCES);
        draw->has_group = true;
    }
    return (unsigned[]){draw->group.x, draw->group.y, draw->group.z, draw->group.w}[position % 4];
}

static double next_uniform(Draw *draw) {
    unsigned word = next_word(draw);
    return draw->is_double ? __warpsim_uniform_double(word, next_word(draw))
                           : __warpsim_uniform(word);
}

// Numbers are made `together` at a time.
static void describe_draw(Job *job, void (*compute)(Run *), uint64_t together) {
    Generator *generator = library_handle_find(job);
    if (!generator || (!generator->is_on_host && !library_handle_use(job))) {
        return;
    }
    uint64_t count = job_word(job, "n");
    if (count > DEVICE_MEMORY_BYTES) {
        job_reject(job, "A huge count is often a negative number.", "n is %" PRIu64, count);
    }
    if (count % together && (generator->type == CURAND_RNG_PSEUDO_XORWOW ||
                             generator->type == CURAND_RNG_PSEUDO_MRG32K3A)) {
        job_fail(job, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                 "Normal numbers are made in pairs. Round the count, and the array, up.",
                 "n is %" PRIu64 ", which is odd", count);
    }
    if (job->error || !count) {
        return;
    }
    JobArray *output = job_add_array(job, "output", job_element(job, "output"), WRITES);
    output->extents[0] = (int64_t)count;
    output->place_advice =
        "Give it device memory, or make the generator with curandCreateGeneratorHost.";
    if (generator->is_on_host) {
        run_place_on_host(job, output, "For that, make the generator with curandCreateGenerator.");
    }
    job->compute = compute;
    job->is_for_host = generator->is_on_host;
    job->layout_advice = "n counts numbers, not bytes.";
    job->details = arena_copy(&job->device->machine.words, generator, 1, sizeof *generator);
    uint64_t words_each = (uint64_t)element_bytes(output->element) / sizeof(unsigned);
    generator->position += job->error ? 0 : count * words_each;
}

static void compute_bits(Run *run) {
    Draw draw = begin_draw(run);
    for (int64_t i = 0; i < draw.count; i++) {
        draw.values[i] = next_word(&draw);
    }
}

void rand_bits(Job *job) {
    describe_draw(job, compute_bits, 1);
}

static void compute_uniform(Run *run) {
    Draw draw = begin_draw(run);
    for (int64_t i = 0; i < draw.count; i++) {
        draw.values[i] = next_uniform(&draw);
    }
}

void rand_uniform(Job *job) {
    describe_draw(job, compute_uniform, 1);
}

static void compute_normal(Run *run) {
    Draw draw = begin_draw(run);
    double mean = job_real(run->job, "mean"), deviation = job_real(run->job, "stddev");
    // Philox's pairs keep their places in the sequence, so a call may start with a second half.
    bool is_philox = draw.generator.type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    uint64_t skipped = is_philox && !draw.is_double ? draw.generator.position % 2 : 0;
    draw.generator.position -= skipped;
    for (int64_t i = -(int64_t)skipped; i < draw.count; i += 2) {
        double first = next_uniform(&draw);
        double2 both = __warpsim_box_muller(first, next_uniform(&draw));
        if (i >= 0) {
            draw.values[i] = mean + deviation * both.x;
        }
        if (i + 1 < draw.count) {
            draw.values[i + 1] = mean + deviation * both.y;
        }
    }
}

void rand_normal(Job *job) {
    describe_draw(job, compute_normal, 2);
}

static void compute_log_normal(Run *run) {
    compute_normal(run);
    Draw draw = begin_draw(run);
    for (int64_t i = 0; i < draw.count; i++) {
        draw.values[i] = exp(draw.values[i]);
    }
}

void rand_log_normal(Job *job) {
    describe_draw(job, compute_log_normal, 2);
}

static void compute_poisson(Run *run) {
    Draw draw = begin_draw(run);
    double lambda = job_real(run->job, "lambda");
    for (int64_t i = 0; i < draw.count; i++) {
        draw.values[i] = __warpsim_poisson(__warpsim_splitmix(draw.key, next_word(&draw)), lambda);
    }
}

void rand_poisson(Job *job) {
    if (!(job_real(job, "lambda") > 0)) {
        job_reject(job, NULL, "lambda is %g, and must be above 0", job_real(job, "lambda"));
    }
    describe_draw(job, compute_poisson, 1);
}

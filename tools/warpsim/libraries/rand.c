// cuRAND's host API.
//
// A generator has thousands of lanes, each a subsequence, and takes a group of numbers from each in
// turn. A group is four of Philox's numbers; for the others it is one, or a pair of normal ones.
// Each lane goes on from where it stopped, until a new seed, offset or ordering sets them all
// again.
#include <inttypes.h>

#include "warpsim/libraries/handles.h"
#include "warpsim/libraries/rand_lanes.h"
#include "warpsim/libraries/run.h"

enum { PHILOX_GROUP = 4 };

typedef struct {
    LibraryHandle common;
    RandSequence sequence;
    bool is_on_host, is_started;
    uint64_t position; // In groups, or for Philox in numbers.
    uint64_t offset;   // Unless 0, where to start again. Each group adds 1, even one of Philox's.
    RandLane *lanes;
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
        generator->sequence =
            (RandSequence){type == CURAND_RNG_PSEUDO_DEFAULT ? CURAND_RNG_PSEUDO_XORWOW : type,
                           CURAND_ORDERING_PSEUDO_DEFAULT};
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

// The next generator takes over its lanes, so making one in a loop does not fill the memory.
void rand_destroy(Job *job) {
    const Generator *generator = library_handle_find(job);
    if (generator && generator->lanes) {
        job->device->libraries->spare_lanes = generator->lanes;
    }
    library_handle_destroy(job);
}

static bool takes_ordering(const Generator *generator, uint64_t order) {
    curandRngType_t type = generator->sequence.type;
    return order == CURAND_ORDERING_PSEUDO_SEEDED ? type == CURAND_RNG_PSEUDO_XORWOW
           : order == CURAND_ORDERING_PSEUDO_DYNAMIC
               ? !generator->is_on_host && type != CURAND_RNG_PSEUDO_MT19937
               : order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_LEGACY;
}

// A new seed leaves the offset where it is, and the same seed changes nothing, as in NVIDIA's
// library.
void rand_set(Job *job) {
    Generator *generator = library_handle_find(job);
    if (!generator) {
        return;
    }
    RandSequence *sequence = &generator->sequence;
    if (job_has(job, "stream")) {
        generator->common.stream = job_word(job, "stream");
    } else if (job_has(job, "seed")) {
        generator->is_started &= sequence->seed == job_word(job, "seed");
        sequence->seed = job_word(job, "seed");
    } else if (job_has(job, "order") && !takes_ordering(generator, job_word(job, "order"))) {
        job_reject(job, NULL, "this generator has no such ordering");
    } else if (job_has(job, "order")) {
        generator->is_started &= sequence->order == job_word(job, "order");
        sequence->order = (curandOrdering_t)job_word(job, "order");
    } else if (!job_has(job, "offset")) {
        generator->is_started = false;
    } else if (rand_is_twister(sequence)) {
        job_fail(job, CURAND_STATUS_TYPE_ERROR, NULL, "a Mersenne Twister has no offset");
    } else {
        generator->is_started = false;
        generator->position = generator->offset = job_word(job, "offset");
    }
}

void rand_quasi_only(Job *job) {
    if (library_handle_find(job)) {
        job_fail(job, CURAND_STATUS_TYPE_ERROR, NULL, "the generator is not a quasirandom one");
    }
}

// What one call is to make.
typedef struct Draw {
    RandSequence sequence;
    RandLane *lanes;
    uint64_t first_group;
    int group_size, skipped; // A call may start in the middle of one of Philox's groups.
    void (*make)(const struct Draw *draw, RandSource *source, double *to);
    int together; // How many numbers that makes.
    bool is_double;
    double mean, deviation;
} Draw;

// A group that the call leaves unfinished is made again by the next, so its lane does not move.
static void compute_draw(Run *run) {
    const Draw *draw = run->job->details;
    const OpenArray *output = run_array(run, "output");
    int64_t count = output->array->extents[0];
    uint64_t lanes = rand_lane_count(&draw->sequence), lane = draw->first_group % lanes;
    for (int64_t start = -draw->skipped; start < count; start += draw->group_size) {
        RandSource source = {&draw->sequence, lane, draw->lanes[lane]};
        double group[PHILOX_GROUP] = {0};
        for (int i = 0; i < draw->group_size; i += draw->together) {
            draw->make(draw, &source, &group[i]);
        }
        int64_t end = start + draw->group_size;
        for (int64_t i = GREATER(start, 0); i < LESSER(end, count); i++) {
            output->values[i] = group[i - start];
        }
        if (end <= count || rand_is_twister(&draw->sequence)) {
            draw->lanes[lane] = source.state;
        }
        lane = lane + 1 < lanes ? lane + 1 : 0;
    }
}

static void start(Job *job, Generator *generator, uint64_t positions_in_group) {
    Libraries *libraries = job->device->libraries;
    if (!generator->lanes) {
        generator->lanes = libraries->spare_lanes ? libraries->spare_lanes
                                                  : arena_take(&job->device->machine.words,
                                                               MOST_RAND_LANES, sizeof(RandLane));
        libraries->spare_lanes = NULL;
    }
    generator->position = generator->offset ? generator->offset : generator->position;
    generator->is_started = true;
    rand_lanes_start(&generator->sequence, generator->position / positions_in_group,
                     generator->lanes);
}

// Gives the draw its place in the sequence, and moves the generator past it.
static void reserve(Job *job, Generator *generator, Draw *draw, uint64_t count) {
    bool is_philox = generator->sequence.type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    uint64_t unit = is_philox ? PHILOX_GROUP : 1;
    if (!generator->is_started) {
        start(job, generator, unit);
    }
    draw->sequence = generator->sequence;
    draw->lanes = generator->lanes;
    draw->group_size = is_philox ? PHILOX_GROUP : draw->together;
    draw->first_group = generator->position / unit;
    draw->skipped = (int)(generator->position % unit);
    generator->position += is_philox ? count : count / (uint64_t)draw->together;
    generator->offset += generator->position / unit - draw->first_group;
}

static void describe_draw(Job *job, Draw draw) {
    Generator *generator = library_handle_find(job);
    if (!generator || (!generator->is_on_host && !library_handle_use(job))) {
        return;
    }
    uint64_t count = job_word(job, "n");
    if (count > DEVICE_MEMORY_BYTES) {
        job_reject(job, "A huge count is often a negative number.", "n is %" PRIu64, count);
    }
    if (count % (uint64_t)draw.together &&
        (generator->sequence.type == CURAND_RNG_PSEUDO_XORWOW ||
         generator->sequence.type == CURAND_RNG_PSEUDO_MRG32K3A)) {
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
    if (job->error) {
        return;
    }
    draw.is_double = output->element->part == TYPE_F64;
    reserve(job, generator, &draw, count);
    job->compute = compute_draw;
    job->is_for_host = generator->is_on_host;
    job->layout_advice = "n counts numbers, not bytes.";
    job->details = arena_copy(&job->device->machine.words, &draw, 1, sizeof draw);
}

static void make_bits(const Draw *draw, RandSource *source, double *to) {
    (void)draw;
    *to = rand_next_bits(source);
}

void rand_bits(Job *job) {
    describe_draw(job, (Draw){.make = make_bits, .together = 1});
}

static void make_uniform(const Draw *draw, RandSource *source, double *to) {
    *to = rand_next_uniform(source, draw->is_double);
}

void rand_uniform(Job *job) {
    describe_draw(job, (Draw){.make = make_uniform, .together = 1});
}

static void make_normal(const Draw *draw, RandSource *source, double *to) {
    double first = rand_next_uniform(source, draw->is_double);
    double2 both = __warpsim_box_muller(first, rand_next_uniform(source, draw->is_double));
    to[0] = draw->mean + draw->deviation * both.x;
    to[1] = draw->mean + draw->deviation * both.y;
}

void rand_normal(Job *job) {
    describe_draw(job, (Draw){.make = make_normal,
                              .together = 2,
                              .mean = job_real(job, "mean"),
                              .deviation = job_real(job, "stddev")});
}

static void make_log_normal(const Draw *draw, RandSource *source, double *to) {
    make_normal(draw, source, to);
    to[0] = exp(to[0]);
    to[1] = exp(to[1]);
}

void rand_log_normal(Job *job) {
    describe_draw(job, (Draw){.make = make_log_normal,
                              .together = 2,
                              .mean = job_real(job, "mean"),
                              .deviation = job_real(job, "stddev")});
}

static void make_poisson(const Draw *draw, RandSource *source, double *to) {
    *to = __warpsim_poisson(__warpsim_splitmix(draw->sequence.seed, rand_next_bits(source)),
                            draw->mean);
}

void rand_poisson(Job *job) {
    if (!(job_real(job, "lambda") > 0)) {
        job_reject(job, NULL, "lambda is %g, and must be above 0", job_real(job, "lambda"));
    }
    describe_draw(job,
                  (Draw){.make = make_poisson, .together = 1, .mean = job_real(job, "lambda")});
}

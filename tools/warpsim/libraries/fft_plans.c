// Making and changing cuFFT's plans.
#include <inttypes.h>

#include "warpsim/libraries/fft.h"

static const TransformType TRANSFORM_TYPES[] = {
    {"CUFFT_C2C", CUFFT_C2C, {CUDA_C_32F, CUDA_C_32F}},
    {"CUFFT_R2C", CUFFT_R2C, {CUDA_R_32F, CUDA_C_32F}},
    {"CUFFT_C2R", CUFFT_C2R, {CUDA_C_32F, CUDA_R_32F}},
    {"CUFFT_Z2Z", CUFFT_Z2Z, {CUDA_C_64F, CUDA_C_64F}},
    {"CUFFT_D2Z", CUFFT_D2Z, {CUDA_R_64F, CUDA_C_64F}},
    {"CUFFT_Z2D", CUFFT_Z2D, {CUDA_C_64F, CUDA_R_64F}},
};

static const struct {
    const char *embed, *stride, *distance;
} LAYOUT_NAMES[FFT_SIDES] = {{"inembed", "istride", "idist"}, {"onembed", "ostride", "odist"}};

bool transform_is_real(const Transform *transform) {
    return transform->type->elements[FFT_INPUT] != transform->type->elements[FFT_OUTPUT];
}

int64_t transform_extent(const Transform *transform, int side, int axis) {
    bool is_halved = axis == transform->rank - 1 && transform_is_real(transform) &&
                     element_coded(transform->type->elements[side])->parts == 2;
    return is_halved ? transform->sizes[axis] / 2 + 1 : transform->sizes[axis];
}

static const TransformType *find_type(Job *job) {
    uint64_t input = job_word(job, "inputtype"), output = job_word(job, "outputtype");
    for (size_t i = 0; i < COUNT_OF(TRANSFORM_TYPES); i++) {
        const TransformType *type = &TRANSFORM_TYPES[i];
        if (job_has(job, "type")
                ? type->code == job_word(job, "type")
                : type->elements[FFT_INPUT] == input && type->elements[FFT_OUTPUT] == output) {
            return type;
        }
    }
    if (input == CUDA_C_16F || output == CUDA_C_16F || input == CUDA_C_16BF ||
        output == CUDA_C_16BF) {
        job_refuse(job, "transforms of 16-bit numbers");
    }
    job_fail(job, CUFFT_INVALID_TYPE, NULL, "its type is not that of a transform");
    return NULL;
}

// The list is of ints or of long longs.
static void fetch_sizes(Job *job, const char *name, int rank, int64_t *sizes) {
    if (!job_element(job, name)) {
        job_fetch(job, name, sizes, (size_t)rank * sizeof *sizes);
        return;
    }
    int narrow[ARRAY_AXES] = {0};
    job_fetch(job, name, narrow, (size_t)rank * sizeof *narrow);
    for (int axis = 0; axis < rank; axis++) {
        sizes[axis] = narrow[axis];
    }
}

static void describe_sizes(Job *job, Transform *transform) {
    static const char *const NAMES[ARRAY_AXES] = {"nx", "ny", "nz"};
    int64_t rank = job_number(job, "rank");
    if (!job_has(job, "rank")) {
        for (; transform->rank < ARRAY_AXES && job_has(job, NAMES[transform->rank]);
             transform->rank++) {
            transform->sizes[transform->rank] = job_number(job, NAMES[transform->rank]);
        }
    } else if (rank >= 1 && rank <= ARRAY_AXES) {
        transform->rank = (int)rank;
        fetch_sizes(job, "n", transform->rank, transform->sizes);
    } else {
        job_reject(job, NULL, "rank is %" PRId64 ", and not 1, 2 or 3", rank);
    }
    transform->batch = job_has(job, "batch") ? job_number(job, "batch") : 1;
    if (transform->batch < 1) {
        job_fail(job, CUFFT_INVALID_SIZE, NULL, "batch is %" PRId64, transform->batch);
    }
    for (int axis = 0; axis < transform->rank; axis++) {
        if (transform->sizes[axis] < 1) {
            job_fail(job, CUFFT_INVALID_SIZE, NULL, "a size is %" PRId64, transform->sizes[axis]);
        }
    }
}

// The first of `embed` places nothing.
static void describe_layout(Job *job, Transform *transform, int side) {
    FftLayout *layout = &transform->layouts[side];
    fetch_sizes(job, LAYOUT_NAMES[side].embed, transform->rank, layout->embed);
    layout->stride = job_number(job, LAYOUT_NAMES[side].stride);
    layout->distance = job_number(job, LAYOUT_NAMES[side].distance);
    if (layout->stride < 1) {
        job_reject(job, NULL, "%s is %" PRId64, LAYOUT_NAMES[side].stride, layout->stride);
    }
    if (layout->distance < 1) {
        job_reject(job, "It is how far apart the items of the batch start.", "%s is %" PRId64,
                   LAYOUT_NAMES[side].distance, layout->distance);
    }
    for (int axis = 1; axis < transform->rank; axis++) {
        int64_t extent = transform_extent(transform, side, axis);
        if (layout->embed[axis] < extent) {
            job_reject(job, "It gives the sizes of the array as it is stored, padding included.",
                       "%s[%d] is %" PRId64 ", and the data has %" PRId64
                       " elements along that axis",
                       LAYOUT_NAMES[side].embed, axis, layout->embed[axis], extent);
        }
    }
}

// The work area is taken to be as large as the batch's spectra.
static double work_area_bytes(const Transform *transform) {
    int side =
        element_coded(transform->type->elements[FFT_OUTPUT])->parts == 2 ? FFT_OUTPUT : FFT_INPUT;
    double bytes = (double)element_bytes(element_coded(transform->type->elements[side]));
    for (int axis = 0; axis < transform->rank; axis++) {
        bytes *= (double)transform_extent(transform, side, axis);
    }
    return bytes * (double)transform->batch;
}

static void answer_size(Job *job, const Transform *transform) {
    if (!job->error && job_has(job, "workSize")) {
        job_answer(job, "workSize", &(size_t){(size_t)work_area_bytes(transform)}, sizeof(size_t));
    }
}

// False after failing the call.
static bool describe_transform(Job *job, Transform *transform) {
    *transform = (Transform){find_type(job)};
    describe_sizes(job, transform);
    if (job->error || !transform->type) {
        return false;
    }
    transform->has_layouts = job_word(job, "inembed") && job_word(job, "onembed");
    for (int side = 0; side < FFT_SIDES && transform->has_layouts; side++) {
        describe_layout(job, transform, side);
    }
    if (work_area_bytes(transform) > (double)DEVICE_MEMORY_BYTES) {
        job_fail(job, CUFFT_ALLOC_FAILED, "The simulated device has 4 GiB.",
                 "there is no room for %.0f bytes", work_area_bytes(transform));
    }
    answer_size(job, transform);
    return !job->error;
}

void fft_create(Job *job) {
    library_handle_create(job, sizeof(FftPlan));
}

void fft_destroy(Job *job) {
    library_handle_destroy(job);
}

void fft_plan(Job *job) {
    Transform transform;
    if (describe_transform(job, &transform)) {
        ((FftPlan *)library_handle_create(job, sizeof(FftPlan)))->transform = transform;
    }
}

void fft_make_plan(Job *job) {
    FftPlan *plan = library_handle_find(job);
    Transform transform;
    if (plan && plan->transform.type) {
        job_fail(job, CUFFT_INVALID_PLAN, "Destroy it, and create another.",
                 "the plan has been made already");
    } else if (plan && describe_transform(job, &transform)) {
        plan->transform = transform;
    }
}

void fft_estimate(Job *job) {
    if (!job_has(job, "plan") || library_handle_find(job)) {
        describe_transform(job, &(Transform){0});
    }
}

void fft_work_size(Job *job) {
    const FftPlan *plan = library_handle_find(job);
    if (plan && plan->transform.type) {
        answer_size(job, &plan->transform);
    } else {
        job_fail(job, CUFFT_INVALID_PLAN, NULL, "the plan has not been made yet");
    }
}

void fft_set(Job *job) {
    FftPlan *plan = library_handle_find(job);
    if (plan && job_has(job, "stream")) {
        plan->common.stream = job_word(job, "stream");
    } else if (plan && job_has(job, "workArea")) {
        plan->has_work_area = job_word(job, "workArea");
    } else if (plan && !plan->transform.type) {
        plan->allocates_by_hand = !job_word(job, "autoAllocate");
    }
}

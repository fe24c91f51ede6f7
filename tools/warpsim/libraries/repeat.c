#include "warpsim/libraries/repeat.h"

typedef struct LibraryRepeat {
    Job job;
    uint32_t device;
    uint64_t steps, interpreted_launches;
    struct {
        Object *object;
        uint64_t changes;
        ArrayFootprint footprint;
    } arrays[MAX_JOB_ARRAYS];
} LibraryRepeat;

static void copy_footprint(ArrayFootprint *to, const ArrayFootprint *from) {
    to->count = 0;
    VECTOR_EACH (patch, *from) {
        VECTOR_PUSH(*to, *patch);
    }
}

static bool is_same_job(const Job *a, const Job *b) {
    bool is_same = a->signature == b->signature && a->details == b->details &&
                   a->array_count == b->array_count &&
                   memcmp(a->words, b->words, sizeof a->words) == 0;
    for (size_t i = 0; is_same && i < a->array_count; i++) {
        const JobArray *x = &a->arrays[i], *y = &b->arrays[i];
        is_same = x->is_on_host == y->is_on_host &&
                  f64_bits(x->constant[0]) == f64_bits(y->constant[0]) &&
                  f64_bits(x->constant[1]) == f64_bits(y->constant[1]);
    }
    return is_same;
}

bool library_repeat_skip(Run *run) {
    Machine *machine = &run->device->machine;
    const LibraryRepeat *last = run->device->libraries->repeat;
    if (!last || !is_same_job(&last->job, run->job) || last->device != run->work->device ||
        last->interpreted_launches != machine->memory.interpreted_launches) {
        return false;
    }
    for (size_t i = 0; i < run->job->array_count; i++) {
        const Object *object = last->arrays[i].object;
        if (object && (object->freed || object->changes != last->arrays[i].changes ||
                       !machine_reaches(machine, last->device, object))) {
            return false;
        }
    }
    for (size_t i = 0; i < run->job->array_count; i++) {
        copy_footprint(&run->arrays[i].footprint, &last->arrays[i].footprint);
    }
    machine->steps += last->steps;
    return true;
}

// Only plain device memory counts its changes, and a list of pointers may lead to many objects.
static bool can_repeat(const Run *run) {
    const Device *device = run->device;
    bool can = run->job->is_pure && run->item == run->job->items &&
               !device->machine.findings.all.count && !device->machine.settings.samples;
    for (const OpenArray *open = run->arrays; open < run->arrays + run->job->array_count; open++) {
        const Object *object = open->object;
        can &= !open->array->is_listed && !(open->array->use & WRITES && open->was_read) &&
               (!object || (object_has_one_device(object) && !object->reservation));
    }
    return can;
}

void library_repeat_remember(const Run *run) {
    Device *device = run->device;
    if (!can_repeat(run)) {
        return;
    }
    LibraryRepeat **slot = &device->libraries->repeat;
    LibraryRepeat *repeat = *slot = *slot ? *slot : NEW(LibraryRepeat);
    repeat->job = *run->job;
    repeat->device = run->work->device;
    repeat->steps = device->machine.steps - run->first_step;
    repeat->interpreted_launches = device->machine.memory.interpreted_launches;
    for (size_t i = 0; i < run->job->array_count; i++) {
        Object *object = repeat->arrays[i].object = run->arrays[i].object;
        repeat->arrays[i].changes = object ? object->changes : 0;
        copy_footprint(&repeat->arrays[i].footprint, &run->arrays[i].footprint);
    }
}

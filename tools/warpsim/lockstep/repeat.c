// The first run of a launch shows which bytes it uses. If it reads nothing that it writes, and none
// of those objects has been changed since, there is nothing to do the second time.
//
// Otherwise it goes by the contents, since a loop may copy in the same data each time, and the host
// writes managed memory unseen. The second run takes fingerprints of its inputs before it and of
// its outputs after it. From then on, if both still match, there is nothing to do. If only the
// inputs match, as when the loop clears the output each time, one more run keeps a copy of what it
// wrote, and later ones put that back. An object that has not been changed keeps its fingerprint.
#include "warpsim/lockstep/repeat.h"

#include <stdlib.h>
#include <string.h>

#include "warpsim/core/machine/bytes.h"
#include "warpsim/core/machine/textures.h"
#include "warpsim/lockstep/target.h"
#include "warpsim/observers/shadow.h"

// Beyond these, to look at the data or to keep it costs more than to run the launch.
enum { HASHED_BYTES_PER_STEP = 16, MOST_KEPT_BYTES = 512 << 20 };
enum { STRANDS = 4 };

typedef struct {
    uint64_t start, end;
} Stretch;

// What a launch wrote to one object.
typedef struct {
    VECTOR(Stretch) stretches;
    uint8_t *bytes; // From the start of the use to its end.
} Result;

// The fingerprint of one use, and the version of its object at the time.
typedef struct {
    uint64_t hash, version;
} Fingerprint;

typedef struct Repeat {
    const Operation *operation; // The last time that it was launched.
    const uint8_t *parameters;
    DeferredUse uses[MOST_TARGETS];
    Result results[MOST_TARGETS];
    Fingerprint fingerprints[MOST_TARGETS];
    uint64_t versions[MOST_TARGETS]; // When the launch last ended.
    size_t count;
    uint64_t steps, destroyed_textures, kept_bytes;
    uint64_t inputs, outputs;   // Fingerprints.
    uint64_t misses;            // The launches since its inputs last matched.
    const Operation *inputs_of; // The launch before which they were taken, or NULL.
    bool is_steered, is_interpreted;
    bool has_outputs;   // A whole run has turned those inputs into them.
    bool wants_results; // Something else writes the outputs between launches.
} Repeat;

// One wide multiplication mixes two words. The factors are kept in the result as well, so that a
// factor of 0 loses nothing.
static inline uint64_t mix_pair(uint64_t strand, const uint8_t *pair) {
    uint64_t a = strand ^ read_bytes(pair, 8) ^ UINT64_C(0x9e3779b97f4a7c15);
    uint64_t b = read_bytes(pair + 8, 8) ^ UINT64_C(0xbf58476d1ce4e5b9);
    unsigned __int128 product = (unsigned __int128)a * b;
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) + (a ^ b);
}

// Separate strands let the CPU overlap their multiplications.
static uint64_t hash_quickly(uint64_t hash, const uint8_t *data, uint64_t bytes) {
    uint64_t strands[STRANDS] = {0}, at = 0;
    for (; at + 2 * sizeof strands <= bytes; at += 2 * sizeof strands) {
        for (size_t k = 0; k < STRANDS; k++) {
            strands[k] = mix_pair(strands[k], data + at + 16 * k);
        }
    }
    return hash_bytes(hash_bytes(hash, strands, sizeof strands), data + at, bytes - at);
}

// It stays the same only while the object does. 0 if that cannot be known.
static uint64_t version_of(const Machine *machine, const Object *object) {
    return object_is_mapped(object) ? 0
                                    : object->changes + machine->memory.interpreted_launches + 1;
}

// It covers which bytes are initialised, as well as their values.
static uint64_t hash_use(const DeferredUse *use) {
    const ObjectShadow *shadow = SLOT(use->object, initialisation);
    uint64_t hash = random_mix(use->object->margin) + shadow_is_tracked(use->object);
    hash = hash_quickly(hash, use->object->data + use->start, use->end - use->start);
    return shadow && shadow->bytes
               ? hash_quickly(hash, shadow->bytes + use->start, use->end - use->start)
               : hash;
}

static uint64_t fingerprint(const Machine *machine, Repeat *repeat, bool of_outputs) {
    uint64_t hash = 0;
    for (size_t i = 0; i < repeat->count; i++) {
        const DeferredUse *use = &repeat->uses[i];
        Fingerprint *known = &repeat->fingerprints[i];
        uint64_t version = version_of(machine, use->object);
        if (of_outputs ? use->writes : use->reads) {
            if (!version || version != known->version) {
                *known = (Fingerprint){hash_use(use), version};
            }
            hash = random_mix(hash) + known->hash;
        }
    }
    return hash;
}

static void note_versions(const Machine *machine, Repeat *repeat) {
    for (size_t i = 0; i < repeat->count; i++) {
        repeat->versions[i] = version_of(machine, repeat->uses[i].object);
    }
}

// Whether its inputs are as it found them, and its outputs as it left them.
static bool is_undisturbed(const Machine *machine, const Repeat *repeat) {
    for (size_t i = 0; i < repeat->count; i++) {
        const DeferredUse *use = &repeat->uses[i];
        if ((use->reads && use->writes) || !repeat->versions[i] ||
            repeat->versions[i] != version_of(machine, use->object)) {
            return false;
        }
    }
    return true;
}

static uint64_t count_destroyed_textures(const Machine *machine) {
    uint64_t count = 0;
    VECTOR_EACH (texture, machine->textures) {
        count += (*texture)->destroyed_at != 0;
    }
    return count;
}

static void drop_results(Repeats *repeats, Repeat *repeat) {
    for (Result *result = repeat->results; result < repeat->results + repeat->count; result++) {
        free(result->stretches.at);
        free(result->bytes);
        *result = (Result){0};
    }
    repeats->kept_bytes -= repeat->kept_bytes;
    repeat->kept_bytes = 0;
}

static void keep_results(Repeats *repeats, Repeat *repeat, const Target *targets) {
    for (size_t i = 0; i < repeat->count; i++) {
        const DeferredUse *use = &repeat->uses[i];
        Result *result = &repeat->results[i];
        uint64_t bytes = use->writes ? use->end - use->start : 0;
        const Target *target = targets;
        while (target->object != use->object) {
            target++;
        }
        for (Stretch next = {0, use->start};
             bytes && repeats->kept_bytes + bytes <= MOST_KEPT_BYTES &&
             target_next_written(target, &next.start, &next.end);
             bytes += sizeof next) {
            VECTOR_PUSH(result->stretches, next);
        }
        repeat->kept_bytes += bytes;
        repeats->kept_bytes += bytes;
        if (repeats->kept_bytes > MOST_KEPT_BYTES) {
            drop_results(repeats, repeat);
            return;
        }
        if (use->writes) {
            result->bytes = memcpy(alloc_resize(NULL, use->end - use->start, 1),
                                   use->object->data + use->start, use->end - use->start);
        }
    }
}

static void restore_results(const Repeat *repeat, bool is_checked) {
    for (size_t i = 0; i < repeat->count; i++) {
        const DeferredUse *use = &repeat->uses[i];
        VECTOR_EACH (stretch, repeat->results[i].stretches) {
            object_note_change(use->object);
            uint64_t bytes = stretch->end - stretch->start;
            memcpy(use->object->data + stretch->start,
                   repeat->results[i].bytes + (stretch->start - use->start), bytes);
            if (is_checked) {
                shadow_fill(use->object, stretch->start, bytes, 0);
            }
        }
    }
}

// Brings the launch's entry to the front. If it has none, it takes over the oldest.
static Repeat *find(Repeats *repeats, const Launch *launch) {
    size_t at = 0;
    Repeat **all = repeats->launches;
    while (at < REMEMBERED_LAUNCHES && all[at] &&
           !races_is_same_launch(all[at]->operation, all[at]->parameters, launch)) {
        at++;
    }
    bool is_new = at == REMEMBERED_LAUNCHES || !all[at];
    at = LESSER(at, REMEMBERED_LAUNCHES - 1U);
    Repeat *repeat = all[at] ? all[at] : NEW(Repeat);
    memmove(all + 1, all, at * sizeof(Repeat *));
    if (is_new) {
        drop_results(repeats, repeat);
        *repeat = (Repeat){launch->operation, launch->parameters};
    }
    return all[0] = repeat;
}

static bool may_repeat(const Repeat *repeat, const Launch *launch) {
    for (const DeferredUse *use = repeat->uses; use < repeat->uses + repeat->count; use++) {
        if (use->object->freed || use->object->lazy || !launch_reaches(launch, use->object)) {
            return false;
        }
    }
    return repeat->steps && repeat->destroyed_textures == count_destroyed_textures(launch->machine);
}

static bool is_worth_a_look(const Repeat *repeat) {
    uint64_t bytes = 0;
    for (const DeferredUse *use = repeat->uses; use < repeat->uses + repeat->count; use++) {
        bytes += use->end - use->start;
    }
    return bytes <= repeat->steps * HASHED_BYTES_PER_STEP;
}

// The race check must learn of the launch as if it had run.
static bool defer_again(const Repeat *repeat, const Launch *launch) {
    for (size_t i = 0; i < repeat->count; i++) {
        if (target_may_conflict(launch, &repeat->uses[i])) {
            return false;
        }
    }
    if (races_defer_again(launch, repeat->operation)) {
        return true;
    }
    DeferredUse uses[MOST_TARGETS];
    uint64_t bytes = 0;
    for (size_t i = 0; i < repeat->count; i++) {
        uses[i] = repeat->uses[i];
        bytes += repeat->is_steered && uses[i].reads ? races_contents_bytes(&uses[i]) : 0;
    }
    if (!races_can_keep(launch->machine, bytes, repeat->steps)) {
        return false;
    }
    for (size_t i = 0; i < repeat->count; i++) {
        uses[i].contents =
            repeat->is_steered && uses[i].reads ? races_copy_contents(&uses[i]) : NULL;
    }
    races_defer(launch, uses, repeat->count);
    return true;
}

// True if the inputs have their old fingerprint, and the outputs are in place or can be put back.
static bool has_same_contents(Repeats *repeats, Repeat *repeat, const Launch *launch) {
    // A launch whose inputs keep changing is looked at less and less often.
    bool is_due = !(repeat->misses & (repeat->misses - 1));
    repeat->misses += !is_due;
    bool has_inputs = is_due && may_repeat(repeat, launch) && is_worth_a_look(repeat);
    repeat->inputs_of = has_inputs ? launch->operation : NULL;
    uint64_t inputs = has_inputs ? fingerprint(launch->machine, repeat, false) : 0;
    if (!has_inputs || !repeat->has_outputs || inputs != repeat->inputs) {
        repeat->misses += has_inputs && repeat->has_outputs;
        repeat->inputs = inputs;
        repeat->has_outputs = repeat->wants_results = false;
        drop_results(repeats, repeat);
        return false;
    }
    repeat->misses = 0;
    repeat->wants_results =
        !repeat->kept_bytes && fingerprint(launch->machine, repeat, true) != repeat->outputs;
    return !repeat->wants_results;
}

bool repeat_skip(Repeats *repeats, Launch *launch) {
    Repeat *repeat = find(repeats, launch);
    bool is_checked = launch->mode == MODE_CHECK;
    bool is_in_place = may_repeat(repeat, launch) && is_undisturbed(launch->machine, repeat);
    repeat->inputs_of = NULL;
    if (!(is_in_place || has_same_contents(repeats, repeat, launch)) ||
        (is_checked && !defer_again(repeat, launch))) {
        return false;
    }
    if (!is_in_place) {
        restore_results(repeat, is_checked);
        note_versions(launch->machine, repeat);
    }
    repeat->operation = launch->operation;
    launch->operation->was_repeated = true;
    launch->operation->ran_in_lockstep = !repeat->is_interpreted;
    launch->steps = repeat->steps;
    return true;
}

// The threads may have come upon the objects in another order.
static bool has_same_uses(const Repeat *repeat, const Summary *summary) {
    size_t found = 0;
    for (const DeferredUse *now = summary->uses; now < summary->uses + summary->count; now++) {
        for (const DeferredUse *use = repeat->uses; use < repeat->uses + repeat->count; use++) {
            found += use->object == now->object && use->start == now->start &&
                     use->end == now->end && use->reads == now->reads && use->writes == now->writes;
        }
    }
    return found == repeat->count && found == summary->count;
}

void repeat_remember(Repeats *repeats, const Summary *summary) {
    const Launch *launch = summary->launch;
    Repeat *repeat = find(repeats, launch);
    drop_results(repeats, repeat);
    repeat->operation = launch->operation;
    repeat->is_steered = summary->is_steered;
    repeat->is_interpreted = !summary->targets;
    repeat->destroyed_textures = count_destroyed_textures(launch->machine);
    repeat->steps = summary->steps;
    repeat->has_outputs = repeat->inputs_of == launch->operation && has_same_uses(repeat, summary);
    if (!repeat->has_outputs) {
        repeat->count = summary->count;
        for (size_t i = 0; i < repeat->count; i++) {
            repeat->uses[i] = summary->uses[i];
            repeat->fingerprints[i] = (Fingerprint){0};
        }
        note_versions(launch->machine, repeat);
        return;
    }
    note_versions(launch->machine, repeat);
    repeat->outputs = fingerprint(launch->machine, repeat, true);
    if (repeat->wants_results && summary->targets) {
        keep_results(repeats, repeat, summary->targets);
    }
}

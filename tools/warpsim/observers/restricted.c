// Finds broken __restrict__ promises: bytes that are written, and reached through two parameters of
// which one is restricted. To read what was written through the other is an error, since the
// compiler may keep or fetch the old value. The other orders, as in an elementwise kernel that is
// run in place, are undefined too but mostly work, and get a warning.
//
// PTX and its DWARF keep no trace of the keyword, so it is read from the function's source. Nothing
// is recorded unless a restricted parameter shares its object with another. A kernel's promise is
// for all its threads, and each byte remembers its last reader and writer. A device function's is
// for one call, whose latest accesses are kept.
//
// The other writer may also be an earlier launch that this one overlaps. read_only.c looks for it.
#include "warpsim/observers/restricted.h"

#include <ctype.h>
#include <string.h>

#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/platform.h"
#include "warpsim/core/machine/report.h"
#include "warpsim/observers/pointers.h"
#include "warpsim/observers/read_only.h"

enum { MAX_SITES = 256, KEPT_ACCESSES = 32 };

// An access in the source, and the parameter that it goes through.
typedef struct {
    Place place;
    int base;
    bool writes;
} Site;

typedef struct {
    const Object *object;
    uint64_t bytes;
    uint8_t *sites[2]; // Of each byte's last read and write, or 0.
} History;

typedef struct {
    VECTOR(History) histories;
    Site sites[MAX_SITES];
    unsigned site_count;
} KernelState;

typedef struct {
    BaseSet restricted;
    unsigned count;
    struct {
        Site site;
        Access access;
    } * kept; // A ring, allocated when it is first needed.
} FrameState;

bool restricted_wants(const Launch *launch) {
    return launch->mode == MODE_CHECK;
}

void restricted_on_launch_start(Launch *launch) {
    slot_reset(launch, &SLOT(launch, restricted), sizeof(KernelState));
}

void restricted_on_launch_end(Launch *launch) {
    KernelState *state = SLOT(launch, restricted);
    VECTOR_EACH (history, state->histories) {
        alloc_free_sparse(history->sites[0], history->bytes);
        alloc_free_sparse(history->sites[1], history->bytes);
    }
    free(state->histories.at);
}

// The text from the end of the declaration before the function to its opening brace.
static char *read_signature(const Function *function) {
    const PtxStatement *first = function->ptx->statements.at;
    while (first + 1 < function->ptx->statements.at + function->ptx->statements.count &&
           !first->line) {
        first++;
    }
    Place place = first ? place_at(ptx_file_path(function->module->ptx, first->file), first->line)
                        : (Place){0};
    OWNED char *source = place_is_users(place) ? platform_read_source(place.file) : NULL;
    const char *start = source;
    for (uint32_t line = 1; start && line < place.line; line++) {
        start = text_next_line(start);
    }
    const char *end = start ? strchr(start, '{') : NULL;
    while (end && start > source && !strchr(";}", start[-1])) {
        start--;
    }
    return end ? text_format("%.*s", (int)(end - start), start) : NULL;
}

static const char *skip_word(const char *text, const char *word) {
    text += strspn(text, " \t\r\n");
    size_t length = strlen(word);
    bool matches = text_starts_with(text, word) && !isalnum((unsigned char)text[length]) &&
                   text[length] != '_';
    return matches ? text + length : NULL;
}

static const char *skip_optional(const char *text, const char *word) {
    return skip_word(text, word) ? skip_word(text, word) : text;
}

static bool declares_restricted(const char *signature, const char *name) {
    for (const char *star = signature; (star = strchr(star, '*'));) {
        const char *at = skip_optional(++star, "const");
        at = skip_word(at, "__restrict__") ? skip_word(at, "__restrict__")
                                           : skip_word(at, "__restrict");
        if (at && skip_word(skip_optional(at, "const"), name)) {
            return true;
        }
    }
    return false;
}

static BaseSet restricted_parameters(Machine *machine, const Function *function) {
    Table *known = slot_ensure(&SLOT(machine, restricted), sizeof *known);
    BaseSet *set = table_get(known, NULL, (uintptr_t)function);
    if (!set) {
        set = arena_take(&machine->words, 1, sizeof *set);
        table_put(known, NULL, (uintptr_t)function, set);
        OWNED char *signature = function->parameters.count ? read_signature(function) : NULL;
        const Bases *bases =
            signature && strstr(signature, "__restrict") ? bases_of(function) : NULL;
        for (unsigned i = 0; bases && i < bases->count; i++) {
            const Base *base = &bases->at[i];
            *set |= base->parameter && base->name && declares_restricted(signature, base->name)
                        ? BIT(i)
                        : 0;
        }
    }
    return *set;
}

bool restricted_has_promises(Machine *machine, const Function *function) {
    return function->parameters.count > 1 && restricted_parameters(machine, function);
}

// A frame only ever serves one function.
void restricted_on_frame_open(Warp *warp, Frame *frame) {
    FrameState *state = SLOT(frame, restricted);
    if (!state) {
        state = slot_reset(warp->launch, &SLOT(frame, restricted), sizeof *state);
        state->restricted = restricted_parameters(warp->launch->machine, frame->function);
    }
    state->count = 0;
}

static bool breaks_promise(const Frame *frame, Site now, Site earlier) {
    const FrameState *state = SLOT(frame, restricted);
    return now.base != earlier.base && (now.writes || earlier.writes) &&
           state->restricted & (BIT(now.base) | BIT(earlier.base));
}

static const char *name_of(const Frame *frame, Site site) {
    const char *name = bases_of(frame->function)->at[site.base].name;
    return name ? name : "another parameter";
}

static void report(Warp *warp, const Frame *frame, const Access *access, unsigned lane, Site now,
                   Site earlier) {
    Machine *machine = warp->launch->machine;
    bool reads_stale = earlier.writes && access->direction != ACCESS_STORE;
    Cause cause = {.kind = FINDING_API_MISUSE,
                   .place = now.place,
                   .subject = frame->function,
                   .is_hazard = !reads_stale};
    Finding *finding = report_lanes(warp, lane_bit(lane), cause);
    if (!finding) {
        return;
    }
    finding->other = earlier.place;
    finding->message = describe(machine,
                                "this %s through %s what was %s through %s, though __restrict__ "
                                "promises that they are apart",
                                now.writes ? "writes" : "reads", name_of(frame, now),
                                earlier.writes ? "written" : "read", name_of(frame, earlier));
    finding->evidence = describe(
        machine, "%s %s %s", report_thread(warp, lane), now.writes ? "writes" : "reads",
        describe_part(machine, access->object, (int64_t)access->offsets[lane], access->bytes));
    finding->detail = describe(
        machine, "%s gives both the same memory.",
        frame->caller
            ? describe(machine, "The call of %s on %s", frame->function->name,
                       describe_place(machine,
                                      frame->caller->function->code.at[frame->return_to - 1].place,
                                      now.place))
            : describe(machine, "The launch on %s",
                       describe_place(
                           machine, describe_call_site(machine, warp->launch->operation->call_site),
                           now.place)));
    finding->advice = "The compiler may reorder the two, or reuse an old value. Pass separate "
                      "arrays, or take __restrict__ away.";
}

static uint8_t site_number(KernelState *state, Site site) {
    for (unsigned i = 1; i <= state->site_count; i++) {
        const Site *known = &state->sites[i];
        if (known->base == site.base && known->writes == site.writes &&
            place_equal(known->place, site.place)) {
            return (uint8_t)i;
        }
    }
    if (state->site_count + 1 == MAX_SITES) {
        return 0;
    }
    state->sites[++state->site_count] = site;
    return (uint8_t)state->site_count;
}

static const History *history_for(KernelState *state, const Object *object) {
    VECTOR_EACH (history, state->histories) {
        if (history->object == object) {
            return history;
        }
    }
    VECTOR_PUSH(
        state->histories,
        {object, object->bytes, {alloc_sparse(object->bytes), alloc_sparse(object->bytes)}});
    return &state->histories.at[state->histories.count - 1];
}

static void check_in_kernel(Warp *warp, const Frame *frame, const Access *access, Site site) {
    KernelState *state = SLOT(warp->launch, restricted);
    const History *history = history_for(state, access->object);
    uint8_t number = site_number(state, site);
    FOR_EACH_LANE (lane, access->lanes) {
        uint64_t offset = access->offsets[lane];
        for (unsigned i = 0; i < 2 * access->bytes; i++) {
            uint8_t earlier = history->sites[i < access->bytes][offset + (i & (access->bytes - 1))];
            if (earlier && breaks_promise(frame, site, state->sites[earlier])) {
                report(warp, frame, access, lane, site, state->sites[earlier]);
                break;
            }
        }
        memset(history->sites[site.writes] + offset, number, access->bytes);
    }
}

static void check_in_call(Warp *warp, const Frame *frame, const Access *access, Site site) {
    FrameState *state = SLOT(frame, restricted);
    state->kept = state->kept
                      ? state->kept
                      : arena_take(&warp->launch->arena, KEPT_ACCESSES, sizeof *state->kept);
    for (unsigned i = 0; i < LESSER(state->count, (unsigned)KEPT_ACCESSES); i++) {
        const Access *earlier = &state->kept[i].access;
        bool may_clash =
            earlier->object == access->object && breaks_promise(frame, site, state->kept[i].site);
        FOR_EACH_LANE (lane, may_clash ? access->lanes & earlier->lanes : 0) {
            if (access->offsets[lane] < earlier->offsets[lane] + earlier->bytes &&
                earlier->offsets[lane] < access->offsets[lane] + access->bytes) {
                report(warp, frame, access, lane, site, state->kept[i].site);
            }
        }
    }
    state->kept[state->count++ % KEPT_ACCESSES] = (__typeof__(*state->kept)){site, *access};
}

// Whether another parameter points into the object, and one of the two is restricted.
static bool has_rival(const Warp *warp, const Frame *frame, int base, const Access *access) {
    const Bases *bases = bases_of(frame->function);
    BaseSet restricted = ((const FrameState *)SLOT(frame, restricted))->restricted;
    for (int i = 0; i < (int)bases->count; i++) {
        if (i != base && bases->at[i].parameter && restricted & (BIT(i) | BIT(base)) &&
            pointers_pick(warp, frame, BIT(i), access->object, first_lane(access->lanes)) == i) {
            return true;
        }
    }
    return false;
}

static bool writes_through(const Function *function, int base) {
    VECTOR_EACH (instruction, function->code) {
        if ((instruction->opcode == OP_STORE || instruction->opcode == OP_ATOMIC) &&
            bases_roots(function, instruction) & BIT(base)) {
            return true;
        }
    }
    return false;
}

// nvcc takes the read-only path for a restricted pointer that is only read, whether or not it is
// const. One that is also written gets plain loads, which mostly stay in their place.
static void check_overlap(Warp *warp, const Frame *frame, int base, const Access *access) {
    if (warp->launch->operation->starts_early && access->instruction->opcode == OP_LOAD &&
        access->instruction->risk != RISK_READ_ONLY && !access->instruction->is_volatile &&
        !access->instruction->scope &&
        ((const FrameState *)SLOT(frame, restricted))->restricted & BIT(base)) {
        read_only_check_overlap(warp, access, "__restrict__",
                                writes_through(frame->function, base));
    }
}

void restricted_on_access(Warp *warp, const Access *access) {
    const Frame *outermost = NULL;
    for (const Frame *frame = warp->frame; frame; frame = frame->caller) {
        outermost = ((const FrameState *)SLOT(frame, restricted))->restricted ? frame : outermost;
    }
    if (!outermost || !bases_are_followed(access->instruction)) {
        return;
    }
    BaseSet roots = bases_roots(warp->frame->function, access->instruction);
    for (const Frame *frame = warp->frame; frame != outermost->caller; frame = frame->caller) {
        int base = pointers_pick(warp, frame, roots, access->object, first_lane(access->lanes));
        if (base < 0 || !bases_of(frame->function)->at[base].parameter) {
            return;
        }
        check_overlap(warp, frame, base, access);
        if (has_rival(warp, frame, base, access)) {
            Site site = {report_place(warp->frame, access->instruction), base,
                         access->direction != ACCESS_LOAD};
            (frame->caller ? check_in_call : check_in_kernel)(warp, frame, access, site);
        }
        roots = pointers_in_caller(frame, base);
    }
}

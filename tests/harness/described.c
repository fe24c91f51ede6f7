#include "tests/harness/described.h"

#include "tests/harness/cases/instance.h"
#include "tests/harness/estimate.h"
#include "tests/harness/growth.h"
#include "tests/harness/ideas.h"
#include "tests/harness/rivals.h"
#include "tests/harness/run.h"
#include "tests/harness/selection.h"
#include "tests/harness/tally.h"

// Filled before main, and read by the ideas, which are given only their case.
static StepCheck *registered;
static VECTOR(Instance *) instances;

typedef VECTOR(size_t) Rows;

void step_check_register(StepCheck *check) {
    check->next = registered;
    registered = check;
}

static const StepCheck *find_check(Trial *trial) {
    static const StepCheck NO_IDEAS = {0};
    const char *name = json_text_at(trial->request, "check");
    const StepCheck *check = registered;
    while (check && !text_equal(check->name, name)) {
        check = check->next;
    }
    if (registered && !check) {
        trial_conclude(trial, VERDICT_GRADER_ERROR, "The checks have no STEP(%s).", name);
    }
    return check ? check : &NO_IDEAS;
}

static bool is_listed(const char *words, const char *word) {
    OWNED char *spaced_words = text_format(" %s ", words ? words : "");
    OWNED char *spaced_word = text_format(" %s ", word);
    return strstr(spaced_words, spaced_word);
}

// The simulated cases come first, since that worker is given only those.
static Rows rows_of(const Problem *problem, const StepCheck *check) {
    Rows rows = {0};
    for (CaseUse use = CASE_CHECKED; use <= CASE_ON_GPU; use++) {
        for (size_t row = 0; row < problem->case_count; row++) {
            const CaseInfo *info = problem_row(problem, row);
            if (info->use == use &&
                (!info->group || !check->name || is_listed(check->groups, info->group))) {
                VECTOR_PUSH(rows, row);
            }
        }
    }
    return rows;
}

static void expect_groups_exist(Trial *trial, const Problem *problem, const StepCheck *check) {
    Command groups = {0};
    command_add_split(&groups, check->groups);
    VECTOR_EACH (group, groups.words) {
        size_t row = 0;
        while (row < problem->case_count && !text_equal(problem_row(problem, row)->group, *group)) {
            row++;
        }
        if (row == problem->case_count) {
            trial_conclude(trial, VERDICT_GRADER_ERROR, "No case is in the group %s.", *group);
        }
    }
    command_free(&groups);
}

// The row at which ideas are judged.
static size_t judged_row(Trial *trial, const Problem *problem, const Rows *rows) {
    for (size_t i = rows->count; i > 0; i--) {
        const CaseInfo *info = problem_row(problem, rows->at[i - 1]);
        if (info->use == CASE_CHECKED && !info->is_hidden) {
            return rows->at[i - 1];
        }
    }
    trial_conclude(trial, VERDICT_GRADER_ERROR, "The step has no case that is not GPU_ONLY.");
}

static Call *add_filled_call(Trial *trial, Instance *instance) {
    Call *call = trial_add_call(trial, "%s", instance->label);
    call->card_only = case_info(instance->values)->use == CASE_ON_GPU && !selection_name(trial);
    VECTOR_EACH (buffer, instance->buffers) {
        VECTOR_PUSH(call->buffers, *buffer);
    }
    // The worker gets the values, and none of this process's addresses.
    int64_t numbers[MAX_NUMBERS] = {0};
    Case *values = instance_bind(instance, (void *[MAX_BUFFERS]){0});
    memset(values, 0, sizeof(CaseInfo));
    memcpy(numbers, values, instance->problem->case_bytes);
    free(values);
    for (size_t i = 0; i < MAX_NUMBERS; i++) {
        call_number(call, numbers[i]);
    }
    VECTOR_PUSH(instances, instance);
    return ((CaseInfo *)instance->values)->call = call;
}

static Call *add_call(Trial *trial, Instance *instance) {
    VECTOR_EACH (earlier, trial->calls) {
        if (text_equal((*earlier)->label, instance->label)) {
            trial_conclude(trial, VERDICT_GRADER_ERROR, "Two cases are labelled '%s'. Add a NOTE.",
                           instance->label);
        }
    }
    instance_fill(instance);
    instance_run_reference(instance);
    instance_tolerate(instance);
    return add_filled_call(trial, instance);
}

const Case *case_in_group(const char *group) {
    const Case *last = NULL;
    VECTOR_EACH (instance, instances) {
        const CaseInfo *info = case_info((*instance)->values);
        last = info->use == CASE_CHECKED && text_equal(info->group, group) && info->call->trace &&
                       !(*instance)->is_enlarged
                   ? (*instance)->values
                   : last;
    }
    if (!last) {
        trial_conclude(case_trial(instances.at[0]->values), VERDICT_GRADER_ERROR,
                       "The step runs no case of the group %s.", group);
    }
    return last;
}

Trial *case_trial(const Case *c) {
    return case_info(c)->call->trial;
}

static const Instance *judged;

static bool ask_idea(Trial *trial, const Stage *stage) {
    (void)trial;
    (*(void (*const *)(const Case *))stage->subject)(judged->values);
    return true;
}

static void add_ideas(Stages *stages, const StepCheck *check) {
    const char *name = check->idea_names;
    for (size_t i = 0; check->ideas[i]; i++) {
        name += strspn(name, ", ");
        int length = (int)strcspn(name, ", ");
        VECTOR_PUSH(*stages, {text_format("idea: %.*s", length, name), ask_idea, &check->ideas[i]});
        name += length;
    }
}

// Runs more cases where the first ones were judged. False if the trial has no calls.
static bool run_apart(Trial *trial) {
    if (trial->calls.count) {
        Stages stages = {0};
        (run_is_traced(trial) ? stages_add_card : stages_add_simulation)(&stages, trial);
        stages_run(&stages, trial);
    }
    return trial->calls.count;
}

// Simulates and compares the case with each of its sizes multiplied in turn. Those cases are a
// trial of their own, so that the ideas still see the first one's counts. Returns the last, or
// NULL.
static const Case *run_enlarged(const Case *c, int factor) {
    const Instance *small = case_info(c)->instance;
    const Case *last = NULL;
    Trial *larger = NEW(Trial);
    *larger = *case_trial(c);
    larger->calls = (__typeof__(larger->calls)){0};
    for (const Argument *size = small->problem->arguments; size->name; size++) {
        Instance *instance =
            size->kind == ARGUMENT_SIZE
                ? instance_enlarge(small->problem, small->row, trial_seed(larger), size, factor)
                : NULL;
        if (instance) {
            add_call(larger, instance);
            last = instance->values;
        }
    }
    if (!run_apart(larger)) {
        free(larger);
    }
    return last;
}

const Case *case_enlarged(const Case *c, int factor) {
    const Case *larger = run_enlarged(c, factor);
    if (!larger) {
        trial_conclude(case_trial(c), VERDICT_GRADER_ERROR,
                       "The case has no SIZE that can be multiplied by %d.", factor);
    }
    return larger;
}

static bool try_larger_sizes(Trial *trial, const Stage *stage) {
    (void)stage;
    int factor = trial->was_simulated ? growth_factor(trial, case_info(judged->values)->call) : 1;
    return factor > 1 && run_enlarged(judged->values, factor);
}

const Case *case_try_group(const Case *c, const char *group, const char *missed_idea) {
    const Case *last = NULL;
    Trial apart = *case_trial(c);
    apart.calls = (__typeof__(apart.calls)){0};
    apart.missed_idea = missed_idea;
    for (size_t row = 0; row < judged->problem->case_count; row++) {
        if (text_equal(problem_row(judged->problem, row)->group, group)) {
            Instance *instance = instance_choose(judged->problem, row, trial_seed(&apart));
            add_call(&apart, instance);
            last = instance->values;
        }
    }
    if (!run_apart(&apart)) {
        trial_conclude(&apart, VERDICT_GRADER_ERROR, "No case is in the group %s.", group);
    }
    return last;
}

// With ten tiles, a look-back by one lane finds every neighbour finished in about one order in ten.
void few_spills(const Case *c) {
    const Call *call = case_info(c)->call;
    double registers = call_largest(call, "registers"),
           spilled = call_largest(call, "spilled_bytes");
    cr_assert(
        spilled <= 256 || spilled <= 4 * registers,
        "A thread may have only %.0f registers, and spills about %.0f bytes to local memory. Let "
        "__launch_bounds__ ask for fewer threads or blocks, or keep fewer values in each thread.",
        registers, spilled);
}

double case_blocks_looking_back(const Case *c) {
    enum { ORDERS = 7 };
    const CaseInfo *info = case_info(c);
    double blocks = call_handoffs(info->call, "reading_several");
    for (int order = 1; blocks == 0 && order < ORDERS; order++) {
        Trial again = *case_trial(c);
        again.calls = (__typeof__(again.calls)){0};
        again.order = order;
        Call call = *info->call;
        call.trial = &again;
        memset(call.answers, 0, sizeof call.answers);
        VECTOR_PUSH(again.calls, &call);
        run_apart(&again);
        blocks = call_handoffs(&call, "reading_several");
        free(again.calls.at);
    }
    return blocks;
}

static Instance *find_enlarged(Trial *trial, const Problem *problem, size_t row) {
    for (const Argument *size = problem->arguments; size->name; size++) {
        for (int factor = 2; size->kind == ARGUMENT_SIZE && factor <= GROWTH_LIMIT; factor++) {
            Instance *instance = instance_enlarge(problem, row, trial_seed(trial), size, factor);
            if (instance && selection_names(selection_name(trial), 0, instance->label)) {
                return instance;
            }
            if (instance) {
                instance_free(instance);
            }
        }
    }
    return NULL;
}

// An empty name means the case at which ideas are judged.
static Instance *find_named(Trial *trial, const Problem *problem, const Rows *rows) {
    const char *name = selection_name(trial);
    size_t last = judged_row(trial, problem, rows);
    if (!*name) {
        return instance_choose(problem, last, trial_seed(trial));
    }
    Text listing = {0};
    for (size_t i = 0; i < rows->count; i++) {
        Instance *instance = instance_choose(problem, rows->at[i], trial_seed(trial));
        if (selection_names(name, i + 1, instance->label)) {
            free(listing.at);
            return instance;
        }
        text_addf(&listing, "%3zu  %s\n", i + 1, instance->label);
        instance_free(instance);
    }
    Instance *enlarged = find_enlarged(trial, problem, last);
    if (!enlarged) {
        selection_refuse(trial, listing.at);
    }
    free(listing.at);
    return enlarged;
}

void described_plan(Trial *trial, Stages *stages) {
    const Problem *problem = problem_described();
    const StepCheck *check = find_check(trial);
    expect_groups_exist(trial, problem, check);
    trial->multiprocessors =
        check->multiprocessors ? check->multiprocessors : trial->multiprocessors;
    trial->refused_practice = check->strict;
    trial->bytes_per_launch = check->bytes_per_launch;
    trial->devices = check->devices ? check->devices : trial->devices;
    Rows rows = rows_of(problem, check);
    size_t last = judged_row(trial, problem, &rows);
    if (estimate_is_asked_for(trial)) {
        const Reduction *reduction = estimate_reduce(trial, problem, last);
        add_filled_call(trial, reduction->instance);
        estimate_add_stage(stages, reduction);
        free(rows.at);
        return;
    }
    if (selection_name(trial)) {
        add_call(trial, find_named(trial, problem, &rows));
        rows.count = 0;
    }
    VECTOR_EACH (row, rows) {
        if (problem_row(problem, *row)->use == CASE_CHECKED || trial_has_worker(trial, true)) {
            Instance *instance = instance_choose(problem, *row, trial_seed(trial));
            add_call(trial, instance);
            judged = *row == last ? instance : judged;
        }
    }
    free(rows.at);
    if (json_object_get(trial->request, "export")) {
        stages_add_export(stages);
        return;
    }
    if (json_object_get(trial->request, "rivals")) {
        rivals_add_stage(stages);
        return;
    }
    if (trial_asks_for(trial, "tally")) {
        tally_add_stages(stages, trial);
        return;
    }
    stages_add_simulation(stages, trial);
    if (judged) {
        VECTOR_PUSH(*stages, {text_copy("is right at larger sizes"), try_larger_sizes});
    }
    stages_add_card(stages, trial);
    if (judged) {
        add_ideas(stages, check);
    }
}

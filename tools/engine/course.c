#include "engine/course.h"

#include <ctype.h>
#include <glob.h>
#include <ini.h>
#include <stddef.h>
#include <string.h>

#include "common/files.h"
#include "common/process.h"

enum { DEFAULT_POINTS = 10 };

const char *const CHALLENGE_TOPICS[] = {"images and signals",
                                        "simulation",
                                        "reductions and scans",
                                        "linear algebra",
                                        "machine learning",
                                        "irregular work",
                                        NULL};
const char *const CHALLENGE_DIFFICULTIES[] = {"easy", "medium", "hard", NULL};

typedef struct {
    const char *key;
    size_t field;
} TextKey;

static const TextKey TUTORIAL_KEYS[] = {
    {"title", offsetof(Tutorial, title)},
    {"bench_libraries", offsetof(Tutorial, bench_libraries)},
    {"topic", offsetof(Tutorial, topic)},
    {"difficulty", offsetof(Tutorial, difficulty)},
    {"lessons", offsetof(Tutorial, lessons)},
    {NULL},
};

static const TextKey STEP_KEYS[] = {
    {"task", offsetof(Step, task)},
    {"hint1", offsetof(Step, hints[0])},
    {"hint2", offsetof(Step, hints[1])},
    {"hint3", offsetof(Step, hints[2])},
    {"hint4", offsetof(Step, hints[3])},
    {"hint5", offsetof(Step, hints[4])},
    {"function", offsetof(Step, function)},
    {"problem", offsetof(Step, problem)},
    {"check", offsetof(Step, check)},
    {"call", offsetof(Step, call)},
    {"example", offsetof(Step, example)},
    {"needs", offsetof(Step, needs)},
    {"libraries", offsetof(Step, libraries)},
    {"example_libraries", offsetof(Step, example_libraries)},
    {"bench", offsetof(Step, bench)},
    {"bench_before", offsetof(Step, bench_before)},
    {"subject", offsetof(Step, subject)},
    {NULL},
};

char *step_file(const Step *step, const char *name) {
    return text_format("%s/%s", step->tutorial->folder, name);
}

char *step_check_file(const Step *step, const char *name) {
    return text_format("%s/%s", step->tutorial->checks, name);
}

static char *checks_folder(const char *folder) {
    OWNED char *flat = text_format("%s/steps.ini", folder);
    return file_exists(flat) ? text_copy(folder) : text_format("%s/checks", folder);
}

bool course_is_tutorial(const char *folder) {
    OWNED char *checks = checks_folder(folder);
    OWNED char *path = text_format("%s/steps.ini", checks);
    return file_exists(path);
}

bool step_has_example(const Step *step) {
    OWNED char *path = step_file(step, step->example);
    return !step->function || file_exists(path);
}

bool step_is_optional(const Step *step) {
    return step->tutorial->is_challenge && !step->lacks_solution;
}

bool step_shares_problem(const Step *step, const Step *other) {
    return step->tutorial == other->tutorial &&
           (step->problem ? text_equal(step->problem, other->problem) : !other->problem);
}

bool step_list_has(const StepList *steps, const Step *step) {
    VECTOR_EACH (each, *steps) {
        if (*each == step) {
            return true;
        }
    }
    return false;
}

int step_list_width(const StepList *steps) {
    size_t width = 0;
    VECTOR_EACH (step, *steps) {
        width = GREATER(width, strlen((*step)->full_name));
    }
    return (int)width;
}

bool course_is_step_name(const char *name) {
    for (const char *c = name; *c; c++) {
        if (!isalnum((unsigned char)*c) && *c != '_') {
            return false;
        }
    }
    return *name;
}

static Step *step_for(Tutorial *tutorial, const char *name) {
    VECTOR_EACH (step, tutorial->steps) {
        if (text_equal(step->name, name)) {
            return step;
        }
    }
    VECTOR_PUSH(tutorial->steps,
                {.tutorial = tutorial,
                 .name = text_copy(name),
                 .full_name = text_format("%s/%s", tutorial->name, name),
                 .exercise = text_format("%s/%s.cu", tutorial->folder, name),
                 .solution = text_format("%s/solutions/%s.cu", tutorial->folder, name),
                 .starter = text_format("%s/" STARTERS_FOLDER "/%s.cu", tutorial->folder, name),
                 .points = DEFAULT_POINTS});
    return &tutorial->steps.at[tutorial->steps.count - 1];
}

// False if the key is not among these. An indented line continues the value before it, and arrives
// under the same key.
static bool read_text(void *owner, const TextKey *keys, const char *key, const char *more) {
    while (keys->key && !text_equal(keys->key, key)) {
        keys++;
    }
    if (keys->key) {
        char **text = (char **)((char *)owner + keys->field);
        OWNED char *before = *text;
        *text = before ? text_format("%s\n%s", before, more) : text_copy(more);
    }
    return keys->key;
}

static int read_key(void *context, const char *section, const char *key, const char *value) {
    Tutorial *tutorial = context;
    if (text_equal(section, "tutorial")) {
        return read_text(tutorial, TUTORIAL_KEYS, key, value);
    }
    if (!course_is_step_name(section)) {
        return false;
    }
    Step *step = step_for(tutorial, section);
    if (read_text(step, STEP_KEYS, key, value)) {
        return true;
    }
    if (text_equal(key, "added")) {
        step->is_added = text_equal(value, "yes");
        return step->is_added;
    }
    if (text_equal(key, "traced")) {
        step->may_be_traced = text_equal(value, "yes");
        return step->may_be_traced;
    }
    unsigned long long points;
    if (!text_equal(key, "points") || !text_to_number(value, &points) || points > MAX_POINTS) {
        return false;
    }
    step->points = (int)points;
    return true;
}

static bool read_need(Step *step, const char *need) {
    char *end;
    if (text_starts_with(need, "sm_")) {
        step->capability = (int)strtol(need + strlen("sm_"), &end, 10);
        step->is_for_one_chip = text_equal(end, "a");
        return !*end || step->is_for_one_chip;
    }
    if (isdigit((unsigned char)*need)) {
        step->gpu_count = (int)strtol(need, &end, 10);
        return text_equal(end, "_cards");
    }
    step->needs_gpu |= text_equal(need, "card");
    step->uses_opencl |= text_equal(need, "opencl");
    return text_equal(need, "card") || text_equal(need, "opencl");
}

static bool read_needs(Step *step) {
    Command needs = {0};
    bool understood = true;
    command_add_split(&needs, step->needs);
    VECTOR_EACH (need, needs.words) {
        understood &= read_need(step, *need);
    }
    command_free(&needs);
    return understood;
}

static char *complete_step(Step *step, const char *path) {
    step->lacks_solution = !file_exists(step->solution) && file_exists(step->starter);
    if (step->lacks_solution) {
        free(step->solution);
        step->solution = text_copy(step->starter);
    }
    step->check = step->check ? step->check : text_copy(step->name);
    OWNED char *description = text_format("%s/%s_problem.h", step->tutorial->checks,
                                          step->problem    ? step->problem
                                          : step->function ? step->function
                                                           : "");
    if (step->problem && !file_exists(description)) {
        return text_format("%s: [%s] has no %s", path, step->name, description);
    }
    if (!step->problem && step->function && file_exists(description)) {
        step->problem = text_copy(step->function);
    }
    step->call = step->call || step->problem ? step->call : text_copy("call.c");
    step->example = step->example ? step->example : text_copy("main.cu");
    return !step->task ? text_format("%s: [%s] has no task", path, step->name)
           : !read_needs(step)
               ? text_format(
                     "%s: [%s] needs '%s', and only card, N_cards, sm_NN and opencl are known",
                     path, step->name, step->needs)
           : !file_exists(step->solution)
               ? text_format("%s: [%s] has no %s", path, step->name, step->solution)
               : NULL;
}

static char *expect_one_of(const char *path, const char *key, const char *value,
                           const char *const *choices) {
    Text listing = {0};
    for (; *choices && !text_equal(*choices, value); choices++) {
        text_addf(&listing, "%s%s", listing.length ? ", " : "", *choices);
    }
    OWNED char *known = text_take(&listing);
    return *choices ? NULL : text_format("%s: a challenge's %s is one of: %s", path, key, known);
}

static char *complete_challenge(const Course *course, Tutorial *tutorial, const char *path) {
    Step *step = tutorial->steps.at;
    if (tutorial->steps.count != 1 || !text_equal(step->name, tutorial->name)) {
        return text_format("%s: a challenge has one step, which is named after its folder", path);
    }
    free(tutorial->name);
    free(step->full_name);
    tutorial->name = text_format(CHALLENGES_FOLDER "/%s", step->name);
    step->full_name = text_copy(tutorial->name);
    step->function = step->function ? step->function : text_copy(step->name);
    step->bench = step->bench ? step->bench : text_copy("headline");
    VECTOR_EACH (other, course->steps) {
        if (text_equal((*other)->full_name, step->full_name)) {
            return text_format("%s has the same name as %s; rename it", tutorial->folder,
                               (*other)->tutorial->folder);
        }
    }
    char *problem = expect_one_of(path, "topic", tutorial->topic, CHALLENGE_TOPICS);
    return problem
               ? problem
               : expect_one_of(path, "difficulty", tutorial->difficulty, CHALLENGE_DIFFICULTIES);
}

static char *load_tutorial(Course *course, const char *folder) {
    OWNED char *inside = text_format("%s/steps.ini", folder);
    Tutorial *tutorial = NEW(Tutorial);
    tutorial->folder = path_folder(inside);
    tutorial->checks = checks_folder(tutorial->folder);
    OWNED char *path = text_format("%s/steps.ini", tutorial->checks);
    tutorial->name = text_copy(path_name(tutorial->folder));
    VECTOR_PUSH(course->tutorials, tutorial);
    int bad_line = ini_parse(path, read_key, tutorial);
    if (bad_line) {
        return bad_line < 0 ? text_format("cannot read %s", path)
                            : text_format("%s:%d: an unknown key, a bad name or value, or a line "
                                          "of more than 190 bytes",
                                          path, bad_line);
    }
    if (!tutorial->title) {
        return text_format("%s: [tutorial] has no title", path);
    }
    tutorial->is_challenge = tutorial->topic || tutorial->difficulty || tutorial->lessons;
    char *problem = tutorial->is_challenge ? complete_challenge(course, tutorial, path) : NULL;
    for (size_t i = 0; i < tutorial->steps.count && !problem; i++) {
        problem = complete_step(&tutorial->steps.at[i], path);
        VECTOR_PUSH(course->steps, &tutorial->steps.at[i]);
    }
    return problem;
}

char *course_add(Course *course, const char *folder) {
    OWNED char *real = realpath(folder, NULL);
    VECTOR_EACH (tutorial, course->tutorials) {
        OWNED char *other = realpath((*tutorial)->folder, NULL);
        if (real && text_equal(real, other)) {
            return NULL;
        }
        if (real && text_equal(path_name(real), (*tutorial)->name)) {
            return text_format("%s has the same name as %s; rename it", folder, other);
        }
    }
    return load_tutorial(course, folder);
}

static char *load_folders(Course *course, const char *pattern) {
    glob_t found = {0};
    char *problem = NULL;
    glob(pattern, GLOB_ONLYDIR, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && !problem; i++) {
        const char *folder = found.gl_pathv[i];
        problem = course_is_tutorial(folder) ? load_tutorial(course, folder) : NULL;
    }
    globfree(&found);
    return problem;
}

char *course_load(Course *course) {
    char *problem = load_folders(course, "*");
    problem = problem ? problem : load_folders(course, CHALLENGES_FOLDER "/*");
    OWNED char *others = text_copy(getenv("TUTORIALS") ? getenv("TUTORIALS") : "");
    for (char *rest = others, *folder; !problem && (folder = strsep(&rest, ":"));) {
        problem = *folder ? course_add(course, folder) : NULL;
    }
    return problem || course->steps.count
               ? problem
               : text_copy("there are no tutorials here; run this in the course's top folder");
}

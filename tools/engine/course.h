// The tutorials and their steps, as each folder's steps.ini describes them. A challenge is a
// tutorial of one step, with a topic and a difficulty.
#pragma once

#include <stdbool.h>

#include "common/alloc.h"

enum { MAX_HINTS = 5, MAX_POINTS = 1000 };

// A handout has the untouched exercises here, in place of the solutions.
#define STARTERS_FOLDER "starters"
#define CHALLENGES_FOLDER "challenges"

// What a challenge's steps.ini may say, in the order of the site's list. Each ends with NULL.
extern const char *const CHALLENGE_TOPICS[], *const CHALLENGE_DIFFICULTIES[];

// docs/adding-a-step.md explains each key. Text that is not given is NULL, unless it has a default.
typedef struct {
    const struct Tutorial *tutorial;
    char *name;      // "vector_add_grid"
    char *full_name; // "tutorial02/vector_add_grid", or "challenges/sobel"
    char *exercise, *solution, *starter;
    char *task, *hints[MAX_HINTS];
    char *function; // NULL for a step with its own main.
    char *check, *call, *example, *needs, *libraries, *example_libraries, *bench, *bench_before;
    char *problem; // NULL unless checks/PROBLEM_problem.h describes what it computes.
    char *subject; // For a step that is a Criterion test: the file of checks/ that it tests.
    int points;
    bool is_added;       // It joined its tutorial after learners had begun.
    bool lacks_solution; // `solution` is then only the untouched exercise.

    bool needs_gpu, uses_opencl;
    bool may_be_traced;   // A trace on the GPU judges a file that the simulator cannot run.
    int gpu_count;        // The fewest that it runs on.
    int capability;       // Such as 80; 0 for any.
    bool is_for_one_chip; // It runs on that capability alone, as sm_90a does.
} Step;

typedef struct Tutorial {
    char *folder, *name, *title, *bench_libraries;
    char *checks; // The folder that has steps.ini: checks/, or in the flat layout `folder` itself.
    VECTOR(Step) steps;

    bool is_challenge;        // Its `name` is then its step's full name.
    char *topic, *difficulty; // Of a challenge.
    char *lessons;            // The numbers of the tutorials that it needs, as "04 06".
} Tutorial;

typedef VECTOR(const Step *) StepList;

typedef struct {
    VECTOR(Tutorial *) tutorials;
    StepList steps;
} Course;

// Reads every folder here that has a steps.ini, then the challenges, then the folders listed in
// TUTORIALS, with colons between. Returns NULL, or a message for the caller to free.
char *course_load(Course *course);

// Adds the tutorial in this folder, unless it is there already. Returns the same.
char *course_add(Course *course, const char *folder);

// Whether the folder has a steps.ini, in checks/ or beside the exercises.
bool course_is_tutorial(const char *folder);

bool course_is_step_name(const char *name);

// Finds a step, a tutorial's steps, or with NULL all. A name may be loose: "02", "vector_add_grid",
// "challenges", or a path, which may add a tutorial. Returns NULL, or a message with suggestions to
// free.
char *course_select(Course *course, const char *name, StepList *steps);

// The tutorial that a name or a number such as "04" means, or NULL.
const Tutorial *course_tutorial_named(const Course *course, const char *name);

// A challenge never holds a learner up, unless it was assigned.
bool step_is_optional(const Step *step);

// False for a function whose tutorial has no main.cu to call it.
bool step_has_example(const Step *step);

// Whether the two are checked by one program, and timed by one.
bool step_shares_problem(const Step *step, const Step *other);

bool step_list_has(const StepList *steps, const Step *step);

// The length of the longest full name.
int step_list_width(const StepList *steps);

// A file in the step's tutorial, or among its checks. The caller frees the path.
char *step_file(const Step *step, const char *name);
char *step_check_file(const Step *step, const char *name);

// Says what each step of a described problem must show beside the right output, in
// checks/NAME_check.c. Without that file, a step runs every case and needs no idea.
//
//     IDEA(coalesced, 32 * COUNT(global_load_sectors) / (4.0 * c->n), <, 1.5,
//          "Loads touch %.1f times the sectors that the array fills.");
//
//     static void one_launch(const Case *c) {
//         cr_assert_eq(call_launches(CALL), 1, "The sum should take one launch.");
//     }
//
//     STEP(sum_single_pass, IDEAS(coalesced, one_launch), .groups = "ragged");
//
// An idea is a function that makes Criterion assertions. If one fails, the verdict is "misses the
// point", so its message should say what was seen and what to do. `c` is the step's last case in
// the table that is not GPU_ONLY. trial.h has the functions that tell what a call did.
#pragma once

#include "tests/harness/problem.h"
#include "tests/harness/trial.h"

// These read the case that is called `c`. docs/warpsim.md lists the counters.
#define CALL (c->info.call)
#define COUNT(counter) call_count(CALL, #counter)     // Summed over the launches.
#define LARGEST(counter) call_largest(CALL, #counter) // In any one launch.
#define RATIO(counter, per) call_ratio(CALL, #counter, #per)

// False where a trace on the GPU takes the simulator's place.
#define IS_COUNTED (json_object_get(call_launch(CALL, 0), "counters") != NULL)

// An idea that compares one figure with a limit. The figure is the message's first argument.
#define IDEA(name, figure, comparison, limit, message, ...)                                        \
    static void name(const Case *c) {                                                              \
        double seen = (figure);                                                                    \
        cr_assert(seen comparison(limit), message, seen, ##__VA_ARGS__);                           \
    }                                                                                              \
    static void name(const Case *c)

// The idea of a step about registers. The best kernels spill a little, so it allows 256 bytes for
// each thread, or as many as its registers hold.
void few_spills(const Case *c);

// The step's last case in this group, for an idea that looks at more than one.
const Case *case_in_group(const char *group);

// Simulates a case of the table again with its SIZE multiplied, and checks the output. It is for an
// idea that a small case leaves in doubt, such as whether a grid stops growing.
const Case *case_enlarged(const Case *c, int factor);

// Simulates the cases of a group that the step does not list, in a worker of their own. With a
// `missed_idea`, a fault that shows only there "misses the point", and this text precedes its
// report. Returns the last of them.
const Case *case_try_group(const Case *c, const char *group, const char *missed_idea);

// The blocks that read what several others published, as in a look-back and never in a chain.
// Whether a look-back has to depends on the order of the blocks, so 0 means that it did in none of
// several.
double case_blocks_looking_back(const Case *c);

// For an idea whose failure is a "wrong answer" (trial_expect_output), and the like.
Trial *case_trial(const Case *c);

enum { MAX_IDEAS = 16 };

typedef struct StepCheck {
    const char *name;
    void (*ideas[MAX_IDEAS + 1])(const Case *c); // They are asked in this order.
    const char *idea_names;
    const char *groups;  // With spaces between. It runs their cases, and those in no group.
    int multiprocessors; // Of the simulated GPU: 2 by default, so that small grids overflow it.
    int devices;         // How many GPUs are simulated: 1 by default.
    const char
        *strict; // A common practice that this step may not rely on, as for warpsim --strict.
    int bytes_per_launch; // For a host that steers a loop: it may copy back so many more for each.
    struct StepCheck *next;
} StepCheck;

#define IDEAS(...) IDEAS_EXPANDED(__VA_ARGS__)
#define IDEAS_EXPANDED(...) .ideas = {__VA_ARGS__}, .idea_names = #__VA_ARGS__

// After the step's name come IDEAS and any other members of StepCheck.
#define STEP(step, ...)                                                                            \
    static StepCheck step_check_##step;                                                            \
    __attribute__((constructor)) static void step_check_add_##step(void) {                         \
        step_check_register(&step_check_##step);                                                   \
    }                                                                                              \
    static StepCheck step_check_##step = {.name = #step, __VA_ARGS__}

void step_check_register(StepCheck *check);

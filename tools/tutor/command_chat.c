// chat: links the capstone's steps that pass into one program, and lets GPT-2 write with it. The
// capstone's chat/ folder has that program, and the script that gives it weights and tokens.
#include <stdlib.h>

#include "common/files.h"
#include "engine/check_many.h"
#include "engine/estimate.h"
#include "tutor/tutor.h"

#define CAPSTONE "tutorial19"
#define ENVIRONMENT "build/chat-venv"

// The capstone's steps, in order. Those from WHOLE_MODEL on need no other.
enum {
    EMBED,
    LAYERNORM,
    MATVEC,
    ATTENTION,
    SAMPLE,
    FUSED,
    WHOLE_MODEL,
    NARROW_MODEL,
    OVERLAPPED_MODEL,
    STEP_COUNT
};

typedef struct {
    Tutor *tutor;
    const Step *steps;
    bool is_linked[STEP_COUNT];
} Chat;

static const char *source_of(void *context, const Step *step) {
    return tutor_source(((Chat *)context)->tutor, step);
}

static Outcome check(void *context, const Step *step) {
    return check_step(&((Chat *)context)->tutor->engine, step, source_of(context, step));
}

static void report(void *context, const Step *step, const Outcome *outcome) {
    Chat *chat = context;
    chat->is_linked[step - chat->steps] = outcome->verdict == VERDICT_PASS;
    if (outcome->verdict != VERDICT_PASS && outcome->verdict != VERDICT_NOT_STARTED) {
        printf("%s is left out: %s. make check STEP=%s says why.\n", step->name,
               verdict_name(outcome->verdict), step->name);
    }
}

// The model runs without the simulator's checks, so only steps that have passed them take part.
static void try_steps(Chat *chat, int first, int last) {
    StepList steps = {0};
    for (int i = first; i <= last; i++) {
        chat->is_linked[i] = chat->tutor->uses_solutions;
        VECTOR_PUSH(steps, &chat->steps[i]);
    }
    if (!chat->tutor->uses_solutions) {
        check_many(&chat->tutor->engine, (ManyChecks){&steps, chat, source_of, check, report});
    }
    free(steps.at);
}

static void choose_steps(Chat *chat, int last) {
    if (last >= WHOLE_MODEL) {
        try_steps(chat, last, last);
    }
    if (!chat->is_linked[last]) {
        try_steps(chat, EMBED, LESSER(last, FUSED));
    }
    if (chat->is_linked[FUSED]) {
        chat->is_linked[LAYERNORM] = chat->is_linked[MATVEC] = false;
    }
}

static bool needs_reference(const Chat *chat) {
    const bool *has = chat->is_linked;
    return !has[WHOLE_MODEL] && !has[NARROW_MODEL] && !has[OVERLAPPED_MODEL] &&
           !(has[EMBED] && has[ATTENTION] && has[SAMPLE] &&
             (has[FUSED] || (has[LAYERNORM] && has[MATVEC])));
}

// It is built for the GPU that the last step needs.
static Built build_program(Chat *chat, const Step *last, Backend backend) {
    Command linked = {0};
    Text names = {0};
    for (int i = 0; i < STEP_COUNT; i++) {
        if (chat->is_linked[i]) {
            command_add(&linked, source_of(chat, &chat->steps[i]));
            text_addf(&names, "%s%s", names.length ? ", " : "", chat->steps[i].name);
        }
    }
    OWNED char *list = text_take(&names);
    if (linked.words.count) {
        printf("GPT-2 on %s %s%s.\n\n", chat->tutor->uses_solutions ? "our" : "your", list,
               needs_reference(chat) ? ", and the C reference for the rest" : "");
    } else {
        puts("GPT-2 on the C reference, since no step of " CAPSTONE " passes yet.\n");
    }
    fflush(stdout);
    Built built =
        build_product(&chat->tutor->engine,
                      (Product){PRODUCT_EXAMPLE, last, CAPSTONE "/chat/main.cu", backend, &linked});
    command_free(&linked);
    return built;
}

static int write_text(const Tutor *tutor, const char *program, Backend backend) {
    const Engine *engine = &tutor->engine;
    Command command = {0};
    command_add(&command, ENVIRONMENT "/bin/python", CAPSTONE "/chat/chat.py", "--seed",
                engine->settings.seed);
    command_addf(&command, "--where=on %s",
                 backend == BACKEND_GPU ? engine->host.gpu.name : "this CPU [sim]");
    command_add_all(&command, (const char *const *)tutor->program_arguments);
    command_add(&command, "--");
    if (backend == BACKEND_SIMULATOR) {
        command_add(&command, engine->host.warpsim, "--no-check", "--run");
    }
    command_add(&command, program);
    return process_run_for_status(&command);
}

static void announce_estimate(void) {
    fputs("Estimating the rate on a GPU. This happens once for these kernels.\n", stderr);
}

static void print_estimate(Chat *chat, const Built *program) {
    Engine *engine = &chat->tutor->engine;
    if (needs_reference(chat)) {
        puts("Once every piece is a kernel, this also estimates the rate on a GPU.");
        return;
    }
    OWNED char *refusal = estimate_refusal_of_gpu(engine);
    if (refusal) {
        printf("There is no estimate. %s", refusal);
        return;
    }
    Estimate estimate = estimate_program(engine, program, announce_estimate);
    if (estimate.gap) {
        printf("There is no estimate. %s", estimate.gap);
    } else {
        printf("Estimated for the %s, with 256 positions in the cache: %.0f tokens/s.\n",
               engine->settings.gpu, 1e3 / estimate.milliseconds);
    }
    estimate_free(&estimate);
}

// Returns NULL, or what is wrong.
static const char *find_steps(Chat *chat, int *last) {
    const Tutor *tutor = chat->tutor;
    const Tutorial *capstone = course_tutorial_named(&tutor->course, CAPSTONE);
    if (!capstone || capstone->steps.count != STEP_COUNT || !file_exists(CAPSTONE "/chat")) {
        return "chat needs the whole of " CAPSTONE ", which this copy of the course lacks";
    }
    chat->steps = capstone->steps.at;
    if (tutor->file) {
        return "chat takes no file: it uses the steps of " CAPSTONE;
    }
    if (tutor->names_steps && tutor->steps.at[0]->tutorial != capstone) {
        return "chat takes a step of " CAPSTONE ", the last that it is to use";
    }
    // The narrow weights change the text, so they must be asked for.
    *last = tutor->steps.count == 1 ? (int)(tutor->steps.at[0] - chat->steps) : WHOLE_MODEL;
    return NULL;
}

int command_chat(Tutor *tutor) {
    Chat chat = {tutor};
    int last = 0;
    const char *problem = find_steps(&chat, &last);
    if (problem) {
        fprintf(stderr, "tutor: %s\n", problem);
        return STATUS_USAGE;
    }
    OWNED char *reason = NULL;
    Backend backend = engine_choose_backend(&tutor->engine, &chat.steps[last], &reason);
    if (reason) {
        fprintf(stderr, "chat: unavailable. %s\n", reason);
        return STATUS_FAILED;
    }
    Command setup = {0};
    command_add(&setup, "tools/scripts/venv.sh", ENVIRONMENT, CAPSTONE "/chat/requirements.txt");
    if (process_run_for_status(&setup)) {
        return STATUS_FAILED;
    }
    choose_steps(&chat, last);
    Built built = build_program(&chat, &chat.steps[last], backend);
    fputs(built.status && built.log ? built.log : "", stderr);
    int status = built.status || write_text(tutor, built.path, backend) ? STATUS_FAILED : 0;
    if (!status && backend == BACKEND_SIMULATOR && !text_equal(getenv("TIMING"), "0")) {
        print_estimate(&chat, &built);
    }
    built_free(&built);
    return status;
}

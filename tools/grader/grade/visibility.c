#include "grader/grade/visibility.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "engine/libraries.h"
#include "engine/toolkit.h"

#define SYSTEM_PATHS                                                                               \
    "/usr:/bin:/sbin:/lib:/lib64:/sys:/etc/alternatives:/etc/ld.so.cache:/etc/OpenCL:"             \
    "/etc/nvcc.profile:/etc/debian_version:/etc/os-release"

static void add_list(Command *paths, const char *list, const char *separators) {
    OWNED char *copy = text_copy(list ? list : "");
    for (char *rest = copy, *path; (path = strsep(&rest, separators));) {
        path += strspn(path, " ");
        if (*path == '/') {
            command_add(paths, path);
        }
    }
}

// The program's folder, and the installation that it belongs to.
static void add_installation(Command *paths, const char *program) {
    if (program && *program == '/') {
        OWNED char *home = toolkit_folder(program);
        command_add(paths, text_equal(home, "/") ? program : home, program);
    }
}

static char *show_tools(Grading *grading) {
    Engine *engine = &grading->engine;
    Sandbox *sandbox = &grading->sandbox;
    Command wanted = {0};
    add_list(&wanted, SYSTEM_PATHS, ":");
    add_list(&wanted, grading->assignment.visible, "\n");
    add_list(&wanted, getenv("LD_LIBRARY_PATH"), ":");
    add_list(&wanted, getenv("LIBRARY_PATH"), ":");
    add_list(&wanted, getenv("CPATH"), ":");
    add_installation(&wanted, engine->host.clang);
    add_installation(&wanted, engine->host.nvcc);
    VECTOR_EACH (library, engine->host.libraries) {
        command_add(&wanted, library->package);
    }
    command_add(&wanted, grading->stage.public_folder);
    OWNED char *support = text_format("%s/lib/warpsim", engine->host.tools);
    OWNED char *header = text_format("%s/include/cuda_runtime.h", support);
    bool is_ready = true;
    if (sandbox_can_reach(sandbox, engine->host.warpsim) && sandbox_can_reach(sandbox, header)) {
        command_add(&wanted, engine->host.warpsim, support);
    } else {
        is_ready = stage_publish_simulator(&grading->stage, engine);
    }
    char *problem = is_ready ? NULL : text_format("cannot copy warpsim: %s", strerror(errno));
    VECTOR_EACH (path, wanted.words) {
        if (sandbox_can_reach(sandbox, *path)) {
            command_add(&sandbox->visible, *path);
        }
    }
    command_free(&wanted);
    return problem;
}

static void hide_secrets(Grading *grading) {
    const GradeOptions *options = &grading->options;
    Command *secrets = &grading->sandbox.secrets, outside = {0};
    command_add(secrets, options->assignment, options->submissions, options->out,
                options->gradebook);
    command_add_words(secrets, &options->merged);
    add_list(&outside, grading->assignment.tutorials, "\n");
    const char *courses[] = {grading->course, grading->started_in, "/usr/local/share/cuda-course"};
    VECTOR_EACH (task, grading->tasks) {
        for (size_t i = 0; i < COUNT_OF(courses); i++) {
            command_addf(secrets, "%s/%s", courses[i], task->step->tutorial->folder);
            command_addf(secrets, "%s/%s", courses[i], task->step->solution);
        }
    }
    command_add_words(secrets, &outside);
    command_free(&outside);
}

char *visibility_set_up(Grading *grading) {
    const GradeOptions *options = &grading->options;
    Sandbox *sandbox = &grading->sandbox;
    *sandbox = (Sandbox){.stage = &grading->stage, .cards = grading->engine.host.gpu.count};
    VECTOR_EACH (task, grading->tasks) {
        free(libraries_missing(&grading->engine.host, task->step->libraries));
        libraries_install_stand_ins(&grading->engine.host, grading->course, task->step->libraries);
    }
    char *problem = sandbox_make_slots(sandbox, LESSER(options->jobs, grading->jobs.count),
                                       !geteuid() && !text_equal(options->isolation, "none"));
    problem = problem ? problem : show_tools(grading);
    hide_secrets(grading);
    return problem ? problem : sandbox_choose(sandbox, options->isolation);
}

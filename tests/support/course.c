#include "tests/support/course.h"

#include <unistd.h>

static char *copy;
static ProcessResult last;

// The first test of a run to ask lays the course out, which takes longer than copying it.
static char *fresh_course(void) {
    char *path = text_format("build/test-work/course-%d", getppid());
    OWNED char *tutor = support_tool("tutor");
    Command init = {0};
    command_add(&init, "flock", "build/test-work", "sh", "-ec",
                "[ -e $1 ] || { \"$0\" init $1.new; mv $1.new $1; }", tutor, path);
    ProcessResult result = support_run(&init);
    support_expect_status(result, 0);
    free(result.output);
    return path;
}

void course_copy_make(void) {
    OWNED char *folder = support_folder();
    OWNED char *fresh = fresh_course();
    copy = text_format("%s/my course", folder);
    Command command = {0};
    command_add(&command, "cp", "-R", fresh, copy);
    last = support_run(&command);
    support_expect_status(last, 0);
}

ProcessResult course_copy_run(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    OWNED char *text = text_formatv(format, arguments);
    va_end(arguments);
    OWNED char *tutor = support_tool("tutor");
    OWNED char *tools = path_folder(tutor);
    OWNED char *path = text_format("%s/../bin:%s:%s", copy, tools, getenv("PATH"));
    Command command = {.folder = copy};
    // No GPU shows, whatever this machine has, unless a test supplies a driver of its own.
    command_add(&command, "env", "CUDA_VISIBLE_DEVICES=", "TUTOR_SYSTEM_ROOT=no-system", "sh",
                "-ec", text);
    command_set(&command, "PATH", path);
    free(last.output);
    return last = support_run(&command);
}

const char *course_copy_folder(void) {
    return copy;
}

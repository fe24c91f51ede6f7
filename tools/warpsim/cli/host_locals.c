#include "warpsim/cli/host_locals.h"

#include <stdio.h>
#include <string.h>

#include "common/files.h"
#include "warpsim/cli/host_loops.h"
#include "warpsim/cli/machine_fault.h"
#include "warpsim/cli/status.h"

#define MARK "  call void @llvm.lifetime."

bool host_locals_are_needed(const char *source) {
    OWNED char *text = file_read_text(source);
    return text && (strstr(text, "Memcpy") || strstr(text, "cudaGraph") ||
                    strstr(text, "HostFunc") || strstr(text, "AddCallback"));
}

// From clang 22 a mark does not give the size, which is then worked out from the variable's alloca.
static void add_local_call(Text *text, const char *mark, const char *function) {
    const char *event = text_starts_with(mark, MARK "start") ? "begins" : "ends";
    const char *arguments = strchr(mark, '(') + 1;
    text_addf(text, "  call void @__warpsim_local_%s(", event);
    if (!text_starts_with(arguments, "i64")) {
        const char *name = arguments + strcspn(arguments, "%)");
        OWNED char *definition = text_format("\n  %.*s = alloca ", (int)strcspn(name, ")"), name);
        const char *type = strstr(function, definition);
        const char *end = type ? strstr(type += strlen(definition), ", align") : NULL;
        text_addf(text, "i64 ptrtoint (ptr getelementptr (%.*s, ptr null, i32 1) to i64), ",
                  end ? (int)(end - type) : 2, end ? type : "{}");
    }
    text_add(text, arguments, (size_t)(text_next_line(mark) - arguments));
}

static bool may_signal(const char *line) {
    const char *equals = memchr(line, '=', strcspn(line, "\n"));
    return text_starts_with(line, "  store atomic") || text_starts_with(line, "  store volatile") ||
           (equals && text_starts_with(line, "  %") &&
            (text_starts_with(equals, "= atomicrmw") || text_starts_with(equals, "= cmpxchg")));
}

// The marks stay, so that variables of different scopes still share their stack slots.
static char *add_calls(const char *ir) {
    const char *pointer = strstr(ir, "@llvm.lifetime.start.p0i8") ? "i8*" : "ptr", *function = ir;
    Text text = {0};
    bool has_marks = false;
    for (const char *line = ir; *line; line = text_next_line(line)) {
        text_add(&text, line, (size_t)(text_next_line(line) - line));
        function = text_starts_with(line, "define ") ? line : function;
        if (text_starts_with(line, MARK)) {
            add_local_call(&text, line, function);
            has_marks = true;
        } else if (may_signal(line)) {
            text_addf(&text, "  call void @__warpsim_signals()\n");
        }
    }
    text_addf(&text, "declare void @__warpsim_signals()\n");
    if (has_marks) {
        text_addf(&text,
                  "declare void @__warpsim_local_begins(i64, %s)\n"
                  "declare void @__warpsim_local_ends(i64, %s)\n",
                  pointer, pointer);
    }
    return text_take(&text);
}

int host_locals_compile(const Clang *clang, const char *path) {
    OWNED char *ir = file_read(path, NULL);
    OWNED char *guarded = ir ? host_loops_guard_calls(ir) : NULL;
    OWNED char *watched = guarded ? add_calls(guarded) : NULL;
    OWNED char *watched_path = text_format("%s.ll", path);
    if (!watched || !file_write_text(watched_path, watched)) {
        return machine_fault_writing(watched_path);
    }
    Command command = {.capture = true};
    command_add(&command, clang->path, "-o", path);
    command_add_split(&command,
                      "-c -O1 -Xclang -disable-llvm-passes -ffp-contract=off -gdwarf-4 -x ir");
    command_add(&command, watched_path);
    int status = clang_run_tool("clang", &command);
    remove(watched_path);
    return status;
}

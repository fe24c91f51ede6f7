#include "warpsim/cli/nested_launches.h"

#include <ctype.h>
#include <string.h>

#include "common/files.h"
#include "warpsim/core/program/place.h"

enum { FIRST_WITH_OWN_LAUNCHES = 22 };

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static const char *past(const char *from, const char *ending) {
    const char *found = strstr(from, ending);
    return found ? found + strlen(ending) : from + strlen(from);
}

// The end of the comment or literal that starts here, or `at` if none does.
static const char *end_of_inert(const char *source, const char *at) {
    char before = at > source ? at[-1] : ' ';
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
        return at[1] == '/' ? at + strcspn(at, "\n") : past(at + 2, "*/");
    }
    if (*at == '"' && before == 'R') {
        OWNED char *ending = text_format(")%.*s\"", (int)strcspn(at + 1, "("), at + 1);
        return past(at, ending);
    }
    if (*at != '"' && (*at != '\'' || isxdigit((unsigned char)before))) {
        return at;
    }
    const char *end = at + 1;
    while (*end && *end != *at && *end != '\n') {
        end += end[0] == '\\' && end[1] ? 2 : 1;
    }
    return end + (*end == *at);
}

// A copy with only spaces where comments and literals were.
static char *only_code(const char *source) {
    char *code = text_copy(source);
    for (const char *at = source; *at;) {
        const char *end = end_of_inert(source, at);
        memset(code + (at - source), ' ', (size_t)(end - at));
        at = end > at ? end : at + 1;
    }
    return code;
}

static size_t back_over_space(const char *code, size_t at) {
    while (at && (isspace((unsigned char)code[at - 1]) || code[at - 1] == '\\')) {
        at--;
    }
    return at;
}

// `code[at - 1]` closes the brackets.
static size_t back_over_brackets(const char *code, size_t at, char open) {
    char close = code[at - 1];
    int depth = 0, parentheses = 0;
    do {
        char c = code[--at];
        depth += parentheses ? 0 : (c == close) - (c == open);
        parentheses += open == '<' ? (c == ')') - (c == '(') : 0;
    } while (at && depth);
    return at;
}

// A kernel is named by an expression in parentheses, or by names and template arguments that :: or
// ## join.
static size_t start_of_kernel(const char *code, size_t chevrons) {
    size_t start = back_over_space(code, chevrons);
    if (start && code[start - 1] == ')') {
        start = back_over_brackets(code, start, '(');
        if (!start || !is_in_name(code[start - 1])) {
            return start;
        }
    }
    for (size_t at = start;;) {
        at = at && code[at - 1] == '>' ? back_over_space(code, back_over_brackets(code, at, '<'))
                                       : at;
        size_t end = at;
        while (at && is_in_name(code[at - 1])) {
            at--;
        }
        bool is_keyword = end - at >= 4 && (!strncmp(code + at, "else", end - at) ||
                                            (end - at == 6 && !strncmp(code + at, "return", 6)));
        if (at == end || is_keyword) {
            return start;
        }
        start = at;
        at = back_over_space(code, at);
        if (at < 2 ||
            (strncmp(code + at - 2, "::", 2) != 0 && strncmp(code + at - 2, "##", 2) != 0)) {
            return start;
        }
        start = at - 2;
        at = back_over_space(code, start);
    }
}

// Just after the arguments, or 0 if this is no launch.
static size_t end_of_launch(const char *code, size_t chevrons) {
    bool is_in_arguments = false;
    int depth = 0;
    for (size_t at = chevrons; code[at] && depth >= 0 && (depth || code[at] != ';'); at++) {
        is_in_arguments |= !depth && code[at] == '(' && back_over_space(code, at) >= chevrons + 6 &&
                           text_starts_with(code + back_over_space(code, at) - 3, ">>>");
        depth += (code[at] == '(') - (code[at] == ')');
        if (is_in_arguments && !depth) {
            return at + 1;
        }
    }
    return 0;
}

char *nested_launches_wrap(const char *source) {
    OWNED char *code = only_code(source);
    Text wrapped = {0};
    size_t done = 0;
    for (const char *found = code; (found = strstr(found, "<<<")); found += 3) {
        size_t start = start_of_kernel(code, (size_t)(found - code)),
               end = end_of_launch(code, (size_t)(found - code));
        if (end && start >= done) {
            text_addf(&wrapped, "%.*s __WARPSIM_LAUNCH(%.*s)", (int)(start - done), source + done,
                      (int)(end - start), source + start);
            done = end;
        }
    }
    if (done) {
        text_addf(&wrapped, "%s", source + done);
    }
    return wrapped.at;
}

bool nested_launches_are_refused(const char *output) {
    static const char *const SIGNS[] = {"call to __global__ function from __",
                                        "reference to __global__ function",
                                        "kernel launch from __device__"};
    bool is_refused = false;
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        is_refused |= strstr(output, SIGNS[i]) != NULL;
    }
    return is_refused;
}

static bool add_copy(NestedLaunches *nested, const char *file, Overlays *overlays) {
    VECTOR_EACH (known, nested->files.words) {
        if (text_equal(*known, file)) {
            return false;
        }
    }
    command_add(&nested->files, file);
    OWNED char *text = overlays_read(overlays, file);
    OWNED char *wrapped = text ? nested_launches_wrap(text) : NULL;
    return wrapped && overlays_write(overlays, file, wrapped);
}

// An error in a macro has a note for the file that defines it.
static char *file_named_in(const char *line) {
    OWNED char *text = text_format("%.*s", (int)strcspn(line, "\n"), line);
    char *end = strstr(text, ": error: ");
    end = end ? end : strstr(text, ": note: expanded from");
    for (int numbers = 0; end && numbers < 2; numbers++) {
        end = memrchr(text, ':', (size_t)(end - text));
    }
    return end ? text_format("%.*s", (int)(end - text), text) : NULL;
}

bool nested_launches_prepare(NestedLaunches *nested, const Clang *clang, const char *output,
                             Overlays *overlays, bool is_relocatable) {
    bool launches = nested_launches_are_refused(output), has_changed = false;
    bool calls_runtime = is_relocatable && strstr(output, "no matching function for call to 'cuda");
    if ((launches || calls_runtime) && !nested->flags.words.count) {
        command_add(&nested->flags, "-include");
        command_addf(&nested->flags, "%s/include/warpsim/nested.h", clang->support);
        nested->are_clangs_own =
            clang->version >= FIRST_WITH_OWN_LAUNCHES || strstr(output, "-fgpu-rdc");
        has_changed = true;
    }
    for (const char *line = output; launches && *line; line = text_next_line(line)) {
        OWNED char *file = file_named_in(line);
        has_changed |=
            file && place_is_users(place_at(file, 1)) && add_copy(nested, file, overlays);
    }
    return has_changed;
}

void nested_launches_free(NestedLaunches *nested) {
    command_free(&nested->files);
    command_free(&nested->flags);
}

#include "warpsim/cli/tolerance.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

#include "common/files.h"
#include "warpsim/cli/repair.h"
#include "warpsim/core/program/place.h"

// From warpsim/launch.h. It is as long as __host__, so that clang's messages can be put right.
#define INLINE_HOST "__inln__"

// A line of clang's that has a place.
typedef struct {
    char *file, *message;
    unsigned long line, column;
} Diagnostic;

typedef VECTOR(Diagnostic) Diagnostics;

// Each takes a file's text and the place in it that clang names. It returns the new text, or NULL.
typedef char *Rewrite(const char *text, const char *at);

static char *replace(const char *text, const char *start, const char *end, const char *with) {
    Text result = {0};
    text_addf(&result, "%.*s%s", (int)(start - text), text, with);
    for (const char *at = start; at < end; at++) {
        text_add(&result, at, *at == '\n');
    }
    text_addf(&result, "%s", end);
    return result.at;
}

static bool is_in_name(char sign) {
    return isalnum((unsigned char)sign) || sign == '_';
}

static const char *start_of_line(const char *text, const char *at) {
    const char *end = memrchr(text, '\n', (size_t)(at - text));
    return end ? end + 1 : text;
}

// Goes back over "Class<T>::".
static const char *start_of_qualified(const char *text, const char *at) {
    while (at - text >= 3 && text_starts_with(at - 2, "::")) {
        at -= 2;
        for (int depth = 0; at > text && (depth || at[-1] == '>' || is_in_name(at[-1])); at--) {
            depth += (at[-1] == '>') - (at[-1] == '<');
        }
    }
    return at;
}

static char *add_host_and_device(const char *text, const char *at) {
    at = start_of_qualified(text, at);
    return replace(text, at, at, " __attribute__((host, device)) ");
}

static bool says_device(const char *text, const char *at) {
    const char *start = at;
    while (start > text && !strchr(";{}", start[-1])) {
        start--;
    }
    return memmem(start, (size_t)(at - start), "__device__", strlen("__device__"));
}

static char *add_device(const char *text, const char *at) {
    at = start_of_qualified(text, at);
    return says_device(text, at) ? NULL : replace(text, at, at, " __device__ ");
}

// nvcc only warns of a host function's call in a function for both sides. clang lets that pass in
// an inline function, for as long as no kernel reaches it.
static char *make_inline_on_device(const char *text, const char *at) {
    while (at > text && !text_starts_with(at, "__device__")) {
        at--;
    }
    const char *line = start_of_line(text, at);
    size_t length = strcspn(line, "\n");
    const char *host = memmem(line, length, "__host__", strlen("__host__"));
    return host && !memmem(line, length, "inline", strlen("inline"))
               ? replace(text, host, host + strlen("__host__"), INLINE_HOST)
               : NULL;
}

// kernel<<<{2, 3}, {4, 4}>>>()
static char *name_launch_shape(const char *text, const char *at) {
    const char *line = start_of_line(text, at);
    bool is_shape = *at == '{' && memmem(line, (size_t)(at - line), "<<<", 3) &&
                    !memmem(line, (size_t)(at - line), ">>>", 3);
    return is_shape ? replace(text, at, at, "dim3") : NULL;
}

// Matches from the start of the line. The groups' offsets count from there.
static bool line_matches(const char *line, const char *pattern, regmatch_t *groups, size_t count) {
    regex_t expression;
    if (regcomp(&expression, pattern, REG_EXTENDED) != 0) {
        return false;
    }
    OWNED char *alone = text_format("%.*s", (int)strcspn(line, "\n"), line);
    bool found = regexec(&expression, alone, count, groups, 0) == 0;
    regfree(&expression);
    return found;
}

#define NAME "([A-Za-z_][A-Za-z0-9_]*)"
#define GROUP(line, group) (int)((group).rm_eo - (group).rm_so), (line) + (group).rm_so

// clang names either the pragma, or the statement after it that is no loop.
static char *drop_unroll(const char *text, const char *at) {
    const char *line = start_of_line(text, at);
    while (line > text && line[strspn(line, " \t")] != '#') {
        line = start_of_line(text, line - 1);
    }
    regmatch_t pragma;
    return line_matches(line, "^[ \t]*#[ \t]*pragma[ \t]+unroll[^/]*", &pragma, 1)
               ? replace(text, line, line + pragma.rm_eo, "")
               : NULL;
}

// int counts[n] = {0};
static char *clear_variable_array(const char *text, const char *at) {
    const char *line = start_of_line(text, at);
    regmatch_t groups[4];
    if (!line_matches(line, NAME " *(\\[[^]]*\\])+( *=? *\\{ *(0|0\\.0?f?|false)? *\\} *;)", groups,
                      COUNT_OF(groups))) {
        return NULL;
    }
    OWNED char *clearing = text_format("; __builtin_memset(%.*s, 0, sizeof %.*s);",
                                       GROUP(line, groups[1]), GROUP(line, groups[1]));
    return replace(text, line + groups[3].rm_so, line + groups[3].rm_eo, clearing);
}

// nvcc runs no constructor for a __shared__ variable. The one that has the storage keeps the name,
// for reports.
static char *leave_unconstructed(const char *text, const char *at) {
    const char *line = start_of_line(text, at);
    regmatch_t start[3], next[3];
    if (!line_matches(line, "(static +)?__shared__ ", start, COUNT_OF(start)) ||
        line + start[0].rm_eo >= at) {
        return NULL;
    }
    const char *type = line + start[0].rm_eo, *end = at;
    Text variables = {0};
    do {
        if (!line_matches(end, "^ *" NAME " *((\\[[^]]*\\])*) *[,;]", next, COUNT_OF(next))) {
            free(variables.at);
            return NULL;
        }
        text_addf(
            &variables,
            "auto &%.*s = *({ __shared__ __warpsim_unconstructed<%.*s%.*s> %.*s; &%.*s.value; });",
            GROUP(end, next[1]), (int)(at - type), type, GROUP(end, next[2]), GROUP(end, next[1]),
            GROUP(end, next[1]));
        end += next[0].rm_eo;
    } while (end[-1] == ',');
    OWNED char *declarations = variables.at;
    return replace(text, line + start[0].rm_so, end, declarations);
}

// nvcc gives a function the execution spaces of all its declarations, and clang takes them for
// different functions. A rule with a note may rewrite either place.
static const struct {
    const char *error, *note;
    Rewrite *at_error, *at_note;
} RULES[] = {
    {"^error: __host__ __device__ function .* cannot overload __(host|device)__ function",
     "note: previous declaration is here", NULL, add_host_and_device},
    {"^error: __(host|device)__ function .* cannot overload __host__ __device__ function", NULL,
     add_host_and_device},
    {"^error: out-of-line definition of .* does not match any",
     "note: member declaration nearly matches", add_device, add_device},
    {"^error: (expected a for, .* to follow '#pragma unroll|invalid value '.*'; must be positive)",
     NULL, drop_unroll},
    {"^error: reference to __host__ (function|variable) .* in __host__ __device__", NULL,
     make_inline_on_device},
    {"^error: expected expression", NULL, name_launch_shape},
    {"^error: variable-sized object may not be initialized", NULL, clear_variable_array},
    {"^error: initialization is not supported for __shared__", NULL, leave_unconstructed},
};

static Diagnostics parse(const char *output) {
    Diagnostics all = {0};
    for (const char *line = output; *line; line = text_next_line(line)) {
        regmatch_t groups[5];
        bool lists_header = *line == '.' && line[strspn(line, ".")] == ' ';
        if (!lists_header &&
            line_matches(line, "^([^:]+):([0-9]+):([0-9]+): ((error|warning|note): .*)", groups,
                         COUNT_OF(groups))) {
            VECTOR_PUSH(all, {text_format("%.*s", GROUP(line, groups[1])),
                              text_format("%.*s", GROUP(line, groups[4])),
                              strtoul(line + groups[2].rm_so, NULL, 10),
                              strtoul(line + groups[3].rm_so, NULL, 10)});
        }
    }
    return all;
}

static char *read_users(const Overlays *overlays, const char *file) {
    return place_is_users(place_at(file, 1)) ? overlays_read(overlays, file) : NULL;
}

// NULL if the text has no such place.
static const char *locate(const char *text, const Diagnostic *diagnostic) {
    for (unsigned long line = 1; text && *text && line < diagnostic->line; line++) {
        text = text_next_line(text);
    }
    return text && diagnostic->column - 1 < strcspn(text, "\n") ? text + diagnostic->column - 1
                                                                : NULL;
}

static bool is_marked_device(const Overlays *overlays, const Diagnostic *diagnostic) {
    OWNED char *text = read_users(overlays, diagnostic->file);
    const char *at = locate(text, diagnostic);
    return at && says_device(text, at);
}

// The columns of a line that has changed no longer hold, so its other errors wait for the next run.
static bool apply(Overlays *overlays, Diagnostics *all, const Diagnostic *diagnostic,
                  Rewrite *rewrite) {
    OWNED char *text = read_users(overlays, diagnostic->file);
    const char *at = locate(text, diagnostic);
    OWNED char *rewritten = at && rewrite ? rewrite(text, at) : NULL;
    if (!rewritten || !overlays_write(overlays, diagnostic->file, rewritten)) {
        return false;
    }
    VECTOR_EACH (other, *all) {
        other->column *=
            other->line != diagnostic->line || !text_equal(other->file, diagnostic->file);
    }
    return true;
}

static const Diagnostic *find_note(const Diagnostics *all, size_t error, const char *message) {
    for (size_t i = error + 1; i < all->count && text_starts_with(all->at[i].message, "note");
         i++) {
        if (text_equal(all->at[i].message, message)) {
            return &all->at[i];
        }
    }
    return NULL;
}

static bool apply_rules(Overlays *overlays, Diagnostics *all, size_t index) {
    const Diagnostic *error = &all->at[index];
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        const Diagnostic *note = RULES[i].note ? find_note(all, index, RULES[i].note) : error;
        if (!note || !line_matches(error->message, RULES[i].error, NULL, 0)) {
            continue;
        }
        // A member may also fail to match because of a mistake.
        if (RULES[i].at_error == add_device &&
            is_marked_device(overlays, error) == is_marked_device(overlays, note)) {
            return false;
        }
        return apply(overlays, all, error, RULES[i].at_error) ||
               apply(overlays, all, note, RULES[i].at_note);
    }
    return false;
}

// A source has had these repairs already. A header gets them once it shows an error.
static bool repair_headers(Overlays *overlays, const Diagnostics *all) {
    bool has_changed = false;
    VECTOR_EACH (diagnostic, *all) {
        bool blames = text_starts_with(diagnostic->message, "error") ||
                      text_starts_with(diagnostic->message, "note: expanded from");
        OWNED char *text = blames ? read_users(overlays, diagnostic->file) : NULL;
        OWNED char *repaired = text ? repair_source(text) : NULL;
        has_changed |= repaired && overlays_write(overlays, diagnostic->file, repaired);
    }
    return has_changed;
}

bool tolerance_rewrite(Overlays *overlays, const char *clang_output) {
    Diagnostics all = parse(clang_output);
    bool has_repaired = repair_headers(overlays, &all), has_rewritten = false;
    for (size_t i = 0; !has_repaired && i < all.count; i++) {
        has_rewritten |= apply_rules(overlays, &all, i);
    }
    VECTOR_EACH (diagnostic, all) {
        free(diagnostic->file);
        free(diagnostic->message);
    }
    free(all.at);
    return has_repaired || has_rewritten;
}

void tolerance_restore(char *clang_output) {
    for (char *at = clang_output; (at = strstr(at, INLINE_HOST));) {
        memmove(at, "__host__", sizeof INLINE_HOST - 1);
    }
}

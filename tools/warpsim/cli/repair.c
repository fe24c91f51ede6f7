#include "warpsim/cli/repair.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

#include "common/alloc.h"
#include "common/text.h"

static const char *add_line(Text *text, const char *line) {
    const char *next = text_next_line(line);
    text_add(text, line, (size_t)(next - line));
    return next;
}

// clang 14 writes a 64-bit rotation as below, and forgets to take the count modulo 64.
//     .reg .u32 %amt2;
//     shl.b64 %lhs, VALUE, COUNT;
//     sub.u32 %amt2, 64, COUNT;
static const char *add_rotation(Text *text, const char *shift) {
    const char *subtraction = text_next_line(shift);
    const char *count = memrchr(shift, ' ', (size_t)(subtraction - shift));
    if (!count || !text_starts_with(subtraction, "\tsub.u32 \t%amt2, 64,")) {
        return shift;
    }
    text_addf(text, "\tand.b32 %%amt2, 63,%.*s", (int)(subtraction - count), count);
    text_addf(text, "%.*s %%amt2;\n\tsub.u32 %%amt2, 64, %%amt2;\n", (int)(count - shift), shift);
    return text_next_line(subtraction);
}

// With -fgpu-rdc, clang adds a hash to each static name that the host uses. The host's pass has no
// such option, and asks for the plain name.
static char *without_file_hashes(const char *ptx) {
    Text text = {0};
    for (const char *found; *(found = ptx + strcspn(ptx, "_"));) {
        bool is_mark =
            text_starts_with(found, "__static__") || text_starts_with(found, "__intern__");
        size_t digits = is_mark ? strspn(found + strlen("__static__"), "0123456789abcdef") : 0;
        bool is_hash = digits >= 12;
        text_add(&text, ptx, (size_t)(found - ptx) + !is_hash);
        ptx = found + (is_hash ? strlen("__static__") + digits : 1);
    }
    text_add(&text, ptx, strlen(ptx));
    return text_take(&text);
}

char *repair_ptx(const char *original) {
    OWNED char *plain = without_file_hashes(original);
    const char *ptx = plain;
    Text text = {0};
    for (const char *found; (found = strstr(ptx, "\t.reg .u32 %amt2;\n"));) {
        text_add(&text, ptx, (size_t)(found - ptx));
        ptx = add_rotation(&text, add_line(&text, found));
    }
    text_add(&text, ptx, strlen(ptx));
    return text_take(&text);
}

// The length of three of these signs with any spaces between them, or 0.
static size_t chevrons_at(const char *text, char sign) {
    const char *at = text;
    for (int count = 0; count < 3; count++, at++) {
        at += count ? strspn(at, " \t") : 0;
        if (*at != sign) {
            return 0;
        }
    }
    return (size_t)(at - text);
}

// A launch's shape is followed by its arguments, and ends before its statement does.
static char *closing_chevrons(char *at) {
    for (; *(at += strcspn(at, ">;")) == '>'; at++) {
        size_t length = chevrons_at(at, '>');
        if (length && at[length + strspn(at + length, " \t\r\n")] == '(') {
            return at;
        }
    }
    return NULL;
}

static bool close_up(char *chevrons) {
    char sign = *chevrons;
    size_t length = chevrons_at(chevrons, sign);
    memset(chevrons, ' ', length);
    memset(chevrons, sign, 3);
    return length > 3;
}

// Closes up a launch that an editor has spaced, as in "<< <...>> >". False if there is none.
static bool repair_chevrons(char *source) {
    bool found = false;
    for (char *open = source; (open = strchr(open, '<')); open++) {
        // "operator<< <T>" names a template.
        bool is_operator = open - source >= 8 && text_starts_with(open - 8, "operator");
        char *close = !is_operator && chevrons_at(open, '<') ? closing_chevrons(open) : NULL;
        if (close) {
            found |= close_up(open);
            found |= close_up(close);
        }
    }
    return found;
}

// Moves the alignas of "__shared__ alignas(16) int x" to the front, where clang wants it.
static bool repair_alignment(char *source) {
    static const char SHARED[] = "__shared__ ";
    bool found = false;
    for (char *at = source; (at = strstr(at, "__shared__ alignas(")); at++) {
        const char *close = at + strlen("__shared__ alignas");
        for (int depth = 0;
             *close && *close != '\n' && (depth += (*close == '(') - (*close == ')'));) {
            close++;
        }
        const char *alignment = at + strlen(SHARED);
        if (*close == ')') {
            OWNED char *swapped =
                text_format("%.*s __shared__", (int)(close + 1 - alignment), alignment);
            memcpy(at, swapped, (size_t)(close + 1 - at));
            found = true;
        }
    }
    return found;
}

// To clang, threadIdx and its relatives cannot be copied. Returns the source with a conversion in
// each "auto name = threadIdx;", or NULL if there is none.
static char *repair_copied_builtins(const char *source) {
    regex_t copy;
    if (regcomp(&copy,
                "^[ \t]*(const +)?auto[ [][][A-Za-z0-9_, ]*= *"
                "(threadIdx|blockIdx|blockDim|gridDim) *;",
                REG_EXTENDED | REG_NEWLINE) != 0) {
        return NULL;
    }
    Text text = {0};
    for (regmatch_t parts[3];
         regexec(&copy, source, COUNT_OF(parts), parts, text.at ? REG_NOTBOL : 0) == 0;
         source += parts[2].rm_eo) {
        regmatch_t name = parts[2];
        text_addf(&text, "%.*s__warpsim_copyable(%.*s)", (int)name.rm_so, source,
                  (int)(name.rm_eo - name.rm_so), source + name.rm_so);
    }
    regfree(&copy);
    if (text.at) {
        text_add(&text, source, strlen(source));
    }
    return text.at;
}

// An operand is a number, or one letter and a number or a bracket.
static void add_escaped(Text *text, const char *at, const char *end) {
    for (; at < end; at++) {
        bool is_escaped = text_starts_with(at, "%%");
        bool is_name = *at == '%' && islower((unsigned char)at[1]) && islower((unsigned char)at[2]);
        text_add(text, is_escaped || is_name ? "%%" : at, is_escaped || is_name ? 2 : 1);
        at += is_escaped;
    }
}

// Adds the operands from `at` to the end of the statement, and returns that.
static const char *add_operands(Text *text, const char *at) {
    for (; *at && *at != ';'; at++) {
        bool lacks_comma = *at == ')' && at[1 + strspn(at + 1, " \t\r\n")] == '"';
        text_add(text, lacks_comma ? ")," : at, lacks_comma ? 2 : 1);
    }
    return at;
}

// nvcc lets inline PTX with operands say %laneid, where clang wants %%laneid, and leave out the
// comma between operands. Returns NULL if nothing needs mending.
static char *repair_inline_ptx(const char *source) {
    regex_t statement;
    // Without a colon the text is taken as it stands.
    if (!strstr(source, "asm") ||
        regcomp(&statement,
                "\\<(asm|__asm|__asm__)[[:space:]]*(volatile|__volatile__)?[[:space:]]*\\("
                "([[:space:]]*\"([^\"\\\\]|\\\\.)*\")+[[:space:]]*:",
                REG_EXTENDED) != 0) {
        return NULL;
    }
    Text text = {0};
    const char *rest = source;
    for (regmatch_t found; regexec(&statement, rest, 1, &found, 0) == 0;) {
        text_add(&text, rest, (size_t)found.rm_so);
        add_escaped(&text, rest + found.rm_so, rest + found.rm_eo);
        rest = add_operands(&text, rest + found.rm_eo);
    }
    regfree(&statement);
    text_add(&text, rest, strlen(rest));
    if (text.length == strlen(source)) {
        free(text.at);
        return NULL;
    }
    return text.at;
}

char *repair_source(const char *source) {
    OWNED char *text = text_copy(source);
    bool moves_alignment = repair_alignment(text);
    bool closes_chevrons = repair_chevrons(text);
    OWNED char *converted = repair_copied_builtins(text);
    const char *latest = converted ? converted : text;
    char *escaped = repair_inline_ptx(latest);
    return !escaped && (converted || closes_chevrons || moves_alignment) ? text_copy(latest)
                                                                         : escaped;
}

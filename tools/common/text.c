#include "common/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "common/alloc.h"

static char *make_room(Text *text, size_t length) {
    if (!text->at || text->length + length >= text->capacity) {
        text->capacity = 2 * text->length + length + 1;
        text->at = alloc_resize(text->at, text->capacity, 1);
    }
    char *end = text->at + text->length;
    text->length += length;
    end[length] = '\0';
    return end;
}

void text_add(Text *text, const char *bytes, size_t length) {
    char *end = make_room(text, length);
    if (length) {
        memcpy(end, bytes, length);
    }
}

void text_addv(Text *text, const char *format, va_list arguments) {
    char *formatted;
    int length = vasprintf(&formatted, format, arguments);
    if (length >= 0) {
        text_add(text, formatted, (size_t)length);
        free(formatted);
    }
}

void text_addf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_addv(text, format, arguments);
    va_end(arguments);
}

void text_add_markup(Text *text, const char *plain) {
    for (const char *c = plain; *c; c++) {
        bool is_noncharacter =
            text_starts_with(c, "\xEF\xBF\xBE") || text_starts_with(c, "\xEF\xBF\xBF");
        if (strchr("<>&\"'", *c)) {
            text_addf(text, "&#%d;", *c);
        } else if (is_noncharacter || ((unsigned char)*c < ' ' && !strchr("\n\t\r", *c))) {
            text_addf(text, "\uFFFD");
            c += is_noncharacter ? 2 : 0;
        } else {
            text_add(text, c, 1);
        }
    }
}

char *text_take(Text *text) {
    make_room(text, 0);
    char *taken = text->at;
    *text = (Text){0};
    return taken;
}

char *text_formatv(const char *format, va_list arguments) {
    Text text = {0};
    text_addv(&text, format, arguments);
    return text_take(&text);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_formatv(format, arguments);
    va_end(arguments);
    return text;
}

char *text_copy(const char *text) {
    return text_format("%s", text);
}

char *text_quote(const char *text) {
    Text quoted = {0};
    bool is_plain = *text;
    text_add(&quoted, "'", 1);
    for (const char *c = text; *c; c++) {
        is_plain &= isalnum((unsigned char)*c) || strchr("_-./+", *c);
        text_add(&quoted, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    }
    text_add(&quoted, "'", 1);
    OWNED char *with_quotes = text_take(&quoted);
    return text_copy(is_plain ? text : with_quotes);
}

bool text_equal(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

const char *text_next_line(const char *line) {
    // Under AddressSanitizer, strchrnul would measure the whole text for every line.
    const char *end = line + strcspn(line, "\n");
    return *end ? end + 1 : end;
}

bool text_to_number(const char *text, unsigned long long *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

void text_release(char **text) {
    free(*text);
}

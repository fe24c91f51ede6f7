#include "warpsim/libraries/signatures.h"

#include "common/text.h"

static Declaration parse_declaration(Arena *arena, const char *start) {
    start += text_starts_with(start, "const ") ? strlen("const ") : 0;
    const char *end = start + strcspn(start, "[,)"), *name = end;
    while (!strchr(" *", name[-1])) {
        name--;
    }
    size_t type_length = LESSER(strcspn(start, "*"), (size_t)(name - start));
    while (start[type_length - 1] == ' ') {
        type_length--;
    }
    return (Declaration){arena_text(arena, name, (size_t)(end - name)),
                         arena_text(arena, start, type_length), *end == '['};
}

const Signature *signature_parse(Arena *arena, const char *text) {
    Signature *signature = arena_take(arena, 1, sizeof *signature);
    if (text_equal(text, "(void)")) {
        return signature;
    }
    for (; *text != ')'; text += strcspn(text, ",)")) {
        text += strspn(text, "(, ");
        signature->parameters[signature->count++] = parse_declaration(arena, text);
    }
    return signature;
}

const Declaration *signature_find(const Signature *signature, const char *name) {
    for (size_t i = 0; i < signature->count; i++) {
        if (text_equal(signature->parameters[i].name, name)) {
            return &signature->parameters[i];
        }
    }
    return NULL;
}

#include "warpsim/core/ptx/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool starts_word(char c) {
    return isalpha((unsigned char)c) || c == '_' || c == '$' || c == '%' || c == '.';
}

static void skip_blanks(Lexer *lexer) {
    const char *at = lexer->rest;
    for (bool in_comment = false; *at; at++) {
        if (*at == '\n') {
            lexer->line++;
        } else if (at[0] == (in_comment ? '*' : '/') && at[1] == (in_comment ? '/' : '*')) {
            in_comment = !in_comment;
            at++;
        } else if (!in_comment && at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n") - 1;
        } else if (!in_comment && !isspace((unsigned char)*at)) {
            break;
        }
    }
    lexer->rest = at;
}

static const char *scan_number(const char *at, Token *token) {
    char *end;
    int base = at[0] == '0' ? tolower((unsigned char)at[1]) : 0;
    if (base == 'f' || base == 'd') {
        token->kind = base == 'f' ? TOKEN_F32 : TOKEN_F64;
        token->value = strtoull(at + 2, &end, 16);
        return end;
    }
    token->kind = TOKEN_INTEGER;
    token->value = base == 'b' ? strtoull(at + 2, &end, 2) : strtoull(at, &end, 0);
    if (*end == '.' || *end == 'e' || *end == 'E') {
        double number = strtod(at, &end);
        token->kind = TOKEN_F64;
        memcpy(&token->value, &number, sizeof number);
    }
    return end + (*end == 'U');
}

static const char *scan_word(const char *at) {
    while (starts_word(*at) || isdigit((unsigned char)*at) || (at[0] == ':' && at[1] == ':')) {
        at += *at == ':' ? 2 : 1;
    }
    return at;
}

static const char *scan_string(const char *at) {
    while (*at && *at != '"' && *at != '\n') {
        at += at[0] == '\\' && at[1] ? 2 : 1;
    }
    return at;
}

void lexer_advance(Lexer *lexer) {
    skip_blanks(lexer);
    const char *at = lexer->rest, *end = at;
    Token token = {.kind = TOKEN_END, .text = at};
    if (isdigit((unsigned char)*at)) {
        end = scan_number(at, &token);
    } else if (starts_word(*at)) {
        token.kind = TOKEN_WORD;
        end = scan_word(at);
    } else if (*at == '"') {
        token.kind = TOKEN_STRING;
        end = scan_string(++token.text);
    } else if (*at) {
        token.kind = TOKEN_MARK;
        end++;
    }
    token.length = (size_t)(end - token.text);
    lexer->rest = end + (token.kind == TOKEN_STRING && *end == '"');
    lexer->token = token;
    lexer->token_line = lexer->line;
}

void lexer_start(Lexer *lexer, const char *text) {
    *lexer = (Lexer){.rest = text, .line = 1};
    lexer_advance(lexer);
}

bool lexer_is(const Lexer *lexer, const char *text) {
    const Token *token = &lexer->token;
    return (token->kind == TOKEN_WORD || token->kind == TOKEN_MARK) &&
           strncmp(token->text, text, token->length) == 0 && !text[token->length];
}

bool lexer_accept(Lexer *lexer, const char *text) {
    bool found = lexer_is(lexer, text);
    if (found) {
        lexer_advance(lexer);
    }
    return found;
}

void lexer_skip_line(Lexer *lexer, unsigned line) {
    while (lexer->token.kind != TOKEN_END && lexer->token_line == line) {
        lexer_advance(lexer);
    }
}

#include "warpsim/cli/host_loops.h"

#include <stdint.h>
#include <string.h>

#include "common/alloc.h"
#include "common/table.h"
#include "common/text.h"
#include "warpsim/runtime/poison.h"
#include "warpsim/runtime/zones.h"

#define WATCH "  call void @__sanitizer_cov_"
#define RARELY ", !prof !{!\"branch_weights\", i32 1, i32 2000}"

// A basic block with a label. Each guard cuts it once more, and the last piece is "wN.0".
typedef struct {
    char *label;
    size_t calls;
    bool is_in_loop;
} Block;

typedef struct {
    VECTOR(Block) blocks;
    Table numbers; // By label, from 1.
    Text *text;
} Function;

static size_t label_length(const char *line) {
    size_t length = strcspn(line, " :\n");
    return line[length] == ':' ? length : 0;
}

// NULL for the entry block, and for one that has not been seen yet.
static Block *find_block(const Function *function, const char *label) {
    OWNED char *name = text_format("%.*s", (int)strcspn(label, " ,\n"), label);
    uintptr_t number = (uintptr_t)table_get(&function->numbers, name, 0);
    return number ? &function->blocks.at[number - 1] : NULL;
}

static const char *find_in_line(const char *at, const char *word) {
    return memmem(at, strcspn(at, "\n"), word, strlen(word));
}

// A branch backwards is taken to close a loop. A wrong guess costs only time.
static void mark_loops(Function *function, const char *branch) {
    for (const char *at = branch; (at = find_in_line(at, "label %"));) {
        at += strlen("label %");
        for (Block *block = find_block(function, at);
             block && block < function->blocks.at + function->blocks.count; block++) {
            block->is_in_loop = true;
        }
    }
}

static bool is_watch(const char *line) {
    return text_starts_with(line, WATCH "load") || text_starts_with(line, WATCH "store");
}

static void find_blocks(Function *function, const char *start, const char *end) {
    for (const char *line = start; line < end; line = text_next_line(line)) {
        if (label_length(line)) {
            char *label = text_format("%.*s", (int)label_length(line), line);
            VECTOR_PUSH(function->blocks, {label});
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the vector may move.
            table_put(&function->numbers, label, 0, (void *)function->blocks.count);
        } else if (function->blocks.count && is_watch(line)) {
            function->blocks.at[function->blocks.count - 1].calls++;
        } else if (text_starts_with(line, "  br ") && find_in_line(line, "!llvm.loop")) {
            mark_loops(function, line);
        }
    }
}

// Control now leaves a block from its last piece.
static void add_phi(const Function *function, const char *line) {
    const char *end = text_next_line(line);
    for (const char *close; (close = find_in_line(line, " ]")); line = close + 2) {
        const char *sign = memrchr(line, '%', (size_t)(close - line));
        const Block *block = sign ? find_block(function, sign + 1) : NULL;
        if (block && block->is_in_loop && block->calls) {
            text_addf(function->text, "%.*sw%zu.0 ]", (int)(sign + 1 - line), line,
                      (size_t)(block - function->blocks.at));
        } else {
            text_add(function->text, line, (size_t)(close + 2 - line));
        }
    }
    text_add(function->text, line, (size_t)(end - line));
}

// In a pattern, $ stands for the piece's name, and ~ for the place in the source.
static void add_pattern(Text *text, const char *pattern, const char *piece, const char *place) {
    for (size_t length; *pattern; pattern += length + (pattern[length] != 0)) {
        length = strcspn(pattern, "$~");
        text_add(text, pattern, length);
        text_addf(text, "%s", pattern[length] == '$' ? piece : pattern[length] ? place : "");
    }
}

// The same test as is_poison in watch.c, of the first word.
static void add_poison_test(Text *text, unsigned long bytes, bool is_typed, const char *piece,
                            const char *place) {
    const char *pointer = is_typed ? "i32*" : "ptr";
    OWNED char *pattern = text_format("$.load:\n"
                                      "  %%$.start = and i64 %%$.at, %d~\n"
                                      "  %%$.pointer = inttoptr i64 %%$.start to %s~\n"
                                      "  %%$.word = load i32, %s %%$.pointer, align 1~\n"
                                      "  %%$.poison = icmp eq i32 %%$.word, %u~\n"
                                      "  br i1 %%$.poison, label %%$.call, label %%$~" RARELY "\n",
                                      bytes < 4 ? -4 : -1, pointer, pointer, POISON_WORD);
    add_pattern(text, pattern, piece, place);
}

// `piece` names the block that follows, and starts the names of all that the guard defines.
static void add_guard(const Function *function, const char *call, const char *piece) {
    const char *end = text_next_line(call), *argument = strchr(call, '(') + 1;
    const char *close = memrchr(call, ')', (size_t)(end - call));
    const char *mark = find_in_line(close, ", !dbg !");
    OWNED char *place =
        mark ? text_format(",%.*s", (int)strcspn(mark + 1, ",\n"), mark + 1) : text_copy("");
    unsigned long bytes = strtoul(call + strcspn(call, "1248"), NULL, 10);
    bool may_be_poison = text_starts_with(call, WATCH "load") && bytes <= 8;
    bool is_typed = !text_starts_with(argument, "ptr "); // As pointers are before clang 15.
    const char *pointer = is_typed ? "i8*" : "ptr";
    OWNED char *pattern = text_format(
        " to i64~\n"
        "  %%$.high = lshr i64 %%$.at, %d~\n"
        "  %%$.zone = and i64 %%$.high, %d~\n"
        "  %%$.flag = getelementptr i8, %s @warpsim_watched_zones, i64 %%$.zone~\n"
        "  %%$.watched = load i8, %s %%$.flag~\n"
        "  %%$.waiting = load i8, %s @warpsim_has_suspect~\n"
        "  %%$.either = or i8 %%$.watched, %%$.waiting~\n"
        "  %%$.asks = icmp ne i8 %%$.either, 0~\n"
        "  br i1 %%$.asks, label %%$.call, label %%$%s~" RARELY "\n",
        ZONE_BITS, ZONE_COUNT - 1, pointer, pointer, pointer, may_be_poison ? ".load" : "");
    text_addf(function->text, "  %%%s.at = ptrtoint %.*s", piece, (int)(close - argument),
              argument);
    add_pattern(function->text, pattern, piece, place);
    if (may_be_poison) {
        add_poison_test(function->text, bytes, is_typed, piece, place);
    }
    text_addf(function->text, "%s.call:\n%.*s  br label %%%s%s\n%s:\n", piece, (int)(end - call),
              call, piece, place, piece);
}

static void add_function(Text *text, const char *start, const char *end) {
    Function function = {.text = text};
    find_blocks(&function, start, end);
    size_t labels = 0, guards_left = 0;
    for (const char *line = start; line < end; line = text_next_line(line)) {
        if (labels < function.blocks.count && label_length(line)) {
            const Block *block = &function.blocks.at[labels++];
            guards_left = block->is_in_loop ? block->calls : 0;
        }
        if (guards_left && is_watch(line)) {
            OWNED char *piece = text_format("w%zu.%zu", labels - 1, --guards_left);
            add_guard(&function, line, piece);
        } else if (text_starts_with(line, "  %") && find_in_line(line, " = phi ")) {
            add_phi(&function, line);
        } else {
            text_add(text, line, (size_t)(text_next_line(line) - line));
        }
    }
    VECTOR_EACH (block, function.blocks) {
        free(block->label);
    }
    free(function.blocks.at);
    table_free(&function.numbers);
}

char *host_loops_guard_calls(const char *ir) {
    Text text = {0};
    const char *function = NULL;
    for (const char *line = ir; *line; line = text_next_line(line)) {
        if (text_starts_with(line, "define ")) {
            function = line;
        } else if (function && text_starts_with(line, "}\n")) {
            text_add(&text, ir, (size_t)(function - ir));
            add_function(&text, function, line);
            ir = line;
            function = NULL;
        }
    }
    text_addf(&text,
              "%s@warpsim_watched_zones = external dso_local global i8\n"
              "@warpsim_has_suspect = external thread_local(localexec) global i8\n",
              ir);
    return text_take(&text);
}

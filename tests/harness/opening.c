#include "tests/harness/opening.h"

#include <string.h>

#include "tests/harness/printed.h"
#include "tests/harness/run.h"

enum { FIRST_LINES = 12, LAST_LINES = 6, LINE_BYTES = 160, COMPARED_BYTES = 200 };

// Runs the case alone, and names the last writer of this byte if its element is wrong again. If
// another is wrong in its place, returns where that starts. Otherwise returns SIZE_MAX.
static size_t add_writer_of(Call *call, const Buffer *buffer, size_t byte, Text *message) {
    size_t element = byte / buffer->format->bytes, other = SIZE_MAX;
    OWNED char *name = text_format("%s[%zu]", buffer->plan.name, element);
    OWNED char *asked = text_format("%s:%zu", buffer->plan.name, byte);
    Call again;
    json_t *simulation = run_alone(call, asked, &again);
    Answer answer = again.answers[buffer - call->buffers.at];
    const json_t *writer = json_object_get(simulation, "last_writer");
    const uint8_t *got = writer && answer.guarded ? answer.guarded + answer.guard_bytes : NULL;
    if (got && buffer_is_wrong(buffer, got, element)) {
        text_addf(message,
                  json_is_null(writer) ? "No thread wrote %s%s.\n" : "%s was last written by %s.\n",
                  name, json_text_at(writer, "words"));
    } else if (got && buffer_count_wrong(buffer, got)) {
        other = buffer_first_wrong_byte(buffer, got);
    } else if (got) {
        text_addf(message,
                  "%s is right when this case runs alone. So it depends on what an earlier call "
                  "left behind, or on the order of the blocks.\n",
                  name);
    }
    for (size_t i = 0; i < MAX_BUFFERS; i++) {
        free(again.answers[i].guarded);
    }
    json_decref(simulation);
    return other;
}

void opening_add_writer(Call *call, const Buffer *buffer, const uint8_t *got, Text *message) {
    const Trial *trial = call->trial;
    if (!trial_asks_for(trial, "opens_failures") || trial_has_result(trial) || trial->on_card ||
        buffer->plan.place == IN_HOST_MEMORY) {
        return;
    }
    // Where threads fill a queue, their order decides which elements a mistake reaches.
    size_t other = add_writer_of(call, buffer, buffer_first_wrong_byte(buffer, got), message);
    if (other != SIZE_MAX) {
        text_addf(message, "This case also fails when it runs alone, first at %s[%zu].\n",
                  buffer->plan.name, other / buffer->format->bytes);
        add_writer_of(call, buffer, other, message);
    }
}

// It is cut between characters, and nothing in it can act on a terminal.
static void add_line(Text *message, const char *line) {
    size_t whole = strcspn(line, "\n"), length = LESSER(whole, (size_t)LINE_BYTES);
    while (length && (line[length] & 0xc0) == 0x80) {
        length--;
    }
    text_addf(message, "  | ");
    for (const uint8_t *c = (const uint8_t *)line; c < (const uint8_t *)line + length; c++) {
        bool is_long_control = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;
        bool is_control = (*c < ' ' && *c != '\t') || *c == 0x7f || is_long_control;
        text_add(message, is_control ? "?" : (const char *)c, 1);
        c += is_long_control;
    }
    text_addf(message, "%s\n", length < whole ? "..." : "");
}

// An earlier case may have printed so much that this one's output was not read.
static char *printed_by(const Call *call) {
    if (call->printed || !call->trial->has_ended) {
        return text_copy(call->printed ? call->printed : "");
    }
    Call again;
    json_decref(run_alone(call, NULL, &again));
    return again.printed ? again.printed : text_copy("");
}

static void end_line(Text *message) {
    text_add(message, "\n", !text_ends_with(message->at, "\n"));
}

// A hazard fails no check, but beside a failure it is often the cause.
static void add_warnings(const Trial *trial, Text *message) {
    size_t index;
    json_t *warning;
    json_array_foreach (json_object_get(trial->simulation, "warnings"), index, warning) {
        end_line(message);
        text_addf(message, "%s", json_text_at(warning, "report"));
    }
}

void opening_add_output(const Trial *trial, Text *message) {
    if (printed_is_shown(trial)) {
        add_warnings(trial, message);
    }
    const Call *call = trial->judge_program ? trial->calls.at[0] : trial->suspect;
    OWNED char *printed = call && printed_is_shown(trial) ? printed_by(call) : text_copy("");
    size_t length = strlen(printed), count = 0, number = 0;
    // A whole program's check may have quoted it.
    if (!length ||
        (trial->judge_program &&
         strstr(message->at, printed + length - LESSER(length, (size_t)COMPARED_BYTES)))) {
        return;
    }
    for (const char *line = printed; *line; line = text_next_line(line)) {
        count++;
    }
    end_line(message);
    text_addf(message, "%s printed:\n", trial->judge_program ? "The program" : "This case");
    for (const char *line = printed; *line; line = text_next_line(line), number++) {
        if (count <= FIRST_LINES + LAST_LINES + 1 || number < FIRST_LINES ||
            number >= count - LAST_LINES) {
            add_line(message, line);
        } else if (number == FIRST_LINES) {
            text_addf(message, "  (%zu more lines)\n", count - FIRST_LINES - LAST_LINES);
        }
    }
}

#include "authoring/results.h"

#include "common/bench_table.h"
#include "common/files.h"
#include "engine/course.h"

static bool is_of_challenge(const Result *row) {
    return text_starts_with(row->step, CHALLENGES_FOLDER "/");
}

Results results_problems(const Results *results) {
    Results firsts = {0};
    VECTOR_EACH (row, *results) {
        bool is_first = text_equal(row->case_name, "headline") && !is_of_challenge(row);
        VECTOR_EACH (earlier, firsts) {
            is_first &= !text_equal(earlier->problem, row->problem);
        }
        if (is_first) {
            VECTOR_PUSH(firsts, *row);
        }
    }
    return firsts;
}

static double number(const char *text) {
    return strtod(text, NULL);
}

double result_ratio(const Result *result) {
    return number(result->peer_ms) / number(result->ms);
}

double result_second_ratio(const Result *result) {
    double ms = result->second_peer && result->second_peer_ms ? number(result->second_peer_ms) : 0;
    return ms > 0 ? number(result->peer_ms) / ms : 0;
}

bool result_peer_has_no_rate(const Result *result) {
    return text_equal(result->peer, BENCH_COPY_CEILING) && !text_equal(result->unit, "GB/s");
}

// `like` gives the rate and the peer for a time that has no row of its own.
static void add_row(Text *markdown, const char *name, double ms, const Result *like) {
    double rate = number(like->rate) * number(like->ms) / ms, ratio = number(like->peer_ms) / ms;
    OWNED char *shown = text_format("%.*f", rate < 100 ? 1 : 0, rate);
    bool is_copy = result_peer_has_no_rate(like) && text_ends_with(name, BENCH_COPY_CEILING);
    text_addf(markdown, "| %s | %.*f | %s | %.*f |\n", name,
              ms < 1     ? 4
              : ms < 100 ? 2
                         : 0,
              ms, is_copy ? "" : shown, ratio < 0.01 ? 5 : 3, ratio);
}

void results_add_table(Text *markdown, const Results *rows) {
    const Result *last = &rows->at[rows->count - 1];
    text_addf(markdown, "| %s, %s | ms | %s | Ratio to peer |\n|---|--:|--:|--:|\n", last->problem,
              last->size, last->unit);
    if (number(last->reference_ms) > 0) {
        add_row(markdown, "C reference, one CPU core", number(last->reference_ms), last);
    }
    VECTOR_EACH (row, *rows) {
        OWNED char *name = text_format("`%s`", path_name(row->step));
        add_row(markdown, name, number(row->ms), row);
    }
    OWNED char *peer = text_format("Peer: %s", last->peer);
    add_row(markdown, peer, number(last->peer_ms), last);
    if (result_second_ratio(last) > 0) {
        OWNED char *second = text_format("Second peer: %s", last->second_peer);
        add_row(markdown, second, number(last->second_peer_ms), last);
    }
    if (text_equal(last->unit, "GB/s") && !text_equal(last->peer_ms, last->copy_ms)) {
        add_row(markdown, "Copy ceiling", number(last->copy_ms), last);
    }
    text_addf(markdown, "\n%s, CUDA %s, `make bench`.\n", last->card, last->toolkit);
}

static const Result *fastest(const Results *results, const Result *like) {
    const Result *best = like;
    VECTOR_EACH (row, *results) {
        if (text_equal(row->problem, like->problem) &&
            text_equal(row->case_name, like->case_name) &&
            is_of_challenge(row) == is_of_challenge(like) &&
            (result_ratio(row) > result_ratio(best) ||
             (result_ratio(row) == result_ratio(best) && row < best))) {
            best = row;
        }
    }
    return best;
}

static void add_problem(Text *markdown, const Results *results, const Result *top,
                        bool headline_only) {
    double rate = number(top->rate);
    text_addf(markdown, "| %s | %s | `%s` | %.*f %s | %s | %.2f", top->problem, top->size,
              headline_only && !is_of_challenge(top) ? path_name(top->step) : top->step,
              rate < 100 ? 2 : 0, rate, top->unit, top->peer, result_ratio(top));
    if (result_second_ratio(top) > 0) {
        text_addf(markdown, " (%.2f of %s)", result_ratio(top) / result_second_ratio(top),
                  top->second_peer);
    }
    if (!text_equal(top->card, results->at->card)) { // The line under the table names that one.
        text_addf(markdown, " on an %s", top->card);
    }
    text_addf(markdown, " |");
    const char *separator = " ";
    VECTOR_EACH (row, *results) {
        if (!headline_only && row != top && text_equal(row->step, top->step) &&
            text_equal(row->problem, top->problem)) {
            text_addf(markdown, "%s%s %.2f", separator, row->case_name, result_ratio(row));
            separator = ", ";
        }
    }
    text_addf(markdown, headline_only ? "\n" : " |\n");
}

void results_add_summary(Text *markdown, const Results *results, const char *scope) {
    bool of_challenges = text_equal(scope, CHALLENGES_FOLDER);
    bool headline_only = of_challenges || text_equal(scope, "headline");
    text_addf(
        markdown,
        "| Problem | Size | Fastest step | Rate | Peer | Ratio |%s\n|---|---|---|--:|---|--:|%s\n",
        headline_only ? "" : " In other cases |", headline_only ? "" : "---|");
    VECTOR_EACH (row, *results) {
        if (text_equal(row->case_name, "headline") && is_of_challenge(row) == of_challenges &&
            fastest(results, row) == row) {
            add_problem(markdown, results, row, headline_only);
        }
    }
    if (results->count) {
        text_addf(markdown,
                  "\n%s, CUDA %s, `make bench`. A ratio above 1 is faster than the peer.\n",
                  results->at->card, results->at->toolkit);
    }
}

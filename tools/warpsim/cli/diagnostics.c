#include "warpsim/cli/diagnostics.h"

#include <regex.h>
#include <string.h>

#include "common/files.h"
#include "warpsim/cli/formats.h"
#include "warpsim/cli/options.h"

#define PLACE "^(.+):([0-9]+):[0-9]+: "
#define UNKNOWN_NAME                                                                               \
    PLACE "error: (use of undeclared identifier|unknown type name|no template named|no member "    \
          "named) '"

#define LIBRARIES                                                                                  \
    "cublas|cufft|curand|cusparse|cusolver|cudnn|nccl|nvrtc|npp|cutlass/|cute/|nvml|"              \
    "nvtx|nvTools|cupti"
#define PARTS "(cuda|cooperative_groups|texture|surface|sm|crt|nv)[_/.]"

// The last group of each pattern is the name to show.
static const struct {
    const char *pattern, *what;
} UNSUPPORTED[] = {
    {PLACE "fatal error: '()((" LIBRARIES ")[^']*)' file", "a library of NVIDIA's"},
    {PLACE "fatal error: '()(" PARTS "[^']*)' file", "this part of CUDA"},
    {UNKNOWN_NAME "(tex([123]D|Cubemap)(Layered)?(Lod|Grad))'", "mipmaps"},
    {UNKNOWN_NAME "(texture|surface|cuda(B|Unb)ind(Texture|Surface)[^']*)'",
     "texture and surface references, which CUDA 12 removed"},
    {UNKNOWN_NAME "((cu[A-Z]|CU[a-z]|CU_|CUDA_SUCCESS)[^']*)'", "this part of the driver API"},
    {UNKNOWN_NAME "(curand(State(Scrambled|Sobol|Mtgp)|Di|_discrete)[^']*)'",
     "this part of cuRAND"},
    {UNKNOWN_NAME "(cublas(Lt|Xt)[^']*|cublas[^']*_64|cufft(Xt|Callback)[^']*|cudaLibXtDesc)'",
     "this part of the library"},
    {UNKNOWN_NAME "((cusparse|CUSPARSE_)[^']*)'", "this part of cuSPARSE"},
    {UNKNOWN_NAME "((nccl[A-Z]|NCCL_)[^']*)'$", "this, if it is part of NCCL"},
    // A slip of the hand gets a "did you mean" after the name.
    {UNKNOWN_NAME "(cuda[A-Z][^']*)'$", "this, if it is part of CUDA"},
    {PLACE "error: (reference to|no matching function for call to) (__global__ function '([^']*)') "
           "in __(global|device)__",
     "this use of a kernel in a kernel"},
};

typedef struct {
    char *file, *name;
    uint32_t line;
} Match;

// Finds the next line of `*output` that fits, and moves past it. The name is group 4.
static bool next_match(const char **output, const char *pattern, Match *match) {
    regex_t expression;
    regmatch_t groups[5];
    if (regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE) != 0) {
        return false;
    }
    bool found = regexec(&expression, *output, COUNT_OF(groups), groups, 0) == 0;
    regfree(&expression);
    if (found) {
        const char *text = *output;
        match->file =
            text_format("%.*s", groups[1].rm_eo - groups[1].rm_so, text + groups[1].rm_so);
        match->line = (uint32_t)strtoul(text + GREATER(groups[2].rm_so, 0), NULL, 10);
        match->name = text_format("%.*s", groups[4].rm_eo - groups[4].rm_so,
                                  text + GREATER(groups[4].rm_so, 0));
        *output = text_next_line(text + groups[0].rm_eo);
    }
    return found;
}

static void free_match(Match *match) {
    free(match->file);
    free(match->name);
}

bool diagnostics_blame_precompiled(const char *output) {
    return strstr(output, "precompiled header") || strstr(output, "PCH file") ||
           strstr(output, "AST file") || strstr(output, "precompiled file");
}

bool diagnostics_blame_vectors(const char *output) {
    return strstr(output, "float4") || strstr(output, "int4") || strstr(output, "long2") ||
           strstr(output, "double2");
}

static void print_refusal(Place place, const char *what, const char *name) {
    OWNED char *message = text_format("warpsim cannot simulate %s (%s)", what, name);
    Finding finding = {.cause = {FINDING_UNSUPPORTED, place}, .message = message};
    OWNED char *report = finding_report(&finding);
    fputs(report, stderr);
}

bool diagnostics_refuse_toolkit(const char *output, const char *source) {
    Match match;
    if (!next_match(&output, "^(\\.+) /usr(/local)?/include/(cccl/)?((" LIBRARIES "|" PARTS ").*)$",
                    &match)) {
        return false;
    }
    OWNED char *text = file_read_text(source);
    const char *mention = text ? strstr(text, match.name) : NULL;
    uint32_t line = 1;
    for (const char *at = text; mention && at < mention; at++) {
        line += *at == '\n';
    }
    print_refusal(place_at(source, line), "this part of NVIDIA's toolkit", match.name);
    free_match(&match);
    return true;
}

// A diagnostic runs until the next that is not a note.
static void add_without_warnings(Text *errors, const char *output) {
    bool shows = true;
    for (const char *line = output; *line; line = text_next_line(line)) {
        OWNED char *text = text_format("%.*s", (int)(text_next_line(line) - line), line);
        shows = strstr(text, "error: ") || (shows && !strstr(text, ": warning: "));
        bool lists_header = text[0] == '.' && text[strspn(text, ".")] == ' ';
        if (shows && !lists_header && !strstr(text, " generated")) {
            text_addf(errors, "%s", text);
        }
    }
}

int diagnostics_explain_errors(const char *output) {
    for (size_t i = 0; i < COUNT_OF(UNSUPPORTED); i++) {
        const char *rest = output;
        Match match;
        if (next_match(&rest, UNSUPPORTED[i].pattern, &match)) {
            print_refusal(place_at(match.file, match.line), UNSUPPORTED[i].what, match.name);
            free_match(&match);
            return WARPSIM_UNSUPPORTED;
        }
    }
    Text errors = {0};
    add_without_warnings(&errors, output);
    OWNED char *text = text_take(&errors);
    fputs(text, stderr);
    if (strstr(output, "'omp.h' file not found")) {
        fputs("warpsim: OpenMP needs clang's library for it: sudo apt-get install libomp-dev\n",
              stderr);
    }
    return WARPSIM_USAGE;
}

// clang's -H gives a header's depth in dots.
static void log_host_header(const char *output, Text *log) {
    uint64_t users = 1; // A bit for each depth at which the file that is being read is the user's.
    for (const char *line = output; *line && !log->length; line = text_next_line(line)) {
        size_t depth = strspn(line, ".");
        if (!depth || depth >= 64 || line[depth] != ' ') {
            continue;
        }
        OWNED char *path =
            text_format("%.*s", (int)strcspn(line + depth + 1, "\n"), line + depth + 1);
        bool is_users = place_is_users(place_at(path, 1));
        users = (users & (BIT(depth) - 1)) | (is_users ? BIT(depth) : 0);
        if (!is_users && users & BIT(depth - 1) && !strstr(path, "/warpsim/")) {
            text_addf(log,
                      "nvrtc: error: cannot open source file \"%s\": NVRTC has none of the host's "
                      "headers, and printf and the math functions need none\n",
                      path_name(path));
        }
    }
}

int diagnostics_log_errors(const ProcessResult *result, Text *log) {
    for (size_t i = 0; result->status && i < COUNT_OF(UNSUPPORTED); i++) {
        const char *rest = result->output;
        Match match;
        if (next_match(&rest, UNSUPPORTED[i].pattern, &match)) {
            text_addf(log, "%s (%s), at %s:%u\n", UNSUPPORTED[i].what, match.name, match.file,
                      match.line);
            free_match(&match);
            return WARPSIM_UNSUPPORTED;
        }
    }
    log_host_header(result->output, log);
    if (result->status) {
        add_without_warnings(log, result->output);
    }
    return result->status || log->length ? WARPSIM_USAGE : 0;
}

static void add_warning(json_t *warnings, Match *match, json_t *array) {
    json_array_append_new(warnings, json_pack("{so si so*}", "file", json_text(match->file), "line",
                                              (int)match->line, "array", array));
    free_match(match);
}

void diagnostics_collect_warnings(const char *output, json_t *warnings) {
    Match match, declaration;
    for (const char *rest = output;
         next_match(&rest, PLACE "warning: ()(.*) \\[-Wformat", &match);) {
        json_array_append_new(warnings,
                              json_pack("{so si so}", "file", json_text(match.file), "line",
                                        (int)match.line, "format", json_text(match.name)));
        free_match(&match);
    }
    for (const char *rest = output;
         next_match(&rest, PLACE "warning: ignoring return value", &match);) {
        add_warning(warnings, &match, NULL);
    }
    for (const char *rest = output;
         next_match(&rest, PLACE "warning: (array index) (-?[0-9]+) is", &match);) {
        if (next_match(&rest, PLACE "note: (array) '([^']*)' declared here", &declaration)) {
            add_warning(
                warnings, &match,
                json_pack("{so ss}", "name", json_text(declaration.name), "index", match.name));
            free_match(&declaration);
        } else {
            free_match(&match);
        }
    }
}

void diagnostics_apply_warnings(Device *device, const json_t *warnings) {
    Machine *machine = &device->machine;
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i),
                     *array = json_object_get(warning, "array");
        Place place = place_at(describe(machine, "%s", json_text_at(warning, "file")),
                               (uint32_t)json_integer_at(warning, "line"));
        if (array) {
            VECTOR_PUSH(machine->checked.overruns,
                        {place, describe(machine, "%s", json_text_at(array, "name")),
                         strtoll(json_text_at(array, "index"), NULL, 10)});
        } else if (json_object_get(warning, "format")) {
            formats_note(machine, place, json_text_at(warning, "format"));
        } else if (place.file) {
            VECTOR_PUSH(device->discarding_lines, place);
        }
    }
}

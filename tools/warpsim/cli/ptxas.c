#include "warpsim/cli/ptxas.h"

#include <string.h>
#include <sys/stat.h>

#include "common/files.h"
#include "common/nvcc.h"
#include "common/process.h"
#include "common/random.h"
#include "warpsim/cli/precompiled.h"
#include "warpsim/core/program/place.h"

enum { SECONDS_TO_COMPILE = 60 };

static char *find_nvcc(void) {
    const char *chosen = getenv("WARPSIM_NVCC");
    return text_equal(chosen, "none") ? NULL
           : chosen && *chosen        ? path_of_program(chosen)
                                      : nvcc_find();
}

// 0 for a file that is not there.
static uint64_t time_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0
               ? (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec
               : 0;
}

// Whether a file that the make rule names is newer than clang's output.
static bool has_changed(const PtxasRequest *request, const char *rule_path) {
    OWNED char *rule = file_read(rule_path, NULL);
    const char *colon = rule ? strchr(rule, ':') : NULL;
    bool changed = !colon;
    for (const char *name = colon ? colon + 1 : ""; *name && !changed;) {
        int length = (int)strcspn(name, " \n");
        OWNED char *path =
            text_format("%s/%.*s", *name == '/' ? "" : request->folder, length, name);
        changed = length && time_of(path) > time_of(request->ptx_path);
        name += length + (name[length] != '\0');
    }
    return changed;
}

static char *compile(const PtxasRequest *request, Command *command) {
    OWNED char *scratch = folder_make_temporary("warpsim");
    if (!scratch) {
        command_free(command);
        return NULL;
    }
    OWNED char *rule = text_format("%s/rule", scratch);
    command_set(command, "TMPDIR", scratch);
    command_add(command, "-MMD", "-MF", rule, "-MT", "kernels", "-o", "/dev/null");
    command_addf(command, "%s%s", *request->source == '-' ? "./" : "", request->source);
    ProcessResult result = process_run(command);
    if (result.status || has_changed(request, rule)) {
        free(result.output);
        result.output = NULL;
    }
    folder_remove(scratch);
    return result.output;
}

char *ptxas_report(const PtxasRequest *request) {
    OWNED char *nvcc = find_nvcc();
    OWNED char *ptx = nvcc ? file_read(request->ptx_path, NULL) : NULL;
    if (!ptx) {
        return text_copy("");
    }
    double left = request->deadline ? request->deadline - process_clock() : SECONDS_TO_COMPILE;
    Command command = {.folder = request->folder,
                       .capture = true,
                       .seconds = (int)GREATER(LESSER(left, (double)SECONDS_TO_COMPILE), 1.0)};
    command_add(&command, nvcc);
    command_add_split(&command,
                      "-std=c++17 --extended-lambda --expt-relaxed-constexpr -w -cubin -Xptxas -v");
    const char *suffix = strstr(ptx, "wgmma.") ? "a" : "";
    command_addf(&command, "-gencode=arch=compute_%d%s,code=sm_%d%s", request->capability, suffix,
                 request->capability, suffix);
    for (size_t i = 0; i < json_array_size(request->flags); i++) {
        command_add(&command, json_string_value(json_array_get(request->flags, i)));
    }
    uint64_t key = hash_bytes(time_of(nvcc), ptx, strlen(ptx));
    VECTOR_EACH (word, command.words) {
        key = hash_bytes(key, *word, strlen(*word) + 1);
    }
    OWNED char *cache = precompiled_user_cache();
    OWNED char *kept =
        cache ? text_format("%s/ptxas/%016llx", cache, (unsigned long long)key) : NULL;
    char *report = kept ? file_read(kept, NULL) : NULL;
    if (report) {
        command_free(&command);
        return report;
    }
    report = compile(request, &command);
    if (report && kept) {
        file_write_text(kept, report);
    }
    return report ? report : text_copy("");
}

// The number before the words, or 0.
static uint32_t figure(const char *text, const char *words) {
    const char *at = strstr(text, words);
    while (at && at > text && at[-1] >= '0' && at[-1] <= '9') {
        at--;
    }
    return at ? (uint32_t)strtoul(at, NULL, 10) : 0;
}

bool ptxas_read(const char *report, const char *symbol, Resources *resources) {
    static const char OPENING[] = "Compiling entry function '";
    // The two compilers mangle static functions and unnamed namespaces differently.
    OWNED char *wanted = source_signature(symbol);
    for (const char *at = report; (at = strstr(at, OPENING));) {
        at += strlen(OPENING);
        const char *next = strstr(at, OPENING);
        OWNED char *entry = text_format("%.*s", next ? (int)(next - at) : (int)strlen(at), at);
        OWNED char *name = text_format("%.*s", (int)strcspn(at, "'"), at);
        OWNED char *signature = source_signature(name);
        uint32_t registers = figure(entry, " registers");
        if (registers && text_equal(signature, wanted)) {
            uint32_t frame = figure(entry, " bytes stack frame"),
                     stores = figure(entry, " bytes spill stores");
            *resources = (Resources){.registers = registers,
                                     .spilled = LESSER(frame, stores) / 4,
                                     .spill_load_bytes = figure(entry, " bytes spill loads"),
                                     .spill_store_bytes = stores,
                                     .local_bytes = frame,
                                     .fewest_registers = registers,
                                     .is_exact = true};
            return true;
        }
    }
    return false;
}

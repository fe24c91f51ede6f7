#include "warpsim/cli/register_source.h"

#include <inttypes.h>

#include "common/files.h"
#include "common/process.h"
#include "warpsim/api/kernels.h"
#include "warpsim/cli/compile.h"
#include "warpsim/cli/ptxas.h"
#include "warpsim/cli/repair.h"

typedef struct {
    PtxModule *optimised;
    char *report;
} Known;

typedef struct {
    RegisterSource calls; // First, so that a pointer to it is a pointer to the whole.
    const Options *options;
    const char *folder;
    json_t *manifest;
    Known *modules;
    const Settings *settings;
    double deadline; // For ptxas.
} Source;

static const PtxModule *optimised(RegisterSource *calls, size_t module) {
    Source *source = (Source *)calls;
    Known *known = &source->modules[module];
    if (!known->optimised) {
        OWNED char *path = compile_optimised(source->options, source->folder, module);
        OWNED char *text = file_read(path, NULL);
        OWNED char *repaired = repair_ptx(text ? text : "");
        known->optimised = ptx_parse(repaired);
    }
    return known->optimised;
}

static void assemble(RegisterSource *calls, size_t module, const char *symbol,
                     Resources *resources) {
    Source *source = (Source *)calls;
    Known *known = &source->modules[module];
    if (!known->report) {
        OWNED char *path = compile_optimised(source->options, source->folder, module);
        const Gpu *gpu = source->options->settings.gpu;
        int capability = gpu ? (int)(10 * gpu->compute_major + gpu->compute_minor)
                             : (int)source->settings->capability;
        const json_t *sources = json_object_get(source->manifest, "modules");
        known->report = ptxas_report(
            &(PtxasRequest){.source = json_string_value(json_array_get(sources, module)),
                            .folder = json_text_at(source->manifest, "folder"),
                            .flags = json_object_get(source->manifest, "flags"),
                            .ptx_path = path,
                            .capability = capability,
                            .deadline = source->deadline});
    }
    ptxas_read(known->report, symbol, resources);
}

void register_source_attach(Device *device, const Options *options, const char *folder) {
    OWNED char *path = text_format("%s/manifest.json", folder);
    json_t *manifest = json_load_file(path, 0, NULL);
    size_t modules = json_array_size(json_object_get(manifest, "modules"));
    Source *source = NEW(Source);
    // A harness waits for its verdict, which a query's exact answer would not change. CCCL asks
    // about its own kernels all the time, and nvcc takes many seconds over its headers.
    bool spares_queries =
        options->sealed_folder || (device->calls_through_libraries && !options->shows_resources);
    // The estimate will do, if the wait would leave the program too little of its time.
    double seconds = (double)options->limits.seconds / 2;
    *source = (Source){{optimised, assemble, .assembles_for_queries = !spares_queries,
                        .assembles_for_launches = options->settings.gpu != NULL},
                       options,
                       folder,
                       manifest,
                       alloc_zeroed(modules + 1, sizeof(Known)),
                       &device->machine.settings,
                       seconds ? process_clock() + seconds : 0};
    device->register_source = &source->calls;
}

void register_source_print(Device *device, FILE *stream) {
    Machine *machine = &device->machine;
    bool is_counted = machine->counted.modules.count;
    VECTOR_EACH (each, (is_counted ? &machine->counted : &machine->checked)->functions) {
        Function *function = *each;
        if (function->ptx->is_kernel) {
            Kernel kernel = {.checked = is_counted ? NULL : function,
                             .counted = is_counted ? function : NULL};
            Resources resources = registers_for_query(device, &kernel, 0);
            fprintf(stream,
                    "warpsim: %s: %" PRIu32 " registers, %" PRIu32 " bytes spilled, %" PRIu32
                    " bytes of local memory, %" PRIu64 " bytes of shared memory (%s)\n",
                    function->name, resources.registers, 4 * resources.spilled,
                    resources.local_bytes, kernel_static_shared_bytes(&kernel),
                    resources.is_exact ? "from ptxas" : "estimated");
        }
    }
}

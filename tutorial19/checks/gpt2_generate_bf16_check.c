#include "gpt2_generate_bf16_problem.h"
#include "model_ideas.h"

IDEA(widened_in_registers,
     COUNT(global_store_bytes) / (sizeof(Bfloat16) * gpt2_matrices_count(shape_of(c))), <, 1,
     "It stores %.1f times the matrices' bytes. Widen each weight in a register, as it is used.");

STEP(gpt2_bf16, IDEAS(MODEL_IDEAS, widened_in_registers));

static const json_t *dependent_launch(const Case *c, int index) {
    return json_object_get(call_launch(CALL, index), "dependent_launch");
}

// It takes both: the attribute on a launch, and a trigger in the kernel before it.
static bool is_overlapped(const Case *c, int index) {
    return index > 0 && json_is_true(json_object_get(dependent_launch(c, index), "starts_early")) &&
           json_is_true(json_object_get(dependent_launch(c, index - 1), "triggers"));
}

static void overlapped(const Case *c) {
    int launches = call_launches(CALL), early = 0;
    for (int i = 0; i < launches; i++) {
        early += is_overlapped(c, i);
    }
    cr_assert(2 * early >= launches,
              "Only %d of %d kernels can start while the one before runs. Launch each with "
              "cudaLaunchAttributeProgrammaticStreamSerialization, and call "
              "cudaTriggerProgrammaticLaunchCompletion() in the one before.",
              early, launches);
}

static double early_share(const Case *c) {
    double bytes = 0;
    for (int i = 0; i < call_launches(CALL); i++) {
        bytes +=
            is_overlapped(c, i) ? json_number_at(dependent_launch(c, i), "early_load_bytes") : 0;
    }
    return bytes / ((double)c->count * sizeof(Bfloat16) * (double)gpt2_matrices_count(shape_of(c)));
}

// The limit leaves room for a product or two that load late.
IDEA(loaded_early, 100 * early_share(c), >=, 75,
     "Before they wait, the kernels load %.0f%% as many bytes as the matrices have. Load each "
     "product's weights, into registers or shared memory, above cudaGridDependencySynchronize().");

// `coalesced` is left out, since a thread may well read its 8 neighbouring inputs as two float4s.
STEP(gpt2_overlap, IDEAS(replayed, fused, tokens_stay, many_blocks, widened_in_registers,
                         overlapped, loaded_early));

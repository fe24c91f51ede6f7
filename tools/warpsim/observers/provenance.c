// Follows each value back to the instruction that made it. Unoptimised code moves every value
// through variables and calls, which a GPU never does, so only an instruction that does more than
// copy counts as a use. A GPU waits for a register as a whole warp, so a register has one source
// for all its lanes, and so has a word of local memory.
#include "warpsim/observers/provenance.h"

#include "warpsim/core/machine/bytes.h"
#include "warpsim/core/machine/events.h"

static Source *register_sources(const Frame *frame) {
    return SLOT(frame, provenance);
}

static Source *local_source(const Frame *frame, uint64_t offset) {
    return register_sources(frame) + frame->function->register_count + offset / WORD_BYTES;
}

static Source made_now(const Warp *warp, SourceKind kind) {
    return (Source){warp_sources(warp)->step, kind};
}

static Source source_of(const Warp *warp, Operand operand) {
    return operand > 0 ? register_sources(warp->frame)[operand] : made_now(warp, SOURCE_CONSTANT);
}

// A value that is put together from two is as new as the newer, unless that is a constant.
static Source newer(Source a, Source b) {
    return b.kind != SOURCE_CONSTANT && (a.kind == SOURCE_CONSTANT || b.step > a.step) ? b : a;
}

static void use(Warp *warp, Operand operand) {
    Source source = source_of(warp, operand);
    if (source.kind == SOURCE_SHARED_LOAD) {
        late_loads_use(warp, source.step);
    } else if (source.kind == SOURCE_PRODUCT) {
        product_fences_note_read(warp, source.step);
    }
}

static void use_inputs(Warp *warp, const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->input_count; i++) {
        use(warp, instruction->in[i]);
    }
}

static void set_outputs(const Warp *warp, const Instruction *instruction, Source source) {
    for (unsigned i = 0; i < instruction->output_count; i++) {
        register_sources(warp->frame)[instruction->out[i]] = source;
    }
}

static void follow_copy(const Warp *warp, const Instruction *instruction) {
    Source source = source_of(warp, instruction->in[0]);
    for (unsigned i = 1; i < instruction->input_count; i++) {
        source = newer(source, source_of(warp, instruction->in[i]));
    }
    set_outputs(warp, instruction, source);
}

// The sums that a wgmma takes from the one before are not read by the thread.
static void follow_product(Warp *warp, const Instruction *instruction) {
    bool has_sums = instruction->mode == WARPGROUP_MULTIPLIES;
    bool has_a =
        instruction->mode == WARPGROUP_FETCHES && instruction->target & WGMMA_A_IN_REGISTERS;
    product_fences_note(warp, instruction);
    for (unsigned i = 0; i < instruction->input_count; i++) {
        Source source = source_of(warp, instruction->in[i]);
        if (i > 0 && (has_sums || has_a)) {
            product_fences_check(warp, instruction, source, has_sums);
        }
        if (source.kind != SOURCE_PRODUCT) {
            use(warp, instruction->in[i]);
        }
    }
    set_outputs(warp, instruction, (Source){warp_sources(warp)->product_step, SOURCE_PRODUCT});
}

bool provenance_wants(const Launch *launch) {
    return launch->mode == MODE_CHECK && function_needs(launch->kernel).is_asynchronous;
}

void provenance_on_block_start(Launch *launch, Block *block) {
    FOR_EACH_WARP(warp, launch, block) {
        slot_reset(launch, &SLOT(warp, provenance), sizeof(WarpSources));
    }
}

void provenance_on_frame_open(Warp *warp, Frame *frame) {
    size_t count = frame->function->register_count + frame->function->frame_bytes / WORD_BYTES;
    slot_reset(warp->launch, &SLOT(frame, provenance), count * sizeof(Source));
}

void provenance_on_instruction(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    (void)lanes;
    warp_sources(warp)->step++;
    use(warp, instruction->guard);
    switch (instruction->opcode) {
    case OP_MOVE:
    case OP_READ_VARIABLE:
    case OP_PACK:
    case OP_UNPACK:
        follow_copy(warp, instruction);
        return;
    case OP_ALU:
        if (instruction->alu.flow == FLOW_RESIZES) {
            follow_copy(warp, instruction);
            return;
        }
        break;
    case OP_STORE: // Whether it uses its values depends on where they go.
    case OP_STORE_FRAME:
        use(warp, instruction->in[0]);
        return;
    case OP_WARPGROUP:
        follow_product(warp, instruction);
        return;
    case OP_FENCE:
    case OP_PROXY_FENCE:
    case OP_BARRIER:
    case OP_NAMED_BARRIER:
    case OP_CLUSTER_BARRIER:
    case OP_BUILTIN: // Its arguments are in memory, so any value may be among them.
        late_loads_land(warp, UINT64_MAX);
        break;
    default:
        break;
    }
    use_inputs(warp, instruction);
    set_outputs(warp, instruction, made_now(warp, SOURCE_COMPUTED));
}

void provenance_on_access(Warp *warp, const Access *access) {
    const Instruction *instruction = access->instruction;
    if (instruction->opcode == OP_STORE) {
        use_inputs(warp, instruction);
    } else if (access->object->kind == OBJECT_SHARED &&
               (instruction->opcode == OP_LOAD || instruction->opcode == OP_LOAD_MATRIX)) {
        late_loads_add(warp, access);
        set_outputs(warp, instruction, made_now(warp, SOURCE_SHARED_LOAD));
    }
}

void provenance_on_local_access(Warp *warp, const Instruction *instruction,
                                const LocalAccess *access) {
    uint64_t bytes = instruction->type.bytes;
    for (unsigned i = 0; i < instruction->width; i++) {
        Source *first = local_source(access->frame, access->offset + i * bytes);
        Source *last = local_source(access->frame, access->offset + (i + 1) * bytes - 1);
        if (access->writes) {
            *first = *last = source_of(warp, instruction->in[1 + i]);
        } else {
            register_sources(warp->frame)[instruction->out[i]] = newer(*first, *last);
        }
    }
}

void provenance_on_local_copy(Warp *warp, Frame *to, FrameRange to_range, const Frame *from,
                              FrameRange from_range, LaneMask lanes) {
    (void)warp;
    (void)lanes;
    for (uint32_t done = 0; done < LESSER(to_range.bytes, from_range.bytes); done += WORD_BYTES) {
        *local_source(to, to_range.offset + done) = *local_source(from, from_range.offset + done);
    }
}

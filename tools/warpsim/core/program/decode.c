#include "warpsim/core/program/decode.h"

#include <string.h>

#include "common/text.h"
#include "warpsim/core/program/decoder.h"
#include "warpsim/core/program/flow.h"
#include "warpsim/core/program/idioms.h"
#include "warpsim/core/program/map_copies.h"
#include "warpsim/core/program/registers.h"
#include "warpsim/core/program/risks.h"
#include "warpsim/core/program/shorten.h"

static void take_all_parts(Decoder *d) {
    decoder_take_prefixed(d, "");
}

static void emit_with_carry(Decoder *d, const Instruction *sum) {
    Instruction carry = *sum;
    carry.alu.run = sum->alu.carry_out;
    carry.out[0] = decoder_new_register(d, 4);
    decoder_emit(d, &carry);
    decoder_emit(d, sum);
    decoder_emit_move(d, d->carry, carry.out[0]);
}

static void decode_arithmetic(Decoder *d) {
    Instruction alu = decoder_begin(d, OP_ALU);
    if (!alu_find(d->statement->opcode, &alu.alu)) {
        OWNED char *what = text_format("the instruction %s", d->statement->opcode);
        decoder_refuse(d, what);
        return;
    }
    take_all_parts(d);
    size_t spelled = (size_t)alu.alu.input_count - alu.alu.takes_carry;
    if (d->statement->operands.count != 1 + spelled) {
        decoder_refuse_statement(d);
        return;
    }
    const PtxOperand *operands = d->statement->operands.at;
    Operand result = decoder_output(d, &operands[0]);
    if (spelled == 2 && is_stack_pointer(operands[1].name) && !operands[2].name &&
        operands[2].value < d->stack.bytes) {
        PtxOperand variable = {.name = operands[1].name, .value = operands[2].value};
        decoder_emit_move(d, result, decoder_input(d, &variable, alu.alu.result));
        return;
    }
    for (size_t i = 0; i < spelled; i++) {
        decoder_add_input(d, &alu, decoder_input(d, &operands[1 + i], alu.alu.input[i]));
    }
    if (alu.alu.takes_carry) {
        decoder_add_input(d, &alu, d->carry);
    }
    alu.out[alu.output_count++] = result;
    if (alu.alu.carry_out) {
        emit_with_carry(d, &alu);
    } else {
        decoder_emit(d, &alu);
    }
}

static void decode_move(Decoder *d) {
    const PtxOperand *to = decoder_operand(d, 0), *from = decoder_operand(d, 1);
    ValueType type = decoder_take_type(d, NULL);
    if (to->kind != OPERAND_GROUP && from->kind != OPERAND_GROUP) {
        decoder_emit_move(d, decoder_output(d, to), decoder_input(d, from, type));
        return;
    }
    bool packs = from->kind == OPERAND_GROUP;
    size_t pieces = packs ? from->items.count : to->items.count;
    if ((pieces != 1 && pieces != 2 && pieces != 4) || pieces > type.bytes) {
        decoder_refuse_statement(d);
        return;
    }
    Instruction move = decoder_begin(d, packs ? OP_PACK : OP_UNPACK);
    move.type = (ValueType){CLASS_BITS, (uint8_t)(type.bytes / pieces)};
    for (size_t i = 0; i < (packs ? pieces : 1); i++) {
        decoder_add_input(d, &move, decoder_input(d, packs ? &from->items.at[i] : from, move.type));
    }
    decoder_add_outputs(d, &move, to);
    decoder_emit(d, &move);
}

static void decode_active_mask(Decoder *d) {
    Instruction read = decoder_begin(d, OP_SPECIAL);
    read.mode = SPECIAL_ACTIVE_LANES;
    decoder_take_type(d, NULL);
    read.out[read.output_count++] = decoder_output(d, decoder_operand(d, 0));
    decoder_emit(d, &read);
}

static void decode_stop(Decoder *d) {
    Instruction stop = decoder_begin(d, decoder_take(d, "exit") ? OP_EXIT : OP_TRAP);
    decoder_emit(d, &stop);
}

static void decode_any_copy(Decoder *d) {
    decoder_take(d, "async");
    if (decoder_take(d, "bulk")) {
        decode_bulk(d);
    } else if (decoder_take(d, "mbarrier")) {
        decode_copy_arrival(d);
    } else {
        decode_copy_async(d);
    }
}

// Anything else is arithmetic. The hints at the end change no result, so they become nothing.
static const struct {
    const char *name;
    void (*decode)(Decoder *);
} FAMILIES[] = {
    {"mov", decode_move},
    {"ld", decode_load},
    {"ldu", decode_load},
    {"st", decode_store},
    {"atom", decode_atomic},
    {"red", decode_atomic},
    {"tex", decode_texture_fetch},
    {"tld4", decode_texture_fetch},
    {"suld", decode_surface_access},
    {"sust", decode_surface_access},
    {"membar", decode_fence},
    {"fence", decode_fence},
    {"cvta", decode_address_conversion},
    {"isspacep", decode_space_test},
    {"cp", decode_any_copy},
    {"createpolicy", decode_cache_policy},
    {"mma", decode_multiply},
    {"ldmatrix", decode_matrix_load},
    {"movmatrix", decode_matrix_move},
    {"wmma", decode_wmma},
    {"stmatrix", decode_matrix_store},
    {"wgmma", decode_warpgroup},
    {"setmaxnreg", decode_register_limit},
    {"elect", decode_election},
    {"mbarrier", decode_mbarrier},
    {"mapa", decode_cluster_address},
    {"getctarank", decode_cluster_address},
    {"bra", decode_branch},
    {"ret", decode_branch},
    {"call", decode_call},
    {"exit", decode_stop},
    {"trap", decode_stop},
    {"brkpt", decode_stop},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"shfl", decode_collective},
    {"vote", decode_collective},
    {"match", decode_collective},
    {"redux", decode_collective},
    {"griddepcontrol", decode_grid_dependency},
    {"activemask", decode_active_mask},
    {"nanosleep", take_all_parts},
    {"prefetch", take_all_parts},
    {"prefetchu", take_all_parts},
};

static void split_opcode(Decoder *d) {
    const char *at = d->statement->opcode;
    for (d->part_count = 0; *at && d->part_count < MAX_OPCODE_PARTS; d->part_count++) {
        size_t length = d->part_count + 1 < MAX_OPCODE_PARTS ? strcspn(at, ".") : strlen(at);
        d->parts[d->part_count].text = at;
        d->parts[d->part_count].length = length;
        d->parts[d->part_count].taken = false;
        at += length + (at[length] == '.');
    }
}

static void decode_family(Decoder *d) {
    size_t length = d->parts[0].length;
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        if (strlen(FAMILIES[i].name) == length && decoder_take(d, FAMILIES[i].name) &&
            d->parts[0].taken) {
            FAMILIES[i].decode(d);
            return;
        }
    }
    decode_arithmetic(d);
}

static void emit_refusal(Decoder *d) {
    Instruction refusal = decoder_begin(d, OP_UNSUPPORTED);
    refusal.guard = NO_OPERAND;
    refusal.text = d->refusal;
    d->refusal = NULL;
    decoder_emit(d, &refusal);
}

static void emit_overruns(Decoder *d) {
    VECTOR_EACH (overrun, d->function->module->program->overruns) {
        VECTOR_EACH (object, d->function->objects) {
            if (place_equal(overrun->place, d->blank.place) &&
                text_equal(object->name, overrun->array)) {
                Instruction report = decoder_begin(d, OP_OVERRUN);
                report.guard = NO_OPERAND;
                report.target = (uint32_t)(object - d->function->objects.at);
                report.offset = (uint64_t)overrun->index;
                decoder_emit(d, &report);
            }
        }
    }
}

static void decode_statement(Decoder *d) {
    // Code from a header that was inlined stays on the last line of the user's.
    Place place =
        place_at(ptx_file_path(d->function->module->ptx, d->statement->file), d->statement->line);
    if (place.file && !place_equal(place, d->blank.place) &&
        (place_is_users(place) || !place_is_users(d->blank.place))) {
        d->blank.place = place;
        emit_overruns(d);
    }
    if (!d->statement->opcode || sets_stack_pointer(d->statement)) {
        return;
    }
    size_t first = d->function->code.count;
    const PtxOperand *guard = &d->statement->guard;
    d->blank.guard = guard->name ? decoder_output(d, guard) : NO_OPERAND;
    d->blank.guard_negated = guard->negated;
    split_opcode(d);
    decode_family(d);
    for (size_t i = 0; i < d->part_count; i++) {
        if (!d->parts[i].taken) {
            decoder_refuse_statement(d);
        }
    }
    if (d->refusal) {
        d->function->code.count = first;
        emit_refusal(d);
    }
}

static void decode_statements(Decoder *d) {
    Function *function = d->function;
    size_t count = function->ptx->statements.count;
    const PtxStatement *statements = function->ptx->statements.at;
    for (size_t i = 0; i < count; i++) {
        if (statements[i].label) {
            decoder_declare(d, statements[i].label, statements[i].scope,
                            (Name){.kind = NAME_LABEL, .position = (uint32_t)i});
        }
    }
    uint32_t *starts = alloc_zeroed(count + 1, sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        starts[i] = (uint32_t)function->code.count;
        d->statement = &statements[i];
        d->blank.statement = (uint32_t)i;
        decode_statement(d);
    }
    starts[count] = (uint32_t)function->code.count;
    VECTOR_EACH (instruction, function->code) {
        if (instruction->opcode == OP_BRANCH) {
            instruction->target = starts[instruction->target];
        }
    }
    free(starts);
    d->blank.guard = NO_OPERAND;
    Instruction end = decoder_begin(d, OP_RETURN);
    decoder_emit(d, &end);
}

static void spread_constants(Decoder *d) {
    Lanes *constants = alloc_aligned(d->constants.count, sizeof *constants);
    for (size_t i = 0; i < d->constants.count; i++) {
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            constants[i].lane[lane] = d->constants.at[i];
        }
    }
    d->function->constants = constants;
}

void decode_function(Function *function) {
    if (function->code.count) {
        return;
    }
    Program *program = function->module->program;
    Decoder d = {.function = function, .arena = &function->module->ptx->arena};
    decoder_new_register(&d, 0); // NO_OPERAND
    d.carry = decoder_new_register(&d, 4);
    frame_lay_out(&d);
    decode_statements(&d);
    spread_constants(&d);
    function->register_count = (uint32_t)d.register_bytes.count;
    // Only the checked build describes its variables. The other's instructions are counted.
    if (function->module->debug.count) {
        idioms_mark_endings(function);
        shorten_code(function);
        risks_mark(function);
    }
    idioms_mark(function);
    map_copies_find(function);
    flow_find_joins(function);
    registers_compact(function);

    if (!program->instructions.count) {
        VECTOR_PUSH(program->instructions, NULL);
    }
    VECTOR_EACH (instruction, function->code) {
        instruction->id = (uint32_t)program->instructions.count;
        VECTOR_PUSH(program->instructions, instruction);
    }
    table_free(&d.names);
    table_free(&d.constant_numbers);
    free(d.constants.at);
    free(d.register_bytes.at);
    free(d.stack_registers);
}

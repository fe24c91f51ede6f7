#include "warpsim/core/program/program.h"

#include <string.h>

#include "common/random.h"
#include "common/text.h"
#include "warpsim/core/program/address.h"

// Every extern __shared__ array of a kernel is the same memory.
static void place_shared(Program *program, Variable *variable) {
    while (program->shared.count <= DYNAMIC_SHARED_INDEX) {
        VECTOR_PUSH(program->shared, NULL);
    }
    if (variable->ptx->external) {
        variable->address = shared_address(DYNAMIC_SHARED_INDEX);
    } else {
        variable->address = shared_address(program->shared.count);
        VECTOR_PUSH(program->shared, variable);
    }
}

static void add_variable(Module *module, const Function *inside, const PtxVariable *ptx) {
    if (ptx->space != SPACE_SHARED && (inside || ptx->external)) {
        return;
    }
    Variable *variable = NEW(Variable);
    *variable = (Variable){.ptx = ptx, .module = module};
    VECTOR_EACH (debug, module->debug) {
        if (!variable->name && debug->name && text_equal(debug->symbol, ptx->name)) {
            variable->name = text_copy(debug->name);
            variable->shape = debug->shape;
        }
    }
    if (!variable->name) {
        // A function's variable goes by its own name, without the function's signature.
        OWNED char *name = source_name(ptx->name);
        const char *scope = text_starts_with(ptx->name, "_ZZ") ? strrchr(name, ':') : NULL;
        variable->name = text_copy(scope ? scope + 1 : name);
    }
    if (ptx->space == SPACE_SHARED) {
        place_shared(module->program, variable);
    }
    VECTOR_PUSH(module->program->variables, variable);
    table_put(&module->variables, ptx->name, (uintptr_t)inside, variable);
    if (ptx->visible && !module->is_alone) {
        table_put(&module->program->exported_variables, ptx->name, 0, variable);
    }
}

static void add_function(Module *module, const PtxFunction *ptx) {
    Program *program = module->program;
    Function *function = NEW(Function);
    // The address follows from the name, so a pointer means the same in every build of the source.
    uint64_t hash = hash_bytes(program->modules.count, ptx->name, strlen(ptx->name));
    *function = (Function){.ptx = ptx,
                           .module = module,
                           .name = source_name(ptx->name),
                           .address = FUNCTION_TAG | hash >> 16 << 4};
    VECTOR_PUSH(program->functions, function);
    table_put(&module->functions, ptx->name, 0, function);
    table_put(&program->functions_by_address, NULL, function->address, function);
    if (ptx->visible && !module->is_alone) {
        table_put(&program->exported_functions, ptx->name, 0, function);
    }
    VECTOR_EACH (variable, ptx->variables) {
        add_variable(module, function, variable);
    }
    VECTOR_EACH (statement, ptx->statements) {
        program->has_wgmma |= statement->opcode && text_starts_with(statement->opcode, "wgmma");
    }
}

bool program_add(Program *program, PtxModule *ptx) {
    Module *module = NEW(Module);
    *module = (Module){.program = program,
                       .ptx = ptx,
                       .debug = debug_info_read(ptx),
                       .is_alone = program->is_linked};
    VECTOR_PUSH(program->modules, module);
    VECTOR_EACH (variable, ptx->variables) {
        add_variable(module, NULL, variable);
    }
    VECTOR_EACH (function, ptx->functions) {
        if (function->is_defined) {
            add_function(module, function);
        }
    }
    return program->shared.count <= MAX_SHARED_VARIABLES;
}

void program_bind(Program *program, uint32_t device) {
    if (program->bound_device == device) {
        return;
    }
    program->bound_device = device;
    for (size_t i = 0; i < program->placed_variables; i++) {
        program->variables.at[i]->address = program->variables.at[i]->addresses[device];
    }
    VECTOR_EACH (function, program->functions) {
        VECTOR_EACH (use, (*function)->relocations) {
            for (int lane = 0; lane < WARP_SIZE; lane++) {
                (*function)->constants[~use->constant].lane[lane] =
                    use->variable->address + use->offset;
            }
        }
    }
}

Variable *module_variable(const Module *module, const Function *inside, const char *name) {
    Variable *variable = table_get(&module->variables, name, (uintptr_t)inside);
    variable = variable ? variable : table_get(&module->variables, name, 0);
    return variable || module->is_alone ? variable
                                        : table_get(&module->program->exported_variables, name, 0);
}

Function *module_function(const Module *module, const char *name) {
    Function *function = table_get(&module->functions, name, 0);
    return function || module->is_alone ? function
                                        : table_get(&module->program->exported_functions, name, 0);
}

static void add_needs(Function *function, Needs *needs, Table *counted) {
    Module *module = function->module;
    if (function->visit == module->program->visits) {
        return;
    }
    function->visit = module->program->visits;
    VECTOR_EACH (statement, function->ptx->statements) {
        const char *opcode = statement->opcode ? statement->opcode : "";
        needs->has_barrier |= text_starts_with(opcode, "bar") && !strstr(opcode, ".warp");
        needs->communicates |= text_starts_with(opcode, "atom") || strstr(opcode, ".volatile") ||
                               strstr(opcode, ".acquire") || strstr(opcode, ".relaxed");
        needs->controls_dependents |= text_starts_with(opcode, "griddepcontrol");
        needs->has_wgmma |= text_starts_with(opcode, "wgmma");
        needs->is_asynchronous |= needs->has_wgmma || strstr(opcode, "mbarrier") ||
                                  strstr(opcode, ".bulk") || text_starts_with(opcode, "mapa");
        VECTOR_EACH (operand, statement->operands) {
            if (!operand->name || operand->name[0] == '%') {
                continue;
            }
            Function *callee = module_function(module, operand->name);
            Variable *variable = module_variable(module, function, operand->name);
            if (variable && variable->address == shared_address(DYNAMIC_SHARED_INDEX)) {
                const Variable *first = table_get(counted, NULL, variable->address);
                needs->has_shared_aliases |= first && first != variable;
            }
            if (callee && !callee->ptx->is_kernel) {
                add_needs(callee, needs, counted);
            } else if (variable && variable->ptx->space == SPACE_SHARED &&
                       !table_get(counted, NULL, variable->address)) {
                table_put(counted, NULL, variable->address, variable);
                needs->shared_bytes += variable->ptx->bytes;
            }
        }
    }
}

Needs function_needs(Function *function) {
    if (!function->needs.known) {
        Table counted = {0};
        function->module->program->visits++;
        function->needs.known = true;
        add_needs(function, &function->needs, &counted);
        table_free(&counted);
    }
    return function->needs;
}

uint32_t function_parameter_bytes(const Function *function) {
    uint32_t end = 0;
    VECTOR_EACH (parameter, function->parameters) {
        end = GREATER(end, (parameter->offset + parameter->bytes + 3) / 4 * 4);
    }
    return end;
}

bool function_mentions(const Function *function, const char *symbol) {
    VECTOR_EACH (statement, function->ptx->statements) {
        VECTOR_EACH (operand, statement->operands) {
            if (text_equal(operand->name, symbol)) {
                return true;
            }
        }
    }
    return false;
}

const FrameObject *frame_object_holding(const Function *function, uint64_t offset) {
    VECTOR_EACH (object, function->objects) {
        if (offset - object->range.offset < object->range.bytes) {
            return object;
        }
    }
    return NULL;
}

void program_free(Program *program) {
    VECTOR_EACH (each, program->functions) {
        Function *function = *each;
        free(function->name);
        free(function->code.at);
        free(function->constants);
        free(function->relocations.at);
        free(function->variable_registers.at);
        free(function->variable_ranges.at);
        free(function->map_copies.at);
        free(function->parameters.at);
        free(function->objects.at);
        free(function);
    }
    VECTOR_EACH (variable, program->variables) {
        free((*variable)->name);
        free(*variable);
    }
    VECTOR_EACH (module, program->modules) {
        table_free(&(*module)->variables);
        table_free(&(*module)->functions);
        ptx_free((*module)->ptx);
        free(*module);
    }
    free(program->modules.at);
    free(program->variables.at);
    free(program->functions.at);
    free(program->shared.at);
    free(program->overruns.at);
    free(program->bad_formats.at);
    free(program->instructions.at);
    table_free(&program->exported_variables);
    table_free(&program->exported_functions);
    table_free(&program->functions_by_address);
}

// The simulator runs clang's PTX, and a GPU runs what nvcc and ptxas make of the same source. They
// differ in ways that decide a kernel's time, which are put in here as costs and not as code:
//
// - Moves, parameters and much address arithmetic cost nothing (folding.c), and division and the
//   math library cost a great deal (expansions.c).
// - A short `if` becomes predicated instructions, so that loads can be scheduled across it.
// - Loops are unrolled further (unrolling.c), and shared accesses are merged (merging.c).
#include "warpsim/estimate/assembly.h"

#include <string.h>

#include "warpsim/core/isa/fp8.h"
#include "warpsim/core/program/flow.h"
#include "warpsim/core/program/nests.h"
#include "warpsim/estimate/folding.h"
#include "warpsim/estimate/merging.h"
#include "warpsim/estimate/unrolling.h"

enum { MOST_PREDICATED = 8 };

// Reading a thread's index, and a vote.
enum { SPECIAL_REGISTER_CYCLES = 24, VOTE_CYCLES = 12, MATCH_SLOTS = 16, CALL_SLOTS = 6 };

// So much of an expansion lies on its longest chain.
#define CHAINED_SHARE 0.7

// The assembler gives an addition to the idler of two pipes. Each gets at least this share.
#define FORCED_SHARE 0.25

static void set_arithmetic(MachineCode *code, Expansion e, const Gpu *gpu) {
    double simple = e.fp32 + e.integer + e.multiply + e.either;
    double slots = simple + e.fp64 + e.special + e.convert + e.half + e.other;
    code->busy[UNIT_ISSUE] = slots / SCHEDULERS;
    code->busy[UNIT_FP32] =
        WARP_SIZE * ((e.fp32 + e.multiply) / gpu->fp32_rate + e.half / gpu->half_rate);
    code->busy[UNIT_INTEGER] =
        WARP_SIZE * (e.integer + e.either * FORCED_SHARE) / gpu->integer_rate;
    code->busy[UNIT_MULTIPLY] =
        WARP_SIZE * (e.multiply + e.either * FORCED_SHARE) / gpu->multiply_rate;
    code->busy[UNIT_FP64] = WARP_SIZE * e.fp64 / gpu->fp64_rate;
    code->busy[UNIT_SPECIAL] =
        WARP_SIZE * (e.special / gpu->special_rate + e.convert / gpu->convert_rate);
    double chain = e.fp32 * gpu->fp32_cycles + (e.integer + e.either) * gpu->integer_cycles +
                   e.multiply * gpu->multiply_cycles + e.fp64 * gpu->fp64_cycles +
                   e.special * gpu->special_cycles + e.convert * gpu->convert_cycles +
                   e.half * gpu->half_cycles;
    code->latency = chain * (slots > 2 ? CHAINED_SHARE : 1) + (e.branches ? gpu->branch_cycles : 0);
    code->is_slow_to_simulate = e.special || e.half || e.branches || slots > 8;
    code->ordering = e.branches ? ORDER_DIVIDING : ORDER_FREE;
}

static bool is_one(const Dataflow *flow, const Instruction *instruction, unsigned input) {
    const Instruction *source = dataflow_facts(flow, instruction)->source[input];
    Operand operand = source && source->opcode == OP_MOVE ? source->in[0] : instruction->in[input];
    return operand < 0 && flow->function->constants[~operand].lane[0] == 1;
}

static void set_access(MachineCode *code, const Dataflow *flow, const Instruction *access) {
    Facts address = dataflow_input(flow, access, 0);
    const char *name = access->mnemonic;
    bool is_strong = access->is_volatile || access->scope;
    bool is_read_only = strstr(name, ".nc") || access->space == SPACE_CONSTANT;
    code->is_in_shared = access->space == SPACE_SHARED || address.origins & FROM_SHARED_ADDRESS;
    code->skips_l1 = is_strong || strstr(name, ".cg") || strstr(name, ".cv");
    code->ordering = access->opcode == OP_COPY_ASYNC                             ? ORDER_KEPT
                     : access->opcode == OP_STORE || access->opcode == OP_ATOMIC ? ORDER_STORE
                     : is_strong                                                 ? ORDER_KEPT
                     : is_read_only                                              ? ORDER_FREE
                                                                                 : ORDER_LOAD;
    // The compiler has one lane do a warp's atomics on integers if it knows them to share a place.
    code->is_aggregated = access->opcode == OP_ATOMIC && !(address.origins & FROM_LANE) &&
                          access->type.class != CLASS_FLOAT && access->mode <= ATOMIC_COUNTS;
    code->is_contended = access->opcode == OP_ATOMIC && access->mode == ATOMIC_COMPARES &&
                         !(address.origins & FROM_LANE) && dataflow_facts(flow, access)->loop;
    code->adds_one = access->opcode == OP_ATOMIC && strstr(name, ".add") && is_one(flow, access, 1);
    code->busy[UNIT_ISSUE] *= code->is_aggregated ? CALL_SLOTS : 1;
    // A constant at a known place is an operand of the instruction that uses it.
    if (access->space == SPACE_CONSTANT && access->in[0] < 0) {
        code->busy[UNIT_ISSUE] /= 2;
        code->is_merged = true;
    }
}

static void set_collective(MachineCode *code, const Instruction *instruction, const Gpu *gpu) {
    bool matches = instruction->mode == MATCH_ANY || instruction->mode == MATCH_ALL;
    bool votes = instruction->mode >= VOTE_ALL && instruction->mode <= VOTE_BALLOT;
    bool only_waits = instruction->opcode == OP_COLLECTIVE && instruction->mode == SYNC_WARP;
    code->ordering = only_waits ? ORDER_DIVIDING : ORDER_FREE;
    code->latency = only_waits ? 0 : votes ? VOTE_CYCLES : gpu->shuffle_cycles;
    code->busy[UNIT_SHARED] = only_waits || votes ? 0 : WARP_SIZE / gpu->shuffle_rate;
    code->busy[UNIT_SPECIAL] = matches ? MATCH_SLOTS : 0;
    code->latency += code->busy[UNIT_SPECIAL] * SCHEDULERS;
}

static void set_product(MachineCode *code, const TensorOp *tensor, const Gpu *gpu) {
    // Whatever the type, the time goes with the bytes of A. Halves at a depth of 16 take four.
    enum { REGISTERS_OF_UNIT = 4, PRODUCTS_OF_UNIT = TENSOR_ROWS * TENSOR_COLUMNS * 16 };
    double units = (double)tensor->a_registers / REGISTERS_OF_UNIT;
    // Hopper has FP8 only in wgmma, so this is two products of halves and four additions. The
    // conversions are left out, since all the products of a fragment share them.
    if (type_is_fp8(tensor->a) && gpu->compute_major == 9) {
        set_arithmetic(code, (Expansion){.fp32 = 4, .other = 2}, gpu);
        units *= 2;
    }
    code->busy[UNIT_TENSOR] =
        units * PRODUCTS_OF_UNIT / gpu->tensor_rate * gpu->clock_mhz / gpu->tensor_clock_mhz;
    code->is_slow_to_simulate = true;
    code->latency = gpu->tensor_cycles * (1 + units) / 2;
}

static bool is_free(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_MOVE:
    case OP_READ_VARIABLE:
    case OP_LOCAL_ADDRESS:
    case OP_WIDEN_SHARED:
    case OP_LOAD_PARAMETER:
    case OP_UNPACK:
        return true;
    case OP_PACK:
        return instruction->type.bytes >= sizeof(uint32_t);
    case OP_SPECIAL:
        return instruction->mode == SPECIAL_BLOCK_SIZE || instruction->mode == SPECIAL_GRID_SIZE;
    case OP_BRANCH:
        return !instruction->guard;
    case OP_LOAD_FRAME:
    case OP_STORE_FRAME:
        return instruction->space != SPACE_LOCAL;
    default:
        return false;
    }
}

static void set_other(MachineCode *code, const Dataflow *flow, const Instruction *instruction,
                      const Gpu *gpu) {
    code->busy[UNIT_ISSUE] = 1.0 / SCHEDULERS;
    switch (instruction->opcode) {
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_COPY_ASYNC:
    case OP_LOAD_MATRIX:
        set_access(code, flow, instruction);
        break;
    case OP_COLLECTIVE:
        set_collective(code, instruction, gpu);
        break;
    case OP_MULTIPLY_MATRIX:
        set_product(code, &instruction->tensor, gpu);
        break;
    case OP_SPECIAL:
    case OP_TRANSPOSE_MATRIX:
        code->latency = SPECIAL_REGISTER_CYCLES;
        break;
    case OP_CALL:
        code->busy[UNIT_ISSUE] *= CALL_SLOTS;
        code->latency = 2 * gpu->branch_cycles;
        code->ordering = ORDER_DIVIDING;
        break;
    case OP_FENCE:
        code->latency = instruction->scope == SCOPE_BLOCK ? gpu->l1_cycles : gpu->fence_cycles;
        code->ordering = ORDER_DIVIDING;
        break;
    case OP_BRANCH:
        code->latency = gpu->branch_cycles;
        code->ordering = ORDER_DIVIDING;
        break;
    case OP_BARRIER:
    case OP_NAMED_BARRIER:
        code->busy[UNIT_BARRIER] = BARRIER_WARP_CYCLES;
        code->ordering = ORDER_DIVIDING;
        break;
    case OP_COPY_WAIT:
    case OP_GRID_DEPENDENCY:
    case OP_RETURN:
        code->ordering = ORDER_DIVIDING;
        break;
    default:
        code->latency = gpu->integer_cycles;
    }
}

// The instructions on the way from `at` to the join, or more than any limit if that is not plain.
static double slots_to_join(const Assembly *assembly, uint32_t at, uint32_t join) {
    enum { LONGEST_WAY = 8 * MOST_PREDICATED };
    double slots = 0;
    for (unsigned steps = 0; at != join; steps++) {
        const Instruction *instruction = &assembly->function->code.at[at];
        uint32_t next[2];
        if (steps == LONGEST_WAY || assembly->code[at].ordering == ORDER_DIVIDING ||
            !flow_successors(assembly->function, at, next)) {
            return LONGEST_WAY;
        }
        slots += slots_of(&assembly->code[at]);
        at = instruction->opcode == OP_BRANCH && !instruction->guard ? instruction->target : at + 1;
    }
    return slots;
}

static void predicate(Assembly *assembly, uint32_t at) {
    const Instruction *branch = &assembly->function->code.at[at];
    if (branch->opcode == OP_BRANCH && branch->guard && !nests_is_exit(assembly->flow, branch) &&
        slots_to_join(assembly, at + 1, branch->join) <= MOST_PREDICATED &&
        slots_to_join(assembly, branch->target, branch->join) <= MOST_PREDICATED) {
        assembly->code[at] = (MachineCode){0};
    }
}

Assembly assembly_make(const Function *function, const Gpu *gpu) {
    uint32_t count = (uint32_t)function->code.count;
    Assembly assembly = {function, dataflow_of(function), alloc_zeroed(count, sizeof(MachineCode))};
    Expansion *expansions = alloc_zeroed(count, sizeof *expansions);
    folding_expand(assembly.flow, expansions);
    for (uint32_t at = 0; at < count; at++) {
        const Instruction *instruction = &function->code.at[at];
        if (instruction->opcode == OP_ALU) {
            set_arithmetic(&assembly.code[at], expansions[at], gpu);
        } else if (!is_free(instruction)) {
            set_other(&assembly.code[at], assembly.flow, instruction, gpu);
        } else {
            assembly.code[at].passes_argument =
                instruction->opcode == OP_LOAD_FRAME || instruction->opcode == OP_STORE_FRAME;
            // Parameters and sizes are loaded once, before any loop.
            bool is_constant =
                instruction->opcode == OP_LOAD_PARAMETER || instruction->opcode == OP_SPECIAL;
            assembly.code[at].busy[UNIT_ISSUE] =
                is_constant && !assembly.flow->facts[at].loop ? 1.0 / SCHEDULERS : 0;
        }
    }
    free(expansions);
    for (uint32_t at = 0; at < count; at++) {
        merging_apply(&assembly, at);
    }
    for (uint32_t at = count; at-- > 0;) {
        predicate(&assembly, at);
    }
    VECTOR_EACH (loop, assembly.flow->loops) {
        unrolling_apply(&assembly, *loop);
    }
    // A warp has the use of one scheduler's share of each pipe.
    for (MachineCode *code = assembly.code; code < assembly.code + count; code++) {
        for (Amount pipe = 0; pipe < UNIT_BARRIER; pipe++) {
            code->cycles = GREATER(code->cycles, code->busy[pipe] * SCHEDULERS);
        }
    }
    return assembly;
}

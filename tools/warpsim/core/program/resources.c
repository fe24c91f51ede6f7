// ptxas takes spare registers to start loads early and to keep addresses, but stops short of a
// count that would leave room for fewer warps, if it can. The constants here come from comparing
// the two over the course's kernels, as docs/accuracy.md tells.
#include "warpsim/core/program/resources.h"

#include <string.h>

#include "common/text.h"
#include "warpsim/core/program/liveness.h"
#include "warpsim/core/program/program.h"

// Each of a multiprocessor's four schedulers has its own registers, and gives them out in eights.
enum { SCHEDULERS = 4, REGISTERS_PER_LANE = 512, UNIT = 8, MOST_REGISTERS = 255, MOST_WARPS = 64 };

enum {
    RESERVED = 4,        // The stack pointer, two that ptxas keeps, and an operand.
    WORKING = 6,         // With room for an instruction's other operands.
    FOR_A_LOOP = 4,      // ptxas unrolls it.
    MOST_FOR_EARLY = 12, // For loads that it starts early.
    SPILL_MARGIN = 16,
    // Short of registers, ptxas gives a place in local memory to several values for each that it
    // lacks, and stores and loads most of them more than once.
    SLOTS_PER_MISSING = 3,
    STORE_BYTES_PER_SLOT = 6,
    LOAD_BYTES_PER_SLOT = 8
};

uint32_t resources_register_limit(uint64_t warps) {
    uint64_t each = GREATER((warps + SCHEDULERS - 1) / SCHEDULERS, 1);
    return (uint32_t)LESSER(REGISTERS_PER_LANE / each / UNIT * UNIT, MOST_REGISTERS);
}

uint32_t resources_warp_limit(uint32_t registers) {
    return REGISTERS_PER_LANE / ((GREATER(registers, 1) + UNIT - 1) / UNIT * UNIT) * SCHEDULERS;
}

// ptxas ignores a number of blocks whose threads could never fit.
static uint32_t allowance(const PtxFunction *kernel) {
    uint64_t warps = ((uint64_t)kernel->max_threads + WARP_SIZE - 1) / WARP_SIZE;
    uint64_t resident = warps * GREATER(kernel->min_blocks, 1);
    uint32_t limit =
        resources_register_limit(resident > MOST_WARPS ? LESSER(warps, MOST_WARPS) : resident);
    return kernel->max_registers ? LESSER(kernel->max_registers, limit) : limit;
}

uint32_t resources_pooled_registers(const PtxFunction *kernel, uint64_t warps) {
    return (LESSER(allowance(kernel), resources_register_limit(warps)) + UNIT - 1) / UNIT * UNIT;
}

typedef struct {
    Pressure pressure;
    uint64_t local_bytes;
} Demand;

// A function that was not inlined works beside what its caller holds.
static Demand demand_of(const PtxModule *module, const PtxFunction *function, bool *is_visited) {
    Demand demand = {liveness_pressure(function)}, callees = {0};
    is_visited[function - module->functions.at] = true;
    VECTOR_EACH (variable, function->variables) {
        demand.local_bytes += variable->space == SPACE_LOCAL ? variable->bytes : 0;
    }
    VECTOR_EACH (statement, function->statements) {
        bool calls = statement->opcode && text_starts_with(statement->opcode, "call");
        for (size_t i = 0; calls && i < statement->operands.count * module->functions.count; i++) {
            size_t index = i % module->functions.count;
            const PtxFunction *callee = &module->functions.at[index];
            if (!is_visited[index] && !callee->is_kernel &&
                text_equal(callee->name,
                           statement->operands.at[i / module->functions.count].name)) {
                Demand inner = demand_of(module, callee, is_visited);
                callees.pressure.tight = GREATER(callees.pressure.tight, inner.pressure.tight);
                callees.local_bytes = GREATER(callees.local_bytes, inner.local_bytes);
            }
        }
    }
    demand.pressure.roomy += callees.pressure.tight;
    demand.pressure.tight += callees.pressure.tight;
    demand.local_bytes += callees.local_bytes;
    return demand;
}

Resources resources_estimate(const PtxModule *module, const PtxFunction *kernel) {
    bool *is_visited = alloc_zeroed(module->functions.count, sizeof *is_visited);
    Demand demand = demand_of(module, kernel, is_visited);
    free(is_visited);
    Pressure pressure = demand.pressure;
    uint32_t limit = allowance(kernel), needed = pressure.tight + WORKING;
    uint32_t wanted = WORKING + FOR_A_LOOP * pressure.has_loop + pressure.roomy +
                      pressure.roomy / 8 + LESSER(pressure.roomy, MOST_FOR_EARLY);
    if (!kernel->min_blocks) {
        wanted = LESSER(wanted,
                        resources_register_limit(LESSER(resources_warp_limit(needed), MOST_WARPS)));
    }
    // clang and nvcc differ in what they work out before a barrier, by up to a quarter.
    uint32_t fewest = GREATER(pressure.carried + RESERVED, pressure.held * 7 / 10);
    uint32_t spilled = fewest > limit ? SLOTS_PER_MISSING * (GREATER(needed, fewest) - limit) : 0;
    return (Resources){.registers = LESSER(GREATER(wanted, fewest), limit),
                       .spilled = spilled,
                       .spill_load_bytes = LOAD_BYTES_PER_SLOT * spilled,
                       .spill_store_bytes = STORE_BYTES_PER_SLOT * spilled,
                       .local_bytes = (uint32_t)demand.local_bytes + 4 * spilled,
                       .fewest_registers = LESSER(fewest, limit),
                       .may_spill = pressure.held + SPILL_MARGIN > limit};
}

Resources function_resources(Function *kernel) {
    if (!kernel->resources.registers) {
        kernel->resources = resources_estimate(kernel->module->ptx, kernel->ptx);
    }
    return kernel->resources;
}

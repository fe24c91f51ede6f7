// The registers and local memory that the assembler would give each thread of a kernel.
#pragma once

#include "warpsim/core/ptx/module.h"

typedef struct {
    uint32_t registers; // After __launch_bounds__, __maxnreg__ and the limit of 255.
    uint32_t spilled;   // Words of local memory that hold what did not fit.
    uint32_t spill_load_bytes, spill_store_bytes; // In the code, each instruction counted once.
    uint32_t local_bytes;                         // The stack frame: local arrays and spills.
    uint32_t fewest_registers;                    // What it needs beyond doubt.
    bool is_exact;                                // These are ptxas's own figures.
    bool may_spill;                               // The estimate cannot rule out heavy spills.
} Resources;

// From optimised PTX. Only spills that are clear are reported.
Resources resources_estimate(const PtxModule *module, const PtxFunction *kernel);

// The most registers that each thread can have if so many warps are to share a multiprocessor.
uint32_t resources_register_limit(uint64_t warps);

// The most that each thread of a kernel with setmaxnreg starts with, in a block of so many warps.
// ptxas gives it all that __launch_bounds__ or __maxnreg__ allows, up to its largest count.
uint32_t resources_pooled_registers(const PtxFunction *kernel, uint64_t warps);

// How many warps with so many registers can share a multiprocessor.
uint32_t resources_warp_limit(uint32_t registers);

// What has been found for a kernel of the counted program, or else an estimate.
struct Function;
Resources function_resources(struct Function *kernel);

// The device code of all the source files, linked by name. A function is decoded on first use.
#pragma once

#include "common/table.h"
#include "warpsim/core/program/address.h"
#include "warpsim/core/program/instruction.h"
#include "warpsim/core/program/resources.h"
#include "warpsim/core/ptx/debug_info.h"

typedef struct {
    const PtxVariable *ptx;
    struct Module *module;
    char *name;
    Shape shape;
    uint64_t address;                // On the device that the program is bound to.
    uint64_t addresses[MAX_DEVICES]; // Whoever loads the program sets these.
} Variable;

// A constant of a function that holds an address in a variable.
typedef struct {
    Operand constant;
    const Variable *variable;
    uint64_t offset;
} Relocation;

typedef struct {
    FrameRange range;
    const char *name;   // NULL for the compiler's own temporaries.
    uint32_t parameter; // Which of the function's it holds, from 1.
    Shape shape;
} FrameObject;

// What a function needs, together with all that it may call.
typedef struct {
    uint64_t shared_bytes;
    bool known, has_barrier, communicates, controls_dependents;
    bool has_wgmma, is_asynchronous; // The second: it has that, mbarriers, bulk copies or mapa.
    bool has_shared_aliases;         // It has several names for its dynamic shared memory.
} Needs;

typedef struct Function {
    const PtxFunction *ptx;
    struct Module *module;
    char *name;
    uint64_t address;
    Needs needs;
    uint32_t visit;
    Resources resources; // Of a kernel. It has no registers until they have been worked out.
    uint64_t raised_shared_limit; // Of a kernel's dynamic shared memory, if the host has set one.

    // The rest is set by decode_function.
    VECTOR(Instruction) code; // The last is the only OP_RETURN.
    Lanes *constants;
    VECTOR(Relocation) relocations;
    uint32_t register_count;
    VECTOR(Operand) variable_registers; // These start uninitialised.
    VECTOR(FrameRange) variable_ranges; // The bytes of the frame that each of them stands in for.
    FrameRange stack;                   // Where the debug information counts locals from.
    uint32_t frame_bytes;
    bool copies_parameters; // Of a kernel: each thread needs them in its frame.
    VECTOR(FrameRange)
    map_copies; // Of a kernel: locals that a GPU does not have. See map_copies.h.
    FrameRange result;
    VECTOR(FrameRange) parameters;
    VECTOR(FrameObject) objects;
    const struct Bases *bases;       // NULL until bases_of is called.
    const struct Dataflow *dataflow; // NULL until dataflow_of is called.
} Function;

typedef struct Module {
    struct Program *program;
    PtxModule *ptx;
    DebugVariables debug;
    Table variables, functions; // By name; a function's own variables also by that function.
    bool is_alone; // The running program loaded it, so it shares no names with other modules.
} Module;

enum { DYNAMIC_SHARED_INDEX = 1 };

// A constant index that the compiler found to be outside its array.
typedef struct {
    Place place;
    const char *array;
    int64_t index;
} Overrun;

// A printf whose format the compiler found not to fit its arguments.
typedef struct {
    Place place;
    const char *problem;
    bool is_only_narrow; // The conversion takes the low half of an integer.
} BadFormat;

// A zeroed program is empty.
typedef struct Program {
    VECTOR(Module *) modules;
    VECTOR(Variable *) variables;
    VECTOR(Function *) functions;
    VECTOR(Variable *) shared;                // By the index in their address.
    VECTOR(const Instruction *) instructions; // By id, from 1.
    VECTOR(Overrun) overruns;
    VECTOR(BadFormat) bad_formats;
    Table exported_variables, exported_functions, functions_by_address;
    uint32_t visits, bound_device;
    size_t placed_variables; // Those before this have their addresses.
    bool is_linked;          // Modules that are added from now on stand alone.
    bool has_wgmma;
} Program;

// Takes over the module. False if it has more shared variables than addresses can tell apart.
bool program_add(Program *program, PtxModule *ptx);
void program_free(Program *program);

// Makes the code use this device's copies of the variables.
void program_bind(Program *program, uint32_t device);

// `inside` may be NULL. These return NULL for a name that no file defines.
Variable *module_variable(const Module *module, const Function *inside, const char *name);
Function *module_function(const Module *module, const char *name);

Needs function_needs(Function *function);
uint32_t function_parameter_bytes(const Function *function); // In whole words.
bool function_mentions(const Function *function, const char *symbol);

// nvcc aligns a local array as its accesses need, so what counts is the offset within it.
static inline bool frame_object_aligns(const FrameObject *object, uint64_t offset, unsigned bytes) {
    uint64_t start = object->name ? object->range.offset / 4 * 4 : 0;
    return ((offset - start) & (bytes - 1)) == 0;
}

// NULL if the byte belongs to no variable.
const FrameObject *frame_object_holding(const Function *function, uint64_t offset);

// An instruction, decoded so that running it needs no text.
#pragma once

#include "warpsim/core/isa/alu.h"
#include "warpsim/core/isa/tensor.h"
#include "warpsim/core/program/asynchronous_modes.h"
#include "warpsim/core/program/place.h"
#include "warpsim/core/ptx/module.h"

// A register's number, or below zero the complement of a constant's number.
typedef int32_t Operand;
enum { NO_OPERAND = 0, MAX_INPUTS = 10, MAX_OUTPUTS = 4 };

typedef enum {
    OP_UNSUPPORTED,
    OP_OVERRUN, // target: the frame's object; offset: the index
    OP_ALU,
    OP_MOVE,
    OP_READ_VARIABLE, // A load of a local variable that warpsim keeps in a register.
    OP_PACK,
    OP_UNPACK,
    OP_SPECIAL,       // mode: Special
    OP_LOCAL_ADDRESS, // target: the frame's object
    OP_WIDEN_SHARED,
    OP_IS_SPACE,
    OP_LOAD,  // in: the address
    OP_STORE, // in: the address, then the values
    OP_LOAD_FRAME,
    OP_STORE_FRAME,
    OP_LOAD_PARAMETER,
    OP_ATOMIC, // in: the address, then the operands; mode: AtomicMode
    OP_FENCE,
    OP_GRID_DEPENDENCY, // mode: whether it waits. Otherwise it triggers.

    // in: the object, x, y, z and the layer; mode: TexelLayout
    OP_FETCH_TEXTURE, // target: for a gather, its channel plus 1
    OP_LOCATE_TEXEL,  // out: a surface's address, and whether there is one; target: Boundary

    OP_COPY_ASYNC, // in: the destination, the source, and the number of bytes to read
    OP_COPY_COMMIT,
    OP_COPY_WAIT, // target: how many groups may stay pending
    OP_BRANCH,    // mode: BranchMode
    OP_CALL,      // in: the function's address, if the call does not name one
    OP_RETURN,
    OP_EXIT,
    OP_TRAP,
    OP_BARRIER,       // mode: BarrierMode
    OP_COLLECTIVE,    // mode: Collective; the last input is the member mask
    OP_BUILTIN,       // mode: Builtin
    OP_NAMED_BARRIER, // in: its number and its count of threads; mode: NamedBarrierMode

    // The whole warp runs these as one.
    OP_MULTIPLY_MATRIX, // in: the registers of A, B and C
    OP_LOAD_MATRIX, // in: each row's address; out: one for each matrix; mode: whether it transposes
    OP_TRANSPOSE_MATRIX,
    OP_LOCATE_TILE, // in: a WMMA tile's address and leading dimension; out: each lane's address
    OP_GATHER_ROWS, // in: stmatrix's matrices; out: each lane's row; mode: whether it transposes
    OP_WARPGROUP,   // mode: WarpgroupMode

    // The rest are described in asynchronous_modes.h.
    OP_AWAIT_WARPGROUP,
    OP_MBARRIER,
    OP_BULK_COPY,
    OP_BULK_COMMIT,
    OP_BULK_WAIT,
    OP_PROXY_FENCE,
    OP_CLUSTER_BARRIER,
    OP_CLUSTER_VALUE,
    OP_NARROW_SHARED,
    OPCODE_COUNT
} Opcode;

// The first four have an axis in `target`.
typedef enum {
    SPECIAL_THREAD,
    SPECIAL_BLOCK_SIZE,
    SPECIAL_BLOCK,
    SPECIAL_GRID_SIZE,
    SPECIAL_LANE,
    SPECIAL_WARP,
    SPECIAL_WARP_COUNT,
    SPECIAL_IS_COOPERATIVE,
    SPECIAL_MULTIPROCESSOR,
    SPECIAL_MULTIPROCESSOR_COUNT,
    SPECIAL_LANES_EQUAL,
    SPECIAL_LANES_BELOW,
    SPECIAL_LANES_UP_TO,
    SPECIAL_LANES_ABOVE,
    SPECIAL_LANES_FROM,
    SPECIAL_ACTIVE_LANES,
    SPECIAL_CLOCK,
    SPECIAL_DYNAMIC_SHARED_BYTES
} Special;

typedef enum { BARRIER_PLAIN, BARRIER_COUNT, BARRIER_AND, BARRIER_OR, BARRIER_GRID } BarrierMode;

typedef enum { NAMED_BARRIER_WAITS, NAMED_BARRIER_ARRIVES } NamedBarrierMode;

typedef enum {
    SYNC_WARP,
    SHUFFLE_INDEX,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    VOTE_ALL,
    VOTE_ANY,
    VOTE_UNIFORM,
    VOTE_BALLOT,
    MATCH_ANY,
    MATCH_ALL,
    REDUCE_LANES
} Collective;

// The last two are an `if` or a loop that ends its function, and say which way leads out of it.
typedef enum {
    BRANCH_PLAIN,
    BRANCH_RETURNS,
    BRANCH_ENDS_IF_TAKEN,
    BRANCH_ENDS_UNLESS_TAKEN
} BranchMode;

typedef enum { ATOMIC_COMBINES, ATOMIC_COUNTS, ATOMIC_COMPARES, ATOMIC_REPLACES } AtomicMode;

typedef enum {
    BUILTIN_PRINTF,
    BUILTIN_ASSERT,
    BUILTIN_MALLOC,
    BUILTIN_FREE,
    BUILTIN_STRAY_INDEX,
    BUILTIN_CONFIGURE,
    BUILTIN_LAUNCH, // call: the kernel and its arguments. The inputs are those that are scalars.
    BUILTIN_DEVICE_CALL
} Builtin;

// What a surface access does outside.
typedef enum { BOUNDARY_ZERO, BOUNDARY_CLAMP, BOUNDARY_TRAP } Boundary;

// The threads among which an access is atomic, or for which a fence orders.
typedef enum { SCOPE_NONE, SCOPE_BLOCK, SCOPE_DEVICE, SCOPE_SYSTEM } Scope;

// Why an instruction of the checked build is worth a look when it runs. See risks.h.
typedef enum {
    RISK_NONE,
    RISK_DIVISOR,
    RISK_SHIFT,
    RISK_INDEX_PRODUCT,
    RISK_INDEX_SUM,
    RISK_ACTIVE_MASK,
    RISK_FORMAT,
    RISK_READ_ONLY,
    RISK_TEXTURE_CACHE
} Risk;

typedef struct {
    uint32_t offset, bytes;
} FrameRange;

typedef struct {
    struct Function *callee;
    FrameRange result;
    VECTOR(FrameRange) arguments;
} Call;

// ldmatrix and movmatrix work on squares of this many 16-bit values a side.
enum { MATRIX_SIDE = 8 };

// Where each lane's access to a WMMA tile starts. A row is what is contiguous in memory.
typedef struct {
    uint8_t row[WARP_SIZE], column[WARP_SIZE];
} TilePlaces;

typedef struct {
    uint8_t opcode; // Opcode
    uint8_t mode;
    uint8_t input_count, output_count;
    uint8_t space;      // Space
    uint8_t scope;      // Scope
    uint8_t risk;       // Risk
    uint8_t width;      // Elements in a vector access; otherwise 1.
    uint8_t capability; // The least that has it, if that is checked.
    ValueType type;
    bool guard_negated, overwrites_input;
    bool short_address, is_volatile, acquires, releases;
    bool joins_at_return; // Nothing but the return comes after this branch's join, or this call.
    bool encloses_barrier, result_is_used;
    bool is_guess; // A plain load that starts a compare-and-swap loop, and is given a scope for it.
    bool has_wide_result; // Its first output is a register of 64 bits.
    Operand guard, in[MAX_INPUTS], out[MAX_OUTPUTS];
    uint32_t target;    // Where a branch goes.
    uint32_t join;      // Where the lanes that a branch parts meet again.
    uint32_t id;        // Unique in the program.
    uint32_t statement; // The PTX statement that it comes from, which says what is in scope.
    uint64_t offset;    // Added to an address.
    AluOp alu;
    TensorOp tensor;
    AtomicRun *atomic;
    const TilePlaces *places;
    const Call *call;
    const struct Loop *loop;
    const char *text;     // The variable that a frame access names, or what cannot be simulated.
    const char *mnemonic; // As the PTX has it, or the name of a function of the math library.
    Place place;
} Instruction;

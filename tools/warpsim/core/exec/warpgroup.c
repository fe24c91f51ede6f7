// wgmma and setmaxnreg. Each warp multiplies its own 16 rows when it gets there, as a row of mma
// instructions whose factors it has first fetched from shared memory. The four warps meet only at
// a wait, after which any one of them may say that the warpgroup has finished with those bytes.
#include <inttypes.h>

#include "warpsim/core/exec/handlers.h"
#include "warpsim/core/exec/locations.h"
#include "warpsim/core/exec/polling.h"
#include "warpsim/core/exec/waits.h"
#include "warpsim/core/machine/bytes.h"
#include "warpsim/core/machine/events.h"
#include "warpsim/core/machine/report.h"
#include "warpsim/core/program/resources.h"

// A factor is made of core matrices, of 8 rows of one chunk each.
enum { SWIZZLE_ROW_BYTES = 128, CORE_ROWS = 8, LINE_BYTES = 2 * CHUNK_BYTES, MULTIPLY_STEPS = 8 };

// A matrix descriptor, in bytes.
typedef struct {
    uint32_t start, leading, stride, base_offset, swizzle_bytes;
} Descriptor;

static Descriptor unpack(uint64_t bits) {
    static const uint32_t SWIZZLES[] = {0, 128, 64, 32};
    uint32_t fields[3];
    for (unsigned i = 0; i < COUNT_OF(fields); i++) {
        fields[i] = (uint32_t)(bits >> 16 * i & (BIT(14) - 1)) * CHUNK_BYTES;
    }
    return (Descriptor){fields[0], fields[1], fields[2], bits >> 49 & 7, SWIZZLES[bits >> 62]};
}

// How far from the start, before the swizzle, the first or second chunk of a line lies.
static uint32_t place_along(Descriptor d, uint32_t line, uint32_t half) {
    uint32_t pitch = d.swizzle_bytes ? d.swizzle_bytes : CHUNK_BYTES;
    return line / CORE_ROWS * d.stride + line % CORE_ROWS * pitch +
           half * (d.swizzle_bytes ? CHUNK_BYTES : d.leading);
}

// Likewise for the chunk of a transposed factor that holds 8 lines at this depth.
static uint32_t place_across(Descriptor d, uint32_t line, uint32_t depth) {
    uint32_t chunk = line / CORE_ROWS, in_row = d.swizzle_bytes / CHUNK_BYTES;
    if (!d.swizzle_bytes) {
        return chunk * d.stride + depth / CORE_ROWS * d.leading + depth % CORE_ROWS * CHUNK_BYTES;
    }
    return chunk / in_row * d.leading + chunk % in_row * CHUNK_BYTES +
           depth / CORE_ROWS * d.stride + depth % CORE_ROWS * d.swizzle_bytes;
}

// False after a report.
static bool read_descriptor(Issuer issuer, unsigned input, Descriptor *descriptor) {
    Warp *warp = issuer.warp;
    const uint64_t *bits = frame_operand(warp->frame, issuer.instruction->in[input])->lane;
    if (marks_use(warp, issuer.instruction, issuer.instruction->in[input], 8, ALL_LANES,
                  USE_AS_INDEX)) {
        return false;
    }
    *descriptor = unpack(bits[0]);
    for (issuer.lane = 1; issuer.lane < WARP_SIZE; issuer.lane++) {
        if (bits[issuer.lane] != bits[0]) {
            Finding *finding = issuer_report(issuer, FINDING_BARRIER);
            if (finding) {
                finding->message = "the lanes of a warp give this wgmma different descriptors";
                finding->advice = "Every thread names the corner of the whole matrix.";
            }
            return false;
        }
    }
    return true;
}

// Gathers `count` lines of a factor from shared memory, each as 32 bytes in a row.
static bool read_lines(Issuer issuer, FactorRead *read, uint32_t first, uint32_t count,
                       uint8_t lines[][LINE_BYTES]) {
    Descriptor descriptor;
    Location start;
    if (!read_descriptor(issuer, !read->is_b, &descriptor) ||
        !location_find(issuer, descriptor.start, SPACE_SHARED, false, &start)) {
        return false;
    }
    read->object = start.object;
    uint64_t shift = (uint64_t)descriptor.base_offset * SWIZZLE_ROW_BYTES; // Of the pattern.
    for (read->count = 0; read->count < 2 * count; read->count++) {
        uint32_t part = read->count % (read->is_transposed ? 2 * CORE_ROWS : 2);
        uint32_t line = (read->count - part) / 2;
        uint32_t place = read->is_transposed ? place_across(descriptor, first + line, part)
                                             : place_along(descriptor, first + line, part);
        uint64_t offset = swizzle(start.offset + place - shift, descriptor.swizzle_bytes) + shift;
        if (!location_holds(issuer, start.object, offset, CHUNK_BYTES, false)) {
            return false;
        }
        read->chunks[read->count].offset = (uint32_t)offset;
        read->chunks[read->count].line = line;
        const uint8_t *chunk = start.object->data + offset;
        for (size_t i = 0; read->is_transposed && i < CORE_ROWS; i++) {
            memcpy(&lines[line + i][(size_t)2 * part], chunk + 2 * i, 2);
        }
        if (!read->is_transposed) {
            memcpy(&lines[line][(size_t)part * CHUNK_BYTES], chunk, CHUNK_BYTES);
        }
    }
    emit_factor_read(issuer.warp, read);
    return true;
}

// As ldmatrix would: each lane gets a word of one of 8 lines.
static void deal(Lanes *to, uint8_t lines[][LINE_BYTES], size_t half) {
    for (size_t lane = 0; lane < WARP_SIZE; lane++) {
        to->lane[lane] = read_bytes(&lines[lane / 4][half * CHUNK_BYTES + lane % 4 * 4], 4);
    }
}

// Turns the signs of the floats in a register.
static void negate(Lanes *values, const TensorOp *op) {
    unsigned bytes = LINE_BYTES / op->depth;
    uint64_t signs = BIT(8 * bytes - 1) * (UINT32_MAX / low_bytes(bytes));
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        values->lane[lane] ^= signs;
    }
}

static bool may_start(Issuer issuer) {
    const Warp *warp = issuer.warp;
    uint32_t last = warpgroup_first(warp)->index + WARPGROUP_WARPS - 1;
    bool is_whole = last < warp->launch->operation->warps_per_block &&
                    warp->block->warps[last].present == ALL_LANES;
    if (is_whole && warp->notes.has_product_fence) {
        return true;
    }
    Finding *finding = issuer_report(issuer, is_whole ? FINDING_RACE : FINDING_BARRIER);
    if (finding) {
        finding->message = is_whole ? "no wgmma.fence comes before this wgmma"
                                    : "the block ends within the warpgroup that runs this wgmma";
        finding->advice = is_whole ? "Start each batch with one. It orders what the threads have "
                                     "done to their registers before what the batch does to them."
                                   : "A warpgroup is 128 threads, from a multiple of 128.";
    }
    return false;
}

static void fetch(Warp *warp, const Instruction *instruction) {
    Launch *launch = warp->launch;
    Issuer issuer = {warp, instruction, 0};
    Factors *factors = launch->factors =
        launch->factors ? launch->factors : alloc_aligned(1, sizeof *factors);
    uint8_t lines[MAX_PRODUCT_COLUMNS][LINE_BYTES];
    uint32_t columns = (uint32_t)instruction->offset, flags = instruction->target;
    FactorRead read = {instruction, .is_transposed = flags & WGMMA_TRANSPOSES_A};
    bool is_a_shared = !(flags & WGMMA_A_IN_REGISTERS);
    warp->notes.last_product = report_place(warp->frame, instruction);
    emit_product_start(warp, instruction);
    if (!may_start(issuer) ||
        (is_a_shared && !read_lines(issuer, &read, warp->index % WARPGROUP_WARPS * TENSOR_ROWS,
                                    TENSOR_ROWS, lines))) {
        launch->stopped = warp->interrupted = true;
        return;
    }
    for (size_t i = 0; i < COUNT_OF(factors->a); i++) {
        if (is_a_shared) {
            deal(&factors->a[i], lines + i % 2 * CORE_ROWS, i / 2);
        } else {
            factors->a[i] = *frame_operand(warp->frame, instruction->in[1 + i]);
        }
        if (flags & WGMMA_NEGATES) {
            negate(&factors->a[i], &instruction->tensor);
        }
    }
    read.is_b = true;
    read.is_transposed = flags & WGMMA_TRANSPOSES_B;
    if (!read_lines(issuer, &read, 0, columns, lines)) {
        launch->stopped = warp->interrupted = true;
        return;
    }
    for (size_t i = 0; i < 2 * columns / TENSOR_COLUMNS; i++) {
        deal(&factors->b[i / 2][i % 2], lines + i / 2 * TENSOR_COLUMNS, i % 2);
    }
}

static void multiply(Warp *warp, const Instruction *instruction) {
    static const Lanes ZEROS;
    Frame *frame = warp->frame;
    const Factors *factors = warp->launch->factors;
    const Lanes *a = factors->a, *b = factors->b[instruction->target];
    const Lanes *inputs[MAX_INPUTS] = {a, a + 1, a + 2, a + 3, b, b + 1};
    bool adds = lane_input(warp, instruction, 0, 0) & 1;
    for (unsigned i = 0; i < instruction->output_count; i++) {
        inputs[6 + i] = adds ? frame_operand(frame, instruction->in[1 + i]) : &ZEROS;
    }
    Lanes results[MAX_OUTPUTS];
    tensor_multiply(&instruction->tensor, inputs, results);
    emit_product_part(warp, instruction, adds);
    for (unsigned i = 0; i < instruction->output_count; i++) {
        frame->registers[instruction->out[i]] = results[i];
    }
    warp->launch->steps += MULTIPLY_STEPS;
}

// A warp that asks for more waits until others of its block have given some up: the rest of the
// multiprocessor's are out of reach. Those that have not said yet are taken to end up with the
// least.
static void set_registers(Warp *warp, const Instruction *instruction) {
    const Launch *launch = warp->launch;
    warp->notes.registers = instruction->target;
    uint32_t warps = launch->operation->warps_per_block, threads = WARP_SIZE * warps;
    uint32_t total = 0, each = resources_pooled_registers(launch->kernel->ptx, warps);
    FOR_EACH_WARP(other, launch, warp->block) {
        total += WARP_SIZE * GREATER(other->notes.registers, (uint32_t)FEWEST_SET_REGISTERS);
    }
    Finding *finding =
        total > threads * each ? issuer_report((Issuer){warp, instruction, 0}, FINDING_HANG) : NULL;
    if (finding) {
        finding->message = "the block's warps ask for more registers than it started with";
        finding->detail = describe(launch->machine,
                                   "Together they want at least %" PRIu32 ". The block has %" PRIu32
                                   ": %" PRIu32 " for each of %" PRIu32 " threads.",
                                   total, threads * each, each, threads);
        finding->advice = "A warpgroup can take only what the others give up, and waits for ever "
                          "for more. Lower one of the counts.";
    }
}

static uint32_t batches_due(const Warp *warp, const Instruction *wait) {
    return warp->notes.batches - LESSER(wait->target, warp->notes.batches);
}

void run_await_warpgroup(Warp *warp, const Instruction *instruction, LaneMask active) {
    const Warp *first = warpgroup_first(warp);
    uint32_t count =
        LESSER(warp->launch->operation->warps_per_block - first->index, WARPGROUP_WARPS);
    for (const Warp *other = first; other < first + count; other++) {
        if (other->notes.batches < batches_due(warp, instruction)) {
            waits_try_again(warp, instruction, active);
            return;
        }
    }
}

void warpgroup_run(Warp *warp, const Instruction *instruction) {
    WarpNotes *notes = &warp->notes;
    switch ((WarpgroupMode)instruction->mode) {
    case WARPGROUP_FENCES:
        notes->has_product_fence = true;
        break;
    case WARPGROUP_FETCHES:
        fetch(warp, instruction);
        break;
    case WARPGROUP_MULTIPLIES:
        multiply(warp, instruction);
        break;
    case WARPGROUP_COMMITS:
        notes->batches++;
        polling_note_progress(warp->launch);
        break;
    case WARPGROUP_WAITS:
        if (batches_due(warp, instruction) > notes->finished_batches) {
            emit_product_wait(warp, batches_due(warp, instruction));
            notes->finished_batches = batches_due(warp, instruction);
        }
        break;
    case WARPGROUP_SETS_REGISTERS:
        set_registers(warp, instruction);
    }
}

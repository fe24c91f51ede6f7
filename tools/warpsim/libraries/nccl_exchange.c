// A rank's part is two operations in its stream: it reads, and then, once the senders have read, it
// writes. So a rank that has finished knows nothing of what the others have received.
#include <math.h>

#include "warpsim/api/streams.h"
#include "warpsim/api/transfer.h"
#include "warpsim/libraries/nccl_parts.h"

// A double cannot hold a 64-bit integer, so that travels as two halves. FP8 is only ever moved.
static const Element ELEMENTS[ncclNumTypes] = {
    [ncclInt8] = {"int8_t", CUDA_R_8I, TYPE_S8, 1},
    [ncclUint8] = {"uint8_t", CUDA_R_8U, TYPE_U8, 1},
    [ncclInt32] = {"int", CUDA_R_32I, TYPE_S32, 1},
    [ncclUint32] = {"unsigned", CUDA_R_32U, TYPE_U32, 1},
    [ncclInt64] = {"int64_t", CUDA_R_64I, TYPE_U32, 2},
    [ncclUint64] = {"uint64_t", CUDA_R_64U, TYPE_U32, 2},
    [ncclFloat16] = {"__half", CUDA_R_16F, TYPE_F16, 1},
    [ncclFloat32] = {"float", CUDA_R_32F, TYPE_F32, 1},
    [ncclFloat64] = {"double", CUDA_R_64F, TYPE_F64, 1},
    [ncclBfloat16] = {"__nv_bfloat16", CUDA_R_16BF, TYPE_BF16, 1},
    [ncclFloat8e4m3] = {"__nv_fp8_e4m3", CUDA_R_8F_E4M3, TYPE_U8, 1},
    [ncclFloat8e5m2] = {"__nv_fp8_e5m2", CUDA_R_8F_E5M2, TYPE_U8, 1},
};

const Element *nccl_element(uint64_t type) {
    return type < COUNT_OF(ELEMENTS) ? &ELEMENTS[type] : NULL;
}

typedef struct {
    Device *device;
    Part *const *parts;
    size_t count;
    const Element *element;
    uint64_t piece; // In elements.
    Run runs[MAX_DEVICES];
    const Operation *writes[MAX_DEVICES];
} Exchange;

// NULL if the part does not use that buffer.
static OpenArray *buffer_of(Exchange *exchange, size_t part, int side) {
    OpenArray *open = &exchange->runs[part].arrays[side];
    return open->array->name ? open : NULL;
}

// Where, in the buffer on this side, lies the piece that goes to or comes from the other rank.
static uint64_t piece_start(const Exchange *exchange, int side, size_t other) {
    const Pattern *pattern = exchange->parts[0]->pattern;
    bool is_split = side == SENT ? pattern->splits_sent : pattern->splits_received;
    return is_split ? other * exchange->piece : 0;
}

static uint64_t piece_address(Exchange *exchange, size_t part, int side, size_t other) {
    return buffer_of(exchange, part, side)->array->address +
           piece_start(exchange, side, other) * (uint64_t)element_bytes(exchange->element);
}

static void check_overlap(Exchange *exchange, size_t part) {
    Run *run = &exchange->runs[part];
    const OpenArray *sent = &run->arrays[SENT], *received = &run->arrays[RECEIVED];
    const Pattern *pattern = exchange->parts[part]->pattern;
    if (!exchange->device->machine.settings.checks || !sent->object ||
        !footprint_shared(&sent->footprint, &received->footprint)) {
        return;
    }
    bool is_in_place = piece_address(exchange, part, SENT, part) ==
                           piece_address(exchange, part, RECEIVED, part) &&
                       !(pattern->splits_sent && pattern->splits_received && exchange->count > 1);
    Finding *finding = is_in_place ? NULL : run_finding(run, FINDING_RACE);
    if (finding) {
        Machine *machine = &exchange->device->machine;
        finding->message = describe(machine, "this %s writes recvbuff, which overlaps its sendbuff",
                                    run->work->call);
        finding->detail = describe_object(machine, sent->object, finding->cause.place);
        finding->advice = "To work in place, a rank's own piece must be at the same address in "
                          "both. An all-to-all cannot work in place.";
    }
}

static bool locate_buffers(Exchange *exchange) {
    for (size_t i = 0; i < exchange->count; i++) {
        const Part *part = exchange->parts[i];
        Run *run = &exchange->runs[i];
        *run = (Run){exchange->device, &part->job, &part->work};
        for (int side = SENT; side <= RECEIVED; side++) {
            OpenArray *open = &run->arrays[side];
            open->array = &part->job.arrays[side];
            if (!open->array->name) {
                continue;
            }
            if (!array_locate(run, open, open->array->address)) {
                return false;
            }
            footprint_add(&open->footprint, open->object, open->offset, open->bytes);
        }
        check_overlap(exchange, i);
    }
    return true;
}

static const Operation *queue(Exchange *exchange, size_t index, int side) {
    Device *device = exchange->device;
    const Part *part = exchange->parts[index];
    Clock *clock = stream_clock(device, part->stream);
    clock_merge(clock, &part->communicator->clock);
    Operation kernel = {.kind = OPERATION_KERNEL, .library = part->job.library->name};
    const Operation *queued = work_queue(device, &part->work, part->stream->track, kernel, 0);
    OpenArray *open = buffer_of(exchange, index, side);
    footprint_record(&device->machine, &open->footprint, queued, side == RECEIVED);
    device->machine.steps += open->bytes / 64;
    clock_merge(&part->communicator->clock, clock);
    return queued;
}

static void queue_all(Exchange *exchange) {
    Clock senders = {0};
    for (size_t i = 0; i < exchange->count; i++) {
        if (buffer_of(exchange, i, SENT)) {
            queue(exchange, i, SENT);
            clock_merge(&senders, stream_clock(exchange->device, exchange->parts[i]->stream));
        }
    }
    for (size_t i = 0; i < exchange->count; i++) {
        if (buffer_of(exchange, i, RECEIVED)) {
            clock_merge(stream_clock(exchange->device, exchange->parts[i]->stream), &senders);
            exchange->writes[i] = queue(exchange, i, RECEIVED);
        }
    }
    free(senders.at);
}

// As with a copy, what nothing has written stays so.
static void move(Exchange *exchange, size_t from, size_t to) {
    uint64_t bytes = exchange->piece * (uint64_t)element_bytes(exchange->element);
    Work work = exchange->parts[to]->work;
    work_set_extent(&work, (Region){piece_address(exchange, to, RECEIVED, from), bytes},
                    make_cudaExtent(bytes, 1, 1));
    work.from = (Region){piece_address(exchange, from, SENT, to), bytes};
    if (work.from.address != work.to.address) {
        transfer_move(exchange->device, &work, exchange->writes[to]);
    }
}

static void combine_reals(double *into, const double *const *terms, size_t count, uint64_t at,
                          ncclRedOp_t op) {
    double all = terms[0][at];
    for (size_t i = 1; i < count; i++) {
        double term = terms[i][at];
        all = op == ncclProd  ? all * term
              : op == ncclMax ? fmax(all, term)
              : op == ncclMin ? fmin(all, term)
                              : all + term;
    }
    *into = op == ncclAvg ? all / (double)count : all;
}

static uint64_t read_integer(const Element *element, const double *parts) {
    return (uint64_t)(int64_t)parts[0] | (element->parts > 1 ? (uint64_t)parts[1] << 32 : 0);
}

static void combine_integers(const Element *element, double *into, const double *const *terms,
                             size_t count, uint64_t at, ncclRedOp_t op) {
    bool is_signed = type_is_signed(element->part) || element->code == CUDA_R_64I;
    uint64_t all = read_integer(element, terms[0] + at);
    for (size_t i = 1; i < count; i++) {
        uint64_t term = read_integer(element, terms[i] + at);
        bool is_less = is_signed ? (int64_t)term < (int64_t)all : term < all;
        all = op == ncclProd  ? all * term
              : op == ncclMax ? (is_less ? all : term)
              : op == ncclMin ? (is_less ? term : all)
                              : all + term;
    }
    if (op == ncclAvg) {
        all = element->parts > 1 ? all : value_extend(all, TYPES[element->part].value);
        all = is_signed ? (uint64_t)((int64_t)all / (int64_t)count) : all / count;
    }
    for (int i = 0; i < element->parts; i++) {
        into[i] = (uint32_t)(all >> 32 * i);
    }
}

// A short stretch of a buffer, as doubles. All of one would take twice its memory, or more.
typedef struct {
    JobArray array;
    OpenArray open;
} Slice;

enum { SLICE_ELEMENTS = 1 << 12 };

static void slice_open(Slice *slice, Run *run, int side, uint64_t first, uint64_t count) {
    const OpenArray *whole = &run->arrays[side];
    uint64_t size = (uint64_t)element_bytes(whole->array->element);
    slice->array = *whole->array;
    slice->array.whole = whole->array;
    slice->array.extents[0] = (int64_t)count;
    slice->open = (OpenArray){&slice->array, .object = whole->object,
                              .offset = whole->offset + first * size, .bytes = count * size};
    array_load(run, &slice->open, side == SENT);
}

static void slice_close(Slice *slice) {
    free(slice->open.values);
    free(slice->open.footprint.at);
}

// Reduces these elements of a piece, for the ranks from `to` until `end`. Every rank sends.
static void reduce_slice(Exchange *exchange, uint64_t first, uint64_t count, size_t to,
                         size_t end) {
    ncclRedOp_t op = (ncclRedOp_t)job_word(&exchange->parts[0]->job, "op");
    const Element *element = exchange->element;
    Slice sent[MAX_DEVICES];
    const double *terms[MAX_DEVICES];
    size_t ranks = GREATER(exchange->count, (size_t)1); // As it is; this tells the analyser.
    for (size_t i = 0; i < ranks; i++) {
        slice_open(&sent[i], &exchange->runs[i], SENT, piece_start(exchange, SENT, to) + first,
                   count);
        terms[i] = sent[i].open.values;
    }
    double all[2 * SLICE_ELEMENTS];
    uint64_t parts = (uint64_t)element->parts;
    bool is_real = type_is_float(element->part);
    for (uint64_t at = 0; at < count * parts; at += parts) {
        if (is_real) {
            combine_reals(all + at, terms, ranks, at, op);
        } else {
            combine_integers(element, all + at, terms, ranks, at, op);
        }
    }
    for (; to < end; to++) {
        if (buffer_of(exchange, to, RECEIVED)) {
            Slice received;
            slice_open(&received, &exchange->runs[to], RECEIVED, first, count);
            memcpy(received.open.values, all, count * parts * sizeof *all);
            array_store(&exchange->runs[to], &received.open);
            slice_close(&received);
        }
    }
    for (size_t i = 0; i < ranks; i++) {
        slice_close(&sent[i]);
    }
}

static void reduce(Exchange *exchange) {
    size_t alike = exchange->parts[0]->pattern->splits_sent ? 1 : exchange->count;
    for (size_t to = 0; to < exchange->count; to += alike) {
        for (uint64_t first = 0;
             first < exchange->piece && !exchange->device->machine.is_interrupted;
             first += SLICE_ELEMENTS) {
            reduce_slice(exchange, first, LESSER(exchange->piece - first, (uint64_t)SLICE_ELEMENTS),
                         to, to + alike);
        }
    }
}

static void move_all(Exchange *exchange) {
    for (size_t from = 0; from < exchange->count; from++) {
        for (size_t to = 0; to < exchange->count; to++) {
            if (buffer_of(exchange, from, SENT) && buffer_of(exchange, to, RECEIVED)) {
                move(exchange, from, to);
            }
        }
    }
}

void nccl_run_exchange(Device *device, Part *const *parts, size_t count) {
    const Job *first = &parts[0]->job;
    Exchange exchange = {device, parts, count, nccl_element(job_word(first, "datatype")),
                         job_word(first, "count")};
    if (exchange.piece && !device->sticky_error && locate_buffers(&exchange)) {
        queue_all(&exchange);
        if (job_has(first, "op")) {
            reduce(&exchange);
        } else {
            move_all(&exchange);
        }
    }
    for (Run *run = exchange.runs; run < exchange.runs + count; run++) {
        free(run->arrays[SENT].footprint.at);
        free(run->arrays[RECEIVED].footprint.at);
    }
}

// A kernel needs the result of the one before it, but its weights depend on nothing. With
// programmatic dependent launch it starts early, loads them into registers, and only then waits.
#include <float.h>

#include "cuda_check.h"
#include "gpt2.h"
#include "reduce.cuh"

// BEGIN TASK
// | // TODO: Copy in your gpt2_bf16.cu, and have each product load its weights before it waits.
// Before this, a kernel may read only what the kernel before it does not write. After it, the next
// kernel may start, so that there is always one that computes and one that loads.
static __device__ void take_turn() {
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
}

// -- Attention. SPLITS blocks share a head's positions, and the next product merges their results.

constexpr int SPLITS = 4;
constexpr int GROUPS = 16;
constexpr int BATCH = 6;
constexpr int GROUP_SIZE = HEAD_SIZE / 4, STRIDE = SPLITS * GROUPS;

// What one block has found for one head. `outputs` is not yet divided by `sum`.
struct Splits {
    float *outputs;  // [SPLITS][width]
    float2 *softmax; // [heads][SPLITS]: the largest score, and the sum of the weights.
};

// A group of 16 lanes takes every 64th position, BATCH of them at a time, and a lane 4 elements.
static __global__ void __launch_bounds__(GROUPS *GROUP_SIZE)
    attend(Splits splits, float *cache, const float *qkv, const int *now, int width) {
    __shared__ float maxima[GROUPS], sums[GROUPS];
    __shared__ float4 outputs[GROUPS][GROUP_SIZE];
    int lane = threadIdx.x % GROUP_SIZE, group = threadIdx.x / GROUP_SIZE, position = *now;
    int head = blockIdx.x, split = blockIdx.y, own = split * GROUPS + group;

    // Counted in float4s, a key is `quads` long, and a row of the cache twice that.
    int quads = width / 4, column = head * GROUP_SIZE + lane;
    float4 *cached = reinterpret_cast<float4 *>(cache) + column;
    float4 keys[BATCH] = {}, values[BATCH] = {};
    auto load_batch = [&](int start) {
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            if (int p = start + i * STRIDE + own; p < position) {
                keys[i] = cached[2 * p * quads];
                values[i] = cached[(2 * p + 1) * quads];
            }
        }
    };
    load_batch(0);
    take_turn();

    const float4 *fresh = reinterpret_cast<const float4 *>(qkv) + column;
    float4 query = fresh[0], new_key = fresh[quads], new_value = fresh[2 * quads], mixed = {};
    if (own == 0) {
        cached[2 * position * quads] = new_key;
        cached[(2 * position + 1) * quads] = new_value;
    }
    float largest = -FLT_MAX, sum = 0;
    for (int start = 0; start <= position; start += BATCH * STRIDE) {
        float scores[BATCH], raised = largest;
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            int p = start + i * STRIDE + own;
            float4 key = p == position ? new_key : keys[i];
            float score = query.x * key.x + query.y * key.y + query.z * key.z + query.w * key.w;
            for (int distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
                score += __shfl_xor_sync(ALL_LANES, score, distance);
            }
            scores[i] = p <= position ? score / sqrtf(HEAD_SIZE) : -INFINITY;
            raised = fmaxf(raised, scores[i]);
        }
        float rescale = __expf(largest - raised);
        largest = raised;
        sum *= rescale;
        mixed = {mixed.x * rescale, mixed.y * rescale, mixed.z * rescale, mixed.w * rescale};
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            float4 value = start + i * STRIDE + own == position ? new_value : values[i];
            float weight = __expf(scores[i] - largest);
            sum += weight;
            mixed = {mixed.x + weight * value.x, mixed.y + weight * value.y,
                     mixed.z + weight * value.z, mixed.w + weight * value.w};
        }
        load_batch(start + BATCH * STRIDE);
    }
    outputs[group][lane] = mixed;
    if (lane == 0) {
        maxima[group] = largest;
        sums[group] = sum;
    }
    __syncthreads(); // Every group's results are in place before they are merged.

    if (threadIdx.x < HEAD_SIZE) {
        float highest = -FLT_MAX, total = 0, output = 0;
        for (int g = 0; g < GROUPS; g++) {
            highest = fmaxf(highest, maxima[g]);
        }
        for (int g = 0; g < GROUPS; g++) {
            float factor = __expf(maxima[g] - highest);
            total += factor * sums[g];
            output += factor * reinterpret_cast<float *>(outputs[g])[threadIdx.x];
        }
        splits.outputs[split * width + head * HEAD_SIZE + threadIdx.x] = output;
        if (threadIdx.x == 0) {
            splits.softmax[head * SPLITS + split] = {highest, total};
        }
    }
}

// -- The products. A block takes ROWS rows, and a thread 8 columns: one 16-byte load for each row.

constexpr int ROWS = 8;
constexpr int MAX_THREADS = MAX_COLS / 8;
constexpr int OUTPUT = CONTRACT + 1; // The last product, as one more Role.

struct __align__(16) Eight {
    float at[8];
};

static __device__ Eight load_eight(const float *floats) {
    return *reinterpret_cast<const Eight *>(floats);
}

// The same merge as at the end of `attend`, for 8 elements of one head.
static __device__ Eight merge_splits(Splits splits, int col, int width) {
    const float2 *softmax = splits.softmax + col / HEAD_SIZE * SPLITS;
    float highest = -FLT_MAX, total = 0;
    for (int s = 0; s < SPLITS; s++) {
        highest = fmaxf(highest, softmax[s].x);
    }
    for (int s = 0; s < SPLITS; s++) {
        total += __expf(softmax[s].x - highest) * softmax[s].y;
    }
    Eight x = {};
    for (int s = 0; s < SPLITS; s++) {
        float factor = __fdividef(__expf(softmax[s].x - highest), total);
        Eight output = load_eight(splits.outputs + s * width + col);
        for (int i = 0; i < 8; i++) {
            x.at[i] += factor * output.at[i];
        }
    }
    return x;
}

// Every thread of the block must call this. One that has no columns brings zeros.
static __device__ Eight normalise(Eight x, Eight gain, Eight shift, bool has_cols, float per_col) {
    float total = 0, squares = 0;
    for (int i = 0; i < 8; i++) {
        total += x.at[i];
    }
    float mean = block_sum(total) * per_col;
    for (int i = 0; i < 8; i++) {
        squares += (x.at[i] - mean) * (x.at[i] - mean);
    }
    float scale = rsqrtf(block_sum(has_cols ? squares : 0) * per_col + NORM_EPSILON);
    for (int i = 0; i < 8; i++) {
        x.at[i] = (x.at[i] - mean) * scale * gain.at[i] + shift.at[i];
    }
    return x;
}

// A bfloat16 is the upper half of a float. Of the two in a word, the first is the low one.
static __device__ float dot(uint4 weights, Eight x) {
    unsigned words[] = {weights.x, weights.y, weights.z, weights.w};
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += __uint_as_float(words[i] << 16) * x.at[2 * i];
        sum += __uint_as_float(words[i] & 0xffff0000) * x.at[2 * i + 1];
    }
    return sum;
}

// A score above a token, as one integer that is larger for the better pair. So that the bits of
// floats compare as the floats do, a negative one has all of them flipped, and any other its sign.
// The token is flipped too, so that the lower one wins a tie.
using Candidate = unsigned long long;

static __device__ Candidate candidate_of(float score, int token) {
    unsigned bits = __float_as_uint(score);
    return (Candidate)(bits >> 31 ? ~bits : bits | 0x80000000) << 32 | ~(unsigned)token;
}

// What every product is given.
struct Model {
    const Bfloat16 *matrices;
    const float *vectors;
    Splits splits;
    Candidate *best;
    const int *now;
    Request request;
};

template <int ROLE>
static __global__ void __launch_bounds__(MAX_THREADS)
    multiply(float *out, const float *in, Linear at, Model model) {
    constexpr bool ADDS = ROLE == PROJECT || ROLE == CONTRACT; // The others have a LayerNorm.
    __shared__ float sums[MAX_THREADS / WARP_SIZE][ROWS];
    int col = 8 * threadIdx.x, first_row = blockIdx.x * ROWS, row = first_row + threadIdx.x;
    bool has_cols = col < at.cols, has_row = threadIdx.x < ROWS && row < at.rows;

    uint4 weights[ROWS] = {};
    Eight gain = {}, shift = {}, x = {};
    if (has_cols) {
#pragma unroll
        for (int r = 0; r < ROWS; r++) { // Past the end, the last row is loaded again.
            size_t start = at.matrix + (size_t)min(first_row + r, at.rows - 1) * at.cols;
            weights[r] = *reinterpret_cast<const uint4 *>(model.matrices + start + col);
        }
    }
    if (has_cols && !ADDS) {
        gain = load_eight(model.vectors + at.gain + col);
        shift = load_eight(model.vectors + at.shift + col);
    }
    float y = has_row ? model.vectors[at.bias + row] : 0, per_col = 1.0f / at.cols;
    take_turn();

    float residual = ADDS && has_row ? out[row] : 0;
    if (has_cols) {
        x = ROLE == PROJECT ? merge_splits(model.splits, col, at.cols) : load_eight(in + col);
    }
    if (!ADDS) {
        x = normalise(x, gain, shift, has_cols, per_col);
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        float sum = warp_sum(dot(weights[r], x));
        if (threadIdx.x % WARP_SIZE == 0) {
            sums[threadIdx.x / WARP_SIZE][r] = sum;
        }
    }
    __syncthreads(); // Every warp's sums are in place before they are added up.

    Candidate best = 0;
    if (has_row) {
#pragma unroll 3
        for (int warp = 0; warp < blockDim.x / WARP_SIZE; warp++) {
            y += sums[warp][threadIdx.x];
        }
        out[row] = ROLE == EXPAND ? gelu(y) : residual + y;
        if (ROLE == OUTPUT) {
            float temperature = model.request.temperature;
            float noise = temperature > 0 ? gumbel_noise(model.request.seed, *model.now, row) : 0;
            best = candidate_of(y + temperature * noise, row);
        }
    }
    if (ROLE == OUTPUT && threadIdx.x < WARP_SIZE) {
        for (int distance = ROWS / 2; distance > 0; distance /= 2) {
            best = max(best, __shfl_xor_sync(ALL_LANES, best, distance));
        }
        if (threadIdx.x == 0) {
            atomicMax(model.best, best);
        }
    }
}

// -- The two ends of a position, and the launches.

static __global__ void add_rows(float *x, const Bfloat16 *token_table, const int *tokens,
                                Model model, int width) {
    take_turn();
    int i = blockIdx.x * blockDim.x + threadIdx.x, position = *model.now;
    x[i] = __uint_as_float((unsigned)token_table[tokens[position] * width + i] << 16) +
           model.vectors[position * width + i];
    if (i == 0) {
        *model.best = 0;
    }
}

static __global__ void advance(int *now, int *tokens, const Candidate *best, int prompt_length) {
    take_turn();
    int next = *now + 1;
    if (next >= prompt_length) {
        tokens[next] = (int)~(unsigned)*best;
    }
    *now = next;
}

// Queues the work of one position. No argument of a launch depends on which position that is.
static void queue_position(Buffers b, const Bfloat16 *matrices, const float *vectors, Shape shape,
                           Request request, cudaStream_t stream) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    auto launch = [&](auto kernel, dim3 blocks, int threads, auto... arguments) {
        cudaLaunchConfig_t config = {blocks, dim3(threads), 0, stream, &early, 1};
        CUDA_CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
    };

    // `hidden` is free during attention, and `mixed` has room for the rest.
    int heads = shape.width / HEAD_SIZE;
    Splits splits = {b.hidden, reinterpret_cast<float2 *>(b.mixed)};
    Candidate *best = reinterpret_cast<Candidate *>(splits.softmax + heads * SPLITS);
    Model model = {matrices, vectors, splits, best, b.position, request};
    auto apply = [&](auto kernel, float *out, const float *in, Linear at) {
        int warps = (at.cols / 8 + WARP_SIZE - 1) / WARP_SIZE;
        launch(kernel, (at.rows + ROWS - 1) / ROWS, warps * WARP_SIZE, out, in, at, model);
    };

    Linear output = gpt2_output(shape);
    launch(add_rows, heads, HEAD_SIZE, b.x, matrices + output.matrix, b.tokens, model, shape.width);
    for (int layer = 0; layer < shape.layers; layer++) {
        apply(multiply<QKV>, b.qkv, b.x, gpt2_linear(shape, layer, QKV));
        launch(attend, dim3(heads, SPLITS), GROUPS * GROUP_SIZE, splits,
               b.cache + gpt2_cache_start(shape, layer), b.qkv, b.position, shape.width);
        apply(multiply<PROJECT>, b.x, nullptr, gpt2_linear(shape, layer, PROJECT));
        apply(multiply<EXPAND>, b.hidden, b.x, gpt2_linear(shape, layer, EXPAND));
        apply(multiply<CONTRACT>, b.x, b.hidden, gpt2_linear(shape, layer, CONTRACT));
    }
    apply(multiply<OUTPUT>, b.logits, b.x, output);
    launch(advance, 1, 1, b.position, b.tokens, best, request.prompt_length);
}
// END TASK

void gpt2_generate_bf16(Buffers buffers, const Bfloat16 *matrices, const float *vectors,
                        Shape shape, Request request) {
    // BEGIN TASK
    // | // TODO: As in step 8.
    cudaStream_t stream;
    CUDA_CHECK(cudaStreamCreate(&stream));
    cudaGraph_t graph;
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue_position(buffers, matrices, vectors, shape, request, stream);
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    cudaGraphExec_t one_position;
    CUDA_CHECK(cudaGraphInstantiate(&one_position, graph));
    CUDA_CHECK(cudaGraphDestroy(graph));

    CUDA_CHECK(cudaMemcpyAsync(buffers.position, &request.first, sizeof(int),
                               cudaMemcpyHostToDevice, stream));
    for (int i = 0; i < request.count; i++) {
        CUDA_CHECK(cudaGraphLaunch(one_position, stream));
    }
    CUDA_CHECK(cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaGraphExecDestroy(one_position));
    CUDA_CHECK(cudaStreamDestroy(stream));
    // END TASK
}

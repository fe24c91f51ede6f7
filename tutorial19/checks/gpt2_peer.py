"""Runs GPT-2 in PyTorch, in bfloat16 and in a CUDA graph, for gpt2_generate_bf16_peer.cu.

Each request is a line. The first answer, before any request, is "ready" or why not.

    load LAYERS WIDTH VOCABULARY CONTEXT FIRST LONGEST_RUN PROMPT_LENGTH
                  then the bytes of the matrices, the vectors, the cache and the tokens; no answer
    output COUNT  runs so many positions from the first, and gives the last one's logits, as floats
    time COUNT    likewise, but gives the milliseconds of them all
"""

import math
import sys

try:
    import torch
    from torch.nn import functional
except ImportError as error:
    print(error)
    sys.exit()

HEAD_SIZE = 64


def answer(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def receive(count: int, dtype: torch.dtype, device: str) -> torch.Tensor:
    data = bytearray(sys.stdin.buffer.read(count * dtype.itemsize))
    return torch.frombuffer(data, dtype=dtype).to(device)


class Model:
    """The layout is that of gpt2.h. Decoding is greedy."""

    def __init__(self, numbers: list[int], device: str) -> None:
        layers, width, vocabulary, context, self.first, longest_run, self.prompt_length = numbers
        self.width = width
        shapes = [(3 * width, width), (width, width), (4 * width, width), (width, 4 * width)]
        self.matrices = [
            receive(rows * cols, torch.bfloat16, device).view(rows, cols)
            for rows, cols in [*shapes * layers, (vocabulary, width)]
        ]

        def floats(count: int) -> torch.Tensor:
            return receive(count, torch.float32, device).bfloat16()

        self.position_table = floats(context * width).view(context, width)
        # Every other product has a gain and a shift before its bias.
        self.vectors = [
            [floats(count) for count in [width, width][: 0 if i % 2 else 2] + [len(matrix)]]
            for i, matrix in enumerate(self.matrices)
        ]
        # A graph's shapes are fixed, so attention sees all the rows that a run will fill. With a
        # multiple of 16 of them, PyTorch does not have to pad the mask.
        end = math.ceil((self.first + longest_run) / 16) * 16
        cache = floats(layers * context * 2 * width).view(layers, context, 2, -1, HEAD_SIZE)
        self.cache = cache[:, :end].permute(0, 2, 3, 1, 4).contiguous()
        self.rows = torch.arange(end, device=device).view(1, 1, 1, end)
        self.tokens = receive(context, torch.int32, device).long()
        self.position = torch.tensor([self.first], device=device)

    def apply(self, index: int, x: torch.Tensor) -> torch.Tensor:
        *norm, bias = self.vectors[index]
        x = functional.layer_norm(x, (self.width,), *norm) if norm else x
        return functional.linear(x, self.matrices[index], bias)

    def step(self) -> None:
        x = self.matrices[-1][self.tokens[self.position]] + self.position_table[self.position]
        is_seen = self.rows <= self.position
        for layer, cache in enumerate(self.cache):
            qkv = self.apply(4 * layer, x).view(3, -1, 1, HEAD_SIZE)
            cache.index_copy_(2, self.position, qkv[1:])
            mixed = functional.scaled_dot_product_attention(qkv[:1], cache[:1], cache[1:], is_seen)
            x = x + self.apply(4 * layer + 1, mixed.reshape(1, self.width))
            hidden = functional.gelu(self.apply(4 * layer + 2, x), approximate="tanh")
            x = x + self.apply(4 * layer + 3, hidden)
        self.logits = self.apply(-1, x)
        self.position += 1
        is_given = self.position < self.prompt_length
        token = torch.where(is_given, self.tokens[self.position], self.logits.argmax(1))
        self.tokens.index_copy_(0, self.position, token)


def capture(model: Model) -> torch.cuda.CUDAGraph:
    # The libraries set themselves up at their first call, which a capture does not allow.
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        model.step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        model.step()
    return graph


def milliseconds(model: Model, graph: torch.cuda.CUDAGraph, count: int) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    model.position.fill_(model.first)
    start.record()
    for _ in range(count):
        graph.replay()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop))


def main() -> None:
    if not torch.cuda.is_available():
        answer(b"this PyTorch cannot use the GPU\n")
        return
    answer(b"ready\n")
    while line := sys.stdin.buffer.readline():
        request, *words = line.decode().split()
        if request == "load":
            model = Model([int(word) for word in words], "cuda")
            graph = capture(model)
            continue
        took = milliseconds(model, graph, int(words[0]))
        if request == "time":
            answer(f"{took}\n".encode())
        else:
            data = bytearray(4 * model.logits.numel())
            torch.frombuffer(data, dtype=torch.float32).copy_(model.logits[0])
            answer(bytes(data))


if __name__ == "__main__":
    main()

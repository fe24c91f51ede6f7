"""LayerNorm in Triton, compared with PyTorch. With no GPU, set TRITON_INTERPRET=1."""

import os

import torch
import triton
import triton.language as tl
from torch import Tensor

EPSILON = tl.constexpr(1e-5)


@triton.jit
def normalise_rows(
    y: tl.tensor,
    mean: tl.tensor,
    rstd: tl.tensor,
    x: tl.tensor,
    weight: tl.tensor,
    bias: tl.tensor,
    cols: int,
    WIDTH: tl.constexpr,
) -> None:
    row = tl.program_id(0)
    col = tl.arange(0, WIDTH)
    exists = col < cols

    own = tl.load(x + row * cols + col, mask=exists, other=0.0)
    row_mean = tl.sum(own) / cols
    own = tl.where(exists, own - row_mean, 0.0)
    row_rstd = tl.rsqrt(tl.sum(own * own) / cols + EPSILON)

    scaled = own * row_rstd * tl.load(weight + col, mask=exists) + tl.load(bias + col, mask=exists)
    tl.store(y + row * cols + col, scaled, mask=exists)
    tl.store(mean + row, row_mean)
    tl.store(rstd + row, row_rstd)


def layernorm(
    y: Tensor, mean: Tensor, rstd: Tensor, x: Tensor, weight: Tensor, bias: Tensor
) -> None:
    rows, cols = x.shape
    width = triton.next_power_of_2(cols)
    normalise_rows[(rows,)](y, mean, rstd, x, weight, bias, cols, WIDTH=width, num_warps=8)


def main() -> None:
    device = "cpu" if os.environ.get("TRITON_INTERPRET") == "1" else "cuda"
    rows, cols = 8, 4099
    x = torch.randn(rows, cols, device=device)
    weight, bias = torch.randn(2, cols, device=device)
    y, mean, rstd = torch.empty_like(x), x.new_empty(rows, 1), x.new_empty(rows, 1)
    layernorm(y, mean, rstd, x, weight, bias)
    expected = torch.native_layer_norm(x, [cols], weight, bias, EPSILON.value)
    torch.testing.assert_close((y, mean, rstd), expected)
    print("y, mean and rstd match PyTorch's.")


if __name__ == "__main__":
    main()

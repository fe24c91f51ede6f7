"""Times two steps of tutorial 18 beside the same work in Triton and CUTLASS, on a Hopper GPU.

The argument is a folder with layernorm.so, fp8_gemm.so and fp8_gemm_cutlass.so.
docs/triton-and-cutlass.md says how to build them.
"""

import ctypes
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
import triton.testing
from layernorm_triton import EPSILON, layernorm
from torch import Tensor


def call(library: ctypes.CDLL, name: str, *arguments: Tensor | int | ctypes.c_float) -> None:
    library[name](
        *(
            ctypes.c_void_p(each.data_ptr()) if isinstance(each, Tensor) else each
            for each in arguments
        )
    )


def race(
    title: str, ways: dict[str, Callable[[], None]], output: Tensor, expected: Tensor, error: float
) -> None:
    """`error` is what an element may be off by, relative to the largest."""
    print(title)
    for name, run in ways.items():
        output.fill_(torch.nan)
        run()
        allowed = error * expected.abs().max().item()
        torch.testing.assert_close(output.float(), expected, atol=allowed, rtol=0)
        milliseconds = triton.testing.do_bench(run, warmup=2, rep=10, return_mode="median")
        print(f"  {name:<20}{1000 * milliseconds:7.1f} us")


def race_layernorm(ours: ctypes.CDLL, rows: int, cols: int) -> None:
    x = torch.randn(rows, cols)
    weight, bias = torch.randn(2, cols)
    y, mean, rstd = torch.empty_like(x), torch.empty(rows), torch.empty(rows)
    arrays = (y, mean, rstd, x, weight, bias)
    ways: dict[str, Callable[[], None]] = {
        "layernorm_forward": partial(call, ours, "layernorm", *arrays, rows, cols),
        "Triton": partial(layernorm, *arrays),
    }
    expected = torch.layer_norm(x, [cols], weight, bias, EPSILON.value)
    race(f"LayerNorm, {rows} x {cols}", ways, y, expected, 1e-5)


def race_product(ours: ctypes.CDLL, cutlass: ctypes.CDLL, m: int, n: int, k: int) -> None:
    a, b = (torch.randn(rows, k).to(torch.float8_e4m3fn) for rows in (m, n))
    c = torch.empty(m, n, dtype=torch.bfloat16)
    scales = (torch.ones(m), torch.ones(n))
    ways: dict[str, Callable[[], None]] = {
        "fp8_gemm_wgmma": partial(call, ours, "fp8_gemm", c, a, b, *scales, m, n, k),
        "CUTLASS": partial(call, cutlass, "fp8_gemm", c, a, b, ctypes.c_float(1), m, n, k),
    }
    race(f"FP8 product, {m} x {n} x {k}", ways, c, a.float() @ b.float().T, 2**-7)


def main() -> None:
    if len(sys.argv) != 2 or not torch.cuda.is_available():
        sys.exit(__doc__)
    our_layernorm, our_product, cutlass = (
        ctypes.CDLL(str(Path(sys.argv[1], f"{name}.so").resolve()))
        for name in ("layernorm", "fp8_gemm", "fp8_gemm_cutlass")
    )
    torch.set_default_device("cuda")
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, Triton {triton.__version__}")
    for rows, cols in ((16384, 4096), (16381, 4099), (4096, 1024)):
        race_layernorm(our_layernorm, rows, cols)
    for m, n, k in ((4096, 4096, 4096), (4091, 4080, 4112), (2048, 2048, 1024)):
        race_product(our_product, cutlass, m, n, k)


if __name__ == "__main__":
    main()

"""The functions behind `--target torch` and `--target numpy`."""

from __future__ import annotations

import importlib
from typing import Any, Callable

from gpuvet.declaration import gemm


def torch_gemm() -> Callable[..., Any]:
    torch = importlib.import_module("torch")

    @gemm(framework="torch", dtypes=["f32", "f64", "f16", "bf16"], batched=True)
    def matmul(a: Any, b: Any, out: Any, alpha: float, beta: float) -> None:
        if alpha == 1 and beta == 0:
            torch.matmul(a, b, out=out)
        elif out.dim() == 2:
            out.addmm_(a, b, beta=beta, alpha=alpha)
        else:
            out.baddbmm_(a, b, beta=beta, alpha=alpha)

    return matmul


def numpy_gemm() -> Callable[..., Any]:
    numpy = importlib.import_module("numpy")

    @gemm(framework="numpy", dtypes=["f32", "f64"], batched=True)
    def matmul(a: Any, b: Any, out: Any) -> None:
        numpy.matmul(a, b, out=out)

    return matmul


BUILTIN_GEMMS = {"torch": torch_gemm, "numpy": numpy_gemm}

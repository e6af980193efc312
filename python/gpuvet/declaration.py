"""What a Python GEMM tells gpuvet about itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Callable, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Declaration:
    dtypes: tuple[str, ...] = ("f32",)
    framework: str | None = None
    batched: bool = False
    padded: bool = True
    transposed: bool = True
    compiles_each_shape: bool | None = None


def gemm(
    function: None = None,
    /,
    *,
    dtypes: str | Sequence[str] = "f32",
    framework: str | None = None,
    batched: bool = False,
    padded: bool = True,
    transposed: bool = True,
    compiles_each_shape: bool | None = None,
) -> Callable[[Function], Function]:
    """Declares what a function accepts. The function itself is not changed.

    dtypes: gpuvet's names of its data types, such as "bf16", or "f16f32" for an f32 output.
    framework: whose arrays it takes: "torch", "cupy", "jax", "numpy", or "dlpack" for objects
        that have only `__dlpack__`. By default, the framework that its file imports.
    batched: whether it also takes three-dimensional arrays.
    padded: whether a matrix may be a view into a larger array, and so have gaps between its rows
        or start at an address that is not a multiple of 16.
    transposed: whether an input may be a transposed view.
    compiles_each_shape: whether each new shape is slow, so that fewer should be checked. By
        default, true for JAX, torch.compile and a file that has an autotuned Triton kernel.
    """
    if function is not None:
        raise TypeError("write @gpuvet.gemm() with its parentheses, and give arguments by name")
    names = (dtypes,) if isinstance(dtypes, str) else tuple(dtypes)
    declaration = Declaration(names, framework, batched, padded, transposed, compiles_each_shape)

    def declare(function: Function) -> Function:
        setattr(function, "_gpuvet_declaration", declaration)  # noqa: B010
        return function

    return declare


def declaration_of(function: object) -> Declaration:
    """Looks through functools.partial, decorators, torch.compile and torch.nn.Module."""
    if declaration := getattr(function, "_gpuvet_declaration", None):
        assert isinstance(declaration, Declaration)
        return declaration
    for name in ("func", "__wrapped__", "_orig_mod", "forward"):
        if inner := getattr(function, name, None):
            return declaration_of(inner)
    return Declaration()

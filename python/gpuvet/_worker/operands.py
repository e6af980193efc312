"""gpuvet's GEMM call, as declared in loaders/custom/gemm.h, and its matrices as arrays."""

from __future__ import annotations

import ctypes
from typing import NamedTuple


class Matrix(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_size_t),
        *((name, ctypes.c_int64) for name in ("offset", "ld", "stride")),
    ]


class Call(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_int32) for name in ("type", "transpose_a", "transpose_b")),
        *((name, ctypes.c_int64) for name in ("m", "n", "k", "batch")),
        *((name, ctypes.c_double) for name in ("alpha", "beta")),
        *((name, Matrix) for name in ("a", "b", "c")),
        *((name, ctypes.c_size_t) for name in ("stream", "state")),
        *((name, ctypes.c_float) for name in ("scale_a", "scale_b")),
    ]


class Elements(NamedTuple):
    """The element types of the function's three arrays, by the names that frameworks use."""

    a: str
    b: str
    out: str


# In the order of their bits in gemm.h.
DTYPES = {
    "f32": Elements("float32", "float32", "float32"),
    "f64": Elements("float64", "float64", "float64"),
    "tf32": Elements("float32", "float32", "float32"),
    "f16": Elements("float16", "float16", "float16"),
    "bf16": Elements("bfloat16", "bfloat16", "bfloat16"),
    "f16f32": Elements("float16", "float16", "float32"),
    "bf16f32": Elements("bfloat16", "bfloat16", "float32"),
    "int8": Elements("int8", "int8", "int32"),
    "e4m3": Elements("float8_e4m3fn", "float8_e4m3fn", "bfloat16"),
    "e5m2": Elements("float8_e5m2", "float8_e4m3fn", "bfloat16"),
    "e4m3fnuz": Elements("float8_e4m3fnuz", "float8_e4m3fnuz", "bfloat16"),
    "e5m2fnuz": Elements("float8_e5m2fnuz", "float8_e4m3fnuz", "bfloat16"),
}
TYPE_BITS = {name: 1 << position for position, name in enumerate(DTYPES)}
ELEMENTS_BY_BIT = {TYPE_BITS[name]: elements for name, elements in DTYPES.items()}


class View(NamedTuple):
    """An array in gpuvet's memory."""

    address: int
    element: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In elements.


def views_of(call: Call) -> tuple[View, View, View]:
    """The function's a, b and out.

    Python's frameworks are row-major, so gpuvet's column-major C = A B becomes C' = B' A'.
    """

    def view(matrix: Matrix, element: str, rows: int, columns: int, is_transposed: int) -> View:
        strides = (1, matrix.ld) if is_transposed else (matrix.ld, 1)
        if call.batch == 1:
            return View(matrix.data, element, (rows, columns), strides)
        return View(matrix.data, element, (call.batch, rows, columns), (matrix.stride, *strides))

    elements = ELEMENTS_BY_BIT[call.type]
    return (
        view(call.b, elements.a, call.n, call.k, call.transpose_b),
        view(call.a, elements.b, call.k, call.m, call.transpose_a),
        view(call.c, elements.out, call.n, call.m, False),
    )

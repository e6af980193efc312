"""Declare a Python GEMM for gpuvet, check it from a test, and read gpuvet's results."""

from gpuvet.declaration import gemm
from gpuvet.results import Case, Device, Library, Result, Run, Timing, Verdict, load
from gpuvet.testing import check

__all__ = [
    "Case",
    "Device",
    "Library",
    "Result",
    "Run",
    "Timing",
    "Verdict",
    "check",
    "gemm",
    "load",
]

"""A GEMM that works through k in blocks, and its test. Run `pytest numpy_matmul.py`."""

import numpy

import gpuvet

BLOCK = 32


@gpuvet.gemm(dtypes=["f32", "f64"])
def matmul(a: numpy.ndarray, b: numpy.ndarray) -> numpy.ndarray:
    c = numpy.zeros((a.shape[0], b.shape[1]), a.dtype)
    for start in range(0, a.shape[1], BLOCK):
        c += a[:, start : start + BLOCK] @ b[start : start + BLOCK]
    return c


def test_matmul() -> None:
    gpuvet.check(matmul)

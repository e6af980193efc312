"""A GEMM that reads DLPack capsules itself, and calls cuBLAS on gpuvet's stream."""

import ctypes
import os
import struct
from ctypes import byref, c_float, c_void_p

import gpuvet

CUDA_DEVICE = 2
cublas = ctypes.CDLL("libcublas.so.13")
handle = c_void_p()
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def unpack(array):
    """Returns the address, shape and strides, by dlpack.h's layout of a DLTensor."""
    tensor = ctypes.string_at(capsule_pointer(array.__dlpack__(), b"dltensor"), 48)
    data, *kind, shape, strides, offset = struct.unpack("QiiiBBHQQQ", tensor)
    assert (*kind, offset) == (CUDA_DEVICE, array.__dlpack_device__()[1], 2, 2, 32, 1, 0)
    shape, strides = (struct.unpack("qq", ctypes.string_at(at, 16)) for at in (shape, strides))
    return c_void_p(data), shape, strides


@gpuvet.gemm(framework="dlpack", transposed=False)
def matmul(a, b, out, alpha, beta, stream):
    if not handle:
        assert cublas.cublasCreate_v2(byref(handle)) == 0
    if "IGNORE_STREAM" not in os.environ:
        assert cublas.cublasSetStream_v2(handle, c_void_p(stream)) == 0
    (a, (n, k), (lda, _)), (b, (_, m), (ldb, _)), (c, _, (ldc, _)) = map(unpack, (a, b, out))
    alpha, beta = byref(c_float(alpha)), byref(c_float(beta))
    assert cublas.cublasSgemm_v2(handle, 0, 0, m, n, k, alpha, b, ldb, a, lda, beta, c, ldc) == 0

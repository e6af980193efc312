"""Lends gpuvet's memory to a framework through DLPack, with no copy."""

from __future__ import annotations

import ctypes

from gpuvet._worker.operands import View

DEVICE_TYPES = {"cpu": 1, "cuda": 2, "hip": 10}
# DLDataType's code and bits.
DATA_TYPES = {
    "int8": (0, 8),
    "int32": (0, 32),
    "uint8": (1, 8),
    "float16": (2, 16),
    "float32": (2, 32),
    "float64": (2, 64),
    "bfloat16": (4, 16),
    "float8_e4m3fn": (10, 8),
    "float8_e4m3fnuz": (11, 8),
    "float8_e5m2": (12, 8),
    "float8_e5m2fnuz": (13, 8),
}
CAPSULE_NAME = b"dltensor"


class ManagedTensor(ctypes.Structure):
    """DLManagedTensor, followed by the sizes and strides that it points to."""

    _fields_ = [
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.c_size_t),
        ("strides", ctypes.c_size_t),
        ("byte_offset", ctypes.c_uint64),
        ("manager_ctx", ctypes.c_size_t),
        ("deleter", ctypes.c_void_p),
        ("own_shape", ctypes.c_int64 * 3),
        ("own_strides", ctypes.c_int64 * 3),
    ]


# A framework may delete a tensor on any thread, or after Python has shut down. The deleter is
# therefore C's free().
_libc = ctypes.CDLL(None)
_calloc = ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_size_t, ctypes.c_size_t)(("calloc", _libc))
_free = ctypes.cast(_libc.free, ctypes.c_void_p)
_new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))


class Tensor:
    """An object for a framework's from_dlpack()."""

    def __init__(self, view: View, platform: str, device: int) -> None:
        self._view = view
        self._device = (DEVICE_TYPES[platform], device)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(self, **_options: object) -> object:
        # The `stream` option needs no action: the framework already works on gpuvet's stream.
        view = self._view
        address = _calloc(1, ctypes.sizeof(ManagedTensor))
        tensor = ManagedTensor.from_address(address)
        tensor.data = view.address
        tensor.device_type, tensor.device_id = self._device
        tensor.ndim = len(view.shape)
        tensor.code, tensor.bits = DATA_TYPES[view.element]
        tensor.lanes = 1
        tensor.own_shape = view.shape
        tensor.own_strides = view.strides
        tensor.shape = address + ManagedTensor.own_shape.offset
        tensor.strides = address + ManagedTensor.own_strides.offset
        tensor.deleter = _free
        return _new_capsule(address, CAPSULE_NAME, None)

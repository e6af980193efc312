"""How each framework takes gpuvet's memory and stream."""

from __future__ import annotations

import ctypes
import importlib
import sys
from types import SimpleNamespace
from typing import Any

from gpuvet._worker import dlpack
from gpuvet._worker.errors import LoadError
from gpuvet._worker.operands import View

PLAIN_ELEMENTS = frozenset({"float16", "float32", "float64", "int8", "int32"})


class Framework:
    """The base passes bare DLPack objects, and leaves the stream to the function."""

    title = "DLPack"
    platforms: tuple[str, ...] = ("cpu", "cuda", "hip")
    elements = frozenset(dlpack.DATA_TYPES)
    takes_padding = True
    compiles_each_shape = False
    can_write = True  # Whether a function can be given `out`.
    can_return = False  # Whether a function can return its product.

    def __init__(self, platform: str) -> None:
        self.platform = platform

    def wrap(self, view: View, device: int) -> Any:
        return dlpack.Tensor(view, self.platform, device)

    def use_stream(self, device: int, stream: int) -> None:
        """Makes this thread's next work follow what is queued on gpuvet's stream."""

    def finish(self, product: Any) -> None:
        """Makes later work on gpuvet's stream follow the function's."""

    def copy(self, product: Any, out: View, device: int, stream: int) -> None:
        self.wrap(out, device)[...] = product

    def check_type(self, dtype: str) -> None:
        """Raises LoadError if a setting would change arrays of one of gpuvet's types."""

    def free_cache(self) -> None:
        """Returns unused memory to the driver."""

    def _require_gpu(self, is_available: bool, version: str) -> None:
        if not is_available:
            raise LoadError(
                "no-device",
                f"{self.title} {version} cannot use this machine's {self.platform.upper()} devices",
                f"install a build of {self.title} for this GPU and driver; to test on the CPU, "
                "add -cpu to the target's name",
            )


class NumPy(Framework):
    title = "NumPy"
    platforms = ("cpu",)
    elements = PLAIN_ELEMENTS
    can_return = True

    def __init__(self, platform: str) -> None:
        super().__init__(platform)
        self.numpy = importlib.import_module("numpy")

    def wrap(self, view: View, device: int) -> Any:
        # The array interface, because before NumPy 2.1 an array from DLPack is read-only.
        dtype = self.numpy.dtype(view.element)
        if 0 in view.shape:
            return self.numpy.empty(view.shape, dtype)
        interface = {
            "version": 3,
            "data": (view.address, False),
            "typestr": dtype.str,
            "shape": view.shape,
            "strides": tuple(stride * dtype.itemsize for stride in view.strides),
        }
        return self.numpy.asarray(SimpleNamespace(__array_interface__=interface))


class Torch(Framework):
    title = "PyTorch"
    can_return = True

    def __init__(self, platform: str) -> None:
        super().__init__(platform)
        self.torch = torch = importlib.import_module("torch")
        self.streams: dict[tuple[int, int], Any] = {}
        if dynamo := sys.modules.get("torch._dynamo"):
            # After eight compilations torch.compile runs the function uncompiled, which would pass.
            dynamo.config.cache_size_limit = dynamo.config.accumulated_cache_size_limit = 1 << 20
            self.compiles_each_shape = True
        if platform != "cpu":
            is_built_for_it = getattr(torch.version, platform) is not None
            self._require_gpu(is_built_for_it and torch.cuda.is_available(), torch.__version__)
            # As for gpuvet's cublas target, so that 16-bit types have f32 sums.
            torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
            torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False

    def wrap(self, view: View, device: int) -> Any:
        if view.element.startswith("float8"):  # Older releases have no FP8 in their DLPack.
            octets = self.wrap(view._replace(element="uint8"), device)
            return octets.view(getattr(self.torch, view.element))
        return self.torch.from_dlpack(super().wrap(view, device).__dlpack__())

    def use_stream(self, device: int, stream: int) -> None:
        if self.platform != "cpu":
            if (device, stream) not in self.streams:
                self.streams[device, stream] = self.torch.cuda.ExternalStream(stream, device)
            self.torch.cuda.set_stream(self.streams[device, stream])

    def copy(self, product: Any, out: View, device: int, stream: int) -> None:
        self.wrap(out, device).copy_(product.detach())

    def free_cache(self) -> None:
        self.torch.cuda.empty_cache()


class CuPy(Framework):
    title = "CuPy"
    platforms = ("cuda", "hip")
    elements = PLAIN_ELEMENTS
    can_return = True

    def __init__(self, platform: str) -> None:
        super().__init__(platform)
        self.cupy = cupy = importlib.import_module("cupy")
        self.streams: dict[tuple[int, int], Any] = {}
        self._require_gpu(cupy.cuda.is_available(), cupy.__version__)

    def wrap(self, view: View, device: int) -> Any:
        return self.cupy.from_dlpack(super().wrap(view, device))

    def use_stream(self, device: int, stream: int) -> None:
        self.cupy.cuda.runtime.setDevice(device)
        if (device, stream) not in self.streams:
            self.streams[device, stream] = self.cupy.cuda.ExternalStream(stream, device)
        self.streams[device, stream].use()

    def free_cache(self) -> None:
        self.cupy.get_default_memory_pool().free_all_blocks()


class Jax(Framework):
    """XLA has streams of its own, so each call waits for gpuvet's stream, and then for XLA."""

    title = "JAX"
    platforms = ("cpu", "cuda")
    elements = PLAIN_ELEMENTS | {"bfloat16"}
    takes_padding = False
    compiles_each_shape = True
    can_write = False
    can_return = True

    def __init__(self, platform: str) -> None:
        super().__init__(platform)
        self.jax = jax = importlib.import_module("jax")
        self.numpy = importlib.import_module("numpy")
        if platform == "cuda":
            self._require_gpu(jax.default_backend() == "gpu", jax.__version__)
            self.driver = ctypes.CDLL("libcuda.so.1")

    def wrap(self, view: View, device: int) -> Any:
        return self.jax.numpy.from_dlpack(super().wrap(view, device))

    def use_stream(self, device: int, stream: int) -> None:
        if self.platform == "cuda":
            self._call_driver("cuStreamSynchronize", stream)

    def finish(self, product: Any) -> None:
        self.jax.block_until_ready(product)

    def copy(self, product: Any, out: View, device: int, stream: int) -> None:
        # Through the host, which undoes any layout that XLA chose. `out` has no padding.
        rows = self.numpy.ascontiguousarray(product)
        if self.platform == "cpu":
            ctypes.memmove(out.address, rows.ctypes.data, rows.nbytes)
        elif rows.nbytes > 0:
            source = rows.ctypes.data
            self._call_driver("cuMemcpyHtoDAsync_v2", out.address, source, rows.nbytes, stream)
            self._call_driver("cuStreamSynchronize", stream)

    def check_type(self, dtype: str) -> None:
        if dtype == "f64" and not self.jax.config.jax_enable_x64:
            fix = 'call jax.config.update("jax_enable_x64", True) in the file'
            raise LoadError("init-failed", "JAX would narrow f64 arrays to f32", fix)

    def _call_driver(self, name: str, *arguments: int) -> None:
        status = getattr(self.driver, name)(*map(ctypes.c_size_t, arguments))
        if status != 0:
            raise RuntimeError(f"{name} returned {status}")


FRAMEWORKS: dict[str, type[Framework]] = {
    "torch": Torch,
    "cupy": CuPy,
    "jax": Jax,
    "numpy": NumPy,
    "dlpack": Framework,
}

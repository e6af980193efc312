"""Describes the software that a Python GEMM runs on."""

from __future__ import annotations

import ctypes
import hashlib
import platform
import re
import sys
from pathlib import Path
from types import ModuleType

from gpuvet._worker.errors import LoadError

Library = dict[str, str]

PACKAGE_TITLES = {
    "torch": "PyTorch",
    "triton": "Triton",
    "cupy": "CuPy",
    "jax": "JAX",
    "numpy": "NumPy",
}
# Each BLAS's title and whether it runs on a GPU, by the start of its file's name.
BLAS_FILES = {
    "libcublas.so": ("cuBLAS", True),
    "librocblas.so": ("rocBLAS", True),
    "libhipblaslt.so": ("hipBLASLt", True),
    "libmkl_rt.so": ("MKL", False),
    "libopenblas": ("OpenBLAS", False),
    "libscipy_openblas": ("OpenBLAS", False),
    "libblis": ("BLIS", False),
}


def library(name: str, version: object, path: object, build: str = "") -> Library:
    return {"name": name, "version": str(version), "path": str(path), "build": build}


def describe_function(name: str, module: ModuleType) -> Library:
    """With a hash of its file, which is often edited with no new version."""
    path = Path(module.__file__ or "")
    contents = f"contents {hashlib.sha256(path.read_bytes()).hexdigest()[:16]}"
    return library(name, getattr(module, "__version__", ""), path, contents)


def describe_stack(framework: str, on_gpu: bool) -> list[Library]:
    """The framework first, then Triton, each BLAS that is loaded, and Python."""
    libraries = []
    for package in (framework, "triton"):
        if package in PACKAGE_TITLES and (module := sys.modules.get(package)):
            has_threads = package == "torch" and not on_gpu
            build = f"{module.get_num_threads()} threads" if has_threads else ""
            title = PACKAGE_TITLES[package]
            libraries.append(library(title, module.__version__, module.__file__, build))
    mapped = _mapped_files()
    _refuse_second_hip_runtime(mapped)
    for path in mapped:
        # Every framework imports NumPy, but none calls its BLAS. On a CPU, JAX calls no BLAS.
        is_numpys = path.parent.name in ("numpy.libs", "scipy.libs")
        if (is_numpys and framework != "numpy") or (framework == "jax" and not on_gpu):
            continue
        for start, (title, is_gpu_blas) in BLAS_FILES.items():
            if path.name.startswith(start) and is_gpu_blas == on_gpu:
                libraries.append(_describe_blas(title, path))
    return [*libraries, library("Python", platform.python_version(), sys.executable)]


def _mapped_files() -> list[Path]:
    maps = Path("/proc/self/maps").read_text(encoding="utf-8", errors="replace")
    return sorted(set(map(Path, re.findall(r" (/.*)", maps))))


def _describe_blas(title: str, path: Path) -> Library:
    """Where the library is not asked for its version, its file's name has to serve."""
    blas = ctypes.CDLL(str(path))
    if title == "cuBLAS":
        parts = [ctypes.c_int() for _ in range(3)]
        for position, part in enumerate(parts):
            blas.cublasGetProperty(position, ctypes.byref(part))
        return library(title, ".".join(str(part.value) for part in parts), path)
    if title == "MKL":
        text = ctypes.create_string_buffer(256)
        blas.MKL_Get_Version_String(text, len(text))
        return library(title, _first_version(text.value), path)
    # NumPy's wheels rename OpenBLAS's functions.
    for pattern in ("openblas_{}", "openblas_{}64_", "scipy_openblas_{}", "scipy_openblas_{}64_"):
        if get_config := getattr(blas, pattern.format("get_config"), None):
            get_config.restype = ctypes.c_char_p
            threads = getattr(blas, pattern.format("get_num_threads"))()
            return library(title, _first_version(get_config()), path, f"{threads} threads")
    return library(title, "", path, path.name)


def _first_version(text: bytes) -> str:
    return b"".join(re.findall(rb"\d+(?:\.\d+)+", text)[:1]).decode()


def _refuse_second_hip_runtime(mapped: list[Path]) -> None:
    """A stream of one copy of HIP means nothing to another."""
    copies = [str(path) for path in mapped if path.name.startswith("libamdhip64.so")]
    if len(copies) > 1:
        raise LoadError(
            "mixed-install",
            f"gpuvet and the framework loaded different HIP runtimes: {' and '.join(copies)}",
            "give the folder of the framework's copy to --rocm-lib",
        )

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
# The start of each BLAS's file name.
BLAS_TITLES = {
    "libcublas.so": "cuBLAS",
    "librocblas.so": "rocBLAS",
    "libhipblaslt.so": "hipBLASLt",
    "libmkl_rt.so": "MKL",
    "libopenblas": "OpenBLAS",
    "libscipy_openblas": "OpenBLAS",
    "libblis": "BLIS",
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
        for start, title in BLAS_TITLES.items():
            is_gpu_blas = title in ("cuBLAS", "rocBLAS", "hipBLASLt")
            if path.name.startswith(start) and is_gpu_blas == on_gpu:
                libraries.append(library(title, _version_of(title, path), path, path.name))
    return [*libraries, library("Python", platform.python_version(), sys.executable)]


def _mapped_files() -> list[Path]:
    maps = Path("/proc/self/maps").read_text(encoding="utf-8", errors="replace")
    return sorted(set(map(Path, re.findall(r" (/.*)", maps))))


def _version_of(title: str, path: Path) -> str:
    """Only cuBLAS is asked, because its file's name has no minor version."""
    if title != "cuBLAS":
        return ""
    parts = [ctypes.c_int() for _ in range(3)]
    for position, part in enumerate(parts):
        ctypes.CDLL(str(path)).cublasGetProperty(position, ctypes.byref(part))
    return ".".join(str(part.value) for part in parts)


def _refuse_second_hip_runtime(mapped: list[Path]) -> None:
    """A stream of one copy of HIP means nothing to another."""
    copies = [str(path) for path in mapped if path.name.startswith("libamdhip64.so")]
    if len(copies) > 1:
        raise LoadError(
            "mixed-install",
            f"gpuvet and the framework loaded different HIP runtimes: {' and '.join(copies)}",
            "give the folder of the framework's copy to --rocm-lib",
        )

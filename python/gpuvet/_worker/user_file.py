"""Imports the user's function, and works out what its declaration leaves open."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, Callable, NamedTuple

from gpuvet._worker.errors import FRAMEWORK_PACKAGES, LoadError
from gpuvet.declaration import Declaration, declaration_of

# The packages whose kernels take each framework's arrays.
FRAMEWORK_OF_PACKAGE = {"torch": "torch", "triton": "torch", "cupy": "cupy", "jax": "jax"}


class UserFunction(NamedTuple):
    function: Callable[..., Any]
    name: str  # Such as "kernels.matmul".
    module: ModuleType
    declaration: Declaration  # With every member set.


def import_function(location: str) -> UserFunction:
    """`location` is FILE:FUNCTION. Raises LoadError, or whatever the file raises."""
    usage = "name the target as python@FILE.py:FUNCTION"
    path, _, name = location.rpartition(":")
    if not path.endswith(".py") or not name.isidentifier():
        raise LoadError("pin-failed", f"'{location}' does not name a file and a function", usage)
    if not Path(path).is_file():
        raise LoadError("pin-failed", f"{path} does not exist", usage)
    if Path(path).stem in (*FRAMEWORK_PACKAGES, "gpuvet"):
        raise LoadError("pin-failed", f"{path} would hide the package of that name", "rename it")
    module = _import_file(Path(path))
    function = getattr(module, name, None)
    if not callable(function):
        functions = inspect.getmembers(module, inspect.isfunction)
        names = ", ".join(name for name, one in functions if one.__module__ == module.__name__)
        others = f"; it has: {names}" if names else ""
        raise LoadError("pin-failed", f"{path} has no function {name}{others}", usage)
    declared = declaration_of(function)
    is_autotuned = any(type(value).__name__ == "Autotuner" for value in vars(module).values())
    declaration = replace(
        declared,
        framework=declared.framework or _infer_framework(),
        compiles_each_shape=(
            is_autotuned if declared.compiles_each_shape is None else declared.compiles_each_shape
        ),
    )
    return UserFunction(function, f"{module.__name__}.{name}", module, declaration)


def _import_file(path: Path) -> ModuleType:
    """Imports a file under its package's name, if it is in one, so that relative imports work."""
    root, parts = path.parent, [] if path.stem == "__init__" else [path.stem]
    while (root / "__init__.py").is_file():
        root, parts = root.parent, [root.name, *parts]
    sys.path.insert(0, str(root))
    name = ".".join(parts)
    if root != path.parent:
        return importlib.import_module(name)
    # By its path, because its name may be that of a module that is already imported.
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module


def _infer_framework() -> str:
    """Everything that is imported by now was imported by the user's file."""
    imported = {name for package, name in FRAMEWORK_OF_PACKAGE.items() if package in sys.modules}
    if len(imported) > 1:
        raise LoadError(
            "init-failed",
            f"the file imports {' and '.join(sorted(imported))}, so its arrays could be of either",
            f'declare which, as in @gpuvet.gemm(framework="{min(imported)}")',
        )
    return imported.pop() if imported else "numpy"

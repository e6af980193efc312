"""Gates a Python GEMM from a test."""

from __future__ import annotations

import inspect
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable

from gpuvet.results import Result, Verdict, load

# The program that was installed with this module, even if its environment is not activated.
_INSTALLED = (folder / "bin" / "gpuvet" for folder in Path(__file__).resolve().parents)
PROGRAM = next((str(file) for file in _INSTALLED if file.is_file()), "gpuvet")


def check(function: Callable[..., Any], *flags: str, target: str = "python") -> Result:
    """Runs `gpuvet conform` on a function, and raises AssertionError unless it passes.

    The function runs in another process of this interpreter, so it must be defined at the top
    level of a file. `flags` are further flags of `gpuvet conform`. To insist on a platform, give
    "python-cuda", "python-hip" or "python-cpu" as the `target`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line, and not this function.
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "result.json")
        command = [PROGRAM, "conform", f"--target={target}@{_location_of(function)}"]
        command += [f"--python={sys.executable}", f"--out={out}", "--fail-fast", *flags]
        # pytest adds folders to sys.path, from which the function's file may import.
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        ended = subprocess.run(
            command, env=environment, capture_output=True, encoding="utf-8", errors="replace"
        )
        if ended.returncode != Verdict.PASS:
            raise AssertionError(ended.stdout or ended.stderr)
        return load(out)


def _location_of(function: Callable[..., Any]) -> str:
    """FILE:NAME. Raises ValueError unless importing that file gives this very function."""
    module = sys.modules.get(getattr(function, "__module__", ""))
    names = [name for name, value in inspect.getmembers(module) if value is function]
    file = getattr(module, "__file__", None)
    if not names or not file:
        raise ValueError(
            f"gpuvet cannot import {function!r}; define it with `def` at the top level of a file"
        )
    return f"{os.path.abspath(file)}:{names[0]}"

from __future__ import annotations

import dis
import traceback
from pathlib import Path

FRAMEWORK_PACKAGES = ("cupy", "jax", "numpy", "torch", "triton")
MAX_PART_CHARACTERS = 1500


class LoadError(Exception):
    """The target cannot run. `code` is one of gpuvet's diagnostic codes."""

    def __init__(self, code: str, cause: str, fix: str, details: str = "") -> None:
        super().__init__(cause)
        self.diagnostic = {
            "code": code,
            "cause": cause,
            "fix": fix,
            "details": details.splitlines(),
        }


def format_traceback(error: BaseException) -> str:
    """The traceback from its first frame outside gpuvet and Python's import machinery."""
    own_folder = str(Path(__file__).parent)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((own_folder, "<frozen ")):
        frames = frames.tb_next
    parts = traceback.format_exception(type(error), error, frames)
    return "".join(map(_shorten, parts)).rstrip()


def _shorten(part: str) -> str:
    """Some of PyTorch's messages fill pages, and would leave no room for the frames."""
    return part if len(part) <= MAX_PART_CHARACTERS else part[:MAX_PART_CHARACTERS] + "...\n"


def is_decline(error: BaseException) -> bool:
    """PyTorch's operators raise NotImplementedError too, but then the function is broken."""
    if not isinstance(error, NotImplementedError):
        return False
    last = error.__traceback__
    assert last
    while last.tb_next:
        last = last.tb_next
    frame = last.tb_frame
    is_raise_statement = dis.opname[frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return is_raise_statement and package not in FRAMEWORK_PACKAGES


def is_out_of_memory(error: BaseException) -> bool:
    """XLA has no class for it, only a status at the start of the message."""
    is_named = type(error).__name__ == "OutOfMemoryError"  # PyTorch's and CuPy's.
    return isinstance(error, MemoryError) or is_named or str(error).startswith("RESOURCE_EXHAUSTED")

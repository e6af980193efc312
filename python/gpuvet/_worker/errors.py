from __future__ import annotations

import traceback
from pathlib import Path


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
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()

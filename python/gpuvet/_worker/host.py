"""The Python side of loaders/python/host.h."""

from __future__ import annotations

import contextlib
import contextvars
import ctypes
import json
import os
import signal
import sys
import threading
from ctypes import CFUNCTYPE, c_char_p, c_int, c_void_p
from pathlib import Path
from typing import Callable

from gpuvet._worker.errors import LoadError, format_traceback, is_decline, is_out_of_memory
from gpuvet._worker.operands import Call
from gpuvet._worker.target import Target
from gpuvet._worker.user_file import import_function

SUCCESS, DECLINED, OUT_OF_MEMORY, FAILURE = 0, -1, -2, 1
REPLY_BYTES = 1 << 16
MAX_TRACEBACK_CHARACTERS = 4000
SUPERVISOR_CHANNEL = 3

Load = CFUNCTYPE(None, c_char_p, c_void_p)
Gemm = CFUNCTYPE(c_int, c_void_p, c_int, c_int, c_void_p)
Deliver = CFUNCTYPE(c_int, c_int, c_void_p)


class Callbacks(ctypes.Structure):
    _fields_ = [("load", Load), ("gemm", Gemm), ("deliver", Deliver)]


class Host:
    """No exception may leave a callback, because ctypes would print it and report success."""

    def __init__(self) -> None:
        self._target: Target
        self._context: contextvars.Context
        # Few Python kernels are thread-safe. Triton's autotuner, for one, is not.
        self._lock = threading.Lock()

    def load(self, request: bytes, reply: int) -> None:
        # By default JAX takes three quarters of a GPU's memory, which gpuvet needs for matrices.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        try:
            self._target = Target(**json.loads(request))
            # For calls on other threads. Triton keeps its allocator in a context variable.
            self._context = contextvars.copy_context()
            answer: object = self._target.description
        except LoadError as error:
            answer = {"error": error.diagnostic}
        except BaseException as error:
            answer = {"error": _diagnose_import(error).diagnostic}
        _write(reply, json.dumps(answer))

    def gemm(self, address: int, device: int, is_timed: int, reply: int) -> int:
        run = self._target.run_timed if is_timed else self._target.run
        return self._attempt(reply, run, Call.from_address(address), device)

    def deliver(self, discard: int, reply: int) -> int:
        return self._attempt(reply, self._target.discard if discard else self._target.deliver)

    def _attempt(self, reply: int, action: Callable[..., None], *arguments: object) -> int:
        with self._lock:
            try:
                self._context.run(action, *arguments)
                return SUCCESS
            except BaseException as error:
                status, message = _classify(error)
            if status == OUT_OF_MEMORY:
                with contextlib.suppress(Exception):  # A dead device fails the next call.
                    self._target.free_memory()
        _write(reply, message)
        return status


def _classify(error: BaseException) -> tuple[int, str]:
    if is_decline(error):
        return DECLINED, f"the function declines the problem: {error}".removesuffix(": ")
    if is_out_of_memory(error):
        return OUT_OF_MEMORY, "the function ran out of memory"
    return FAILURE, _last_part(error)


def _write(reply: int, text: str) -> None:
    encoded = text.encode("utf-8", "replace")[: REPLY_BYTES - 1] + b"\0"
    ctypes.memmove(reply, encoded, len(encoded))


def _last_part(error: BaseException) -> str:
    return format_traceback(error)[-MAX_TRACEBACK_CHARACTERS:]


def _diagnose_import(error: BaseException) -> LoadError:
    if isinstance(error, ModuleNotFoundError):
        return LoadError(
            "not-found",
            f"{sys.executable} has no module {error.name}",
            "install it, or name another interpreter with --python",
        )
    cause = f"the import raised {type(error).__name__}"
    return LoadError("init-failed", cause, "fix the error in the traceback", _last_part(error))


def run_worker(prefix: str, program: str, arguments: list[str]) -> int:
    # Python changes these two, and the worker needs a program's usual behaviour.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.argv[1:] = []  # The user's file may parse them.
    host = Host()
    callbacks = Callbacks(Load(host.load), Gemm(host.gemm), Deliver(host.deliver))
    argv = (c_char_p * (len(arguments) + 1))(*map(os.fsencode, arguments))
    workers = ctypes.CDLL(str(Path(prefix, "lib/gpuvet/python/libgpuvet_workers.so")))
    code: int = workers.gpuvet_run_worker(
        ctypes.byref(callbacks), os.fsencode(prefix), program.encode(), len(arguments), argv
    )
    return code


def report_if_cpu_is_needed(location: str) -> None:
    sys.argv[1:] = []
    if import_function(location).declaration.framework == "numpy":
        os.write(SUPERVISOR_CHANNEL, b"cpu\n")

"""Times torch.matmul on the shapes of a gpuvet result, and prints gpuvet's time over PyTorch's.

Usage: python3 torch_ratio.py RESULT.json
"""

from __future__ import annotations

import json
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

import torch

DTYPES = {"bf16": torch.bfloat16, "f16": torch.float16, "f32": torch.float32}
GEMM_ID = re.compile(r"gemm/(bf16|f16|f32)_col_([NT])N_(\d+)x(\d+)x(\d+)")
WARM_UP_SECONDS = 0.25
SAMPLE_SECONDS = 0.1
SAMPLES = 5


def time_calls(call: Callable[[], object], calls: int, on_gpu: bool) -> float:
    """Seconds for one call, by the device's events on a GPU."""
    if on_gpu:
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
    begin = time.perf_counter()
    for _ in range(calls):
        call()
    if not on_gpu:
        return (time.perf_counter() - begin) / calls
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) / 1000 / calls


def time_matmul(gemm: re.Match[str], on_gpu: bool) -> float:
    m, n, k = (int(size) for size in gemm.group(3, 4, 5))
    options = {"dtype": DTYPES[gemm[1]], "device": "cuda" if on_gpu else "cpu"}
    # PyTorch is row-major, so gpuvet's column-major A B is its B' A'.
    left = torch.randn(n, k, **options)
    right = torch.randn(m, k, **options).t() if gemm[2] == "T" else torch.randn(k, m, **options)
    out = torch.empty(n, m, **options)

    def call() -> object:
        return torch.matmul(left, right, out=out)

    time_calls(call, 1, on_gpu)
    seconds = time_calls(call, 3, on_gpu)
    time_calls(call, int(WARM_UP_SECONDS / seconds) + 1, on_gpu)
    calls = int(SAMPLE_SECONDS / seconds) + 1
    return statistics.median(time_calls(call, calls, on_gpu) for _ in range(SAMPLES))


def gpuvet_seconds(result: dict[str, Any], name: str) -> float:
    """The median of the rounds' medians, as gpuvet shows it."""
    rounds: dict[int, list[float]] = {}
    for row in result["benchmarks"]:
        if row["name"] == name:
            rounds.setdefault(row["round"], []).append(row["real_time"] * 1e-9)
    return statistics.median(statistics.median(times) for times in rounds.values())


def main(path: str) -> int:
    result = json.loads(Path(path).read_text(encoding="utf-8"))
    for run in result["gpuvet"]["runs"]:
        on_gpu = run["device"]["kind"] != "cpu"
        timed = (one["id"] for one in run["measurements"] if one["outcome"] == "passed")
        gemms = [gemm for gemm in map(GEMM_ID.fullmatch, timed) if gemm]
        if not gemms or run["target"].startswith(("tile-", "clblast")):
            continue
        if on_gpu and not torch.cuda.is_available():
            print(f"PyTorch {torch.__version__} sees no GPU, so there is nothing to compare")
            return 3
        if on_gpu:
            torch.cuda.set_device(run["device"]["index"])
        print(f"{run['label']} and PyTorch {torch.__version__} on {run['device']['name']}")
        for gemm in gemms:
            ours = gpuvet_seconds(result, f"{run['label']}/{gemm[0]}")
            theirs = time_matmul(gemm, on_gpu)
            print(
                f"  {gemm[0]}: gpuvet {ours * 1e6:.1f} us, torch.matmul {theirs * 1e6:.1f} us,"
                f" ratio {ours / theirs:.3f}"
            )
        return 0
    print(f"{path} has no timing that torch.matmul can repeat")
    return 3


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)

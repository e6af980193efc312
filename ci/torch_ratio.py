"""Times torch.matmul on the shapes of a gpuvet result, and prints gpuvet's time over PyTorch's.

Usage: PYTHONPATH=share/gpuvet/python python3 torch_ratio.py RESULT.json
"""

from __future__ import annotations

import re
import sys

import torch
from torch.utils.benchmark import Timer

import gpuvet

DTYPES = {"bf16": torch.bfloat16, "f16": torch.float16, "f32": torch.float32}
GEMM_ID = re.compile(r"gemm/(bf16|f16|f32)_col_([NT])N_(\d+)x(\d+)x(\d+)")
RUN_SECONDS = 0.5


def time_matmul(gemm: re.Match[str], device: str) -> float:
    m, n, k = (int(size) for size in gemm.group(3, 4, 5))
    options = {"dtype": DTYPES[gemm[1]], "device": device}
    # PyTorch is row-major, so gpuvet's column-major A B is its B' A'.
    left = torch.randn(n, k, **options)
    right = torch.randn(m, k, **options).t() if gemm[2] == "T" else torch.randn(k, m, **options)
    arrays = {"left": left, "right": right, "out": torch.empty(n, m, **options)}
    timer = Timer(
        "torch.matmul(left, right, out=out)", globals=arrays, num_threads=torch.get_num_threads()
    )
    return float(timer.blocked_autorange(min_run_time=RUN_SECONDS).median)


def compare(run: gpuvet.Run) -> bool:
    """Returns False if the run has no timing that PyTorch can repeat."""
    on_gpu = run.device.kind != "cpu"
    gemms = [
        (gemm, timing.seconds)
        for timing in run.timings
        if timing.seconds and (gemm := GEMM_ID.fullmatch(timing.id))
    ]
    if not gemms or run.target.startswith(("tile-", "clblast")):
        return False
    if on_gpu and not torch.cuda.is_available():
        print(f"PyTorch {torch.__version__} sees no GPU, so it cannot repeat {run.label}")
        return False
    if on_gpu:
        torch.cuda.set_device(run.device.index)
    print(f"{run.label} and PyTorch {torch.__version__} on {run.device.name}")
    for gemm, ours in gemms:
        theirs = time_matmul(gemm, "cuda" if on_gpu else "cpu")
        print(
            f"  {gemm[0]}: gpuvet {ours * 1e6:.1f} us, torch.matmul {theirs * 1e6:.1f} us,"
            f" ratio {ours / theirs:.3f}"
        )
    return True


def main(path: str) -> int:
    if sum(map(compare, gpuvet.load(path).runs)) > 0:
        return 0
    print(f"{path} has no timing that torch.matmul can repeat")
    return 3


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)

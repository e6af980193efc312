"""A Triton GEMM, and its test. Run `pytest triton_matmul.py` on a machine with a GPU."""

import torch
import triton
import triton.language as tl

import gpuvet

TILE_M, TILE_N, TILE_K = 128, 128, 64


@triton.jit  # type: ignore[misc]
def kernel(  # type: ignore[no-untyped-def]
    a, b, c, m, n, k, a_row_step, a_k_step, b_k_step, b_column_step,
    TILE_M: tl.constexpr, TILE_N: tl.constexpr, TILE_K: tl.constexpr,
):  # fmt: skip
    tiles_across = tl.cdiv(n, TILE_N)
    # 64-bit indices, because a matrix can have over 2^31 elements.
    tile = tl.program_id(0).to(tl.int64)
    rows = (tile // tiles_across * TILE_M + tl.arange(0, TILE_M))[:, None]
    columns = (tile % tiles_across * TILE_N + tl.arange(0, TILE_N))[None, :]
    sums = tl.zeros((TILE_M, TILE_N), tl.float32)
    for start in range(0, k, TILE_K):
        depth = start + tl.arange(0, TILE_K).to(tl.int64)
        across, down = depth[None, :], depth[:, None]
        left = tl.load(a + rows * a_row_step + across * a_k_step, (rows < m) & (across < k), 0.0)
        right = tl.load(
            b + down * b_k_step + columns * b_column_step, (down < k) & (columns < n), 0.0
        )
        sums = tl.dot(left, right, sums)
    tl.store(c + rows * n + columns, sums.to(c.dtype.element_ty), (rows < m) & (columns < n))


# Triton compiles the kernel again for each mix of sizes that are 1, or a multiple of 16.
@gpuvet.gemm(dtypes=["f16", "bf16"], compiles_each_shape=True)
def matmul(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    (m, k), n = a.shape, b.shape[1]
    c = a.new_empty((m, n))
    tiles = triton.cdiv(m, TILE_M) * triton.cdiv(n, TILE_N)
    strides = (*a.stride(), *b.stride())
    kernel[(tiles,)](a, b, c, m, n, k, *strides, TILE_M, TILE_N, TILE_K, num_warps=8)
    return c


def test_matmul() -> None:
    gpuvet.check(matmul)

import cupy

import gpuvet


@gpuvet.gemm(dtypes=["f32", "f64"])
def matmul(a, b):
    return cupy.matmul(a, b)

import torch

import gpuvet


@gpuvet.gemm(dtypes=["f32", "bf16"], batched=True)
def returned(a, b):
    return a @ b


@gpuvet.gemm(dtypes=["e4m3", "e5m2"])
def fp8(a, b, out, alpha, beta):
    product = alpha * (a.float() @ b.float())
    out.copy_(product if beta == 0 else product + beta * out.float())


def on_another_stream(a, b, out):
    """Wrong on a GPU: nothing makes gpuvet's stream wait for this one."""
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(20_000_000)
        torch.matmul(a, b, out=out)

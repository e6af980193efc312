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


def calls_a_missing_operator(a, b):
    return a @ b if a.shape[1] < 100 else torch.mm(a.to_mkldnn(), b.to_mkldnn())


class Layer(torch.nn.Module):
    @gpuvet.gemm(dtypes="bf16")
    def forward(self, a, b, out):
        out.copy_(a @ b + (a.dtype == torch.bfloat16))


wrong_layer = Layer()

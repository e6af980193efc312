import torch


@torch.compile(backend="eager", dynamic=False)
def wrong_when_compiled(a, b):
    """Dynamo's default is to stop compiling long before it meets such a k."""
    return a @ b + (torch.compiler.is_compiling() and a.shape[1] > 1000)

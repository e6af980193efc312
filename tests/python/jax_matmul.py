import jax


@jax.jit
def matmul(a, b):
    return jax.numpy.matmul(a, b, precision="highest")

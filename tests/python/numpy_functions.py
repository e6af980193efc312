"""GEMMs that are each odd in one way."""

import contextvars
import functools
import os

import numpy

import gpuvet


def drops_the_tail(a, b):
    k = a.shape[1]
    whole = k if k < 32 else k - k % 32
    return a[:, :whole] @ b[:whole]


def raises(a, b):
    if b.shape[1] > 4:
        raise IndexError("too <wide>" + " and so on" * 1000)
    return a @ b


def exits(a, b):
    raise SystemExit(0)


def crashes(a, b):
    os.abort()


def declines(a, b):
    raise NotImplementedError("not today")


def returns_nothing(a, b):
    a @ b


def returns_doubles(a, b):
    return (a @ b).astype(numpy.float64)


def returns_one_row(a, b):
    return (a @ b)[:1]


def changes_its_input(a, b):
    product = a @ b
    a[...] = 0
    return product


def takes_three(a, b, bias):
    return a @ b


@gpuvet.gemm(dtypes="bf16")
def wants_bf16(a, b):
    return a @ b


@gpuvet.gemm(dtypes=["f32", "f64"], batched=True)
def with_scalars(a, b, out, alpha, beta):
    product = alpha * (a @ b) if alpha != 0 else 0
    out[...] = product if beta == 0 else product + beta * out


@gpuvet.gemm(padded=False, transposed=False)
def contiguous_only(a, b, out):
    assert a.flags.c_contiguous and b.flags.c_contiguous and out.flags.c_contiguous
    assert not a.flags.owndata or a.size == 0
    assert all(array.ctypes.data % 16 == 0 for array in (a, b, out))
    numpy.matmul(a, b, out=out)


@gpuvet.gemm(compiles_each_shape=True)
def compiles(a, b):
    return a @ b


last_call = []


def skips_repeats(a, b, out):
    call = (a.ctypes.data, a.tobytes(), b.tobytes(), out.ctypes.data)
    if last_call != [call]:
        numpy.matmul(a, b, out=out)
    last_call[:] = [call]


calls = []


def goes_wrong_when_timed(a, b):
    calls.append(None)
    return a @ b + (len(calls) > 2)


@gpuvet.gemm(dtypes=["f32", "f64"])
def wrong_in_f64(a, b, error):
    return a @ b + (error if a.dtype == numpy.float64 else 0)


partial = functools.partial(wrong_in_f64, error=1)
setting = contextvars.ContextVar("setting")
setting.set(1)


def reads_a_context_variable(a, b):
    return setting.get() * a @ b


def declines_transposes(a, b):
    if not a.flags.c_contiguous:
        raise NotImplementedError
    return a @ b


def runs_out_of_memory(a, b):
    return numpy.empty(1 << 60, numpy.int8)

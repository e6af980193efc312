"""A Python function as gpuvet's GEMM."""

from __future__ import annotations

import inspect
from typing import Any, Callable, NamedTuple

from gpuvet._worker.builtin import BUILTIN_GEMMS
from gpuvet._worker.errors import LoadError
from gpuvet._worker.frameworks import FRAMEWORKS, Framework
from gpuvet._worker.operands import DTYPES, TYPE_BITS, Call, View, views_of
from gpuvet._worker.stack import describe_function, describe_stack
from gpuvet._worker.user_file import import_function
from gpuvet.declaration import Declaration, declaration_of

KEYWORDS = ("out", "alpha", "beta", "stream")


class WrongReturn(Exception):
    """The function returned something other than its product."""


class BoundCall(NamedTuple):
    a: Any
    b: Any
    keywords: dict[str, Any]
    out: View
    device: int
    stream: int


class Target:
    def __init__(self, kind: str, pin: str, platform: str) -> None:
        """Raises LoadError, or whatever an import raises."""
        if kind == "python":
            self._function, name, module, declaration = import_function(pin)
            own_library = [describe_function(name, module)]
        else:
            self._function = BUILTIN_GEMMS[kind]()
            declaration, own_library = declaration_of(self._function), []
        framework_name = declaration.framework or ""
        self._framework = _framework_for(framework_name, declaration, platform)
        self._keywords = _keywords_of(self._function, self._framework)
        self.description = {
            "types": sum(TYPE_BITS[name] for name in set(declaration.dtypes)),
            "has_scalars": "alpha" in self._keywords,
            "has_batches": declaration.batched,
            "has_padding": declaration.padded and self._framework.takes_padding,
            "has_transposes": declaration.transposed,
            "compiles_each_shape": bool(declaration.compiles_each_shape)
            or self._framework.compiles_each_shape,
            "libraries": own_library + describe_stack(framework_name, platform != "cpu"),
        }
        # Timed calls reuse their arrays, so that making them is not timed.
        self._timed_calls: dict[bytes, BoundCall] = {}
        self._timed_arrays: dict[View, Any] = {}
        self._undelivered: dict[int, tuple[Any, BoundCall]] = {}  # By the address of the output.

    def run(self, call: Call, device: int) -> None:
        self.discard()
        self._timed_calls.clear()
        self._timed_arrays.clear()
        self._invoke(self._bind(call, device, {}))
        self.deliver()

    def run_timed(self, call: Call, device: int) -> None:
        key = bytes(call)
        if key not in self._timed_calls:
            self._timed_calls[key] = self._bind(call, device, self._timed_arrays)
        self._invoke(self._timed_calls[key])

    def deliver(self) -> None:
        """Copies the products that the function returned into gpuvet's outputs."""
        while self._undelivered:
            _, (product, bound) = self._undelivered.popitem()
            _check_product(product, bound.out)
            self._framework.copy(product, bound.out, bound.device, bound.stream)

    def discard(self) -> None:
        self._undelivered.clear()

    def free_memory(self) -> None:
        self.discard()
        self._framework.free_cache()

    def _bind(self, call: Call, device: int, arrays: dict[View, Any]) -> BoundCall:
        def array(view: View) -> Any:
            if view not in arrays:
                arrays[view] = self._framework.wrap(view, device)
            return arrays[view]

        self._framework.use_stream(device, call.stream)
        a, b, out = views_of(call)
        alpha, beta = call.alpha * call.scale_a * call.scale_b, call.beta
        if out.element == "int32":
            alpha, beta = int(alpha), int(beta)
        values = {"alpha": alpha, "beta": beta, "stream": call.stream}
        keywords = {name: array(out) if name == "out" else values[name] for name in self._keywords}
        return BoundCall(array(a), array(b), keywords, out, device, call.stream)

    def _invoke(self, bound: BoundCall) -> None:
        self._framework.use_stream(bound.device, bound.stream)
        if "out" in self._keywords:
            self._function(bound.a, bound.b, **bound.keywords)
            return
        # The earlier product is freed first, so that its memory is reused, as in a plain loop.
        self._undelivered.pop(bound.out.address, None)
        product = self._function(bound.a, bound.b, **bound.keywords)
        self._framework.finish(product)
        self._undelivered[bound.out.address] = (product, bound)


def _framework_for(name: str, declaration: Declaration, platform: str) -> Framework:
    def refuse(cause: str, choices: object) -> LoadError:
        return LoadError("init-failed", cause, f"in @gpuvet.gemm, choose from: {choices}")

    if name not in FRAMEWORKS:
        raise refuse(f"'{name}' is not a framework that gpuvet knows", ", ".join(FRAMEWORKS))
    kind = FRAMEWORKS[name]
    dtypes = [dtype for dtype, elements in DTYPES.items() if kind.elements.issuperset(elements)]
    for dtype in declaration.dtypes or ("",):
        if dtype not in dtypes:
            raise refuse(f"gpuvet cannot pass '{dtype}' to {kind.title}", ", ".join(dtypes))
    if platform not in kind.platforms:
        targets = " or ".join(f"python-{one}" for one in kind.platforms)
        raise LoadError(
            "no-device",
            f"gpuvet cannot run a {kind.title} function as python-{platform}",
            f"use {targets}, on a machine that has such a device",
        )
    framework = kind(platform)
    for dtype in declaration.dtypes:
        framework.check_type(dtype)
    return framework


def _keywords_of(function: Callable[..., Any], framework: Framework) -> list[str]:
    """The optional arguments that the function takes."""

    def refuse(cause: str) -> LoadError:
        fix = "define it as f(a, b), f(a, b, out) or f(a, b, out, alpha, beta)"
        return LoadError("init-failed", f"the function {cause}", fix)

    try:
        signature = inspect.signature(_forward_of(function))
    except ValueError:  # A compiled function may have none.
        signature = inspect.signature(lambda a, b: None)
    keywords = [name for name in KEYWORDS if name in signature.parameters]
    try:
        signature.bind(None, None, **dict.fromkeys(keywords))
    except TypeError as error:
        raise refuse(f"takes {signature}, so gpuvet cannot call it: {error}") from None
    if {"alpha", "beta"} & set(keywords) and not {"out", "alpha", "beta"} <= set(keywords):
        raise refuse("takes alpha or beta, but not all of out, alpha and beta")
    if "out" in keywords and not framework.can_write:
        raise refuse(f"takes out, but {framework.title}'s arrays cannot be written")
    if "out" not in keywords and not framework.can_return:
        raise refuse(f"must take out: gpuvet cannot copy a returned {framework.title} array")
    return keywords


def _forward_of(function: Any) -> Any:
    """A torch.nn.Module has its signature on forward(), which torch.compile hides."""
    module = getattr(function, "_orig_mod", function)
    return getattr(module, "forward", function)


def _check_product(product: Any, out: View) -> None:
    """A copy would broadcast a wrong shape and convert a wrong type, and so could hide a fault."""
    if not hasattr(product, "shape") or not hasattr(product, "dtype"):
        raise WrongReturn(f"it returned {type(product).__name__}, and not an array")
    found = (str(product.dtype).removeprefix("torch."), tuple(product.shape))
    if found != (out.element, out.shape):
        raise WrongReturn(
            f"it returned {found[0]} with shape {found[1]}, "
            f"and not {out.element} with shape {out.shape}"
        )

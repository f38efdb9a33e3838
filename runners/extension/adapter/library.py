"""This is the part of `torch.library` that defines ops in Python."""

import inspect
from collections.abc import Callable
from typing import Any

from .autograd import Function

python_ops: dict[str, "CustomOp"] = {}


def unchanged(function: Any = None, *_: object, **__: object) -> Any:
    """This is a decorator that does nothing, with or without arguments of its own."""
    return function if callable(function) else unchanged


def unregistered(op: object, function: Any = None, /, *_: object, **__: object) -> Any:
    """Paddle never traces a call, so it has no use for a kernel without values."""
    return unchanged(function)


class CustomOp:
    register_fake = staticmethod(unchanged)

    def __init__(self, name: str, kernel: Callable[..., Any]) -> None:
        self._name, self._kernel = name, kernel
        self._function: type[Function] | None = None
        self.default = python_ops[name] = self

    def __call__(self, *positional: Any, **keywords: Any) -> Any:
        if not self._function:
            return self._kernel(*positional, **keywords)
        bound = inspect.signature(self._kernel).bind(*positional, **keywords)
        bound.apply_defaults()
        return self._function.apply(*bound.arguments.values())

    def register_kernel(self, device_types: Any, kernel: Any = None, /) -> Any:
        def register(kernel: Callable[..., Any]) -> Callable[..., Any]:
            if device_types is None or "cpu" in device_types:
                self._kernel = kernel
            return kernel

        return register(kernel) if kernel else register

    def register_autograd(self, backward: Any, /, *, setup_context: Any = None) -> None:
        def forward(context: Any, *inputs: Any) -> Any:
            names = inspect.signature(self._kernel).parameters
            output = self._kernel(**dict(zip(names, inputs, strict=True)))
            if setup_context:
                setup_context(context, inputs, output)
            return output

        members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
        self._function = type(self._name, (Function,), members)


def custom_op(name: str, kernel: Any = None, /, **_: object) -> Any:
    return CustomOp(name, kernel) if kernel else lambda kernel: CustomOp(name, kernel)


class Library:
    """It takes the kernels that Paddle never runs, and refuses the others."""

    def __init__(self, namespace: str, kind: str, dispatch_key: str = "") -> None:
        self._key = dispatch_key

    def impl(self, op: object, kernel: object, dispatch_key: str = "", **_: object) -> None:
        key = dispatch_key or self._key
        if not key.lower().startswith(("meta", "cuda", "autocast", "mps", "xpu")):
            raise NotImplementedError(f"On Paddle, a Python kernel for {op} cannot be registered.")


def impl(*arguments: Any, **_: object) -> Any:
    library = arguments[0] if isinstance(arguments[0], Library) else Library("", "IMPL")
    op, *rest = arguments[library is arguments[0] :]
    library.impl(op, None, *rest[:1])
    return unchanged(*rest[1:])

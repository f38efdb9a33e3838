"""These are the names that the adapter adds to `torch`, or replaces there."""

import ctypes
import re
import sys
import types
import unittest
from pathlib import Path
from typing import Any, Final

import paddle
from paddle.compat import proxy

from . import autograd, methods, ops, testing


def _numbers(version: object) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", str(version).partition("+")[0])[:3]))


class _Version(str):
    """As in torch, `"2.13.0"` is later than `"2.6"`."""

    def __lt__(self, other: object) -> bool:
        return _numbers(self) < _numbers(other)

    def __gt__(self, other: object) -> bool:
        return _numbers(self)[: len(_numbers(other))] > _numbers(other)

    def __le__(self, other: object) -> bool:
        return not self > other

    def __ge__(self, other: object) -> bool:
        return not self < other


def _unchanged(function: Any = None, *_: object, **__: object) -> Any:
    """This is a decorator that does nothing, with or without arguments of its own."""
    return function if callable(function) else _unchanged


def _unregistered(op: object, function: Any = None, /, **_: object) -> Any:
    return _unchanged(function)


def _not_on_paddle(*_: object, **__: object) -> None:
    raise NotImplementedError("This checks torch's own dispatcher, which Paddle does not have.")


def _check(condition: object, message: Any = None) -> None:
    if not condition:
        raise RuntimeError(message() if message else "A check has failed.")


class _TestCase(unittest.TestCase):
    def assertEqual(self, first: Any, second: Any, msg: Any = None, **options: Any) -> None:
        if paddle.is_tensor(first):
            testing.assert_close(first, second, **options)
        else:
            super().assertEqual(first, second, msg)


NEW_MODULES: dict[str, dict[str, object]] = {
    "__config__": {"parallel_info": str, "show": str},
    "autograd.function": {
        "Function": autograd.Function,
        "FunctionCtx": autograd.Context,
        "once_differentiable": autograd.once_differentiable,
    },
    "compiler": {"disable": _unchanged, "is_compiling": bool},
    "testing": {"assert_close": testing.assert_close},
    "testing._internal": {},
    "testing._internal.common_utils": {"TestCase": _TestCase, "run_tests": unittest.main},
    "testing._internal.optests": {"opcheck": _not_on_paddle},
}
NAMES: dict[str, object] = {
    "__version__": _Version("2.13.0"),
    "version.cuda": paddle.version.cuda() if paddle.is_compiled_with_cuda() else None,
    "has_cuda": paddle.is_compiled_with_cuda(),
    "device": paddle.device.Device,
    "ops": ops.Ops(),
    "_check": _check,
    "compile": _unchanged,
    "autograd.Function": autograd.Function,
    "autograd.grad": autograd.grad,
    "autograd.gradcheck": autograd.gradcheck,
    "library.register_autograd": ops.register_autograd,
    "library.opcheck": _not_on_paddle,
    # Paddle never traces a call, so it has no use for a kernel without values.
    "library.register_fake": _unregistered,
    "library.impl_abstract": _unregistered,
    "amp.custom_fwd": _unchanged,
    "amp.custom_bwd": _unchanged,
    "jit.is_scripting": bool,
    "jit.is_tracing": bool,
    "jit.annotate": lambda annotation, value: value,
    "jit.Final": Final,
    **{
        f"jit.{name}": _unchanged
        for name in ("script", "script_if_tracing", "export", "ignore", "unused", "_overload")
    },
    "jit._overload_method": _unchanged,
}


def install() -> None:
    names = dict(NAMES)
    for name, members in NEW_MODULES.items():
        # The proxy imports `paddle.NAME` for `torch.NAME`.
        module = sys.modules.setdefault(f"paddle.{name}", types.ModuleType(f"paddle.{name}"))
        vars(module).update({"__path__": [], **members, **vars(module)})
        names[name] = module
    overrides = {f"torch.{name}": proxy.RawOverriddenAttribute(v) for name, v in names.items()}
    proxy._extend_torch_proxy_overrides(overrides)
    methods.install()
    for library in Path(__file__).parent.glob("*.so"):
        ctypes.CDLL(str(library))

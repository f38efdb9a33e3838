"""These are the names that the adapter adds to `torch`, or replaces there."""

import ctypes
import importlib
import re
import sys
import types
import unittest
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Final

import paddle
from paddle.compat import proxy

from . import autograd, library, methods, ops, testing
from .library import unchanged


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


def _repeated(count: int) -> Callable[[Any], tuple[Any, ...]]:
    return lambda value: tuple(value) if isinstance(value, Iterable) else (value,) * count


def _variable(tensor: Any, requires_grad: bool = False, **_: object) -> Any:
    return tensor.detach().requires_grad_(requires_grad)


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


_NO_DEVICE = types.SimpleNamespace(is_available=bool, is_built=bool)
NEW_MODULES: dict[str, dict[str, object]] = {
    "__config__": {"parallel_info": str, "show": str},
    "autograd.function": {
        "Function": autograd.Function,
        "FunctionCtx": autograd.Context,
        "once_differentiable": autograd.once_differentiable,
    },
    "backends": {"mps": _NO_DEVICE, "cudnn": _NO_DEVICE},
    "compiler": {"disable": unchanged, "is_compiling": bool},
    "cuda.amp": {
        "autocast": paddle.cuda.amp.autocast,
        "custom_fwd": unchanged,
        "custom_bwd": unchanged,
    },
    "nn.modules": {"Module": paddle.nn.Layer},
    "nn.modules.module": {"Module": paddle.nn.Layer},
    "nn.modules.utils": {
        name: _repeated(count)
        for count, name in enumerate(("_single", "_pair", "_triple", "_quadruple"), 1)
    },
    "nn.parameter": {"Parameter": paddle.nn.Parameter},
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
    # Paddle has these with torch's meaning, but its proxy gives its own.
    **{name: getattr(paddle.compat, name) for name in paddle.compat.__all__},
    "inference_mode": lambda mode=True: paddle.set_grad_enabled(not mode),
    "set_num_threads": paddle.base.core.set_num_threads,
    "compile": unchanged,
    "autograd.Function": autograd.Function,
    "autograd.Variable": _variable,
    "autograd.grad": autograd.grad,
    "autograd.gradcheck": autograd.gradcheck,
    "library.register_autograd": ops.register_autograd,
    "library.custom_op": library.custom_op,
    "library.Library": library.Library,
    "library.impl": library.impl,
    "library.opcheck": _not_on_paddle,
    "library.register_fake": library.unregistered,
    "library.impl_abstract": library.unregistered,
    "amp.custom_fwd": unchanged,
    "amp.custom_bwd": unchanged,
    "jit.is_scripting": bool,
    "jit.is_tracing": bool,
    "jit.annotate": lambda annotation, value: value,
    "jit.Final": Final,
    **{
        f"jit.{name}": unchanged
        for name in ("script", "script_if_tracing", "export", "ignore", "unused", "_overload")
    },
    "jit._overload_method": unchanged,
}


def install() -> None:
    names = dict(NAMES)
    for name, members in NEW_MODULES.items():
        # The proxy imports `paddle.NAME` for `torch.NAME`.
        try:
            importlib.import_module(f"paddle.{name}")
        except ImportError:
            module = sys.modules[f"paddle.{name}"] = types.ModuleType(f"paddle.{name}")
            vars(module).update({"__path__": [], **members})
            names[name] = module
        else:
            names |= {f"{name}.{member}": value for member, value in members.items()}
    overrides = {f"torch.{name}": proxy.RawOverriddenAttribute(v) for name, v in names.items()}
    proxy._extend_torch_proxy_overrides(overrides)
    methods.install()
    for helper in Path(__file__).parent.glob("*.so"):
        ctypes.CDLL(str(helper))

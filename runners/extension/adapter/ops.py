"""This is `torch.ops`. Paddle's own binds keyword arguments by position."""

import ast
import builtins
import ctypes
import functools
import importlib
import re
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from .autograd import Function
from .library import CustomOp, python_ops

_get_operation = paddle.base.core.torch_compat._get_operation
_PARAMETER = re.compile(r"\s*(?:\*|[^\s(]+(?:\([^)]*\)\S*)?\s+(\w+)(?:=(\[[^\]]*\]|[^,)]+))?)[,)]")
_gradients: dict[str, type[Function]] = {}


def _schemas(name: str) -> dict[str, str]:
    """Return the schema of each overload of an op."""
    try:
        listed = _get_operation("_compat::schemas")()
    except Exception:  # no library with ops is loaded yet
        return {}
    heads = ((schema.partition("(")[0].partition("."), schema) for schema in listed)
    return {overload or "default": schema for (op, _, overload), schema in heads if op == name}


def _encoded(value: Any) -> Any:
    if isinstance(value, paddle.device.Device):
        return str(value)
    if isinstance(value, list | tuple | paddle.Size):
        return [_encoded(item) for item in value]
    if isinstance(value, dict):
        return [[key, _encoded(item)] for key, item in value.items()]
    return value.item() if isinstance(value, np.generic) else value


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [_decoded(item) for item in value]
    if not isinstance(value, tuple):
        return value
    kind, content = value
    if kind == "device":
        return paddle.device.Device(content)
    return dict(_decoded(content)) if kind == "dict" else tuple(_decoded(content))


def call_extension(name: str, positional: Any, keywords: dict[str, Any]) -> Any:
    values = _encoded(positional), list(keywords), _encoded(list(keywords.values()))
    error, result = _get_operation("_compat::call")(name, *values)
    if error:
        raise getattr(builtins, error, RuntimeError)(result)
    return _decoded(result)


class Op:
    """This is an op, or one of its overloads."""

    def __init__(self, name: str, overload: str | None = None) -> None:
        self._name, self._overload = name, overload
        self._full_name = f"{name}.{overload}" if overload else name
        self.__name__ = self._full_name.partition("::")[2]

    def __getattr__(self, overload: str) -> "Op":
        if self._overload or overload.startswith("__") or overload not in self.overloads():
            raise AttributeError(f"The op {self._name} has no overload {overload!r}.")
        setattr(self, overload, op := Op(self._name, overload))
        return op

    def __repr__(self) -> str:
        return f"<Op {self._full_name}>"

    def overloads(self) -> list[str]:
        return list(_schemas(self._name))

    def __call__(self, /, *positional: Any, **keywords: Any) -> Any:
        overload = self._overload or "default"
        if function := _gradients.get(f"{self._name}.{overload}"):
            return function.apply(*_bound(self._name, overload, positional, keywords))
        return call_extension(self._full_name, positional, keywords)


@functools.cache
def _parameters(name: str, overload: str) -> list[tuple[str, str, bool]]:
    """Return each parameter's name, its default, and whether it is only taken by name."""
    text, found, by_name = _schemas(name)[overload].partition("(")[2], [], False
    while match := _PARAMETER.match(text):
        by_name |= not match[1]
        found += [(match[1], match[2], by_name)] if match[1] else []
        text = "" if match[0].endswith(")") else text[match.end() :]
    return found


def _bound(name: str, overload: str, positional: Any, keywords: dict[str, Any]) -> list[Any]:
    values, left = list(positional), dict(keywords)
    for parameter, default, _ in _parameters(name, overload)[len(values) :]:
        if parameter not in left and default is None:
            raise RuntimeError(f"{name}() is missing a value for the argument {parameter!r}.")
        values.append(left.pop(parameter) if parameter in left else ast.literal_eval(default))
    if left:
        raise RuntimeError(f"{name}() got an unknown or a second value for {next(iter(left))!r}.")
    return values


def register_autograd(
    op: str | Op, backward: Callable[..., Any], /, *, setup_context: Any = None, lib: Any = None
) -> None:
    if isinstance(own := python_ops.get(op) if isinstance(op, str) else op, CustomOp):
        own.register_autograd(backward, setup_context=setup_context)
        return
    name, _, overload = (op if isinstance(op, str) else op._full_name).partition(".")
    overload = overload or "default"

    def forward(context: Any, *values: Any) -> Any:
        parameters = zip(_parameters(name, overload), values, strict=True)
        keywords = {parameter: value for (parameter, _, by_name), value in parameters if by_name}
        inputs = values[: len(values) - len(keywords)]
        output = call_extension(f"{name}.{overload}", inputs, keywords)
        if setup_context:
            more = {"keyword_only_inputs": keywords} if keywords else {}
            setup_context(ctx=context, inputs=inputs, output=output, **more)
        return output

    members = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    _gradients[f"{name}.{overload}"] = type(name, (Function,), members)


class Namespace(types.ModuleType):
    def __getattr__(self, short_name: str) -> Any:
        name = f"{self.__name__}::{short_name}"
        if name in python_ops:
            return python_ops[name]
        if short_name.startswith("__") or not _schemas(name):
            raise AttributeError(f"No op is registered as {name}.")
        setattr(self, short_name, op := Op(name))
        return op


class Ops(types.ModuleType):
    import_module = staticmethod(importlib.import_module)

    def __init__(self) -> None:
        super().__init__("torch.ops")
        self.loaded_libraries: set[str] = set()

    def __getattr__(self, name: str) -> Namespace:
        if name.startswith("__"):
            raise AttributeError(name)
        setattr(self, name, namespace := Namespace(name))
        return namespace

    def load_library(self, path: str) -> None:
        real = str(Path(path).resolve())
        ctypes.CDLL(real, ctypes.RTLD_GLOBAL)
        self.loaded_libraries.add(real)

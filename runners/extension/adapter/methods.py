"""These are methods that Paddle lacks, or that mean something else there."""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor


def _new(tensor: Tensor, *sizes: Any) -> Tensor:
    if sizes and not isinstance(sizes[0], int | paddle.Size):
        return paddle.to_tensor(sizes[0], tensor.dtype, tensor.place)
    shape = sizes[0] if sizes and isinstance(sizes[0], paddle.Size) else sizes
    return tensor.new_empty(list(shape) if sizes else [0])


ADDED: dict[str, object] = {
    "is_cpu": property(lambda tensor: tensor.place.is_cpu_place()),
    "storage_offset": lambda tensor: tensor.offset // tensor.element_size(),
    "nelement": lambda tensor: math.prod(tensor.shape),
    "true_divide_": lambda tensor, other: tensor.divide_(other),
    "new": _new,
    "new_tensor": lambda tensor, data, dtype=None, **_: paddle.to_tensor(
        data, dtype or tensor.dtype, tensor.place
    ),
}
AS_IN_TORCH: dict[str, Callable[..., Any]] = {
    "numel": lambda tensor: math.prod(tensor.shape),
    **{name: getattr(paddle.compat, name) for name in ("max", "min", "sort", "split", "equal")},
}
"""Only a module that has imported `torch`, and not `paddle`, gets these."""


def _by_caller(paddles: Callable[..., Any], torchs: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(paddles)
    def method(*positional: Any, **keywords: Any) -> Any:
        names = sys._getframe(1).f_globals
        chosen = torchs if "torch" in names and "paddle" not in names else paddles
        return chosen(*positional, **keywords)

    return method


def _taking_dtype_first(to: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(to)
    def method(layer: Any, *positional: Any, **keywords: Any) -> Any:
        if positional and isinstance(positional[0], paddle.dtype):
            positional = (None, *positional)
        return to(layer, *positional, **keywords)

    return method


def install() -> None:
    paddle.nn.Layer.to = _taking_dtype_first(paddle.nn.Layer.to)
    for name, member in ADDED.items():
        if not hasattr(Tensor, name):
            setattr(Tensor, name, member)
    for name, function in AS_IN_TORCH.items():
        setattr(Tensor, name, _by_caller(getattr(Tensor, name), function))

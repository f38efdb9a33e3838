"""This module has calls for some ops that no sample of OpInfo reaches at the dispatcher."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import torch

_Calls = Iterator[tuple[str, tuple[Any, ...], dict[str, Any]]]
_FLOATS = (torch.float32, torch.float16, torch.bfloat16)
_INTEGERS = (torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64)


def own_calls(name: str) -> list[dict[str, Any]]:
    torch.manual_seed(0)
    calls = _CALLS[name](name) if name in _CALLS else ()
    return [{"overload": overload, "args": args, "kwargs": more} for overload, args, more in calls]


def _values(dtype: Any, *shape: int) -> Any:
    """Every dtype holds these exactly, and some are equal."""
    whole = torch.randint(-40, 40, shape)
    return (whole / 8 if dtype.is_floating_point else whole).to(dtype)


def _running_extreme(name: str) -> _Calls:
    shapes = ((7,), (5, 70), (40, 3, 4), (70, 600))
    for dtype, shape in product((*_FLOATS, *_INTEGERS, torch.bool), shapes):
        for dim in range(len(shape)):
            x = _values(dtype, *shape)
            if dtype in _FLOATS and dim:
                x.view(-1)[x.numel() // 2] = torch.nan
            yield name, (x, torch.zeros_like(x), torch.zeros(shape, dtype=torch.int64), dim), {}


def _adaptive_pool(name: str, rank: int) -> _Calls:
    for dtype, batch, size in product(_FLOATS, ((3,), (2, 3)), (1, 3, 4, 9)):
        x, sizes = _values(dtype, *batch, *(5, 8, 6)[:rank]), [size, 2, 3][:rank]
        if name.endswith("backward"):
            gradient = _values(dtype, *batch, *sizes)
            yield f"{name}.grad_input", (gradient, x), {"grad_input": torch.zeros_like(x)}
        else:
            yield f"{name}.out", (x, sizes), {"out": x.new_zeros(*batch, *sizes)}


def _nearest(name: str) -> _Calls:
    for dtype, sizes in product(_FLOATS, ([3, 4, 5], [6, 8, 10], [2, 7, 3], [1, 1, 1])):
        x = _values(dtype, 2, 3, 3, 4, 5)
        backward = _values(dtype, 2, 3, *sizes), sizes, list(x.shape)
        yield name, backward if name.endswith("backward") else (x, sizes), {}


def _shift(name: str) -> _Calls:
    for dtype, shape in product(_INTEGERS, ((), (20,), (5, 6), (30, 70))):
        x = _values(dtype, *shape)
        yield f"__{name}__.Tensor", (x, torch.randint(7, shape).to(dtype)), {}
        yield f"__{name}__.Scalar", (x, 3), {}


def _range(name: str) -> _Calls:
    bounds = ((0, 0, 1), (1, 9, 2), (20, 3, -3), (0, 100, 1))
    for dtype, (start, end, step) in product((torch.float32, *_INTEGERS), bounds):
        yield "range.out", (start, end, step), {"out": torch.zeros(0, dtype=dtype)}


def _weight_norm(name: str) -> _Calls:
    for shape, last in product(((4, 6), (3, 5, 7), (40, 300)), (False, True)):
        dim = (len(shape) - 1) * last
        v = _values(torch.float32, *shape)
        g = _values(torch.float32, *(size if d == dim else 1 for d, size in enumerate(shape)))
        norms = torch.norm_except_dim(v, 2, dim)
        backward = _values(torch.float32, *shape), v, g, norms, dim
        yield name, backward if name.endswith("backward") else (v, g, dim), {}


def _masked_softmax(name: str) -> _Calls:
    for dtype, length in product(_FLOATS, (1, 5, 33, 130, 1_024)):
        x, mask = _values(dtype, 2, 3, length), torch.rand(2, 3, length) < 0.3
        mask[..., 0] = False
        yield name, (x, mask, 2, 2), {}


def _glu_jvp(name: str) -> _Calls:
    for shape, dim in product(((4, 6), (2, 8, 10)), (0, 1)):
        x, change = (_values(torch.float32, *shape) for _ in range(2))
        yield name, (torch.nn.functional.glu(x, dim), x, change, dim), {}


def _linear_combination(name: str) -> _Calls:
    for dtype, shape in product((torch.float32, torch.int32), ((4, 3), (4, 5, 6), (4, 30, 30))):
        yield name, (_values(dtype, *shape), _values(dtype, 3, 4)), {}


_CALLS: dict[str, Callable[[str], _Calls]] = {
    "_compute_linear_combination": _linear_combination,
    "_cummax_helper": _running_extreme,
    "_cummin_helper": _running_extreme,
    "_masked_softmax": _masked_softmax,
    "_upsample_nearest_exact3d": _nearest,
    "_upsample_nearest_exact3d_backward": _nearest,
    "_weight_norm_interface": _weight_norm,
    "_weight_norm_interface_backward": _weight_norm,
    "adaptive_avg_pool2d": partial(_adaptive_pool, rank=2),
    "adaptive_avg_pool3d": partial(_adaptive_pool, rank=3),
    "adaptive_avg_pool3d_backward": partial(_adaptive_pool, rank=3),
    "glu_jvp": _glu_jvp,
    "lshift": _shift,
    "range": _range,
    "rshift": _shift,
}

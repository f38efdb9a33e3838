"""This module plays OpInfo's samples, and finds out which ops they call at the dispatcher."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from runners.host.cache import Cache, digest

CODE = Path(__file__).read_bytes()
_TRIES = 12


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, note: Callable[[Any, Any, Any], None]) -> None:
        super().__init__()
        self._note = note

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self._note(func, args, kwargs or {})
        return func(*args, **(kwargs or {}))


def callers(cache: Cache) -> dict[str, set[tuple[int, bool]]]:
    """Map each overload to the OpInfos that call it, and to whether they do so only backwards."""
    key = digest(CODE, torch.__version__)
    if index := cache.recall("port-index", key):
        return dict(index)
    index = defaultdict(set)
    for number, info in enumerate(op_db):
        dtypes = dtypes_of(info, False)
        dtype = torch.float32 if torch.float32 in dtypes else next(iter(dtypes), None)
        seen: list[Any] = []
        for backward in (False, True)[: 1 + (dtype in dtypes_of(info, True))] if dtype else ():
            forwards = set(map(overload_of, seen))
            with suppress(Exception):
                for sample in islice(info.sample_inputs("cpu", dtype, backward), _TRIES):
                    play(info, sample, backward, lambda func, *_, seen=seen: seen.append(func))
            for overload in set(map(overload_of, seen)) - forwards:
                index[overload].add((number, backward))
    cache.remember("port-index", key, index)
    return dict(index)


def dtypes_of(info: Any, backward: bool) -> list[Any]:
    dtypes = info.supported_dtypes("cpu") | info.supported_dtypes("cuda")
    usable = (d for d in dtypes if portable(d) and (not backward or d.is_floating_point))
    return sorted(usable, key=str) if info.supports_autograd or not backward else []


def play(info: Any, sample: Any, backward: bool, note: Callable[..., None]) -> None:
    # The call is noted before it runs, and the harness finds out again whether the CPU refuses it.
    with suppress(Exception), _Recorder(note):
        results = info.op(sample.input, *sample.args, **sample.kwargs)
        for result in tree_leaves(results) if backward else ():
            if isinstance(result, torch.Tensor) and result.requires_grad:
                result.backward(torch.randn(result.shape).to(result.dtype), retain_graph=True)


def overload_of(func: Any) -> str:
    return str(func.name()).removeprefix("aten::")


def portable(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        dense = value.layout == torch.strided and not (value.is_nested or value.is_quantized)
        return dense and value.is_cpu and not value.is_neg() and portable(value.dtype)
    if isinstance(value, torch.dtype):
        return bool(value != torch.float64 and not value.is_complex)
    return not isinstance(value, complex | torch.Generator)

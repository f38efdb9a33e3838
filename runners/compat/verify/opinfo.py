"""PyTorch's own sample, reference and error inputs for an op.

This is the one module that imports torch, which takes seconds; only a cold cache needs it.
"""

import threading
import warnings
from collections.abc import Iterator
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db

from runners.compat.aten import Input, Op, Overload
from runners.compat.verify.seeded import Draft, as_value
from runners.compat.verify.values import DTYPES, Storage, Tensor, Value

_DTYPES = {getattr(torch, dtype.name): dtype for dtype in DTYPES}
_global_seed = threading.Lock()


class _NoSuchCall(Exception):
    """The sample has no spelling in C++ on the ten dtypes: a number as `self`, a complex tensor."""


def opinfo_drafts(op: Op) -> list[tuple[Overload, Draft]]:
    with _global_seed, warnings.catch_warnings(action="ignore"):
        torch.manual_seed(0)
        infos = [info for info in op_db if op.name in (info.name, info.aten_name)]
        bound = (_bind(op, sample) for info in infos for sample in _samples(info))
        return [found for found in bound if found]


def _samples(info: Any) -> Iterator[Any]:
    for dtype in _DTYPES:
        if dtype in info.supported_dtypes("cpu"):
            yield from info.sample_inputs("cpu", dtype)
            if info.reference_inputs_func:
                yield from info.reference_inputs("cpu", dtype)
    if info.error_inputs_func:
        yield from (error.sample_input for error in info.error_inputs("cpu"))


def _bind(op: Op, sample: Any) -> tuple[Overload, Draft] | None:
    """The first overload that takes the sample's arguments."""
    positional = (sample.input, *sample.args)
    for overload in op.overloads:
        given = dict(zip(overload.types, positional, strict=False)) | sample.kwargs
        if len(given) != len(positional) + len(sample.kwargs) or given.keys() - overload.types:
            continue
        storages: dict[int, Storage] = {}
        try:
            arguments = {item.name: _convert(item, given, storages) for item in overload.inputs}
        except _NoSuchCall:
            continue
        return overload, Draft(arguments, plain=False)
    return None


def _convert(item: Input, given: dict[str, Any], storages: dict[int, Storage]) -> Value:
    if item.name not in given and not item.required:
        return as_value(item, item.default)
    value = given.get(item.name, _NoSuchCall)
    match item.type.rstrip("?"), value:
        case _, None if item.type.endswith("?"):
            return None
        case "Tensor", torch.Tensor() if value.dtype in _DTYPES and value.layout == torch.strided:
            return _tensor(value, storages)
        case "ScalarType", torch.dtype() if value in _DTYPES:
            return _DTYPES[value]
        case ("Scalar" | "float", float()) | ("bool", bool()) | ("str", str()):
            return as_value(item, value)
        case type_, int() if type_.startswith(("Scalar", "float", "int")) and _fits(value):
            return as_value(item, value)
        case type_, list() | tuple() if type_.startswith("int[") and all(map(_fits, value)):
            return as_value(item, value)
    raise _NoSuchCall


def _fits(value: object) -> bool:
    return isinstance(value, int) and -(2**63) <= value < 2**63


def _tensor(tensor: Any, storages: dict[int, Storage]) -> Tensor:
    memory = tensor.untyped_storage()
    data = torch.empty(0, dtype=torch.uint8).set_(memory).numpy().tobytes()
    storage = storages.setdefault(memory._cdata, Storage(data))
    layout = tuple(tensor.shape), tensor.stride(), tensor.storage_offset()
    return Tensor(_DTYPES[tensor.dtype], storage, *layout)

"""PyTorch's own sample, reference and error inputs for an op.

It imports torch, which takes seconds; only a cold cache needs it.
"""

import ctypes
import warnings
from collections.abc import Iterator
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db

from runners.aten.opinfo import names_of, seeded
from runners.aten.ops import Input, Op, Overload
from runners.compat.verify.drafts import REDUCTIONS, Draft, as_value, base_type
from runners.compat.verify.values import (
    DTYPES,
    MEMORY_FORMATS,
    PADDLE_MAX_RANK,
    Constant,
    Storage,
    Tensor,
    Value,
)

_DTYPES = {getattr(torch, dtype.name): dtype for dtype in DTYPES}
_CONSTANTS = {getattr(torch, c.name): c for c in (*MEMORY_FORMATS, Constant.strided)}
_PYTHON_ONLY = ("requires_grad", "inplace", "return_indices")


class _NoSuchCall(Exception):
    """The sample has no spelling in C++ on the ten dtypes: a number as `self`, a complex tensor."""


def opinfo_drafts(op: Op) -> Iterator[tuple[Overload, Draft]]:
    torch.set_num_threads(1)
    # This fills new memory. The gaps in a strided sample would else differ from run to run.
    torch._C._set_deterministic_algorithms(True, warn_only=True)
    with warnings.catch_warnings(action="ignore"):
        torch.manual_seed(0)
        for info in op_db:
            if op.name in names_of(info):
                yield from filter(None, (_bind(op, sample) for sample in _samples(info)))


def _samples(info: Any) -> Iterator[Any]:
    for dtype in _DTYPES:
        if dtype in info.supported_dtypes("cpu"):
            for draw in filter(None, (info.sample_inputs_func, info.reference_inputs_func)):
                yield from seeded(draw(info, "cpu", dtype, False))
    if info.error_inputs_func:
        yield from (error.sample_input for error in seeded(info.error_inputs_func(info, "cpu")))


def _bind(op: Op, sample: Any) -> tuple[Overload, Draft] | None:
    """The first overload that takes the sample's arguments."""
    positional = [sample.input, *sample.args]
    if op.name in ("where", "einsum"):
        positional[:2] = reversed(positional[:2])
    keywords = {name: v for name, v in sample.kwargs.items() if name not in _PYTHON_ONLY}
    out = keywords.pop("out", None)
    for overload in op.overloads:
        packed = _packed(overload, positional)
        given = dict(zip(overload.types, packed, strict=False)) | keywords
        if len(given) != len(packed) + len(keywords) or given.keys() - overload.types:
            continue
        converter = _Converter()
        try:
            arguments = {item.name: converter.argument(item, given) for item in overload.inputs}
            if out is not None:
                arguments |= converter.outs(overload, out)
        except _NoSuchCall:
            continue
        return overload, Draft(arguments, plain=False)
    return None


def _packed(overload: Overload, positional: list[Any]) -> list[Any]:
    """Python takes a last list unpacked, as in `view(2, 3)`."""
    last = sum(item.required for item in overload.inputs) - 1
    rest = positional[last:]
    unpacked = len(rest) > 1 and all(isinstance(value, type(rest[0])) for value in rest)
    if unpacked and overload.inputs[last].type in ("int[]", "Tensor[]"):
        return [*positional[:last], rest]
    return positional


class _Converter:
    def __init__(self) -> None:
        self._storages: dict[int, Storage] = {}
        self._tensors: dict[int, Tensor] = {}

    def argument(self, item: Input, given: dict[str, Any]) -> Value:
        if item.name not in given and not item.required:
            return as_value(item, item.default)
        value = given.get(item.name, _NoSuchCall)
        match base_type(item), value:
            case _, None if item.type.endswith("?"):
                return None
            case "Tensor", _:
                return self._tensor(value)
            case "Tensor[]" | "Tensor?[]", list() | tuple():
                return tuple(map(self._tensor, value))
            case "ScalarType", torch.dtype() if value in _DTYPES:
                return _DTYPES[value]
            case ("MemoryFormat", torch.memory_format()) | ("Layout", torch.strided):
                return _CONSTANTS[value]
            case "Device", str() | torch.device() if str(value) == "cpu":
                return Constant.cpu
            case ("Scalar" | "float", float()) | ("bool", bool()) | ("str", str()):
                return as_value(item, value)
            case "int", str() if value in REDUCTIONS:
                return as_value(item, value)
            case "int[]", int() if _fits(value) and item.type in ("int[2]", "int[3]"):
                return (value,) * int(item.type[4])
            case "int[]", None if item.name == "stride":
                return ()
            case "Scalar" | "float" | "int" | "int[]", int() if _fits(value):
                return as_value(item, value)
            case "int[]", list() | tuple() if all(map(_fits, value)):
                return as_value(item, value)
        raise _NoSuchCall

    def outs(self, overload: Overload, out: Any) -> dict[str, Value]:
        given = out if isinstance(out, list | tuple) else (out,)
        names = overload.forms[-1].function.mutated_names
        if overload.forms[-1].kind != "out" or len(names) != len(given):
            raise _NoSuchCall
        return dict(zip(names, map(self._tensor, given), strict=True))

    def _tensor(self, tensor: Any) -> Tensor:
        dense = isinstance(tensor, torch.Tensor) and tensor.layout == torch.strided
        if not dense or tensor.dtype not in _DTYPES or tensor.dim() > PADDLE_MAX_RANK:
            raise _NoSuchCall
        if tensor.device.type != "cpu" or tensor.is_neg():
            raise _NoSuchCall
        memory = tensor.untyped_storage()
        data = ctypes.string_at(memory.data_ptr(), memory.nbytes())
        storage = self._storages.setdefault(memory._cdata, Storage(data))
        layout = tuple(tensor.shape), tensor.stride(), tensor.storage_offset()
        return self._tensors.setdefault(id(tensor), Tensor(_DTYPES[tensor.dtype], storage, *layout))


def _fits(value: object) -> bool:
    return isinstance(value, int) and -(2**63) <= value < 2**63

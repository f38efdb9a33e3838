"""This module stores cases in the form that a port's own tests read."""

import base64
import zlib
from typing import Any

import torch

from .case import CPU_SCALAR, FAR_APART, Case, bits_of, far_strides, places_of

LISTED_UP_TO = 160
"""A storage with more elements is packed. A large case repeats its values, so it packs well."""


def sample_of(case: Case, listed: float = LISTED_UP_TO) -> dict[str, Any]:
    """Encode a case for `test/cases.json`."""
    kwargs = {
        name: {"argument": 0}
        if torch.is_tensor(value) and case.args and value is case.args[0]
        else _encoded(value, listed)
        for name, value in case.kwargs.items()
    }
    args = _encoded(case.args, listed)
    for given, encoded in zip(case.args, args, strict=True):
        if case.form == CPU_SCALAR and torch.is_tensor(given) and not given.dim():
            encoded["device"] = "cpu"
    if case.form == FAR_APART:
        args[0]["strides_on_npu"] = far_strides(case.args[0])
    return {"overload": case.overload, "form": case.form, "args": args, "kwargs": kwargs}


def _encoded(value: Any, listed: float) -> Any:
    if isinstance(value, torch.Tensor):
        flat = torch.empty(0, dtype=value.dtype).set_(value.untyped_storage())
        layout = {"shape": value.shape, "strides": value.stride(), "offset": value.storage_offset()}
        # The gaps between the elements were never written.
        clean = torch.zeros_like(flat)
        places = places_of(value)
        bits_of(clean)[places] = bits_of(flat)[places]  # not every dtype can be indexed
        stored = {"storage": clean.tolist()}
        if len(clean) > listed:
            # At a lower level, zlib misses the period of lines that have only a few values.
            packed = zlib.compress(bytes(clean.view(torch.uint8).tolist()), 9)
            stored = {"packed": base64.b64encode(packed).decode()}
        return {"dtype": str(value.dtype).removeprefix("torch."), **layout, **stored}
    if isinstance(value, torch.dtype | torch.memory_format | torch.layout | torch.device):
        return {"constant": "device" if isinstance(value, torch.device) else str(value)[6:]}
    if isinstance(value, dict):
        return {name: _encoded(item, listed) for name, item in value.items()}
    return [_encoded(item, listed) for item in value] if isinstance(value, list | tuple) else value

"""This module makes a stored call again, and compares what it does with the stored answer.

The tests of a ported extension carry a copy of it, so it imports nothing of opferry.
"""

import base64
import zlib
from typing import Any

import torch

GUARD = bytes([1]) * 256  # it follows each tensor, and shows a write past its end
# Against the answer in float64: how many times the reference's RMSE is allowed, and by how many
# roundings one element may be off.
ALLOWED = {torch.float16: (3, 4), torch.bfloat16: (3, 4), torch.float32: (2, 32)}
# These are the defaults of torch.testing.
RTOL = {torch.float16: 1e-3, torch.bfloat16: 1.6e-2, torch.float32: 1.3e-6}
ATOL = 1e-5


def unpacked(value: Any, guard: bytes = b"") -> Any:
    if not isinstance(value, dict):
        return value
    dtype, data = getattr(torch, value["dtype"]), zlib.decompress(base64.b64decode(value["data"]))
    if not data:
        return torch.empty(value["shape"], dtype=dtype)
    flat = torch.frombuffer(bytearray(data + guard), dtype=dtype)
    return flat if guard else flat.view(value["shape"])


def flattened(value: Any) -> list[Any]:
    if not isinstance(value, list | tuple | dict):
        return [value]
    items = value.values() if isinstance(value, dict) else value
    return [leaf for item in items for leaf in flattened(item)]


class Call:
    """These are a case's arguments on a device. They share memory as they did on the CPU."""

    def __init__(self, case: Any, device: str, guard: bytes = b"", wide: bool = False) -> None:
        self.case, self.device = case, device
        self.before = [unpacked(storage, guard) for storage in case["storages"]]
        if wide:
            self.before = [s.double() if s.is_floating_point() else s for s in self.before]
        self.storages = [storage.to(device, copy=True) for storage in self.before]
        self.tensors = [
            self.storages[given["storage"]].as_strided(*given["layout"])
            for given in case["tensors"]
        ]

    def run(self, function: Any) -> list[Any]:
        kwargs = {name: self.decoded(value) for name, value in self.case["kwargs"].items()}
        result = function(*map(self.decoded, self.case["args"]), **kwargs)
        return [] if result is None else flattened(result)

    def decoded(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        if kind in ("list", "tuple"):
            return (list if kind == "list" else tuple)(map(self.decoded, content))
        if kind == "tensor":
            return self.tensors[content]
        return torch.device(self.device) if kind == "device" else getattr(torch, content)

    def given(self, number: int) -> Any:
        """Return a tensor argument as it was before the call."""
        given = self.case["tensors"][number]
        return self.before[given["storage"]].as_strided(*given["layout"])


def compare(call: Call, results: list[Any]) -> bool:
    """Raise an AssertionError if the outcome is wrong. Tell whether float64 had to decide."""
    answer, exact = call.case["answer"], call.case["exact"] or {}
    outcome = {f"result {number}": result for number, result in enumerate(results)}
    wanted = [name for name in answer if name.startswith("result")]
    # An op may return a status, or the argument that it has filled, where the reference does not.
    plain = all(not torch.is_tensor(r) or any(r is t for t in call.tensors) for r in results)
    if len(wanted) != len(results) and not (plain and call.case["in_place"]):
        raise AssertionError(f"it gave {len(results)} results, and the reference {len(wanted)}")
    outcome = outcome if len(wanted) == len(results) else {}
    expected = {name: unpacked(answer[name]) for name in outcome}
    for number, tensor in enumerate(call.tensors):
        name = f"tensor argument {number}"
        outcome[name] = tensor
        expected[name] = unpacked(answer[name]) if name in answer else call.given(number)
    needed = [_check(n, outcome[n], expected[n], unpacked(exact.get(n))) for n in outcome]
    _check_surroundings(call)
    return any(needed)


def _check(name: str, got: Any, want: Any, exact: Any) -> bool:
    got = got.detach().cpu() if torch.is_tensor(got) else got
    if (
        not (torch.is_tensor(got) or isinstance(want, float) or torch.is_tensor(want))
        and got == want
    ):
        return False
    try:
        torch.testing.assert_close(got, want, equal_nan=True)
    except (AssertionError, TypeError) as error:
        alike = all(torch.is_tensor(t) and t.shape == want.shape for t in (want, got, exact))
        if not (alike and got.dtype == want.dtype and as_accurate(got, want, exact)):
            raise AssertionError(f"{name} differs from the reference's. {error}") from None
        return True
    return False


def as_accurate(got: Any, want: Any, exact: Any) -> bool:
    if (dtype := got.dtype) not in ALLOWED:
        return False
    got, want, rounded = got.double(), want.double(), exact.to(dtype).double()
    near = [torch.isclose(got, each, RTOL[dtype], ATOL, equal_nan=True) for each in (want, rounded)]
    far, finite = ~(near[0] | near[1]), got.isfinite() & want.isfinite() & rounded.isfinite()
    if not far.any() or (far & ~finite).any():
        return not far.any()
    factor, roundings = ALLOWED[dtype]
    ours, theirs, sizes = (got - exact).abs(), (want - exact).abs(), exact.abs()
    # A large element has a large error, which must not cover the errors of the others.
    room = roundings * torch.finfo(dtype).eps * (sizes + sizes[finite].median())
    each = (ours <= factor * theirs + room)[far].all()
    return bool(each and ours[finite].norm() <= factor * theirs[finite].norm())


def _check_surroundings(call: Call) -> None:
    pairs = list(zip(call.tensors, call.case["tensors"], strict=True))
    for number, (storage, before) in enumerate(zip(call.storages, call.before, strict=True)):
        own = [(tensor, given["layout"]) for tensor, given in pairs if given["storage"] == number]
        if not len(before) or any(list(tensor.shape) != layout[0] for tensor, layout in own):
            continue  # the op has resized it
        changed = storage.cpu().view(torch.uint8) != before.view(torch.uint8)
        changed = changed.view(len(before), -1).any(dim=1)
        for _, layout in own:
            changed[torch.arange(len(before)).as_strided(*layout)] = False
        if changed.any():
            raise AssertionError("it wrote between or after the elements of an argument")

"""Whether Paddle did what libtorch did."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from runners.compat.verify.outcome import Crashed, Observed, Outcome, Returned, Threw
from runners.compat.verify.values import Case, DType, Shape

TOLERANCES = {
    DType.float16: (1e-3, 1e-5),
    DType.bfloat16: (1.6e-2, 1e-5),
    DType.float32: (1.3e-6, 1e-5),
    DType.float64: (1e-7, 1e-7),
}
"""`torch.testing.assert_close`'s rtol and atol. Other dtypes must be equal."""

Kind = Literal["crash", "throw", "dtype", "shape", "values", "aliasing", "layout"]

_NO_KERNEL = re.compile(r"kernel .* is not registered", re.IGNORECASE)


@dataclass(frozen=True)
class Mismatch:
    case: Case
    kind: Kind
    detail: str

    def __str__(self) -> str:
        return f"{self.case}: {self.detail}"


def compare(case: Case, expected: Outcome, actual: Outcome, *, layout: bool) -> Mismatch | None:
    """The first way in which `actual` is not `expected`. `layout` also compares strides."""
    if isinstance(expected, Returned) and isinstance(actual, Returned):
        found = None if expected == actual else _results(case, expected, actual, layout)
        return Mismatch(case, *found) if found else None
    if isinstance(expected, Threw) and isinstance(actual, Threw):
        if not _NO_KERNEL.search(actual.message):
            return None
        # A device that has the kernel would not throw.
        return Mismatch(case, "throw", f"libtorch {expected}; Paddle only lacks a kernel")
    kind: Kind = "crash" if isinstance(actual, Crashed) else "throw"
    return Mismatch(case, kind, f"libtorch {expected}; Paddle {actual}")


def _results(
    case: Case, expected: Returned, actual: Returned, layout: bool
) -> tuple[Kind, str] | None:
    if (expected.reference is None) != (actual.reference is None):
        return "aliasing", "Paddle does not return the tensor that it was given to write"
    names = ("", *(f"in `{name}`, " for name in case.entry.mutated_names))
    for name, want, got in zip(names, expected.tensors, actual.tensors, strict=True):
        if found := _tensors(want, got, layout):
            return found[0], name + found[1]
    dtypes = {tensor.storage: tensor.dtype for tensor in case.tensors}
    for storage, after, now in zip(case.storages, expected.written, actual.written, strict=True):
        if _first_far(after or storage.data, now or storage.data, dtypes[storage]) is not None:
            return "aliasing", "Paddle leaves other values in an argument's memory than libtorch"
    return None


def _tensors(want: Observed, got: Observed, layout: bool) -> tuple[Kind, str] | None:
    if want.dtype is None or want.dtype != got.dtype:
        return "dtype", f"libtorch gives {want}; Paddle gives {got}"
    if want.sizes != got.sizes:
        return "shape", f"libtorch gives {want}; Paddle gives {got}"
    index = _first_far(want.elements, got.elements, want.dtype)
    if index is not None:
        pair = want.array.flat[index], got.array.flat[index]
        return "values", f"element {index} is {pair[0]} in libtorch and {pair[1]} in Paddle"
    if want.home != got.home:
        return "aliasing", f"libtorch gives {_home(want)}; Paddle gives {_home(got)}"
    if (layout or want.home) and want.layout != got.layout:
        return "layout", f"libtorch gives {_strides(want.strides)}; Paddle {_strides(got.strides)}"
    return None


def _first_far(expected: bytes, actual: bytes, dtype: DType) -> int | None:
    """The index of the first element that is out of tolerance."""
    if expected == actual:
        return None
    bits = f"u{dtype.numpy.itemsize}"
    differing = np.flatnonzero(np.frombuffer(expected, bits) != np.frombuffer(actual, bits))
    if dtype in TOLERANCES:
        with np.errstate(all="ignore"):
            want, got = (
                np.frombuffer(data, dtype.numpy)[differing].astype(np.float64)
                for data in (expected, actual)
            )
            differing = differing[~np.isclose(got, want, *TOLERANCES[dtype], equal_nan=True)]
    return int(differing[0]) if differing.size else None


def _home(tensor: Observed) -> str:
    return f"a view at byte {tensor.home[1]} of an argument" if tensor.home else "new memory"


def _strides(strides: Shape) -> str:
    return f"strides {list(strides)}"

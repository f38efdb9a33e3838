"""Runs a port's cases on the emulator and on the CPU, and compares them.

It is a program for the sandbox, so it imports nothing of opferry: `harness.py CASES PACKAGE`.
"""

import importlib
import json
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

ORDERS = ("forward", "reverse", "shuffled")
MOST_BLOCKS = (65535, 65535, 3)
"""For each order. The last splits nearly every grid, as the device's limit would a large one."""
DERIVED_UP_TO = 20_000
SAMPLE_UP_TO = 160
LONG_LIST = 131
LARGE = 9_000
"""Elements. OpInfo's inputs seldom fill one block, or take a grid-stride loop round twice."""
MOST_LARGE = 60
UNDISPATCHED = "not implemented for '"
OTHER_DTYPES = {torch.int32: torch.float32, torch.float32: torch.float16}


@dataclass(frozen=True)
class Case:
    form: str
    overload: str
    args: Any
    kwargs: dict[str, Any]
    like: str | None = None
    """The overload whose answer is right for this `out` form."""

    @property
    def tensors(self) -> list[Any]:
        return _tensors((self.args, self.kwargs))

    @property
    def size(self) -> int:
        return sum(tensor.numel() for tensor in self.tensors)

    @property
    def dtype(self) -> str:
        return next((str(t.dtype).removeprefix("torch.") for t in self.tensors), "none")

    def __str__(self) -> str:
        args, kwargs = tree_map_only(torch.Tensor, _described, (self.args, self.kwargs))
        given = [*map(str, args), *(f"{name}={value}" for name, value in kwargs.items())]
        return f"{self.overload}({', '.join(given)})".replace("'", "")[:300] + f" [{self.form}]"


class Mismatch(Exception):
    pass


def twin(values: Any, device: str, *, scalars_stay: bool = False) -> tuple[Any, list[Any]]:
    """The same tensors on a device, with their strides and what they share; and their storages."""
    storages: dict[Any, Any] = {}
    made: dict[int, Any] = {}

    def moved(tensor: Any) -> Any:
        key = tensor.untyped_storage()._cdata, tensor.dtype
        if key not in storages:
            flat = torch.empty(0, dtype=tensor.dtype).set_(tensor.untyped_storage())
            storages[key] = flat.to(
                "cpu" if scalars_stay and not tensor.dim() else device, copy=True
            )
        if id(tensor) not in made:
            layout = tensor.shape, tensor.stride(), tensor.storage_offset()
            made[id(tensor)] = storages[key].as_strided(*layout)
        return made[id(tensor)]

    values = tree_map_only(torch.Tensor, moved, values)
    return tree_map_only(torch.device, lambda _: torch.device(device), values), [*storages.values()]


def derived(case: Case, forms: dict[str, Any], answer: Any, turn: int) -> Iterator[Case]:
    """The same call in other layouts, and through its `out` and in-place forms."""

    def each(form: str, change: Callable[[Any], Any]) -> Case:
        args, kwargs = tree_map_only(torch.Tensor, change, (case.args, case.kwargs))
        return Case(form, case.overload, args, kwargs)

    tensors = case.tensors
    pointwise = torch.Tag.pointwise in _op("aten", case.overload).tags
    if any(tensor.numel() > 1 for tensor in tensors):
        yield each("non-contiguous", _strided)
        yield each("unaligned", lambda tensor: _shifted(tensor, 1 + turn % 2))
    if any(tensor.dim() in (4, 5) for tensor in tensors):
        yield each("channels-last", _channels_last)
    if case.args and isinstance(case.args[0], list) and _tensors(case.args[0]):
        many = (case.args[0] * LONG_LIST)[:LONG_LIST]
        yield from [replace(case, form="long list", args=(many, *case.args[1:]))] * (
            case.size < 200
        )
    if pointwise and len(tensors) == 2 and tensors[0].dtype == tensors[1].dtype != torch.bool:
        if tensors[0].dim() and not tensors[1].dim():
            yield replace(case, form="CPU scalar")
        elif tensors[0].dim() and tensors[0].dtype in (torch.int16, torch.float16):
            yield each("mixed dtypes", lambda t: t.to(torch.float32) if t is tensors[1] else t)
    if not (others := forms.get(case.overload)):
        return
    # Writing to elements that share their memory is a race, on any device.
    if others["inplace"] and not _overlaps_itself(tensors[0]):
        yield replace(case, form="in-place", overload=others["inplace"])
    results = _tensors(answer)
    outs: dict[str, Callable[[Any], Any]] = {
        "out": lambda result: result.new_empty(0),
        "non-contiguous out": lambda result: _strided(torch.ones_like(result)),
    }
    if pointwise and (other := OTHER_DTYPES.get(results[0].dtype)):
        outs["out of another dtype"] = lambda result: torch.ones(result.shape, dtype=other)
    named = {argument.name for argument in _op("aten", others["out"])._schema.arguments}
    kept = {name: value for name, value in case.kwargs.items() if name in named}
    for form, make in outs.items() if len(results) == len(others["outs"]) else ():
        kwargs = kept | dict(zip(others["outs"], map(make, results), strict=True))
        like = case.overload if form == "non-contiguous out" else None
        yield Case(form, others["out"], case.args, kwargs, like)


def enlarged(case: Case) -> Iterator[Case]:
    """The same call with each row repeated, which keeps sorted data sorted. Repeated indices would
    make a race, and the shared loops of pointwise ops have large cases of their own."""
    tensors = case.tensors
    most = max((tensor.numel() for tensor in tensors if tensor.dim()), default=0)
    floats = all(tensor.dtype == torch.float32 for tensor in tensors)
    if not (floats and 1 < most < LARGE) or torch.Tag.pointwise in _op("aten", case.overload).tags:
        return
    rows = len(next(tensor for tensor in tensors if tensor.numel() == most))

    def grown(tensor: Any) -> Any:
        if tensor.shape[:1] != (rows,):
            return tensor
        # Sixteenths add up exactly, in whatever order.
        return (tensor * 16).ceil().div(16).repeat_interleave(LARGE // most + 1, dim=0)

    large = tree_map_only(torch.Tensor, grown, (case.args, case.kwargs))
    yield Case("large", case.overload, *large)
    yield Case(
        "large, non-contiguous", case.overload, *tree_map_only(torch.Tensor, _strided, large)
    )
    unaligned = tree_map_only(torch.Tensor, lambda tensor: _shifted(tensor, 1), large)
    yield Case("large, unaligned", case.overload, *unaligned)


def reference(case: Case, *, exact: bool = False) -> tuple[list[Any], list[Any]]:
    """The CPU's results, and what it leaves in every storage.

    With `exact` it computes in float64, and rounds to the dtypes of the case.
    """
    (args, kwargs), storages = twin((case.args, case.kwargs), "cpu")
    schema = _op("aten", case.overload)._schema
    if not (exact or case.like):
        return tree_leaves(_op("aten", case.overload)(*args, **kwargs)), storages
    given = dict(zip((a.name for a in schema.arguments), args, strict=False)) | kwargs
    written = [given[a.name] for a in schema.arguments if a.alias_info and a.alias_info.is_write]
    # Some of the CPU's `out` kernels ignore strides, so take the function's answer.
    kwargs = {k: v for k, v in kwargs.items() if not (case.like and any(v is w for w in written))}
    if exact:
        args, kwargs = tree_map_only(torch.Tensor, _widened, (args, kwargs))
    results = tree_leaves(_op("aten", case.like or case.overload)(*args, **kwargs))
    for out, result in zip(_tensors(written), results, strict=False):
        (out if out.shape == result.shape else out.resize_(result.shape)).copy_(result)
    return _tensors(written) or results, storages


class Harness:
    def __init__(self, plan: dict[str, Any], package: str) -> None:
        self.emulator = importlib.import_module("torch_npu").emulator
        importlib.import_module(package)
        self.plan, self.alias = plan, f"{package}_alias"
        self.own = {f"aten::{name.partition('.')[0]}" for name in plan["registered"]}
        self.counts, self.launches = Counter[str](), Counter[str]()
        self.dtypes, self.undispatched, self.borrowed = set[str](), set[str](), set[str]()
        self.covered, self.samples = set[Any](), list[dict[str, Any]]()
        self.overloads, self.unjudged, self.sampled = set[str](), set[str](), set[str]()
        self.marker = os.open("current-case.txt", os.O_WRONLY | os.O_CREAT)

    def run(self) -> str | None:
        """The smallest case that fails, if one does."""
        cases = [Case("OpInfo", **call) for call in self.plan["calls"]]
        for turn, case in enumerate(sorted(cases, key=lambda case: case.size)):
            current = case
            try:
                answer = self.judge(case, range(len(ORDERS)))
                if answer is not None and case.size <= DERIVED_UP_TO:
                    others = [*derived(case, self.plan["forms"], answer, turn)]
                    others += enlarged(case) if self.counts["large"] < MOST_LARGE else ()
                    for more, current in enumerate(others):
                        self.judge(current, [(turn + more) % len(ORDERS)])
            except Mismatch as mismatch:
                return f"{current}: {' '.join(str(mismatch).split())[:500]}"
        return None if self.launches else "no case launched a kernel"

    def judge(self, case: Case, orders: Any) -> list[Any] | None:
        """Returns the CPU's answer, if the port was compared with one."""
        os.pwrite(self.marker, str(case).ljust(500).encode(), 0)
        answer, form = None, case.form
        try:
            answer = reference(case)
        except Exception as error:
            if case.form != "OpInfo":
                return None  # a layout or a dtype of our own choosing, which the CPU refuses
            if UNDISPATCHED not in str(error):
                self.expect_refusal(case, error)
                return None
        reached = set()
        for order in orders:
            try:
                results, storages = self.launch(case, order)
            except Exception as error:
                if case.form == "CPU scalar" and "in method wrapper_NPU" in str(error):
                    return None  # its schema asks for a device check, which CUDA makes too
                if UNDISPATCHED not in str(error):
                    raise Mismatch(f"in {ORDERS[order]} order it raised: {error}") from None
                self.undispatched.add(str(error).split(UNDISPATCHED)[1].split("'")[0])
                return None
            reached |= self.take_stock()
            got = tree_leaves(results), [] if case.form == "out" else storages
            if not answer or (fault := _difference(got, answer)):
                # CUDA accumulates half precision in float, where the CPU may round at each step.
                exact = _exact(case, answer)
                if not (answer or exact[0]):
                    self.unjudged.add(case.dtype)
                    return None
                if inexact := _difference(got, exact):
                    raise Mismatch(f"in {ORDERS[order]} order, {fault if answer else inexact}")
                form = "against float64"
        self.counts[form] += 1
        self.dtypes.add(case.dtype)
        self.overloads.add(case.overload)
        if form == case.form:
            self.offer(case, reached)
        return answer[0] if answer else None

    def expect_refusal(self, case: Case, error: Exception) -> None:
        try:
            self.launch(case, 0)
        except Exception as ours:
            if "emulator:" in str(ours) and "assertion failed" not in str(ours):
                raise Mismatch(f"the CPU refuses it, but the port fails with: {ours}") from None
            self.counts["refused by both"] += 1
        else:
            raise Mismatch(f"it gave an answer, and the CPU refuses: {error}")
        finally:
            self.emulator.emu_take_reached()  # nothing that they computed was compared
            self.take_stock()

    def launch(self, case: Case, order: int) -> tuple[Any, list[Any]]:
        self.emulator.emu_schedule(order, sum(self.counts.values()), MOST_BLOCKS[order])
        values = case.args, case.kwargs
        (args, kwargs), storages = twin(values, "npu", scalars_stay=case.form == "CPU scalar")
        namespace = self.alias if order == 1 and self.has_alias(case) else "aten"
        return _op(namespace, case.overload)(*args, **kwargs), storages

    def has_alias(self, case: Case) -> bool:
        """Only aten's own ops take a number for a tensor."""
        pairs = zip(_op("aten", case.overload)._schema.arguments, case.args, strict=False)
        numbers = any(str(a.type) == "Tensor" and not torch.is_tensor(v) for a, v in pairs)
        return case.overload in self.plan["registered"] and bool(case.tensors) and not numbers

    def take_stock(self) -> set[str]:
        lines = [
            line.split("\t") for line in self.emulator.emu_take_reached().decode().splitlines()
        ]
        for kernel, _, count in lines:
            self.launches[kernel] += int(count)
        self.borrowed |= set(self.emulator.emu_take_borrowed().decode().split())
        if self.emulator.emu_take_overrun():
            raise Mismatch("it wrote outside a tensor's storage")
        if fallen := self.borrowed & self.own:
            raise Mismatch(f"{min(fallen)} ran on the CPU, and not in the port")
        return {kernel for kernel, *_ in lines}

    def offer(self, case: Case, reached: set[str]) -> None:
        """Keep a small case for the port's own tests, if it shows something new."""
        stored = sum(t.untyped_storage().nbytes() // t.itemsize for t in case.tensors)
        shows = {(case.overload, case.form), case.dtype, *reached}
        telling = reached and case.size > 1 and not case.like and case.form != "CPU scalar"
        limit = SAMPLE_UP_TO * (1 if reached <= self.covered else 100)
        if telling and stored <= limit and self.has_alias(case) and not shows <= self.covered:
            self.covered |= shows
            self.sampled |= reached
            sample = {"overload": case.overload, "form": case.form}
            self.samples.append(
                sample | {"args": _encoded(case.args), "kwargs": _encoded(case.kwargs)}
            )


def _op(namespace: str, overload: str) -> Any:
    name, _, variant = overload.partition(".")
    return getattr(getattr(getattr(torch.ops, namespace), name), variant or "default")


def _tensors(values: Any) -> list[Any]:
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, torch.Tensor)]


def _widened(tensor: Any) -> Any:
    return tensor.double() if tensor.is_floating_point() else tensor


def _exact(case: Case, answer: Any) -> tuple[list[Any], list[Any]]:
    try:
        results, storages = reference(case, exact=True)
    except Exception:
        return [], []
    # The dtype of a result is the CPU's own where it has one, and else an argument's.
    dtypes = [
        t.dtype for t in (*_tensors(answer and answer[0]), *case.tensors) if t.is_floating_point()
    ]
    narrow = tree_map_only(
        torch.Tensor, lambda t: t.to(dtypes[0]) if t.dtype == torch.float64 else t, results
    )
    return narrow, storages


def _difference(ours: tuple[list[Any], ...], theirs: tuple[list[Any], ...]) -> str | None:
    if len(ours[0]) != len(theirs[0]):
        return f"it gave {len(ours[0])} results, and the CPU {len(theirs[0])}"
    for what, gotten, wanted in zip(
        ("the result", "an argument's storage"), ours, theirs, strict=True
    ):
        for got, want in zip(gotten, wanted, strict=False):
            if isinstance(got, torch.Tensor):
                got = got.cpu()
                if got.dtype == want.dtype and torch.equal(_bits(got), _bits(want)):
                    continue
            try:
                torch.testing.assert_close(got, want, equal_nan=True)
            except (AssertionError, TypeError, NotImplementedError) as error:
                return f"{what} differs from the CPU's. {error}"
    return None


def _bits(tensor: Any) -> Any:
    return tensor.view(
        {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}[tensor.itemsize]
    )


def _places(tensor: Any) -> Any:
    """Where each element lies in the storage."""
    count = tensor.untyped_storage().nbytes() // tensor.itemsize
    layout = tensor.shape, tensor.stride(), tensor.storage_offset()
    return torch.arange(count).as_strided(*layout).flatten()


def _overlaps_itself(tensor: Any) -> bool:
    return bool(_places(tensor).unique().numel() < tensor.numel())


def _strided(tensor: Any) -> Any:
    wide = torch.ones((*tensor.shape, 2)).to(tensor.dtype)
    return wide[..., 1].copy_(tensor)


def _shifted(tensor: Any, offset: int) -> Any:
    flat = torch.ones(tensor.numel() + offset).to(tensor.dtype)
    return flat[offset:].view(tensor.shape).copy_(tensor)


def _channels_last(tensor: Any) -> Any:
    formats = {4: torch.channels_last, 5: torch.channels_last_3d}
    return tensor.clone(memory_format=formats.get(tensor.dim(), torch.preserve_format))


def _described(tensor: Any) -> str:
    strides = "" if tensor.is_contiguous() else f" by {list(tensor.stride())}"
    return f"{str(tensor.dtype).removeprefix('torch.')}{list(tensor.shape)}{strides}"


def _encoded(value: Any) -> Any:
    """As `test/cases.json` has it."""
    if isinstance(value, torch.Tensor):
        flat = torch.empty(0, dtype=value.dtype).set_(value.untyped_storage())
        layout = {"shape": value.shape, "strides": value.stride(), "offset": value.storage_offset()}
        # The gaps between the elements were never written.
        clean = torch.zeros_like(flat)
        places = _places(value)
        _bits(clean)[places] = _bits(flat)[places]  # not every dtype can be indexed
        return {
            "dtype": str(value.dtype).removeprefix("torch."),
            **layout,
            "storage": clean.tolist(),
        }
    if isinstance(value, torch.dtype | torch.memory_format | torch.layout | torch.device):
        return {"constant": "device" if isinstance(value, torch.device) else str(value)[6:]}
    if isinstance(value, dict):
        return {name: _encoded(item) for name, item in value.items()}
    return [_encoded(item) for item in value] if isinstance(value, list | tuple) else value


def main() -> None:
    warnings.simplefilter("ignore")
    harness = Harness(torch.load(sys.argv[1], weights_only=False), sys.argv[2])
    answer = {
        "failure": harness.run(),
        "cases": harness.counts,
        "dtypes": sorted(harness.dtypes),
        "undispatched": sorted(harness.undispatched),
        "launches": harness.launches,
        "borrowed": sorted(harness.borrowed),
        "overloads": sorted(harness.overloads),
        "unjudged": sorted(harness.unjudged),
        "sampled": sorted(harness.sampled),
        "samples": harness.samples,
    }
    Path("emulation.json").write_text(json.dumps(answer), encoding="utf-8")


if __name__ == "__main__":
    main()

"""This module derives more cases from OpInfo's: other layouts and forms, and larger inputs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import torch

from .case import (
    CPU_SCALAR,
    FAR_APART,
    Case,
    bits_of,
    op_named,
    padded,
    places_of,
    strided,
    tensors_in,
)
from .nested import mapped

LONG_LIST = 131
LARGE = 9_000
"""This is a number of elements. OpInfo's inputs seldom fill even one block."""
SEVERAL_BLOCKS = 2_100
LONG_ROWS = (203, 1_028, 1_301)
MOST_WITH_NUMBERS = 100
OTHER_DTYPES = {torch.int32: torch.float32, torch.float32: torch.float16}


def with_numbers(cases: list[Case], overloads: Iterable[str]) -> Iterator[Case]:
    """Call the pointwise overloads that no case calls, with a number in the place of a tensor."""
    for overload in sorted({*overloads} - {case.overload for case in cases}):
        op = op_named("aten", overload)
        if op._schema.is_mutable or torch.Tag.pointwise not in op.tags:
            continue
        kinds = {argument.name: str(argument.type) for argument in op._schema.arguments}
        fitting = [case for case in cases if case.named.keys() == kinds.keys() and case.size]
        for case in fitting[:: len(fitting) // MOST_WITH_NUMBERS + 1]:
            numbers = {
                name: value.flatten()[0].item()
                for name, value in case.named.items()
                if "number" in kinds[name] and torch.is_tensor(value) and value.numel()
            }
            made = replace(case.with_arguments("with a number", numbers), overload=overload)
            if numbers and made.tensors:
                yield made


def derived(case: Case, forms: dict[str, Any], answer: Any, turn: int) -> Iterator[Case]:
    """Yield the same call in other layouts, and through its `out` and in-place forms."""

    def each(form: str, change: Callable[[Any], Any]) -> Case:
        args, kwargs = mapped(change, (case.args, case.kwargs))
        return Case(form, case.overload, args, kwargs)

    tensors, pointwise = case.tensors, case.pointwise
    if any(tensor.numel() > 1 for tensor in tensors):
        yield each("non-contiguous", strided)
        yield each("unaligned", lambda tensor: _shifted(tensor, 1 + turn % 2))
    if case.dtype in ("float32", "int32") and any(tensor.dim() > 1 for tensor in tensors):
        yield each("padded", padded)
    if tensors and all(tensor.dtype == torch.float32 for tensor in tensors):
        yield from _other_options(case)
    if any(tensor.dim() in (4, 5) for tensor in tensors):
        yield each("channels-last", channels_last)
    if case.args and isinstance(case.args[0], list) and tensors_in(case.args[0]):
        lists = case.args[: len(case.args) if "foreach" in case.overload else 1]
        many = [(a * LONG_LIST)[:LONG_LIST] if isinstance(a, list) else a for a in lists]
        if case.size < 200:
            yield replace(case, form="long list", args=(*many, *case.args[len(many) :]))
    if pointwise and len(tensors) == 2 and tensors[0].dtype == tensors[1].dtype != torch.bool:
        if tensors[0].dim() and not tensors[1].dim():
            yield replace(case, form=CPU_SCALAR)
        elif tensors[0].dim() and tensors[0].dtype in (torch.int16, torch.float16):
            yield each("mixed dtypes", lambda t: t.to(torch.float32) if t is tensors[1] else t)
    if not (others := forms.get(case.overload)):
        return
    # Writing to elements that share their memory is a race, on any device.
    if others["inplace"] and not _overlaps_itself(tensors[0]):
        yield replace(case, form="in-place", overload=others["inplace"])
    results = tensors_in(answer)
    outs: dict[str, Callable[[Any], Any]] = {
        "out": lambda result: result.new_empty(0),
        "non-contiguous out": lambda result: strided(torch.ones_like(result)),
    }
    if pointwise and (other := OTHER_DTYPES.get(results[0].dtype)):
        outs["out of another dtype"] = lambda result: torch.ones(result.shape, dtype=other)
    for form, make in outs.items() if len(results) == len(others["outs"]) else ():
        like = case.overload if form == "non-contiguous out" else None
        yield replace(_with_outs(case, others, map(make, results)), form=form, like=like)


def overwriting(case: Case, forms: dict[str, Any], answer: Any) -> Iterator[Case]:
    """Yield the same call with its result in memory that the caller gave.

    Only then does a test notice a block that redoes another's work, or a write past the end.
    """
    if not (others := forms.get(case.overload)):
        return
    if others["inplace"]:
        yield replace(case, form=f"{case.form}, in-place", overload=others["inplace"])
    results, first = tensors_in(answer), case.args[0]
    single = len(results) == len(others["outs"]) == 1
    if single and torch.is_tensor(first) and first.shape == results[0].shape:
        over = first.dtype == results[0].dtype
        out, form = (first, "out over its input") if over else (torch.ones_like(results[0]), "out")
        yield replace(_with_outs(case, others, [out]), form=f"{case.form}, {form}")


def through_out(case: Case, forms: dict[str, Any], answer: Any) -> Iterator[Case]:
    """Yield the same call in its `out` form, which is all that some ports register."""
    others, results = forms.get(case.overload), tensors_in(answer)
    if others and len(results) == len(others["outs"]):
        form = case.form if case.form in (CPU_SCALAR, FAR_APART) else f"{case.form}, out"
        outs = (result.new_empty(0) for result in results)
        yield replace(_with_outs(case, others, outs), form=form)


def far_apart(cases: Iterable[Case]) -> Iterator[Case]:
    """Give each overload that only reads its first argument one call in which that spans 2 GiB."""
    fitting = (
        case
        for case in cases
        if case.dtype == "float32"
        and case.args
        and torch.is_tensor(first := case.args[0])
        and first.dim() > 1
        and 1 < len(first) < first.numel() < SEVERAL_BLOCKS
        and not op_named("aten", case.overload)._schema.arguments[0].alias_info
    )
    for case in {case.overload: case for case in fitting}.values():
        yield replace(case, form=FAR_APART)


def enlarged(case: Case, most_times: int = LARGE) -> Iterator[Case]:
    """Repeat each row of the call's inputs, which keeps sorted data sorted.

    Calls with indices are left out, because repeated indices can make a race. Pointwise ops are
    left out too, because their shared loops need only a few large cases.
    """
    tensors = case.tensors
    most = max((tensor.numel() for tensor in tensors if tensor.dim()), default=0)
    floats = all(tensor.dtype == torch.float32 for tensor in tensors)
    if case.pointwise or not (floats and 1 < most < LARGE):
        return
    largest = next(tensor for tensor in tensors if tensor.numel() == most)
    # The CPU may broadcast a gradient that no longer fits the other arguments.
    if "backward" in case.overload and any(
        t.shape[:1] == (1,) != largest.shape[:1] for t in tensors
    ):
        return
    large = _repeated(case, largest, min(LARGE, (most_times - 1) * most), exact=True)
    yield Case("large", case.overload, *large)
    yield Case("large, non-contiguous", case.overload, *mapped(strided, large))
    unaligned = mapped(lambda tensor: _shifted(tensor, 1), large)
    yield Case("large, unaligned", case.overload, *unaligned)


def spread(cases: Iterable[Case]) -> Iterator[Case]:
    """Repeat the rows of cases that `enlarged` leaves out, until they fill several blocks.

    Where indices repeat, cases without floats come first, since their sums are exact in any order.
    """
    for case in sorted(cases, key=_inexactness):
        pointwise = case.pointwise
        with_indices = not all(tensor.is_floating_point() for tensor in case.tensors)
        # On the CPU, a backward op often trusts its indices to fit its other arguments.
        if _inexactness(case) > 1 or (
            with_indices and not pointwise and "backward" in case.overload
        ):
            continue
        form = "large" if pointwise else "repeated indices"
        by_size = sorted(
            (t for t in case.tensors if 1 < t.numel() < SEVERAL_BLOCKS), key=torch.numel
        )
        for leader in {len(tensor): tensor for tensor in by_size}.values():
            large = _repeated(case, leader, SEVERAL_BLOCKS, exact=not pointwise)
            yield Case(form, case.overload, *large)
            gapped = mapped(strided, large)
            yield Case(f"{form}, non-contiguous", case.overload, *gapped)


def lengthened(cases: Iterable[Case]) -> Iterator[Case]:
    """Make the last dimension longer than a block, since long rows often have their own kernel."""
    for case in cases:
        tensors = case.tensors
        alike = all(t.dtype == torch.float32 and t.shape == tensors[0].shape for t in tensors)
        if not (alike and tensors and tensors[0].dim() > 1 and 1 < tensors[0].numel() <= 30):
            continue
        for length in LONG_ROWS:
            # Every row gets its own order of the case's values, as sixteenths.
            dice, shape = torch.Generator().manual_seed(length), (*tensors[0].shape[:-1], length)
            picks = torch.randint(tensors[0].numel(), shape, generator=dice)
            values = mapped(
                lambda tensor, picks=picks: (tensor * 16).ceil().div(16).flatten()[picks],
                (case.args, case.kwargs),
            )
            yield Case("long rows", case.overload, *values)
        unaligned = mapped(lambda tensor: _shifted(tensor, 1), values)
        yield Case("long rows, unaligned", case.overload, *unaligned)


def _with_outs(case: Case, others: dict[str, Any], outs: Iterable[Any]) -> Case:
    named = {argument.name for argument in op_named("aten", others["out"])._schema.arguments}
    kept = {name: value for name, value in case.kwargs.items() if name in named}
    kwargs = kept | dict(zip(others["outs"], outs, strict=True))
    return Case(case.form, others["out"], case.args, kwargs)


def _other_options(case: Case) -> Iterator[Case]:
    """Turn each flag over, and then also leave out the optional numbers that may overrule it."""
    if "backward" in case.overload:  # On the CPU it often trusts its arguments to fit each other.
        return
    arguments = op_named("aten", case.overload)._schema.arguments
    given = case.named
    absent = {a.name: None for a in arguments if str(a.type) == "Optional[int]" and a.name != "dim"}
    for flag in (a.name for a in arguments if str(a.type) == "bool"):
        yield case.with_arguments("other options", {flag: not given[flag]})
        if any(given[name] is not None for name in absent):
            yield case.with_arguments("other options", {flag: not given[flag]} | absent)


def _inexactness(case: Case) -> int:
    floats = {tensor.dtype for tensor in case.tensors if tensor.is_floating_point()}
    if floats - {torch.float32}:
        return 2
    return int(bool(floats) != case.pointwise)


def _repeated(case: Case, leader: Any, elements: int, *, exact: bool) -> Any:
    """Repeat the rows of `leader`, and of each tensor that has as many rows."""

    def grown(tensor: Any) -> Any:
        if tensor.shape[:1] != leader.shape[:1]:
            return tensor
        if exact and tensor.is_floating_point():
            tensor = (tensor * 16).ceil().div(16)  # sixteenths add up exactly, in whatever order
        times = elements // leader.numel() + 1
        return bits_of(tensor.contiguous()).repeat_interleave(times, dim=0).view(tensor.dtype)

    return mapped(grown, (case.args, case.kwargs))


def _overlaps_itself(tensor: Any) -> bool:
    return bool(places_of(tensor).unique().numel() < tensor.numel())


def _shifted(tensor: Any, offset: int) -> Any:
    flat = torch.ones(tensor.numel() + offset).to(tensor.dtype)
    return flat[offset:].view(tensor.shape).copy_(tensor)


def channels_last(tensor: Any) -> Any:
    formats = {4: torch.channels_last, 5: torch.channels_last_3d}
    return tensor.clone(memory_format=formats.get(tensor.dim(), torch.preserve_format))

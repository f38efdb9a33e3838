"""From arguments to cases: which entries get them, and with what `out` tensors."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from runners.compat.aten import Entry, Overload
from runners.compat.verify.draws import Draws
from runners.compat.verify.outcome import Outcome, Returned
from runners.compat.verify.seeded import Draft
from runners.compat.verify.values import (
    DTYPES,
    Case,
    DType,
    Shape,
    Source,
    Tensor,
    Value,
    row_major,
)


def first_case(overload: Overload, draft: Draft, source: Source) -> Case:
    """Every draft goes through the functional form."""
    return Case(overload.functional.entries[0], draft.arguments, source)


def further_cases(
    overload: Overload, draft: Draft, result: Outcome, source: Source, draws: Draws
) -> Iterator[Case]:
    """The same arguments through one other entry, or through all where the draft asks for it.

    `result` is libtorch's for the first case; it says what an `out` tensor should look like.
    """
    others = [(form.kind, entry) for form in overload.forms for entry in form.entries][1:]
    if not _can_be_written(draft):
        others = [(kind, entry) for kind, entry in others if kind != "inplace"]
    if others and not draft.every_form:
        others = [draws.pick(others)]
    for kind, entry in others:
        changes: list[dict[str, Value]] = [{}]
        if kind == "out":
            outs = _outs(overload, draft, result, draws)
            chosen = outs if draft.every_form else [draws.pick(outs)]
            changes = [{entry.mutated_names[0]: out} for out in chosen]
        if kind != "functional" and draft.every_form and overload.pointwise:
            changes += _overlaps(draft, entry, draws)
        yield from (Case(entry, {**draft.arguments, **change}, source) for change in changes)


def _outs(overload: Overload, draft: Draft, result: Outcome, draws: Draws) -> list[Tensor]:
    dtype, sizes = draft.self.dtype, draft.self.sizes
    if isinstance(result, Returned):
        dtype, sizes = result.tensors[0].dtype or dtype, result.tensors[0].sizes
    fitting = _ones(dtype, sizes)
    outs = [fitting, _ones(dtype, (0,)), _ones(dtype, (1,)), _ones(dtype, (fitting.numel + 2,))]
    outs += [draws.permuted(fitting), draws.sliced(fitting)]
    if draft.plain:
        others = DTYPES if draft.every_form else [draws.pick(DTYPES)]
        outs += [_ones(other, sizes) for other in others]
    # libtorch checks only a pointwise op's overlaps; elsewhere they have no defined result.
    return [*outs, draft.self] if overload.pointwise and _can_be_written(draft) else outs


def _overlaps(draft: Draft, entry: Entry, draws: Draws) -> Iterator[dict[str, Value]]:
    """Writes that libtorch refuses: to an expanded tensor, and one element beside an input."""
    written, self_ = entry.mutated_names[0], draft.self
    yield {written: draws.expanded(_ones(self_.dtype, self_.sizes))}
    shared = replace(self_, storage=_ones(self_.dtype, (self_.numel + 1,)).storage)
    for name, value in draft.arguments.items():
        if isinstance(value, Tensor) and name != written:
            yield {name: shared, written: replace(shared, offset=1)}


def _can_be_written(draft: Draft) -> bool:
    """Not if `self` overlaps itself unnoticed by libtorch: then the loop's order is the result."""
    self_ = draft.self
    if 0 in self_.strides or self_.strides == row_major(self_.sizes):
        return True
    steps = (np.arange(n) * stride for n, stride in zip(self_.sizes, self_.strides, strict=True))
    return np.unique(sum(np.ix_(*steps))).size == self_.numel


def _ones(dtype: DType, sizes: Shape) -> Tensor:
    return Tensor.of(np.ones(sizes), dtype)

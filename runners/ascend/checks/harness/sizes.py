"""This module makes large cases for some families of ops, whose kernels depend on the size."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

import torch

from .case import Case, op_named, padded
from .forms import SEVERAL_BLOCKS, channels_last
from .lines import PERIOD, exact_lines, ranked, stretched
from .nested import mapped

NORMALISED_ROWS = (64, 1_028, 1_031)
SELECTED_FROM = ((7, 9), (3, 7, 5), (3, 5, 3, 7))
SLICES = 43
MOST_IMAGES = 8
WINDOW_STEPS = (([1, 1, 1], [0, 0, 0]), ([1, 2, 1], [1, 1, 3]), ([2, 3, 8], [1, 1, 2]))
"""Each has a stride and a padding. Only the last windows do not overlap."""
ODD = 1_031
TWO_CHUNKS = 66_000
"""A foreach op gives each block 65,536 elements."""


def longer(cases: list[Case]) -> Iterator[Case]:
    for family in (
        *(stretched, ranked, _normalised, _grouped),
        *(_more_rows, _selected, _indexed, _masked, _tied),
        *(_more_channels, _wide_windows, _cropped),
    ):
        yield from family(cases)


def elementwise(cases: list[Case], *, looped: bool) -> Iterator[Case]:
    """`looped` says that the op ran in the shared loops alone, as many backward ops do."""
    yield from _odd(case for case in cases if looped or case.pointwise)
    yield from _chunked(cases)


def _normalised(cases: Iterable[Case]) -> Iterator[Case]:
    """Give a layer norm the rows that models have, which it reads in vectors."""
    fitting = (case for case in cases if case.overload == "native_layer_norm")
    for case in _each_affine(fitting):
        for length in NORMALISED_ROWS:
            lines = exact_lines(length, 3).to(case.args[0].dtype)
            others = (
                lines[place % 3].clone() if torch.is_tensor(given) else given
                for place, given in enumerate(case.args[2:])
            )
            yield replace(case, form="long lines", args=(lines, [length], *others))


def _grouped(cases: Iterable[Case]) -> Iterator[Case]:
    """Give a group norm groups that take one warp or a whole block, and images of one pixel."""
    fitting = (case for case in cases if case.overload == "native_group_norm")
    for case in _each_affine(fitting):
        for batch, channels, area in ((2, 4, 100), (2, 4, 700), (40, 32, 1)):
            x = (
                exact_lines(channels * area, batch)
                .view(batch, channels, area)
                .to(case.args[0].dtype)
            )
            scales = {n: x[0, :, 0] / 2 for n in ("weight", "bias") if case.named[n] is not None}
            sizes = {"N": batch, "C": channels, "HxW": area, "group": 2}
            yield case.with_arguments("long lines", {"input": x, **scales, **sizes})


def _more_rows(cases: Iterable[Case]) -> Iterator[Case]:
    """Repeat the rows of a gather or a scatter within rows, which makes no two indices clash."""
    fitting = (
        case
        for case in cases
        if case.dtype == "float32"
        and "index" in case.named
        and case.named.get("dim") in (1, -1)
        and all(tensor.dim() == 2 and tensor.numel() for tensor in case.tensors)
    )
    for case in {(case.overload, case.named.get("reduce")): case for case in fitting}.values():
        times = SEVERAL_BLOCKS // case.named["index"].numel() + 1
        values = mapped(lambda t, times=times: t.repeat(times, 1), (case.args, case.kwargs))
        yield Case("more rows", case.overload, *values)


def _selected(cases: Iterable[Case]) -> Iterator[Case]:
    """Select few and many slices along each dimension. OpInfo's indices are nearly all zero."""
    fitting = (c for c in cases if c.overload == "index_select" and c.dtype == "float32")
    for case in islice(fitting, 1):
        for shape, count in product(SELECTED_FROM, (5, 40)):
            source = _counted(shape)
            for dim, layout in product(range(len(shape)), (source, padded(source))):
                index = (torch.arange(count) * 2 + 1).remainder(shape[dim])
                yield case.with_arguments(
                    "more slices", {"self": layout, "dim": dim, "index": index}
                )


def _indexed(cases: Iterable[Case]) -> Iterator[Case]:
    """Write few and many slices along each dimension. No index repeats, so none can race."""
    writers = ("index_add", "index_copy", "index_fill", "index_reduce")
    fitting = (c for c in cases if c.overload.startswith(writers) and c.dtype == "float32")
    for case in {(case.overload, case.named.get("reduce")): case for case in fitting}.values():
        for shape, count in product(SELECTED_FROM, (5, 40)):
            for dim, layout in product(range(len(shape)), (torch.clone, padded)):
                whole, part = ((*shape[:dim], n, *shape[dim + 1 :]) for n in (SLICES, count))
                index = (torch.arange(count) * 2 + 1).remainder(SLICES)
                changed = {"self": layout(_counted(whole)), "dim": dim, "index": index}
                source = {"source": layout(_counted(part) + 1)} if "source" in case.named else {}
                yield case.with_arguments("more slices", changed | source)


def _masked(cases: Iterable[Case]) -> Iterator[Case]:
    """Give `masked_scatter` a mask whose scan takes several tiles."""
    fitting = (c for c in cases if c.overload.startswith("masked_scatter") and c.dtype == "float32")
    for case, layout in product(islice(fitting, 1), (torch.clone, padded)):
        x = _counted((70, 90))
        changed = {"self": layout(x), "mask": layout(x % 3 > 0), "source": -1 - x}
        yield case.with_arguments("long mask", changed)


def _tied(cases: Iterable[Case]) -> Iterator[Case]:
    """Give the gradient of a segment's extreme some ties to share, and a product some zeros."""
    fitting = (
        c for c in cases if c.overload == "_segment_reduce_backward" and c.dtype == "float32"
    )
    for case in fitting:
        data, output = (case.named[name].round().remainder(2) for name in ("data", "output"))
        yield case.with_arguments("ties", {"data": data, "output": output})


def _more_channels(cases: Iterable[Case]) -> Iterator[Case]:
    """Give pooling and upsampling five times the channels. Some kernels need at least four."""
    fitting = [
        case
        for case in cases
        if (found := re.search(r"(?:_pool|upsample_\w+)([23])d", case.overload))
        and case.dtype == "float32"
        and all(t.dim() == int(found[1]) + 2 and 0 < t.numel() < 400 for t in case.tensors)
    ]
    for case in fitting[:: len(fitting) // MOST_IMAGES + 1]:
        wider = {n: t.repeat_interleave(5, 1) for n, t in case.named.items() if torch.is_tensor(t)}
        if size := case.named.get("input_size"):
            wider["input_size"] = [size[0], 5 * size[1], *size[2:]]
        wider["self" if "grad_output" not in wider else "grad_output"].mul_(16).ceil_().div_(16)
        yield case.with_arguments("more channels", wider)
        yield case.with_arguments("more channels, channels-last", mapped(channels_last, wider))


def _wide_windows(cases: Iterable[Case]) -> Iterator[Case]:
    """`avg_pool3d` has a kernel for windows wider than seven, and three for its gradient."""
    fitting = (c for c in cases if c.overload.startswith("avg_pool3d") and c.dtype == "float32")
    x, window = _counted((2, 1, 5, 22, 45)), [2, 3, 8]
    for case, (stride, padding), padding_counts in product(
        islice(fitting, 1), WINDOW_STEPS, (False, True)
    ):
        changed = {"self": x, "kernel_size": window, "stride": stride, "padding": padding}
        if "grad_output" in case.named:
            pooled = torch.nn.functional.avg_pool3d(x, window, stride, padding)
            changed["grad_output"] = _counted(pooled.shape)
        flags = {"ceil_mode": False, "count_include_pad": padding_counts, "divisor_override": None}
        yield case.with_arguments("wide window", changed | flags)


def _cropped(cases: Iterable[Case]) -> Iterator[Case]:
    """Pad one end of each dimension of a large image, and cut the other with a negative width."""
    fitting = (c for c in cases if re.match(r"re\w+_pad\dd", c.overload) and c.dtype == "float32")
    for case, ends in product(islice(fitting, 1), ([-1, 2], [3, -2])):
        forward, rank = case.overload.removesuffix("_backward"), len(case.named["padding"]) // 2
        x = _counted((2, 3, *((300,), (9, 40), (6, 7, 9))[rank - 1]))
        changed = {"self": x, "padding": ends * rank}
        if "grad_output" in case.named:
            changed["grad_output"] = _counted(op_named("aten", forward)(x, ends * rank).shape)
        yield case.with_arguments("cropped", changed)


def _odd(cases: Iterable[Case]) -> Iterator[Case]:
    """Give an elementwise op a length that fills several blocks, and ends within a vector."""
    fitting = [
        case
        for case in cases
        if case.tensors
        and all(_fits(t.shape, case.tensors[0].shape) and 1 < t.numel() < ODD for t in case.tensors)
    ]
    fitting.sort(key=lambda case: min(map(torch.numel, case.tensors)) <= 8)
    for case in {(case.overload, case.dtype): case for case in reversed(fitting)}.values():
        # These go in vectors of four, in vectors of two, and one by one.
        for offset in (0, 2, 1) if case.dtype == "float32" else (0, 2):

            def cut(tensor: Any, offset: int = offset, finite: bool = not case.pointwise) -> Any:
                # The CPU's loops disagree on NaN in backward ops, and such a case makes no test.
                period = tensor.flatten()[:PERIOD]
                period = period.nan_to_num(0.5, 2, -2) if finite else period
                return period.repeat(ODD)[: ODD + offset].clone()[offset:]

            values = mapped(cut, (case.args, case.kwargs))
            yield Case("odd length", case.overload, *values)
        if case.dtype == "float32" and not case.pointwise:
            rows = mapped(lambda tensor: padded(tensor[:1_023].view(33, 31)), values)
            yield Case("odd rows, padded", case.overload, *rows)


def _chunked(cases: Iterable[Case]) -> Iterator[Case]:
    """Make one tensor of each list longer than a block's share, for each foreach overload."""
    fitting = (case for case in cases if "foreach" in case.overload and case.dtype == "float32")
    chosen = {case.overload: case for case in fitting}
    for name in ("_foreach_add", "_foreach_mul", "_foreach_div"):  # OpInfo has no 0-d tensor
        if case := chosen.get(f"{name}.Scalar"):
            with_tensor = Case("", f"{name}.Tensor", (case.args[0], torch.tensor(1.5)), {})
            chosen[with_tensor.overload] = with_tensor
    for case in chosen.values():
        for length in (TWO_CHUNKS, TWO_CHUNKS + 1):  # only the first can go in vectors
            args = [_with_long_first(argument, length) for argument in case.args]
            yield replace(case, form="long tensor", args=tuple(args))


def _each_affine(cases: Iterable[Case]) -> Iterable[Case]:
    """Keep one case of a norm for each dtype, with and without a weight and a bias."""
    kinds = {(c.dtype, c.named["weight"] is None, c.named["bias"] is None): c for c in cases}
    return kinds.values()


def _fits(shape: Sequence[int], whole: Sequence[int]) -> bool:
    """Tell whether it is the same shape, or one that broadcasts to it, as a weight's does."""
    return len(shape) == len(whole) and all(n in (1, m) for n, m in zip(shape, whole, strict=True))


def _counted(shape: Sequence[int]) -> Any:
    return torch.arange(math.prod(shape)).remainder(PERIOD).float().view(shape)


def _with_long_first(argument: Any, length: int) -> Any:
    if not (isinstance(argument, list) and argument and torch.is_tensor(argument[0])):
        return argument
    values = argument[0].flatten()[:7]  # no block's share is a multiple of seven
    return [values.repeat(length // max(len(values), 1) + 1)[:length].clone(), *argument[1:]]

"""This module chooses a port's own tests and its example, from the cases that matched."""

import json
import math
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

import torch

from .case import CPU_SCALAR, GIVEN, Case, tensors_in
from .emulator import Launches
from .forms import SEVERAL_BLOCKS
from .nested import leaves, mapped
from .reference import reference
from .samples import LISTED_UP_TO, sample_of

MOST_ELEMENTS = 270_000
MOST_CHARACTERS = 24_000
"""A case that takes more of `cases.json` is not kept."""
ENOUGH = 60
"""Cases that only show something for a second time are added up to this number."""
EXAMPLE_ELEMENTS = 12


class Candidate(NamedTuple):
    case: Case
    size: int
    blocks: dict[str, int]


class Selection:
    """A feature of a case is a probe that it hits, or a fact such as its dtype in some kernel."""

    def __init__(self, probes: int) -> None:
        self._width, self._bits = 8 * probes, dict[Hashable, int]()
        self._candidates: dict[int, Candidate] = {}
        self._example: tuple[tuple[float, ...], Case] | None = None

    def offer(self, case: Case, hits: int, launches: Mapping[str, Launches], results: Any) -> None:
        stored = sum(t.untyped_storage().nbytes() // t.itemsize for t in set(case.tensors))
        if not launches or stored > MOST_ELEMENTS:
            return
        varied, size = _is_varied(case, results), case.size
        blocks = {kernel: launched.most_blocks for kernel, launched in launches.items()}
        facts: list[Hashable] = [(case.overload, case.form), (case.dtype, varied)]
        facts += ((kernel, case.dtype) for kernel in blocks)
        facts += ((kernel, count > 1, varied) for kernel, count in blocks.items())
        # A block that redoes another's work shows only when it reads what that one wrote.
        facts += ((kernel, case.form) for kernel in blocks if blocks[kernel] > 1 and varied)
        facts += ((name, varied) for name in case.kwargs)
        # A wrong value shows best in a varied result, so there each probe counts again.
        features = hits | (hits << self._width) * varied
        for fact in facts:
            features |= 1 << 2 * self._width + self._bits.setdefault(fact, len(self._bits))
        if features not in self._candidates or size <= LISTED_UP_TO:
            self._candidates[features] = Candidate(case, size, blocks)
        awkwardness = (
            case.form == CPU_SCALAR,
            size > LISTED_UP_TO,
            not varied,
            case.overload.partition(".")[0].endswith("_") or case.form not in GIVEN,
            case.dtype != "float32",
            abs(math.log(max(size, 1) / EXAMPLE_ELEMENTS)) - 0.5 * bool(case.kwargs),
        )
        if not self._example or awkwardness < self._example[0]:
            self._example = awkwardness, case

    def samples(self) -> list[dict[str, Any]]:
        """Show every feature once, and then once more while there is room."""
        left, chosen = dict(self._candidates), list[dict[str, Any]]()
        for room in (math.inf, ENOUGH):
            shown = 0
            while left and len(chosen) < room:
                gains = {f: (f & ~shown).bit_count() / (1 + c.size / 500) for f, c in left.items()}
                if not gains[best := max(gains, key=gains.__getitem__)]:
                    break
                sample = sample_of(left.pop(best).case)
                if len(json.dumps(sample)) <= MOST_CHARACTERS:
                    chosen.append(sample)
                    shown |= best
        return chosen

    def within_one_block(self) -> Iterator[list[Case]]:
        """Yield cases to enlarge, for each kernel that no short case runs in several blocks."""
        candidates = self._candidates.values()
        for kernel in sorted({kernel for each in candidates for kernel in each.blocks}):
            reaching = [each for each in candidates if kernel in each.blocks]
            if not any(
                each.blocks[kernel] > 1 and each.size < 4 * SEVERAL_BLOCKS for each in reaching
            ):
                reaching.sort(key=lambda each: (each.case.form not in GIVEN, abs(each.size - 60)))
                yield [each.case for each in reaching]

    def example(self) -> dict[str, Any] | None:
        """Return a case with few, short numbers in which the op does something, and its result."""
        if not self._example:
            return None
        case = self._example[1]
        # The CPU does not always check indices and shapes, least of all in a backward op.
        safe = "backward" not in case.overload and all(t.is_floating_point() for t in case.tensors)
        for most in (2, 3, 4) if safe and case.size > 2 * EXAMPLE_ELEMENTS else ():
            small = _tidied(case, most)
            if (results := _results(small)) and _is_varied(small, results):
                return sample_of(small, math.inf) | {"result": _printed(results)}
        case = _tidied(case, None)
        return sample_of(case, math.inf) | {"result": _printed(_results(case))}


def _is_varied(case: Case, results: Any) -> bool:
    """Tell whether the result is more than a constant, or than a copy of an argument."""
    first = next(iter(tensors_in(results)), None)
    if first is None or not first.numel():
        return False
    values = first.flatten().double()
    finite = values[values.isfinite()]
    if not len(finite) or not (finite != (finite[0] if len(values) > 1 else 0)).any():
        return False
    alike = (t for t in case.tensors if t.numel() == len(values))
    return not any(torch.equal(t.flatten().double(), values) for t in alike)


def _tidied(case: Case, most: int | None) -> Case:
    def tidy(tensor: Any) -> Any:
        tensor = tensor[(slice(most),) * tensor.dim()].contiguous().clone()
        if not tensor.is_floating_point():
            return tensor
        short = [float(f"{value:.3g}") for value in tensor.flatten().tolist()]
        return torch.tensor(short).to(tensor.dtype).view(tensor.shape)

    return Case(case.form, case.overload, *mapped(tidy, (case.args, case.kwargs)))


def _results(case: Case) -> list[Any]:
    try:
        return reference(case)[0]
    except Exception:
        return []


def _printed(results: list[Any]) -> str:
    return "\n".join(map(str, leaves(results)))

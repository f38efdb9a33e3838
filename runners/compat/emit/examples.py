"""The calls that the two emitted tests make, with libtorch's answers.

PCAT compares printed digits exactly. So an example's values are redrawn until libtorch's results
lie clear of a rounding boundary; Paddle's results play no part in the choice.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from runners.aten.ops import OPTIONS, Entry, Form, Op, Overload
from runners.compat.code_paths import PLAIN
from runners.compat.emit import digits
from runners.compat.emit.digits import BELOW_DOUBLE, inaccurate_results, unstable_digits
from runners.compat.verify.drafts import Drafter, algorithms, as_value, base_type, is_dim
from runners.compat.verify.draws import Draws
from runners.compat.verify.oracle import Oracle
from runners.compat.verify.outcome import Outcome, Returned
from runners.compat.verify.traits import RESIZING, UNINITIALIZED, accumulates
from runners.compat.verify.values import (
    DTYPES,
    FLOATING,
    Case,
    Constant,
    DType,
    Shape,
    Tensor,
    Value,
    tensors_in,
)
from runners.compat.workspace import Workspace
from runners.host.cache import digest

PERIOD = 6
"""A test fills a tensor by repeating this many values, at most."""

_ROUNDS = (1, 7, 40, 150)
"""How many draws are tried at a time."""
_SIGNS = np.array([1, -1, 0, 1, -1, 1])
_LARGEST_IN_GTEST = 64
_LARGE = {1: (10_000,), 2: (100, 100), 3: (25, 20, 20)}
_SETTINGS: dict[str, Value] = {
    "bool": True,
    "Scalar": 2,
    "ScalarType": DType.float64,
    "MemoryFormat": Constant.contiguous_format,
}


@dataclass(frozen=True)
class Example:
    name: str
    case: Case
    defaulted: frozenset[str]
    """The arguments that have their default value."""
    expected: Outcome
    unstable: int = 0
    """How many results another right kernel might not repeat closely enough for the test."""

    @property
    def small(self) -> bool:
        results = self.expected.results if isinstance(self.expected, Returned) else ()
        shapes = [t.sizes for t in self.case.tensors] + [t.sizes for t in results]
        return all(math.prod(sizes) <= _LARGEST_IN_GTEST for sizes in shapes)


def shows_values(op: Op) -> bool:
    """Random values and fresh memory are not compared."""
    return op.name not in UNINITIALIZED | RESIZING and not op.random


class _FewValues(Draws):
    """Tensors that a test can spell in a line."""

    def __init__(self, name: str, attempt: int) -> None:
        super().__init__(f"{name} {attempt}")
        # Six decimals of a large result are never all certain, so later attempts are smaller.
        self._largest = 24 if attempt < 8 else self.pick([4, 8, 12])

    def plain(self, dtype: DType, shape: Shape, *, zeros: bool = True) -> Tensor:
        sizes = self._numpy.integers(1, self._largest, PERIOD, endpoint=True) / 4
        signs = _SIGNS if zeros else np.where(_SIGNS, _SIGNS, 1)
        values = signs * (sizes if dtype in FLOATING else np.ceil(sizes))
        unsigned = {DType.bool: values > 0, DType.uint8: abs(values)}
        return Tensor.of(np.resize(unsigned.get(dtype, values), shape), dtype)

    def indices(self, shape: Shape, bound: int, *, negative: bool = False) -> Tensor:
        few = super().indices((PERIOD,), bound, negative=negative)
        return Tensor.of(np.resize(few.array, shape), few.dtype)

    def fractions(self, dtype: DType, shape: Shape) -> Tensor:
        return Tensor.of(np.resize(self._numpy.integers(1, 4, PERIOD) / 4, shape), dtype)

    def factors(self, dtype: DType, shape: Shape) -> Tensor:
        values = np.resize([1, -1, 2, 1, 0.5 if dtype in FLOATING else 1, -1], shape)
        return Tensor.of(abs(values) if dtype is DType.uint8 else values, dtype)


@dataclass(frozen=True)
class _Idea:
    name: str
    sizes: Shape = (2, 3)
    dtype: DType = DType.float32
    given: Mapping[str, Value] = field(default_factory=dict)
    transposed: bool = False
    values: tuple[float, ...] = ()

    def lead(self, draws: Draws) -> Tensor:
        tensor = draws.plain(self.dtype, self.sizes[::-1] if self.transposed else self.sizes)
        if self.values:
            tensor = Tensor.of(np.resize(self.values, self.sizes), self.dtype)
        return (
            tensor.permuted(tuple(reversed(range(len(self.sizes))))) if self.transposed else tensor
        )


def examples(workspace: Workspace, op: Op) -> list[Example]:
    """PCAT's checklist on the fullest overload, then one call of every other entry."""
    return _cached(workspace, op, "pcat", _Finder(op, workspace.oracle).examples)


def brief_examples(workspace: Workspace, op: Op) -> list[Example]:
    """Few and small, for Paddle's gtest. Those of one name belong in one test case."""
    return _cached(
        workspace, op, "gtest", _Finder(op, workspace.oracle, prints=False).brief_examples
    )


def _cached(
    workspace: Workspace, op: Op, test: str, find: Callable[[], Iterator[Example]]
) -> list[Example]:
    key = f"{op.name}-{digest(workspace.oracle.key(op), test, _own_source())}"
    found: list[Example] | None = workspace.toolchain.cache.recall("examples", key)
    if found is None:
        found = [example for example in find() if _has_one_answer(workspace.oracle, op, example)]
        workspace.toolchain.cache.remember("examples", key, found)
    return found


def _has_one_answer(oracle: Oracle, op: Op, example: Example) -> bool:
    """libtorch's paths may disagree on what is NaN, and a test must pass on every machine."""
    floats = (tensor for tensor in example.case.tensors if tensor.dtype in FLOATING)
    if not shows_values(op) or all(np.isfinite(tensor.array).all() for tensor in floats):
        return True
    (plain,) = oracle.ask(op, [example.case], "seeded", PLAIN)
    return _nans(plain.expected) == _nans(example.expected)


def _nans(outcome: Outcome) -> list[bytes]:
    results = outcome.results if isinstance(outcome, Returned) else ()
    return [np.isnan(result.array).tobytes() for result in results if result.dtype in FLOATING]


@dataclass(frozen=True)
class _Finder:
    op: Op
    oracle: Oracle
    prints: bool = True
    """Whether the test compares printed digits, which must then be stable."""

    def examples(self) -> Iterator[Example]:
        usual = [self._usual(overload) for overload in self.op.overloads]
        main = self._fullest(usual)
        first = main.functional.entries[0]
        for overload, idea in zip(self.op.overloads, usual, strict=True):
            idea = idea or _Idea("")
            if overload is main:
                yield from (self._example(each, main, first) for each in self._ideas(main, idea))
            for form in overload.forms:
                for entry in (entry for entry in form.entries if entry is not first):
                    named = replace(idea, name=_entry_name(overload, form, entry))
                    yield self._example(named, overload, entry)

    def brief_examples(self) -> Iterator[Example]:
        """Each overload's entries on the same arguments, then what the fullest one may meet."""
        pairs = ((2,),) if self.op.overloads[0].pointwise else ()
        usual = [self._usual(overload, pairs) for overload in self.op.overloads]
        for overload, idea in zip(self.op.overloads, usual, strict=True):
            name = _camel(overload.functional.name.partition(".")[2]) + "Forms"
            named = replace(idea or _Idea(""), name=name)
            # In place last, since that changes an argument.
            for form in sorted(overload.forms, key=lambda form: form.kind == "inplace"):
                yield from (self._example(named, overload, entry) for entry in form.entries)
        main = self._fullest(usual)
        idea = usual[self.op.overloads.index(main)] or _Idea("")
        # A strided tensor takes another way through an in-place form than a contiguous one.
        in_place = [f.entries[0] for f in main.forms if f.kind == "inplace" and main.pointwise]
        found = [
            self._example(edge, main, entry)
            for edge in self._edges(main, idea)
            for entry in (main.functional.entries[0], *in_place * edge.transposed)
        ]
        yield from (example for example in found if example.small and not example.unstable)

    def _edges(self, overload: Overload, usual: _Idea) -> Iterator[_Idea]:
        drafter = Drafter(self.op, overload, Draws(""), {})
        rank = len(usual.sizes) or 2
        yield from (replace(usual, name="Shapes", sizes=s) for s in ((), (2, 2, 0)[-rank:]))
        if drafter.lead:
            sizes = usual.sizes if rank > 1 or not overload.pointwise else (2, 2)
            yield replace(usual, name="Shapes", sizes=sizes, transposed=True)
        for dtype in (DType.bool, DType.int64, DType.float16):
            yield replace(usual, name="Dtypes", dtype=dtype)
        if drafter.lead and "Tensor" in overload.returns and not overload.is_view:
            yield _Idea("Dtypes", usual.sizes, values=(math.nan, math.inf, 0, -math.inf))
        for item in overload.inputs:
            for _, value in _variations(drafter, item.name, usual):
                yield replace(usual, name="Arguments", given={item.name: value})
        for chosen in algorithms(self.op, overload)[1:]:
            yield replace(usual, name="Arguments", given=chosen)

    def _fullest(self, usual: Sequence[_Idea | None]) -> Overload:
        def fullness(overload: Overload) -> tuple[bool, int, int]:
            works = usual[self.op.overloads.index(overload)] is not None
            return works, [*overload.types.values()].count("Tensor"), len(overload.inputs)

        return max(self.op.overloads, key=fullness)

    def _usual(self, overload: Overload, preferred: Sequence[Shape] = ()) -> _Idea | None:
        """The first shape and dtype that the overload takes."""
        for sizes in (*preferred, (2, 3), (3,), (2, 3, 2), ()):
            for dtype in (DType.float32, DType.int64):
                idea = _Idea("Basic", sizes, dtype)
                example = self._example(idea, overload, overload.functional.entries[0], 2)
                if isinstance(example.expected, Returned):
                    return idea
        return None

    def _ideas(self, overload: Overload, usual: _Idea) -> Iterator[_Idea]:
        rank = len(usual.sizes) or 2
        shapes = {
            "ScalarTensor": (),
            "SmallShape": usual.sizes,
            "LargeShape": _LARGE[rank],
            "EmptyTensor": (2, 2, 0)[-rank:],
            "AllOneShape": (1,) * rank,
        }
        for name, sizes in shapes.items():
            # Six decimals of a long float sum depend on the order of adding.
            long_sum = name == "LargeShape" and accumulates(self.op, overload)
            wide = DType.float64 if long_sum and usual.dtype is DType.float32 else usual.dtype
            yield replace(usual, name=name, sizes=sizes, dtype=wide)
        yield from (replace(usual, name=f"Dtype{dtype.value}", dtype=dtype) for dtype in DTYPES)
        drafter = Drafter(self.op, overload, Draws(""), {})
        if drafter.lead:
            yield replace(usual, name="NonContiguous", transposed=True)
            special = (1, math.nan, math.inf, -math.inf, 0, 4)
            yield _Idea("SpecialValues", usual.sizes, values=special)
        for item in overload.inputs:
            for name, value in _variations(drafter, item.name, usual):
                yield replace(usual, name=name, given={item.name: value})
        for chosen in algorithms(self.op, overload)[1:]:
            name = "".join(_camel(f"{key}_{value}") for key, value in chosen.items())
            yield replace(usual, name=name, given=chosen)

    def _example(self, idea: _Idea, overload: Overload, entry: Entry, rounds: int = 4) -> Example:
        """The first draw that libtorch answers with stable digits, or else the nearest to that."""
        tried: list[Example] = []
        for count in _ROUNDS[:rounds]:
            attempts = range(len(tried), len(tried) + count)
            drafts = [self._arguments(idea, overload, attempt) for attempt in attempts]
            if len(entry.slot_names) > len(overload.inputs):
                drafts = self._with_outs(overload, entry, drafts)
            cases = [Case(entry, arguments) for arguments in drafts]
            outcomes = [trial.expected for trial in self.oracle.ask(self.op, cases, "seeded")]
            exact = self._in_double(cases) if idea.dtype in BELOW_DOUBLE else outcomes
            for case, outcome, twin in zip(cases, outcomes, exact, strict=True):
                given = ((item, case.arguments[item.name]) for item in overload.inputs)
                same = (i.name for i, v in given if not i.required and v == as_value(i, i.default))
                doubtful = unstable_digits if self.prints else inaccurate_results
                unstable = doubtful(outcome, twin) if shows_values(self.op) else 0
                tried.append(Example(idea.name, case, frozenset(same), outcome, unstable))
            best = min(tried, key=self._flaws)
            if not any(self._flaws(best)) or (self._flaws(best)[0] and len(tried) > 1):
                break
        if best.unstable and idea.dtype is DType.float32 and not idea.name.startswith("Dtype"):
            return self._example(replace(idea, dtype=DType.float64), overload, entry, rounds)
        return best

    def _in_double(self, cases: Sequence[Case]) -> list[Outcome]:
        twins = [Case(c.entry, {k: _widened(v) for k, v in c.arguments.items()}) for c in cases]
        return [trial.expected for trial in self.oracle.ask(self.op, twins, "seeded")]

    def _flaws(self, example: Example) -> tuple[bool, bool, int]:
        if not isinstance(example.expected, Returned):
            return True, False, 0
        results = example.expected.results + example.expected.mutated
        lengthy = len(results) > 2 * PERIOD and example.name != "LargeShape"
        # A gtest spells out the values of each form's result.
        lengthy |= example.name.endswith("Forms") and not (self.prints or example.small)
        meant = any(0 in tensor.sizes for tensor in example.case.tensors[:1])
        hollow = any(0 in tensor.sizes for tensor in results) and not (
            meant or "Empty" in example.name
        )
        return False, lengthy or hollow, example.unstable

    def _arguments(self, idea: _Idea, overload: Overload, attempt: int) -> dict[str, Value]:
        draws = _FewValues(idea.name, attempt)
        drafter = Drafter(self.op, overload, draws, algorithms(self.op, overload)[0])
        flags = {i.name: bool(i.default) for i in overload.inputs if i.type == "bool"}
        draft = drafter.draft(idea.lead(draws), given={**flags, **idea.given}, vary=False)
        return dict(draft.arguments)

    def _with_outs(
        self, overload: Overload, entry: Entry, drafts: list[dict[str, Value]]
    ) -> list[dict[str, Value]]:
        """Add empty tensors of the results' dtypes. In the gtest, `_outf` gets their sizes."""
        first = [Case(overload.functional.entries[0], arguments) for arguments in drafts]
        for arguments, trial in zip(drafts, self.oracle.ask(self.op, first, "seeded"), strict=True):
            result = trial.expected
            results = result.results if isinstance(result, Returned) else ()
            sized = entry.name.endswith("_outf") and not self.prints and shows_values(self.op)
            outs = [
                Tensor.of(np.zeros(t.sizes if sized else 0), t.dtype or DType.float32)
                for t in results
            ] or [Tensor.of([], DType.float32) for _ in entry.mutated_names]
            values = [tuple(outs)] if overload.returns == ("Tensor[]",) else outs
            arguments.update(zip(entry.mutated_names, values, strict=True))
        return drafts


def _variations(drafter: Drafter, name: str, usual: _Idea) -> Iterator[tuple[str, Value]]:
    (item,) = (item for item in drafter.overload.inputs if item.name == name)
    title, draws = _camel(name), _FewValues(name, 0)
    if item.type == "Tensor" and name != drafter.lead:
        (model,) = tensors_in([drafter.draft(usual.lead(draws), vary=False).arguments[name]])
        yield f"{title}ShapeMismatch", draws.plain(model.dtype, (4, 5), zeros=False)
        if drafter.pointwise:
            yield f"{title}Broadcast", draws.plain(model.dtype, (3,), zeros=False)
            yield f"{title}MixedDtype", draws.plain(DType.int32, usual.sizes, zeros=False)
    elif is_dim(item):
        yield f"Negative{title}", as_value(item, -1)
        yield f"{title}OutOfRange", as_value(item, 5)
    elif (
        not item.required and name not in OPTIONS[1:] and (value := _SETTINGS.get(base_type(item)))
    ):
        yield f"With{title}", not item.default if item.type == "bool" else value


def _entry_name(overload: Overload, form: Form, entry: Entry) -> str:
    kind = {"functional": "", "inplace": "Inplace", "out": "Out"}[form.kind]
    way = "Method" if entry.method else "Last" if entry.name.endswith("_outf") else "Function"
    spread = form.function.takes_options and not entry.takes_options
    return _camel(overload.functional.name.partition(".")[2]) + kind + way + "Unpacked" * spread


def _camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def _widened(value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(map(_widened, value))
    if isinstance(value, Tensor) and value.dtype in BELOW_DOUBLE:
        return Tensor.of(value.array, DType.float64)
    return DType.float64 if value in BELOW_DOUBLE else value


@cache
def _own_source() -> str:
    return digest(*(Path(file).read_bytes() for file in (__file__, digits.__file__)))

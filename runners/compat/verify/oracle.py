"""libtorch's answers to an op's cases, and their cache."""

import importlib.metadata
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import BinaryIO

from runners.compat import aten
from runners.compat.aten import Op, Overload
from runners.compat.cache import Cache, digest
from runners.compat.toolchain import DRIVER_SOURCES, Toolchain
from runners.compat.verify.draws import Draws
from runners.compat.verify.driver import Driver, build_plugin
from runners.compat.verify.forms import first_case, further_cases
from runners.compat.verify.outcome import Crashed, Outcome
from runners.compat.verify.seeded import Draft, seeded_drafts
from runners.compat.verify.values import LARGE_BYTES, Case, Source


@dataclass(frozen=True, eq=False)
class Trial:
    """A case with libtorch's outcome."""

    case: Case
    expected: Outcome


class Oracle:
    def __init__(self, op: Op, toolchain: Toolchain) -> None:
        self._op, self._toolchain = op, toolchain
        self._targets = [("", entry) for entry in op.entries]
        torch_version = importlib.metadata.version("torch")
        self._key = f"{op.name}-{digest(toolchain.torch.identity, torch_version, _own_source())}"

    def driver(self) -> Driver:
        """libtorch, ready for any case of this op."""
        torch = self._toolchain.torch
        folder = self._toolchain.cache.folder(
            "plugins", self._key, lambda to: build_plugin(torch, to, ["ATen/ATen.h"], self._targets)
        )
        return Driver(torch, folder / "plugin.so", self._targets)

    @cached_property
    def trials(self) -> list[Trial]:
        """The seeded cases and OpInfo's, but for its large ones; the smallest come first."""
        trials: list[Trial] = pickle.loads((self._folder / "trials.pickle").read_bytes())
        return trials

    def large_trials(self) -> Iterator[Trial]:
        """OpInfo's large cases. Asking libtorch again is as quick as reading its answers."""
        with self.driver() as torch, (self._folder / "large.pickle").open("rb") as file:
            while file.peek():
                case = _BlobUnpickler(file, self._toolchain.cache).load()
                yield from _defined([Trial(case, torch.run(case))])

    def fresh_trials(self, seed: int) -> list[Trial]:
        draws = Draws(f"fresh {seed}")
        with self.driver() as torch:
            return _answer(torch, self._seeded(draws), "fresh", draws)

    @property
    def _folder(self) -> Path:
        return self._toolchain.cache.folder("trials", self._key, self._fill)

    def _seeded(self, draws: Draws) -> Iterator[tuple[Overload, Draft]]:
        for overload in self._op.overloads:
            yield from ((overload, draft) for draft in seeded_drafts(overload, draws))

    def _fill(self, folder: Path) -> None:
        from runners.compat.verify.opinfo import opinfo_drafts

        small = []
        with (folder / "large.pickle").open("wb") as file:
            for overload, draft in opinfo_drafts(self._op):
                case = first_case(overload, draft, "opinfo")
                if case.large:
                    _BlobPickler(file, self._toolchain.cache).dump(case)
                else:
                    small.append((overload, draft))
        draws = Draws("seeded")
        with self.driver() as torch:
            trials = _answer(torch, self._seeded(draws), "seeded", draws)
            trials += _answer(torch, small, "opinfo", draws)
        trials.sort(key=lambda trial: trial.case.size)
        (folder / "trials.pickle").write_bytes(pickle.dumps(trials))


def _answer(
    torch: Driver, drafts: Iterable[tuple[Overload, Draft]], source: Source, draws: Draws
) -> list[Trial]:
    pairs = list(drafts)
    first = [first_case(overload, draft, source) for overload, draft in pairs]
    results = torch.run_all(first)
    further = [
        case
        for (overload, draft), result in zip(pairs, results, strict=True)
        for case in further_cases(overload, draft, result, source, draws)
    ]
    return _defined(list(map(Trial, first + further, results + torch.run_all(further))))


def _defined(trials: list[Trial]) -> list[Trial]:
    """Where libtorch itself crashes (the least integer divided by -1), nothing can match it."""
    return [trial for trial in trials if not isinstance(trial.expected, Crashed)]


@cache
def _own_source() -> str:
    """Any change to how cases are made or run makes a new cache entry."""
    judging = ("compare", "judge", "verifier")
    modules = (path for path in Path(__file__).parent.glob("*.py") if path.stem not in judging)
    files = [*modules, *DRIVER_SOURCES.iterdir(), Path(aten.__file__)]
    return digest(*(path.read_bytes() for path in sorted(files)))


class _BlobPickler(pickle.Pickler):
    """Keeps large storages by their content: OpInfo gives most ops the same ones."""

    def __init__(self, file: BinaryIO, cache: Cache) -> None:
        super().__init__(file)
        self._cache = cache

    def persistent_id(self, obj: object) -> str | None:
        if not isinstance(obj, bytes) or len(obj) < LARGE_BYTES:
            return None
        key = digest(obj)
        self._cache.folder("blobs", key, lambda folder: (folder / "data").write_bytes(obj))
        return key


class _BlobUnpickler(pickle.Unpickler):
    def __init__(self, file: BinaryIO, cache: Cache) -> None:
        super().__init__(file)
        self._cache = cache

    def persistent_load(self, pid: str) -> bytes:
        return (self._cache.root / "blobs" / pid / "data").read_bytes()

"""The verdict on an op as it stands in a header tree, whoever wrote it."""

import itertools
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from runners.compat.aten import Entry, Op
from runners.compat.survey import survey
from runners.compat.toolchain import BuildError, Framework, Toolchain
from runners.compat.tree import Tree
from runners.compat.verify.compare import Mismatch
from runners.compat.verify.driver import Driver, build_plugin
from runners.compat.verify.judge import failures
from runners.compat.verify.oracle import Oracle, Trial
from runners.protocol import CheckState
from runners.protocol.paths import COMPAT


@dataclass(frozen=True)
class Verdict:
    evidence: dict[str, CheckState]
    faults: tuple[str, ...]
    """In the declarations or the build."""
    failed: tuple[tuple[Trial, Mismatch], ...]
    """The smallest first."""
    cases: dict[str, int]

    @property
    def accepted(self) -> bool:
        return not self.faults and not self.failed

    @property
    def findings(self) -> tuple[str, ...]:
        """The faults, and the smallest failing case of each kind."""
        smallest = {mismatch.kind: mismatch for _, mismatch in reversed(self.failed)}
        cases = sorted(smallest.values(), key=lambda mismatch: mismatch.case.size)
        return (*self.faults, *map(str, cases))


@contextmanager
def overlaid(toolchain: Toolchain, tree: Tree) -> Iterator[tuple[Framework, Path]]:
    """Paddle with the tree's compat headers, and a scratch folder beside them."""
    with tempfile.TemporaryDirectory(prefix="opferry-") as folder:
        overlay = tree.write(COMPAT, Path(folder, "overlay"))
        yield toolchain.paddle.with_overlay(overlay), Path(folder)


@contextmanager
def loaded(
    toolchain: Toolchain, tree: Tree, headers: Sequence[str], entries: Sequence[Entry]
) -> Iterator[Driver]:
    """The tree's own definitions of these entries, compiled and ready to call."""
    targets = [("", entry) for entry in entries]
    with overlaid(toolchain, tree) as (paddle, folder):
        plugin = build_plugin(paddle, folder, headers, targets)
        with Driver(paddle, plugin, targets) as driver:
            yield driver


class Verifier:
    def __init__(self, op: Op, toolchain: Toolchain) -> None:
        self._op, self._toolchain = op, toolchain
        self.oracle = Oracle(op, toolchain)

    def judge(self, tree: Tree, seed: int) -> Verdict:
        """Check the signatures, then the known cases and, if all is well so far, fresh ones."""
        present = survey(self._op, tree)
        evidence: dict[str, CheckState] = {"signatures": "failed" if present.faults else "passed"}
        counts: Counter[str] = Counter()
        faults, failed = present.faults, []
        entries = frozenset(present.callable)

        def counted(trials: Iterable[Trial]) -> Iterator[Trial]:
            for trial in trials:
                if trial.case.entry in entries:
                    counts[trial.case.source] += 1
                    yield trial

        known = itertools.chain(self.oracle.trials, self.oracle.large_trials())
        try:
            headers = [*present.headers, "ATen/ATen.h"]
            with loaded(self._toolchain, tree, headers, present.callable) as paddle:
                failed = list(failures(self._op, paddle, counted(known)))
                if failed or not faults:
                    evidence["libtorch"] = "failed" if failed else "passed"
                if not failed and not faults:
                    fresh = counted(self.oracle.fresh_trials(seed))
                    failed = list(failures(self._op, paddle, fresh))
                    evidence["fresh_seeds"] = "failed" if failed else "passed"
        except BuildError as error:
            evidence["libtorch"] = "failed"
            faults += (f"It does not build: {error}",)
        failed.sort(key=lambda failure: failure[0].case.size)
        return Verdict(evidence, faults, tuple(failed), dict(counts))

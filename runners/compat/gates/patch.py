"""The gates that judge a whole patch, and which of its ops each failure belongs to."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial

from runners.compat.apis.work import ApiWork
from runners.compat.gates.cmake import cpu_sources
from runners.compat.gates.gtests import Outcomes, outcomes
from runners.compat.gates.includes import included
from runners.compat.gates.nvcc import nvcc_errors
from runners.compat.gates.signatures import CheckerCrashed, Finding, findings
from runners.compat.gates.uses import Uses, calls_in
from runners.compat.toolchain import Framework, WheelTooOld
from runners.compat.tree import Tree
from runners.compat.work import AnyWork, Work
from runners.compat.workers import LARGEST_BATCH
from runners.compat.workspace import Workspace
from runners.host.sandbox import sandbox_fault
from runners.protocol.paths import SIGNATURE_CHECKER, TESTS

GATES = ("signature_checker", "existing_tests", "nvcc")
MOST_FAULTS = 5
"""An op's reason names no more than these."""

Faults = dict[AnyWork, list[str]]
"""For each op that a gate judged."""


@dataclass
class Gates:
    base: Tree
    workspace: Workspace
    tree: Callable[[Sequence[AnyWork]], Tree]
    """The base with the code of these ops, and of those that they need."""
    progress: Callable[[str], None]
    with_nvcc: bool = False

    def judge(self, works: Sequence[AnyWork]) -> None:
        """Give each work in a patch its evidence. After a failure, the rest needs judging again."""
        for work in works:
            work.checks |= dict.fromkeys(GATES, "not-run")
            work.existing_tests = ()
        runs = (self._signatures, self._existing_tests, self._nvcc)
        for gate, run in zip(GATES, runs, strict=True):
            # The other gates run the base's code.
            judged = run(works) if works and (gate == "nvcc" or not sandbox_fault()) else {}
            failed = {work for work, faults in judged.items() if faults}
            # The fault of an op shows in those that need it. They fail for the need, later.
            needing = _needing(works, failed)
            for work, faults in judged.items():
                work.checks[gate] = "failed" if faults else "passed"
                if faults and work not in needing:
                    work.end("failed", "\n".join(faults[:MOST_FAULTS]))
                    self.progress(f"{work.subject.api}: failed")
            if failed:
                return

    def _signatures(self, works: Sequence[AnyWork]) -> Faults:
        if SIGNATURE_CHECKER not in self.base:
            return {}
        self.progress("Running the base's signature checker")
        toolchain = self.workspace.toolchain
        try:
            known = set(findings(toolchain, self.base))
        except CheckerCrashed as error:
            self.progress(f"The signature checker does not work on the base: {error}")
            return {}

        def new(some: Sequence[AnyWork]) -> Sequence[Finding | str]:
            try:
                return [one for one in findings(toolchain, self.tree(some)) if one not in known]
            except CheckerCrashed as error:
                return [f"it crashes with {error}"]

        found = new(works)
        named: dict[AnyWork, Sequence[object]] = {
            work: [one for one in found if isinstance(one, Finding) and one.names(work.op)]
            for work in works
            if isinstance(work, Work)
        }
        # An API may declare an overload under an op's name.
        by_name = any(named.values()) and len(named) == len(works)
        blamed = named if by_name else culprits(works, found, new)
        return {
            work: [f"{SIGNATURE_CHECKER}: {one}" for one in blamed.get(work, ())] for work in works
        }

    def _existing_tests(self, works: Sequence[AnyWork]) -> Faults:
        concerned = self._concerned(works)
        if not concerned:
            return {}
        self.progress(f"Running {len(concerned)} of the base's test files, before and after")
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            ran = zip(concerned, pool.map(self._on_base, concerned), strict=True)
            before = {path: found for path, found in ran if found.passed}
            if not before:
                return {}
            tree = self.tree(works)
            paddle = self._overlay(tree)
            if len(works) > LARGEST_BATCH:
                paddle = paddle.with_overlay_precompiled(self.workspace.scratch())
            after = list(pool.map(partial(outcomes, paddle, tree), before))
        faults: Faults = {}
        for (path, old), new in zip(before.items(), after, strict=True):
            alone, found = partial(self._regressions, path, old), new.regressions(old)
            failed = {work for work in faults if faults[work]}
            gone = failed | _needing(works, failed)
            suspects = [work for work in concerned[path] if work not in gone]
            # One op often breaks many files, and one build shows whether it was that one.
            if found and suspects != concerned[path]:
                found = alone(suspects) if suspects else []
            blamed = culprits(suspects, found, alone)
            for work in concerned[path]:
                work.existing_tests += (path,)
                lines = [f"{path} passed before, and now {one}" for one in blamed.get(work, ())]
                faults[work] = faults.get(work, []) + lines
        return faults

    def _nvcc(self, works: Sequence[AnyWork]) -> Faults:
        if not (self.with_nvcc and shutil.which("nvcc")):
            return {}
        self.progress("Compiling the headers with nvcc")
        paddle = self.workspace.toolchain.paddle

        def errors(some: Sequence[AnyWork]) -> list[str]:
            return nvcc_errors(paddle, self.tree(some)).splitlines()

        found = errors(works)
        if found and (before := nvcc_errors(paddle, self.base)):
            self.progress(f"nvcc does not compile the base: {before.splitlines()[0]}")
            return {}
        named = {w: [one for one in found if one.startswith(_headers_of(w))] for w in works}
        blamed = named if any(named.values()) else culprits(works, found, errors)
        return {work: [f"nvcc: {one}" for one in blamed.get(work, ())] for work in works}

    def _concerned(self, works: Sequence[AnyWork]) -> dict[str, list[AnyWork]]:
        """The base's tests that use a repaired op or read a file that an API changes."""
        rewritten = {test.path for work in works if work.record for test in work.record.gtests}
        paths = [path for path in cpu_sources(self.base, TESTS, "cc_test") if path not in rewritten]
        repairs = [work for work in works if isinstance(work, Work) and work.before and paths]
        names = {work: self._uses.names_reaching(work.op) for work in repairs}
        apis = {w: set(w.record.changed) for w in works if isinstance(w, ApiWork) and w.record}
        found = {}
        for path in paths if repairs or apis else ():
            read = included(self.base, path)
            files = (file for file in read if file.startswith("test/"))
            calls = frozenset[str]().union(*(calls_in(self.base.text(file)) for file in files))
            used: list[AnyWork] = [work for work in repairs if names[work] & calls]
            if used := [*used, *(work for work in apis if apis[work].intersection(read))]:
                found[path] = used
        return found

    def _on_base(self, path: str) -> Outcomes:
        try:
            return outcomes(self._base_overlay, self.base, path)
        except WheelTooOld as error:  # Only this test may need what the wheel lacks.
            return Outcomes(build_error=str(error))

    def _regressions(self, path: str, before: Outcomes, some: Sequence[AnyWork]) -> list[str]:
        tree = self.tree(some)
        return outcomes(self._overlay(tree), tree, path).regressions(before)

    @cached_property
    def _uses(self) -> Uses:
        return Uses(self.base)

    @cached_property
    def _base_overlay(self) -> Framework:
        return self._overlay(self.base)

    def _overlay(self, tree: Tree) -> Framework:
        return self.workspace.overlaid(tree).inside_paddle()


def _headers_of(work: AnyWork) -> tuple[str, ...]:
    """Return the names of the headers that are its own."""
    return (f"{work.op.name}.h",) if isinstance(work, Work) else ()


def _needing(works: Sequence[AnyWork], failed: Iterable[AnyWork]) -> set[AnyWork]:
    """Those that need a failed one, directly or not. `works` have each after its needs."""
    lost, found = {work.subject for work in failed}, set()
    for work in works:
        if lost.intersection(work.needs):
            lost.add(work.subject)
            found.add(work)
    return found


def culprits(
    suspects: Sequence[AnyWork],
    faults: Iterable[object],
    faults_of: Callable[[Sequence[AnyWork]], Iterable[object]],
) -> Faults:
    """Halve the suspects until the faults are one op's own, or show only in several together."""
    texts = [str(fault) for fault in faults]
    if not texts:
        return {}
    found: Faults = {}
    middle = len(suspects) // 2
    for half in (suspects[:middle], suspects[middle:]) if middle else ():
        found |= culprits(half, faults_of(half), faults_of)
    return found or dict.fromkeys(suspects, texts)

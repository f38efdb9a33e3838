"""Trying the rules' candidates until the verifier accepts one."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from runners.compat.aten import Form, Op
from runners.compat.author.code import Code
from runners.compat.author.families import Family
from runners.compat.author.rules import functional_candidates, store_candidates
from runners.compat.cpp import Function
from runners.compat.toolchain import Framework
from runners.compat.verify.compare import Mismatch
from runners.compat.verify.driver import Driver, build_plugin
from runners.compat.verify.judge import failures
from runners.compat.verify.oracle import Trial
from templates import render

HEADERS = ("utils/op_adapters.h", "c10/util/string_view.h")


class NoCandidate(Exception):
    """Every candidate failed. The message is the smallest failing case of the closest one."""


@dataclass(frozen=True)
class Search:
    op: Op
    paddle: Framework
    """With an overlay that has the adapters."""
    trials: Sequence[Trial]

    def run(self, kernel: Function, family: Family) -> Code:
        functional = [overload.functional for overload in self.op.overloads]
        with self._batch(list(functional_candidates(self.op, kernel, family))) as batch:
            code = batch.first_accepted(functional)
        stores = [form for form in self.op.forms if form not in functional]
        if not stores:
            return code
        # libtorch's forms of one op differ in what they check, so each gets its own choice.
        with self._batch(list(store_candidates(self.op, code))) as batch:
            chosen = {form: batch.first_accepted([form]) for form in stores}
        bodies = {form: winner.bodies[form] for form, winner in chosen.items()}
        return replace(chosen[stores[0]], bodies={**code.bodies, **bodies})

    @contextmanager
    def _batch(self, candidates: list[Code]) -> Iterator["_Batch"]:
        """All candidates in one plugin, each in a namespace of its own."""
        spaces = {f"candidate_{index}": code for index, code in enumerate(candidates)}
        targets = [(name, form.function) for name, code in spaces.items() for form in code.bodies]
        source = render("compat/families/batch.j2", candidates=spaces)
        with tempfile.TemporaryDirectory() as folder:
            plugin = build_plugin(self.paddle, Path(folder), HEADERS, targets, source)
            with Driver(self.paddle, plugin, targets) as driver:
                yield _Batch(self, spaces, driver)


@dataclass(frozen=True)
class _Batch:
    search: Search
    candidates: dict[str, Code]
    driver: Driver

    def first_accepted(self, forms: Sequence[Form]) -> Code:
        functions = {entry: form.function for form in forms for entry in form.entries}
        trials = [trial for trial in self.search.trials if trial.case.entry in functions]

        def failing(name: str, among: Sequence[Trial]) -> Iterator[tuple[Trial, Mismatch]]:
            return failures(self.search.op, self.driver, among, lambda e: (name, functions[e]))

        # What refuted one candidate mostly refutes the next, so it is tried first.
        refuting: list[Trial] = []
        for name, code in self.candidates.items():
            failure = next(failing(name, refuting + trials), None)
            if failure is None:
                return code
            if failure[0] not in refuting:
                refuting.insert(0, failure[0])
        closest = min(self.candidates, key=lambda name: len(list(failing(name, refuting))))
        raise NoCandidate(str(next(failing(closest, trials + refuting))[1]))

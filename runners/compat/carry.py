"""One op's way from its name to a verdict and, if there is something to do, a change."""

import datetime
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from runners.compat.aten import Op
from runners.compat.author.code import Code
from runners.compat.author.families import family_of
from runners.compat.author.kernels import kernel_for
from runners.compat.author.search import NoCandidate, Search
from runners.compat.emit.change import Change, NameTaken, Trees
from runners.compat.emit.examples import examples
from runners.compat.emit.headers import with_op, with_support
from runners.compat.survey import survey
from runners.compat.toolchain import BuildError, Toolchain
from runners.compat.verify.seeded import beyond_reach
from runners.compat.verify.verifier import Verdict, Verifier, overlaid
from runners.machine import MachineError
from runners.protocol import CHECKS, CheckState, OpPaths, OpReport, Status
from runners.protocol.paths import TENSOR_BODY

ROUNDS = 3
"""How often a winner that fails the final judgement sends the search round again."""


def evidence(ran: dict[str, CheckState]) -> dict[str, CheckState]:
    return {check: ran.get(check, "not-run") for check in CHECKS}


class _Stop(Exception):
    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass
class Carrier:
    op: Op
    base: Trees
    toolchain: Toolchain
    date: datetime.date
    seed: int
    progress: Callable[[str], None]

    def __post_init__(self) -> None:
        self._verifier = Verifier(self.op, self.toolchain)
        self._before: Verdict | None = None
        self._latest: Verdict | None = None
        self._checks: dict[str, CheckState] = {}

    def run(self) -> tuple[OpReport, Change | None]:
        try:
            change = self._change()
        except _Stop as stop:
            return self._report(stop.status, reason=str(stop)), None
        except MachineError:
            raise
        except Exception as error:  # one op must not cost a long job all the others
            traceback.print_exc()
            return self._report("failed", reason=f"opferry itself failed on it: {error!r}"), None
        if change is None:
            return self._report("already-compatible"), None
        report = self._report(
            "verified",
            change="repair" if self._before else "add",
            author=change.code.author,
            adaptations=tuple(note.english for note in change.code.notes),
            document=change.record(),
        )
        return report, change

    def _change(self) -> Change | None:
        if reason := beyond_reach(self.op):
            raise _Stop("unsupported", reason)
        if survey(self.op, self.base.paddle).found:
            self._say("verifying what the compat layer has")
            self._before = self._latest = self._verifier.judge(self.base.paddle, self.seed)
            if self._before.accepted:
                return None
        code, verdict = self._author()
        self._say("writing and running the tests")
        with self._verifier.oracle.driver() as torch:
            calls = examples(self.op, torch)
        change = Change(
            self.op, code, calls, self._before, verdict, self.base, self.toolchain, self.date
        )
        try:
            for check, faults in change.checks():
                self._checks[check] = "failed" if faults else "passed"
                if faults:
                    raise _Stop("failed", "\n".join(faults))
        except NameTaken as error:
            raise _Stop("failed", str(error)) from error
        return change

    def _author(self) -> tuple[Code, Verdict]:
        op, tree, year = self.op, self.base.paddle, self.date.year
        kernel = kernel_for(op.name, self.toolchain.wheel_include)
        family = kernel and family_of(op, kernel)
        if not kernel or not family:
            lack = "no rule fits its schemas" if kernel else "Paddle has no kernel of its name"
            if not self._before:
                raise _Stop("unsupported", f"opferry cannot write it: {lack}.")
            reason = (f"It differs from libtorch, and opferry cannot repair it: {lack}.",)
            raise _Stop("failed", "\n".join(reason + self._before.findings))
        ours = (OpPaths(op.name).header, TENSOR_BODY)
        for path, function in survey(op, tree).found:
            if path not in ours and function.scope != "at::TensorBase":
                raise _Stop("failed", f"It is defined in {path}, which its job may not change.")

        self._say("asking libtorch")
        trials = list(self._verifier.oracle.trials)
        for _ in range(ROUNDS):
            self._say(f"searching the {family.name} rules")
            with overlaid(self.toolchain, with_support(tree, year)) as (paddle, _folder):
                try:
                    code = Search(op, paddle, trials).run(kernel, family)
                except (NoCandidate, BuildError) as error:
                    self._latest = None
                    self._checks["libtorch"] = "failed"
                    raise _Stop("failed", str(error)) from error
            self._say("judging the winner, on fresh seeds too")
            # A seed that judged earlier code has shaped the search since.
            self.seed += self._latest is not None and "fresh_seeds" in self._latest.evidence
            self._latest = self._verifier.judge(with_op(tree, op, code, year), self.seed)
            if self._latest.accepted:
                return code, self._latest
            if self._latest.faults:
                break
            trials += [trial for trial, _ in self._latest.failed]
        assert self._latest
        raise _Stop("failed", "\n".join(self._latest.findings))

    def _say(self, message: str) -> None:
        self.progress(f"{self.op.api}: {message}")

    def _report(self, status: Status, **details: Any) -> OpReport:
        ran = (self._latest.evidence if self._latest else {}) | self._checks
        return OpReport(
            name=self.op.api,
            status=status,
            evidence=evidence(ran),
            signatures=tuple(map(str, self.op.entries)),
            cases=self._latest.cases if self._latest else {},
            seed=self.seed if "fresh_seeds" in ran else None,
            before=self._before.findings if self._before else (),
            **details,
        )

"""Where one op stands in a job, and the report that follows from it."""

from dataclasses import dataclass, field, replace

from runners.aten.ops import Op
from runners.compat.apis.work import ApiWork
from runners.compat.author.code import Code
from runners.compat.author.proposals import Proposal
from runners.compat.emit.record import Record
from runners.compat.verify.trial import Trial
from runners.compat.verify.verifier import Verdict
from runners.protocol import CHECKS, AgentRecipe, CheckState, KernelFault, OpReport, Status, Timing
from runners.protocol.apis import ApiFacts

PARTIAL = (
    "It is random, so its dtype, shape, range, errors and distribution were judged, and not its "
    "values. It draws from Paddle's default generator, and throws when it is given another."
)
AMENDED = (
    "In the `amended` cases, libtorch's `out` form ignores the strides of `out` and contradicts "
    "its own function. This code writes the function's values."
)


def evidence(ran: dict[str, CheckState]) -> dict[str, CheckState]:
    return {check: ran.get(check, "not-run") for check in CHECKS}


@dataclass(eq=False)
class Work:
    op: Op
    seed: int
    proposal: Proposal | str
    """Or why no author has one."""
    before: Verdict | None = None
    """On what the compat layer had."""
    status: Status | None = None
    reason: str | None = None
    code: Code | None = None
    recipe: AgentRecipe | None = None
    refuting: tuple[Trial, ...] = ()
    """What earlier code failed, beyond the known cases."""
    searched: bool = False
    """This is true once the cache's winner is no longer wanted."""
    verdict: Verdict | None = None
    checks: dict[str, CheckState] = field(default_factory=dict)
    later: dict[str, CheckState] = field(default_factory=dict)
    """The checks on a GPU and at full depth."""
    earlier: tuple[str, ...] = ()
    existing_tests: tuple[str, ...] = ()
    """The base's tests that use it, and ran before and after."""
    changed_value: str | None = None
    timings: tuple[Timing, ...] = ()
    record: Record | None = None
    document: str | None = None

    @property
    def subject(self) -> Op:
        return self.op

    @property
    def needs(self) -> tuple[Op, ...]:
        writes = self.status != "already-compatible"
        return self.proposal.needs if writes and isinstance(self.proposal, Proposal) else ()

    @property
    def kept(self) -> frozenset[int]:
        """Return the places of the edge cases that work on the base."""
        return self.before.harm.working if self.before else frozenset()

    @property
    def lost(self) -> bool:
        return self.status in ("failed", "unsupported")

    def end(self, status: Status, reason: str | None = None) -> None:
        self.status, self.reason = status, reason
        if self.lost:
            self.code = self.record = self.document = None

    def reopen(self) -> None:
        """Forget every result that other code would change."""
        self.status = self.reason = self.verdict = self.record = self.document = None
        self.checks, self.later, self.existing_tests, self.changed_value = {}, {}, (), None

    def mark_built(self) -> None:
        """Note that it has passed at full depth."""
        assert self.record
        self.record = replace(self.record, built=True)
        self.document = self.record.document()

    def report(self, kernel_faults: tuple[KernelFault, ...]) -> OpReport:
        assert self.status
        untouched = self.before if not self.checks else None
        latest, code = self.verdict or untouched, self.code
        ran = (latest.evidence if latest else {}) | self.checks
        tried = self.proposal.candidates[0] if isinstance(self.proposal, Proposal) else None
        amended = [AMENDED] if latest and "amended" in latest.cases else []
        return OpReport(
            name=self.op.api,
            status=self.status,
            evidence=evidence(ran) | self.later,
            earlier=self.earlier,
            change=("repair" if self.before else "add") if code else None,
            author=tried.author if tried and self.status != "already-compatible" else None,
            recipe=self.recipe if code else None,
            adaptations=(*(note.english for note in code.notes), *amended) if code else (),
            signatures=tuple(map(str, self.op.entries)),
            cases=latest.cases if latest else {},
            rounding=latest.rounding if latest else {},
            edge_cases=latest.harm.cases if latest else {},
            seed=self.seed if "fresh_seeds" in ran else None,
            before=self.before.findings(self.op) if self.before else (),
            after=latest.replays if latest and code else (),
            changed_value=self.changed_value if code else None,
            kernel_faults=kernel_faults,
            timings=self.timings,
            needs=tuple(op.api for op in self.needs),
            reason=PARTIAL if self.status == "partial" else self.reason,
            document=self.document,
        )


Subject = Op | ApiFacts
"""This is what a job can be asked for."""
AnyWork = Work | ApiWork

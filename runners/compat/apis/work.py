"""Where an API that is not an op stands in a job, and the report that follows from it."""

from dataclasses import dataclass, field, replace

from runners.aten.ops import Op
from runners.compat.apis.definition import Api
from runners.compat.apis.record import ApiRecord
from runners.compat.apis.verdict import MOST_FINDINGS, Verdict
from runners.protocol import AgentRecipe, CheckState, OpReport, Status
from runners.protocol.apis import ApiFacts
from runners.protocol.models import API_CHECKS


@dataclass(eq=False)
class ApiWork:
    subject: ApiFacts
    api: Api | None
    """It is `None` while nobody has written it."""
    before: Verdict | None = None
    status: Status | None = None
    reason: str | None = None
    recipe: AgentRecipe | None = None
    only_additions: bool = False
    """This is true if what the base has of it is right, and stays as it is."""
    verdict: Verdict | None = None
    checks: dict[str, CheckState] = field(default_factory=dict)
    later: dict[str, CheckState] = field(default_factory=dict)
    earlier: tuple[str, ...] = ()
    existing_tests: tuple[str, ...] = ()
    record: ApiRecord | None = None
    document: str | None = None

    @property
    def code(self) -> Api | None:
        """This is what the job writes for it."""
        return None if self.lost or self.status == "already-compatible" else self.api

    @property
    def needs(self) -> tuple[Op | ApiFacts, ...]:
        writes = self.api and self.status != "already-compatible"
        return (*self.api.needed_ops, *self.api.needed_apis) if self.api and writes else ()

    @property
    def lost(self) -> bool:
        return self.status in ("failed", "unsupported")

    def end(self, status: Status, reason: str | None = None) -> None:
        self.status, self.reason = status, reason
        if self.lost:
            self.record = self.document = None

    def reopen(self) -> None:
        """Forget every result that other code would change."""
        self.status = self.reason = self.verdict = self.record = self.document = None
        self.checks, self.later, self.existing_tests = {}, {}, ()

    def mark_built(self) -> None:
        """Note that it has passed at full depth."""
        assert self.record
        self.record = replace(self.record, built=True)
        self.document = self.record.document()

    def report(self) -> OpReport:
        assert self.status
        compatible, code = self.status == "already-compatible", self.code
        ran = {"libtorch": "passed"} if compatible else self.checks
        latest = self.before if compatible else self.verdict
        wrong = self.before.wrong if self.before and code else []
        author = self.recipe.author if self.recipe else "recipe"
        return OpReport(
            name=self.subject.name,
            kind="api",
            status=self.status,
            evidence={check: ran.get(check, "not-run") for check in API_CHECKS} | self.later,
            earlier=self.earlier,
            change=("repair" if self.record and self.record.repair else "add") if code else None,
            author=author if self.api and not compatible else None,
            recipe=self.recipe if code else None,
            summary=self.api.facts.summary if self.api else None,
            adaptations=tuple(each.en for each in code.facts.differences) if code else (),
            signatures=self.subject.names,
            cases=latest.cases if latest else {},
            before=self.before.findings() if self.before and not compatible else (),
            changed_value=next((str(each) for each in wrong if each.other_tensor), None),
            needs=tuple(need.api for need in self.needs),
            reason=self.reason,
            document=self.document,
        )


def reason_for(faults: list[str]) -> str:
    more = len(faults) - MOST_FINDINGS
    return "\n".join((*faults[:MOST_FINDINGS], *[f"and {more} more"] * (more > 0)))

"""What a log alone says of why its job failed."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from pydantic import BaseModel

from bot.triage.rules import Retries, Role, Verdict
from bot.triage.scan import Hit, Scanner

NEAR_LINES = 80
"""Trouble further than this from a step's failure was survived, and is not its cause."""
MOST_EVIDENCE = 5
NO_CAUSE = "no-cause"
_KEPT = 200


class Reading(BaseModel):
    verdict: Verdict
    kind: str
    evidence: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    """Where each piece of evidence is, counted from 1."""
    causes: tuple[str, ...] = ()
    """Every line of which the evidence is the first few."""
    retries: Retries | None = None
    """Whether the job's own retry of its tests failed, or was skipped as too many had."""


@dataclass
class _Step:
    """A part of a job. It keeps the latest hits of each role, so that none crowds out another."""

    hits: dict[Role, deque[Hit]] = field(default_factory=dict)
    end: int = 0

    def of(self, role: Role) -> list[Hit]:
        return list(self.hits.get(role, ()))

    def add(self, hit: Hit) -> None:
        if hit.rule.role == "recovered":
            # The job's own retry mended the tests so far, and nothing else.
            for role in ("real", "symptom"):
                left = (old for old in self.of(role) if old.rule.kind != hit.rule.kind)
                self.hits[role] = deque(left, _KEPT)
        else:
            self.hits.setdefault(hit.rule.role, deque(maxlen=_KEPT)).append(hit)

    @property
    def failed(self) -> bool:
        return "failed" in self.hits


def read_log(log: BinaryIO, scanner: Scanner) -> Reading:
    """The first failed step that shows a cause decides; what follows it is mostly its wake."""
    cause = _reading("unknown", [])
    for step in _suspects(scanner.hits(log), scanner):
        reading = _explain(step)
        says_more = cause.kind == NO_CAUSE and (reading.kind != NO_CAUSE or not cause.evidence)
        # A re-run cannot mend a fault, whatever failed before it.
        if says_more or (step.of("real") and cause.verdict in ("flaky", "unknown")):
            cause = reading
    return cause if scanner.lines else Reading(verdict="unknown", kind="no-log")


def _suspects(hits: Iterable[Hit], scanner: Scanner) -> Iterator[_Step]:
    """The steps that failed; or, where a log marks none, all of it as one."""
    step, whole, marked, in_script = _Step(), _Step(), False, False
    for hit in hits:
        role = hit.rule.role
        if role == "step" or (role == "output" and in_script):
            if step.failed:
                marked = True
                yield step
            # A step starts by showing its script, which has every message that it could print.
            step, in_script = _Step(), role == "step"
        elif role != "output":
            step.add(hit)
            whole.add(hit)
            step.end = hit.line if role == "failed" else step.end
    if step.failed:
        yield step
    elif not marked:
        whole.end = scanner.lines
        yield whole


def _explain(step: _Step) -> Reading:
    def near(role: Role) -> list[Hit]:
        return [hit for hit in step.of(role) if abs(step.end - hit.line) <= NEAR_LINES]

    gates = near("process")
    if gates:
        return _reading("process", gates)
    if faults := step.of("real"):
        return _reading("real", faults)
    trouble, doubts = near("flaky"), near("unknown")
    if trouble:
        return _reading("flaky", trouble)
    if doubts:
        return _reading("unknown", doubts)
    if symptoms := step.of("symptom"):
        return _reading("real", symptoms[-MOST_EVIDENCE:])
    return _reading("unknown", step.of("failed")[:1]).model_copy(update={"kind": NO_CAUSE})


def _reading(verdict: Verdict, hits: Sequence[Hit]) -> Reading:
    first: dict[str, Hit] = {}
    for hit in hits:
        first.setdefault(hit.text, hit)
    shown = list(first.values())[:MOST_EVIDENCE]
    return Reading(
        verdict=verdict,
        kind=shown[0].rule.kind if shown else NO_CAUSE,
        evidence=tuple(hit.text for hit in shown),
        lines=tuple(hit.line for hit in shown),
        causes=tuple(first),
        retries=max((hit.rule.retries for hit in hits if hit.rule.retries), default=None),
    )

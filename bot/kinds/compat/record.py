"""This is what is recorded of a compat job. It is stored as JSON, so new fields need defaults."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal, Self

from bot.model.job import Change, Job, LeftOut, State
from bot.model.records import Pull, Record, canonical, stored_as
from bot.model.watch import Watch
from handlers.intents import Issue
from runners.protocol import (
    CHECKS,
    AgentRecipe,
    Environment,
    OpReport,
    Review,
    api_name,
    key_of,
    op_of,
    other_api,
)

Project = Literal["paddle", "pcat"]


PROJECTS: tuple[Project, ...] = ("paddle", "pcat")


MOST_REWRITES = 3
"""After this many rewrites, a job publishes on the commit that it verified."""


OVERTAKEN = "One of its pull requests was merged or closed while it worked."


Purpose = Literal["fix", "style", "conflict", "verify", "full"]


class FollowUp(Record):
    """This says what a job is to do for pull requests that an earlier one opened."""

    purpose: Purpose
    project: Project
    heads: dict[Project, str]
    """These are the heads of the open pull requests. The job pushes onto no other commit."""
    date: datetime.date
    seed: int | None
    """The date and the seed are the earlier job's, so that the same code gives the same patch."""
    recipe: AgentRecipe | None = None
    origin: str | None = None
    """This is the job that opened the pull requests."""
    evidence: tuple[str, ...] = ()
    restyles: dict[str, tuple[str, ...]] = {}
    """These are the formatter's diffs for each file. Later jobs keep them, and undo none."""
    reply_to: Issue | None = None
    held: tuple[str, ...] = ()
    """The pull requests already have these ops, so no other job can take them."""
    was_full: bool = False
    """This says whether the code that it replaces had passed at full depth."""


class Base(Record):
    """These are the upstream's files that a runner was sent."""

    commit: str
    digest: str
    """The digest covers only those files, so it stays the same while others change."""


class PartSummary(Record):
    """This is one part of work that is too large for one pull request."""

    ops: tuple[str, ...]
    """These are the ops that the part changes. A part with only shared helpers has none."""
    added_lines: int | None = None
    pulls: dict[Project, Pull] = {}


class CompatRecord(Job):
    checks: ClassVar[Mapping[str, str]] = CHECKS
    unshown: ClassVar[Any] = {
        "report": {"document"},
        "companion_reports": {"__all__": {"document"}},
    }

    kind: Literal["compat"] = "compat"
    competing_pull: Annotated[Pull | None, stored_as("rival")] = None
    """This is the pull request that already has the op, or one that it needs."""
    report: OpReport | None = None
    companion_reports: tuple[OpReport, ...] = ()
    needed: tuple[OpReport, ...] = ()
    """These are the ops that its code calls, each after those that it needs."""
    waits_for: tuple[str, ...] = ()
    """A blocked job needs these ops to be merged first, in this order."""
    queued_needs: dict[str, tuple[str, ...]] = {}
    """These needed ops get jobs of their own. Each has the needed ops that must merge before it."""
    swept_with: str | None = None
    """If the sweep started the job, these are the versions that it had found."""
    library: str | None = None
    """If an extension job started the job, this is the repository that needs the op."""
    follow_up: Annotated[FollowUp | None, stored_as("errand")] = None
    environment: Environment | None = None
    base_commits: dict[Project, str | None] = {}
    """The runner made each patch on this commit. It is `None` where the runner had no checkout."""
    code: dict[Project, str] = {}
    """This is a digest of the lines that each patch changes."""
    review: Review | None = None
    recipes: dict[str, AgentRecipe] = {}
    """A coding agent's code for each op is kept, so that a later run judges the same code."""
    sources: dict[Project, Base] = {}
    """The latest run was sent these files. There are none if the runner used its own checkouts."""
    rewrites: int = 0
    """This says how often it has started again because the base moved."""
    unfit_wheels: tuple[str, ...] = ()
    """These are the Paddle wheels that were too old for its base."""
    wheel_error: str | None = None
    """While the job waits for another wheel, this is what the runner said of the last one."""
    earlier_parts: tuple[PartSummary, ...] = ()
    part: PartSummary | None = None
    """This is what its pull requests hold, where that is not all that was verified."""
    later_parts: tuple[PartSummary, ...] = ()
    pulls: dict[Project, Pull] = {}
    pcat_failure: str | None = None
    """This says why PCAT's pull request is not open yet, although Paddle's is."""

    @property
    def op(self) -> str:
        return key_of(self.apis[0])

    @property
    def holdup(self) -> str | None:
        lone = self.pcat_failure and f"PCAT's half is not open yet: {self.pcat_failure}"
        return self.reason or lone or self.wheel_error

    @property
    def all_pulls(self) -> list[Pull]:
        return list(self.pulls.values())

    @property
    def is_follow_up(self) -> bool:
        return self.follow_up is not None

    @property
    def leaves_checks_alone(self) -> bool:
        if self.follow_up:
            return self.follow_up.purpose in ("full", "verify")
        return self.pcat_failure is not None

    @property
    def overtaken(self) -> bool:
        return self.reason == OVERTAKEN

    @property
    def scheduled(self) -> bool:
        return bool(self.swept_with)

    @property
    def unknown_op(self) -> bool:
        return self.report is not None and self.report.suggestions is not None

    @property
    def digests(self) -> dict[str, str]:
        return {str(project): digest for project, digest in self.code.items()}

    @property
    def reports(self) -> tuple[OpReport, ...]:
        """Return the reports on the ops that were asked for."""
        return (self.report, *self.companion_reports) if self.report else ()

    @property
    def names(self) -> tuple[str, ...]:
        """Return `apis` in libtorch's own letter case, once the runner has told it."""
        told = {canonical(report.name): report.name for report in self.reports}
        return tuple(told.get(api, api) for api in self.apis)

    @property
    def changed_ops(self) -> tuple[str, ...]:
        """Return the ops of its pull requests, those that were asked for last."""
        needed = (api_name(report.name) for report in self.needed if report.change)
        held = {api_name(op) for op in self.part.ops} if self.part else None
        return tuple(api for api in (*needed, *self.apis) if held is None or api in held)

    @property
    def brought(self) -> tuple[str, ...]:
        """Return the ops of its pull requests that nobody asked for."""
        return tuple(api for api in self.changed_ops if api not in self.apis)

    @property
    def subjects(self) -> tuple[str, ...]:
        """Return the ops that the pull requests are named for, preferring those asked for."""
        return tuple(api for api in self.apis if api in self.changed_ops) or self.brought

    @property
    def unfinished(self) -> tuple[str, ...]:
        """Return the ops that were asked for, and that a later part changes."""
        later = {api_name(op) for part in self.later_parts for op in part.ops}
        return tuple(api for api in self.apis if api not in self.changed_ops or api in later)

    @property
    def blocked(self) -> list[LeftOut]:
        """Return the ops that were asked for, and must wait for others."""
        pull, needs = self.competing_pull, self.waits_for
        own = (
            LeftOut(api=api, state=self.state, competing_pull=pull, waits_for=needs)
            for api in self.apis
        )
        return [op for op in (*own, *self.left_out) if op.state == "blocked"]

    @property
    def part_number(self) -> int:
        return len(self.earlier_parts) + 1

    @property
    def ops(self) -> tuple[str, ...]:
        """Return every op or other API whose files its patches may change."""
        return tuple(api if other_api(api) else op_of(api) for api in self.changed_ops)

    @property
    def follows_base(self) -> bool:
        """Say whether a change to the files that it started from makes it write again."""
        return self.rewrites < MOST_REWRITES

    def without(self, left: Sequence[LeftOut]) -> Self:
        job = super().without(left)
        if job is self:
            return self
        reports = tuple(report for report in self.reports if api_name(report.name) in job.apis)
        return job.changed(Judged(next(iter(reports), None), reports[1:], self.environment))

    def without_evidence(self) -> Self:
        return self.model_copy(
            update={"report": None, "companion_reports": (), "needed": (), "recipes": {}}
        )


def project_of(watch: Watch) -> Project:
    """Return the side of a pair that one of our compat pull requests is."""
    return next(project for project in PROJECTS if project == watch.project)


@dataclass(frozen=True)
class Judged(Change):
    """A runner has given its verdicts on the ops that were asked for."""

    report: OpReport | None
    companion_reports: Sequence[OpReport]
    environment: Environment | None


@dataclass(frozen=True)
class Evidence(Judged):
    """A runner has written the ops, together with those that they need."""

    needed: Sequence[OpReport]
    recipes: Mapping[str, AgentRecipe]


@dataclass(frozen=True)
class Patched(Change):
    """The patches to publish have been chosen."""

    review: Review | None
    code: Mapping[Project, str]
    base_commits: Mapping[Project, str | None]
    part: PartSummary | None
    later_parts: Sequence[PartSummary]


@dataclass(frozen=True)
class Obstacle(Change):
    """Another pull request or another op stands in the job's way."""

    competing_pull: Pull | None
    waits_for: Sequence[str]


@dataclass(frozen=True)
class NeedsQueued(Change):
    queued_needs: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Waited(Change):
    """The base moves while a job waits for its turn, so earlier moves no longer count."""

    rewrites: int = 0


@dataclass(frozen=True)
class HalfOpen(Change):
    pcat_failure: str


@dataclass(frozen=True)
class NextPart(Change):
    """The job turns to the next part of a series, which has no pull requests yet."""

    earlier_parts: Sequence[PartSummary]
    pulls: Mapping[Project, Pull] = field(default_factory=dict)


@dataclass(frozen=True)
class SideOpened(Change):
    """One pull request of the pair is open."""

    applies_after_end = True
    pulls: Mapping[Project, Pull]
    pcat_failure: None = None


@dataclass(frozen=True)
class SourcesSent(Change):
    """The upstreams' files have been read for a runner."""

    sources: Mapping[Project, Base]


@dataclass(frozen=True)
class WheelRejected(Change):
    """A runner's Paddle wheel was too old, so the job waits for another."""

    runs: int
    unfit_wheels: Sequence[str]
    wheel_error: str
    awaits: Sequence[str]
    state: State = "queued"
    runner: None = None


@dataclass(frozen=True)
class WheelFound(Change):
    """A runner with another Paddle wheel is online."""

    awaits: tuple[()] = ()
    wheel_error: None = None


@dataclass(frozen=True)
class Restarted(Change):
    """The job writes its code again, and loses its approval and its claims."""

    runs: int
    rewrites: int
    part: PartSummary | None
    later_parts: Sequence[PartSummary]
    state: State = "queued"
    approved_by: None = None
    claimed: tuple[()] = ()

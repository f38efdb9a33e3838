"""A job as the bot records it. Jobs are stored as JSON, so a new field needs a default."""

import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from handlers.intents import Issue, Kind
from runners.protocol import AgentRecipe, Environment, OpReport, api_name, op_of
from runners.protocol.docs import Page
from runners.protocol.port import PortReport

Project = Literal["paddle", "pcat"]
PROJECTS: tuple[Project, ...] = ("paddle", "pcat")

State = Literal[
    "queued",
    "running",
    "awaiting-approval",
    "publishing",
    "published",
    "already-compatible",
    "up-to-date",
    "duplicate",
    "blocked",
    "failed",
    "cancelled",
    "refused",
]
ACTIVE: frozenset[State] = frozenset({"queued", "running", "awaiting-approval", "publishing"})


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Pull(Record):
    repository: str
    number: int
    url: str
    branch: str | None = None

    @property
    def thread(self) -> Issue:
        return Issue(repository=self.repository, number=self.number)

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


Purpose = Literal["fix", "conflict", "verify", "full"]


class Errand(Record):
    """What a job is to do for pull requests that an earlier one opened."""

    purpose: Purpose
    project: Project
    heads: dict[Project, str]
    """Of those that are open. It pushes onto no other commit."""
    date: datetime.date
    seed: int | None
    """Those of the code that is there, so that the same code gives the same patch."""
    recipe: AgentRecipe | None = None
    evidence: tuple[str, ...] = ()
    reply_to: Issue | None = None
    was_full: bool = False
    """Whether the code that it replaces had passed at full depth."""


class Job(Record):
    id: str
    kind: Kind = "compat"
    issue: Issue
    label: str
    api: str | None
    """Such as `at::abs`, `port:cat` or `docs:acosh`; `None` when the label names no op."""
    requested_by: str
    created_at: datetime.datetime
    """In the bot's time zone. Branch names and commits take their date from it, never the clock."""
    state: State = "queued"
    since: datetime.datetime
    """When the job entered its state."""
    progress: str | None = None
    runner: str | None = None
    awaits: tuple[str, ...] = ()
    """While it is queued and no runner that is online fits: what it needs of one."""
    reason: str | None = None
    """Why it ended without pull requests."""
    rival: Pull | None = None
    """The pull request that already has the op, or one that it needs."""
    report: OpReport | None = None
    needed: tuple[OpReport, ...] = ()
    """The ops that its code calls, each after those that it needs."""
    claimed: tuple[str, ...] = ()
    """The needed ops that no other job may publish while this one is active."""
    waits_for: tuple[str, ...] = ()
    """For `blocked`: the ops to get merged first, in order."""
    swept_with: str | None = None
    """For a job that the sweep started: the versions that it had found."""
    by_command: bool = False
    errand: Errand | None = None
    environment: Environment | None = None
    base_commits: dict[Project, str | None] = {}
    """The commit that the runner made each patch on; `None` where it had no checkout."""
    code: dict[Project, str] = {}
    """A digest of the lines that each patch changes."""
    approved_by: str | None = None
    pulls: dict[Project, Pull] = {}
    pull: Pull | None = None
    """That of a port or of a page."""
    source: str | None = None
    """For a port: the file that its sender named."""
    port: PortReport | None = None
    versions: dict[str, str] = {}
    """What a port's evidence holds for."""
    pages: tuple[Page, ...] = ()
    """Without their text."""

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def op(self) -> str:
        assert self.api, "a job without an op ends before it starts"
        return op_of(self.api) if self.kind == "compat" else self.api.partition(":")[2]

    @property
    def claim(self) -> str | None:
        """What no other job may work on meanwhile. Two repositories may each have an `acosh`."""
        ours = self.kind == "docs" and self.api
        return f"{self.api} {self.issue.repository.lower()}" if ours else self.api

    @property
    def all_pulls(self) -> list[Pull]:
        return [*self.pulls.values(), *filter(None, [self.pull])]

    @property
    def name(self) -> str | None:
        """`api` in libtorch's own letter case, once the runner has told it."""
        return (
            self.report.name if self.report and self.report.name.lower() == self.api else self.api
        )

    @property
    def brought(self) -> tuple[str, ...]:
        """The needed ops that its patches change."""
        return tuple(api_name(report.name) for report in self.needed if report.change)

    @property
    def ops(self) -> tuple[str, ...]:
        """Every op whose files its patches may change."""
        return (*map(op_of, self.brought), self.op)

    def changed(self, **changes: object) -> "Job":
        """A finished job keeps its ending, but a pull request opened as it ended is still noted."""
        if not self.active:
            changes = {key: value for key, value in changes.items() if key in ("pulls", "pull")}
        elif changes.get("state", self.state) != self.state:
            changes = {"since": now(), "progress": None} | changes
        return Job.model_validate(dict(self) | changes)

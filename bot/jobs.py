"""A job as the bot records it. Jobs are stored as JSON, so a new field needs a default."""

import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from handlers.intents import Issue
from runners.protocol import Environment, OpReport, op_of

Project = Literal["paddle", "pcat"]
PROJECTS: tuple[Project, ...] = ("paddle", "pcat")

State = Literal[
    "queued",
    "running",
    "awaiting-approval",
    "publishing",
    "published",
    "already-compatible",
    "duplicate",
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

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


class Job(Record):
    id: str
    kind: Literal["compat"] = "compat"
    issue: Issue
    label: str
    api: str | None
    """Such as `at::abs`; `None` when the label names no op."""
    requested_by: str
    created_at: datetime.datetime
    """In the bot's time zone. Branch names and commits take their date from it, never the clock."""
    state: State = "queued"
    since: datetime.datetime
    """When the job entered its state."""
    progress: str | None = None
    reason: str | None = None
    """Why it ended without pull requests."""
    rival: Pull | None = None
    """Someone's open pull request for the same op."""
    report: OpReport | None = None
    environment: Environment | None = None
    base_commits: dict[Project, str | None] = {}
    """The commit that the runner made each patch on; `None` where it had no checkout."""
    approved_by: str | None = None
    pulls: dict[Project, Pull] = {}

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def op(self) -> str:
        assert self.api, "a job without an op ends before it starts"
        return op_of(self.api)

    def changed(self, **changes: object) -> "Job":
        """A finished job keeps its ending, but a pull request opened as it ended is still noted."""
        if not self.active:
            changes = {key: value for key, value in changes.items() if key == "pulls"}
        elif changes.get("state", self.state) != self.state:
            changes = {"since": now(), "progress": None} | changes
        return Job.model_validate(dict(self) | changes)

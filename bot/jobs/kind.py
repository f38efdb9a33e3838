"""This is all that the core knows about a kind of work. `bot.kinds.registry` lists the kinds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any, ClassVar, Generic

from bot.fleet.work import Work, Works
from bot.forge.protocols import Role
from bot.model.job import J, Job
from bot.model.settings import Settings
from bot.model.watch import Remedy, Watch
from bot.triage.findings import Finding
from handlers.intents import Issue
from handlers.labels import request_in
from runners.protocol import BadName

Workflow = Callable[[str], Coroutine[Any, Any, None]]
"""A job's workflow takes the id of the job."""


class Kind:
    """A kind gives work to runners. One that labels can start is a `JobKind`."""

    name: str
    """This is also the `kind` of its requests, and the name of its folders of templates."""
    work: Work[Any, Any]

    def check(self, settings: Settings) -> None:
        """Raise `BadInput` if a server cannot start with these settings."""

    async def start(self) -> None:
        """Register the kind's queues and schedules, as a server starts."""

    def overview(self) -> Mapping[str, object]:
        """Return the facts for the kind's section of the status page, if it has one."""
        return {}

    def follows_pushes(self, settings: Settings, pull: Issue) -> bool:
        """Say whether `on_push` is to be called for this pull request."""
        return False

    async def on_poll(self) -> None:
        """Go on with work that waits for something on GitHub. This runs in a workflow."""

    async def on_push(self, key: str, pull: Issue) -> None:
        """Act on new code in anyone's pull request. This runs in a workflow."""


class OpTaken(Exception):
    """An auto-fix cannot start, because another job has just taken the op."""


class JobKind(Kind, ABC, Generic[J]):
    """The label `NAME:OP` starts a job of this kind, which ends in pull requests."""

    record: type[J]
    example: str
    """This is a label that messages give as an example."""
    role = Role.TRIAGE
    """Starting a job takes these rights."""
    running_text = "A runner is at work."
    """The status comment says this while a runner has the job, unless a template replaces it."""
    step_names: ClassVar[Mapping[str, str | None]] = {}
    """The job's page shows these steps under other names, or not at all if that is `None`."""
    remedies: frozenset[Remedy] = frozenset()
    """`auto_fix` can apply these. For any other failure of a pull request, a person is asked."""

    @abstractmethod
    def subject(self, name: str) -> str:
        """Return the one spelling of what a job is for, such as `port:cat`, or raise `BadName`."""

    @abstractmethod
    def workflow(self, job: J) -> Workflow:
        """Return the DBOS workflow that takes this job to its end."""

    def label(self, subject: str) -> str:
        return subject

    async def related_files(self, job: J, watch: Watch) -> Sequence[str]:
        """Return files that count as changed by a pull request, although another changes them."""
        return ()

    async def review(self, watch: Watch, findings: Sequence[Finding]) -> Sequence[Finding]:
        """Correct the verdicts on failed checks with what only this kind knows."""
        return findings

    async def auto_fix(
        self, key: str, watch: Watch, head: str, remedy: Remedy, findings: Sequence[Finding]
    ) -> J | None:
        """Apply one of `remedies`, or admit the follow-up job that will. This runs in a workflow.

        It raises `Problem` if the remedy fails, and `OpTaken` if it must wait.
        """
        raise NotImplementedError

    async def after_pull(self, watch: Watch, *, merged: bool) -> None:
        """Act once one of the kind's pull requests is merged or closed. This runs in a workflow."""


KINDS: dict[str, Kind] = {}
"""`bot.kinds.registry.load_kinds` fills this."""


def works() -> Works:
    return {name: kind.work for name, kind in KINDS.items()}


def job_kinds() -> dict[str, JobKind[Any]]:
    return {name: kind for name, kind in KINDS.items() if isinstance(kind, JobKind)}


def kind_of(job: Job) -> JobKind[Any]:
    return job_kinds()[job.kind]


def requested(label: str) -> tuple[JobKind[Any], str] | None:
    """Return the kind of job and what follows its colon, or `None` if the label is not ours."""
    word, name = request_in(label) or ("", "")
    return (kind, name) if (kind := job_kinds().get(word)) else None


def subject_of(label: str) -> str | None:
    """Return what a label asks for, such as `at::abs`, or `None` if it names no op."""
    try:
        return request[0].subject(request[1]) if (request := requested(label)) else None
    except BadName:
        return None

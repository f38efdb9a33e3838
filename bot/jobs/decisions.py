"""These pure functions decide whether a job starts, stops or publishes."""

import datetime
import hashlib
from collections.abc import Collection, Iterable, Sequence

from bot.forge.protocols import IssueState, Role
from bot.jobs.kind import requested, subject_of
from bot.model.errors import Problem
from bot.model.job import ACTIVE, SUCCEEDED, Ending, Job, State
from handlers.intents import Start

CLOCK_SKEW = datetime.timedelta(seconds=60)


def new_job(
    delivery: str,
    start: Start,
    role: Role,
    now: datetime.datetime,
    *,
    by_command: bool = False,
    companions: Sequence[str] = (),
) -> Job:
    """The same delivery always gives the same id, so that handling it twice makes one job."""
    if not (request := requested(start.label)):
        raise Problem(f"No kind of job has the label {start.label!r}.")
    kind = request[0]
    job: Job = kind.record(
        id=job_id(delivery),
        issue=start.issue,
        label=start.label,
        api=subject_of(start.label),
        companions=companions,
        source=start.source,
        requested_by=start.sender,
        by_command=by_command,
        created_at=now,
        since=now,
    )
    if role < kind.role:
        return job.changed(Ending("refused"))
    if job.api is None:
        return job.changed(
            Ending("failed", f"The label names no op. Write it like {kind.example}.")
        )
    return job


def job_id(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def unwanted(label: str, issue: IssueState) -> str | None:
    """Say why the issue no longer asks for what this label does. Any spelling of the op counts."""
    if not issue.open:
        return "The issue was closed."
    if (subject_of(label) or label) not in {subject_of(other) or other for other in issue.labels}:
        return "The label was removed."
    return None


def abandoned(job: Job, issue: IssueState) -> str | None:
    """Say why a job under way is no longer wanted. A follow-up job does not depend on its issue."""
    unlabelled = job.scheduled or job.by_command
    return None if job.is_follow_up or (unlabelled and issue.open) else unwanted(job.label, issue)


def approves(at: datetime.datetime | None, role: Role, job: Job) -> bool:
    """An approval covers only evidence that was there to read when it was given."""
    # After a rewrite, what was said a moment earlier may have been about other code.
    since = job.since.replace(microsecond=0) if job.runs > 1 else job.since - CLOCK_SKEW
    in_time = at is None or at >= since
    return role >= Role.WRITE and job.state == "awaiting-approval" and in_time


def ended_badly(
    newest_first: Iterable[Job], closed: Collection[str] = ()
) -> list[tuple[Job, tuple[str, ...]]]:
    """Return each job that is the last word on some ops and left them without a pull request.

    `closed` has the keys of the pull requests that were closed without a merge.
    """
    seen: set[str] = set()
    found = []
    for job in newest_first:
        if job.is_follow_up or job.state == "refused":
            continue
        declined = not job.active and any(pull.thread.key in closed for pull in job.all_pulls)
        states: dict[str, State] = dict.fromkeys(job.apis, "cancelled" if declined else job.state)
        states |= {op.api: op.state for op in job.left_out}
        bad = (api for api, state in states.items() if state not in (*ACTIVE, *SUCCEEDED))
        if apis := tuple(api for api in bad if api not in seen):
            found.append((job, apis))
        seen |= set(states)
    return found[::-1]

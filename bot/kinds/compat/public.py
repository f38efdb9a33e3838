"""Another kind that builds on compat jobs imports this module, and no other of this package."""

from bot.forge.protocols import Role
from bot.jobs import decisions
from bot.kinds.compat.competing import find_competing_pull
from bot.kinds.compat.holds import Hold, own_pull_holds
from bot.kinds.compat.record import PROJECTS, CompatRecord
from bot.kinds.compat.text import marks_of
from bot.kinds.compat.upstreams import present_files, upstream_of
from bot.model.job import Job
from bot.model.records import now
from handlers.intents import Issue, Start

__all__ = [
    "PROJECTS",
    "CompatRecord",
    "Hold",
    "find_competing_pull",
    "job_for_library",
    "marks_of",
    "own_pull_holds",
    "present_files",
    "swept_job",
    "upstream_of",
]


def swept_job(key: str, issue: Issue, api: str, versions: str) -> CompatRecord:
    """Make the job that the sweep starts for an op."""
    start = Start(issue=issue, sender="the sweep", label=f"compat:{api}")
    job = decisions.new_job(key, start, Role.ADMIN, now().astimezone()).as_a(CompatRecord)
    return job.model_copy(update={"swept_with": versions})


def job_for_library(asking: Job, api: str, library: str) -> CompatRecord:
    """Make the job for an op that a library needs, once the job that found this is approved."""
    sender = asking.approved_by or asking.requested_by
    start = Start(issue=asking.issue, sender=sender, label=f"compat:{api}")
    key, at = f"{asking.id}-{api}", now().astimezone()
    job = decisions.new_job(key, start, Role.WRITE, at, by_command=True).as_a(CompatRecord)
    return job.model_copy(update={"library": library})

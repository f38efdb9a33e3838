"""These pure functions decide which ops the sweep leaves alone, and how many it may start."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from bot.forge.protocols import PullDetails
from bot.kinds.compat.public import CompatRecord, Hold, marks_of
from bot.kinds.sweep.ranking import ApiRow, PaddleRow

MAX_ATTEMPTS = 3
"""An op gets this many attempts if its jobs end with no verdict, as after a crash or an outage."""


def job_holds(
    newest_first: Sequence[CompatRecord], versions: str, lacking: Collection[str]
) -> dict[str, Hold]:
    """Attempts count only with the present versions, so a new torch or Paddle earns another."""
    attempts: dict[str, list[CompatRecord]] = defaultdict(list)
    for job in newest_first:
        if job.api and job.swept_with == versions and not (job.active or _between_parts(job)):
            attempts[job.api].append(job)
    holds = {api: hold for api, jobs in attempts.items() if (hold := _after(jobs, lacking))}
    active = (api for job in newest_first if job.active for api in (*job.apis, *job.claimed))
    latest = {api: job for job in reversed(newest_first) if not job.follow_up for api in job.apis}
    coming = (api for api, job in latest.items() if _between_parts(job) and api in job.unfinished)
    return holds | dict.fromkeys((*active, *coming), Hold(why="in flight"))


def _between_parts(job: CompatRecord) -> bool:
    return job.state == "published" and bool(job.later_parts)


def _after(attempts: Sequence[CompatRecord], lacking: Collection[str]) -> Hold | None:
    latest = attempts[0]
    if waits_for := tuple(api for api in latest.waits_for if api in lacking):
        return Hold(why="waits", waits_for=waits_for)
    judged = latest.report is not None and not (latest.report.succeeded and latest.report.change)
    if judged or len(attempts) >= MAX_ATTEMPTS:
        return Hold(why="gave up")
    return None


def needs_first(
    lacking: Sequence[PaddleRow | ApiRow], holds: Mapping[str, Hold]
) -> list[PaddleRow | ApiRow]:
    """Give the ops that a blocked op waits for its place in the order."""
    rows = {row.api: row for row in lacking}
    order = (
        need for api in rows for need in (*(holds[api].waits_for if api in holds else ()), api)
    )
    return [rows[api] for api in dict.fromkeys(order) if api in rows]


def open_or_coming(jobs: Iterable[CompatRecord], pulls: Iterable[PullDetails]) -> int:
    """Count our open pull requests in one upstream, with those that active jobs will open there."""
    ours = [set(marks.asked) for pull in pulls if pull.open and (marks := marks_of(pull))]
    return len(ours) + sum(job.active and set(job.apis) not in ours for job in jobs)

"""Work that is too large for one pull request goes out as a series of parts."""

import datetime
from collections.abc import Sequence
from typing import Literal

from bot.jobs.decisions import job_id
from bot.kinds.compat.patches import code_digest
from bot.kinds.compat.record import CompatRecord, NextPart, PartSummary, Patched, Project
from bot.model.errors import Problem
from bot.model.job import Ending, LeftOut
from bot.model.records import canonical
from runners.protocol import CompatResult, Part, Patch, api_name
from runners.protocol.apis import apis_over

Turn = Literal["merged", "closed", "outdated"]
"""This says what has become of a part's Paddle pull request."""

OUTDATED = "The work divides differently on the new base, so a new job writes this part again."
OTHER_CHECKOUTS = "The runner's checkouts do not give this part. Update them, and ask again."


def parts_to_publish(job: CompatRecord, result: CompatResult) -> tuple[Part, ...]:
    """Return the result's parts in order, or all of its work as one.

    An outdated part gives none.
    """
    assert result.paddle
    changed = [report.name for report in result.ops if report.change]
    whole = Part(ops=tuple(changed), paddle=result.paddle, pcat=result.pcat)
    parts = _checked(job, result.parts) if result.parts[1:] and _may_split(job) else (whole,)
    if job.follow_up and job.part and not job.part.ops:
        return () if parts[0].ops else parts
    return parts


def _may_split(job: CompatRecord) -> bool:
    """A follow-up job cannot open a pull request, so the one that it has keeps its ops together."""
    return not job.follow_up or (job.part is not None and not job.part.ops)


def _checked(job: CompatRecord, parts: Sequence[Part]) -> tuple[Part, ...]:
    names = {api_name(each.name): each.name for each in (*job.needed, *job.reports) if each.change}
    held = [canonical(op) or "" for part in parts for op in part.ops]
    # An op is also in each part that has its hand-written overloads.
    held = [op for at, op in enumerate(held) if not (apis_over(op) and op in held[:at])]
    paired = all(bool(part.ops) == bool(part.pcat) for part in parts)
    finished = any(canonical(op) in job.apis for op in parts[-1].ops)
    if sorted(held) != sorted(names) or not (paired and finished):
        raise Problem("The runner's parts do not add up to its work.")
    return tuple(
        part.model_copy(update={"ops": tuple(names[api_name(op)] for op in part.ops)})
        for part in parts
    )


def patches_of(part: Part) -> dict[Project, Patch]:
    return {"paddle": part.paddle, "pcat": part.pcat} if part.pcat else {"paddle": part.paddle}


def publishing(job: CompatRecord, parts: Sequence[Part], *, split: bool) -> Patched:
    """Return what the job records when the first of these parts is the one to publish.

    `split` says that the reports are about more than that part.
    """
    patches = patches_of(parts[0])
    first, *later = (_summary(part) for part in parts)
    part = first if split else None
    if job.follow_up:
        held = {api_name(op) for op in first.ops}
        known = [each.name for each in (*job.needed, *job.reports) if api_name(each.name) in held]
        part = job.part and first.model_copy(update={"ops": tuple(known)})
    return Patched(
        review=parts[0].paddle.review,
        code={project: code_digest(patch) for project, patch in patches.items()},
        base_commits={project: patch.base_commit for project, patch in patches.items()},
        part=part,
        later_parts=job.later_parts if job.follow_up else later,
    )


def _summary(part: Part) -> PartSummary:
    review = part.paddle.review
    return PartSummary(ops=part.ops, added_lines=review.added_lines if review else None)


def parts_so_far(job: CompatRecord) -> tuple[PartSummary, ...]:
    """Return the earlier parts of the part that follows this job's."""
    assert job.part
    return (*job.earlier_parts, job.part.model_copy(update={"pulls": job.pulls}))


def successor(
    origin: CompatRecord, latest: CompatRecord, turn: Turn, now: datetime.datetime
) -> CompatRecord:
    """Return the job that continues the series. `latest` is `origin` or its last follow-up."""
    kept = {"issue", "label", "api", "companions", "requested_by", "by_command"}
    kept |= {"retried", "swept_with", "earlier_parts", "library"}
    job = CompatRecord(
        id=job_id(f"{latest.id}-{turn}"),
        created_at=now,
        since=now,
        recipes=latest.recipes,
        # The others may have had jobs of their own since.
        left_out=tuple(op for op in origin.left_out if op.state == "published"),
        **{name: value for name, value in origin if name in kept},
    )
    pull, number = latest.pulls["paddle"], latest.part_number
    if turn == "closed":
        reason = f"Part {number}, `{pull}`, was closed without being merged, so the work stopped."
        return job.changed(Ending("cancelled", reason))
    if turn == "outdated":
        return job
    reason = f"It was merged in part {number}."
    merged = (api for api in job.apis if api not in latest.unfinished)
    left = [
        LeftOut(api=api, state="published", reason=reason, competing_pull=pull) for api in merged
    ]
    return job.changed(NextPart(parts_so_far(latest))).without(left)

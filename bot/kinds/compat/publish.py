"""This module has the steps that reach the upstreams.

Each may run twice, so each looks before it writes.
"""

import asyncio
import contextlib
import hashlib
from collections.abc import Collection, Iterator, Mapping

import structlog
from dbos import DBOS

from bot.forge.git import Clone
from bot.jobs.branches import Proposal
from bot.jobs.context import current, watching
from bot.jobs.lifecycle import Ended
from bot.jobs.publish import fork_lock, open_pull, push
from bot.jobs.status import announce, record
from bot.jobs.steps import step
from bot.kinds.compat import competing
from bot.kinds.compat.patches import DoesNotApply, checkout_advice, patched_tree, rehearse
from bot.kinds.compat.record import CompatRecord, HalfOpen, Project, SideOpened
from bot.kinds.compat.run import starts_from_upstream
from bot.kinds.compat.sources import BaseMoved, commit_to_patch, require_unmoved
from bot.kinds.compat.text import pull_text, title
from bot.kinds.compat.upstreams import upstream_of
from bot.model.errors import Problem, Transient
from bot.model.job import Destination
from bot.model.records import Pull
from bot.model.watch import WatchChange
from runners.protocol import Patch, key_of

PREFIXES: dict[Project, str] = {"paddle": "add", "pcat": "test"}
LONGEST_PAUSE_SECONDS = 3600
SILENT_TRIES = 3
"""PCAT's half may fail this often before anyone is told. A new fork, for one, takes a moment."""

log = structlog.get_logger(__name__)


def destination(job: CompatRecord, project: Project) -> Destination:
    upstream = upstream_of(project)
    part = [f"part{job.part_number}"] if job.earlier_parts else []
    stem = f"{PREFIXES[project]}/{'-'.join([*sorted(map(key_of, job.apis)), *part])}-"
    return Destination(repository=upstream.repository, base=upstream.base, stem=stem)


@step("find-rival")
async def find_competing_pull(job: CompatRecord, api: str) -> Pull | None:
    upstream, live = upstream_of("paddle"), current().settings.live
    ours = competing.carrier(
        await upstream.own_pulls(only_open=True), api, job, every_part=not live
    )
    return ours or await competing.find_competing_pull(upstream, api)


async def check_patches(job: CompatRecord, patches: Mapping[Project, Patch]) -> None:
    """Check the patches, and raise `BaseMoved` if the job must write them again."""
    for project, patch in patches.items():
        if moved := await _check_patch(job, project, patch):
            raise BaseMoved(moved)


@step("check-patch")
async def _check_patch(job: CompatRecord, project: Project, patch: Patch) -> str | None:
    """Say how the base has moved, if it has."""
    upstream, base = upstream_of(project), job.sources.get(project)
    async with fork_lock(upstream):
        asked = await upstream.source(patch), upstream.base, patch, project, job.ops, base
        try:
            await asyncio.to_thread(rehearse, *asked, insist=job.follows_base)
        except (BaseMoved, DoesNotApply) as trouble:
            return _as_a_move(trouble, job, project, patch, may_rewrite=job.follows_base)
    return None


def _as_a_move(
    trouble: Problem, job: CompatRecord, project: Project, patch: Patch, *, may_rewrite: bool
) -> str:
    """Return the trouble as a move of the base, or raise if another run would meet it too."""
    if isinstance(trouble, DoesNotApply):
        if project in job.sources:
            raise Problem(f"{trouble}\nThe runner did not write it on the files that it was sent.")
        if not (may_rewrite and starts_from_upstream(job)):
            raise Problem(f"{trouble}\n{checkout_advice(patch, project)}")
    return str(trouble)


async def publish(job: CompatRecord, patches: Mapping[Project, Patch]) -> CompatRecord:
    """Push and open both pull requests. `BaseMoved` is raised only before anything is pushed."""
    job = await _open_side(job, "paddle", patches["paddle"], list(patches))
    if "pcat" in patches:
        job = await _open_pcat(job, patches["pcat"])
    # Only now are both numbers known. This also renews the evidence in adopted pull requests.
    for project in patches:
        await describe_pull(job, project)
    return job


async def _open_side(
    job: CompatRecord, project: Project, patch: Patch, unpushed: Collection[Project]
) -> CompatRecord:
    if not (branch := await _push(job, project, patch, unpushed)):
        raise BaseMoved
    return await _open_pull(job, project, branch)


async def _open_pcat(job: CompatRecord, patch: Patch) -> CompatRecord:
    """Keep trying for as long as Paddle's half is open or merged, since it needs its test."""
    tries = 0
    while True:
        try:
            return await _open_side(job, "pcat", patch, ())
        except Problem as problem:
            if not (current().live_service and await DBOS.patch_async("both-halves")):
                raise
            tries += 1
            if tries > SILENT_TRIES:
                job = await _tell_of_lone_half(job, str(problem))
            await DBOS.sleep_async(min(2 ** (tries - 1), LONGEST_PAUSE_SECONDS))


async def _tell_of_lone_half(job: CompatRecord, reason: str) -> CompatRecord:
    try:
        if await _is_closed(job.pulls["paddle"]):
            ending = f"`{job.pulls['paddle']}` was closed before PCAT's half could be opened."
            raise Ended("cancelled", ending)
        if reason != job.pcat_failure:
            job = await record(job, HalfOpen(reason))
            await announce(job.issue)
            await describe_pull(job, "paddle")
    except Problem as problem:
        log.warning("cannot tell of the missing half", job=job.id, reason=str(problem))
    return job


@step("read-paddle-half")
async def _is_closed(pull: Pull) -> bool:
    return (await watching().checks.pull(pull.thread)).state == "closed"


@contextlib.contextmanager
def _pcat_fails_at_once(project: Project) -> Iterator[None]:
    """A server tries PCAT's half again in `_open_pcat`, where it can tell people of the delay."""
    try:
        yield
    except Transient as trouble:
        if project == "pcat" and current().live_service:
            raise Problem(str(trouble)) from None
        raise


@step("push")
async def _push(
    job: CompatRecord, project: Project, patch: Patch, unpushed: Collection[Project]
) -> str | None:
    with _pcat_fails_at_once(project):
        return await push_if_current(job, project, patch, unpushed)


async def push_if_current(
    job: CompatRecord,
    project: Project,
    patch: Patch,
    unpushed: Collection[Project],
    onto: tuple[Pull, str] | None = None,
) -> str | None:
    """Return the branch, or `None` if the base of one of the `unpushed` projects has moved.

    The first push of a pair names both, and the second none. So a pair always comes from one run:
    if the second base moves in between, that branch starts from the commit that was verified.
    """
    insist = bool(unpushed) and job.follows_base
    others = [
        (await upstream_of(other).source(patch), upstream_of(other).base, other, job.sources[other])
        for other in unpushed
        if insist and other != project and other in job.sources
    ]

    def start(clone: Clone, head: str) -> str:
        for other in others:
            require_unmoved(*other)
        return commit_to_patch(clone, head, project, job.sources.get(project), insist=insist)

    proposal = Proposal(
        stem=destination(job, project).stem,
        title=title(job, project),
        digest=hashlib.sha256(patch.diff.encode()).hexdigest()[:16],
        tree=lambda clone, base: patched_tree(clone, base, patch, project, job.ops),
        start=start,
        patch=patch,
    )
    try:
        return await push(upstream_of(project), job, proposal, onto)
    except (BaseMoved, DoesNotApply) as trouble:
        _as_a_move(trouble, job, project, patch, may_rewrite=insist)
        return None


@step("open-pull")
async def _open_pull(job: CompatRecord, project: Project, branch: str) -> CompatRecord:
    assert job.environment
    watched = WatchChange(project=project, code=job.code.get(project), unfinished=job.unfinished)
    with _pcat_fails_at_once(project):
        return await open_pull(
            upstream_of(project),
            job,
            branch,
            pull_text(job, project, from_issue=current().serving),
            draft=job.environment.depth != "full",
            renew=False,  # `describe_pull` does that, once both numbers are known
            noted_as=lambda pull: SideOpened(job.pulls | {project: pull}),
            watched=watched,
        )


@step("describe-pull")
async def describe_pull(job: CompatRecord, project: Project) -> None:
    context = current()
    text = pull_text(job, project, from_issue=context.serving)
    await upstream_of(project).edit_pull(job.pulls[project], text)
    full = job.environment is not None and job.environment.depth == "full"
    # A maintainer who marked it ready is not overruled, unless it was our build that had.
    if full or (job.follow_up and job.follow_up.was_full):
        await upstream_of(project).set_draft(job.pulls[project], not full)

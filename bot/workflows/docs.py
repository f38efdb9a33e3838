"""Operator pages: asked for in a thread, or kept current on a pull request."""

import asyncio
import hashlib
from collections.abc import Sequence

import structlog
from dbos import DBOS, SetWorkflowID

from bot.errors import Problem
from bot.fleet.board import Whereabouts
from bot.forge.ports import Revision
from bot.jobs import Job
from bot.publish.projects import project_at, project_in
from bot.text.pages import CURRENT, page_comments, page_marker, page_pull
from bot.workflows.context import current
from bot.workflows.propose import Files, propose
from bot.workflows.stages import Ended, approval, to_its_end
from bot.workflows.status import record, say
from bot.workflows.steps import step
from bot.workflows.verify import attend
from handlers.intents import Issue
from runners.protocol import Patch
from runners.protocol.docs import DocsJob, DocsResult, Page

PATIENCE_SECONDS = 24 * 3600
"""Nobody asked for a pull request's pages, so they do not wait for a runner for ever."""

log = structlog.get_logger(__name__)


@DBOS.workflow(name="docs-job", max_recovery_attempts=None)
async def docs_job(job_id: str) -> None:
    await to_its_end(job_id, _carry)


async def _carry(job: Job) -> None:
    revision = await _revision(job.issue)
    result = await _run(job, revision)
    if result.error or not result.pages:
        raise Problem(result.error or "The runner's result has no page.")
    pages = result.pages
    if not all(page.path.endswith("/README.md") and "/ops/" in page.path for page in pages):
        raise Problem("The runner's page is not an operator's README, so it was not used.")
    job = await record(job.id, pages=[page.model_copy(update={"text": ""}) for page in pages])
    await _post(job.issue, job.op, pages)
    if revision.head:
        raise Ended(state="published")  # the branch is its author's
    if not any(page.stale for page in pages):
        raise Ended(state="up-to-date", reason="The repository already has this page.")
    files = Files(
        repository=revision.repository,
        base=revision.base,
        text=page_pull(job, from_issue=current().serving),
        files={page.path: page.text for page in pages},
    )
    await propose(job, files, await approval(job))


async def refresh(key: str, pull: Issue) -> None:
    """Outside the pull request's own queue, which a runner's absence would hold up."""
    with SetWorkflowID(f"{key}-docs"):
        await DBOS.start_workflow_async(_refresh, f"{key}-docs", pull.model_dump())


@DBOS.workflow(name="refresh-docs", max_recovery_attempts=None)
async def _refresh(key: str, stored: dict[str, object]) -> None:
    pull = Issue.model_validate(stored)
    try:
        revision = await _revision(pull)
        if revision.head:
            lease = hashlib.sha256(key.encode()).hexdigest()[:16]
            await _post_if_current(pull, revision, await _touched(lease, pull, revision))
    except Problem as problem:
        log.warning("no operator pages", pull=str(pull), reason=str(problem))


@step("read-revision")
async def _revision(thread: Issue) -> Revision:
    context = current()
    if context.settings.live and not context.serving:
        raise Problem("On GitHub a page is asked for in its repository's issue. Use --dry-run.")
    return await context.tracker.revision(thread)


@step("run-docs", preemptible=True)
async def _run(job: Job, revision: Revision) -> DocsResult:
    context = current()
    if not await asyncio.to_thread(context.board.leases.outcome, job.id):
        if context.settings.live:
            remote = await context.upstream_at(revision.repository, revision.base).source(
                Patch(diff="")
            )
            sources, _ = await asyncio.to_thread(project_at, remote, revision, job.issue.number)
        else:
            sources = await asyncio.to_thread(project_in, context.settings.docs_root)
        asked = DocsJob(id=job.id, ops=(job.op,), sources=sources)
        await asyncio.to_thread(context.board.leases.offer, asked, ["docs"])
    return DocsResult.model_validate_json(await attend(job, job.id))


@step("run-docs-for-pull", preemptible=True)
async def _touched(lease: str, pull: Issue, revision: Revision) -> list[Page]:
    context = current()
    upstream, leases = context.upstream_at(revision.repository, revision.base), context.board.leases
    if not await asyncio.to_thread(leases.outcome, lease):
        changed = await context.tracker.changed_files(pull)
        if not any(f"/{path}".count("/csrc/") for path in changed):
            return []
        remote = await upstream.source(Patch(diff=""))
        sources, before = await asyncio.to_thread(
            project_at, remote, revision, pull.number, changed
        )
        await asyncio.to_thread(
            leases.offer, DocsJob(id=lease, sources=sources, before=before), ["docs"]
        )

    async def unheeded(_: Whereabouts) -> None:
        """There is no job to show it on."""

    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            result = DocsResult.model_validate_json(await context.board.result(lease, unheeded))
    except TimeoutError:
        await asyncio.to_thread(leases.cancel, lease)
        raise Problem("No runner took it.") from None
    if result.error:
        raise Problem(result.error)
    return list(result.pages)


@step("post-pages-for-pull")
async def _post_if_current(pull: Issue, revision: Revision, pages: Sequence[Page]) -> None:
    async with current().lock(f"pages {pull}"):
        # After another push, that push's own workflow has the last word.
        if (await current().tracker.revision(pull)).head == revision.head:
            await _show(pull, CURRENT, pages)


async def _show(thread: Issue, subject: str, pages: Sequence[Page]) -> None:
    bodies = page_comments(subject, pages)
    for body in bodies:
        await say(thread, body)
    # An earlier text may have taken more comments.
    part = len(bodies) + 1
    while await current().tracker.unsay(thread, page_marker(subject, part)):
        part += 1


_post = step("post-pages")(_show)

"""The steps that reach the upstreams. Each may run twice, so each looks before it writes."""

import asyncio

from bot.errors import Problem
from bot.jobs import PROJECTS, Job, Project, Pull
from bot.publish import rivals
from bot.publish.branches import push_patch
from bot.publish.patches import rehearse
from bot.text.pulls import job_marker, pull_text
from bot.workflows.context import current
from bot.workflows.status import write_comment
from bot.workflows.steps import step
from runners.protocol import Patch


@step("find-rival")
async def find_rival(job: Job) -> Pull | None:
    assert job.api
    upstream = current().upstreams["paddle"]
    ours = rivals.carrier(await upstream.own_pulls(only_open=True), job.api, job.api)
    return ours or await rivals.find_rival(upstream, job.op)


@step("check-patch")
async def check_patch(job: Job, project: Project, patch: Patch) -> None:
    upstream = current().upstreams[project]
    async with current().lock(project):
        source = await upstream.source(patch)
        await asyncio.to_thread(rehearse, source, upstream.base, patch, project, job.ops)


async def publish(job: Job, patches: dict[Project, Patch]) -> None:
    for project in PROJECTS:
        branch = await _push(job, project, patches[project])
        job = await _open_pull(job, project, branch)
    # Only now are both numbers known. This also renews the evidence in adopted pull requests.
    for project in PROJECTS:
        await describe_pull(job, project)


@step("push")
async def _push(job: Job, project: Project, patch: Patch) -> str:
    # One at a time, since each moves the fork's base branch.
    async with current().lock(project):
        await require_active(job)
        return await push_patch(current().upstreams[project], job, project, patch)


@step("open-pull")
async def _open_pull(job: Job, project: Project, branch: str) -> Job:
    context = current()
    upstream = context.upstreams[project]
    async with context.lock(project):
        await require_active(job)
        pulls = await upstream.pulls_from(branch)
        pull = next((p.pull for p in pulls if p.open or job_marker(job) in p.body), None)
        if pull is None:
            assert job.environment
            text = pull_text(job, project, from_issue=context.serving)
            pull = await upstream.open_pull(branch, text, draft=job.environment.depth != "full")
    job = await asyncio.to_thread(context.jobs.update, job.id, pulls=job.pulls | {project: pull})
    await asyncio.to_thread(watch_pull, job, project)
    if not job.active:
        # Cancelled while GitHub was opening it. No later step will run to show the link.
        await write_comment(job.issue)
    return job


def watch_pull(job: Job, project: Project) -> None:
    if current().watching:
        ours = {"job": job.id, "api": job.api, "project": project, "code": job.code.get(project)}
        current().watches.start(job.pulls[project].thread, mends=(), **ours)


def watch_earlier_pulls() -> None:
    """Those that were opened by a release that watched none."""
    context = current()
    for job in context.jobs.newest() if context.watching and context.watches.empty() else ():
        for project, pull in job.pulls.items():
            if job.report and not context.watches.get(pull.thread):
                watch_pull(job, project)


@step("describe-pull")
async def describe_pull(job: Job, project: Project) -> None:
    context = current()
    text = pull_text(job, project, from_issue=context.serving)
    await context.upstreams[project].edit_pull(job.pulls[project], text)
    full = job.environment is not None and job.environment.depth == "full"
    # A maintainer who marked it ready is not overruled, unless it was our build that had.
    if full or (job.errand and job.errand.was_full):
        await context.upstreams[project].set_draft(job.pulls[project], not full)


async def require_active(job: Job) -> None:
    """A cancel may come while a step waits for a lock or for its next attempt."""
    if not (await asyncio.to_thread(current().jobs.get, job.id)).active:
        raise Problem("The job was cancelled.")

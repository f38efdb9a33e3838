"""Mending one of our pull requests: directly, or through an errand for a runner."""

import asyncio

from bot.errors import Problem
from bot.jobs import Job, now
from bot.publish.restyle import restyle
from bot.text.pulls import pull_text
from bot.text.watching import feedback
from bot.watch.records import Mend, Remedy
from bot.workflows import errand
from bot.workflows.context import current, watching
from bot.workflows.steps import step
from bot.workflows.study import Study, job_of


async def mend(key: str, found: Study, remedy: Remedy) -> str | None:
    """Why it failed, if that is already known."""
    job, failure = None, None
    try:
        if remedy == "template":
            await _restore_description(found)
        elif remedy == "style":
            await _restyle(found)
        else:
            evidence = feedback(found.findings) if remedy == "fix" else ()
            job = await errand.admit(key, found.watch, remedy, found.snapshot.pull.head, evidence)
            if job is None:
                return "Another job has just taken the op."  # its ending wakes the watch
    except Problem as problem:
        failure = str(problem)
    await _remember(key, found, remedy, job, failure)
    if job:
        await errand.start(job)
    return failure


@step("restore-description")
async def _restore_description(found: Study) -> None:
    job, project = await job_of(found.watch), found.watch.project
    assert job and project
    text = pull_text(job, project, from_issue=True)
    await current().upstreams[project].edit_pull(job.pulls[project], text)


@step("restyle")
async def _restyle(found: Study) -> None:
    context, watch = current(), found.watch
    job, project = await job_of(watch), watch.project
    assert job and project
    upstream, inquiry = context.upstreams[project], watching().inquiry
    diffs = [await inquiry.formatting(watch.pull, f.check) for f in found.findings if f.formatted]
    async with context.lock(project):
        fork, author = await upstream.fork(), await upstream.author()
        await asyncio.to_thread(
            restyle, fork, author, job, project, found.snapshot.pull.head, diffs
        )


@step("remember-mend")
async def _remember(
    key: str, found: Study, remedy: Remedy, job: Job | None, failure: str | None
) -> None:
    head = found.snapshot.pull.head
    new = Mend(key=key, remedy=remedy, head=head, at=now(), job=job and job.id, failure=failure)
    await asyncio.to_thread(
        current().watches.revise,
        found.watch.pull,
        lambda watch: {
            "mends": [*(old for old in watch.mends if old.key != key), new],
            "woken_at": now(),
        },
    )

"""One comment on a pull request always shows the checks of the ports that it changes."""

import asyncio
import hashlib

import structlog
from dbos import DBOS, SetWorkflowID

from bot.forge.git import cloning
from bot.forge.protocols import Remote, Revision
from bot.jobs.context import current
from bot.jobs.run import Offer, run_on_runner
from bot.jobs.status import say
from bot.jobs.steps import step
from bot.kinds.port.folder import files_under
from bot.kinds.port.record import Checked
from bot.kinds.port.results import checked_report
from bot.kinds.port.text import CHECKS_MARKER, checks_comment
from bot.kinds.port.work import WORK
from bot.model.errors import Problem, Transient
from handlers.intents import Issue
from runners.protocol import Patch, Sources
from runners.protocol.port import PORTS, PortJob
from runners.protocol.port_folder import MAX_FILES, is_checked, op_in

QUEUE = "check-ports"
MOST_PORTS = 5
PATIENCE_SECONDS = 24 * 3600
"""Nobody asked for these checks, so they wait for a runner for a day at most."""

log = structlog.get_logger(__name__)


class NoPort(Problem):
    """The pull request leaves no port in this folder."""


async def open_queue() -> None:
    """Anyone can open a pull request, so their checks run one at a time."""
    await DBOS.register_queue_async(QUEUE, global_concurrency=1, polling_interval_sec=0.5)


async def check(key: str, pull: Issue) -> None:
    with SetWorkflowID(f"{key}-ports"):
        await DBOS.enqueue_workflow_async(QUEUE, _check, pull.model_dump())


@DBOS.workflow(name="check-ports", max_recovery_attempts=None)
async def _check(stored: dict[str, object]) -> None:
    pull = Issue.model_validate(stored)
    try:
        revision, folders = await _changed(pull)
        results = [await _run(pull, revision, folder) for folder in folders[:MOST_PORTS]]
        await _post_if_current(pull, revision, [*filter(None, results)], len(folders[MOST_PORTS:]))
    except Problem as problem:
        log.warning("ports not checked", pull=str(pull), reason=str(problem))


@step("read-changed-ports")
async def _changed(pull: Issue) -> tuple[Revision, list[str]]:
    tracker = current().tracker
    revision = await tracker.revision(pull)
    paths = (path.split("/", 2) for path in await tracker.changed_files(pull))
    names = {
        parts[1] for parts in paths if parts[0] == PORTS and parts[2:] and is_checked(parts[2])
    }
    return revision, [f"{PORTS}/{name}" for name in sorted(names)]


@step("run-port-checks", preemptible=True)
async def _run(pull: Issue, revision: Revision, folder: str) -> Checked | None:
    context = current()
    # By the head, so that pushes which waited in the queue share one run.
    lease = hashlib.sha256(f"{pull.key} {revision.head} {folder}".encode()).hexdigest()[:16]

    async def prepare() -> Offer[PortJob]:
        upstream = context.upstream_at(revision.repository, revision.base)
        remote = await upstream.source(Patch(diff=""))
        job = await asyncio.to_thread(_job, lease, remote, pull.number, folder)
        return Offer(job, ["sandbox"], prefers="ascend")

    patience = min(PATIENCE_SECONDS, context.settings.runner_wait_seconds)
    try:
        result = await run_on_runner(WORK, lease, prepare, patience=patience)
        report = checked_report(result)
    except NoPort:
        return None
    except Transient:
        raise
    except Problem as problem:
        return Checked(folder=folder, problem=str(problem))
    return Checked(folder=folder, commit=result.commit, port=report, versions=result.environment)


def _job(lease: str, remote: Remote, number: int, folder: str) -> PortJob:
    with cloning(remote) as clone:
        commit = clone.fetch_ref(f"refs/pull/{number}/head").sha
        found = files_under(clone, commit, folder)
    if not (files := {name: content for name, content in found.items() if is_checked(name)}):
        raise NoPort(folder)
    if len(files) > MAX_FILES or not (op := op_in(files)):
        raise Problem(f"A port has one package like cat_op/csrc, and at most {MAX_FILES} files.")
    try:
        return PortJob(id=lease, ops=(op,), folder=Sources(commit=commit, files=files))
    except ValueError:
        raise Problem("It has a file or a package whose name opferry cannot use.") from None


@step("post-port-checks")
async def _post_if_current(
    pull: Issue, revision: Revision, results: list[Checked], more: int
) -> None:
    tracker = current().tracker
    async with current().lock(f"port checks {pull}"):
        # After another push, that push's own workflow has the last word.
        if (await tracker.revision(pull)).head != revision.head:
            return
        if results or more:
            await say(pull, checks_comment(results, more), or_later=False)
        else:
            await tracker.unsay(pull, CHECKS_MARKER)

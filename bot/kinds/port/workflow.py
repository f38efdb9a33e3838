"""This module has a port, from its label to its pull request."""

from functools import partial

from dbos import DBOS

from bot.jobs.context import current
from bot.jobs.files import Files, propose
from bot.jobs.lifecycle import Ended, approval, decided, run_to_end
from bot.jobs.run import Offer, run_on_runner
from bot.jobs.status import record
from bot.jobs.steps import step
from bot.kinds.port.folder import earlier_files
from bot.kinds.port.record import Ported, PortRecord
from bot.kinds.port.results import port_report, why_not
from bot.kinds.port.text import port_pull
from bot.kinds.port.work import WORK
from bot.model.errors import Problem
from runners.protocol.port import BLOCKED, PORTS, VALIDATED, PortJob, PortReport, PortResult
from runners.protocol.port_folder import with_checksums

DRY_RUN_REPOSITORY = "local/ascend-ports"


@DBOS.workflow(name="port-job", max_recovery_attempts=None)
async def port_job(job_id: str) -> None:
    await run_to_end(job_id, PortRecord, _work)


async def _work(job: PortRecord) -> None:
    repository, base, patience = await _destination()
    asked = PortJob(id=job.id, ops=(job.op,), source=job.source)
    job, report = await _ported(job, asked)
    approved_by = None
    if (
        report.pending
        and not report.blockers
        and report.evidence["emulation"] == "passed"
        and not report.failure
    ):
        approved_by = await decided(job, patience)
        accepted = tuple(downgrade.id for downgrade in report.pending)
        again = {"id": f"{job.id}-approved", "approved": accepted, "edits": report.edits}
        job, report = await _ported(job, asked.model_copy(update=again))
    if not report.succeeded:
        raise Ended("blocked" if report.status == BLOCKED else "failed", why_not(report))
    approved_by = approved_by or await approval(job)
    folder = f"{PORTS}/{job.op}"
    files = Files(
        repository=repository,
        base=base,
        text=port_pull(job, from_issue=current().serving),
        files={f"{folder}/{path}": text for path, text in with_checksums(report.files).items()},
        removed=partial(earlier_files, folder, report.files),
        draft=report.status != VALIDATED,
    )
    await propose(job, files, approved_by)


async def _ported(job: PortRecord, asked: PortJob) -> tuple[PortRecord, PortReport]:
    result = await _run(job, asked)
    report = port_report(asked, result)
    shown = report.model_copy(update={"files": {}, "edits": {}})
    return await record(job, Ported(shown, result.environment)), report


@step("port-destination")
async def _destination() -> tuple[str, str, float]:
    """Return the repository, its base branch, and how long a downgrade waits for its approval."""
    settings = current().settings
    if settings.live and not settings.port_repository:
        raise Problem("Ports have nowhere to go, as `port_repository` is not set.")
    repository = settings.port_repository or DRY_RUN_REPOSITORY
    return repository, settings.port_base, settings.approval_timeout_seconds


@step("run-port", preemptible=True)
async def _run(job: PortRecord, asked: PortJob) -> PortResult:
    async def prepare() -> Offer[PortJob]:
        # An NPU is worth waiting for where one is online, and is never required.
        return Offer(asked, ["sandbox"] * asked.brings_code, prefers="ascend")

    return await run_on_runner(WORK, asked.id, prepare, shown_on=job)

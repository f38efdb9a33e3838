"""A sweep job reports the status of every op, and changes nothing."""

from collections.abc import Callable
from pathlib import Path

from runners.compat.statuses import OpStatus, WheelTooOld, api_statuses, compat_tree, op_statuses
from runners.extension.survey import compile_sources
from runners.host.machine import Machine, MachineError
from runners.host.sandbox import require_sandbox
from runners.protocol import PaddleApi, PaddleOp, SweepJob, SweepResult
from runners.sweep.cuda import cuda_ops
from runners.sweep.extension import read_extension
from runners.sweep.headers import offer_of
from runners.sweep.sources import TooManyFiles, source_files


def run_sweep(
    job: SweepJob, machine: Machine, progress: Callable[[str], None], sources: Path | None = None
) -> SweepResult:
    if job.paddle_sources:
        require_sandbox("Code that opferry did not generate")
    for_ascend = () if sources else cuda_ops(machine.pytorch_root)
    tree = compat_tree(machine, job.paddle_base, job.paddle_sources)
    try:
        environment, ops = op_statuses(machine, tree, progress, judge=job.judge)
        apis = [] if sources else api_statuses(machine, tree, progress, judge=job.judge)
    except WheelTooOld as error:
        return SweepResult(job_id=job.id, error=str(error), wheel_too_old=True)
    extension = None
    if sources:
        progress("Reading the extension's sources")
        spellings = {spelling: op.name for op in ops for spelling in op.spellings}
        try:
            extension = read_extension(sources, spellings, offer_of(tree.files))
        except TooManyFiles as error:
            raise MachineError(str(error)) from None
        compiled = compile_sources(sources, source_files(sources), tree, machine, progress)
        extension = extension.model_copy(update={"compiled": compiled})
    return SweepResult(
        job_id=job.id,
        environment=environment,
        paddle_commit=tree.commit,
        ops=tuple(_reported(op, machine) for op in ops),
        apis=tuple(
            PaddleApi(name=api.name, state=api.state, author=api.author, findings=api.findings)
            for api in apis
        ),
        cuda_ops=for_ascend,
        from_checkout=machine.pytorch_root is not None,
        extension=extension,
    )


def _reported(op: OpStatus, machine: Machine) -> PaddleOp:
    return PaddleOp(
        name=op.name,
        state=op.state,
        author=op.author or ("agent" if machine.agent_command and op.judgeable else None),
        tags=tuple(sorted(op.tags)),
        findings=op.findings,
    )

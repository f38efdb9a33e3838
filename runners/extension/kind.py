"""The extension job, as a runner offers it."""

from runners.host.doctor import examine, require_runner
from runners.host.kind import JobContext, RunnerKind
from runners.protocol.extension import ExtensionJob, ExtensionResult


def _run(job: ExtensionJob, context: JobContext) -> ExtensionResult:
    require_runner(context.machine)
    from runners.extension.job import run_extension
    from runners.extension.project import BadProject

    try:
        return run_extension(job, context)
    except BadProject as error:
        return ExtensionResult(job_id=job.id, error=str(error), bad_input=True)


KIND = RunnerKind(
    ExtensionJob, ExtensionResult, _run, lambda machine: all(each.ok for each in examine(machine))
)

"""A port to Ascend, as a runner offers it."""

from runners.host.doctor import examine_for_ports, require
from runners.host.kind import JobContext, RunnerKind
from runners.host.machine import Machine
from runners.protocol.port import PortJob, PortResult


def _run(job: PortJob, context: JobContext) -> PortResult:
    require(examine_for_ports())
    from runners.ascend.extension.job import port_extension
    from runners.ascend.job import run_port

    if job.extension:
        return port_extension(job, context)
    return run_port(job, context.machine, context.progress, context.out_dir)


def _available(machine: Machine) -> bool:
    return bool(machine.pytorch_root) and all(found.ok for found in examine_for_ports())


KIND = RunnerKind(PortJob, PortResult, _run, _available)

"""Run one job. See `runners.process`."""

import sys

from runners.compat.cache import Cache
from runners.doctor import examine_for_docs, examine_for_ports, require, require_runner
from runners.machine import MachineError
from runners.process import Assignment
from runners.protocol import CompatJob, Progress
from runners.protocol.docs import DocsJob
from runners.protocol.kinds import AnyResult, answer_to
from runners.protocol.port import PortJob


def report_progress(message: str) -> None:
    # In one write, since a port's threads each report.
    print(Progress(message=message).model_dump_json() + "\n", end="", flush=True)


def report_line(line: str) -> None:
    print(Progress(message=line, detail=True).model_dump_json(), flush=True)


def run(assignment: Assignment) -> AnyResult:
    job, machine = assignment.job, assignment.machine
    # Each is imported only after its check, since it needs the runner extra.
    if isinstance(job, DocsJob):
        require(examine_for_docs())
        from runners.opdoc.job import run_docs

        return run_docs(job)
    if isinstance(job, PortJob):
        require(examine_for_ports())
        from runners.ascend.job import run_port

        return run_port(job, machine, report_progress, assignment.out_dir)
    require_runner(machine)
    if isinstance(job, CompatJob):
        from runners.compat.job import run_compat

        return run_compat(job, machine, report_progress, assignment.out_dir, report_line)
    from runners.sweep.job import run_sweep

    return run_sweep(job, machine, report_progress, assignment.extension)


def main() -> None:
    assignment = Assignment.model_validate_json(sys.stdin.buffer.read())
    try:
        result = run(assignment)
    except (MachineError, OSError) as error:
        result = answer_to(assignment.job)(job_id=assignment.job.id, error=str(error))
    assignment.result_file.write_text(result.model_dump_json(), encoding="utf-8")
    Cache(assignment.machine.cache_dir).prune(assignment.machine.keep_days)


if __name__ == "__main__":
    main()

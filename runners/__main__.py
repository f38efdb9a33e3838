"""Run one job. See `runners.process`."""

import sys

from runners.doctor import require_runner
from runners.machine import MachineError
from runners.process import Assignment
from runners.protocol import CompatJob, CompatResult, Progress, SweepResult


def report_progress(message: str) -> None:
    print(Progress(message=message).model_dump_json(), flush=True)


def report_line(line: str) -> None:
    print(Progress(message=line, detail=True).model_dump_json(), flush=True)


def run(assignment: Assignment) -> CompatResult | SweepResult:
    job, machine = assignment.job, assignment.machine
    require_runner(machine)
    # Imported only now, since they need the runner extra.
    if isinstance(job, CompatJob):
        from runners.compat.job import run_compat

        return run_compat(job, machine, report_progress, assignment.out_dir, report_line)
    from runners.sweep.job import run_sweep

    return run_sweep(job, machine, report_progress, assignment.extension)


def main() -> None:
    assignment = Assignment.model_validate_json(sys.stdin.buffer.read())
    try:
        result = run(assignment)
    except MachineError as error:
        answer = CompatResult if isinstance(assignment.job, CompatJob) else SweepResult
        result = answer(job_id=assignment.job.id, error=str(error))
    assignment.result_file.write_text(result.model_dump_json(), encoding="utf-8")


if __name__ == "__main__":
    main()

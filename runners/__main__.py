"""Run one job. See `runners.process`."""

import sys

from runners.doctor import require_runner
from runners.machine import MachineError
from runners.process import Assignment
from runners.protocol import CompatResult, Progress


def report_progress(message: str) -> None:
    print(Progress(message=message).model_dump_json(), flush=True)


def main() -> None:
    assignment = Assignment.model_validate_json(sys.stdin.buffer.read())
    try:
        require_runner(assignment.machine)
        from runners.compat.job import run_compat  # needs the runner extra

        result = run_compat(assignment.job, assignment.machine, report_progress, assignment.out_dir)
    except MachineError as error:
        result = CompatResult(job_id=assignment.job.id, error=str(error))
    assignment.result_file.write_text(result.model_dump_json(), encoding="utf-8")


if __name__ == "__main__":
    main()

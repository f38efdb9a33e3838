"""Run one job. See `runners.host.process`."""

import gc
import sys

from runners.host.cache import Cache
from runners.host.kind import JobContext
from runners.host.machine import MachineError
from runners.host.process import OBJECTS_PER_COLLECTION, Assignment
from runners.protocol import Progress
from runners.protocol.kinds import KINDS, answer_to


def report_progress(message: str) -> None:
    # In one write, since a port's threads each report.
    print(Progress(message=message).model_dump_json() + "\n", end="", flush=True)


def report_line(line: str) -> None:
    print(Progress(message=line, detail=True).model_dump_json(), flush=True)


def main() -> None:
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    assignment = Assignment.model_validate_json(sys.stdin.buffer.read())
    job, folders = assignment.job, (assignment.out_dir, assignment.extension)
    context = JobContext(assignment.machine, report_progress, report_line, *folders)
    cache = Cache(assignment.machine.cache_dir)
    try:
        with cache.in_use():
            result = KINDS[job.kind].run(job, context)
    except (MachineError, OSError) as error:
        result = answer_to(job)(job_id=job.id, error=str(error))
    assignment.result_file.write_text(result.model_dump_json(), encoding="utf-8")
    cache.prune(assignment.machine.keep_days, assignment.machine.cache_max_gib * 2**30)


if __name__ == "__main__":
    main()

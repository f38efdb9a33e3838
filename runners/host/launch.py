"""Hand a job to a runner process, follow its progress, and read its result."""

import asyncio
import contextlib
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import structlog
from pydantic import ValidationError

from runners.host.hardware import CANN_VARIABLES
from runners.host.machine import Machine
from runners.host.process import Assignment
from runners.protocol import (
    PROTOCOL_VERSION,
    Progress,
)
from runners.protocol.kinds import AnyJob, AnyResult, answer_to

MAX_RESULT_BYTES_PER_OP = 8 * 2**20
MAX_RESULT_BYTES = 512 * 2**20
STDERR_TAIL_BYTES = 2000
SUPERVISOR = (sys.executable, "-P", "-m", "runners.host.supervisor")
INHERITED = frozenset(
    {"PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "XDG_CACHE_HOME"}
    | {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "PYTHONPATH"}
    | {"VIRTUAL_ENV", "CONDA_PREFIX", "OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES"}
    | {"http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"}
    | {"PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_NO_INDEX", "PIP_CERT"}
    | set(CANN_VARIABLES)
)

OnProgress = Callable[[str], Awaitable[None]]
Result = TypeVar("Result", bound=AnyResult)

log = structlog.get_logger(__name__)


def runner_environment(environ: Mapping[str, str], scratch: Path) -> dict[str, str]:
    """Keep only listed variables, since builds run generated code and any other may be a secret."""
    kept = {name: value for name, value in environ.items() if name in INHERITED}
    return kept | {"TMPDIR": str(scratch)}


def result_limit(job: AnyJob) -> int:
    return min(MAX_RESULT_BYTES_PER_OP * job.size, MAX_RESULT_BYTES)


def checked_result(job: AnyJob, data: bytes) -> AnyResult:
    return _parsed(job, answer_to(job), data)


@dataclass(frozen=True)
class Launcher:
    """This is how a machine starts the process of a job."""

    command: tuple[str, ...]
    machine: Machine


async def launch(
    job: AnyJob,
    answer: type[Result],
    launcher: Launcher,
    limit: float,
    on_progress: OnProgress,
    on_line: OnProgress | None = None,
    *,
    out_dir: Path | None = None,
    extension: Path | None = None,
) -> Result:
    """Run a job here. A crash or an overrun gives a result with `error`, and cancelling ends it."""
    with tempfile.TemporaryDirectory(prefix="opferry-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        assignment = Assignment(
            job=job,
            machine=launcher.machine,
            result_file=scratch / "result.json",
            out_dir=out_dir,
            extension=extension,
        )
        try:
            async with asyncio.timeout(limit), _start(launcher, assignment, scratch) as process:
                assert process.stdout
                async for said in _progress(process.stdout):
                    if listener := on_line if said.detail else on_progress:
                        await listener(said.message)
                status = await process.wait()
        except TimeoutError:
            error = f"The runner was stopped after {limit:g} s; see runner_timeout_seconds."
            return answer(job_id=job.id, error=error)
        if status == 0:
            return _read_result(job, answer, assignment.result_file)
        tail = _tail(scratch / "stderr")
        log.warning("runner failed", job=job.id, status=status)
        return answer(job_id=job.id, error=f"The runner exited with status {status}.\n{tail}")


@contextlib.asynccontextmanager
async def _start(
    launcher: Launcher, assignment: Assignment, scratch: Path
) -> AsyncIterator[asyncio.subprocess.Process]:
    (scratch / "stdin").write_text(assignment.model_dump_json(), encoding="utf-8")
    lifeline, our_end = os.pipe()
    process = None
    try:
        with (scratch / "stdin").open("rb") as stdin, (scratch / "stderr").open("wb") as stderr:
            process = await asyncio.create_subprocess_exec(
                *(*SUPERVISOR, str(lifeline), str(scratch), *launcher.command),
                stdin=stdin,
                stdout=asyncio.subprocess.PIPE,
                stderr=stderr,
                env=runner_environment(os.environ, scratch),
                cwd=scratch,
                pass_fds=[lifeline],
                start_new_session=True,
            )
        yield process
    finally:
        os.close(lifeline)
        os.close(our_end)
        if process:
            await process.communicate()


async def _progress(stdout: asyncio.StreamReader) -> AsyncIterator[Progress]:
    while not stdout.at_eof():
        try:
            progress = Progress.model_validate_json(await stdout.readline())
        except ValueError:
            continue  # an overlong line, or a library's own printing
        yield progress


def _read_result(job: AnyJob, answer: type[Result], file: Path) -> Result:
    try:
        with file.open("rb") as stream:
            return _parsed(job, answer, stream.read(result_limit(job) + 1))
    except OSError:
        return answer(job_id=job.id, error="The runner ended without a result.")


def _parsed(job: AnyJob, answer: type[Result], data: bytes) -> Result:
    try:
        if len(data) > result_limit(job):
            error = f"The runner's result is larger than {result_limit(job) // 2**20} MiB."
        else:
            result = answer.model_validate_json(data)
            if (result.protocol, result.job_id) == (PROTOCOL_VERSION, job.id):
                return result
            error = "The runner's result is for another job or another version of the protocol."
    except ValidationError as invalid:
        first = invalid.errors()[0]
        error = f"The runner's result is malformed at {list(first['loc'])}: {first['msg']}"
    return answer(job_id=job.id, error=error)


def _tail(file: Path) -> str:
    with file.open("rb") as stream:
        stream.seek(max(0, file.stat().st_size - STDERR_TAIL_BYTES))
        return stream.read().decode(errors="replace").strip()

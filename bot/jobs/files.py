"""These steps take whole files to one pull request, for kinds that need nothing more."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence

from pydantic import Field

from bot.forge.git import Clone
from bot.forge.protocols import PullText
from bot.jobs.branches import Proposal
from bot.jobs.context import current
from bot.jobs.lifecycle import Ended, require_wanted
from bot.jobs.publish import open_pull, push
from bot.jobs.status import advance
from bot.jobs.steps import step
from bot.jobs.turns import wait_for_turn
from bot.model.errors import Problem
from bot.model.job import Destination, Job, Publishing
from bot.model.records import Record

MAX_FILES = 200


_PART = re.compile(r"\w[\w.+-]{0,150}")


class Unchanged(Problem):
    """The base branch has exactly these files."""


def require_plain(paths: Mapping[str, str]) -> None:
    """Refuse odd paths and dot files, so that nothing is written under `.git` or `.github`."""
    odd = [path for path in paths if not all(map(_PART.fullmatch, path.split("/")))]
    if odd or not 0 < len(paths) <= MAX_FILES:
        what = f"the path {odd[0][:200]!r}" if odd else f"{len(paths)} files"
        raise Problem(f"The runner's result has {what}, which opferry will not push.")


class Files(Record):
    repository: str
    base: str
    text: PullText
    files: dict[str, str]
    removed: Callable[[Clone, str], Sequence[str]] = Field(default=lambda clone, base: ())
    """This lists the paths of the base that make way for the files, or raises a `Problem`."""
    draft: bool = False
    expected: dict[str, str | None] = Field(default_factory=dict)
    """The base must still have files with these SHA-256 digests, and none where it is `None`."""


async def propose(job: Job, files: Files, approved_by: str | None) -> None:
    destination = Destination(repository=files.repository, base=files.base, stem=_stem(job))
    await wait_for_turn(job, [destination])
    await require_wanted(job)
    job = await advance(job, Publishing(approved_by))
    if unchanged := await _propose(job, files):
        raise Ended("up-to-date", unchanged)


def _stem(job: Job) -> str:
    return f"{job.kind}/{job.op}-"


def _require_expected(clone: Clone, base: str, expected: Mapping[str, str | None]) -> None:
    found = clone.files(base, list(expected)) if expected else {}
    for path, digest in expected.items():
        if (hashlib.sha256(found[path]).hexdigest() if path in found else None) != digest:
            raise Problem(
                f"{path} is not as it was when this job read it, so it was left alone. "
                "Comment `/retry` to start from the present file."
            )


@step("propose")
async def _propose(job: Job, files: Files) -> str | None:
    """Return the reason if there is nothing to propose."""
    require_plain(files.files)
    upstream = current().upstream_at(files.repository, files.base)

    def tree(clone: Clone, base: str) -> str:
        written = clone.with_files(base, files.files, files.removed(clone, base))
        if not clone.changes(base, written):
            raise Unchanged(f"{upstream.base} of {upstream.repository} already has exactly this.")
        _require_expected(clone, base, files.expected)
        return written

    digest = hashlib.sha256(json.dumps(files.files, sort_keys=True).encode()).hexdigest()[:16]
    proposal = Proposal(_stem(job), files.text.title, digest, tree)
    try:
        branch = await push(upstream, job, proposal)
    except Unchanged as unchanged:
        return str(unchanged)
    await open_pull(upstream, job, branch, files.text, draft=files.draft)
    return None

"""A runner's patch is only a proposal: it is judged by what git makes of it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from bot.forge.git import Change, Clone, GitFailed, cloning
from bot.forge.protocols import Remote
from bot.kinds.compat.record import Base, Project
from bot.kinds.compat.sources import commit_to_patch
from bot.model.errors import Problem
from runners.protocol import ApiPaths, OpPaths, Patch, other_api
from runners.protocol.paths import SHARED_DOCUMENT, is_shared

ABSENT, REGULAR, EXECUTABLE = "000000", "100644", "100755"


class DoesNotApply(Problem):
    """The patch was made from other files."""


def _own_paths(project: Project, op: str) -> tuple[str, ...]:
    paths = OpPaths(op)
    if project == "paddle":
        return *paths.headers, *paths.gtests
    return *paths.pcat_tests, paths.documents[0]


def belongs(path: str, project: Project, ops: Iterable[str]) -> bool:
    """Ops are known in lower case, yet `at::mT` is in `mT.h`: an op's own files take any case."""
    shared = is_shared(path) if project == "paddle" else path == SHARED_DOCUMENT
    return shared or any(_is_own(path, project, op) for op in ops)


def _is_own(path: str, project: Project, name: str) -> bool:
    if api := other_api(name):
        return ApiPaths(api).in_paddle(path) if project == "paddle" else ApiPaths(api).in_pcat(path)
    return _folded(path) in map(_folded, _own_paths(project, name))


def _folded(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return f"{folder}/{name.lower() if name.isascii() else name}"


def offences(changes: Iterable[Change], project: Project, ops: Sequence[str]) -> Iterator[str]:
    for change in changes:
        if not belongs(change.path, project, ops):
            yield f"{change.path} is not one of this job's files"
        elif change.status == "D":
            yield f"{change.path} is deleted or renamed"
        elif change.new_mode not in (REGULAR, EXECUTABLE):
            yield f"{change.path} is a link, not a file"
        elif change.new_mode != (REGULAR if change.old_mode == ABSENT else change.old_mode):
            yield f"{change.path} has its mode changed"
        elif change.binary:
            yield f"{change.path} is binary"


def patched_tree(
    clone: Clone, base: str, patch: Patch, project: Project, ops: Sequence[str]
) -> str:
    """Apply and check a patch. This is the only way to a tree, so nothing unchecked is pushed."""
    where = clone.remote.name
    try:
        tree = clone.apply(base, patch.diff)
    except GitFailed as failure:
        raise DoesNotApply(
            f"The patch does not apply to {where} at {base[:12]}.\n{failure}"
        ) from None
    changes = clone.changes(base, tree)
    if not changes:
        raise Problem(f"The patch changes nothing in {where}.")
    if found := list(offences(changes, project, ops)):
        raise Problem("\n".join([f"The patch for {where} was refused:", *found[:20]]))
    return tree


def code_digest(patch: Patch) -> str:
    """Return a digest of a patch's changed lines, which stays the same when the base moves."""
    lines = [line for line in patch.diff.split("\n") if line.startswith(("+", "-"))]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def checkout_advice(patch: Patch, project: Project) -> str:
    """Advise on a patch that does not apply, from a runner that used its own checkouts."""
    variable = f"{project.upper()}_ROOT"
    remedy = (
        f"It was made on commit {patch.base_commit[:12]}; update the checkout at {variable}"
        if patch.base_commit
        else "It was made without a checkout, from the installed wheel; "
        f"set {variable} to an up-to-date checkout"
    )
    return f"{remedy}, then ask again."


def rehearse(
    source: Remote,
    branch: str,
    patch: Patch,
    project: Project,
    ops: Sequence[str],
    base: Base | None = None,
    *,
    insist: bool = True,
) -> None:
    """Raise if the patch could not be published. Writes nothing."""
    with cloning(source) as clone:
        commit = commit_to_patch(clone, clone.fetch(branch).sha, project, base, insist=insist)
        patched_tree(clone, commit, patch, project, ops)

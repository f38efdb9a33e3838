"""Which branch of our fork carries an op, and putting a patch on it."""

import asyncio
import hashlib
import re

from bot.errors import Problem, Transient
from bot.forge.ports import Author, Remote, Upstream
from bot.jobs import Job, Project
from bot.publish.git import Commit, cloning
from bot.publish.patches import patched_tree
from bot.text.pulls import commit_message, job_marker
from runners.protocol import Patch

PREFIXES: dict[Project, str] = {"paddle": "add", "pcat": "test"}


async def push_patch(upstream: Upstream, job: Job, project: Project, patch: Patch) -> str:
    """Make a branch of our fork hold the patch, and return its name. Safe to repeat."""
    author = await upstream.author()
    source = await upstream.source(patch)
    fork = await upstream.fork()
    branch = await _choose_branch(upstream, fork, job, project)
    base = (await asyncio.to_thread(_branches, source, upstream.base)).get(upstream.base)

    def push() -> None:
        with cloning(fork) as clone:
            if clone.fetch(upstream.base).sha != base:
                raise Transient(
                    f"{upstream.base} of the fork {fork.name} differs from {upstream.repository}. "
                    "If it has commits of its own, reset it."
                )
            assert base
            tree = patched_tree(clone, base, patch, project, job.op)
            digest = hashlib.sha256(patch.diff.encode()).hexdigest()[:16]
            parents = [base]
            if clone.branches(branch):
                head = clone.fetch(branch)
                _require_ours(head, author, branch, fork)
                if f"Opferry-Patch: {digest}" in head.message.splitlines():
                    return
                # Never amend: add a commit, which also merges the base if that has moved.
                on_base = f"Opferry-Base: {base}" in head.message.splitlines()
                parents = [head.sha] if on_base else [head.sha, base]
            message = commit_message(job, project, base, digest)
            clone.push(clone.git.commit(tree, parents, message, author, job.created_at), branch)

    await asyncio.to_thread(push)
    return branch


async def _choose_branch(upstream: Upstream, fork: Remote, job: Job, project: Project) -> str:
    """An earlier day's branch is kept until its pull request closes."""
    stem = f"{PREFIXES[project]}/{job.op}-"
    for branch in sorted(await asyncio.to_thread(_branches, fork, f"{stem}*"), reverse=True):
        if re.fullmatch(rf"{stem}\d{{8}}", branch):
            pulls = await upstream.pulls_from(branch)
            if not pulls or any(pull.open or job_marker(job) in pull.body for pull in pulls):
                return branch
    return f"{stem}{job.created_at:%Y%m%d}"


def _branches(remote: Remote, pattern: str) -> dict[str, str]:
    with cloning(remote) as clone:
        return clone.branches(pattern)


def _require_ours(head: Commit, us: Author, branch: str, fork: Remote) -> None:
    # The head is enough to look at, since we never commit on top of anyone else.
    if {head.author_email, head.committer_email} != {us.email}:
        raise Problem(f"Someone else has pushed to {branch} in {fork.name}, so it was left alone.")

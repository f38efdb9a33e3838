"""This module reads a project's files for a runner, which never reaches GitHub itself."""

from bot.forge.git import cloning
from bot.forge.protocols import Remote
from bot.model.errors import Outage, Problem
from runners.protocol import Sources

MAX_FILES = 20_000
MAX_BYTES = 64 * 2**20


def project_at(github_url: str, repository: str, ref: str) -> Sources:
    """No token is sent, so that nobody learns of a private repository through the bot."""
    try:
        with cloning(Remote(repository, f"{github_url.rstrip('/')}/{repository}.git")) as clone:
            commit = clone.fetch_ref(ref).sha
            if len(paths := clone.paths(commit)) > MAX_FILES:
                raise Problem(f"{repository} has more than {MAX_FILES} files.")
            files = clone.files(commit, (), MAX_BYTES)
    except Outage as outage:
        # GitHub asks for a login where a repository is private or does not exist.
        if outage.part == "machine_user" or "not our ref" in str(outage):
            raise Problem(f"There is no public repository {repository} with {ref}.") from None
        raise
    return Sources(commit=commit, files={path: files[path] for path in paths})

"""An upstream's files for a runner, whose own checkout may be behind."""

from collections.abc import Sequence

from bot.forge.ports import Remote
from bot.jobs import Project
from bot.publish.git import cloning
from runners.protocol import Sources
from runners.protocol.paths import PADDLE_FOLDERS, PCAT_FOLDERS

FOLDERS: dict[Project, Sequence[str]] = {"paddle": PADDLE_FOLDERS, "pcat": PCAT_FOLDERS}


def sources_at(remote: Remote, ref: str, project: Project) -> Sources:
    with cloning(remote) as clone:
        commit = clone.fetch_ref(ref).sha
        return Sources(commit=commit, files=clone.files(commit, FOLDERS[project]))

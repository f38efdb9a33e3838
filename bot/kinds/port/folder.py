"""This module reads a port's folder in a repository, and never lets a person's edit be replaced."""

from collections.abc import Mapping

from bot.forge.git import Clone
from bot.model.errors import Problem
from runners.protocol.port_folder import CHECKSUMS, MAX_BYTES, bears_on, checksums_in, is_edited


def files_under(clone: Clone, commit: str, folder: str) -> dict[str, bytes]:
    """Return the files by their paths within the folder. A link's content is its target."""
    found = clone.files(commit, [f"{folder}/"], MAX_BYTES)
    return {path.removeprefix(f"{folder}/"): content for path, content in found.items()}


def earlier_files(folder: str, files: Mapping[str, str], clone: Clone, base: str) -> list[str]:
    """Return the paths of the earlier port, which make way for the new one. Other files stay."""
    present = files_under(clone, base, folder)
    earlier = checksums_in(present.get(CHECKSUMS, b""))
    edited = [
        name
        for name, content in sorted(present.items())
        if bears_on(name, earlier, files) and is_edited(name, content, earlier, files)
    ]
    if edited:
        what = f"has changes that opferry did not make, in {', '.join(edited[:5])}"
        what = what if earlier else f"has no {CHECKSUMS}, so opferry cannot tell if it was edited"
        raise Problem(
            f"{folder} {what}. It was left as it is. To replace it, remove or rename the folder "
            "and comment `/retry`. To compare, run `opferry port` in a checkout."
        )
    return [f"{folder}/{name}" for name in present if name in earlier]

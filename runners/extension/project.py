"""A project is worked on in a copy, which has only plain files and links that stay inside it."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from runners.host.cache import digest
from runners.protocol import Sources

MAX_FILES = 50_000
MAX_BYTES = 2**30
LEFT_BEHIND = (
    *(".git", ".hg", ".tox", ".opferry", ".*_cache", "__pycache__", "__MACOSX", "node_modules"),
    *("*.egg-info", "lib.linux-*", "temp.linux-*", "*.cpython-*.so", "*.abi3.so", "*.pyc"),
)
NOT_THE_PROJECT = ("pyvenv.cfg", "conda-meta", "site/opferry_adapter")
"""A folder that has one of these is an environment, or an earlier output."""


class BadProject(Exception):
    """The folder is not one that this job can take. The message says why."""


def files_in(root: Path, skip: Callable[[Path], bool] = lambda path: False) -> Iterator[Path]:
    """Yield files and links in a fixed order, without following links."""
    for folder, folders, names in os.walk(root):
        inner = [path for name in sorted(folders) if not skip(path := Path(folder, name))]
        folders[:] = [path.name for path in inner]
        yield from (path for path in inner if path.is_symlink())
        yield from (path for name in sorted(names) if not skip(path := Path(folder, name)))


def copy_project(root: Path, to: Path, without: tuple[Path, ...]) -> None:
    def skip(path: Path) -> bool:
        named = path in without or any(fnmatch(path.name, pattern) for pattern in LEFT_BEHIND)
        return named or any(os.path.lexists(path / sign) for sign in NOT_THE_PROJECT)

    root, found, size = root.resolve(), [], 0
    for path in files_in(root, skip):
        found.append(path)
        size += path.lstat().st_size
        if len(found) > MAX_FILES or size > MAX_BYTES:
            raise BadProject(
                f"{root} has more than {MAX_FILES} files or {MAX_BYTES >> 30} GiB. "
                "Name the extension's own folder."
            )
    for path in found:
        target = to / path.relative_to(root)
        target.parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink():
            target.symlink_to(os.path.relpath(os.path.realpath(path), path.parent))
        elif path.is_file():
            shutil.copyfile(path, target)
            target.chmod(0o755 if os.access(path, os.X_OK) else 0o644)
    scrub(to)


def write_project(sources: Sources, to: Path) -> None:
    for name, data in sources.files.items():
        (to / name).parent.mkdir(parents=True, exist_ok=True)
        (to / name).write_bytes(data)
        (to / name).chmod(0o755 if data.startswith(b"#!") else 0o644)


def scrub(root: Path) -> None:
    """Remove whatever could lead a reader out of a folder that the project's code has written."""
    root = root.resolve()
    for path in list(files_in(root)):
        if path.is_symlink():
            link = path.readlink()
            climbs = os.path.normpath(path.parent.relative_to(root) / link).startswith("..")
            inside = Path(os.path.realpath(path)).is_relative_to(root) and path.exists()
            if link.is_absolute() or climbs or not inside:
                path.unlink()
        elif not path.is_file():
            path.unlink()


def folder_digest(root: Path, skip: Callable[[Path], bool] = lambda path: False) -> str:
    parts: list[str | bytes] = []
    for path in files_in(root, skip):
        parts.append(os.fsencode(path.relative_to(root)))
        if path.is_symlink():
            parts.append(os.fsencode(path.readlink()))
        else:
            with path.open("rb") as file:
                parts.append(hashlib.file_digest(file, "sha256").digest())
    return digest(*parts)

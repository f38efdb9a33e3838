"""A private copy of the files that a job reads, and patches against it.

A user's checkout is read through git's object store alone: its files, index, branches and remotes
stay as they are, and uncommitted work is not seen.
"""

import codecs
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import git

from runners.host.cache import digest
from runners.host.machine import MachineError
from runners.protocol import Patch


@dataclass(frozen=True)
class Tree:
    files: Mapping[str, bytes]
    """By path from the repository's root."""
    commit: str | None = None

    @classmethod
    def from_folder(cls, root: Path, folder: str) -> "Tree":
        paths = (path for path in (root / folder).rglob("*") if path.is_file())
        return cls({path.relative_to(root).as_posix(): path.read_bytes() for path in paths})

    @classmethod
    def from_checkout(cls, root: Path, branch: str | None, folders: Iterable[str]) -> "Tree":
        """The upstream's `branch` where the checkout tracks it, else what is checked out."""
        try:
            with git.Repo(root) as repo:
                return cls._at(repo, _start(repo, branch), folders)
        except (git.InvalidGitRepositoryError, git.NoSuchPathError) as error:
            raise MachineError(f"{root} is not the top folder of a git checkout.") from error
        except (git.GitError, ValueError) as error:
            raise MachineError(f"git cannot read the checkout at {root}: {error}") from error

    @classmethod
    def _at(cls, repo: git.Repo, commit: str, folders: Iterable[str]) -> "Tree":
        files = {}
        for row in filter(None, repo.git.ls_tree("-rz", commit, "--", *folders).split("\0")):
            _, kind, sha, path = row.split(maxsplit=3)
            if kind == "blob":
                files[path] = repo.odb.stream(bytes.fromhex(sha)).read()
        return cls(files, commit)

    @cached_property
    def digest(self) -> str:
        return digest(*(part for path in sorted(self.files) for part in (path, self.files[path])))

    def __contains__(self, path: str) -> bool:
        return path in self.files

    def under(self, folder: str) -> list[str]:
        return sorted(path for path in self.files if path.startswith(f"{folder}/"))

    def text(self, path: str) -> str:
        """A file with plain newlines and no byte order mark; empty if there is none."""
        try:
            return self.files.get(path, b"").decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError as error:
            raise MachineError(f"{path} is not UTF-8 (byte {error.start}).") from error

    def with_texts(self, texts: Mapping[str, str]) -> "Tree":
        """A changed copy, in which each file keeps its line endings and its byte order mark."""
        files = dict(self.files)
        for path, text in texts.items():
            old = files.get(path, b"")
            mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
            files[path] = mark + text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()
        return replace(self, files=files)

    def write(self, folder: str, to: Path) -> Path:
        """Put the files under `folder` into `to`."""
        for path in self.under(folder):
            _write(to / path.removeprefix(f"{folder}/"), self.files[path])
        return to

    def changed_since(self, base: "Tree") -> list[str]:
        return sorted(path for path, data in self.files.items() if base.files.get(path) != data)

    def patch_since(self, base: "Tree") -> Patch | None:
        paths = self.changed_since(base)
        if not paths:
            return None
        with tempfile.TemporaryDirectory() as folder, git.Repo.init(folder) as repo:
            trees = [_git_tree(repo, tree.files, paths) for tree in (base, self)]
            diff = repo.git.diff_tree("-p", *trees, strip_newline_in_stdout=False)
        originals = {path: base.files[path].decode() for path in paths if path in base}
        return Patch(diff=diff, base_commit=base.commit, originals=originals)


@dataclass(frozen=True)
class Trees:
    paddle: Tree
    pcat: Tree


def _start(repo: git.Repo, branch: str | None) -> str:
    known = {ref.name: ref for ref in repo.references}
    names = (f"upstream/{branch}", f"origin/{branch}", branch) if branch else ()
    start = next((known[name] for name in names if name in known), repo.head)
    if not start.is_valid():
        raise MachineError(f"The checkout at {repo.working_dir} has no commit.")
    return start.commit.hexsha


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _git_tree(repo: git.Repo, files: Mapping[str, bytes], paths: Iterable[str]) -> str:
    """Plumbing only, so that the user's git settings cannot alter the bytes."""
    present = [path for path in paths if path in files]
    blobs = [Path(repo.working_dir, str(number)) for number in range(len(present))]
    for blob, path in zip(blobs, present, strict=True):
        blob.write_bytes(files[path])
    shas = repo.git.hash_object("-w", "--no-filters", *blobs).split() if blobs else []
    rows = zip(shas, present, strict=True)
    repo.git.update_index("--add", *(("--cacheinfo", "100644", sha, path) for sha, path in rows))
    return str(repo.git.write_tree())

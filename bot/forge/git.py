"""Git works in a throwaway repository, which has no work tree and only the files that are read."""

import contextlib
import datetime
import io
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import git

from bot.forge.protocols import Author, Remote
from bot.model.errors import Outage, Problem, Transient
from runners.host.disk import says_full, temporary_folder_fault

# The token goes from the environment straight to git, never into a file, a URL or an argument.
CREDENTIAL_HELPER = '!f() { echo username=x-access-token; echo "password=$GIT_TOKEN"; }; f'
SCRATCH_PREFIX = "opferry-git-"
STALLED_SECONDS = 120
NETWORK_FAILURES = ("unable to access", "could not fetch", "rpc failed", "hung up")
REFUSALS = ("error: 403", "[remote rejected]")
ABSENCES = ("not found", "couldn't find remote ref")


class GitFailed(Problem):
    """The message is git's own."""


@dataclass(frozen=True)
class Change:
    path: str
    status: str
    old_mode: str
    new_mode: str
    binary: bool


@dataclass(frozen=True)
class Commit:
    sha: str
    author_email: str
    committer_email: str
    message: str


class Git:
    """This is Git commands on one bare repository, untouched by the user's own configuration."""

    def __init__(self, folder: Path, **environment: str) -> None:
        self.folder = folder
        self._environment = {
            "GIT_DIR": str(folder),
            "GIT_INDEX_FILE": str(folder / "index"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            # Otherwise curl signs in with the user's netrc, before git can give our token.
            "HOME": str(folder),
            "NETRC": os.devnull,
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ASKPASS": "",
            "GIT_LITERAL_PATHSPECS": "1",
            **environment,
        }

    def __call__(self, *arguments: str, stdin: str = "", **environment: str) -> str:
        return self.raw(*arguments, stdin=stdin, **environment).decode(errors="replace")

    def raw(self, *arguments: str, stdin: str = "", **environment: str) -> bytes:
        with tempfile.TemporaryFile() as stream:
            stream.write(stdin.encode())
            stream.seek(0)
            status, output, errors = git.Git(self.folder).execute(
                ["git", *arguments],
                istream=stream,
                env=self._environment | environment,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
            )
        if status:
            raise _failure(errors.strip()[-2000:])
        return output

    def commit(
        self, tree: str, parents: Sequence[str], message: str, by: Author, at: datetime.datetime
    ) -> str:
        """The same arguments give the same commit, so a repeated push changes nothing."""
        fields = {"NAME": by.login, "EMAIL": by.email, "DATE": f"{at.timestamp():.0f} {at:%z}"}
        identity = {
            f"GIT_{who}_{key}": value
            for who in ("AUTHOR", "COMMITTER")
            for key, value in fields.items()
        }
        options = [f"-p{parent}" for parent in parents]
        return self("commit-tree", tree, *options, stdin=message, **identity)


class Clone:
    def __init__(self, folder: Path, remote: Remote) -> None:
        self.remote = remote
        configuration = {
            "remote.origin.url": remote.url,
            f"credential.{remote.url}.helper": CREDENTIAL_HELPER,
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": str(STALLED_SECONDS),
            "maintenance.auto": "false",
            "core.fsync": "none",
        }
        environment = {"GIT_TOKEN": remote.token or "", "GIT_CONFIG_COUNT": str(len(configuration))}
        for index, (key, value) in enumerate(configuration.items()):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        self.git = Git(folder, **environment)
        self.git("init", "--bare", "--quiet", "--template=")

    def branches(self, pattern: str) -> dict[str, str]:
        """Return the remote's branches that match a glob, with their heads."""
        listed = self._online("ls-remote", "--heads", "origin", f"refs/heads/{pattern}")
        pairs = (line.split("\trefs/heads/", 1) for line in listed.splitlines())
        return {name: sha for sha, name in pairs}

    def fetch(self, branch: str) -> Commit:
        return self.fetch_ref(f"refs/heads/{branch}")

    def fetch_ref(self, ref: str) -> Commit:
        """Fetch a ref by its full name, or a commit by its SHA."""
        self._online("fetch", "--depth=1", "--filter=blob:none", "--no-tags", "origin", ref)
        shown = self.git("log", "-1", "--format=%H%x00%ae%x00%ce%x00%B", "FETCH_HEAD")
        return Commit(*shown.split("\0", 3))

    def files(self, tree: str, paths: Sequence[str], limit: int | None = None) -> dict[str, bytes]:
        """Return the files at or under these paths. Past `limit` bytes in all, none is read."""
        blobs = {path: sha for _, kind, sha, path in self._listed(tree, paths) if kind == "blob"}
        # A comparison fetches what it lacks at once; `cat-file` would ask for each file in turn.
        nothing = self.git("mktree")
        self._online("diff-tree", "-r", "--shortstat", nothing, tree, "--", *paths)
        asked = "".join(f"{sha}\n" for sha in blobs.values())
        if limit is not None:
            sizes = self.git("cat-file", "--batch-check=%(objectsize)", stdin=asked)
            if sum(map(int, sizes.split())) > limit:
                raise Problem(f"{self.remote.name} has more than {limit >> 20} MiB of sources.")
        stream, files = io.BytesIO(self.git.raw("cat-file", "--batch", stdin=asked)), {}
        for path in blobs:
            files[path] = stream.read(int(stream.readline().split()[2]))
            stream.readline()
        return files

    def paths(self, tree: str) -> list[str]:
        """Return the paths of the commit's plain files, without its links."""
        return [path for mode, _, _, path in self._listed(tree, ()) if mode.startswith("100")]

    def with_files(self, base: str, files: Mapping[str, str], removed: Sequence[str]) -> str:
        """Return the tree of `base` with these files, and without those in `removed`."""
        self.git("read-tree", base)
        entries = [f"0 {'0' * len(base)}\t{path}" for path in removed]
        for path, text in files.items():
            entries.append(f"100644 {self.git('hash-object', '-w', '--stdin', stdin=text)}\t{path}")
        self.git("update-index", "-z", "--index-info", stdin="\0".join([*entries, ""]))
        return self.git("write-tree", "--missing-ok")

    def apply(self, base: str, diff: str) -> str:
        """Return the tree of `base` with the patch applied."""
        self.git("read-tree", base)
        self.git("apply", "--cached", "--whitespace=nowarn", stdin=diff)
        # Without --missing-ok, git would download every file to see that it exists.
        return self.git("write-tree", "--missing-ok")

    def changes(self, base: str, tree: str) -> list[Change]:
        """Return what really differs. A rename shows as a deletion and an addition."""
        compare = ("diff-tree", "-r", "-z", "--no-renames", base, tree)
        counts = self.git(*compare, "--numstat").split("\0")
        fields = self.git(*compare, "--raw").split("\0")
        changes = []
        for summary, path in zip(fields[:-1:2], fields[1::2], strict=True):
            old_mode, new_mode, _, _, status = summary.removeprefix(":").split()
            changes.append(Change(path, status, old_mode, new_mode, f"-\t-\t{path}" in counts))
        return changes

    def push(self, commit: str, branch: str) -> None:
        """Push without force, so that no commit which arrived meanwhile is replaced."""
        self._online("push", "origin", f"{commit}:refs/heads/{branch}")

    def _listed(self, tree: str, paths: Sequence[str]) -> list[list[str]]:
        """Return each entry's mode, kind, SHA and path."""
        rows = self.git("ls-tree", "-rz", tree, "--", *paths).split("\0")
        return [row.split(maxsplit=3) for row in rows if row]

    def _online(self, *arguments: str) -> str:
        try:
            return self.git(*arguments)
        except Problem as failure:
            said = f"git {arguments[0]} failed for {self.remote.name}:\n{failure}"
            absent = any(sign in str(failure) for sign in ABSENCES) and not self.remote.new
            if isinstance(failure, Outage) and not absent:
                raise Outage(failure.part, said) from None
            raise (Problem if absent or _refused(str(failure)) else Transient)(said) from None


def _failure(said: str) -> Problem:
    # Git has many words for a write that failed, so the folder is looked at too.
    if fault := temporary_folder_fault() or (says_full(said) and said):
        return Outage("temporary_folder", fault)
    if "authentication failed" in said.lower():
        return Outage("machine_user", said)
    lost = any(sign in said.lower() for sign in NETWORK_FAILURES)
    return Outage("github", said) if lost and not _refused(said) else GitFailed(said)


def _refused(said: str) -> bool:
    """Say whether the server gave a no that it would give again. Losing a race is not one."""
    raced = "cannot lock ref" in said or "failed to update ref" in said
    return not raced and any(sign in said.lower() for sign in REFUSALS)


@contextlib.contextmanager
def cloning(remote: Remote) -> Iterator[Clone]:
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, ignore_cleanup_errors=True) as folder:
        yield Clone(Path(folder), remote)

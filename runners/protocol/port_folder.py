"""These rules about a port's folder hold on a disk and in a repository alike."""

import hashlib
import re
from collections.abc import Iterable, Mapping

CHECKSUMS = "generated.sha256"
"""This file lists what opferry wrote in a folder, in the format of `sha256sum`."""
MANIFEST = "extension.json"
"""A port of an extension's op has this file in the place of `schemas.yaml`."""
MAX_FILES = 500
MAX_BYTES = 32 * 2**20

_COMPILED = re.compile(r"\w+_op/csrc/.*\.(?:asc|h)")
_UNIT = re.compile(r"([A-Za-z]\w{0,100})_op/csrc/.*\.asc", re.ASCII)
_NOT_CHECKED = re.compile(
    r"(?:build|dist)/.*|(?:.*/)?(?:\.[^/]*|__pycache__|[^/]*\.egg-info)(?:/.*)?|.*\.(?:so|o|md)"
)


def digest_of(content: bytes) -> str:
    """A checkout can change the ends of lines, and that is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def with_checksums(files: Mapping[str, str]) -> dict[str, str]:
    lines = (f"{digest_of(text.encode())}  {name}\n" for name, text in sorted(files.items()))
    return {**files, CHECKSUMS: "".join(lines)}


def checksums_in(listing: bytes) -> dict[str, str]:
    lines = listing.decode("utf-8-sig", errors="replace").splitlines()
    return {name.strip(): digest for digest, _, name in (line.partition(" ") for line in lines)}


def bears_on(name: str, earlier: Mapping[str, str], files: Mapping[str, str]) -> bool:
    """Tell whether a new port would replace or remove this file, or would compile it."""
    return name in earlier or name in files or bool(_COMPILED.fullmatch(name))


def is_edited(
    name: str, content: bytes, earlier: Mapping[str, str], files: Mapping[str, str]
) -> bool:
    """Tell whether a file that bears on a port is neither the earlier port's nor the new one's."""
    new = digest_of(files[name].encode()) if name in files else None
    return digest_of(content) not in (earlier.get(name), new)


def is_checked(name: str) -> bool:
    """Tell whether `check-port` reads this file. It leaves out documents and what a build makes."""
    return not _NOT_CHECKED.fullmatch(name)


def op_in(names: Iterable[str]) -> str | None:
    """Return the op that a port's package is named after, if these are the files of one port."""
    ops = {found[1] for found in map(_UNIT.fullmatch, names) if found}
    return ops.pop() if len(ops) == 1 else None

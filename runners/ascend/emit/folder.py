"""This module writes a port to disk, and never replaces or removes what a person wrote."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path

from runners.ascend.emit import package
from runners.protocol.port_folder import (
    CHECKSUMS,
    bears_on,
    checksums_in,
    digest_of,
    is_edited,
    with_checksums,
)


def write_port(folder: Path, files: Mapping[str, str]) -> Path:
    """Return where the port went: to `folder`, or beside it if a person has changed that one.

    A port is replaced whole or not at all, so its report is always about the code next to it.
    """
    folder = next(place for place in _places(folder) if not _changed(place, files))
    earlier = _checksums(folder)
    stale = [path for path in folder.rglob("*") if _name(path, folder) in earlier]
    for path in (*stale, *folder.glob("*_op/_C*.so")):
        path.unlink()
    package.write(folder, with_checksums(files))
    return folder


def write_file(path: Path, text: str) -> Path:
    """Return where the text went: to `path`, or beside it if that file says something else."""
    path = next(
        place
        for place in _places(path)
        if not place.exists() or digest_of(place.read_bytes()) == digest_of(text.encode())
    )
    package.write(path.parent, {path.name: text})
    return path


def _places(path: Path) -> Iterator[Path]:
    yield path
    yield path.with_name(f"{path.name}.new")
    yield from (path.with_name(f"{path.name}.new{number}") for number in itertools.count(2))


def _changed(folder: Path, files: Mapping[str, str]) -> bool:
    """Say whether a person has edited a file of the port, or added one that the build compiles."""
    earlier = _checksums(folder)
    return any(
        path.is_symlink() or is_edited(name, path.read_bytes(), earlier, files)
        for path in folder.rglob("*")
        if bears_on(name := _name(path, folder), earlier, files)
    )


def _checksums(folder: Path) -> dict[str, str]:
    listing = folder / CHECKSUMS
    return checksums_in(listing.read_bytes()) if listing.is_file() else {}


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()

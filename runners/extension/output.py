"""This is the folder that `opferry extension --out` fills."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from runners.compat.public import COMPAT, Tree
from runners.extension.project import BadProject

FOLDERS = ("site", "include")
MARK = "site/opferry_adapter"


def check_output(out: Path) -> None:
    """These folders are replaced whole, so they must come from an earlier run."""
    for name in () if (out / MARK).is_dir() else FOLDERS:
        if any((out / name).glob("*")):
            raise BadProject(f"{out / name} has files of yours. Name another folder with --out.")


def write_output(out: Path, sites: Sequence[Path], base: Tree, tree: Tree, needed: Tree) -> None:
    """`tree` is what the project was built with, and `needed` has only what it uses."""
    for name in FOLDERS:
        shutil.rmtree(out / name, ignore_errors=True)
    (out / MARK).mkdir(parents=True)
    for site in reversed(sites):
        shutil.copytree(site, out / "site", dirs_exist_ok=True, ignore=lambda *_: [".done"])
    tree.write(COMPAT, out / "include")
    patch = needed.patch_since(base)
    (out / "paddle.patch").write_bytes(patch.diff.encode() if patch else b"")
    # PCAT's tests and documents state evidence, so only a compat job writes them.
    (out / "pcat.patch").write_bytes(b"")

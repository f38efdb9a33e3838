"""clang-format 13 and cpplint, set as Paddle and PCAT set them."""

import difflib
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from runners.compat.tree import Tree
from runners.cpp.formatting import formatted, formatted_all

_IGNORED = "-readability/fn_size,-build/include_what_you_use,-build/c++11,-whitespace/parens"

Faults = dict[str, list[str]]
"""By file."""


def with_changes_formatted(old: str, new: str) -> str:
    """Run clang-format on the lines of `new` that differ from `old`."""
    matcher = difflib.SequenceMatcher(None, old.splitlines(), new.splitlines())
    changes = (change for change in matcher.get_opcodes() if change[0] != "equal")
    lines = [f"--lines={start + 1}:{max(end, start + 1)}" for *_, start, end in changes]
    return formatted(new, *lines) if lines else new


def format_faults(base: Tree, tree: Tree, paths: Iterable[str]) -> Faults:
    """Those files in which clang-format would touch a changed line."""
    texts = {path: tree.text(path) for path in paths}
    new = [path for path in texts if path not in base]
    again = dict(zip(new, formatted_all([texts[path] for path in new]), strict=True))
    for path, text in texts.items():
        if path in base:
            again[path] = with_changes_formatted(base.text(path), text)
    return {
        path: [f"clang-format would change {path}"] * (again[path] != texts[path]) for path in texts
    }


def lint_faults(base: Tree, tree: Tree, paths: Sequence[str], *, licence: bool) -> Faults:
    """What cpplint says of these files that it did not say before."""
    if not paths:
        return {}
    with tempfile.TemporaryDirectory() as folder:
        copies = {
            f"{side}/{path}": version.text(path).encode()
            for side, version in (("old", base), ("new", tree))
            for path in paths
            if path in version
        }
        for side in ("old", "new"):
            Tree(copies).write(side, Path(folder, side))
        ignored = _IGNORED if licence else f"{_IGNORED},-legal/copyright"
        command = [sys.executable, "-m", "cpplint", "--quiet", f"--filter={ignored}", *copies]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    found = re.findall(r"^(old|new)/(\S+?):\d+:\s+(.*)$", done.stderr, re.MULTILINE)
    if done.returncode and not found:
        return {path: [f"cpplint did not run: {done.stderr[-200:]}"] for path in paths}

    def said(side: str, path: str) -> Counter[str]:
        return Counter(f"{path}: {row[2]}" for row in found if row[:2] == (side, path))

    return {path: list(said("new", path) - said("old", path)) for path in paths}

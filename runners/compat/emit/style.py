"""clang-format 13 and cpplint, set as Paddle and PCAT set them."""

import difflib
import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import lru_cache
from pathlib import Path

from runners.compat.toolchain import package_dir
from runners.compat.tree import Tree

_STYLE = (
    "{BasedOnStyle: Google, BinPackArguments: false, BinPackParameters: false,"
    " IncludeBlocks: Preserve}"
)
_IGNORED = "-readability/fn_size,-build/include_what_you_use,-build/c++11,-whitespace/parens"
_CPP = (".h", ".cc", ".cpp")


@lru_cache(maxsize=64)
def formatted(text: str, *options: str) -> str:
    program = package_dir("clang_format") / "data/bin/clang-format"
    command = [str(program), f"--style={_STYLE}", "--assume-filename=source.h", *options]
    return subprocess.check_output(command, input=text, encoding="utf-8")


def format_faults(base: Tree, tree: Tree) -> list[str]:
    """The changed files in which clang-format would touch a changed line."""
    faults = []
    for path in _changed(base, tree):
        text = tree.text(path)
        matcher = difflib.SequenceMatcher(None, base.text(path).splitlines(), text.splitlines())
        changes = (change for change in matcher.get_opcodes() if change[0] != "equal")
        lines = [f"--lines={start + 1}:{max(end, start + 1)}" for *_, start, end in changes]
        if lines and formatted(text, *lines) != text:
            faults.append(f"clang-format would change {path}")
    return faults


def lint_faults(base: Tree, tree: Tree, *, licence: bool) -> list[str]:
    """What cpplint says of the changed files that it did not say before."""
    paths = _changed(base, tree)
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
        return [f"cpplint did not run: {done.stderr[-200:]}"]
    old, new = (
        Counter(f"{path}: {message}" for side, path, message in found if side == wanted)
        for wanted in ("old", "new")
    )
    return list(new - old)


def _changed(base: Tree, tree: Tree) -> list[str]:
    return [path for path in tree.changed_since(base) if path.endswith(_CPP)]

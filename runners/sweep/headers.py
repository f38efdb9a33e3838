"""What Paddle's compat headers offer an extension."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from runners.compat.tree import Tree
from runners.machine import MachineError
from runners.protocol.paths import COMPAT
from runners.sweep.declared import Declared
from runners.sweep.syntax import parse

API_FOLDER = "torch/csrc/api/include/"
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"].*$', re.MULTILINE)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Offer:
    headers: frozenset[str]
    """As an `#include` spells them."""
    declared: Declared


def offer_of(tree: Tree) -> Offer:
    texts = {
        path.removeprefix(f"{COMPAT}/"): tree.text(path)
        for path in tree.under(COMPAT)
        if path.endswith((".h", ".cuh"))
    }
    headers = frozenset(texts) | {path.removeprefix(API_FOLDER) for path in texts}
    expanded = _expand(texts, headers)
    declared = Declared()
    declared.macros.update(_DEFINE.findall(expanded))
    declared.add(parse(_for_the_grammar(expanded)))
    return Offer(headers, declared)


def _expand(texts: dict[str, str], headers: frozenset[str]) -> str:
    """Macros declare many names, such as `kFloat`, so run the preprocessor over all the headers.

    What they include from elsewhere is left out, so that the CUDA ones need no CUDA.
    """
    with tempfile.TemporaryDirectory() as folder:
        for path, text in texts.items():
            file = Path(folder, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            own = _INCLUDE.sub(lambda line: _own_include(line[1], headers), text)
            # g++ takes equal files for one under `#pragma once`.
            file.write_text(f"{own}\n// {path}\n", encoding="utf-8")
        flags = ["-E", "-P", "-dD", "-w", "-nostdinc", "-std=c++17", "-DPADDLE_WITH_CUDA"]
        done = subprocess.run(
            ["g++", *flags, f"-I{folder}", f"-I{folder}/{API_FOLDER}", "-x", "c++", "-"],
            input="".join(f"#include <{path}>\n" for path in texts),
            capture_output=True,
            encoding="utf-8",
        )
    if done.returncode:
        raise MachineError(f"g++ cannot preprocess the compat headers: {done.stderr[:1000]}")
    return done.stdout


def _own_include(path: str, headers: frozenset[str]) -> str:
    path = path.removeprefix(f"{COMPAT}/")
    return f"#include <{path}>" if path in headers else ""


def _for_the_grammar(expanded: str) -> str:
    # It takes `= T{}` as a default argument and not `= {}`.
    code = re.sub(r"(?m)^#.*$", "", expanded)
    return re.sub(r"=\s*\{\s*\}", "= T{}", code)

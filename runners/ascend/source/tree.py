"""This module reads the files of a PyTorch tree as nvcc would see them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from runners.ascend.rules import Rules
from runners.ascend.source.items import Item, items_of
from runners.ascend.source.operators import Operators
from runners.ascend.translate.exclude import without_excluded
from runners.ascend.translate.ptx import with_plain_branches
from runners.aten.native_functions import NATIVE
from runners.cpp.code import Code
from runners.cpp.conditionals import Preprocessor, Resolved, Undecided
from runners.cpp.files import MAX_BYTES, Unreadable, read_source
from runners.cpp.macros import DEVICE, REGISTER_DISPATCH
from runners.host.doctor import clang
from runners.host.machine import MachineError
from runners.protocol.port import Finding

_ROOTS = ("aten/src/", "")
_JIT = "AT_USE_JITERATOR"


@dataclass(frozen=True)
class File:
    code: Code
    """The code has no dead branches, and no dispatch on double or complex."""
    items: list[Item]
    exclusions: list[Finding]
    undecided: list[Undecided]


@cache
def wheel_include() -> Path:
    spec = find_spec("torch")
    assert spec and spec.origin
    return Path(spec.origin).with_name("include")


def include_name(path: str) -> str:
    return path.removeprefix(_ROOTS[0])


def is_shared(path: str) -> bool:
    """Tell whether the installed torch has this header too, for its CPU code."""
    cuda = "/cuda/" in path or not path.endswith(".h")
    return not cuda and (wheel_include() / include_name(path)).is_file()


class Tree:
    def __init__(self, root: Path, rules: Rules) -> None:
        self.root, self.rules = root, rules
        self.text = cache(self._text)
        self._files: dict[str, File] = {}
        self._preprocessor = Preprocessor(clang() or "clang++", rules.defines, rules.undefined)
        self._resolved = cache(self._resolve)
        self._searched = cache(lambda path: self.text(path) if self._is_code(path) else "")

    @cached_property
    def operators(self) -> Operators:
        return Operators(self.root)

    @property
    def version(self) -> str:
        exists = (self.root / "version.txt").is_file()
        return self.text("version.txt").strip()[:40] if exists else "unknown"

    @cached_property
    def cuda_files(self) -> list[str]:
        """List the CUDA sources, including those that PyTorch's build generates from ufuncs."""
        found = (*self._listed("cuda/*.cu"), *self._listed("cuda/*.cpp"))
        return [*found, *self.operators.ufunc_sources]

    @cached_property
    def host_files(self) -> list[str]:
        return self._listed("*.cpp")

    @cached_property
    def stubs(self) -> set[str]:
        """Return the dispatch stubs that have a CUDA kernel."""
        texts = map(self.text, self.cuda_files)
        return {stub for text in texts for stub in REGISTER_DISPATCH.findall(text)}

    def file(self, path: str) -> File:
        """Every thread gets the same object for a path, because items compare by identity."""
        # Two threads may parse at once. `functools.cache` would give each its own result.
        return self._files.get(path) or self._files.setdefault(path, self._parse(path))

    def includes(self, path: str) -> list[str]:
        return [include.path for include in self._resolved(path).code.includes]

    def mentioning(self, word: str, paths: list[str]) -> Iterator[str]:
        whole = re.compile(rf"{word}\b(?<!\w{word})")
        return (path for path in paths if whole.search(self._searched(path)))

    def visible_from(self, path: str) -> list[str]:
        """List the file and the headers that may need migrating, each after its own includes."""
        order, seen = list[str](), set[str]()

        def visit(current: str) -> None:
            seen.add(current)
            for name in self.includes(current):
                found = self.find(name, current)
                if found and found not in seen and not self._reused(found):
                    visit(found)
            named = include_name(current) in self.rules.headers.migrated
            if named or not is_shared(current) or DEVICE.search(self.text(current)):
                order.append(current)

        visit(path)
        return order

    def find(self, name: str, includer: str) -> str | None:
        if ".." in name or name.startswith("/"):
            return None
        places = (*(root + name for root in _ROOTS), str(PurePosixPath(includer).parent / name))
        return next((place for place in places if (self.root / place).is_file()), None)

    def _is_code(self, path: str) -> bool:
        """Rule out very large files, such as Sobol's tables, which are megabytes of numbers."""
        return path in self.operators.ufunc_sources or (self.root / path).stat().st_size < MAX_BYTES

    def _reused(self, path: str) -> bool:
        name, headers = include_name(path), self.rules.headers
        return name.startswith(headers.reused) and name not in headers.migrated

    def _listed(self, pattern: str) -> list[str]:
        found = (self.root / NATIVE).glob(pattern)
        return sorted(path.relative_to(self.root).as_posix() for path in found)

    def _text(self, path: str) -> str:
        if path in self.operators.ufunc_sources:
            return self.operators.ufunc_sources[path]
        try:
            return read_source(self.root / path).replace("\r\n", "\n").rstrip() + "\n"
        except Unreadable as why:
            raise MachineError(f"Cannot read {self.root / path}: {why}") from None

    def _resolve(self, path: str) -> Resolved:
        return self._preprocessor.resolve(with_plain_branches(Code(path, self.text(path))))

    def _parse(self, path: str) -> File:
        resolved = self._resolved(path)
        code, exclusions = without_excluded(resolved.code, self.rules)
        reason = "the jiterator branch is left out, for its plain one"
        exclusions += (
            Finding(rule="jit", file=path, line=line, reason=reason)
            for line, condition in resolved.not_taken
            if _JIT in condition
        )
        return File(code, items_of(code), exclusions, resolved.undecided)

"""This module finds the ops and the other APIs that a project's CPU sources use."""

import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from runners.aten.ops import all_ops
from runners.cpp.files import Unreadable, read_source
from runners.extension.inside.places import PROJECT
from runners.extension.plan import Module, shown
from runners.extension.project import files_in
from runners.protocol.apis import all_apis

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?\*/|(?<!include )(?<!include)"(?:\\.|[^"\\\n])*"', re.DOTALL
)
_INCLUDE = re.compile(r'#\s*include\s*[<"]([^>"\n]+)[>"]')
_SCOPES = "at|c10|torch|caffe2"


class Usage:
    """It goes by words, so it may find more than is used. torch's symbols narrow that down."""

    def __init__(self, project: Path, sources: Iterable[Path]) -> None:
        self._project, self._sources = project, [shown(source) for source in sources]

    @cached_property
    def _texts(self) -> dict[str, str]:
        """This has the code of the sources, and then of the project's headers that they reach."""
        by_name: dict[str, list[str]] = {}
        for file in files_in(self._project):
            by_name.setdefault(file.name, []).append(str(file.relative_to(self._project)))
        texts: dict[str, str] = {}
        waiting = list(self._sources)
        for path in waiting:
            if path not in texts:
                texts[path] = self._code(path)
                for name in _INCLUDE.findall(texts[path]):
                    tail = "/" + re.sub(r"^(?:\.\.?/)+", "", name)
                    waiting += (
                        p for p in by_name.get(Path(name).name, ()) if f"/{p}".endswith(tail)
                    )
        return texts

    def _code(self, path: str) -> str:
        try:
            text = read_source(self._project / path) if ".." not in Path(path).parts else ""
        except Unreadable:
            return ""
        return _NOT_CODE.sub(lambda match: "\n" * match[0].count("\n"), text)

    def _first(self, pattern: str, paths: Iterable[str] = ()) -> tuple[str, int] | None:
        for path in (*paths, *self._texts):
            text = self._texts.get(path, "")
            if match := re.search(pattern, text):
                return path, text.count("\n", 0, match.start()) + 1
        return None

    def place_in(self, source: str, word: str) -> tuple[str, int | None]:
        return self._first(rf"\b{re.escape(word)}\b", [source]) or (source, None)

    def in_any(self, files: Iterable[Path], word: str) -> bool:
        own = (shown(file) for file in files if file.is_relative_to(PROJECT))
        return any(word in self._code(path) for path in own)

    def binds(self, module: Module) -> bool:
        """Say whether a module's CPU sources give Python anything to call."""
        words = ("PYBIND11_MODULE", "TORCH_LIBRARY", "RegisterOperators", "PyInit_")
        return any(self.in_any(module.sources, word) for word in words)

    @cached_property
    def _words(self) -> set[str]:
        return {word for text in self._texts.values() for word in re.findall(r"\w+", text)}

    @cached_property
    def ops(self) -> dict[str, list[str]]:
        """This has each op that the sources may call, with its spellings there."""
        spelled = {op.api: {entry.name for entry in op.entries} & self._words for op in all_ops()}
        return {op: sorted(names) for op, names in spelled.items() if self._call_of(names)}

    def _call_of(self, names: Iterable[str]) -> tuple[str, int] | None:
        if not (any_of := "|".join(names)):
            return None
        qualified = self._first(rf"(?:(?:at|torch)::|\.|->)(?:{any_of})\b")
        return qualified or self._first(rf"(?<!std::)\b(?:{any_of})\s*\(")

    def places(self, objects: Sequence[Path]) -> dict[str, str | None]:
        """Return where each op or API is first used. `objects` are torch's, if all compile."""
        symbols = _symbols(objects)
        called = set(re.findall(r"\b(?:at|torch)::(?:Tensor(?:Base)?::)?(\w+)[(<]", symbols))
        called |= {name for op in re.findall(r"at::_ops::(\w+)::", symbols) for name in _heads(op)}
        found = {
            op: self._call_of(names)
            for op, names in self.ops.items()
            if not objects or called & set(names)
        }
        for api in all_apis():
            named = (self._first(_pattern(name)) for name in api.names if self._may_use(name))
            place = next(filter(None, named), None)
            if place or any(_is_called(name, symbols) for name in api.names):
                found[api.name] = place
        return {name: place and "{}:{}".format(*place) for name, place in found.items()}

    def _may_use(self, name: str) -> bool:
        return name.endswith(".h") or name.rpartition("::")[2].partition("<")[0] in self._words


def _pattern(name: str) -> str:
    if name.endswith(".h"):
        return rf'include\s*[<"]{re.escape(name)}'
    scope, _, word = name.partition("<")[0].rpartition("::")
    if not scope:
        return rf"\b{word}\b"
    if scope.rpartition("::")[2][:1].isupper():
        return rf"(?:\.|->|::)\s*(?:template\s+)?{word}\b"
    # After `using namespace`, only a type's name is unusual enough to tell.
    return rf"\b{word}\b" if word[:1].isupper() else rf"\b(?:{_SCOPES})::(?:\w+::)*{word}\b"


def _is_called(name: str, symbols: str) -> bool:
    """An operator has no word to look for."""
    scope, _, sign = name.partition("::operator")
    owner, operator = scope.rpartition("::")[2], re.escape(f"operator{sign}(")
    pattern = rf"\b{owner}::{operator}|\b(?:at|c10)::{operator}[^)]*\b{owner}\b"
    return bool(sign and re.search(pattern, symbols))


def _heads(name: str) -> Iterator[str]:
    """`add__Tensor` is an overload of `add_`, and `sum_dim_IntList` is one of `sum`."""
    yield name
    yield from (name[:end] for end in range(len(name)) if name[end] == "_")


def _symbols(objects: Sequence[Path]) -> str:
    if not objects:
        return ""
    done = subprocess.run(["nm", "-C", *objects], capture_output=True, text=True, errors="replace")
    return "\n".join({line[19:] for line in done.stdout.splitlines()})

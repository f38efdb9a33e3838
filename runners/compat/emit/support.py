"""The shared headers: which of them some C++ needs, and adding those that a tree lacks."""

import re
from functools import cache

from runners.compat.emit.style import formatted
from runners.compat.tree import Tree
from runners.protocol.paths import COMPAT, SUPPORT
from templates import ROOT, render

_TYPES = (
    "Generator",
    "ITensorListRef",
    "List",
    "OptionalIntArrayRef",
    "SymIntArrayRef",
    "TensorList",
    "string_view",
)
_STANDARD = {
    "algorithm": "min|max|count|find|sort|reverse|any_of|all_of|clamp|rotate",
    "cmath": "ceil|isfinite|isnan|pow|ldexp|log|sqrt",
    "limits": "numeric_limits",
    "numeric": "iota",
    "optional": "optional|nullopt",
    "string": "string",
    "tuple": "tuple|get|tie",
    "utility": "swap|move|pair",
    "vector": "vector",
}


def headers_for(text: str, tree: Tree) -> list[str]:
    """The compat headers that define the adapters and the types in `text`."""
    names = {*re.findall(r"compat::(_PD_\w+)", text)}
    names |= {name for name in _TYPES if re.search(rf"\b(at|c10)::{name}\b", text)}
    return sorted({h.removeprefix(f"{COMPAT}/") for name in names if (h := _home(name, tree))})


def standard_headers_for(text: str) -> list[str]:
    return [name for name, uses in _STANDARD.items() if re.search(rf"std::({uses})\b", text)]


def with_support(tree: Tree, headers: list[str], year: int) -> Tree:
    """Add those of these that are ours, with what they include. Any that exist are left alone."""
    for path in SUPPORT:
        if path.removeprefix(f"{COMPAT}/") in headers and path not in tree:
            text = _text(path, year)
            included = re.findall(r"#include <(.*)>", text)
            tree = with_support(tree.with_texts({path: text}), included, year)
    return tree


def _home(name: str, tree: Tree) -> str | None:
    """A type that the tree has already is taken from there."""
    theirs = (path for path in tree.files if path.endswith(".h") and "/ops/" not in path)
    if name in _TYPES and (own := next((p for p in theirs if name in _types(tree.files[p])), None)):
        return own
    return _ours().get(name)


@cache
def _types(header: bytes) -> frozenset[str]:
    found = re.findall(rb"(?m)^(?:using|class|struct) (?:\w+_API )?(\w+)\b(?!;|::)", header)
    return frozenset(name.decode() for name in found)


@cache
def _ours() -> dict[str, str]:
    homes: dict[str, str] = {}
    for path in SUPPORT:
        source = (ROOT / _template(path)).read_bytes()
        defined = re.findall(r"(?m)^inline [^(]*?(_PD_\w+)\(", source.decode())
        homes |= dict.fromkeys((*defined, *_types(source)), path)
    return homes


@cache
def _text(path: str, year: int) -> str:
    return formatted(render(_template(path), year=year))


def _template(path: str) -> str:
    return f"compat/support/{path.rpartition('/')[2]}.j2"

"""This module gives each op of a file a registration of its own, with the project's own calls.

A port then keeps one op's registration, as it keeps any other declaration.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from runners.cpp.code import Code, Edit

MENTION = re.compile(r"TORCH_LIBRARY|PYBIND11_MODULE|RegisterOperators|::module_?\s*&")
_BLOCK = re.compile(
    r"(?m)^[ \t]*(\w*TORCH_LIBRARY\w*|PYBIND11_MODULE)\s*(\()"
    r"|^[ \t]*(?:static |inline )*void \w+\s*(\()\s*(?:py|pybind11)::module_?\s*&?\s*\w+\s*\)"
)
_CHAIN = re.compile(r"(?m)^[ \t]*(?:static\s+)?[\w:]+\s+\w+\s*=\s*([\w:]*RegisterOperators\(\))")
_INNER = re.compile(r"#[ \t]*define\b(?:\\\n|.)*|using namespace [\w:]+;")
"""The calls in a block may need these, so they move out of it."""
_CALL = re.compile(r"\s*\.\s*(def|impl|op)\s*\(")
_KEY = re.compile(r"(?:\w+::)*(?:DispatchKey::|k)(\w+)")
_KEYS = {
    "CUDA": "PrivateUse1",
    "AutogradCUDA": "AutogradPrivateUse1",
    **{key: key for key in ("Autograd", "CompositeExplicitAutograd", "CompositeImplicitAutograd")},
}
"""These dispatch keys are kept, under these names. The others are for other devices or modes."""


class Registration(NamedTuple):
    op: str
    namespace: str | None
    """A function of a pybind module has none."""
    line: int
    text: str
    key: str = ""
    schema: str = ""


def with_split_registrations(code: Code, module: str) -> tuple[Code, list[Registration]]:
    """In the code, each registration's `text` stands in the place of the project's blocks."""
    edits, found = list[Edit](), list[Registration]()
    for start, end, own in (*_blocks(code, module), *_chains(code)):
        if not any(directive.start <= start < directive.end for directive in code.directives):
            inner = _INNER.findall(code.uncommented, start, end)
            edits.append(Edit(start, end, "\n".join((*inner, *(each.text for each in own)))))
            found += own
    return code.edited(edits), found


def _blocks(code: Code, module: str) -> Iterator[tuple[int, int, list[Registration]]]:
    for match in _BLOCK.finditer(code.bare):
        opening = match.start(2 if match[1] else 3)
        body = re.compile(r"\s*\{").match(code.bare, code.closing(opening) + 1)
        given = [code.bare[slice(*span)] for span in code.arguments(opening)]
        if not (body and given):
            continue
        end, variable = code.closing(body.end() - 1) + 1, re.findall(r"\w*$", given[-1])[0]
        calls = list(_statements(code, body.end(), end, variable))
        if "TORCH_LIBRARY" not in (match[1] or ""):
            yield match.start(), end, _functions(code, calls)
            continue
        spelled = given[0].replace("TORCH_EXTENSION_NAME", module)
        namespace = "".join(re.findall(r"\b\w+\b(?!\s*\()", spelled))
        key = given[1] if len(given) > 2 else ""
        stable = "STABLE_" * match[1].startswith("STABLE_")
        own = [op._replace(text=stable + op.text) for op in _ops(code, calls, namespace, key)]
        yield match.start(), end, own


def _chains(code: Code) -> Iterator[tuple[int, int, list[Registration]]]:
    for match in _CHAIN.finditer(code.bare):
        own, end = [], match.end()
        for _, opening in _calls(code, end):
            end = code.closing(opening) + 1
            namespace, op, schema = _named(code, opening)
            text = f"static auto {op}_{opening} =\n    {match[1]}.op{code.text[opening:end]};"
            own += [Registration(op, namespace, code.line_of(opening), text, "", schema)] * bool(op)
        yield match.start(), code.bare.find(";", end) + 1 or end, own


def _statements(code: Code, start: int, end: int, variable: str) -> Iterator[tuple[str, int]]:
    """Yield the calls on a module and on its submodules, but not those on a class."""
    body = code.bare[start:end]
    names = "|".join((variable, *re.findall(r"(\w+)\s*=\s*\w+\.def_submodule", body)))
    for receiver in re.finditer(rf"(?<![\w.])(?:{names})\b", body):
        yield from _calls(code, start + receiver.end())


def _calls(code: Code, at: int) -> Iterator[tuple[str, int]]:
    while call := _CALL.match(code.bare, at):
        yield call[1], call.end() - 1
        at = code.closing(call.end() - 1) + 1


def _named(code: Code, opening: int) -> tuple[str, str, str]:
    """Return the namespace, the op and the schema that a call's first argument spells."""
    first = next(iter(code.arguments(opening)), (0, 0))
    text = "".join(re.findall(r'"((?:\\.|[^"\\])*)"', code.uncommented[slice(*first)]))
    name = re.match(r"\s*(?:(\w+)::)?([A-Za-z_]\w{0,99})\b", text, re.ASCII)
    return (name[1] or "", name[2], " ".join(text.split()) * ("(" in text)) if name else ("",) * 3


def _functions(code: Code, calls: list[tuple[str, int]]) -> list[Registration]:
    overloads = defaultdict[str, list[int]](list)
    for _, opening in calls:
        overloads[_named(code, opening)[1]].append(opening)
    found = []
    for op, openings in overloads.items():
        lines = "".join(f"  m.def{code.text[at : code.closing(at) + 1]};\n" for at in openings)
        text = f"PYBIND11_MODULE(_C, m) {{\n{lines}}}"
        found += [Registration(op, None, code.line_of(openings[0]), text)] * bool(op)
    return found


def _ops(
    code: Code, calls: list[tuple[str, int]], namespace: str, block_key: str
) -> Iterator[Registration]:
    for method, opening in calls:
        _, op, schema = _named(code, opening)
        given, key = [code.text[slice(*span)] for span in code.arguments(opening)], block_key
        if method == "impl" and len(given) > 2 and (named := _KEY.fullmatch(given[1])):
            key, given = named[1], [given[0], *given[2:]]
        head = f"TORCH_LIBRARY_FRAGMENT({namespace}, m)"
        if key:
            head = f"TORCH_LIBRARY_IMPL({namespace}, {_KEYS.get(key)}, m)"
        text = f"{head} {{\n  m.{method}({', '.join(given)});\n}}"
        if op and (not key or key in _KEYS):
            yield Registration(op, namespace, code.line_of(opening), text, key, schema)

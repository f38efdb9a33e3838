"""APIs' code, placed in the compat layer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from runners.compat.apis.definition import Api
from runners.compat.apis.histories import with_histories
from runners.compat.emit.edits import with_include, without_empty_namespaces
from runners.compat.emit.style import with_changes_formatted
from runners.compat.emit.support import with_support
from runners.compat.tree import Tree
from runners.cpp.code import Code, Edit
from runners.cpp.declarations import Declaration, declarations, flattened
from runners.cpp.formatting import formatted, formatted_all
from runners.cpp.merge import MARK, Unmergeable, merged, without_declarations
from runners.protocol.apis import BadApi
from runners.protocol.paths import COMPAT
from templates import render

_LAID: dict[tuple[str, Api, int, bool], Mapping[str, bytes]] = {}
"""A job lays the same APIs on the same trees many times."""
_SWAP = re.compile(r"(?m)^[ \t]*//[ \t]*@swap `(.+?)`\s*(?://\s*)?for `(.*)`[ \t]*$")
_BASE_HAS = re.compile(r'(!?)\s*BASE_HAS\(\s*"([^"]*)"\s*(?:,\s*"([^"]*)"\s*)?\)')


def with_api(tree: Tree, api: Api, year: int, only_additions: bool = False) -> Tree:
    """The tree must have what the API needs. With `only_additions`, nothing in it is replaced."""
    key = tree.digest, api, year, only_additions
    if key not in _LAID:
        _LAID[key] = with_histories(_with_api(tree, api, year, only_additions), tree).files
    return replace(tree, files=_LAID[key])


def _with_api(tree: Tree, api: Api, year: int, only_additions: bool) -> Tree:
    drafts = {
        f"{COMPAT}/{name}": _resolved(text, tree, f"{api.key}/include/{name}")
        for name, text in api.code.items()
    }
    if not only_additions:
        tree = _swapped(tree, drafts)
    drafts = {path: _SWAP.sub("", text) for path, text in drafts.items()}
    drafts = {path: text for path, text in drafts.items() if Code("", text).bare.strip()}
    changes = dict(zip(drafts, formatted_all([*drafts.values()]), strict=True))
    texts: dict[str, str] = {}
    stale: list[tuple[str | None, Declaration]] = []
    for path, change in changes.items():
        whole = ("replace", "file") in MARK.findall(change)
        if path not in tree and not whole and "#pragma once" not in change:
            continue
        if path in tree and whole and only_additions:
            continue
        if path not in tree or whole:
            texts[path] = _notice(tree.text(path), year) + MARK.sub("", change).lstrip("\n")
        else:
            try:
                result = merged(tree.text(path), change, only_additions=only_additions)
            except Unmergeable as error:
                name = path.removeprefix(COMPAT)
                raise BadApi(f"In {api.key}/include{name}, {error}.") from None
            texts[path] = result.text
            for header in result.includes:
                texts[path] = with_include(texts[path], header)
            texts[path] = with_changes_formatted(tree.text(path), texts[path])
            stale += [(None, each) for each in result.dropped if each.kind == "function"]
        if not only_additions:
            stale += [(path, each) for each in flattened(declarations(change)) if each.defined]
    headers = [each.path for change in changes.values() for each in Code("", change).includes]
    return with_support(_without_definitions(tree.with_texts(texts), stale), headers, year)


def _swapped(tree: Tree, drafts: Mapping[str, str]) -> Tree:
    for path, draft in drafts.items():
        for old, new in _SWAP.findall(draft):
            pattern = re.compile(r"\s+".join(map(re.escape, old.split())))
            if pattern.search(text := tree.text(path)) and not (old in new and new in text):
                tree = tree.with_texts({path: formatted(new.join(pattern.split(text)))})
    return tree


def _notice(old: str, year: int) -> str:
    """A file that is replaced keeps its licence."""
    found = re.match(r"(?://.*\n|\n)*\n", old)
    return found[0] if found else render("compat/paddle/licence.j2", year=year) + "\n"


def _without_definitions(tree: Tree, stale: Sequence[tuple[str | None, Declaration]]) -> Tree:
    """Remove each member's definitions outside its class, but for the one in its new file."""
    homes = {each.key: path if each.out_of_line else None for path, each in stale}
    words = {
        f"{each.scope.rpartition('::')[2]}::{re.sub('^operator.*', 'operator', each.name)}".encode()
        for _, each in stale
    }
    texts = {}
    for path in tree.under(COMPAT):
        if any(word in tree.files[path] for word in words):
            found = flattened(declarations(tree.text(path)))
            old = [each for each in found if each.out_of_line and homes.get(each.key, path) != path]
            if old:
                texts[path] = without_empty_namespaces(without_declarations(tree.text(path), old))
    return tree.with_texts(texts)


def _resolved(text: str, tree: Tree, name: str) -> str:
    """Keep one branch of each `#if` that asks about the base."""
    code, edits = Code("", text), []
    chains: list[tuple[int | None, bool] | None] = []
    """For each open `#if` of ours: where a dead branch began, and whether one has been taken."""
    for start, end, word, rest in code.directives:
        condition = code.uncommented[slice(*rest)]
        if word.startswith("if"):
            chains.append((None, False) if "BASE_HAS" in condition else None)
        if not (word.startswith(("if", "el", "endif")) and chains):
            continue
        if chain := chains.pop():
            dead, taken = chain
            edits.append(Edit(start if dead is None else dead, end, ""))
            live = not taken and (word in ("else", "endif") or _holds(condition, tree, name))
            chain = None if live else end, taken or live
        if word != "endif":
            chains.append(chain)
    return code.edited(edits).text


def _holds(condition: str, tree: Tree, name: str) -> bool:
    def term(text: str) -> bool:
        if not (found := _BASE_HAS.fullmatch(text.strip(" \t\n\\"))):
            raise BadApi(f"In {name}, join BASE_HAS only to others, with `!`, `&&` and `||`.")
        path = f"{COMPAT}/{found[2]}"
        return (path in tree and (found[3] or "") in tree.text(path)) != bool(found[1])

    def split(mark: str, text: str) -> list[str]:
        return re.split(rf"(?<=\))[\s\\]*{re.escape(mark)}(?=[\s\\!]*BASE_HAS)", text)

    return any(all(map(term, split("&&", part))) for part in split("||", condition))

"""What the search chose for each op in the last whole sweep, so that its code can be had at once.

A line of the file has an op, its candidate, and then for each form the way of storing and the
edges that it refuses. Code that is rebuilt from a line has not been verified on this machine.
"""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from runners.aten.ops import Form, Op
from runners.compat.author.code import Code
from runners.compat.author.guards import _REFUSED, _guards, _with_guards
from runners.compat.author.proposals import Proposal
from runners.compat.author.stores import store_bodies
from templates import ROOT

CHOICES = ROOT / "compat/choices.txt"
_EDGES = [
    set(edges)
    for size in range(len(_REFUSED) + 1)
    for edges in itertools.combinations(_REFUSED, size)
]
"""Each set of edges is known by its place in this list."""


def chosen(proposal: Proposal) -> Code:
    """Where the line says nothing, or no longer fits, the first way is taken."""
    op = proposal.op
    number, *words = _lines().get(op.name, ["0"])
    code = proposal.candidates[min(int(number), len(proposal.candidates) - 1)]
    picks = dict(zip(op.forms, (word.split(":") for word in words), strict=False))
    bodies = dict(code.bodies)
    for form, ways in _ways(op, code).items():
        bodies[form] = ways[min(int(picks.get(form, "0")[0]), len(ways) - 1)]
    refused = {form: _EDGES[int(edges)] for form, (_, edges) in picks.items()}
    return _with_guards(op, replace(code, bodies=bodies), refused)


def line_for(proposal: Proposal, winner: Code) -> str | None:
    """Return `None` if the winner did not come from this proposal."""
    op = proposal.op
    for number, code in enumerate(proposal.candidates):
        ways = _ways(op, code)
        words = [_word(op, form, ways[form], winner.bodies.get(form, "")) for form in op.forms]
        if code.helper == winner.helper and all(words):
            return " ".join((op.name, str(number), *filter(None, words)))
    return None


def line_of(op: str) -> str:
    """Return the line that the op has now."""
    return " ".join((op, *_lines().get(op, ["0"])))


def write_choices(lines: Iterable[str]) -> None:
    CHOICES.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")


def chosen_ops() -> list[str]:
    return [*_lines()]


def _ways(op: Op, code: Code) -> dict[Form, list[str]]:
    return {
        form: [code.bodies[form]]
        if form in code.bodies
        else store_bodies(overload, form, code.shortcuts.get(form, ""))
        for overload in op.overloads
        for form in overload.forms
    }


def _word(op: Op, form: Form, ways: list[str], body: str) -> str | None:
    for way in (way for way in ways if body.endswith(way)):
        for number, edges in enumerate(_EDGES):
            if "\n".join((*_guards(op, form, edges), way)) == body:
                return f"{ways.index(way)}:{number}"
    return None


@cache
def _lines() -> dict[str, list[str]]:
    rows = map(str.split, CHOICES.read_text(encoding="utf-8").splitlines())
    return {name: words for name, *words in rows}

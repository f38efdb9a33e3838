"""What the search chose for each op in the last whole sweep, so that its code can be had at once.

A line of the file has an op, the fingerprint of what was searched, the candidate, and then for each
form the way of storing and the edges that it refuses. Code that is rebuilt from a line has not been
verified on this machine.
"""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from runners.aten.ops import Form, Op
from runners.compat.author.adaptations import NOTES
from runners.compat.author.code import Code
from runners.compat.author.guards import _REFUSED, _guards, _with_guards
from runners.compat.author.proposals import Proposal
from runners.compat.author.stores import store_bodies
from runners.compat.emit.support import helpers_called_by
from runners.compat.verify.edge_cases import edges_source
from runners.host.cache import digest
from templates import ROOT

CHOICES = ROOT / "compat/choices.txt"
_EDGES = [
    set(edges)
    for size in range(len(_REFUSED) + 1)
    for edges in itertools.combinations(_REFUSED, size)
]
"""Each set of edges is known by its place in this list."""
_NO_LINE = ["-", "0"]
_DIGITS = 8


def fingerprint(proposal: Proposal, paddle: str) -> str:
    """The refusals that a winner has follow from Paddle's version, its helpers and the edges."""
    helpers = helpers_called_by(proposal.candidates[0].text)
    return digest(paddle, edges_source(), helpers, repr(proposal.candidates))


def shipped(proposal: Proposal, paddle: str) -> Code | None:
    """Return the winner of the last whole sweep, if that searched these same candidates."""
    searched = _lines().get(proposal.op.name, _NO_LINE)[0]
    return chosen(proposal) if searched == fingerprint(proposal, paddle)[:_DIGITS] else None


def chosen(proposal: Proposal) -> Code:
    """Where the line says nothing, or no longer fits, the first way is taken."""
    op = proposal.op
    _, number, *words = _lines().get(op.name, _NO_LINE)
    code = proposal.candidates[min(int(number), len(proposal.candidates) - 1)]
    picks = dict(zip(op.forms, (word.split(":") for word in words), strict=False))
    bodies = dict(code.bodies)
    for form, ways in _ways(op, code).items():
        bodies[form] = ways[min(int(picks.get(form, "0")[0]), len(ways) - 1)]
    refused = {form: _EDGES[int(edges)] for form, (_, edges) in picks.items()}
    notes = code.notes + (NOTES["stores"],) * (len(bodies) > len(code.bodies))
    return _with_guards(op, replace(code, bodies=bodies, notes=notes), refused)


def line_for(proposal: Proposal, winner: Code, paddle: str) -> str | None:
    """Return `None` if the winner did not come from this proposal."""
    op = proposal.op
    for number, code in enumerate(proposal.candidates):
        ways = _ways(op, code)
        words = [_word(op, form, ways[form], winner.bodies.get(form, "")) for form in op.forms]
        if code.helper == winner.helper and all(words):
            head = op.name, fingerprint(proposal, paddle)[:_DIGITS], str(number)
            return " ".join((*head, *filter(None, words)))
    return None


def line_of(op: str) -> str:
    """Return the line that the op has now."""
    return " ".join((op, *_lines().get(op, _NO_LINE)))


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

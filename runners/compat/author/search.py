"""Trying an author's candidates, and the ways of storing, until the verifier accepts one."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from runners.aten.ops import Form, Op
from runners.compat.author.adaptations import NOTES
from runners.compat.author.choices import fingerprint, shipped
from runners.compat.author.code import Code
from runners.compat.author.guards import guarded
from runners.compat.author.proposals import Proposal
from runners.compat.author.stores import store_bodies
from runners.compat.emit.includes import include_order
from runners.compat.toolchain import BuildError, Framework, Toolchain
from runners.compat.verify.compare import Mismatch
from runners.compat.verify.driver import build_plugin
from runners.compat.verify.edge_cases import edge_trials
from runners.compat.verify.judge import Subject
from runners.compat.verify.trial import Trial
from runners.compat.verify.verifier import MOST_FAILURES, smallest
from runners.compat.workspace import Workspace, together
from runners.host.cache import digest
from templates import ROOT, render


@dataclass(frozen=True)
class SearchRequest:
    proposal: Proposal
    headers: tuple[str, ...]
    """What its code includes, each with its brackets or quotes."""
    refuting: tuple[Trial, ...] = ()
    """Cases that an earlier winner failed."""
    kept: frozenset[int] = frozenset()
    """These are the places of the edge cases that work on the base."""


class NoCandidate(Exception):
    """Every candidate failed. The message has the smallest failing cases of the closest one."""


def remembered(toolchain: Toolchain, proposal: Proposal) -> Code | None:
    """The last winner among the same candidates. It is a proposal like any other."""
    code: Code | None = toolchain.cache.recall("winners", _key(toolchain, proposal))
    return code or shipped(proposal, toolchain.environment.paddle)


def every_way(proposal: Proposal) -> Code:
    """All the C++ that the search may compile, to find the headers that it needs."""
    op, first = proposal.op, proposal.candidates[0]
    lacking = ((o, form) for o in op.overloads for form in o.forms if form not in first.bodies)
    stores = (body for overload, form in lacking for body in store_bodies(overload, form))
    texts = (*(code.text for code in proposal.candidates), *stores)
    return Code(first.author, {}, "\n".join(texts))


def search(
    workspace: Workspace, requests: Sequence[SearchRequest], paddle: Framework
) -> dict[Op, Code | str]:
    """Each op's winner, or why there is none. `paddle`'s overlay has what the ops need."""
    workspace.oracle.prepare([request.proposal.op for request in requests])
    found = _winners(workspace, requests, paddle)
    for request in requests:
        if isinstance(code := found[request.proposal.op], Code):
            workspace.toolchain.cache.remember(
                "winners", _key(workspace.toolchain, request.proposal), code
            )
    return found


def _winners(
    workspace: Workspace, requests: Sequence[SearchRequest], paddle: Framework
) -> dict[Op, Code | str]:
    found: dict[Op, Code | str] = {
        each.proposal.op: each.proposal.candidates[0] for each in requests
    }
    several = [
        _Contest.of_candidates(each) for each in requests if len(each.proposal.candidates) > 1
    ]
    found |= _hold(workspace, paddle, several)
    leaders = [
        (each, code) for each in requests if isinstance(code := found[each.proposal.op], Code)
    ]
    found |= _hold(
        workspace, paddle, [_Contest.of_stores(request, code) for request, code in leaders]
    )
    # A wider `out` can show an error that the functional form's own dtype hides.
    again = []
    for request, code in leaders:
        candidates = request.proposal.candidates
        later = candidates[candidates.index(code) + 1 :]
        if later and isinstance(found[request.proposal.op], str):
            again.append(replace(request, proposal=replace(request.proposal, candidates=later)))
    retried = _winners(workspace, again, paddle) if again else {}
    return found | {op: code for op, code in retried.items() if isinstance(code, Code)}


_SAMPLE = 400


@dataclass(frozen=True)
class _Contest:
    """One op's part of a plugin. Each candidate is in a namespace of its own."""

    request: SearchRequest
    spaces: Mapping[str, Code]
    decide: Callable[["_Chooser"], Code]

    @classmethod
    def of_candidates(cls, request: SearchRequest) -> "_Contest":
        op, candidates = request.proposal.op, request.proposal.candidates
        spaces = {f"op_{op.name}_{i}": code for i, code in enumerate(candidates)}
        forms = [*candidates[0].bodies]
        return cls(request, spaces, lambda choose: spaces[choose([*spaces], forms, None)])

    @classmethod
    def of_stores(cls, request: SearchRequest, code: Code) -> "_Contest":
        op = request.proposal.op
        own = f"op_{op.name}"
        lacking = [(o, form) for o in op.overloads for form in o.forms if form not in code.bodies]
        ways = {
            f"{own}::way_{i}_{j}": Code(code.author, {form: body})
            for i, (overload, form) in enumerate(lacking)
            for j, body in enumerate(store_bodies(overload, form, code.shortcuts.get(form, "")))
        }

        def decide(choose: _Chooser) -> Code:
            # The final judgement runs the author's own bodies, so here they are only sampled.
            choose([own], [*code.bodies], None if request.refuting else _SAMPLE)
            bodies, homes = dict(code.bodies), dict.fromkeys(code.bodies, own)
            for _, form in lacking:
                offered = [name for name, way in ways.items() if form in way.bodies]
                homes[form] = choose(offered, [form], None)
                bodies |= ways[homes[form]].bodies
            whole = replace(code, bodies=bodies, notes=code.notes + (NOTES["stores"],) * bool(ways))
            edges = edge_trials(choose.workspace, op)
            return guarded(whole, choose.subject(homes), edges, request.kept)

        return cls(request, {own: code, **ways}, decide)

    @property
    def targets(self) -> list[tuple[str, Form]]:
        return [(name, form) for name, code in self.spaces.items() for form in code.bodies]


def _hold(
    workspace: Workspace, paddle: Framework, contests: Sequence[_Contest]
) -> dict[Op, Code | str]:
    def build(some: Sequence[_Contest]) -> Path:
        needed = {header for contest in some for header in contest.request.headers}
        needed.add("<c10/util/OptionalArrayRef.h>")  # for the driver
        headers = [header[1:-1] for header in sorted(needed, key=include_order)]
        if any(contest.request.proposal.needs for contest in some):
            # A needed op of the base's may call methods whose headers it does not include.
            headers.append("ATen/Functions.h")
        spaces = {name: code for contest in some for name, code in contest.spaces.items()}
        targets = [(name, form.function) for contest in some for name, form in contest.targets]
        source = render("compat/families/batch.j2", candidates=spaces)
        plugin = build_plugin(paddle, workspace.scratch(), headers, targets, source)
        workspace.paddle.load(plugin)
        return plugin

    found: dict[Op, Code | str] = {}
    for some, plugin in together(contests, build):
        numbers = itertools.count()
        for contest in some:
            op = contest.request.proposal.op
            thunks = dict(zip(contest.targets, numbers, strict=False))
            if isinstance(plugin, BuildError):
                found[op] = f"It does not build: {plugin}"
                continue
            trials = [*workspace.oracle.trials(op), *contest.request.refuting]
            try:
                found[op] = contest.decide(_Chooser(op, workspace, plugin, thunks, trials))
            except NoCandidate as error:
                found[op] = str(error)
    return found


@dataclass(frozen=True)
class _Chooser:
    op: Op
    workspace: Workspace
    plugin: Path
    thunks: Mapping[tuple[str, Form], int]
    trials: Sequence[Trial]

    def subject(self, homes: Mapping[Form, str]) -> Subject:
        """Return the code that these forms have in these namespaces."""
        owners = enumerate(form for form in self.op.forms for _ in form.entries)
        thunks = {place: self.thunks[homes[form], form] for place, form in owners if form in homes}
        return Subject(self.op, self.workspace.paddle, self.plugin, thunks, self.workspace.oracle)

    def __call__(self, names: Sequence[str], forms: Sequence[Form], sample: int | None) -> str:
        """Return the first namespace in which these forms pass all their cases, or a sample."""
        op, host = self.op, self.workspace.paddle
        owners = enumerate(form for form in op.forms for _ in form.entries)
        places = {place: form for place, form in owners if form in forms}
        trials = [trial for trial in self.trials if trial.entry in places]
        step = len(trials) // sample + 1 if sample else 1
        host.load(self.plugin)

        def failing(name: str, among: Sequence[Trial]) -> Iterator[Mismatch]:
            found = self.subject(dict.fromkeys(forms, name)).failures(among)
            return itertools.islice(found, MOST_FAILURES)

        # What refuted one candidate mostly refutes the next, so it is tried first.
        refuting: list[Trial] = []
        for name in names:
            failure = next(failing(name, refuting + trials[::step]), None)
            if failure is None:
                return name
            if failure.trial not in refuting:
                refuting.insert(0, failure.trial)
        closest = min(names, key=lambda name: len(list(failing(name, refuting))))
        raise NoCandidate("\n".join(m.text(op) for m in smallest(failing(closest, trials))))


def _key(toolchain: Toolchain, proposal: Proposal) -> str:
    frameworks = toolchain.torch.identity, toolchain.paddle.identity
    searched = fingerprint(proposal, toolchain.environment.paddle)
    return f"{proposal.op.name}-{digest(*frameworks, _own_source(), searched)}"


@cache
def _own_source() -> str:
    files = (*Path(__file__).parent.glob("*.py"), ROOT / "compat/families/store.j2")
    return digest(*(path.read_bytes() for path in sorted(files)))

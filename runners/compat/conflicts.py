"""Ops that pass by themselves, and fail in a tree that has other APIs too."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from runners.aten.ops import Op
from runners.compat.apis.builds import first_at_fault
from runners.compat.apis.work import ApiWork
from runners.compat.emit.proofs import Proof
from runners.compat.verify.verifier import Verdict
from runners.compat.work import Subject, Work
from runners.compat.workers import Broke

MOST_VICTIMS = 5
"""An API that breaks more ops than these leaves the tree, and the ops stay."""

Faults = dict[Work, str]
FaultsWith = Callable[[Sequence[Work], Sequence[ApiWork]], Faults]
"""This judges ops in a tree that has only some of the APIs."""


def faults_of(
    works: Iterable[Work],
    verdicts: Mapping[Op, Verdict | Broke],
    proofs: Mapping[Op, Proof | Broke],
) -> Faults:
    """Return why each op that did not pass failed."""
    found = {}
    for work in works:
        verdict, proof = verdicts[work.op], proofs.get(work.op)
        lines = [verdict] if isinstance(verdict, Broke) else [*verdict.findings(work.op)]
        if isinstance(proof, Proof):
            lines += [*proof.faults["paddle_gtest"], *proof.faults["pcat_test"]]
        if lines:
            found[work] = "\n".join(lines)
    return found


def settle_conflicts(
    faults: Faults, apis: Sequence[ApiWork], needed: Collection[Subject], faults_with: FaultsWith
) -> set[Work]:
    """Fail an op or an API wherever the two pass only apart, and return the ops concerned.

    `needed` is all that the APIs need.
    """
    found = _victims([*faults], apis, faults_with)
    for api, victims in found.items():
        spare = all(work.op not in needed and not work.before for work in victims)
        if spare and len(victims) <= MOST_VICTIMS:
            for work in victims:
                said = f"It passes alone, and fails beside {api.subject.name}:"
                work.checks = {"libtorch": "failed"}
                work.end("failed", f"{said}\n{faults[work]}")
            continue
        names = ", ".join(work.op.api for work in victims[:MOST_VICTIMS])
        api.checks["no_harm"] = "failed"
        api.end("failed", f"With it, {names} no longer passes:\n{faults[victims[0]]}")
        for other in (other for other in apis if not other.lost):
            other.reopen()
    return {work for victims in found.values() for work in victims}


def _victims(
    failing: Sequence[Work], apis: Sequence[ApiWork], faults_with: FaultsWith
) -> dict[ApiWork, list[Work]]:
    """Return each API that makes some of these ops fail, with those ops."""

    def fault_with(work: Work, some: Sequence[ApiWork]) -> str | None:
        return faults_with([work], some).get(work)

    alone = faults_with(failing, [])
    waiting = [work for work in failing if work not in alone]
    found: dict[ApiWork, list[Work]] = defaultdict(list)
    while waiting:
        first, *rest = waiting
        api = first_at_fault(apis, partial(fault_with, first))
        found[api] += [first, *(faults_with(rest, apis[: apis.index(api) + 1]) if rest else ())]
        waiting = [work for work in rest if work not in found[api]]
    return found

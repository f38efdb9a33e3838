"""Ops that pass by themselves, and fail in a tree that has other APIs too."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from runners.aten.ops import Op
from runners.compat.apis.builds import first_at_fault
from runners.compat.apis.work import ApiWork

MOST_VICTIMS = 5
"""An API that breaks more ops than these leaves the tree, and the ops stay."""

Faults = dict[Op, str]


def conflicts(
    failing: Collection[Op],
    apis: Sequence[ApiWork],
    faults_with: Callable[[Collection[Op], Sequence[ApiWork]], Faults],
) -> dict[ApiWork, list[Op]]:
    """Return each API that makes some of these ops fail, with those ops.

    `faults_with` judges ops in a tree that has only some of the APIs.
    """
    alone = faults_with(failing, [])
    victims = [op for op in failing if op not in alone]
    found: dict[ApiWork, list[Op]] = defaultdict(list)
    while victims:
        first = victims[0]
        work = first_at_fault(apis, lambda some: faults_with([first], some).get(first))  # noqa: B023
        upto, rest = apis[: apis.index(work) + 1], victims[1:]
        found[work] += [first, *(faults_with(rest, upto) if rest else ())]
        victims = [op for op in victims if op not in found[work]]
    return found

"""This module finds the op whose kernels are behind a public name, such as `_softmax`."""

from runners.ascend.source.trace import Trace, trace
from runners.ascend.source.tree import Tree

_DEPTH = 3
_PLUMBING = frozenset(
    {"arange", "copy", "empty", "empty_strided", "fill", "resize", "set", "view", "zero"}
)


def behind(tree: Tree, found: Trace) -> Trace | None:
    """Follow an op that has no kernel to the one op that does its work, if there is only one.

    That is a callee that is named after it, or else the only op that it calls.
    """
    name, seen, level = found.operator.name, {found.operator.name}, [found]
    for depth in range(_DEPTH):
        calls = sorted({call for each in level for call in each.calls} - seen - _PLUMBING)
        seen.update(calls)
        named = [call for call in calls if f"_{name}_" in f"_{call}_" and "backward" not in call]
        wanted = named or calls * (len(calls) == 1 and depth == 0)
        operators = filter(None, map(tree.operators.find, wanted))
        level = [trace(tree, operator) for operator in operators]
        if with_kernels := [each for each in level if each.units]:
            return with_kernels[0] if len(with_kernels) == 1 else None
    return None

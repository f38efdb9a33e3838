"""This module knows where PyTorch lets a result on CUDA differ from the CPU's.

Each function returns what the CPU's answer is with the port's choices, once it has checked them.
"""

from collections.abc import Callable
from typing import Any

import torch

from .case import Case
from .reference import reference

Results = list[Any]


def allowed(case: Case, ours: Results, theirs: Results) -> tuple[str, Results] | None:
    """Return the name under which such a case is counted, and the results that are right then."""
    rule = _RULES.get(case.overload.partition(".")[0])
    if not rule or len(ours) < 2 or len(ours) != len(theirs):
        return None
    right = rule[1](case, [tensor.cpu() for tensor in ours], theirs)
    return (rule[0], right) if right else None


def _ties(case: Case, ours: Results, theirs: Results) -> Results | None:
    """Any index of an equal value is right, if none is used twice and the sort is not stable."""
    given = case.named
    (values, indices), wanted = ours, theirs[0]
    if given.get("stable") or (indices.dtype, indices.shape) != (theirs[1].dtype, theirs[1].shape):
        return None
    dim, source = given["dim"], torch.atleast_1d(given["self"])
    places = indices if indices.dim() == source.dim() else indices.unsqueeze(dim)
    if not ((places >= 0) & (places < source.size(dim))).all():
        return None
    found = source.gather(dim, places).view(indices.shape)
    if not places.sort(dim).values.diff(dim=dim).all() or not _same(found, values):
        return None
    if given.get("sorted", True):
        return [wanted, indices] if _same(found, wanted) else None
    return [found, indices] if _same(found.sort(dim).values, wanted.sort(dim).values) else None


def _float_statistics(case: Case, ours: Results, theirs: Results) -> Results | None:
    """CUDA keeps a half-precision input's mean and rstd in float32, and the CPU rounds them."""
    if case.dtype == "float32":
        return None
    exact = reference(case, exact=True)[0]
    return [exact[0].to(theirs[0].dtype), *(tensor.float() for tensor in exact[1:])]


def _no_buffer(case: Case, ours: Results, theirs: Results) -> Results | None:
    """Only the CPU's backward op reads the buffer, so CUDA leaves it empty."""
    return [theirs[0], theirs[1].new_empty(0)]


def _same(a: Any, b: Any) -> bool:
    return bool(a.shape == b.shape and ((a == b) | (a.isnan() & b.isnan())).all())


_RULES: dict[str, tuple[str, Callable[[Case, Results, Results], Results | None]]] = {
    **dict.fromkeys(
        ("sort", "topk", "kthvalue", "median", "nanmedian"), ("another valid order", _ties)
    ),
    "native_layer_norm": ("with CUDA's outputs", _float_statistics),
    "log_sigmoid_forward": ("with CUDA's outputs", _no_buffer),
}

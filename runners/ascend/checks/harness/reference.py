"""This module computes the CPU's answer to a case, and compares another answer with it."""

from collections.abc import Callable
from typing import Any

import torch

from .case import Case, bits_of, copied_to, op_named, strided, tensors_in
from .nested import leaves, mapped
from .stored import as_accurate


def reference(
    case: Case, *, exact: bool = False, one_by_one: bool = False
) -> tuple[list[Any], list[Any]]:
    """Return the CPU's results, and what it leaves in every storage.

    With `exact` it computes in float64, and rounds to the dtypes of the case. With `one_by_one`
    it leaves gaps between the elements, which makes the CPU take its scalar loop.
    """
    change = _widened if exact else strided if one_by_one else None
    return _answer(case, change)[:2]


def _answer(case: Case, change: Callable[[Any], Any] | None) -> tuple[list[Any], list[Any], Any]:
    """Compute on changed tensors. The last part has the results before they were stored."""
    (args, kwargs), storages = copied_to((case.args, case.kwargs), "cpu")
    op = op_named("aten", case.overload)
    if not (change or case.like):
        results = leaves(op(*args, **kwargs))
        return results, storages, results
    names = [a.name for a in op._schema.arguments]
    outs = [a.name for a in op._schema.arguments if a.alias_info and a.alias_info.is_write]

    def written() -> list[Any]:
        given = dict(zip(names, args, strict=False)) | kwargs
        return tensors_in([given.get(name) for name in outs])

    targets = written()
    # Some of the CPU's `out` kernels ignore strides, so take the function's answer.
    kwargs = {name: value for name, value in kwargs.items() if not (case.like and name in outs)}
    args, kwargs = mapped(change, (args, kwargs)) if change else (args, kwargs)
    results = leaves(op_named("aten", case.like or case.overload)(*args, **kwargs))
    for out, result in zip(targets, results if op._schema.returns else written(), strict=False):
        (out if out.shape == result.shape else out.resize_(result.shape)).copy_(result)
    return targets if targets and op._schema.returns else results, storages, results


def in_float64(case: Case, answer: Any) -> tuple[list[Any], list[Any]]:
    try:
        results, storages = reference(case, exact=True)
    except Exception:
        return [], []
    # The dtype of a result is the CPU's own where it has one, and else an argument's.
    dtypes = [
        t.dtype for t in (*tensors_in(answer and answer[0]), *case.tensors) if t.is_floating_point()
    ]
    narrow = mapped(lambda t: t.to(dtypes[0]) if t.dtype == torch.float64 else t, results)
    return narrow, storages


def in_scalar_loop(case: Case, got: tuple[list[Any], ...]) -> bool:
    """The CPU's vector and scalar loops disagree on some NaNs. Tell whether the second agrees."""
    try:
        return not difference(got, reference(case, one_by_one=True))
    except RuntimeError:
        return False


def with_dense_inputs(case: Case, got: tuple[list[Any], ...]) -> bool:
    """Some of the CPU's kernels ignore an input's strides. A layout must not change the answer."""
    try:
        return not difference(got, _answer(case, torch.Tensor.contiguous)[:2])
    except RuntimeError:
        return False


def about_as_accurate(case: Case, got: tuple[list[Any], ...]) -> bool:
    """Tell whether each float result is about as near to the float64 answer as the CPU's is."""
    try:
        answer, exact = reference(case), _answer(case, _widened)[2]
    except RuntimeError:
        return False
    if not len(got[0]) == len(answer[0]) == len(exact):
        return False
    for ours, theirs, wide in zip(got[0], answer[0], exact, strict=True):
        alike = all(torch.is_tensor(t) and t.shape == theirs.shape for t in (theirs, ours, wide))
        if alike and ours.dtype == theirs.dtype and as_accurate(ours.cpu(), theirs, wide.double()):
            theirs.copy_(ours.cpu())  # and so into the storage of an `out` argument
    return not difference(got, answer)


def with_results(answer: Any, results: list[Any]) -> tuple[list[Any], list[Any]]:
    """Put other results into an answer, and so into the storage of each `out` argument."""
    for old, new in zip(answer[0], results, strict=True):
        if (old.dtype, old.shape) == (new.dtype, new.shape):
            old.copy_(new.clone())
    return results, answer[1]


def difference(ours: tuple[list[Any], ...], theirs: tuple[list[Any], ...]) -> str | None:
    if len(ours[0]) != len(theirs[0]):
        return f"it gave {len(ours[0])} results, and the CPU {len(theirs[0])}"
    for what, gotten, wanted in zip(
        ("the result", "an argument's storage"), ours, theirs, strict=True
    ):
        for got, want in zip(gotten, wanted, strict=False):
            if isinstance(got, torch.Tensor):
                got = got.cpu()
                if got.dtype == want.dtype and torch.equal(bits_of(got), bits_of(want)):
                    continue
            try:
                torch.testing.assert_close(got, want, equal_nan=True)
            except (AssertionError, TypeError, NotImplementedError) as error:
                return f"{what} differs from the CPU's. {error}"
    return None


def _widened(tensor: Any) -> Any:
    return tensor.double() if tensor.is_floating_point() else tensor

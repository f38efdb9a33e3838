"""This module computes the CPU's answer to a case, and compares another answer with it."""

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
    (args, kwargs), storages = copied_to((case.args, case.kwargs), "cpu")
    schema = op_named("aten", case.overload)._schema
    if not (exact or one_by_one or case.like):
        return leaves(op_named("aten", case.overload)(*args, **kwargs)), storages
    given = dict(zip((a.name for a in schema.arguments), args, strict=False)) | kwargs
    written = [given[a.name] for a in schema.arguments if a.alias_info and a.alias_info.is_write]
    # Some of the CPU's `out` kernels ignore strides, so take the function's answer.
    kwargs = {k: v for k, v in kwargs.items() if not (case.like and any(v is w for w in written))}
    if exact:
        args, kwargs = mapped(_widened, (args, kwargs))
    if one_by_one:
        args, kwargs = mapped(strided, (args, kwargs))
    results = leaves(op_named("aten", case.like or case.overload)(*args, **kwargs))
    in_place = not schema.returns  # as a foreach op, which changes its first list
    for out, result in zip(
        tensors_in(written), leaves(args[0]) if in_place else results, strict=False
    ):
        (out if out.shape == result.shape else out.resize_(result.shape)).copy_(result)
    return results if in_place else tensors_in(written) or results, storages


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


def about_as_accurate(case: Case, got: tuple[list[Any], ...], answer: Any) -> bool:
    """Tell whether each float tensor is about as near to the float64 answer as the CPU's is."""
    try:
        exact = reference(case, exact=True)
    except RuntimeError:
        return False

    def right(ours: Any, theirs: Any, wide: Any) -> bool:
        if not difference(([ours], []), ([theirs], [])):
            return True
        alike = all(torch.is_tensor(t) and t.shape == theirs.shape for t in (theirs, ours, wide))
        return (
            alike and ours.dtype == theirs.dtype and as_accurate(ours.cpu(), theirs, wide.double())
        )

    rows = (
        row for part in zip(got, answer, exact, strict=True) for row in zip(*part, strict=False)
    )
    return len(got[0]) == len(answer[0]) and all(right(*row) for row in rows)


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

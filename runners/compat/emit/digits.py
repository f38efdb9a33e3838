"""Whether a test's comparison with libtorch's results would survive another right kernel."""

from collections.abc import Callable

import numpy as np

from runners.compat.verify.outcome import Observed, Outcome, Returned
from runners.compat.verify.tolerances import close
from runners.compat.verify.values import Array, DType

NARROW = (DType.float16, DType.bfloat16)
BELOW_DOUBLE = (*NARROW, DType.float32)


def unstable_digits(outcome: Outcome, in_double: Outcome) -> int:
    """`in_double` is the same call with doubles for the other float types."""
    return _count(_unstable, outcome, in_double)


def inaccurate_results(outcome: Outcome, in_double: Outcome) -> int:
    """Count the values for which the true answer, well rounded, would fail a gtest."""
    return _count(_inaccurate, outcome, in_double)


def _count(
    doubts: Callable[[Observed, Observed], int], outcome: Outcome, in_double: Outcome
) -> int:
    if not isinstance(outcome, Returned) or not isinstance(in_double, Returned):
        return 0
    pairs = zip(
        outcome.mutated or outcome.results, in_double.mutated or in_double.results, strict=False
    )
    with np.errstate(all="ignore"):
        return sum(doubts(result, exact) for result, exact in pairs)


def _inaccurate(result: Observed, exact: Observed) -> int:
    dtype = result.dtype
    if dtype not in BELOW_DOUBLE or exact.dtype is not DType.float64 or result.sizes != exact.sizes:
        return 0
    assert dtype
    far = ~close(result.array, exact.array.astype(dtype.numpy), dtype)
    return int(np.count_nonzero(far & np.isfinite(result.array)))


def _unstable(result: Observed, exact: Observed) -> int:
    if result.dtype is DType.float32:
        values, first = np.unique(result.array, return_index=True)
        inexact = values[_inexact(values)]
        slack = np.maximum(2 * np.spacing(abs(inexact)), 1e-7).astype(np.float64)
        if exact.dtype is DType.float64 and result.sizes == exact.sizes:
            # Another kernel may be as far from the true value as libtorch is, on its other side.
            error = abs(inexact - exact.array.ravel()[first][_inexact(values)])
            slack = np.fmax(slack, 2 * error)
        low, high = (np.round((inexact + sign * slack) * 1e6) for sign in (-1, 1))
        # Nearly 0 prints with a sign.
        return int(np.count_nonzero((low != high) | (low == 0)))
    if result.dtype in NARROW and exact.dtype is DType.float64 and result.sizes == exact.sizes:
        # Any kernel that computes in float and rounds once then gives libtorch's value.
        slack = 3e-7 * (1 + abs(exact.array)) * _inexact(exact.array)
        ends = ((exact.array + sign * slack).astype(result.dtype.numpy) for sign in (-1, 1))
        low, high, got = (np.round(x.astype(np.float64) * 1e6) for x in (*ends, result.array))
        return int(np.count_nonzero(np.isfinite(got) & ((low != got) | (high != got))))
    return 0


def _inexact(values: Array) -> Array:
    """A short binary fraction comes from exact arithmetic, which leaves no room to differ."""
    return np.asarray(np.isfinite(values) & (values * 1024 != np.round(values * 1024)))

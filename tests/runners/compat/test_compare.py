import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing._comparison import default_tolerances

from runners.compat.aten import find_op
from runners.compat.verify.compare import TOLERANCES, compare
from runners.compat.verify.outcome import Crashed, Observed, Returned, Threw
from runners.compat.verify.values import DTYPES, Case, DType, Tensor

CASE = Case(find_op("abs").entries[0], {"self": Tensor.of([1, 2], DType.float32)}, "seeded")


def returned(values, dtype=DType.float32, written=b""):
    tensor = Tensor.of(values, dtype)
    seen = Observed(dtype, tensor.sizes, tensor.strides, None, tensor.storage.data)
    return Returned(None, (seen,), (written,))


def kind(expected, actual):
    mismatch = compare(CASE, expected, actual, layout=True)
    return mismatch and mismatch.kind


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_tolerances_are_torchs(dtype):
    assert TOLERANCES.get(dtype, (0, 0)) == default_tolerances(getattr(torch, dtype.name))


@given(st.floats(), st.sampled_from([0, 1e-8, -9e-8, 3e-7, 1e-5, -2, np.inf, np.nan]))
def test_the_verdict_on_values_is_that_of_assert_close(expected, error):
    actual = expected * (1 + error) + error
    tensors = (torch.tensor([x], dtype=torch.float64) for x in (actual, expected))
    try:
        torch.testing.assert_close(*tensors, equal_nan=True)
        verdict = None
    except AssertionError:
        verdict = "values"
    assert kind(returned([expected], DType.float64), returned([actual], DType.float64)) == verdict


def test_large_integers_must_be_equal():
    assert kind(returned([2**53], DType.int64), returned([2**53 + 1], DType.int64)) == "values"


def test_dtype_shape_and_untouched_inputs_are_judged():
    assert kind(returned([1]), returned([1], DType.float64)) == "dtype"
    assert kind(returned([1]), returned(1)) == "shape"
    clobbered = Tensor.of([1, 3], DType.float32).storage.data
    assert kind(returned([1]), returned([1], written=clobbered)) == "aliasing"


def test_a_throw_matches_only_a_deliberate_throw():
    assert kind(Threw("no"), Threw("other words")) is None
    assert kind(Threw("no"), returned([1])) == kind(returned([1]), Threw("no")) == "throw"
    assert kind(Threw("no"), Threw("The kernel `abs` is not registered.")) == "throw"
    assert kind(Threw("no"), Crashed("SIGABRT")) == "crash"

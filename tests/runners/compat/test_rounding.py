"""Values outside the tolerances pass only if libtorch gives them too, or is no more accurate.

These tests ask the real libtorch. numpy plays the code under test, so that nothing is compiled.
"""

import math
from dataclasses import replace

import numpy as np
import pytest

from runners.aten.ops import find_op
from runners.compat.verify import wire
from runners.compat.verify.accuracy import as_accurate
from runners.compat.verify.judge import Subject
from runners.compat.verify.values import Case, DType, Tensor

RANDOM = np.random.default_rng(0)
HALF, FLOAT, DOUBLE = DType.float16, DType.float32, DType.float64


@pytest.fixture(scope="module")
def verdict(workspace):
    """The rule by which these values pass as the result of a call, or the kind of mismatch."""
    names = ("gelu", "mm", "add", "layer_norm", "fft_rfft", "nan_to_num")
    workspace.oracle.prepare([find_op(name) for name in names])

    def verdict(name, values, **arguments):
        op = find_op(name)
        entry = next(entry for entry in op.entries if entry.slot_names == (*arguments,))
        (trial,) = workspace.oracle.ask(op, [Case(entry, arguments)], "seeded")
        (want,) = trial.expected.results
        got = replace(want, elements=Tensor.of(values, want.dtype).storage.data)
        outcome = replace(trial.expected, results=(got,))
        if outcome.mutated:
            outcome = replace(
                outcome, mutated=(got,), written=(*outcome.written[:-1], got.elements)
            )
        subject = Subject(op, None, None, {}, workspace.oracle)
        mismatch = subject.mismatch(trial, wire.encode_returned(outcome))
        return mismatch.kind if mismatch else next(iter(subject.excuses), "close")

    return verdict


def matrices(dtype, inner, scale=9):
    shapes = ((20, inner), (inner, 20))
    return [Tensor.of(RANDOM.uniform(-scale, scale, shape), dtype) for shape in shapes]


def product(left, right, accumulator):
    """The terms are added from the last to the first, as no BLAS library does."""
    terms = left.array.astype(float)[:, :, None] * right.array.astype(float)
    total = np.zeros((terms.shape[0], terms.shape[2]), accumulator)
    for k in reversed(range(terms.shape[1])):
        total = (total + terms[:, k]).astype(accumulator)
    return total


@pytest.mark.parametrize("accumulator", [np.float32, np.float64])
def test_a_matrix_product_may_add_in_any_order(verdict, accumulator):
    left, right = matrices(FLOAT, 40, scale=30)
    assert verdict("mm", product(left, right, accumulator), self=left, mat2=right) == "accuracy"


def test_a_half_accumulator_is_refused(verdict):
    left, right = matrices(HALF, 200, scale=2)
    assert verdict("mm", product(left, right, np.float32), self=left, mat2=right) != "values"
    assert verdict("mm", product(left, right, np.float16), self=left, mat2=right) == "values"


@pytest.mark.parametrize("huge_rows", [1, 19])
def test_a_huge_element_hides_no_error_beside_it(verdict, huge_rows):
    left, right = matrices(FLOAT, 40, scale=30)
    left = Tensor.of(left.array * np.where(np.arange(20) < huge_rows, 1e12, 1)[:, None], FLOAT)
    values = product(left, right, np.float64)
    assert verdict("mm", values, self=left, mat2=right) == "accuracy"
    values[-1, 0] += 0.5
    assert verdict("mm", values, self=left, mat2=right) == "values"


@pytest.mark.parametrize("dtype", [HALF, FLOAT, DOUBLE])
def test_the_other_formula_of_gelu_is_refused(verdict, dtype):
    self_ = Tensor.of(np.linspace(-4, 4, 500), dtype)
    x = self_.array.astype(float)
    by_erf = x / 2 * (1 + np.vectorize(math.erf)(x / math.sqrt(2)))
    by_tanh = x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    for approximate, right, wrong in (("none", by_erf, by_tanh), ("tanh", by_tanh, by_erf)):
        assert verdict("gelu", right, self=self_, approximate=approximate) != "values"
        if dtype is not HALF:  # Half is too coarse to tell the formulas apart by their RMSE.
            assert verdict("gelu", wrong, self=self_, approximate=approximate) == "values"


@pytest.mark.parametrize("dtype", [HALF, FLOAT])
def test_a_dropped_epsilon_is_refused(verdict, dtype):
    data = Tensor.of(RANDOM.normal(size=(8, 32)) / 50, dtype)
    x = data.array.astype(float)
    call = {"input": data, "normalized_shape": (32,), "weight": None, "bias": None}
    call |= {"eps": 1e-5, "cudnn_enable": False}
    centred, variance = x - x.mean(axis=1, keepdims=True), x.var(axis=1, keepdims=True)
    assert verdict("layer_norm", centred / np.sqrt(variance + 1e-5), **call) != "values"
    assert verdict("layer_norm", centred / np.sqrt(variance), **call) == "values"


@pytest.mark.parametrize("length", [7, 512])
def test_either_of_libtorchs_loops_passes(verdict, length):
    # The product cancels the first operand, so it shows whether it was rounded to half first.
    other = Tensor.of(RANDOM.uniform(100, 200, length), HALF)
    rounded = (3 * other.array).astype(float)
    self_ = Tensor.of(-rounded, HALF)
    fused = 3 * other.array.astype(float) - rounded
    call = {"self": self_, "other": other, "alpha": 3}
    verdicts = {verdict("add", values, **call) for values in (fused, np.zeros(length))}
    assert verdicts == {"close", "paths"}
    assert verdict("add", fused + 3, **call) == "values"


def test_a_wider_out_is_judged_in_the_dtype_that_libtorch_computed_in(verdict):
    self_, other = (Tensor.of(RANDOM.uniform(1, 2, 50), HALF) for _ in range(2))
    exact = self_.array.astype(float) + other.array
    call = {"self": self_, "other": other, "alpha": 1, "out": Tensor.of(np.zeros(50), DOUBLE)}
    assert verdict("add", exact, **call) == "accuracy"
    assert verdict("add", exact * 1.01, **call) == "values"


def test_a_complex_result_is_judged_by_its_parts(verdict):
    self_ = Tensor.of(1000 + RANDOM.normal(size=1000), FLOAT)
    exact = np.fft.rfft(self_.array.astype(float))
    call = {"self": self_, "n": None, "dim": -1, "norm": None}
    assert verdict("fft_rfft", exact, **call) == "accuracy"
    assert verdict("fft_rfft", exact.conj(), **call) == "values"


def test_an_infinity_passes_only_where_the_exact_value_just_overflows(verdict):
    exact = np.array([65520.0])
    assert as_accurate(np.array([np.inf]), [np.array([65504.0])], exact, HALF, lambda: exact * 0)
    # In double this op gives the largest double, which is infinite as a float too.
    call = {"self": Tensor.of([np.inf], FLOAT), "nan": None, "posinf": None, "neginf": None}
    assert verdict("nan_to_num", [np.inf], **call) == "values"


def test_doubles_and_integers_have_no_excuse(verdict):
    for dtype, error in ((DOUBLE, 1e-5), (DType.int64, 1)):
        ones = Tensor.of(np.ones(3), dtype)
        assert verdict("add", np.full(3, 2 + error), self=ones, other=ones, alpha=1) == "values"


def test_a_call_that_only_this_cpu_refuses_must_give_the_plain_paths_values(workspace, verdict):
    op, oracle = find_op("mm"), workspace.oracle
    entry = next(entry for entry in op.entries if entry.slot_names == ("self", "mat2"))
    left, right = matrices(FLOAT, 3)
    pairs = ((left, right), (left, matrices(FLOAT, 3)[1]), (left, left))
    cases = [Case(entry, {"self": a, "mat2": b}) for a, b in pairs]
    answered, other, refused = (oracle.ask(op, [case], "seeded")[0] for case in cases)
    refused_here = answered._replace(reply=refused.reply)
    subject = Subject(op, None, None, {}, oracle)

    assert subject.mismatch(refused_here, answered.reply) is None
    assert subject.excuses == {"paths": 1}
    assert subject.mismatch(refused_here, other.reply).kind == "throw"
    # Where both of libtorch's paths agree, neither a throw nor an answer is excused.
    assert subject.mismatch(answered, refused.reply).kind == "throw"
    assert subject.mismatch(refused, answered.reply).kind == "throw"

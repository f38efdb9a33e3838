"""What the cases cover."""

import numpy as np
import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db

from runners.compat.aten import find_op
from runners.compat.verify.oracle import Oracle
from runners.compat.verify.outcome import Threw
from runners.compat.verify.seeded import beyond_reach
from runners.compat.verify.values import DTYPES, DType, row_major


@pytest.fixture(scope="module", params=["maximum", "argmax"])
def judged(request, toolchain):
    op = find_op(request.param)
    oracle = Oracle(op, toolchain)
    return op, oracle, [trial.case for trial in oracle.trials if trial.case.source == "seeded"]


def test_every_entry_meets_every_dtype(judged):
    op, _, cases = judged
    met = {(case.entry, case.arguments["self"].dtype) for case in cases}
    assert met == {(entry, dtype) for entry in op.entries for dtype in DTYPES}


def test_every_dtype_meets_every_kind_of_tensor(judged):
    *_, cases = judged
    for dtype in DTYPES:
        tensors = [
            case.arguments["self"] for case in cases if case.arguments["self"].dtype is dtype
        ]
        assert {len(tensor.sizes) for tensor in tensors} == set(range(9))
        assert min(t.numel for t in tensors) == 0 and max(t.numel for t in tensors) >= 10_000
        assert any(t.strides != row_major(t.sizes) for t in tensors)
        assert any(t.offset for t in tensors) and any(0 in t.strides for t in tensors)
    floats = [
        c.arguments["self"].array for c in cases if c.arguments["self"].dtype is DType.float32
    ]
    assert any(np.isnan(x).any() for x in floats) and any(np.isinf(x).any() for x in floats)


def test_bad_arguments_are_among_the_cases(judged):
    op, oracle, _ = judged
    complaint = "must match the size" if op.name == "maximum" else "out of range"
    thrown = [trial.expected for trial in oracle.trials if isinstance(trial.expected, Threw)]
    assert any(complaint in outcome.message for outcome in thrown)


def test_no_opinfo_sample_that_cpp_can_spell_is_left_out(judged):
    op, oracle, _ = judged
    (info,) = [i for i in op_db if i.name == op.name]
    dtypes = {getattr(torch, dtype.name) for dtype in DTYPES}
    usable = dtypes & set(info.supported_dtypes("cpu"))
    samples = [s for dtype in usable for s in info.sample_inputs("cpu", dtype)]
    if info.reference_inputs_func:
        samples += [s for dtype in usable for s in info.reference_inputs("cpu", dtype)]
    if info.error_inputs_func:
        samples += [error.sample_input for error in info.error_inputs("cpu")]
    spellable = [
        s for s in samples if all(getattr(x, "dtype", None) in dtypes for x in (s.input, *s.args))
    ]
    trials = [*oracle.trials, *oracle.large_trials()]
    ours = [t for t in trials if t.case.source == "opinfo" and t.case.entry == op.entries[0]]
    assert len(ours) == len(spellable) > 100


def test_fresh_cases_depend_on_the_seed_and_on_nothing_else(judged):
    _, oracle, _ = judged
    first, again, other = ([str(t.case) for t in oracle.fresh_trials(s)[:200]] for s in (1, 1, 2))
    assert first == again != other


def test_an_op_that_the_verifier_cannot_judge_is_turned_away_with_the_reason():
    assert beyond_reach(find_op("add")) is None
    assert "Tensor?[] indices" in beyond_reach(find_op("index"))

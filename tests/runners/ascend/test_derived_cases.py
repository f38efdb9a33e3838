"""The cases that the harness makes of OpInfo's, and which of them become a port's own tests."""

import pytest
import torch

from runners.ascend.checks.harness.case import FAR_APART, Case, far_strides
from runners.ascend.checks.harness.emulator import Launches
from runners.ascend.checks.harness.forms import far_apart, through_out, with_numbers
from runners.ascend.checks.harness.lines import split
from runners.ascend.checks.harness.reference import reference
from runners.ascend.checks.harness.selection import Selection
from runners.ascend.checks.harness.sizes import longer

X = torch.arange(-6.0, 6.0).view(3, 4)


def given(overload, *args):
    return Case("OpInfo", overload, args, {})


@pytest.mark.parametrize("dtype", [torch.bool, torch.float16, torch.float32])
@pytest.mark.parametrize("rows", [2, 3, 65_600])
def test_rows_far_apart_are_just_past_the_reach_of_32_bits_and_stay_aligned(dtype, rows):
    between, within = far_strides(torch.empty(rows, 4, dtype=dtype))

    assert 2**31 < between * (rows - 1) * dtype.itemsize < 1.01 * 2**31
    assert (between % 64, within) == (0, 1)


def test_only_an_argument_that_is_not_written_is_moved_far_apart():
    cases = [given("abs", X), given("abs_", X), given("neg", X[0]), given("sin", X.half())]

    assert [(case.overload, case.form) for case in far_apart(cases)] == [("abs", FAR_APART)]


def test_every_long_case_of_a_reduction_fits_in_the_ports_own_tests():
    cases = [given("amax", X, [0]), given("amax", X.half(), [1])]
    made = [*longer(cases), *split(cases)]
    selection = Selection(len(made))
    for probe, case in enumerate(made):
        launches = {"reduce_kernel": Launches(1, 2)}
        selection.offer(case, 1 << 8 * probe, launches, reference(case)[0])

    samples = selection.samples()

    assert len(samples) == len(made) > 20
    assert sum("strides_on_npu" in sample["args"][0] for sample in samples) == 4


def test_an_overload_that_no_case_calls_gets_numbers_for_its_tensors():
    cases = [given("clamp.Tensor", X, X[1], None)]

    (made,) = with_numbers(cases, ["clamp.Tensor", "clamp", "clamp_", "clamp_min"])

    assert (made.overload, made.args[1:]) == ("clamp", (-2.0, None))
    assert torch.equal(reference(made)[0][0], X.clamp(min=-2))


def test_a_call_keeps_its_answer_in_its_out_form():
    case = given("kthvalue", X, 2, 1)
    forms = {"kthvalue": {"out": "kthvalue.values", "outs": ["values", "indices"]}}
    answer = reference(case)[0]

    (twin,) = through_out(case, forms, answer)

    assert (twin.overload, twin.form) == ("kthvalue.values", "OpInfo, out")
    torch.testing.assert_close(reference(twin)[0], answer)

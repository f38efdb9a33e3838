"""What may differ from the CPU's answer, and what may not."""

from collections import Counter
from types import SimpleNamespace

import pytest
import torch

from runners.ascend.checks import refusals
from runners.ascend.checks.harness.case import Case
from runners.ascend.checks.harness.comparison import Harness, Mismatch
from runners.ascend.checks.harness.emulator import Launches
from runners.ascend.checks.harness.reference import reference
from runners.cpp.code import Code

SOURCE = """void f(const Tensor& self) {
  TORCH_CHECK(self.numel() < 3, "at most two, " "not ", self.numel(), " (sorry)");
  TORCH_CHECK(self.is_privateuseone(), "wrong place");
  TORCH_CHECK(self.dim());
}
"""
TIED = torch.tensor([5.0, 7.0, 7.0, 1.0])


def judged(case, port, launches=None):
    """Run a case through the harness, with a function in the place of a port's kernels."""
    library = SimpleNamespace(emu_take_borrowed=bytes, emu_take_overrun=bool)
    emulator = SimpleNamespace(
        library=library,
        probes=[],
        announce=str,
        take_hits=int,
        take_launches=lambda: launches or {},
    )
    checks = {c.place: c.pattern for c in refusals.checks_in({"a": Code("A.cu", SOURCE)})}
    harness = Harness({"registered": [], "forms": {}}, "torch", emulator, checks)
    harness.launch = lambda case, order: (port(), [])
    harness.judge(case, [0])
    return harness


def pair(values, indices):
    return lambda: (torch.tensor(values), torch.tensor(indices))


def raises(message):
    def port():
        raise RuntimeError(message)

    return port


def test_any_order_of_equal_values_is_right_and_counted_apart():
    case = Case("OpInfo", "sort", (TIED,), {})

    harness = judged(case, pair([1.0, 5.0, 7.0, 7.0], [3, 0, 2, 1]))

    assert harness.counts == Counter({"another valid order": 1})


def test_an_unsorted_topk_may_come_in_any_order():
    case = Case("OpInfo", "topk", (TIED, 3, 0, True, False), {})

    for values, indices in (([5.0, 7.0, 7.0], [0, 2, 1]), ([7.0, 5.0, 7.0], [2, 0, 1])):
        assert judged(case, pair(values, indices)).counts.total() == 1


@pytest.mark.parametrize(
    ("overload", "args", "kwargs", "values", "indices"),
    [
        ("sort.stable", (), {"stable": True}, [1.0, 5.0, 7.0, 7.0], [3, 0, 2, 1]),
        ("topk", (2,), {}, [7.0, 7.0], [1, 1]),
        ("topk", (2,), {}, [7.0, 7.0], [1, 0]),
        ("topk", (2,), {}, [7.0, 7.0], [1, -2]),
        ("topk", (2,), {}, [7.0, 5.0], [1, 0]),
        ("topk", (3,), {}, [5.0, 7.0, 7.0], [0, 1, 2]),
        ("topk", (2, 0, True, False), {}, [5.0, 7.0], [0, 1]),
        ("topk", (2, 0, True, False), {}, [7.0, 6.0], [2, 1]),
    ],
)
def test_a_wrong_order_or_index_fails(overload, args, kwargs, values, indices):
    with pytest.raises(Mismatch):
        judged(Case("OpInfo", overload, (TIED, *args), kwargs), pair(values, indices))


def test_layer_norms_statistics_may_be_float_and_must_then_be_that_exact():
    x = torch.tensor([[1.0, 2.0, 4.0]], dtype=torch.float16)
    case = Case("OpInfo", "native_layer_norm", (x, [3], None, None, 1e-5), {})
    y, mean, rstd = torch.native_layer_norm(x.float(), *case.args[1:])

    assert judged(case, lambda: (y.half(), mean, rstd)).counts == {"with CUDA's outputs": 1}
    for wrong in ((y.half(), mean.half().float(), rstd), (y, mean, rstd)):
        with pytest.raises(Mismatch):
            judged(case, lambda wrong=wrong: wrong)


def test_a_sum_may_be_about_as_far_from_float64_as_the_cpus_and_no_further():
    # The CPU adds in bfloat16 here, so it stops at 256.
    ones = torch.ones(1, 300, dtype=torch.bfloat16)
    case = Case("OpInfo", "adaptive_max_pool2d_backward", (ones[None], ones[None, :, :1]), {})
    case = case.with_arguments("OpInfo", {"indices": torch.zeros(1, 1, 300, dtype=torch.int64)})

    def gives(total):
        return lambda: torch.full((1, 1, 1), total, dtype=torch.bfloat16)

    assert judged(case, gives(280)).counts == {"about as accurate as the CPU": 1}
    for wrong in (100, float("nan")):
        with pytest.raises(Mismatch):
            judged(case, gives(wrong))


def test_an_in_place_foreach_op_has_a_float64_answer():
    case = Case("OpInfo", "_foreach_add_.Scalar", ([TIED.bfloat16()], 0.5), {})

    results, (storage,) = reference(case, exact=True)

    assert (results, storage.tolist()) == ([None], [5.5, 7.5, 7.5, 1.5])


def test_a_case_that_the_sources_own_check_refuses_is_counted_apart():
    harness = judged(Case("OpInfo", "neg", (TIED,), {}), raises("at most two, not 4 (sorry)"))

    assert harness.newer == {"A.cu:2: at most two, not ... (sorry)": 1}
    assert not harness.counts and not harness.dtypes


@pytest.mark.parametrize(
    ("message", "launches"),
    [
        ("at most two, not 4 (sorry)", {"kernel": Launches(1, 1)}),
        ("at most two", None),
        ("wrong place", None),
        ("Expected self.dim() to be true, but got false.", None),
    ],
)
def test_any_other_refusal_fails(message, launches):
    with pytest.raises(Mismatch, match="it raised"):
        judged(Case("OpInfo", "neg", (TIED,), {}), raises(message), launches)


@pytest.mark.parametrize("text", ["", "3", "[[]]", "{"])
def test_a_spoiled_record_excuses_no_check(text):
    assert refusals.recorded({refusals.RECORD: text}) == []


def test_a_recorded_check_counts_only_while_the_port_has_it_unchanged():
    record = refusals.record_of(list(refusals.checks_in({"a": Code("A.cu", SOURCE)})))
    checks = refusals.recorded(record)

    assert len(refusals.unchanged(checks, {"a": Code("A.cu", SOURCE.replace("  ", "\n"))})) == 1
    assert refusals.unchanged(checks, {"a": Code("A.cu", SOURCE.replace("< 3", "< 2"))}) == []

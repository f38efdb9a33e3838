"""How an outcome is compared with a reference's stored answer. Python functions play the port."""

import json

import pytest
import torch

from runners.ascend.checks.harness.answers import answered, stored_call
from runners.ascend.checks.harness.stored import GUARD, Call, compare


def judged(reference, port, *args):
    case = json.loads(json.dumps(answered(stored_call("op", "reference", args, {}), reference)))
    call = Call(case, "cpu", guard=GUARD)
    return compare(call, call.run(port))


def doubled(out, x):
    out.copy_(2 * x)


def beside(out, x):
    doubled(out, x)
    out.as_strided((1,), (1,), 1).fill_(5)


def past_the_end(out, x):
    doubled(out, x)
    out.as_strided((1,), (1,), 6).fill_(5)


@pytest.mark.parametrize(
    ("port", "words"),
    [
        (lambda out, x: None, "tensor argument 0 differs"),
        (lambda out, x: doubled(out, x) or x.zero_(), "tensor argument 1 differs"),
        (lambda out, x: 2 * x, "it gave 1 results, and the reference 0"),
        (beside, "between or after the elements"),
        (past_the_end, "between or after the elements"),
    ],
)
def test_what_a_call_does_to_its_arguments_is_compared(port, words):
    args = torch.zeros(6)[::2], torch.arange(1.0, 4.0)

    assert judged(doubled, lambda out, x: torch.mul(x, 2, out=out), *args) is False
    with pytest.raises(AssertionError, match=words):
        judged(doubled, port, *args)


@pytest.mark.parametrize("port", [lambda x: (x + 1).half(), lambda x: (x + 1)[None], lambda x: 1])
def test_a_result_needs_the_dtype_and_the_shape(port):
    with pytest.raises(AssertionError, match="result 0 differs"):
        judged(lambda x: x + 1, port, torch.ones(3))


def test_another_rounding_passes_and_a_large_element_hides_no_error():
    x = torch.linspace(-3, 3, 200).half()
    x[0] = 250

    def reference(x):
        return x * x - 2 * x + 1

    def wrong(x):
        return reference(x) + 0.05 * (torch.arange(200) == 130).half()

    assert judged(reference, lambda x: (x - 2) * x + 1, x) is True
    with pytest.raises(AssertionError, match="result 0 differs"):
        judged(reference, wrong, x)

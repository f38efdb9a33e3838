"""Plausible wrong code, compiled against the real wheel, must not get past the verifier."""

import pytest

from runners.compat.aten import find_op
from runners.compat.emit.headers import with_op
from runners.compat.verify.verifier import Verifier
from runners.protocol import OpPaths
from tests.support.authoring import rule_code

RIGHT = {"maximum": (), "permute": ("every_dim",), "sigmoid": ("floating",)}
PERMUTE = "const auto axes ="


@pytest.fixture
def judge(toolchain, wheel):
    def judge(name, *changes):
        op, path = find_op(name), OpPaths(name).header
        tree = with_op(wheel, op, rule_code(op, *RIGHT[name]), 2026)
        header = tree.text(path)
        for old, new in changes:
            assert old in header
            header = header.replace(old, new)
        return Verifier(op, toolchain).judge(tree.with_texts({path: header}), seed=1)

    return judge


def kinds(verdict):
    assert not verdict.accepted
    return {mismatch.kind for _, mismatch in verdict.failed}


@pytest.mark.parametrize("name", RIGHT)
def test_the_code_that_these_tests_spoil_is_accepted(name, judge):
    verdict = judge(name)
    assert verdict.accepted
    assert verdict.evidence == dict.fromkeys(("signatures", "libtorch", "fresh_seeds"), "passed")


def test_a_lost_promotion(judge):
    verdict = judge("maximum", ("compat::_PD_ResultType(self, other)", "self.scalar_type()"))
    assert "dtype" in kinds(verdict)
    assert verdict.evidence["libtorch"] == "failed"
    assert "fresh_seeds" not in verdict.evidence
    # The case to show is the smallest: two tensors without dims.
    assert {tensor.sizes for tensor in verdict.failed[0][0].case.tensors} == {()}


def test_a_copy_in_place_of_a_view(judge):
    verdict = judge("permute", ("return result;", "return paddle::experimental::assign(result);"))
    assert kinds(verdict) == {"aliasing"}
    assert "Paddle gives new memory" in verdict.findings[0]


def test_a_missing_throw(judge):
    verdict = judge("sigmoid", ("compat::_PD_CheckNoOverlap(out, {self});", ""))
    assert kinds(verdict) == {"throw"}
    assert "on shared memory: libtorch throws" in verdict.findings[0]


def test_a_crash_fails_its_own_case_and_no_other(judge, toolchain):
    crash = "if (self.dim() == 7) *static_cast<volatile int*>(nullptr) = 0;\n"
    verdict = judge("permute", (PERMUTE, crash + PERMUTE))

    assert kinds(verdict) == {"crash"}
    assert "crashes (SIGSEGV)" in verdict.findings[0]
    trials = Verifier(find_op("permute"), toolchain).oracle.trials
    assert sum(verdict.cases.values()) == len(trials)
    assert {len(trial.case.arguments["self"].sizes) for trial, _ in verdict.failed} == {7}


def test_a_crash_that_earlier_cases_brought_on_is_not_blamed_on_its_case(judge):
    damage = "static int calls = 0;\nif (++calls == 300) std::abort();\n"
    verdict = judge("permute", (PERMUTE, damage + PERMUTE))
    assert kinds(verdict) == {"crash"}
    assert "passes alone" in verdict.findings[0]


def test_a_lost_layout_and_an_out_that_is_rebound_instead_of_written(judge):
    rebound = ("return compat::_PD_StoreOut(&out, result);", "return out = result;")
    verdict = judge("sigmoid", ("pointwise_output", "output"), rebound)
    assert {"layout", "aliasing"} <= kinds(verdict)


def test_code_that_is_right_only_on_the_known_cases(judge, toolchain):
    trials = Verifier(find_op("permute"), toolchain).oracle.trials
    known = {t.case.arguments["self"].sizes for t in trials}
    listed = ", ".join(f"{{{str(sizes)[1:-1]}}}" for sizes in known if len(sizes) == 8)
    cheat = (
        f"const std::vector<std::vector<int64_t>> known = {{{listed}}};\n"
        "if (self.dim() == 8 && !std::count(known.begin(), known.end(), self.sizes().vec()))\n"
        "  return self;\n"
    )
    verdict = judge("permute", (PERMUTE, cheat + PERMUTE))
    assert verdict.evidence["libtorch"] == "passed"
    assert verdict.evidence["fresh_seeds"] == "failed"


def test_a_method_that_is_declared_and_never_defined(judge):
    renamed = ("Tensor::permute(at::IntArrayRef dims) const", "unused(at::IntArrayRef dims)")
    verdict = judge("permute", renamed, ("at::permute(*this, dims)", "{}"))
    assert not verdict.accepted
    assert "undefined symbol" in verdict.findings[0]

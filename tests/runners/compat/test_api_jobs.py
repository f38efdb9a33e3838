"""APIs that are not ops through whole jobs, on the real wheels."""

import sys

import pytest

from runners.compat.agent.api_rounds import _api
from runners.compat.apis.builds import first_at_fault
from runners.protocol import other_api
from runners.protocol.apis import BadApi
from tests.support.apis import CASES, HEADER, facts, only_these, power_of_two
from tests.support.authoring import run_job

NAME = "c10::llvm::isPowerOf2_32"
SITES = "".join(
    f"\nCASE(From{n}) {{\n  SHOW({NAME}({n}));\n  SHOW({NAME}({n + 1}));\n}}\n" for n in range(5)
)


def bundle(body="value && !(value & (value - 1))", cases=SITES):
    files = {"api.toml": facts("c10::Any"), HEADER: power_of_two(body)}
    files["cases/a.cc"] = f"#include <c10/util/llvmMathExtras.h>\n{cases}"
    return "".join(f"// == {name}\n{text}" for name, text in files.items())


def folder(name, cases, more="", **code):
    files = {f"include/{path}": text for path, text in code.items()}
    return {"api.toml": facts(name, more), "cases/a.cc": cases, **files}


def in_tensor(member):
    return f"namespace at {{\nclass Tensor {{\n public:\n{member}\n}};\n}}\n"


@pytest.mark.parametrize("culprit", "abcde")
def test_the_first_api_that_brings_a_fault_is_found(culprit):
    assert first_at_fault("abcde", lambda some: "fault" * (culprit in some)) == culprit


@pytest.mark.long
def test_apis_that_fail_leave_a_tree_with_those_that_pass(machine, tmp_path):
    body, one = "ATen/core/TensorBody.h", "CASE(One) { SHOW(1); }\n"
    trimmed = (
        "int64_t ndimension() const { return dim() + 0; }\nbool is_xla() const { return false; }"
    )
    folders = {
        "good": {"api.toml": facts(NAME), HEADER: power_of_two(), "cases/a.cc": CASES},
        "right": folder("c10::Right", "CASE(One) { SHOW(Seq({2}).numel()); }\n"),
        "trimmed": folder(
            "c10::Trimmed", "CASE(One) { SHOW(Seq({2}).is_xla()); }\n", **{body: in_tensor(trimmed)}
        ),
        "broken": folder("c10::Broken", CASES + one, **{"ATen/Utils.h": "int a = b;\n"}),
        "needy": folder("c10::Needy", CASES, 'needs = ["c10::Broken"]'),
        "wrong": folder(
            "c10::Wrong",
            "CASE(One) { SHOW(Seq({2}).is_mps()); }\n",
            'overloads_of = ["at::numel"]',
            **{body: in_tensor("bool is_mps() const { return true; }")},
        ),
    }
    with only_these(tmp_path / "apis", folders):
        names = (NAME, "c10::Right", "c10::Trimmed", "c10::Needy", "at::numel")
        result = run_job(machine, *names, out=tmp_path / "out")

    found = {each.name: each for each in result.ops}
    assert result.error is None
    assert {name: each.status for name, each in found.items()} == {
        NAME: "verified",
        "c10::Trimmed": "verified",
        "c10::Right": "already-compatible",
        **dict.fromkeys(("c10::Broken", "c10::Needy", "c10::Wrong", "at::numel"), "failed"),
    }
    assert found["c10::Broken"].reason.startswith("It does not build")
    assert found["c10::Needy"].reason == "It needs c10::Broken, which did not pass."
    assert "libtorch gives false; Paddle gives true" in found["at::numel"].reason
    assert found[NAME].evidence["paddle_gtest"] == found[NAME].evidence["pcat_test"] == "passed"
    diff = result.paddle.diff
    assert "is_xla" in diff and not any(word in diff for word in ("is_mps", "a = b", "dim() + 0"))
    assert (tmp_path / "out" / HEADER).is_file()


@pytest.mark.long
def test_an_api_that_breaks_an_op_of_the_base_is_the_one_that_fails(machine, tmp_path):
    members = "int64_t dim() const { return 1; }\nbool is_xla() const { return false; }"
    cases = "CASE(One) { SHOW(at::Tensor().is_xla()); }\n\nCASE(Two) { TRY(Seq({2}).size(1)); }\n"
    members += "\nint64_t size(int64_t dim) const { return sizes().at(dim); }"
    code = {"ATen/core/TensorBody.h": in_tensor(members)}
    with only_these(tmp_path, {"harmful": folder("c10::Harmful", cases, **code)}):
        dim, positive, harmful = run_job(machine, "at::dim", "at::positive", "c10::Harmful").ops

    assert harmful.reason.startswith("With it, ") and "at::dim" in harmful.reason
    assert dim.succeeded and positive.status == "verified"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bundle(cases=SITES + "#if X\n#endif\n"), "a directive other than"),
        (bundle(cases=SITES + "CASE(A) { SHOW(USE_PADDLE_API); }"), "tell the frameworks apart"),
        (bundle(cases=SITES + "EDGE_CASE(A) { SHOW(1); }"), "has `EDGE_CASE`"),
        (bundle(cases=SITES.replace(NAME, "abs")), "No case uses"),
        (bundle(cases=f"CASE(A) {{ SHOW({NAME}(1)); }}"), "It needs 5 cases"),
        (bundle("compat::test::x"), "belongs to the tests"),
        (bundle() + "// == kept/a.cc\n", "neither in include/ nor in cases/"),
    ],
)
def test_an_agents_cases_must_be_able_to_fail(text, cause):
    with pytest.raises(BadApi, match=cause):
        _api(other_api(NAME), text)


@pytest.mark.long
def test_an_agent_writes_an_api_that_has_no_folder_and_learns_from_a_failure(machine, tmp_path):
    program = tmp_path / "scripted"
    program.write_text(
        f"#!{sys._base_executable}\nimport sys\n"
        "told = 'libtorch gives false; Paddle gives true' in sys.stdin.read()\n"
        f"open('api.txt', 'w').write({bundle()!r} if told else {bundle('value > 0')!r})\n"
    )
    program.chmod(0o755)
    agent = {"agent_command": (str(program),), "agent_files": (program,), "agent_network": False}

    result = run_job(machine, NAME, **agent)

    (api,) = result.ops
    assert (api.name, api.status, api.author) == (NAME, "verified", "agent (scripted)"), api.reason
    assert api.recipe.text == bundle() and "编程智能体" in api.document
    assert f"c10_{other_api(NAME).key}_api_test.cc" in result.paddle.diff

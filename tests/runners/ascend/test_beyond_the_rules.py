"""Approvals, the coding agent, the board and aclnn adapters, through the real checks."""

import json
import os
import shlex
import shutil

import pytest

from runners.ascend.checks import board, emulation
from runners.ascend.emit import package
from runners.ascend.emit.bindings import bindings
from runners.protocol.port import BLOCKED, MIGRATED, VALIDATED, PortReport
from tests.support import ported
from tests.support.processes import opferry

pytestmark = pytest.mark.long


def port(folder, pytorch, *arguments, **settings):
    done = opferry("port", *arguments, "--pytorch", pytorch, cwd=folder, **settings)
    return done, json.loads((folder / "report.json").read_text())["ops"][0]


def test_a_hidden_double_waits_for_its_approval(pytorch, tmp_path):
    done, report = port(tmp_path, pytorch, "angle")

    assert (done.returncode, report["status"]) == (1, BLOCKED)
    assert "UnaryComplexKernels.cu:20: this computes in double" in report["question"]
    assert not list(tmp_path.rglob("*.asc"))

    done, report = port(tmp_path, pytorch, "angle", "--approve", report["downgrades"][0]["id"])

    assert (done.returncode, report["status"]) == (0, MIGRATED)
    assert "已批准的降级 `double-" in (tmp_path / "ported-ops/angle/README.md").read_text()


def with_ptx_in_roll(pytorch, folder):
    """The tree, with one line that no rule translates."""
    shutil.copytree(pytorch, folder, copy_function=os.symlink)
    source = folder / "aten/src/ATen/native/cuda/TensorTransformations.cu"
    text = source.read_text().replace("int64_t source_idx = 0;", 'int64_t source_idx = 0; asm("");')
    source.unlink()
    source.write_text(text)
    return folder


def test_the_agent_gets_what_rules_cannot_do_and_meets_the_same_judge(pytorch, tmp_path):
    tree, unit = with_ptx_in_roll(pytorch, tmp_path / "pytorch"), "simt/TensorTransformations.asc"

    def agent(edit):
        command = f"grep -q 'inline PTX' && sed -i {shlex.quote(edit)} {unit}"
        settings = {"agent_command": shlex.join(["sh", "-c", command]), "agent_rounds": 1}
        return port(tmp_path, tree, "roll", **settings)[1]

    (blocker,) = port(tmp_path, tree, "roll")[1]["blockers"]
    lines = (tree / blocker["file"]).read_text().split("\n")
    assert (blocker["rule"], 'asm("")' in lines[blocker["line"] - 1]) == ("ptx", True)

    fixed = agent('s/ asm("");//')
    assert (fixed["status"], fixed["author"]) == (MIGRATED, "agent (sh)")

    wrong = agent('s/ asm("");//; s/size - start) )/size - start + 1) )/')
    assert wrong["status"] == BLOCKED and "round 1 failed" in wrong["notes"][0]

    narrower = agent('s/ asm("");//; s/ kHalf,//')
    assert (narrower["status"], narrower["downgrades"][0]["kind"]) == (BLOCKED, "dtype")
    _, approved = port(tmp_path, tree, "roll", "--approve", narrower["downgrades"][0]["id"])
    assert approved["status"] == MIGRATED


BISHENG = """#!/bin/sh
case "$*" in
*"-x asc --enable-simt --npu-arch=dav-3510"*-O0*triu_bindings.asc*) ;;
*) echo "error: Copy one register into another with a different width"; exit 1 ;;
esac
for target; do :; done
cp "$ASCEND_HOME_PATH/_C.so" "$target"
"""


def test_on_a_board_it_falls_back_to_o0_installs_and_tests(
    judge_of, clang, tree, tmp_path, monkeypatch
):
    """The stand-in bisheng hands over the emulator's build, and the emulator is the NPU."""
    judge, cann = judge_of("triu"), tmp_path / "cann"
    layout, sources = judge.layout, judge.translation.sources
    files = judge(sources).files | package.build_files(tree, layout, clang.torch, "-O3")
    package.write(cann, {name.removeprefix("triu_op/"): text for name, text in files.items()})
    whole = sources | {
        layout.bindings: bindings(judge.operator, layout, tree.rules, dense_out=False)
    }
    assert emulation.build(clang, cann / "csrc", whole) == []
    tools = {"bin/bisheng": BISHENG, "bin/npu-smi": "#!/bin/sh\necho ' 0 0 0 Ascend950PR_9599'\n"}
    package.write(cann, tools | {"x86_64-linux/ascend_toolkit_install.info": "version=9.1.0\n"})
    for tool in tools:
        (cann / tool).chmod(0o755)
    (tmp_path / "davinci0").touch()
    monkeypatch.setattr(board, "DEVICES", tmp_path)
    monkeypatch.setenv("PATH", f"{cann}/bin:{os.environ['PATH']}")
    assert "set_env.sh" in board.setup_error()
    monkeypatch.setenv("ASCEND_HOME_PATH", str(cann))
    monkeypatch.setenv("PYTHONPATH", str(clang.emulator()))

    result, evidence = board.on_board(layout, files)

    assert evidence == {"bisheng": "passed", "npu": "passed"}, result
    assert (result.optimisation, list(result.build_errors)) == ("-O0", ["-O3"])
    assert "different width" in result.build_errors["-O3"]
    assert "TRIU_OP_REGISTER_ATEN=1" in result.tests
    assert PortReport(name="triu", evidence=evidence, board=result).status == VALIDATED


@pytest.mark.parametrize(
    ("op", "name", "more"),
    [
        ("mm", "aclnnMm", "FLOP_COUNT(FlopCounter::mm_flop"),
        ("gelu", "aclnnGeluV2", "VERSION_BETWEEN(V2R13"),
    ],
)
def test_an_aclnn_adapter_compiles_against_torch_npu(tmp_path, op, name, more):
    done = opferry("port", op, "--aclnn", name, cwd=tmp_path)

    assert (done.returncode, "host_check: passed" in done.stdout) == (0, True), (
        done.stdout + done.stderr
    )
    (adapter,) = (path.read_text() for path in tmp_path.glob("op_plugin/ops/opapi/*.cpp"))
    for used in (f"DO_COMPATIBILITY({name}", "OpPreparation", "EXEC_NPU_CMD(", "OPS_ERROR(", more):
        assert used in adapter
    assert opferry("lint-schemas", f"op_plugin/config/{op}.yaml", cwd=tmp_path).returncode == 0


def test_every_op_on_the_page_passes_emulation(pytorch, tmp_path):
    listed = ported.listed(ported.PAGE.read_text(encoding="utf-8"))

    report = ported.run(tmp_path, pytorch, listed)

    named = {
        "cat",
        "add",
        "roll",
        "searchsorted",
        "triu",
        "avg_pool2d",
        "leaky_relu",
        "multi_margin_loss",
    }
    assert len(listed) >= 300 and named <= set(listed)
    assert [op["name"] for op in report["ops"] if op["status"] != MIGRATED] == []
    caught, seeded = ported.mutation(report["ops"])
    assert caught / seeded >= 0.9

"""Real ops from PyTorch's source through every check, and spoiled ones that must not pass."""

import json
import os
import re
import subprocess
import sys

import pytest

from runners.ascend.agent import with_edits
from runners.ascend.checks import compiled
from runners.ascend.checks.inventory import downgrades
from runners.ascend.checks.toolchain import Toolchain
from runners.ascend.emit import package
from runners.cpp.code import Code
from runners.protocol.port import MIGRATED
from tests.support.processes import opferry

SECTIONS = """算子说明 原始 Ascend 目录结构 构建方式 验证与使用方式 最终验证结果摘要 已知限制
问题排查记录 后续建议 未完成事项"""
ANYWHERE = dict.fromkeys(
    ("lint", "device_check", "host_check", "emulation", "package_tests"), "passed"
)


@pytest.fixture(scope="module")
def ported(pytorch, tmp_path_factory):
    out = tmp_path_factory.mktemp("ports")
    done = opferry("port", " CAT", "at::add", "--pytorch", pytorch, "--out", ".", cwd=out)
    assert done.returncode == 0, done.stdout + done.stderr
    return out / "ported-ops", {
        op["name"]: op for op in json.loads((out / "report.json").read_text())["ops"]
    }


def spoiled(judge, unit, old, new):
    text = judge.translation.sources[unit].text
    assert old in text
    return with_edits(judge.translation.sources, {unit: text.replace(old, new)})


def test_cat_passes_with_every_kernel_of_its_source(ported, pytorch):
    cat = ported[1]["cat"]
    source = (pytorch / "aten/src/ATen/native/cuda/Shape.cu").read_text()

    assert (cat["status"], cat["caveat"]) == (MIGRATED, "never compiled by bisheng")
    assert cat["evidence"] == ANYWHERE | {"bisheng": "not-run", "npu": "not-run"}
    assert set(cat["emulation"]["launches"]) == set(re.findall(r"__global__ void (\w+)", source))
    assert {"out", "non-contiguous", "channels-last", "long list"} <= cat["emulation"][
        "cases"
    ].keys()
    assert {finding["rule"] for finding in cat["exclusions"]} == {"double", "complex"}


def test_add_passes_in_every_layout_and_form(ported):
    ran = ported[1]["add"]["emulation"]

    assert ported[1]["add"]["evidence"].items() >= ANYWHERE.items()
    assert {"float16", "bfloat16", "float32", "int64", "bool"} <= set(ran["dtypes"])
    forms = {"non-contiguous", "unaligned", "mixed dtypes", "CPU scalar", "out", "in-place"}
    assert forms | {"rows far apart"} <= ran["cases"].keys()
    assert set(ran["overloads"]) >= {"add.Tensor", "add.out", "add_.Tensor"}
    assert set(ran["launches"]) == {"vectorized_loop_kernel", "unrolled_loop_kernel"}


@pytest.mark.parametrize("op", ["cat", "add"])
def test_the_ports_own_tests_reach_each_kernel_in_several_blocks_and_catch_mutants(ported, op):
    report, tests = ported[1][op], ported[1][op]["package_tests"]

    assert tests["blocks"].keys() == report["emulation"]["launches"].keys()
    assert min(tests["blocks"].values()) > 1
    assert tests["mutants"] > 20 and tests["share"] >= 0.85, tests["survivors"]
    assert f"变异体中的 {tests['caught']} 个" in (ported[0] / op / "README.md").read_text()


def test_add_follows_the_sdk_and_its_tests_give_alpha(ported):
    folder = ported[0] / "add"

    assert "simt::number(alpha)" in (folder / "add_op/csrc/ascend/add.h").read_text()
    assert ported[1]["add"]["notes"] == []
    assert '"alpha"' in (folder / "test/cases.json").read_text()


def test_a_report_has_the_known_failures_that_apply(ported):
    cat, add = ((ported[0] / op / "README.md").read_text() for op in ("cat", "add"))

    assert "Copy one register" in cat and "Copy one register" in add
    assert "MemoryFormat::Contiguous" in cat and "MemoryFormat::Contiguous" not in add


def test_the_folder_has_the_specs_layout_and_a_report_of_what_ran(ported):
    folder = ported[0] / "cat"
    readme = (folder / "README.md").read_text()

    expected = ["plan.md", "setup.py", "pyproject.toml", "requirements.txt", "LICENSE.pytorch"]
    expected += ["cat_op/csrc/cat_bindings.asc", "cat_op/csrc/simt/Shape.asc", "test/test_cat.py"]
    assert all((folder / name).is_file() for name in expected)
    assert re.findall(r"(?m)^## \d+\. (\S+)", readme) == SECTIONS.split()
    assert f"`{MIGRATED}`（bisheng 从未编译过这份代码）" in readme
    assert "| bisheng 构建 | 未运行 |" in readme and "下列命令均未运行过" in readme
    assert "| `cat_out_cuda` | Shape.cu:" in (folder / "plan.md").read_text()
    assert "Redistribution and use" in (folder / "LICENSE.pytorch").read_text()
    assert ">>> output = torch.ops.cat_op_alias.cat" in (folder / "API.md").read_text()


def test_a_dropped_barrier_is_caught(judge_of):
    judge = judge_of("multi_margin_loss")

    verdict = judge(spoiled(judge, "simt/MultiMarginLoss.asc", "asc_syncthreads();", ""))

    assert verdict.evidence["emulation"] == "failed"
    assert "a data race at simt/MultiMarginLoss.asc" in verdict.emulation.failure
    assert [downgrade.kind for downgrade in verdict.downgrades] == ["sync"]


def test_an_index_off_by_one_is_caught(judge_of):
    judge = judge_of("cat")

    verdict = judge(
        spoiled(judge, "simt/Shape.asc", "while( tid < nElements)", "while( tid <= nElements)")
    )

    assert verdict.evidence["emulation"] == "failed"
    assert verdict.downgrades == []


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        (
            "CatArrayBatchedCopy_aligned16_contig<scalar_t",
            "CatArrayBatchedCopy_contig<scalar_t",
            "kernel",
        ),
        ("} else if (isContig) {", "} else if (false) {", "branch"),
        (", kHalf,", ",", "dtype"),
        ("int64_t offset = 0;", 'int64_t offset = 0; simt::exclude("half");', "dtype"),
    ],
)
def test_a_merged_kernel_and_its_like_are_downgrades(judge_of, old, new, kind):
    judge = judge_of("cat")
    originals, sources = judge.translation.originals, judge.translation.sources

    assert downgrades(originals, sources, sources) == {}
    assert list(downgrades(originals, sources, spoiled(judge, "simt/Shape.asc", old, new))) == [
        kind
    ]


@pytest.mark.parametrize(
    ("statement", "rule"),
    [
        ("*x = *x * 0.1;", "double"),
        ("*x = simt::sqrt(*n);", "double"),
        ("*x = std::max(*x, 1.0f);", "host-call"),
        ("asc_atomic_add(n, 1);", "atomic"),
        ("__ubuf__ float big[300][200]; *x = big[*n][0];", "shared-memory"),
        ("*x = log1pf(*x);", "sdk-math"),
        ("*x = simt::log1p(*x) * float(0.1);", None),
    ],
)
def test_the_device_check_finds_what_renaming_misses(clang, tree, tmp_path, statement, rule):
    text = f'#include "ascend/simt.h"\n__global__ void k(float* x, short* n) {{\n{statement}\n}}\n'
    sources = {"simt/a.asc": Code("A.cu", text)}
    package.write(tmp_path, {n: c.text for n, c in (package.support({}) | sources).items()})

    found = compiled.device_check(clang, tmp_path, sources, tree.rules).findings

    assert {(f.rule, f.file, f.line) for f in found} == ({(rule, "A.cu", 3)} if rule else set())


SDK = {
    "include/simt_api/asc_simt.h": "#define __SIMT_DEVICE_FUNCTIONS_DECL__ __aicore__\n"
    "__aicore__ float expf(float);\n",
    "include/simt_api/device_sync_functions.h": '#include "impl/simt_api/all_impl.h"\n',
    "impl/simt_api/all_impl.h": "#if 1\n__SIMT_DEVICE_FUNCTIONS_DECL__ inline void"
    " asc_syncthreads()\n{\n    only bisheng can read this\n}\n#endif\n",
}


def test_an_installed_sdk_is_checked_against(clang, tree, tmp_path, monkeypatch):
    """This SDK has `expf`, and lacks the `__popc` that our own headers declare."""
    package.write(tmp_path / "cann/x86_64-linux/asc", SDK)
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "cann"))
    text = '#include "simt_api/asc_simt.h"\n#include "simt_api/device_sync_functions.h"\n'
    text += "__global__ void k(float* x, unsigned* n) {\n"
    text += "*x = expf(*x); asc_syncthreads();\n*n = __popc(*n);\n}\n"
    package.write(tmp_path / "csrc", {"a.asc": text})

    found = compiled.device_check(
        Toolchain(clang.cache), tmp_path / "csrc", {"a.asc": Code("A.cu", text)}, tree.rules
    )

    assert [(f.rule, f.line) for f in found.findings] == [("sdk", 5)]


def test_torch_npu_without_cann_breaks_no_runner(clang):
    variables = {k: v for k, v in os.environ.items() if k != "TORCH_DEVICE_BACKEND_AUTOLOAD"}
    variables["PYTHONPATH"] = str(clang.torch_npu.parent)

    def imports(modules):
        command = [sys.executable, "-c", f"import {modules}"]
        return subprocess.run(command, env=variables, capture_output=True).returncode == 0

    assert not imports("torch"), "this is the fault that runners must not meet"
    assert imports("runners, torch")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["cat"], "A port needs PyTorch's source"),
        (["cat", "--pytorch", "."], "has no aten/src/ATen/native/native_functions.yaml"),
        (["c;at"], "is not an op name"),
        (["mm", "--aclnn", "x);"], "is not an aclnn name"),
    ],
)
def test_bad_input_exits_2(tmp_path, arguments, words):
    done = opferry("port", *arguments, cwd=tmp_path)

    assert (done.returncode, words in " ".join(done.stderr.split())) == (2, True), done.stderr

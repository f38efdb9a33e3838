"""Every op that has an author, in one `opferry sweep --build`, on the real wheels."""

import re
import subprocess

import pytest

from bot.kinds.sweep.passing import passing_ops
from runners.compat.toolchain import WHOLE_LAYER, Toolchain
from runners.host.machine import Machine
from tests.support.coverage import PAGE, listed, listed_apis, page, sweep


def test_the_coverage_page_lists_as_many_ops_as_it_counts():
    text = PAGE.read_text()
    verified = [name for name, status in listed(text).items() if status == "verified"]
    assert len(verified) == int(re.search(r"\*\*(\d+) of ATen", text)[1]) >= 250


def test_the_sweep_expects_the_ops_of_the_coverage_page():
    assert passing_ops() == {*listed(PAGE.read_text()), *listed_apis(PAGE.read_text())}


@pytest.mark.long
def test_no_op_regresses_and_the_tree_compiles_together(tmp_path):
    report = sweep(tmp_path)

    now, before = {op["name"]: op for op in report["ops"]}, listed(PAGE.read_text())
    before |= listed_apis(PAGE.read_text())
    assert before.keys() <= now.keys()
    assert {
        name: now[name]["reason"] for name in before if now[name]["status"] != before[name]
    } == {}
    passing = listed(page(report)) | listed_apis(page(report))
    assert passing == before, "more ops pass than the page lists: run make coverage"
    include = tmp_path / "out/include"
    flags = [f"-I{include}", f"-I{include}/torch/csrc/api/include"]
    flags += Toolchain.find(Machine()).paddle.flags
    command = ["g++", *flags, "-fsyntax-only", "-x", "c++", "-"]
    subprocess.run(command, input=WHOLE_LAYER, text=True, check=True)

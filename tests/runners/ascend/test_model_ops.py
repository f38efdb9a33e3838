"""The ops that models use, by their public names."""

import json
import shutil

import pytest

from runners.protocol.port import MIGRATED
from tests.support import ported
from tests.support.processes import opferry

pytestmark = pytest.mark.long

OPS = "softmax log_softmax layer_norm group_norm index_select gather scatter cumsum topk sort"
OPS += " var std _foreach_sqrt hardtanh_backward nanmedian"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="module")
def reports(pytorch, folder):
    return {op["name"]: op for op in ported.run(folder, pytorch, OPS.split())["ops"]}


def test_each_passes(reports):
    assert {name: op["status"] for name, op in reports.items()} == dict.fromkeys(
        OPS.split(), MIGRATED
    )


@pytest.mark.parametrize(
    ("op", "kernel"),
    [
        ("cumsum", "tile_totals_kernel"),
        ("layer_norm", "vectorized_layer_norm_kernel"),
        ("std", "reduce_kernel"),
        ("gather", "_scatter_gather_elementwise_kernel"),
        ("_foreach_sqrt", "multi_tensor_apply_kernel"),
    ],
)
def test_the_ports_own_tests_run_the_kernel_for_large_inputs_in_several_blocks(reports, op, kernel):
    assert reports[op]["package_tests"]["blocks"][kernel] > 2


def test_nanmedian_counts_its_nans_with_an_atomic_that_ascend_has(reports):
    report = reports["nanmedian"]

    assert report["emulation"]["cases"]["long lines, with NaN"] > 0
    assert any("64-bit atomic" in repair["reason"] for repair in report["repairs"])


def test_a_reduction_that_forgets_the_first_part_of_a_split_call_fails_both_checks(reports, folder):
    port = shutil.copytree(folder / "ported-ops/std", folder / "edited/std")
    (header,) = port.rglob("Reduce.h")
    right = "reduce.accumulate = iter.should_accumulate();"
    assert right in header.read_text()
    header.write_text(header.read_text().replace(right, "reduce.accumulate = false;"))

    report = json.loads(opferry("check-port", port, "--json", cwd=folder).stdout)

    assert "[rows far apart]" in report["emulation"]["failure"]
    assert report["evidence"]["package_tests"] == "failed"


def test_check_port_accepts_a_refusal_only_while_the_port_records_it(reports, folder):
    port = folder / "ported-ops/group_norm"
    (check,) = reports["group_norm"]["emulation"]["newer"]
    assert "X.is_contiguous(memory_format)" in check
    assert "X.is_contiguous(memory_format)" in (port / "README.md").read_text()

    as_written = opferry("check-port", port, cwd=folder)
    (port / "test/source_checks.json").unlink()
    without = opferry("check-port", port, "--json", cwd=folder)

    assert (as_written.returncode, without.returncode) == (0, 1)
    assert "because the source refuses them" in " ".join(as_written.stdout.split())
    assert "it raised" in json.loads(without.stdout)["emulation"]["failure"]

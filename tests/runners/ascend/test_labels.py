import pytest

from runners.protocol.port import BLOCKED, FAILED, MIGRATED, VALIDATED, PortReport

ON_THE_NPU = {"bisheng": "passed", "npu": "passed"}
BOARD = {"name": "Ascend950PR_9599", "device_nodes": True, "cann": "9.0.0", "installed": True}


def test_the_cat_reports_evidence_gives_its_label():
    """Built at -O0, installed and tested on an NPU whose model could not be confirmed."""
    board = BOARD | {"name": None, "optimisation": "-O0", "build_errors": {"-O3": "Copy one"}}

    report = PortReport(name="cat", evidence=ON_THE_NPU, board=board)

    assert (report.status, report.caveat) == (MIGRATED, None)


def test_the_add_reports_evidence_gives_its_label():
    """It ran on a confirmed 950 PR, but TensorIterator's other paths were missing."""
    missing = {"rule": "compile", "file": "Loops.cuh", "line": 1, "reason": "no broadcasting"}

    assert (
        PortReport(name="add", evidence=ON_THE_NPU, board=BOARD, blockers=[missing]).status
        == BLOCKED
    )


@pytest.mark.parametrize(
    ("evidence", "board", "label"),
    [
        ({}, {}, VALIDATED),
        ({}, {"name": "Ascend910B4"}, MIGRATED),
        ({}, {"name": "Ascend950DT"}, MIGRATED),
        ({}, {"device_nodes": False}, MIGRATED),
        ({}, {"cann": None}, MIGRATED),
        ({}, {"installed": False}, MIGRATED),
        ({"npu": "not-run"}, {}, MIGRATED),
        ({"npu": "failed"}, {}, FAILED),
        ({"emulation": "failed"}, {}, FAILED),
    ],
)
def test_validation_takes_every_piece_of_evidence(evidence, board, label):
    assert (
        PortReport(name="cat", evidence=ON_THE_NPU | evidence, board=BOARD | board).status == label
    )


def test_emulation_never_validates_and_a_runner_cannot_say_that_it_did():
    evidence = {"emulation": "passed", "bisheng": "not-run", "npu": "not-run"}

    report = PortReport.model_validate({"name": "cat", "evidence": evidence, "status": VALIDATED})

    assert (report.status, report.caveat) == (MIGRATED, "never compiled by bisheng")

"""This pytest plugin writes down each test's result as it comes, so that a crash loses none."""

import faulthandler
import json
import os
import traceback
from collections.abc import Generator
from typing import Any

import pytest

from .places import GIVEN, OUT

TEST_SECONDS = 180
INTO_CPP = "call_extension"
"""A function of this name is in the traceback of every error from the project's C++."""


def _write(test: str, outcome: str, **more: object) -> None:
    with (OUT / "results").open("a") as file:
        file.write(json.dumps({"test": test, "outcome": outcome, **more}) + "\n")


def pytest_collection_modifyitems(items: list[Any]) -> None:
    """Leave out what ran before a crash and, on Paddle, what did not pass on torch."""
    results, others = OUT / "results", GIVEN / "left_out.json"
    lines = results.read_text().splitlines() if results.exists() else []
    done = {json.loads(line)["test"] for line in lines}
    left_out = done | set(json.loads(others.read_text()))
    items[:] = [item for item in items if item.nodeid not in left_out]


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        lines = [line for line in report.longreprtext.splitlines() if line.startswith("E ")]
        last = (lines or report.longreprtext.splitlines())[-1]
        _write(report.nodeid, "uncollected", message=last.removeprefix("E").strip())


def pytest_runtest_logstart(nodeid: str) -> None:
    _write(nodeid, "crashed", message=f"It crashed, or ran for over {TEST_SECONDS} s.")
    faulthandler.dump_traceback_later(
        TEST_SECONDS, exit=True, file=os.open(os.devnull, os.O_WRONLY)
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: Any, call: Any) -> Generator[None, Any, Any]:
    report: Any = yield
    if report.failed and call.excinfo:
        error = call.excinfo.value
        names = {frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)}
        text = " ".join(str(error).split())[:300]
        message = "An assertion failed." if isinstance(error, AssertionError) else None
        message = message or f"{type(error).__name__}: {text}"
        _write(item.nodeid, "failed", message=message, in_cpp=INTO_CPP in names)
    elif report.when == "call" or report.skipped:
        _write(item.nodeid, report.outcome)
    return report

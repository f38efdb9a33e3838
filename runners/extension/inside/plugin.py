"""This pytest plugin writes down each test's result as it comes, so that a crash loses none."""

import faulthandler
import json
import os
import traceback
from collections import defaultdict
from collections.abc import Generator, Iterable
from typing import Any

import pytest

from .places import GIVEN, OUT

TEST_SECONDS = 180
INTO_CPP = "call_extension"
"""A function of this name is in the traceback of every error from the project's C++."""


_names_on_torch: dict[str, str] = {}


def _write(test: str, outcome: str, **more: object) -> None:
    test = _names_on_torch.get(test, test)
    with (OUT / "results").open("a") as file:
        file.write(json.dumps({"test": test, "outcome": outcome, **more}) + "\n")


def _by_function(tests: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for test in tests:
        found[test.partition("[")[0]].append(test)
    return found


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[Any]) -> None:
    """Leave out what ran before a crash and, on Paddle, what did not pass on torch."""
    results, passed = OUT / "results", json.loads((GIVEN / "passed.json").read_text())
    # A dtype or a device has another name here, so parameters are matched by their order.
    theirs = _by_function(passed)
    for function, ours in _by_function(item.nodeid for item in items).items():
        if len(ours) == len(theirs[function]) and set(ours) != set(theirs[function]):
            _names_on_torch.update(zip(ours, theirs[function], strict=True))
    lines = results.read_text().splitlines() if results.exists() else []
    done = {json.loads(line)["test"] for line in lines}
    left_out = done | {test for test, has in passed.items() if not has}
    items[:] = [
        item for item in items if _names_on_torch.get(item.nodeid, item.nodeid) not in left_out
    ]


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

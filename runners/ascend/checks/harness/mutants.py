"""`python -m harness mutants TESTS CSRC PROBES` runs a port's tests, and tries them on mutants.

The emulator's checks for races and bounds are off for a mutant. So it counts as caught only if the
tests would notice it on an NPU too: by a wrong result, an error, a crash or a kernel that hangs.
"""

import os
import random
import signal
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .emulator import Emulator, hand_in, has

MOST_MUTANTS = 60
PATIENCE = 10
"""A mutant hangs once it has taken this many times the branches of the real kernels."""
STALL_SECONDS = 120
"""A mutant can also spoil the emulator, which then never ends. That says nothing about the tests,
so the mutant is stopped and does not count as caught."""


class Ran(NamedTuple):
    test: unittest.TestCase
    hits: int
    steps: int


def each_test(suite: Any) -> Iterator[unittest.TestCase]:
    for item in suite:
        yield from each_test(item) if isinstance(item, unittest.TestSuite) else [item]


def fault_of(test: unittest.TestCase) -> str | None:
    result = unittest.TestResult()
    unittest.TestSuite([test]).run(result)
    for _, trace in (*result.errors, *result.failures):
        said = (line for line in trace.splitlines()[1:] if not line.startswith(" "))
        return f"{test.id()}: {' '.join(' '.join(said).split())[:500]}"
    return None if result.wasSuccessful() else f"{test.id()} passed, and was expected to fail"


def is_caught(emulator: Emulator, mutant: int, tests: list[Ran]) -> bool:
    """Run the tests in which the mutant computes another value, in a process that it may crash."""
    telling = sorted((ran for ran in tests if has(ran.hits, mutant)), key=lambda ran: ran.steps)
    if not telling:
        return False
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) not in (0, -signal.SIGALRM)
    try:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(STALL_SECONDS)
        for ran in telling:
            emulator.library.emu_choose_mutant(mutant, PATIENCE * ran.steps + 10_000)
            if fault_of(ran.test):
                os._exit(1)
    finally:
        os._exit(0)


def measure(emulator: Emulator, folder: str, csrc: str) -> dict[str, Any]:
    tests, blocks = list[Ran](), dict[str, int]()
    for test in each_test(
        unittest.defaultTestLoader.discover(folder) if Path(folder).is_dir() else ()
    ):
        emulator.announce(test.id())
        emulator.library.emu_choose_mutant(-1, sys.maxsize)
        if fault := fault_of(test):
            return {"failure": fault}
        tests.append(Ran(test, emulator.take_hits(), emulator.library.emu_steps()))
        for kernel, launches in emulator.take_launches().items():
            blocks[kernel] = max(blocks.get(kernel, 0), launches.most_blocks)
    if not blocks:
        return {"failure": "no test launches a kernel"}
    mutants, branches = (
        [number for number, probe in enumerate(emulator.probes) if probe[0] == kind]
        for kind in ("mutant", "branch")
    )
    seeded = sorted(random.Random(0).sample(mutants, min(len(mutants), MOST_MUTANTS)))
    survivors = []
    for mutant in (mutant for mutant in seeded if not is_caught(emulator, mutant, tests)):
        _, file, line, what = emulator.probes[mutant]
        idle = (
            ""
            if any(has(ran.hits, mutant) for ran in tests)
            else ", which changes no value in any test"
        )
        survivors.append(
            {"rule": "mutant", "file": f"{csrc}/{file}", "line": line, "reason": what + idle}
        )
    return {
        "tests": len(tests),
        "blocks": blocks,
        "branches": len(branches),
        "branches_taken": sum(any(has(ran.hits, branch) for ran in tests) for branch in branches),
        "mutants": len(seeded),
        "survivors": survivors,
    }


def main() -> None:
    hand_in(measure(Emulator(sys.argv[3]), sys.argv[1], sys.argv[2]))

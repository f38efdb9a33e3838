"""What counts as catching a mutant. Each test here does what a mutant would make it do."""

import os
import signal
import unittest
from types import SimpleNamespace

import pytest

from runners.ascend.checks.harness import mutants

EMULATOR = SimpleNamespace(library=SimpleNamespace(emu_choose_mutant=lambda *_: None))


@pytest.mark.parametrize(
    ("outcome", "caught"),
    [
        (lambda: None, False),
        (lambda: 1 / 0, True),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), True),
        (signal.pause, False),
    ],
    ids=["passes", "raises", "crashes", "stalls"],
)
def test_a_mutant_that_stalls_the_emulator_is_stopped_and_survives(monkeypatch, outcome, caught):
    monkeypatch.setattr(mutants, "STALL_SECONDS", 1 if outcome is signal.pause else 100)
    ran = mutants.Ran(unittest.FunctionTestCase(outcome), hits=1, steps=1)

    assert mutants.is_caught(EMULATOR, 0, [ran]) is caught

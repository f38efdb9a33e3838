"""`python -m harness extension CASES PACKAGE OP PROBES` runs the cases of a ported extension.

It also chooses those that become the port's own tests.
"""

import importlib
import json
import sys
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import torch

from .comparison import MOST_BLOCKS, ORDERS, UNDISPATCHED
from .emulator import Emulator, Launches, hand_in
from .stored import Call, compare, unpacked

ENOUGH = 40
SPARE_CHARACTERS = 2**20
"""Cases that show nothing new are added to the tests up to this number and this size."""
MOST_CHARACTERS = 24 * 2**20
"""`check-port` reads a port of 32 MiB at most."""
EXAMPLE_ELEMENTS = 48


class Harness:
    def __init__(self, function: Any, emulator: Emulator) -> None:
        self.function, self.emulator, self.library = function, emulator, emulator.library
        self.counts, self.launches = Counter[str](), Counter[str]()
        self.dtypes, self.undispatched, self.borrowed = set[str](), set[str](), set[str]()
        self.features: dict[int, int] = {}
        """By its number, each case that matched has a bit for each thing that it shows."""
        self._bits: dict[Hashable, int] = {}

    def run(self, cases: list[Any], sizes: list[int]) -> str | None:
        """Report the smallest case that fails, if any does."""
        for number in sorted(range(len(cases)), key=sizes.__getitem__):
            self.emulator.announce(cases[number]["call"])
            try:
                (self.expect_refusal if cases[number]["refused"] else self.judge)(
                    number, cases[number]
                )
            except AssertionError as mismatch:
                return f"{cases[number]['call']}: {' '.join(str(mismatch).split())[:500]}"
        if not any(cases[number].get("answer") for number in self.features):
            lacking = f"; it does not take {', '.join(sorted(self.undispatched))}"
            return "no case has an answer to compare" + lacking * bool(self.undispatched)
        return None if self.launches else "no case launched a kernel"

    def judge(self, number: int, case: Any) -> None:
        form, reached = case["form"], dict[str, Launches]()
        self.emulator.take_hits()
        for order, name in enumerate(ORDERS):
            self.library.emu_schedule(order, number, MOST_BLOCKS[order])
            call = Call(case, "npu")
            try:
                results = call.run(self.function)
            except Exception as error:
                if UNDISPATCHED not in str(error):
                    raise AssertionError(f"in {name} order it raised: {error}") from None
                self.undispatched.add(str(error).split(UNDISPATCHED)[1].split("'")[0])
                self.emulator.take_launches()
                return
            launched = self.emulator.take_launches()
            self.launches.update({kernel: each.times for kernel, each in launched.items()})
            reached = launched | reached
            self.borrowed |= set(self.library.emu_take_borrowed().decode().split())
            try:
                assert not self.library.emu_take_overrun(), "it wrote outside a tensor's storage"
                form = "against float64" if compare(call, results) else form
            except AssertionError as mismatch:
                raise AssertionError(f"in {name} order, {mismatch}") from None
        dtypes = tuple(storage["dtype"] for storage in case["storages"])
        self.counts[form] += 1
        self.dtypes.update(dtypes[:1])
        facts = [(kernel, dtypes, each.most_blocks > 1) for kernel, each in reached.items()]
        self.features[number] = self.emulator.take_hits() | self._bits_of(dtypes, *facts)

    def expect_refusal(self, number: int, case: Any) -> None:
        try:
            Call(case, "npu").run(self.function)
        except Exception as ours:
            if "emulator:" in str(ours) and "assertion failed" not in str(ours):
                raise AssertionError(
                    f"the reference refuses it, but the port fails: {ours}"
                ) from None
        else:
            raise AssertionError(f"it gave an answer, and the reference raises {case['refused']}")
        self.counts["refused by both"] += 1
        # On an NPU, a kernel's failed assertion would spoil the tests after it.
        if not self.emulator.take_launches():
            self.features[number] = self._bits_of("refused")

    def chosen(self, sizes: list[int]) -> list[int]:
        """Show every feature with few bytes, and then add the other cases while there is room."""
        left, chosen, shown, used = dict(self.features), list[int](), 0, 0
        while left:
            gains = {
                n: (bits & ~shown).bit_count() / (1 + sizes[n] / 20_000) for n, bits in left.items()
            }
            best = max(left, key=lambda n: (gains[n], left[n].bit_count(), -sizes[n]))
            bits, total = left.pop(best), used + sizes[best]
            spare = len(chosen) < ENOUGH and total <= SPARE_CHARACTERS
            if spare or (gains[best] and total <= MOST_CHARACTERS):
                chosen.append(best)
                shown, used = shown | bits, total
        return sorted(chosen)

    def _bits_of(self, *facts: Hashable) -> int:
        first = 8 * len(self.emulator.probes)
        return sum(1 << first + self._bits.setdefault(fact, len(self._bits)) for fact in facts)


def example(cases: list[Any], name: str) -> list[str]:
    """Write a short case in which the op does something as Python, with the reference's answer."""

    def awkwardness(case: Any) -> tuple[int, ...]:
        count = sum(tensor.numel() for tensor in Call(case, "cpu").tensors)
        answers = [t for t in map(unpacked, case["answer"].values()) if torch.is_tensor(t)]
        varied = any(len(t.double().unique()) > 1 for t in answers)
        return not varied, max(count, EXAMPLE_ELEMENTS), "float32" not in case["call"], -count

    case = min((case for case in cases if not case["refused"]), key=awkwardness)
    call = Call(case, "cpu")
    if awkwardness(case)[1] > EXAMPLE_ELEMENTS:
        return [f"# {name.partition('.')[0]}.{case['call']}: test/cases.json"]

    def spelled(value: Any) -> str:
        if not isinstance(value, dict):
            return repr(value)
        ((kind, content),) = value.items()
        if kind in ("list", "tuple"):
            return f"[{', '.join(map(spelled, content))}]"
        return {"tensor": f"x{content}", "dtype": f"torch.{content}", "device": '"npu"'}[kind]

    lines = []
    for number, tensor in enumerate(call.tensors):
        made = f"tensor({json.dumps(tensor.tolist())}".replace("true", "True").replace(
            "false", "False"
        )
        if not (tensor.numel() and tensor.double().isfinite().all()):
            made = f"empty({list(tensor.shape)}"
        lines.append(f'x{number} = torch.{made}, dtype={tensor.dtype}, device="npu")')
    given = [*map(spelled, case["args"]), *(f"{k}={spelled(v)}" for k, v in case["kwargs"].items())]
    lines.append(f"output = {name}({', '.join(given)})")
    for what, value in case["answer"].items():
        lines += (f"# {line}" for line in f"{what}:\n{unpacked(value)}".splitlines() if line)
    return lines


def main() -> None:
    _, file, package, op, probes = sys.argv
    emulator = Emulator(probes)
    harness = Harness(getattr(importlib.import_module(package), op), emulator)
    cases = json.loads(Path(file).read_bytes())
    sizes = [len(json.dumps(case)) for case in cases]
    failure = harness.run(cases, sizes)
    chosen = [] if failure else harness.chosen(sizes)
    answer = {
        "failure": failure,
        "cases": harness.counts,
        "dtypes": sorted(harness.dtypes),
        "undispatched": sorted(harness.undispatched),
        "launches": harness.launches,
        "borrowed": sorted(harness.borrowed),
        "overloads": [op] * bool(harness.counts),
        "chosen": chosen,
        "example": example([cases[n] for n in harness.features], f"{package}.{op}")
        if chosen
        else [],
    }
    hand_in(answer)

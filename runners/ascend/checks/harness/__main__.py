"""`python -m harness CASES PACKAGE PROBES` runs the cases, and chooses the port's own tests."""

import importlib
import sys
import warnings
from collections import Counter
from itertools import islice
from typing import Any

import torch
from torch.utils._pytree import tree_leaves

from .case import Case, copied_to, op_named
from .emulator import Emulator, Launches, hand_in
from .forms import derived, enlarged, lengthened, spread
from .reference import difference, in_float64, reference
from .selection import Selection

ORDERS = ("forward", "reverse", "shuffled")
MOST_BLOCKS = (65535, 65535, 3)
"""Each thread order has a limit on blocks. The last one splits nearly every grid."""
DERIVED_UP_TO = 20_000
MOST_LARGE = 60
MOST_SPREAD = 12
UNDISPATCHED = "not implemented for '"


class Mismatch(Exception):
    pass


class Harness:
    def __init__(self, plan: dict[str, Any], package: str, emulator: Emulator) -> None:
        self.emulator, self.library = emulator, emulator.library
        importlib.import_module(package)
        self.plan, self.alias = plan, f"{package}_alias"
        self.own = {f"aten::{name.partition('.')[0]}" for name in plan["registered"]}
        self.counts, self.launches = Counter[str](), Counter[str]()
        self.dtypes, self.undispatched, self.borrowed = set[str](), set[str](), set[str]()
        self.selection = Selection(len(emulator.probes))
        self.overloads, self.unjudged = set[str](), set[str]()

    def run(self) -> str | None:
        """Run the cases, and report the smallest one that fails, if any does."""
        cases = [Case("OpInfo", **call) for call in self.plan["calls"]]
        try:
            for turn, case in enumerate(sorted(cases, key=lambda case: case.size)):
                current = case
                answer = self.judge(case, range(len(ORDERS)))
                if answer is not None and case.size <= DERIVED_UP_TO:
                    others = [*derived(case, self.plan["forms"], answer, turn)]
                    others += enlarged(case) if self.counts["large"] < MOST_LARGE else ()
                    for more, current in enumerate(others):
                        self.judge(current, [(turn + more) % len(ORDERS)])
            narrow = list(self.selection.within_one_block())
            for current in (
                case for small in narrow for case in islice(spread(small), MOST_SPREAD)
            ):
                self.judge(current, [0])
            if any(self.selection.within_one_block()):
                for current in islice(lengthened(cases), 2 * MOST_SPREAD):
                    self.judge(current, [0])
        except Mismatch as mismatch:
            return f"{current}: {' '.join(str(mismatch).split())[:500]}"
        return None if self.launches else "no case launched a kernel"

    def judge(self, case: Case, orders: Any) -> list[Any] | None:
        """Check one case, and return the CPU's answer if the port was compared with it."""
        self.emulator.announce(case)
        answer, form = None, case.form
        try:
            answer = reference(case)
        except Exception as error:
            if case.form != "OpInfo":
                return None  # a layout or a dtype of our own choosing, which the CPU refuses
            if UNDISPATCHED not in str(error):
                self.expect_refusal(case, error)
                return None
        reached: dict[str, Launches] = {}
        self.emulator.take_hits()
        for order in orders:
            try:
                results, storages = self.launch(case, order)
            except Exception as error:
                if case.form == "CPU scalar" and "in method wrapper_NPU" in str(error):
                    return None  # its schema asks for a device check, which CUDA makes too
                if case.form.startswith("repeated indices") and "data race" in str(error):
                    self.emulator.take_launches()
                    return None  # it is our choice of indices that makes the race
                if UNDISPATCHED not in str(error):
                    raise Mismatch(f"in {ORDERS[order]} order it raised: {error}") from None
                self.undispatched.add(str(error).split(UNDISPATCHED)[1].split("'")[0])
                return None
            reached = self.audit_last_call() | reached
            got = tree_leaves(results), [] if case.form == "out" else storages
            if not answer or (fault := difference(got, answer)):
                # CUDA accumulates half precision in float, where the CPU may round at each step.
                exact = in_float64(case, answer)
                if not (answer or exact[0]):
                    self.unjudged.add(case.dtype)
                    return None
                if inexact := difference(got, exact):
                    raise Mismatch(f"in {ORDERS[order]} order, {fault if answer else inexact}")
                form = "against float64"
        self.counts[form] += 1
        self.dtypes.add(case.dtype)
        self.overloads.add(case.overload)
        repeatable = form == case.form and not case.like and form != "CPU scalar"
        if answer and repeatable and self.has_alias(case):
            self.selection.offer(case, self.emulator.take_hits(), reached, answer[0])
        return answer[0] if answer else None

    def expect_refusal(self, case: Case, error: Exception) -> None:
        try:
            self.launch(case, 0)
        except Exception as ours:
            if "emulator:" in str(ours) and "assertion failed" not in str(ours):
                raise Mismatch(f"the CPU refuses it, but the port fails with: {ours}") from None
            self.counts["refused by both"] += 1
        else:
            raise Mismatch(f"it gave an answer, and the CPU refuses: {error}")
        finally:
            self.emulator.take_launches()  # nothing that they computed was compared
            self.audit_last_call()

    def launch(self, case: Case, order: int) -> tuple[Any, list[Any]]:
        self.library.emu_schedule(order, sum(self.counts.values()), MOST_BLOCKS[order])
        values = case.args, case.kwargs
        (args, kwargs), storages = copied_to(values, "npu", scalars_stay=case.form == "CPU scalar")
        namespace = self.alias if order == 1 and self.has_alias(case) else "aten"
        return op_named(namespace, case.overload)(*args, **kwargs), storages

    def has_alias(self, case: Case) -> bool:
        """Tell whether the alias can take this case. Only ATen's ops take a number for a tensor."""
        pairs = zip(op_named("aten", case.overload)._schema.arguments, case.args, strict=False)
        numbers = any(str(a.type) == "Tensor" and not torch.is_tensor(v) for a, v in pairs)
        return case.overload in self.plan["registered"] and bool(case.tensors) and not numbers

    def audit_last_call(self) -> dict[str, Launches]:
        reached = self.emulator.take_launches()
        self.launches.update({kernel: launches.times for kernel, launches in reached.items()})
        self.borrowed |= set(self.library.emu_take_borrowed().decode().split())
        if self.library.emu_take_overrun():
            raise Mismatch("it wrote outside a tensor's storage")
        if fallen := self.borrowed & self.own:
            raise Mismatch(f"{min(fallen)} ran on the CPU, and not in the port")
        return reached


def main() -> None:
    warnings.simplefilter("ignore")
    plan = torch.load(sys.argv[1], weights_only=False)
    harness = Harness(plan, sys.argv[2], Emulator(sys.argv[3]))
    answer = {
        "failure": harness.run(),
        "cases": harness.counts,
        "dtypes": sorted(harness.dtypes),
        "undispatched": sorted(harness.undispatched),
        "launches": harness.launches,
        "borrowed": sorted(harness.borrowed),
        "overloads": sorted(harness.overloads),
        "unjudged": sorted(harness.unjudged),
        "samples": harness.selection.samples(),
        "example": harness.selection.example(),
    }
    hand_in(answer)


if __name__ == "__main__":
    main()

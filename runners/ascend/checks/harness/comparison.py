"""`python -m harness comparison CASES PACKAGE PROBES CHECKS` runs the cases, and chooses tests."""

import importlib
import json
import re
import sys
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from .case import CPU_SCALAR, FAR_APART, GIVEN, Case, copied_to, far_strides, op_named
from .emulator import Emulator, Launches, hand_in
from .forms import (
    derived,
    enlarged,
    far_apart,
    lengthened,
    overwriting,
    spread,
    through_out,
    with_numbers,
)
from .latitude import allowed
from .lines import split
from .nested import leaves
from .reference import (
    about_as_accurate,
    difference,
    in_float64,
    in_scalar_loop,
    reference,
    with_dense_inputs,
    with_results,
)
from .selection import Selection
from .sizes import elementwise, longer

ORDERS = ("forward", "reverse", "shuffled")
MOST_BLOCKS = (65535, 65535, 3)
"""Each thread order has a limit on blocks. The last one splits nearly every grid."""
DERIVED_UP_TO = 20_000
ALL_ORDERS_UP_TO = 100_000
"""A larger case runs in one order. The cases take turns, so each order gets some."""
MOST_LARGE = 60
LARGE_STEPS = 600_000
"""A case is enlarged until its kernels take about this many branches, at most. Some kernels give
each row a whole block, and thousands of such rows show nothing more."""
MOST_SPREAD = 12
LOOP_KERNELS = {"vectorized_loop_kernel", "unrolled_loop_kernel"}
REDUCE_KERNEL = "reduce_kernel"
NO_CPU_SCALAR = "in method wrapper_NPU|expected an NPU tensor, but found one on cpu"
"""CUDA refuses these too: in the check that a schema asks for, and in `gpu_kernel`."""
UNDISPATCHED = "not implemented for '"


class Mismatch(Exception):
    pass


class Harness:
    def __init__(
        self, plan: dict[str, Any], package: str, emulator: Emulator, checks: dict[str, str]
    ) -> None:
        """`checks` has the place of each of the source's own checks, and its message's pattern."""
        self.checks, self.newer = checks, Counter[str]()
        self.emulator, self.library = emulator, emulator.library
        importlib.import_module(package)
        self.plan, self.alias = plan, f"{package}_alias"
        self.forms: dict[str, Any] = plan["forms"]
        self.current: Case | None = None
        self.own = {f"aten::{name.partition('.')[0]}" for name in plan["registered"]}
        self.counts, self.launches = Counter[str](), Counter[str]()
        self.dtypes, self.undispatched, self.borrowed = set[str](), set[str](), set[str]()
        self.selection = Selection(len(emulator.probes))
        self.steps = 0
        """The kernels of the last call took this many branches."""
        self.overloads, self.unjudged = set[str](), set[str]()
        self.unregistered: dict[Hashable, tuple[Case, list[Any]]] = {}
        """The alias cannot take these calls. Each has its answer, and took a path of its own."""

    def run(self) -> str | None:
        """Run the cases, and report the smallest one that fails, if any does."""
        cases = [Case(**{"form": "OpInfo", **call}) for call in self.plan["calls"]]
        try:
            answered = self.run_given([*cases, *with_numbers(cases, self.forms)])
            self.fill_blocks(cases)
            self.run_by_size(answered)
            self.judge_each(
                twin
                for case, answer in list(self.unregistered.values())
                for twin in filter(self.has_alias, through_out(case, self.forms, answer))
            )
        except Mismatch as mismatch:
            return f"{self.current}: {' '.join(str(mismatch).split())[:500]}"
        if self.newer.total() > sum(self.counts[form] for form in GIVEN):
            return f"most cases are refused, above all at {self.newer.most_common(1)[0][0]}"
        return None if self.launches else "no case launched a kernel"

    def run_given(self, cases: list[Case]) -> list[Case]:
        """Run each case and those derived from it. Return the ones that the CPU answered."""
        answered = []
        for turn, case in enumerate(sorted(cases, key=lambda case: case.size)):
            huge = case.size > ALL_ORDERS_UP_TO
            answer = self.judge(case, [turn % len(ORDERS)] if huge else range(len(ORDERS)))
            answered += [case] * (answer is not None)
            if answer is not None and case.size <= DERIVED_UP_TO:
                others = [*derived(case, self.forms, answer, turn)]
                steps, doubled = self.steps, next(enlarged(case, 2), None)
                if doubled and self.counts["large"] < MOST_LARGE:
                    self.judge(replace(doubled, form="doubled"), [0])
                    others += enlarged(case, 2 + LARGE_STEPS // max(1, self.steps - steps))
                self.judge_each(others, turn)
        return answered

    def fill_blocks(self, cases: list[Case]) -> None:
        """Enlarge cases for the kernels that have so far run in only one block."""
        for small in list(self.selection.within_one_block()):
            for case in islice(spread(small), MOST_SPREAD):
                self.judge(case, [0])
        if any(self.selection.within_one_block()):
            for case in islice(lengthened(cases), 2 * MOST_SPREAD):
                self.judge(case, [0])

    def run_by_size(self, answered: list[Case]) -> None:
        """Run the cases for kernels and branches that depend on a tensor's size."""
        direct = [*filter(self.is_direct, map(self.as_registered, answered))]
        self.judge_each(longer(direct))
        self.judge_each(far_apart(answered))
        if REDUCE_KERNEL in self.launches:
            self.judge_each(split(direct))
        looped = self.launches.keys() <= LOOP_KERNELS
        for turn, case in enumerate(elementwise(answered, looped=looped)):
            answer = self.judge(case, [turn % len(ORDERS)])
            for other in overwriting(case, self.forms, answer) if answer else ():
                self.judge(other, [turn % len(ORDERS)])

    def judge_each(self, cases: Iterable[Case], first_turn: int = 0) -> None:
        """Check each case in one thread order. The orders take turns."""
        for turn, case in enumerate(cases, first_turn):
            self.judge(case, [turn % len(ORDERS)])

    def judge(self, case: Case, orders: Any) -> list[Any] | None:
        """Check one case, and return the CPU's answer if the port was compared with it."""
        self.current = case
        self.emulator.announce(case)
        answer, form = None, case.form
        try:
            answer = reference(case)
        except Exception as error:
            if case.form not in GIVEN:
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
                if case.form == CPU_SCALAR and re.search(NO_CPU_SCALAR, str(error)):
                    return None
                if case.form.startswith("repeated indices") and "data race" in str(error):
                    self.emulator.take_launches()
                    return None  # it is our choice of indices that makes the race
                if not reached and (place := self.refusing(error)):
                    self.newer[place] += 1
                    return None
                if UNDISPATCHED not in str(error):
                    raise Mismatch(f"in {ORDERS[order]} order it raised: {error}") from None
                self.undispatched.add(str(error).split(UNDISPATCHED)[1].split("'")[0])
                return None
            reached = self.audit_last_call() | reached
            got = leaves(results), [] if case.form == "out" else storages
            if answer and not (fault := difference(got, answer)):
                continue
            if answer and (other := allowed(case, got[0], answer[0])):
                form, answer = other[0], with_results(answer, other[1])
                if not (fault := difference(got, answer)):
                    continue
            # CUDA accumulates half precision in float, where the CPU may round at each step.
            exact = in_float64(case, answer)
            if not (answer or exact[0]):
                self.unjudged.add(case.dtype)
                return None
            if not (inexact := difference(got, exact)):
                form = "against float64"
            elif answer and in_scalar_loop(case, got):
                form = "against the CPU's scalar loop"
            elif answer and with_dense_inputs(case, got):
                form = "against the CPU's answer for dense inputs"
            elif answer and about_as_accurate(case, got):
                form = "about as accurate as the CPU"
            else:
                raise Mismatch(f"in {ORDERS[order]} order, {fault if answer else inexact}")
        self.counts[form] += 1
        self.dtypes.add(case.dtype)
        self.overloads.add(case.overload)
        if answer and form == case.form and not case.like:
            hits = self.emulator.take_hits()
            if self.has_alias(case):
                self.selection.offer(case, hits, reached, answer[0])
            elif reached:
                self.unregistered[hits, case.overload, form] = case, answer[0]
        return answer[0] if answer else None

    def refusing(self, error: Exception) -> str | None:
        """Return the source's own check that raised this, if it did so before any kernel ran."""
        said = (at for at, pattern in self.checks.items() if re.fullmatch(pattern, str(error)))
        place = next(said, None)
        return place if place and not self.audit_last_call() else None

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
        (args, kwargs), storages = copied_to(values, "npu", scalars_stay=case.form == CPU_SCALAR)
        if case.form == FAR_APART:
            first = args[0].new_empty_strided(args[0].shape, far_strides(case.args[0]))
            args = (first.copy_(args[0]), *args[1:])
        namespace = self.alias if order == 1 and self.has_alias(case) else "aten"
        before = self.library.emu_steps()
        results = op_named(namespace, case.overload)(*args, **kwargs)
        self.steps = self.library.emu_steps() - before
        return results, storages

    def as_registered(self, case: Case) -> Case:
        """Some ops have a kernel only for their in-place form."""
        in_place = self.forms.get(case.overload, {}).get("inplace")
        return replace(case, overload=in_place) if in_place and not self.is_direct(case) else case

    def is_direct(self, case: Case) -> bool:
        """Tell whether the alias can take this case, as it is or in its `out` form."""
        out = self.forms.get(case.overload, {}).get("out")
        return self.has_alias(case) or self.has_alias(replace(case, overload=out or case.overload))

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
    plan = torch.load(sys.argv[1], weights_only=False)
    checks = json.loads(Path(sys.argv[4]).read_bytes())
    harness = Harness(plan, sys.argv[2], Emulator(sys.argv[3]), checks)
    answer = {
        "failure": harness.run(),
        "cases": harness.counts,
        "newer": harness.newer,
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

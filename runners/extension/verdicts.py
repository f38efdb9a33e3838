"""Each recorded call gets a verdict. One that differs at first is looked at more closely."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from runners.compat.public import SAMPLE
from runners.extension.compare import Fault, accurate, distribution_fault, far, faults, has_alike
from runners.extension.inside.frames import Frame, Json
from runners.extension.package import Package
from runners.extension.recording import Call, Recording
from runners.extension.replay import Replay, replay
from runners.protocol.extension import MOST_LISTED, Calls, Counts, Difference

FILL, OTHER_FILL = 0x55, 0xAA
"""New memory is filled with one of these, which shows the elements that a call never sets."""
SECOND_LOOK = ({"fill": FILL}, {"fill": OTHER_FILL}, *({"double": noise} for noise in range(5)))
MOST_SHOWN_A_FUNCTION = 3

Kind = Literal["matched", "differed", "refused", "not_compared"]


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    detail: str = ""
    """For a match this is a field of `Calls`, if one says how it matched."""
    gradients: bool = False

    @classmethod
    def of(cls, found: Sequence[Fault]) -> "Verdict":
        worst = min(found, key=lambda fault: fault.refusal)
        return cls("refused" if worst.refusal else "differed", worst.detail)


@dataclass
class Judge:
    torch: Package
    paddle: Package
    recording: Recording
    progress: Callable[[str], None]

    def replays(self) -> tuple[Replay, Replay]:
        requests = [call.request(fill=FILL) for call in self.recording.calls]
        self.progress(f"Replaying {len(requests)} calls on torch and on Paddle")
        return self._replay(self.torch, requests), self._replay(self.paddle, requests)

    def verdicts(self, torch: Replay, paddle: Replay) -> list[Verdict]:
        calls, verdicts = self.recording.calls, []
        doubted, random = [], []
        for place, (call, want, got) in enumerate(zip(calls, torch, paddle, strict=True)):
            verdicts.append(_first_verdict(call, want, got))
            if verdicts[-1].kind != "not_compared" and "parts" in got.head:
                # Even a match of a random call may be chance.
                if want.head["drew"]:
                    random.append(place)
                elif verdicts[-1].kind == "differed":
                    doubted.append(place)
        if doubted:
            self.progress(f"Looking again at {len(doubted)} calls that differ")
        for place, want, got, again in self._second_looks(doubted, torch, paddle):
            if "parts" in again[0].head and any(faults(want, again[0])):
                random.append(place)
            elif how := _excuse(want, got, again):
                verdicts[place] = Verdict("matched", how, _has_gradients(want))
        if random:
            self.progress(f"Comparing the distributions of {len(random)} random calls")
            requests = [calls[place].request(draws=SAMPLE) for place in random]
            tables = self._replay(self.torch, requests), self._replay(self.paddle, requests)
            for place, want, got in zip(random, *tables, strict=True):
                verdicts[place] = _by_distribution(want, got, verdicts[place])
        return verdicts

    def _replay(self, package: Package, requests: Sequence[Json]) -> Replay:
        return replay(package, self.recording, requests)

    def _second_looks(
        self, places: Sequence[int], torch: Replay, paddle: Replay
    ) -> Iterator[tuple[int, Frame, Frame, list[Frame]]]:
        if not places:
            return
        calls, wanted = self.recording.calls, set(places)
        requests = [calls[place].request(**how) for place in places for how in SECOND_LOOK]
        answers = iter(self._replay(self.torch, requests))
        for place, (want, got) in enumerate(zip(torch, paddle, strict=True)):
            if place in wanted:
                yield place, want, got, list(islice(answers, len(SECOND_LOOK)))


def _first_verdict(call: Call, want: Frame, got: Frame) -> Verdict:
    if "parts" not in want.head or bool(want.head["error"]) != call.head["threw"]:
        return Verdict("not_compared", "On torch, it does not do the same outside its test.")
    if found := list(faults(want, got)):
        return Verdict.of(found)
    if "a tensor that is not dense" in want.head["parts"].values():
        return Verdict("not_compared", "A result is not a dense tensor.")
    results = (part for part in want.head["parts"].values() if isinstance(part, dict))
    tensors = call.head["tensors"] or any("home" in part for part in results)
    how = "errors" if want.head["error"] else "" if tensors else "without_tensors"
    return Verdict("matched", how, _has_gradients(want))


def _has_gradients(outcome: Frame) -> bool:
    return any(label.startswith("the gradient") for label in outcome.head["parts"])


def _excuse(want: Frame, got: Frame, again: Sequence[Frame]) -> str | None:
    """Say how the values match after all, if they do."""
    _, refilled, *doubles = again
    how = None
    for fault in faults(want, got):
        if not (label := fault.label):
            return None
        unset = far(want, refilled, label) if has_alike(want, refilled, label) else False
        if not (far(want, got, label) > unset).any():
            how = how or "with_unset_memory"
        elif accurate(want, got, label, doubles):
            how = "by_accuracy"
        else:
            return None
    return how


def _by_distribution(want: Frame, got: Frame, first: Verdict) -> Verdict:
    if "labels" not in want.head:
        return Verdict("not_compared", "It is random, and cannot be repeated on torch.")
    if min(want.head["rows"], got.head.get("rows", SAMPLE)) < SAMPLE:
        return Verdict("not_compared", f"It is random, and too slow for {SAMPLE} draws.")
    if fault := distribution_fault(want, got):
        return first if first.kind == "refused" else Verdict.of([fault])
    return Verdict("matched", "by_distribution")


def counted(recording: Recording, verdicts: Sequence[Verdict]) -> Calls:
    by_function: dict[str, Counter[str]] = defaultdict(Counter)
    how: Counter[str] = Counter()
    why: Counter[str] = Counter()
    differences: dict[str, dict[str, Difference]] = defaultdict(dict)
    for call, verdict in zip(recording.calls, verdicts, strict=True):
        by_function[call.function][verdict.kind] += 1
        if verdict.kind == "matched":
            how.update(filter(None, (verdict.detail, "with_gradients" * verdict.gradients)))
        elif verdict.kind == "not_compared":
            why[verdict.detail] += 1
        elif len(shown := differences[call.function]) < MOST_SHOWN_A_FUNCTION:
            difference = Difference(
                function=call.function,
                call=str(call),
                detail=verdict.detail,
                test=call.head["test"],
            )
            shown.setdefault("".join(filter(str.isalpha, verdict.detail)), difference)
    for (function, reason), count in recording.opaque.items():
        by_function[function]["not_compared"] += count
        why[reason] += count
    for function, count in recording.past_limit.items():
        by_function[function]["past_limit"] += count
    total = sum(by_function.values(), Counter[str]())
    listed = [each for shown in differences.values() for each in shown.values()]
    return Calls.model_validate(
        {
            **total,
            **how,
            "recorded": total.total(),
            "functions": {
                name: Counts(recorded=counts.total(), **counts)
                for name, counts in sorted(by_function.items())
            },
            "not_called": sorted(recording.offered - by_function.keys()),
            "why_not_compared": why,
            "differences": listed[:MOST_LISTED],
        }
    )

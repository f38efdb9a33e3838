"""What the cases of a program showed, and how two sides' outcomes differ."""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from runners.compat.apis.programs import Program

THROWS = "throws"
_LONGEST = 160
_TENSOR = re.compile(r"\w+\[")


@dataclass(frozen=True)
class Shown:
    site: int
    text: str
    message: str = ""
    """The message of an exception. It is never compared."""

    def __str__(self) -> str:
        text = f"{self.text} ({self.message})" if self.message else self.text
        return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."


@dataclass(frozen=True)
class Outcome:
    shown: tuple[Shown, ...] = ()
    fault: str | None = None
    """Why the case did not reach its end, such as `crashes with SIGSEGV`."""
    threw: bool = False
    """The fault is an exception outside `SHOW` and `TRY`."""

    @property
    def texts(self) -> list[str]:
        return [each.text for each in self.shown]


Outcomes = Mapping[str, Outcome]
"""By the name of the case."""


@dataclass(frozen=True)
class Mismatch:
    program: str
    case: str
    detail: str
    refusal: bool = False
    """Paddle only throws where libtorch does not, in a case that allows this."""
    ran: bool = True
    """This is false if the case does not compile, link or load on Paddle."""
    other_tensor: bool = False
    """Both sides give a tensor, and they differ."""

    def __str__(self) -> str:
        return f"{self.program.partition('/')[2]}, {self.case}: {self.detail}"


def mismatches(program: Program, expected: Outcomes, found: Outcomes) -> Iterator[Mismatch]:
    """Yield the first difference in each case."""
    source = "the base" if program.kept else "libtorch"
    for case in program.cases:
        want, got = expected[case.name], found[case.name]
        if want.fault or not want.shown:
            detail = f"the case is unfit, as on {source} it {want.fault or 'shows nothing'}"
            yield Mismatch(program.path, case.name, detail, ran=False)
            continue
        pairs = zip(want.shown, got.shown, strict=False)
        wrong = [(ours, theirs) for theirs, ours in pairs if ours.text != theirs.text]
        whole = got.threw or (not got.fault and len(got.shown) == len(want.shown))
        refusal = case.may_refuse and whole and all(ours.text == THROWS for ours, _ in wrong)
        details = (
            f"`{program.expression(theirs.site)}`: {source} {_verb(theirs)}; Paddle {_verb(ours)}"
            for ours, theirs in wrong
        )
        count = f"it shows {len(got.shown)} values, and {len(want.shown)} on {source}"
        rest = [f"it {got.fault}"] if got.fault else [count] * (len(got.shown) != len(want.shown))
        if first := next(itertools.chain(details, rest), None):
            ran = not re.match("does not (compile|link|load)", got.fault or "")
            other = any(all(_TENSOR.match(each.text) for each in pair) for pair in wrong[:1])
            more = f" (and {len(wrong) - 1} more)" * (len(wrong) > 1)
            yield Mismatch(program.path, case.name, first + more, refusal, ran, other)


def _verb(shown: Shown) -> str:
    return str(shown) if shown.text == THROWS else f"gives {shown}"

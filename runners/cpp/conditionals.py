"""This module finds the branches of a file's `#if` lines, and asks clang which ones are taken."""

import re
import subprocess
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from runners.cpp.code import Code, Directive, Edit
from runners.cpp.spans import Span, within
from runners.host.machine import MachineError

TIME_LIMIT = 60
_OPENS = ("if", "ifdef", "ifndef")
_CONTINUES = ("elif", "elifdef", "elifndef", "else")
_DEFINES = ("define", "undef")
# `-undef` removes clang's own macros, such as `__clang__` and `__x86_64__`.
_FLAGS = ("-E", "-P", "-x", "c++", "-std=c++20", "-undef", "-U__LINE__", "-Wundef")
_PLAIN_DIAGNOSTICS = ("-ferror-limit=0", "-fno-caret-diagnostics", "-fno-color-diagnostics")
_DIAGNOSTIC = re.compile(r"(?m)^<stdin>:(\d+):\d+: (error|warning): (.*)")
_UNDEFINED = re.compile(r"'(\w+)' is not defined, evaluates to 0")


class Branch(NamedTuple):
    directive: Directive
    end: int
    """The next `#elif`, `#else` or `#endif` of the same group starts here."""
    group: tuple[Directive, ...]
    """These are the group's directives, from its `#if` to its `#endif`."""
    group_end: int


class Undecided(NamedTuple):
    """This condition could not be evaluated, so its branches are all still in the text."""

    lines: range
    """The lines run from the condition to its `#endif`, and are numbered as in the original."""
    reason: str


class Resolved(NamedTuple):
    code: Code
    """The code has only the branches that are taken. No macro in it is expanded."""
    not_taken: list[tuple[int, str]]
    """Each pair is the line and the condition of a branch that was left out."""
    undecided: list[Undecided]


def branches_of(code: Code) -> list[Branch]:
    """Return the branches in the order of the text. A group without `#endif` runs to the end."""
    groups, unclosed = list[list[Directive]](), list[list[Directive]]()
    for directive in code.directives:
        if directive.word in _OPENS:
            groups.append([directive])
            unclosed.append(groups[-1])
        elif directive.word in _CONTINUES and unclosed:
            unclosed[-1].append(directive)
        elif directive.word == "endif" and unclosed:
            unclosed.pop().append(directive)
    branches = []
    for group in map(tuple, groups):
        ends = [*(directive.start for directive in group[1:]), len(code.text)]
        group_end = group[-1].end if group[-1].word == "endif" else len(code.text)
        pairs = zip(group, ends, strict=True)
        branches += [Branch(d, end, group, group_end) for d, end in pairs if d.word != "endif"]
    return sorted(branches)


def condition_text(code: Code, directive: Directive) -> str:
    """Spell a directive's condition as an expression. That of `#else` is empty."""
    text = " ".join(_rest(code, directive).split())
    if directive.word.endswith("def"):
        return f"{'!' if directive.word.endswith('ndef') else ''}defined({text})"
    return "" if directive.word == "else" else text


def without_if_zero(code: Code) -> Code:
    """Remove the branches that no build takes, and keep all the others."""
    dead = [b for b in branches_of(code) if condition_text(code, b.directive) == "0"]
    return code.edited(Edit(b.directive.end, b.end, "") for b in dead) if dead else code


@dataclass(frozen=True)
class Preprocessor:
    """It reads one file at a time, so it does not see the macros of included headers."""

    clang: str
    defines: Mapping[str, int | str]
    """A key is a macro's name, with its parameters if it has some, such as `HAS(x)`."""
    undefined: Collection[str] = ()
    """These names count as 0. A condition that needs any other unknown value is undecided."""

    def resolve(self, code: Code) -> Resolved:
        if not (branches := branches_of(code)):
            return Resolved(code, [], [])
        taken, errors = self._evaluate(code)
        edits, not_taken, undecided = list[Edit](), list[tuple[int, str]](), list[Undecided]()
        unknown, resume = list[Span](), 0
        for directive, end, group, group_end in branches:
            if directive.start < resume:
                continue
            line, condition = code.line_of(directive.start), condition_text(code, directive)
            reached = not any(other in taken for other in group if other < directive)
            error = errors.get(directive) or (reached and _depends_on(code, directive, unknown))
            if error:
                reason = f"cannot evaluate `{condition[:200]}`: {error}"
                undecided.append(Undecided(range(line, code.line_of(group_end - 1) + 1), reason))
                unknown.append(Span(directive.start, group_end))
                resume = group_end
                continue
            if directive in taken:
                edits.append(Edit(directive.start, directive.end, ""))
            else:
                edits.append(Edit(directive.start, end, ""))
                not_taken += [(line, condition)] if reached else []
                resume = end
            if end == group[-1].start and group[-1].word == "endif":
                edits.append(Edit(end, group_end, ""))
        return Resolved(code.edited(edits), not_taken, undecided)

    def _evaluate(self, code: Code) -> tuple[set[Directive], dict[Directive, str]]:
        """Return the directives that are followed by live code, and the error of each bad one.

        clang gets only the directives, each followed by its number. It prints the live numbers.
        """
        words = (*_OPENS, *_CONTINUES, *_DEFINES, "endif")
        directives = [directive for directive in code.directives if directive.word in words]
        text = "".join(f"#{d.word} {_rest(code, d)}\n{n}\n" for n, d in enumerate(directives))
        defines = (f"-D{name}={value}" for name, value in self.defines.items())
        try:
            done = _run((self.clang, *_FLAGS, *_PLAIN_DIAGNOSTICS, *defines, "-"), text)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise MachineError(f"clang cannot preprocess {code.path}: {error}") from None
        errors: dict[Directive, str] = {}
        for line, level, message in _DIAGNOSTIC.findall(done.stderr):
            directive, name = directives[(int(line) - 1) // 2], _UNDEFINED.match(message)
            if level == "error":
                errors.setdefault(directive, message)
            elif name and name[1] not in self.undefined:
                errors.setdefault(directive, f"the value of {name[1]} is not known")
        if done.returncode not in (0, 1) or (done.returncode and not errors):
            raise MachineError(f"clang cannot preprocess {code.path}: {done.stderr[-1000:]}")
        return {directives[int(number)] for number in done.stdout.split()}, errors


@lru_cache(maxsize=4096)
def _run(command: tuple[str, ...], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", timeout=TIME_LIMIT
    )


def _rest(code: Code, directive: Directive) -> str:
    return code.uncommented[slice(*directive.rest)].replace("\\\n", "").replace("\n", " ")


def _depends_on(code: Code, directive: Directive, undecided: list[Span]) -> str | None:
    """Say so if the condition uses a macro that an undecided branch defines or undefines."""
    if not undecided:
        return None
    earlier = [d for d in code.directives if d.word in _DEFINES and d.end <= directive.start]
    used = re.findall(r"\w+", _rest(code, directive))
    for name in used:
        for definition in earlier:
            words = re.findall(r"\w+", _rest(code, definition))
            if words[:1] == [name]:
                if within(definition.start, undecided):
                    return f"{name} depends on a condition that cannot be evaluated"
                used += (word for word in words if word not in used)
    return None

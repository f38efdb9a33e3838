"""The text of a program that verifies an API: its cases, and the places where it shows a value."""

import ast
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from runners.cpp.code import Code, Edit
from runners.cpp.spans import Span, blanked
from runners.protocol.apis import BadApi

FOLDERS = ("cases", "programs", "modules", "kept")
PYTHON_HEADER = re.compile(r"torch/(extension|python)\.h|pybind|Python\.h")
_CASE = re.compile(r"(?m)^[ \t]*((EDGE_)?CASE\s*\(\s*(\w*)\s*\)\s*)\{")
_SITE = re.compile(r"\b(SHOW|TRY)\s*\(")
_FLAG = re.compile(r"-fopenmp|-D\w+(=\w+)?|-O[0-3]|-std=c\+\+\d\d")
_TENSOR_HELPERS = re.compile(r"\b(Seq|Of)\s*\(")


@dataclass(frozen=True)
class Case:
    name: str
    may_refuse: bool = False
    head: Span = Span(0, 0)  # noqa: RUF009
    span: Span = Span(0, 0)  # noqa: RUF009


@dataclass(frozen=True)
class Site:
    """One `SHOW` or `TRY` in the text."""

    macro: str
    span: Span
    argument: Span


@dataclass(frozen=True)
class Program:
    path: str
    """Such as `irange/cases/loops.cc`."""
    text: str
    script: str = ""
    """A module's cases, in Python."""

    @classmethod
    def of(cls, key: str, path: str, text: str, script: str) -> "Program":
        program = cls(f"{key}/{path}", text, script)
        try:
            names = Counter(case.name for case in program.cases)
        except SyntaxError as error:
            raise BadApi(f"{program.path[:-3]}.py:{error.lineno}: {error.msg}") from None
        if not names:
            raise BadApi(f"{program.path} has no case.")
        for flag in (flag for flag in program.flags if not _FLAG.fullmatch(flag)):
            raise BadApi(f"{program.path} asks for {flag}. Only -fopenmp, -D, -O and -std work.")
        for name, count in names.items():
            if count > 1:
                raise BadApi(f"{program.path} has two cases named {name}.")
            if program.folder != "modules" and not re.fullmatch(r"[A-Z][A-Za-z0-9]*", name):
                raise BadApi(
                    f"{program.path}: write the name `{name}` in CamelCase, as gtest asks."
                )
        return program

    @property
    def folder(self) -> str:
        return self.path.split("/")[1]

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".cc")

    @property
    def batched(self) -> bool:
        return self.folder in ("cases", "kept")

    @property
    def kept(self) -> bool:
        return self.folder == "kept"

    @property
    def may_refuse(self) -> bool:
        return any(case.may_refuse for case in self.cases)

    @property
    def gives_tests(self) -> bool:
        """A test is built with the usual options and headers, and without those of Python."""
        return self.folder in ("cases", "programs") and not (
            self.flags or self.cold or self.needs_python
        )

    @property
    def needs_python(self) -> bool:
        headers = (each.path for each in self.code.includes)
        return self.folder == "modules" or any(map(PYTHON_HEADER.search, headers))

    @property
    def cold(self) -> bool:
        return bool(re.search(r"(?m)^\s*//\s*@cold\s*$", self.text))

    @property
    def flags(self) -> list[str]:
        """These are the compiler's options that a whole program asks for."""
        lines = () if self.batched else re.findall(r"(?m)^\s*//\s*@flags (.*)", self.text)
        return " ".join(lines).split()

    @property
    def makes_tensors(self) -> bool:
        return bool(_TENSOR_HELPERS.search(self.code.bare))

    @cached_property
    def code(self) -> Code:
        return Code(self.path, self.text)

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        if self.folder == "modules":
            functions = (n for n in ast.parse(self.script).body if isinstance(n, ast.FunctionDef))
            return tuple(Case(f.name) for f in functions if f.name.startswith("case_"))
        return tuple(
            Case(
                found[3],
                bool(found[2]),
                Span(*found.span(1)),
                Span(found.start(1), self.code.closing(found.end() - 1) + 1),
            )
            for found in _CASE.finditer(self.code.bare)
        )

    @cached_property
    def sites(self) -> tuple[Site, ...]:
        found = (
            (each, self.code.closing(each.end() - 1)) for each in _SITE.finditer(self.code.bare)
        )
        return tuple(
            Site(each[1], Span(each.start(), end + 1), Span(each.end(), end)) for each, end in found
        )

    @cached_property
    def preamble_end(self) -> int:
        """This is the end of the last include that stands before all code."""
        directives = (Span(each.start, each.end) for each in self.code.directives)
        plain = blanked(self.code.bare, directives)
        first_code, end, depth, wanted = len(plain) - len(plain.lstrip()), 0, 0, False
        for each in (each for each in self.code.directives if each.start < first_code):
            depth += each.word.startswith("if") - (each.word == "endif")
            wanted = wanted or each.word == "include"
            if wanted and not depth:
                end, wanted = each.end, False
        return end

    def names(self, name: str) -> bool:
        """Tell whether it spells an API's name, or for an operator its sign."""
        text = self.code.uncommented + self.script
        if operator := re.search(r"operator(\W+)$", name):
            return operator[1].rstrip("])") in text
        word = name if name.endswith(".h") else re.split(r"[(<]", name)[0].rpartition("::")[2]
        return bool(re.search(rf"\b{re.escape(word)}\b", text))

    def case_at(self, line: int) -> Case | None:
        at = self.code.line_of
        return next((c for c in self.cases if at(c.span.start) <= line <= at(c.span.end)), None)

    def expression(self, site: int) -> str:
        """Return a site's argument on one line, or the line of that number in a module's script."""
        if self.folder == "modules":
            return "".join(self.script.splitlines()[site - 1 : site]).strip()
        if not 0 <= site < len(self.sites):
            return ""
        return " ".join(self.code.uncommented[slice(*self.sites[site].argument)].split())

    def numbered(self, left_out: Collection[str] = ()) -> tuple[str, str]:
        """Return the includes and the rest, with each site's number. No line moves."""
        edits = [
            Edit(site.span.start, site.argument.start, f"{site.macro}_AT({number}, ")
            for number, site in enumerate(self.sites)
        ]
        for case in (case for case in self.cases if case.name in left_out):
            edits.append(Edit(*case.span, "\n" * self.text.count("\n", *case.span)))
        text = self.code.edited(edits).text
        return text[: self.preamble_end], text[self.preamble_end :]

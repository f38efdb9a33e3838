"""Everything that one verified op adds to the two repositories, and the checks on it."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from runners.compat.aten import Op
from runners.compat.author.code import Code
from runners.compat.emit import style, tests
from runners.compat.emit.doc_checks import document_faults
from runners.compat.emit.document import with_record
from runners.compat.emit.edits import with_test
from runners.compat.emit.examples import Example
from runners.compat.emit.harness import Harness
from runners.compat.emit.headers import with_op
from runners.compat.survey import survey
from runners.compat.toolchain import Toolchain
from runners.compat.tree import Tree
from runners.compat.verify.outcome import Threw
from runners.compat.verify.verifier import Verdict
from runners.protocol.paths import CMAKE_LISTS, OpPaths
from templates import render

_TORCH_INCLUDE = "libtorch/include/"


class NameTaken(Exception):
    """Other people's tests have both of the names that this op's test may take."""


@dataclass(frozen=True)
class Trees:
    paddle: Tree
    pcat: Tree


@dataclass(frozen=True)
class Change:
    op: Op
    code: Code
    examples: Sequence[Example]
    before: Verdict | None
    """On the code that it replaces."""
    after: Verdict
    base: Trees
    toolchain: Toolchain
    date: datetime.date

    @property
    def gtest(self) -> str:
        return _free_name(self.base.paddle, OpPaths(self.op.name).gtests)

    @property
    def pcat_test(self) -> str:
        return _free_name(self.base.pcat, OpPaths(self.op.name).pcat_tests)

    @property
    def document(self) -> str:
        choices = OpPaths(self.op.name).documents
        return next((path for path in choices if path in self.base.pcat), choices[0])

    def applied(self, trees: Trees) -> Trees:
        """`trees` are the base, perhaps with other ops' changes."""
        name, year = PurePosixPath(self.gtest).stem, self.date.year
        registration = render("compat/paddle/cc_test.j2", name=name)
        paddle = {
            self.gtest: tests.gtest(self.op, self.examples, year),
            CMAKE_LISTS: with_test(trees.paddle.text(CMAKE_LISTS), name, registration),
        }
        fixture = PurePosixPath(self.pcat_test).stem
        pcat = {
            self.pcat_test: tests.pcat_test(self.op, self.examples, fixture),
            self.document: self.record(trees.pcat.text(self.document)),
        }
        with_headers = with_op(trees.paddle, self.op, self.code, year)
        return Trees(with_headers.with_texts(paddle), trees.pcat.with_texts(pcat))

    def record(self, existing: str = "") -> str:
        """The document. It says that both tests pass, so it goes nowhere unless they do."""
        facts = {
            "date": self.date,
            "environment": self.toolchain.environment,
            "header": OpPaths(self.op.name).header,
            "torch_header": f"{_TORCH_INCLUDE}ATen/ops/{self.op.name}.h",
            "gtest": self.gtest,
            "pcat_test": self.pcat_test,
            "examples": self.examples,
            "throws": any(isinstance(example.expected, Threw) for example in self.examples),
            "repair": self.before is not None,
            "before": self.before,
            "callable_before": len(survey(self.op, self.base.paddle).callable),
            "cases": self.after.cases,
            "notes": self.code.notes,
        }
        return with_record(existing, self.op, facts)

    def checks(self) -> Iterator[tuple[str, list[str]]]:
        """Each check's evidence key and its faults, as it ends."""
        old, new = self.base, self.applied(self.base)
        pairs = ((old.paddle, new.paddle), (old.pcat, new.pcat))
        yield "clang_format", [fault for pair in pairs for fault in style.format_faults(*pair)]
        in_paddle = style.lint_faults(old.paddle, new.paddle, licence=True)
        yield "cpplint", in_paddle + style.lint_faults(old.pcat, new.pcat, licence=False)
        harness = Harness(self.toolchain, new.paddle, new.pcat)
        yield "paddle_gtest", harness.gtest_faults(self.gtest)
        yield "pcat_test", harness.pcat_faults(self.pcat_test)
        yield "document", self._document_faults(new)

    def _document_faults(self, new: Trees) -> list[str]:
        def exists(path: str) -> bool:
            if path.startswith(_TORCH_INCLUDE):
                return (self.toolchain.torch_include / path.removeprefix(_TORCH_INCLUDE)).is_file()
            return path in new.paddle

        def faults(text: str) -> list[str]:
            return document_faults(text, self.op, self.date, exists)

        # Other people's rows and paths are theirs to mend; what belongs to this change is not.
        theirs = {f for f in faults(self.base.pcat.text(self.document)) if f[0] in "3456"}
        merged = [fault for fault in faults(new.pcat.text(self.document)) if fault not in theirs]
        return faults(self.record()) + merged


def _free_name(tree: Tree, choices: Sequence[str]) -> str:
    """PCAT builds each test under its base name, so that must be unique in the whole tree."""
    for path in choices:
        namesakes = [p for p in tree.files if PurePosixPath(p).name == PurePosixPath(path).name]
        if not namesakes or (namesakes == [path] and tests.MARK in tree.text(path)):
            return path
    raise NameTaken(f"{' and '.join(choices)} both exist, and opferry wrote neither")

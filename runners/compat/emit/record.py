"""What one verified op adds to the two repositories beside its header, and the document's check."""

import datetime
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from runners.aten.ops import Op
from runners.compat.author.code import Code
from runners.compat.emit.doc_checks import api_rows, document_faults, is_about
from runners.compat.emit.document import with_record
from runners.compat.emit.edits import with_test
from runners.compat.emit.harness import Source
from runners.compat.emit.outline import Outline
from runners.compat.emit.proofs import Proof
from runners.compat.gates.coverage import Lines
from runners.compat.survey import survey
from runners.compat.toolchain import Toolchain
from runners.compat.tree import Tree, Trees
from runners.compat.verify.verifier import Verdict
from runners.protocol.paths import CMAKE_LISTS, FUNCTIONS, OpPaths
from templates import render

_TORCH_INCLUDE = "libtorch/include/"
_SPREAD = 3
"""How many entries from its sorted place a test may be listed."""


def with_gtest(tree: Tree, gtest: Source, base: Tree) -> Tree:
    """With its line in `CMakeLists.txt`, near its sorted place.

    Two pull requests conflict if they add a line at one place, and the list has long gaps. So ops
    that `Functions.h` puts apart get different places here too, where there is room.
    """
    name = PurePosixPath(gtest.path).stem
    headers = re.findall(r"<ATen/ops/(\w+)\.h>", base.text(FUNCTIONS))
    rank = sum(f"ATen_{header}_test" < name for header in headers)
    roomy = base.text(CMAKE_LISTS).count("cc_test(") > 2 * _SPREAD
    shift = rank % (2 * _SPREAD + 1) - _SPREAD if roomy else 0
    registration = render("compat/paddle/cc_test.j2", name=name)
    listing = with_test(tree.text(CMAKE_LISTS), name, registration, shift)
    return tree.with_texts({gtest.path: gtest.text, CMAKE_LISTS: listing})


@dataclass(frozen=True)
class Record:
    op: Op
    code: Code
    proof: Proof
    before: Verdict | None
    """On the code that it replaces."""
    after: Verdict
    base: Trees
    toolchain: Toolchain
    date: datetime.date
    built: bool = False
    """Whether it has passed at full depth."""

    @property
    def path(self) -> str:
        """Its own page, which no other pull request edits, unless the shared one has the op."""
        own, shared = OpPaths(self.op.name).documents
        rows = api_rows(Outline(self.base.pcat.text(shared)))
        listed = own not in self.base.pcat and any(is_about(self.op, row) for row in rows)
        return shared if listed else own

    @property
    def gtests(self) -> tuple[Source, ...]:
        return (self.proof.gtest,)

    @property
    def measured(self) -> tuple[Lines | None, ...]:
        return (self.proof.lines,)

    def applied(self, trees: Trees) -> Trees:
        """`trees` have the op's code, and perhaps other ops' records."""
        pcat_test = self.proof.pcat_test
        pcat = {
            pcat_test.path: pcat_test.text,
            self.path: self.document(trees.pcat.text(self.path)),
        }
        return Trees(
            with_gtest(trees.paddle, self.proof.gtest, self.base.paddle),
            trees.pcat.with_texts(pcat),
        )

    def document(self, existing: str = "") -> str:
        """It says that both tests pass, so it goes nowhere unless they do."""
        facts = {
            "date": self.date,
            "environment": self.toolchain.environment,
            "built": self.built,
            "header": OpPaths(self.op.name).header,
            "torch_header": f"{_TORCH_INCLUDE}ATen/ops/{self.op.name}.h",
            "gtest": self.proof.gtest.path,
            "pcat_test": self.proof.pcat_test.path,
            "examples": self.proof.examples,
            "throws": self.proof.throws,
            "random": self.op.random,
            "repair": self.before is not None,
            "before": self.before,
            "callable_before": len(survey(self.op, self.base.paddle).callable),
            "cases": self.after.cases,
            "notes": self.code.notes,
        }
        return with_record(existing, self.op, facts)

    def document_faults(self, own: str) -> list[str]:
        """`own` is the op's document alone."""

        def exists(path: str) -> bool:
            if path.startswith(_TORCH_INCLUDE):
                return (self.toolchain.torch_include / path.removeprefix(_TORCH_INCLUDE)).is_file()
            return path == OpPaths(self.op.name).header or path in self.base.paddle

        def faults(text: str) -> list[str]:
            return document_faults(text, self.op, self.date, exists)

        old = self.base.pcat.text(self.path)
        if not old:
            return faults(own)
        # Other people's rows and paths are theirs to fix; what belongs to this change is not.
        theirs = {fault for fault in faults(old) if fault[0] in "3456"}
        return faults(own) + [fault for fault in faults(self.document(old)) if fault not in theirs]

"""What one verified op adds to the two repositories beside its header, and the document's check."""

import datetime
from dataclasses import dataclass
from pathlib import PurePosixPath

from runners.compat.aten import Op
from runners.compat.author.code import Code
from runners.compat.emit.doc_checks import document_faults
from runners.compat.emit.document import with_record
from runners.compat.emit.edits import with_test
from runners.compat.emit.proofs import Proof
from runners.compat.survey import survey
from runners.compat.toolchain import Toolchain
from runners.compat.tree import Trees
from runners.compat.verify.verifier import Verdict
from runners.protocol.paths import CMAKE_LISTS, OpPaths
from templates import render

_TORCH_INCLUDE = "libtorch/include/"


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
        choices = OpPaths(self.op.name).documents
        return next((path for path in choices if path in self.base.pcat), choices[0])

    def applied(self, trees: Trees) -> Trees:
        """`trees` have the op's code, and perhaps other ops' records."""
        gtest, pcat_test = self.proof.gtest, self.proof.pcat_test
        name = PurePosixPath(gtest.path).stem
        registration = render("compat/paddle/cc_test.j2", name=name)
        paddle = {
            gtest.path: gtest.text,
            CMAKE_LISTS: with_test(trees.paddle.text(CMAKE_LISTS), name, registration),
        }
        pcat = {
            pcat_test.path: pcat_test.text,
            self.path: self.document(trees.pcat.text(self.path)),
        }
        return Trees(trees.paddle.with_texts(paddle), trees.pcat.with_texts(pcat))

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
        # Other people's rows and paths are theirs to mend; what belongs to this change is not.
        theirs = {fault for fault in faults(old) if fault[0] in "3456"}
        return faults(own) + [fault for fault in faults(self.document(old)) if fault not in theirs]

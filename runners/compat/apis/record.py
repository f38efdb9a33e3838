"""What one verified API adds to the two repositories beside its code, and the document's check."""

import datetime
from dataclasses import dataclass

from runners.compat.apis.definition import Api
from runners.compat.apis.proofs import ApiProof
from runners.compat.apis.verdict import Verdict
from runners.compat.emit.doc_checks import page_faults
from runners.compat.emit.harness import Source
from runners.compat.emit.record import with_gtest
from runners.compat.gates.coverage import Lines, coverage_of
from runners.compat.toolchain import Toolchain
from runners.compat.tree import Tree, Trees
from runners.protocol import Coverage
from runners.protocol.paths import COMPAT, ApiPaths
from templates import render

_TORCH_INCLUDE = "libtorch/include/"


@dataclass(frozen=True)
class ApiRecord:
    api: Api
    proof: ApiProof
    before: Verdict
    after: Verdict
    changed: tuple[str, ...]
    """These are the files of the compat layer that its code changes."""
    utilities: Trees
    base: Trees
    toolchain: Toolchain
    date: datetime.date
    by_agent: bool = False
    built: bool = False
    """Whether it has passed at full depth."""

    @property
    def repair(self) -> bool:
        return bool(self.before.wrong)

    @property
    def gtests(self) -> tuple[Source, ...]:
        return tuple(each.gtest for each in self.proof.tests)

    @property
    def measured(self) -> tuple[Lines | None, ...]:
        return self.proof.lines

    def coverage(self, tree: Tree) -> Coverage | None:
        """Count the lines that the tree adds to the API's own files, and its gtests run."""
        known = [lines for lines in self.measured if lines is not None]
        own = Tree({path: tree.files[path] for path in self.changed})
        return coverage_of(self.base.paddle, own, known) if known else None

    def applied(self, trees: Trees) -> Trees:
        """`trees` have the API's code, and perhaps other records."""
        paddle, pcat = trees.paddle, trees.pcat
        for each in self.proof.tests:
            paddle = with_gtest(paddle, each.gtest, self.base.paddle)
            pcat = pcat.with_texts({each.pcat.path: each.pcat.text})
        if self.proof.tests:
            paddle, pcat = _with(paddle, self.utilities.paddle), _with(pcat, self.utilities.pcat)
        return Trees(paddle, pcat.with_texts({ApiPaths(self.api.facts).document: self.document()}))

    def document(self) -> str:
        """It says that the tests pass, so it goes nowhere unless they do."""
        headers = [
            path for path in self.changed if path.removeprefix(f"{COMPAT}/") in self.api.code
        ]
        theirs = (path.replace(f"{COMPAT}/", _TORCH_INCLUDE) for path in headers)
        return render(
            "compat/pcat/api_document.md.j2",
            record=self,
            facts=self.api.facts,
            environment=self.toolchain.environment,
            headers=headers,
            torch_headers=[*filter(self._exists, theirs)] or [f"{_TORCH_INCLUDE}ATen/ATen.h"],
            named={
                name: any(each.names(name) for each in self.api.programs)
                for name in self.api.facts.names
            },
        )

    def document_faults(self, text: str) -> list[str]:
        return page_faults(text, self.date, self._exists)

    def _exists(self, path: str) -> bool:
        if path.startswith(_TORCH_INCLUDE):
            return (self.toolchain.torch_include / path.removeprefix(_TORCH_INCLUDE)).is_file()
        return path in self.changed


def _with(tree: Tree, more: Tree) -> Tree:
    return tree.with_texts({path: more.text(path) for path in more.files if path not in tree})

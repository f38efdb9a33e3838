"""The tests of APIs: written from their programs, checked for style, and run."""

import os
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from runners.compat.apis import tests
from runners.compat.apis.build import libtorch_for
from runners.compat.apis.definition import Api
from runners.compat.apis.programs import Program
from runners.compat.apis.verdict import Verdict
from runners.compat.emit.harness import Harness, Result, Source
from runners.compat.emit.proofs import style_faults
from runners.compat.emit.restyle import Restyle
from runners.compat.gates.coverage import Lines
from runners.compat.toolchain import Framework
from runners.compat.tree import Tree, Trees
from runners.compat.workspace import Workspace
from runners.cpp.formatting import formatted_all
from runners.protocol.paths import API_TEST_UTILS, PCAT_API_TEST_UTILS, ApiPaths

LARGEST_BATCH = 16
"""One program has no more files of tests than these, so that a failure is soon found."""


@dataclass(frozen=True)
class Tests:
    """These are the two tests that one program becomes."""

    program: Program
    gtest: Source
    pcat: Source


@dataclass(frozen=True)
class ApiProof:
    tests: tuple[Tests, ...]
    faults: dict[str, list[str]] = field(default_factory=dict)
    """For each check that ran, by its evidence key."""
    lines: tuple[Lines | None, ...] = ()
    """What each gtest ran of the files that the job changed."""


@dataclass(frozen=True)
class Prover:
    workspace: Workspace
    base: Trees
    year: int
    restyle: Restyle = field(default_factory=Restyle)

    @property
    def utilities(self) -> Trees:
        """These are the headers that the tests share. One that the base has is left as it is."""

        def only(base: Tree, path: str, year: int | None) -> Tree:
            text = base.text(path) or self.restyle.text(path, tests.utilities(year))
            return Tree({path: text.encode()})

        return Trees(
            only(self.base.paddle, API_TEST_UTILS, self.year),
            only(self.base.pcat, PCAT_API_TEST_UTILS, None),
        )

    def written(self, api: Api, verdict: Verdict, before: Tree, after: Tree) -> ApiProof:
        """Write the tests, and check their style with that of the API's change to the headers."""
        written = tuple(self._tests(api, verdict))
        paddle = {each.gtest.path: each.gtest.text for each in written}
        pcat = {each.pcat.path: each.pcat.text for each in written}
        paths = [*after.changed_since(before), *paddle]
        in_paddle = style_faults(before, after.with_texts(paddle), paths, licence=True)
        in_pcat = style_faults(Tree({}), Tree({}).with_texts(pcat), [*pcat], licence=False)
        faults = {
            check: [fault for file in (*files.values(), *in_pcat[check].values()) for fault in file]
            for check, files in in_paddle.items()
        }
        return ApiProof(written, faults)

    def run(
        self, proofs: Mapping[Api, ApiProof], tree: Tree, paddle: Framework
    ) -> dict[Api, ApiProof]:
        """`paddle` has the tree as its overlay."""
        every = [each for proof in proofs.values() for each in proof.tests]
        batched = [each for each in every if each.program.batched]
        batches = [batched[at : at + LARGEST_BATCH] for at in range(0, len(batched), LARGEST_BATCH)]
        batches += [[each] for each in every if not each.program.batched]
        measured, ran = tree.changed_since(self.base.paddle), dict[str, Result]()
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for results in pool.map(lambda some: self._run(some, paddle, measured), batches):
                ran |= results

        def proven(proof: ApiProof) -> ApiProof:
            gtests = [ran[each.gtest.path] for each in proof.tests]
            faults = {
                "paddle_gtest": [fault for result in gtests for fault in result.faults],
                "pcat_test": [
                    fault for each in proof.tests for fault in ran[each.pcat.path].faults
                ],
            }
            lines = tuple(result.lines for result in gtests)
            return ApiProof(proof.tests, proof.faults | faults, lines) if gtests else proof

        return {api: proven(proof) for api, proof in proofs.items()}

    def _run(
        self, batch: Sequence[Tests], paddle: Framework, measured: Collection[str]
    ) -> dict[str, Result]:
        programs, utilities = [each.program for each in batch], self.utilities
        alone = not programs[0].batched
        torch = libtorch_for(self.workspace.toolchain.torch, programs)
        # Each side has its own copy of the shared header, so they cannot be in one program.
        ours = Harness(self.workspace, paddle, Tree({}), measured, utilities.paddle, alone)
        theirs = Harness(self.workspace, paddle, self.base.pcat, (), utilities.pcat, alone, torch)
        return ours.run([e.gtest for e in batch]) | theirs.run([e.pcat for e in batch])

    def _tests(self, api: Api, verdict: Verdict) -> list[Tests]:
        paths, found = ApiPaths(api.facts), []
        programs = [each for each in verdict.found if each.gives_tests]
        stems = [each.stem for each in programs]
        for program in programs:
            # A case that Paddle refuses would never match in PCAT.
            skip = {each.case for each in verdict.mismatches if each.program == program.path}
            if len(skip) == len(program.cases):
                continue
            twin = stems.count(program.stem) > 1 and not program.batched
            word = f"{program.stem}{'_program' * twin}" if programs[1:] else ""
            suite = paths.suite(word)
            drafts = [
                tests.gtest(program, verdict.expected[program], skip, suite, self.year),
                tests.pcat_test(program, skip, suite),
            ]
            texts = formatted_all([*map(tests.with_nolint, formatted_all(drafts))])
            gtest, pcat = (
                Source(path, suite, self.restyle.text(path, text))
                for path, text in zip(
                    (paths.gtest(word), paths.pcat_test(word)), texts, strict=True
                )
            )
            found.append(Tests(program, gtest, pcat))
        return found

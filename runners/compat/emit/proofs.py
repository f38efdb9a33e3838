"""The two tests of each op in a batch: written, run, and checked for style with its header."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import PurePosixPath

from runners.aten.ops import Op
from runners.compat.emit import style, tests
from runners.compat.emit.examples import brief_examples, examples
from runners.compat.emit.harness import Harness, Source
from runners.compat.emit.restyle import Restyle
from runners.compat.gates.coverage import Lines
from runners.compat.toolchain import Framework
from runners.compat.tree import Tree, Trees
from runners.compat.verify.outcome import Threw
from runners.compat.workspace import Workspace
from runners.cpp.formatting import formatted_all
from runners.protocol.paths import OpPaths


class NameTaken(Exception):
    """Other people's tests have both of the names that this op's test may take."""


@dataclass(frozen=True)
class Proof:
    gtest: Source
    pcat_test: Source
    examples: tuple[str, ...]
    throws: bool
    """One of the examples does."""
    faults: dict[str, list[str]]
    """For each check that ran, by its evidence key."""
    lines: Lines | None = None
    """What the gtest ran of the files that the job changed."""


def paths_of_tests(op: Op, base: Trees) -> tuple[str, str]:
    paths = OpPaths(op.name)
    return _free_name(base.paddle, paths.gtests), _free_name(base.pcat, paths.pcat_tests)


def prove(
    workspace: Workspace,
    ops: Sequence[Op],
    base: Trees,
    tree: Tree,
    paddle: Framework,
    year: int,
    restyle: Restyle,
) -> dict[Op, Proof]:
    """`tree` has the ops' code, and is `paddle`'s overlay."""
    workspace.oracle.prepare(ops)
    calls = {op: examples(workspace, op) for op in ops}
    drafts = []
    for op in ops:
        gtest, pcat_test = paths_of_tests(op, base)
        fixture = PurePosixPath(pcat_test).stem
        text = tests.gtest(op, brief_examples(workspace, op), year)
        drafts.append(Source(gtest, tests.gtest_suite(op), text))
        drafts.append(Source(pcat_test, fixture, tests.pcat_test(op, calls[op], fixture)))
    texts = formatted_all([draft.text for draft in drafts])
    sources = [
        Source(d.path, d.suite, restyle.text(d.path, text))
        for d, text in zip(drafts, texts, strict=True)
    ]
    gtests, pcat_tests = sources[::2], sources[1::2]
    headers = [OpPaths(op.name).header for op in ops]
    with ThreadPoolExecutor(1) as meanwhile:
        harness = Harness(workspace, paddle, base.pcat, tree.changed_since(base.paddle))
        running = meanwhile.submit(harness.run, sources)
        in_paddle = _style(base.paddle, tree, gtests, headers, licence=True)
        in_pcat = _style(base.pcat, base.pcat, pcat_tests, [], licence=False)
    ran = running.result()
    return {
        op: Proof(
            gtest,
            pcat_test,
            tuple(example.name for example in calls[op]),
            any(isinstance(example.expected, Threw) for example in calls[op]),
            {
                check: found[header] + found[gtest.path] + in_pcat[check][pcat_test.path]
                for check, found in in_paddle.items()
            }
            | {"paddle_gtest": ran[gtest.path].faults, "pcat_test": ran[pcat_test.path].faults},
            ran[gtest.path].lines,
        )
        for op, header, gtest, pcat_test in zip(ops, headers, gtests, pcat_tests, strict=True)
    }


def style_faults(
    old: Tree, new: Tree, paths: Sequence[str], *, licence: bool
) -> dict[str, style.Faults]:
    """By evidence key."""
    return {
        "clang_format": style.format_faults(old, new, paths),
        "cpplint": style.lint_faults(old, new, paths, licence=licence),
    }


def _style(
    old: Tree, tree: Tree, sources: Sequence[Source], headers: Sequence[str], *, licence: bool
) -> dict[str, style.Faults]:
    texts = {source.path: source.text for source in sources}
    return style_faults(old, tree.with_texts(texts), [*headers, *texts], licence=licence)


def _free_name(tree: Tree, choices: Sequence[str]) -> str:
    """PCAT builds each test under its base name, so that must be unique in the whole tree."""
    for path in choices:
        name = f"/{PurePosixPath(path).name}"
        namesakes = [other for other in tree.files if other.endswith(name)]
        if not namesakes or (namesakes == [path] and tests.MARK in tree.text(path)):
            return path
    raise NameTaken(f"{' and '.join(choices)} both exist, and opferry wrote neither")

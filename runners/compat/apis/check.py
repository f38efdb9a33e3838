"""`opferry check-api`: run APIs' programs on both frameworks, and judge no op."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from runners.compat.apis import builds
from runners.compat.apis.code import with_api
from runners.compat.apis.definition import Api, shipped
from runners.compat.apis.proofs import Prover
from runners.compat.apis.quick import header_tree, in_order
from runners.compat.apis.verdict import Verdict, judge
from runners.compat.gates.wheel import fitted
from runners.compat.start import compat_tree
from runners.compat.toolchain import BuildError, Framework, Toolchain
from runners.compat.tree import Tree, Trees
from runners.compat.workspace import Workspace
from runners.host.machine import Machine
from runners.protocol.apis import ApiFacts, other_api
from runners.protocol.paths import COMPAT


class Checked(NamedTuple):
    verdict: Verdict
    faults: Sequence[str] = ()
    """These are in the style of its code, or in its tests."""


@dataclass(frozen=True)
class Check:
    machine: Machine
    apis: Sequence[ApiFacts]
    whole: bool = False
    """Whether the tree has every op and API, and not only what these need."""
    on_base: bool = False
    only: str = ""
    out: Path | None = None
    tests: bool = False
    """Whether to run the gtests and the PCAT tests too, and to build as Paddle does."""
    base: Tree | None = None

    def run(self, progress: Callable[[str], None], *, programs: bool = True) -> dict[str, Checked]:
        base = self.base or compat_tree(self.machine, None)
        progress("Writing the headers")
        names = None if self.whole else [api.name for api in self.apis]
        tree = base if self.on_base else header_tree(self.machine, base, names)
        if self.out:
            tree.write(COMPAT, self.out / "include")
        if not programs:
            return {}
        apis = [*map(shipped, self.apis)]
        with Workspace(fitted(Toolchain.find(self.machine), base)) as workspace:
            progress("Running the programs on libtorch and on Paddle")
            paddle = workspace.overlaid(tree)
            verdicts = judge(workspace, apis, base, tree, paddle, lambda p: self.only in p.path)
            passing = {api: v for api, v in verdicts.items() if not (v.failed or self.on_base)}
            progress("Writing the tests")
            faults = self._faults(workspace, passing, base, tree, paddle) if passing else {}
        return {api.name: Checked(verdicts[api], faults.get(api, ())) for api in apis}

    def _faults(
        self,
        workspace: Workspace,
        verdicts: dict[Api, Verdict],
        base: Tree,
        tree: Tree,
        paddle: Framework,
    ) -> dict[Api, list[str]]:
        year = datetime.date.today().year
        prover, proofs = Prover(workspace, Trees(base, Tree({})), year), {}
        order = in_order([api.name for api in self.apis], self.machine)
        before = header_tree(self.machine, base, order, with_apis=False)
        for api in map(shipped, filter(None, map(other_api, order))):
            after = with_api(before, api, year)
            if api in verdicts:
                proofs[api] = prover.written(api, verdicts[api], before, after)
            before = after
        shared = []
        if self.tests:
            try:
                builds.check_inside_paddle(workspace, base, tree)
            except BuildError as error:
                shared.append(f"Paddle's own build would fail: {error}")
            if len(proofs) > 3:
                paddle = paddle.with_overlay_precompiled(workspace.scratch())
            proofs = prover.run(proofs, tree, paddle)
        for each in (each for proof in proofs.values() for each in proof.tests if self.out):
            texts = {source.path: source.text for source in (each.gtest, each.pcat)}
            Tree({}).with_texts(texts).write("test", (self.out or Path()) / "test")
        return {
            api: [*shared, *(fault for faults in proof.faults.values() for fault in faults)]
            for api, proof in proofs.items()
        }

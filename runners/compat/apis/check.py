"""`opferry check-api`: run APIs' programs on both frameworks, and do nothing else of a job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from runners.compat.apis.definition import shipped
from runners.compat.apis.outcomes import Mismatch
from runners.compat.apis.quick import header_tree
from runners.compat.apis.run import run_programs
from runners.compat.apis.verdict import judge_programs
from runners.compat.gates.wheel import fitted
from runners.compat.start import compat_tree
from runners.compat.toolchain import Toolchain
from runners.compat.tree import Tree
from runners.compat.workspace import Workspace
from runners.host.machine import Machine
from runners.protocol.apis import ApiFacts
from runners.protocol.paths import COMPAT


@dataclass(frozen=True)
class Check:
    machine: Machine
    apis: Sequence[ApiFacts]
    whole: bool = False
    """Whether the tree has every op and API, and not only what these need."""
    on_base: bool = False
    only: str = ""
    out: Path | None = None
    base: Tree | None = None

    def run(
        self, progress: Callable[[str], None], *, programs: bool = True
    ) -> dict[str, tuple[int, Sequence[Mismatch]]]:
        """Return, for each API, how many cases ran and how they differ."""
        base = self.base or compat_tree(self.machine, None)
        progress("Writing the headers")
        names = None if self.whole else [api.name for api in self.apis]
        tree = base if self.on_base else header_tree(self.machine, base, names)
        if self.out:
            tree.write(COMPAT, self.out / "include")
        if not programs:
            return {}
        chosen = {
            api.name: [each for each in shipped(api).programs if self.only in each.path]
            for api in self.apis
        }
        every = [program for some in chosen.values() for program in some]
        toolchain = fitted(Toolchain.find(self.machine), base)
        with Workspace(toolchain) as workspace:
            progress("Running the programs on libtorch")
            expected = run_programs(toolchain.torch, [p for p in every if p.folder != "kept"])
            if kept := [program for program in every if program.folder == "kept"]:
                expected |= run_programs(workspace.overlaid(base), kept, base.digest)
            progress("Running the programs on Paddle")
            found = run_programs(workspace.overlaid(tree), every, tree.digest)
        return {
            name: (sum(len(each.cases) for each in some), judge_programs(some, expected, found))
            for name, some in chosen.items()
        }

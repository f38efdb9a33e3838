"""Every public op: whether the compat layer has it right, and who could write it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from runners.aten.ops import Op, all_ops
from runners.compat.apis.definition import Api, shipped
from runners.compat.apis.verdict import judge_base
from runners.compat.author.proposals import Proposal, propose
from runners.compat.author.recipes import BadRecipe
from runners.compat.gates.wheel import fitted
from runners.compat.start import compat_tree, prepare
from runners.compat.survey import survey
from runners.compat.toolchain import Toolchain, WheelTooOld
from runners.compat.tree import Tree
from runners.compat.verify import verifier
from runners.compat.verify.seeded import beyond_reach
from runners.compat.workers import Broke, Workers, results
from runners.compat.workspace import Workspace
from runners.host.machine import Machine, MachineError
from runners.protocol import Environment
from runners.protocol.apis import BadApi, all_apis
from runners.protocol.paths import COMPAT

__all__ = ["OpStatus", "WheelTooOld", "api_statuses", "compat_tree", "op_statuses"]

State = Literal["missing", "wrong", "compatible", "unjudged"]


@dataclass(frozen=True)
class OpStatus:
    name: str
    state: State
    author: str | None
    """`rules`, `recipe` or `alias`."""
    judgeable: bool
    """The verifier has cases for it, so a coding agent could try."""
    tags: frozenset[str]
    spellings: frozenset[str]
    findings: tuple[str, ...]


def op_statuses(
    machine: Machine,
    tree: Tree,
    progress: Callable[[str], None],
    *,
    judge: bool = True,
) -> tuple[Environment, list[OpStatus]]:
    toolchain = Toolchain.find(machine)
    progress("Reading ATen's ops and the compat layer")
    ops = all_ops()
    present = [op for op in ops if survey(op, tree).found]
    verdicts = {}
    if judge:
        judgeable = [op for op in present if not beyond_reach(op)]
        progress(f"Verifying the {len(judgeable)} ops that the compat layer has")
        verdicts = _verdicts(toolchain, tree, judgeable)

    def status(op: Op) -> OpStatus:
        verdict, judgeable = verdicts.get(op), not beyond_reach(op)
        state: State = "unjudged" if op in present else "missing"
        if verdict:
            state = "compatible" if verdict.accepted else "wrong"
        return OpStatus(
            name=op.api,
            state=state,
            author=_author(op, toolchain, machine) if judgeable else None,
            judgeable=judgeable,
            tags=op.tags,
            spellings=frozenset(entry.name for entry in op.entries),
            findings=verdict.findings(op) if verdict else (),
        )

    return toolchain.environment, [status(op) for op in ops]


def api_statuses(
    machine: Machine, tree: Tree, progress: Callable[[str], None], *, judge: bool = True
) -> list[OpStatus]:
    """Without `judge`, an API is missing if the compat layer lacks one of its new headers."""
    try:
        apis = [shipped(facts) for facts in all_apis()]
    except BadApi as error:
        raise MachineError(str(error)) from error
    verdicts = {}
    if judge:
        progress(f"Running the programs of {len(apis)} other APIs")
        with Workspace(fitted(Toolchain.find(machine), tree)) as workspace:
            verdicts = judge_base(workspace, apis, tree)

    def status(api: Api) -> OpStatus:
        new = (name for name, text in api.code.items() if "#pragma once" in text)
        state: State = "missing" if any(f"{COMPAT}/{n}" not in tree for n in new) else "unjudged"
        if verdict := verdicts.get(api):
            state = "wrong" if verdict.wrong else "missing" if verdict.failed else "compatible"
        findings = verdict.findings() if verdict and state == "wrong" else ()
        return OpStatus(api.name, state, "recipe", True, frozenset(), frozenset(), findings)

    return [*map(status, apis)]


def _verdicts(toolchain: Toolchain, tree: Tree, ops: list[Op]) -> dict[Op, verifier.Verdict]:
    seed = secrets.randbits(32)
    toolchain = prepare(toolchain, tree)
    with Workspace(toolchain) as workspace, Workers(toolchain) as workers:
        task = partial(verifier.judge, tree=tree, paddle=workspace.overlaid(tree))
        found = results(workers.start(task, {op: verifier.Submission(op, seed) for op in ops}))
        return {op: verdict for op, verdict in found if not isinstance(verdict, Broke)}


def _author(op: Op, toolchain: Toolchain, machine: Machine) -> str | None:
    try:
        proposal = propose(op, toolchain.wheel_include, machine.recipes_dir)
    except BadRecipe as error:
        raise MachineError(str(error)) from error
    return proposal.candidates[0].author.split()[0] if isinstance(proposal, Proposal) else None

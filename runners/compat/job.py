"""A compat job: several ops side by side, then one pair of patches."""

import os
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

from runners.compat.aten import Op, find_op, nearest_names
from runners.compat.carry import Carrier, evidence
from runners.compat.emit.change import Change, Trees
from runners.compat.output import write_output
from runners.compat.toolchain import BuildError, Toolchain
from runners.compat.tree import Tree
from runners.compat.verify.driver import host
from runners.compat.verify.verifier import loaded
from runners.machine import Machine, MachineError
from runners.protocol import CompatJob, CompatResult, OpReport, op_of
from runners.protocol.paths import CMAKE_LISTS, COMPAT, TENSOR_BODY


def run_compat(
    job: CompatJob, machine: Machine, progress: Callable[[str], None], out_dir: Path | None = None
) -> CompatResult:
    progress("Looking up " + ", ".join(job.ops[:5]) + (", ..." if job.ops[5:] else ""))
    ops = {name: find_op(op_of(name)) for name in job.ops}
    toolchain = Toolchain.find(machine)
    base = _base(job, machine, toolchain)
    if any(ops.values()):
        progress("Preparing libtorch and Paddle (a minute, the first time)")
        _prepare(toolchain, base.paddle)
    seed = secrets.randbits(32) if job.seed is None else job.seed

    def carry(name: str, op: Op | None) -> tuple[OpReport, Change | None]:
        if op is None:
            return _unknown(name), None
        report, change = Carrier(op, base, toolchain, job.date, seed, progress).run()
        progress(f"{report.name}: {report.status}")
        return report, change

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        carried = list(pool.map(carry, ops, ops.values()))

    changes = [change for _, change in carried if change]
    trees = base
    for change in changes:
        trees = change.applied(trees)
    error = _clash(toolchain, trees.paddle, changes) if len(changes) > 1 else None
    result = CompatResult(
        job_id=job.id,
        ops=tuple(report for report, _ in carried),
        environment=toolchain.environment,
        paddle=trees.paddle.patch_since(base.paddle),
        pcat=trees.pcat.patch_since(base.pcat),
        error=error,
    )
    if out_dir:
        write_output(out_dir, result, trees.paddle)
    return result


def _base(job: CompatJob, machine: Machine, toolchain: Toolchain) -> Trees:
    if machine.paddle_root:
        folders = (COMPAT, str(PurePosixPath(CMAKE_LISTS).parent))
        paddle = Tree.from_checkout(machine.paddle_root, job.paddle_base, folders)
    else:
        paddle = Tree.from_folder(toolchain.wheel_include, COMPAT)
    if TENSOR_BODY not in paddle:
        raise MachineError(f"Paddle's commit {paddle.commit} has no {TENSOR_BODY}.")
    if not machine.pcat_root:
        return Trees(paddle, Tree({}))
    pcat = Tree.from_checkout(machine.pcat_root, job.pcat_base, ("src", "test", "doc/ATen/ops"))
    return Trees(paddle, pcat)


def _prepare(toolchain: Toolchain, paddle: Tree) -> None:
    """Build what every op needs, so that a broken machine is not blamed on an op."""
    try:
        with ThreadPoolExecutor() as pool:
            list(pool.map(host, (toolchain.torch, toolchain.paddle)))
    except BuildError as error:
        raise MachineError(f"g++ cannot build against libtorch or Paddle: {error}") from error
    if paddle.commit:
        try:
            with loaded(toolchain, paddle, ["ATen/ATen.h"], []):
                pass
        except BuildError as error:
            raise MachineError(
                f"The compat headers at PADDLE_ROOT ({paddle.commit[:10]}) do not build against "
                f"the installed Paddle {toolchain.environment.paddle}. Install a wheel built from "
                f"that commit or near it. {error}"
            ) from error


def _clash(toolchain: Toolchain, tree: Tree, changes: Sequence[Change]) -> str | None:
    """Each op was judged alone; the patch must also build as a whole."""
    entries = [entry for change in changes for entry in change.op.entries]
    try:
        with loaded(toolchain, tree, ["ATen/ATen.h"], entries):
            return None
    except BuildError as error:
        return f"The ops pass one by one, but their headers do not build together: {error}"


def _unknown(name: str) -> OpReport:
    return OpReport(
        name=name,
        status="unsupported",
        evidence=evidence({}),
        reason=f"ATen has no public op named {name}.",
        suggestions=nearest_names(op_of(name)),
    )

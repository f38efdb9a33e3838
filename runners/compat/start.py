"""What a job starts from: the two repositories' files, and a machine that can build."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath

from runners.compat.bench import Bench
from runners.compat.toolchain import BuildError, package_dir
from runners.compat.tree import Tree
from runners.compat.verify.driver import host_program
from runners.machine import Machine, MachineError
from runners.protocol.paths import CMAKE_LISTS, COMPAT, TENSOR_BODY


def compat_tree(machine: Machine, paddle_base: str | None) -> Tree:
    """The compat headers of the checkout, or else of the wheel."""
    if machine.paddle_root:
        folders = (COMPAT, str(PurePosixPath(CMAKE_LISTS).parent))
        paddle = Tree.from_checkout(machine.paddle_root, paddle_base, folders)
    else:
        paddle = Tree.from_folder(package_dir("paddle") / "include", COMPAT)
    if TENSOR_BODY not in paddle:
        raise MachineError(f"Paddle's commit {paddle.commit} has no {TENSOR_BODY}.")
    return paddle


def pcat_tree(machine: Machine, pcat_base: str | None) -> Tree:
    if not machine.pcat_root:
        return Tree({})
    return Tree.from_checkout(machine.pcat_root, pcat_base, ("src", "test", "doc/ATen/ops"))


def prepare(bench: Bench, paddle: Tree) -> None:
    """Build what every op needs, so that a broken machine is not blamed on an op."""
    toolchain = bench.toolchain
    try:
        with ThreadPoolExecutor() as pool:
            list(pool.map(host_program, (toolchain.torch, toolchain.paddle)))
    except BuildError as error:
        raise MachineError(f"g++ cannot build against libtorch or Paddle: {error}") from error
    if paddle.commit:
        try:
            bench.overlaid(paddle).check_overlay(bench.scratch())
        except BuildError as error:
            raise MachineError(
                f"The compat headers at PADDLE_ROOT ({paddle.commit[:10]}) do not build against "
                f"the installed Paddle {toolchain.environment.paddle}. Install a wheel built from "
                f"that commit or near it. {error}"
            ) from error

"""Extension jobs build on compat jobs through this module, and import no other of this package."""

from runners.compat.apis.quick import header_tree, in_order
from runners.compat.toolchain import BuildError, Toolchain, compiler_version, package_dir
from runners.compat.tree import Tree
from runners.compat.verify.accuracy import FACTORS, as_accurate
from runners.compat.verify.chance import SAMPLE, distribution_gap
from runners.compat.verify.tolerances import close
from runners.compat.verify.values import Array, DType
from runners.protocol.paths import COMPAT

__all__ = [
    "COMPAT",
    "FACTORS",
    "SAMPLE",
    "Array",
    "BuildError",
    "DType",
    "Toolchain",
    "Tree",
    "as_accurate",
    "close",
    "compiler_version",
    "distribution_gap",
    "header_tree",
    "in_order",
    "package_dir",
    "wheel_tree",
]


def wheel_tree() -> Tree:
    """Return the compat headers of the installed Paddle."""
    return Tree.from_folder(package_dir("paddle") / "include", COMPAT)

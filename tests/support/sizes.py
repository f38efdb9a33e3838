"""The lines that each op of a whole sweep would add, once the shared helpers are merged."""

import re

from runners.aten.ops import find_op
from runners.compat.survey import survey
from runners.compat.tree import Tree
from runners.protocol import OpPaths
from runners.protocol.paths import COMPAT, TENSOR_BASE, TENSOR_BODY

LISTINGS = 4
"""At most: its include, its test in CMakeLists.txt, and a blank line beside its methods."""


def sizes(out, report):
    """For each op that the patch changes, with the ops that it brings along.

    All of an op's declarations count, even those that the base has. So this is an upper bound.
    """
    files = re.split(r"(?m)^diff --git a/(\S+).*\n", (out / "paddle.patch").read_text())[1:]
    added = {
        path: diff.partition("\n@@")[2].count("\n+")
        for path, diff in zip(files[::2], files[1::2], strict=True)
    }
    headers = Tree.from_folder(out, "include").files.items()
    tree = Tree({COMPAT + path.removeprefix("include"): data for path, data in headers})
    changed = {op["name"]: op for op in report["ops"] if op["change"] and op["kind"] == "op"}

    def own(api):
        paths = OpPaths.of(api)
        found = survey(find_op(paths.op), tree).found
        declared = sum(len(f.lines) for path, f in found if path in (TENSOR_BODY, TENSOR_BASE))
        return (
            sum(added.get(path, 0) for path in (paths.header, *paths.gtests)) + declared + LISTINGS
        )

    def brought(api):
        return {api}.union(*(brought(need) for need in changed[api]["needs"] if need in changed))

    lines = {api: own(api) for api in changed}
    return {api: sum(lines[each] for each in brought(api)) for api in changed}

"""`make ported`: try every op that has CUDA code, and write docs/ported.md from the report."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from runners.ascend.source.operators import Operators
from runners.protocol.port import BLOCKED, MIGRATED
from templates import render
from tests.support.processes import OPFERRY
from tests.support.pytorch_source import pytorch_source

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/ported.md"
PORTS = ROOT / ".opferry/ported"
CUDA = "aten/src/ATen/native/cuda"


def run(folder, pytorch, ops):
    subprocess.run([OPFERRY, "port", *ops, "--pytorch", pytorch], cwd=folder, check=False)
    return json.loads((folder / "report.json").read_text())


def outcome(op):
    """`passed`, or the first thing in its way."""
    if op["status"] == MIGRATED:
        return "passed"
    if op["status"] != BLOCKED:
        idle = op["emulation"] and op["emulation"]["failure"] == "no case launched a kernel"
        return "no-kernel" if idle else "differs"
    return op["blockers"][0]["rule"] if op["blockers"] else "approval"


def mutation(ops):
    """How many mutants the ports' own tests caught, and how many were seeded."""
    return [sum(op["package_tests"][key] for op in ops) for key in ("caught", "mutants")]


def page(report, pytorch):
    ops = sorted(report["ops"], key=lambda op: op["name"])
    files = {}
    for path in sorted((pytorch / CUDA).glob("*.cu")):
        files[path.name] = groups = {}
        for op in (op for op in ops if f"{CUDA}/{path.name}" in op["sources"]):
            groups.setdefault(outcome(op), []).append(op["name"])
    passed = [op for op in ops if outcome(op) == "passed"]
    stops = Counter(outcome(op) for op in ops if op["sources"] and op not in passed)
    return render(
        "ascend/ported.md.j2",
        environment=report["environment"],
        tried=len(ops),
        traced=sum(bool(op["sources"]) for op in ops),
        passed=passed,
        mutation=mutation(passed),
        cases=sum((Counter(op["emulation"]["cases"]) for op in passed), Counter()),
        wide=[op["name"] for op in passed if "against float64" in op["emulation"]["cases"]],
        unreached=[
            op["name"] for op in passed if set(op["kernels"]) - set(op["emulation"]["launches"])
        ],
        stops=[
            (rule, count, sum(rule in groups for groups in files.values()))
            for rule, count in stops.most_common()
        ],
        files=files,
    )


def listed(text):
    """The ops that a page says have passed."""
    return re.findall(r"`(\w+)`", text.partition("## The ops that pass")[2].partition("##")[0])


if __name__ == "__main__":
    source = pytorch_source(Path(os.environ.get("OPFERRY_CACHE_DIR", ROOT / ".opferry/test-cache")))
    operators = Operators(source)
    names = [name for name in operators.names if (op := operators.find(name)) and op.entries]
    shutil.rmtree(PORTS, ignore_errors=True)
    PORTS.mkdir(parents=True)
    PAGE.write_text(page(run(PORTS, source, names), source), encoding="utf-8")

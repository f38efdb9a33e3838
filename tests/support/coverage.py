"""`make coverage`: run the whole sweep, and write docs/coverage.md from its report."""

import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from bot.kinds.sweep.passing import LIST
from bot.model.settings import load_settings
from runners.aten.ops import all_ops
from runners.compat.apis.definition import named_op
from runners.compat.author.choices import line_for, line_of, write_choices
from runners.compat.author.proposals import Proposal, propose
from runners.compat.author.search import remembered
from runners.compat.toolchain import Toolchain
from templates import render
from tests.support.processes import OPFERRY, environment

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/coverage.md"
SEED = 0
PASSING = ("verified", "partial", "already-compatible")


def sweep(folder, **settings):
    """The report. The command exits 1 if a listed op fails, which the report then shows."""
    command = [OPFERRY, "sweep", "--build", "--seed", str(SEED), "--out", "out"]
    subprocess.run(command, cwd=folder, env=environment(**settings), check=False)
    report = json.loads((folder / "out/report.json").read_text())
    assert report["error"] is None
    return report


def page(report):
    everything = sorted(report["ops"], key=lambda op: op["name"])
    ops = [op for op in everything if op["kind"] == "op"]
    groups = {}
    for op in ops:
        author = (op["author"] or "Paddle").split()[0]
        groups.setdefault((op["status"], author), []).append(op["name"].removeprefix("at::"))
    return render(
        "compat/coverage.md.j2",
        environment=report["environment"],
        seed=SEED,
        total=len(all_ops()),
        statuses=Counter(op["status"] for op in ops),
        authors=sorted({author for _, author in groups}),
        groups=groups,
        passing=PASSING,
        repaired=[op["name"] for op in ops if op["change"] == "repair"],
        amended=[op["name"] for op in ops if "amended" in op["cases"] and op["status"] in PASSING],
        cases=sum(sum(op["cases"].values()) for op in ops if op["status"] in PASSING),
        edge_cases=sum(sum(op["edge_cases"].values()) for op in ops if op["status"] in PASSING),
        failed=[op for op in everything if op["status"] not in PASSING],
        apis=[op for op in everything if op["kind"] == "api" and op["status"] in PASSING],
    )


def listed(text):
    """The status of each op that a page says has passed."""
    rows = re.findall(rf"(?m)^\| ({'|'.join(PASSING)}) \| \w+ \| (.*) \|$", text)
    return {f"at::{name}": status for status, row in rows for name in re.findall(r"`(\w+)`", row)}


def listed_apis(text):
    """The same for the APIs that are not ops."""
    rows = re.findall(rf"(?m)^\| `(\S+)` \| ({'|'.join(PASSING)}) \|", text)
    return {name.replace("\\|", "|"): status for name, status in rows}


def authored():
    """The ops that the page lists as written by opferry."""
    passing = listed(PAGE.read_text()).items()
    return [name.removeprefix("at::") for name, status in passing if status != PASSING[-1]]


def write(report):
    """The page, and the lists that opferry ships: what passes, and what the search chose."""
    PAGE.write_text(text := page(report), encoding="utf-8")
    names = (*sorted(listed(text)), *sorted(listed_apis(text)))
    LIST.write_text("".join(f"{name}\n" for name in names), encoding="utf-8")
    write_choices(choices(name for name, status in listed(text).items() if status != PASSING[-1]))


def choices(names):
    """What the search chose for these ops, as the cache remembers it."""
    toolchain = Toolchain.find(load_settings().machine)
    for name in names:
        proposal = propose(named_op(name), toolchain.wheel_include)
        winner = remembered(toolchain, proposal) if isinstance(proposal, Proposal) else None
        line = winner and line_for(proposal, winner, toolchain.environment.paddle)
        yield line or line_of(name.removeprefix("at::"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        write(sweep(Path(name)))

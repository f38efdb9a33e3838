"""A quick runner: it speaks the real protocol and makes real git patches, but verifies nothing.

Run as `python scripted_runner.py FOLDER`. For an op, FOLDER/<op>.json is its script, a job waits
while FOLDER/<op>.hold exists, and each start adds a line to FOLDER/<op>.starts. A sweep goes by
the name `sweep`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from runners.process import Assignment
from runners.protocol import (
    CHECKS,
    CompatResult,
    Environment,
    OpPaths,
    OpReport,
    Patch,
    Progress,
    SweepResult,
    op_of,
)
from runners.protocol.paths import CMAKE_LISTS, FUNCTIONS
from runners.protocol.port import PORT_CHECKS, PortResult
from tests.standin.state import git, write_files

PADDLE_FILES = {FUNCTIONS: "#pragma once\n", CMAKE_LISTS: "# ATen core tests\n"}
PCAT_FILES = {"README.md": "# PCAT\n"}
PLACE = {"rule": "double", "file": "A.cu", "line": 7, "reason": "this computes in double @all"}
FULL_DEPTH_CHECKS = ("paddle_build", "ctest", "result_cmp")


def make_patch(before, after, remove=(), links=(), executable=()):
    with tempfile.TemporaryDirectory() as work:
        git(work, "init", "--quiet")
        write_files(work, before)
        git(work, "add", "--all")
        git(work, "commit", "--quiet", "--message", "Before")
        write_files(work, after)
        for path in remove:
            Path(work, path).unlink()
        for path in links:
            Path(work, path).unlink()
            Path(work, path).symlink_to("../elsewhere")
        for path in executable:
            Path(work, path).chmod(0o755)
        git(work, "add", "--all")
        diff = git(work, "diff", "--cached", "--binary")
    touched = {*after, *remove, *links, *executable}
    return Patch(diff=diff, originals={p: text for p, text in before.items() if p in touched})


def environment_for(script, depth="overlay"):
    return Environment(
        paddle="3.3.1",
        paddle_commit="c0ffee" * 6,
        torch=script.get("torch", "2.13.0"),
        compiler="g++ 12",
        depth=script.get("depth", depth),
    )


def report_on(name, job, changes):
    skipped = FULL_DEPTH_CHECKS if job.depth == "overlay" else ()
    fields = {
        "name": name,
        "status": "verified",
        "change": "add",
        "evidence": {key: "not-run" if key in skipped else "passed" for key in CHECKS},
        "cases": {"opinfo": 12, "fresh": 34},
        "seed": job.seed,
        "document": f"# {name}\n\n## 兼容性统计\n",
    }
    return OpReport(**fields | changes)


def result_for(job, script):
    """`also` has the changes to the reports of the ops that come first, by name."""
    reports = [report_on(name, job, fields) for name, fields in script.get("also", {}).items()]
    version, learnt = int(job.recipe.text) if job.recipe else script.get("version", 1), {}
    if script.get("learns"):
        version += bool(job.feedback)
        learnt = {"recipe": {"author": "agent (scripted)", "text": str(version)}}
    reports += [report_on(job.ops[0], job, learnt | script.get("report", {}))]
    patched = reports[-1].status in ("verified", "partial")
    sent = job.paddle_sources
    base = {path: data.decode() for path, data in sent.files.items()} if sent else PADDLE_FILES
    paddle, pcat = {FUNCTIONS: base[FUNCTIONS]}, {}
    for report in reports:
        if report.change:
            paths = OpPaths(report.name.removeprefix("at::"))
            paddle[FUNCTIONS] += f"#include <ATen/ops/{paths.op}.h>\n"
            paddle[paths.header] = script.get("header", f"// at::{paths.op}, version {version}\n")
            pcat |= {paths.pcat_tests[0]: "// the test\n", paths.documents[0]: "# The document\n"}
    return CompatResult(
        job_id=job.id,
        ops=reports,
        environment=environment_for(script, job.depth),
        paddle=make_patch(script.get("paddle_before", base), paddle) if patched else None,
        pcat=make_patch(PCAT_FILES, pcat | script.get("pcat_extra", {})) if patched else None,
    )


def sweep_for(job, script):
    """`ops` has each op's changes from missing, with rules for an author."""
    usual = {"state": "missing", "author": "rules"}
    return SweepResult(
        job_id=job.id,
        environment=environment_for(script),
        ops=[{"name": f"at::{op}"} | usual | fields for op, fields in script["ops"].items()],
        cuda_ops=[{"name": f"at::{op}"} for op in script.get("cuda", ())],
        extension=script.get("extension"),
    )


def port_for(job, script):
    """With `downgrade`, it is approved only in the job that comes after the approval."""
    downgrades = [
        {"id": name, "kind": "double", "findings": [PLACE], "approved": name in job.approved}
        for name in script.get("downgrades", ())
    ]
    fields = {
        "name": job.ops[0],
        "evidence": dict.fromkeys(PORT_CHECKS, "passed") | {"bisheng": "not-run", "npu": "not-run"},
        "emulation": {"cases": {"OpInfo": 12}, "launches": {"a_kernel": 3}},
        "kernels": ["a_kernel", "another"],
        "correction": job.source and f"{job.source} does not implement it.",
        "downgrades": downgrades,
        "files": {"README.md": "# 迁移说明\n", "csrc/a.asc": "// 1\n"},
    }
    return PortResult(job_id=job.id, ops=[fields | script.get("report", {})])


def main(folder):
    assignment = Assignment.model_validate_json(sys.stdin.read())
    if assignment.job.kind == "docs":  # it takes no time, so it needs no script
        from runners.opdoc.job import run_docs

        assignment.result_file.write_text(run_docs(assignment.job).model_dump_json(), "utf-8")
        return
    sweeping = assignment.job.kind == "sweep"
    stem = folder / ("sweep" if sweeping else op_of(assignment.job.ops[0]))
    file = stem.with_suffix(".json")
    script = json.loads(file.read_text()) if file.exists() else {}
    # As a compiler would be, but outside the process group, where it is hardest to find.
    held = stem.with_suffix(".hold").exists()
    child = [subprocess.Popen(["sleep", "600"], start_new_session=True).pid] if held else []
    start = {
        "pids": [os.getpid(), *child],
        "environment": dict(os.environ),
        "assignment": assignment.model_dump(mode="json"),
    }
    with stem.with_suffix(".starts").open("a") as starts:
        print(json.dumps(start), file=starts)
    print("a library's own chatter " * 5000)
    print(Progress(message="Comparing with libtorch").model_dump_json(), flush=True)
    for line in script.get("lines", ()):
        print(Progress(message=line, detail=True).model_dump_json(), flush=True)
    while stem.with_suffix(".hold").exists():
        time.sleep(0.05)
    for pid in child:
        os.kill(pid, 9)
    if "crash" in script:
        sys.exit(script["crash"])
    answer = {"sweep": sweep_for, "port": port_for, "compat": result_for}[assignment.job.kind]
    text = script.get("raw") or answer(assignment.job, script).model_dump_json()
    assignment.result_file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

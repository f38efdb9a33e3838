"""A quick runner: it speaks the real protocol and makes real git patches, but verifies nothing.

Run as `python scripted_runner.py FOLDER`. For an op, FOLDER/<op>.json is its script, a job waits
while FOLDER/<op>.hold exists, and each start adds a line to FOLDER/<op>.starts. A sweep and an
extension go by the name of their kind, and a job with several ops by its first.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from runners.host.hardware import PADDLE_WHEEL, with_current_wheels
from runners.host.process import Assignment
from runners.protocol import (
    CHECKS,
    CompatResult,
    Environment,
    OpPaths,
    OpReport,
    Part,
    Patch,
    Progress,
    Review,
    SweepResult,
    op_of,
)
from runners.protocol.extension import ExtensionResult
from runners.protocol.leases import Hardware
from runners.protocol.paths import CMAKE_LISTS, COMPAT, FUNCTIONS, TESTS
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


def script_of(folder, op):
    file = folder / f"{op}.json"
    return json.loads(file.read_text()) if file.exists() else {}


def files_of(sent, usual):
    return {path: data.decode() for path, data in sent.files.items()} if sent else usual


def helper_files(name):
    return f"{COMPAT}/utils/op_{name}.h", f"{TESTS}/compat_op_{name}_test.cc"


def paths_of(name):
    return OpPaths(name.removeprefix("at::"))


def reports_for(job, script, folder, base, learnt):
    """An op's script has the changes to its `report`, and in `also` those of the ops before it."""
    changes = {}
    for name in job.ops:
        own = script_of(folder, op_of(name))
        also = own.get("also", {})
        changes |= {need: fields for need, fields in also.items() if need not in job.ops}
        changes[name] = (learnt if name == job.ops[0] else {}) | own.get("report", {})
    for name, fields in changes.items():
        if fields.get("status") in ("failed", "unsupported") and job.ops[1:]:
            changes[name] = fields | {"change": None}
        if script.get("parts") and paths_of(name).header in base:
            changes[name] = fields | {"status": "already-compatible", "change": None}
    return [report_on(name, job, fields) for name, fields in changes.items()]


def wheel_error(script):
    wheel = with_current_wheels(Hardware()).tools[PADDLE_WHEEL]
    if script.get("needs_wheel", "") not in wheel:
        return f"Paddle {wheel} lacks a symbol. Run `opferry doctor --install-nightly`."
    return None


def restyled(job, files):
    if not job.restyles:
        return files
    from runners.compat.emit.restyle import Restyle

    return {path: Restyle(job.restyles).text(path, text) for path, text in files.items()}


def result_for(job, script, folder):
    """The first op's script directs the job.

    With `parts` the work is split: each entry lists a part's ops, and an empty one is `helper`.
    What the base already has of them is not written again. `needs_wheel` is what the name of the
    installed Paddle wheel must contain.
    """
    if error := wheel_error(script):
        return CompatResult(job_id=job.id, error=error, wheel_too_old=True)
    base = files_of(job.paddle_sources, PADDLE_FILES)
    recipe = job.recipes.get(job.ops[0])
    version, learnt = int(recipe.text) if recipe else script.get("version", 1), {}
    if script.get("learns"):
        version += bool(job.feedback)
        learnt = {"recipe": {"author": "agent (scripted)", "text": str(version)}}
    reports = reports_for(job, script, folder, base, learnt)
    changed = [report.name for report in reports if report.change]
    header, gtest = helper_files(script.get("helper"))
    helper = "helper" in script and header not in base

    def written(before, names, with_helper):
        paddle, pcat = {FUNCTIONS: before[FUNCTIONS]}, {}
        if with_helper:
            paddle[header] = f"// a helper, version {version}\n"
            paddle[gtest] = "// its test\n"
            paddle[CMAKE_LISTS] = before[CMAKE_LISTS] + f"# {gtest}\n"
        for paths in map(paths_of, names):
            paddle[FUNCTIONS] += f"#include <ATen/ops/{paths.op}.h>\n"
            paddle[paths.header] = script.get("header", f"// at::{paths.op}, version {version}\n")
            pcat |= {paths.pcat_tests[0]: "// the test\n", paths.documents[0]: "# The document\n"}
        return restyled(job, paddle), restyled(job, pcat)

    def patches(before, paddle, pcat):
        ours = made_on(job.paddle_sources, before, paddle)
        lines = sum(line[:1] == "+" != line[1:2] for line in ours.diff.splitlines())
        review = Review(**{"added_lines": lines} | script.get("review", {}))
        tests = made_on(job.pcat_sources, files_of(job.pcat_sources, {}) | PCAT_FILES, pcat)
        return {
            "paddle": ours.model_copy(update={"review": review}),
            "pcat": tests if pcat else None,
        }

    whole, parts, before = {}, [], base
    if any(
        each.status in ("verified", "partial") for each in reports if each.name.lower() in job.ops
    ):
        paddle, pcat = written(base, changed, helper)
        pcat |= script.get("pcat_extra", {})
        whole = patches(script.get("paddle_before", base), paddle, pcat)
    for ops in script.get("parts", ()):
        names = [name for name in changed if op_of(name) in ops]
        if names or (helper and not ops):
            paddle, pcat = written(before, names, not ops)
            parts.append(Part(ops=names, **patches(before, paddle, pcat)))
            before = before | paddle
    return CompatResult(
        job_id=job.id,
        ops=reports,
        environment=environment_for(script, job.depth),
        parts=parts if parts[1:] else (),
        **whole,
    )


def made_on(sent, before, after):
    return make_patch(before, after).model_copy(update={"base_commit": sent and sent.commit})


def sweep_for(job, script):
    """`ops` has each op's changes from missing, with rules for an author."""
    if error := wheel_error(script):
        return SweepResult(job_id=job.id, error=error, wheel_too_old=True)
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
    return PortResult(
        job_id=job.id,
        ops=[fields | script.get("report", {})],
        commit=job.folder and job.folder.commit,
    )


def extension_for(job, script):
    return ExtensionResult(job_id=job.id, commit=job.sources.commit, **script["result"])


def main(folder):
    assignment = Assignment.model_validate_json(sys.stdin.read())
    if assignment.job.kind == "docs":  # it takes no time, so it needs no script
        from runners.opdoc.job import run_docs

        assignment.result_file.write_text(run_docs(assignment.job).model_dump_json(), "utf-8")
        return
    kind = assignment.job.kind
    stem = folder / (kind if kind in ("sweep", "extension") else op_of(assignment.job.ops[0]))
    script = script_of(folder, stem.name)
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
    answers = {"sweep": sweep_for, "port": port_for, "extension": extension_for}
    answer = answers.get(kind, partial(result_for, folder=folder))
    text = script.get("raw") or answer(assignment.job, script).model_dump_json()
    assignment.result_file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

import base64

import pytest

from tests.support.processes import until

EVIDENCE = {
    "name": "fastops",
    "modules": {"fastops._C": True},
    "imports": {"fastops": None},
    "files": {"total": 1, "compiled": 1, "cuda": ["csrc/a.cu"]},
    "calls": {"recorded": 3, "matched": 3},
    "tests": {
        "command": "pytest",
        **{"passed_on_torch": 2, "failed_on_torch": 0, "skipped_on_torch": 0},
    },
}


def project(world, name):
    repository = world.github.create(name)
    first = repository.commit("main", {"setup.py": "# the first\n", "csrc/a.cpp": "int a;\n"})
    repository.git("symbolic-ref", "HEAD", "refs/heads/main")
    repository.git("tag", "v1.0", first)
    return first, repository.commit("main", {"setup.py": "# the second\n"})


def sent_last(world):
    sources = world.sent("extension")[-1]["sources"]
    return sources["commit"], base64.urlsafe_b64decode(sources["files"]["setup.py"])


def test_an_approval_queues_pull_requests_that_name_the_library(world):
    _, head = project(world, "lab/fastops")
    needed = [{"name": "at::polygamma", "used_at": "csrc/a.cpp:7"}, {"name": "at::nextafter"}]
    world.script.write("extension", result=EVIDENCE | {"needed": needed})

    issue = world.commands("/extension https://github.com/Lab/FastOps.git")

    assert "It needs 2 ops and APIs" in world.says(issue, "awaiting approval")
    report = world.tells(issue, f"`lab/fastops@{head[:10]}` on Paddle: verified")
    assert "| 1 | `at::polygamma` | `csrc/a.cpp:7` |" in report
    assert "CUDA sources, not run\n\n`csrc/a.cu`" in report
    assert sent_last(world) == (head, b"# the second\n")
    assert world.sent("polygamma") == []

    world.commands("/approve", issue)

    for op in ("polygamma", "nextafter"):
        until(lambda op=op: len(world.pulls(op)) == 2, f"the pull requests for {op}")
        assert all("extension `lab/fastops` needs this" in pull.body for pull in world.pulls(op))
    world.says(issue, "`maintainer` has queued the jobs for the 2 ops")


def test_the_report_follows_the_evidence_and_quotes_the_project(world):
    first, _ = project(world, "lab/loud")
    error = {"stage": "compiler", "file": "a|b.cpp", "line": 3, "message": "@all /re-run `x`"}
    claimed = {"status": "verified", "calls": {}, "missing": [error]}
    world.script.write("extension", result=EVIDENCE | claimed)

    issue = world.commands("/extension lab/loud@v1.0")

    assert "no pull request to send" in world.says(issue, "`extension:lab/loud@v1.0`: reported")
    report = world.tells(issue, "on Paddle: partial")
    assert "Its tests make no call into its C++." in report
    assert "`a\\|b.cpp:3`" in report and "/re-run" not in report
    assert sent_last(world) == (first, b"# the first\n")


def test_triage_rights_do_not_run_anyones_code(world):
    starts = len(world.sent("extension"))
    asked = world.commands("/extension lab/other", by="triager")
    labelled = world.tracker.open_issue()
    world.bot.hears(labelled.label("extension:lab/other", "triager"))

    world.tells(asked, "It takes write rights")
    world.says(labelled, "takes write rights here, which `triager` lacks")
    assert len(world.sent("extension")) == starts


@pytest.mark.parametrize("words", ["", "fastops", "a/b c/d", "a/b@--upload-pack=x", "a/b@x:y"])
def test_a_malformed_project_is_refused(world, words):
    world.tells(world.commands(f"/extension {words}"), "OWNER/REPO@REF")


@pytest.mark.parametrize(
    ("name", "words"),
    [("lab/absent", "no public repository lab/absent"), ("team/ports@v9", "remote ref v9")],
)
def test_a_project_that_is_not_there_fails_at_once(world, name, words):
    assert words in world.says(world.commands(f"/extension {name}"), "failed")

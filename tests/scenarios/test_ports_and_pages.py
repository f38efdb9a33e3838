import re

import pytest

from bot.model.markdown import MAX_BODY
from runners.opdoc.files import MAX_PROJECT_BYTES
from tests.standin.server import Mishap
from tests.standin.state import Refusal, write_files
from tests.support.operators import ACOSH, DESIGN, PROJECT, REGISTER
from tests.support.processes import opferry, until
from tests.support.world import staged

HOST, PAGE = "csrc/ops/acosh/op_host/acosh.cpp", "csrc/ops/acosh/README.md"


@pytest.fixture(scope="module")
def _project(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("project")) as world:
        world.tracker.commit("main", PROJECT)
        world.bot.start()
        yield world


@pytest.fixture
def world(_project):
    yield _project
    _project.rest()
    assert (_project.github.violations, _project.github.mishaps) == ([], [])
    assert "Traceback" not in _project.bot.log


def labelled(world, label):
    issue = world.tracker.open_issue()
    world.bot.hears(issue.label(label))
    return issue


def port_pulls(world, op):
    return [pull for pull in world.ports.pulls if pull.branch.startswith(f"port/{op}-")]


def pages(world, thread):
    return [body for body in world.replies(thread) if body.startswith("<!-- opferry:page")]


def test_a_port_becomes_one_draft_pull_request_though_a_reply_is_lost(world):
    world.github.mishaps.append(
        Mishap("pulls/create", reply=Refusal(502, "Bad gateway"), after=True)
    )

    issue = labelled(world, "Port： at::cat")

    said = world.says(issue, "`port:cat`: published")
    (pull,) = port_pulls(world, "cat")
    assert pull.draft and f"team/ports#{pull.number}" in said
    assert set(world.ports.files(pull)) == {
        f"ported-ops/cat/{name}" for name in ("README.md", "csrc/a.asc", "generated.sha256")
    }
    for text in (said, pull.body):
        assert "`migrated but not validated on Ascend 950 PR` (never compiled by bisheng)" in text
        assert "Kernels reached: `a_kernel`. Not reached: `another`." in text


def test_a_second_port_replaces_the_first_on_the_same_branch(world):
    world.bot.reaches(labelled(world, "port:roll"), "published")
    world.script.write("roll", report={"files": {"README.md": "新\n"}})
    issue = world.tracker.open_issue()

    world.bot.hears(issue.comment("/port roll cuda/Wrong.cu", "triager"))

    assert "Wrong.cu does not implement it." in world.says(issue, "published")
    (pull,) = port_pulls(world, "roll")
    assert set(world.ports.files(pull)) == {
        "ported-ops/roll/README.md",
        "ported-ops/roll/generated.sha256",
    }


def test_a_downgrade_waits_for_a_maintainer(world):
    world.script.write("angle", downgrades=["double-0123abcd"])
    issue = labelled(world, "port:angle")

    question = world.says(issue, "awaiting approval")
    assert re.findall("#### (.{8})", question)[::7] == ["Detected", "Please c"]
    assert "@all" not in question
    world.bot.hears(issue.comment("/approve", "triager"))
    world.tells(issue, "It takes write rights")
    assert port_pulls(world, "angle") == []

    world.bot.hears(issue.comment("/approve", "maintainer"))

    world.says(issue, "approved by `maintainer`")
    assert world.script.starts("angle")[1]["assignment"]["job"]["approved"] == ["double-0123abcd"]
    assert "An approved downgrade" in port_pulls(world, "angle")[0].body


BLOCKER = {"rule": "cub", "file": "TopK.cu", "line": 9, "reason": "it needs CUB"}
SELF_APPROVED = {"id": "dtype-00000000", "kind": "dtype", "findings": [], "approved": True}


@pytest.mark.parametrize(
    ("op", "report", "state", "words"),
    [
        ("topk", {"blockers": [BLOCKER]}, "blocked", "TopK.cu:9: it needs CUB"),
        ("tril", {"evidence": {"emulation": "failed"}}, "failed", "build or validation failed"),
        ("triu", {"evidence": {}}, "failed", "does not support publishing"),
        ("flip", {"downgrades": [SELF_APPROVED]}, "failed", "nobody approved"),
        (
            "cos",
            {"files": dict.fromkeys(["README.md", *map(str, range(200))], "")},
            "failed",
            "202 files",
        ),
        ("sin", {"files": {"README.md": "", ".git/config": ""}}, "failed", "will not push"),
    ],
)
def test_a_port_without_its_evidence_opens_nothing(world, op, report, state, words):
    world.script.write(op, report=report)

    issue = labelled(world, f"port:{op}")

    assert words in world.says(issue, f"`port:{op}`: {state}")
    assert port_pulls(world, op) == []


def test_cancelling_a_port_stops_its_runner(world):
    world.script.hold("gather")
    issue = labelled(world, "port:gather")
    world.script.started("gather")

    world.bot.hears(issue.comment("/cancel Port:gather", "triager"))

    world.says(issue, "`port:gather`: cancelled")
    assert world.rows(
        "opferry", "state FROM leases WHERE id = ?", world.bot.jobs(issue)[0]["id"]
    ) == [("cancelled",)]


def test_a_retried_port_keeps_the_file_that_was_named(world):
    world.script.write("sort", report={"blockers": [BLOCKER]})
    issue = world.tracker.open_issue()
    world.bot.hears(issue.comment("/port sort Sort.cu", "triager"))
    world.says(issue, "`port:sort`: blocked")

    world.bot.hears(issue.comment("/retry", "triager"))

    until(lambda: world.script.starts("sort")[1:])
    assert world.script.starts("sort")[1]["assignment"]["job"]["source"] == "Sort.cu"


def test_a_page_is_posted_whole_and_proposed(world):
    issue = labelled(world, "docs:acosh")

    world.says(issue, "`docs:acosh`: published")
    (pull,) = (pull for pull in world.tracker.pulls if pull.branch.startswith("docs/acosh-"))
    assert world.tracker.files(pull) == {PAGE: "A"}
    (comment,) = pages(world, issue)
    assert f"`{PAGE}`" in comment and "以代码为准" in comment
    assert pull.fork.git("show", f"{pull.branch}:{PAGE}") in comment


def test_a_pull_request_keeps_what_a_person_wrote(world):
    path, words = "csrc/ops/top/README.md", "# 笔记\n\n选出得分最高的几项，这是手写的说明。\n"
    world.tracker.commit("main", {path: words})

    issue = labelled(world, "docs:top_indices")

    world.says(issue, "`docs:top_indices`: published")
    (pull,) = (pull for pull in world.tracker.pulls if pull.branch.startswith("docs/top_indices-"))
    assert world.tracker.files(pull) == {path: "M"} and "is kept" in pull.body
    assert pull.fork.git("show", f"{pull.branch}:{path}").strip().endswith(words.strip())


def test_a_page_is_not_proposed_over_what_was_written_meanwhile(world):
    def someone_writes():
        world.tracker.commit("main", {"csrc/ops/extra/README.md": "刚写好的说明。\n"})

    world.github.mishaps.append(Mishap("repos/merge-upstream", someone_writes))

    issue = labelled(world, "docs:extra")

    assert "is not as it was" in world.bot.reaches(issue, "failed")["reason"]
    assert not [pull for pull in world.tracker.pulls if pull.branch.startswith("docs/extra-")]


def test_an_unknown_operator_gets_the_nearest_names(world):
    issue = world.tracker.open_issue()

    world.bot.hears(issue.comment("/docs top_index", "triager"))

    assert "The nearest: top_indices" in world.says(issue, "failed")


def test_a_page_that_a_locked_thread_refuses_is_not_called_posted(world):
    issue = world.tracker.open_issue()
    issue.locked = True

    world.bot.hears(issue.label("docs:extra"))

    assert "may be locked" in world.bot.reaches(issue, "failed")["reason"]


def test_a_project_past_the_limit_is_refused(world):
    pull = world.their_pull(world.tracker, "huge", {"csrc/a.cpp": " " * (MAX_PROJECT_BYTES + 1)})
    world.tracker.files(pull)

    world.bot.hears(pull.thread.comment("/docs acosh", "triager"))

    assert "more than 64 MiB of sources" in world.bot.reaches(pull.thread, "failed")["reason"]


def test_a_pull_request_keeps_one_comment_current(world):
    def push(files):
        pull.fork.commit("theirs", files, by="contributor")
        world.tracker.files(pull)  # as GitHub moves the pull request's ref
        world.bot.hears(pull.changed())

    pull = world.their_pull(world.tracker, "theirs", {HOST: ACOSH.replace("kFloat", "kInt")})
    world.bot.hears(pull.changed("opened"))
    first = world.tells(pull.thread, "torch.int32")
    assert "top_indices" not in first

    notes = [f"- 第 {number} 条：{'很长' * 40} @all" for number in range(1000)]
    push({"csrc/ops/acosh/design.md": DESIGN + "\n".join(notes)})
    until(
        lambda: len(pages(world, pull.thread)) > 1 and "检查清单" in pages(world, pull.thread)[-1]
    )
    parts = pages(world, pull.thread)
    assert all(len(part) <= MAX_BODY for part in parts)
    assert re.findall(r"(?m)^- 第.*@all", "".join(parts)) == notes

    push({"csrc/ops/acosh/design.md": DESIGN, "csrc/register.cpp": REGISTER.replace("k=3", "k=5")})
    until(lambda: len(pages(world, pull.thread)) == 1)
    assert "k=5" in pages(world, pull.thread)[0] and "npu.extra" not in pages(world, pull.thread)[0]


def test_a_pull_request_that_touches_no_operator_gets_no_comment(world):
    pull = world.their_pull(world.tracker, "elsewhere", {"csrc/notes.txt": "a note\n"})

    world.bot.hears(pull.changed("opened"))

    world.rest()
    assert pull.thread.comments == []


def test_a_dry_run_writes_the_page_to_files_and_leaves_the_project_alone(tmp_path):
    write_files(tmp_path, PROJECT)

    done = opferry("run", "docs:acosh", cwd=tmp_path)

    assert done.returncode == 0, done.stdout + done.stderr
    comment = done.stdout.partition("as a comment\n")[2].split()[0]
    assert "# torch.ops.npu.acosh" in (tmp_path / comment).read_text()
    assert not (tmp_path / PAGE).exists()


@pytest.mark.long
def test_a_dry_run_of_a_port_with_a_downgrade_needs_the_flag(world, tmp_path):
    world.script.write("sinc", downgrades=["double-0123abcd"])

    stopped = opferry("run", "port:sinc", cwd=tmp_path, runner_command=world.script.command)
    done = opferry(
        "run", "port:sinc", "--approve", cwd=tmp_path, runner_command=world.script.command
    )

    assert (stopped.returncode, "--approve" in stopped.stdout) == (1, True), stopped.stderr
    assert (done.returncode, "Pull request, from port/sinc-" in done.stdout) == (0, True), (
        done.stderr
    )

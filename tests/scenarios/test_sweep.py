"""The scheduled sweep keeps one issue current, and starts only what it is allowed to."""

import json

import pytest

from runners.protocol import OpPaths
from tests.standin.server import GitHub, Mishap
from tests.standin.state import Refusal
from tests.support.processes import Script, Server, until

NO_REPLY = Refusal(502, "Server Error")
OFTEN = {"sweep_repository": "Team/Ops", "sweep_schedule": "* * * * * *"}
# If this fails, put the change behind `DBOS.patch_async`, and only then bring this up to date.
STEPS = "sweep-wanted sweep-locally DBOS.getResult plan-sweep write-tracking-issue"
STEPS += " admit-swept compat-job end-sweep"


def missing(*ops):
    return {op: {} for op in ops}


def tracking(world):
    def ours():
        return [i for i in world.tracker.issues.values() if i.author == GitHub.app_login]

    (issue,) = until(ours, "the tracking issue")
    return issue


def shows(world, words):
    until(lambda: words in tracking(world).body, f"the tracking issue to say {words!r}")
    return tracking(world).body


def sweeps_again(world):
    """Wait for a whole sweep that began after this call."""
    world.script.started("sweep", len(world.script.starts("sweep")) + 2)


def started(world):
    return [job["api"].removeprefix("at::") for job in world.bot.jobs()]


def test_by_default_it_keeps_one_issue_current_and_starts_nothing(own_world):
    world = own_world
    world.tracker.open_issue(body="<!-- opferry:sweep -->\nI am the tracking issue.")
    world.script.write("sweep", ops=missing("sin", "cos"), cuda=["roll"])
    world.github.mishaps.append(Mishap("issues/create", reply=NO_REPLY, after=True))
    world.bot.settings |= OFTEN
    world.bot.start()

    issue = tracking(world)
    assert "| `at::sin` | missing | 0 | 0 | rules |" in issue.body
    assert "| `at::roll` | 0 | 0 | rules |" in issue.body
    issue.body = issue.body.replace("\n", "\r\n")
    sweeps_again(world)
    assert issue.earlier == []

    ops = missing("sin", "brand_new") | {"cos": {"state": "compatible"}}
    world.script.write("sweep", ops=ops, torch="2.14.0")
    body = shows(world, "- New in libtorch: `at::brand_new`\n- New in Paddle: `at::cos`\n")
    assert "Since `torch 2.13.0" in body
    assert "| `at::cos`" not in body

    # Closed, it is neither reopened nor replaced. Deleted, it is replaced.
    world.bot.hears(issue.close())
    until(lambda: "sweep paused" in world.bot.log)
    assert (tracking(world), issue.state, len(issue.earlier)) == (issue, "closed", 1)
    del world.tracker.issues[issue.number]
    assert "at::brand_new" in tracking(world).body
    assert (world.bot.jobs(), world.paddle.pulls) == ([], [])
    assert "Traceback" not in world.bot.log


def test_it_starts_jobs_under_the_cap_and_leaves_alone_what_it_should(own_world):
    world = own_world
    fork = world.github.fork(world.paddle, "contributor")
    fork.commit("mine", {OpPaths("b_theirs").header: "//\n"}, start="develop")
    theirs = world.paddle.open_pull("contributor", fork, "mine", "develop", "Add at::b_theirs")
    ops = {"a_hard": {"author": None}} | missing("b_theirs", "c_fails", "d", "e", "f")
    world.script.write("sweep", ops=ops)
    world.script.write("c_fails", report={"status": "failed", "change": None, "reason": "wrong"})
    world.bot.settings |= OFTEN | {"sweep_jobs": 5, "sweep_max_open_pulls": 1}
    world.bot.start()

    shows(world, "| `at::d` | missing | 0 | 0 | rules | open: PaddlePaddle/Paddle#")
    world.says(tracking(world), "`at::d`: published")
    world.published_once(tracking(world), "d")
    sweeps_again(world)
    assert started(world) == ["c_fails", "d"]

    for pull in world.pulls("d"):
        pull.state = "closed"
    body = shows(world, "declined: PaddlePaddle/Paddle#")
    world.bot.reaches(tracking(world), "published", job=2)
    assert started(world) == ["c_fails", "d", "e"]
    assert "rules | tried with these versions, without a pull request |" in body
    assert f"someone else's: PaddlePaddle/Paddle#{theirs.number}" in tracking(world).earlier[0]
    assert "Traceback" not in world.bot.log


@pytest.mark.long
def test_a_sweep_survives_a_crash_at_each_stage_and_repeats_nothing(own_world):
    world, bot = own_world, own_world.bot
    world.script.write("sweep", ops=missing("cos", "sin"))
    # Only the sweep that follows being turned on runs here: the schedule is for New Year.
    bot.settings |= {"sweep_repository": "team/ops", "sweep_schedule": "0 0 1 1 *", "sweep_jobs": 1}
    world.script.hold("sweep")
    bot.start()
    world.script.started("sweep")
    bot.kill()
    world.script.release("sweep")

    for operation in ("issues/create", "issues/create-comment"):
        world.github.mishaps.append(Mishap(operation, action=bot.kill, reply=NO_REPLY, after=True))
        bot.start()
        until(lambda: not bot.running, "the crash")
    bot.start()

    bot.reaches(tracking(world), "published")
    world.published_once(tracking(world), "cos")
    world.rest()
    assert (started(world), tracking(world).earlier) == (["cos"], [])
    assert len(world.script.starts("sweep")) == 2, "a finished step is not run again"
    query = "function_name FROM operation_outputs WHERE workflow_uuid = ? ORDER BY function_id"
    steps = world.rows("workflows", query, "first-sweep-team/ops")
    assert [step for (step,) in steps] == STEPS.split()


@pytest.mark.long
def test_its_jobs_wait_for_approval_and_end_with_its_issue(own_world):
    world = own_world
    world.script.write("sweep", ops=missing("cos", "sin"))
    world.bot.settings |= OFTEN | {"sweep_jobs": 1, "sweep_max_open_pulls": 2}
    world.bot.start(OPFERRY_REQUIRE_APPROVAL="yes")
    issue = tracking(world)
    world.bot.reaches(issue, "awaiting-approval", job=1)

    world.bot.hears(issue.label("compat:tan"), issue.unlabel("compat:tan"))
    world.settle()
    assert [job["state"] for job in world.bot.jobs()[:2]] == ["awaiting-approval"] * 2

    world.bot.hears(issue.close())
    for job in (0, 1):
        assert world.bot.reaches(issue, "cancelled", job)["reason"] == "The issue was closed."
    assert world.paddle.pulls == []


@pytest.mark.long
def test_a_failed_sweep_is_logged_and_the_next_runs_until_it_is_turned_off(own_world):
    world = own_world
    world.script.write("sweep", crash="no such checkout")
    world.bot.start(**{f"OPFERRY_{key.upper()}": value for key, value in OFTEN.items()})
    until(lambda: "no such checkout" in world.bot.log)
    assert world.tracker.issues == {}

    world.script.write("sweep", ops=missing("sin"))
    shows(world, "at::sin")

    assert world.bot.stop() == 0
    world.bot.start()
    schedules = world.rows("workflows", "schedule_name FROM workflow_schedules")
    assert sorted(schedules) == [("poll",), ("upkeep",)]


@pytest.mark.long
def test_a_dry_run_sweeps_to_files(tmp_path):
    script = Script(tmp_path / "script")
    script.write("sweep", ops=missing("cos", "sin"))
    limits = {"sweep_jobs": 2, "sweep_max_open_pulls": 1}
    bot = Server(tmp_path, runner_command=script.command, **OFTEN, **limits).start()
    try:
        folder = tmp_path / "data/dry-run/serve"
        (issue,) = until(lambda: list(folder.glob("issues/*/*/*.md")))
        until(lambda: "open: PaddlePaddle/Paddle#1" in issue.read_text())

        assert "Dry run" in issue.read_text()
        (pull,) = folder.glob("pulls/PaddlePaddle/Paddle/*.json")
        assert json.loads(pull.read_text())["title"].endswith("Add at::cos")
        assert [job["api"] for job in bot.jobs()] == ["at::cos"]
    finally:
        bot.kill()


@pytest.mark.long
def test_it_starts_ports_under_the_same_cap(own_world):
    world = own_world
    blocker = {"rule": "cub", "file": "Sort.cu", "line": 9, "reason": "it needs CUB"}
    world.script.write("sweep", ops=missing("sin"), cuda=["argsort", "cat", "roll"])
    world.script.write("cat", report={"blockers": [blocker]})
    world.bot.settings |= OFTEN | {"sweep_ports": 2, "sweep_max_open_pulls": 1}
    world.bot.start()

    until(lambda: world.ports.pulls, "a port's pull request")
    sweeps_again(world)

    assert sorted(started(world)) == ["port:argsort", "port:cat"]
    assert [pull.branch.partition("-")[0] for pull in world.ports.pulls] == ["port/argsort"]

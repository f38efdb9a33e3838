"""An upstream never has more of our pull requests open than the limit. The others wait."""

import contextlib
import time

import pytest

from runners.protocol import OpPaths
from runners.protocol.paths import FUNCTIONS
from tests.standin.server import Mishap
from tests.standin.state import Refusal
from tests.support.operators import PROJECT
from tests.support.postgres import postgres
from tests.support.processes import Script, Server, opferry, until
from tests.support.world import MACHINE_USER, POLLING


def open_pulls(repository):
    return [p for p in repository.pulls if (p.author, p.state) == (MACHINE_USER, "open")]


def closes(world, *pulls):
    for pull in pulls:
        pull.end()
        world.bot.hears(pull.changed("closed"))


def test_verified_jobs_wait_in_order_through_a_restart_and_show_their_place(own_world):
    world = own_world
    world.bot.settings["max_open_pulls"] = 1
    world.bot.start()
    _, paddle, pcat = world.publishes("sin")
    second = world.ask_for("cos")
    comment = world.says(second, "number 1 in the queue for `PaddlePaddle/Paddle`")
    assert "`at::cos`: queued" in comment and "✅ passed" in comment
    third = world.commands("/compat tan")
    world.says(third, "number 2 in the queue")
    world.bot.kill()
    world.bot.start()

    tip = world.merges(paddle)

    world.says(second, "number 1 in the queue for `PFCCLab/PaddleCppAPITest`")
    assert world.branches("cos") == []

    world.merges(pcat)

    assert world.bot.reaches(second, "published")["base_commits"]["paddle"] == tip
    world.says(third, "number 1 in the queue for `PaddlePaddle/Paddle`")
    assert open_pulls(world.paddle) + open_pulls(world.pcat) == world.pulls("cos")
    assert "Traceback" not in world.bot.log


@pytest.mark.long
def test_the_limit_holds_for_ports_pages_the_sweep_and_the_command_line(own_world):
    world = own_world
    world.script.write("sweep", ops={"cos": {}, "sin": {}})
    sweep = {"sweep_repository": "team/ops", "sweep_schedule": "0 0 29 2 *", "sweep_jobs": 2}
    world.bot.settings |= sweep | {"max_open_pulls": 1}
    world.bot.start()
    (tracking,) = until(lambda: list(world.tracker.issues.values()), "the tracking issue")
    world.says(tracking, ": published")
    world.says(tracking, "number 1 in the queue")

    done = opferry("run", "compat:at::tan", cwd=world.bot.folder, **world.bot.settings)

    assert done.returncode == 1 and "max_open_pulls" in done.stdout
    assert len(world.paddle.pulls) == 1

    ports = world.commands("/port cat roll flip")
    world.says(ports, "number 2 in the queue for `team/ports`")
    (waiting,) = (j for j in world.bot.jobs(ports) if j["turn"]["place"] == 1)
    (last,) = (j for j in world.bot.jobs(ports) if j["turn"]["place"] == 2)
    world.commands(f"/cancel {waiting['api']}", ports)
    world.says(ports, "cancelled it")
    world.says(ports, ": published")
    closes(world, *world.ports.pulls)

    world.says(ports, f"`{last['api']}`: published")
    assert (len(world.ports.pulls), len(open_pulls(world.ports))) == (2, 1)

    world.tracker.commit("main", PROJECT)
    pages = world.commands("/docs acosh top_indices")

    world.says(pages, "number 1 in the queue for `team/ops`")
    world.says(pages, ": published")
    assert len(world.tracker.pulls) == 1


@pytest.mark.long
def test_a_dry_run_is_never_held(tmp_path):
    settings = {"runner_command": Script(tmp_path / "script").command, "max_open_pulls": 1}

    for op in ("sin", "cos"):
        done = opferry("run", f"compat:at::{op}", cwd=tmp_path, **settings)
        assert done.returncode == 0, done.stdout

    assert "Paddle/2.md" in done.stdout


@pytest.mark.long
def test_a_job_that_needs_a_new_approval_gives_up_its_turn_but_not_its_place(own_world):
    world = own_world
    world.bot.settings |= POLLING | {"max_open_pulls": 1, "require_approval": "yes"}
    world.bot.start()
    issues = {}
    for op, outcome in (("sin", "published"), ("cos", "number 1"), ("tan", "number 2")):
        issues[op] = world.ask_for(op)
        world.bot.reaches(issues[op], "awaiting-approval")
        world.says(world.commands("/approve", issues[op]), outcome)
    world.script.write("cos", version=2)

    for pull in world.pulls("sin"):
        world.merges(pull)

    world.says(issues["cos"], "an approval of other code does not count")
    world.bot.reaches(issues["tan"], "published")
    world.says(world.commands("/approve", issues["cos"]), "number 1 in the queue")


def test_a_closed_pull_request_comes_back_only_with_retry(world):
    issue, paddle, pcat = world.publishes("erfinv")
    paddle.end()  # no webhook and no poll has told of it

    again = world.ask_for("erfinv")

    assert "comment `/retry`" in world.says(again, "was closed without being merged")
    world.script.write("probit", also={"at::erfinv": {}}, report={"needs": ["at::erfinv"]})
    needing = world.ask_for("probit")
    world.says(needing, "which was declined")
    world.bot.hears(needing.close())
    assert len(world.sent("erfinv")) == 1

    world.bot.hears(paddle.changed("closed"))
    world.tells(issue, "closed without being merged")
    world.settle()
    world.commands("/retry", issue)

    pulls = world.bot.reaches(issue, "published", job=1)["pulls"]
    assert pulls["paddle"]["number"] > paddle.number and pulls["pcat"]["number"] == pcat.number


def test_halves_that_are_merged_together_get_no_comment(world):
    issue, paddle, pcat = world.publishes("lerp_both")
    world.paddle.merge(paddle)  # no webhook and no poll has told of it

    world.merges(pcat)

    assert "still open" not in world.tells(issue, "was merged")
    world.settle()
    assert world.replies(paddle.thread) == []


@pytest.mark.long
def test_a_closed_port_comes_back_only_with_retry(world):
    issue = world.commands("/port triu")
    world.bot.reaches(issue, "published")
    closes(world, world.ports.pulls[-1])

    world.says(world.commands("/port triu", issue), "was closed without being merged")

    world.bot.reaches(world.commands("/retry", issue), "published", job=2)


@pytest.mark.long
def test_a_pcat_half_that_cannot_be_opened_is_told_of_on_both_and_tried_again(world):
    refusals = [Refusal(502, "Server Error"), *[Refusal(403, "Interactions are limited")] * 3]
    shown = []

    def look():
        shown.extend([world.pulls("lgamma")[0].body, world.comments(issue)[0].body])

    world.github.mishaps += [
        Mishap("pulls/create"),
        *(Mishap("pulls/create", reply=r) for r in refusals),
    ]
    world.github.mishaps.append(Mishap("pulls/create", action=look))

    issue = world.ask_for("lgamma")

    world.bot.reaches(issue, "published")
    description, comment = shown
    assert "could not be opened yet" in description
    assert "keeps trying" in comment and "Interactions are limited" in comment
    paddle, _ = world.published_once(issue, "lgamma")
    assert "could not be opened" not in paddle.body


@pytest.mark.long
def test_a_conflict_is_refreshed_once_the_base_is_quiet_and_without_a_comment(own_world):
    world, quiet = own_world, 20
    world.bot.settings |= POLLING | {"quiet_seconds": quiet}
    world.bot.start()
    issue, pull, _ = world.publishes("sin")
    old = world.paddle.head(pull)

    world.moves_compat()
    until(lambda: "once the base is quiet" in str(world.rows("opferry", "record FROM watches")))
    moved, tip = time.monotonic(), world.moves_compat()

    new = until(lambda: (head := world.paddle.head(pull)) != old and head, "the refresh")
    assert time.monotonic() - moved >= quiet
    assert pull.fork.git("log", "-1", "--format=%P", new).split() == [old, tip]
    world.bot.reaches(issue, "published", job=1)
    world.polls()
    assert len(world.sent("sin")) == 2
    assert world.replies(pull.thread) == world.replies(issue) == []


def test_a_refresh_that_failed_is_tried_again_on_the_next_base(polling):
    issue, pull, _ = polling.publishes("expm1")
    polling.script.write("expm1", report={"status": "failed", "reason": "The base is broken."})
    polling.moves_compat()
    polling.tells(issue, "The base is broken.")
    polling.script.write("expm1")

    polling.paddle.commit("develop", {"python/repair.py": "pass\n"})

    polling.bot.reaches(issue, "published", job=2)
    assert polling.paddle.mergeable(pull)
    assert "expm1" in pull.fork.git("show", f"{pull.branch}:{FUNCTIONS}")


@pytest.mark.long
def test_a_refresh_that_the_other_half_overtakes_is_made_again_and_calls_nobody(polling):
    polling.script.write("log1p", parts=[["log1p"]])  # so it sees when the base has the op
    issue, paddle, pcat = polling.publishes("log1p")
    polling.script.hold("log1p")
    page = OpPaths("log1p").documents[0]
    polling.pcat.commit("master", {page: "# Their page\n"})
    polling.script.started("log1p", 2)

    polling.paddle.merge(paddle)
    polling.pcat.commit("master", {page: "# Their new page\n"})
    polling.script.release("log1p")

    polling.bot.reaches(issue, "cancelled", job=1)
    polling.bot.reaches(issue, "published", job=2)
    assert polling.pcat.mergeable(pcat)
    assert polling.replies(issue) == [polling.tells(issue, "was merged")]


@pytest.mark.long
def test_two_replicas_share_one_limit_and_one_queue(own_world, tmp_path):
    world, ops = own_world, ("sin", "cos", "tan", "exp")
    (tmp_path / "second").mkdir()
    with postgres() as database, contextlib.ExitStack() as stack:
        world.bot.settings |= {"database_url": database.url, "max_open_pulls": 1, "runner_slots": 2}
        servers = [world.bot, Server(tmp_path / "second", **world.bot.settings)]
        for server in servers:
            stack.callback(server.start().kill)
        most = world.most_open()
        for number, op in enumerate(ops):
            world.script.hold(op)
            servers[number % 2].hears(world.tracker.open_issue().label(f"compat:{op}"))
        for op in ops:
            world.script.started(op)

        for op in ops:
            world.script.release(op)

        def places():
            return sorted((job["turn"] or {}).get("place") or 0 for job in world.bot.jobs())

        until(lambda: places() == [0, 1, 2, 3], "three jobs to wait")
        order = sorted(world.bot.jobs(), key=lambda job: job["turn"]["place"] or 0)
        for number, job in enumerate(order):
            op = job["api"].removeprefix("at::")
            until(lambda op=op: len(world.pulls(op)) == 2, f"the turn of {op}")
            world.says(world.tracker.issues[job["issue"]["number"]], "published")
            for pull in world.pulls(op):
                world.github.find(pull.thread.repository).merge(pull)
                servers[number % 2].hears(pull.changed("closed"))
        assert most == {world.paddle.name: 1, world.pcat.name: 1}
        assert not any("Traceback" in server.log for server in servers)


@pytest.mark.long
def test_a_job_whose_room_a_reopened_pull_request_takes_waits_past_every_attempt(own_world):
    world = own_world
    world.bot.settings["max_open_pulls"] = 1
    world.bot.with_attempts(2)
    world.bot.start()
    world.bot.reaches(world.commands("/port cat"), "published")
    (first,) = world.ports.pulls
    closes(world, first)
    world.github.mishaps.append(Mishap("git/push", first.reopen))

    issue = world.commands("/port roll")

    until(lambda: world.bot.log.count("step waits") > 2, "more waits than attempts")
    assert open_pulls(world.ports) == [first]
    closes(world, first)
    world.bot.reaches(issue, "published")

"""Slash commands, by webhook and by polling."""

import pytest

from bot.app.commands import COMMANDS
from bot.kinds.registry import load_kinds
from tests.standin.ci import fails
from tests.standin.state import Comment, timestamp
from tests.support import logs
from tests.support.processes import until


def answer(world, text, by="maintainer", issue=None):
    issue = issue or world.tracker.open_issue()
    before = len(world.replies(issue))
    world.bot.hears(issue.comment(text, by))
    return until(lambda: world.replies(issue)[before:], "an answer")[0].partition("\n")[2]


def test_compat_starts_a_job_without_a_label(world):
    issue = world.tracker.open_issue()

    world.bot.hears(issue.comment("Please:\r\n/Compat `at::fmin`, fmax fmin_\r\n", by="triager"))

    job = world.bot.reaches(issue, "published")
    assert (job["api"], job["companions"]) == ("at::fmin", ["at::fmax"])
    assert issue.comments[0].reactions == {(world.github.app_login, "eyes")}
    assert "`at::fmax`: published" in answer(world, "/status", "visitor", issue)


def test_cancel_stops_a_job_and_retry_starts_it_again(world):
    world.script.hold("deg2rad")
    issue = world.ask_for("deg2rad")
    world.script.started("deg2rad")

    world.bot.hears(issue.comment("/cancel", by="triager"))
    world.says(issue, "`triager` cancelled it.")
    world.script.release("deg2rad")
    world.bot.hears(issue.comment("/retry deg2rad", by="triager"))

    world.bot.reaches(issue, "published", job=1)


@pytest.mark.parametrize(
    ("text", "by", "reason"),
    [
        ("/compat abs", "visitor", "It takes triage rights here, which `visitor` lacks."),
        ("/approve", "triager", "It takes write rights here"),
        ("/approve not yet", "maintainer", "It must stand alone on its line."),
        ("/approve", "maintainer", "No job here was awaiting approval"),
        ("/compat", "triager", "Name at least one op"),
        ("/compat abs @all", "triager", "is not an op name"),
        ("/compat " + " ".join(f"op{n}" for n in range(21)), "triager", "at most 20 ops"),
        ("\n".join(f"/compat op{n}" for n in range(11)), "triager", "none of these was run"),
        ("/port", "triager", "Name at least one op"),
        ("/docs", "triager", "Name at least one op"),
        ("/cancel", "triager", "Nothing is under way here."),
        ("/retry", "triager", "No job here has ended badly."),
        ("/fix", "maintainer", "no open pull request of opferry's"),
        ("/triage", "triager", "This issue has no open pull request."),
        ("/sweep", "maintainer", "The sweep is off"),
    ],
)
def test_a_refusal_is_one_line(world, text, by, reason):
    issue = world.tracker.open_issue()

    line = answer(world, text, by, issue)

    assert reason in line and "\n" not in line and "@all" not in line
    assert world.bot.jobs(issue) == []


def test_help_lists_every_command_with_its_role(world):
    load_kinds()
    text = answer(world, "/help", "visitor")

    assert "| `/fix [OP...]` | write |" in text and "| `/help` | anyone |" in text
    assert text.count("\n| `/") == len(COMMANDS) == 18
    assert "/re-run" not in text, "Paddle's workflow would obey it"


def test_sweep_runs_the_sweep_now(own_world):
    world = own_world
    world.script.write("sweep", ops={"sin": {}})
    world.bot.settings["sweep_repository"] = "team/ops"
    world.bot.start()
    until(lambda: world.tracker.issues, "the first sweep")
    world.rest()
    world.script.write("sweep", ops={"sin": {}, "cos": {}})

    assert "The sweep is queued." in answer(world, "/sweep")
    until(lambda: "at::cos" in world.tracker.issues[1].body, "the second sweep")


def test_a_comment_that_comes_by_webhook_and_by_poll_is_answered_once(polling):
    issue = polling.tracker.open_issue()
    issue.post(Comment("maintainer", "/help", created_at="2026-01-01T00:00:00Z"))
    issue.post(Comment("maintainer", "/help", edited_at=timestamp(1)))
    issue.comment("/lgtm", by="maintainer")

    polling.bot.hears(issue.comment("/status", by="visitor"))
    issue.comment("/cancel", by="visitor")  # its webhook is lost

    polling.tells(issue, "`/cancel` was refused")
    assert len(polling.replies(issue)) == 2


def test_upstream_we_speak_only_where_a_listed_maintainer_asks(polling):
    pull = polling.their_pull(polling.paddle, "theirs")
    polling.paddle.ci.run(pull, {"Linux-CPU": fails(logs.compile_error("src/theirs.cc"))})
    pull.thread.comment("/triage", by="contributor")
    pull.thread.comment("/help", by="listed")
    pull.thread.comment("/triage", by="listed")

    comment = polling.tells(pull.thread, "its author must fix it")
    assert "names `src/theirs.cc`, which this pull request changes" in comment
    assert polling.replies(pull.thread) == [comment]
    assert [len(each.reactions) for each in pull.thread.comments[:3]] == [0, 0, 1]

    pull.thread.comment("/cancel", by="listed")
    polling.tells(pull.thread, "no longer watches")
    pull.thread.comment("/status", by="contributor")
    polling.tells(pull.thread, "not watched")

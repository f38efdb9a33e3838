"""Repositories are renamed, and issues are locked or transferred."""

import pytest

from tests.standin.ci import fails
from tests.standin.server import Mishap
from tests.standin.state import Refusal
from tests.support import logs
from tests.support.processes import until
from tests.support.world import POLLING, staged


@pytest.mark.long
def test_jobs_labels_and_commands_follow_renamed_repositories(tmp_path):
    with staged(tmp_path, **POLLING) as world:
        github, bot = world.github, world.bot
        for op in ("sin", "tan"):
            world.script.hold(op)
        bot.start().becomes(ready=True)
        running, withdrawn = world.ask_for("sin"), world.ask_for("tan")
        world.script.started("sin")

        github.rename(world.tracker, "team/kernels")
        github.rename(world.paddle, "PaddlePaddle/Framework")
        github.installation_tokens.clear()
        labelled = world.ask_for("cos")
        bot.hears(withdrawn.unlabel("compat:at::tan"))
        world.script.release("sin")

        for op, issue in (("sin", running), ("cos", labelled)):
            bot.reaches(issue, "published")
            pull, _ = world.published_once(issue, op)
        world.says(withdrawn, "cancelled")
        pull.thread.comment("/cancel", by="listed")  # only the poll brings it
        world.tells(pull.thread, "no longer watches")
        assert "is now <code>team/kernels</code>" in bot.request("GET", "/")[1]


@pytest.mark.long
def test_a_job_survives_a_rename_while_the_server_is_down_and_the_reuse_of_the_name(own_world):
    world, github, bot = own_world, own_world.github, own_world.bot
    world.script.hold("sin")
    bot.start().becomes(ready=True)
    issue = world.ask_for("sin")
    world.says(issue, "running")
    bot.stop()

    github.rename(world.tracker, "team/kernels")
    other = github.create("team/ops", installed=True, roles=world.tracker.roles)
    bot.settings["repositories"] = "team/kernels"
    world.script.release("sin")
    bot.start()

    bot.reaches(issue, "published")
    world.published_once(issue, "sin")
    assert len(issue.comments) == 1
    assert bot.answer_to(other.open_issue().label("compat:at::cos")) == 200, "it is not ours"
    world.publishes("cos")


def test_a_label_from_a_repository_that_is_not_served_is_logged(world):
    issue = world.github.create("team/elsewhere").open_issue()

    assert world.bot.answer_to(issue.label("compat:at::sin")) == 200

    assert '"team/elsewhere#1"' in world.bot.log and "label ignored" in world.bot.log


@pytest.mark.long
def test_a_call_on_a_locked_issue_goes_to_the_pull_request_and_the_rest_waits(tmp_path):
    with staged(tmp_path, upkeep_schedule="*/2 * * * * *") as world:
        world.bot.start()
        issue = world.tracker.open_issue(locked=True)
        world.bot.hears(issue.label("compat:at::sin"))
        world.bot.reaches(issue, "published")
        pull = world.pulls("sin")[0]

        world.paddle.ci.run(pull, {"Linux-CPU": fails(logs.compile_error("ops/sin.h"))})
        pull.fork.commit(pull.branch, {"theirs.txt": "A person's work\n"}, by="maintainer")
        world.bot.hears(pull.changed())

        assert "@triager" in world.tells(pull.thread, "needs a person")
        world.rest()
        assert issue.comments == []

        issue.locked = False
        world.says(issue, "published")
        world.tells(issue, "needs a person")
        until(lambda: not world.rows("opferry", "* FROM unsent_comments"), "the kept comments")
        assert len(issue.comments) == 2


def test_a_label_survives_a_404_that_lasts_for_a_moment(world):
    issue = world.tracker.open_issue()
    path = f"/issues/{issue.number}"
    world.github.mishaps.append(Mishap("issues/get", reply=Refusal(404, "Not Found"), path=path))

    world.bot.hears(issue.label("port:lagging"))

    world.bot.reaches(issue, "published")
    assert not world.github.mishaps

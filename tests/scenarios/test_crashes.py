"""`kill -9` of the server never loses a job or repeats its writes."""

import contextlib

import pytest

from tests.standin.server import Mishap
from tests.standin.state import Refusal
from tests.support.processes import alive, until

NO_REPLY = Refusal(502, "Server Error")
# Two zones whose dates always differ.
TODAY, TOMORROW = {"TZ": "AAA+12"}, {"TZ": "BBB-12"}


def crash(world, operation, *, after=False):
    """The server dies with this request in flight, before or after it takes effect."""
    return Mishap(operation, action=world.bot.kill, reply=NO_REPLY, after=after)


def dies(world):
    until(lambda: not world.bot.running, "the crash")


@pytest.mark.long
def test_a_job_survives_a_crash_at_every_stage_and_the_change_of_date(own_world):
    world, bot, mishaps = own_world, own_world.bot, own_world.github.mishaps
    world.script.hold("sin")
    bot.start(**TODAY)

    # Straight after the acknowledgement, before anything was asked of GitHub.
    mishaps.append(Mishap("*", action=lambda: dies(world), reply=NO_REPLY))
    issue = world.ask_for("sin")
    bot.kill()

    # The comment was made, but its reply never came.
    mishaps[:] = [crash(world, "issues/create-comment", after=True)]
    bot.start(**TODAY)
    dies(world)

    # In the middle of the runner's work, which must not outlive the bot.
    bot.start(**TODAY)
    pids = world.script.started("sin")["pids"]
    day = bot.jobs(issue)[0]["created_at"][:10].replace("-", "")
    bot.kill()
    until(lambda: not any(map(alive, pids)), "the runner to end")
    world.script.release("sin")

    # After the push, after the pull request, between the two projects, and before the link back.
    for operation, after in [
        ("git/push", True),
        ("pulls/create", True),
        ("pulls/create", False),
        ("pulls/update", False),
    ]:
        mishaps.append(crash(world, operation, after=after))
        bot.start(**TOMORROW)
        dies(world)
    bot.start(**TOMORROW)

    bot.reaches(issue, "published")
    for pull in world.published_once(issue, "sin"):
        assert pull.branch.endswith(day)
        assert pull.fork.git("rev-list", "--count", f"{pull.base}..{pull.branch}") == "1"
    assert len(bot.jobs()) == 1
    assert len(world.script.starts("sin")) == 2, "a finished step is not run again"

    # A new job on the new day keeps to the open pull requests' branches.
    bot.hears(issue.unlabel("compat:at::sin"), issue.label("compat:at::sin"))
    assert day not in bot.reaches(issue, "published", job=1)["created_at"].replace("-", "")
    world.published_once(issue, "sin")


def test_a_job_survives_an_orderly_stop(own_world):
    world = own_world
    world.script.hold("sin")
    world.bot.start()
    issue = world.ask_for("sin")
    pids = world.script.started("sin")["pids"]

    assert world.bot.stop() == 0
    assert not any(map(alive, pids))
    assert "Traceback" not in world.bot.log

    world.script.release("sin")
    world.bot.start()
    world.bot.reaches(issue, "published")
    world.published_once(issue, "sin")


@pytest.mark.long
@pytest.mark.parametrize("after", [False, True], ids=["before", "after"])
def test_a_job_survives_a_crash_at_each_new_request(own_world, after):
    """Each life of the server gets one request further than the one before."""
    world, github = own_world, own_world.github
    world.bot.start()
    issue = world.tracker.open_issue()
    delivery = issue.label("compat:at::sin")
    lives = allowed = 0

    def finished():
        return any(": published" in comment.body for comment in issue.comments)

    def progress():
        edits = sum(1 + len(comment.earlier) for comment in issue.comments)
        return min(edits, 4), world.branches("sin"), [pull.body for pull in world.pulls("sin")]

    while not finished():
        before = progress()
        github.mishaps[:] = [Mishap("*") for _ in range(allowed)] + [crash(world, "*", after=after)]
        if lives:
            world.change("UPDATE leases SET attempts = 0")  # three deaths would fail the job
            world.bot.start()
        with contextlib.suppress(OSError, TypeError):  # it may be dead already
            world.bot.hears(delivery)
        until(lambda: finished() or not world.bot.running)
        lives += 1
        allowed = allowed + 1 if progress() == before else 0

    world.published_once(issue, "sin")
    assert lives > 30

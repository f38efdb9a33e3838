"""With `require_approval`, nothing is pushed until a maintainer says so."""

import pytest


def test_publishing_waits_through_a_crash_for_a_maintainer(own_world):
    world, bot = own_world, own_world.bot
    bot.settings["require_approval"] = "true"
    bot.start()
    world.script.hold("sin")
    issue = world.ask_for("sin")
    world.script.started("sin")

    # Too early: there is no evidence yet to approve.
    bot.hears(issue.comment("/approve", by="maintainer"))
    world.settle()
    world.script.release("sin")
    assert "## 兼容性统计" in world.says(issue, "awaiting approval")

    # Turning the setting off does not let go of what is already waiting.
    bot.kill()
    bot.settings["require_approval"] = "false"
    bot.start()
    bot.hears(
        issue.comment("/approve", by="triager"),
        issue.comment("Shall I say `/approve`?", by="maintainer"),
    )
    world.settle()
    assert bot.jobs(issue)[0]["state"] == "awaiting-approval"
    assert world.fork(world.paddle) is None

    bot.hears(issue.comment(" /Approve\r\n", by="maintainer"))

    assert bot.reaches(issue, "published")["approved_by"] == "maintainer"
    world.published_once(issue, "sin")
    assert len(world.script.starts("sin")) == 1


@pytest.mark.long
def test_a_job_that_nobody_approves_lapses(own_world):
    world = own_world
    world.bot.settings |= {"require_approval": "true", "approval_timeout_seconds": 0.1}
    world.bot.start()

    issue = world.ask_for("sin")

    world.says(issue, "Nobody approved it in time.")
    assert world.branches("sin") == []

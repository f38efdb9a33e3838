"""Two hundred jobs through everything that goes wrong, drawn from one seed."""

import random
import time
from collections import Counter

import pytest

from tests.standin.ci import PASSES, fails
from tests.standin.server import Mishap
from tests.standin.state import Refusal
from tests.support import logs
from tests.support.processes import until
from tests.support.world import staged

JOBS, FLAKY, AT_ONCE, SEED = 200, 10, 12, 8
WRITES = (
    "issues/create-comment",
    "issues/update-comment",
    "git/push",
    "pulls/create",
    "pulls/update",
)
READS = ("issues/get", "git/read", "pulls/list", "search/issues-and-pull-requests")
OUTAGE = Refusal(502, "Server Error")
SLOW_DOWN = Refusal(403, "You have exceeded a secondary rate limit", {"Retry-After": "1"})


class Weather:
    def __init__(self, world):
        self.world, self.dice, self.drawn = world, random.Random(SEED), Counter()

    def deliver(self, issue, op):
        label = f"compat:at::{op}"
        deliveries = [issue.label(label)]
        fate = self._draw({"plain": 5, "duplicate": 2, "lost": 2, "reordered": 2})
        if fate == "reordered":
            deliveries += issue.unlabel(label), issue.label(label)
            self.dice.shuffle(deliveries)
        for delivery in deliveries * (2 if fate == "duplicate" else 1):
            self.world.github.deliver(delivery, lost=fate == "lost")
        return fate

    def strike(self):
        github, bot = self.world.github, self.world.bot
        write, anything = self.dice.choice(WRITES), self.dice.choice(WRITES + READS)
        faults = {
            "5xx": Mishap(anything, reply=OUTAGE),
            "lost reply": Mishap(write, reply=OUTAGE, after=True),
            "rate limit": Mishap(self.dice.choice(("issues/get", "pulls/create")), reply=SLOW_DOWN),
            "expired token": Mishap("issues/get", action=github.installation_tokens.clear),
            "rejected push": Mishap("git/push", reply=Refusal(409, "cannot lock ref")),
            "kill": Mishap(anything, action=bot.kill, reply=OUTAGE, after=self.dice.random() < 0.5),
        }
        github.mishaps.append(faults[self._draw(dict.fromkeys(faults, 3) | {"kill": 1})])

    def _draw(self, weights):
        (drawn,) = self.dice.choices(list(weights), list(weights.values()))
        self.drawn[drawn] += 1
        return drawn


@pytest.mark.long
def test_every_job_ends_once_and_nothing_is_written_twice(tmp_path):
    with staged(tmp_path, upkeep_schedule="*/5 * * * * *", runner_slots=2) as world:
        weather, issues = Weather(world), {}

        def wait(condition, what):
            def revived():
                time.sleep(0.2)
                return condition() if world.bot.running else not world.bot.start()

            until(revived, what, 600)

        def unfinished():
            return sum(
                not any(": published" in c.body for c in i.comments) for i in issues.values()
            )

        world.bot.start()
        for op in (f"op{number}" for number in range(JOBS)):
            wait(lambda: unfinished() < AT_ONCE, "room for a job")
            weather.strike()
            issues[op] = world.tracker.open_issue()
            weather.deliver(issues[op], op)
        wait(lambda: not unfinished(), "the last jobs")

        # A re-run is asked for by a comment, whose reply may be lost too.
        flaky = [pull for op in list(issues)[:FLAKY] for pull in world.pulls(op)[:1]]
        runs = [world.paddle.ci.run(pull, {"Linux-CPU": fails(logs.NETWORK)}) for pull in flaky]
        for pull, run in zip(flaky, runs, strict=True):
            action = world.bot.kill if pull in flaky[::5] else None
            world.github.mishaps.append(Mishap("issues/create-comment", action, OUTAGE, after=True))
            for _ in range(2):
                world.github.deliver(pull.changed())
            wait(lambda run=run: run.attempt == 2, "a re-run")
            run.finish({"Linux-CPU": PASSES})
        world.github.mishaps.clear()
        wait(lambda: True, "the server")
        world.rest()

        print(dict(weather.drawn))
        assert len(weather.drawn) == 10, "every kind of fault was drawn"
        for op, issue in issues.items():
            for pull in world.published_once(issue, op):
                assert pull.fork.git("rev-list", "--count", f"{pull.base}..{pull.branch}") == "1"
            assert len(issue.comments) == 1
        for pull in flaky:
            said = [comment.body.partition("\n")[0] for comment in pull.thread.comments]
            assert said.count("/re-run all-failed") == 1 and len(set(said)) == len(said)
        states = Counter(
            state for (state,) in world.rows("opferry", "record ->> 'state' FROM jobs")
        )
        assert states.keys() == {"published"} and states["published"] >= JOBS
        print(states)

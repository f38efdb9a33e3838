"""The faults of the seeded run: brief ones for single requests, and spells that last a while."""

import contextlib
import random
import signal
import threading
import time
from collections import Counter

from tests.standin.server import Mishap
from tests.standin.state import Comment, Refusal, timestamp
from tests.support.processes import until
from tests.support.small_disk import SmallDisk
from tests.support.world import MACHINE_USER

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
ATTEMPTS, SECONDS_OF_ATTEMPTS = 5, 1 + 2 + 4 + 8
FATES = {"plain": 8, "duplicate": 2, "lost": 2, "reordered": 1}
STRIKES = ("5xx", "lost reply", "rate limit", "expired token", "rejected push", "lag", "kill")


class Weather:
    def __init__(self, world, seed):
        self.world, self.dice, self.drawn = world, random.Random(seed), Counter()
        self.runner, self._put_off, self._killing = None, None, threading.Lock()
        world.bot.with_attempts(ATTEMPTS)
        self._disk = SmallDisk(world.bot)

    def wait(self, condition, what):
        """The server is started again whenever it has died."""

        def revived():
            time.sleep(0.1)
            return condition() if self.world.bot.running else not self.world.bot.start()

        return until(revived, what, 900)

    def deliver(self, issue, label):
        deliveries = [issue.label(label)]
        (fate,) = self.dice.choices(list(FATES), list(FATES.values()))
        self.drawn[fate] += 1
        if fate == "reordered":
            deliveries += issue.unlabel(label), issue.label(label)
            self.dice.shuffle(deliveries)
        for delivery in deliveries * (2 if fate == "duplicate" else 1):
            self.world.github.deliver(delivery, lost=fate == "lost")
        return fate

    def strike(self, fault):
        github = self.world.github
        write, anything = self.dice.choice(WRITES), self.dice.choice(WRITES + READS)
        faults = {
            "5xx": Mishap(anything, reply=OUTAGE),
            "lost reply": Mishap(write, reply=OUTAGE, after=True),
            "rate limit": Mishap(self.dice.choice(("issues/get", "pulls/create")), reply=SLOW_DOWN),
            "expired token": Mishap("issues/get", action=github.installation_tokens.clear),
            "rejected push": Mishap("git/push", reply=Refusal(409, "cannot lock ref")),
            "lag": Mishap("issues/get", reply=Refusal(404, "Not Found")),
            "kill": Mishap(anything, self._kill, reply=OUTAGE, after=self.dice.random() < 0.5),
        }
        self.drawn[fault] += 1
        github.mishaps.append(faults[fault])

    @contextlib.contextmanager
    def spell(self, name):
        """Kills are put off meanwhile, so that the spell is seen to its end."""
        with self._killing:
            self._put_off = 0
        self.wait(lambda: True, "the server")
        with contextlib.contextmanager(getattr(self, f"_{name.replace(' ', '_')}"))():
            yield
        self.drawn[name] += 1
        with self._killing:
            kills, self._put_off = self._put_off, None
        self.world.github.mishaps += [Mishap("*", self._kill, OUTAGE) for _ in range(kills)]

    def _kill(self):
        with self._killing:
            if self._put_off is None:
                self.world.bot.kill()
            else:
                self._put_off += 1

    def _restart(self, **settings):
        self.world.bot.kill()
        self.world.bot.settings |= settings
        self.world.bot.start()

    def _noticed(self, words):
        self.wait(lambda: words in self.world.bot.request("GET", "/readyz")[1], words)

    def _mistyped_app_id(self):
        self._restart(app_id="132")
        yield
        self._noticed("app_id")
        self._restart(app_id=self.world.github.app_id)

    def _revoked_token(self):
        self.world.github.user_tokens.clear()
        yield
        self._noticed("machine_token")
        self.world.github.user_tokens[self.world.settings["machine_token"]] = MACHINE_USER

    def _uninstalled_app(self):
        self.world.tracker.installed = False
        yield
        self._noticed("cannot act")
        self.world.tracker.installed = True

    def _long_outage(self):
        self.world.github.down = ["*"]
        yield
        self._noticed("GitHub does not answer")
        time.sleep(SECONDS_OF_ATTEMPTS)
        self.world.github.down = ()

    def _full_folder(self):
        self._disk.fill()
        yield
        self._noticed("temporary folder")
        self._disk.free()

    def _rename(self):
        self.world.bot.becomes(ready=True)
        self.world.github.rename(self.world.tracker, f"{self.world.tracker.name}-renamed")
        self.world.github.installation_tokens.clear()
        yield

    def _flood(self):
        pull = self.world.their_pull(self.world.paddle, "flooded")
        for _ in range(510):
            pull.thread.post(Comment("visitor", "+1", created_at=timestamp(-2)))
        pull.thread.comment("/triage", by="listed")  # only the poll brings it
        yield
        self.wait(lambda: self.world.replies(pull.thread), "the command behind the flood")
        pull.end()

    def _deadly_job(self):
        """The server's own runner takes every job meanwhile, and the server dies with this one."""
        world, self.runner.paused = self.world, True
        world.script.hold("deadly")
        self._restart(runner_slots=1)
        issue = world.tracker.open_issue()
        world.github.deliver(issue.label("port:deadly"))
        yield
        for times in (1, 2, 3):
            self.wait(lambda times=times: len(world.script.starts("deadly")) == times, "its start")
            self._restart(runner_slots=int(times < 3))
        self.runner.paused = False
        self.wait(lambda: any("went silent" in c.body for c in issue.comments), "its failure")

    def _frozen_replica(self):
        bot, frozen = self.world.bot, []

        def freeze():
            bot.inner().send_signal(signal.SIGSTOP)
            frozen.append((bot.process, bot.inner()))

        yield
        issue = self.world.tracker.open_issue()
        self.world.github.mishaps.insert(0, Mishap("pulls/create", freeze))
        self.world.github.deliver(issue.label("port:frozen"))
        ((process, inner),) = until(lambda: frozen, "the freeze", 900)
        try:
            bot.start()
            self.wait(lambda: any(": published" in c.body for c in issue.comments), "a takeover")
            inner.send_signal(signal.SIGCONT)
            assert process.wait(60) == 1
        finally:
            process.kill()

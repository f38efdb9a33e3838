"""The stage for a story: GitHub with its repositories, a runner's script, and the bot."""

import contextlib
import sqlite3

from tests.standin.server import GitHub
from tests.support.processes import Script, Server, until
from tests.support.scripted_runner import PADDLE_FILES, PCAT_FILES

MACHINE_USER = "machine-user"


class World:
    def __init__(self, folder, github, paddle_files, **settings):
        self.github = github
        self.script = Script(folder / "script")
        roles = {"triager": "triage", "maintainer": "maintain"}
        self.tracker = github.create("team/ops", installed=True, roles=roles)
        self.paddle = github.create("PaddlePaddle/Paddle")
        self.paddle.commit("develop", paddle_files)
        self.pcat = github.create("PFCCLab/PaddleCppAPITest")
        self.pcat.commit("master", PCAT_FILES)
        (folder / "app.pem").write_bytes(github.private_key)
        self.settings = {
            "app_id": github.app_id,
            "app_private_key_file": folder / "app.pem",
            "machine_token": github.token_for(MACHINE_USER),
            "repositories": "team/ops",
            "github_api_url": github.api_url,
            "github_url": github.url,
            "write_interval_seconds": 0,
            "runner_command": self.script.command,
        } | settings
        self.bot = Server(folder, **self.settings)

    def ask_for(self, op, by="triager"):
        issue = self.tracker.open_issue()
        self.bot.hears(issue.label(f"compat:at::{op}", by))
        return issue

    def fork(self, upstream):
        return self.github.fork_of(upstream, MACHINE_USER)

    def branches(self, op):
        forks = filter(None, map(self.fork, (self.paddle, self.pcat)))
        return [branch for fork in forks for branch in fork.branches(f"*/{op}-*")]

    def pulls(self, op):
        ours = (p for p in self.paddle.pulls + self.pcat.pulls if p.author == MACHINE_USER)
        return [pull for pull in ours if f"/{op}-" in pull.branch]

    def comments(self, issue):
        return [comment for comment in issue.comments if comment.author == GitHub.app_login]

    def says(self, issue, words):
        """Wait for the bot's one comment to hold these words, and return its text."""
        until(lambda: any(words in c.body for c in self.comments(issue)), f"a comment of {words!r}")
        (comment,) = self.comments(issue)
        return comment.body

    def published_once(self, issue, op):
        assert len(self.branches(op)) == 2
        paddle, pcat = self.pulls(op)
        assert f"Related: PaddlePaddle/Paddle#{paddle.number}\n" in pcat.body
        assert f"Related: PFCCLab/PaddleCppAPITest#{pcat.number} " in paddle.body
        assert f"PaddlePaddle/Paddle#{paddle.number}]" in self.says(issue, f"{op}`: published")
        return paddle, pcat

    def settle(self):
        """Wait until every delivery so far has been acted on, to show that it did nothing."""
        until(lambda: not self.rows("opferry", "* FROM deliveries WHERE NOT dispatched"))
        until(lambda: self._statuses("act-on-intent") <= {"SUCCESS"}, "the deliveries")

    def rest(self):
        """Wait for every workflow to end. None may end in an exception."""
        self.settle()
        until(lambda: not self._statuses("%") & {"ENQUEUED", "PENDING"}, "the workflows")
        assert self._statuses("%") <= {"SUCCESS", "CANCELLED"}

    def _statuses(self, name):
        rows = self.rows("workflows", "status FROM workflow_status WHERE name LIKE ?", name)
        return {status for (status,) in rows}

    def rows(self, database, query, *values):
        file = self.bot.settings["data_dir"] / f"live/serve/{database}.sqlite"
        with contextlib.closing(sqlite3.connect(file, timeout=30)) as connection:
            return connection.execute(f"SELECT {query}", values).fetchall()


@contextlib.contextmanager
def staged(folder, paddle_files=PADDLE_FILES, **settings):
    with GitHub(folder / "github") as github:
        world = World(folder, github, paddle_files, **settings)
        try:
            yield world
        finally:
            world.bot.kill()
        assert github.violations == []

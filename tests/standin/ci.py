"""A repository's CI, as far as a test directs it."""

from dataclasses import dataclass, field

from tests.standin.state import Delivery, Refusal, ids, timestamp

PASSES = ("success", None)
RUNNING = (None, None)
PASSING = ("success", "skipped", "neutral")


def fails(log):
    """`None` for a log that has expired."""
    return "failure", log


@dataclass
class Job:
    name: str
    conclusion: str | None
    log: str | bytes | None
    attempt: int = 1
    annotations: list = field(default_factory=list)
    id: int = field(default_factory=lambda: next(ids))
    at: str = field(default_factory=timestamp)


@dataclass
class Run:
    repository: str
    sha: str
    name: str
    actor: str
    event: str
    branch: str
    jobs: list = field(default_factory=list)
    """Of every attempt."""
    attempt: int = 1
    fork: str = "someone/fork"
    ends_as: str | None = None
    """For a run with no jobs."""
    id: int = field(default_factory=lambda: next(ids))
    suite: int = field(default_factory=lambda: next(ids))
    started_at: str = field(default_factory=timestamp)

    @property
    def latest(self):
        return list({job.name: job for job in self.jobs}.values())

    @property
    def conclusion(self):
        endings = [job.conclusion for job in self.latest]
        if not endings or None in endings:
            return self.ends_as
        return "success" if set(endings) <= set(PASSING) else "failure"

    def finish(self, jobs):
        """These jobs of the present attempt end. Returns the delivery, which names no pull."""
        new = [Job(name, *ending, attempt=self.attempt) for name, ending in jobs.items()]
        self.jobs = [job for job in self.jobs if job.conclusion or job.name not in jobs] + new
        subject = {"head_sha": self.sha, "pull_requests": []}
        where = {"repository": {"full_name": self.repository}}
        return Delivery("workflow_run", {"action": "completed", "workflow_run": subject, **where})

    def rerun(self):
        if self.conclusion is None:
            raise Refusal(403, "This workflow is already running")
        failed = [job.name for job in self.latest if job.conclusion not in PASSING]
        if not failed:
            raise Refusal(403, "This workflow run cannot be retried")
        self.finish(dict.fromkeys(failed, RUNNING))
        self.attempt, self.started_at = self.attempt + 1, timestamp()


class CI:
    def __init__(self, repository):
        self.repository = repository
        self.runs = []
        self.statuses = {}
        self.obeys_comments = False
        """Whether it has Paddle's re-run workflow."""

    def run(self, pull, jobs, name="CI", **fields):
        sha = self.repository.head(pull)
        return self._add(
            Run(
                self.repository.name, sha, name, pull.author, "pull_request", pull.branch, **fields
            ),
            jobs,
        )

    def run_elsewhere(self, jobs, by=None, branch="theirs", name="CI"):
        """On another author's pull request, or without `by` on a branch of the repository."""
        event = "pull_request" if by else "push"
        sha = f"{next(ids):040x}"
        return self._add(Run(self.repository.name, sha, name, by or "merger", event, branch), jobs)

    def status(self, pull, context, state, description=None):
        sha = self.repository.head(pull)
        self.statuses.setdefault(sha, {})[context] = state, description
        return Delivery("status", {"sha": sha, "repository": {"full_name": self.repository.name}})

    def hears(self, pull, comment):
        """By substring, from the author alone, and with no word of a refusal."""
        asks = "/re-run" in comment.body and "all-failed" in comment.body
        if self.obeys_comments and asks and comment.author == pull.author:
            for run in self.at(self.repository.head(pull)):
                if run.conclusion == "failure":
                    run.rerun()

    def at(self, sha):
        return [run for run in self.runs if run.sha == sha]

    def _add(self, run, jobs):
        run.finish(jobs)
        self.runs.append(run)
        return run

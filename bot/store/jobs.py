"""Jobs, as the status comment and the API show them."""

import sqlalchemy as sa

from bot.jobs import Job
from bot.store.database import jobs
from handlers.intents import Issue


class JobStore:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def admit(self, job: Job) -> Job | None:
        """Record a new job. `None` when its issue already has an active job for the op."""
        with self._engine.begin() as db:
            if known := _select(db, jobs.c.id == job.id):
                return known[0]
            holders = _select(db, jobs.c.claim == job.api) if job.api else []
            if holders and holders[0].issue == job.issue:
                return None
            if holders:
                reason = f"A job for {job.api} is under way in {holders[0].issue}."
                job = job.changed(state="duplicate", reason=reason)
            db.execute(jobs.insert().values(id=job.id, issue=str(job.issue), **_columns(job)))
            return job

    def update(self, job_id: str, **changes: object) -> Job:
        with self._engine.begin() as db:
            job = _select(db, jobs.c.id == job_id)[0].changed(**changes)
            db.execute(jobs.update().where(jobs.c.id == job_id).values(**_columns(job)))
            return job

    def get(self, job_id: str) -> Job:
        with self._engine.begin() as db:
            return _select(db, jobs.c.id == job_id)[0]

    def of_issue(self, issue: Issue) -> list[Job]:
        """Newest first."""
        with self._engine.begin() as db:
            return _select(db, jobs.c.issue == str(issue))

    def newest(self, limit: int, offset: int = 0) -> list[Job]:
        with self._engine.begin() as db:
            return _select(db, sa.true(), limit, offset)


def _columns(job: Job) -> dict[str, object]:
    return {"claim": job.api if job.active else None, "record": job.model_dump(mode="json")}


def _select(
    db: sa.Connection, where: sa.ColumnElement[bool], limit: int | None = None, offset: int = 0
) -> list[Job]:
    query = sa.select(jobs.c.record).where(where).order_by(jobs.c.number.desc())
    return [Job.model_validate(row) for row in db.scalars(query.limit(limit).offset(offset))]

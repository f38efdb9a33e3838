"""Jobs, as the status comment and the API show them."""

from collections.abc import Sequence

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
            holder = _holder(db, job.claim) if job.claim else None
            if holder and not holder.errand and (holder.api, holder.issue) == (job.api, job.issue):
                return None
            if holder:
                brings = "" if holder.api == job.api else f", and brings {job.api}"
                reason = f"A job for {holder.api} is under way in {holder.issue}{brings}."
                job = job.changed(state="duplicate", reason=reason)
            db.execute(jobs.insert().values(id=job.id, issue=str(job.issue), **_columns(job)))
            return job

    def admit_if_free(self, job: Job) -> Job | None:
        """`None`, and no record, while any job has the op."""
        with self._engine.begin() as db:
            if known := _select(db, jobs.c.id == job.id):
                return known[0]
            if job.api in _holders(db):
                return None
            db.execute(jobs.insert().values(id=job.id, issue=str(job.issue), **_columns(job)))
            return job

    def holder(self, api: str) -> Job | None:
        with self._engine.begin() as db:
            return _holder(db, api)

    def claim(self, job_id: str, apis: Sequence[str]) -> tuple[str, Job] | None:
        """Claim all of these ops for a job, or return one that another job holds, and that job."""
        with self._engine.begin() as db:
            holders = _holders(db)
            for api in apis:
                if api in holders and holders[api] != job_id:
                    return api, _select(db, jobs.c.id == holders[api])[0]
            _update(db, job_id, claimed=apis)
            return None

    def update(self, job_id: str, **changes: object) -> Job:
        with self._engine.begin() as db:
            return _update(db, job_id, **changes)

    def get(self, job_id: str) -> Job:
        with self._engine.begin() as db:
            return _select(db, jobs.c.id == job_id)[0]

    def find(self, job_id: str) -> Job | None:
        with self._engine.begin() as db:
            return next(iter(_select(db, jobs.c.id == job_id)), None)

    def counts(self) -> dict[str, int]:
        """By state."""
        states = sa.select(jobs.c.record["state"].as_string().label("state")).subquery()
        with self._engine.begin() as db:
            rows = db.execute(sa.select(states.c.state, sa.func.count()).group_by(states.c.state))
            return {row.state: row[1] for row in rows}

    def of_issue(self, issue: Issue) -> list[Job]:
        """Newest first."""
        with self._engine.begin() as db:
            return _select(db, jobs.c.issue == str(issue))

    def newest(self, limit: int | None = None, offset: int = 0) -> list[Job]:
        with self._engine.begin() as db:
            return _select(db, sa.true(), limit, offset)


def _holders(db: sa.Connection) -> dict[str, str]:
    """The id of each op's job. Every new job asks, so no whole record is read."""
    query = sa.select(jobs.c.id, jobs.c.claim, jobs.c.record["claimed"].label("claimed"))
    active = db.execute(query.where(jobs.c.claim.is_not(None)))
    return {api: row.id for row in active for api in (row.claim, *(row.claimed or ()))}


def _holder(db: sa.Connection, api: str) -> Job | None:
    holder = _holders(db).get(api)
    return _select(db, jobs.c.id == holder)[0] if holder else None


def _update(db: sa.Connection, job_id: str, **changes: object) -> Job:
    job = _select(db, jobs.c.id == job_id)[0].changed(**changes)
    db.execute(jobs.update().where(jobs.c.id == job_id).values(**_columns(job)))
    return job


def _columns(job: Job) -> dict[str, object]:
    return {"claim": job.claim if job.active else None, "record": job.model_dump(mode="json")}


def _select(
    db: sa.Connection, where: sa.ColumnElement[bool], limit: int | None = None, offset: int = 0
) -> list[Job]:
    query = sa.select(jobs.c.record).where(where).order_by(jobs.c.number.desc())
    return [Job.model_validate(row) for row in db.scalars(query.limit(limit).offset(offset))]

"""The tables, and the steps that bring an older database up to them."""

import contextlib
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from bot.errors import Problem
from bot.settings import Settings

metadata = sa.MetaData()

schema_version = sa.Table("schema_version", metadata, sa.Column("version", sa.Integer))

deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
    sa.Column("intents", sa.JSON, nullable=False),
    sa.Column("dispatched", sa.Boolean, nullable=False, default=False, index=True),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("issue", sa.Text, nullable=False, index=True),
    # The op while the job is active, else null: no two jobs ever work on one op's branches.
    sa.Column("claim", sa.Text, unique=True),
    sa.Column("record", sa.JSON, nullable=False),
)

sweeps = sa.Table(
    "sweeps",
    metadata,
    sa.Column("repository", sa.Text, primary_key=True),
    sa.Column("record", sa.JSON, nullable=False),
)

watches = sa.Table(
    "watches",
    metadata,
    sa.Column("pull", sa.Text, primary_key=True),
    sa.Column("head", sa.Text, index=True),
    sa.Column("api", sa.Text, index=True),
    # In seconds: when to poll it next, and how long that is after the last poll.
    sa.Column("due", sa.Double, index=True),
    sa.Column("pace", sa.Double, nullable=False),
    sa.Column("record", sa.JSON, nullable=False),
)

feeds = sa.Table(
    "feeds",
    metadata,
    sa.Column("repository", sa.Text, primary_key=True),
    sa.Column("record", sa.JSON, nullable=False),
)

failures = sa.Table(
    "failures",
    metadata,
    sa.Column("check", sa.Text, primary_key=True),
    sa.Column("job", sa.Text, nullable=False, index=True),
    sa.Column("read_at", sa.Double, nullable=False, index=True),
    sa.Column("record", sa.JSON, nullable=False),
)

runners = sa.Table(
    "runners",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("token_hash", sa.Text, unique=True),
    sa.Column("draining", sa.Boolean, nullable=False, default=False),
    sa.Column("seen_at", sa.Double),
    sa.Column("hardware", sa.JSON),
)

leases = sa.Table(
    "leases",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("needs", sa.JSON, nullable=False),
    sa.Column("runner", sa.Text),
    sa.Column("token", sa.Text, index=True),
    sa.Column("attempts", sa.Integer, nullable=False, default=0),
    # When it is lost without a heartbeat, and when it is lost in spite of them.
    sa.Column("expires", sa.Double),
    sa.Column("ends", sa.Double),
    sa.Column("lines", sa.BigInteger, nullable=False, default=0),
    sa.Column("progress", sa.Text),
    sa.Column("job", sa.JSON),
    sa.Column("result", sa.Text),
)

log_lines = sa.Table(
    "log_lines",
    metadata,
    sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("lease", sa.Text, nullable=False, index=True),
    sa.Column("text", sa.Text, nullable=False),
)

replicas = sa.Table("replicas", metadata, sa.Column("id", sa.Text, primary_key=True))

UPGRADES: tuple[Callable[[sa.Connection], None], ...] = (
    sweeps.create,
    watches.create,
    feeds.create,
    failures.create,
    runners.create,
    leases.create,
    log_lines.create,
    replicas.create,
)
"""Entry 0 takes version 1 to version 2, and so on. Add one with each change to the tables."""

VERSION = len(UPGRADES) + 1


def open_database(file: Path) -> sa.Engine:
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(file)))
    sa.event.listen(engine, "connect", _configure)
    # Take the write lock at once, so that read-then-write transactions cannot interleave.
    sa.event.listen(engine, "begin", lambda db: db.exec_driver_sql("BEGIN IMMEDIATE"))
    try:
        with engine.begin() as db:
            _migrate(db, file)
    except sa.exc.DBAPIError as error:
        raise Problem(f"Cannot open the database {file}: {error.orig}") from None
    return engine


def open_for_server(settings: Settings) -> sa.Engine:
    if settings.database_url:
        return _open_postgres(postgres_url(settings), schema_of(settings))
    folder = settings.data_dir / settings.mode / "serve"
    folder.mkdir(parents=True, exist_ok=True)
    return open_database(folder / "opferry.sqlite")


def postgres_url(settings: Settings) -> sa.URL:
    assert settings.database_url
    return sa.make_url(settings.database_url.get_secret_value()).set(
        drivername="postgresql+psycopg"
    )


def schema_of(settings: Settings) -> str:
    return f"opferry_{settings.mode.replace('-', '_')}"


def _open_postgres(url: sa.URL, schema: str) -> sa.Engine:
    engine = sa.create_engine(url, pool_pre_ping=True)

    # Not as options of the connection, which a pooler refuses.
    @sa.event.listens_for(engine, "connect", insert=True)
    def configure(connection: Any, _record: object) -> None:
        connection.execute(f"SET search_path = {schema}")
        connection.execute("SET idle_in_transaction_session_timeout = '30s'")
        connection.commit()

    # One transaction at a time, as in SQLite. They are short, and the stores rely on it.
    one_at_a_time = f"SELECT pg_advisory_xact_lock(hashtext('{schema}'))"
    sa.event.listen(engine, "begin", lambda db: db.exec_driver_sql(one_at_a_time))
    where = f"{url.database} at {url.host or 'its socket'}"
    try:
        with engine.begin() as db:
            db.execute(sa.schema.CreateSchema(schema, if_not_exists=True))
            _migrate(db, where)
    except sa.exc.DBAPIError as error:
        raise Problem(f"Cannot open the database {where}: {error.orig}") from None
    return engine


def prepare_for_polling(file: Path) -> None:
    """DBOS polls its own database all the time; in WAL mode that holds up no writer."""
    try:
        with contextlib.closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
    except sqlite3.Error as error:
        raise Problem(f"Cannot open the database {file}: {error}") from None


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    # FULL, because an acknowledged delivery has to survive a power cut.
    for pragma in ("busy_timeout=5000", "journal_mode=WAL", "synchronous=FULL"):
        connection.execute(f"PRAGMA {pragma}")


def _migrate(db: sa.Connection, file: Path | str) -> None:
    if not sa.inspect(db).has_table(schema_version.name):
        metadata.create_all(db)
        db.execute(schema_version.insert().values(version=VERSION))
    found = db.execute(sa.select(schema_version.c.version)).scalar_one()
    if found > VERSION:
        raise Problem(f"{file} was written by a newer opferry; upgrade this one")
    for upgrade in UPGRADES[found - 1 :]:
        upgrade(db)
    db.execute(schema_version.update().values(version=VERSION))

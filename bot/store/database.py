"""The tables, and the steps that bring an older database up to them."""

import contextlib
import sqlite3
from collections.abc import Callable
from pathlib import Path

import sqlalchemy as sa

from bot.errors import Problem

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

UPGRADES: tuple[Callable[[sa.Connection], None], ...] = (
    sweeps.create,
    watches.create,
    feeds.create,
    failures.create,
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


def _migrate(db: sa.Connection, file: Path) -> None:
    if not sa.inspect(db).has_table(schema_version.name):
        metadata.create_all(db)
        db.execute(schema_version.insert().values(version=VERSION))
    found = db.execute(sa.select(schema_version.c.version)).scalar_one()
    if found > VERSION:
        raise Problem(f"{file} was written by a newer opferry; upgrade this one")
    for upgrade in UPGRADES[found - 1 :]:
        upgrade(db)
    db.execute(schema_version.update().values(version=VERSION))

"""Opening SQLite or PostgreSQL, and bringing its schema up to date."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from cryptography.fernet import Fernet

from storage.cipher import cipher_for, key_check, verify
from storage.transaction import Transaction

MIGRATIONS = Path(__file__).with_name("migrations")

_SQLITE_WAIT_SECONDS = 10
_SQLITE_SETUP = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;  -- a commit survives a power cut
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;  -- deleted rows are overwritten
    PRAGMA wal_autocheckpoint = 256;
"""
# A server that has gone silent must look like one that is down, and soon.
_POSTGRES_TIMEOUTS = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 5}
# SQLSTATE codes: a standby that is not promoted yet, and the class of "program limit exceeded".
_READ_ONLY, _OVER_LIMIT = "25006", "54"


class NewerSchemaError(Exception):
    """The database was written by a later release."""


class BadAddressError(Exception):
    """This is not a PostgreSQL address."""


class Database:
    def __init__(self, location: Path | str) -> None:
        """Open a SQLite file or a PostgreSQL address, and migrate it."""
        self.is_shared = isinstance(location, str)
        self._engine = _postgres_engine(location) if isinstance(location, str) else _sqlite_engine(location)
        self._cipher: Fernet | None = None
        self._migrate()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._engine.begin() as connection:
            yield Transaction(connection, self._cipher)

    @property
    def has_key(self) -> bool:
        with self.transaction() as tx:
            return tx.execute(key_check.select()).first() is not None

    def unlock(self, secret: str) -> None:
        """Use this key, or raise `WrongKeyError`. The first key that a database sees is its key."""
        cipher = cipher_for(secret)
        with self.transaction() as tx:
            tx.lock("key")
            if token := tx.execute(key_check.select()).scalar():
                verify(cipher, token)
            else:
                tx.execute(key_check.insert().values(token=cipher.encrypt(b"")))
        self._cipher = cipher

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, where deleted rows would linger. It never waits for a reader."""
        if self.is_shared:
            return
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 0")
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_SQLITE_WAIT_SECONDS * 1000}")

    def limit_silence(self, seconds: int) -> None:
        """Have PostgreSQL end a transaction of ours that falls silent, as when our machine vanishes.

        Its locks would otherwise hold up the other processes for hours.
        """

        def configure(connection: Any, _: object) -> None:
            connection.execute(f"SET idle_in_transaction_session_timeout = '{seconds}s'")
            connection.commit()

        if self.is_shared:
            sa.event.listen(self._engine, "connect", configure)
            self._engine.dispose()

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        revisions = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/*.py"))
        with self.transaction() as tx:
            current = revision_of(tx)
            if current == revisions[-1]:
                return
            if current and current not in revisions:
                raise NewerSchemaError
            tx.lock("schema")
            upgrade(tx, "head")


def revision_of(tx: Transaction) -> str | None:
    if not sa.inspect(tx.connection).has_table("alembic_version"):
        return None
    return tx.execute(sa.text("SELECT version_num FROM alembic_version")).scalar()


def upgrade(tx: Transaction, revision: str) -> None:
    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": tx.connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def is_outage(error: BaseException) -> bool:
    """Whether the database is down, busy or full, so that the same work may succeed later."""
    if not isinstance(error, sa.exc.DBAPIError):
        return False
    if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
        return False  # SQLite files mistakes in SQL under OperationalError too
    state = getattr(error.orig, "sqlstate", None) or ""
    if error.connection_invalidated or state == _READ_ONLY:
        return True
    return isinstance(error, sa.exc.OperationalError) and not state.startswith(_OVER_LIMIT)


def _sqlite_engine(path: Path) -> sa.Engine:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if not path.exists():
        path.touch(mode=0o600)
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        hide_parameters=True,
        connect_args={"isolation_level": "IMMEDIATE", "timeout": _SQLITE_WAIT_SECONDS},
    )
    sa.event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # When two processes switch a new file to WAL at once, SQLite fails one of them instead of waiting.
    for _attempt in range(20):
        with suppress(sqlite3.OperationalError):
            connection.executescript(_SQLITE_SETUP)
            return
        time.sleep(0.05)
    connection.executescript(_SQLITE_SETUP)


def _postgres_engine(address: str) -> sa.Engine:
    try:
        url = sa.make_url(address).set(drivername="postgresql+psycopg")
        return sa.create_engine(url, hide_parameters=True, connect_args=_POSTGRES_TIMEOUTS)
    except (ValueError, sa.exc.ArgumentError):
        raise BadAddressError from None  # the cause may quote a password

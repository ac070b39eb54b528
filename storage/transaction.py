"""One unit of work: all of its changes are kept, or none."""

import sqlite3
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

import msgspec
import sqlalchemy as sa
from cryptography.fernet import Fernet
from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")

_LOCK = sa.text("SELECT pg_advisory_xact_lock(key) FROM unnest(CAST(:keys AS bigint[])) AS key")


class Transaction:
    """Reads see what others have committed. To read and then write on that basis, `lock` first."""

    def __init__(self, connection: sa.Connection, cipher: Fernet | None) -> None:
        self.connection = connection
        self.has_written = False
        self._cipher = cipher
        self.is_sqlite = connection.dialect.name == "sqlite"

    @property
    def cipher(self) -> Fernet:
        assert self._cipher, "the database was opened without its key"
        return self._cipher

    def execute(
        self,
        statement: sa.Executable,
        values: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    ) -> sa.CursorResult[*tuple[Any, ...]]:
        self.has_written |= statement.is_dml
        return self.connection.execute(statement, values)

    def insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that can take an ON CONFLICT clause."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def upsert(self, table: sa.Table, **values: object) -> None:
        """Insert a row, or set these columns in the row that has its primary key."""
        insert = self.insert(table).values(values)
        self.execute(insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values))

    def lock(self, *names: str) -> None:
        """Wait for every other transaction that locked one of these names, in any process."""
        if not names:
            return
        if not self.is_sqlite:
            self.execute(_LOCK, {"keys": sorted({zlib.crc32(name.encode()) for name in names})})
        elif not cast(sqlite3.Connection, self.connection.connection.driver_connection).in_transaction:
            self.connection.exec_driver_sql("BEGIN IMMEDIATE")

    def seal(self, value: object) -> bytes:
        """Encrypt anything that msgspec can encode."""
        return self.cipher.encrypt(msgspec.msgpack.encode(value))

    def unseal(self, sealed: bytes, kind: type[T]) -> T:
        return msgspec.msgpack.decode(self.cipher.decrypt(sealed), type=kind)

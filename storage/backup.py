"""Backups. One is a gzipped SQLite database, whichever database it came from.

So it carries its schema revision, and a later release migrates it like any other; gzip's checksum
shows damage. What was encrypted stays encrypted, and the key is not in it.
"""

import gzip
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import sqlalchemy as sa
from cryptography.fernet import InvalidToken

from storage import seen, stats
from storage.cipher import key_check
from storage.database import Database
from storage.jobs import NewJob, jobs
from storage.jobs import add as add_jobs
from storage.notes import notes
from storage.schema import metadata
from storage.seen import seen_updates
from storage.transaction import Transaction
from storage.versions import draws, live_versions, versions

# SQLite keeps an application's mark at this place in its header: https://sqlite.org/fileformat.html
_MARK, _MARK_OFFSET = b"Wbak", 68
_GZIP_FAULTS = (gzip.BadGzipFile, EOFError, zlib.error)
_BATCH_BYTES = 4_000_000
_BATCH_ROWS = 2_000

# These tell what Telegram has delivered and what it is owed, which a restore cannot turn back.
_DELIVERY = (jobs, seen_updates)
# A bot fills these just by running.
_INCIDENTAL = (*_DELIVERY, key_check, notes, versions, live_versions, draws)

# Given a job's lane and payload: the id of its update, if it is one that still deserves an answer.
WaitingUpdate = Callable[[str, bytes], int | None]


class NotABackupError(Exception):
    pass


class DamagedBackupError(Exception):
    pass


def is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as packed:
            return packed.read(_MARK_OFFSET + len(_MARK))[_MARK_OFFSET:] == _MARK
    except _GZIP_FAULTS:
        return False


def write(database: Database, path: Path) -> None:
    """Copy one moment of the database, holding up no writer. The file appears whole or not at all."""
    with TemporaryDirectory(prefix=".weighin-", dir=path.parent) as folder:
        copy_path, packed_path = Path(folder, "copy"), Path(folder, "packed")
        with (
            closing(Database(copy_path)) as copy,
            copy.transaction() as target,
            _snapshot(database) as source,
        ):
            target.connection.exec_driver_sql(f"PRAGMA application_id = {int.from_bytes(_MARK)}")
            _replace(source, target, metadata.sorted_tables)
        packed_path.touch(mode=0o600)
        with copy_path.open("rb") as plain, packed_path.open("wb") as file:
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed:
                shutil.copyfileobj(plain, packed)
            file.flush()
            os.fsync(file.fileno())
        packed_path.replace(path)


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    """A checked and migrated copy. The file itself is only read."""
    if not is_backup(path):
        raise NotABackupError
    with TemporaryDirectory(prefix="weighin-") as folder:
        copy_path = Path(folder, "copy")
        try:
            with gzip.open(path) as packed, copy_path.open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        except _GZIP_FAULTS:
            raise DamagedBackupError from None
        with closing(Database(copy_path)) as copy:
            yield copy


def holds_saved_data(tx: Transaction) -> bool:
    """Whether people or admins have put anything here. An admin's fit counts through its kept rows."""
    names = [table.name for table in metadata.sorted_tables if table not in _INCIDENTAL]
    return any(stats.row_counts(tx, names).values())


def restore(source: Transaction, target: Transaction, waiting: WaitingUpdate, *, is_new_key: bool) -> None:
    """Replace the target's data with the backup's.

    The target keeps its queue, unless that was encrypted with another key. Of the backup's queue it takes
    the waiting updates that it has not seen; the replies there were most likely sent long ago.
    """
    has_key = source.execute(key_check.select()).first() is not None
    kept = _DELIVERY if has_key else (*_DELIVERY, key_check)
    tables = [table for table in metadata.sorted_tables if table not in kept]
    _exclude_writers(target, tables)
    _replace(source, target, tables)
    if is_new_key:
        target.execute(jobs.delete())
    _merge_delivery(source, target, waiting)
    if not target.is_sqlite:
        _advance_sequences(target, tables)


@contextmanager
def _snapshot(database: Database) -> Iterator[Transaction]:
    with database.transaction() as tx:
        start = "BEGIN" if tx.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
        tx.connection.exec_driver_sql(start)
        yield tx


def _exclude_writers(tx: Transaction, tables: Sequence[sa.Table]) -> None:
    tx.lock("versions")  # on SQLite, any lock is the whole database's
    if not tx.is_sqlite:
        names = ", ".join(map(tx.connection.dialect.identifier_preparer.format_table, tables))
        tx.connection.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")


def _replace(source: Transaction, target: Transaction, tables: Sequence[sa.Table]) -> None:
    """`tables` has each one after those that it refers to."""
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        for rows in _batches(source, table):
            target.execute(table.insert(), rows)


def _batches(tx: Transaction, table: sa.Table) -> Iterator[list[dict[str, Any]]]:
    """Sized by the table's longest values, as a row of draws is ten thousand times one of settings."""
    blobs = [column for column in table.columns if isinstance(column.type, sa.LargeBinary)]
    row_bytes = sum(tx.execute(sa.select(sa.func.max(sa.func.length(blob)))).scalar() or 0 for blob in blobs)
    size = min(_BATCH_BYTES // (row_bytes + 1) + 1, _BATCH_ROWS)
    result = tx.execute(table.select().order_by(*table.primary_key).execution_options(yield_per=size))
    for rows in result.mappings().partitions(size):
        yield [dict(row) for row in rows]


def _merge_delivery(source: Transaction, target: Transaction, waiting: WaitingUpdate) -> None:
    for rows in _batches(source, jobs):
        for job in rows:
            with suppress(InvalidToken):  # one damaged job must not stop the restore
                _requeue(source, target, job["lane"], source.cipher.decrypt(job["payload"]), waiting)
    for rows in _batches(source, seen_updates):
        target.execute(target.insert(seen_updates).on_conflict_do_nothing(), rows)


def _requeue(
    source: Transaction, target: Transaction, lane: str, payload: bytes, waiting: WaitingUpdate
) -> None:
    update_id = waiting(lane, payload)
    if update_id is not None and seen.record(target, [update_id], time.time()):
        add_jobs(Transaction(target.connection, source.cipher), [NewJob(lane, msgspec.Raw(payload))])


def _advance_sequences(tx: Transaction, tables: Sequence[sa.Table]) -> None:
    """Only ever forwards, because a rollback would not undo it."""
    for table in tables:
        if (column := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
            last = sa.func.greatest(sa.func.max(column), sa.func.nextval(sequence))
            tx.execute(sa.select(sa.func.setval(sequence, last)))

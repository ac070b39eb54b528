import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from storage import jobs, seen, timers
from storage.cipher import WrongKeyError
from storage.database import Database, NewerSchemaError, is_outage
from storage.schema import metadata

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


def test_the_migrations_build_the_schema_that_the_code_uses(database):
    with database.transaction() as tx:
        assert compare_metadata(MigrationContext.configure(tx.connection), metadata) == []


def test_a_later_releases_database_is_refused(database, location):
    with database.transaction() as tx:
        tx.execute(sa.text("UPDATE alembic_version SET version_num = '99999999'"))
    with pytest.raises(NewerSchemaError):
        Database(location)


def test_of_two_first_keys_one_wins(location):
    def unlock(secret):
        with closing(Database(location)) as database:
            try:
                database.unlock(secret)
            except WrongKeyError:
                return False
            return True

    Database(location).close()
    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(unlock, "abcd")) == 1


def test_a_mistake_in_sql_is_no_outage(database):
    with pytest.raises(sa.exc.DBAPIError) as failure, database.transaction() as tx:
        tx.execute(sa.text("SELECT * FROM nowhere"))
    assert not is_outage(failure.value)


def test_a_silent_transaction_does_not_keep_its_locks(database, location):
    if not database.is_shared:
        pytest.skip("SQLite's locks end with their process")
    database.limit_silence(1)
    with pytest.raises(sa.exc.DBAPIError) as failure, database.transaction() as silent:  # noqa: PT012
        silent.lock("name")
        with closing(Database(location)) as other, other.transaction() as tx:
            tx.execute(sa.text("SET lock_timeout = '20s'"))
            tx.lock("name")
    assert failure.value.connection_invalidated
    assert is_outage(failure.value)


def test_scrubbing_leaves_no_deleted_row_in_any_file_and_waits_for_no_reader(tmp_path):
    path = tmp_path / "weighin.db"
    with closing(Database(path)) as database, closing(sqlite3.connect(path)) as reader:
        database.unlock("a key")
        with database.transaction() as tx:
            jobs.add(tx, [jobs.NewJob("a telling name", None)])
        with database.transaction() as tx:
            jobs.complete(tx, *jobs.claim(tx, 1))
        reader.executescript("BEGIN; SELECT * FROM jobs")
        began_at = time.monotonic()
        database.scrub()
        assert time.monotonic() - began_at < 9, "it sat out the busy time-out"
        reader.rollback()
        database.scrub()
        assert not any(b"a telling name" in file.read_bytes() for file in tmp_path.iterdir())


def test_ids_that_changed_state_are_remembered_for_two_days_and_few_others_are(database):
    with database.transaction() as tx:
        for update_id in range(seen.HARMLESS_KEPT + 10):
            assert seen.record(tx, [update_id], now=update_id) == {update_id}
        seen.mark_changed_state(tx, 0, now=0)
        seen.prune(tx, now=5_000)
        assert seen.record(tx, [0, 1, seen.HARMLESS_KEPT], now=5_000) == {1}
        assert seen.record(tx, [0], now=seen.MEMORY_SECONDS + 1) == {0}


def test_a_timer_is_taken_once_and_a_late_failure_does_not_bring_it_back(database):
    timer, later = timers.Timer("kind", 1), NOON + timedelta(hours=1)

    def take(now):
        with database.transaction() as tx:
            return timers.take(tx, timer, now)

    with database.transaction() as tx:
        timers.schedule(tx, timer, NOON)
    assert not take(NOON - timedelta(seconds=1))
    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(take, [NOON] * 4)) == 1
    with database.transaction() as tx:
        timers.postpone(tx, timer, NOON, later)
        assert timers.due(tx, later, 10) == []

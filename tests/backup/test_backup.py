"""`weighin backup` and `weighin restore`, on both databases and between them."""

import gzip
import sqlite3
import sys
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest

from bot import clock
from bot.delivery import lanes
from bot.incoming import Incoming, Sender
from bot.outgoing import Message
from storage import backup, jobs, seen, users
from storage.database import Database
from storage.jobs import NewJob
from storage.schema import metadata
from tests.conftest import SECRET_KEY
from tests.refit.in_process import runner
from tests.refit.surveys import csv, median_man, survey
from tests.standin import BotProcess

OTHER_KEY = "another key, which opens nothing here"
LARGE_ID = 2**40


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    (tmp_path / "survey.csv").write_bytes(csv(survey()))
    return runner(tmp_path, capsys, monkeypatch, WEIGHIN_SECRET_KEY=SECRET_KEY)


@contextmanager
def transaction(location, key=SECRET_KEY):
    with closing(Database(location)) as database:
        database.unlock(key)
        with database.transaction() as tx:
            yield tx


def contents(location, key=SECRET_KEY):
    with transaction(location, key) as tx:
        return {
            name: tx.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }


def fill_empty_tables(tx):
    """One row in each, so that a table added later is covered too."""
    samples = {int: LARGE_ID, float: 1_800_000_000.125, str: "ü'%", bool: True, bytes: tx.seal("secret")}
    for table in metadata.sorted_tables:
        if table is not jobs.jobs and not tx.execute(table.select()).first():
            row = {column.name: samples[column.type.python_type] for column in table.columns}
            small = {column.name: 1 for column in table.columns if str(column.type) == "INTEGER"}
            tx.execute(table.insert().values(row | small))


def queue_update(tx, update_id, user, text, age=timedelta()):
    event = Incoming(update_id, "message", user.id, clock.now() - age, Sender(user.id, user.name), text=text)
    seen.record(tx, [update_id], clock.now().timestamp())
    jobs.add(tx, [NewJob(lanes.inbox_lane(event), event)])


def test_every_table_goes_to_another_database_and_back(run, tmp_path, database_url):
    first, last = tmp_path / "data/weighin.db", tmp_path / "last/weighin.db"
    run("fit", "club", "survey.csv")
    with transaction(first) as tx:
        fill_empty_tables(tx)
    assert "needs the key in WEIGHIN_SECRET_KEY" in run("backup", "first.backup").stdout
    assert (tmp_path / "first.backup").stat().st_mode & 0o777 == 0o600
    assert SECRET_KEY.encode() not in gzip.decompress((tmp_path / "first.backup").read_bytes())

    middle = {"DATABASE_URL": database_url, "WEIGHIN_DATA_DIR": tmp_path / "middle"}
    assert run("restore", "first.backup", **middle).returncode == 0
    assert run("backup", "middle.backup", **middle).returncode == 0
    assert run("restore", "middle.backup", WEIGHIN_DATA_DIR=last.parent).returncode == 0
    assert contents(last) == contents(first)
    # The kept rows can be decrypted, and new ids follow the restored ones.
    assert "version 2" in run("refit", "club", **middle).stdout


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(tmp_path, database_url, monkeypatch):
    location, batches = database_url or tmp_path / "weighin.db", backup._batches

    def write_then_read(tx, table):
        if table is users.users:
            with transaction(location) as other:
                users.save(other, 2, users.Preferences())
        return batches(tx, table)

    with transaction(location) as tx:
        users.save(tx, 1, users.Preferences())
    monkeypatch.setattr(backup, "_batches", write_then_read)
    with closing(Database(location)) as database:
        backup.write(database, tmp_path / "backup")
    assert [row.id for row in contents(location)["users"]] == [1, 2]
    with backup.opened(tmp_path / "backup") as copy, copy.transaction() as tx:
        assert [row.id for row in tx.execute(users.users.select())] == [1]


def test_a_running_bot_carries_on_from_the_restored_data(tg, bot):
    user = tg.user()
    user.ask("/population mx")
    assert bot.run("backup", "bot.backup").returncode == 0
    later = user.send("/population vn")
    user.chat.next_message()
    assert bot.run("restore", "bot.backup", "--yes").returncode == 0

    tg.redeliver(later)
    assert "ENSANUT" in user.ask(median_man()).text
    assert len(user.chat.messages) == 3


def test_waiting_updates_are_answered_once_and_old_replies_are_not_sent(tg, run, tmp_path, database_url):
    user = tg.user()
    user.chat.opened = True
    with transaction(tmp_path / "data/weighin.db") as tx:
        lanes.post(tx, [Message(user.id, "an old reply")])
        queue_update(tx, 901, user, "180 cm 61 kg m 22", age=timedelta(days=2))
        queue_update(tx, 902, user, "180 cm 62 kg m 22")
        queue_update(tx, 903, user, "180 cm 63 kg m 22")
    run("backup", "old.backup")

    bot = BotProcess(tg, tmp_path / "new", database_url=database_url, secret_key=SECRET_KEY)
    with transaction(database_url or bot.data_dir / "weighin.db") as tx:
        seen.record(tx, [902], clock.now().timestamp())  # handled here since
        queue_update(tx, 904, user, "180 cm 64 kg m 22")
    for _ in range(2):
        done = run("restore", "old.backup", DATABASE_URL=database_url, WEIGHIN_DATA_DIR=bot.data_dir)
        assert done.returncode == 0
    with bot:
        user.send("180 cm 65 kg m 22")
        user.chat.wait_for("65 kg\n")
    assert [message.text.splitlines()[0][-5:] for message in user.chat.messages] == [
        "64 kg",
        "63 kg",
        "65 kg",
    ]


def test_a_refused_or_failed_restore_changes_nothing(run, tmp_path, database_url, monkeypatch):
    location, here = database_url or tmp_path / "data/weighin.db", {"DATABASE_URL": database_url}
    run("fit", "club", "survey.csv", **here)
    run("backup", "good", **here)
    run("fit", "later", "survey.csv", **here)
    before, good = contents(location), (tmp_path / "good").read_bytes()

    (tmp_path / "plain").write_bytes(gzip.decompress(good))
    with closing(sqlite3.connect(tmp_path / "plain")) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '29990101'")
    middle = len(good) // 2
    for content, cause in [
        (b"", "not a file that weighin backup wrote"),
        (gzip.compress(b""), "not a file that weighin backup wrote"),
        (good[:middle], "truncated or damaged"),
        (good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :], "truncated or damaged"),
        (gzip.compress((tmp_path / "plain").read_bytes(), 0), "newer Weighin"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        assert cause in run("restore", "bad", "--yes", **here).stderr
    assert "is not the key" in run("restore", "good", "--yes", **here, WEIGHIN_SECRET_KEY=OTHER_KEY).stderr
    assert "needs" in run("restore", "good", "--yes", **here, WEIGHIN_SECRET_KEY=None).stderr
    assert "Add --yes" in run("restore", "good", **here).stderr

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(backup, "_merge_delivery", fail)
    assert "No space left" in run("restore", "good", "--yes", **here).stderr
    assert contents(location) == before


def test_a_generated_key_is_named_and_is_enough_to_restore_after_a_loss(run, tmp_path, monkeypatch):
    keyless = {"WEIGHIN_SECRET_KEY": None}
    assert "There is no database" in run("backup", "saved", **keyless).stderr
    run("fit", "club", "survey.csv", **keyless)
    (key_file,) = tmp_path.rglob("secret.key")
    assert str(key_file) in run("backup", "saved", **keyless).stdout
    assert "--force" in run("backup", "saved", **keyless).stderr
    assert "not set here" in run("backup", "saved", "--force").stdout
    assert "not a backup" in run("backup", key_file, "--force").stderr

    new = keyless | {"WEIGHIN_DATA_DIR": tmp_path / "new"}
    assert "needs the key" in run("restore", "saved", **new, HOME=tmp_path / "elsewhere").stderr
    assert not (tmp_path / "new").exists()
    assert run("restore", "saved", **new).returncode == 0
    assert "version 2" in run("refit", "club", **new).stdout

    # A database that has met another key is replaced only on request.
    with transaction(tmp_path / "other/weighin.db", OTHER_KEY) as tx:
        lanes.post(tx, [Message(1, "unreadable with the backup's key")])
    other = keyless | {"WEIGHIN_DATA_DIR": tmp_path / "other"}
    assert "another key" in run("restore", "saved", **other).stderr
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    for answer, status in [("n", 1), ("y", 0)]:
        monkeypatch.setattr("click.termui.visible_prompt_func", lambda _, answer=answer: answer)
        assert run("restore", "saved", **other).returncode == status
    assert not contents(tmp_path / "other/weighin.db", key_file.read_text())["jobs"]

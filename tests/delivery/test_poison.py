"""No update and no damaged row stops the bot or a chat, and none gets into the log."""

import sqlite3
from contextlib import closing
from datetime import timedelta

from storage import jobs, timers
from storage.database import Database
from tests.delivery.traffic import tracking_user
from tests.delivery.trials import SECRET_KEY


def damage(bot, statement, *values):
    with closing(sqlite3.connect(bot.data_dir / "weighin.db", timeout=20)) as connection, connection:
        assert connection.execute(statement, values).rowcount


def test_an_update_that_always_fails_gets_one_apology_and_is_set_aside(tg, sqlite_bot):
    user = tracking_user(tg)
    damage(sqlite_bot, "UPDATE profiles SET content = x'00'")
    assert "Sorry" in user.ask("/log 70.5").text
    sqlite_bot.restart()
    assert "/weighin" in user.ask("/help").text
    assert len(user.chat.messages) == 3


def test_jobs_and_timers_that_cannot_be_done_block_nothing(tg, clock, sqlite_bot):
    user, group = tg.user(), tg.group()
    user.ask("/challenge 4", group)
    damage(sqlite_bot, "INSERT INTO jobs VALUES (NULL, ?, NULL, 0, 0, 0, x'00')", f"in {user.id}")
    with closing(Database(sqlite_bot.data_dir / "weighin.db")) as database:
        database.unlock(SECRET_KEY)
        with database.transaction() as tx:
            jobs.add(tx, [jobs.NewJob(f"out {user.id}", {"type": "FromALaterRelease"})])
            for subject_id in range(25):
                timers.schedule(tx, timers.Timer("unknown", subject_id), clock.now())
    assert user.ask("168 58 m 25").photo
    assert sqlite_bot.log.count("Dropped job") == 2
    clock.advance(timedelta(weeks=1, minutes=1))
    assert group.next_message()


def test_nul_and_half_surrogates_are_answered_by_polling_and_by_webhook(tg, make_bot, database_url):
    for webhook in (False, True):
        bot = make_bot(database_url, webhook=webhook).start()
        for odd in ("\0", "\ud83d"):
            user = tg.user(f"Odd{odd}")
            assert (answer := user.ask(f"168 58 m 25 {odd}")).photo
            assert "Sorry" not in user.ask(f"/population a{odd}b").text
            assert "Sorry" not in user.press_data(answer, f"in:u{odd}s:m168,58,25,cm,kg").text
        assert bot.stop() == 0
        assert 'File "' not in bot.log


def test_malformed_updates_are_skipped(tg, sqlite_bot):
    user = tg.user()
    sound = user.chat.post(user.to_json()).to_json() | {"text": "/help"}
    for kind, body in [
        ("message", {"message_id": 1}),
        ("message", sound | {"message_id": "one"}),
        ("message", sound | {"from": user.to_json() | {"language_code": 7}}),
        ("callback_query", {"id": "1"}),
    ]:
        tg.updates.add(kind, body)
    assert user.ask("168 58 m 25").photo
    assert sqlite_bot.log.count("Skipped an update") == 4

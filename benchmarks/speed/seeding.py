"""Saved data that would take too long to type in."""

from contextlib import closing, contextmanager
from datetime import timedelta

import numpy as np

from bot import clock
from bot.person import Units
from bot.tracking.diary import Diary, Entry, Profile
from storage import diaries, users
from storage.database import Database

SECRET_KEY = "only for this throwaway benchmark"


@contextmanager
def transaction_in(bot):
    with closing(Database(bot.data_dir / "weighin.db")) as database:
        database.unlock(SECRET_KEY)
        with database.transaction() as tx:
            yield tx


def add_diary(tx, user_id, days):
    """A weigh-in on each day up to today."""
    now, rng = clock.now(), np.random.default_rng(user_id)
    users.save(tx, user_id, users.Preferences())
    diary = Diary(tx, user_id, Profile(172, "female", 41, now.date(), Units(), "en"))
    diary.save_profile(diary.profile)
    for ago in reversed(range(days)):
        weight_kg = round(80 + 4 * np.sin(ago / 200) + rng.normal(0, 0.5), 1)
        diary.add(Entry(now - timedelta(days=ago), ago, float(weight_kg), "kg"))


def add_crowd(tx, people):
    """Copies of one person with a month of weigh-ins."""
    add_diary(tx, user_id=1, days=30)
    for table, column in (
        (users.users, "id"),
        (diaries.profiles, "user_id"),
        (diaries.diary_pages, "user_id"),
    ):
        for row in tx.execute(table.select().where(table.c[column] == 1)).mappings().all():
            tx.execute(table.insert(), [{**row, column: user_id} for user_id in range(2, people + 1)])

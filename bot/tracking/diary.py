"""One person's profile and weigh-ins. Everywhere, a day is a day in UTC."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from itertools import chain

import msgspec

from bot.errors import UserError
from bot.language import translatable
from bot.person import Person, Units, WeightUnit
from bot.tracking.goals import Goal
from inference.body import AGE_RANGE, Sex
from inference.trend import Trend, fit_trend
from storage import diaries
from storage.transaction import Transaction

PAGE_DAYS = 64
MOST_ENTRIES_PER_PAGE = 5_000
# These reach back past the longest challenge, and the weigh-ins that fixed its start.
RECENT_PAGES = 6


@dataclass(frozen=True)
class Profile:
    height_cm: float
    sex: Sex
    age: int
    age_given_on: date
    units: Units
    language_tag: str | None  # for reminders, which answer no message
    goal: Goal | None = None
    wants_reminders: bool = True

    def person(self, weight_kg: float, today: date) -> Person:
        age = self.age + max((today - self.age_given_on).days, 0) // 365
        return Person(self.height_cm, weight_kg, self.sex, min(age, AGE_RANGE[1]), self.units)


class Entry(msgspec.Struct, frozen=True, array_like=True, order=True):
    at: datetime
    message_id: int
    kg: float
    unit: WeightUnit

    @property
    def day(self) -> date:
        return day_of(self.at)


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def trend_of(entries: Sequence[Entry]) -> Trend:
    """Its days are ordinals of dates."""
    return fit_trend([entry.day.toordinal() for entry in entries], [entry.kg for entry in entries])


class Diary:
    def __init__(self, tx: Transaction, user_id: int, profile: Profile) -> None:
        self._tx = tx
        self.user_id = user_id
        self.profile = profile

    @classmethod
    def find(cls, tx: Transaction, user_id: int) -> "Diary | None":
        """Only its owner's private chat may change it: that chat's updates are handled one at a time."""
        profile = diaries.profile_of(tx, user_id, Profile)
        return cls(tx, user_id, profile) if profile else None

    @classmethod
    def require(cls, tx: Transaction, user_id: int) -> "Diary":
        if diary := cls.find(tx, user_id):
            return diary
        raise UserError(
            translatable(
                "I keep no weigh-ins for you. To begin, send me your height, weight, sex and age in "
                "private, like <code>/track 172 cm 70 kg female 41</code>."
            )
        )

    def save_profile(self, profile: Profile) -> None:
        self.profile = profile
        diaries.save_profile(self._tx, self.user_id, profile)

    def set_goal(self, goal: Goal | None) -> None:
        self.save_profile(replace(self.profile, goal=goal))

    @cached_property
    def recent(self) -> list[Entry]:
        """Oldest first, like `everything`."""
        return self._entries(RECENT_PAGES)

    def everything(self) -> list[Entry]:
        return self._entries(None)

    def require_entries(self) -> list[Entry]:
        if not self.recent:
            raise UserError(translatable("You have no weigh-ins now. Send me your weight to add one."))
        return self.recent

    def entry_from(self, message_id: int | None) -> Entry | None:
        return next((entry for entry in reversed(self.everything()) if entry.message_id == message_id), None)

    def add(self, entry: Entry) -> None:
        page = self._page_of(entry)
        if len(page) >= MOST_ENTRIES_PER_PAGE:
            raise UserError(
                translatable("I keep at most {most} weigh-ins in {days} days, so I did not save this one."),
                most=MOST_ENTRIES_PER_PAGE,
                days=PAGE_DAYS,
            )
        self._write_page_of(entry, sorted([*page, entry]))

    def remove(self, entry: Entry) -> None:
        page = self._page_of(entry)
        page.remove(entry)
        self._write_page_of(entry, page)

    def _entries(self, most_pages: int | None) -> list[Entry]:
        return list(chain.from_iterable(diaries.last_pages(self._tx, self.user_id, list[Entry], most_pages)))

    def _page_of(self, entry: Entry) -> list[Entry]:
        return diaries.read_page(self._tx, self.user_id, _page_number(entry), list[Entry]) or []

    def _write_page_of(self, entry: Entry, page: list[Entry]) -> None:
        diaries.write_page(self._tx, self.user_id, _page_number(entry), page)
        self.__dict__.pop("recent", None)


def _page_number(entry: Entry) -> int:
    return entry.day.toordinal() // PAGE_DAYS
